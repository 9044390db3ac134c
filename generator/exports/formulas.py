"""A formula is asked for by its value at a point, since a list of options would give it away."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import lru_cache
from random import Random
from typing import Any, NamedTuple

from generator.checker import Verdict, check_answer
from generator.checker.reading import read_authors
from generator.checker.tree import walk
from generator.checker.values import NoValue, Point, as_fraction
from generator.exercises.base import Blank
from generator.exercises.exercise import EXACT_PLACES, USUAL_DECIMALS, Exercise, numbers_in
from generator.exports.parts import Number, Span, Unsound, half_unit
from generator.printing.numbers import is_short

SIZES = tuple(map(Fraction, ("0.2", "0.3", "0.4", "0.5", "0.6", "0.8", "1.5", "2", "3", "4", "5")))
TRIES = 40  # the first half are positive, which suits a rate
LEEWAY = Fraction(1, 200)  # of an inexact value, for what is rounded on the way to it

Faults = tuple[int, int, int]

_tree = lru_cache(maxsize=4096)(read_authors)  # each formula is evaluated at many points


class Evaluated(NamedTuple):
    point: dict[str, Fraction]  # by the LaTeX of each variable
    numbers: dict[str, Number]  # by step


@lru_cache(maxsize=4096)
def variables(typed: str, kind: str) -> list[str]:
    """The variables of a formula or relation, in the order in which they stand."""
    nodes = walk(_tree(typed, kind))
    return list(dict.fromkeys(node.text for node in nodes if node.op == "variable"))


@lru_cache(maxsize=256)
def as_latex(name: str) -> str:
    return check_answer(name, name, "expression").latex


def _value(typed: str, point: Point) -> Fraction | None:
    try:
        return as_fraction(point.precise_value(_tree(typed, "expression")))
    except NoValue:
        return None


def evaluate_formulas(
    exercise: Exercise,
    blanks: Sequence[Blank],
    mistaken: Mapping[str, Mapping[str, Any]],
    rng: Random,
) -> Evaluated:
    """One point serves every formula, so its variables do not tell which formula holds which."""
    wrong = {blank.step: _wrong_formulas(blank, mistaken) for blank in blanks}
    typed = [one for blank in blanks for one in (blank.expected, *wrong[blank.step].values())]
    names = sorted({name for one in typed for name in variables(one, "expression")})
    others = {number for value in exercise.answers.values() for number in numbers_in(value)}
    best: tuple[Faults, Evaluated] | None = None
    for values in _points(names, rng):
        point = Point(values)
        numbers = {b.step: number for b in blanks if (number := _right(exercise, b, point))}
        # The mistakes can only add faults, so most points are ruled out without them.
        if len(numbers) < len(blanks) or (best and _faults(numbers, others) >= best[0]):
            continue
        numbers = {
            b.step: _with_mistakes(numbers[b.step], b.expected, wrong[b.step], point)
            for b in blanks
        }
        faults = _faults(numbers, others)
        if not best or faults < best[0]:
            best = faults, Evaluated({as_latex(name): v for name, v in values.items()}, numbers)
        if not any(faults):
            break
    if not best:
        undefined = next(blank for blank in blanks if blank.step not in numbers)
        raise Unsound(undefined, "its formula has no value at any simple point")
    return best[1]


def _wrong_formulas(blank: Blank, mistaken: Mapping[str, Mapping[str, Any]]) -> dict[str, str]:
    """Some may be the right formula in another form."""
    formulas = {mistake: values.get(blank.step) for mistake, values in mistaken.items()}
    return {mistake: one for mistake, one in formulas.items() if one not in (None, blank.expected)}


def _with_mistakes(number: Number, right: str, wrong: Mapping[str, str], point: Point) -> Number:
    """Only a formula whose value comes near the right one needs the checker to tell them apart."""
    mistakes = {}
    for mistake, typed in wrong.items():
        value = _value(typed, point)
        if value is not None and (not number.is_near(value) or _differ(right, typed)):
            mistakes[mistake] = value
    return replace(number, mistaken=mistakes)


@lru_cache(maxsize=4096)
def _differ(right: str, other: str) -> bool:
    """One point nearly always shows it, in a fraction of the time that the checker takes."""
    names = sorted({*variables(right, "expression"), *variables(other, "expression")})
    point = Point({name: Fraction(n + 3, 17) for n, name in enumerate(names)})
    ours, theirs = _value(right, point), _value(other, point)
    if ours is not None and theirs is not None and abs(ours - theirs) > LEEWAY * (1 + abs(ours)):
        return True
    return check_answer(right, other, "expression").verdict is Verdict.incorrect


def _points(names: Sequence[str], rng: Random) -> Iterator[dict[str, Fraction]]:
    """No variable is 0 or 1, which would hide a missing factor."""
    for attempt in range(TRIES):
        signs = (1,) if attempt < TRIES // 2 else (1, -1)
        sizes = rng.sample(SIZES * (1 + len(names) // len(SIZES)), len(names))
        yield {name: size * rng.choice(signs) for name, size in zip(names, sizes, strict=True)}


def _right(exercise: Exercise, blank: Blank, point: Point) -> Number | None:
    value = _value(blank.expected, point)
    if value is None:
        return None
    decimals = exercise.decimals or USUAL_DECIMALS
    margin = half_unit(decimals) + (0 if is_short(value, EXACT_PLACES) else LEEWAY * abs(value))
    return Number(blank.label, value, decimals, [Span.around(value, margin)], {})


def _faults(by_step: Mapping[str, Number], others: set[Fraction]) -> Faults:
    """Worst first: mistakes that pass, values too small or large to read, and repeated values."""
    numbers = by_step.values()
    values = [number.value for number in numbers]
    return (
        sum(number.is_near(wrong) for number in numbers for wrong in number.mistaken.values()),
        sum(not Fraction(1, 5) <= abs(value) <= 100 for value in values),
        len(values) - len(set(values) - others),
    )
