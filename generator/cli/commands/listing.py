"""Show the exercise types with their options, and the presets."""

import argparse
import json
import textwrap
from collections.abc import Iterator
from dataclasses import asdict
from pathlib import Path
from typing import Any, Literal, get_args, get_origin


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("sheet", nargs="?", type=Path, help="also list the types of its plugins")


def run(options: argparse.Namespace) -> None:
    from derivations.convention import PRESETS
    from generator.exercises.base import Options
    from generator.exercises.question_files import base_of
    from generator.exercises.registry import Registry
    from generator.sheets.sheet_file import read_sheet
    from generator.workbook import CHAPTERS

    registry = Registry(read_sheet(options.sheet).plugins if options.sheet else ())
    print("Options of every exercise", *_options(Options.model_fields), "", sep="\n")
    print("Exercise types")
    for name in registry.names:
        kind = registry[name]
        own = {k: v for k, v in kind.Options.model_fields.items() if k not in Options.model_fields}
        levels = "" if kind.has_levels else " It has one difficulty."
        lines = list(_options(own))
        if name not in registry.own and (base := base_of(name)):
            lines = [_wrapped(f"It has the options of {base}.")]
        print(f"\n  {name}: {kind.__doc__}{levels}", *lines, sep="\n")
    print("\nPresets, with what sets each apart from the default\n")
    usual = _settings(PRESETS["default"])
    for name, preset in PRESETS.items():
        differences = [
            f"{key} = {_toml(value)}"
            for key, value in _settings(preset).items()
            if name == "default" or value != usual[key]
        ]
        print(f"  {name}: {preset.source}", _wrapped(", ".join(differences)), sep="\n")
    print("\nChapters\n", _wrapped(", ".join(CHAPTERS)), sep="\n")


def _settings(preset: Any) -> dict[str, Any]:
    notation = {f"notation.{key}": value for key, value in asdict(preset.notation).items()}
    return asdict(preset.convention) | notation


def _options(fields: dict[str, Any]) -> Iterator[str]:
    for name, field in fields.items():
        kinds = (field.annotation, *get_args(field.annotation))
        choices = [c for kind in kinds if get_origin(kind) is Literal for c in get_args(kind)]
        has_default = not field.is_required() and field.default not in (None, "", ())
        details = [" | ".join(choices), f"default {_toml(field.default)}" if has_default else ""]
        suffix = f" ({'; '.join(filter(None, details))})" if any(details) else ""
        yield _wrapped(f"{name:<12} {field.description or ''}{suffix}", hanging=13)


def _toml(value: Any) -> str:
    return json.dumps(value, default=lambda n: int(n) if n == int(n) else float(n))


def _wrapped(text: str, hanging: int = 0) -> str:
    return textwrap.fill(text, 100, initial_indent=" " * 6, subsequent_indent=" " * (6 + hanging))
