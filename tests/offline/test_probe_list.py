"""ktape list on files with probes, and what is said of a wrong selector."""

import os
import random
import re
import shutil

import pytest
from harness import ARM64, run, sanitized, workload
from probed import line

LIBRARY, CALLS = workload("libgc.so"), workload("probe-calls")


@pytest.mark.parametrize("path", [LIBRARY, workload("probe-operands"), "/usr/bin/python3"])
def test_every_probe_that_readelf_sees(path):
    notes = re.findall(
        r"Provider: (.*)\n\s*Name: (.*)\n.*\n\s*Arguments: ?(.*)", run("readelf", "-n", path).stdout
    )
    lines = re.findall(r"^usdt:.*:(.*):(.*)\((.*)\)$", sanitized("list", f"usdt:{path}").stdout, re.MULTILINE)
    assert {(p, n, args.count("arg")) for p, n, args in lines} == {
        (p, n, len(re.sub(r"\[.*?]", "", args).split())) for p, n, args in notes
    }


def test_types():
    listed = sanitized(
        "list", "usdt:./probe-operands:test:floats", "uprobe:./probe-calls:narrow", cwd=CALLS.parent
    )
    assert listed.stdout.splitlines() == [
        "usdt:./probe-operands:test:floats(arg0: f64, arg1: f32)",
        "uprobe:./probe-calls:narrow(arg0: s32, arg1: u8, arg2: pointer)",
    ]


def test_the_variables_at_a_line():
    listed = sanitized(
        "list", *(f"uprobe:./probe-orders:{line(m)}" for m in ("settle", "forgets")), cwd=CALLS.parent
    )
    assert [text.partition("(")[2] for text in listed.stdout.splitlines()] == [
        "o: pointer to order, batch: s32, sum: s64, counts: pointer)",
        "gone: s32 optimized out)",
    ]


def test_a_line_without_code_names_the_one_that_gdb_would_take():
    place, program = line("comment"), workload("probe-orders")
    taken = re.search(r"line (\d+)", run("gdb", "-nx", "-batch", "-ex", f"break {place}", program).stdout)[1]
    assert sanitized("list", f"uprobe:{program}:{place}", status=2).stderr.endswith(f"is orders.c:{taken}\n")


def test_only_what_objdump_takes_for_an_instruction_is_one():
    program = workload("probe-orders")
    listing = run("objdump", "--disassemble=walk", "--no-show-raw-insn", program).stdout
    starts = [int(address, 16) for address in re.findall(r"^ +(\w+):", listing, re.MULTILINE)]
    for address in range(starts[0], starts[5]):
        done = sanitized("list", f"uprobe:{program}:{address:#x}", status=0 if address in starts else 2)
        assert address in starts or "no instruction starts there" in done.stderr


def test_two_source_files_of_one_name(tmp_path):
    for name in ("one", "two"):
        (tmp_path / name).mkdir()
        (tmp_path / name / "same.c").write_text(
            f"int {name}(int in_{name})\n{{\n\treturn in_{name} + 1;\n}}\n"
        )
    run("gcc", "-g", "-shared", "-o", "both.so", "one/same.c", "two/same.c", cwd=tmp_path)
    assert (
        "give more of the path"
        in sanitized("list", "uprobe:./both.so:same.c:3", status=2, cwd=tmp_path).stderr
    )
    assert "(in_two: s32)" in sanitized("list", "uprobe:./both.so:two/same.c:3", cwd=tmp_path).stdout


def test_bare_names(tmp_path):
    shutil.copy(LIBRARY, tmp_path / "libmine.so.2")
    shutil.copy(LIBRARY, tmp_path / "mine")
    (tmp_path / "libmine.so").write_text("INPUT(libmine.so.2)\n")
    env = os.environ | {
        "LD_LIBRARY_PATH": str(tmp_path),
        "PATH": f"/nowhere:{tmp_path}",
        "HOME": str(tmp_path),
    }
    for name, found in (
        ("libmine", "libmine.so.2"),
        ("libmine.so", "libmine.so.2"),
        ("mine", "mine"),
        ("~/mine", "mine"),
    ):
        assert (
            sanitized("list", f"usdt:{name}:other:*", env=env).stdout
            == f"usdt:{tmp_path}/{found}:other:phase()\n"
        )
    assert "/libstdc++.so.6:libstdcxx:throw(" in sanitized("list", "usdt:libstdc++").stdout


