"""Fits content to a printed page, for both the PDF and the LaTeX. Lengths are in ems."""

import math
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import compress

from generator.documents import sizes, tree
from generator.documents.maths.formula import ParsedMaths
from generator.documents.maths.width import formula_width, text_width

EM = sizes.TYPE / 72  # inches
PAGE_WIDTH = math.floor(2 * sizes.TEXT_WIDTH / sizes.TYPE) / 2
LIST_INDENT = 2.0
CALLOUT_INDENT = 2 * sizes.CALLOUT_INSET
DISPLAY_INDENT = sizes.DISPLAY_INDENT
FIELD_WIDTH = 13.0
MAX_FIGURE_HEIGHT = 45.0

_SHORT_TABLE = 8  # rows
_SCALE = {11: 1.0, 10: 1.09, 9: 1.18, 8: 1.28}  # ems of a smaller type to one em of the text
_STYLES = ((10, 1.4), (10, 0.9), (10, 0.5), (9, 0.5), (8, 0.5))  # type size in points, column gap
# A number's box in a table is the widest of these that the table has room for, whatever the answer.
_BOX_WIDTHS = (8.0, 7.0, 6.0, 5.4, 4.8, 4.3, 3.9)
_BOX_GAP = 0.5
_STRIP_COLUMN = PAGE_WIDTH / 5
_LARGE_ID = 2.8
_PROSE_COLUMN = 9.0  # wrapped text is never set narrower than this
_LONG_WORD = re.compile(r"\S{25,}")
_TALL = re.compile(r"frac|binom|begin|sum|prod|int|under|over|sqrt|boxed|[bB]ig")


@dataclass(frozen=True)
class Column:
    index: int
    alignment: tree.Alignment
    width: float
    wraps: bool


@dataclass(frozen=True)
class TablePart:
    """Those columns of a table that are printed side by side."""

    points: int
    gap: float
    columns: tuple[Column, ...]
    box: float  # the width of a number's box


@dataclass(frozen=True)
class Extent:
    """The width of a cell on one line, and of its widest piece that cannot wrap."""

    natural: float
    least: float
    tall: bool = False  # needs more than one line's height
    boxed: bool = False  # holds something to write in


def blank_width(blank: tree.Blank, table_box: float | None) -> float:
    """`table_box` is the table's width for a number's box, or None outside a table."""
    if table_box:
        return 16.0 if blank.wide else table_box
    return 22.0 if blank.wide else 7.3


def is_strip(block: tree.Block) -> bool:
    """Whether this is a table of one row of boxes, each under its label."""
    if not isinstance(block, tree.Table) or len(block.rows) != 1:
        return False
    return all(map(is_number_box, block.rows[0].cells))


def strip_columns(strip: tree.Table, room: float) -> tuple[int, float]:
    """How many of its boxes go side by side, in rows of about equal length, and their pitch."""
    labels = [extent(cell) for cell in strip.header.cells]
    least = _BOX_WIDTHS[-2] if strip.setting == "folded" else _STRIP_COLUMN
    beside = _LARGE_ID if strip.setting == "folded" else 1.5  # the box's id
    wanted = max(least, *(min(label.natural + beside, room / 2) for label in labels))
    most = max(1, int(room / max(wanted, *(label.least + 1 for label in labels)) + 0.01))
    rows = math.ceil(len(labels) / most)
    return math.ceil(len(labels) / rows), room / most


def figure_width(
    inches: tuple[float, float], room: float, tallest: float = MAX_FIGURE_HEIGHT
) -> float:
    width, height = inches
    return min(width / EM, room, tallest * width / height)


def is_ragged(content: tree.Inlines) -> bool:
    """Justifying a paragraph with boxes, breaks, wide spaces or long formulas would leave gaps."""
    if tree.LineBreak() in content or any("\u2003" in p for p in content if isinstance(p, str)):
        return True
    size = extent(content)
    return size.boxed or size.least > PAGE_WIDTH / 3


def with_breaks(text: str, mark: str = "\u200b") -> str:
    """Puts `mark` at intervals inside words that are too long to fit a line."""
    return _LONG_WORD.sub(lambda word: mark.join(re.findall(".{1,8}", word[0])), text)


@lru_cache(maxsize=2048)
def extent(content: tree.Inlines) -> Extent:
    parts = [_extent(inline) for inline in content]
    return Extent(
        sum(part.natural for part in parts),
        max((part.least for part in parts), default=0),
        any(part.tall for part in parts),
        any(part.boxed for part in parts),
    )


