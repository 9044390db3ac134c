"""Scan a class: from the key and the scanned files to the folder that `grade` takes."""

from collections.abc import Callable, Generator
from contextlib import closing
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, NamedTuple

from generator.errors import InputError
from generator.files.output import HIDDEN_FOLDER, OutputFolder
from generator.parallel import FEWEST_SHEETS, Workers
from generator.scanning import tables
from generator.scanning.isolation import isolated
from generator.scanning.matching import Pile, Placements
from generator.scanning.records import READINGS, Page, State, picture_name, read_pages, record_name
from generator.sheets.key import Key, folder_beside, read_key
from generator.sheets.page_codes import class_id

if TYPE_CHECKING:
    from generator.scanning.pages import Issued
    from generator.scanning.sources import Source

FOLDER = "scans"
TOO_HARD = "Reading it crashed, or took too much time or memory. Save it as a picture."
_EXTRA = ("cv2", "onnxruntime", "pillow_heif", "pypdfium2", "zxingcpp")


class Scanned(NamedTuple):
    folder: Path
    pile: Pile
    readings: list[tables.Row]


def scan(
    key_path: Path,
    scans: list[Path],
    out: Path | None = None,
    placements: Callable[[Path, str], Placements] = lambda *_: {},
    progress: bool = False,
) -> Scanned:
    """Pages that an earlier run read are kept, and not read again.

    `placements(key_path, class_id)` is called last, since a person may place pages meanwhile.
    """
    if not all(map(find_spec, _EXTRA)):
        raise InputError('scan needs more libraries. Run: pip install "neuron-workbook[scan]"')
    from generator.scanning.pages import Issued
    from generator.scanning.sources import find_pages

    key = read_key(key_path)
    names = {sheet.code: sheet.file for sheet in key.sheets + key.retired}
    issued = Issued(key_path, class_id(key), frozenset(names), frozenset(key.withdrawn), names)
    with (
        OutputFolder(out or folder_beside(key_path, FOLDER)) as folder,
        TemporaryDirectory(
            dir=folder.root / HIDDEN_FOLDER / "drafts", ignore_cleanup_errors=True
        ) as unpacked,
    ):
        folder.check([READINGS, tables.PAGE_LIST])
        sources = find_pages(scans, Path(unpacked))
        if not sources:
            raise InputError(f"{scans[0]} holds no scans. Give PDFs, pictures or zips of them.")
        if not (folder.root / READINGS).exists():  # which marks the folder as ours from the start
            update(folder, key, key_path, placements(key_path, issued.class_id))
        sources = _still_to_read(folder, key, sources)
        with closing(_read_all(issued, sources)) as read:
            for files in Workers(progress).map(lambda _: next(read), sources, "Reading"):
                folder.write_all(files)
        return update(folder, key, key_path, placements(key_path, issued.class_id))


def _read_all(issued: "Issued", sources: "list[Source]") -> Generator[dict[str, bytes], None, None]:
    """A few pictures are quicker read here. A PDF is a program, and may never end."""
    from generator.scanning.pages import read_page

    read = partial(read_page, issued)
    if len(sources) < FEWEST_SHEETS and not any(source.is_pdf for source in sources):
        yield from map(read, sources)
    else:
        yield from isolated(read, sources, lambda source: read(source._replace(fault=TOO_HARD)))


def _pages(folder: Path, key: Key) -> list[Page]:
    pages = read_pages(folder)
    codes = {page.code for page in pages if page.code}
    if codes and codes.isdisjoint([*key.withdrawn, *(s.code for s in key.sheets + key.retired)]):
        raise InputError(f"{folder} holds the scans of another key. Give each its own folder.")
    return pages


def _still_to_read(folder: OutputFolder, key: Key, sources: "list[Source]") -> "list[Source]":
    """Also forgets what was wrong with a file that has since been replaced under its name."""
    names, ids = {source.name for source in sources}, {source.id for source in sources}
    done = set()
    for page in _pages(folder.root, key):
        is_compared = all(one.clear is not None for its in page.blanks.values() for one in its)
        is_whole = is_compared and (folder.root / picture_name(page.id)).exists()
        if page.state is State.READ and is_whole:
            done.add(page.id)
        elif not page.number and page.file in names and page.id not in ids:
            folder.remove(record_name(page.id))
    return [source for source in sources if source.id not in done]


def look(folder: Path, key: Key, key_path: Path, placements: Placements) -> Scanned:
    """What the folder's pages come to, with a person's decisions. Nothing is written."""
    pile = Pile(key, key_path, folder, _pages(folder, key), placements)
    return Scanned(folder, pile, tables.rows(pile))


def update(folder: OutputFolder, key: Key, key_path: Path, placements: Placements) -> Scanned:
    """Bring the folder's tables into line with its pages and with a person's decisions."""
    scanned = look(folder.root, key, key_path, placements)
    folder.write_all(tables.files(scanned.pile, scanned.readings), durable=True)
    return scanned
