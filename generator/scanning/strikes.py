"""Notice one slanting stroke through a lone digit, which the network may take for part of it."""

from itertools import permutations

import cv2
import numpy as np

from generator.scanning.records import Reading

STRUCK = "The digit may be crossed out."
HABIT = 3  # slashed zeros on a page, if they are most of its zeros, are how the student writes
SLANT = 0.35  # the least of its rise over its run, and of its run over its rise
ACROSS = 0.85  # of the diagonal of all the ink
SAMPLES = 30  # points along it, of which one may be bare
# As shares of the stroke's length:
OWN_WIDTH = 0.1
BULGE = 0.11  # of the digit, on each side of it
STICKS_OUT = 0.06  # beyond the digit, at each end


def is_struck(marked: np.ndarray) -> bool:
    """Whether a straight stroke runs right through the rest of the ink and out at both ends."""
    points = np.argwhere(marked)[:, ::-1].astype(np.int32)
    thick = cv2.dilate(marked.astype(np.uint8), np.ones((2, 2)))
    diagonal = np.hypot(*(np.ptp(points, axis=0) + 1))
    for start, end in permutations(cv2.convexHull(points).reshape(-1, 2), 2):
        run, rise = end - start
        length = np.hypot(run, rise)
        if min(run, abs(rise)) < SLANT * max(run, abs(rise)) or length < ACROSS * diagonal:
            continue
        x, y = np.linspace(start, end, SAMPLES).round().astype(int).T
        if thick[y, x].sum() < SAMPLES - 1:
            continue
        along, aside = ((points - start) @ [[run, rise], [rise, -run]] / length**2).T
        if min(aside.max(), -aside.min()) > BULGE:
            digit = along[abs(aside) > OWN_WIDTH]
            if min(digit.min(), 1 - digit.max()) > STICKS_OUT:
                return True
    return False


def is_slashed(zero: np.ndarray) -> bool:
    """Whether there is ink where a plain zero has its hole."""
    y, x = np.argwhere(zero).mean(0).round().astype(int)
    return bool(zero[y - 1 : y + 2, x - 1 : x + 2].any())


def allow_slashed_zeros(readings: list[Reading]) -> None:
    zeros = [one for one in readings if one.text == "0"]
    slashed = [one for one in zeros if one.doubt == STRUCK or one.is_slashed]
    if len(slashed) >= HABIT and 2 * len(slashed) > len(zeros):
        for one in slashed:
            one.doubt = "" if one.doubt == STRUCK else one.doubt
