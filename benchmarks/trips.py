"""A sheet's whole trip, from the build to the marks, for a class and for ten times as many."""

import tomllib
from collections.abc import Iterator
from pathlib import Path
from random import Random

from benchmarks.commands import SHEET, answers, change_one_answer, roster
from benchmarks.timing import HERE, Cost, ours
from generator.exercises.registry import Registry

SHIPPED = HERE.parent / "templates/sheets"
DRAWN_EXERCISES = 6


def _trip(work: Path, sheet: Path, students: int) -> Iterator[tuple[str, Cost]]:
    out = work / f"{sheet.stem}-{students}"
    key, build = out / "instructor/key.json", ("build", sheet, "--out", out, "--roster")
    yield "build", ours(*build, roster(work, students))
    yield "one more student", ours(*build, roster(work, students + 1))
    for system in ("moodle", "canvas"):
        yield f"export to {system}", ours("export", key, "--to", system)
    typed = answers(key, students)
    yield "marks alone", ours("grade", key, typed, "--feedback=none", "--out", out / "marks")
    yield "marks and feedback", ours("grade", key, typed)
    change_one_answer(typed)
    yield "those again, after one change", ours("grade", key, typed)


def _growth(work: Path, sheet: Path, students: int) -> Iterator[str]:
    small = dict(_trip(work, sheet, students))
    for name, cost in _trip(work, sheet, 10 * students):
        yield (
            f"{sheet.stem}, {name}: {small[name].elapsed:.1f} s for {students}, "
            f"{cost.elapsed:.1f} s and {cost.megabytes:.0f} MB for {10 * students}"
        )


def _drawn_sheet(work: Path) -> Path:
    """Other types and levels on every run, so that nothing can be tuned to them."""
    rng, path = Random(), work / "drawn.toml"
    names = rng.sample(sorted(set(Registry().names) - {"written"}), DRAWN_EXERCISES)
    levels = rng.choices(["easy", "medium", "hard"], k=len(names))
    tables = zip(names, levels, strict=True)
    path.write_text("".join(f'[[exercise]]\ntype = "{n}"\ndifficulty = "{d}"\n' for n, d in tables))
    return path


def sheets(work: Path) -> Iterator[str]:
    drawn = _drawn_sheet(work)
    yield f"drawn: {tomllib.loads(drawn.read_text())['exercise']}"
    for sheet in (*(SHIPPED / f"{n}.toml" for n in ("quiz", "homework", "exam", "own")), drawn):
        preview = ours("build", sheet, "--preview", "--out", work / "preview")
        yield f"{sheet.stem}, preview: {preview.elapsed:.1f} s"
        yield f"{sheet.stem}, check: {ours('check', sheet).elapsed:.1f} s"
        yield from _growth(work, sheet, 30)


def large_classes(work: Path) -> Iterator[str]:
    return _growth(work, SHEET, 300)
