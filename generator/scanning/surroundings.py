"""Find what was written outside the boxes, by taking the issued PDF's print from the page."""

from bisect import bisect
from contextlib import closing
from pathlib import Path

import cv2
import numpy as np
import pypdfium2

from generator.scanning.boxes import FAINT, SPILL, against_paper
from generator.scanning.records import NEAR, SCALE, Area, Reading
from generator.sheets.layouts import Box, Layout

# Lengths are in pixels of the straightened page.
PRINTED = 235  # anything darker in the PDF, out of 255
SLIP = 4  # how far print may lie from where the nearest box puts it
PEN_GRAINS = 2  # writing is darker than FAINT by this many times the paper's grain
SHORTEST = 7  # of a mark that may be writing
WORD = np.ones((5, 21))  # marks as close as this are shown together
TIE = 15  # writing is shown with its nearest box, and with any no more than this further off
SHOWN = round(2.5 * NEAR * SCALE), round(1.5 * NEAR * SCALE)  # at most, beside and below a box
EDGE = 30  # of the paper, where scanners leave shadows


class Surroundings:
    """A PDF that has changed since it was printed only makes more of the page look written on."""

    def __init__(self, page: np.ndarray, pdf: Path, number: int, boxes: list[Box]) -> None:
        self.dark = against_paper(page)
        printed, self.headings = _print(pdf, number)
        self.has_print = printed is not None
        self.expected: np.ndarray = np.zeros(page.shape, np.uint8)  # print, and what is in boxes
        if printed is not None:
            self.expected = _part(printed, 0, 0, *page.shape[::-1])
            self.expected = cv2.dilate(self.expected, np.ones((2 * SLIP + 1,) * 2))
        self.boxes = [_pixels(box[3:]) for box in boxes]
        for x, y, width, height in self.boxes:
            corners = (x - SPILL, y - SPILL), (x + width + SPILL, y + height + SPILL)
            cv2.rectangle(self.expected, *corners, (1,), cv2.FILLED)

    def is_clean(self, grain: float) -> bool:
        """Whether nothing at all is written outside the boxes."""
        marked = (self.dark > FAINT + PEN_GRAINS * grain) & (self.expected == 0)
        return self.has_print and not _strokes(marked).any()

    def with_strays(self, empty: list[Reading], layout: Layout, grain: float) -> None:
        """Tell these empty boxes of writing anywhere in their exercise, which may be the answer.

        Each piece of it is shown with the nearest of them, so that a person sees it once.
        """
        if not (empty and self.has_print):
            return
        head, foot = layout.marks["T"], layout.marks["B"]
        top, bottom = _pixels((head.y + head.height, foot.y))
        body = np.s_[top:bottom, EDGE:-EDGE]
        # No box is at hand to say how the paper has curled, so print may lie further off.
        expected = cv2.dilate(self.expected, np.ones((2 * SLIP + 1,) * 2))
        marked = (self.dark[body] > FAINT + PEN_GRAINS * grain) & (expected[body] == 0)
        places = [(_pixels(one.area), one) for one in empty]
        for word in _words(marked, EDGE, top):
            if any(_gap(word, box) < SPILL + 2 * SLIP for box in self.boxes):
                continue  # it runs out of that box, and is shown with it
            ours = [pair for pair in places if self._exercise(pair[0]) == self._exercise(word)]
            for _, one in ours:
                one.is_astray = True
            if ours:
                _, nearest = min(ours, key=lambda pair: _gap(pair[0], word))
                nearest.area = _around([_pixels(nearest.area), _padded(word)])

    def _exercise(self, place: list[int]) -> int:
        return bisect(self.headings, place[1] + place[3] / 2)

    def added_to(self, reading: Reading, box: Box, grain: float) -> Reading:
        """With the clear paper round it, and an area that takes in the writing beside it.

        `box` is where the area's corner was printed.
        """
        x, y, width, height = _pixels(reading.area)
        own, (beside, below) = [*_pixels(box[3:5]), width, height], SHOWN
        left, top, size = own[0] - beside, own[1] - below, (width + 2 * beside, height + 2 * below)
        marked = _part(self.dark, x - beside, y - below, *size) > FAINT + PEN_GRAINS * grain
        marked &= _part(self.expected, left, top, *size) == 0
        clear, shown = float(NEAR), [own]
        for word in _words(marked, left, top):
            gap = _gap(word, own)
            clear = min(clear, gap / SCALE)
            if gap < min(NEAR * SCALE, *(_gap(word, other) + TIE for other in self.boxes)):
                shown.append(_padded(word))
        area = _around(np.add(shown, (x - own[0], y - own[1], 0, 0)).tolist())
        return reading.model_copy(update={"area": area, "clear": clear if self.has_print else None})


