"""Mark the work that has changed, and write each student's feedback from that same marking."""

from collections.abc import Callable, Sequence
from functools import partial

from generator.documents import Draft, typeset
from generator.grading.attempts import Attempt, best_of, mark_attempts
from generator.grading.feedback_files import FeedbackFolder, Job, Scans
from generator.grading.remembered import Best, RememberedMarks
from generator.grading.scoring import Policy
from generator.parallel import Workers
from generator.sheets.key import Context

MARKED_PER_SHEET = 10  # this many submissions are marked in the time that one PDF takes

Drafter = Callable[[str, Attempt, Scans], Draft]


def mark_class(
    context: Context,
    policy: Policy,
    jobs: Sequence[Job],
    marks: RememberedMarks,
    feedback: FeedbackFolder,
    draft: Drafter,
    workers: Workers,
) -> list[Best]:
    stale = feedback.to_make
    changed = [
        (job, job.stem in stale)
        for job in jobs
        if job.stem in stale or not marks.is_up_to_date(job.stem)
    ]
    workers.expect(len(stale) + len(changed) // MARKED_PER_SHEET)
    results = workers.map(partial(_mark, context, policy, draft), changed, "Marking")
    for (job, wants_feedback), (best, files) in zip(changed, results, strict=True):
        marks.keep(job.stem, best)
        if wants_feedback:
            feedback.put_aside(job.stem, files)
    return marks.finish()


def _mark(
    context: Context, policy: Policy, draft: Drafter, request: tuple[Job, bool]
) -> tuple[Best, dict[str, bytes]]:
    (stem, submission, scans), wants_feedback = request
    attempts = mark_attempts(context, policy, submission)
    grade, shown = best_of(attempts, policy)
    has_feedback = wants_feedback and grade.has_marks
    return (grade, shown), typeset(draft(stem, attempts[shown], scans)) if has_feedback else {}
