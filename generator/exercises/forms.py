"""Two more ways to set any exercise, both made from how its solution can go wrong."""

from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from functools import cached_property, reduce
from itertools import combinations, islice
from random import Random
from typing import Any

from derivations.algebra.steps import Step
from generator.errors import InputError
from generator.exercises.base import Blank
from generator.exercises.causes import AND, Cause, slip_places
from generator.exercises.exercise import Exercise, numbers_in
from generator.exercises.kinds import as_typed, displayed, kind_of
from generator.printing.words import say
from generator.training.work import Work
from generator.verify.compare import confirm, require

WRONG_OPTIONS = 3  # or one fewer, for a plugin with few mistakes and no formulas to slip in
MOST_MISTAKES = 7  # of those that are tried as options
ENOUGH_CAUSES = 18  # to choose the options from
MOST_OFFERS = 150  # sets of options that are compared
FAIR_EDGE = 0.15  # a problem on which a guess gains more is seldom dealt
LARGEST = 10**6


class MultipleChoice(Exercise):
    """`planted` has the stored cause of each option, with None for the right one."""

    @cached_property
    def finals(self) -> list[Blank]:
        """What the options give. A key's own list replaces this."""
        chosen = self.kind.choice_steps(self.problem)
        return [b for b in self.own_blanks if (b.step in chosen if chosen else b.final)]

    def check_steps(self) -> None:
        super().check_steps()
        if not (self.finals or self.kind.has_table) and self.kind.mistakes(self.problem):
            raise InputError("a choice asks for the blanks with final=True; mark at least one")
        if not self.finals or any(blank.open for blank in self.finals):
            raise InputError('this type cannot be set as form = "choice"; remove that option')

    def outcome(self, steps: dict[str, Step]) -> list[Any]:
        found = (steps.get(blank.step) for blank in self.finals)
        return [one and (tuple(e.value for e in one.entries) or one.value) for one in found]

    def _is_plausible(self, outcome: Sequence[Any]) -> bool:
        """An option that is vast, or a length below zero, would be seen through at once."""
        for blank, value in zip(self.finals, outcome, strict=True):
            formula = self.work.steps[blank.step].formula
            least = 0 if formula and formula.expr.is_nonnegative else -LARGEST
            if value is None or not all(least <= one < LARGEST for one in numbers_in(value)):
                return False
        return True

    def plant_mistakes(self, rng: Random) -> bool:
        runs, outcomes = {Cause(): self.work.steps}, [self.outcome(self.work.steps)]
        places = slip_places(self, self.finals)

        def is_new(cause: Cause) -> bool:
            outcome = self.outcome(steps := cause.run(self))
            if not self._is_plausible(outcome):
                return False
            if is_different := all(any(map(self.differ, outcome, other)) for other in outcomes):
                runs[cause] = steps
                outcomes.append(outcome)
            return is_different

        def slips_after(cause: Cause, most: int = WRONG_OPTIONS) -> list[Cause]:
            tries = islice(cause.and_a_slip(runs[cause], places, rng), 2 * most)
            return list(islice(filter(is_new, tries), most))

        names = list(self.kind.mistakes(self.problem))
        names += [AND.join(pair) for pair in self.kind.mistake_pairs if set(pair) <= set(names)]
        mistaken = filter(is_new, map(Cause, rng.sample(names, len(names))))
        list(islice(mistaken, MOST_MISTAKES))
        slips_after(Cause(), 2 * WRONG_OPTIONS)
        # A wrong result with slips of its own round it looks as central as the right one does.
        centres = rng.sample(list(runs)[1:], min(2, len(runs) - 1))
        clusters = [[centre, *slips_after(centre)] for centre in centres]
        list(islice(mistaken, max(0, ENOUGH_CAUSES - len(runs))))  # where slips give few
        causes = list(runs)
        has_formulas = any(step.formula for step in self.work.steps.values())
        wanted = WRONG_OPTIONS - (not has_formulas and len(names) <= WRONG_OPTIONS)
        offers = list(combinations(range(1, len(causes)), wanted))
        offers = rng.sample(offers, min(len(offers), MOST_OFFERS))
        offers += [
            offer for one in clusters for offer in combinations(map(causes.index, one), wanted)
        ]
        if not offers:
            return False
        from generator.exercises.guessing import best_disguise  # NumPy takes a while to import

        known = [bool(cause.mistake and not cause.slips) for cause in causes]
        offer, edge = best_disguise(
            outcomes, offers, known, list(map(self._printed, outcomes)), rng
        )
        self.planted = [causes[place].stored() for place in rng.sample([0, *offer], wanted + 1)]
        return edge <= FAIR_EDGE or rng.random() < (FAIR_EDGE / edge) ** 4

    @cached_property
    def causes(self) -> dict[str, Cause]:
        """By name, in the order of the options. The right one's name is empty."""
        return {cause.name: cause for cause in map(Cause.read, self.planted)}

    def _printed(self, outcome: Sequence[Any]) -> str:
        pairs = zip(self.finals, outcome, strict=True)
        return ", &nbsp;".join(displayed(*pair, self.decimals) for pair in pairs)

    @cached_property
    def choices(self) -> list[str]:
        runs = (one.run(self) if name else self.work.steps for name, one in self.causes.items())
        return [self._printed(self.outcome(steps)) for steps in runs]

    def record(self) -> dict[str, Any]:
        """The right letter alone would not show that the type's answer has changed since."""
        finals = {blank.step: as_typed(blank, self.answers[blank.step]) for blank in self.finals}
        return super().record() | {"finals": finals}

    def verify(self) -> None:
        super().verify()
        require("the options all differ", len(set(self.choices)) == len(self.planted))

    def asked(self) -> list[Blank]:
        labels = (blank.label for blank in self.finals)
        label = reduce(lambda first, rest: say("labels.several", first=first, rest=rest), labels)
        return [Blank("choice", label, "choice", choices=self.choices)]

    @property
    def mistakes(self) -> Sequence[str]:
        return list(filter(None, self.causes))

    def run_on(self, work: Work) -> None:
        work.step("choice", self.choices[list(self.causes).index(work.mistake or "")])


