"""What lies behind a wrong option or a planted error: known mistakes, one-off slips, or both."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import takewhile
from random import Random
from typing import Any, NamedTuple

from derivations.algebra.steps import Step
from generator.exercises.base import Blank
from generator.exercises.exercise import Exercise
from generator.printing.numbers import to_decimal
from generator.training.slips import Slip, slips_of
from generator.training.work import Work

AND = " + "
TRIES = 4  # at each place


class Cause(NamedTuple):
    mistake: str | None = None  # or two, joined by AND
    slips: tuple[Slip, ...] = ()

    @classmethod
    def read(cls, stored: Any) -> "Cause":
        if not isinstance(stored, dict):
            return cls(stored)
        slips = (Slip(**one | {"value": Fraction(one["value"])}) for one in stored.get("slips", ()))
        return cls(stored["mistake"], tuple(slips))

    def stored(self) -> Any:
        """The key holds a slip's value, so no later way of finding slips can change a sheet."""
        slips = [
            {"step": s.step, "kind": s.kind, "value": str(s.value), "part": s.part}
            for s in self.slips
        ]
        return {"mistake": self.mistake, "slips": slips} if slips else self.mistake

    @property
    def mistakes(self) -> list[str]:
        return self.mistake.split(AND) if self.mistake else []

    @property
    def name(self) -> str:
        slips = (f"{slip.kind} slip: {slip.step} = {float(slip.value):.12g}" for slip in self.slips)
        return AND.join([*self.mistakes, *slips])

    def run(self, exercise: Exercise) -> dict[str, Step]:
        """The type's own steps, as a student who goes wrong in this way would have them."""
        mistake, written = self.mistake, {slip.step: slip.value for slip in self.slips}
        if len(self.mistakes) == 2 and not exercise.kind.makes_pairs:
            # The first mistake's steps as far as the second one, which carries on from them.
            early, late = (exercise.own_steps(Work(one)) for one in self.mistakes)
            before = takewhile(
                lambda name: (
                    name in early.keys() & late and late[name].value == exercise.answers[name]
                ),
                exercise.answers,
            )
            mistake, written = (
                self.mistakes[1],
                {name: early[name].value for name in before} | written,
            )
        return exercise.own_steps(Work(mistake, written))

    def and_a_slip(
        self, steps: dict[str, Step], places: Sequence[str], rng: Random
    ) -> Iterator["Cause"]:
        """This cause with one more slip, at each of `places` in turn. `steps` is its run."""
        order = list(steps)
        done = max((order.index(slip.step) for slip in self.slips), default=-1)
        later = [name for name in order[done + 1 :] if name in places]
        for name in rng.sample(later, len(later)) * TRIES:
            by_kind = defaultdict(list)
            for slip in slips_of(steps[name]):
                by_kind[slip.kind].append(slip)
            if by_kind and "case" not in by_kind:
                by_kind["digit"] = _one_digit_off(steps[name])
            if by_kind:
                slip = rng.choice(
                    by_kind[rng.choice(["case"] if "case" in by_kind else list(by_kind))]
                )
                yield Cause(self.mistake, (*self.slips, slip))


def _one_digit_off(step: Step) -> list[Slip]:
    """The first digit that is not 0, one up or one down."""
    value = Fraction(step.result)
    unit = Fraction(10) ** to_decimal(value, 20).adjusted()
    return [Slip(step.name, "digit", value + by) for by in (unit, -unit)]


def slip_places(exercise: Exercise, blanks: Sequence[Blank]) -> list[str]:
    """The steps behind these blanks in which a slip could be named."""
    steps = exercise.work.steps
    needed = {blank.step for blank in blanks}
    for name, step in reversed(steps.items()):
        if name in needed:
            needed |= (
                exercise.answers.keys() if step.is_bare else {one.name for one in step.sources}
            )
    return [
        name
        for name, step in steps.items()
        if name in needed
        and ((step.formula and step.label) or (not step.sources and name in exercise.answers))
    ]
