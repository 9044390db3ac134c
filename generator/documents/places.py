"""Where the boxes and marks of a typeset sheet lie, and the stamping of its QR codes.

layout/parts.typ wraps each in a link such as `box:2a`, whose rectangle Typst writes into the PDF.
Lengths are in points, from the top left of the page.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from hashlib import sha256
from io import BytesIO
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    import pikepdf

CODE_CORNERS = ("T", "B")  # the QR codes, at the top right and the bottom left
MARKS = (*CODE_CORNERS, "top-left", "bottom-right")  # the others are solid squares


class Rect(NamedTuple):
    x: float
    y: float
    width: float
    height: float


class Box(NamedTuple):
    """A box to write in, or with an `option` the square around a circle to tick."""

    blank: str
    option: str | None
    page: int
    x: float
    y: float
    width: float
    height: float


@dataclass(frozen=True)
class Layout:
    width: float
    height: float
    pages: int
    marks: Mapping[str, Rect]  # the same on every page
    boxes: tuple[Box, ...]
    id_boxes: tuple[Box, ...]  # one for each digit, on every page of a sheet that names nobody
    name_line: Box | None


class Stamped(NamedTuple):
    pdf: bytes
    layout: Layout
    fingerprint: str


def stamp(pdf: bytes, payload: Callable[[int, str, str], str]) -> Stamped:
    """Fill each place for a QR code with `payload(page, fingerprint, corner)`."""
    import pikepdf

    output = BytesIO()
    with pikepdf.open(BytesIO(pdf)) as document:
        layout = _take_layout(document)
        fingerprint = _fingerprint(document, layout)
        corners = [corner for corner in CODE_CORNERS if corner in layout.marks]
        for number, page in enumerate(document.pages, 1):
            codes = "".join(
                _qr_code(payload(number, fingerprint, corner), layout.marks[corner], layout.height)
                for corner in corners
            )
            page.contents_add(f"/Artifact BMC {codes}EMC\n".encode(), prepend=True)
        document.save(output, deterministic_id=True, fix_metadata_version=False)
    return Stamped(output.getvalue(), layout, fingerprint)


def _take_layout(document: "pikepdf.Pdf") -> Layout:
    """Read the links, and remove them, also from what a screen reader is told."""
    import pikepdf

    *_, width, height = map(float, document.pages[0].mediabox.as_list())
    found: dict[str, list[Box]] = defaultdict(list)
    for number, page in enumerate(document.pages, 1):
        if "/Annots" not in page:
            continue
        for link in page.obj["/Annots"].as_list():
            kind, name, option, *_ = [*str(link["/A"]["/URI"]).split(":"), "", ""]
            left, bottom, right, top = map(float, link["/Rect"].as_list())
            place = (round(n, 2) for n in (left, height - top, right - left, top - bottom))
            found[kind].append(Box(name, option or None, number, *place))
        del page.obj["/Annots"]
    for element in document.objects if "/StructTreeRoot" in document.Root else ():
        if isinstance(element, pikepdf.Dictionary) and element.get("/S") == "/Link":
            element.S = pikepdf.Name.Span
            element.K = [kid for kid in element.K.wrap_in_array().as_list() if not _is_link(kid)]
    return Layout(
        width,
        height,
        len(document.pages),
        {mark.blank: Rect(*mark[3:]) for mark in found["mark"]},
        tuple(found["box"]),
        tuple(found["id"]),
        next(iter(found["name"]), None),
    )


def _is_link(kid: "pikepdf.Object | int") -> bool:
    return not isinstance(kid, int) and kid.get("/Type") == "/OBJR"


def _fingerprint(document: "pikepdf.Pdf", layout: Layout) -> str:
    """Six capitals and digits that change with anything that is printed."""
    digest = sha256(repr(layout).encode())
    for page in document.pages:
        digest.update(page.obj["/Contents"].read_raw_bytes())
    return digest.hexdigest()[:6].upper()


def _qr_code(text: str, place: Rect, page_height: float) -> str:
    """PDF operators that fill the dark modules as one shape, so that no seam shows."""
    import zxingcpp

    code = zxingcpp.create_barcode(text, zxingcpp.QRCode, ec_level="M")
    image = code.to_image(scale=1, add_quiet_zones=False)
    pixels, side = memoryview(image).tobytes(), image.shape[0]
    runs = [
        f"{dark.start()} {y} {len(dark[0])} 1 re"
        for y in range(side)
        for dark in re.finditer(rb"\0+", pixels[y * side : (y + 1) * side])
    ]
    module = place.width / side
    placing = f"{module:.4f} 0 0 {-module:.4f} {place.x} {page_height - place.y:.2f} cm"
    return f"q 0 g {placing} {' '.join(runs)} f Q\n"
