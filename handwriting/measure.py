"""Measure `scan` on writers that the reader never saw: `python -m handwriting.measure --help`."""

import argparse
from collections import Counter
from decimal import Decimal
from functools import partial
from itertools import cycle, islice
from pathlib import Path
from typing import Any
from zlib import crc32

import numpy as np
from PIL import Image

from generator.scanning.run import Scanned, scan
from generator.sheets.key import read_key
from generator.sheets.layouts import issued_layouts
from handwriting import papers, unipen

WRONG = 0.1
DEVICES = {
    "grey-200": papers.scanned,
    "grey-150": partial(papers.scanned, dpi=150),
    "grey-300": partial(papers.scanned, dpi=300, shrunk=0.94),
    "dithered-200": papers.dithered,
    "phone": papers.photographed,
}


def written(blank: dict[str, Any], options: list[str], random: np.random.Generator) -> str:
    """The key's answer, or at times another: half of these differ in one digit or in the sign."""
    right, is_wrong = blank["expected"], random.random() < WRONG
    if options:
        return random.choice([one for one in options if one != right]) if is_wrong else right
    if blank["decimals"] and "/" not in right:
        right = f"{Decimal(right):.{blank['decimals']}f}"
    text = right
    while is_wrong and text == right:
        kind, digits = random.random(), [n for n, c in enumerate(right) if c.isdigit()]
        if kind < 0.2 and right.strip("0."):
            text = right[1:] if right[0] == "-" else f"-{right}"
        elif kind < 0.5:
            at = random.choice(digits)
            text = f"{right[:at]}{random.integers(1, 10)}{right[at + 1 :]}"
        else:
            text = f"{random.uniform(-9, 9):.{len(right.partition('.')[2])}f}"
    return text


def simulate(
    key_path: Path, pens: list[papers.Pen], folder: Path, devices: dict[str, Any] = DEVICES
) -> dict[tuple[str, str], Any]:
    """Write the class's scans. Gives the device and the text, by student and blank.

    With no roster, each writer takes a version and makes up an id.
    """
    truth, random, key = {}, np.random.default_rng(0), read_key(key_path)
    folder.mkdir(parents=True)
    sheets = key.current if key.has_roster else islice(cycle(key.current), len(pens))
    for number, sheet in enumerate(sheets):
        student = sheet.student if key.has_roster else str(random.integers(10**6, 10**7))
        *_, layout = issued_layouts(key_path, sheet.code).values()
        device, answers = list(devices)[number % len(devices)], {}
        for blank in (blank for record in sheet.exercises for blank in record["blanks"]):
            if blank["kind"] in ("number", "choice"):
                options = [b.option for b in layout.boxes if b.blank == blank["id"] and b.option]
                answers[blank["id"]] = written(blank, options, random)
                truth[student, blank["id"]] = device, answers[blank["id"]]
        pdf = key_path.parents[1] / "students" / f"{sheet.file}.pdf"
        pages = papers.fill_in(pdf, layout, answers, pens[number % len(pens)], random, student)
        for count, page in enumerate(pages, 1):
            name = f"{student}-{count}.{'png' if 'dithered' in device else 'jpg'}"
            Image.fromarray(devices[device](page, random)).save(folder / name)
    return truth


def half_of_the_pens(folder: Path, tuning: bool) -> list[papers.Pen]:
    everyone, random = unipen.writers(folder), np.random.default_rng(0)
    half = [one for name, one in everyone.items() if crc32(name.encode()) % 2 == tuning]
    return [unipen.pen_of(half[n], half, random) for n in random.permutation(len(half))]


def report(truth: dict[tuple[str, str], Any], scanned: Scanned) -> None:
    rows = {(row.student, row.blank): row for row in scanned.readings}
    boxes, settled, misread = Counter(), Counter(), Counter()
    for place, (device, text) in truth.items():
        is_settled = place in rows and rows[place].status == "read"
        for group in (device, "all"):
            boxes[group] += 1
            settled[group] += is_settled
            misread[group] += is_settled and rows[place].answer != text
        if is_settled and rows[place].answer != text:
            print(f"{' '.join(place)}: {text} was read as {rows[place].answer}")
    pages = scanned.pile.pages
    placed = [Path(p.page.file).name.startswith(f"{p.slot.student}-") for p in pages if p.slot]
    print(f"{len(pages)} pages, {len(placed)} placed, {placed.count(False)} with the wrong student")
    for group in (*DEVICES, "all"):
        share = settled[group] / boxes[group]
        print(f"{group}: {boxes[group]} boxes, {share:.1%} settled, {misread[group]} misread")


def main() -> None:
    parser = argparse.ArgumentParser(description="Measure how well handwritten sheets are read.")
    parser.add_argument("unipen", type=Path, help="the folder of train_r01_v07")
    parser.add_argument("key", type=Path, help="of a class whose sheets were built as PDFs")
    parser.add_argument("out", type=Path, help="a new folder for the scans and their readings")
    parser.add_argument("--tuning", action="store_true", help="use the other half of the writers")
    given = parser.parse_args()
    pens = half_of_the_pens(given.unipen, given.tuning)
    print(f"{len(pens)} writers")
    truth = simulate(given.key, pens, given.out / "papers")
    scanned = scan(given.key, [given.out / "papers"], given.out / "scans", progress=True)
    report(truth, scanned)


if __name__ == "__main__":
    main()
