import json
import subprocess
import sys
from decimal import Context, Decimal
from fractions import Fraction
from pathlib import Path

import pytest
from math_core import LatexToMathML

from generator.checker import check_answer, evaluate_at, read_numbers

ROOT = Path(__file__).parents[2]
CASES = [
    json.loads(line)
    for path in sorted((ROOT / "tests/fixtures/answers").glob("*.jsonl"))
    for line in path.read_text(encoding="utf-8").splitlines()
    if '"needs_sheet"' not in line
]


def check(case, answer=None):
    answer = case["answer"] if answer is None else answer
    return check_answer(
        case["expected"],
        answer,
        case["kind"],
        case.get("decimals"),
        evaluated=case.get("evaluated", False),
    )


@pytest.mark.parametrize("why", sorted({case["why"] for case in CASES}))
def test_verdicts(why):
    cases = [case for case in CASES if case["why"] == why]
    assert [(c["answer"], check(c).verdict) for c in cases] == [
        (c["answer"], c["verdict"]) for c in cases
    ]


def test_what_is_shown_earns_the_same_verdict():
    for case in CASES:
        result = check(case)
        for shown in filter(None, (result.read_as, result.latex)):
            assert check(case, shown).verdict == result.verdict, (case, shown)


def test_latex_typesets(program, tmp_path):
    formulas = {check(case).latex for case in CASES} - {""}
    for formula in formulas:
        assert "<math" in LatexToMathML().convert_with_local_state(formula, displaystyle=False)
    body = "\n\n".join(f"${formula}$" for formula in formulas)
    source = rf"\documentclass{{article}}\usepackage{{amsmath}}\begin{{document}}{body}"
    (tmp_path / "all.tex").write_text(source + r"\end{document}", encoding="ascii")
    command = [program("pdflatex"), "-halt-on-error", "-interaction=batchmode", "all.tex"]
    assert subprocess.run(command, cwd=tmp_path, capture_output=True).returncode == 0


@pytest.mark.parametrize(
    ("answer", "reason"),
    [
        ("½ + (0.5", "At character 5: '(' is never closed."),
        (r"\left(1\right) + * 2", "At character 18: '*' is out of place."),
        ("0.66 +", "At the end: something is missing after '+'."),
        ("1 or -1", "At character 3: give one answer, without 'or'."),
        ("2 apples", "At character 3: 'apples' is not a known number, variable or function."),
        ("(" * 21 + "1" + ")" * 21, "At character 21: brackets are nested more than 20 deep."),
        ("9" * 1001, "This is longer than 1000 characters."),
        ("1+" * 200 + "1", "There are more than 300 numbers, names and signs."),
        ("σ1" * 400, "At character 1: more than 60 letters and digits are run together."),
        ("1,000 + 1/2z + e^2z + 0.333...", "This can be read in more than 8 ways: add brackets."),
        ("-" * 99 + "1", "Operations are nested more than 60 deep."),
        ("2^2^2^2", "More than 2 exponents are stacked in a tower."),
    ],
)
def test_unreadable_says_where_and_why(answer, reason):
    result = check_answer("1", answer)
    assert (result.verdict, result.reason) == ("unreadable", reason)


def test_the_reading_that_matched_is_shown():
    assert check_answer("x/2", "1/2x", "expression").read_as == "1/2*x"
    assert check_answer("1/(2*x)", "1/2x", "expression").latex == r"\frac{1}{2 \cdot x}"


@pytest.mark.parametrize(
    "answer", ["-0.7", "w = −7/10", r"-\frac{7}{10}", "-7e-1", "-7×10^-1", "-0.4 - 0.3 = -0,7"]
)
def test_a_finished_value_counts_as_evaluated(answer):
    assert check_answer("-0.7", answer, evaluated=True).verdict == "correct"


@pytest.mark.parametrize(
    "answer", ["-0.4 - 0.2*1.5", "-1.4/2", "-sqrt(0.7^2)", "w = -1 + 0.3", "min(0, -0.7)"]
)
def test_work_left_to_do_does_not(answer):
    assert check_answer("-0.7", answer).verdict == "correct"
    for expected, typed, kind in [
        ("-0.7", answer, "number"),
        ("1, -0.7", f"b = 1; {answer}", "vector"),
    ]:
        result = check_answer(expected, typed, kind, evaluated=True)
        assert result.verdict == "incorrect"
        assert "Work it out" in result.reason


