"""Intel PT against the truth of a single-stepped program, against perf's decoder, and from real hardware."""

import itertools
import os
import random
import re
import shutil
import struct
from collections import defaultdict
from pathlib import Path

import pytest
from consumers import documented, perfetto
from harness import ROOT, parse, run, sanitized, workload
from pt_oracle import path, perf_data
from pt_oracle.checks import (
    assert_exact,
    assert_honest,
    decoded_calls,
    gaps,
    reasons,
    spans_in_start_order,
    true_calls,
)
from pt_oracle.machine import Machine, Setup
from pt_oracle.packets import PGD, PGE, TIP, Encoder

HARDWARE_FILE = Path(os.environ.get("KTAPE_PT_SAMPLE", ROOT / "../shared/intel-pt/perf.data.intel_pt-4.14"))
SWITCHES = (perf_data.SWITCH, perf_data.SWITCH_CPU_WIDE)


def machine(**setup):
    return Machine(path.subject(), Setup(**setup))


def decode(file, *words):
    """The events, and what the import said."""
    recording = file.with_suffix(".ktape")
    said = sanitized("import", file, "-o", recording, *words).stderr
    events = parse(sanitized("show", "--json", recording).stdout)
    ends = [event["ts"] + event.get("dur", 0) for event in events]
    assert ends == sorted(ends)
    return events, said


@pytest.fixture
def file(tmp_path):
    return tmp_path / "perf.data"


@pytest.fixture(scope="module")
def plain(tmp_path_factory):
    made = machine()
    file = made.write(tmp_path_factory.mktemp("pt") / "perf.data")
    return made, file, decode(file)[0]


def test_the_subject_does_all_that_is_to_be_tested(plain):
    made, _, events = plain
    first, second = made.tasks[0].thread, next(t.thread for t in made.tasks if t.comm == "pt-second")
    mapped = lambda thread: [w[1] for step in thread.steps for w in step.before if w[0] == "map"]  # noqa: E731
    starts = [[m.start for m in mapped(t) if "/pt-" in m.path][-1] for t in (first, second)]
    assert starts[0] == starts[1] and all(len(task.cpus) == 2 for task in made.tasks[:1])
    calls = [event["args"] for event in events if event["event"] == "pt:call"]
    assert {"library_mix", "second_walk", "seldom", "qsort"} <= {call["function"] for call in calls}
    vdso = next(m for m in mapped(first) if m.path == "[vdso]")
    assert any(vdso.start <= step.ip < vdso.end for step in first.steps)
    assert {("tail_second", "jump"), ("on_signal", "signal")} <= {
        (c["function"], c.get("entry")) for c in calls
    }
    assert {"escape", "descend"} <= {call["function"] for call in calls if call.get("unwound")}


@pytest.mark.parametrize(
    "setup",
    [
        *({"seed": seed, "cpus": 1 + seed % 4} for seed in range(2, 7)),
        {"buffers": "task"},
        {"buffers": "thread"},
        {"compress": False},
        {"kernel": True},
        {"tnt_bits": 47, "psb_bytes": 10**9},
        {"psb_bytes": 60},
        {"cyc": True, "switch_ticks": 150},
    ],
    ids=str,
)
def test_every_call_is_on_its_thread_at_its_depth_and_time(setup, file):
    made = machine(**setup)
    assert_exact(made, decode(made.write(file))[0])


@pytest.mark.parametrize("seed", [1, 2, 3])
def test_perf_finds_the_same_calls(seed, file):
    made = machine(seed=seed)
    events, _ = decode(made.write(file))
    lines = run("perf", "script", "-i", file, "--itrace=cre", "-F", "tid,flags,addr,sym").stdout
    assert "trace error" not in lines
    theirs = defaultdict(list)
    for tid, name in re.findall(r"^ *(\d+) +call +=> +\w+ (\S+)", lines, re.MULTILINE):
        theirs[int(tid)].append(name)
    own = path.own_names() - {"library_each"}  # perf names its stub
    for task in made.tasks:
        ours = [call.function for call in decoded_calls(events, task.thread.tid) if call.entry == "call"]
        assert len(ours) > 100
        assert [n if n in own else None for n in ours] == [
            n if n in own else None for n in theirs[task.thread.tid]
        ]


