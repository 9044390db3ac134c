"""Marks on short chains of formulas, where one rule of follow-through alone decides."""

from fractions import Fraction

import pytest
import sympy as sp

from derivations.algebra.formula import Formula
from derivations.algebra.steps import given
from generator.exercises.base import Blank, Options
from generator.exercises.exercise import Exercise
from generator.grading.rounding import Leeway
from generator.problems.conventions import Styled
from generator.training.work import Work
from tests.grading.recipes import Recipe, statuses

GIVENS = {"a": 7, "b": 13, "c": 0, "d": 2, "v": 5, "w": 1, "x": "0.3", "y": "0.09", "k": "0.004"}
WORK = {"work": "9*b", "more": "4*b"}  # 117 and 52


class Chain(Recipe):
    """w1 and w2 are updates of w. Each mistake gives other formulas for some steps."""

    def __init__(self, steps, mistakes, unboxed):
        super().__init__(steps, mistakes)
        self.unboxed = unboxed

    def solve(self, problem, work):
        known = {name: given(name, Fraction(value)) for name, value in GIVENS.items()}
        for name, text in (self.steps | self.known_mistakes.get(work.mistake, {})).items():
            formula = Formula(sp.sympify(text, rational=True))
            known[name] = work.compute(name, name.rstrip("12"), formula, known)

    def blanks(self, problem, options, solution):
        return [Blank(name, name) for name in self.steps if name not in self.unboxed]


def chain(mistake=None, unboxed=(), decimals=None, **steps):
    kind = Chain(steps, {"slip": mistake} if mistake else {}, unboxed)
    return Exercise(kind, Options(decimals=decimals), Styled(), 1)


def status(exercise, answers, step):
    found = statuses(exercise, *answers.split(",")).split()
    return found[[blank.step for blank in exercise.blanks].index(step)]


def test_a_dash_stands_for_the_value_that_the_sheet_last_showed():
    assert status(chain(w1="w + d", w2="w1 - d", unboxed=["w1"], **WORK), "-,117,", "w2") == "right"
    assert status(chain(w1="w + d", w2="w1 + c", **WORK), "3,-,117,", "w2") == "right"


def test_a_dash_may_stand_for_a_change_that_rounds_away_but_an_empty_box_may_not():
    exercise = chain(w1="w + k", decimals=2, **WORK)
    assert [status(exercise, f"{typed},117,", "w1") for typed in ("-", "")] == ["right", "empty"]


def test_a_dash_that_agrees_with_the_key_stands_though_rounding_tipped_a_tie():
    update = "w + Piecewise((0, 3*p >= 1), (d, True))"
    exercise = chain(p="w/3", w1=update, decimals=2, **WORK)
    assert status(exercise, "0.33,-,117,", "w1") == "right"
    assert status(exercise, "0.1,-,117,", "w1") == "wrong"


def test_a_dash_earns_nothing_unless_some_value_is_right():
    assert status(chain(w1="w + c", **WORK), "-,500,", "w1") == "empty"


@pytest.mark.parametrize(
    ("updates", "earned"), [(",", "empty"), (",-", "follows"), ("77,", "follows")]
)
def test_an_empty_box_after_a_skipped_update_means_giving_up(updates, earned):
    assert status(chain(w1="w + d", w2="w1 + c", **WORK), f"{updates},117,52", "w2") == earned


def test_nothing_follows_from_a_division_by_zero():
    assert statuses(chain(p="a - 5", q="1/p"), "0", "9") == "wrong wrong"


@pytest.mark.parametrize(("update", "earned"), [("3", "follows"), ("50", "unearned")])
def test_a_copy_earns_from_one_who_has_shown_an_update(update, earned):
    exercise = chain(w1="w + d", p="a + 5", q="Max(p, 20)", **WORK)
    assert status(exercise, f"{update},77,77,117,52", "q") == earned


def test_a_weight_that_rightly_stays_as_it_was_is_no_idle_copy():
    assert status(chain(w1="w + d", w2="w1 + c", **WORK), "77,77,117,", "w2") == "follows"


@pytest.mark.parametrize(("after", "earned"), [("7", "unearned"), ("21", "follows")])
def test_an_empty_update_counts_as_a_slip_once_it_is_gone_on_from(after, earned):
    exercise = chain(v1="v + d", w1="w + d", u="7*w1", p="a + 5", q="3*p")
    assert status(exercise, f"7,,{after},77,231", "q") == earned


def test_a_plain_slip_does_not_wash_out_a_made_up_value_before_it():
    exercise = chain(p="a + 5", q="3*p", t="2*q")
    assert status(exercise, "77,-231,-462", "t") == "unearned"


SCALED = {"p": "100*a", "r": "100*b"}


def test_a_mistake_made_throughout_needs_nothing_to_vouch_for_it():
    exercise = chain(SCALED, p="a + 5", r="b + 5", q="p + r", **WORK)
    assert status(exercise, "700,1300,2000,500,999", "q") == "follows"


@pytest.mark.parametrize(("work", "earned"), [("117,52", "follows"), ("117,", "unearned")])
def test_a_mistake_made_throughout_counts_as_one_slip(work, earned):
    exercise = chain(SCALED, p="a + 5", r="b + 5", s="a*b", q="p + r + s", **WORK)
    assert status(exercise, f"700,1300,555,2555,{work}", "q") == earned


def test_a_mistake_that_another_answer_contradicts_explains_nothing():
    exercise = chain(SCALED, p="a + 5", r="b + 5", q="3*p", **WORK)
    assert status(exercise, "700,18,2100,500,", "q") == "unearned"


def test_only_what_rounding_really_gives_is_right():
    """0.3 · 0.09 · 9 is 0.243, or 0.27 if the first product is rounded. The radius is 0.045."""
    exercise = chain(p="a + d", q="x*y*p", decimals=2)
    found = [status(exercise, f"9,{typed}", "q") for typed in ("0.23", "0.24", "0.27", "0.28")]
    assert found == ["wrong", "right", "right", "wrong"]


@pytest.mark.parametrize(
    ("written", "is_out"), [("1.95", True), ("1.96", False), ("2", False), ("2.01", True)]
)
def test_reach_allows_for_the_longer_value_behind_a_written_one(written, is_out):
    exercise = chain(p="w/(w + d)", q="6*p", decimals=2)
    work = exercise.rerun(Work(written={"p": Fraction("0.33"), "q": Fraction(written)}))
    vector = work.gather("both", "both", [work.steps["p"], work.steps["q"]])
    leeway = Leeway(exercise, work.steps)
    assert leeway.is_out_of_reach(work.steps["q"]) is is_out
    assert leeway.is_out_of_reach(vector) is is_out


def test_a_step_that_is_no_number_has_no_radius():
    exercise = chain(p="w/3")
    verdict = exercise.work.record("verdict", "verdict", "yes")
    assert Leeway(exercise, exercise.work.steps).radii(verdict) == [0]
