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


def seeds(folder):
    yield from (compiled(folder, "stacks/shapes.c", *LIBRARY, *way) for way in WAYS)
    yield compiled(folder, "stacks/mangled.cc", *LIBRARY, "-g1", compiler="g++")
    yield compiled(folder, "stacks/plugin.c", *LIBRARY, "-g", "-DNAME=busy", compiler="clang")
    run("xz", "--keep", "seed", cwd=folder)
    added = ["--add-section=.gnu_debugdata=seed.xz", "--add-gnu-debuglink=seed.xz"]
    run("objcopy", "--strip-all", *added, "seed", "stripped", cwd=folder)
    yield (folder / "stripped").read_bytes()
