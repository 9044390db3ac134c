import html
import json
import re
import shutil
from pathlib import Path
from zipfile import ZipFile

import pytest

from generator import InputError, build_class, export
from generator.cli import main
from generator.resources import SHIPPED
from tests.exports import canvas_reader, moodle_reader
from tests.exports.student import moodle_responses
from tests.exports.test_export_marks import check, check_moodle, sheet

AWKWARD = r"{1:NUMERICAL:=3} {#1} ]]> <b>x</b> a~b #1 &amp; @@PLUGINFILE@@/f.png \(x\) }"
TEMPLATE = """<% macro question(problem, page) %>Scale $<< problem.a | num >>$.<% endmacro %>
<% macro solution(problem, total, page) %>It comes to $<< total | num >>$.<% endmacro %>"""


def visible(markup):
    return html.unescape(re.sub("<[^>]*>", "", markup)).replace("\u2060", "").strip()


@pytest.fixture
def own_type(course, tmp_path):
    def deal(name):
        shutil.copy(Path(__file__).with_name("plugin.py"), tmp_path)
        (tmp_path / "own" / "exercises").mkdir(parents=True)
        (tmp_path / "own" / "exercises" / f"{name}.md").write_text(TEMPLATE)
        dealt = course(f'plugins = ["plugin.py"]\n{sheet(name)}', 4)
        dealt.key.write_text(json.dumps(json.loads(dealt.key.read_text()) | {"templates": "own"}))
        return dealt

    return deal


def test_a_built_class_exports_without_its_students(tmp_path, capsys):
    (tmp_path / "sheet.toml").write_text(sheet("adaline-step", "points = 2.5") + sheet("concept"))
    rows = [f"9900{n},Madeup Name{n},madeup{n}@example.org" for n in range(3)]
    (tmp_path / "roster.csv").write_text("\n".join(["id,name,email", *rows]))
    folder = tmp_path / "class"
    key = build_class(
        tmp_path / "sheet.toml", folder, roster=tmp_path / "roster.csv", formats=["md"]
    ).key
    issued = key.read_bytes()
    for system in ("moodle", "canvas"):
        assert main(["export", str(key), "--to", system]) == 0
    assert "Exercise 1: adaline-step (2.5 points): 3 variants" in capsys.readouterr().out
    with ZipFile(folder / "export" / "canvas.zip") as archive:
        content = b"".join(map(archive.read, archive.namelist()))
    content += (folder / "export" / "moodle.xml").read_bytes()
    assert not re.search(rb"(?i)madeup|9900\d|" + json.loads(issued)["seed"].encode(), content)
    assert key.read_bytes() == issued
    quiz = canvas_reader.read(folder / "export" / "canvas.zip")
    assert [group.points for group in quiz.groups] == [2.5, 1]
    assert quiz.settings["points_possible"] == "3.5"


def test_the_same_key_gives_the_same_bytes(course, tmp_path):
    key = course(sheet("design-gate") + sheet("derive-rule")).key
    for system in ("moodle", "canvas"):
        first, second = (export(key, system, tmp_path / name).files[0] for name in "ab")
        assert first.read_bytes() == second.read_bytes()


def test_equal_problems_are_exported_once(course):
    problem = "problem = {weights = [1, 2], bias = -1, inputs = [[3, 1]], targets = [0], rate = 2}"
    dealt = course(
        sheet("perceptron-step", f'form = "choice"\n{problem}') + sheet("adaline-step"), 4
    )
    assert [len(questions) for questions in dealt.moodle().values()] == [1, 4]
    assert [len(group.items) for group in dealt.canvas().groups] == [1, 4]


def test_figures_are_embedded(course):
    dealt = course(sheet("decision-boundary"), 1)
    ((_, question),) = dealt.in_moodle()
    images = [*question.images.values(), *dealt.canvas().images.values()]
    assert len(images) == 3 and all(image.startswith(b"\x89PNG") for image in images)
    assert re.search('<img [^>]*alt="The boundary', question.solution)


def test_users_text_stays_text(course):
    quoted, title = json.dumps(AWKWARD), "/Week 1/2: <b> & ]]> {x}/"
    problem = f'question = {quoted}, options = [[{quoted}, "No."], ["a | b", "Yes."]], right = 2'
    dealt = course(
        f"title = {json.dumps(title)}\ninstructions = {quoted}\n"
        + sheet("written", f"question = {quoted}\nanswer = {quoted}")
        + sheet("concept", f"problem = {{{problem}}}")
    )
    categories, quiz = dealt.moodle(), dealt.canvas()
    assert [levels[:-1] for levels in categories] == [(title,)] * 2
    assert quiz.settings["title"] == title
    (essay,), (choice,) = categories.values()
    (written,), (concept,) = (group.items for group in quiz.groups)
    assert (essay.type, written.type) == ("essay", "essay_question")
    options = [one.text for one in choice.gaps[0].alternatives]
    for texts in (options, concept.options):
        assert list(map(visible, texts)) == [f"A {AWKWARD}", "B a | b"]
    texts = [essay.text, essay.solution, choice.text, written.text, concept.text]
    for text in (*texts, quiz.settings["description"]):
        assert AWKWARD in visible(text)
        assert not re.search(r"[{}]|\\\(|<b>", text)


def test_users_maths_cannot_open_a_gap(course):
    question = json.dumps(r"Is $\frac{1:SA:=x}{2} \in \left\{ 1 \right.$ **so** $x^{2}$?")
    (((essay,),),) = [course(sheet("written", f"question = {question}")).moodle().values()]
    assert r"\frac" in essay.text and not moodle_reader.GAP_START.search(essay.text)


