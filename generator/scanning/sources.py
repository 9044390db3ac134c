"""From the files, folders and zips that a user gives to grey pictures of single pages."""

import hashlib
import re
import warnings
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from functools import lru_cache
from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import NamedTuple

import numpy as np
import pillow_heif
import pypdfium2
from PIL import Image, ImageOps

from generator.errors import InputError
from generator.files.archives import Archive, is_hidden

MOST_PAGES = 20_000  # in one run
MOST_PIXELS = 110_000_000  # in one picture: A3 at 600 dpi has 70 million
MOST_ZIPPED_BYTES = 500_000_000  # of one file in a zip
KEPT_OPEN = 20  # pages, for which a PDF is not opened again
PDF_SIDE = 2340  # pixels along a rendered page, as A4 has at 200 dpi
LONGEST_SIDE = 4100  # larger pictures are shrunk
FORMATS = ("JPEG", "PNG", "TIFF", "HEIF", "WEBP", "BMP")
_LITTER = {"thumbs.db", "desktop.ini"}
_OURS = re.compile(r"(^|/)(pages/[0-9a-f]{16}-\d+\.(jpg|json)|(readings|pages)\.csv)$")

pillow_heif.register_heif_opener()


class Source(NamedTuple):
    """One page of one file."""

    id: str  # the same whenever this file is given, from whatever folder
    path: Path
    name: str  # as the user knows it
    number: int  # from 1, or 0 for a file that cannot be opened
    fault: str = ""
    is_pdf: bool = False


def find_pages(paths: list[Path], unpacked: Path) -> list[Source]:
    """The members of zips are copied into the folder `unpacked`."""
    pages: dict[str, Source] = {}
    for path in paths:
        if not path.exists():
            raise InputError(f"{path}: there is no such file or folder. Check the path.")
        for file in _files_in(path):
            is_zip = file.suffix.lower() == ".zip"
            for source in _zipped(file, unpacked) if is_zip else _pages_of(file, file):
                pages.setdefault(source.id, source)
                if len(pages) > MOST_PAGES:
                    raise InputError(
                        f"{file}: one run takes at most {MOST_PAGES:,} pages. Give fewer at a time."
                    )
    return list(pages.values())


def _files_in(path: Path) -> list[Path]:
    """All but hidden files, and what `scan` itself wrote."""
    if not path.is_dir():
        return [path]
    files = []
    for file in sorted(path.rglob("*")):
        is_litter = is_hidden(file.relative_to(path).parts) or file.name.casefold() in _LITTER
        is_ours = _OURS.search(file.as_posix()) is not None
        if file.is_file() and not (is_litter or is_ours):
            files.append(file)
    return files


def _zipped(path: Path, unpacked: Path) -> Iterator[Source]:
    try:
        archive = Archive(path)
    except InputError as error:
        yield _faulty(path, error)
        return
    with closing(archive):
        members = archive.members(MOST_ZIPPED_BYTES)
        members = [one for one in members if one[0].name.casefold() not in _LITTER]
        if not members:
            yield _faulty(path, InputError("This zip holds no files. Make or download it again."))
        for name, read in members:
            try:
                with _opening(), NamedTemporaryFile(dir=unpacked, delete=False) as copy:
                    copy.write(read())
            except InputError as error:
                yield _faulty(name, error)
            else:
                yield from _pages_of(Path(copy.name), name)


def _pages_of(path: Path, name: Path) -> list[Source]:
    try:
        with _opening(), path.open("rb") as file:
            numbers = range(1, min(_count(path), MOST_PAGES + 1) + 1)
            is_pdf = _is_pdf(path)
            digest = hashlib.file_digest(file, lambda: _digest(name)).hexdigest()[:16]
    except InputError as error:
        return [_faulty(name, error)]
    if not numbers:
        return [_faulty(name, InputError("It has no pages. Save or scan it again."))]
    return [Source(f"{digest}-{n}", path, str(name), n, is_pdf=is_pdf) for n in numbers]


def _digest(name: Path) -> "hashlib._Hash":
    return hashlib.sha256(name.name.encode(errors="replace"))


def _faulty(name: Path, error: InputError) -> Source:
    return Source(f"{_digest(name).hexdigest()[:16]}-0", name, str(name), 0, str(error))


def _is_pdf(path: Path) -> bool:
    with path.open("rb") as file:
        return b"%PDF-" in file.read(1024)


def _count(path: Path) -> int:
    if _is_pdf(path):
        with closing(pypdfium2.PdfDocument(path)) as document:
            return len(document)
    with Image.open(path, formats=FORMATS) as image:
        # A phone's JPEG may hold further pictures, which are previews and not pages.
        with suppress(EOFError):  # counting stops at the limit, however long the file is
            while image.format == "TIFF" and image.tell() < MOST_PAGES:
                image.seek(image.tell() + 1)
        return image.tell() + 1 if image.format == "TIFF" else 1


def load(source: Source) -> np.ndarray:
    """The page, from 0 for black to 255."""
    if source.fault:
        raise InputError(source.fault)
    with _opening():
        return (_rendered if source.is_pdf else _decoded)(source)


@lru_cache(maxsize=1)
def _pdf_file(path: Path, digest: str, stretch: int) -> pypdfium2.PdfDocument:
    """Opening takes time for every page of the file, and an open file keeps what it has read."""
    return pypdfium2.PdfDocument(path)


def _rendered(source: Source) -> np.ndarray:
    """With what was written on it on a tablet, which is kept as annotations."""
    document = _pdf_file(source.path, source.id.partition("-")[0], source.number // KEPT_OPEN)
    with closing(document[source.number - 1]) as page:
        for image in page.get_objects([pypdfium2.raw.FPDF_PAGEOBJ_IMAGE]):
            _check_size(*image.get_px_size())
        return page.render(PDF_SIDE / max(page.get_size()), grayscale=True).to_numpy().copy()


def _check_size(width: int, height: int) -> None:
    if width * height > MOST_PIXELS:
        raise Image.DecompressionBombError


@lru_cache(maxsize=1)
def _image_file(path: Path, digest: str) -> Image.Image:
    """Kept open, since a TIFF's page is otherwise found by walking from its first."""
    return Image.open(path, formats=FORMATS)


def _decoded(source: Source) -> np.ndarray:
    image = _image_file(source.path, source.id.partition("-")[0])
    if image.format == "TIFF":
        image.seek(source.number - 1)
    _check_size(*image.size)
    image.draft("L", (PDF_SIDE, PDF_SIDE))
    if image.mode.startswith("I;16"):
        image = Image.fromarray((np.asarray(image) >> 8).astype(np.uint8))
    if image.has_transparency_data:
        image, clear = Image.new("L", image.size, "white"), image.convert("LA")
        image.paste(clear, mask=clear)
    image = image.convert("L").reduce(-(-max(image.size) // LONGEST_SIDE))
    return np.asarray(ImageOps.exif_transpose(image))


@contextmanager
def _opening() -> Iterator[None]:
    """Decoders fail in many ways on a damaged file, and none may stop the run."""
    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    except InputError:
        raise
    except Image.DecompressionBombError:
        cure = "Scan it at 300 dpi."
        raise InputError(f"It has over {MOST_PIXELS // 10**6} million pixels. {cure}") from None
    except Image.UnidentifiedImageError:
        raise InputError("This is no PDF, TIFF, JPEG, PNG or HEIC. Save it as one.") from None
    except Exception as error:
        cause = " ".join(str(error).split()).rstrip(".")
        raise InputError(f"It cannot be opened ({cause}). Save or scan it again.") from None
