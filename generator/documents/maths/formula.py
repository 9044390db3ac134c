"""Reads a formula: holds it to the dialect, tidies its LaTeX and converts it to MathML."""

import re
from dataclasses import dataclass
from functools import cache, lru_cache
from string import ascii_letters, digits
from xml.etree.ElementTree import Element, fromstring

from math_core import LatexError, LatexToMathML

from generator.documents.maths import commands

MAX_NESTING = 20
MAX_COLUMNS = 1000
NEW_ROW = "\\\\ "  # the space keeps LaTeX from reading a following [ or * as an option

_TOKEN = re.compile(
    r"\\(?:begin|end) ?\{\w*\}|\\\\(?:\[[\d.]+(?:pt|ex|em|mm)\])? ?|\\[a-zA-Z]+|\\.|.", re.DOTALL
)
_TEXT = re.compile(r"(?:[^\\{}$%#&_^]|\\[{}$%#&_ ,])*")
_PLAIN = commands.WITHOUT_ARGUMENT | set(ascii_letters + digits + " +-=<>,;:!?*'&")
_CONVERTER = LatexToMathML(fancy_error=False, allow_unreliable_rendering=True)


class DialectError(ValueError):
    """Something outside the dialect. The parser adds the document and the line."""


@dataclass(frozen=True, eq=False)  # caches find it far sooner by identity
class ParsedMaths:
    """Checked maths. `units` are its outermost pieces, which join to make `latex`."""

    latex: str
    units: tuple[str, ...]
    mathml: Element

    @property
    def number(self) -> str | None:
        """The formula as text, if it is just a number: far cheaper to set, and looks the same."""
        is_number = re.fullmatch(r"[-+]?\d+(\.\d+)?", self.latex)
        return self.latex.replace("-", "−") if is_number else None


@lru_cache(maxsize=2048)
def read_formula(source: str) -> ParsedMaths:
    units = split_units(" ".join(source.split()))
    if "&" in units or NEW_ROW in units:
        raise DialectError(r"& and \\ need an environment such as \begin{aligned}")
    latex = "".join(units)
    return ParsedMaths(latex, units, fromstring(to_mathml(latex, display=True)))


def to_mathml(latex: str, *, display: bool) -> str:
    try:
        mathml = _CONVERTER.convert_with_local_state(latex, displaystyle=display)
    except LatexError as error:
        raise DialectError(str(error).partition(": ")[2].rstrip(".")) from None
    return mathml.replace("&ApplyFunction;", "\u2061").replace("&nbsp;", "\xa0")


@cache
def symbol_commands() -> dict[str, str]:
    """The command for each Greek letter and maths sign, such as α."""
    found = {"−": "-", "·": r"\cdot", "…": r"\ldots", "′": "'", "∆": r"\Delta"}
    for command in commands.SYMBOLS + commands.DELIMITERS:
        sign = "".join(fromstring(to_mathml(command, display=False)).itertext())
        if len(sign) == 1 and not sign.isascii():
            found.setdefault(sign, command)
    return found


def split_units(source: str) -> tuple[str, ...]:
    """Outermost pieces: a symbol, a script, a group, or a command with its arguments."""
    return tuple(_Reader(source).units_until(None, 0))


