"""Export a class set: from the key to the files that a course system imports."""

import json
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from generator.documents.escaping import one_line
from generator.errors import InputError, blaming_plugins, suggest
from generator.exports import canvas, moodle
from generator.exports.checkable import WORDING, Checkable, identity
from generator.exports.items import Group, Item
from generator.exports.parts import Unsound
from generator.files.output import OutputFolder
from generator.files.settings import to_number
from generator.parallel import Workers
from generator.sheets.key import Context, Sheet, folder_beside, read_key
from generator.wording import templates

SYSTEMS = {"moodle": moodle.item, "canvas": canvas.item}
MEGABYTES = 2  # the most in one Moodle file: PHP's default limit on an upload
EXPORTED_PER_SHEET = 16  # about this many problems are exported in the time that one PDF takes
MOST_IN_BATCH = 300

Record = dict[str, Any]


class Batch(NamedTuple):
    """Different problems of one exercise."""

    number: int
    records: Sequence[tuple[str, Record]]  # each with the code of the first sheet that has it


@dataclass(frozen=True)
class Exported:
    files: list[Path]
    variants: dict[str, int]  # by the name of each category or group


@blaming_plugins()
def export(
    key: str | Path,
    to: str,
    out: str | Path | None = None,
    *,
    megabytes: float | None = None,
    progress: bool = False,
) -> Exported:
    """Write the key's problems for "moodle" or "canvas". `megabytes` limits each Moodle file."""
    if to not in SYSTEMS:
        raise InputError(f"There is no export to '{to}'. {suggest(to, SYSTEMS)}")
    if megabytes is not None and not 0.1 <= megabytes <= 10_000:
        raise InputError(f"--megabytes must be from 0.1 to 10000, not {megabytes:g}.")
    path = Path(key)
    issued = read_key(path)
    context = Context.of(issued, path)
    groups = _groups(context, SYSTEMS[to], issued.current, progress)
    wording = templates(context.templates)
    if to == "moodle":
        files = moodle.files(issued.heading, groups, wording, int((megabytes or MEGABYTES) * 1e6))
    else:
        files = canvas.files(issued.heading, groups, wording)
    with OutputFolder(out or folder_beside(path, "export"), secret=True) as folder:
        folder.write_all(files, private=True)
        for earlier in folder.root.glob(f"{to}*"):  # it may have been split in another way
            if earlier.name not in files and folder.owns(earlier.name):
                folder.remove(earlier.name)
    return Exported([folder.root / name for name in files], {g.name: len(g.items) for g in groups})


def _groups(
    context: Context, write: Callable[[Checkable], Item], sheets: Sequence[Sheet], progress: bool
) -> list[Group]:
    variants: dict[int, dict[str, Item]] = {}
    batches = list(_batches(sheets))
    with Workers(progress) as workers:
        workers.expect(sum(len(batch.records) for batch in batches) // EXPORTED_PER_SHEET)
        written = workers.map(partial(_items, context, write), batches, "Exporting")
        for batch, items in zip(batches, written, strict=True):
            for problem, item in items.items():
                variants.setdefault(batch.number, {}).setdefault(problem, item)
    name, groups = templates(context.templates).macro(WORDING, "group_name"), []
    for number, record in enumerate(sheets[0].exercises, 1):
        points: Fraction = to_number(record["points"])
        title = one_line(name(number, record["type"], points))
        groups.append(Group(number, title, points, list(variants[number].values())))
    return groups


def _batches(sheets: Sequence[Sheet]) -> Iterator[Batch]:
    """A worker takes one exercise at a time, so that no other need derive the same formulas."""
    for place in range(len(sheets[0].exercises)):
        first: dict[str, tuple[str, Record]] = {}
        for sheet in sheets:
            record = sheet.exercises[place]
            first.setdefault(json.dumps(record), (sheet.code, record))
        different = list(first.values())
        for start in range(0, len(different), MOST_IN_BATCH):
            yield Batch(place + 1, different[start : start + MOST_IN_BATCH])


def _items(context: Context, write: Callable[[Checkable], Item], batch: Batch) -> dict[str, Item]:
    """By what makes two questions the same."""
    items: dict[str, Item] = {}
    wording, asking = templates(context.templates), context.question_templates
    for code, record in batch.records:
        (exercise,) = context.restored(code, {batch.number: record})
        if (problem := identity(exercise)) in items:
            continue
        exercise.verify()
        try:
            items[problem] = write(Checkable(exercise, wording, asking))
        except Unsound as error:
            raise InputError(
                f"{context.source}, sheet {code}, exercise {exercise.number} "
                f"({exercise.kind.name}): {error}. Export a sheet built without this exercise."
            ) from None
    return items
