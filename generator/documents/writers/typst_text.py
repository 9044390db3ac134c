"""Text and maths as Typst source. The functions that it calls are in templates/layout/parts.typ."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from generator.documents import layout, tree
from generator.documents.maths.breaking import display_lines, inline_pieces
from generator.documents.maths.formula import ParsedMaths
from generator.documents.maths.to_typst import string, to_typst, to_typst_lines, to_typst_unbroken
from generator.documents.maths.to_unicode import to_unicode
from generator.documents.maths.width import formula_width

_UNBROKEN_LINES = 6  # a longer display may break across pages
_TALL_LINES = 4  # with fractions, no more fit on a slide under the words that lead to them
_UNBROKEN_INLINE = 8  # ems; a shorter formula stays on one line
_LABEL_COLUMN = 8  # ems


class Place(NamedTuple):
    """Where content is set."""

    room: float  # ems
    tagged: bool  # formulas need a text for screen readers
    table_box: float | None = None  # in a table, the width of a number's box

    def indented(self, ems: float) -> "Place":
        return self._replace(room=self.room - ems)


def array(values: Iterable[str]) -> str:
    return "(" + "".join(value + "," for value in values) + ")"


def text(plain: str) -> str:
    return string(layout.with_breaks(plain))


@lru_cache(maxsize=512)
def display(formula: ParsedMaths, place: Place) -> str:
    return _equation(_lines(formula, place), formula, place)


def display_steps(formula: ParsedMaths, place: Place) -> list[list[str]]:
    """The display's first line, then its first two, and so on. A long one goes by statements."""
    lines = _lines(formula, place)
    starts = [0]
    if len(lines) > (_TALL_LINES if formula.latex.count("frac") > 2 else _UNBROKEN_LINES):
        starts += [n for n, line in enumerate(lines) if n and line.partition("&")[0].strip()]
    return [
        [_equation(lines[start : end + 1], formula, place) for end in range(start, stop)]
        for start, stop in pairwise([*starts, len(lines)])
    ]


def _lines(formula: ParsedMaths, place: Place) -> Sequence[str]:
    if formula_width(formula) <= place.room:
        return to_typst_lines(formula)
    return [
        " & ".join([*map(to_typst, cells), _maths(last, line.squeeze, "display")])
        for line in display_lines(formula, place.room)
        for *cells, last in [line.cells]
    ]


def _equation(lines: Sequence[str], formula: ParsedMaths, place: Place) -> str:
    equation = "$ " + " \\\n".join(lines) + " $"
    if len(lines) > _UNBROKEN_LINES:
        equation = f"#long-display({equation})"
    return _spoken(equation, formula, place)


@lru_cache(maxsize=512)
def paragraph(content: tree.Inlines, place: Place) -> str:
    """A wide box's short label is set flush right in a column, so that such boxes line up."""
    boxes = [n for n, part in enumerate(content) if isinstance(part, tree.Blank) and part.wide]
    if len(boxes) == 1:
        box = boxes[0]
        start = max((n + 1 for n in range(box) if content[n] == tree.LineBreak()), default=0)
        if 0 < layout.extent(content[start:box]).natural < _LABEL_COLUMN:
            before, label, rest = (
                inlines(run, place) for run in (content[:start], content[start:box], content[box:])
            )
            return f"#ragged[{before}#box(width:{_LABEL_COLUMN}em,align(right)[{label}]);{rest}]"
    return f"#{'ragged' if layout.is_ragged(content) else 'par'}[{inlines(content, place)}]"


def inlines(content: tree.Inlines, place: Place) -> str:
    return "".join(_inline(inline, place) for inline in content)


def _maths(formula: ParsedMaths, squeeze: float | None, style: str) -> str:
    maths = to_typst(formula)
    return f"#squeeze({squeeze:.1f}em,${style}({maths})$)" if squeeze else maths


def _spoken(source: str, formula: ParsedMaths, place: Place) -> str:
    return f"#spoken({string(to_unicode(formula))})[{source}];" if place.tagged else source


@lru_cache(maxsize=2048)  # a class's documents share most of their words and formulas
def _inline(inline: tree.Inline, place: Place) -> str:
    match inline:
        case str():
            return f"#{text(inline)};"
        case ParsedMaths() if not place.table_box and 2 < formula_width(inline) < _UNBROKEN_INLINE:
            return _spoken(f"#box(${to_typst_unbroken(inline)}$);", inline, place)
        case ParsedMaths():
            return " ".join(
                _spoken(f"${_maths(piece, squeeze, 'inline')}$", piece, place)
                for piece, squeeze in inline_pieces(inline, place.room)
            )
        case tree.Code(code):
            return f"#raw({text(code)});"
        case tree.Emphasis(style, content):
            return f"#{'strong' if style == 'strong' else 'emph'}[{inlines(content, place)}];"
        case tree.LineBreak():
            return "#linebreak();"
        case tree.Blank(id):
            width = layout.blank_width(inline, place.table_box)
            if inline.wide and not place.table_box:  # leave room for its label and its points
                width = min(width, max(place.room - _LABEL_COLUMN - 5, 10))
            return f"#blank({string(id)},{width}em);"
        case tree.Choice(id, letter):
            return f"#choice({string(id)},{string(letter)});"
        case tree.Inset(picture, width):
            return f"#box(baseline:35%,image({string(picture + '.svg')},width:{width}em));"
        case tree.Field(for_id):
            return f"#{'id' if for_id else 'name'}-field({layout.FIELD_WIDTH}em);"