class _Reader:
    """Refuses what is outside the dialect, and puts braces round bare arguments for pdflatex."""

    def __init__(self, source: str) -> None:
        self.tokens: list[str] = _TOKEN.findall(source)[::-1]

    def take(self) -> str:
        """The next token that is not a space."""
        while self.tokens:
            if (token := self.tokens.pop()) != " ":
                return token
        raise DialectError("the formula ends too soon")

    def units_until(self, closer: str | None, depth: int) -> list[str]:
        units: list[str] = []
        while self.tokens:
            token = self.tokens.pop()
            if token == closer:
                return units
            units.append(token if token in _PLAIN else self.unit(token, depth))
        if closer:
            raise DialectError(f"{closer} is missing")
        return units

    def group(self, closer: str, depth: int) -> str:
        units = self.units_until(closer, depth + 1)
        if "&" in units or NEW_ROW in units:
            raise DialectError(r"& and \\ cannot stand inside a group")
        return "".join(units)

    def unit(self, token: str, depth: int) -> str:
        if token in _PLAIN:
            return token
        if depth > MAX_NESTING:
            raise DialectError(f"the formula is nested more than {MAX_NESTING} deep")
        if token == "{":
            return "{" + self.group("}", depth) + "}"
        if token in ("^", "_"):
            script = self.argument(depth)
            return token + (script[1] if len(script) == 3 and script[1].isalnum() else script)
        if token in commands.ARGUMENTS:
            count = commands.ARGUMENTS[token]
            if token == r"\sqrt" and self.tokens[-1:] == ["["]:
                token += self.take() + self.group("]", depth) + "]"
            return token + "".join(self.argument(depth) for _ in range(count))
        if token in commands.TEXTS:
            return token + self.text(token)
        if token == r"\substack":  # SymPy writes it round a single line
            return self.argument(depth)
        if token in commands.SIZES:
            return token + self.delimiter()
        if token == r"\left":
            return rf"\left{self.delimiter()}" + self.group(r"\right", depth) + self.right()
        if token.startswith("\\\\"):
            return NEW_ROW
        if token.startswith(r"\begin"):
            return self.environment(token.partition("{")[2][:-1], depth)
        if not token.isascii() and token in symbol_commands():
            return symbol_commands()[token] + " "
        if token in ("}", r"\right") or token.startswith(r"\end"):
            raise DialectError(f"{token} closes nothing")
        raise DialectError(f"{token} is not in the maths dialect")

    def argument(self, depth: int) -> str:
        unit = self.unit(self.take(), depth + 1)
        if unit in ("&", NEW_ROW) or unit[0] in "^_":
            raise DialectError(f"an argument is missing before {unit}")
        return unit if unit[0] == "{" else "{" + unit + "}"

    def right(self) -> str:
        return r"\right" + self.delimiter()

    def delimiter(self) -> str:
        if (token := self.take()) not in commands.DELIMITERS:
            raise DialectError(f"{token} is not a bracket")
        return token

    def text(self, command: str) -> str:
        if self.take() != "{":
            raise DialectError(f"{command} needs braces")
        text = ""
        while self.tokens and (token := self.tokens.pop()) != "}":
            text += token
        is_name = command == r"\operatorname"
        if (
            not text
            or token != "}"
            or not _TEXT.fullmatch(text)
            or (is_name and not text.isascii())
        ):
            raise DialectError(f"{command} takes plain words in braces")
        return "{" + text + "}"

    def environment(self, name: str, depth: int) -> str:
        if name not in commands.ENVIRONMENTS:
            raise DialectError(f"the environment '{name}' is not in the maths dialect")
        columns = self.text(r"\begin{array}") if name == "array" else ""
        if columns.strip("{lcr}"):
            raise DialectError("the columns of an array are l, c or r")
        limit = {"cases": 2, "gathered": 1, "array": len(columns) - 2}.get(name, MAX_COLUMNS)
        units = self.units_until(rf"\end{{{name}}}", depth + 1)
        if any(row.count("&") >= limit for row in split_at(units, NEW_ROW)):
            raise DialectError(f"a row of '{name}' has too many columns")
        body = "".join(units)
        guard = "{}" * body.lstrip().startswith("[")  # or LaTeX would read an option
        return rf"\begin{{{name}}}{columns}{guard}{body}\end{{{name}}}"


def split_at(units: list[str] | tuple[str, ...], separator: str) -> list[list[str]]:
    parts: list[list[str]] = [[]]
    for unit in units:
        if unit == separator:
            parts.append([])
        else:
            parts[-1].append(unit)
    return parts