def _print(pdf: Path, number: int) -> tuple[np.ndarray | None, list[float]]:
    """Where the page is printed on, and how far down it each exercise starts."""
    try:
        with closing(pypdfium2.PdfDocument(pdf)) as document:
            page = document[number - 1]
            starts = [mark.get_dest() for mark in document.get_toc(max_depth=1)]
            views = [one.get_view()[1] for one in starts if one and one.get_index() == number - 1]
            headings = sorted((page.get_height() - view[1]) * SCALE for view in views if view[1:])
            grey = page.render(SCALE, grayscale=True)
            return np.asarray(grey.to_numpy() < PRINTED, np.uint8), headings
    except (OSError, pypdfium2.PdfiumError):
        return None, []


def _padded(word: list[int]) -> list[int]:
    x, y, width, height = word
    return [x - SLIP, y - SLIP, width + 2 * SLIP, height + 2 * SLIP]


def _around(rectangles: list[list[int]]) -> Area:
    """From pixels to the area, in points, that holds them all."""
    corners = np.array(rectangles) / SCALE
    low, high = corners[:, :2].min(0), (corners[:, :2] + corners[:, 2:]).max(0)
    return tuple(np.r_[low, high - low].tolist())


def _pixels(lengths: tuple[float, ...]) -> list[int]:
    return [round(length * SCALE) for length in lengths]


def _part(picture: np.ndarray, x: int, y: int, width: int, height: int) -> np.ndarray:
    """Zero beyond the picture's edges."""
    part = np.zeros((height, width), picture.dtype)
    inside = picture[max(y, 0) : y + height, max(x, 0) : x + width]
    part[max(-y, 0) :, max(-x, 0) :][: inside.shape[0], : inside.shape[1]] = inside
    return part


def _words(marked: np.ndarray, left: int, top: int) -> list[list[int]]:
    """The rectangle round each group of marks, where `marked` starts at `left` and `top`."""
    if not marked.any():
        return []
    strokes = _strokes(marked)
    _, words, sizes, _ = cv2.connectedComponentsWithStats(cv2.dilate(strokes, WORD))
    found = []
    for n, (x, y, width, height, _) in enumerate(sizes[1:].tolist(), 1):
        part = np.s_[y : y + height, x : x + width]
        across, down, *size = cv2.boundingRect(strokes[part] * (words[part] == n))
        found.append([left + x + across, top + y + down, *size])
    return found


def _strokes(marked: np.ndarray) -> np.ndarray:
    """Without the specks."""
    _, labels, sizes, _ = cv2.connectedComponentsWithStats(marked.astype(np.uint8))
    is_long = sizes[:, 2:4].max(1) >= SHORTEST
    is_long[0] = False
    return np.asarray(is_long.take(labels.astype(int)), np.uint8)


def _gap(one: list[int], other: list[int]) -> int:
    """Between two rectangles, across or down, whichever is more."""
    return max(
        0, *(a[n] - b[n] - b[n + 2] for a, b in ((one, other), (other, one)) for n in (0, 1))
    )
