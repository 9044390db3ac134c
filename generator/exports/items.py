"""Finished questions, as the workers hand them to the writer of a file."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from typing import NamedTuple

from generator.documents import Templates
from generator.exports.checkable import WORDING, Checkable
from generator.exports.markup import Html, to_line
from generator.exports.parts import Choice


class Offered(NamedTuple):
    """An option and the remark on it, as HTML."""

    text: str
    right: bool
    remark: str


class Item(NamedTuple):
    type: str  # the system's own name for this kind of question
    question: Html
    solution: Html
    options: Sequence[Offered] = ()
    spans: Sequence[tuple[str, str]] = ()  # the least and greatest of the numbers to accept
    is_loose: bool = False  # and so to be written again, strictly


class Group(NamedTuple):
    """The variants of one exercise, of which each student is to get one."""

    number: int
    name: str
    points: Fraction
    items: Sequence[Item]

    def named(self, templates: Templates) -> Iterator[tuple[str, Item]]:
        name = templates.macro(WORDING, "variant_name")
        for variant, item in enumerate(self.items, 1):
            yield name(self.number, variant), item


def options_of(choice: Choice, checkable: Checkable) -> list[Offered]:
    return [
        Offered(
            to_line(text, checkable.templates),
            right,
            to_line(checkable.feedback(() if right else mistakes), checkable.templates),
        )
        for text, right, mistakes in choice.options
    ]
