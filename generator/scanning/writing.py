"""Lift the ink out of a box, and read it."""

import cv2
import numpy as np

from generator.scanning.boxes import FAINT, LINE, MARGIN, NOT_FOUND, SPILL, Patch, from_outline
from generator.scanning.reader import read_number
from generator.scanning.records import SCALE, TOO_FAINT, WRITTEN, Reading
from generator.scanning.strikes import STRUCK, is_slashed, is_struck

# Lengths and areas are in pixels of the straightened page.
TALLEST = 48 * SCALE  # a taller box is for working or an essay, even in large print
SHORTEST = 3 * SCALE  # of a mark that may be a character
DEEP = LINE + 2  # this far inside, nothing is left of the outline
PEN_PIXELS = 12  # so many of the darkest pixels show how dark the pen is
SMALLEST_DOT = 4
DOT_OF_STROKE = 0.3  # of a square as wide as the stroke; less is dust
HALO = np.ones((9, 9))  # the blur and the JPEG ripples round a stroke
FLAT = 2  # a minus sign is at least this many times as wide as it is high

# Darkness runs from 0 to 1. A grain is the darkness of the paper's own specks.
PEN_GRAINS = 1.5  # a pen is darker than FAINT by this many
EDGE_OF_PEN = 0.3  # a stroke ends where it is this share of the pen's darkness,
EDGE_LEAST = 0.06  # but no paler than this,
EDGE_GRAINS = 2.2  # or than this many grains
CORE_OF_EDGE = 1.4  # somewhere a stroke is this many times as dark as its edge
FULL_INK = 85  # the percentile of a stroke's darkness that the reader sees as black
PLAIN = 0.3  # beside an empty box, where no pen says how dark writing is
PALE = 0.025  # the palest mark that is noticed on clean paper,
PALE_GRAINS = 1.5  # and how many grains it must rise above that
SPECKS = 8  # with more dark dots than this in a box, some fall into rows, so a mark must be
DENSER = 2.2  # this many times as dense as they are

RIVALS = 6  # other readings that are kept

OVERFLOWS = "The writing runs out of the box."
IS_PALE = "Something is very pale, or was rubbed out."


def read_box(patch: Patch) -> Reading:
    if not patch.is_found:
        return Reading(doubt=NOT_FOUND, area=patch.area)
    height, width = (side - 2 * MARGIN for side in patch.dark.shape)
    away = from_outline(width, height)
    dark = _without_outline(patch.dark)
    pen = float(np.partition(dark[away < -LINE], -PEN_PIXELS)[-PEN_PIXELS])
    if pen < FAINT + PEN_GRAINS * patch.grain:
        doubt = IS_PALE if _pale_marks(dark, away < -DEEP, patch.grain) else ""
        return Reading(
            area=patch.area, doubt=OVERFLOWS if _is_beside(patch.dark > PLAIN) else doubt
        )
    edge = max(EDGE_OF_PEN * pen, EDGE_LEAST, EDGE_GRAINS * patch.grain)
    ours, longest, clings = _strokes(dark, away, edge)
    if longest < SHORTEST:
        return Reading(area=patch.area, doubt=TOO_FAINT)
    if height > TALLEST:
        return Reading(area=patch.area, doubt=WRITTEN)

    near_ours = _grown(ours, np.ones((3, 3)))
    ink = near_ours * _as_ink(dark, ours, patch.grain)
    inside = away < -DEEP
    pale = _pale_marks(dark, inside & ~_grown(ours, HALO), patch.grain)
    for mark in pale:
        if _is_minus(mark, ours):
            ink += mark * _as_ink(dark, mark, patch.grain)
    (text, confidence), *others_read = read_number(ink.astype(np.float32)).items()
    rivals = {text: round(chance, 6) for text, chance in others_read[:RIVALS] if chance > 1e-5}
    others = (patch.dark > max(edge, FAINT + patch.grain)) & ~near_ours
    if clings or away[ours].max() > SPILL or _is_beside(others):
        doubt = OVERFLOWS
    elif pale:
        doubt = IS_PALE
    elif _is_crossed(dark, ours, inside, patch.grain) or (
        len(text) == 1 and text.isdigit() and is_struck(ours)
    ):
        doubt = STRUCK
    else:
        doubt = "" if text else TOO_FAINT
    return Reading(
        text=text,
        confidence=confidence,
        rivals=rivals,
        doubt=doubt,
        area=patch.area,
        has_plain_minus=text[:1] == "-" and _starts_with_minus(ours, inside & (dark > 0.6 * pen)),
        is_slashed=text == "0" and is_slashed(ours),
    )


