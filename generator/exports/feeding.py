"""Whether a slip in one blank would show in a later one, so that the first need not be asked."""

from fractions import Fraction
from typing import Any

from derivations.algebra.steps import Step
from generator.exercises.base import Blank
from generator.exports.checkable import Checkable
from generator.training.work import Work

NUDGE = Fraction(1, 1000)


def feeds_another(checkable: Checkable, blank: Blank) -> bool:
    exercise, right = checkable.exercise, checkable.right
    value = right[blank.step]
    if isinstance(value, str):
        slipped: Any = f"({value}) + 1"
    else:
        slipped = tuple(v + NUDGE for v in value) if isinstance(value, tuple) else value + NUDGE
    asked = {one.step for one in exercise.blanks}
    if isinstance(value, Fraction) and not exercise.planted:
        shows = _through_formulas(exercise.work.steps, blank.step, slipped, asked)
        if shows is not None:
            return shows
    values = exercise.rerun(Work(written={blank.step: slipped})).values
    return any(values.get(step) != right[step] for step in asked)


def _through_formulas(
    steps: dict[str, Step], name: str, slipped: Fraction, asked: set[str]
) -> bool | None:
    """Work out only what the slip reaches. None if that takes more than the steps' formulas."""
    moved = {steps[name]: slipped}
    for step in steps.values():
        if step.is_bare:
            return None
        if moved.keys().isdisjoint(step.sources):
            continue
        if not (step.formula and moved.keys().isdisjoint(step.causes)):
            return None
        inputs = {symbol: moved.get(one, one.value) for symbol, one in step.inputs.items()}
        try:
            result = step.formula.at(inputs)
        except (ArithmeticError, ValueError):
            return None
        if result != step.result:
            if step.name in asked:
                return True
            moved[step] = result
    return False
