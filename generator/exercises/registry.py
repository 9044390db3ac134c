"""Find exercise types by name: ours, and those in an instructor's own Python file."""

import inspect
import pkgutil
import runpy
from collections.abc import Iterable, Mapping
from dataclasses import replace
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import Any

from generator.errors import PLUGIN, InputError, blaming_plugins, suggest
from generator.exercises import types
from generator.exercises.base import ExerciseType
from generator.exercises.exercise import Exercise
from generator.exercises.forms import FORMS, MultipleChoice
from generator.exercises.kinds import kind_of
from generator.exercises.question_files import base_of, shipped_files, type_from_file
from generator.files.settings import validate


class Registry:
    """The module `types/adaline_step.py` holds the type `adaline-step`, and loads on first use."""

    def __init__(self, plugins: Iterable[Path] = ()) -> None:
        self.own = {kind.name: kind for path in plugins for kind in _load_plugin(path)}
        self.names = sorted({*_shipped_names(), *self.own})

    def __getitem__(self, name: str) -> ExerciseType:
        if name not in self.own:  # ours may be typed as "Adaline step" too
            name = "-".join(name.lower().replace("_", " ").split())
        if name not in self.names:
            raise InputError(f"there is no exercise type '{name}'. {suggest(name, self.names)}")
        return self.own.get(name) or _load_shipped(name)

    def restore(self, record: Mapping[str, Any], number: int) -> Exercise:
        """The exercise that a key records, with the blanks exactly as they were issued."""
        kind = self[record["type"]]
        place = f"exercise {number}"
        options = validate(kind.Options, {**record["options"], "points": record["points"]}, place)
        problem = validate(kind.Problem, record["problem"], place)
        exercise = FORMS[options.form](kind, options, problem, number, record.get("twist"))
        if isinstance(exercise, MultipleChoice):
            shown = record.get("finals") or [b.step for b in exercise.own_blanks if b.final]
            exercise.finals = [blank for blank in exercise.own_blanks if blank.step in shown]
        blanks = {blank.step: blank for blank in exercise.asked()}
        exercise.blanks = []
        for issued in record["blanks"]:
            if issued["step"] not in blanks:
                raise InputError(f"{place}: {kind.name} has no blank {issued['id']} any more.")
            blank = blanks[issued["step"]]
            blank.id, blank.expected = issued["id"], issued["expected"]
            blank.decimals = issued["decimals"]
            if not kind_of(blank).still_holds(blank, exercise.results[blank.step]):
                raise _changed(exercise, blank.expected, blank.id)
            exercise.blanks.append(blank)
        _check_right_option(exercise, record.get("finals", {}))
        return exercise


def _check_right_option(exercise: Exercise, issued: Mapping[str, str]) -> None:
    """A multiple choice's right option must still hold the values that were printed in it."""
    blanks = {blank.step: blank for blank in exercise.own_blanks}
    for step, expected in issued.items():
        if step in blanks:
            final = replace(blanks[step], expected=expected, decimals=exercise.decimals)
            if kind_of(final).still_holds(final, exercise.answers[step]):
                continue
        raise _changed(exercise, expected, "the right option")


def _changed(exercise: Exercise, expected: str, what: str) -> InputError:
    return InputError(
        f"exercise {exercise.number}: {exercise.kind.name} no longer gives {expected} for {what}. "
        "Put back the plugin or the key as it was when the sheets were issued."
    )


def _types_in(namespace: Mapping[str, Any], module: str) -> list[ExerciseType]:
    return [
        value()
        for value in namespace.values()
        if inspect.isclass(value)
        and issubclass(value, ExerciseType)
        and value.__module__ == module
        and "name" in vars(value)
    ]


@cache
def _shipped_names() -> list[str]:
    modules = [module.name.replace("_", "-") for module in pkgutil.iter_modules(types.__path__)]
    return [*modules, *shipped_files()]


@cache
def _load_shipped(name: str) -> ExerciseType:
    if base := base_of(name):
        return type_from_file(name, _load_shipped(base))
    module = import_module(f"{types.__name__}.{name.replace('-', '_')}")
    (kind,) = _types_in(vars(module), module.__name__)
    return kind


def _load_plugin(path: Path) -> list[ExerciseType]:
    if not path.is_file():
        raise InputError(f"{path}: there is no such plugin file. Put it back, or correct the path.")
    return _run_plugin(path, path.read_bytes())


@cache
def _run_plugin(path: Path, source: bytes) -> list[ExerciseType]:
    """`source` keys the cache, so that an edited plugin is run again."""
    try:
        with blaming_plugins():
            kinds = _types_in(runpy.run_path(str(path), run_name=PLUGIN), PLUGIN)
    except InputError:
        raise
    except Exception as error:  # such as bad syntax, where no line of the plugin was running
        raise InputError(f"{path}: {error}. Correct the plugin.") from None
    if not kinds:
        raise InputError(f"{path}: this defines no ExerciseType with a name. Add one.")
    for kind in kinds:
        _check_shape(kind, f"{path}: {type(kind).__name__}")
    return kinds


def _check_shape(kind: ExerciseType, place: str) -> None:
    """Slips that would otherwise fail in our code, far from the line that is at fault."""
    if not hasattr(kind, "Problem"):
        raise InputError(f"{place} has no Problem. Set it to the class of what the key stores.")
    for name, method in inspect.getmembers(ExerciseType, inspect.isfunction):
        _, *wanted = inspect.signature(method).parameters
        try:
            inspect.signature(getattr(kind, name)).bind(*wanted)
        except TypeError:
            cure = f"Define it as {name}({', '.join(['self', *wanted])})."
            raise InputError(f"{place}.{name} has the wrong parameters. {cure}") from None