def test_a_trace_that_starts_inside_calls_shows_their_ends(plain):
    made, _, events = plain
    spans = [e for e in events if e["event"] == "pt:call" and e["tid"] == made.tasks[0].thread.tid]
    unseen = [(e["args"]["function"], e["args"]["depth"]) for e in spans if "dur" in e.get("cut", [])]
    assert unseen == [("kill", 0), ("stop_inside", -1), ("stop", -2), ("main", -3)]
    assert spans[-1]["args"]["function"] == "main" and spans[-1]["unfinished"]


def test_spans_nest(plain):
    made, _, events = plain
    for task in made.tasks:
        open_spans = []
        for span in spans_in_start_order(events, task.thread.tid):
            if span["args"]["function"] == "_start":
                open_spans = []
            open_spans = [outer for outer in open_spans if outer["args"]["depth"] < span["args"]["depth"]]
            assert all(
                o["ts"] <= span["ts"] and span["ts"] + span["dur"] <= o["ts"] + o["dur"] for o in open_spans
            )
            open_spans.append(span)


def test_show_report_and_sql_have_every_call(plain):
    made, file, _ = plain
    recording = file.with_suffix(".ktape")
    count = sum(call.function == "tail_second" for task in made.tasks for call in true_calls(task))
    assert len(re.findall(r"pt:call.*tail_second", sanitized("show", recording).stdout)) == count > 1
    assert re.search(
        rf"\n +{count} .* pt:call tail_second\n", sanitized("report", "--limit=1000", recording).stdout
    )
    rows = parse(sanitized("sql", recording, "--json", *documented("intel-pt.md")).stdout)
    assert [row["calls"] for row in rows if row["function"] == "tail_second"] == [count]
    assert "pt:call" in sanitized("why", recording, "--span", "pt:call").stdout


def test_perfetto_nests_the_calls_of_each_thread(plain, tmp_path):
    made, file, events = plain
    sanitized("export", file.with_suffix(".ktape"), "--format", "perfetto", "-o", tmp_path / "t.pf")
    query = """SELECT tid, s.name, s.ts, s.dur, extract_arg(s.arg_set_id, 'debug.depth'),
                      extract_arg(p.arg_set_id, 'debug.depth')
               FROM slice s JOIN thread_track t ON t.id = s.track_id JOIN thread USING (utid)
               LEFT JOIN slice p ON p.id = s.parent_id WHERE s.category = 'pt' AND s.name != 'pt:gap'"""
    (slices,) = perfetto(tmp_path / "t.pf", query)
    calls = [e for e in events if e["event"] == "pt:call"]
    assert sorted(row[:5] for row in slices) == sorted(
        (e["tid"], e["args"]["function"] or "pt:call", e["ts"], e["dur"], e["args"]["depth"]) for e in calls
    )
    assert {depth - outer for *_, depth, outer in slices if outer is not None} == {1}


@pytest.mark.parametrize("seed", [1, 2])
@pytest.mark.parametrize(
    ("setup", "reason"),
    [
        ({"overflows": 0.001}, "overflow"),
        ({"overflows": 0.001, "kernel": True, "compress": False}, "overflow"),
        ({"full_buffers": 0.001}, "lost"),
        ({"full_buffers": 0.001, "buffers": "thread"}, "lost"),
        ({"returns": "popped", "psb_bytes": 4000, "cpus": 1}, "unknown_return"),
    ],
    ids=str,
)
def test_decoding_resumes_after_a_gap(setup, reason, seed, file):
    made = machine(seed=seed, **setup)
    events, said = decode(made.write(file))
    assert reason in reasons(events) and reason in said
    assert assert_honest(made, events) > 0.8


@pytest.mark.parametrize("setup", [{"returns": "kept", "psb_bytes": 4000}, {"switch_ticks": 150}], ids=str)
def test_what_misleads_other_decoders_invents_nothing(setup, file):
    made = machine(**setup)
    assert assert_honest(made, decode(made.write(file))[0]) > 0.7


