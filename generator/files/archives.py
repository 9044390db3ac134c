"""Read and write zips. Nothing is unpacked onto the disk, so no name in one can lead anywhere."""

import io
import zipfile
import zlib
from collections import Counter
from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path, PurePosixPath
from typing import Self

from generator.errors import InputError
from generator.files.text import MAX_BYTES, MEGABYTE

MAX_MEMBERS = 50_000
MAX_UNPACKED_BYTES = 1_000 * MEGABYTE  # of the members that are read
_DAMAGE = (zipfile.BadZipFile, zlib.error, OSError, EOFError, ValueError, RuntimeError)


class Archive:
    """A zip, whose members are read one at a time and within limits."""

    def __init__(self, path: Path, content: bytes | None = None, outer: Self | None = None) -> None:
        """A zip inside an `outer` one shares its limits."""
        self.path = path
        self._used: Counter[str] = outer._used if outer else Counter()
        try:
            self._zip = zipfile.ZipFile(path if content is None else io.BytesIO(content))
        except _DAMAGE as error:
            raise InputError(f"{path} is not a whole zip ({error}). Download it again.") from None
        self._used["members"] += len(self._zip.infolist())
        if self._used["members"] > MAX_MEMBERS:
            raise InputError(f"{path} is over the limit of {MAX_MEMBERS:,} files. Split it.")

    def members(self, max_bytes: int = MAX_BYTES) -> list[tuple[Path, Callable[[], bytes]]]:
        """Each file but the hidden ones: a path that names it, and a function that reads it."""
        found: list[tuple[Path, Callable[[], bytes]]] = []
        for member in sorted(self._zip.infolist(), key=lambda one: one.filename):
            parts = PurePosixPath(member.filename.replace("\\", "/")).parts
            names = [part for part in parts if part.strip("./")]
            if names and not member.is_dir() and not is_hidden(names):
                path = self.path.joinpath(*names)
                found.append((path, partial(self._read, member, path, max_bytes)))
        return found

    def check_total(self, suffixes: tuple[str, ...], max_bytes: int) -> None:
        """Refuse at once if the members that are to be read would pass the limit together."""
        sizes = (m.file_size for m in self._zip.infolist() if m.filename.lower().endswith(suffixes))
        if sum(size for size in sizes if size <= max_bytes) > MAX_UNPACKED_BYTES:
            raise InputError(
                f"{self.path} holds over the limit of {MAX_UNPACKED_BYTES // MEGABYTE:,} MB of "
                "tables and text. Split it, or unpack it yourself."
            )

    def _read(self, member: zipfile.ZipInfo, path: Path, max_bytes: int) -> bytes:
        if member.file_size > min(max_bytes, MAX_UNPACKED_BYTES - self._used["bytes"]):
            raise InputError(
                f"{path} is over the limit of {max_bytes // MEGABYTE} MB for a file in a zip, or "
                f"{MAX_UNPACKED_BYTES // MEGABYTE:,} MB for all. Unpack the zip yourself."
            )
        self._used["bytes"] += member.file_size
        try:
            if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                raise ValueError("an unusual compression")  # which Python unpacks without a limit
            with self._zip.open(member) as file:
                return file.read(member.file_size + 1)
        except _DAMAGE as error:
            raise InputError(
                f"{path} cannot be unpacked ({error}). Download the zip again, or unpack it."
            ) from None

    def close(self) -> None:
        self._zip.close()


def is_hidden(names: Iterable[str]) -> bool:
    return any(name.startswith((".", "~$", "__MACOSX")) for name in names)


def write_zip(files: Iterable[tuple[str, bytes]]) -> bytes:
    """The same files always give the same bytes."""
    output = io.BytesIO()
    with zipfile.ZipFile(output, "w") as archive:
        for name, content in files:
            method = zipfile.ZIP_STORED if name.endswith((".pdf", ".png")) else zipfile.ZIP_DEFLATED
            archive.writestr(zipfile.ZipInfo(name), content, method)
    return output.getvalue()
