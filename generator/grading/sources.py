"""List the files in the folders and zips that were named, and what their names tell."""

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, closing, suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from generator.errors import InputError
from generator.files.archives import Archive, is_hidden
from generator.files.text import MEGABYTE, read_bytes
from generator.grading.entries import Upload, Who

TABLES = (".csv", ".tsv", ".xlsx", ".xls", ".ods")
TEXTS = (".txt", ".md", ".html", ".htm")
READINGS = "readings.csv"  # in the folder that `scan` writes
MAX_SENT_BYTES = 20 * MEGABYTE  # of one file in a zip
_MOODLE = re.compile(r"(?P<name>.*?)_(?P<account>\d+)_assignsubmission_[a-z]+")
_CANVAS = re.compile(
    r"(?P<name>[^_\s]+)_(?P<late>(?i:LATE)_)?(?P<account>\d+)_"
    r"(?:(?P<attachment>\d+_)(?=.)|(?:text|link)\.html$)"
)


@dataclass(frozen=True)
class Source:
    path: Path  # for a file in a zip, the zip's path and then its own
    read: Callable[[], bytes]
    names: tuple[str, ...]  # of the folders that it was found in, and its own
    is_collected: bool = False  # found in a folder or a zip, and not named itself
    is_from_canvas: bool = False  # in a zip whose files are all named as Canvas names them
    is_markers: bool = False
    is_scan: bool = False

    @property
    def upload(self) -> Upload | None:
        """The outermost name counts, since students choose those inside it."""
        for name in self.names:
            if found := _MOODLE.match(name):
                prefix = f"{found['name']}_{found['account']}_assignsubmission_file/"
                return Upload("moodle", found["account"], Who(name=found["name"]), prefix)
            if found := _CANVAS.match(name):
                prefix, who = found[0] * bool(found["attachment"]), Who(name=found["name"])
                return Upload("canvas", found["account"], who, prefix, bool(found["late"]))
        return None


def list_sources(answers: Sequence[Path], marks: Sequence[Path], zips: ExitStack) -> list[Source]:
    """Each file once. The zips stay open until `zips` is closed."""
    found: dict[Path, Source] = {}
    for path in (*answers, *marks):
        if not path.exists():
            raise InputError(f"{path}: there is no such file or folder. Check its name.")
    for path in marks:
        if path.is_dir() or path.suffix.lower() == ".zip":
            raise InputError(f"{path}: --marks takes one marker's table. Repeat it for each file.")
        found[path.resolve()] = Source(
            path, partial(read_bytes, path), (path.name,), is_markers=True
        )
    for path in sorted(answers, key=Path.is_dir):
        for source in _in_folder(path, zips) if path.is_dir() else _named(path, zips):
            found.setdefault(source.path.resolve(), source)
    if not found:
        where = f" in {', '.join(map(str, answers))}" * bool(answers)
        raise InputError(f"There are no files to grade{where}. Name the answers after the key.")
    return list(found.values())


def _named(path: Path, zips: ExitStack) -> Iterator[Source]:
    names = (path.resolve().parent.name, path.name)
    if path.suffix.lower() == ".zip":
        return _in_zip(zips.enter_context(closing(Archive(path))), ())
    return iter([Source(path, partial(read_bytes, path), names, is_scan=_is_scans(path))])


def _is_scans(path: Path) -> bool:
    if path.name != READINGS or not path.is_file():
        return False
    return b"status" in read_bytes(path).partition(b"\n")[0]


def _in_folder(folder: Path, zips: ExitStack) -> Iterator[Source]:
    if _is_scans(readings := folder / READINGS):
        yield Source(readings, partial(read_bytes, readings), (), is_scan=True)
        return
    for path in sorted(folder.rglob("*")):
        inner = path.relative_to(folder).parts
        if path.is_file() and not is_hidden(inner):
            names = (folder.resolve().name, *inner)
            source = Source(path, partial(read_bytes, path), names, is_collected=True)
            if path.suffix.lower() == ".zip":
                with suppress(InputError):  # a damaged one is listed like any other bad file
                    yield from _in_zip(zips.enter_context(closing(Archive(path))), names)
                    continue
            yield source


def _in_zip(archive: Archive, outer: tuple[str, ...]) -> Iterator[Source]:
    """A zip that a student made is opened too, but not a further one inside that."""
    archive.check_total((*TABLES, *TEXTS), MAX_SENT_BYTES)
    members = archive.members(MAX_SENT_BYTES)
    is_from_canvas = all(_CANVAS.match(path.name) for path, _ in members)
    for member in members:
        inner = [member]
        if member[0].suffix.lower() == ".zip":
            with suppress(InputError):
                inner = Archive(member[0], member[1](), archive).members(MAX_SENT_BYTES) or inner
        for path, read in inner:
            names = (*outer, *path.relative_to(archive.path).parts)
            yield Source(path, read, names, is_collected=True, is_from_canvas=is_from_canvas)
