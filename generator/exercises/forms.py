"""Two more ways to set any exercise, both made from the mistakes that its type can commit."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import cached_property
from itertools import combinations, permutations, takewhile
from random import Random
from typing import Any

from generator.calculation import num, vec
from generator.checker import check_answer
from generator.exercises.base import Blank
from generator.exercises.exercise import Exercise
from generator.exercises.guessing import best_disguise
from generator.verify.compare import confirm, require
from generator.work import Work

FEWEST_WRONG_OPTIONS = 2
MOST_WRONG_OPTIONS = 3
MISTAKES_TRIED = 9
SETS_TRIED = 20  # of single mistakes, and then as many with pairs

Cause = tuple[str, ...]  # the mistakes behind an option, in the order in which they are made


def displayed(blank: Blank, value: Any, decimals: int | None) -> str:
    """A step's value as Markdown."""
    if blank.kind in ("choice", "written"):
        return value
    if isinstance(value, str):
        return f"${check_answer(value, value, kind=blank.kind).latex}$"
    return f"${vec(value, decimals) if isinstance(value, tuple) else num(value, decimals)}$"


class MultipleChoice(Exercise):
    """The twist lists what is behind each option: None, a mistake, or a list of two."""

    @cached_property
    def finals(self) -> list[Blank]:
        return [blank for blank in self.steps if blank.final]

    @cached_property
    def causes(self) -> list[Cause]:
        return [(one,) if isinstance(one, str) else tuple(one or ()) for one in self.twist]

    @cached_property
    def _runs(self) -> dict[Cause, dict[str, Any]]:
        return {(): self.work.values}

    def _values(self, cause: Cause) -> dict[str, Any]:
        if cause not in self._runs:
            alone = len(cause) == 1
            self._runs[cause] = self.run_steps(cause[0]) if alone else self._run_in_turn(*cause)
        return self._runs[cause]

    def _run_in_turn(self, first: str, second: str) -> dict[str, Any]:
        """The steps with both mistakes, or none if the first is not over before the second."""
        early, late = self._values((first,)), self._values((second,))
        before = takewhile(lambda step: late.get(step) == self.answers[step], self.answers)
        given = {step: early.get(step) for step in before}
        if None in given.values() or given.items() <= self.answers.items():
            return {}
        with suppress(ArithmeticError, ValueError):  # two mistakes may make nonsense together
            if self.run_steps(None, given) | given == early:
                return self.run_steps(second, given) | given
        return {}

    def result(self, cause: Cause) -> list[Any]:
        values = self._values(cause)
        return [values.get(blank.step) for blank in self.finals]

    def draw_twist(self, rng: Random) -> bool:
        mistakes = list(self.kind.mistakes(self.problem))
        wanted = max(FEWEST_WRONG_OPTIONS, min(MOST_WRONG_OPTIONS, len(mistakes) - 1))
        mistakes = rng.sample(mistakes, min(len(mistakes), MISTAKES_TRIED))
        offers = (
            (causes, [self.result(cause) for cause in causes])
            for causes in self._option_sets(mistakes, wanted, rng)
        )
        causes = best_disguise(offers, rng.randrange(wanted + 1))
        if causes:
            stored = [list(one) if len(one) > 1 else next(iter(one), None) for one in causes]
            self.twist = rng.sample(stored, len(stored))
        return causes is not None

    def _option_sets(
        self, mistakes: Sequence[str], wanted: int, rng: Random
    ) -> Iterator[list[Cause]]:
        """The right option and `wanted` wrong ones. Single mistakes are tried before pairs."""
        kept: list[Cause] = []
        for size in (1, 2):
            causes = list(permutations(mistakes, size))
            for cause in rng.sample(causes, len(causes)):
                if self._is_new(cause, [(), *kept]):
                    kept.append(cause)
            sets = [one for one in combinations(kept, wanted) if len(one[-1]) == size]
            for wrong in rng.sample(sets, min(len(sets), SETS_TRIED)):
                yield [(), *wrong]

    def _is_new(self, cause: Cause, kept: Sequence[Cause]) -> bool:
        result = self.result(cause)
        return None not in result and all(
            any(map(self.differ, result, self.result(other))) for other in kept
        )

    @cached_property
    def choices(self) -> list[str]:
        def option(cause: Cause) -> str:
            pairs = zip(self.finals, self.result(cause), strict=True)
            return ", &nbsp;".join(displayed(*pair, self.decimals) for pair in pairs)

        return [option(cause) for cause in self.causes]

    def verify(self) -> None:
        super().verify()
        require("the options all differ", len(set(self.choices)) == len(self.choices))

    def asked(self) -> list[Blank]:
        label = ", ".join(blank.label for blank in self.finals)
        return [Blank("choice", label, "choice", choices=self.choices)]

    @property
    def mistakes(self) -> Sequence[str]:
        return [cause[0] for cause in self.causes if len(cause) == 1]

    def run_on(self, work: Work) -> None:
        work.step("choice", self.choices[self.twist.index(work.mistake)])


class FindTheError(Exercise):
    """The twist names one step and the mistake made there. Later steps follow from it."""

    def slip(self, start: int, mistake: str) -> tuple[Blank, Any] | None:
        """The first value that the mistake changes, if it is first made at this blank."""
        right = self.work.values
        values = self.run_steps(mistake, {b.step: right[b.step] for b in self.steps[:start]})
        for blank in self.steps[start:]:
            if blank.step in values and self.differ(values[blank.step], right[blank.step]):
                return (blank, values[blank.step]) if blank.group.isdigit() else None
        return None

    def draw_twist(self, rng: Random) -> bool:
        mistake = rng.choice(self.kind.mistakes(self.problem))
        slip = self.slip(rng.randrange(len(self.steps)), mistake)
        if slip:
            self.twist = {"step": slip[0].step, "mistake": mistake}
        return slip is not None

    @cached_property
    def wrong(self) -> Blank:
        return next(blank for blank in self.steps if blank.step == self.twist["step"])

    @cached_property
    def shown(self) -> dict[str, Any]:
        """The flawed solution that the student reads."""
        slip = self.slip(self.steps.index(self.wrong), self.twist["mistake"])
        assert slip
        given = {self.wrong.step: slip[1]}
        return self.run_steps(None, given) | given

    def verify(self) -> None:
        super().verify()
        changed = (b.step for b in self.steps if self.shown[b.step] != self.work.values[b.step])
        confirm("the first wrong step", self.wrong.step, next(changed, None))

    def asked(self) -> list[Blank]:
        return [
            Blank("place", "The step that holds the first wrong value", final=True),
            Blank("correction", "What that value should be"),
        ]

    @property
    def mistakes(self) -> Sequence[str]:
        return ()

    def run_on(self, work: Work) -> None:
        work.step("place", Fraction(self.wrong.group))
        work.step("correction", self.work.values[self.wrong.step])


FORMS = {"blanks": Exercise, "choice": MultipleChoice, "find-error": FindTheError}
