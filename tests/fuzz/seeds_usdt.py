"""A program with probes as each compiler makes it, its notes alone, and each note's operands."""

import re

from fuzz.programs import compiled
from harness import run

RUNS = 10_000


def seeds(directory):
    for compiler in ("gcc", "clang"):
        yield compiled(directory, "probes/operands.c", compiler=compiler)
        run("objcopy", "--dump-section=.note.stapsdt=notes", "seed", cwd=directory)
        yield (directory / "notes").read_bytes()
        yield from re.findall(
            rb"Arguments: (.*)", run("readelf", "-n", directory / "seed", text=False).stdout
        )
