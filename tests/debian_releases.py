"""Programs from other releases of Debian, unpacked with their libraries under build/tools."""

import functools
import shlex
import tempfile
from pathlib import Path

from harness import ROOT, run

KEYRING = "/usr/share/keyrings/debian-archive-keyring.gpg"
LIBRARIES = "usr/lib/x86_64-linux-gnu"


def unpack(release: str, packages: tuple[str, ...], root: Path, work: Path) -> None:
    """With package lists of its own, so that this machine's stay as they are."""
    mirror = run("apt-get", "indextargets", "--format", "$(REPO_URI)", "Origin: Debian", "Label: Debian")
    (work / "sources.list").write_text(
        f"deb [signed-by={KEYRING}] {mirror.stdout.split()[0]} {release} main\n"
    )
    (work / "lists/partial").mkdir(parents=True)
    (work / "status").touch()
    settings = {
        "APT::Sandbox::User": "root",
        "Dir::State::lists": work / "lists",
        "Dir::State::status": work / "status",
        "Dir::Etc::sourcelist": work / "sources.list",
        "Dir::Etc::sourceparts": "-",
        "Dir::Etc::parts": "-",
        "Dir::Cache": work,
    }
    apt = ["apt-get", "-qq", *(f"-o{name}={value}" for name, value in settings.items())]
    run(*apt, "update", timeout=900)
    run(*apt, "download", *packages, cwd=work, timeout=900)
    run(*apt, "install", "--download-only", "--no-install-recommends", packages[0], timeout=900)
    for package in [*work.glob("archives/*.deb"), *work.glob("*.deb")]:
        run("dpkg-deb", "--extract", package, root)


@functools.cache
def debian_root(release: str, *packages: str) -> Path:
    """The first package comes with all that it depends on."""
    root = ROOT / "build/tools" / f"{release}-{packages[0]}"
    if not (root / "installed").exists():
        root.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory() as work:
            unpack(release, packages, root, Path(work))
        (root / "installed").touch()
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
