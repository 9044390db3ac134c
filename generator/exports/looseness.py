"""Whether a question that accepts rounding on the way would let a wrong answer pass.

A course system cannot follow a student's own values, so it must accept all that rounding can give.
Where that is too much for any variant, all of them tell students to keep more places.
"""

from collections.abc import Iterable, Sequence
from fractions import Fraction

from generator.exports.checkable import Checkable
from generator.exports.parts import Number, Part

WIDEST = Fraction(1, 50)  # of a tolerance
WIDEST_SHARE = Fraction(1, 100)  # of a large result, but not of a total, which any term may swell


def is_loose(checkable: Checkable, parts: Iterable[Part | None], is_total: bool = False) -> bool:
    """`parts` are what the system checks."""
    if checkable.is_strict or checkable.can_tip or not checkable.exercise.decimals:
        return False
    numbers = [part for part in parts if isinstance(part, Number)]
    share = 0 if is_total else WIDEST_SHARE
    is_wide = any(one.margin > max(WIDEST, share * abs(one.value)) for one in numbers)
    return is_wide or _hides_a_mistake(checkable, numbers)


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
