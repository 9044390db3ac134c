"""A classifier's four metrics as steps, for an exercise and for a run on a data set alike."""

from collections.abc import Mapping

from derivations.algebra.formula import Formula
from derivations.algebra.steps import Step
from derivations.results.metrics import SYMBOLS
from generator.printing.words import Words, say
from generator.training.work import Work

_LABELS: dict[str, Words] = {
    "accuracy": say("labels.accuracy_symbol"),
    "precision": "P",
    "recall": "R",
    "f1": "F_1",
}


def count_label(name: str) -> Words:
    return say(f"labels.{name}")


def metric_steps(
    work: Work, counts: Mapping[str, Step], formulas: Mapping[str, Formula]
) -> dict[str, Step]:
    """A metric that would divide by zero, or rests on one that does, comes to None."""
    steps = dict(counts)
    for name, formula in formulas.items():
        known = {SYMBOLS[one].name: step for one, step in steps.items() if one in SYMBOLS}
        inputs, label = {symbol: known[symbol] for symbol in formula.arguments}, _LABELS[name]
        undefined = Step(name, label, formula, inputs, None, None)
        if any(step.value is None for step in inputs.values()):
            steps[name] = work.keep(undefined)
            continue
        try:
            steps[name] = work.compute(name, label, formula, inputs)
        except ZeroDivisionError:
            steps[name] = work.keep(undefined)
    return {name: steps[name] for name in formulas}