@pytest.mark.parametrize("compress", [True, False])
def test_missing_code_is_a_gap_that_names_its_file(compress, file):
    made = machine(compress=compress, paths={str(workload("libpt-subject.so").resolve()): "/gone/libpt.so"})
    events, said = decode(made.write(file))
    assert {gap["args"]["file"] for gap in gaps(events, "missing_code")} == {"/gone/libpt.so"}
    assert "/gone/libpt.so" in said and "--symfs" in said
    assert assert_honest(made, events) > 0.8


def test_symfs_finds_the_binaries(file, tmp_path):
    real = {w[1].path for t in path.subject() for step in t.steps for w in step.before if w[0] == "map"}
    paths = {name: "/elsewhere/" + Path(name).name for name in real if name.startswith("/")}
    (tmp_path / "elsewhere").mkdir()
    for name, moved in paths.items():
        shutil.copy(name, f"{tmp_path}{moved}")
    made = machine(paths=paths)
    assert_exact(made, decode(made.write(file), "--symfs", tmp_path)[0])


def test_the_wrong_binary_is_a_gap(file):
    made = machine(paths={str(workload("pt-second").resolve()): str(workload("pt-subject"))})
    assert "mismatch" in reasons(decode(made.write(file))[0])


def drop_switches(made, dropped, announce=False):
    switches = [one for one in made.sideband if one.kind in SWITCHES]
    switches.sort(key=lambda one: one.tsc)
    for one in dropped(switches):
        lost = perf_data.kernel_record(perf_data.LOST, struct.pack("<QQ", 1, 1), one.tsc, one.cpu, 0, 0)
        one.data = lost if announce else b""


def first_hidden_switches(made):
    """For each CPU, the last turn that the records name and the turn of another thread that follows it."""
    for cpu in range(made.setup.cpus):
        cut = min((one.tsc for one in made.sideband if one.cpu == cpu and not one.data), default=0)
        turns = [turn for turn in made.turns if turn.cpu == cpu]
        if any(turn.tsc <= cut for turn in turns):
            pairs = itertools.pairwise(turns)
            yield from itertools.islice(((a, b) for a, b in pairs if b.tsc > cut and a.task is not b.task), 1)


def likenesses(before, after):
    """The ways in which two threads' turns look like one thread's. The docs state this limit."""
    last, *rest = before.task.thread.steps[before.end - 1 : before.end + 1]
    previous, first = (after.task.thread.steps[at] for at in (after.first - 1, after.first))
    found = {
        "same place": first.ip in [last.ip + 2, *(step.ip for step in rest)],
        "signal": first.entered or previous.kind.split()[-1] in ("call", "jump"),
        "sigreturn": last.kind == "syscall" and any(step.sp > last.sp for step in rest),
        "new thread": not after.first,
    }
    return {name for name, holds in found.items() if holds}


def is_honest(made, events):
    try:
        assert_honest(made, events)
    except AssertionError:
        return False
    return True


