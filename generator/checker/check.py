"""The checker's public functions."""

from collections.abc import Mapping
from contextlib import suppress
from fractions import Fraction
from functools import lru_cache
from typing import Literal, overload

from generator.checker.context import NO_CONTEXT, Context
from generator.checker.functions import same_function
from generator.checker.limits import MAX_EXPONENT, Unfinished, Unreadable
from generator.checker.linear import is_linear, same_solutions
from generator.checker.reading import read, read_authors
from generator.checker.reasons import Reason, because
from generator.checker.result import Result, Verdict
from generator.checker.tree import Node, as_number, difference, is_finished, join, number
from generator.checker.values import NoValue, Point, as_fraction

KINDS = ("number", "vector", "expression", "equation", "inequality")
NUMERIC = KINDS[:2]
_RELATION_SIGNS = {"equation": ("=",), "inequality": ("<", ">", "≤", "≥")}


@lru_cache(maxsize=16384)
def check_answer(
    expected: str,
    answer: str,
    kind: str = "number",
    decimals: int | None = None,
    *,
    evaluated: bool = False,
    context: Context = NO_CONTEXT,
) -> Result:
    """Judge a typed answer. A fault in any argument but `answer` raises ValueError.

    With `decimals`, a number may be half a unit of that place from the exact value. With
    `evaluated`, a number or vector must be a finished value, with no arithmetic left to do.
    """
    wanted = _expected_tree(expected, kind)
    if decimals is not None and not 0 <= decimals <= MAX_EXPONENT:
        raise ValueError(f"decimals must be from 0 to {MAX_EXPONENT}, not {decimals}.")
    if not answer.strip().strip("\u200b\u200c\u200d\u2060\ufeff "):
        return Result(Verdict.blank)
    try:
        readings = read(answer, kind, wanted.variables, context)
        results = []
        for reading in readings:
            if kind in NUMERIC:
                is_right, hint = _compare_values(wanted, reading, decimals, evaluated)
            else:
                is_right, hint = _compare_formulas(wanted, reading, kind, context)
            if is_right:
                return Result(Verdict.correct, None, reading)
            results.append(Result(Verdict.incorrect, hint, reading))
    except Unfinished as error:
        return Result(Verdict.incorrect, error.explain(answer))
    except Unreadable as error:
        return Result(Verdict.unreadable, error.explain(answer))
    return results[0]


@overload
def read_numbers(
    answer: str, kind: Literal["number"] = ..., *, evaluated: bool = ...
) -> list[Fraction]: ...
@overload
def read_numbers(
    answer: str, kind: Literal["vector"], *, evaluated: bool = ...
) -> list[tuple[Fraction, ...]]: ...
@overload
def read_numbers(
    answer: str, kind: str, *, evaluated: bool = ..., context: Context = ...
) -> list: ...
def read_numbers(
    answer: str, kind: str = "number", *, evaluated: bool = False, context: Context = NO_CONTEXT
) -> list:
    """The value of each honest reading, the usual one first, and none if it is unreadable.

    An irrational value is given to over 40 digits. `evaluated` keeps finished values alone.
    """
    if kind not in NUMERIC:
        raise ValueError(f"kind must be 'number' or 'vector', not {kind!r}.")
    found = []
    with suppress(Unreadable):
        for reading in read(answer, kind, frozenset(), context):
            if _is_numeric(reading) and (not evaluated or is_finished(reading)):
                with suppress(NoValue):
                    entries = tuple(map(_fraction, _entries(reading)))
                    found.append(entries if kind == "vector" else entries[0])
    return list(dict.fromkeys(found))


def evaluate_at(formula: str, values: Mapping[str, Fraction]) -> Fraction | None:
    """The value of a typed formula's usual reading, or None if it has none at these values."""
    point = Point({_expected_tree(k, "expression").text: Fraction(v) for k, v in values.items()})
    names = frozenset(point.variables)
    with suppress(Unreadable, NoValue):
        for reading in read(formula, "expression", names):
            if reading.op != "relation" and reading.variables <= names:
                return as_fraction(point.precise_value(reading))
    return None


