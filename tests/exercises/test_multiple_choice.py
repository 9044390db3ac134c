"""The wrong options of a multiple choice: what they are, and that they give nothing away."""

import re
from fractions import Fraction
from random import Random

import pytest

from generator.exercises import pages
from generator.exercises.forms import MultipleChoice
from generator.writing import templates
from tests.exercises.test_contract import REGISTRY, dealer_for

STUDENTS = 120


def printed_options(exercise):
    """The numbers of each option, read from its text, and which option is right."""
    texts = [re.sub(r"\\\w?frac\{(\d+)\}\{(\d+)\}", r"\1/\2", text) for text in exercise.choices]
    rows = [list(map(Fraction, re.findall(r"-?[\d./]+", text))) for text in texts]
    return rows, "ABCD".index(exercise.blanks[0].expected)


def votes(row, rows):
    return sum(a == b for other in rows for a, b in zip(row, other, strict=True))


def nearness(row, rows):
    return -sum(abs(a - b) for other in rows for a, b in zip(row, other, strict=True))


@pytest.mark.parametrize("score", [votes, nearness])
@pytest.mark.parametrize("name", ["classifier-metrics", "linear-collapse", "adaline-optimum"])
def test_the_most_typical_option_is_no_safe_guess(name, score):
    dealer, wins = dealer_for(name, {"form": "choice"}), 0
    for seed in range(STUDENTS):
        rows, right = printed_options(dealer.deal(Random(seed)))
        wins += right == max(range(len(rows)), key=lambda index: score(rows[index], rows))
    assert 0.15 < wins / STUDENTS < 0.5


def test_an_option_made_with_two_mistakes():
    kind = REGISTRY["classifier-metrics"]
    # 3 true positives, 1 false positive, 2 false negatives and 4 true negatives
    problem = kind.Problem(
        targets=[1, 1, 1, 0, 1, 1, 0, 0, 0, 0],
        predictions=[1, 1, 1, 1, 0, 0, 0, 0, 0, 0],
        convention={"outputs": [0, 1]},
    )
    both = ["true-negatives-left-out", "plain-mean-for-f1"]
    exercise = MultipleChoice(kind, kind.Options(form="choice"), problem, 1, [both, None, both[0]])
    assert exercise.result(tuple(both)) == list(map(Fraction, ("0.3", "0.75", "0.6", "0.675")))
    assert exercise.blanks[0].expected == "B"
    explained = pages.solution(exercise, templates()).markdown
    assert re.search(r"\*\*A\*\*.*true negatives too.*harmonic mean", explained)
