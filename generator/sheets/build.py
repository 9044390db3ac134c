"""Build a class set, or bring one up to date."""

import secrets
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import chain, count, islice
from pathlib import Path

from generator.documents import FORMATS, LECTURE_FORMATS
from generator.errors import InputError, blaming_plugins, suggest
from generator.files.output import OutputFolder
from generator.files.roster import Student, read_roster
from generator.files.roster_rows import MAX_STUDENTS
from generator.parallel import Workers
from generator.sheets import class_files, enrolment, revision
from generator.sheets.drawing import draw_problems
from generator.sheets.key import FORMAT, Context, Key, path_from, read_key
from generator.sheets.publishing import LAYOUTS, Publisher
from generator.sheets.sheet_file import SheetFile, read_sheet

KEY = "instructor/key.json"
_IGNORED = {
    "instructor/.gitignore": "*",
    ".gitignore": "/instructor/\n/grades/\n/scans/\n/export/\n/preview/\n/.neuron-workbook/",
}


@dataclass(frozen=True)
class Built:
    key: Path
    sheets: int
    written: int  # the others were up to date
    notes: tuple[str, ...]
    pages: Mapping[int, int]  # how many of the PDFs have each number of pages


@blaming_plugins()
def build_class(
    sheet: str | Path | SheetFile,
    out: str | Path,
    *,
    roster: str | Path | None = None,
    encoding: str | None = None,
    variants: int | None = None,
    seed: str | int | None = None,
    reroll: Sequence[str] = (),
    redraw: bool = False,
    large_print: Sequence[str] = (),
    tagged: Sequence[str] = (),
    ordinary: Sequence[str] = (),
    formats: Iterable[str] = (),
    progress: bool = False,
) -> Built:
    """Write a sheet for each student under `out`, with the solutions and the key."""
    sheet_file = sheet if isinstance(sheet, SheetFile) else read_sheet(Path(sheet))
    sheet_file.require_exercises()
    listed = read_roster(roster, encoding) if roster else None
    if variants is not None and not 1 <= variants <= MAX_STUDENTS:
        raise InputError(f"--variants must be from 1 to {MAX_STUDENTS:,}, not {variants}.")
    notes = list(listed.notes if listed else ())

    with OutputFolder(out, _is_read_first) as folder, Workers(progress) as workers:
        path = folder.root / KEY
        request = _Request(sheet_file, listed is not None, variants, seed)
        if reroll and not path.exists():
            raise InputError(
                f"--reroll needs an earlier build, and there is no {path}. Check --out."
            )
        key, replaced = (
            _revised(request, path, redraw) if path.exists() else (request.new_key(), False)
        )
        _settle(key, sheet_file, path, formats)
        if listed:
            notes += enrolment.enrol(key, listed.students)
            key.canvas_maxima = listed.gradebook.maxima if listed.gradebook else {}
        elif not key.has_roster:
            key.versions = variants or key.versions or 1
            labels = enrolment.version_labels(key.versions)
            notes += enrolment.enrol(key, [Student(label, "") for label in labels])
        rerolled = [enrolment.reroll(key, who) for who in revision.listed(reroll)]
        enrolment.complete(key)
        revision.set_print(key, large_print, tagged, ordinary)
        notes += [f"{one.student} now has the sheet {one.code}." for one in rerolled]
        drawn = {one.code for one in key.current if not (one.exercises or one.version)}
        notes += draw_problems(key, sheet_file, workers)

        context = Context.of(key, path)
        publisher = Publisher(key, context, folder)
        publisher.check()
        rendered = publisher.render(workers, drawn)
        first = list(islice(rendered, 1))  # a faulty template shows before anything is issued
        if replaced:
            notes.append(f"The old key is kept as {_keep_old_key(folder)}.")
        folder.write(KEY, key.as_bytes(), durable=True, private=True)
        _keep_out_of_git(folder)
        publisher.write(chain(first, rendered))
        notes += publisher.font_notes()
        notes += class_files.write_all(key, context, folder, workers, publisher.answers)
    return Built(path, len(key.current), len(publisher.stale), tuple(notes), publisher.page_counts)


