"""Which numbers a student can arrive at by rounding as the sheet asks, and working on from there.

A course system has no follow-through, so each of these must be accepted outright.
"""

from collections.abc import Callable, Mapping
from contextlib import suppress
from fractions import Fraction
from typing import Any

from derivations.algebra.steps import Step
from generator.exercises.exercise import Exercise, numbers_in
from generator.exercises.forms import FindTheError
from generator.exports.parts import Span, half_unit
from generator.grading.rounding import CURVATURE, Leeway
from generator.printing.numbers import fixed
from generator.training.work import Work

Cell = tuple[str, int]  # a step, and the place of one number in it

# A half goes away from zero, as in school, or to the even digit, as in Python.
ROUNDINGS: tuple[Callable[[Fraction, int], Fraction], ...] = (
    lambda value, decimals: Fraction(fixed(value, decimals)),
    round,
)
WAYS = 1 + len(ROUNDINGS)
EXTRA_PLACES = 3  # that a strict question has students keep on the way


class _Rounded(Work):
    """A run that goes on from the rounded value of every blank."""

    def __init__(self, places: Mapping[str, int], rounding: Callable[..., Fraction]) -> None:
        super().__init__()
        self.places, self.rounding = places, rounding

    def keep(self, step: Step) -> Step:
        if super().keep(step).name in self.places and step.result is not None:
            places = self.places[step.name]
            entries = tuple(self.rounding(one, places) for one in numbers_in(step.result))
            step.value = entries if isinstance(step.result, tuple) else entries[0]
        return step


class Tolerance:
    def __init__(self, exercise: Exercise, right: Mapping[str, Any], is_strict: bool) -> None:
        self._exercise = exercise
        self._shrinking = 10**EXTRA_PLACES if is_strict else 1
        self._places = {blank.step: blank.decimals for blank in exercise.blanks if blank.decimals}
        self.rounded_runs = list(
            map(self._run, ROUNDINGS if self._places and not is_strict else ())
        )
        steps, self._radii = exercise.work.steps, {}
        if self._places:
            leeway = Leeway(exercise, steps)
            self._radii = {name: leeway.radii(step) for name, step in steps.items()}
            if isinstance(exercise, FindTheError):
                self._radii["correction"] = self._radii[exercise.wrong.step]
        # Only at a threshold can a rounding move an output of 0 or ±1 as far as this.
        self.can_tip = any(
            right.get(name) in (-1, 0, 1) and radii[0] >= 0.5 for name, radii in self._radii.items()
        )

    def spans(self, cell: Cell, value: Fraction) -> list[Span]:
        """The span for any mix of rounded and exact steps, then one for each rounding of them all.

        Where rounding can tip a value, students are told to work exactly, and the first is narrow.
        """
        step, place = cell
        if step not in self._places:
            return [Span(value, value)]
        half, radii = half_unit(self._places[step]), self._radii.get(step, ())
        radius = 0 if self.can_tip or place >= len(radii) else radii[place]
        drift = Fraction(CURVATURE * radius) / self._shrinking
        ends = (numbers_in(run[step])[place] if step in run else value for run in self.rounded_runs)
        return [Span.around(value, half + drift), *(Span.around(end, half) for end in ends)]

    def _run(self, rounding: Callable[..., Fraction]) -> dict[str, Any]:
        work = _Rounded(self._places, rounding)
        with suppress(ArithmeticError, ValueError):  # a divisor may round to 0
            self._exercise.run_on(work)
        return work.values
