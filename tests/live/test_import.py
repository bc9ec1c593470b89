"""ktape import, on what the installed perf records, against what perf script makes of the same file."""

import os
import random
import re
import shutil
import struct
import subprocess
from collections import Counter

import pytest
from harness import KTAPE, PRIVATE_MOUNTS, functions, ktape, named, run, show, workload

BUSY = workload("pt-busy")
PERF = [*PRIVATE_MOUNTS, "perf"]
QUIET = ["-q", "--no-buildid-cache", "--no-bpf-event"]
CLOCK = ["-e", "cpu-clock", "-F", "1999"]
SCHED = ["-e", "sched:sched_switch,sched:sched_waking,sched:sched_wakeup_new"]
HEAD = re.compile(r" *(.+?) +(-?\d+)/(-?\d+) +(?:\[(\d+)\] +)?(\d+)\.(\d{9}): *(.*)")
OWN = {"inner", "outer", "serve", "main"}

on_host = pytest.mark.host_only("perf is slow under emulation, and the kernel's part is small")


def record(directory, *words, command=(BUSY,), pipe=False):
    file = directory / "perf.data"
    output = run(
        *PERF, "record", *QUIET, "-o", "-" if pipe else file, *words, "--", *command, text=False
    ).stdout
    if pipe:
        file.write_bytes(output)
    return file


def imported(file, *words):
    said = ktape("import", file, "-o", file.parent / "trace.ktape", *words).stderr
    return show(file.parent / "trace.ktape"), said


def script(file, fields, *words):
    """Each event as (comm, pid, tid, cpu, ts, the rest of its line, the functions of its chain)."""
    events = []
    for line in run(
        *PERF, "script", "-i", file, "--ns", "-F", f"comm,pid,tid,time,{fields}", *words
    ).stdout.split("\n"):
        if line.startswith("\t"):
            events[-1][6].append(line.split(maxsplit=1)[1])
        elif head := HEAD.fullmatch(line):
            comm, pid, tid, cpu, seconds, ns, rest = head.groups()
            events.append((comm, int(pid), int(tid), cpu and int(cpu), int(seconds + ns), rest, []))
    return events


def own(names):
    return [name for name in names if name in OWN]


@pytest.fixture(scope="module")
def chains(tmp_path_factory):
    return record(tmp_path_factory.mktemp("chains"), *CLOCK, "-g")


@pytest.fixture(scope="module")
def scheduled(tmp_path_factory):
    file = record(
        tmp_path_factory.mktemp("sched"),
        *SCHED,
        "-e",
        "cpu-clock/freq=999/",
        "-g",
        "--sample-cpu",
        "--switch-events",
    )
    return file, imported(file)[0]


@on_host
@pytest.mark.parametrize(
    ("words", "pipe"),
    [
        (["-g"], False),
        (["-g"], True),
        (["-g", "-z"], False),
        (["-g", "-z"], True),
        (["-g", "--threads"], False),
        (["-g", "--buildid-mmap", "-d", "--sample-cpu", "--running-time", "-s"], False),
        (["--call-graph", "dwarf"], False),
        (["--call-graph", "dwarf", "-z"], False),
    ],
    ids=str,
)
def test_samples_are_those_of_perf_script(tmp_path, words, pipe):
    file = record(tmp_path, *CLOCK, *words, pipe=pipe)
    events, _ = imported(file)
    ours = named(events, "cpu:sample")
    theirs = script(file, "ip,sym", "--no-inline")
    assert len(ours) > 20 and not any(event.get("late") for event in events)
    mine = sorted((e["ts"], e["pid"], e["tid"], e["comm"], own(functions(e))) for e in ours)
    perfs = sorted((ts, pid, tid, comm, own(chain)) for comm, pid, tid, _, ts, _, chain in theirs)
    assert [row[:4] for row in mine] == [row[:4] for row in perfs]
    # perf's unwinder gives up where code has no unwind rules, as in a part of clone3. ktape's goes on.
    unlike = [(a[4], b[4]) for a, b in zip(mine, perfs, strict=True) if a != b]
    assert len(unlike) <= (3 if "dwarf" in words else 0) and all(a[: len(b)] == b for a, b in unlike), unlike
    assert any(own(functions(e)) == ["inner", "outer", "serve"] and e["comm"] == "server" for e in ours)
    if "dwarf" in words:
        assert all("stack" not in e.get("cut", []) for e in ours if "inner" in functions(e))


@pytest.mark.arm64_only("only there does a leaf leave its caller in a register")
@pytest.mark.parametrize("way", ["fp", "dwarf"])
def test_the_caller_of_a_leaf(tmp_path, way):
    command = [workload("shapes-unsigned"), "frameless", 300]
    events, _ = imported(
        record(tmp_path, "-e", "cpu-clock:u", "-F", 199, "--call-graph", way, command=command)
    )
    inside = [sample for sample in named(events, "cpu:sample") if functions(sample)[0] == "bare_leaf"]
    assert {(*functions(s)[:3], functions(s)[-1], "cut" in s) for s in inside} == {
        ("bare_leaf", "frameless", "main", "_start", False)
    }


