"""Parses the text of one paragraph, heading or cell. Most recur, so results are cached."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

from markdown_it.token import Token

from generator.documents import tree
from generator.documents.escaping import printable
from generator.documents.maths.formula import DialectError, ParsedMaths, read_formula
from generator.documents.syntax import INLINE
from generator.errors import suggest

MAX_LINES = 28  # of a box to write in, which must fit on a page

_ID = r"([\w.-]{1,16})"
_DIRECTIVES = {  # name: what may follow it, and an example
    "blank": (rf":{_ID}(:wide)?", "blank:2a]] or [[blank:2a:wide"),
    "choice": (rf":{_ID}:(\w{{1,12}})", "choice:2a:B"),
    "essay": (rf":{_ID}:([1-9]\d?)", "essay:2a:6"),
    "space": (r":([1-9]\d?)", "space:4"),
    "picture": (r":([\w-]{1,40}):(\d\d?(?:\.\d)?)", "picture:name:4.5"),
    "field": ("(:id)?", "field]] or [[field:id"),
} | {name: ("", name) for name in ("mark", "rule", "pagebreak")}
REFUSALS = {
    "dollar": r"a $ is not closed; write \$ for a dollar sign",
    "html_inline": r"HTML is not in the dialect; write \< for a less-than sign",
    "link_open": "links are not in the dialect",
    "fence": "code blocks are not in the dialect; use a numbered list in a block quote",
    "hr": "horizontal rules are not in the dialect",
}


@dataclass(frozen=True)
class RowFlag:
    name: str


Part = tree.Inline | tree.Block | RowFlag


def stripped(content: tree.Inlines) -> tree.Inlines:
    """Without spaces or line breaks at either end."""
    parts = list(content)
    for end, strip in ((0, str.lstrip), (-1, str.rstrip)):
        while parts and parts[end] in (" ", tree.LineBreak()):
            del parts[end]
        if parts and isinstance(text := parts[end], str):
            parts[end] = strip(text, " ")
    return tuple(parts)


def only_inline(parts: tuple[Part, ...]) -> tree.Inlines:
    inlines = []
    for part in parts:
        if isinstance(part, RowFlag):
            raise DialectError(f"[[{part.name}]] belongs in a row of a table")
        if isinstance(part, tree.Block):
            raise DialectError(
                "display maths, figures and large boxes need a paragraph of their own"
            )
        inlines.append(part)
    return tuple(inlines)


@lru_cache(maxsize=2048)
def read_parts(source: str) -> tuple[Part, ...]:
    return _from_tokens(iter(INLINE.parseInline(source)[0].children or []))


def _from_tokens(tokens: Iterator[Token]) -> tuple[Part, ...]:
    parts: list[Part] = []
    for token in tokens:
        if token.nesting < 0:
            break
        part = _part(token, tokens)
        if parts and isinstance(part, str) and isinstance(parts[-1], str):
            parts[-1] += part
        elif (
            isinstance(part, tree.Blank)
            and parts[1:]
            and parts[-1] == " "
            and isinstance(parts[-2], ParsedMaths)
        ):
            # A box stays on the line of the formula that labels it, and apart from the box before.
            parts[-1:] = ["\xa0", part]
            if parts[3:] and parts[-4] == " " and isinstance(parts[-5:][0], tree.Blank):
                parts[-4] = "\u2003 "
        elif part != "":
            parts.append(part)
    return tuple(parts)


def _part(token: Token, tokens: Iterator[Token]) -> Part:
    match token.type:
        case "text" | "text_special":
            return re.sub(r"[ \t\n]+", " ", printable(token.content))
        case "softbreak":
            return " "
        case "hardbreak":
            return tree.LineBreak()
        case "code_inline":
            return tree.Code(token.content)
        case "maths":
            formula = read_formula(token.content)
            return formula if formula.latex else ""
        case "display":
            return tree.Display(read_formula(token.content))
        case "strong_open" | "em_open":
            content = only_inline(_from_tokens(tokens))
            return tree.Emphasis("strong" if token.tag == "strong" else "em", content)
        case "image":
            picture = str(token.attrs["src"])
            if not re.fullmatch(r"[\w-]+", picture):
                raise DialectError("a picture's name has only letters, digits, - and _")
            return tree.Figure(picture, 0, only_inline(read_parts(token.content)))
        case "directive":
            return _directive(token.content)
    raise DialectError(REFUSALS[token.type])


def _directive(source: str) -> Part:
    name = source.partition(":")[0]
    if name not in _DIRECTIVES:
        raise DialectError(f"[[{source}]] is not a directive. {suggest(name, _DIRECTIVES)[:-1]}")
    pattern, example = _DIRECTIVES[name]
    found = re.fullmatch(name + pattern, source, re.ASCII)
    if not found:
        raise DialectError(f"[[{source}]] should look like [[{example}]]")
    match name:
        case "blank":
            return tree.Blank(found[1], wide=bool(found[2]))
        case "choice":
            return tree.Choice(found[1], found[2])
        case "essay" | "space":
            if (lines := int(found.groups()[-1])) > MAX_LINES:
                raise DialectError(
                    f"[[{source}]] is higher than a page: use at most {MAX_LINES} lines"
                )
            return tree.Essay(found[1], lines) if name == "essay" else tree.Space(lines)
        case "picture":
            return tree.Inset(found[1], float(found[2]))
        case "field":
            return tree.Field(for_id=bool(found[1]))
        case "pagebreak":
            return tree.PageBreak()
    return RowFlag(name)
