"""How many decimal places a question asks for.

A course system must accept all that rounding can give, and cannot follow a student's own values.
Where the sheet's places would let a wrong answer pass, the question asks for more.
"""

from collections.abc import Callable, Iterable, Sequence
from copy import copy
from dataclasses import replace
from fractions import Fraction

from generator.exercises.exercise import Exercise
from generator.exports.checkable import Checkable
from generator.exports.parts import Number, Part

MOST_PLACES = 8
WIDEST = Fraction(1, 50)  # of a tolerance
WIDEST_SHARE = Fraction(1, 100)  # of a large value


def with_enough_places(
    checkable: Checkable, parts: Callable[[Checkable], Iterable[Part | None]]
) -> Checkable:
    """`parts` gives what the system would check."""
    while (places := checkable.exercise.decimals) and places < MOST_PLACES:
        numbers = [part for part in parts(checkable) if isinstance(part, Number)]
        if all(map(_is_narrow, numbers)) and not _hides_a_mistake(checkable, numbers):
            break
        finer = _rounded_to(checkable.exercise, places + 1)
        checkable = Checkable(finer, checkable.templates, checkable.asking)
    return checkable


def _rounded_to(exercise: Exercise, places: int) -> Exercise:
    finer = copy(exercise)
    finer.decimals = places
    finer.blanks = [replace(b, decimals=b.decimals and places) for b in exercise.blanks]
    return finer


def _is_narrow(number: Number) -> bool:
    return number.margin <= max(WIDEST, WIDEST_SHARE * abs(number.value))


def _hides_a_mistake(checkable: Checkable, numbers: Sequence[Number]) -> bool:
    """Whoever makes a mistake rounds too, so it must lie a whole tolerance beyond what passes."""
    changing, clear = set(), set()
    for number in numbers:
        for mistake, value in number.mistaken.items():
            if value != number.value:
                changing.add(mistake)
            if abs(value - number.value) > 2 * number.margin and not number.accepts(value):
                clear.add(mistake)
    return any(map(checkable.exercise.reveals, changing - clear))
