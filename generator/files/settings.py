"""Read a TOML file of settings into a checked model, with errors that a person can act on."""

import tomllib
from collections.abc import Mapping
from datetime import date, datetime, time
from decimal import Decimal, InvalidOperation
from fractions import Fraction
from functools import cache, lru_cache
from pathlib import Path
from typing import Annotated, Any, Literal, TypeVar, get_args, get_origin

from pydantic import (
    BaseModel,
    BeforeValidator,
    ConfigDict,
    PlainSerializer,
    PlainValidator,
    ValidationError,
    model_validator,
)

from generator.errors import InputError, suggest
from generator.files.text import MEGABYTE, read_text
from generator.printing.numbers import plain

MAX_DIGITS = 60  # of a number in a file, counting the zeros that its exponent stands for
MAX_TOML_BYTES = 10 * MEGABYTE  # which takes some seconds to read

Model = TypeVar("Model", bound=BaseModel)


def to_number(value: Any) -> Fraction:
    """A decimal means exactly the decimal written, and a fraction is a string such as "1/3"."""
    return value if isinstance(value, Fraction) else _read_number(str(value))


@lru_cache(maxsize=4096)
def _read_number(text: str) -> Fraction:
    try:
        top, *bottom = (Decimal(part) for part in text.replace("−", "-").split("/", 1))
        for part in (top, *bottom):
            _, digits, exponent = part.as_tuple()
            if max(len(digits), abs(int(exponent)), part.adjusted()) > MAX_DIGITS:
                raise OverflowError
        return Fraction(top) / Fraction(bottom[0]) if bottom else Fraction(top)
    except OverflowError:
        raise ValueError(f"a number may have at most {MAX_DIGITS} digits") from None
    except (InvalidOperation, ValueError, ZeroDivisionError):
        cure = 'write it like 2, -0.5 or "1/3"'
        raise ValueError(f"{text[:40]!r} is not a number; {cure}") from None


def _not_a_truth_value(value: Any) -> Any:
    if isinstance(value, bool):
        raise ValueError("write a whole number here")
    return value


def to_moment(value: Any) -> datetime:
    """A date alone means the end of that day."""
    text = value.isoformat() if isinstance(value, date) else str(value).strip()
    try:
        moment = datetime.fromisoformat(text)
    except ValueError:
        raise ValueError(
            f"{text[:40]!r} is not a time; write it like 2027-03-01 17:00:00"
        ) from None
    return moment if ":" in text else datetime.combine(moment, time.max)


Moment = Annotated[datetime, PlainValidator(to_moment), PlainSerializer(datetime.isoformat)]
Number = Annotated[Fraction, PlainValidator(to_number), PlainSerializer(plain)]
Count = Annotated[int, BeforeValidator(_not_a_truth_value)]


def lower_keys(table: Mapping[Any, Any]) -> dict[str, Any]:
    return {str(key).lower(): value for key, value in table.items()}


def tidy_keys(table: Mapping[str, Any], known: Mapping[str, Any] | set[str]) -> dict[str, Any]:
    """The table with its keys spelt as we spell them. An unknown key is an error."""
    tidy: dict[str, Any] = {}
    for key, value in table.items():
        name = key if key in known else str(key).strip().lower().replace("-", "_")
        if name not in known:
            raise ValueError(f"unknown key '{key}'. {suggest(name, known)}")
        if name in tidy:
            raise ValueError(f"'{name}' is set twice; keep one")
        tidy[name] = value
    return tidy


class Settings(BaseModel):
    """A table whose keys and named choices may come in any letter case."""

    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)

    @model_validator(mode="before")
    @classmethod
    def _tidy(cls, data: Any) -> Any:
        if not isinstance(data, Mapping):
            return data
        known, choices = _keys_of(cls)
        table = tidy_keys(data, known)
        for name in choices & table.keys():
            if isinstance(table[name], str):
                table[name] = table[name].strip().lower()
        return cls.prepare(table)

    @classmethod
    def spellings(cls) -> set[str]:
        """Further keys, which `prepare` turns into fields."""
        return set()

    @classmethod
    def prepare(cls, table: dict[str, Any]) -> dict[str, Any]:
        return table


@cache
def _keys_of(model: type[Settings]) -> tuple[set[str], set[str]]:
    """All the keys of a model, and those among them that take a named choice."""

    def is_choice(kind: Any) -> bool:
        return any(get_origin(part) is Literal for part in (kind, *get_args(kind)))

    fields = model.model_fields
    choices = {name for name, field in fields.items() if is_choice(field.annotation)}
    return {*fields, *model.spellings()}, choices


def read_toml(path: Path) -> dict[str, Any]:
    try:
        return tomllib.loads(read_text(path, MAX_TOML_BYTES), parse_float=Decimal)
    except (ValueError, ArithmeticError, RecursionError) as error:
        raise InputError(
            f"{path}: this is not valid TOML: {str(error)[:200]}. Put text and fractions in "
            "straight quotes, close every bracket, and write decimals with a point, as in 0.5."
        ) from None


def validate(model: type[Model], data: Any, source: str | Path) -> Model:
    """Check `data` against a model. `source` says where it came from."""
    try:
        return model.model_validate(data)
    except ValidationError as failure:
        error = failure.errors()[0]
    parts = (f"entry {part + 1}" if isinstance(part, int) else part for part in error["loc"])
    place = ", ".join(parts)
    wording = _WORDING.get(error["type"], "").format_map(error.get("ctx", {}))
    message = wording or error["msg"].removeprefix("Value error, ")
    message = message.replace("Input should", "this should", 1)
    text = ": ".join(filter(None, [str(source), place, message]))
    raise InputError(text if text.endswith((".", "?")) else f"{text}.")


_WORDING = {
    "missing": "this key is missing; add it",
    "tuple_type": "this should be a list in square brackets",
    "list_type": "this should be a list in square brackets",
    "model_type": "this should be a table of keys and values",
    "string_type": "this should be text in quotes",
    "too_short": "this list is too short; add to it",
    "too_long": "this may have {max_length:,} entries at most; give fewer",
    "string_too_long": "this may have {max_length:,} characters at most; shorten it",
}
