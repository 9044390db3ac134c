"""Keep each student's marks between runs, so that only changed work is marked again."""

import json
from collections.abc import Mapping
from dataclasses import replace
from hashlib import sha256

from pydantic import TypeAdapter

from generator.files.output import HIDDEN_FOLDER, OutputFolder
from generator.grading.scoring import Grade
from generator.grading.submission import Submission
from generator.sheets.key import Sheet

LEDGER = f"{HIDDEN_FOLDER}/marks.json"

Best = tuple[Grade, int]


def seal(common: bytes, *things: object) -> str:
    """Changes whenever one of these does. `common` stands for all that the class shares."""
    return sha256(common + repr(things).encode(errors="replace")).hexdigest()[:32]


class RememberedMarks:
    def __init__(self, out: OutputFolder, common: bytes, work: Mapping[str, Submission]) -> None:
        """`work` has each submission by a name of the caller's choice."""
        self._out, self._work, self._form = out, work, TypeAdapter(Best)
        self._seals = {name: seal(common, one) for name, one in work.items()}
        self._known = json.loads((out.root / LEDGER).read_bytes()) if out.owns(LEDGER) else {}

    def is_up_to_date(self, name: str) -> bool:
        return self._seals[name] in self._known

    def keep(self, name: str, best: Best) -> None:
        grade, attempt = best
        unnamed = replace(grade, student=Sheet(student=""))
        self._known[self._seals[name]] = self._form.dump_json((unnamed, attempt)).decode()

    def finish(self) -> list[Best]:
        """Save the marks of this work alone, and return them in its order."""
        saved = {one: self._known[one] for one in self._seals.values()}
        self._out.write(LEDGER, json.dumps(saved).encode())
        return [
            (replace(grade, student=one.student), attempt)
            for name, one in self._work.items()
            for grade, attempt in [self._form.validate_json(saved[self._seals[name]])]
        ]
