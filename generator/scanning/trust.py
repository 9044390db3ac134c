"""Decide who has to look at a reading. The key may settle that, and never changes the text."""

import re
from collections.abc import Callable, Iterator
from difflib import SequenceMatcher
from functools import partial
from typing import Any

from generator.checker import Verdict, check_answer
from generator.scanning.records import NEAR, NUMBER, WRITTEN, Reading

# The chances that settle a reading. docs/scanning.md has the rates that these give.
IF_RIGHT = 0.4  # a misreading seldom lands on the key,
CROSSED_OUT = 0.2  # but the right answer may have been taken back
IF_WRONG = 0.997
RIGHT_AFTER_ALL = 0.001  # most answers are right, so even a slight chance of that counts
RARE = 20  # blanks of a sheet, if no more than this have the character
CLOSE = 10  # points from a box, within which writing may be part of its number

UNSURE = "The reader is not sure."
REPEATED = "This student may write a digit in an unusual way."
BESIDE = "There is writing outside the box."
ASTRAY = "The box is empty, but something is written in its exercise."
NOT_COMPARED = "The answer may be outside the box: the sheet's PDF is not in students/."


def settle(readings: list[Reading], blank: dict[str, Any]) -> tuple[str, str]:
    """The answer, and the reason for a person to look at it, if any. `blank` is the key's."""
    doubt = next((one.doubt for one in readings if one.doubt), "")
    texts, kind = [one.text for one in readings], blank["kind"]
    if all((one.clear or 0) > NEAR for one in readings):  # nothing is written on the page
        return "", ""
    if kind == "choice":
        doubt = doubt or ("" if texts[0] else "No circle is marked.")
        return texts[0], doubt or _outside(readings, texts[0] == blank["expected"])
    if kind != "number" and not (kind == "vector" and len(readings) > 1):
        return "", WRITTEN if doubt or any(texts) else "The box looks empty."
    if not (doubt or any(texts)):
        return "", _outside(readings, is_right=False)
    answer = _joined(texts)
    if "?" in answer:
        return answer, doubt or "Something is crossed out, or is not a number."
    if doubt or not all(map(NUMBER.fullmatch, texts)):
        return answer, doubt or "This is not how a number is written."
    is_right = _is_right(answer, blank)
    if outside := _outside(readings, is_right):
        return answer, outside
    if not is_right and any(_is_right(other, blank) for other in _with_another_sign(readings)):
        return answer, "Look closely at the sign."

    def would_be_right(n: int, text: str) -> bool:
        return _is_right(_with(texts, n, text), blank)

    sure = (_is_sure(one, is_right, partial(would_be_right, n)) for n, one in enumerate(readings))
    return answer, "" if all(sure) else UNSURE


def _is_sure(reading: Reading, is_right: bool, would_be_right: Callable[[str], bool]) -> bool:
    rivals = reading.rivals.items()
    if is_right:
        crossed_out = sum(chance for text, chance in rivals if "?" in text)
        return reading.confidence >= IF_RIGHT and crossed_out <= CROSSED_OUT
    if reading.confidence < IF_WRONG:
        return False
    # A text that is not listed has no more chance than the last one that is.
    unlisted = min(
        [1 - reading.confidence - sum(reading.rivals.values()), *reading.rivals.values()]
    )
    right = sum(
        chance for text, chance in rivals if NUMBER.fullmatch(text) and would_be_right(text)
    )
    return right + unlisted <= RIGHT_AFTER_ALL


def _outside(readings: list[Reading], is_right: bool) -> str:
    """Writing near a box may be the real answer. Beside a right number it is likelier working,
    unless that is one character, whose crossing-out the reader may miss."""
    for one in readings:
        if one.clear is None:
            if not is_right:
                return NOT_COMPARED
        elif one.clear < (CLOSE if is_right and len(one.text) > 1 else NEAR):
            return BESIDE
        elif one.is_astray:
            return ASTRAY
    return ""


def _joined(texts: list[str]) -> str:
    return texts[0] if len(texts) == 1 else f"({', '.join(texts)})"


def _with(texts: list[str], n: int, text: str) -> str:
    return _joined([*texts[:n], text, *texts[n + 1 :]])


def _with_another_sign(readings: list[Reading]) -> Iterator[str]:
    """The answer with each sign changed in turn, but for a minus that is beyond mistaking."""
    texts = [one.text for one in readings]
    for n, text in enumerate(texts):
        if readings[n].has_plain_minus:
            continue
        turned = text[1:] if text[0] == "-" else f"-{text.lstrip('+')}"
        yield _with(texts, n, turned)


def _is_right(answer: str, blank: dict[str, Any]) -> bool:
    expected, kind, decimals = blank["expected"], blank["kind"], blank["decimals"]
    return (
        answer == expected
        or check_answer(expected, answer, kind, decimals).verdict is Verdict.correct
    )


def slip(answer: str, blank: dict[str, Any]) -> tuple[str, str] | None:
    """The key's character and the answer's, if a wrong number differs in no other."""
    expected, decimals = blank["expected"], blank["decimals"]
    if blank["kind"] != "number" or answer == expected:
        return None
    if decimals:
        expected = re.sub(r"\d*\.\d+", lambda n: f"{float(n[0]):.{decimals}f}", expected)
    steps = SequenceMatcher(None, expected, answer).get_opcodes()
    changes = [(expected[a:b], answer[c:d]) for step, a, b, c, d in steps if step != "equal"]
    is_one = len(set(changes)) == 1 and max(map(len, changes[0])) == 1
    return changes[0] if is_one and not _is_right(answer, blank) else None


def is_habit(slips: int, uses: int) -> bool:
    """Whether one slip is so common, among the uses of its character, as to be a way of writing."""
    return slips >= (2 if uses <= RARE else 3)
