"""Mark a student's work on time and late, and find which gives the grade."""

from typing import NamedTuple

from generator.grading.entries import Review
from generator.grading.scoring import (
    ABSENT,
    LATE,
    Grade,
    Policy,
    Scored,
    score_exercises,
    summarise,
)
from generator.grading.submission import Submission
from generator.printing.numbers import points
from generator.sheets.key import Context


class Attempt(NamedTuple):
    """The work as it stood on one day, marked."""

    submission: Submission
    scored: list[Scored]


def best_grade(context: Context, policy: Policy, submission: Submission) -> tuple[Grade, int]:
    """The grade, and the attempt that feedback is to be on. Resubmitting late never costs marks."""
    return best_of(mark_attempts(context, policy, submission), policy)


def mark_attempts(context: Context, policy: Policy, submission: Submission) -> list[Attempt]:
    return [Attempt(one, score_exercises(context, policy, one)) for one in submission.attempts]


def best_of(marked: list[Attempt], policy: Policy) -> tuple[Grade, int]:
    attempts = [one.submission for one in marked]
    grades = [summarise(*one, policy) for one in marked]

    def promise(n: int) -> object:
        """The most that an attempt may come to, so that one with an open question waits."""
        return (grades[n].score or 0) + grades[n].unmarked * (1 - attempts[n].penalty)

    chosen = max((n for n, one in enumerate(attempts) if one.counts), key=promise)  # type: ignore[arg-type]
    grade, shown = grades[chosen], chosen
    for n, (attempt, late) in enumerate(zip(attempts, grades, strict=True)):
        if attempt.counts:
            continue
        earns = "" if late.score is None else f" It earns {points(late.score)}."
        cause = (
            f"Late, so it does not count.{earns} To accept it, add an extension to overrides.toml."
        )
        place = attempt.places.get("", "")
        grade.reviews.append(Review(grade.student.student, "", "", cause, place, "extension"))
        if grade.status == ABSENT:
            grade.status, grade.uncounted, shown = LATE, late.score, n
    return grade, shown
