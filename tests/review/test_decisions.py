"""The review server without a browser: what is decided is what `grade` counts."""

import json
import os
import shutil
import threading
from http.client import HTTPException
from random import Random
from urllib.request import ProxyHandler, Request, build_opener

import pytest

from generator.review.app import create_app
from generator.review.desk import Desk
from tests.course import run, write_csv
from tests.scanning.classroom import Classroom

ANN, BO = "00001", "00002"
ESSAY = "<script>alert(1)</script> No line will do."


class Marker:
    def __init__(self, room, *answers):
        self.desk = Desk(room.key_path, answers)
        self.client = create_app(self.desk).test_client()

    def decide(self, *topic, **fields):
        return self.client.post("/decide", json=[{"topic": topic, "fields": fields}])

    def see(self, address):
        response = self.client.get(address, follow_redirects=True)
        assert response.status_code == 200
        return response.text


@pytest.fixture
def typed(room):
    rows = [["student", "blank", "answer"]]
    for student in (ANN, BO):
        answers = room.right(student) | {"3a": ESSAY, "2a": "about nine!"}
        rows += [[student, *pair] for pair in answers.items()]
    return write_csv(room.folder / "answers.csv", rows)


def test_typed_answers_are_settled_and_undone(room, typed):
    assert room.grade(typed)[ANN]["status"] == "incomplete"
    marker = Marker(room)  # it finds what was last graded
    assert "about nine!" in marker.see("/boxes")
    page = marker.see("/written")
    assert "No line separates its rows." in page and "&lt;script&gt;alert" in page
    assert marker.decide("blank", ANN, "2a", answer=room.right(ANN)["2a"]).status_code == 200
    undoing = marker.decide("blank", ANN, "3a", points="1,5", reason="Say why.").json
    grade = room.grade(typed)[ANN]
    assert (grade["status"], float(grade["score"])) == ("graded", 4.5)
    assert "Say why." in marker.see(f"/written?student={BO}&blank=3a")
    assert all(ANN in marker.see(address) for address in ("/decided", f"/student?student={ANN}"))
    marker.client.post("/decide", json=undoing)
    assert room.grade(typed)[ANN]["status"] == "incomplete"


@pytest.mark.parametrize(
    ("topic", "fields"),
    [
        (("blank", ANN, "3a"), {"points": "3"}),
        (("blank", ANN, "3a"), {"points": ""}),
        (("blank", ANN, "2a"), {"answer": "1?"}),
        (("blank", ANN, "2a"), {"answer": ""}),
        (("blank", ANN, "9z"), {"answer": "1"}),
        (("alias", "x"), {"student": "nobody"}),
        (("extension", ANN), {"due": "soon"}),
        (("blank",), {}),
    ],
)
def test_what_grade_could_not_use_is_not_saved(room, typed, topic, fields):
    assert Marker(room, typed).decide(*topic, **fields).status_code == 400
    assert not (room.key_path.parent / "decisions.json").exists()


def test_an_unknown_id_comes_with_a_guess(room):
    rows = [["OO0002", *pair] for pair in room.right(BO).items()]
    path = write_csv(room.folder / "answers.csv", [["student", "blank", "answer"], *rows])
    marker = Marker(room, path)
    assert f'value="{BO}"' in marker.see("/held")
    marker.decide("alias", "OO0002", student=BO)
    assert float(room.grade(path)[BO]["score"]) == 3


def test_a_file_with_a_wrong_code_is_given_to_its_owner(room):
    rows = [[BO, "ZZZZZ", *pair] for pair in room.right(BO).items()]
    path = write_csv(room.folder / "answers.csv", [["student", "code", "blank", "answer"], *rows])
    marker = Marker(room, path)
    assert "Whose it is" in marker.see("/held")
    assert room.grade(path)[BO]["status"] == "review"
    queue = marker.desk.queue()
    marker.decide(*queue.topic_of(queue.notes[0]), student=BO)
    assert float(room.grade(path)[BO]["score"]) == 3
    assert "Belongs to" in marker.see("/decided")


def test_other_sites_get_nothing(room, typed):
    client = Marker(room, typed).client
    change = [{"topic": ["release", ANN], "fields": {}}]
    refused = [
        client.get("/written", headers={"Host": "other.example"}),
        client.get("/review.js", headers={"Sec-Fetch-Site": "cross-site"}),
        client.post("/decide", json=change, headers={"Origin": "http://other.example"}),
        client.post("/decide", data=json.dumps(change), content_type="text/plain"),
        client.get("/page/..%2F..%2Finstructor%2Fkey.jpg"),
    ]
    assert [one.status_code for one in refused] == [400, 403, 403, 415, 404]
    assert "frame-ancestors 'none'" in client.get("/").headers["Content-Security-Policy"]
    assert not (room.key_path.parent / "decisions.json").exists()


def test_markers_are_merged_and_wait_where_they_differ(room, typed, capsys):
    ours, theirs = room.key_path.parent / "decisions.json", room.folder / "theirs.json"
    marker = Marker(room, typed)
    marker.decide("blank", ANN, "3a", points="2")
    marker.decide("blank", BO, "3a", points="1")
    shutil.move(ours, theirs)
    marker.decide("blank", ANN, "3a", points="0")
    assert run("review", room.key_path, "--merge", theirs) == 0
    grades = room.grade(typed)
    assert float(grades[ANN]["unmarked"]) - float(grades[BO]["unmarked"]) == pytest.approx(2)
    assert "Markers differ" in marker.see("/held")
    marker.decide("blank", ANN, "3a", points="0")
    assert run("review", room.key_path, "--merge", theirs) == 0
    assert "Markers differ" not in marker.see("/held")

    theirs.write_text(json.dumps(json.loads(theirs.read_text()) | {"class": "other"}))
    assert run("review", room.key_path, "--merge", theirs) == 2
    assert "other sheets" in capsys.readouterr().err


def test_pages_are_placed_and_stay_so_through_another_scan(tmp_path, tmp_path_factory):
    room = Classroom(tmp_path, tmp_path_factory, roster=False)
    pages = room.pages("A", id="2356")[:-1] + room.pages("A")[-1:]
    path = room.save("all.tif", pages)
    room.scan(path)
    marker = Marker(room)
    assert 'value="2356"' in marker.see("/pages")
    page = marker.desk.scans()[0].pile.pages[-1].page
    assert marker.client.get(f"/page/{page.id}.jpg").data.startswith(b"\xff\xd8")
    marker.decide("page", page.id, student="2356", code="A", page=str(page.page))
    placed = room.readings
    assert placed["2356", "4a"]["answer"] == room.right("A")["4a"]
    assert room.scan(path) == placed


def test_a_killed_server_has_lost_nothing_that_it_confirmed(room, typed, reviewing):
    random, confirmed, direct = Random(0), 0, build_opener(ProxyHandler({}))
    for _ in range(int(os.environ.get("KILLS", "2"))):
        with reviewing(room.key_path, typed) as (process, address):
            for number in range(confirmed + 1, confirmed + 5000):
                change = [{"topic": ["blank", ANN, "2a"], "fields": {"answer": str(number)}}]
                headers = {"Content-Type": "application/json"}
                try:
                    direct.open(Request(f"{address}decide", json.dumps(change).encode(), headers))
                except (OSError, HTTPException):
                    break
                confirmed = number
                if number % 5 == 0:
                    threading.Timer(random.uniform(0, 0.05), process.kill).start()
            assert process.wait() == -9
        saved = json.loads((room.key_path.parent / "decisions.json").read_text())
        assert int(saved["answer"][0]["answer"]) in (confirmed, confirmed + 1)
