"""The rows of src/runtimes/NAME/layout.c: what they say, and what an installed runtime says."""

import functools
import os
import platform
import re
import subprocess
import tempfile
import textwrap
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
# The major and minor number, and the processor by its name in ELF.
Version = tuple[int, int, str]
X86, ARM64 = "EM_X86_64", "EM_AARCH64"
NATIVE = {"x86_64": X86, "aarch64": ARM64}[platform.machine()]
Row = dict[str, int]
LAYOUTS = ROOT / "tests/layouts"


def run(*command: str | Path, env: dict[str, str] | None = None) -> str:
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True, env=env).stdout


@functools.cache
def arm64_root() -> Path:
    """Debian's runtimes for arm64, with their headers. The cross tools lie beside it."""
    return Path(run(ROOT / "scripts/guest-root", "arm64").strip())


class Toolchain:
    """Compiles and runs for a processor. On x86-64 that may be arm64, which is then emulated."""

    def __init__(self, machine: str, directory: Path):
        self.machine, self.directory = machine, directory
        self.root = None if machine == NATIVE else arm64_root()

    def run(self, *command: str | Path) -> str:
        if not self.root:
            return run(*command)
        return run(self.root.parent / "bin/run", "-L", self.root, *command)

    def compile(self, runtime: str, output: str, *flags: str) -> Path:
        compiler: list[str | Path] = ["gcc"]
        if self.root:
            compiler = [self.root.parent / "bin/gcc", f"--sysroot={self.root}"]
            flags = tuple(re.sub(r"^-I(?=/usr/)", "-I=", flag) for flag in flags)
        run(*compiler, "-w", *flags, "-o", self.directory / output, "-x", "c", LAYOUTS / f"{runtime}.h")
        return self.directory / output


def path_of(runtime: str) -> Path:
    return ROOT / "src/runtimes" / runtime / "layout.c"


def read_rows(runtime: str) -> dict[Version, Row]:
    pattern = r"\.major = (\d+), \.minor = (\d+), \.machine = (\w+), LAYOUT\(([^)]*)\)"
    return {
        (int(major), int(minor), machine): {
            name: int(value) for name, value in re.findall(r"\.(\S+) = (-?\d+)", text)
        }
        for major, minor, machine, text in re.findall(pattern, path_of(runtime).read_text())
    }


def write_rows(runtime: str, rows: dict[Version, Row]) -> None:
    lines = ["/* Written by scripts/add-layout. */", f'#include "runtimes/{runtime}/layout.h"', ""]
    lines += ["/* clang-format off */", f"const struct versioned_layout {runtime}_layouts[] = {{"]
    for (major, minor, machine), row in sorted(rows.items()):
        members = ", ".join(f".{name}~=~{value}" for name, value in row.items())
        lines += [f"\t{{ .major = {major}, .minor = {minor}, .machine = {machine}, LAYOUT({runtime}_layout,"]
        lines += ["\t\t" + line.replace("~", " ") for line in textwrap.wrap(members, 94)] + ["\t) },"]
    path_of(runtime).write_text("\n".join([*lines, "\t{ 0 },", "};", ""]))


def parse_report(text: str, machine: str) -> tuple[Version, Row]:
    row = {name: int(value) for name, value in re.findall(r"^([\w.]+) (-?\d+)$", text, re.MULTILINE)}
    return (row.pop("major"), row.pop("minor"), machine), row


def from_headers(runtime: str, toolchain: Toolchain, *flags: str) -> str:
    return toolchain.run(toolchain.compile(runtime, "measure", "-O1", "-fwhole-program", *flags))


def measure_python(program: Path, toolchain: Toolchain) -> str:
    include = toolchain.run(program, "-c", "import sysconfig; print(sysconfig.get_path('include'))").strip()
    return from_headers("python", toolchain, f"-I{include}", f"-I{include}/internal")


def measure_perl(program: Path, toolchain: Toolchain) -> str:
    query = 'print "$Config{ccflags} ", map { " -I$_/CORE" } @INC'
    flags = toolchain.run(program, "-MConfig", "-e", query).split()
    # A Perl that was built with an old glibc wants this header, which is a part of locale.h today.
    (toolchain.directory / "xlocale.h").touch()
    return from_headers(
        "perl",
        toolchain,
        f"-I{toolchain.directory}",
        *(flag for flag in flags if flag.startswith(("-I", "-D"))),
    )


def measure_php(program: Path, toolchain: Toolchain) -> str:
    configuration = program.with_name(program.name.replace("php", "php-config"))
    return from_headers("php", toolchain, "-D_GNU_SOURCE", *run(configuration, "--includes").split())


def measure_ruby(program: Path, toolchain: Toolchain) -> str:
    directories = toolchain.run(
        program, "-e", "puts RbConfig::CONFIG.values_at('rubyhdrdir', 'rubyarchhdrdir')"
    )
    flags = ["-D_GNU_SOURCE", "-shared", "-fPIC", *(f"-I{path}" for path in directories.split())]
    return toolchain.run(program, "-r", toolchain.compile("ruby", "measure.so", *flags), "-e", "")


def go_environment(cgo: bool = False) -> dict[str, str]:
    cache = str(ROOT / "build/tools/go-cache")
    return os.environ | {"GOCACHE": cache, "CGO_ENABLED": str(int(cgo)), "GOTOOLCHAIN": "local"}


def measure_go(program: Path, toolchain: Toolchain) -> str:
    directory, is_arm64 = toolchain.directory, toolchain.machine == ARM64
    (directory / "empty.go").write_text("package main\nfunc main() {}\n")
    env = go_environment() | {"GOARCH": "arm64" if is_arm64 else "amd64"}
    run(program, "build", "-o", directory / "empty", directory / "empty.go", env=env)
    minor = re.findall(r"go1\.(\d+)", run(program, "version"))[0]
    script: list[str | Path] = [f"-ex=set $minor = {minor}", f"-ex=set $has_link = {int(is_arm64)}"]
    script += ["-x", LAYOUTS / "go.gdb", directory / "empty"]
    return run("gdb", "-nx", "-batch", "-iex=set auto-load off", *script)


MEASURES = {
    "python": measure_python,
    "perl": measure_perl,
    "php": measure_php,
    "ruby": measure_ruby,
    "go": measure_go,
}


def measure(runtime: str, program: Path, machine: str = NATIVE) -> tuple[Version, Row]:
    with tempfile.TemporaryDirectory() as directory:
        return parse_report(MEASURES[runtime](Path(program), Toolchain(machine, Path(directory))), machine)
