"""How far honest rounding can move each value of a solution.

A student may round any value, or any part of a formula, to the places asked. Each such rounding is
an unknown error of up to half a unit. We carry the errors forward one by one, with their signs, so
that two paths from one rounding cancel as they really do and a long trace is judged no more loosely
than it must be. Their sum is a value's radius, which `reach` narrows for a sum of products.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import cache
from heapq import nlargest
from itertools import chain, combinations, repeat
from typing import Any, NamedTuple

import sympy as sp

from derivations.algebra.formula import Formula
from derivations.algebra.steps import Step
from derivations.algebra.symbols import Sigmoid
from generator.exercises.exercise import USUAL_DECIMALS, Exercise, numbers_in
from generator.grading.reach import MOST_FACTORS, reach
from generator.printing.numbers import is_short, places
from generator.training.work import Work

CURVATURE = 1.05  # errors are added as if each formula were straight nearby
_SHIFT = sp.Symbol("rounding error")

Errors = dict[Any, float]  # the most that each rounding adds to a value


def is_near(reading: Any, value: Any, decimals: int | None, radii: Sequence[float] = ()) -> bool:
    """Where exact answers were asked, three places or more will do, and so will a float's noise."""
    ours, theirs = numbers_in(value), numbers_in(reading)
    if not ours or len(ours) != len(theirs):
        return False
    for right, written, radius in zip(ours, theirs, chain(radii, repeat(0)), strict=False):
        try:
            gap, size = abs(float(written - right)), abs(float(right))
        except OverflowError:
            return reading == value
        length = decimals or max(USUAL_DECIMALS, places(Fraction(written)) or 0)
        noise = (4 + size) * (1e-13 if decimals else 2e-7)
        if gap > 0.5 * 10**-length + noise + CURVATURE * radius:
            return False
    return True


class _Part(NamedTuple):
    """Something that is worked out on the way to a formula's value."""

    piece: Any
    shifted: Any  # the whole, with that piece a little off
    factors: tuple[sp.Expr, ...] = ()  # of the product, if the piece is some of them


def _parts(expr: sp.Expr) -> Iterator[_Part]:
    if isinstance(expr, sp.Piecewise):
        return
    if expr.is_Pow and expr.exp.is_negative and expr.exp != -1:  # one divides by a power
        yield _Part(1 / expr, 1 / (1 / expr - _SHIFT))
    for place, part in enumerate(expr.args):
        before, after = expr.args[:place], expr.args[place + 1 :]
        for one in [_Part(part, part + _SHIFT)] * _is_worked_out(part) + list(_parts(part)):
            yield one._replace(shifted=expr.func(*before, one.shifted, *after))
    factors = tuple(one for one in expr.args if one != -1) if expr.is_Mul else ()
    for count in range(2, len(factors) if len(factors) <= MOST_FACTORS else 0):
        for chosen in combinations(factors, count):
            others = sp.Mul(*(one for one in expr.args if one not in chosen))
            yield _Part(sp.Mul(*chosen), expr + _SHIFT * others, factors)


def _is_worked_out(part: sp.Expr) -> bool:
    """A sum is no longer than its terms, and nobody finds a reciprocal in order to divide."""
    is_given = part.is_Symbol or (part.is_Mul and (-part).is_Symbol)
    return not (is_given or part.is_Add or (part.is_Pow and part.exp.is_negative))


@cache
def _roundable(formula: Formula) -> list[_Part]:
    """The sigmoid and tanh count as a student may work them out, from exponentials."""
    expr = formula.expr.doit(deep=False) if formula.expr.is_Function else formula.expr
    expr = expr.rewrite([sp.tanh, Sigmoid], sp.exp) if expr.has(sp.tanh, Sigmoid) else expr
    return [_Part(Formula(one.piece), Formula(one.shifted), one.factors) for one in _parts(expr)]


