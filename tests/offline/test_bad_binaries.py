"""What a target puts in place of its program or debug files neither holds ktape up nor leads it elsewhere."""

import os
import shutil
import struct
import zlib

import pytest
from confined import capped
from harness import KTAPE, run, workload

TYPED = "(arg0: s32, arg1: u8, arg2: pointer)"  # known only from DWARF
GIANT = 1 << 40
OFFSET, SIZE = 24, 32  # in a section's header
NAMES_INDEX = 62  # in the file's header


@pytest.fixture
def program(tmp_path):
    shutil.copy(workload("probe-calls"), tmp_path / "program")
    return tmp_path / "program"


def listed(program, function="narrow", **options):
    return capped("list", f"uprobe:{program}:{function}", **options).stdout


def header_of(program, name):
    """Where the section's header is in the file."""
    number = run("readelf", "-SW", program).stdout.split(f"] {name} ")[0].rsplit("[")[-1]
    return struct.unpack_from("<Q", program.read_bytes(), 40)[0] + 64 * int(number)


def patch(program, at, layout, *numbers):
    with open(program, "r+b") as file:
        file.seek(at)
        file.write(struct.pack(layout, *numbers))


def replace_section(program, name, content):
    patch(program, header_of(program, name) + OFFSET, "<QQ", program.stat().st_size, len(content))
    with open(program, "ab") as file:
        file.write(content)


def sparse(path):
    path.touch()
    os.truncate(path, GIANT)


def giant_program(path):
    shutil.copy(workload("probe-calls-clang"), path)
    sparse(path)


STAND_INS = {
    "fifo": os.mkfifo,
    "directory": os.mkdir,
    "link to a device": lambda path: path.symlink_to("/dev/zero"),
    "link to itself": lambda path: path.symlink_to(path),
    "giant": sparse,
}
# Each describes a function of the same name, but is not this program's.
STRANGERS = {
    "link to another": lambda path: path.symlink_to(workload("probe-calls-clang")),
    "giant other": giant_program,
}


@pytest.mark.parametrize("stand_in", STAND_INS)
def test_in_place_of_a_program(stand_in, tmp_path):
    STAND_INS[stand_in](tmp_path / "program")
    done = capped("list", f"uprobe:{tmp_path}/program:main", status=None)
    assert done.returncode in (1, 2) and done.stderr.count("\n") == 1 and not done.stdout


@pytest.mark.parametrize("by", ["build id", "checksum"])
@pytest.mark.parametrize("stand_in", STAND_INS | STRANGERS)
def test_in_place_of_a_debug_file(stand_in, by, program):
    debug = program.with_suffix(".debug")
    run("objcopy", "--only-keep-debug", program, debug)
    no_id = ["--remove-section=.note.gnu.build-id"] * (by == "checksum")
    run("objcopy", "--strip-debug", f"--add-gnu-debuglink={debug}", *no_id, program)
    assert TYPED in listed(program)
    debug.unlink()
    without = listed(program)
    (STAND_INS | STRANGERS)[stand_in](debug)
    assert listed(program) == without and TYPED not in without


@pytest.mark.parametrize("link", [".gnu_debugaltlink", ".zgnu_debugaltlink"])
def test_a_fifo_in_place_of_the_dwarf_that_programs_share(link, program):
    shared = program.with_name("shared")
    run("dwz", "-m", shared, "-M", shared, program, shutil.copy(program, program.with_name("twin")))
    assert TYPED in listed(program)
    shared.unlink()
    os.mkfifo(shared)
    run("objcopy", f"--rename-section=.gnu_debugaltlink={link}", program)
    assert TYPED not in listed(program)


def test_section_names_that_only_libdw_would_find_are_refused(program):
    patch(program, NAMES_INDEX, "<H", 0xFFFF)
    assert "no x86-64 program" in capped("list", f"uprobe:{program}:narrow", status=2).stderr


def test_a_giant_program_is_read_only_in_part(program):
    headers = [header_of(program, name) for name in (".debug_line", ".debug_abbrev", ".eh_frame")]
    sparse(program)
    assert TYPED in listed(program)
    for header in headers:
        patch(program, header + SIZE, "<Q", GIANT // 2)
    assert ":narrow" in listed(program)


@pytest.mark.parametrize("way", ["zlib-gabi", "zlib-gnu"])
def test_a_section_that_is_a_bomb(way, program):
    run("objcopy", f"--compress-debug-sections={way}", program)
    assert TYPED in listed(program)
    packer, size = zlib.compressobj(), 1 << 30
    first, again = (packer.compress(bytes(1 << 20)) + packer.flush(zlib.Z_FULL_FLUSH) for _ in range(2))
    if way == "zlib-gnu":
        name, head = ".zdebug_info", b"ZLIB" + struct.pack(">Q", size)
    else:
        name, head = ".debug_info", struct.pack("<IIQQ", 1, 0, size, 1)
    replace_section(program, name, head + first + again * (size >> 20))
    # Under a cap, the allocation would fail and so hide the attempt.
    done = run("time", "-f", "%M", KTAPE, "list", f"uprobe:{program}:narrow")
    assert ":narrow" in done.stdout and int(done.stderr) < 256 << 10


@pytest.mark.parametrize("end", [b"\0", b""], ids=["ended", "endless"])
def test_many_symbols_with_one_vast_name(end, program):
    symbol = struct.pack("<IBBHQQ", 1, 0x12, 0, 1, 0x1000, 1)
    replace_section(program, ".symtab", symbol * 200_000)
    replace_section(program, ".strtab", b"\0" + b"a" * (16 << 20) + end)
    assert not listed(program, status=2)
