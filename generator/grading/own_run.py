"""The solution run again from a student's own values, and each answer held against that run."""

import re
from collections.abc import Collection, Iterable, Iterator, Mapping
from typing import Any

from derivations.algebra.steps import Step
from generator.exercises.base import Blank
from generator.exercises.exercise import Exercise, numbers_in
from generator.exercises.kinds import kind_of
from generator.grading.marks import Mark, Status
from generator.grading.rounding import Leeway, is_near
from generator.training.work import Work

_UNCHANGED = re.compile(
    r"(?i)\s*([-‐–—−]*|[\"'`´‘’“”„″〃]{1,2}|,,|-?\"-?|="
    r"|ditto|(the )?same|unchanged|no change)\.?\s*"
)


def says_unchanged(exercise: Exercise, blank: Blank, text: str) -> bool:
    """Whether this is a dash, a ditto or nothing, in the box for an update such as a new weight."""
    step = exercise.work.steps.get(blank.step)
    return bool(_UNCHANGED.fullmatch(text) and step and step.previous)


def value_before(step: Step, boxed: Collection[str]) -> Any:
    """What an update's quantity was when the sheet last showed it, or None for any other step."""
    before = step.previous
    while before and before.name not in boxed and before.previous:
        before = before.previous
    return before.value if before else None


class _OwnWork(Work):
    def __init__(
        self, written: Mapping[str, Any], unchanged: Collection[str], boxed: Collection[str]
    ):
        super().__init__(written=written)
        self.unchanged, self.boxed = unchanged, boxed

    def keep(self, step: Step) -> Step:
        if super().keep(step).name in self.unchanged and step.previous:
            step.value = value_before(step, self.boxed)
        return step


class OwnRun:
    """Making one settles which marks are right, follow from the student's values, or are wrong."""

    def __init__(self, exercise: Exercise, marks: list[Mark], unchanged: Collection[str]) -> None:
        self.exercise, self.unchanged = exercise, unchanged
        self.marks = {mark.step: mark for mark in marks}
        self.written = {
            mark.step: self._reading(mark)
            for mark in marks
            if mark.answer.readings and not mark.answer.blank.open
        }
        self.steps = exercise.rerun(_OwnWork(self.written, unchanged, self.marks)).steps
        for name in self.steps.keys() & unchanged:
            self.written[name] = self.steps[name].value
            self.marks[name].answer = self.marks[name].answer._replace(
                readings=(self.written[name],)
            )
        self.leeway = Leeway(exercise, self.steps)
        self.upstream: dict[str, frozenset[str]] = {}  # the wrong steps that each one rests on
        self._follow()

    def _reading(self, mark: Mark) -> Any:
        """Of 1,234's two readings, the one nearer the key."""
        readings, right = mark.answer.readings, self.exercise.answers.get(mark.step)
        if mark.status is Status.RIGHT and right is not None and not numbers_in(right):
            return right  # a formula, in the form that the type knows
        return max(readings, key=lambda one: is_near(one, right, mark.answer.blank.decimals))

    def agrees(self, mark: Mark, value: Any) -> bool:
        """Whether the answer is this value, as far as the allowed rounding can move it."""
        answer, kind = mark.answer, kind_of(mark.answer.blank)
        if value is None or answer.blank.open or not answer.readings:
            return False
        if mark.step in self.unchanged:  # nothing was worked out, so nothing was rounded
            reading, decimals = answer.readings[0], answer.blank.decimals
            return reading == value or bool(answer.typed and is_near(reading, value, decimals))
        if not kind.is_numeric:
            return kind.agrees(answer, value)
        radii = self.leeway.radii(self.steps[mark.step]) if mark.step in self.steps else ()
        return any(is_near(one, value, answer.blank.decimals, radii) for one in answer.readings)

    def origins(self, step: Step) -> Iterator[Step]:
        """The givens that a step reads, itself or through steps that have no box.

        A step with no sources, such as a count, is read off the problem and is its own origin.
        """
        waiting, seen = [step], {step}
        for one in waiting:
            if not one.sources:
                yield one
            more = [
                s for s in dict.fromkeys(one.sources) if s.name not in self.marks and s not in seen
            ]
            seen.update(more)
            waiting += more

    def sources(self, step: Step) -> Iterable[Step]:
        """A plugin's bare step may rest on any before it."""
        if step.is_bare:
            return [self.steps[name] for name in self.upstream if name != step.name]
        return step.sources

    def _follow(self) -> None:
        passed_on: dict[str, frozenset[str]] = {}
        for name, step in self.steps.items():
            sources = (passed_on.get(one.name, ()) for one in self.sources(step))
            self.upstream[name] = passed_on[name] = frozenset[str]().union(*sources)
            mark = self.marks.get(name)
            if mark is None or mark.status is Status.UNDECIDED or name not in self.written:
                continue
            if mark.status is Status.RIGHT or self._is_unchanged_in_key(mark):
                mark.status, passed_on[name] = Status.RIGHT, frozenset()
            elif self.agrees(mark, step.result) and not self.leeway.is_out_of_reach(step):
                mark.status = Status.FOLLOWS if self.upstream[name] else Status.RIGHT
            else:
                mark.status = Status.WRONG if mark.answer.typed else Status.EMPTY
                passed_on[name] |= {name}
            passed_on |= {entry.name: passed_on[name] for entry in step.entries}

    def _is_unchanged_in_key(self, mark: Mark) -> bool:
        """A dash that stands for the key's value, where nothing before it went wrong."""
        right = self.exercise.answers[mark.step] if mark.step in self.unchanged else None
        return right == self.written[mark.step] and not self.upstream[mark.step]
