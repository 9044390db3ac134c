"""Read which of a question's circles is ticked."""

import cv2
import numpy as np

from generator.scanning.boxes import FAINT, LINE, MARGIN, NOT_FOUND, SPILL, Patch, from_outline
from generator.scanning.records import Reading

LETTERS = 20  # points to the right of the circles
# The shares of a circle, or of the ring of paper round it, that are inked:
TICKED = 0.1
TOUCHED = 0.03
TAIL = 0.1  # of the ring, which a neighbour's tick may reach
SCRIBBLED = 0.4  # of the ring
TICK_ENDS = 2  # more strokes than this that run well out of a circle cross it out
OPPOSITE = -0.7  # and so do two, if the cosine of the angle between them is less


def read_ticks(circles: dict[str, Patch]) -> Reading:
    """The letter of the one circle that has a tick, a cross or a filling."""
    corners = np.array([patch.area for patch in circles.values()])
    low, high = corners[:, :2].min(0), (corners[:, :2] + corners[:, 2:]).max(0)
    area = (low[0], low[1], high[0] - low[0] + LETTERS, high[1] - low[1])
    inside, outside, struck = {}, {}, {}
    for letter, patch in circles.items():
        height, width = (side - 2 * MARGIN for side in patch.dark.shape)
        away = from_outline(width, height, True)
        marked = patch.dark > FAINT + 2 * patch.grain
        inside[letter] = marked[away < -LINE - 1].mean()
        outside[letter] = marked[(away > LINE + 1) & (away < SPILL)].mean()
        far_out = marked & (away > SPILL - 1) & (away < MARGIN)
        struck[letter] = _is_struck(far_out)
    ticked = [letter for letter in circles if inside[letter] > TICKED]
    others = [letter for letter in circles if letter not in ticked]
    doubt = ""
    if not all(patch.is_found for patch in circles.values()):
        doubt = NOT_FOUND
    elif len(ticked) > 1:
        doubt = "More than one circle is marked."
    elif any(inside[one] > TOUCHED or outside[one] > TAIL for one in others):
        doubt = "There is a mark in or beside another circle."
    elif any(outside[one] > SCRIBBLED or struck[one] for one in ticked):
        doubt = "The tick may be crossed out."
    return Reading(text=" ".join(ticked), doubt=doubt, area=area)


def _is_struck(far_out: np.ndarray) -> bool:
    ends = cv2.connectedComponentsWithStats(far_out.astype(np.uint8))[3][1:]
    ways = ends - np.array(far_out.shape[::-1]) / 2
    ways /= np.hypot(*ways.T)[:, None]
    return len(ends) > TICK_ENDS or bool((ways @ ways.T < OPPOSITE).any())
