"""Inputs of a given size. Each is written to the current folder, and gives the command to run."""

import io
import json
import zipfile
from pathlib import Path
from random import Random

from generator import build_class

ONE_QUESTION = """[[exercise]]
type = "activation-derivative"
problem = { activation = "tanh", scale = 2, point = 0.5 }
"""
DERIVATIVE = "2*(1 - tanh(2*z)^2)"
MEGABYTE = 1_000_000


def toml(value):
    if isinstance(value, dict):
        return "{" + ", ".join(f'"{key}" = {toml(one)}' for key, one in value.items()) + "}"
    return f"[{', '.join(map(toml, value))}]" if isinstance(value, list) else json.dumps(value)


def write(name, **keys):
    Path(name).write_text("".join(f"{key} = {toml(one)}\n" for key, one in keys.items()))
    return name


def matrix(rows, columns):
    rng = Random(rows)
    return [[rng.randint(-9, 9) / 10 for _ in range(columns)] for _ in range(rows)]


def nested(pattern, depth, inner="z"):
    return nested(pattern, depth - 1, pattern.replace("#", inner)) if depth else inner


def solve(**keys):
    return ["solve", write("problem.toml", **keys)]


def calculation(steps, symbols=(), **given):
    steps = {"y": steps} if isinstance(steps, str) else steps
    return solve(model="formulas", given=given, symbols=list(symbols), steps=steps)


def unit(rows=2, inputs=2, **keys):
    fields = {"inputs": matrix(rows, inputs), "targets": [n % 2 for n in range(rows)]}
    fields |= {"model": "perceptron", "weights": [0] * inputs, "rate": 0.1, "epochs": 1}
    return solve(**fields | keys)


def long_problem_file(size):
    command = unit(rows=1000, inputs=100)
    with Path("problem.toml").open("ab") as file:
        file.write(b"#" * (size - file.tell()))
    return command


def associator(units):
    return solve(model="hebb", inputs=[[1, -1]], targets=[[1] * units], rate=1, epochs=1)


def network(rows=1, widths=(1, 1), activation="tanh", **keys):
    sizes = zip(widths[1:], widths, strict=False)
    layers = [{"weights": matrix(*size), "activation": activation} for size in sizes]
    fields = {"inputs": matrix(rows, widths[0]), "targets": matrix(rows, widths[-1])}
    return solve(
        **fields | {"model": "network", "layers": layers, "rate": 0.01, "epochs": 1} | keys
    )


def data(rows=4, features=2, first=1, epochs=1, size=0):
    """With `size`, a column that is ignored fills the file to so many bytes."""
    lines = [",".join([*(f"x{n}" for n in range(features)), "class"])]
    lines += [",".join([str(n % 7)] * features + ["ab"[n % 2]]) for n in range(rows)]
    lines[1] = f"{first}{lines[1][1:]}"
    Path("data.csv").write_text(padded(lines, size))
    keys = {"ignore": ["note"]} if size else {}
    return solve(model="perceptron", data="data.csv", target="class", rate=1, epochs=epochs, **keys)


def padded(lines, size):
    """The lines of a table, with a last column that brings it to `size` bytes."""
    if size:
        each, left = divmod(size - sum(len(line) + 2 for line in lines) - 4, len(lines) - 1)
        notes = ["note", *("x" * (each + (n < left)) for n in range(len(lines) - 1))]
        lines = [f"{line},{note}" for line, note in zip(lines, notes, strict=True)]
    return "\n".join(lines) + "\n"


def build(*exercises, variants=1):
    sheet = write("sheet.toml", exercise=list(exercises))
    return ["build", sheet, "--variants", str(variants), "--format", "md"]


def question(**keys):
    return build({"type": "formulas", "given": {"x": 1}, "steps": {"y": "x + 1"}} | keys)


def roster(students=2, columns=2, name="Sample Student", above=0, size=0):
    lines = [",".join(["id", "name", *(f"mark {n}" for n in range(columns - 2))])]
    lines += [f"s{n},{name}" + ",1" * (columns - 2) for n in range(students)]
    Path("class.csv").write_text("A title\n" * above + padded(lines, size))
    sheet = write("sheet.toml", exercise=[{"type": "neuron-output"}])
    return ["build", sheet, "--roster", "class.csv", "--variants", "2", "--format", "md"]


def workbook_roster(unpacked):
    from openpyxl import Workbook

    command, book = roster(), Workbook()
    for row in (["id", "name"], ["s0", "Sample Student"]):
        book.active.append(row)
    book.save("class.xlsx")
    with zipfile.ZipFile("class.xlsx", "a", zipfile.ZIP_DEFLATED) as archive:
        used = sum(member.file_size for member in archive.infolist())
        archive.writestr("xl/media/image1.bmp", bytes(unpacked - used))
    return ["class.xlsx" if word == "class.csv" else word for word in command]


def grade(name, content):
    """Student s0 should give DERIVATIVE as blank 1a."""
    Path("sheet.toml").write_text(ONE_QUESTION)
    Path("class.csv").write_text("id,name\ns0,Sample Student\n")
    build_class("sheet.toml", "class", roster="class.csv", formats=["md"], seed="0")
    Path(name).write_bytes(content.encode() if isinstance(content, str) else content)
    return ["grade", "class/instructor/key.json", name, "--format", "md"]


def answer(typed):
    return grade("answers.csv", f'student,blank,answer\ns0,1a,"{typed}"\n')


def answer_table(rows=2, columns=3, size=0):
    lines = [",".join(["student", "blank", "answer", *(f"other {n}" for n in range(columns - 3))])]
    lines += ["s0,1b,1" + ",x" * (columns - 3)] * (rows - 1)
    return grade("answers.csv", padded(lines, size))


def zipped(members):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, member in members:
            archive.writestr(name, member)
    return content.getvalue()


def answer_zip(files=1, depth=1, size=20, suffix="txt"):
    text = "1b: 1\n" + ("x" * 79 + "\n") * (size // 80 + 1)
    content = zipped((f"s0/{n}.{suffix}", text[:size]) for n in range(files))
    for _ in range(depth - 1):
        content = zipped([("s0.zip", content)])
    return grade("answers.zip", content)


def repeated_cells(rows, columns):
    """An ods file says how often a row or cell repeats, so a tiny one can hold a vast table."""
    spaces = " ".join(
        f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
        for name in ("office", "table", "text")
    )
    cell = '<table:table-cell office:value-type="string" {}><text:p>{}</text:p></table:table-cell>'

    def row(words, count):
        cells = [cell.format("", word) for word in words]
        cells.append(cell.format(f'table:number-columns-repeated="{columns - 3}"', "x"))
        start = f'<table:table-row table:number-rows-repeated="{count}">'
        return "".join([start, *cells, "</table:table-row>"])

    table = row(["student", "blank", "answer"], 1) + row(["s0", "1b", "1"], rows - 1)
    content = (
        f"<office:document-content {spaces}><office:body><office:spreadsheet>"
        f'<table:table table:name="Answers">{table}</table:table>'
        "</office:spreadsheet></office:body></office:document-content>"
    )
    members = {"mimetype": "application/vnd.oasis.opendocument.spreadsheet", "content.xml": content}
    return grade("answers.ods", zipped((members | {"META-INF/manifest.xml": "<a/>"}).items()))
