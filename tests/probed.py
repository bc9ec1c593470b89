"""What the tests of probes share: programs built in several ways, and their marked lines."""

import platform
from pathlib import Path

from harness import ROOT, run

SOURCES = ROOT / "tests/workloads/probes"
LIBRARIES = Path(f"/usr/lib/{platform.machine()}-linux-gnu")


def line(mark, source="orders.c"):
    """FILE:LINE of the line that has @mark in a comment."""
    lines = (SOURCES / source).read_text().splitlines()
    (number,) = [n for n, text in enumerate(lines, 1) if f"@{mark}" in text.split()]
    return f"{source}:{number}"


def build(directory, way, source="orders.c"):
    """`way` is a compiler and its options."""
    run(*way.split(), "-g", "-o", "program", SOURCES / source, cwd=directory)
    return directory / "program"
