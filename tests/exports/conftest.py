import json
import re
from random import Random

import pytest

from generator import export
from generator.exercises import pages
from generator.exercises.dealer import Dealer
from generator.exercises.registry import Registry
from generator.sheets.key import Context, Key, Sheet, read_key
from generator.sheets.sheet_file import read_sheet
from tests.exports import canvas_reader, moodle_reader


class Course:
    """A key dealt from a sheet file, without the cost of its documents."""

    def __init__(self, folder, source, variants):
        path = folder / "sheet.toml"
        path.write_text(source, encoding="utf-8")
        file = read_sheet(path)
        registry, columns = Registry(file.plugins), []
        for number, task in enumerate(file.tasks, 1):
            kind = registry[task.type]
            dealer = Dealer(kind, kind.Options(**task.options), task, number)
            columns.append([dealer.deal(Random(seed)).record() for seed in range(variants)])
        sheets = [
            Sheet(student=str(n), code=f"C{n}", exercises=json.loads(json.dumps(row)))
            for n, row in enumerate(zip(*columns, strict=True))
        ]
        plugins = [plugin.name for plugin in file.plugins]
        settings = {"heading": file.heading, "tasks": list(file.tasks), "plugins": plugins}
        key = Key(format=1, seed="0", has_roster=False, sheets=sheets, **settings)
        self.key = folder / "key.json"
        self.key.write_bytes(key.as_bytes())

    @property
    def exercises(self):
        """For each exercise, its different problems."""
        key = read_key(self.key)
        rows = map(Context.of(key, self.key).exercises, key.sheets)
        columns = []
        for column in zip(*rows, strict=True):
            first = {}
            for one in column:
                flaw = one.planted if one.options.form == "find-error" else None
                first.setdefault((one.kind.identity(one.problem), str(flaw)), one)
            columns.append(list(first.values()))
        return columns

    def moodle(self, **options):
        return moodle_reader.read(*export(self.key, "moodle", **options).files)

    def canvas(self):
        return canvas_reader.read(*export(self.key, "canvas").files)

    def in_moodle(self):
        """Each exercise with its question."""
        columns = zip(self.exercises, self.moodle().values(), strict=True)
        pairs = [pair for column in columns for pair in zip(*column, strict=True)]
        wording = Context.of(read_key(self.key), self.key).question_templates
        for exercise, question in pairs:  # a table's order may differ from that of the working
            page = pages.question(exercise, wording).markdown
            question.boxes = list(dict.fromkeys(re.findall(r"\[\[(?:blank|choice):([\w.]+)", page)))
        return as_instructed(pairs)

    def in_canvas(self):
        columns = zip(self.exercises, (group.items for group in self.canvas().groups), strict=True)
        return as_instructed([pair for column in columns for pair in zip(*column, strict=True)])


def as_instructed(pairs):
    """`kept` is the number of places to which the question lets students round on the way."""
    for exercise, question in pairs:
        stated = re.search(r"Keep at least (\d+) places", question.text)
        exercise.kept = int(stated[1]) if stated else exercise.decimals
    return pairs


@pytest.fixture
def course(tmp_path):
    return lambda source, variants=2: Course(tmp_path, source, variants)