@pytest.mark.parametrize("buffers", ["cpu", "task"])
@pytest.mark.parametrize("seed", [1, 2, 3])
@pytest.mark.parametrize(
    ("dropped", "announce", "least"),
    [
        pytest.param(lambda all: all[: len(all) // 4], False, 0.6, id="late"),
        pytest.param(lambda all: all[len(all) // 2 : len(all) // 2 + 40], False, 0.7, id="in silence"),
        pytest.param(lambda all: all[len(all) // 2 : len(all) // 2 + 40], True, 0.7, id="lost"),
        pytest.param(lambda all: all[-len(all) // 4 :], False, 0.6, id="early end"),
        pytest.param(lambda all: all, False, 0, id="none"),
    ],
)
def test_without_its_switch_record_a_thread_is_unknown(
    dropped, announce, least, seed, buffers, file, request
):
    made = machine(seed=seed, buffers=buffers)
    drop_switches(made, dropped, announce)
    events, _ = decode(made.write(file))
    alike = {name for pair in first_hidden_switches(made) for name in likenesses(*pair)}
    if buffers == "cpu" and alike and not is_honest(made, events):
        request.applymarker(
            pytest.mark.xfail(reason=f"a hidden switch passes for: {sorted(alike)}", strict=True)
        )
    assert assert_honest(made, events) >= least
    assert {(gap["pid"], gap["tid"]) for gap in gaps(events, "unknown_thread")} <= {(None, None)}
    assert buffers == "task" or gaps(events, "unknown_thread")


def switches_like(likeness, stop_kind):
    """Between two threads of the subject, the second of which stopped after a `stop_kind` in turn `last`."""
    for seed in range(1, 2000):
        made = machine(seed=seed)
        for before, after in itertools.pairwise(sorted(made.turns, key=lambda turn: (turn.cpu, turn.tsc))):
            own = [turn for turn in made.turns if turn.task is after.task and turn.tsc < after.tsc]
            if (
                before.task is not after.task
                and (before.cpu, before.task.comm) == (after.cpu, after.task.comm)
                and len(own) > 2
                and after.task.thread.steps[after.first - 1].kind == stop_kind
                and likenesses(before, after) == {likeness}
            ):
                yield made, before, own[-1]
                break
    pytest.fail(f"too few schedules have a switch like a {likeness}")


def assert_honest_after(made, turn, file):
    """When no record ends `turn`."""
    for one in made.sideband:
        if one.kind in (*SWITCHES, perf_data.EXIT) and one.cpu == turn.cpu and one.tsc > turn.tsc:
            one.data = b""
    assert assert_honest(made, decode(made.write(file))[0]) > 0.2


def test_a_thread_that_goes_on_where_it_stopped_is_not_anothers_return_from_a_handler(file):
    for made, before, _ in itertools.islice(switches_like("sigreturn", "syscall"), 2):
        assert_honest_after(made, before, file)


def test_a_lost_thread_at_the_start_of_a_function_is_not_anothers_signal(file):
    for made, before, last in itertools.islice(switches_like("signal", "call"), 4):
        drop_switches(made, lambda all, t=last: [o for o in all if (o.cpu, o.tsc) == (t.cpu, t.tsc)], True)
        assert_honest_after(made, before, file)


@pytest.mark.xfail(
    raises=AssertionError, strict=True, reason="no record and nothing in the trace tells the threads apart"
)
def test_a_hidden_switch_to_a_thread_at_the_same_instruction(file):
    for made, before, _ in itertools.islice(switches_like("same place", "syscall"), 6):
        assert_honest_after(made, before, file)


def test_switch_records_far_from_their_place_in_the_file(file):
    made = machine()
    switches = {one.data for one in made.sideband if one.kind in SWITCHES}
    records = sorted(made.records(), key=lambda record: record in switches)
    assert_exact(made, decode(made.write(file, records))[0])


def test_chunks_may_end_inside_a_packet(file):
    made = machine()
    for buffer in made.buffers.values():
        buffer.cuts = [(tsc, offset - 3) for tsc, offset in buffer.cuts]
    assert_exact(made, decode(made.write(file))[0])


# How far past the start of a PSB+, the group of packets from which decoding can begin: so in each of its
# packets, and in those before and after it.
@pytest.mark.parametrize("past_psb", [*range(-12, 64, 3), "in a timing packet"])
def test_overlapping_snapshots_give_each_call_once(file, past_psb):
    made = machine(compress=False)
    records = [one.data for one in sorted(made.sideband, key=lambda one: one.tsc)]
    for buffer in made.buffers.values():
        data = buffer.encoder.data
        psb = data.rindex(b"\x02\x82" * 8, 0, int(len(data) * 0.7))
        start = int(len(data) * (0.2 + 0.2 * buffer.cpu))
        if past_psb == "in a timing packet":
            earlier = data[start : data.index(b"\x59", psb + 64) + 1] + bytes(8)
        else:
            earlier = data[start : psb + past_psb]
        for part in earlier, data[int(len(data) * 0.6) :]:
            records.append(perf_data.auxtrace(part, 0, max(made.clocks), buffer.index, -1, buffer.cpu))
    events, _ = decode(made.write(file, records, snapshot=True))
    first = min(event["ts"] for event in events if event["event"].startswith("pt:"))
    assert 0.4 < assert_honest(made, events, since=first) < 0.9
    assert "damaged" not in reasons(events)


def test_more_switches_than_stay_in_memory(file):
    made = machine(cpus=1)
    early = [
        perf_data.kernel_record(
            perf_data.SWITCH_CPU_WIDE, struct.pack("<ii", to, to), tsc, 0, left, left, 0x2000
        )
        for start in range(perf_data.FIRST_TSC - 600_000, perf_data.FIRST_TSC, 200)
        for tsc, left, to in ((start, 0, 7), (start + 100, 7, 0))
    ]
    assert_exact(made, decode(made.write(file, early + made.records()))[0])


def test_an_endless_loop_in_the_wrong_code_ends(file, tmp_path):
    program = bytearray(workload("pt-second").read_bytes())
    program[0x1000:0x1002] = b"\xeb\xfe"
    (tmp_path / "loop").write_bytes(program)
    encoder = Encoder()
    encoder.psb(perf_data.FIRST_TSC)
    encoder.ip(PGE, 0x401000)
    for _ in range(20):
        encoder.taken(True)
        encoder.ip(TIP, 0x401000)
    encoder.ip(PGD)
    mapping = perf_data.mapping_body(5, 5, path.Mapping(0x401000, 0x402000, 0x1000, str(tmp_path / "loop")))
    records = [
        perf_data.kernel_record(perf_data.COMM, struct.pack("<ii", 5, 5) + b"loop\0", 0, 0, 5, 5),
        perf_data.kernel_record(perf_data.MMAP2, mapping, 0, 0, 5, 5, 2),
        perf_data.auxtrace(encoder.data, 0, perf_data.FIRST_TSC, 0, 5, -1),
    ]
    assert "mismatch" in reasons(decode(perf_data.write(file, records, "thread"))[0])


def test_bytes_that_are_no_packets_are_a_gap(file):
    made = machine()
    data = made.buffers[0, -1].encoder.data
    at = data.index(b"\x02\x82" * 8, len(data) // 2)
    data[at : at + 16] = b"\x02\xff" * 8
    events, _ = decode(made.write(file))
    assert "damaged" in reasons(events)
    assert assert_honest(made, events) > 0.8


def test_damage_anywhere_gives_an_error_or_a_recording(plain, file):
    whole = plain[1].read_bytes()
    for seed in range(30):
        chance, data = random.Random(seed), bytearray(whole)
        for _ in range(chance.choice([1, 20, 500])):
            data[chance.randrange(400 if seed % 5 == 0 else len(data))] = chance.randrange(256)
        file.write_bytes(data[: chance.randrange(len(data))] if seed % 7 == 0 else data)
        done = sanitized("import", file, "-o", file.with_suffix(".ktape"), status=None)
        assert done.returncode in (0, 1), (seed, done.stderr)


def test_a_file_from_real_hardware(tmp_path):
    if not HARDWARE_FILE.exists():
        pytest.skip("KTAPE_PT_SAMPLE does not name perf.data.intel_pt-4.14 from google/perf_data_converter")
    (tmp_path / "empty").mkdir()
    events, said = decode(
        Path(shutil.copy(HARDWARE_FILE, tmp_path / "perf.data")), "--symfs", tmp_path / "empty"
    )
    count = lambda name: sum(event["event"] == name for event in events)  # noqa: E731
    assert (count("pt:call"), count("cpu:sample"), count("sched:switch")) == (0, 15, 76)
    assert (
        reasons(events) == {"kernel", "missing_code", "aborted_transaction"} and "/lib64/ld-2.23.so" in said
    )
    assert {(gap["tid"], gap["comm"], gap["cpu"]) for gap in gaps(events)} == {
        (3174, "echo", 3),
        (3174, "echo", 0),
    }
    files = {gap["args"]["file"] for gap in gaps(events, "missing_code")}
    assert {"/usr/bin/coreutils", "/lib64/ld-2.23.so", "/lib64/libc-2.23.so"} <= files
    begun, ended = (
        next(e["ts"] for e in events if e["event"] == name) for name in ("process:exec", "process:exit")
    )
    assert all(begun < gap["ts"] <= gap["ts"] + gap["dur"] <= ended for gap in gaps(events))
