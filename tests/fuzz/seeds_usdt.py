"""A program with probes as each compiler makes it, its notes alone, and each note's operands."""

import re

from fuzz.programs import compiled
from harness import run

RUNS = 10_000


def seeds(folder):
    for compiler in ("gcc", "clang"):
        yield compiled(folder, "probes/operands.c", compiler=compiler)
        run("objcopy", "--dump-section=.note.stapsdt=notes", "seed", cwd=folder)
        yield (folder / "notes").read_bytes()
        yield from re.findall(rb"Arguments: (.*)", run("readelf", "-n", folder / "seed", text=False).stdout)
