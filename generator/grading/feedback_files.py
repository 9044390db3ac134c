"""Write the feedback that has changed, and the files that carry it to the whole class."""

import json
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from generator.documents import join_pdfs
from generator.files.archives import write_zip
from generator.files.output import HIDDEN_FOLDER, OutputFolder, safe_name
from generator.files.tables import write_csv
from generator.grading.gradebooks import number
from generator.grading.handwriting import Clipping
from generator.grading.remembered import seal
from generator.grading.scoring import GRADED, LATE, Grade
from generator.grading.submission import Submission

LEDGER = f"{HIDDEN_FOLDER}/feedback.json"  # for each student, what their files were made from
SYSTEMS = ("moodle", "canvas")
CLASS_FILES = ("all-feedback", "mail-merge", *(f"{system}-feedback" for system in SYSTEMS))
PRINT_VOLUME = 500  # students in one PDF. Joining more takes too much memory

Scans = Mapping[str, Clipping]  # a student's handwriting, by blank


class Job(NamedTuple):
    stem: str  # of the feedback's files
    submission: Submission
    scans: Scans


class Recipient(NamedTuple):
    stem: str
    submission: Submission
    grade: Grade

    @property
    def is_final(self) -> bool:
        """Until then the marks may change, and the work may even be someone else's."""
        return self.grade.status == GRADED or (
            self.grade.status == LATE and not (self.submission.held or self.submission.misfit)
        )


def stems(submissions: Sequence[Submission]) -> list[str]:
    """A file name for each student, unlike the others in more than case."""
    found: dict[str, str] = {}
    for place, submission in enumerate(submissions, 1):
        stem = submission.student.file or safe_name(submission.student.student)
        while stem.casefold() in found:
            stem += f"-{place}"
        found[stem.casefold()] = stem
    return list(found.values())


def _seal(common: bytes, job: Job) -> str:
    """Changes with anything that the marks depend on, but not with where it was found."""
    work = [
        replace(one, places={}, reviews=[], later=[], uploads={}) for one in job.submission.attempts
    ]
    return seal(common, work, job.scans)


class FeedbackFolder:
    """New feedback is put aside until the marks are written, so that the two never disagree."""

    def __init__(self, out: OutputFolder, common: bytes, mode: str, jobs: Sequence[Job]) -> None:
        """`common` stands for all that shapes everyone's feedback.

        The mode "none" makes none, and keeps what still holds from either other mode.
        """
        self._aside: dict[str, tuple[list[str], Callable[[], None]]] = {}
        self.out, self._is_wanted = out, mode != "none"
        known = json.loads((out.root / LEDGER).read_bytes()) if out.owns(LEDGER) else {}
        self._seals = {job.stem: _seal(common, job) + mode * self._is_wanted for job in jobs}
        self._ledger: dict[str, tuple[str, list[str]]] = {
            stem: (old, names)
            for stem, (old, names) in known.items()
            if stem in self._seals
            and old.startswith(self._seals[stem])
            and all(map(out.owns, names))
        }
        self._is_unchanged = self._ledger.keys() == known.keys() == self._seals.keys()
        self.to_make = self._seals.keys() - self._ledger.keys() if self._is_wanted else set()

    def put_aside(self, stem: str, files: Mapping[str, bytes]) -> None:
        self._aside[stem] = list(files), self.out.put_aside(files)

    def remove_stale(self) -> None:
        self._record()  # so that after a kill no old seal stands for a new file
        kept = {name for _, names in self._ledger.values() for name in names}
        for prefix in () if self._is_unchanged else ("feedback/", *CLASS_FILES):
            self.out.remove_all_but(kept, prefix)

    def publish(self, people: Sequence[Recipient], formats: Sequence[str]) -> list[str]:
        """Write what was put aside, and the files for the class. Returns the names of those."""
        if not self._is_wanted:
            return []
        for stem, (names, write) in self._aside.items():
            write()
            self._ledger[stem] = self._seals[stem], names
        self._record()
        final = [one for one in people if one.grade.has_marks and one.is_final]
        ending = next(name for name in ("pdf", "html", *formats) if name in formats)
        names = []
        for name, content in self._class_files(final, ending):
            self.out.write(name, content)
            names.append(name)
        for prefix in CLASS_FILES:
            self.out.remove_all_but(names, prefix)
        return names

    def _record(self) -> None:
        self.out.write(LEDGER, json.dumps(self._ledger).encode())

    def _class_files(self, final: list[Recipient], ending: str) -> Iterator[tuple[str, bytes]]:
        def path(one: Recipient) -> str:
            return f"feedback/{one.stem}.{ending}"

        def content(one: Recipient) -> bytes:
            return (self.out.root / path(one)).read_bytes()

        rows = (
            [who.student, who.name, who.email, number(one.grade.score), one.grade.status, path(one)]
            for one in final
            for who in [one.grade.student]
        )
        yield (
            "mail-merge.csv",
            write_csv([["student", "name", "email", "score", "status", "file"], *rows]),
        )
        for start in range(0, len(final), PRINT_VOLUME) if ending == "pdf" else ():
            name = f"all-feedback-{start // PRINT_VOLUME + 1}" if start else "all-feedback"
            yield f"{name}.pdf", join_pdfs(map(content, final[start : start + PRINT_VOLUME]))
        for system in SYSTEMS:
            uploads = [(one, up) for one in final if (up := one.submission.uploads.get(system))]
            files = [
                (f"{up.prefix}feedback.{ending}", content(one)) for one, up in uploads if up.prefix
            ]
            if files:
                yield f"{system}-feedback.zip", write_zip(files)
