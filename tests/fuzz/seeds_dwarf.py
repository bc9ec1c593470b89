"""Programs with DWARF as each compiler writes it, in each version, with and without optimization."""

from fuzz.programs import compiled
from harness import run

RUNS = 600
WAYS = [["-g"], ["-g", "-O0"], ["-gdwarf-4", "-fdebug-types-section"], ["-gdwarf-2"], ["-g", "-gdwarf64"]]


def seeds(directory):
    yield from (compiled(directory, "probes/orders.c", *way) for way in WAYS)
    yield compiled(directory, "probes/texts.cc", "-g", "-std=c++17", compiler="clang++")
    yield compiled(directory, "probes/orders.c", "-g", compiler="clang")
    run("objcopy", "--compress-debug-sections=zstd", "seed", cwd=directory)
    yield (directory / "seed").read_bytes()
