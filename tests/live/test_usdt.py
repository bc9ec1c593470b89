"""USDT probes. Each workload says what its probes must show."""

import os
import shutil
import signal
from pathlib import Path

import pytest
from harness import (
    KTAPE,
    PIPES,
    ROOT,
    WHILE_STOPPED,
    ktape,
    named,
    parse,
    run,
    show,
    started,
    trace,
    wait_until,
    workload,
)
from probed import LIBRARIES

HOST, LIBRARY = workload("probe-host"), workload("libgc.so")
NAME = "mmtk::scheduler::gc_work::ScanRoots<VM>/" * 10
WORK = "mmtk:work(name=str(arg0,arg1))"
TEXT = "mmtk:text(label=str(arg0),sized=str(arg1,arg2),ended=str(arg1),data=buf(arg1,3),up_to=str(arg1,4))"
SIZES = [0, 1, 63, 64, 65, 192, 193, 448, 449, 513, 4095, 4096, 4097, 65536, 65537]
same_everywhere = pytest.mark.host_only("it does not depend on the kernel")


def letters(size):
    return ("abcdefghijklmnopqrstuvwxyz" * (size // 26 + 1))[:size]


def labelled(events, label):
    return [event for event in named(events, "usdt:mmtk:text") if event["args"]["label"] == label]


def fire(server):
    """Has `probe-host serve` fire once; returns its semaphore."""
    server.stdin.write("\n")
    server.stdin.flush()
    return int(server.stdout.readline())


@pytest.fixture(scope="module")
def recording(tmp_path_factory):
    directory = tmp_path_factory.mktemp("usdt")
    shutil.copy(LIBRARY, directory)
    selectors = f"usdt:./libgc.so:*:ph*,usdt:./libgc.so:{WORK},usdt:./libgc.so:{TEXT},process:exec"
    steps = "cold texts phases threads children".split()
    done = ktape("record", "-e", selectors, HOST, "./libgc.so", *steps, cwd=directory)
    return directory / "trace.ktape", done.stdout


@pytest.fixture(scope="module")
def events(recording):
    return show(recording[0])


@pytest.mark.arm64
def test_an_untouched_string_of_a_library_loaded_later_is_whole(recording, events):
    assert recording[1].startswith("mapped 0\n")
    first = named(events, "usdt:mmtk:work")[0]
    assert first["args"] == {"name": NAME} and "cut" not in first
    assert named(events, "process:exec")[0]["ts"] < first["ts"]
    assert not named(events, "lost")


def check_sizes(events, limit):
    for size, event in zip(SIZES, labelled(events, "sized"), strict=True):
        assert event["args"]["sized"] == event["args"]["ended"] == letters(min(size, limit))
        assert event["args"]["up_to"] == letters(min(size, 4))
        assert event.get("cut") == (["sized", "ended"] if size > limit else None)


@pytest.mark.arm64
def test_strings_cross_pages_and_are_marked_when_cut(events):
    check_sizes(events, 4096)
    assert labelled(events, "file")[0]["args"]["ended"] == letters(3000)


def test_longer_strings_on_request(tmp_path):
    events, _ = trace(
        tmp_path, "--string-size", "64K", "-e", f"usdt:{LIBRARY}:{TEXT}", HOST, LIBRARY, "texts"
    )
    check_sizes(events, 65536)


@pytest.mark.parametrize(
    "label, sized, ended, unreadable",
    [
        ("unterminated", letters(10), None, ["ended"]),
        ("at the edge", letters(9), letters(9), None),
        ("unmapped", None, None, ["sized", "ended", "data", "up_to"]),
        ("null", None, None, None),
        ("negative", None, "abc", ["sized"]),
        ("binary", "a\0\ufffd\n", "a", None),
    ],
)
def test_odd_strings(events, label, sized, ended, unreadable):
    (event,) = labelled(events, label)
    assert (event["args"]["sized"], event["args"]["ended"]) == (sized, ended)
    assert event.get("unreadable") == unreadable


def test_bytes_are_kept(events):
    assert labelled(events, "binary")[0]["hex"]["data"] == "6100ff"


def test_threads_do_not_mix_their_strings(events):
    for i in range(32):
        label = chr(ord("A") + i) * (200 + i)
        assert [event["args"]["sized"] for event in labelled(events, label)] == [label] * 100


def test_every_site_of_a_glob(events):
    assert [event["args"]["arg0"] for event in named(events, "usdt:mmtk:phase")] == [1, -2, 255]
    assert [event["args"] for event in named(events, "usdt:other:phase")] == [{}]


def test_children_that_fork_and_exec(events):
    hits = named(events, "usdt:mmtk:work")
    assert [event["args"]["name"] for event in hits] == [NAME] * 4
    assert len({event["pid"] for event in hits}) == 3


@same_everywhere
def test_the_selector_that_recorded_also_shows(recording):
    for selector in (f"usdt:./libgc.so:{WORK}", "usdt:mmtk:work", "usdt:libgc.so:work"):
        assert [event["event"] for event in show(recording[0], "-e", selector)] == ["usdt:mmtk:work"] * 4


@pytest.mark.guest_only("it turns swap on")
def test_a_string_that_is_swapped_out(tmp_path):
    run("bash", "-c", "modprobe brd rd_nr=1 rd_size=16384")
    run("mkswap", "/dev/ram0")
    run("swapon", "/dev/ram0")
    try:
        events, printed = trace(tmp_path, "-e", f"usdt:{LIBRARY}:{TEXT}", HOST, LIBRARY, "swapped")
    finally:
        run("swapoff", "/dev/ram0")
    assert printed == "mapped 0\n"
    assert labelled(events, "swapped")[0]["args"]["sized"] == letters(400)


@pytest.mark.parametrize(
    "program",
    [
        pytest.param("probe-operands", marks=pytest.mark.arm64),
        pytest.param("probe-operands-fixed", marks=same_everywhere),
        pytest.param("probe-operands-clang", marks=same_everywhere),
    ],
)
def test_operands(tmp_path, program):
    events, printed = trace(tmp_path, "-e", f"usdt:{workload(program)}:test:*", workload(program))
    shown = [" ".join([e["event"].split(":")[2], *map(str, e["args"].values())]) for e in events]
    assert shown == printed.splitlines()
    assert events[-1]["unreadable"] == ["arg0", "arg2", "arg3"]


@same_everywhere
def test_forms_and_a_stripped_symbol(tmp_path):
    run("strip", "-o", tmp_path / "stripped", workload("probe-operands"))
    selectors = "usdt:test:widths( a = hex(arg4), b=u8(arg4), c=s32(arg5), d=s64(arg0) ),usdt:test:indexed"
    events, _ = trace(tmp_path, "-e", selectors, "./stripped")
    assert events[0]["args"] == {"a": "0xfffeee90", "b": 144, "c": -294967296, "d": -1}
    assert list(events[1]["args"].values()) == [-13, -11, None, None]


@same_everywhere
def test_later_selectors_overrule_earlier_ones(tmp_path):
    selectors = ["-e", "usdt:libgc:*:*,usdt:libgc:mmtk:phase(n=arg0)", "-e", "!usdt:other:*"]
    events, _ = trace(tmp_path, *selectors, HOST, "libgc.so", "phases")
    assert [event["args"] for event in events] == [{"n": 1}, {"n": -2}, {"n": 255}]


def test_bystanders_are_not_recorded_and_kill_leaves_nothing(tmp_path):
    library, output = shutil.copy(LIBRARY, tmp_path), tmp_path / "events.json"
    with (
        started(HOST, library, "serve", **PIPES) as target,
        started(HOST, library, "serve", **PIPES) as bystander,
    ):
        assert target.stdout.readline() == bystander.stdout.readline() == "0\n"
        os.unlink(library)
        selector = f"usdt:{library}:{WORK}"
        with started(KTAPE, "trace", "--json", "-o", output, "-e", selector, "-p", target.pid) as tracer:

            def is_recorded():
                fire(bystander)
                return fire(target) and output.exists() and output.read_text().count("\n") > 1

            wait_until(is_recorded)
            tracer.kill()
        wait_until(lambda: fire(target) == fire(bystander) == 0)
    lines = output.read_text().rpartition("\n")[0]
    assert {(event["pid"], event["args"]["name"]) for event in parse(lines)} == {(target.pid, NAME)}


def test_no_inherit_keeps_the_probe_out_of_other_processes(tmp_path):
    with started(HOST, LIBRARY, "serve", **PIPES) as bystander:
        bystander.stdout.readline()
        words = ["--json", "--no-inherit", "-o", tmp_path / "out", "-e", f"usdt:{LIBRARY}:{WORK}"]
        with started(KTAPE, "trace", *words, HOST, LIBRARY, "serve", **PIPES) as tracer:
            assert tracer.stdout.readline() == "1\n"
            assert fire(bystander) == 0
            tracer.communicate()
    assert [event["args"] for event in parse((tmp_path / "out").read_text())] == [{"name": NAME}]


@pytest.mark.guest_only("it mounts a filesystem")
def test_a_library_that_only_a_container_has(tmp_path):
    inside, output = tmp_path / "inside", tmp_path / "events.json"
    inside.mkdir()
    script = f"mount -t tmpfs none {inside} && cp {LIBRARY} {inside} && exec {HOST} {inside}/libgc.so serve"
    with started("unshare", "-m", "sh", "-c", script, **PIPES) as target:
        target.stdout.readline()
        selector = f"usdt:{inside}/libgc.so:{WORK}"
        with started(KTAPE, "trace", "--json", "-o", output, "-e", selector, "-p", target.pid) as tracer:
            wait_until(lambda: fire(target) and output.exists() and output.read_text())
            tracer.send_signal(signal.SIGINT)
            assert tracer.wait() == 0
        assert fire(target) == 0
    assert not list(inside.iterdir())
    assert {event["args"]["name"] for event in parse(output.read_text())} == {NAME}


@same_everywhere
def test_list_shows_what_a_process_has_mapped(tmp_path):
    library = shutil.copy(LIBRARY, tmp_path)
    with started(HOST, library, "serve", **PIPES) as target:
        target.stdout.readline()
        os.unlink(library)
        line = f"usdt:{library}:mmtk:work(arg0: u64, arg1: u64)"
        assert line in ktape("list", "-p", target.pid).stdout.splitlines()
        assert ktape("list", "-p", target.pid, "usdt:libgc:mmtk:work").stdout == line + "\n"


@same_everywhere
def test_recorded_and_lost_add_up(tmp_path):
    selector = f"usdt:{LIBRARY}:{WORK}"
    events, _ = trace(tmp_path, "--buffer-size", "16K", "-e", selector, *WHILE_STOPPED, HOST, LIBRARY, 20000)
    lost = [event["args"] for event in named(events, "lost")]
    assert {loss["source"] for loss in lost} == {"usdt"}
    assert len(named(events, "usdt:mmtk:work")) + sum(loss["count"] for loss in lost) == 20000


# The system's files are copied, so that the probes go into no other process.


@same_everywhere
def test_python(tmp_path):
    python = shutil.copy("/usr/bin/python3", tmp_path / "python-copy")
    # Python 3.11 reaches this probe only while a profile function is set. That one counts the calls.
    script = """import sys
def step(): pass
seen = []
sys.setprofile(lambda frame, event, _: seen.append((event, frame.f_code.co_name)))
for _ in range(321): step()
print(seen.count(("call", "step")))"""
    selector = "usdt:python-copy:python:function__entry(file=str(arg0),function=str(arg1),line=arg2)"
    env = os.environ | {"PYTHONHOME": "/usr", "PATH": f"{tmp_path}:{os.environ['PATH']}"}
    events, printed = trace(tmp_path, "-e", selector, "env", python, "-c", script, env=env)
    steps = [event["args"] for event in events if event["args"]["function"] == "step"]
    assert steps == [{"file": "<string>", "function": "step", "line": 2}] * int(printed) and steps


@same_everywhere
def test_libstdcxx(tmp_path):
    shutil.copy(LIBRARIES / "libstdc++.so.6", tmp_path)
    env = os.environ | {"LD_LIBRARY_PATH": str(tmp_path)}
    events, printed = trace(
        tmp_path, "-e", "usdt:libstdc++:libstdcxx:throw", workload("probe-throw"), env=env
    )
    assert len(named(events, "usdt:libstdcxx:throw")) == int(printed) == 5


@same_everywhere
def test_openjdk(tmp_path):
    home = Path(shutil.which("java")).resolve().parent.parent
    run("javac", "-d", tmp_path, ROOT / "tests/workloads/probes/Collect.java")
    (tmp_path / "jdk/lib/server").mkdir(parents=True)
    for path in (home / "lib").iterdir():
        if path.name != "server":
            (tmp_path / "jdk/lib" / path.name).symlink_to(path)
    (tmp_path / "jdk/conf").symlink_to(home / "conf")
    library = Path(shutil.copy(home / "lib/server/libjvm.so", tmp_path / "jdk/lib/server"))
    command = ["java", f"-XXaltjvm={library.parent}", "-XX:+UseSerialGC", "Collect"]
    events, printed = trace(tmp_path, "-e", f"usdt:{library}:hotspot:gc__begin", *command)
    assert len(named(events, "usdt:hotspot:gc__begin")) == int(printed) >= 7
