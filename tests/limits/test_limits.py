"""Each limit in the manual, through the command line: at it the command works, past it it refuses.

LIMITS=all adds the slow cases, and runs each command alone under caps on memory and CPU time.
"""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from generator.cli import main
from tests.limits.inputs import (
    DERIVATIVE,
    MEGABYTE,
    answer,
    answer_table,
    answer_zip,
    associator,
    build,
    calculation,
    data,
    long_problem_file,
    matrix,
    nested,
    network,
    question,
    repeated_cells,
    roster,
    unit,
    workbook_roster,
)

IS_LONG = os.environ.get("LIMITS") == "all"
MEMORY = 4 * 2**30  # of addresses, in each process
SECONDS_TO_WORK, SECONDS_TO_REFUSE = 400, 20
DOUBTS = ("1/2z", "e^2z", "1,000", "0.333...")


def corners(count):
    return " + ".join(f"abs(z - {n})" for n in range(count))


def folded(times):
    """A zigzag with 2^times - 1 corners."""
    return f"abs({folded(times - 1)} - 1/{2**times})" if times else "z"


def steps(count):
    return {f"y{n}": f"x + {n}" for n in range(count)}


def derivatives(depth):
    return calculation({"f": "x^5", "g": nested("diff(#, x)", depth, "f")}, x=2)


def mistakes(count):
    return {f"m{n}": {"y": f"x + {n + 2}", "say": "A slip."} for n in range(count)}


def products(count):
    return calculation({f"P{n}": "A @ A" for n in range(count)}, A=matrix(20, 20))