def _strokes(dark: np.ndarray, away: np.ndarray, edge: float) -> tuple[np.ndarray, int, bool]:
    """The strokes that enter the box, the longest's length, and whether one clings to the outline.

    A long mark that never leaves the outline may be writing, or what is left of the outline.
    """
    marked = dark > edge
    count, labels, sizes, _ = cv2.connectedComponentsWithStats(marked.astype(np.uint8))

    def pixels_in(where: np.ndarray) -> np.ndarray:
        return np.bincount(labels[where], minlength=count)

    perimeter = 1.5 * (marked[:, 1:] != marked[:, :-1]).sum()  # from its upright parts
    thickness = 2 * marked.sum() / max(perimeter, 1)
    is_ours = (pixels_in(away < -LINE) > 1) & (pixels_in(dark > CORE_OF_EDGE * edge) > 0)
    is_ours &= sizes[:, cv2.CC_STAT_AREA] >= max(DOT_OF_STROKE * thickness**2, SMALLEST_DOT)
    is_ours[0] = False
    lengths = sizes[:, 2:4].max(1) * is_ours
    clings = (lengths[pixels_in(away < -DEEP) == 0] > SHORTEST).any()
    return is_ours.take(labels.astype(int)), lengths.max(), bool(clings)


def _pale_marks(dark: np.ndarray, where: np.ndarray, grain: float) -> list[np.ndarray]:
    """Whatever stands out from the paper, however much darker the rest of the writing is."""
    marked = where & (dark > PALE + PALE_GRAINS * grain)
    count, labels, sizes, _ = cv2.connectedComponentsWithStats(marked.astype(np.uint8))
    marks = [labels == n for n in range(1, count) if sizes[n, 2:4].max() >= SHORTEST]
    if marks and count > SPECKS and np.percentile(dark[marked], 90) > FAINT:  # dithered
        smooth = cv2.GaussianBlur(dark * where, (0, 0), 1.5)
        usual = np.percentile(smooth[marked], 75)
        return [mark for mark in marks if smooth[mark].max() > DENSER * usual]
    return marks


def _is_crossed(dark: np.ndarray, ours: np.ndarray, inside: np.ndarray, grain: float) -> bool:
    """Whether a line too pale to be read sticks out of the writing at both ends."""
    close = _grown(ours, np.ones((7, 7)))
    marked = inside & ~close & (dark > PALE + PALE_GRAINS * grain)
    count, labels, sizes, _ = cv2.connectedComponentsWithStats(marked.astype(np.uint8))
    touching = set(labels[marked & _grown(close, np.ones((3, 3)))])
    return count <= SPECKS and sum(sizes[n, 2:4].max() >= 3 for n in touching) > 1


def _is_minus(mark: np.ndarray, digits: np.ndarray) -> bool:
    x, y, width, height = cv2.boundingRect(mark.astype(np.uint8))
    left, top, _, tall = cv2.boundingRect(digits.astype(np.uint8))
    return width >= FLAT * height and x < left and top < y < top + tall


def _starts_with_minus(ours: np.ndarray, firm: np.ndarray) -> bool:
    """Whether a flat stroke comes first, as dark as the rest, and clear of it and the outline."""
    _, labels, sizes, _ = cv2.connectedComponentsWithStats(ours.astype(np.uint8))
    first = 1 + sizes[1:, 0].argmin()
    mark, rest = labels == first, ours & (labels != first)
    is_firm = (mark & firm).any(0).sum() >= max(SHORTEST, 0.7 * sizes[first, 2])
    return bool(is_firm and _is_minus(mark, rest))


def _as_ink(dark: np.ndarray, strokes: np.ndarray, grain: float) -> np.ndarray:
    return np.clip((dark - grain) / (np.percentile(dark[strokes], FULL_INK) - grain), 0, 1)


def _grown(marked: np.ndarray, by: np.ndarray) -> np.ndarray:
    return cv2.dilate(marked.astype(np.uint8), by) > 0


def _without_outline(dark: np.ndarray) -> np.ndarray:
    """Take away what runs the whole length of a side, and mend the strokes that cross it."""
    dark = dark.copy()
    for turned in (dark, dark[::-1], dark.T, dark.T[::-1]):
        band = turned[: MARGIN + LINE]
        line = np.percentile(band[:, MARGIN:-MARGIN], 70, axis=1)[:, None]
        line = np.minimum(1.25 * cv2.dilate(line, np.ones((3, 1))), 1)
        crossing = np.minimum(turned[MARGIN - LINE - 1], turned[MARGIN + LINE])
        crossing = np.minimum(crossing, band[-2 * LINE :])
        band[:] = np.maximum((band - line) / (1.01 - line), 0)
        band[-2 * LINE :] = np.maximum(band[-2 * LINE :], crossing)
        blur = turned[MARGIN + LINE : MARGIN + 2 * LINE]  # of the outline, in a soft picture
        halo = np.percentile(blur[:, MARGIN:-MARGIN], 15, axis=1)[:, None]
        blur[:] = np.maximum(blur - 1.25 * halo, 0)
    return dark


def _is_beside(marked: np.ndarray) -> bool:
    """Whether there is writing just left or right of the box, such as a stray minus sign."""
    for side in (marked, marked[:, ::-1]):
        outwards = side[MARGIN + LINE : -MARGIN - LINE, MARGIN - LINE - 1 :: -1]
        next_box = np.argmax(np.r_[outwards.mean(0) > 0.5, True])
        if outwards[:, : np.clip(next_box - 2, 0, SPILL - LINE)].sum() > 8:
            return True
    return False
