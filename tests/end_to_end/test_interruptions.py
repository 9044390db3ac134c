"""Killed runs, a full disk and two runs at once. KILLS=40 makes a long run of it."""

import os
import subprocess
import sys
from itertools import count
from pathlib import Path
from random import Random

import pytest

from generator.files import output
from tests.course import Course, read_csv, run, write_csv

KILLS = int(os.environ.get("KILLS", "2"))
ROOT = Path(__file__).parents[2]


@pytest.fixture
def course(tmp_path):
    course = Course(tmp_path)
    course.build()
    rows = [["00001", *pair] for pair in course.right("00001").items()]
    course.answers = write_csv(tmp_path / "answers.csv", [["student", "blank", "answer"], *rows])
    course.grade(course.answers)
    return course


def start(*arguments, **environment):
    command = [sys.executable, "-m", "generator", *map(str, arguments)]
    pipes = {"stdout": subprocess.DEVNULL, "stderr": subprocess.PIPE}
    return subprocess.Popen(command, cwd=ROOT, env=os.environ | environment, **pipes)


def building(course):
    return ("build", course.sheet, "--roster", course.roster, "--out", course.out, "--format", "md")


def grading(course):
    return ("grade", course.key_path, course.answers, "--format", "md")


def assert_whole(course, issued):
    assert issued.items() <= course.sheets.items()
    assert read_csv(course.out / "grades" / "grades.csv")[0]["score"] == "3"


def stopped_at_write(count, *arguments):
    """A run that holds its folder, and has paused just before it replaces so many files."""
    script = f"""
import itertools, os, sys
from generator.cli import main
replace, replaced = os.replace, itertools.count()
def pause(*paths, **options):
    if next(replaced) == {count}:
        print("paused", file=sys.stderr, flush=True)
        sys.stdin.readline()
    replace(*paths, **options)
os.replace = pause
sys.exit(main(sys.argv[1:]))
"""
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.DEVNULL, "stderr": subprocess.PIPE}
    command = [sys.executable, "-c", script, *map(str, arguments)]
    process = subprocess.Popen(command, cwd=ROOT, **pipes)
    assert b"paused\n" in process.stderr
    return process


@pytest.mark.parametrize("command", [building, grading])
def test_a_kill_between_any_two_writes_loses_nothing(course, command):
    rng = Random(0)
    for round_ in range(1, KILLS + 1):
        issued = course.sheets
        if command is building:
            course.enrol(range(1, 4 + 3 * round_))
        course.override(f'[[mark]]\nstudent = 2\nquestion = 1\npoints = "1/{round_}"\nreason = "x"')
        with stopped_at_write(rng.randrange(6), *command(course)) as process:
            assert process.poll() is None
            process.kill()
        assert process.returncode != 0
        assert_whole(course, issued)
        assert run(*command(course)) == 0
        assert_whole(course, issued)
        assert len(course.files()) == len(course.sheets)


def test_a_locked_gradebook_does_not_double_the_list_of_changes(course, monkeypatch):
    course.override('[[mark]]\nstudent = 1\nquestion = 1\npoints = 0\nreason = "Oral"')
    replace = Path.replace

    def locked(draft, path):
        if path.name == "grades.csv":
            raise PermissionError(13, "Permission denied")
        return replace(draft, path)

    with monkeypatch.context() as patch:
        patch.setattr(Path, "replace", locked)
        assert run(*grading(course)) == 2
    assert course.grade(course.answers)["00001"]["score"] == "2"
    changes = read_csv(course.out / "grades" / "changes.csv")
    assert [row["column"] for row in changes] == ["score", "exercise 1"]


@pytest.mark.parametrize("command", [building, grading])
def test_a_disk_that_fills_at_each_write_in_turn(course, command, monkeypatch, capsys):
    issued, write = course.sheets, output._write_draft
    course.enrol(range(1, 5))
    course.override('[[mark]]\nstudent = 2\nquestion = 1\npoints = 1\nreason = "Oral"')
    for room in count():
        writes = count()

        def fill(draft, content, *flags, room=room, writes=writes, **named):
            is_full = next(writes) >= room
            write(draft, content[: len(content) // 2] if is_full else content, *flags, **named)
            if is_full:
                raise OSError(28, "No space left on device")

        monkeypatch.setattr(output, "_write_draft", fill)
        status = run(*command(course))
        assert_whole(course, issued)
        if status == 0:
            break
        assert status == 2 and "No space left" in capsys.readouterr().err
    assert room >= 2 and len(course.files()) == len(course.sheets)


def test_a_second_run_is_refused_while_the_first_holds_the_folder(course, capsys):
    issued = course.sheets
    course.enrol(range(1, 6))
    with stopped_at_write(1, *building(course)) as first:
        assert run(*building(course)) == 2 and "Another run" in capsys.readouterr().err
        first.communicate(b"\n")
    assert first.returncode == 0
    assert_whole(course, issued)
    assert len(course.files()) == 5


def test_odd_paths_on_a_console_that_is_not_utf8(tmp_path):
    (tmp_path / "Übung 1 ∑").mkdir()
    course = Course(tmp_path / "Übung 1 ∑")
    problem = ROOT / "tests" / "fixtures" / "published"
    for command in (building(course), ("solve", min(problem.glob("*.toml"))), ("list",)):
        process = start(*command, PYTHONIOENCODING="cp437")
        assert (process.communicate()[1], process.returncode) == (b"", 0)
