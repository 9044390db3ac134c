"""From the pen's path to the ink that `scan` lifts out of a box, for training."""

import cv2
import numpy as np
from PIL import Image

from generator.scanning.line import line_image

SIZE = 44  # a digit's height in pixels, as it is drawn
Random = np.random.Generator


def inked(points: np.ndarray, random: Random) -> np.ndarray:
    """The network's picture of a line whose digits are 1 high."""
    scale = random.uniform(0.55, 1.1)  # small writing, or a coarse scan
    ink = cv2.resize(_drawn(points, random), None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
    ink = _scanned(ink, random)
    if random.random() < 0.06:  # where a box's frame was taken out
        at = round(scale * random.choice([random.integers(8, 16), -random.integers(11, 19)]))
        ink[at : at + random.integers(1, 4)] *= random.uniform(0, 0.6)
    return line_image(ink, 0.6 * SIZE * scale, np.exp(random.normal(0, 0.08)))


def _drawn(points: np.ndarray, random: Random) -> np.ndarray:
    x, y = ((points - points.min(0)) * SIZE + 8).astype(int).T
    ink = np.zeros((y.max() + 9, x.max() + 9), np.uint8)
    ink[y, x] = 1
    pen = (2, 2, 3, 3, 3, 4, 4, 4, 5, 5, 6, 7)[random.integers(12)]
    nib = cv2.getStructuringElement(cv2.MORPH_ELLIPSE if pen > 3 else cv2.MORPH_RECT, (pen, pen))
    ink = cv2.dilate(ink, nib).astype(np.float32)
    for grain, depth in ((14, 0.18), (3, 0.2)):  # pressure, then the paper's tooth
        if random.random() < 0.35:
            noise = random.normal(1, depth, np.array(ink.shape) // grain + 2)
            ink *= cv2.resize(noise.astype(np.float32), ink.shape[::-1])
    return ink


def _scanned(ink: np.ndarray, random: Random) -> np.ndarray:
    """In grey, in dithered dots or in plain black and white, and then cleaned of its paper."""
    ink, kind = cv2.GaussianBlur(ink, (5, 5), random.uniform(0.3, 1)), random.random()
    ink /= ink.max()
    if kind < 0.22:
        grey = np.clip(ink * random.uniform(0.4, 1) + random.uniform(-0.05, 0.04), 0, 1)
        ink = np.asarray(Image.fromarray(np.uint8(255 * grey)).convert("1"), np.float32)
    elif kind < 0.32:
        ink = np.float32(ink > random.uniform(0.25, 0.5))
    ink = cv2.GaussianBlur(ink, (7, 7), random.uniform(*((0.9, 1.4) if kind < 0.22 else (0.5, 1))))
    ink /= max(ink.max(), 1e-6)
    near = cv2.dilate(np.uint8(ink > random.uniform(0.2, 0.36)), np.ones((3, 3)))
    return near * np.clip(ink * random.uniform(1.05, 1.5) - random.uniform(0, 0.12), 0, 1)
