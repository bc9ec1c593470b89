"""The kernel's side of an imported call chain: BPF programs, modules, and user frames that come later."""

import os
import struct

from harness import parse, sanitized
from pt_oracle.perf_data import record

MMAP, SAMPLE, KSYMBOL, DEFERRED, ATTR, FEATURE = 1, 9, 17, 22, 64, 80
OSRELEASE, ARCH = 4, 6
IN_KERNEL, IN_USER = 1, 2
KERNEL, USER_DEFERRED = 2**64 - 128, 2**64 - 640
TEXT, MODULE, PROGRAM, CODE = 0xFFFFFFFF81000000, 0xFFFFFFFFC0100000, 0xFFFFFFFFC0200000, 0x400000
# cpu-clock, with an address, a thread, a time and a call chain; sample_id_all.
CLOCK = struct.pack("<IIQQQQQ", 1, 64, 0, 1000, 0x27, 0, 1 << 18).ljust(64, b"\0")
TODAY = {
    TEXT: "T _text",
    TEXT + 0x100: "T schedule",
    TEXT + 0x200: "T _etext",
    MODULE: "t first_of_module\t[my_fs]",
    MODULE + 0x100: "t last_of_module\t[my_fs]",
    PROGRAM: "t bpf_prog_0000_of_today\t[bpf]",
    PROGRAM + 0x1000: "t bpf_prog_1111_last\t[bpf]",
}


def sideband(kind, body, ns=0, tid=5, misc=IN_KERNEL):
    return record(kind, body + bytes(-len(body) % 8) + struct.pack("<iiQ", 5, tid, ns), misc)


def mapping(start, path, offset=0, misc=IN_KERNEL):
    return sideband(MMAP, struct.pack("<iiQQQ", 5, 5, start, 0x1000, offset) + path + b"\0", misc=misc)


def program(ns, name, gone=False):
    return sideband(KSYMBOL, struct.pack("<QIHH", PROGRAM, 0x100, 1, gone) + name + b"\0", ns)


def words(*numbers):
    return struct.pack(f"<{len(numbers)}Q", *numbers)


def sample(ns, *chain, tid=5):
    return record(
        SAMPLE, struct.pack("<QiiQ", chain[0], 5, tid, ns) + words(len(chain) + 1, KERNEL, *chain), IN_KERNEL
    )


def samples(directory, *records):
    start = b"PERFILE2" + words(16) + record(ATTR, CLOCK) + mapping(TEXT, b"[kernel.kallsyms]_text", TEXT)
    (directory / "perf.data").write_bytes(start + b"".join(records))
    (directory / "kallsyms").write_text("".join(f"{at:x} {rest}\n" for at, rest in TODAY.items()))
    sanitized("import", "--kallsyms", "kallsyms", cwd=directory)
    return parse(sanitized("show", "--json", "-e", "cpu", cwd=directory).stdout)


def leaves(events):
    return [(e["stack"][0]["function"], e["stack"][0]["file"]) for e in events if e["event"] == "cpu:sample"]


def test_a_bpf_frame_has_the_name_of_its_own_time(tmp_path):
    at = PROGRAM + 8
    events = samples(
        tmp_path,
        *(
            sample(10, at),
            program(20, b"bpf_prog_aa_one"),
            sample(30, at),
            program(40, b"bpf_prog_aa_one", True),
        ),
        *(sample(50, at), program(60, b"bpf_prog_bb_two"), sample(70, at), sample(80, TEXT + 0x108)),
    )
    assert leaves(events) == [
        (None, "[kernel]"),
        ("bpf_prog_aa_one", "[bpf]"),
        (None, "[kernel]"),
        ("bpf_prog_bb_two", "[bpf]"),
        ("schedule", "[kernel]"),
    ]


def test_a_module_that_is_where_it_was_has_its_functions(tmp_path):
    events = samples(tmp_path, mapping(MODULE, b"/lib/modules/6.1/my-fs.ko.xz"), sample(10, MODULE + 8))
    assert leaves(events) == [("first_of_module", "[my_fs]")]


def test_a_module_is_not_named_after_another_that_took_its_place(tmp_path):
    events = samples(tmp_path, mapping(MODULE, b"[other]"), sample(10, MODULE + 8))
    assert leaves(events) == [(None, "[other]")]


def test_a_module_that_has_moved_gets_no_neighbours_name(tmp_path):
    events = samples(tmp_path, mapping(MODULE + 0x80, b"[my_fs]"), sample(10, MODULE + 0x88))
    assert leaves(events) == [(None, "[my_fs]")]


def test_a_deferred_chain_joins_each_sample_that_waits_for_it(tmp_path):
    in_call = (TEXT + 0x108, USER_DEFERRED, CODE + 1)  # a cookie that could pass for an address
    events = samples(
        tmp_path,
        mapping(CODE, b"/no/such/program", misc=IN_USER),
        *(sample(10, *in_call), sample(20, *in_call), sample(25, *in_call, tid=6)),
        sideband(DEFERRED, words(CODE + 1, 2, CODE + 0x10, CODE + 0x21), 30, misc=IN_USER),
    )
    stacks = [[frame["offset"] for frame in e["stack"][1:]] for e in events if e["event"] == "cpu:sample"]
    assert stacks == [[0x10, 0x20], [0x10, 0x20], []]
    assert all("stack" in event["cut"] for event in events if event["event"] == "cpu:sample")


def feature(number, text):
    return record(FEATURE, words(number) + struct.pack("<I", 68) + text.encode().ljust(68, b"\0"))


def test_the_same_release_on_another_processor_is_another_kernel(tmp_path):
    header = b"PERFILE2" + words(16) + record(ATTR, CLOCK)
    header += feature(OSRELEASE, os.uname().release) + feature(ARCH, "riscv64")
    kernel = mapping(TEXT, b"[kernel.kallsyms]schedule", TEXT)
    (tmp_path / "perf.data").write_bytes(header + kernel + sample(10, TEXT + 8))
    assert "this is another kernel" in sanitized("import", cwd=tmp_path).stderr
    assert leaves(parse(sanitized("show", "--json", cwd=tmp_path).stdout)) == [(None, "[kernel]")]
