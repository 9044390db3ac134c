"""Tables as Typst source."""

from functools import lru_cache
from itertools import groupby

from generator.documents import layout, tree
from generator.documents.maths.formula import ParsedMaths
from generator.documents.maths.to_typst import string
from generator.documents.writers.typst_text import Place, array, inlines, text


def joined_strips(blocks: tree.Blocks) -> tree.Blocks:
    """Strips of boxes that follow one another become one, so that they share their columns."""
    joined: list[tree.Block] = []
    for is_strip, run in groupby(blocks, layout.is_strip):
        if not is_strip:
            joined += run
            continue
        strips = [block for block in run if isinstance(block, tree.Table)]
        labels = tuple(cell for strip in strips for cell in strip.header.cells)
        boxes = tuple(cell for strip in strips for cell in strip.rows[0].cells)
        sides = tuple(side for strip in strips for side in strip.alignments)
        joined.append(tree.Table(sides, tree.Row(labels), (tree.Row(boxes),)))
    return tuple(joined)


def table(block: tree.Table, place: Place) -> str:
    if layout.is_strip(block):
        return _strip(block, place)
    return "\n".join(table_part(block, part, place) for part in layout.fit_table(block, place.room))


def _strip(table: tree.Table, place: Place) -> str:
    count, width = layout.strip_columns(table, place.room)
    ids = [string(box.id) for (box,) in table.rows[0].cells if isinstance(box, tree.Blank)]
    labels = [f"[{inlines(cell, place._replace(room=width))}]" for cell in table.header.cells]
    return "\n".join(
        f"#strip({width:.2f}em,{array(ids[n : n + count])},{array(labels[n : n + count])}"
        + ",sticky:true" * (table.setting == "folded" and n + count < len(ids))
        + ")"
        for n in range(0, len(ids), count)
    )


@lru_cache(maxsize=2048)
def _cell(content: tree.Inlines, place: Place) -> str:
    match content:
        case ():
            return "none"
        case (ParsedMaths(number=str(number)),) if layout.extent(content).natural <= place.room:
            return string(number)
        case (str(plain),):
            return text(plain)
        case (tree.Blank(id) as blank,):
            return f"cell-blank({string(id)},{layout.blank_width(blank, place.table_box)}em)"
    return f"[{inlines(content, place)}]"


def _height(row: tree.Row, columns: tuple[layout.Column, ...]) -> str:
    """Typst lays out a row of known height in half the time."""
    boxed = False
    for column in columns:
        cell = layout.extent(row.cells[column.index])
        if cell.tall or cell.natural > column.width + 0.01:
            return "auto"
        boxed |= cell.boxed
    return "box-row" if boxed else "text-row"


def table_part(table: tree.Table, part: layout.TablePart, place: Place) -> str:
    columns = part.columns
    places = {c.index: Place(c.width + 0.01, place.tagged, part.box) for c in columns}

    def cells(row: tree.Row) -> str:
        return "".join(_cell(row.cells[index], places[index]) + "," for index in places)

    has_header = any(table.header.cells)
    rows = (table.header,) * has_header + table.rows
    body = [
        ("thin-rule," if row.ruled and index else "") + cells(row)
        for index, row in enumerate(table.rows)
    ]
    settings = {
        "size": f"{part.points}*pt",
        "gap": f"{part.gap}em",
        "widths": array([f"{column.width + part.gap:.2f}em" for column in columns]),
        "sides": array([column.alignment for column in columns]),
        "heights": array([_height(row, columns) for row in rows]),
        "marked": array([str(index) for index, row in enumerate(rows) if row.marked]),
        "header": f"({cells(table.header) if has_header else ''})",
        "breakable": "true" if layout.may_break(table) else "false",
    }
    arguments = [f"{name}:{value}," for name, value in settings.items()]
    return "#ruled-table(" + "\n".join(arguments + body) + ")"