# What is limited: the limit, an input of a given size, and words of the refusal.
QUICK = {
    "answer's characters": (1000, lambda n: answer("z" + " " * (n - 3) + "+1"), "1,?000 char"),
    "answer's signs": (
        300,
        lambda n: answer("-" * (1 - n % 2) + "z" + "+z" * ((n - 1) // 2)),
        "300 numbers",
    ),
    "answer's word": (60, lambda n: answer("z" * n), "60 letters"),
    "answer's brackets": (20, lambda n: answer(nested("(#)", n)), "20 deep"),
    "answer's operations": (60, lambda n: answer("z" + "/z" * n), "60 deep"),
    "answer's tower": (2, lambda n: answer(nested("z^(#)", n)), "2 exponents"),
    "answer's exponent": (1000, lambda n: answer(f"z^{n}"), "exponents up to 1,?000"),
    "answer's power of ten": (1000, lambda n: answer(f"1e{n}*z"), "10\\^1,?000"),
    "answer's doubts": (3, lambda n: answer(" + ".join(DOUBTS[:n])), "8 ways"),
    "answer's folds": (6, lambda n: answer(f"{DERIVATIVE} + 0*{folded(n)}"), "100 corners"),
    "steps": (100, lambda n: calculation(steps(n), x=1), "100"),
    "vector's entries": (400, lambda n: calculation("2 x", x=[1] * n), "400"),
    "matrix's rows of 20": (20, lambda n: calculation("2 A", A=matrix(n, 20)), "400"),
    "entries compared": (25, lambda n: calculation("argmax(x)", x=list(range(n))), "25"),
    "inverse": (4, lambda n: calculation("inverse(A)", A=matrix(n, n)), "4"),
    "determinant": (4, lambda n: calculation("det(A)", A=matrix(n, n)), "4"),
    "eigenvalues": (2, lambda n: calculation(f"eigenvalues(identity({n}))"), "2"),
    "derivatives": (3, derivatives, "3|three"),
    "size of a result": (1000, lambda n: calculation(f"x^{n - 500} * x^500", x=10), "1,?000"),
    "unit's rows": (1000, lambda n: unit(rows=n), "1,?000"),
    "unit's inputs": (100, lambda n: unit(inputs=n), "100"),
    "units": (100, associator, "100"),
    "digits": (60, lambda n: unit(bias="1" * n), "60 digits"),
    "layers": (6, lambda n: network(widths=[1] * (n + 1)), "6"),
    "network's parameters": (250, lambda n: network(widths=[1, n]), "500 weights"),
    "network's inputs": (100, lambda n: network(widths=[n, 1]), "100 numbers"),
    "rows to predict": (1000, lambda n: unit(predict=matrix(n, 2)), "1,000 entries"),
    "givens": (1000, lambda n: calculation("x0", **{f"x{k}": 1 for k in range(n)}), "1,000 ent"),
    "symbols": (100, lambda n: calculation("x0", [f"x{k}" for k in range(n)]), "100 entries"),
    "conditions": (100, lambda n: question(require=["x > 0"] * n), "100 entries"),
    "range": (10**5, lambda n: question(given={"x": {"from": 1, "to": n}}), "100,000 values"),
    "text": (10_000, lambda n: question(question=("Why so? " * n)[:n]), "10,000 characters"),
    "network's numbers": (
        10**9,
        lambda n: network(activation="linear", predict=[[n]]),
        "1,000,000,000",
    ),
    "activation's parts": (80, lambda n: network(activation="z" + "+z" * (n - 2)), "80"),
    "activation's numbers": (10**6, lambda n: network(activation=f"z/{n}"), "1,000,000"),
    "activation's nesting": (7, lambda n: network(activation=nested("tanh(#)", n)), "7 deep"),
    "activation's corners": (8, lambda n: network(activation=corners(n)), "8 may"),
    "activation's exponent": (40, lambda n: network(activation=f"z^{n}"), "±40"),
    "exponent's decimals": (3, lambda n: network(activation=f"(z^2+1)^0.{'1' * n}"), "three dec"),
    "features": (1000, lambda n: data(features=n), "1,?000"),
    "data's numbers": (20, lambda n: data(first=f"1e{n}"), "10|1e"),
    "boxes": (60, lambda n: question(steps=steps(n)), "60"),
    "parts": (
        26,
        lambda n: question(ask=[], parts=[{"question": "Why?", "answer": "So."}] * n),
        "26",
    ),
    "mistakes": (20, lambda n: question(mistakes=mistakes(n)), "20"),
    "options": (8, lambda n: question(choices={"y": list("abcdefghi"[:n])}), "8"),
    "exercises": (100, lambda n: build(*[{"type": "written", "question": "Why?"}] * n), "100"),
    "roster's columns": (2000, lambda n: roster(columns=n), "2,?000"),
    "name": (300, lambda n: roster(name="Sample " + "a" * (n - 7)), "300"),
    "rows above a header": (49, lambda n: roster(above=n), "49 rows"),
    "zips within zips": (2, lambda n: answer_zip(depth=n), "zip (within|inside)"),
}
SLOW = {
    "matrix products": (2, products, "limit on its size"),
    "unit's epochs": (10_000, lambda n: unit(epochs=n), "10,?000"),
    "unit's products": (50, lambda n: unit(rows=1000, inputs=9, epochs=n), "to 50 epochs"),
    "network's rows": (1000, lambda n: network(rows=n), "1,?000"),
    "network's epochs": (10_000, lambda n: network(epochs=n), "10,?000"),
    "network's products": (500, lambda n: network(20, [9, 10], epochs=n), "to 500 epochs"),
    "own formula's products": (
        50,
        lambda n: network(20, [9, 10], "z sigmoid(z)", epochs=n),
        "to 50 epochs",
    ),
    "data's rows": (10**6, lambda n: data(rows=n - 1), "1,000,000 rows"),
    "data's rows of 100 cells": (10**5, lambda n: data(n - 1, 99), "10,000,000 cells"),
    "data's bytes": (100 * MEGABYTE, lambda n: data(rows=10_000, size=n), "100 MB"),
    "data's epochs": (10_000, lambda n: data(epochs=n), "10,?000"),
    "data's updates": (1000, lambda n: data(rows=100_000, epochs=n), "to 1,000 epochs"),
    "versions": (10_000, lambda n: build({"type": "neuron-output"}, variants=n), "10,?000"),
    "students": (10_000, lambda n: roster(students=n), "10,000"),
    "roster's bytes": (100 * MEGABYTE, lambda n: roster(students=1000, size=n), "100 MB"),
    "workbook unpacked": (400 * MEGABYTE, workbook_roster, "400 MB"),
    "table's rows": (10**6, lambda n: answer_table(rows=n), "1,000,000 rows"),
    "table's rows of 100 cells": (10**5, lambda n: answer_table(n, 100), "10,000,000 cells"),
    "ods rows of 100 cells": (10**5, lambda n: repeated_cells(n, 100), "10,000,000 cells"),
    "problem file's bytes": (10 * MEGABYTE, long_problem_file, "10 MB"),
    "table's bytes": (100 * MEGABYTE, lambda n: answer_table(10_000, size=n), "100 MB"),
    "zip's files": (50_000, lambda n: answer_zip(files=n), "50,000 files"),
    "file in a zip": (20 * MEGABYTE, lambda n: answer_zip(size=n), "20 MB"),
    "zip's 20 MB files": (50, lambda n: answer_zip(n, size=20 * MEGABYTE), "1,000 MB"),
}
LIMITS = QUICK | SLOW if IS_LONG else QUICK


def capped(command, seconds):
    import resource

    def cap():
        resource.setrlimit(resource.RLIMIT_AS, (MEMORY, MEMORY))
        resource.setrlimit(resource.RLIMIT_CPU, (seconds, seconds))

    environment = os.environ | {"PYTHONPATH": str(Path(__file__).parents[2])}
    program = [sys.executable, "-m", "generator", *command]
    return subprocess.run(program, preexec_fn=cap, env=environment).returncode


@pytest.fixture
def run(tmp_path, monkeypatch, capfd):
    """Gives the exit status and the complaints, which for an answer are in review.csv."""
    monkeypatch.chdir(tmp_path)

    def outcome(command, seconds):
        status = capped(command, seconds) if IS_LONG else main(command)
        review = Path("class/grades/review.csv")
        held = review.read_text(encoding="utf-8") if review.exists() else ""
        return status, capfd.readouterr().err + held

    return outcome


@pytest.mark.parametrize("name", LIMITS)
def test_at_the_limit_it_works(run, name):
    most, command, refusal = LIMITS[name]
    status, complaints = run(command(most), SECONDS_TO_WORK)
    assert status == 0 and not re.search(refusal, complaints), complaints


@pytest.mark.parametrize("name", LIMITS)
def test_past_the_limit_it_is_refused(run, name):
    most, command, refusal = LIMITS[name]
    arguments = command(most + 1)
    status, complaints = run(arguments, SECONDS_TO_REFUSE)
    assert status == 2 or (status, arguments[0]) == (0, "grade"), complaints
    assert re.search(refusal, complaints), complaints


def test_a_tiny_file_that_stands_for_a_vast_table_is_refused_unread(run, monkeypatch):
    monkeypatch.setattr("generator.files.workbooks.CalamineWorkbook", None)
    status, complaints = run(repeated_cells(10**6, 99), SECONDS_TO_REFUSE)
    assert status == 2 and "10,000,000 cells" in complaints
