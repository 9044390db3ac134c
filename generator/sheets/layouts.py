"""instructor/layouts/CODE.json: where the boxes lay in every PDF that a sheet has had.

Layouts are only ever added, so a page that was printed before a rebuild can still be read.
"""

import json
from pathlib import Path

from generator.documents.places import Box, Layout, Rect
from generator.errors import InputError
from generator.files.text import read_text

FOLDER = "layouts"  # beside the key
_MAX_BYTES = 100_000_000
_LONGEST = 5_000  # points

__all__ = ["FOLDER", "Box", "Layout", "Rect", "issued_layouts", "with_layout"]


def issued_layouts(key_path: Path, code: str) -> dict[str, Layout]:
    """By fingerprint, with the latest last."""
    path = key_path.parent / FOLDER / f"{code}.json"
    if not path.is_file():
        return {}
    try:
        layouts = {
            fingerprint: Layout(
                entry["width"],
                entry["height"],
                entry["pages"],
                {name: Rect(*place) for name, place in entry["marks"].items()},
                tuple(Box(*box) for box in entry["boxes"]),
                tuple(Box(*box) for box in entry["id_boxes"]),
                Box(*entry["name_line"]) if entry["name_line"] else None,
            )
            for fingerprint, entry in json.loads(read_text(path, _MAX_BYTES)).items()
        }
        if not all(map(_is_sound, layouts.values())):
            raise ValueError("a place is not on the page")
        return layouts
    except (ValueError, TypeError, KeyError, AttributeError) as error:
        raise InputError(
            f"{path} is damaged ({error}). Restore it from a backup. Or delete it and build "
            "again, after which only pages that look like the present ones can be scanned."
        ) from None


def _is_sound(layout: Layout) -> bool:
    boxes = (*layout.boxes, *layout.id_boxes)
    places = [Rect(0, 0, layout.width, layout.height), *layout.marks.values()]
    places += [Rect(*box[3:]) for box in boxes]
    return (
        all(0 <= n < _LONGEST for place in places for n in place)
        and all(min(place.width, place.height) >= 1 for place in places)
        and all(isinstance(n, int) for n in (layout.pages, *(box.page for box in boxes)))
        and all(isinstance(box.blank, str) and isinstance(box.option, str | None) for box in boxes)
    )


def with_layout(key_path: Path, code: str, fingerprint: str, layout: Layout) -> bytes:
    """The content of the sheet's file once this layout is its latest."""
    layouts = issued_layouts(key_path, code)
    layouts.pop(fingerprint, None)
    layouts[fingerprint] = layout
    return json.dumps(layouts, default=vars, separators=(",", ":")).encode()