class Leeway:
    """For the steps of one run, in which a step's value is what the student wrote, if anything."""

    def __init__(self, exercise: Exercise, steps: Mapping[str, Step]) -> None:
        self.exercise, self.steps, self.decimals = exercise, steps, exercise.decimals
        self.half = 0.5 * 10 ** -(self.decimals or USUAL_DECIMALS)
        self._radius: dict[str, float] = {}  # of each result
        self._carried: dict[str, Errors] = {}  # in each value that is gone on from
        self._slopes: dict[str, dict[str, Any]] = {}
        for name, step in steps.items():
            if isinstance(step.result, Fraction | int) and isinstance(step.value, Fraction | int):
                errors: Errors = defaultdict(float)
                with suppress(ArithmeticError, ValueError):  # an absurd value has no leeway
                    self._add_errors(step, errors)
                self._radius[name] = sum(map(abs, errors.values()))
                if carried := self._carry(step, errors):
                    self._carried[name] = carried

    def radii(self, step: Step) -> list[float]:
        return [self._radius.get(one.name, 0) for one in step.entries or [step]]

    def is_out_of_reach(self, step: Step) -> bool:
        """Whether no rounding gives what was written, though it may lie within the radius."""
        if step.entries or not (step.formula and self.decimals):
            return any(map(self.is_out_of_reach, step.entries))
        if not isinstance(step.value, Fraction):
            return False
        inputs = {}
        for symbol, source in step.inputs.items():
            blur = Fraction(CURVATURE * self._blur(source))
            inputs[symbol] = source.value - blur, source.value + blur
        ends = reach(step.formula.expr, inputs, self.decimals)
        nearest = ends and min(max(step.value, ends[0]), ends[1])
        return bool(ends) and not is_near(step.value, nearest, self.decimals)

    def _blur(self, step: Step) -> float:
        return sum(map(abs, self._carried.get(step.name, {}).values()))

    def _carry(self, step: Step, errors: Errors) -> Errors:
        """A student goes on from what they wrote, or from the longer value that it stands for."""
        if step.value is not step.result:
            gap = min(abs(step.value - step.result), 1) + self._radius[step.name]
            is_slip = gap > self.half + 2 * self._radius[step.name] and not self.decimals
            return {step.name: min(self.half, gap)} if gap and not is_slip else {}
        is_rounded = self.decimals and (errors or not is_short(step.result, self.decimals))
        return errors | {step.name: self.half} if is_rounded else errors

    def _add_errors(self, step: Step, errors: Errors) -> None:
        values = {symbol: one.value for symbol, one in step.inputs.items()}
        sources = self.steps if step.is_bare else step.inputs
        for symbol, source in sources.items():
            if blur := Fraction(self._blur(source)):
                moves = (self._moved(step, values, symbol, by) / by for by in (blur, -blur))
                slope = float(max(moves, key=abs))
                for rounding, size in self._carried[source.name].items():
                    errors[rounding] += slope * size
        if self.decimals and step.is_bare and errors:  # for what a plugin works out unseen
            errors[step.name, 0] = self.half
        if self.decimals and step.formula:
            own = self._own_errors(step, step.formula, values, is_blurred=bool(errors))
            errors.update({(step.name, n): size for n, size in enumerate(own)})

    def _own_errors(
        self, step: Step, formula: Formula, values: dict[str, Any], is_blurred: bool
    ) -> Iterator[float]:
        """In whatever order n factors are multiplied, only n − 2 products lie on the way."""
        sizes = defaultdict(list)
        for piece, shifted, factors in _roundable(formula):
            if (is_blurred and piece.arguments) or not is_short(
                piece.at(values), self.decimals or 0
            ):
                moved = shifted.at(values | {_SHIFT.name: Fraction(self.half)})
                sizes[factors].append(float(moved - step.result))
        for factors, found in sizes.items():
            yield from nlargest(len(factors) - 2, found, key=abs) if factors else found

    def _moved(self, step: Step, values: dict[str, Any], symbol: str, by: Fraction) -> Fraction:
        """How far the step's result moves if one source does. A plugin must be run to find out."""
        if step.formula:
            return step.formula.at(values | {symbol: values[symbol] + by}) - step.result
        if (run := f"{symbol} {by}") not in self._slopes:
            written = {name: one.value for name, one in self.steps.items()}
            work = Work(written=written | {symbol: written[symbol] + by})
            self._slopes[run] = self.exercise.rerun(work).values
        return self._slopes[run].get(step.name, step.result) - step.result
