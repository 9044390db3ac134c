"""Worked examples of each kind, small and ten times as long; slides, labs and `check_code`."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path
from random import Random
from typing import Any

import generator
from benchmarks.commands import in_python, in_sympys
from benchmarks.timing import ours


def _problems(size: int) -> dict[str, str]:
    """Problem files with fresh numbers, whose work grows with `size`."""
    rng = Random()

    def numbers(rows: int, columns: int) -> list[list[float]]:
        return [[rng.randint(-9, 9) / 10 for _ in range(columns)] for _ in range(rows)]

    classes = [rng.randint(0, 1) for _ in range(4)]
    rows = f"inputs = {numbers(4, 2)}\ntargets = {classes}\nrate = 0.1\nepochs = {size}\n"
    unit = f"{rows}weights = {numbers(1, 2)[0]}\n"
    layers = (
        f"[[layers]]\nweights = {numbers(n, 2)}\nbias = {numbers(1, n)[0]}\nactivation = '{name}'\n"
        for n, name in ((2, "z sigmoid(z)"), (1, "sigmoid"))
    )
    x, w = numbers(2, 1 + size)
    steps = 'z = "dot(w, x)"\nJ = "(1 - sigmoid(z))^2 / 2"\ng = "diff(J, w)"\n'
    return {
        "perceptron": f'model = "perceptron"\n{unit}',
        "adaline": f'model = "adaline"\n{unit}',
        "network": f'model = "network"\n{rows}{"".join(layers)}',
        "calculation": f'model = "formulas"\ngiven.x = {x}\ngiven.w = {w}\n[steps]\n{steps}',
    }


def _train(inputs: Any, targets: Any, weights: Any, bias: Any, rate: Any, epochs: int) -> Any:
    """With a mistake for `check_code` to name: a tie should count as 1."""
    for _ in range(epochs):
        for x, target in zip(inputs, targets, strict=True):
            error = target - (weights @ x + bias > 0)
            weights, bias = weights + rate * error * x, bias + rate * error
    return weights, bias


def teaching(work: Path) -> Iterator[str]:
    for size in (1, 10):
        for name, text in _problems(size).items():
            (path := work / f"{name}-{size}.toml").write_text(text)
            for how in ("--json", "--format=pdf", "--format=slides"):
                solve = partial(ours, "solve", path, how, *["--out", work] * (how != "--json"))
                yield in_sympys(f"solve {path.stem} {how}", solve)
            yield in_python(f"solve {path.stem}", partial(generator.solve, path))
    for format in ("slides", "fragments", "ipynb"):
        build = partial(ours, "build", "--chapter=perceptron", "--format", format, "--out", work)
        yield in_sympys(f"a chapter as {format}", build)
    yield in_python("check_code", lambda: generator.check_code(_train, "perceptron"))
