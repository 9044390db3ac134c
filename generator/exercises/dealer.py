"""Draw problems that are worth handing out: telling, equally hard and all different."""

from collections import Counter
from collections.abc import Callable, Collection, Hashable, Iterator
from dataclasses import dataclass
from itertools import islice
from numbers import Number
from random import Random
from typing import Any

from generator.errors import InputError
from generator.exercises.base import ExerciseType, Options
from generator.exercises.exercise import Exercise
from generator.exercises.forms import FORMS
from generator.files.settings import validate
from generator.problems.conventions import Styled

SAMPLE = 60  # suitable problems looked at to learn what the options allow
LONGER_SAMPLE = 300  # and how many if none of those shows every mistake
QUICK_SAMPLE = 10  # and how many for one problem on its own, or if they are all alike
PATIENCE = 3_000  # unsuitable draws in a row after which the options count as impossible
FAIR_TRIES = 5
REPEATS = 1_000  # known problems drawn in a row after which there count as being no others


@dataclass(frozen=True)
class Standard:
    """What every student's problem must meet. A sample of the possible problems sets it."""

    effort: Hashable
    hidden_mistakes: int
    outcomes: tuple[Hashable, ...]


def _is_plain(value: Hashable) -> bool:
    """Whether a copy in another process is sure to equal it. One of a plugin's class is not."""
    if isinstance(value, tuple | frozenset):
        return all(map(_is_plain, value))
    return value is None or isinstance(value, str | Number)


def _enough_alike(kind: ExerciseType) -> int:
    """So many problems in a row settle the standard, if they are alike and hide no mistake."""
    if type(kind).outcome is not ExerciseType.outcome:
        return LONGER_SAMPLE  # a rare outcome must have its chance to show
    return 1 if type(kind).effort is ExerciseType.effort else QUICK_SAMPLE


