"""A table of two functions in each of Go's formats. The smallest that Go itself makes has a thousand."""

from harness import ROOT, run

RUNS = 10_000


def seeds(directory):
    for minor in 18, 20:
        flags = ["-nostdlib", "-static", "-s", "-Wl,-N,--build-id=none", f"-DMINOR={minor}"]
        run("gcc", *flags, "-o", directory / "seed", ROOT / "tests/workloads/languages/go_table.S")
        yield (directory / "seed").read_bytes()
