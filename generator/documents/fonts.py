"""Chooses fonts that can print a text. The system's are loaded only when ours fall short."""

import re
import unicodedata
from dataclasses import dataclass
from functools import cache, lru_cache
from typing import TYPE_CHECKING

from generator.documents.escaping import one_line
from generator.documents.maths.to_typst import string

if TYPE_CHECKING:
    import typst

_OWN = ("New Computer Modern", "New Computer Modern Math")
_COMPANION = "Libertinus Serif"
# Our fonts have some letters of the scripts from Arabic to Khmer, but cannot join or stack them.
_SHAPED_WELL = (
    r"[^\u{600}-\u{109f}\u{1780}-\u{18af}\u{a8e0}-\u{a8ff}\u{fb50}-\u{fdff}\u{fe70}-\u{fefc}]"
)
_COVERS = f",covers:regex({string(_SHAPED_WELL)})"
# These have a placeholder or an unshaped glyph for nearly every character.
_UNFIT = re.compile(r"last ?resort|unifont|blank|notdef|^new ?computer ?modern", re.IGNORECASE)
_ASCII = bytes(range(128))
_CJK = (
    "CJK",
    "HIRAGANA",
    "KATAKANA",
    "HANGUL",
    "BOPOMOFO",
    "IDEOGRAPHIC",
    "FULLWIDTH",
    "HALFWIDTH",
)


@dataclass(frozen=True)
class Typesetter:
    compiler: "typst.Compiler"
    families: str  # a Typst array, in order of preference


@cache
def _typesetter(*, system: bool) -> Typesetter:
    import typst

    fonts = typst.Fonts(include_system_fonts=system)
    others = {font.family for font in fonts.fonts() if font.path and not _UNFIT.search(font.family)}
    families = [f"(name:{string(name)}{_COVERS})" for name in _OWN]
    # Libertinus has none of them. Typst drops a missing letter unless one font claims everything.
    families.insert(1, string(_COMPANION))
    families += map(string, sorted(others - {_COMPANION}, key=lambda name: ("Mono" in name, name)))
    return Typesetter(typst.Compiler(font_paths=fonts), f"({','.join(families)})")


@lru_cache(maxsize=8192)
def _can_print(letter: str, *, system: bool) -> bool:
    """Asks Typst, which refuses to put a missing glyph in an archival PDF."""
    import typst

    setter = _typesetter(system=system)
    source = f"#text(font:{setter.families},fallback:false,{string('a ' + letter)})"
    try:
        setter.compiler.compile(source.encode(), pdf_standards=["a-2b"], timestamp=0)
    except typst.TypstError:
        return False
    return True


def _beyond_our_fonts(text: str) -> list[str]:
    letters = sorted(set(text.encode().translate(None, _ASCII).decode()))
    return [letter for letter in letters if not _can_print(letter, system=False)]


def typesetter_for(text: str) -> Typesetter:
    if _beyond_our_fonts(text):
        return _typesetter(system=True)
    own = _typesetter(system=False)  # which covers every letter, so Typst need not test them
    return Typesetter(own.compiler, own.families.replace(_COVERS, ""))


def missing_letters(text: str) -> list[str]:
    return [letter for letter in _beyond_our_fonts(text) if not _can_print(letter, system=True)]


def unprintable(text: str) -> str | None:
    """None if a PDF can show this text, else the name of a font to install."""
    missing = missing_letters(one_line(text))
    if not missing:
        return None
    letter = next(filter(str.isalpha, missing), missing[0])
    script = unicodedata.name(letter, "UNKNOWN").replace("-", " ").split()[0]
    if script in _CJK:
        return "Noto Sans CJK"
    if not letter.isalpha():
        return "Noto Emoji" if ord(letter) >= 0x1F000 else "Noto Sans Symbols"
    return (
        "Noto Sans" if script in ("LATIN", "GREEK", "CYRILLIC") else f"Noto Sans {script.title()}"
    )