@pytest.mark.parametrize(
    "selector, said",
    [
        (
            "usdt:./libgc.so:mmtk:wrok",
            "at 'mmtk:wrok': ./libgc.so has no such probe; did you mean mmtk:work?",
        ),
        ("usdt:./libgc.so:wrok", "did you mean mmtk:work?"),
        ("usdt:./libgc.so:mmtk:work(n=strr(arg0))", "at 'strr(arg0))': there is no form 'strr'"),
        ("usdt:./libgc.so:mmtk:work(arg0, arg2)", "at 'arg2)': the probe has 2 arguments"),
        ("usdt:./libgc.so:mmtk:work(retval)", "at 'retval)'"),
        ("usdt:./libgc.so:mmtk:work(arg0,str(arg0))", "the name 'arg0' is taken"),
        ("usdt:./libgc.so:mmtk:work(buf(arg0))", "buf needs a length"),
        (f"usdt:./libgc.so:mmtk:work({','.join(f'n{i}=arg0' for i in range(16))})", "at most 15 fields"),
        ("usdt:probe-calls:a:b", "write ./probe-calls"),
        ("usdt:./probe-calls", "has no USDT probes"),
        ("usdt:./missing:a:b", "cannot read ./missing"),
        ("uprobe:./probe-calls:recures", "did you mean recurse?"),
        ("uprobe:./probe-throw:check", "did you mean shop::check?"),
        ("uretprobe:./probe-calls:recurse", "did you mean uprobe:./probe-calls:recurse?"),
        ("uprobe:./probe-orders:ordrs.c:9", "did you mean probes/orders.c?"),
        ("uprobe:./probe-orders:settle:20", "does not reach that far"),
        ("uprobe:./probe-orders:walk+900", "walk has only"),
        ("uprobe:./probe-orders:0x10", "no function's instructions are known there"),
        (
            "uprobe:./probe-orders:settle(btch)",
            "at 'btch)': there is no such variable here; did you mean batch?",
        ),
        ("uprobe:./probe-orders:settle(o->woh)", "at 'woh)': there is no such member; did you mean who"),
        ("uprobe:./probe-orders:settle(batch->x)", "is no structure"),
        ("uprobe:./probe-orders:settle(x=*batch)", "is no pointer"),
        ("uprobe:./probe-orders:settle(x=o[1)", "a ] is wanted"),
        ("uprobe:./probe-orders:settle(x=retval+batch)", "cannot use both"),
        ("uprobe:./probe-orders:settle:1(retval)", "only a probe of a whole function has a result"),
        (f"uprobe:./probe-orders:settle(x={'*' * 70}o)", "at most 64 parts"),
        ("uprobe:./probe-calls-bare:narrow(arg2->x)", "give an offset, as in *(arg0+8)"),
        ("uprobe:./probe-orders:settle..kprobe:vfs_read", "cannot join a probe in the kernel"),
        ("usdt:./probe-orders:shop:enter..laeve", "did you mean shop:leave?"),
        ("ustd:./libgc.so:mmtk:work", "did you mean usdt:./libgc.so:mmtk:work?"),
    ],
)
def test_a_wrong_selector(selector, said):
    message = sanitized("list", selector, status=2, cwd=LIBRARY.parent).stderr
    assert said in message and message.count("\n") == 1


def test_a_fifo_is_not_opened(tmp_path):
    os.mkfifo(tmp_path / "fifo")
    assert (
        f"no {'arm64' if ARM64 else 'x86-64'} program"
        in sanitized("list", f"usdt:{tmp_path}/fifo", status=2).stderr
    )


def test_damaged_notes(tmp_path):
    original, chance = workload("probe-operands").read_bytes(), random.Random(5)
    start, end = original.index(b"stapsdt\0") - 12, original.index(b"gone]" if ARM64 else b"gone(%rip)")
    for _ in range(20):
        damaged = bytearray(original)
        for _ in range(8):
            damaged[chance.randrange(start, end)] = chance.choice(b"\0\xff\x1b(,%@-9")
        (tmp_path / "damaged").write_bytes(damaged)
        done = sanitized("list", "usdt:./damaged", status=None, cwd=tmp_path, errors="replace")
        assert done.returncode in (0, 1, 2) and "\x1b" not in done.stdout + done.stderr