class FindTheError(Exercise):
    """`planted` names one step and the cause of its wrong value. Later steps follow from it."""

    def check_steps(self) -> None:
        super().check_steps()
        numbers = [
            blank for blank in self.own_blanks if kind_of(blank).is_numeric and not blank.open
        ]
        if not self.kind.is_trace and (len(numbers) < 2 or numbers != self.own_blanks):
            raise InputError(
                'form = "find-error" needs steps that are numbers; choose another form'
            )

    def place(self, blank: Blank) -> str:
        """The number by which the sheet knows the step that holds a blank."""
        return blank.group if self.kind.is_trace else str(self.own_blanks.index(blank) + 1)

    def _first_change(self, start: int, cause: Cause) -> tuple[Blank, Any] | None:
        """The first value that the cause changes, if it is first at work in this blank."""
        written = {blank.step: self.answers[blank.step] for blank in self.own_blanks[:start]}
        written |= {slip.step: slip.value for slip in cause.slips}
        steps = self.own_steps(Work(cause.mistake, written))
        for blank in (blank for blank in self.own_blanks[start:] if blank.step in steps):
            value = tuple(one.value for one in steps[blank.step].entries) or steps[blank.step].value
            if self.differ(value, self.answers[blank.step]):
                return (blank, value) if self.place(blank).isdigit() else None
        return None

    def plant_mistakes(self, rng: Random) -> bool:
        mistakes = self.kind.mistakes(self.problem)
        start, cause = rng.randrange(len(self.own_blanks)), Cause(rng.choice(mistakes or [None]))
        if rng.randrange(WRONG_OPTIONS) >= len(mistakes):  # too few of them to vary the place
            start, cause = (
                0,
                next(
                    Cause().and_a_slip(self.work.steps, slip_places(self, self.own_blanks), rng),
                    cause,
                ),
            )
        if not (change := cause.name and self._first_change(start, cause)):
            return False
        stored = cause.stored() if cause.slips else {"mistake": cause.mistake}
        if (
            not self.answers.keys()
            <= self.own_steps(Work(written={change[0].step: change[1]})).keys()
        ):
            return False  # the later steps cannot be worked out from it
        self.planted = {"step": change[0].step, **stored}
        return True

    @cached_property
    def causes(self) -> dict[str, Cause]:
        cause = Cause.read(self.planted)
        return {cause.name: cause}

    @cached_property
    def wrong(self) -> Blank:
        blank = next(blank for blank in self.own_blanks if blank.step == self.planted["step"])
        return replace(blank, group=self.place(blank))

    @cached_property
    def shown(self) -> dict[str, Any]:
        """The flawed solution that the student reads."""
        start = list(self.answers).index(self.wrong.step)
        change = self._first_change(start, *self.causes.values())
        assert change
        steps = self.own_steps(Work(written={self.wrong.step: change[1]}))
        return {name: step.value for name, step in steps.items()}

    def verify(self) -> None:
        super().verify()
        changed = (name for name, right in self.answers.items() if self.shown[name] != right)
        confirm("the first wrong step", self.wrong.step, next(changed, None))

    def asked(self) -> list[Blank]:
        return [
            Blank("place", say("labels.place"), final=True),
            Blank("correction", say("labels.correction"), self.wrong.kind),
        ]

    @property
    def mistakes(self) -> Sequence[str]:
        return ()

    def run_on(self, work: Work) -> None:
        work.record("place", say("labels.place"), Fraction(self.wrong.group))
        work.record("correction", self.wrong.label, self.answers[self.wrong.step])


FORMS = {"blanks": Exercise, "choice": MultipleChoice, "find-error": FindTheError}
