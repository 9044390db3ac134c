"""Whose the pages of sheets with no roster are. A ? marks an id that was not read for sure."""

import pytest

from generator.scanning.ids import Claim, doubts


def believed(*papers):
    """Each paper is the ids read on its pages, with - for a page that did not come."""
    claims = [
        Claim(text.strip("?!"), "A", page, "?" not in text, "!" in text)
        for paper in papers
        for page, text in enumerate(paper.split(), 1)
        if text != "-"
    ]
    return "".join("n" if doubt else "y" for doubt in doubts(claims))


@pytest.mark.parametrize(
    ("papers", "expected"),
    [
        (["1230 1230? 1230?"], "yyy"),
        (["1230? 1230? 1230?"], "nnn"),
        (["1230 1230 1280"], "yyn"),
        (["1230 1230? 1280?"], "yyn"),
        (["1230 1230 1280 1280"], "nnnn"),
        (["1230! 1230 1280 1280"], "yynn"),
        (["1230! 1230? 1280 1280"], "ynnn"),  # the unclear page could be either's
        (["1230 1230 -", "1236 1236 1230?"], "yyyyn"),  # it must not fill a classmate's gap
        (["1230 1230 -", "1236? 1236? 1230?"], "yynnn"),
        (["1230 1230 1230", "1236 1236 1230?"], "yyyyyn"),
        (["1230 1230 -", "1231 1231 1231", "1232 1232 1232"], "y" * 8),
        (["1230", "1231", "1232", "123"], "yyyn"),
        (["1230", "1231", "1232", "123!"], "yyyy"),
        (["7", "12", "130", "9"], "yyyy"),
    ],
)
def test_pages_must_bear_each_other_out(papers, expected):
    assert believed(*papers) == expected
