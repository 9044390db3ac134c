"""The handwriting behind each reading, for feedback and review. This needs no `scan` extra."""

import re
from collections import defaultdict
from functools import lru_cache
from io import BytesIO
from pathlib import Path
from typing import NamedTuple

from PIL import Image, ImageOps

from generator.errors import InputError
from generator.files.tables import read_table
from generator.scanning.records import PAGES, READINGS, SCALE, picture_name

AROUND = 6  # points of paper shown round a box
EXTRA_SIZE = 420, 580  # points
_AREA = re.compile(r"(-?\d{1,4}\.\d ){2}\d{1,4}\.\d \d{1,4}\.\d")


class Clipping(NamedTuple):
    """Part of a page's picture, in points."""

    picture: Path
    x: float
    y: float
    width: float
    height: float

    def png(self) -> bytes:
        page = _opened(self.picture)
        edges = (self.x, self.y, self.x + self.width, self.y + self.height)
        left, top, right, bottom = (
            min(max(round(edge * SCALE), 0), most)
            for edge, most in zip(edges, 2 * page.size, strict=True)
        )
        file = BytesIO()
        ImageOps.autocontrast(page.crop((left, top, right, bottom))).save(file, "PNG")
        return file.getvalue()


class ExtraSheet(NamedTuple):
    """A whole page's picture, at a size in points that fits on another."""

    picture: Path
    width: float
    height: float

    def png(self) -> bytes:
        return Clipping(self.picture, 0, 0, 10_000, 10_000).png()


def _extra_sheet(picture: Path) -> ExtraSheet:
    width, height = _opened(picture).size
    scale = min(EXTRA_SIZE[0] / width, EXTRA_SIZE[1] / height)
    return ExtraSheet(picture, scale * width, scale * height)


@lru_cache(maxsize=4)
def _opened(path: Path) -> Image.Image:
    try:
        with Image.open(path, formats=["JPEG"]) as image:
            return image.convert("L")
    except OSError:
        raise InputError(f"{path} is lost or damaged. Delete it, and run scan again.") from None


def clipping(picture: Path, area: str) -> Clipping:
    """`area` is a box's, as readings.csv has it."""
    x, y, width, height = map(float, area.split())
    return Clipping(picture, x - AROUND, y - AROUND, width + 2 * AROUND, height + 2 * AROUND)


def clippings(folder: Path) -> dict[str, dict[str, Clipping | ExtraSheet]]:
    """By student and blank, for the boxes whose pictures are in the folder that `scan` wrote.

    The extra sheets of 3a are under "3a.extra1" and so on.
    """
    table = read_table(folder / READINGS)
    columns = [table.column(name) for name in ("student", "blank", "picture", "area", "extras")]
    pictures = {f"{PAGES}/{path.name}": path for path in (folder / PAGES).glob("*.jpg")}
    found: dict[str, dict[str, Clipping | ExtraSheet]] = defaultdict(dict)
    for row in table.rows:
        student, blank, picture, area, extras = map(row.cell, columns)
        if _AREA.fullmatch(area) and picture in pictures:
            found[student][blank] = clipping(pictures[picture], area)
        for number, name in enumerate(map(picture_name, extras.split()), 1):
            if name in pictures:
                found[student][f"{blank}.extra{number}"] = _extra_sheet(pictures[name])
    return dict(found)
