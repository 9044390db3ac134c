"""What is kept of each scanned page, in pages/ID.json beside its picture, pages/ID.jpg."""

import re
from enum import StrEnum
from functools import lru_cache
from pathlib import Path
from typing import Annotated

from pydantic import BaseModel, Field

from generator.errors import InputError

READINGS = "readings.csv"
PAGES = "pages"
SCALE = 2.5  # pixels to the point in a straightened page, which is 180 dpi
NEAR = 36  # points from a box, within which writing may be meant for it
WRITTEN = "It is written by hand."  # of a formula or an essay, which the reader leaves alone
TOO_FAINT = "There is a faint or small mark."
NUMBER = re.compile(r"[-+]?((0|[1-9]\d*)(\.\d+)?|\.\d+|\d+/[1-9]\d*)")

Length = Annotated[float, Field(gt=-10_000, lt=10_000)]
Size = Annotated[float, Field(gt=0, lt=10_000)]
Area = tuple[Length, Length, Size, Size]  # x, y, width and height, in points


class Reading(BaseModel):
    """One box, or one set of circles, as it was read with no knowledge of the key."""

    text: str = ""
    confidence: float = 1
    rivals: dict[str, float] = {}  # the next likeliest texts, with their chances
    doubt: str = ""  # why a person must look, however confident the reader is
    area: Area  # with any writing beside it
    clear: float | None = None  # points to writing outside the boxes, up to NEAR, if it is known
    has_plain_minus: bool = False  # a firm stroke of its own
    is_slashed: bool = False  # a zero with a stroke across it
    is_astray: bool = False  # it is empty, and something is written elsewhere in its exercise

    @property
    def looks_empty(self) -> bool:
        is_alone = self.clear is None or self.clear >= NEAR
        return is_alone and not self.text and self.doubt in ("", TOO_FAINT)


class State(StrEnum):
    READ = "read"
    BLANK = "blank"
    FOREIGN = "foreign"
    UNREADABLE = "unreadable"
    # These depend on the other pages too:
    DOUBLED = "doubled"
    UNMATCHED = "unmatched"
    MISSING = "missing"
    IGNORED = "ignored"
    EXTRA = "extra"


class Page(BaseModel):
    id: str
    file: str
    number: int  # in the file
    state: State = State.READ
    cause: str = ""
    code: str = ""
    fingerprint: str = ""
    page: int = 0  # of the sheet
    id_digits: list[Reading] = []
    blanks: dict[str, Annotated[list[Reading], Field(min_length=1)]] = {}  # a reading for each box

    @property
    def place(self) -> str:
        return f"{self.file}, page {self.number}" if self.number else self.file


def picture_name(page_id: str) -> str:
    return f"{PAGES}/{page_id}.jpg"


def record_name(page_id: str) -> str:
    return f"{PAGES}/{page_id}.json"


@lru_cache(maxsize=4096)  # review looks at them all again after each decision on one
def _parsed(record: bytes, page_id: str) -> Page:
    page = Page.model_validate_json(record)
    if page.id != page_id:
        raise ValueError(page_id)
    return page


def read_pages(folder: Path) -> list[Page]:
    """In the order of their files."""
    pages = []
    for path in (folder / PAGES).glob("[!.]*.json"):
        try:
            pages.append(_parsed(path.read_bytes(), path.stem))
        except (ValueError, OSError):
            raise InputError(f"{path} is damaged. Delete it, and run scan again.") from None
    return sorted(pages, key=lambda page: (page.file, page.number, page.id))
