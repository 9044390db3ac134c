"""Grade a class: from the key and the answer files to the marks, the feedback and the report."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from fractions import Fraction
from functools import partial
from pathlib import Path
from typing import Literal

from generator.errors import blaming_plugins
from generator.files.output import OutputFolder
from generator.files.settings import to_number
from generator.grading import feedback_files
from generator.grading.collecting import collect
from generator.grading.entries import Review
from generator.grading.feedback import draft_feedback
from generator.grading.feedback_files import FeedbackFolder, Job, Recipient
from generator.grading.gradebooks import Gradebooks
from generator.grading.handwriting import Clipping
from generator.grading.marking_class import mark_class
from generator.grading.overrides import NAME, read_decisions
from generator.grading.remembered import RememberedMarks
from generator.grading.report import report_files
from generator.grading.scoring import Grade
from generator.parallel import Workers
from generator.sheets.key import Context, folder_beside, path_from, read_key
from generator.sheets.page_codes import class_id
from generator.sheets.publishing import digest_of_sources

Feedback = Literal["full", "marks", "none"]
Paths = str | Path | Sequence[str | Path]
SOURCES = "sources.json"  # what this run read, for the review page


@dataclass(frozen=True)
class Graded:
    folder: Path
    grades: list[Grade]
    maximum: Fraction
    reviews: list[Review]
    changes: list[list[str]]  # student, column, before and after
    feedback: Feedback
    marked_by_hand: list[Path]  # the files from which points were taken
    files: list[Path]  # those for course systems, the printer and a mail merge
    notes: list[str]


@blaming_plugins()
def grade(
    key: str | Path,
    answers: Paths = (),
    out: str | Path | None = None,
    *,
    marks: Paths = (),
    overrides: str | Path | None = None,
    feedback: Feedback | None = None,
    formats: Sequence[str] = ("pdf",),
    encoding: str | None = None,
    progress: bool = False,
) -> Graded:
    """Points count only from `marks`, the markers' files.

    Without `feedback`, solutions are kept back for as long as any work may still count.
    """
    path, own_path = Path(key), Path(overrides) if overrides else None
    issued = read_key(path)
    context = Context.of(issued, path)
    decisions = read_decisions(path, own_path, class_id=class_id(issued))
    sources, markers = _paths(answers), _paths(marks)
    collected = collect(
        issued, sources, decisions, own_path or path.parent / NAME, markers, encoding
    )
    policy, sample, intake = collected.policy, issued.sheets[0], collected.intake
    worth = (r["points"] for n, r in enumerate(sample.exercises, 1) if n not in policy.void)
    maximum = sum(map(to_number, worth), Fraction(0))
    is_open = any(due > datetime.now(due.tzinfo) for due in collected.deadlines)
    feedback = feedback or ("marks" if is_open else "full")
    record = {
        "answers": [path_from(path, one.resolve()) for one in sources],
        "marks": [path_from(path, one.resolve()) for one in markers],
        "overrides": own_path and path_from(path, own_path.resolve()),
        "encoding": encoding,
    }

    root = out or folder_beside(path, "grades")
    with OutputFolder(root, secret=True) as folder, Workers(progress) as workers:
        common = digest_of_sources(context, list(formats)) + repr(policy).encode()
        stems = feedback_files.stems(collected.submissions)
        work = dict(zip(stems, collected.submissions, strict=True))
        scans = _handwriting(intake.scans)
        jobs = [Job(stem, one, scans.get(one.student.student, {})) for stem, one in work.items()]
        folder_of_feedback = FeedbackFolder(folder, common, feedback, jobs)
        remembered = RememberedMarks(folder, common, work)
        draft = partial(draft_feedback, context, policy, formats, feedback == "marks")
        best = mark_class(context, policy, jobs, remembered, folder_of_feedback, draft, workers)
        workers.stop()
        grades = [one for one, _ in best]
        shown = [s.attempts[n] for s, (_, n) in zip(collected.submissions, best, strict=True)]
        reviews = collected.reviews + [review for one in grades for review in one.reviews]
        books = Gradebooks(
            grades, [one.uploads for one in shown], issued, maximum, intake.gradebook
        )
        changes, names = books.write(folder, reviews, intake.worksheet)
        folder_of_feedback.remove_stale()
        folder.write(SOURCES, json.dumps(record).encode())
        report = report_files(context, formats, grades, sample, maximum)
        for prefix in ("report.", "figures/report-"):  # in the formats of an earlier run
            folder.remove_all_but(report, prefix)
        folder.write_all(report)
        names += folder_of_feedback.publish(list(map(Recipient, stems, shown, grades)), formats)
    files = [folder.root / name for name in names]
    return Graded(
        *(folder.root, grades, maximum, reviews, changes, feedback, intake.marked_by_hand),
        files=files,
        notes=intake.notes + books.notes,
    )


def _handwriting(folders: Sequence[Path]) -> dict[str, dict[str, Clipping]]:
    """By student and blank."""
    found: dict[str, dict[str, Clipping]] = {}
    for folder in folders:
        from generator.scanning.pictures import clippings

        for student, own in clippings(folder).items():
            found.setdefault(student, {}).update(own)
    return found


def _paths(given: Paths) -> list[Path]:
    return [Path(one) for one in ([given] if isinstance(given, str | Path) else given)]
