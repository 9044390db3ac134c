"""Choose wrong options among which the right one cannot be told without working.

Each mistake changes a part of the right result, which leaves that result as the one most like all
the others, and many mistakes push it the same way. So its ranks by likeness and by size are drawn
at random, and the options are those that come nearest to giving it these ranks.
"""

from collections.abc import Mapping, Sequence
from functools import partial
from itertools import combinations
from random import Random
from typing import Any

from generator.exercises.exercise import numbers_in

MOST_CANDIDATES = 12  # wrong results to choose the options from
MOST_OFFERS = 20  # sets of them that are compared

Result = Sequence[Any]  # the value of each final step


def best_disguise(
    right: Result, wrong: Mapping[str, Result], wanted: int, rng: Random
) -> tuple[str, ...]:
    """The names of the `wanted` wrong results that hide the right one best."""
    offers = list(combinations(list(wrong)[:MOST_CANDIDATES], wanted))
    offers = rng.sample(offers, min(len(offers), MOST_OFFERS))
    answer, others = _flat(right), {name: _flat(result) for name, result in wrong.items()}
    by_likeness, by_size = rng.random(), rng.random()

    def miss(offer: tuple[str, ...]) -> int:
        rows = [answer, *(others[name] for name in offer)]
        likeness, sizes = list(map(partial(_likeness, rows), rows)), list(map(_size, rows))
        return _miss(likeness, by_likeness) + _miss(sizes, by_size)

    return min(offers, key=miss)


def _flat(result: Result) -> list[Any]:
    return [one for value in result for one in numbers_in(value) or [value]]


def _miss(scores: Sequence[Any], share: float) -> int:
    """By how many places the first score misses the rank that lies this share of the way down."""
    right, *wrong = scores
    rank, ahead = int(share * len(scores)), sum(other > right for other in wrong)
    return max(ahead - rank, rank - ahead - wrong.count(right), 0)


def _likeness(rows: Sequence[Result], row: Result) -> tuple[int, Any]:
    """How many values a row shares with the others, and then how near to them it lies."""
    pairs = [pair for other in rows for pair in zip(row, other, strict=False)]
    unequal = [(a, b) for a, b in pairs if a != b]
    return -len(unequal), -sum(abs(a - b) for a, b in unequal if numbers_in(a) and numbers_in(b))


def _size(row: Result) -> Any:
    return sum(abs(value) for value in row if numbers_in(value))
