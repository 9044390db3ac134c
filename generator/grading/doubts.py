"""Signs that the files, and not the students, are at fault. Each holds marks back for a look."""

from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from generator.exercises.ids import exercise_of
from generator.grading.entries import Review
from generator.grading.register import Candidate
from generator.grading.submission import Submission
from generator.sheets.key import Sheet


def expected_answers(sheet: Sheet) -> dict[str, str]:
    blanks = (blank for record in sheet.exercises for blank in record["blanks"])
    return {blank["id"]: blank["expected"] for blank in blanks if blank["kind"] != "written"}


class Unasked(NamedTuple):
    submission: Submission
    path: Path
    is_scan: bool
    blanks: list[str]


def leave_unasked(pairs: Iterable[tuple[Candidate, Submission]]) -> list[Unasked]:
    """Leave unmarked what a student's forms have no column for, or their scans no page."""
    found = []
    for candidate, submission in pairs:
        answering = [entry for entry, _ in candidate.entries if entry.has_answers]
        if not (submission.sheet and answering and all(e.is_wide for e in answering)):
            continue
        asked = {cell.question for entry in answering for cell in entry.answers}
        unasked = [id_ for id_ in expected_answers(submission.sheet) if id_ not in asked]
        is_scan = any(entry.is_scan for entry in answering)
        if not (submission.typed or is_scan):
            continue
        for attempt in submission.attempts:
            attempt.typed |= dict.fromkeys(unasked)
        found.append(Unasked(submission, answering[0].path, is_scan, unasked))
    return found


def notes_on(unasked: Iterable[Unasked]) -> list[Review]:
    """On those for which no person has since given an answer or points."""
    affected: dict[tuple[Path, bool, tuple[str, ...]], list[str]] = {}
    for submission, path, is_scan, blanks in unasked:
        given = submission.given.keys()
        untyped = (id_ for id_ in blanks if submission.typed.get(id_) is None)
        if waiting := tuple(id_ for id_ in untyped if not {id_, exercise_of(id_)} & given):
            affected.setdefault((path, is_scan, waiting), []).append(submission.student.student)
    causes = {
        False: "What they sent has no column for this, so it is unmarked. "
        "Add one, give the points by hand or void the exercise.",
        True: "The page with this was not found, so it is unmarked. Scan it, or enter the answers.",
    }
    return [
        Review(", ".join(students), ", ".join(ids), "", causes[is_scan], str(path))
        for (path, is_scan, ids), students in affected.items()
    ]
