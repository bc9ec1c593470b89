"""Files with probes as two compilers make them, their notes alone, and each note's operands."""

import re

from fuzz.programs import LIBRARY, compiled
from harness import run

RUNS = 10_000


def seeds(folder):
    for source, compiler, *flags in [
        ("operands.c", "gcc"),
        ("operands.c", "clang"),
        ("gc.c", "gcc", *LIBRARY),
    ]:
        yield compiled(folder, f"probes/{source}", *flags, compiler=compiler)
        run("objcopy", "--dump-section=.note.stapsdt=notes", "seed", cwd=folder)
        yield (folder / "notes").read_bytes()
        yield from re.findall(rb"Arguments: (.*)", run("readelf", "-n", folder / "seed", text=False).stdout)
