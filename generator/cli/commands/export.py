"""Write a key's problems as questions for Moodle or Canvas."""

import argparse
from pathlib import Path


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("key", type=Path, metavar="KEY.json")
    add("--to", type=str.lower, choices=["moodle", "canvas"], required=True)
    add("--out", type=Path, metavar="DIR", help="default: export/ in the class's folder")
    add("--megabytes", type=float, metavar="N", help="the most in one Moodle file; default: 2")


def run(options: argparse.Namespace) -> None:
    from generator.exports.run import export

    exported = export(
        options.key, options.to, options.out, megabytes=options.megabytes, progress=True
    )
    for name, count in exported.variants.items():
        print(f"{name}: {count} variant{'s' * (count != 1)}")
    for note in exported.notes:
        print(note)
    for path in exported.files:
        print(f"To import: {path} ({max(0.1, path.stat().st_size / 1e6):.1f} MB)")
    if options.to == "moodle":
        print("In the quiz, add one random question from each category, and give it its points.")
