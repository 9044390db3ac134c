"""The same commands side by side with the first release, which is unpacked from git."""

import compileall
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from statistics import median

from benchmarks.commands import SHEET, answers, change_one_answer, roster
from benchmarks.timing import HERE, Cost, timed

RELEASE = "b74e8b5"
STUDENTS, ROUNDS = 300, 3


def _unpacked(work: Path) -> Path:
    archive = subprocess.run(
        ["git", "archive", RELEASE], cwd=HERE.parent, check=True, capture_output=True
    )
    (work / RELEASE).mkdir()
    subprocess.run(["tar", "-x"], cwd=work / RELEASE, input=archive.stdout, check=True)
    compileall.compile_dir(work / RELEASE, quiet=1)
    return work / RELEASE


def _round(tree: Path, exam: Path, out: Path) -> Iterator[tuple[str, Cost]]:
    def run(*arguments: object) -> Cost:
        return timed(sys.executable, "-m", "generator", *arguments, folder=tree)

    out.mkdir()
    class_list, key = ("--roster", roster(out, STUDENTS)), out / "exam/instructor/key.json"
    yield "benchmark sheet", run("build", SHEET, *class_list, "--out", out / "sheet")
    yield "exam", run("build", exam, *class_list, "--out", out / "exam")
    yield "its preview", run("build", exam, "--preview", "--out", out / "preview")
    for system in ("moodle", "canvas"):
        yield f"its export to {system}", run("export", key, "--to", system)
    typed = answers(key, STUDENTS)
    yield "grading it, with feedback", run("grade", key, typed)
    change_one_answer(typed)
    yield "grading again after one change", run("grade", key, typed)


def against_release(work: Path) -> Iterator[str]:
    """Both build the release's own exam, taking turns."""
    old = _unpacked(work)
    costs: dict[str, list[list[Cost]]] = {}
    for number in range(ROUNDS):
        exam = old / "templates/sheets/exam.toml"
        runs = [
            _round(tree, exam, work / f"{number}-{n}") for n, tree in enumerate((old, HERE.parent))
        ]
        for (name, before), (_, now) in zip(*runs, strict=True):
            costs.setdefault(name, []).append([before, now])
    for name, pairs in costs.items():
        before, now = (median(pair[side].elapsed for pair in pairs) for side in (0, 1))
        cpu = median(before.cpu / now.cpu for before, now in pairs)
        ratios = f"{before / now:.2f} times as fast, {cpu:.2f} in CPU"
        yield f"{name}: {now:.1f} s against {before:.1f} s, {ratios}"
