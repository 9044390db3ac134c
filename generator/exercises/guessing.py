"""Choose wrong options among which the right one cannot be told without working.

Each mistake changes a part of the right result, which leaves that result as the one most like all
the others, and many mistakes push it the same way. So we rank the options by every look that we
know of, find a few sets of options over which the right one takes each rank equally often, and
draw one of those sets.
"""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise, zip_longest
from random import Random
from typing import Any

import numpy as np

from generator.exercises.exercise import numbers_in

ROUNDS = 12  # sets that are balanced against each other
PREFERENCE = 0.1  # for an option that shows a known mistake, against the cost of an uneven rank
_NUMBER = re.compile(r"(-?) ?(?:\\\w?frac\{(\d+)\}\{(\d+)\}|(?<![_^\d.])(?<![_^]\{)(\d+\.?\d*))")

Outcome = Sequence[Any]  # the value of each final step


def _counts(lists: Sequence[Sequence[Any]]) -> Any:
    """A row for each list, with how often it holds each thing."""
    counters = list(map(Counter, lists))
    things = sorted(set().union(*counters))
    return np.array([[own[one] for one in things] for own in counters], float)


def _numbers_printed(text: str) -> list[float]:
    found = _NUMBER.findall(text)
    return [float(sign + (plain or top)) / float(below or 1) for sign, top, below, plain in found]


def _looks(outcomes: Sequence[Outcome], texts: Sequence[str]) -> tuple[list[Any], list[Any]]:
    """Scores of each option alone, and of each against each. A formula has the numbers in it."""
    numbers: list[list[Any]] = [[n for value in one for n in numbers_in(value)] for one in outcomes]
    if not numbers[0]:
        numbers = list(map(_numbers_printed, texts))
    rows = np.array(list(zip_longest(*numbers, fillvalue=0)) or [[0] * len(texts)], float).T
    sizes, letters = np.abs(rows), _counts([list(pairwise(f" {text} ")) for text in texts])
    alone = [list(map(len, texts)), rows[:, 0], rows.sum(1), sizes.sum(1), (rows < 0).sum(1)]
    alone += [(rows == 0).sum(1), (rows % 1 != 0).sum(1), [len(set(row)) for row in rows]]
    paired = [rows[:, None] == rows, sizes[:, None] == sizes, np.abs(rows[:, None] - rows)]
    total = letters.sum(1)
    paired += [np.abs(letters[:, None] - letters) / (total[:, None] + total)[..., None]]
    return list(map(np.asarray, alone)), [look.sum(2) for look in paired]


def best_disguise(
    outcomes: Sequence[Outcome],
    offers: Sequence[Sequence[int]],
    known: Sequence[bool],
    texts: Sequence[str],
    rng: Random,
) -> tuple[Sequence[int], float]:
    """One of the `offers`, each of which lists places in `outcomes`, where 0 is the right one.

    `texts` has each as it is printed, and `known` says which show a known mistake alone. Also
    returns how much more often than by chance the best look would still win.
    """
    (alone, paired), sets = _looks(outcomes, texts), np.array([[0, *one] for one in offers])
    among = [look[sets[:, :, None], sets[:, None]].sum(2) for look in paired]
    looks = np.stack([*(look[sets] for look in alone), *among], axis=1).round(9)
    # Options that look the same share their ranks equally.
    ahead, level = (looks > looks[..., :1]).sum(2), (looks == looks[..., :1]).sum(2)
    ranks = np.arange(sets.shape[1]) - ahead[..., None]
    excess = ((ranks >= 0) & (ranks < level[..., None])) / level[..., None] - 1 / sets.shape[1]
    bonus, total, chosen = PREFERENCE * np.array(known)[sets].sum(1), 0, []
    for _ in range(ROUNDS):
        chosen.append(int((((total + excess) ** 2).sum((1, 2)) - bonus).argmin()))
        total = total + excess[chosen[-1]]
    return offers[rng.choice(chosen)], float(np.max(total)) / ROUNDS
