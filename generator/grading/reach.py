"""The least and the most that rounding can make of a sum of products.

`rounding` lets each rounding be half a unit either way. Here each goes only where it really does:
0.027 may become 0.03, but never 0.022. That is tighter within one formula, and looser along many.
"""

from collections.abc import Iterable, Mapping
from fractions import Fraction
from functools import cache
from itertools import combinations
from math import ceil, floor

import sympy as sp

Ends = tuple[Fraction, Fraction]
MOST_FACTORS = 5  # of a product whose partial products are looked at
_HALF = Fraction(1, 2)


def reach(expr: sp.Expr, inputs: Mapping[str, Ends], decimals: int) -> Ends | None:
    """None for any other kind of formula."""
    scale = 10**decimals

    def or_rounded(values: Iterable[Fraction]) -> Ends:
        low, *_, high = sorted(values)
        down, up = ceil(low * scale - _HALF), floor(high * scale + _HALF)  # a tie goes either way
        return min(low, Fraction(down, scale)), max(high, Fraction(up, scale))

    @cache
    def product(factors: tuple[sp.Expr, ...]) -> Ends:
        """In whatever order they are multiplied."""
        if len(factors) == 1:
            return ends(factors[0])
        places, values = range(len(factors)), []
        for count in range(1, len(factors) // 2 + 1):
            for chosen in combinations(places, count):
                some = product(tuple(factors[n] for n in chosen))
                others = product(tuple(factors[n] for n in places if n not in chosen))
                values += [a * b for a in some for b in others]
        return or_rounded(values)

    def ends(part: sp.Expr) -> Ends:
        if part.is_Symbol:
            return or_rounded(inputs[part.name])
        if part.is_Rational:
            return or_rounded([Fraction(part.p, part.q)] * 2)
        if part.is_Add:
            sides = zip(*map(ends, part.args), strict=True)
            return or_rounded(sum(side, Fraction(0)) for side in sides)
        if part.is_Mul and len(part.args) <= MOST_FACTORS:
            return product(part.args)
        if part.is_Pow and part.exp in range(2, MOST_FACTORS + 1):
            return product((part.base,) * int(part.exp))
        raise NotImplementedError

    try:
        return ends(expr)
    except NotImplementedError:
        return None
