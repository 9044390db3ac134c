"""From the answer files and the overrides to one submission for each student."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from pathlib import Path
from typing import Any, TypeVar

from generator.errors import InputError
from generator.exercises.ids import exercise_of
from generator.grading.answer_files import NO_ANSWER, Reader
from generator.grading.decisions import DECISIONS
from generator.grading.doubts import leave_unasked, notes_on
from generator.grading.entries import Arrival, Review
from generator.grading.fitting import hold_misfits
from generator.grading.grounds import Grounds
from generator.grading.intake import Intake, take_in
from generator.grading.matching import OpenRegister, RosterRegister
from generator.grading.merging import merge
from generator.grading.overrides import Overrides
from generator.grading.register import Candidate, Register
from generator.grading.scoring import Policy
from generator.grading.submission import Submission
from generator.sheets.key import Key

Decision = TypeVar("Decision")


@dataclass
class Collected:
    submissions: list[Submission]
    reviews: list[Review]  # about whole files and rows
    policy: Policy
    deadlines: list[datetime]  # after which no work counts
    intake: Intake
    grounds: Grounds


@dataclass
class _Decisions:
    """The overrides, matched to students."""

    overrides: Overrides
    register: Register
    ids: set[str]
    place: Path

    def each(self, decisions: Iterable[Decision]) -> Iterator[tuple[Decision, Candidate]]:
        for decision in decisions:
            student = getattr(decision, "student", decision)
            question = getattr(decision, "question", getattr(decision, "blank", "1"))
            if question not in self.ids:
                self.refuse(decision, f"no sheet has the question '{question}'. Correct it.")
            elif candidate := self.register.find(str(student)):
                yield decision, candidate
            else:
                self.refuse(decision, f"no single student is called '{student}'. Give the id.")

    def refuse(self, decision: Any, fault: str) -> None:
        """Nobody edits what the review page wrote, so that must never stop a run."""
        if not self.overrides.is_from_page(decision):
            raise InputError(f"{self.place}: {fault}")
        cause = f"A decision from the review page no longer applies: {fault.partition('. ')[0]}."
        self.register.reviews.append(Review("", "", "", cause, DECISIONS))


def collect(
    key: Key,
    sources: Sequence[Path],
    overrides: Overrides,
    place: Path,
    marks: Sequence[Path] = (),
    encoding: str | None = None,
) -> Collected:
    """`marks` are the markers' files, and `place` is the overrides file, for errors."""
    register = (RosterRegister if key.has_roster else OpenRegister)(key, overrides)
    numbers = range(1, len(key.tasks) + 1)
    records = (record for sheet in key.sheets + key.retired for record in sheet.exercises)
    blanks = {(blank["id"], blank["kind"]) for record in records for blank in record["blanks"]}
    ids = {id_ for id_, _ in blanks} | set(map(str, numbers))
    written = {id_ for id_, kind in blanks if kind == "written"}
    reader = Reader(ids, written, register.role_of, overrides.dates, encoding, register.reviews)
    intake = take_in(register, reader, sources, marks)

    grounds = Grounds(register, intake.scans)
    overrides, waiting = overrides.sift(grounds.of)
    decisions = _Decisions(overrides, register, ids, place)
    due, late = overrides.due or key.heading.due, overrides.late or key.heading.late
    extended = _amend_entries(decisions)
    submissions = {
        one.sheet.student: merge(one, extended.get(one, due), late)
        for one in register.candidates.values()
    }
    pairs = zip(register.candidates.values(), submissions.values(), strict=True)
    unasked = leave_unasked(pairs)
    hold_misfits(key, submissions)
    grounds.keep_back(waiting, submissions)
    _amend_submissions(decisions, submissions, written)
    register.reviews += notes_on(unasked)

    for void in overrides.void:
        if void.exercise not in numbers:
            raise InputError(f"{place}: void: there is no exercise {void.exercise}. Correct it.")
    attempts = (attempt for one in submissions.values() for attempt in one.attempts)
    questions = set[str]().union(*(one.typed.keys() | one.given.keys() for one in attempts))
    policy = Policy(
        {void.exercise: void.reason for void in overrides.void},
        frozenset(numbers) - {n for n in numbers if str(n) in set(map(exercise_of, questions))},
        overrides.unreadable == "wrong",
    )
    kept = [
        s for s in submissions.values() if not s.student.dropped or s.sheet or s.held or s.later
    ]
    grace = timedelta(days=late.days if late else 0)
    dues = [*filter(None, [due]), *extended.values()]
    deadlines = [min(one, datetime(9000, 1, 1, tzinfo=one.tzinfo)) + grace for one in dues]
    return Collected(kept, register.reviews, policy, deadlines, intake, grounds)


def _amend_entries(decisions: _Decisions) -> dict[Candidate, datetime]:
    """Apply what was decided on sheets and times. Returns the extensions."""
    overrides, register = decisions.overrides, decisions.register
    for chosen, one in decisions.each(overrides.sheet):
        if sheet := register.sheet_for(one.sheet.student, chosen.code):
            one.entries = [(entry, sheet) for entry, _ in one.entries]
        else:
            decisions.refuse(chosen, f"{chosen.student} has no sheet {chosen.code}. Correct it.")
    extended = {one: extension.due for extension, one in decisions.each(overrides.extension)}
    received = {one: told.time for told, one in decisions.each(overrides.received)}
    for one in register.candidates.values():
        arrivals = [entry.arrival for entry, _ in one.entries if entry.arrival.is_hand_in]
        if one in received:  # the work may be on paper, with no file to bear the time
            one.unread.append(Arrival(str(decisions.place)))
        for arrival in (*arrivals, *one.unread):
            if one in received:
                arrival.received, arrival.is_late = (received[one],) * 2, None
            elif one in extended and arrival.is_late:  # Canvas knows nothing of our extension
                arrival.is_late = False
            elif overrides.untimed == "on-time" and not arrival.when:
                arrival.is_late = bool(arrival.is_late)
    return extended


def _amend_submissions(
    decisions: _Decisions, submissions: dict[str, Submission], written: set[str]
) -> None:
    overrides = decisions.overrides

    def settle(one: Candidate, question: str) -> Iterator[Submission]:
        """Each attempt, with whatever was in doubt about this question taken off the list."""
        for attempt in submissions[one.sheet.student].attempts:
            if attempt.later and not (attempt.sheet or attempt.held):
                continue  # nothing came on time, and a decision does not change that
            is_free = attempt.released or not attempt.held
            if attempt.sheet is None and attempt.student.exercises and is_free:
                attempt.sheet = attempt.student
            attempt.places[question] = attempt.places[f"{question} points"] = str(decisions.place)
            attempt.reviews = [
                review
                for review in attempt.reviews
                if question not in (review.question, exercise_of(review.question))
            ]
            yield attempt

    for _, one in decisions.each(overrides.release):
        for attempt in submissions[one.sheet.student].attempts:
            attempt.released = True
    for answer, one in decisions.each(overrides.answer):
        for attempt in settle(one, answer.blank):
            attempt.typed[answer.blank] = answer.answer or NO_ANSWER * (answer.blank in written)
    for mark, one in decisions.each(overrides.mark):
        for attempt in settle(one, mark.question):
            attempt.given = {
                q: g for q, g in attempt.given.items() if exercise_of(q) != mark.question
            }
            attempt.given[mark.question] = (mark.points, mark.reason)
