"""One class under review: its key, its answers and the decisions so far."""

import shlex
from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from functools import lru_cache
from pathlib import Path

from pydantic import BaseModel, ValidationError

from generator.errors import InputError
from generator.files.output import OutputFolder
from generator.files.text import read_bytes, read_text
from generator.grading import overrides
from generator.grading.collecting import collect
from generator.grading.decisions import DECISIONS, Decisions, Topic, Value
from generator.grading.run import SOURCES
from generator.review.decisions import editing, placed_by, read
from generator.review.queue import Queue, draw_up
from generator.scanning import run as scanning
from generator.scanning.records import PAGES, READINGS
from generator.sheets.key import Context, folder_beside, read_key
from generator.sheets.page_codes import class_id


class Sources(BaseModel):
    """What `grade` is given."""

    answers: list[Path] = []
    marks: list[Path] = []
    overrides: Path | None = None
    encoding: str | None = None


class Desk:
    def __init__(self, key_path: Path, answers: Sequence[Path] = ()) -> None:
        self.key_path, self.key = key_path, read_key(key_path)
        self.context, self._class = Context.of(self.key, key_path), class_id(self.key)
        self.sources = _last_graded(key_path)
        self.sources.answers = list(answers) or self.sources.answers
        self._own = self.sources.overrides or key_path.parent / overrides.NAME
        self._scans: list[scanning.Scanned] = []
        self._queue: Queue | None = None
        self._scanned_from: object = None
        self._queued_from: object = None
        self._parsed = lru_cache(1)(lambda content: read(key_path, self._class))

    def check(self) -> None:
        """Fail now, and not in the browser, if something cannot be read."""
        if not (self.sources.answers or self.sources.marks):
            raise InputError(
                f"There are no answers to review for {self.key_path}. "
                "Name them after the key, or run scan or grade first."
            )
        for path in (*self.sources.answers, *self.sources.marks):
            if not path.exists():
                raise InputError(
                    f"{path}: there is no such file or folder. Copy it there, "
                    "or run grade on the answers where they are now."
                )
        self._write_readings()
        self.queue()

    @property
    def grade_arguments(self) -> str:
        words = [self.key_path, *self.sources.answers]
        options: list[tuple[str, object]] = [("marks", path) for path in self.sources.marks]
        options += [("overrides", self.sources.overrides), ("encoding", self.sources.encoding)]
        return shlex.join([*map(str, words), *(f"--{name}={one}" for name, one in options if one)])

    def decisions(self) -> Decisions:
        """Parsed again only if the file has changed, since it may hold thousands."""
        path = self.key_path.parent / DECISIONS
        return self._parsed(path.exists() and read_bytes(path))

    def _scan_folders(self) -> list[Path]:
        return [p for p in self.sources.answers if (p / READINGS).exists() and (p / PAGES).is_dir()]

    def _write_readings(self) -> None:
        """`grade` learns of decisions on pages through readings.csv."""
        with ExitStack() as held:  # so that no scan changes them before their state is noted
            folders = [held.enter_context(OutputFolder(path)) for path in self._scan_folders()]
            placed = placed_by(self.decisions())
            self._scans = [scanning.update(f, self.key, self.key_path, placed) for f in folders]
            self._scanned_from = self._inputs()

    def scans(self) -> list[scanning.Scanned]:
        """Made afresh when a file has changed, or a decision that is about more than a blank."""
        if (inputs := self._inputs()) != self._scanned_from:
            placed = placed_by(self.decisions())
            self._scans = [
                scanning.look(path, self.key, self.key_path, placed)
                for path in self._scan_folders()
            ]
            self._scanned_from = inputs
        return self._scans

    def _but_blanks(self) -> Decisions:
        return self.decisions().only(lambda topic: topic[0] != "blank")

    def _inputs(self) -> object:
        answers = self.sources.answers
        paths = [*answers, *(one / READINGS for one in answers), *self.sources.marks, self._own]
        changed = [path.stat().st_mtime_ns for path in paths if path.exists()]
        return changed, self._but_blanks().values

    def queue(self) -> Queue:
        """Marked without the decisions on blanks, so that those can be seen and changed."""
        scans = self.scans()
        if self._queue is None or self._queued_from is not scans:
            own = overrides.read_own(self.key_path, self.sources.overrides)
            given = overrides.together(own, self._but_blanks())
            answers, marks, encoding = (
                self.sources.answers,
                self.sources.marks,
                self.sources.encoding,
            )
            collected = collect(self.key, answers, given, self._own, marks, encoding)
            self._queue = draw_up(self.context, collected, scans, self._queue)
            self._queued_from = scans
        return self._queue

    def decide(self, changes: Mapping[Topic, Value | None]) -> dict[Topic, Value | None]:
        """Save these, and give the changes that would undo them."""
        is_on_pages = any(topic[0] == "page" for topic in changes)
        copies = self._other_copies(changes) if is_on_pages else []
        with editing(self.key_path, self._class) as decisions:
            # Where every copy was set aside, to set one aside again is to keep the others.
            kept = [t for t in copies if t not in changes and decisions.values.get(t) == {}]
            changes = {**changes, **dict.fromkeys(kept)}
            before = {topic: decisions.values.get(topic) for topic in changes}
            decisions.change(changes)
        if is_on_pages:
            self._write_readings()
        return before

    def _other_copies(self, changes: Mapping[Topic, Value | None]) -> list[Topic]:
        slots = (copies for scanned in self.scans() for copies in scanned.pile.slots.values())
        groups = ([("page", one.page.id) for one in copies] for copies in slots)
        return [topic for group in groups if changes.keys() & group for topic in group]

    def merge(self, paths: Sequence[Path]) -> tuple[int, int]:
        """The number of decisions added, and the number on which markers now differ."""
        for path in paths:
            if not path.is_file():
                raise InputError(f"{path}: there is no such file. Give a marker's decisions.json.")
        with editing(self.key_path, self._class) as decisions:
            added = sum(decisions.merge(Decisions(path, self._class)) for path in paths)
        self._write_readings()
        return added, len(decisions.conflicts) + sum(len(s.pile.disputed) for s in self.scans())


def _last_graded(key_path: Path) -> Sources:
    """With the usual folder of scans, if there is one."""
    path = folder_beside(key_path, "grades") / SOURCES
    try:
        last = Sources.model_validate_json(read_text(path)) if path.exists() else Sources()
    except ValidationError:
        raise InputError(f"{path} is damaged. Delete it, and run grade again.") from None
    beside = key_path.resolve().parent  # so that a copy of the class's folder uses its own files
    last.answers = [(beside / one).resolve() for one in last.answers]
    last.marks = [(beside / one).resolve() for one in last.marks]
    last.overrides = last.overrides and (beside / last.overrides).resolve()
    scans = folder_beside(key_path, scanning.FOLDER).resolve()
    if (scans / READINGS).exists() and scans not in map(Path.resolve, last.answers):
        last.answers.append(scans)
    return last
