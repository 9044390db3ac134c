"""The PDF and the compiled LaTeX, read back as text and as pictures."""

import io
import re

import pikepdf
import pytest
import sympy

from generator.documents import FORMATS, Document, fonts, join_pdfs, unprintable, write_document
from generator.documents.escaping import literal
from generator.documents.maths import commands
from generator.errors import InputError

LONG = "123456789012345678901234567890"
HOSTILE = r"""\input{x} #x <b> $a$ | [[blank:1]] a_b ^ ~ % & {c} `d` *e* @f // "g" -- << ../h"""


def table(rows):
    lines = ["| " + " | ".join(row) + " |" for row in rows]
    return "\n".join([lines[0], "|:-:" * len(rows[0]) + "|", *lines[1:]])


def test_sampler(printed, sampler):
    paper = printed(sampler, "Zoë's 100% #1")
    count = len(paper.pages)
    for number, page in enumerate(paper.pages, 1):
        assert "Course 101" in page and "Sheet K7F2" in page
        assert f"Page {number} of {count}" in page
    assert "Contents" in paper.pages[0] and "A derivation" in paper.pages[0]
    assert "Figure 1. The boundary" in paper.text
    assert "The end" in paper.pages[-1] and "Your turn" not in paper.pages[-1]
    assert paper.least_margin() > 1


def test_users_text_stays_text(printed):
    paper = printed(Document(HOSTILE, literal(HOSTILE), HOSTILE, HOSTILE, HOSTILE, "letter"))
    assert paper.text.replace(" ", "").count(HOSTILE.replace(" ", "")) == 5


def test_every_printable_letter_compiles(printed):
    ranges = [range(0x20, 0x250), range(0x370, 0x460), range(0x2000, 0x2300)]
    letters = [chr(code) for codes in ranges for code in codes if not unprintable(chr(code))]
    text = literal(" ".join(letters))
    assert printed(Document("Letters", f"# Ł α ≤ %\n\n{text}")).least_margin() > 1


def test_every_maths_command_compiles(printed):
    formulas = [f"a {name} b" for name in commands.WITHOUT_ARGUMENT if "limits" not in name]
    formulas += [name + "{a}" * count for name, count in commands.ARGUMENTS.items()]
    formulas += [f"{name}{{ab}}" for name in commands.TEXTS]
    formulas += [f"{name}( a" for name in commands.SIZES]
    formulas += [rf"\left{name} a \right{name}" for name in commands.DELIMITERS]
    formulas += [rf"\begin{{{name}}}{{c}} a \\ b \end{{{name}}}" for name in commands.ENVIRONMENTS]
    body = " ".join(f"${formula}$" for formula in sorted(formulas))
    text = printed(Document("Commands", body)).text
    assert all(sign in text for sign in "≈→∞∇") and "alpha" not in text


def test_what_sympy_prints_compiles(printed):
    z, w = sympy.symbols("z w_1")
    f, i = sympy.Function("f"), sympy.Symbol("i")
    expressions = [
        sympy.diff(1 / (1 + sympy.exp(-z)), z, 2),
        sympy.Piecewise((1, (z >= 0) & (w < 1)), (0, True)),
        sympy.Max(0, z) + sympy.Abs(z) + sympy.sign(z) + sympy.Heaviside(z) + sympy.cbrt(z),
        sympy.Derivative(f(z, w), z) + f(z * w).diff(z),
        sympy.Sum(sympy.IndexedBase("x")[i] ** 2, (i, 1, 3)),
        sympy.Limit(sympy.tanh(z) / z, z, 0),
        sympy.Matrix([[1, -w], [sympy.Rational(1, 3), sympy.log(z)]]),
        sympy.Matrix([list(range(12))]),
        sympy.Interval.open(0, sympy.oo),
        sympy.FiniteSet(1, 2),
        sympy.Ne(sympy.Float("1e-30"), sympy.erf(z)),
    ]
    body = "\n".join(f"$${sympy.latex(expression)}$$" for expression in expressions)
    text = printed(Document("SymPy", body)).text
    assert all(word in text for word in ("otherwise", "max", "sign", "lim", "tanh", "erf"))


NUMBERS = [f"{index}{LONG}" for index in range(100, 120)]
PRODUCTS = " + ".join(rf"({number}) \cdot x_{{{i}}}" for i, number in enumerate(NUMBERS))
WIDE = {
    "sum": f"$$ z = {PRODUCTS} = 1 $$",
    "aligned": rf"> 1. Why: $$\begin{{aligned}} z &= {PRODUCTS} \\ &\approx 2 \end{{aligned}}$$",
    "brackets": rf"$$ J = \tfrac12 \left( {PRODUCTS} \right)^2 $$",
    "vector": f"Take $w = ({', '.join(NUMBERS)})$ now.",
    "matrix": rf"$$ w = \begin{{pmatrix}} {' & '.join(NUMBERS)} \end{{pmatrix}} $$",
    "fraction": rf"$$ a = \frac{{{' + '.join(NUMBERS[:5])}}}{{{' + '.join(NUMBERS[5:10])}}} $$"
    + "".join(f"\n\n${number}$" for number in NUMBERS[10:]),
    "table": table([[f"$w_{{{i}}}$" for i in range(20)], [f"${number}$" for number in NUMBERS]]),
    "cells": table([["Why", "Sum"], ["many words " * 40, f"${PRODUCTS}$"]]),
    "word": "W" * 300 + "\n\n" + " ".join(f"${number}$" for number in NUMBERS),
    "call-out": "".join(f"> Line ${number}$\n>\n" + "> more\n>\n" * 5 for number in NUMBERS),
    "tall": "$$ z = " + " + ".join(NUMBERS + [LONG] * 200) + "$$",
}


