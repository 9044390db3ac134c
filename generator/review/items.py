"""Each blank of each student, with its handwriting and the cause for a person to look."""

from collections import defaultdict
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path
from typing import NamedTuple

from generator.checker import Verdict
from generator.exercises.base import Blank
from generator.exercises.exercise import Exercise
from generator.exercises.kinds import judge, kind_of
from generator.grading.attempts import best_grade
from generator.grading.decisions import Topic
from generator.grading.entries import Review
from generator.grading.marking import mark_exercise
from generator.grading.scoring import Policy
from generator.grading.submission import Submission
from generator.scanning.matching import Extra
from generator.scanning.pictures import Clipping, clipping
from generator.scanning.records import picture_name
from generator.scanning.run import Scanned
from generator.sheets.key import Context, Sheet

EMPTY = "-"  # as a marker types it, so that a stray Enter empties nothing


class Handwriting(NamedTuple):
    page: Path
    box: Clipping | None
    looks_empty: bool
    rivals: list[Clipping]  # the same place on copies of the page that differ
    extras: list[str]  # the ids of extra sheets


@dataclass(frozen=True, slots=True)
class Item:
    """One blank of one student."""

    student: Sheet
    sheet: Sheet
    exercise: int
    blank: str
    is_short: bool  # a number or a letter, and no formula or essay
    is_lacking: bool  # it waits, with nothing on file to look at
    text: str
    cause: str  # empty if nobody need look
    reading: str  # the text, if it can be confirmed as it stands
    handwriting: Handwriting | None

    @property
    def topic(self) -> Topic:
        return ("blank", self.student.student, self.blank)

    def restored(self, context: Context) -> tuple[Exercise, Blank, Fraction]:
        """With what the blank is worth, or the row that it is in."""
        record = self.sheet.exercises[self.exercise - 1]
        (exercise,) = context.restored(self.sheet.code, {self.exercise: record})
        marked = mark_exercise(exercise, {})
        return next(
            (exercise, mark.answer.blank, marked.worth(group))
            for group in marked.groups
            for mark in group
            if mark.answer.blank.id == self.blank
        )


def items_of(
    context: Context, policy: Policy, submission: Submission, written: dict[str, Handwriting]
) -> tuple[list[Item], list[Review]]:
    """An item for each blank, and the notes that are about no blank."""
    grade, shown = best_grade(context, policy, submission)
    attempt, items = submission.attempts[shown], {}
    reviews = {review.question: review for review in reversed(grade.reviews)}
    for exercise in context.exercises(attempt.sheet) if attempt.sheet else ():
        for blank in exercise.blanks:
            review = None if exercise.number in policy.void else reviews.get(blank.id)
            items[blank.id] = _item(attempt, exercise, blank, review, written.get(blank.id))
    return [*items.values()], [review for review in grade.reviews if review.question not in items]


def _item(
    attempt: Submission,
    exercise: Exercise,
    blank: Blank,
    review: Review | None,
    handwriting: Handwriting | None,
) -> Item:
    typed, kind = attempt.typed.get(blank.id, ""), kind_of(blank)
    reading = text = review.typed if review else typed or ""
    if review and not _can_be_marked(exercise, blank, text):
        reading = EMPTY if handwriting and handwriting.looks_empty else ""
    return Item(
        student=attempt.student,
        sheet=attempt.sheet or attempt.student,
        exercise=exercise.number,
        blank=blank.id,
        is_short=kind.box in ("short", "options"),
        is_lacking=not (text or handwriting) and (typed is None or bool(review)),
        text=text,
        cause=review.cause if review else "",
        reading=reading,
        handwriting=handwriting,
    )


def _can_be_marked(exercise: Exercise, blank: Blank, text: str) -> bool:
    verdict = judge(exercise, blank, text).verdict
    return "?" not in text and verdict in (Verdict.correct, Verdict.incorrect)


def handwriting_in(scans: list[Scanned]) -> dict[str, dict[str, Handwriting]]:
    """By student and blank."""
    found: dict[str, dict[str, Handwriting]] = defaultdict(dict)
    for folder, pile, rows in scans:
        differing = ([picture_name(one.page.id) for one in pile.slots[s]] for s in pile.differing)
        copies = {name: names for names in differing for name in names}
        pages = {picture_name(one.page.id): one.page for one in pile.pages}
        for row in rows:
            boxes = pages[row.picture].blanks.get(row.blank, []) if row.area else []
            rivals = [name for name in copies.get(row.picture, ()) if name != row.picture]
            found[row.student][row.blank] = Handwriting(
                folder / row.picture,
                clipping(folder / row.picture, row.area) if row.area else None,
                bool(boxes) and not rivals and all(box.looks_empty for box in boxes),
                [clipping(folder / name, row.area) for name in rivals if row.area],
                [page.id for page in pile.extras.get(Extra(*row[:3]), ())],
            )
    return found
