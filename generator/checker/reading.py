"""From typed text to its trees, one for each honest reading."""

import re
from contextlib import suppress
from fractions import Fraction
from functools import lru_cache

from generator.checker.choices import Choices, each_way
from generator.checker.context import NO_CONTEXT, Context
from generator.checker.entries import in_order
from generator.checker.labels import last_statement, without_labels
from generator.checker.limits import MAX_CHARACTERS, Unreadable
from generator.checker.names import declared_names
from generator.checker.pastes import steps_for
from generator.checker.spelling import Spelling
from generator.checker.statements import Definitions, main_statement, written_out
from generator.checker.tokens import tokenise, types_of
from generator.checker.tree import Node
from generator.checker.values import check_sizes

# Most answers are like this, so a class that types nothing else never waits for Lark to load.
_PLAIN_DECIMAL = re.compile(r"\s*(-?)(([0-9]{1,50})(?:\.([0-9]{1,50}))?)\s*")
# Further readings: a decimal in British print, a value given in two ways, C's float, and a
# reply marked R/ as in Spanish.
_ALSO_READ_AS = [
    (re.compile(r"\s*([-−–]?[0-9]+)·([0-9]+)\s*"), r"\1.\2"),
    (re.compile(r"(.*[0-9]%?) \(([-−]?[0-9][0-9./]*%?)\)\s*"), r"\1 = \2"),
    (re.compile(r"\s*(-?[0-9]*\.[0-9]+)[fF]\s*"), r"\1"),
    (re.compile(r"\s*R/+ (.+)"), r"\1"),
]


@lru_cache(maxsize=4096)  # a class's problems and answers share most of their formulas
def read(
    text: str, kind: str, variables: frozenset[str] = frozenset(), context: Context = NO_CONTEXT
) -> tuple[Node, ...]:
    """The readings of `text`, the usual one first. `variables` are the names to look for."""
    if len(text) > MAX_CHARACTERS:
        raise Unreadable("long_text", limit=MAX_CHARACTERS)
    if plain := _PLAIN_DECIMAL.fullmatch(text):
        minus, digits, whole, places = plain.groups("")
        node = Node("number", (), digits, Fraction(int(whole + places), 10 ** len(places)))
        return (Node("negative", (node,), depth=1) if minus else node,)
    readings: list[Node] = []
    for pattern, respelt in _ALSO_READ_AS:
        if kind == "number" and (match := pattern.fullmatch(text)):
            with suppress(Unreadable):
                readings += read(match.expand(respelt), kind, variables, context)
    spelling = Spelling(text, steps_for(kind))
    readings += each_way(lambda way: _tree(spelling, kind, variables, context, way))
    if kind == "expression" and (step := re.match(r"\s*\w+\s*\+=", text)):  # or the change alone
        readings += read(text[step.end() :], kind, variables, context)
    return tuple(dict.fromkeys(readings))


def _tree(
    spelling: Spelling, kind: str, variables: frozenset[str], context: Context, choices: Choices
) -> Node:
    from generator.checker.builder import Builder
    from generator.checker.parser import parse  # Lark takes a while to import

    tokens = last_statement(tokenise(spelling, kind, variables, choices), kind)
    definitions: Definitions = {}
    if kind != "vector":
        tokens, definitions = main_statement(tokens, variables, context)
        tokens = without_labels(tokens, kind, variables)
    elif "RELATION" in types_of(tokens):
        tokens = in_order(tokens, context.offset)
    tokens = written_out(tokens, definitions, context, variables, choices)
    tree = parse(tokens, Builder(choices), spelling.origins[-1])
    if tree.op == "list" and kind != "vector":
        raise Unreadable("several_values")
    check_sizes(tree)
    return tree


def read_authors(text: str, kind: str) -> Node:
    """The usual reading of an expected answer, whose variables are not known beforehand."""
    if kind in ("number", "vector"):
        return read(text, kind)[0]
    return read(text, kind, declared_names(Spelling(text[:MAX_CHARACTERS]).text))[0]