@on_host
def test_kernel_frames_are_named_as_perf_names_them(chains):
    ours = Counter(name for event in named(imported(chains)[0], "cpu:sample") for name in functions(event))
    theirs = Counter(name for event in script(chains, "ip,sym") for name in event[6])
    assert ours["do_syscall_64"] == theirs["do_syscall_64"] > 0


@on_host
def test_another_kernel_is_named_only_from_its_own_symbols(tmp_path):
    file = record(tmp_path, *CLOCK, "-g", "--no-buildid")
    release = run("uname", "-r").stdout.strip().encode()
    file.write_bytes(file.read_bytes().replace(release, b"0" * len(release)))
    events, said = imported(file)
    kernel = [f for e in named(events, "cpu:sample") for f in e["stack"] if f.get("file") == "[kernel]"]
    assert kernel and not any(frame["function"] for frame in kernel) and "--kallsyms" in said
    with open("/proc/kallsyms") as lines:
        moved = "".join(
            f"{int(line[:16], 16) - 0x200000:016x}{line[16:]}" for line in lines if line[0] == "f"
        )
    ktape("import", "--kallsyms", "/dev/stdin", input=moved, cwd=tmp_path)
    events = show(tmp_path / "trace.ktape")
    assert any("do_syscall_64" in functions(event) for event in named(events, "cpu:sample"))


@on_host
def test_a_pipe_from_perf_itself(tmp_path):
    with subprocess.Popen([*PERF, "record", *QUIET, *CLOCK, "-o", "-", BUSY], stdout=subprocess.PIPE) as perf:
        ktape("import", "-", stdin=perf.stdout, cwd=tmp_path)
    leaves = Counter(functions(event)[0] for event in named(show(tmp_path / "trace.ktape"), "cpu:sample"))
    assert leaves["inner"] > 5


@on_host
@pytest.mark.parametrize("words", [[], ["--no-buildid"]], ids=str)
def test_a_replaced_binary_names_nothing_until_symfs_has_the_right_one(tmp_path, words):
    program = shutil.copy(BUSY, tmp_path / "program")
    file = record(tmp_path, "-e", "cpu-clock:u", *words, command=[program])
    kept = tmp_path / "root" / program.relative_to("/")
    kept.parent.mkdir(parents=True)
    program.rename(kept)
    shutil.copy(workload("pt-subject"), program)

    def names(events):
        return {
            e["stack"][0]["function"]
            for e in named(events, "cpu:sample")
            if e["stack"][0]["file"] == str(program)
        }

    events, said = imported(file)
    assert names(events) == {None} and str(program) in said and "--symfs" in said
    assert "inner" in names(imported(file, "--symfs", tmp_path / "root")[0])


@on_host
@pytest.mark.parametrize("pipe", [False, True])
def test_tracepoints_have_their_fields(tmp_path, pipe):
    file = record(tmp_path, "-e", "raw_syscalls:sys_exit,sched:sched_process_exec", command=["ls"], pipe=pipe)
    events, _ = imported(file)
    ours = [
        (e["ts"], "NR {id} = {ret}".format(**e["args"])) for e in named(events, "tp:raw_syscalls:sys_exit")
    ]
    assert len(ours) > 20
    assert ours == [(event[4], event[5]) for event in script(file, "trace") if event[5].startswith("NR")]
    assert named(events, "tp:sched:sched_process_exec")[0]["args"]["filename"].endswith("/ls")


@on_host
def test_other_events_stay_out_of_the_profile(tmp_path):
    file = record(tmp_path, "-e", "page-faults/period=1/,cpu-clock", "-d")
    events, _ = imported(file)
    theirs = Counter(event[5].strip(": ") for event in script(file, "event"))
    assert Counter(e["args"]["event"] for e in events if "event" in e["args"]) == theirs
    assert {e["args"]["event"] for e in named(events, "cpu:sample")} == {"cpu-clock"}
    assert all(event["args"]["address"] for event in named(events, "perf:page-faults/period=1/"))


@on_host
def test_switch_records_become_switches(tmp_path):
    file = record(tmp_path, "-e", "dummy", "--switch-events")
    ours = [
        (
            e["ts"],
            e["tid"] or e["args"]["next_tid"],
            "OUT" if e["tid"] else "IN",
            e["args"]["prev_state"] == "R",
        )
        for e in named(imported(file)[0], "sched:switch")
    ]
    theirs = [event for event in script(file, "event", "--show-switch-events") if "SWITCH" in event[5]]
    assert len(ours) > 20
    assert ours == [(ts, tid, rest.split()[1], "preempt" in rest) for _, _, tid, _, ts, rest, _ in theirs]


