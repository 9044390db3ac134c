"""key.json: the record of what each student was given. docs/key.md describes the format."""

import json
import os
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any

from pydantic import BaseModel, ConfigDict, Field

from generator.documents import Templates
from generator.errors import InputError
from generator.exercises.exercise import Exercise
from generator.exercises.registry import Registry
from generator.files.settings import validate
from generator.files.text import read_text
from generator.sheets.sheet_file import Heading, Task
from generator.wording import current_templates, templates

FORMAT = 1
MAX_KEY_BYTES = 1_000_000_000
_STATE_RULES = ("parts/convention.md", "parts/network.md")


class _Blank(BaseModel):
    id: str
    kind: str
    expected: str
    decimals: int | None = Field(ge=0, le=20)
    step: str


class _Record(BaseModel):
    """The shape of what `Exercise.record` gives."""

    type: str
    points: float = Field(ge=0, le=10_000)
    options: dict[str, Any]
    problem: dict[str, Any]
    blanks: list[_Blank] = Field(min_length=1)


class Sheet(BaseModel):
    """One student's sheet, or with no roster one version."""

    model_config = ConfigDict(extra="allow", defer_build=True)

    student: str
    code: str = ""
    name: str = ""
    email: str = ""
    login: str = ""
    canvas_id: str = ""
    section: str = ""
    file: str = ""  # the stem of its files' names
    version: str = ""  # set where students share problems
    rerolls: int = 0
    dropped: bool = False
    large_print: bool = False
    tagged: bool = False  # for a screen reader
    exercises: list[dict[str, Any]] = []

    def as_json(self, left_out: dict[str, Any]) -> str:
        """Without the settings that few students have, unless this one does."""
        unused = {name: True for name in ("large_print", "tagged") if not getattr(self, name)}
        return self.model_dump_json(exclude=left_out | unused)


class Key(BaseModel):
    model_config = ConfigDict(extra="allow", defer_build=True)

    format: int
    seed: str
    heading: Heading
    tasks: list[Task]
    has_roster: bool
    versions: int | None = None
    formats: list[str] = []
    templates: str | None = None  # these paths start from the key's folder
    plugins: list[str] = []
    withdrawn: list[str] = []  # the codes of the sheets that --redraw replaced
    canvas_maxima: dict[str, str] = {}  # of the assignments in the roster, by their headings
    sheets: list[Sheet] = []
    retired: list[Sheet] = []  # replaced by --reroll

    @property
    def current(self) -> list[Sheet]:
        return [sheet for sheet in self.sheets if not sheet.dropped]

    def as_bytes(self) -> bytes:
        """JSON with one line for each sheet. An image is stored once, with its task."""
        bulky = {at: {"options": set(_bulky(task))} for at, task in enumerate(self.tasks)}
        left_out = {"exercises": bulky} if any(map(_bulky, self.tasks)) else {}
        apart = {"sheets", "retired", *["canvas_maxima"] * (not self.canvas_maxima)}
        parts = [json.dumps(self.model_dump(mode="json", exclude=apart))[:-1]]
        for name, sheets in (("sheets", self.sheets), ("retired", self.retired)):
            lines = ",\n".join(sheet.as_json(left_out) for sheet in sheets)
            parts.append(f'"{name}": [\n{lines}\n]')
        return (",\n".join(parts) + "}\n").encode()


@dataclass(frozen=True)
class Context:
    """All that is needed, beside a sheet's record, to write or mark it. Workers get a copy."""

    source: Path  # named in errors
    heading: Heading
    has_roster: bool
    templates: Path | None
    plugins: tuple[Path, ...]

    def __post_init__(self) -> None:
        current_templates(self.templates)  # a job makes one context, as it starts

    @classmethod
    def of(cls, key: Key, path: Path) -> "Context":
        def beside(name: str) -> Path:
            return Path(os.path.normpath(path.resolve().parent / name))

        own = beside(key.templates) if key.templates else None
        return cls(path, key.heading, key.has_roster, own, tuple(map(beside, key.plugins)))

    @property
    def question_templates(self) -> Templates:
        """The templates for questions, which in a closed-book exam keep the rules back."""
        if not self.heading.closed_book:
            return templates(self.templates)
        for own in (self.templates / name for name in _STATE_RULES) if self.templates else ():
            if own.is_file() and b"closed_book" not in own.read_bytes():
                raise InputError(
                    f"{own} takes no notice of closed_book, so it would print the rules. "
                    "Copy the shipped template afresh, and make your changes again."
                )
        return templates(self.templates, closed_book=True)

    def exercises(self, sheet: Sheet) -> list[Exercise]:
        return self.restored(sheet.code, dict(enumerate(sheet.exercises, 1)))

    def restored(self, code: str, records: dict[int, dict[str, Any]]) -> list[Exercise]:
        """Some of a sheet's exercises, from their records by number."""
        registry, place = Registry(self.plugins), f"{self.source}, sheet {code}"
        try:
            return [registry.restore(record, n) for n, record in records.items()]
        except InputError as error:
            raise InputError(f"{place}: {error}") from None
        except (KeyError, TypeError, ValueError) as error:
            raise InputError(f"{place}: the record is damaged ({error}). {_RESTORE}") from None


_RESTORE = "Give the key.json that build wrote, or restore it from a backup."


def _bulky(task: Task) -> dict[str, Any]:
    return {"image": task.options["image"]} if task.options.get("image") else {}


def shared(table: dict[str, Any]) -> dict[str, Any]:
    """One object for all equal blanks, of which a class has very many. They are never changed."""
    return _blank(*table.items()) if "expected" in table and "step" in table else table


@lru_cache(maxsize=20_000)
def _blank(*items: tuple[str, Any]) -> dict[str, Any]:
    return dict(items)


def read_key(path: Path) -> Key:
    try:
        table = json.loads(read_text(path, MAX_KEY_BYTES), object_hook=shared)
    except (ValueError, TypeError, RecursionError) as error:
        raise InputError(f"{path} is not a whole key: {error}. {_RESTORE}") from None
    if not isinstance(table, dict) or not isinstance(table.get("format"), int):
        raise InputError(f"{path} is not a key. {_RESTORE}")
    if table["format"] != FORMAT:
        raise InputError(
            f"{path} is in format {table['format']}, and this release reads format {FORMAT}. "
            "Upgrade Neuron Workbook."
        )
    try:
        key = validate(Key, table, path)
        for sheet in key.sheets + key.retired:
            if len(sheet.exercises) != len(key.tasks):
                raise InputError(f"{path}: sheet {sheet.code} lacks an exercise.")
            for record, task in zip(sheet.exercises, key.tasks, strict=True):
                validate(_Record, record, f"{path}, sheet {sheet.code}")
                record["options"] |= _bulky(task)
        if not key.current:
            raise InputError(f"{path} has no sheets.")
    except InputError as error:
        raise InputError(f"{error} {_RESTORE}") from None
    return key


def folder_beside(key_path: Path, name: str) -> Path:
    """Where results go by default: beside instructor/, or beside a key that was moved out of it."""
    folder = key_path.parent
    return (folder.parent if folder.name == "instructor" else folder) / name


def path_from(key_path: Path, target: Path) -> str:
    """A path that still holds when the folder around both files is moved."""
    folder = key_path.resolve().parent
    same_drive = folder.anchor == target.anchor
    return (Path(os.path.relpath(target, folder)) if same_drive else target).as_posix()
