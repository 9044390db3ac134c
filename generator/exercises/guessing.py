"""Choose wrong options among which the right one cannot be told without working.

Each mistake changes a part of the right result, which leaves that result as the one that looks most
like all the others. Students know this, so its rank by likeness is drawn at random.
"""

from collections.abc import Iterable, Sequence
from typing import Any, TypeVar

from generator.exercises.exercise import numbers_in

Result = Sequence[Any]  # the value of each final step
Chosen = TypeVar("Chosen")


def best_disguise(offers: Iterable[tuple[Chosen, Sequence[Result]]], rank: int) -> Chosen | None:
    """The offer whose first result, the right one, comes nearest to `rank` by likeness."""
    best, least_miss = None, None
    for chosen, results in offers:
        right, *wrong = _likeness(results)
        ahead = sum(other > right for other in wrong)
        miss = max(ahead - rank, rank - ahead - wrong.count(right), 0)
        if least_miss is None or miss < least_miss:
            best, least_miss = chosen, miss
        if not miss:
            break
    return best


def _likeness(results: Sequence[Result]) -> list[tuple[int, Any]]:
    """For each result, how many values it shares with the others, and then how near it lies."""
    rows = [[one for value in row for one in numbers_in(value) or [value]] for row in results]
    scores = []
    for row in rows:
        pairs = [pair for other in rows for pair in zip(row, other, strict=False)]
        gaps = [abs(a - b) for a, b in pairs if numbers_in(a) and numbers_in(b)]
        scores.append((sum(a == b for a, b in pairs), -sum(gaps)))
    return scores
