"""The two kinds of answer that a course system can check: a number, and a choice."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from math import ceil, floor
from typing import NamedTuple

from generator.exercises.base import Blank
from generator.printing.words import Words


class Unsound(Exception):
    """No form that the system can check would mark this blank fairly."""

    def __init__(self, blank: Blank, reason: str) -> None:
        super().__init__(f"blank {blank.id} cannot be exported, since {reason}")


class Span(NamedTuple):
    """The numbers from `low` to `high`, both included."""

    low: Fraction
    high: Fraction

    @classmethod
    def around(cls, value: Fraction, margin: Fraction) -> "Span":
        return cls(value - margin, value + margin)

    def outwards(self, places: int) -> "Span":
        """The smallest span that holds this one, and whose ends have so many places."""
        scale = 10**places
        return Span(
            Fraction(floor(self.low * scale), scale), Fraction(ceil(self.high * scale), scale)
        )


def merged(spans: Iterable[Span]) -> list[Span]:
    """The same numbers, as spans that do not overlap."""
    first, *others = sorted(spans)
    result = [first]
    for span in others:
        if span.low <= result[-1].high:
            result[-1] = Span(result[-1].low, max(result[-1].high, span.high))
        else:
            result.append(span)
    return result


def half_unit(decimals: int) -> Fraction:
    return Fraction(1, 2 * 10**decimals)


@dataclass(frozen=True, slots=True)
class Number:
    label: Words  # Markdown
    value: Fraction
    decimals: int | None
    spans: Sequence[Span]  # what is accepted: one span, or one for each way to round
    mistaken: Mapping[str, Fraction]  # what each known mistake gives

    @property
    def margin(self) -> Fraction:
        return self.spans[0].high - self.value

    def is_near(self, value: Fraction) -> bool:
        return abs(value - self.value) <= 3 * self.margin

    def accepts(self, value: Fraction) -> bool:
        return any(low <= value <= high for low, high in self.spans)

    @property
    def rejected(self) -> set[str]:
        """The known mistakes that this number shows up, even once their results are rounded."""
        # Half a unit for that, and a whole one since a file's limits are rounded outwards.
        blur = 3 * half_unit(self.decimals) if self.decimals else 0
        return {
            mistake
            for mistake, value in self.mistaken.items()
            if not any(low - blur <= value <= high + blur for low, high in self.spans)
        }


class Option(NamedTuple):
    text: Words  # Markdown
    right: bool
    mistakes: Sequence[str] = ()  # those that lead to it


@dataclass(frozen=True, slots=True)
class Choice:
    options: Sequence[Option]


Part = Number | Choice
