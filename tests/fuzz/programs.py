"""Small ELF files for seeds: in a large one, few changes fall on what is parsed."""

from harness import ROOT, run

SMALL = ["-O2", "-w", "-D_GNU_SOURCE", "-Wl,-z,noseparate-code,-z,norelro"]
LIBRARY = ["-nostdlib", "-shared", "-fPIC"]


def compiled(directory, source, *flags, compiler="gcc"):
    run(compiler, *SMALL, *flags, "-o", directory / "seed", ROOT / "tests/workloads" / source)
    return (directory / "seed").read_bytes()