def _is_read_first(name: str, content: bytes) -> bool:
    """These are read before they are replaced, so even a copied or edited one loses nothing."""
    return name == KEY or name.startswith(LAYOUTS)


@dataclass(frozen=True)
class _Request:
    sheet_file: SheetFile
    has_roster: bool
    variants: int | None
    seed: str | int | None

    def new_key(self) -> Key:
        return Key(
            format=FORMAT,
            seed=secrets.token_hex(16) if self.seed is None else str(self.seed),
            heading=self.sheet_file.heading,
            tasks=list(self.sheet_file.tasks),
            has_roster=self.has_roster,
            versions=self.variants,
        )

    def conflict(self, key: Key) -> str | None:
        """Why this request would deal the whole class again, if it would."""
        if self.seed is not None and str(self.seed) != key.seed:
            return "another --seed"
        if self.has_roster and not key.has_roster:
            return "a roster, where there was none,"
        if key.has_roster and self.variants not in (None, key.versions):
            return f"--variants {self.variants}"
        return None


def _revised(request: _Request, path: Path, redraw: bool) -> tuple[Key, bool]:
    """The earlier key as this request needs it, and whether issued problems were taken back."""
    key, sheet_file = read_key(path), request.sheet_file
    conflict, changed = request.conflict(key), revision.changed_exercises(key, sheet_file)
    if not conflict and not changed:
        return key, False
    if not redraw:
        cause = conflict or f"the change to exercise {', '.join(map(str, changed))}"
        raise InputError(
            f"{sheet_file.path}: {cause} would alter problems that {path} has issued. Undo it, "
            "choose another folder with --out, or add --redraw, which keeps a copy of the old key."
        )
    key.withdrawn += [sheet.code for sheet in key.sheets + key.retired]
    if not conflict:
        revision.withdraw(key, changed, len(sheet_file.tasks))
        return key, True
    gains_roster = request.has_roster and not key.has_roster
    variants = request.variants or (None if gains_roster else key.versions)
    fresh = replace(request, has_roster=key.has_roster or gains_roster, variants=variants).new_key()
    fresh.formats, fresh.withdrawn = key.formats, key.withdrawn
    fresh.canvas_maxima = key.canvas_maxima
    if key.has_roster:
        blank = {"code": "", "version": "", "rerolls": 0, "exercises": []}
        fresh.sheets = [sheet.model_copy(update=blank) for sheet in key.current]
    return fresh, True


def _settle(key: Key, sheet_file: SheetFile, path: Path, formats: Iterable[str]) -> None:
    """Note in the key all that shapes the documents. Formats add up, so that no file goes stale."""
    revision.apply_cosmetics(key, sheet_file)
    key.templates = path_from(path, sheet_file.templates) if sheet_file.templates else None
    key.plugins = [path_from(path, plugin) for plugin in sheet_file.plugins]
    wanted = {*key.formats, *formats} or {"pdf"}
    for name in wanted - set(FORMATS):
        hint = (
            "Add --preview for one sheet's." if name in LECTURE_FORMATS else suggest(name, FORMATS)
        )
        raise InputError(f"'{name}' is not a format for a class. {hint}")
    key.formats = [name for name in FORMATS if name in wanted]


def _keep_out_of_git(folder: OutputFolder) -> None:
    """A file that the instructor has written or edited, even to empty it, is their choice."""
    for name, patterns in _IGNORED.items():
        if not (folder.root / name).exists():
            folder.write(name, f"# Keeps answers and grades out of git.\n{patterns}\n".encode())


def _keep_old_key(folder: OutputFolder) -> Path:
    names = (f"instructor/key-replaced-{number}.json" for number in count(1))
    name = next(name for name in names if not (folder.root / name).exists())
    return folder.write(name, (folder.root / KEY).read_bytes(), durable=True, private=True)
