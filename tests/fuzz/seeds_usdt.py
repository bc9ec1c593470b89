"""Files with probes as two compilers make them, their notes alone, and each note's operands."""

import re

from fuzz.programs import compiled
from harness import run

RUNS = 10_000


def seeds(folder):
    for source, compiler in [("operands.c", "gcc"), ("operands.c", "clang"), ("gc.c", "gcc")]:
        yield compiled(
            folder, f"probes/{source}", "-fPIE", "-pie", "-Wl,--no-as-needed", "-lc", compiler=compiler
        )
        run("objcopy", "--dump-section=.note.stapsdt=notes", "seed", cwd=folder)
        yield (folder / "notes").read_bytes()
        yield from re.findall(rb"Arguments: (.*)", run("readelf", "-n", folder / "seed", text=False).stdout)