@pytest.mark.parametrize(
    ("expected", "typed", "kind", "verdict"),
    [
        ("sigmoid(0.3)", "sigmoid(0.3)", "number", "incorrect"),
        ("sigmoid(0.3)", "a = 1/(1 + e^-0.3)", "number", "incorrect"),
        ("sigmoid(0.3)", "σ(0.3) = 0.574", "number", "correct"),
        ("0.25", "σ'(0)", "number", "incorrect"),
        ("0.25", "0.5^2", "number", "incorrect"),
        ("0.25", "(1/2)(1/2)", "number", "incorrect"),
        ("0.25", "1/(2 + 2)", "number", "incorrect"),
        ("0.25", "¼", "number", "correct"),
        ("1/3", "1/3 ≈ 0.33", "number", "correct"),
        ("2", "ReLU(2)", "number", "incorrect"),
        ("2", "|-2|", "number", "incorrect"),
        ("2", "-(-2)", "number", "incorrect"),
        ("1, 2", "(0, 1) + (1, 1)", "vector", "incorrect"),
        ("1, 2", "0.5(2, 4)", "vector", "incorrect"),
        ("3.741657", "√14", "number", "correct"),
        ("-1.341641", "-3√5/5", "number", "correct"),
        ("3.741657", "√(1 + 4 + 9)", "number", "incorrect"),
        ("1.6", "8/√25", "number", "correct"),
        ("7.236068", "(10+√20)/2", "number", "correct"),
        ("1/3, -2/3", "(1/3, -2/3)", "vector", "correct"),
        ("exp(z)", "d/dz exp(z)", "expression", "incorrect"),
        ("1 - tanh(z)^2", "d/dz tanh(z) = sech²(z)", "expression", "correct"),
    ],
)
def test_retyping_the_question_earns_nothing(expected, typed, kind, verdict):
    assert check_answer(expected, typed, kind, 3, evaluated=True).verdict == verdict


@pytest.mark.parametrize(
    "arguments",
    [
        ("1 +", "1"),
        ("", "1"),
        ("z", "1"),
        ("1/0", "1"),
        ("1", "1", "matrix"),
        ("1", "1", "number", -1),
        ("x^2 = 1", "x = 1", "equation"),
        ("x > 1", "x = 1", "equation"),
        ("x - x > 1", "x > 1", "inequality"),
    ],
)
def test_an_authors_mistake_raises(arguments):
    with pytest.raises(ValueError):
        check_answer(*arguments)


def test_read_numbers():
    assert read_numbers("w = 1,500") == [1500, Fraction(3, 2)]
    assert read_numbers("[1 -1/3]", "vector") == [(1, Fraction(-1, 3))]
    assert read_numbers("1 + 1", evaluated=True) == []
    assert [read_numbers(text) for text in ("", "1 or 2", "1/0", "z", "1, 2")] == [[]] * 5
    [root] = read_numbers("√2")
    assert abs(root - Fraction(Decimal(2).sqrt(Context(prec=60)))) < Fraction(1, 10**45)


def test_evaluate_at():
    values = {"z": Fraction(1, 2), "alpha": Fraction(3), "yhat": Fraction(1), "w1": Fraction(2)}
    assert evaluate_at("f'(z) = αz(ŷ - z) + w₁", values) == Fraction(11, 4)
    assert float(evaluate_at("σ(z)", values)) == pytest.approx(0.6224593312018546)
    assert [evaluate_at(text, values) for text in ("x", "ln(-z)", "z +", "z > 0")] == [None] * 4


def test_plain_numbers_load_no_heavy_library():
    script = (
        "import sys; from generator.checker import check_answer as check;"
        "check('0.5', '0.50'); assert not {'lark', 'mpmath'} & set(sys.modules);"
        "check('tanh(z)', '2σ(2z) - 1', 'expression'); assert 'sympy' not in sys.modules"
    )
    assert subprocess.run([sys.executable, "-c", script], cwd=ROOT).returncode == 0


@pytest.mark.parametrize(
    ("typed", "shown"),
    [
        ("tanh(z)^2", r"\tanh^{2}\left(z\right)"),
        ("tanh(z)^(-1)", r"\left(\tanh\left(z\right)\right)^{-1}"),
        ("log(z)^2", r"\left(\ln\left(z\right)\right)^{2}"),
    ],
)
def test_a_function_s_power_cannot_be_read_as_its_argument_s(typed, shown):
    assert check_answer(typed, typed, "expression").latex == shown


@pytest.mark.parametrize("typed", ["{}f", "R/ {}"])
def test_a_letter_that_only_dresses_a_number_is_passed_over(typed):
    assert check_answer("-0.48", typed.format("-0.48")).verdict == "correct"
    assert read_numbers(typed.format("1.96")) == [Fraction("1.96")]  # so it is followed through
