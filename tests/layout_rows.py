"""The rows of src/runtimes/NAME/layout.c: what they say, and what an installed runtime says."""

import os
import re
import subprocess
import tempfile
import textwrap
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
Version = tuple[int, int]
Row = dict[str, int]
LAYOUTS = ROOT / "tests/layouts"


def run(*command: str | Path, env: dict[str, str] | None = None) -> str:
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True, env=env).stdout


def path_of(runtime: str) -> Path:
    return ROOT / "src/runtimes" / runtime / "layout.c"


def read_rows(runtime: str) -> dict[Version, Row]:
    rows = re.findall(r"\.major = (\d+), \.minor = (\d+), LAYOUT\(([^)]*)\)", path_of(runtime).read_text())
    return {
        (int(major), int(minor)): {name: int(value) for name, value in re.findall(r"\.(\S+) = (-?\d+)", text)}
        for major, minor, text in rows
    }


def write_rows(runtime: str, rows: dict[Version, Row]) -> None:
    lines = ["/* Written by scripts/add-layout. */", f'#include "runtimes/{runtime}/layout.h"', ""]
    lines += ["/* clang-format off */", f"const struct versioned_layout {runtime}_layouts[] = {{"]
    for (major, minor), row in sorted(rows.items()):
        members = ", ".join(f".{name}~=~{value}" for name, value in row.items())
        lines += [f"\t{{ .major = {major}, .minor = {minor}, LAYOUT({runtime}_layout,"]
        lines += ["\t\t" + line.replace("~", " ") for line in textwrap.wrap(members, 94)] + ["\t) },"]
    path_of(runtime).write_text("\n".join([*lines, "\t{ 0 },", "};", ""]))


def parse_report(text: str) -> tuple[Version, Row]:
    row = {name: int(value) for name, value in re.findall(r"^([\w.]+) (-?\d+)$", text, re.MULTILINE)}
    return (row.pop("major"), row.pop("minor")), row


def from_headers(runtime: str, folder: Path, *flags: str) -> tuple[Version, Row]:
    run(
        "gcc",
        "-w",
        "-O1",
        "-fwhole-program",
        *flags,
        "-o",
        folder / "measure",
        "-x",
        "c",
        LAYOUTS / f"{runtime}.h",
    )
    return parse_report(run(folder / "measure"))


def measure_python(program: Path, folder: Path) -> tuple[Version, Row]:
    include = run(program, "-c", "import sysconfig; print(sysconfig.get_path('include'))").strip()
    return from_headers("python", folder, f"-I{include}", f"-I{include}/internal")


def measure_perl(program: Path, folder: Path) -> tuple[Version, Row]:
    query = 'print "$Config{ccflags} ", map { " -I$_/CORE" } @INC'
    flags = run(program, "-MConfig", "-e", query).split()
    # A Perl that was built with an old glibc wants this header, which is a part of locale.h today.
    (folder / "xlocale.h").touch()
    return from_headers(
        "perl", folder, f"-I{folder}", *(flag for flag in flags if flag.startswith(("-I", "-D")))
    )


def measure_php(program: Path, folder: Path) -> tuple[Version, Row]:
    configuration = program.with_name(program.name.replace("php", "php-config"))
    return from_headers("php", folder, "-D_GNU_SOURCE", *run(configuration, "--includes").split())


def measure_ruby(program: Path, folder: Path) -> tuple[Version, Row]:
    folders = run(program, "-e", "puts RbConfig::CONFIG.values_at('rubyhdrdir', 'rubyarchhdrdir')")
    flags = ["-w", "-D_GNU_SOURCE", "-shared", "-fPIC", *(f"-I{path}" for path in folders.split())]
    run("gcc", *flags, "-o", folder / "measure.so", "-x", "c", LAYOUTS / "ruby.h")
    return parse_report(run(program, "-r", folder / "measure.so", "-e", ""))


def go_environment(cgo: bool = False) -> dict[str, str]:
    cache = str(ROOT / "build/tools/go-cache")
    return os.environ | {"GOCACHE": cache, "CGO_ENABLED": str(int(cgo)), "GOTOOLCHAIN": "local"}


def measure_go(program: Path, folder: Path) -> tuple[Version, Row]:
    (folder / "empty.go").write_text("package main\nfunc main() {}\n")
    run(program, "build", "-o", folder / "empty", folder / "empty.go", env=go_environment())
    minor = re.findall(r"go1\.(\d+)", run(program, "version"))[0]
    script: list[str | Path] = [f"-ex=set $minor = {minor}", "-x", LAYOUTS / "go.gdb"]
    return parse_report(run("gdb", "-nx", "-batch", "-iex=set auto-load off", *script, folder / "empty"))


MEASURES = {
    "python": measure_python,
    "perl": measure_perl,
    "php": measure_php,
    "ruby": measure_ruby,
    "go": measure_go,
}


def measure(runtime: str, program: Path) -> tuple[Version, Row]:
    with tempfile.TemporaryDirectory() as folder:
        return MEASURES[runtime](Path(program), Path(folder))
