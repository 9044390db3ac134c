"""One sheet's record as two documents: the questions, and their worked solutions."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from generator.documents import Document, Draft, Picture, draft_document, unprintable
from generator.errors import InputError
from generator.exercises import pages
from generator.exercises.exercise import Exercise
from generator.sheets.key import Context, Sheet
from generator.sheets.parts import shown_parts
from generator.wording import templates

WORDING = "classes/sheet.md"
SAVING = "classes/saving.html.j2"
LARGE_PRINT = 18 / 11  # the size of its type, to the usual


class Holder(NamedTuple):
    """What can be printed about a sheet's owner. A text that no font can show is left empty."""

    id: str = ""
    name: str = ""
    code: str = ""
    version: str = ""  # set where there is no roster
    font: str | None = None  # the font that would show it all
    large_print: bool = False
    tagged: bool = False

    @classmethod
    def of(cls, sheet: Sheet, has_roster: bool, in_pdf: bool) -> "Holder":
        holder = cls(code=sheet.code, large_print=sheet.large_print, tagged=sheet.tagged)
        if not has_roster:
            return holder._replace(version=sheet.student)
        texts = ("" if sheet.student == sheet.name else sheet.student, sheet.name)
        fonts = [unprintable(text) if in_pdf else None for text in texts]
        id_, name = ("" if font else text for text, font in zip(texts, fonts, strict=True))
        return holder._replace(id=id_, name=name, font=fonts[1] or fonts[0])


class Drafted(NamedTuple):
    files: Draft
    holder: Holder
    questions: str  # the path of their PDF, if there is one
    exercises: Sequence[Exercise]


def framed(
    context: Context, holder: Holder, kind: str, body: str, pictures: Mapping[str, Picture]
) -> Document:
    """A document with the course, title, student and code on every page."""
    wording, heading = templates(context.templates), context.heading
    title, subtitle, header, footer = (
        wording.macro(WORDING, part)(heading, holder, kind).strip()
        for part in ("title", "subtitle", "header", "footer")
    )
    frame = (title, body, subtitle, header, footer, heading.paper)
    zoom = LARGE_PRINT if holder.large_print else 1
    return Document(*frame, pictures=pictures, tagged=holder.tagged, zoom=zoom)


def question_document(context: Context, holder: Holder, exercises: Sequence[Exercise]) -> Document:
    wording, heading = context.question_templates, context.heading
    texts = [pages.question(exercise, wording) for exercise in exercises]
    points = [exercise.options.points for exercise in exercises]
    body = wording.macro(WORDING, "questions")(
        heading, holder, points, [text.markdown for text in texts]
    )
    worth = {
        part.blanks[-1].id: wording.macro(WORDING, "part_worth")(part).strip()
        for parts in map(shown_parts, exercises if heading.minutes else ())
        for part in parts
        if len(parts) > 1
    }
    return replace(
        framed(context, holder, "sheet", body, pages.pictures_of(texts)),
        whole_sections=True,
        most_pages=None if holder.large_print else heading.pages,
        worth=worth,
        traced=True,
        marks=bool(holder.code),
        id_digits=heading.id_digits if holder.version else 0,
    )


def solution_document(context: Context, holder: Holder, exercises: Sequence[Exercise]) -> Document:
    wording = templates(context.templates)
    texts = [pages.worked(exercise, wording) for exercise in exercises]
    points = [exercise.options.points for exercise in exercises]
    body = wording.macro(WORDING, "solutions")(points, [text.markdown for text in texts])
    return framed(context, holder, "solutions", body, pages.pictures_of(texts))


def data_file_name(stem: str, number: int) -> str:
    return f"{stem}-exercise-{number}.csv"


def draft_sheet(
    context: Context,
    formats: Iterable[str],
    names: tuple[str, str],
    sheet: Sheet,
    is_verified: bool = False,
) -> Drafted:
    """The files of the questions and the solutions. `names` are their paths, less the ending."""
    exercises = context.exercises(sheet)
    for exercise in () if is_verified else exercises:
        exercise.verify()
    holder = Holder.of(sheet, context.has_roster, "pdf" in formats)
    wording = templates(context.templates)
    files: Draft = {
        data_file_name(names[0], exercise.number): content
        for exercise in exercises
        if (content := exercise.kind.data_file(exercise.problem))
    }
    student = sheet.student if context.has_roster else ""
    saves = sheet.code and "html" in formats
    extras = (wording.render(SAVING, student=student, code=sheet.code) if saves else "", "")
    makers = (question_document, solution_document)
    for name, make, extra in zip(names, makers, extras, strict=True):
        folder, slash, stem = name.rpartition("/")
        document = make(context, holder, exercises)
        try:
            written = draft_document(document, stem, formats, wording, extra)
        except InputError:
            for exercise in exercises:
                pages.check_own_wording(exercise, wording)
            raise
        files |= {folder + slash + path: content for path, content in written.items()}
    return Drafted(files, holder, f"{names[0]}.pdf", exercises)
