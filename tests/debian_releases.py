"""Programs from other releases of Debian, unpacked with their libraries under build/tools."""

import functools
import shlex
from pathlib import Path

from harness import ROOT, run

LIBRARIES = "usr/lib/x86_64-linux-gnu"


@functools.cache
def debian_root(release: str, *packages: str) -> Path:
    """The first package comes with all that it depends on."""
    root = ROOT / "build/tools" / f"{release}-{packages[0]}"
    alone = [f"{package}!" for package in packages[1:]]
    run(ROOT / "scripts/unpack-packages", root, release, "amd64", packages[0], *alone, timeout=1800)
    return root


def script(path: Path, text: str) -> Path:
    path.write_text(f"#!/bin/sh\n{text}\n")
    path.chmod(0o755)
    return path


def launcher(root: Path, program: str, *options: str) -> Path:
    """A script that runs a program of `root` with the libraries there."""
    loader = [root / LIBRARIES / "ld-linux-x86-64.so.2", "--library-path", root / LIBRARIES]
    return script(
        root / program, f'exec {shlex.join(map(str, [*loader, root / "usr/bin" / program, *options]))} "$@"'
    )
