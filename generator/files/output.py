"""The one way in which commands write files: atomically, and never over a user's work."""

import hashlib
import os
import re
import shutil
import unicodedata
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Self, TypeVar

from anyascii import anyascii

from generator.errors import InputError
from generator.files.manifest import Manifest

HIDDEN_FOLDER = ".neuron-workbook"  # holds the manifest, the lock and files not yet in place
LOCK_WAIT_SECONDS = 1
MAX_NAME_LENGTH = 60

Name = TypeVar("Name", bound=str | Path)


class OutputFolder:
    """A folder that one run at a time writes to, inside a `with` block.

    A file is ours while it holds the bytes that we wrote. `recognise(name, content)` may also
    claim a file, such as one that came with a clone. A `secret` folder, if new, is kept out of git.
    """

    def __init__(
        self,
        root: Path | str,
        recognise: Callable[[str, bytes], bool] | None = None,
        secret: bool = False,
    ) -> None:
        self.root = Path(root)
        self._recognise, self._secret = recognise, secret
        self._hidden = self.root / HIDDEN_FOLDER
        self._drafts = self._hidden / "drafts"

    def __enter__(self) -> Self:
        from filelock import FileLock, Timeout

        with _reporting(self.root):
            is_new = not self.root.exists()
            self._hidden.mkdir(parents=True, exist_ok=True)
            if self._secret and is_new:
                (self.root / ".gitignore").write_text("*\n", encoding="ascii")
            self._real_root = self.root.resolve()
            self._lock = FileLock(self._hidden / "lock", thread_local=False)
            try:
                self._lock.acquire(timeout=LOCK_WAIT_SECONDS)
            except Timeout:
                raise InputError(
                    f"Another run is writing to {self.root}. "
                    "Wait for it to finish, or choose another folder with --out."
                ) from None
            try:
                shutil.rmtree(self._drafts, ignore_errors=True)  # left by a killed run
                self._drafts.mkdir(exist_ok=True)
                self._manifest = Manifest(self._hidden / "manifest")
            except OSError:
                self._lock.release()
                raise
        return self

    def __exit__(self, *exception: object) -> None:
        shutil.rmtree(self._drafts, ignore_errors=True)
        with suppress(OSError):  # on a full disk the longer journal serves as well
            self._manifest.compact()
        self._lock.release()

    def owns(self, name: str | Path) -> bool:
        """Whether this file exists, and is ours to replace or remove."""
        path = self._locate(name)
        with _reporting(path):
            if path.is_symlink() or not path.is_file():
                return False
            content = path.read_bytes()
        if _digest(content) in self._manifest.digests.get(_key(name), ()):
            return True
        return self._recognise is not None and self._recognise(_key(name), content)

    def check(self, names: Iterable[str | Path]) -> None:
        """Refuse unless each of these files is absent or ours."""
        theirs = [
            name for name in names if os.path.lexists(self._locate(name)) and not self.owns(name)
        ]
        if theirs:
            edited = _key(theirs[0]) in self._manifest.digests
            cause = "has been changed since it was written" if edited else "is not one of our files"
            others = ", ".join(map(_key, theirs[1:6])) + (", ..." if len(theirs) > 6 else "")
            raise InputError(
                f"{self.root / theirs[0]} {cause}, so it is left as it is. "
                "Move, rename or delete it, or choose another folder with --out."
                + (f" The same goes for {len(theirs) - 1} more: {others}" if others else "")
            )

    def write(
        self, name: str | Path, content: bytes, *, durable: bool = False, private: bool = False
    ) -> Path:
        """Write one file, as `write_all` does, and return its path."""
        self.write_all({name: content}, durable=durable, private=private)
        return self.root / name

    def write_all(
        self, files: Mapping[Name, bytes], *, durable: bool = False, private: bool = False
    ) -> None:
        """Write files, replacing none until all of them are allowed and on the disk.

        `durable` files survive a power cut, and only their owner can read `private` ones, or a
        folder that is made for them.
        """
        changed = [name for name in files if not self._holds(name, files[name])]
        self.check(changed)
        drafts = {self.root / name: self._drafts / str(n) for n, name in enumerate(changed)}
        for name, (path, draft) in zip(changed, drafts.items(), strict=True):
            with _reporting(path):
                path.parent.mkdir(0o700 if private else 0o777, parents=True, exist_ok=True)
                _write_draft(draft, files[name], durable, private)
        digests = {_key(name): _digest(content) for name, content in files.items()}
        with _reporting(self.root):
            self._manifest.announce(digests, durable)
        for path, draft in drafts.items():
            with _reporting(path):
                draft.replace(path)
                if durable:
                    _sync_folder(path.parent)
        self._manifest.digests.update({key: {digest} for key, digest in digests.items()})

    def put_aside(self, files: Mapping[str, bytes]) -> Callable[[], None]:
        """Keep files out of sight, and out of memory. Returns a function that writes them."""
        places = {name: self._drafts / f"aside-{_digest(name.encode())}" for name in files}
        for name, place in places.items():
            with _reporting(self.root / name):
                _write_draft(place, files[name], durable=False, private=True)
        return lambda: self.write_all({name: place.read_bytes() for name, place in places.items()})

    def remove(self, name: str | Path) -> None:
        """Delete a file of ours, if it is there. Any other file is refused."""
        self.check([name])
        with _reporting(self.root / name):
            (self.root / name).unlink(missing_ok=True)
        self._manifest.digests.pop(_key(name), None)

    def remove_all_but(self, kept: Collection[str], prefix: str) -> None:
        """Delete our other files whose paths start so. Any that the user has changed stay."""
        for name in list(self._manifest.digests):
            if name.startswith(prefix) and name not in kept and self.owns(name):
                self.remove(name)

    def _holds(self, name: str | Path, content: bytes) -> bool:
        path = self._locate(name)
        with _reporting(path):
            same_size = path.is_file() and path.stat().st_size == len(content)
            return same_size and path.read_bytes() == content

    def _locate(self, name: str | Path) -> Path:
        """The path of a file, which neither `..` nor a linked folder may lead out of the root."""
        path = self.root / name
        folder = Path(os.path.realpath(path.parent))
        if ".." in Path(name).parts or not folder.is_relative_to(self._real_root):
            raise InputError(
                f"{path} leads out of the output folder {self.root}. "
                "Remove the link on the way to it, or choose another folder with --out."
            )
        return path


