"""Programs built in each way that changes how they are unwound or named."""

from fuzz.programs import LIBRARY, compiled
from harness import run

RUNS = 2_000
WAYS = [
    ["-s"],
    ["-g"],
    ["-m32"],
    ["-g", "-gdwarf-4", "-gz", "-fno-asynchronous-unwind-tables"],
    ["-fno-asynchronous-unwind-tables", "-fno-omit-frame-pointer", "-fcf-protection"],
    ["-mstackrealign", "-mincoming-stack-boundary=3", "-mforce-drap"],
]

# A unit whose directory, a string inside the entry, runs off the end of the section.
ENDLESS_DIRECTORY = """
.text
code: .fill 48, 1, 0x90
.section .debug_abbrev
.byte 1, 0x11, 0, 0x10, 0x17, 0x11, 0x01, 0x12, 0x0b, 0x1b, 0x08, 0, 0, 0
.section .debug_info
.long 2f - 1f
1: .short 4; .long 0; .byte 8, 1; .long 0; .quad code; .byte 48; .ascii "/directory"
2:
.section .debug_line
.long 4f - 3f
3: .short 4; .long 4f - 5f
5: .byte 1, 1, 1, 0, 1, 1, 0
.asciz "file"; .byte 0, 0, 0, 0
4:
"""


def seeds(directory):
    (directory / "endless.s").write_text(ENDLESS_DIRECTORY)
    yield compiled(directory, directory / "endless.s", *LIBRARY)
    yield from (compiled(directory, "stacks/shapes.c", *LIBRARY, *way) for way in WAYS)
    yield compiled(directory, "stacks/mangled.cc", *LIBRARY, "-g1", compiler="g++")
    yield compiled(directory, "stacks/plugin.c", *LIBRARY, "-g", "-DNAME=busy", compiler="clang")
    run("xz", "--keep", "seed", cwd=directory)
    added = ["--add-section=.gnu_debugdata=seed.xz", "--add-gnu-debuglink=seed.xz"]
    run("objcopy", "--strip-all", *added, "seed", "stripped", cwd=directory)
    yield (directory / "stripped").read_bytes()
