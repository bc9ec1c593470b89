"""The UAPI headers of Debian's newest kernel, with a compiler for them, for each directory of src/arch."""

import subprocess
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

SCRIPTS = Path(__file__).resolve().parent
ROOT = SCRIPTS.parent / "build/tools/uapi"
# A directory's architecture as Debian names it, and the kernel's directories for it and its compat ABI.
ARCHES = {"x86": ("amd64", ["x86"]), "arm64": ("arm64", ["arm64", "arm"])}


@dataclass
class Headers:
    arch: str
    common: Path
    own: Path
    compiler: list[str]  # reads C from its standard input, and writes to its standard output


def output_of(*command: str | Path) -> str:
    return subprocess.run(command, stdout=subprocess.PIPE, text=True, check=True).stdout.strip()


def find_headers() -> Iterator[Headers]:
    native = output_of("dpkg", "--print-architecture")
    output_of(SCRIPTS / "unpack-packages", ROOT, "trixie-backports", native, "linux-libc-dev")
    for arch, (debian_name, kernel_names) in ARCHES.items():
        tools = None if debian_name == native else output_of(SCRIPTS / "cross-tools", debian_name)
        directories = [*(ROOT / "usr/lib/linux/uapi" / name for name in kernel_names), ROOT / "usr/include"]
        compiler = [f"{tools}/bin/gcc" if tools else "gcc", "-w", "-xc", "-", "-o", "-"]
        compiler += [f"-I{directory}" for directory in directories]
        yield Headers(arch=arch, common=directories[-1], own=directories[0], compiler=compiler)