def safe_name(text: str) -> str:
    """A file-name stem that Windows, macOS and LaTeX all accept: ASCII letters, digits, - and _.

    Different texts can give one stem, or stems that differ only in case. Callers keep them apart.
    """
    letters = (anyascii(c) if c.isalpha() else c for c in unicodedata.normalize("NFC", text))
    stem = re.sub(r"[^A-Za-z0-9_]+", "-", "".join(letters)).strip("-")[:MAX_NAME_LENGTH]
    if re.fullmatch(r"(?i)con|prn|aux|nul|(com|lpt)\d", stem):  # devices on Windows
        return f"{stem}_"
    return stem.rstrip("-") or _digest(text.encode(errors="replace"))[:8]


def _key(name: str | Path) -> str:
    return Path(name).as_posix()


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:32]


def _write_draft(draft: Path, content: bytes, durable: bool, private: bool) -> None:
    draft.unlink(missing_ok=True)  # a failed write's draft would keep its permissions
    draft.touch(0o600 if private else 0o666)
    with draft.open("wb") as file:
        file.write(content)
        if durable:
            file.flush()
            os.fsync(file.fileno())


def _sync_folder(folder: Path) -> None:
    """Make a renaming survive a power cut, where the system can: Windows and some shares cannot."""
    with suppress(OSError):
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)


@contextmanager
def _reporting(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(
            f"Cannot write {path} ({error.strerror}). Check that the disk has room, that the "
            "folder is one you may write to and that no program has the file open, "
            "or choose another folder with --out."
        ) from None
