"""instructor/decisions.json: what people decided on the review page, in the form of overrides.

In memory a decision is a topic, such as ("blank", student, id), and a value, such as
{"answer": "2"}. A topic has one value or none, so to undo is to put the former value back.
A value's "on" names the work that the marker saw, and it counts only while that work is the same.
"""

import json
from collections import defaultdict
from collections.abc import Callable, Mapping
from copy import copy
from hashlib import sha256
from pathlib import Path
from typing import Any, NamedTuple

from generator.checker import read_numbers
from generator.errors import InputError
from generator.files.text import read_text
from generator.grading.entries import Entry

DECISIONS = "decisions.json"
NOTHING = ""  # as what a decision was made on
CHANGED = "The work has changed since this was decided. Decide again in review."
DISPUTED = "Markers differ. Choose in review, under Submissions."

Topic = tuple[str, ...]
Value = dict[str, Any]


class Listing(NamedTuple):
    """One list of the file."""

    about: str
    names: tuple[str, ...]  # the fields that name an entry's topic
    shapes: list[dict[str, Any]]  # the other fields that it may have, besides "on"


_PAPER = {"student": str, "code": str}
LISTS = {
    "answer": Listing("blank", ("student", "blank"), [{"answer": str}]),
    "mark": Listing("blank", ("student", "question"), [{"points": int | float, "reason": str}]),
    "release": Listing("release", ("student",), [{}]),
    "sheet": Listing("sheet", ("student",), [{"code": str}]),
    "extension": Listing("extension", ("student",), [{"due": str}]),
    "received": Listing("received", ("student",), [{"time": str}]),
    "owner": Listing("owner", ("file", "row"), [{"student": str}]),
    "alias": Listing("alias", ("written",), [{"student": str}]),
    "page": Listing("page", ("id",), [{}, _PAPER | {"page": int}, _PAPER | {"blank": str}]),
}


class TypedRow(NamedTuple):
    """One student's part of a file, as a decision on its owner names it."""

    topic: Topic
    on: str


def digest(work: object) -> str:
    return sha256(json.dumps(work).encode()).hexdigest()[:16]


def typed_row(entry: Entry) -> TypedRow:
    cells = [(cell.question, str(cell.text)) for cell in entry.answers if cell.text]
    topic = ("owner", "/".join(entry.path.absolute().parts[-2:]), str(entry.row))
    return TypedRow(topic, digest([entry.who, entry.arrival.text, cells]))


