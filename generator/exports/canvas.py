"""A Canvas quiz as a QTI 1.2 zip: a group for each exercise, and an item for each variant."""

import io
from collections.abc import Sequence
from hashlib import sha256
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from generator.documents import Templates
from generator.documents.escaping import one_line, prose
from generator.exercises.pages import Text
from generator.exports.checkable import Checkable
from generator.exports.items import Group, Item, options_of
from generator.exports.looseness import is_loose
from generator.exports.markup import to_html
from generator.exports.parts import Choice, merged
from generator.exports.single import single
from generator.printing.numbers import plain
from generator.sheets.sheet_file import Heading

XML = "exports/canvas.xml.j2"
IMAGES = "%24IMS-CC-FILEBASE%24/images"
KEPT_PLACES = 4  # older Canvas rounds what a student enters to so many places


def item(checkable: Checkable) -> Item:
    question, solution, part = single(checkable)
    texts = [to_html(text, checkable.templates, IMAGES) for text in (question, solution)]
    if part is None:
        return Item("essay_question", texts[0], texts[1])
    if isinstance(part, Choice):
        return Item("multiple_choice_question", texts[0], texts[1], options_of(part, checkable))
    spans = merged(span.outwards(KEPT_PLACES) for span in part.spans)
    ends = [(plain(low), plain(high)) for low, high in spans]
    return Item(
        "numerical_question",
        texts[0],
        texts[1],
        (),
        ends,
        is_loose(checkable, [part], is_total=True),
    )


def files(heading: Heading, groups: Sequence[Group], templates: Templates) -> dict[str, bytes]:
    items = [one for group in groups for one in group.items]
    images: dict[str, bytes] = {}
    for one in items:
        images |= one.question.images | one.solution.images
    # Canvas replaces a quiz that was imported under the same id, so another sheet needs another.
    content = "".join([heading.title, *(one.question.text for one in items)])
    id = f"q{sha256(content.encode()).hexdigest()[:16]}"
    title = one_line(heading.title)
    description = to_html(Text(prose(heading.instructions), {}), templates, IMAGES).text
    points = sum(group.points for group in groups)
    sections = [(group, group.named(templates)) for group in groups]
    texts = {
        "imsmanifest.xml": templates.macro(XML, "manifest")(id, list(images)),
        f"{id}/assessment_meta.xml": templates.macro(XML, "meta")(id, title, description, points),
        f"{id}/{id}.xml": templates.macro(XML, "assessment")(id, title, sections),
    }
    archive = io.BytesIO()
    with ZipFile(archive, "w") as zipped:  # a ZipInfo has a fixed date, so the bytes never vary
        for name, text in texts.items():
            zipped.writestr(ZipInfo(name), text, ZIP_DEFLATED)
        for name, image in images.items():
            zipped.writestr(ZipInfo(f"images/{name}"), image)
    return {"canvas.zip": archive.getvalue()}
