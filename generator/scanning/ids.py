"""With no roster, decide which of the ids that are written on pages can be believed.

No key says what an id should be, so the pages must bear each other out. A paper is the pages of
one version that are read with one id.
"""

from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import zip_longest
from typing import NamedTuple

from generator.scanning.records import Reading

SURE = 0.99  # the chance of each digit
MISREAD_DIGITS = 2  # by which two readings of one id may differ
USUAL = 0.75  # the share of a class's ids that have one length, if others are to be doubted

Paper = tuple[str, str]  # the id, and the version's code


class Claim(NamedTuple):
    """Whose a page seems to be."""

    student: str
    code: str
    page: int
    is_sure: bool
    is_placed: bool = False  # by a person, whose word is final

    @property
    def paper(self) -> Paper:
        return self.student, self.code


def claim_of(digits: list[Reading], code: str, page: int) -> Claim:
    text = "".join(one.text or " " for one in digits).strip()
    is_sure = all(not d.doubt and len(d.text) < 2 and d.confidence >= SURE for d in digits)
    return Claim(text.replace(" ", ""), code, page, is_sure and text.isdigit())


def doubts(claims: Sequence[Claim]) -> list[str]:
    """For each claim, why a person must look, or nothing."""
    pages: dict[Paper, set[int]] = defaultdict(set)
    for claim in claims:
        pages[claim.paper].add(claim.page)
    placed = {claim.paper for claim in claims if claim.is_placed}
    sure = {claim.paper for claim in claims if claim.is_sure}
    lengths = Counter(len(student) for student, _ in sure)
    usual = next((n for n, count in lengths.items() if count >= USUAL * len(sure)), None)

    def of_paper(paper: Paper) -> str:
        if paper not in sure:
            return "The id is not clear." if paper[0] else "No id is written on it."
        if usual and len(paper[0]) != usual:
            return f"Its id reads {paper[0]}, but most have {usual} digits."
        rivals = [
            one for one in pages if pages[paper].isdisjoint(pages[one]) and _alike(paper, one)
        ]
        if len(set().union(*map(pages.__getitem__, rivals))) >= len(pages[paper]):
            return f"Its id reads {paper[0]}, but {min(rivals)[0]} lacks this page."
        return ""

    by_paper = {paper: "" if paper in placed else of_paper(paper) for paper in pages}
    copies = Counter(claim[:3] for claim in claims)

    def of_page(claim: Claim) -> str:
        """An unclear id will do if no other paper, and no other copy, could be meant."""
        if claim.is_sure or by_paper[claim.paper]:
            return by_paper[claim.paper]
        believed = (one for one in pages if not by_paper[one] or len(pages[one]) > 1)
        is_wanted = any(claim.page not in pages[o] and _alike(claim.paper, o) for o in believed)
        return "The id is not clear." if is_wanted or copies[claim[:3]] > 1 else ""

    return list(map(of_page, claims))


def _alike(one: Paper, other: Paper) -> bool:
    differences = sum(a != b for a, b in zip_longest(one[0], other[0]))
    return one[1] == other[1] and differences <= MISREAD_DIGITS < len(other[0])