@lru_cache(maxsize=8192)
def _expected_tree(expected: str, kind: str) -> Node:
    if kind not in KINDS:
        raise ValueError(f"kind must be one of {', '.join(KINDS)}, not {kind!r}.")
    try:
        tree = read_authors(expected, kind)
        if kind in NUMERIC:
            fits = _is_numeric(tree) and bool([_fraction(entry) for entry in _entries(tree)])
        elif kind == "expression":
            fits = tree.op != "relation"
        else:
            fits = is_linear(tree) and tree.text in _RELATION_SIGNS[kind]
    except Unreadable as error:
        why = error.explain(expected)
        raise ValueError(f"The expected answer {expected!r} is unreadable. {why}") from None
    except NoValue:
        fits = False
    if not fits:
        wanted = f"linear {kind}" if kind in _RELATION_SIGNS else f"real {kind}"
        raise ValueError(f"The expected answer {expected!r} is not a {wanted}.")
    return tree


def _is_numeric(tree: Node) -> bool:
    return not tree.variables and tree.op != "relation"


def _entries(tree: Node) -> tuple[Node, ...]:
    return tree.args if tree.op == "list" else (tree,)


def _fraction(tree: Node) -> Fraction:
    return as_fraction(Point().precise_value(tree))


def _compare_formulas(
    wanted: Node, reading: Node, kind: str, context: Context
) -> tuple[bool, Reason | None]:
    """Whether the reading is right, and a hint for when it is not."""
    if kind == "expression":
        is_right = same_function(wanted, as_number(reading), context)
        is_of_kind = reading.op != "relation"
    else:
        is_of_kind = reading.op == "relation" and bool({*reading.text} & {*_RELATION_SIGNS[kind]})
        is_right = is_of_kind and same_solutions(wanted, reading)
    if not is_of_kind:
        return is_right, because(f"needs_{kind}")
    strays = sorted(name.replace("_", "") for name in reading.variables - wanted.variables)
    return is_right, because("stray_letters", names=", ".join(strays)) if strays else None


def _compare_values(
    wanted: Node, reading: Node, decimals: int | None, evaluated: bool
) -> tuple[bool, Reason | None]:
    if not _is_numeric(reading):
        return False, because("needs_value")
    if evaluated and not is_finished(reading):
        return False, because("work_it_out")
    ours, theirs = _entries(wanted), _entries(reading)
    if len(ours) != len(theirs):
        return False, because("entry_count", wanted=len(ours), given=len(theirs))
    try:
        pairs = zip(ours, theirs, strict=True)
        return all(_is_close(*pair, decimals, evaluated) for pair in pairs), None
    except NoValue:
        return False, because("not_real")


def _is_close(wanted: Node, typed: Node, decimals: int | None, evaluated: bool) -> bool:
    point = Point()
    exact, value = point.value(wanted), point.value(typed)
    if isinstance(exact, Fraction) and isinstance(value, Fraction):
        return abs(exact - value) <= _half(decimals) or (
            evaluated and _is_float_of(exact, typed, value)
        )
    error = join("abs", difference(wanted, typed))
    return point.precise_sign(difference(error, number(_half(decimals)))) in (-1, 0)


def _is_float_of(exact: Fraction, typed: Node, value: Fraction) -> bool:
    """Whether a short decimal is given as binary arithmetic leaves it: 0.30000000000000004."""
    digits = (typed.args[0] if typed.op == "negative" else typed).text.partition("e")[0]
    is_long = len(digits.replace(".", "").lstrip("0")) in range(15, 18)
    is_short = (exact * 10**8).denominator == 1
    return is_long and is_short and abs(exact - value) < (abs(exact) + 1) / 10**14


def _half(decimals: int | None) -> Fraction:
    """Half a unit of the last place asked for."""
    return Fraction(0) if decimals is None else Fraction(1, 2 * 10**decimals)