def assert_sched_is_perf_s(file, events):
    theirs = script(file, "cpu,event,trace", "-G")
    switches = [
        (ts, cpu, *re.search(r"prev_state=(\w).* next_comm=(.*) next_pid", rest).groups())
        for _, _, _, cpu, ts, rest, _ in theirs
        if "sched_switch:" in rest
    ]
    ours = [e for e in named(events, "sched:switch") if e["args"]["prev_state"]]
    assert len(ours) > 20
    assert sorted(
        (e["ts"], e["cpu"], e["args"]["prev_state"], e["args"]["next_comm"]) for e in ours
    ) == sorted(switches)
    wakings = [
        (event[4], re.search("comm=(.*) pid=", event[5])[1]) for event in theirs if "sched_wak" in event[5]
    ]
    assert sorted((e["ts"], e["args"]["target_comm"]) for e in named(events, "sched:waking")) == sorted(
        wakings
    )


@on_host
def test_the_scheduler_s_tracepoints_become_the_group_sched(scheduled):
    file, events = scheduled
    assert_sched_is_perf_s(file, events)
    main = named(events, "process:exec")[0]["pid"]
    server = next(e["args"]["child_tid"] for e in named(events, "process:fork") if e["args"]["thread"])
    pairs = {
        (e["tid"], e["args"]["target_pid"], e["args"]["target_tid"]) for e in named(events, "sched:waking")
    }
    assert {(main, main, server), (server, main, main)} <= pairs
    assert [e["args"]["last_thread"] for e in named(events, "process:exit") if e["pid"] == main] == [
        False,
        True,
    ]


@on_host
def test_the_other_commands_read_an_import(scheduled):
    recording, events = scheduled[0].parent / "trace.ktape", scheduled[1]
    assert re.search(r"% +running: server", ktape("why", recording).stdout)
    assert "inner" in ktape("report", recording).stdout
    folded = ktape("export", recording, "--format", "folded").stdout
    assert "serve;outer;inner" in folded
    assert sum(int(line.split()[-1]) for line in folded.splitlines()) == len(named(events, "cpu:sample"))
    count = ktape(
        "sql", recording, "select count(*) from events where event = 'sched:waking'"
    ).stdout.split()[-1]
    assert int(count) == len(named(events, "sched:waking"))


@pytest.mark.guest_only("records the whole machine")
def test_a_whole_machine(tmp_path):
    file = record(tmp_path, "-a", "--no-buildid", *SCHED, "--switch-events")
    events, _ = imported(file)
    assert_sched_is_perf_s(file, events)
    assert any(
        e["args"]["in_interrupt"] and e["args"]["target_comm"] == "server"
        for e in named(events, "sched:waking")
    )
    main = next(e["tid"] for e in named(events, "process:exec") if e["comm"] == BUSY.name)
    explained = ktape("why", "--tid", main, tmp_path / "trace.ktape").stdout
    assert re.search(r"% +running: server", explained), explained


@on_host
def test_loss_is_counted_as_perf_counts_it(tmp_path):
    # While perf is stopped, its one page fills. The kernel says so with the next record on that CPU.
    until_stopped = "until grep -q stopped /proc/$PPID/status; do :; done"
    stall = f"kill -STOP $PPID; {until_stopped}; {BUSY}; {BUSY}; kill -CONT $PPID; sleep 0.5; {BUSY}"
    cpu = min(os.sched_getaffinity(0))
    file = record(tmp_path, *CLOCK, "-g", "-m", "1", command=["taskset", "-c", cpu, "sh", "-c", stall])
    events, said = imported(file)
    theirs = [
        int(e[5].split()[-1]) for e in script(file, "event", "--show-lost-events") if "RECORD_LOST" in e[5]
    ]
    assert theirs and "events were lost" in said
    assert [e["args"]["count"] for e in named(events, "lost") if e["args"]["source"] == "perf"] == theirs


@on_host
def test_a_file_that_is_cut_short_gives_what_it_has(chains, tmp_path):
    whole = named(imported(chains)[0], "cpu:sample")
    data, samples = chains.read_bytes(), 0
    (at,) = struct.unpack_from("<Q", data, 40)
    while samples < 10:
        kind, _, size = struct.unpack_from("<IHH", data, at)
        at, samples = at + size, samples + (kind == 9)
    (tmp_path / "perf.data").write_bytes(data[: at + 5])
    events, said = imported(tmp_path / "perf.data")
    times = {event["ts"] for event in named(events, "cpu:sample")}
    assert len(times) == 10 and times < {event["ts"] for event in whole}
    assert "cut short" in said and named(events, "lost")


@on_host
def test_damage_gives_an_error_or_a_recording(scheduled, tmp_path):
    """With build-sanitized/ktape as KTAPE, it finds bad reads too."""
    words = [*SCHED, "-e", "cpu-clock:u", "--call-graph", "dwarf,256"]
    sources = [scheduled[0].read_bytes()] + [
        record(tmp_path, *words, *z, pipe=True).read_bytes() for z in ([], ["-z"])
    ]
    for seed in range(45):
        chance, data = random.Random(seed), bytearray(sources[seed % 3])
        for _ in range(chance.choice([1, 10, 300])):
            data[chance.randrange(min(len(data), chance.choice([1000, 10**9])))] = chance.randrange(256)
        (tmp_path / "damaged").write_bytes(data)
        done = run(KTAPE, "import", "damaged", cwd=tmp_path, status=None, errors="replace")
        assert done.returncode in (0, 1) and "Sanitizer" not in done.stderr, (seed, done.stderr)
