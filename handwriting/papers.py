"""Simulated papers: write on a sheet's PDF, and spoil it as a scanner or a phone would."""

from collections.abc import Callable, Iterator, Mapping
from pathlib import Path

import cv2
import numpy as np
import pypdfium2
from PIL import Image

from generator.sheets.layouts import Box, Layout

Pen = Callable[[str], np.ndarray]  # text to ink, from 0 for none to 255
Random = np.random.Generator
DPI = 300
_SCALE = DPI / 72


def fill_in(
    pdf: Path, layout: Layout, answers: Mapping[str, str], pen: Pen, random: Random, id: str = ""
) -> Iterator[np.ndarray]:
    """Each page, with the answers in its boxes and the id in its row of digits."""
    black = random.uniform(0.55, 0.95)  # from pencil to ink
    for number, printed in enumerate(pypdfium2.PdfDocument(pdf), 1):
        page = printed.render(_SCALE, grayscale=True).to_numpy().copy()
        id_boxes = [box for box in layout.id_boxes if box.page == number]
        for box, digit in zip(id_boxes, id, strict=False):
            write(page, box, pen(digit), black, random)
        for box in (box for box in layout.boxes if box.page == number and answers.get(box.blank)):
            text, its = answers[box.blank], [b for b in layout.boxes if b.blank == box.blank]
            if box.option == text:
                tick(page, box, black, random)
            elif not box.option:
                text = text.strip("()").split(", ")[its.index(box)] if len(its) > 1 else text
                write(page, box, pen(text), black, random)
        yield page


def write(page: np.ndarray, box: Box, ink: np.ndarray, black: float, random: Random) -> None:
    """Somewhere in the box, smaller and narrower if need be, and now and then on its outline."""
    height = (box.height if box.height < 48 else 25) * random.uniform(0.5, 0.8)
    width = height * ink.shape[1] / ink.shape[0]
    squeeze = min(1, (box.width - 4) / width)
    width, height = width * squeeze, height * squeeze**0.5
    x = box.x + random.uniform(1, box.width - width - 1)
    y = box.y + (box.height - height) * np.clip(random.normal(0.55, 0.22), -0.1, 1.1)
    press(page, ink, (x, y, width, height), black)


def tick(page: np.ndarray, box: Box, black: float, random: Random) -> None:
    """A tick, a cross or a filling."""
    shapes = (
        [[(25, 48), (45, 68), (85, 12)]],
        [[(22, 22), (78, 78)], [(78, 22), (22, 78)]],
        [[(30 + 40 * (n % 2), 28 + 4 * n) for n in range(12)]],
    )
    ink = np.zeros((100, 100), np.uint8)
    for stroke in shapes[random.integers(3)]:
        points = (stroke + random.normal(0, 4, (len(stroke), 2))).astype(np.int32)
        cv2.polylines(ink, [points], False, (255,), 6)
    x, y = random.normal(0, 0.8, 2) + np.array([box.x, box.y]) - 4
    press(page, ink, (x, y, box.width + 8, box.height + 8), black)


def press(page: np.ndarray, ink: np.ndarray, area: tuple[float, ...], black: float) -> None:
    x, y, width, height = (max(1, round(length * _SCALE)) for length in area)
    under = page[y : y + height, x : x + width]
    under[:] = under * (
        1 - black / 255 * cv2.resize(ink, (width, height), interpolation=cv2.INTER_AREA)
    )


def scanned(
    page: np.ndarray, random: Random, dpi: int = 200, shrunk: float = 1, lean: float = 0
) -> np.ndarray:
    """Askew, any way up and grainy. With `lean` the page is in perspective, on a dark desk."""
    page = cv2.resize(page, None, fx=dpi / DPI, fy=dpi / DPI, interpolation=cv2.INTER_AREA)
    size = np.array(page.shape[::-1])
    corners = np.array([(0, 0), (1, 0), (1, 1), (0, 1)]) * size
    turn = cv2.getRotationMatrix2D((0, 0), random.uniform(-1.5, 1.5), shrunk)[:, :2]
    moved = (corners - size / 2) @ turn + size / 2 + random.uniform(-lean, lean, (4, 2)) * size
    warp = cv2.getPerspectiveTransform(np.float32(corners), np.float32(moved))
    page = cv2.warpPerspective(page, warp, size, borderValue=(70 if lean else 255,))
    page = cv2.GaussianBlur(page, (0, 0), dpi / 350) * np.float32(random.uniform(0.93, 1.03))
    page += 3 * random.standard_normal(page.shape, np.float32)
    return np.rot90(page.clip(0, 255).astype(np.uint8), random.integers(4)).copy()


def photographed(page: np.ndarray, random: Random) -> np.ndarray:
    """In perspective, a little curled, unevenly lit and partly in shadow."""
    y, x = np.indices(page.shape, np.float32)
    curl = 10 * np.sin(np.pi * x[:1] / page.shape[1])
    page = cv2.remap(page, x, y + curl, cv2.INTER_LINEAR, borderValue=(255,))
    page = scanned(page, random, 260, 0.85, 0.04)
    light = cv2.resize(random.uniform(0.65, 1, (3, 3)), (120, 120), interpolation=cv2.INTER_CUBIC)
    cv2.circle(light, random.integers(120, size=2).tolist(), 35, (0.45,), -1)
    light = cv2.resize(np.float32(cv2.blur(light, (3, 3))), page.shape[::-1])
    return (page * light).clip(0, 255).astype(np.uint8)


def dithered(page: np.ndarray, random: Random, dpi: int = 200) -> np.ndarray:
    """Black and white dots only, as an office scanner's smallest files have."""
    return np.asarray(Image.fromarray(scanned(page, random, dpi)).convert("1").convert("L"))