class Decisions:
    def __init__(self, path: Path, class_id: str) -> None:
        self.path = path
        self.values: dict[Topic, Value] = {}
        self.rivals: dict[Topic, list[Value]] = {}  # where markers differed
        self.class_id = class_id
        if path.exists():
            try:
                self._load(json.loads(read_text(path)), path)
            except (ValueError, TypeError, LookupError, AttributeError, RecursionError):
                raise InputError(
                    f"{path} is damaged, or is not a file that review wrote. "
                    "Restore it from a backup, or move it away."
                ) from None

    def _load(self, table: dict[str, Any], path: Path) -> None:
        if table.get("class", self.class_id) != self.class_id:
            raise InputError(f"{path} was made for other sheets than this key's. Move it away.")
        for name, (about, fields, _) in LISTS.items():
            for entry in table.get(name, []):
                value = dict(entry)
                self.values[about, *(str(value.pop(field)) for field in fields)] = value
        self.rivals = {tuple(one["topic"]): one["values"] for one in table.get("conflict", [])}
        disputed = ((topic, one) for topic, values in self.rivals.items() for one in values)
        if not all(_is_whole(*pair) for pair in (*self.values.items(), *disputed)):
            raise ValueError

    def table(self) -> dict[str, Any]:
        lists: dict[str, list[Any]] = defaultdict(list)
        for (about, *names), value in sorted(self.values.items()):
            name = about if about != "blank" else "answer" if "answer" in value else "mark"
            entry: Value = dict(zip(LISTS[name].names, names, strict=True)) | value
            if name == "owner":
                entry["row"] = int(names[1])
            lists[name].append(entry)
        return dict(lists)

    def as_bytes(self) -> bytes:
        """A line for each decision, so that version control shows what changed."""
        rivals = [{"topic": topic, "values": values} for topic, values in self.rivals.items()]
        parts = [f'"class": "{self.class_id}"']
        for name, entries in (self.table() | {"conflict": rivals}).items():
            lines = ",\n".join(json.dumps(entry) for entry in entries)
            parts += [f'"{name}": [\n{lines}\n]'] if entries else []
        return ("{" + ",\n".join(parts) + "}\n").encode()

    def change(self, changes: Mapping[Topic, Value | None]) -> None:
        for topic, value in changes.items():
            self.values.pop(topic, None)
            if value is not None:
                self.values[topic] = value

    def only(self, keep: Callable[[Topic], bool]) -> "Decisions":
        part = copy(self)
        part.values = {topic: value for topic, value in self.values.items() if keep(topic)}
        part.rivals = {}
        return part

    def sift(self, grounds: Callable[[Topic], list[str]]) -> tuple["Decisions", dict[Topic, str]]:
        """Those that stand, given the work's names today, and why some topics must wait.

        Any other that falls needs no waiting, since whatever it cured comes back.
        """
        fallen, waiting = set(), {}
        for topic, value in self.values.items():
            if "on" in value and (names := grounds(topic)) and value["on"] not in names:
                fallen.add(topic)
                has_turned_up = value == {"answer": "", "on": NOTHING}
                if topic[0] == "blank" and not has_turned_up:
                    waiting[topic] = CHANGED
        for topic, values in self.conflicts.items():
            if topic[0] in ("owner", "alias", "page"):  # whoever may get the work waits for it
                waiting |= {(topic[0], one["student"]): DISPUTED for one in values if one}
            else:
                waiting[topic] = DISPUTED
        return self.only(lambda topic: topic not in fallen), waiting

    def merge(self, other: "Decisions") -> int:
        """Where two markers differ, neither counts until one is chosen. Gives the number added."""
        disputed = ((topic, one) for topic, values in other.conflicts.items() for one in values)
        before = set(self.values)
        for topic, value in (*other.values.items(), *disputed):
            ours, rivals = self.values.get(topic), self.rivals.get(topic, [])
            if ours is not None and _agree(ours, value):
                if value.get("reason", "") not in ours.get("reason", ""):
                    ours["reason"] = f"{ours['reason']} {value['reason']}".strip()
            elif ours is None and not rivals:
                self.values[topic] = value
            elif not any(_agree(one, value) for one in rivals):
                is_listed = ours is None or ours in rivals
                self.rivals[topic] = [*rivals, *([] if is_listed else [self.values[topic]]), value]
                self.values.pop(topic, None)
        return len(self.values.keys() - before)

    @property
    def conflicts(self) -> dict[Topic, list[Value]]:
        return {topic: values for topic, values in self.rivals.items() if topic not in self.values}


def _is_whole(topic: Topic, value: Value) -> bool:
    texts = [*topic, value.get("on", ""), *(one for one in value.values() if isinstance(one, str))]
    "".join(texts).encode()  # which fails for anything but text
    fields = value.keys() - ({"on"} if topic[0] != "page" else set())
    return any(
        shape.keys() == fields and all(isinstance(value[name], shape[name]) for name in shape)
        for about, names, shapes in LISTS.values()
        if (about, len(names)) == (topic[0], len(topic) - 1)
        for shape in shapes
    )


def _agree(one: Value, other: Value) -> bool:
    """One number may be typed in two ways, and equal points may have two comments."""

    def substance(value: Value) -> Value:
        text = value.get("answer", "")
        answer = read_numbers(text, evaluated=True) or text
        return value | {"answer": answer, "on": None, "reason": None}

    return substance(one) == substance(other)
