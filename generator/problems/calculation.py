"""A calculation, as a problem file describes it: givens, symbols and steps that are formulas."""

from collections.abc import Mapping
from fractions import Fraction
from functools import cached_property
from typing import Annotated, Any, Literal, Self

from pydantic import Field, PlainSerializer, PlainValidator, model_validator

from generator.files.settings import to_number
from generator.printing.numbers import plain
from generator.problems.calculation_question import Question
from generator.problems.calculation_steps import Outline, Shape
from generator.problems.conventions import Styled

MAX_GIVENS = 1_000
MAX_ENTRIES = 400  # of one vector or matrix


def read_array(value: Any) -> Any:
    """A Fraction, a tuple of them, or a tuple of equally long rows."""
    if isinstance(value, Mapping):
        raise ValueError("only an exercise draws from a range; give a number, a vector or a matrix")
    if not isinstance(value, list | tuple):
        return to_number(value)
    parts = tuple(map(read_array, value))
    if len(set(map(shape_of, parts))) != 1 or len(shape_of(parts)) > 2:
        raise ValueError("write a vector like [1, 2], or a matrix as rows of one length")
    if len(entries_of(parts)) > MAX_ENTRIES:
        raise ValueError(f"a vector or matrix may have {MAX_ENTRIES} entries; make it smaller")
    return parts


def shape_of(array: Any) -> Shape:
    return (len(array), *shape_of(array[0])) if isinstance(array, tuple) else ()


def entries_of(array: Any) -> list[Fraction]:
    """Row by row."""
    if not isinstance(array, tuple):
        return [array]
    return [entry for part in array for entry in entries_of(part)]


def written_out(array: Any) -> Any:
    return [written_out(part) for part in array] if isinstance(array, tuple) else plain(array)


Array = Annotated[Any, PlainValidator(read_array), PlainSerializer(written_out)]


class Calculation(Question, Styled):
    model: Literal["formulas"]
    given: dict[str, Array] = Field(default_factory=dict, max_length=MAX_GIVENS)

    @cached_property
    def outline(self) -> Outline:
        return self.outline_for({name: shape_of(value) for name, value in self.given.items()})

    @model_validator(mode="after")
    def _check(self) -> Self:
        self.outline.trees  # noqa: B018
        return self
