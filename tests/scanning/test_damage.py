"""Damaged files and killed runs. FUZZ=3000 and KILLS=40 make long runs of it."""

import json
import os
import shutil
import subprocess
import sys
import time
import zipfile
from random import Random

import pillow_heif
from PIL import Image

from generator import InputError
from generator.review.app import create_app
from generator.review.desk import Desk
from tests.course import run
from tests.review.test_decisions import ANN, BO, Marker

ROUNDS = int(os.environ.get("FUZZ", "24"))
KILLS = int(os.environ.get("KILLS", "2"))
ODD = [
    None,
    True,
    -1,
    0,
    1e308,
    float("nan"),
    "",
    "x",
    "-",
    "../a",
    "\ud800",
    [],
    [[]],
    {},
    {"a": 1},
]
TABS = ("", "pages", "held", "boxes", "written", "decided", f"student?student={ANN}")
pillow_heif.register_heif_opener()


def damaged(content, random):
    """Cut short, or with bytes changed, lost or repeated, most often in the headers at its ends."""
    content = bytearray(content)
    for _ in range(random.choice([1, 1, 3, 20])):
        reach = min(len(content), random.choice([64, 400, 3000, len(content)]))
        at = random.randrange(-reach, reach) % len(content) if content else 0
        kind, length = random.random(), random.choice([1, 1, 2, 4, 200])
        if kind < 0.05:
            del content[at:]
        elif kind < 0.2:
            content[at : at + length] = content[at : at + length] * random.choice([0, 2])
        else:
            fill = random.choice([b"\0" * length, b"\xff" * length, random.randbytes(length)])
            content[at : at + length] = fill
    return bytes(content)


def with_an_odd_value(tree, random):
    if not (isinstance(tree, dict | list) and tree) or random.random() < 0.1:
        return random.choice(ODD)
    at = random.choice(list(tree) if isinstance(tree, dict) else range(len(tree)))
    if random.random() < 0.08:
        del tree[at]
    else:
        tree[at] = with_an_odd_value(tree[at], random)
    return tree


def test_damaged_scans_are_each_listed_and_spoil_no_other(room):
    random, page = Random(0), room.pages(BO)[0]
    small = Image.fromarray(page).reduce(3)
    kinds = {
        "pdf": {"save_all": True, "append_images": [small]},
        "tif": {"save_all": True, "append_images": [small], "compression": "tiff_lzw"},
        "heic": {"enc_params": {"preset": "ultrafast"}},
    } | {ending: {} for ending in ("jpg", "png", "webp", "bmp")}
    for ending, options in kinds.items():
        small.save(room.folder / f"whole.{ending}", **options)
    small.convert("1").save(room.folder / "whole.fax.tif", compression="group4")
    shutil.copy(room.pdf(BO), room.folder / "whole.typeset.pdf")
    with zipfile.ZipFile(room.folder / "whole.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.write(room.folder / "whole.png", "NUMBER.png")
    wholes = sorted(room.folder.glob("whole.*"))
    expected = room.scan(room.save("in/ann.tif", room.pages(ANN)))
    for number in range(ROUNDS):
        whole = wholes[number % len(wholes)]
        content = whole.read_bytes().replace(b"NUMBER", b"%06d" % number)  # or it is read only once
        (room.folder / f"in/{number}-{whole.name}").write_bytes(damaged(content, random))
    shutil.rmtree(room.scans)
    assert expected.items() <= room.scan(room.folder / "in").items()
    listed = " ".join(page["file"] for page in room.page_list)
    assert [path for path in (room.folder / "in").iterdir() if str(path) not in listed] == []


def test_damaged_records_and_decisions_get_a_message_and_stay_as_they_are(room):
    pages = room.pages(ANN, room.answers(ANN) | {"3a": "No line", "4a": "x"})
    room.scan(scans := room.save("all.tif", [*pages, pages[0][::-1]]))
    marker, decisions = Marker(room), room.key_path.parent / "decisions.json"
    marker.decide("blank", ANN, "3a", points="1", reason="Say why.")
    marker.decide("blank", ANN, "2a", answer="7")
    marker.decide("extension", ANN, due="2027-03-01T09:00")
    marker.decide("page", marker.desk.scans()[0].pile.pages[-1].page.id, student=BO, page="1")
    saved = json.loads(decisions.read_text())
    rivals = [{"answer": "1"}, {"answer": "2"}]
    saved["conflict"] = [{"topic": ["blank", ANN, "2b"], "values": rivals}]
    decisions.write_text(json.dumps(saved))
    files = [*sorted(room.scans.glob("*.csv")), *sorted(room.scans.glob("pages/*"))]
    files += [decisions] * 5 + [room.key_path.parent / f"layouts/{room.sheets[ANN]['code']}.json"]
    random, wholes = Random(0), {path: path.read_bytes() for path in files}
    for _ in range(ROUNDS):
        path = random.choice(files)
        content = damaged(wholes[path], random)
        if path.suffix == ".json" and random.random() < 0.8:
            content = json.dumps(with_an_odd_value(json.loads(wholes[path]), random)).encode()
        path.write_bytes(content)
        before = decisions.read_bytes()
        assert run("grade", room.key_path, room.scans, "--feedback", "none", "--format=md") in (
            0,
            2,
        )
        try:
            client = create_app(Desk(room.key_path)).test_client()
        except InputError as error:
            assert str(room.out) in str(error)
        else:
            for tab in (*TABS, f"box.png?student={ANN}&blank=4a"):
                assert client.get(f"/{tab}", follow_redirects=True).status_code < 500
        assert run("scan", room.key_path, scans) in (0, 2)
        assert decisions.read_bytes() == before
        for path, whole in wholes.items():
            path.write_bytes(whole)


def test_scans_killed_at_random_moments_lose_no_decision_and_no_page(room):
    random, path = Random(0), room.save("all.tif", room.pages(ANN) + room.pages(BO))
    room.scan(path)
    marker, decisions = Marker(room), room.key_path.parent / "decisions.json"
    marker.decide("blank", ANN, "2a", answer="7")
    marker.decide("page", marker.desk.scans()[0].pile.pages[-1].page.id)
    whole, decided = room.readings, decisions.read_bytes()

    def written():
        return len([*room.scans.glob("*.csv"), *room.scans.glob("pages/*")])

    command, most = [sys.executable, "-m", "generator", "scan", room.key_path, path], written()
    for _ in range(KILLS):
        shutil.rmtree(room.scans)
        with subprocess.Popen(command) as one:
            files = random.randint(1, most)
            while one.poll() is None and written() < files:
                time.sleep(0.001)
            time.sleep(random.uniform(0, 0.004))
            one.kill()
        assert (room.scan(path), decisions.read_bytes()) == (whole, decided)
