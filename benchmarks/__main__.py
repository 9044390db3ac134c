"""Run every benchmark, or those named: `python -m benchmarks [PART ...]`."""

import compileall
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks import (
    browser,
    checker,
    commands,
    data,
    practice,
    release,
    scanning,
    teaching,
    trips,
)
from benchmarks.timing import HERE, import_sympy, pdflatex

COMMANDS = {
    "start": commands.start_up,
    "classes": commands.classes,
    "sheets": trips.sheets,
    "large": trips.large_classes,
    "release": release.against_release,
    "types": commands.types,
    "teaching": teaching.teaching,
    "scanning": scanning.scanning,
    "browser": browser.in_chromium,
}
LIBRARY = {"checker": checker.main, "data": data.main, "practice": practice.main}

for package in ("derivations", "generator"):  # as installing does, and did for the baselines
    compileall.compile_dir(HERE.parent / package, quiet=1)

for part in sys.argv[1:] or [*COMMANDS, *LIBRARY]:
    if part not in COMMANDS | LIBRARY:
        raise SystemExit(f"Choose from: {', '.join(COMMANDS | LIBRARY)}")
    print(f"\n{part}", flush=True)
    if part in LIBRARY:
        LIBRARY[part]()
        continue
    for unit in (import_sympy, pdflatex):
        print(f"{unit.__name__}: {unit():.3f} s", flush=True)
    with TemporaryDirectory() as folder:
        for line in COMMANDS[part](Path(folder)):
            print(line, flush=True)