class Dealer:
    """Deals one exercise of a sheet."""

    def __init__(
        self,
        kind: ExerciseType,
        options: Options,
        style: Styled,
        number: int,
        standard: Standard | None = None,
    ) -> None:
        self.kind, self.options, self.number = kind, options, number
        self.style = {"convention": kind.adapt(style.convention), "notation": style.notation}
        self.standard = standard
        self.dealt: Counter[str] = Counter()  # how many students hold each problem
        self._pool: dict[str, Any] = {}  # the problems met so far that reach the standard
        self._exhausted = False

    def calibrate(self) -> Standard:
        """Find the most telling problems that are common enough to deal, the same on every run."""
        if self.options.problem is not None:
            self._fixed(Random(0))
            return Standard(None, 0, ())
        sample = self._sample()
        fewest = min(hidden for hidden, _, _ in sample)
        best = [entry for entry in sample if entry[0] == fewest]
        effort = Counter(entry[1] for entry in best).most_common(1)[0][0]
        outcomes = tuple({e[2]: 0 for e in best if e[1] == effort})
        if not _is_plain((effort, outcomes)):
            raise InputError("effort and outcome must give numbers, strings or tuples of those")
        return Standard(effort, fewest, outcomes)

    def _sample(self) -> list[tuple[int, Hashable, Hashable]]:
        """The hidden mistakes, effort and outcome of each of some suitable problems."""
        sample: list[tuple[int, Hashable, Hashable]] = []
        enough = _enough_alike(self.kind)

        def is_like_another(one: Exercise) -> bool:
            return (0, self._effort(one), self._outcome(one)) in sample

        suitable = self._suitable(Random(self.kind.name), is_like_another)
        for exercise in islice(suitable, LONGER_SAMPLE):
            hidden = self._hidden(exercise, len(self.kind.mistakes(exercise.problem)))
            sample.append((hidden, self._effort(exercise), self._outcome(exercise)))
            is_settled = not hidden and sample[-enough:] == [sample[-1]] * enough
            if is_settled or (len(sample) == SAMPLE and sum(not one[0] for one in sample) >= 3):
                break
        return sample

    def deal(self, rng: Random, avoid: Collection[str] = ()) -> Exercise:
        """A problem that nobody holds, or else one that fewest do. The caller updates `dealt`."""
        if self.options.problem is not None:
            return self._fixed(rng)
        self.standard = standard = self.standard or self.calibrate()
        wanted, repeats = rng.choice(standard.outcomes), 0
        candidates = self._suitable(rng, lambda one: self._effort(one) != standard.effort)
        while not self._exhausted:
            exercise = next(candidates)
            identity = self.kind.identity(exercise.problem)
            if identity in self._pool:
                repeats += 1
                self._exhausted = repeats > min(REPEATS, 20 + 10 * len(self._pool))
            elif self._meets(exercise, standard):
                self._pool[identity], repeats = exercise.problem, 0
            else:
                continue
            is_free = not self.dealt[identity] and identity not in avoid
            if is_free and self._outcome(exercise) == wanted:
                return exercise
        order = rng.sample(sorted(self._pool), len(self._pool))
        least = min(order, key=lambda identity: (identity in avoid, self.dealt[identity]))
        return self._planted_in(self._pool[least], rng)

    def deal_alone(self, rng: Random) -> Exercise:
        """A problem that shows nearly every mistake. No class must match it, so none is sampled."""
        seen = []
        for exercise in islice(self._suitable(rng), QUICK_SAMPLE):
            seen.append((self._hidden(exercise, len(exercise.mistakes)), exercise))
            if seen[-1][0] <= 1:
                break
        return min(seen, key=lambda entry: entry[0])[1]

    def _fixed(self, rng: Random) -> Exercise:
        fields = self.kind.given(self.options) | self.style | (self.options.problem or {})
        problem = validate(self.kind.Problem, fields, "problem")
        self.kind.check_fixed(problem, self.options)
        return self._planted_in(problem, rng)

    def _planted_in(self, problem: Any, rng: Random) -> Exercise:
        exercise = FORMS[self.options.form](self.kind, self.options, problem, self.number)
        exercise.check_steps()
        for attempt in range(100):  # this problem must do, even if its options are not the fairest
            if exercise.plant_mistakes(rng) or (attempt > FAIR_TRIES and exercise.planted):
                return exercise
        raise self._impossible()

    def _suitable(
        self, rng: Random, is_spare: Callable[[Exercise], bool] = lambda _: False
    ) -> Iterator[Exercise]:
        """Planting takes many runs, so it is left out where the caller has no use for it."""
        kind, options, failures = self.kind, self.options, 0
        known = kind.given(options) | self.style
        while (failures := failures + 1) < PATIENCE:
            fields = kind.draw(rng, options, self.style["convention"])  # type: ignore[arg-type]
            if fields is None:
                continue
            problem = validate(kind.Problem, known | fields, "")
            exercise = FORMS[options.form](kind, options, problem, self.number)
            if self.standard is None:
                exercise.check_steps()
            if kind.suitable(problem, options, exercise.solution) and (
                is_spare(exercise) or exercise.plant_mistakes(rng)
            ):
                failures = 0
                yield exercise
        raise self._impossible()

    def _impossible(self) -> InputError:
        chosen = sorted(self.options.model_fields_set - {"points"}) or ["the convention"]
        chosen = ["form"] if self.options.form != "blanks" and len(chosen) > 3 else chosen
        return InputError(f"no good problem fits these options; relax {' or '.join(chosen)}")

    def _meets(self, exercise: Exercise, standard: Standard) -> bool:
        allowed = standard.hidden_mistakes
        same_effort = self._effort(exercise) == standard.effort
        return same_effort and self._hidden(exercise, allowed) <= allowed

    def _effort(self, exercise: Exercise) -> Hashable:
        return self.kind.effort(exercise.problem, exercise.solution)

    def _outcome(self, exercise: Exercise) -> Hashable:
        return self.kind.outcome(exercise.problem, exercise.solution)

    def _hidden(self, exercise: Exercise, allowed: int) -> int:
        """How many mistakes change no answer, counting no further than one past `allowed`."""
        if self.options.form != "blanks":  # the other forms choose their own mistakes
            return 0
        hidden = 0
        for mistake in exercise.mistakes:
            hidden += not exercise.reveals(mistake)
            if hidden > allowed:
                break
        return hidden
