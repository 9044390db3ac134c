"""A student's feedback document."""

from collections.abc import Mapping, Sequence
from fractions import Fraction
from typing import NamedTuple

from generator.documents import Draft, Picture, Templates, draft_document
from generator.documents.fonts import missing_letters
from generator.exercises import pages
from generator.exercises.kinds import kind_of
from generator.grading import comments
from generator.grading.attempts import Attempt
from generator.grading.handwriting import Clipping, Handwriting
from generator.grading.marks import Mark, Marked, is_earned, is_open
from generator.grading.scoring import REVIEW, Policy, Scored, summarise
from generator.grading.submission import Submission
from generator.printing.words import Words
from generator.sheets.documents import Holder, framed
from generator.sheets.key import Context
from generator.sheets.parts import short_label
from generator.wording import templates

WORDING = "grading/feedback.md"


class Answer(NamedTuple):
    """A blank's line, with what only feedback shows of it. The texts are Markdown."""

    line: comments.Line
    name: Words  # the label, without the row that it is in
    chosen: Words  # the words of the option that the student took, and of the right one
    right_option: Words
    is_essay: bool
    is_open: bool
    picture: str  # the name of the handwriting, if it was scanned
    width: float  # of that box, in points
    extras: list[str]  # the names of the pictures of its extra sheets


class Part(NamedTuple):
    """The blanks that earn their points together."""

    answers: list[Answer]
    worth: Fraction
    points: Fraction | None  # None until a person has decided
    by_hand: bool
    is_row: bool


def draft_feedback(
    context: Context,
    policy: Policy,
    formats: Sequence[str],
    marks_only: bool,
    stem: str,
    attempt: Attempt,
    scans: Mapping[str, Clipping],
) -> Draft:
    """`scans` has the student's handwriting, by blank."""
    submission, scored = attempt
    wording = templates(context.templates)
    grade = summarise(submission, scored, policy)
    marks_only |= grade.status == REVIEW  # these may not be the problems that they answered
    student = submission.student.model_copy(update={"code": grade.code})
    holder = Holder.of(student, True, "pdf" in formats)
    topics = [comments.topic(one.marked.exercise) for one in scored]
    texts = [wording.macro(WORDING, "opening")(holder, grade, topics, policy.void, marks_only)]
    pictures: dict[str, Picture] = {_picture_name(id): Handwriting(scans[id]) for id in scans}
    for one in scored:
        text = _exercise(one, submission, scans, policy, marks_only, wording)
        texts.append(text.markdown)
        pictures |= text.pictures
    body = "\n\n".join(texts)
    if "pdf" in formats:  # one emoji in an answer must not stop the class
        body = body.translate({ord(sign): f"(U+{ord(sign):04X})" for sign in missing_letters(body)})
    document = framed(context, holder, "feedback", body, pictures)
    files = draft_document(document, stem, formats, wording)
    return {f"feedback/{name}": content for name, content in files.items()}


def _exercise(
    scored: Scored,
    submission: Submission,
    scans: Mapping[str, Clipping],
    policy: Policy,
    marks_only: bool,
    wording: Templates,
) -> pages.Text:
    marked, score, diagnosis = scored
    exercise = marked.exercise
    is_void, is_given = exercise.number in policy.void, str(exercise.number) in submission.given
    explains = not marks_only and score.points < score.out_of
    shown = (
        [pages.statement(exercise, wording), pages.solution(exercise, wording)] if explains else []
    )
    markdown = wording.macro(WORDING, "exercise")(
        number=exercise.number,
        score=score,
        is_void=is_void,
        parts=[_part(marked, group, submission, scans) for group in marked.groups],
        has_verdicts=not (marks_only or is_void or is_given),  # a person's marks replace ours
        first_wrong=diagnosis and diagnosis.first_wrong.answer.blank.id,
        causes=comments.causes(marked, diagnosis, wording) if diagnosis and explains else [],
        explains_all=bool(diagnosis and diagnosis.explains_all),
        worked=[text.markdown for text in shown],
    )
    return pages.Text(markdown, pages.pictures_of(shown))


def _part(
    marked: Marked, group: list[Mark], submission: Submission, scans: Mapping[str, Clipping]
) -> Part:
    worth, ids = marked.worth(group), [mark.answer.blank.id for mark in group]
    given = [submission.given[id][0] for id in ids if id in submission.given]
    points: Fraction | None
    if given:
        total = sum(filter(None, given), Fraction(0))
        is_valid = None not in given and 0 <= total <= worth + Fraction(1, 200)
        points = min(total, worth) if is_valid else None
    else:
        points = worth if is_earned(group) else None if is_open(group) else Fraction(0)
    answers = [_answer(marked, mark, scans) for mark in group]
    return Part(answers, worth, points, bool(given), group[0].answer.blank.group.isdigit())


def _answer(marked: Marked, mark: Mark, scans: Mapping[str, Clipping]) -> Answer:
    blank, readings = mark.answer.blank, mark.answer.readings
    clipping = scans.get(blank.id)
    return Answer(
        comments.line(marked, mark),
        short_label(blank),
        readings[0] if blank.choices and readings else "",
        marked.exercise.results[blank.step] if blank.choices else "",
        kind_of(blank).by_hand,
        blank.open,
        _picture_name(blank.id) if clipping else "",
        clipping.width if clipping else 0,
        [_picture_name(name) for name in scans if name.startswith(f"{blank.id}.extra")],
    )


def _picture_name(blank: str) -> str:
    return f"box-{blank.replace('.', '-')}"
