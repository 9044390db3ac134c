"""Export a class set: from the key to the files that a course system imports."""

import json
from collections import defaultdict
from collections.abc import Callable, Sequence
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
from generator.exports.tolerance import EXTRA_PLACES
from generator.files.output import OutputFolder
from generator.files.settings import to_number
from generator.parallel import Workers
from generator.sheets.key import Context, Sheet, folder_beside, read_key
from generator.wording import templates

SYSTEMS = {"moodle": moodle.item, "canvas": canvas.item}
MEGABYTES = 2  # the most in one Moodle file: PHP's default limit on an upload
EXPORTED_PER_SHEET = 16  # about this many problems are exported in the time that one PDF takes
BATCH = 75  # problems that a worker takes at once
_STRICT = (
    f"tells students to keep {EXTRA_PLACES} more decimal places on the way than they type, "
    "since a wrong answer could otherwise pass for rounding."
)
_MIXED = "has a part in prose, so all of it is one essay question, which you mark by hand."

Record = dict[str, Any]
Writer = Callable[[Checkable], Item]


class Batch(NamedTuple):
    """Different problems of one exercise, which share most of their formulas and words."""

    number: int
    records: Sequence[tuple[str, Record]]  # each with the code of the first sheet that has it
    is_strict: bool = False


class Written(NamedTuple):
    items: dict[str, Item]  # by problem
    note: str = ""  # for the instructor
    is_loose: bool = False  # so the whole exercise must be written again, strictly


@dataclass(frozen=True)
class Exported:
    files: list[Path]
    variants: dict[str, int]  # by the name of each category or group
    notes: list[str]  # for the instructor: where a question differs from the sheet's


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
    groups, notes = _groups(context, SYSTEMS[to], issued.current, progress)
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
    variants = {group.name: len(group.items) for group in groups}
    return Exported([folder.root / name for name in files], variants, notes)


def _groups(
    context: Context, write: Writer, sheets: Sequence[Sheet], progress: bool
) -> tuple[list[Group], list[str]]:
    numbers = range(1, len(sheets[0].exercises) + 1)
    batches = [batch for number in numbers for batch in _batches(sheets, number)]
    written: dict[int, list[Written]] = defaultdict(list)
    with Workers(progress) as workers:
        workers.expect(sum(len(batch.records) for batch in batches) // EXPORTED_PER_SHEET)
        while batches:
            results = workers.map(partial(_written, context, write), batches, "Exporting")
            for batch, result in zip(batches, results, strict=True):
                written[batch.number].append(result)
            loose = {n for n in written if any(one.is_loose for one in written[n])}
            batches = [one._replace(is_strict=True) for one in batches if one.number in loose]
            written |= {number: [] for number in loose}
    name, groups, notes = templates(context.templates).macro(WORDING, "group_name"), [], []
    for number, record in zip(numbers, sheets[0].exercises, strict=True):
        points: Fraction = to_number(record["points"])
        items: dict[str, Item] = {}
        for problem, item in (pair for one in written[number] for pair in one.items.items()):
            items.setdefault(problem, item)
        title = one_line(name(number, record["type"], points))
        groups.append(Group(number, title, points, list(items.values())))
        notes += [f"Exercise {number} {one.note}" for one in written[number][:1] if one.note]
    return groups, notes


def _batches(sheets: Sequence[Sheet], number: int) -> list[Batch]:
    first: dict[str, tuple[str, Record]] = {}
    for sheet in sheets:
        record = sheet.exercises[number - 1]
        first.setdefault(json.dumps(record), (sheet.code, record))
    records = list(first.values())
    return [
        Batch(number, records[start : start + BATCH]) for start in range(0, len(records), BATCH)
    ]


def _written(context: Context, write: Writer, batch: Batch) -> Written:
    items: dict[str, Item] = {}
    wording, asking = templates(context.templates), context.question_templates
    for code, record in batch.records:
        (exercise,) = context.restored(code, {batch.number: record})
        if (problem := identity(exercise)) in items:
            continue
        exercise.verify()
        try:
            checkable = Checkable(exercise, wording, asking, batch.is_strict)
            items[problem] = write(checkable)
        except Unsound as error:
            raise InputError(
                f"{context.source}, sheet {code}, exercise {exercise.number} "
                f"({exercise.kind.name}): {error}. Export a sheet built without this exercise."
            ) from None
        if items[problem].is_loose and not batch.is_strict:
            return Written({}, is_loose=True)
    is_mixed = checkable.is_essay and len(exercise.blanks) > 1
    return Written(items, _STRICT if batch.is_strict else _MIXED if is_mixed else "")