@pytest.mark.parametrize("case", WIDE)
def test_nothing_runs_off_the_page_or_is_lost(printed, case):
    paper = printed(Document("Wide " * 30, WIDE[case], header="Head " * 50, footer="Foot " * 50))
    assert paper.least_margin() > 1
    assert [number for number in NUMBERS if number not in paper.text] == []


def test_a_long_table_repeats_its_header(printed):
    rows = [["Step", "Net"], *([f"row{index}", "$-3$"] for index in range(120))]
    paper = printed(Document("Trace", table(rows)))
    assert len(paper.pages) > 2 and all(re.search("Step +Net", page) for page in paper.pages)
    assert re.findall(r"row(\d+)", paper.text) == [str(index) for index in range(120)]


def test_headings_and_lead_ins_stay_with_what_follows(printed):
    rows = table([["Top", "Net"], *[["a", "b"]] * 12])
    sections = (
        f"[[pagebreak]]\n\n[[space:28]]\n\n[[space:{lines}]]\n\n"
        f"## Heading\n\nLead:\n\n{content}\n\n"
        for lines in range(1, 7)
        for content in (rows, "- Top", r"$$\text{Top}$$")
    )
    for page in printed(Document("Keep", "".join(sections))).pages:
        assert ("Heading" in page) == ("Lead:" in page)
        assert "Top" in page or "Lead:" not in page


def test_shading_does_not_spread_to_later_pages(printed):
    later = "\n\n[[pagebreak]]\n\nStill black"
    shaded = "> a\n\n> b\n\n" + table([["a"], ["[[blank:1]] [[mark]]"]])
    expected = printed(Document("T", "a" + later)).images()[1]
    assert printed(Document("T", shaded + later)).images()[1].tobytes() == expected.tobytes()


def test_a_braced_decimal_comma_gets_no_space(printed):
    assert "0,5" in printed(Document("Comma", "Take $x = 0{,}5$.")).text


def test_arithmetic_reads_back_in_order(printed):
    line = r"z = -1.5 \cdot (-2) + 4 - 3 \approx -0.25"
    text = printed(Document("Sum", f"$${line}$$")).text.replace(" ", "").replace("⋅", "·")
    assert "=−1.5·(−2)+4−3≈−0.25" in text


def test_the_same_input_gives_the_same_bytes(sampler):
    first = write_document(sampler, "a", FORMATS)
    write_document(Document("Another", "Text", footer="Другой"), "b", FORMATS)
    assert write_document(sampler, "a", FORMATS) == first
    figures = {"figures/a-plot.svg", "figures/a-plot.pdf"}
    assert set(first) == {f"a.{format}" for format in FORMATS} | figures


def test_each_joined_part_starts_on_a_new_leaf():
    def pdf(pages):
        return write_document(Document("T", "a\n\n[[pagebreak]]\n\n" * pages), "a", ["pdf"])[
            "a.pdf"
        ]

    parts = [pdf(1), pdf(2), pdf(3)]
    with pikepdf.open(io.BytesIO(join_pdfs(parts))) as joined:
        assert ["/Font" in page.Resources for page in joined.pages] == [1, 0, 1, 1, 1, 1, 1, 0]
    assert join_pdfs(parts) == join_pdfs(parts)


@pytest.fixture
def no_system_fonts(monkeypatch):
    can_print = fonts._can_print
    monkeypatch.setattr(fonts, "_can_print", lambda letter, system: can_print(letter, system=False))


@pytest.mark.parametrize(
    ("name", "font"),
    [
        ("Nguyễn Łucja Ελένη Ірина", None),
        ("王伟", "Noto Sans CJK"),
        ("김민준", "Noto Sans CJK"),
        ("สมชาย", "Noto Sans Thai"),
        ("प्रिया", "Noto Sans Devanagari"),
        ("محمد", "Noto Sans Arabic"),
    ],
)
def test_a_missing_script_names_its_font(no_system_fonts, name, font):
    assert unprintable(name) == font


def test_a_missing_script_never_prints_as_boxes(no_system_fonts):
    document = Document("Quiz", "Text", footer="王伟")
    with pytest.raises(InputError, match="Noto Sans CJK"):
        write_document(document, "a", ["pdf"])
    assert b"WangWei" in write_document(document, "a", ["tex"])["a.tex"]


@pytest.mark.parametrize("name", ["محمد علي", "שרה (2)"])
def test_a_number_stays_after_a_name_written_right_to_left(name):
    files = write_document(Document("Quiz", "Text", footer=f"{name} · 20231"), "a", ["html", "tex"])
    assert f"{name}\N{LEFT-TO-RIGHT MARK} · 20231" in files["a.html"].decode()
    assert "\N{LEFT-TO-RIGHT MARK}" not in files["a.tex"].decode()
