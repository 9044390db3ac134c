"""Read one scanned page. This is given the sheets' layouts, and never their answers."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

import cv2
import numpy as np

from generator.documents.places import MARKS
from generator.errors import InputError
from generator.scanning import boxes
from generator.scanning.aligning import Found, darkness, find_codes, straighten
from generator.scanning.records import Page, State, picture_name, record_name
from generator.scanning.sources import Source, load
from generator.scanning.strikes import allow_slashed_zeros
from generator.scanning.surroundings import Surroundings
from generator.scanning.ticks import read_ticks
from generator.scanning.writing import read_box
from generator.sheets.key import folder_beside
from generator.sheets.layouts import Box, Layout, issued_layouts

COARSEST = 95  # dots per inch of the printed page, below which a decimal point may be lost
SHOWN_SIDE = 2000  # pixels along the picture of a page that could not be straightened


@dataclass(frozen=True)
class Issued:
    """Which pages are ours."""

    key_path: Path
    class_id: str
    codes: frozenset[str]
    withdrawn: frozenset[str]
    files: Mapping[str, str] = field(default_factory=dict)  # each code's PDF, with no ending


class _Refused(Exception):
    def __init__(self, state: State, cause: str) -> None:
        self.state, self.cause = state, cause


def read_page(issued: Issued, source: Source) -> dict[str, bytes]:
    """The files that record the page, with the one that says that it is done last."""
    cv2.setNumThreads(1)  # pages are read side by side
    name = source.name.encode(errors="replace").decode()
    page, picture = Page(id=source.id, file=name, number=source.number), None
    try:
        picture = load(source)
        codes = find_codes(picture)
        layout = _layout(issued, codes, picture)
        code = codes[0].code
        page.code, page.page, page.fingerprint = code.code, code.page, code.fingerprint
        straight = straighten(picture, codes, layout)
        pdf = folder_beside(issued.key_path, "students") / f"{issued.files.get(code.code)}.pdf"
        is_aligned = _read_boxes(page, straight.page, layout, straight.marks, pdf)
        if is_aligned:
            picture = straight.page
        else:
            page.state, page.cause = State.UNREADABLE, _MISALIGNED
        if straight.dots_per_inch < COARSEST:
            for reading in (*page.id_digits, *(r for rs in page.blanks.values() for r in rs)):
                reading.doubt = reading.doubt or "The scan is too coarse."
    except InputError as error:
        page.state, page.cause = State.UNREADABLE, str(error)
    except _Refused as refusal:
        page.state, page.cause = refusal.state, refusal.cause
    files = {}
    if picture is not None:
        if page.state is not State.READ:
            shrink = min(1, SHOWN_SIDE / max(picture.shape))
            size = [max(1, round(side * shrink)) for side in picture.shape[::-1]]
            picture = cv2.resize(picture, size, interpolation=cv2.INTER_AREA)
        jpeg = cv2.imencode(".jpg", picture, (cv2.IMWRITE_JPEG_QUALITY, 60))[1]
        files[picture_name(page.id)] = jpeg.tobytes()
    return files | {record_name(page.id): page.model_dump_json().encode()}


_MISALIGNED = "Its boxes are not where its marks put them. Scan it again, flat and whole."


def _layout(issued: Issued, codes: list[Found], picture: np.ndarray) -> Layout:
    if not codes:
        if _is_blank(picture):
            raise _Refused(State.BLANK, "")
        cause = "No page code can be read. If it is a sheet's page, scan it again, flat and whole."
        raise _Refused(State.UNREADABLE, cause)
    if len({one.code._replace(corner="") for one in codes}) > 1:
        raise _Refused(State.UNREADABLE, "It shows more than one page. Scan each by itself.")
    code = codes[0].code
    if code.code in issued.withdrawn:
        cause = f"Sheet {code.code} was withdrawn by --redraw. Scan it with the key-replaced file."
        raise _Refused(State.FOREIGN, cause)
    if code.class_id != issued.class_id or code.code not in issued.codes:
        raise _Refused(
            State.FOREIGN, f"Sheet {code.code} is not in this key. Scan it with its own."
        )
    layout = issued_layouts(issued.key_path, code.code).get(code.fingerprint)
    if not (layout and layout.marks.keys() >= set(MARKS)):
        cause = f"This printing of sheet {code.code} is not in layouts/ beside the key. Restore it."
        raise _Refused(State.UNREADABLE, cause)
    return layout


def _is_blank(picture: np.ndarray) -> bool:
    small = cv2.resize(picture, (800, 800), interpolation=cv2.INTER_AREA)
    return bool((darkness(small, 21)[50:-50, 50:-50] > 45).sum() < 30)


def _read_boxes(page: Page, picture: np.ndarray, layout: Layout, marks: int, pdf: Path) -> bool:
    """Read nothing unless the outlines bear the marks out, lest a neighbour's box be read."""
    on_page = [box for box in (*layout.id_boxes, *layout.boxes) if box.page == page.page]
    patches = {box: boxes.locate(picture, box) for box in on_page}
    lost = sum(not patch.is_found for patch in patches.values())
    if lost > (len(patches) // 4 if marks == 4 else 0):
        return False
    page.id_digits = [read_box(patches[box]) for box in layout.id_boxes if box in patches]
    by_blank: dict[str, list[Box]] = defaultdict(list)
    for box in layout.boxes:
        if box in patches:
            by_blank[box.blank].append(box)
    around = Surroundings(picture, pdf, page.page, on_page)
    for blank, its in by_blank.items():
        circles = {box.option: patches[box] for box in its if box.option}
        readings = [read_ticks(circles)] if circles else [read_box(patches[box]) for box in its]
        page.blanks[blank] = [
            around.added_to(reading, box, patches[box].grain)
            for reading, box in zip(readings, its, strict=False)
        ]
    readings = [one for its in page.blanks.values() for one in its]
    allow_slashed_zeros([*page.id_digits, *readings])
    empty = [one for one in readings if not (one.text or one.doubt)]
    grain = float(np.median([patch.grain for patch in patches.values()] or 0))
    if empty and empty == readings and around.is_clean(min(p.grain for p in patches.values())):
        for one in readings:
            one.clear = layout.height  # the whole page
    else:
        around.with_strays(empty, layout, grain)
    return True
