"""Types that are shipped as a file in templates/questions: another type, with its keys set."""

from functools import cache
from typing import Any

from generator.exercises.base import ExerciseType
from generator.files.settings import read_toml
from generator.resources import SHIPPED

FOLDER = SHIPPED / "questions"
_LEVELS = ("easy", "medium", "hard")


def shipped_files() -> list[str]:
    return [file.stem for file in FOLDER.glob("*.toml")]


@cache
def _table(name: str) -> dict[str, Any]:
    return read_toml(FOLDER / f"{name}.toml")


def base_of(name: str) -> str | None:
    """The other type whose keys this one's file sets, if it is such a type."""
    base = _table(name)["type"] if name in shipped_files() else name
    return None if base == name else base


def shipped_keys(name: str, difficulty: object = "medium") -> dict[str, Any]:
    """A table such as [hard] changes some keys, or some entries of a table of them."""
    keys = {k: v for k, v in _table(name).items() if k not in ("type", "description", *_LEVELS)}
    for key, value in _table(name).get(difficulty if difficulty in _LEVELS else "", {}).items():
        keys[key] = keys.get(key, {}) | value if isinstance(value, dict) else value
    return keys


def type_from_file(name: str, base: ExerciseType) -> ExerciseType:
    """A sheet's own keys come before the file's, and the key stores them all."""

    def prepare(cls: Any, table: dict[str, Any]) -> dict[str, Any]:
        return base.Options.prepare(shipped_keys(name, table.get("difficulty")) | table)

    options = type(
        "Options", (base.Options,), {"prepare": classmethod(prepare), "__module__": __name__}
    )
    own = {"name": name, "Options": options, "template": base.template}
    own["has_levels"] = "hard" in _table(name)
    return type(name, (type(base),), own | {"__doc__": _table(name)["description"]})()