def _extent(inline: tree.Inline) -> Extent:
    match inline:
        case str():
            words = with_breaks(inline, " ").split()
            return Extent(text_width(inline), max(map(text_width, words), default=0))
        case ParsedMaths():
            width = text_width(inline.number) if inline.number else formula_width(inline)
            return Extent(width, width, tall=bool(_TALL.search(inline.latex)))
        case tree.Code(text):
            return Extent(0.53 * len(text), 0.53 * min(len(text), 25))
        case tree.Emphasis(_, content):
            inner = extent(content)
            return Extent(1.15 * inner.natural, 1.15 * inner.least, inner.tall, inner.boxed)
        case tree.Blank():
            width = blank_width(inline, _BOX_WIDTHS[-1])
        case tree.Choice(_, letter):
            width = 1.5 + text_width(letter)
        case tree.Field():
            width = FIELD_WIDTH
        case tree.Inset(_, width):
            return Extent(width, width, tall=True)
        case tree.LineBreak():
            return Extent(0, 0, tall=True)
    return Extent(width, width, boxed=True)


def may_break(table: tree.Table) -> bool:
    """Whether a table is long enough to be broken across pages."""
    cells = (cell for row in table.rows for cell in row.cells)
    return len(table.rows) > _SHORT_TABLE or any(
        extent(cell).natural > PAGE_WIDTH for cell in cells
    )


def fit_table(table: tree.Table, room: float) -> list[TablePart]:
    """Closes the gaps, then wraps text, then shrinks the type, and at last splits the columns."""
    styles = [(sizes.TYPE if table.setting == "full size" else n, gap) for n, gap in _STYLES]
    largest = styles[0][0]
    natural, least, boxed, number_boxes = [], [], [], []
    for column in zip(table.header.cells, *(row.cells for row in table.rows), strict=True):
        head, *body = extents = [extent(cell) for cell in column]
        natural.append(max(cell.natural for cell in extents))
        unwrapped = min(max((cell.natural for cell in body), default=0), _PROSE_COLUMN)
        least.append(max(unwrapped, head.least, *(cell.least for cell in body)))
        boxed.append(any(cell.boxed for cell in extents))
        number_boxes.append(any(map(is_number_box, column)))

    for box in _BOX_WIDTHS if any(number_boxes) else ():
        even = max(box, *compress(natural, number_boxes))
        widths = [even if is_box else n for n, is_box in zip(natural, number_boxes, strict=True)]
        gaps = [_BOX_GAP if is_box else 0.9 for is_box in number_boxes]
        if sum(widths) + sum(gaps) <= room * _SCALE[largest]:
            columns = (
                Column(i, side, widths[i] + gaps[i] - _BOX_GAP, wraps=False)
                for i, side in enumerate(table.alignments)
            )
            return [TablePart(largest, _BOX_GAP, tuple(columns), box)]

    def part(indices: list[int], points: int, gap: float) -> TablePart:
        spare = room * _SCALE[points] - sum(least[i] + gap for i in indices)
        wanted = sum(natural[i] - least[i] for i in indices)
        share = min(1.0, spare / wanted) if wanted else 1.0
        widths = {i: least[i] + share * (natural[i] - least[i]) for i in indices}
        columns = (
            Column(i, table.alignments[i], width, width < natural[i] - 0.01)
            for i, width in widths.items()
        )
        return TablePart(points, gap, tuple(columns), _BOX_WIDTHS[-1])

    everything = list(range(len(natural)))
    for widths, tried in ((natural, styles[:3]), (least, styles[1:])):
        for points, gap in tried:
            if sum(widths) + gap * len(widths) <= room * _SCALE[points]:
                return [part(everything, points, gap)]

    points, gap = styles[3][0], 0.9
    limit = room * _SCALE[points]
    keys = table.key_columns
    left = limit - sum(least[i] + gap for i in keys)
    is_cramped = left < 0.75 * limit and max(least[len(keys) :]) + gap > left
    if any(boxed[i] for i in keys) or left < limit / 2 or is_cramped:
        keys = []
    limit -= sum(least[i] + gap for i in keys)
    least = [min(width, limit - gap - 0.01) for width in least]
    groups = column_groups({i: least[i] + gap for i in everything[len(keys) :]}, limit)
    return [part(keys + group, points, gap) for group in groups]


def spread(part: TablePart, room: float) -> TablePart:
    """The same columns, as far apart as the room allows, within reason."""
    spare = room * _SCALE[part.points] - sum(column.width for column in part.columns)
    return replace(part, gap=round(min(spare / len(part.columns), 2.0), 2))


def is_number_box(cell: tree.Inlines) -> bool:
    return len(cell) == 1 and isinstance(cell[0], tree.Blank) and not cell[0].wide


def column_groups(widths: dict[int, float], limit: float) -> Iterator[list[int]]:
    """Runs of columns within `limit`, of about equal width."""
    total = sum(widths.values())
    fair = total / max(1, math.ceil(total / max(limit, 1)))
    group: list[int] = []
    used = 0.0
    for index, width in widths.items():
        if group and (used >= fair or used + width > limit):
            yield group
            group, used = [], 0
        group.append(index)
        used += width
    yield group
