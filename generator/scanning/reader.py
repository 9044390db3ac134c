"""Read one handwritten number with the shipped network. Nothing here knows the key."""

import re
from collections import defaultdict
from functools import cache
from operator import itemgetter
from pathlib import Path

import cv2
import numpy as np
import onnxruntime

from generator.scanning.line import ALPHABET, line_image
from generator.scanning.records import NUMBER, SCALE

MODEL = Path(__file__).with_name("reader.onnx")
LEAST_HEIGHT = 6 * SCALE  # of a digit
STRETCHES = (1, 0.8, 1.25)  # a chance reading seldom survives a change of width
KEPT = 12  # texts that are followed along a line
UNLIKELY = 1e-5  # a character with less chance in a column is passed over
ODD = 0.1  # how much rarer than a number is a text like 0364 or 1.2.5

Chances = dict[str, float]


@cache
def _network() -> onnxruntime.InferenceSession:
    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1  # pages are read side by side
    return onnxruntime.InferenceSession(MODEL, options, ["CPUExecutionProvider"])


def read_number(ink: np.ndarray) -> Chances:
    """The likeliest texts, with the best first. `ink` runs from 0 for paper to 1."""
    if halves := _stacked(ink):
        (top, one), (bottom, other), (sign, third) = (
            next(iter(_read_line(part).items())) if part.any() else ("", 1) for part in halves
        )
        if re.fullmatch(r"-?\d+/\d+", text := f"{sign}{top}/{bottom}"):
            return {text: one * other * third}
    return _read_line(ink)


def _read_line(ink: np.ndarray) -> Chances:
    chances: Chances = defaultdict(float)
    for stretch in STRETCHES:
        line = line_image(ink, LEAST_HEIGHT, stretch)
        columns = np.exp(_network().run(None, {"lines": line[None, None]})[0][0])
        for text, chance in spellings(columns).items():
            chances[text] += chance / len(STRETCHES)
    odd = [text for text in chances if text and "?" not in text and not NUMBER.fullmatch(text)]
    total = 1 - (1 - ODD) * sum(chances[text] for text in odd)
    for text in odd:
        chances[text] *= ODD
    return {text: min(chance / total, 1) for text, chance in _likeliest(chances).items()}


def spellings(columns: np.ndarray) -> Chances:
    """CTC's beam search, which sums the ways in which the columns can spell each text."""
    gap = ALPHABET[0]
    paths = {gap: 1.0}  # each is a text, and then the last column's character
    for column in columns.tolist():
        likely = [pair for pair in zip(ALPHABET, column, strict=True) if pair[1] > UNLIKELY]
        longer: Chances = defaultdict(float)
        for path, so_far in paths.items():
            for character, chance in likely:
                added = "" if character in (gap, path[-1]) else character
                longer[path[:-1] + added + character] += so_far * chance
        paths = _likeliest(longer, 2 * KEPT)
    texts: Chances = defaultdict(float)
    for path, chance in paths.items():
        texts[path[:-1]] += chance
    return texts


def _likeliest(chances: Chances, count: int = KEPT) -> Chances:
    return dict(sorted(chances.items(), key=itemgetter(1), reverse=True)[:count])


def _stacked(ink: np.ndarray) -> list[np.ndarray] | None:
    """Above, below and before the bar, if this is a fraction in two rows."""
    count, labels, sizes, centres = cv2.connectedComponentsWithStats((ink > 0.3).astype(np.uint8))
    if count < 4:
        return None
    flat = [n for n in range(1, count) if sizes[n, 2] > 2.5 * sizes[n, 3]]
    for bar in sorted(flat, key=lambda n: -sizes[n, 2]):
        (x, y), others = centres.T, ~np.isin(np.arange(count), (0, bar))
        before = others & (x < sizes[bar, 0]) & (abs(y - y[bar]) < 2 * SCALE)
        above, below = others & ~before & (y < y[bar]), others & ~before & (y >= y[bar])
        over = (x > sizes[bar, 0]) & (x < sizes[bar, 0] + sizes[bar, 2])
        if (above & over).any() and (below & over).any():
            return [ink * part[labels] for part in (above, below, before)]
    return None