def test_an_instructors_own_type(own_type):
    dealt = own_type("scaling")
    check(dealt)
    exercise, question = dealt.in_moodle()[0]
    assert [gap.weight for gap in question.gaps] == [1, 1, 2, 2, 2]
    made = moodle_responses(exercise, question, exercise.run("halved").values)
    feedback = visible(question.gaps[0].match(made[0]).feedback)
    assert feedback.endswith(r"Halved: \( \frac{a}{2} \) #1 ~ {x} <b> & more")


def test_several_choices_become_one_in_canvas(own_type):
    for exercise, item in own_type("verdicts").in_canvas():
        (right,) = item.right
        assert len(set(item.options)) == 4
        assert re.findall("yes|no", visible(item.options[right])) == list(exercise.answers.values())


@pytest.mark.parametrize("system", ["moodle", "canvas"])
def test_a_blank_with_no_checkable_form_stops_the_export(own_type, tmp_path, system):
    with pytest.raises(InputError, match=r"exercise 1 \(anything\): blank 1a cannot"):
        export(own_type("anything").key, system)
    assert not (tmp_path / "export").exists()


def test_a_plugins_written_blank_makes_its_exercise_an_essay(own_type):
    (essays,) = own_type("mixed").moodle().values()
    assert essays[0].type == "essay" and "number: 1a, 1b." in visible(essays[0].text)


@pytest.mark.parametrize(
    ("name", "inputs", "targets"),
    [
        ("separability", [[0, 0], [0, 1], [1, 0], [1, 1]], [0, 1, 1, 0]),
        ("design-gate", [[0, 0], [0, 1], [1, 0], [1, 1]], [0, 0, 0, 1]),
        ("separability", [[0, 0, 0], [0, 1, 1], [1, 0, 1], [1, 1, 0], [1, 1, 1]], [0, 1, 1, 1, 0]),
        ("design-gate", [[0, 2], [1, 3], [5, 1]], [1, 0, 1]),
    ],
)
def test_a_fixed_problem_with_many_right_answers(course, name, inputs, targets):
    dealt = course(sheet(name, f"problem = {{inputs = {inputs}, targets = {targets}}}"), 1)
    check_moodle(*dealt.in_moodle()[0])


def test_a_key_that_disagrees_with_its_solution_is_refused(course):
    key = course(sheet("adaline-step")).key
    table = json.loads(key.read_text())
    table["sheets"][1]["exercises"][0]["blanks"][2]["expected"] = "77"
    key.write_text(json.dumps(table))
    with pytest.raises(InputError, match=r"sheet C1.*no longer gives 77 for 1c"):
        export(key, "moodle")


def test_the_size_of_a_batch_changes_nothing(course, monkeypatch):
    loose = sheet("adaline-step", 'decimals = 2\ninputs = 3\nrate = "1/30"')
    key = course(loose + sheet("perceptron-step"), 7).key
    whole = export(key, "moodle")
    content = whole.files[0].read_bytes()
    monkeypatch.setattr("generator.exports.run.BATCH", 1)
    assert export(key, "moodle") == whole and whole.files[0].read_bytes() == content


def test_a_large_export_is_split_and_leaves_no_stale_file(course, tmp_path):
    dealt = course(sheet("perceptron-trace") + sheet("adaline-step"), 24)
    folder = tmp_path / "export"
    parts = dealt.moodle(megabytes=0.1)
    sizes = [path.stat().st_size for path in folder.glob("*.xml")]
    assert len(sizes) > 1 and max(sizes) <= 100_000
    (folder / "moodle-notes.xml").write_text("mine")
    assert dealt.moodle() == parts
    assert sorted(path.name for path in folder.glob("*.xml")) == ["moodle-notes.xml", "moodle.xml"]


def test_the_width_of_a_box_gives_nothing_away(course):
    for _, question in course(sheet("perceptron-trace") + sheet("logistic-step")).in_moodle():
        stored = (
            [f"{float(a.text.split(':')[0]):.14g}" for a in g.alternatives] for g in question.gaps
        )
        assert len({max(map(len, answers)) for answers in stored}) == 1


def test_a_closed_book_question_keeps_the_rule_back(course):
    for setting, is_shown in (("false", True), ("true", False)):
        dealt = course(f"closed_book = {setting}\n" + sheet("perceptron-step"), 1)
        for _, question in dealt.in_moodle() + dealt.in_canvas():
            assert (r"\leftarrow" in question.text) is is_shown


def test_bad_requests(course, tmp_path):
    key = course(sheet("concept")).key
    with pytest.raises(InputError, match="Did you mean 'moodle'"):
        export(key, "modle")
    with pytest.raises(InputError, match="--megabytes"):
        export(key, "moodle", megabytes=0)
    with pytest.raises(InputError, match="not a whole key"):
        export(tmp_path / "sheet.toml", "moodle")
    table = json.loads(key.read_text())
    dropped = [one | {"dropped": True} for one in table["sheets"]]
    key.write_text(json.dumps(table | {"sheets": dropped}))
    with pytest.raises(InputError, match="no sheets"):
        export(key, "canvas")


def test_boxes_beside_a_part_in_prose_join_it_in_one_essay(course):
    dealt = course((SHIPPED / "sheets" / "own.toml").read_text(encoding="utf-8"), 1)
    (first,), (essay,) = dealt.moodle().values()
    (written,) = dealt.canvas().groups[1].items
    assert (first.type, essay.type, written.type) == ("cloze", "essay", "essay_question")
    for text in map(visible, (essay.text, written.text)):
        assert "(2a)" in text and "(2b)" in text and "after its number: 2a, 2b." in text
        assert "keeps its sign" not in text
    assert "keeps its sign" in essay.solution
    assert re.match("Exercise 2 .* mark by hand", export(dealt.key, "moodle").notes[-1])
