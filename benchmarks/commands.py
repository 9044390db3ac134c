"""The commands that have a target in units of time, and the same work from Python."""

import csv
import json
import sys
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from random import Random
from shutil import rmtree
from statistics import median

import generator
from benchmarks.timing import HERE, Cost, import_sympy, in_units, ours, pdflatex, typical
from generator.exercises.registry import Registry

SHEET = HERE / "sheet.toml"
AND = """model = "perceptron"
inputs = [[0, 0], [0, 1], [1, 0], [1, 1]]
targets = [0, 0, 0, 1]
weights = [0, 0]
rate = 1
"""
RUNS = 5  # of work that is near its target
WRONG = 0.2  # the share of the answers


def in_sympys(name: str, work: Callable[[], Cost], runs: int = 1) -> str:
    cost = in_units(import_sympy, work, runs)
    memory = f", {cost.megabytes:.0f} MB" if cost.megabytes else ""
    return f"{name}: {cost.elapsed:.2f} imports{memory}"


def per_student(name: str, work: Callable[[], Cost], students: int, runs: int = 1) -> str:
    cost = in_units(pdflatex, work, runs)
    return (
        f"{name}: per student {cost.elapsed / students:.3f} pdflatex runs elapsed, "
        f"{cost.cpu / students:.3f} in CPU; {cost.megabytes:.0f} MB"
    )


def in_python(name: str, call: Callable[[], object]) -> str:
    start = time.perf_counter()
    call()
    return f"{name}, from Python: {time.perf_counter() - start:.3f} s"


def start_up(work: Path) -> Iterator[str]:
    (work / "and.toml").write_text(AND)
    (work / "long.toml").write_text(AND + "epochs = 60")

    def quick(*arguments: object) -> Callable[[], Cost]:
        return lambda: typical(sys.executable, "-m", "generator", *arguments)

    yield in_sympys("--help", quick("--help"))
    yield in_sympys("list", quick("list"))
    for name in ("and", "long"):
        problem = work / f"{name}.toml"
        yield in_sympys(f"solve {name} --json", quick("solve", problem, "--json"), RUNS)
        yield in_sympys(f"solve {name}", quick("solve", problem))
        yield in_sympys(
            f"solve {name}, PDF", quick("solve", problem, "--format=pdf", "--out", work)
        )
        generator.solve(problem)
        yield in_python(f"solve {name}, once loaded", partial(generator.solve, problem))
    yield in_sympys("plain build", lambda: ours("build", "--out", work / "plain"), RUNS)
    yield in_python("plain build", lambda: generator.build_workbook(work / "python"))


def roster(work: Path, students: int) -> Path:
    path = work / f"roster-{students}.csv"
    path.write_text("id,name\n" + "".join(f"{n:06},Sample {n}\n" for n in range(students)))
    return path


def answers(key: Path, students: int) -> Path:
    rng, path = Random(0), key.parents[2] / f"answers-{students}.csv"
    with path.open("w", newline="") as file:
        rows = csv.writer(file)
        rows.writerow(["student", "blank", "answer"])
        for sheet in json.loads(key.read_bytes())["sheets"][:students]:
            for blank in (b for exercise in sheet["exercises"] for b in exercise["blanks"]):
                typed = rng.randint(-9, 9) / 2 if rng.random() < WRONG else blank["expected"]
                rows.writerow([sheet["student"], blank["id"], typed])
    return path


def change_one_answer(path: Path) -> None:
    header, first, *rest = csv.reader(path.read_text().splitlines())
    with path.open("w", newline="") as file:
        csv.writer(file).writerows([header, [*first[:-1], ""], *rest])


def build(work: Path, name: str, students: int, sheet: Path = SHEET, *more: str) -> Cost:
    rmtree(work / name, ignore_errors=True)
    return ours("build", sheet, "--roster", roster(work, students), "--out", work / name, *more)


def grade(work: Path, name: str, students: int, *more: str) -> Cost:
    key = work / name / "instructor" / "key.json"
    rmtree(work / name / "grades", ignore_errors=True)  # or the marks would be remembered
    return ours("grade", key, answers(key, students), *more)


def classes(work: Path) -> Iterator[str]:
    yield per_student("build 300", lambda: build(work, "300", 300), 300, RUNS)
    first, key = build(work, "300", 300), work / "300" / "instructor" / "key.json"
    yield f"build 300: {first.elapsed:.1f} s"
    build(work, "1000", 1000, SHEET, "--format=md")
    yield in_sympys("grade 1000, marks", lambda: grade(work, "1000", 1000, "--feedback=none"))
    for system in ("moodle", "canvas"):
        cost = ours("export", key, "--to", system)
        yield f"export 300 to {system}: {cost.elapsed / first.elapsed:.2f} of their build"
    yield in_sympys("grade 300, marks", lambda: grade(work, "300", 300, "--feedback=none"))
    yield per_student("grade 300, feedback PDFs", lambda: grade(work, "300", 300), 300)
    late = ours("build", SHEET, "--roster", roster(work, 301), "--out", work / "300")
    yield f"one more student: {late.elapsed / first.elapsed:.2f} of the build"
    figures = work / "figures.toml"
    figures.write_text(SHEET.read_text().replace("epochs = 3", "epochs = 3\nfigure = true", 1))
    yield per_student("build 300 with a figure", lambda: build(work, "figures", 300, figures), 300)
    yield in_python(
        "build 300", lambda: generator.build_class(SHEET, work / "api", roster=roster(work, 300))
    )
    yield in_python(
        "grade 300, marks",
        lambda: generator.grade(key, work / "answers-300.csv", work / "marks", feedback="none"),
    )
    yield in_python("export 300 to moodle", lambda: generator.export(key, "moodle"))


def types(work: Path, students: int = 100) -> Iterator[str]:
    """The CPU time of a class set with one exercise, less that of its start."""
    costs = {}
    for name in Registry().names:
        sheet = work / f"{name}.toml"
        sheet.write_text(
            f'[[exercise]]\ntype = "{name}"\n' + 'question = "Why?"' * (name == "written")
        )
        start, whole = (build(work, f"{name}-{n}", n, sheet).cpu for n in (25, 25 + students))
        costs[name] = 1000 * (whole - start) / students
    usual = median(costs.values())
    for name, cost in sorted(costs.items(), key=lambda pair: -pair[1]):
        yield f"{name}: {cost:.0f} ms a student, {cost / usual:.1f} times the median"
