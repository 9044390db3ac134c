"""Write the documents of a class set, leaving alone those that are up to date."""

import json
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Set
from functools import partial
from hashlib import sha256
from pathlib import Path
from typing import Any

from generator.files.output import HIDDEN_FOLDER, OutputFolder
from generator.parallel import Workers
from generator.resources import SHIPPED
from generator.sheets import layouts
from generator.sheets.documents import data_file_name, draft_sheet
from generator.sheets.finishing import Rendered, finish_sheet
from generator.sheets.key import Context, Key, Sheet
from generator.sheets.marking_key import answers_text
from generator.sheets.page_codes import class_id

LEDGER = f"{HIDDEN_FOLDER}/sheets.json"  # each sheet's files, and a seal on their content
ANSWERS = "instructor/.marking-key.json"  # so that a rebuild need not solve every sheet again
LAYOUTS = f"instructor/{layouts.FOLDER}/"


class Publisher:
    def __init__(self, key: Key, context: Context, out: OutputFolder) -> None:
        self.key, self.context, self.out = key, context, out
        self.ledger: dict[str, Any] = self._read(LEDGER)
        self.answers: dict[str, str] = self._read(ANSWERS)
        self._common = digest_of_sources(context, key.formats)
        self.stale = [sheet for sheet in key.current if not self._is_up_to_date(sheet)]

    def check(self) -> None:
        """Refuse, before anything is written, if a user's file is in the way."""
        stems = (stem for sheet in self.stale for stem in file_stems(sheet))
        self.out.check(f"{stem}.{ending}" for stem in stems for ending in self.key.formats)

    def render(self, workers: Workers, drawn: Set[str]) -> Iterator[tuple[Rendered, str]]:
        """`drawn` has the codes of the sheets whose problems this run has drawn and verified."""
        workers.expect(len(self.stale))
        render = partial(_render, self.context, self.key.formats, class_id(self.key))
        return workers.map(render, [(one, one.code in drawn) for one in self.stale], "Writing")

    def write(self, rendered: Iterable[tuple[Rendered, str]]) -> None:
        before = {name for entry in self.ledger.values() for name in entry["files"]}
        for sheet, ((files, font, stamped), answers) in zip(self.stale, rendered, strict=True):
            self.answers[sheet.code] = answers
            if stamped:  # first, so that no page exists whose layout is not on record
                fingerprint, layout = stamped.fingerprint, stamped.layout
                record = layouts.with_layout(self.context.source, sheet.code, fingerprint, layout)
                files = {f"{LAYOUTS}{sheet.code}.json": record, **files}
            self.out.write_all(files)
            entry = {"files": list(files), "seal": self._seal(sheet, files), "font": font}
            self.ledger[sheet.file] = {**entry, "pages": stamped and stamped.layout.pages}
        self.ledger = {sheet.file: self.ledger[sheet.file] for sheet in self.key.current}
        wanted = {name for entry in self.ledger.values() for name in entry["files"]}
        for name in before - wanted:
            if self.out.owns(name) and not name.startswith(LAYOUTS):
                self.out.remove(name)
        self.answers = {sheet.code: self.answers.get(sheet.code, "") for sheet in self.key.current}
        self.out.write(ANSWERS, json.dumps(self.answers).encode(), private=True)
        self.out.write(LEDGER, json.dumps(self.ledger).encode())

    @property
    def page_counts(self) -> dict[int, int]:
        """How many of the PDFs have each number of pages."""
        counts = (self.ledger[sheet.file]["pages"] for sheet in self.key.current)
        return Counter(sorted(filter(None, counts)))

    def font_notes(self) -> list[str]:
        lacking: dict[str, list[str]] = {}
        for sheet in self.key.current:
            if font := self.ledger[sheet.file]["font"]:
                lacking.setdefault(font, []).append(sheet.student)
        return [
            f"No installed font can print the name of {', '.join(students)}, so the sheet has a "
            f"line to write it on. Install the font {font} and build again."
            for font, students in lacking.items()
        ]

    def _read(self, name: str) -> dict[str, Any]:
        return json.loads((self.out.root / name).read_bytes()) if self.out.owns(name) else {}

    def _is_up_to_date(self, sheet: Sheet) -> bool:
        entry = self.ledger.get(sheet.file)
        if not entry or entry["font"]:  # the font may have been installed since
            return False
        paths = {name: self.out.root / name for name in entry["files"]}
        files = {name: path.read_bytes() for name, path in paths.items() if path.is_file()}
        return entry["seal"] == self._seal(sheet, files)

    def _seal(self, sheet: Sheet, files: Mapping[str, bytes]) -> str:
        seal = sha256(self._common + sheet.model_dump_json().encode())
        for content in files.values():
            seal.update(content)
        return seal.hexdigest()


def file_stems(sheet: Sheet) -> tuple[str, str]:
    return f"students/{sheet.file}", f"instructor/{sheet.file}-solution"


def data_files(root: Path, sheet: Sheet) -> list[str]:
    """Those that were written beside the sheet, and go out with it."""
    names = (data_file_name(file_stems(sheet)[0], n + 1) for n in range(len(sheet.exercises)))
    return [name for name in names if (root / name).is_file()]


def _render(
    context: Context, formats: list[str], class_id: str, job: tuple[Sheet, bool]
) -> tuple[Rendered, str]:
    """The sheet's files and, unless it shares a version, its text for the marking key."""
    sheet, is_verified = job
    drafted = draft_sheet(context, formats, file_stems(sheet), sheet, is_verified)
    answers = "" if sheet.version else answers_text(context, drafted.exercises)
    return finish_sheet(context, class_id, drafted), answers


def digest_of_sources(context: Context, formats: list[str]) -> bytes:
    """Changes whenever the heading, a template, a plugin or this program does."""
    digest = sha256(f"{context.heading.model_dump_json()}{formats}".encode())
    folders = filter(None, [SHIPPED, context.templates])
    templates = (path for folder in folders for path in sorted(folder.rglob("*")))
    packages = (Path(__file__).parents[2] / name for name in ("derivations", "generator"))
    program = (
        path
        for package in packages
        for pattern in ("*.py", "words/*.toml")
        for path in sorted(package.rglob(pattern))
    )
    for path in (*templates, *program, *context.plugins):
        if path.is_file():
            digest.update(path.read_bytes())
    return digest.digest()
