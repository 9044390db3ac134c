"""One student's marks: the engine's, with those that people gave laid over them."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from typing import NamedTuple

from generator.exercises.kinds import kind_of
from generator.grading.entries import Review
from generator.grading.marking import mark_exercise
from generator.grading.marks import Diagnosis, Marked, Status, is_earned, is_open
from generator.grading.submission import Submission
from generator.printing.numbers import points as as_points
from generator.sheets.key import Context, Sheet

_ROUNDING = Fraction(1, 200)  # a marker may give 0.67 for a step that is worth two thirds


@dataclass(frozen=True)
class Policy:
    """What holds for the whole class."""

    void: Mapping[int, str]  # exercises that count for nobody, with the reason
    untouched: frozenset[int]  # exercises for which no file has anything yet
    unreadable_is_wrong: bool


class Score(NamedTuple):
    points: Fraction
    out_of: Fraction
    unmarked: Fraction  # points that await a person's decision
    remarks: tuple[str, ...] = ()  # a reason for each mark that a person gave, often empty


class Scored(NamedTuple):
    marked: Marked
    score: Score
    diagnosis: Diagnosis | None


@dataclass
class Grade:
    """A student's result. `exercises` is empty if nothing was graded."""

    student: Sheet
    status: str
    exercises: list[Score] = field(default_factory=list)
    code: str = ""
    reviews: list[Review] = field(default_factory=list)
    slips: dict[str, bool] = field(default_factory=dict)  # for each blank judged, if it was missed
    mistakes: list[tuple[int, tuple[str, ...]]] = field(default_factory=list)
    days_late: int = 0
    share_lost: Fraction = Fraction(0)  # to the late penalty
    counts: bool = True  # false for the marks of work that came too late
    uncounted: Fraction | None = None  # what such work earns, where the status is late

    @property
    def penalty(self) -> Fraction:
        return self.share_lost * sum(score.points for score in self.exercises)

    @property
    def unmarked(self) -> Fraction:
        return sum((score.unmarked for score in self.exercises), Fraction(0))

    @property
    def has_marks(self) -> bool:
        return self.score is not None or self.uncounted is not None

    @property
    def score(self) -> Fraction | None:
        """The points so far, less any penalty, or None if nothing has been marked."""
        if (
            all(score.unmarked == score.out_of for score in self.exercises)
            and self.status != GRADED
        ):
            return None
        return sum((score.points for score in self.exercises), -self.penalty)


GRADED, INCOMPLETE, REVIEW, LATE, ABSENT = "graded", "incomplete", "review", "late", "no submission"


def score_exercises(context: Context, policy: Policy, submission: Submission) -> list[Scored]:
    """Mark a submission, and add to its review list."""
    if submission.sheet is None:
        return []
    exercises = context.exercises(submission.sheet)
    known = {name for e in exercises for name in (str(e.number), *(b.id for b in e.blanks))}
    blanks = {name for name in known if not name.isdigit()}
    for question in sorted((submission.typed.keys() - blanks) | (submission.given.keys() - known)):
        cause = "This sheet has no such blank, so it was not marked. Correct the blank's id."
        submission.hold(cause, question=question, typed=submission.typed.get(question) or "")
    marked = [mark_exercise(exercise, submission.typed) for exercise in exercises]
    diagnoses = (one.diagnosis for one in marked if one.diagnosis)
    if submission.misfit and not all(one.mistakes and one.explains_all for one in diagnoses):
        submission.held = True
        submission.reviews.append(submission.misfit)
    return [Scored(one, _score(one, policy, submission), one.diagnosis) for one in marked]


def _score(marked: Marked, policy: Policy, submission: Submission) -> Score:
    number, out_of, zero = marked.exercise.number, marked.exercise.options.points, Fraction(0)
    if number in policy.void:
        return Score(zero, zero, zero, (policy.void[number],))
    ids = [mark.answer.blank.id for mark in marked.marks]
    if str(number) in submission.given:
        if parts_given := ", ".join(name for name in ids if name in submission.given):
            cause = f"Conflict: there are points for the exercise, and for {parts_given}. Keep one."
            submission.flag(str(number), "", cause)
            return Score(zero, out_of, out_of)
        return _given(submission, [str(number)], out_of)
    if not any(name in submission.typed or name in submission.given for name in ids):
        is_written = kind_of(marked.marks[0].answer.blank).by_hand
        if not submission.is_timed and not is_written:
            if number in policy.untouched or not submission.typed:
                submission.flag(str(number), "", "Not yet marked: there are no answers or points.")
                return Score(zero, out_of, out_of)
            cause = "No answers, so it counts as 0. If the student wrote some, enter them."
            submission.flag(str(number), "", cause)
    for mark in marked.marks:
        answer = mark.answer
        is_unreadable = mark.status is Status.UNDECIDED and answer.typed
        if is_unreadable and policy.unreadable_is_wrong and not kind_of(answer.blank).by_hand:
            mark.status = Status.WRONG
    parts = []
    for group in marked.groups:
        worth = marked.worth(group)
        if given := [m.answer.blank.id for m in group if m.answer.blank.id in submission.given]:
            parts.append(_given(submission, given, worth))
            continue
        parts.append(
            Score(worth if is_earned(group) else zero, worth, worth if is_open(group) else zero)
        )
        for answer in (mark.answer for mark in group if mark.status is Status.UNDECIDED):
            if kind_of(answer.blank).by_hand:
                submission.flag(answer.blank.id, answer.typed, "Not yet marked: enter its points.")
            elif answer.typed:  # any other doubt was listed when the files were merged
                submission.flag(answer.blank.id, answer.typed, f"Unreadable. {answer.reason}")
    points = sum((part.points for part in parts if part.points), zero)
    unmarked = sum((part.unmarked for part in parts if part.unmarked), zero)
    return Score(points, out_of, unmarked, tuple(r for part in parts for r in part.remarks))


def _given(submission: Submission, questions: list[str], worth: Fraction) -> Score:
    """The points that a person gave for an exercise, or for the blanks of one group."""
    given = [submission.given[question] for question in questions]
    points = sum((one for one, _ in given if one), Fraction(0))
    if not 0 <= points <= worth + _ROUNDING:
        cause = f"The points must be from 0 to {as_points(worth)}."
        place = submission.places.get(f"{questions[0]} points", "")
        submission.flag(questions[0], as_points(points), cause, place)
    elif all(one is not None for one, _ in given):
        return Score(min(points, worth), worth, Fraction(0), tuple(reason for _, reason in given))
    return Score(Fraction(0), worth, worth)


def summarise(submission: Submission, scored: list[Scored], policy: Policy) -> Grade:
    grade = Grade(submission.student, GRADED, [one.score for one in scored])
    grade.code, grade.reviews = (submission.sheet or submission.student).code, submission.reviews
    grade.days_late, grade.share_lost = submission.days_late, submission.penalty
    grade.counts = submission.counts
    if submission.held and not (submission.released and scored):
        grade.status = REVIEW
    elif not scored:
        grade.status = ABSENT
    elif grade.unmarked:
        grade.status = INCOMPLETE
    for marked, _, diagnosis in scored:
        if marked.exercise.number not in policy.void:
            judged = (m for m in marked.marks if m.status not in (Status.UNDECIDED, Status.EMPTY))
            grade.slips |= {m.answer.blank.id: m.status is Status.WRONG for m in judged}
            if diagnosis and diagnosis.mistakes:
                grade.mistakes.append((marked.exercise.number, diagnosis.mistakes))
    return grade
