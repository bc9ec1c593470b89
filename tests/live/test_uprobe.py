"""Function probes in programs."""

import signal
import subprocess
from collections import Counter
from pathlib import Path

import pytest
from harness import (
    ARM64,
    KTAPE,
    PIPES,
    ROOT,
    WHILE_STOPPED,
    named,
    parse,
    run,
    show,
    started,
    trace,
    wait_until,
    workload,
)
from layout_rows import go_environment
from probed import LIBRARIES

pytestmark = pytest.mark.every_kernel
CALLS = workload("probe-calls")
FUNCTIONS = """recurse inner tail_calls narrow(n=s32(arg0),byte=u8(arg1),text=str(arg2),result=s32(retval))
many(arg0,arg6,arg7,arg9) gives_text(text=str(retval)) jumps_out(arg0,retval) catches yields naps quits
only_returns count_down leaves_if_negative jumps_indirectly starts_locked holds_data""".split()
if ARM64:
    FUNCTIONS += "leaves_if_zero leaves_if_bit_40 loads_literals takes_detour adds_exclusively".split()
same_everywhere = pytest.mark.host_only("it does not depend on the kernel")


def calls(events, function):
    return named(events, f"uprobe:{function}")


def outcomes(events, function):
    """Each call's first argument, and its result or why it has none."""
    return [(e["args"]["arg0"], e["args"].get("left", e.get("ret"))) for e in calls(events, function)]


def is_within(inner, outer):
    return outer["ts"] <= inner["ts"] and inner["ts"] + inner["dur"] <= outer["ts"] + outer["dur"]


@pytest.fixture(
    scope="module",
    params=[
        pytest.param("probe-calls", marks=pytest.mark.arm64),
        pytest.param("probe-calls-bare", marks=same_everywhere),
        pytest.param("probe-calls-clang", marks=same_everywhere),
    ],
)
def events(request, tmp_path_factory):
    program = workload(request.param)
    selectors = ",".join(f"uprobe:{program}:{function}" for function in FUNCTIONS)
    return trace(tmp_path_factory.mktemp("calls"), "-e", selectors, program)[0]


def test_recursion_200_deep(events):
    assert outcomes(events, "recurse") == [(depth, depth) for depth in range(200)]
    spans = calls(events, "recurse")
    assert all(map(is_within, spans, spans[1:]))


def test_a_tail_call_is_followed_to_its_return(events):
    assert outcomes(events, "tail_calls") == [(4, 15)]
    assert outcomes(events, "inner") == [(5, 15), (7, 21)]
    assert is_within(calls(events, "inner")[0], calls(events, "tail_calls")[0])


def test_fields(events):
    assert calls(events, "narrow")[0]["args"] == {"n": -1, "byte": 200, "text": "narrow", "result": -2}
    assert calls(events, "many")[0]["args"] == {"arg0": 1, "arg6": 7, "arg7": 8, "arg9": 10}
    assert calls(events, "gives_text")[0]["args"] == {"text": "given back"}


def test_duration(events):
    assert calls(events, "naps")[0]["dur"] >= 20_000_000


def test_longjmp_and_exit_leave_no_result(events):
    (outer,) = calls(events, "catches")
    assert outer["ret"] == 42
    assert [e["args"] for e in calls(events, "jumps_out")] == [
        {"arg0": n, "left": "no_return"} for n in range(3)
    ]
    assert all("ret" not in e and is_within(e, outer) for e in calls(events, "jumps_out"))
    assert outcomes(events, "quits") == [(0, "no_return")]


def test_coroutines_keep_their_own_calls(events):
    assert outcomes(events, "yields") == [(0, 100), (1, 101), (0, 100)]


def test_odd_shapes(events):
    assert ["left" in event["args"] for event in calls(events, "only_returns")] == [False]
    assert outcomes(events, "count_down") == [(5, 7), (1, 7)]
    assert outcomes(events, "leaves_if_negative") == [(3, 3), (-4, "tail_call")]
    assert outcomes(events, "jumps_indirectly") == [(-6, 5), (-6, "tail_call")]
    assert [event["ret"] for event in calls(events, "starts_locked")] == [9]


@pytest.mark.arm64_only("it has retaa and BTI")
def test_returns_that_authenticate(tmp_path):
    if " paca" not in Path("/proc/cpuinfo").read_text():
        pytest.skip("this processor has no pointer authentication")
    selectors = ",".join(f"uprobe:{name}" for name in ("recurse", "catches", "yields", "jumps_indirectly"))
    events, _ = trace(tmp_path, "-e", selectors, workload("probe-calls-guarded"))
    assert not named(events, "note")
    assert calls(events, "catches")[0]["ret"] == 42
    assert outcomes(events, "yields") == [(0, 100), (1, 101), (0, 100)]
    assert outcomes(events, "jumps_indirectly") == [(-6, 5), (-6, "tail_call")]
    # The instruction before its retaa computes the result.
    assert outcomes(events, "recurse") == [(0, 0)] + [(depth, None) for depth in range(1, 200)]
    assert all(event["unreadable"] == ["ret"] for event in calls(events, "recurse")[1:])


@pytest.mark.skipif(not ARM64, reason="they are of its instructions")
def test_odd_shapes_of_arm64(events):
    assert outcomes(events, "leaves_if_zero") == [(5, 6), (1 << 32, "tail_call")]
    assert outcomes(events, "leaves_if_bit_40") == [(1 << 8, 0), (1 << 40, "tail_call")]
    assert [event["ret"] for event in calls(events, "loads_literals")] == [0x14000100 + 0xD65F03C0]
    assert outcomes(events, "takes_detour") == [(1, 4)]
    assert [event["ret"] for event in calls(events, "adds_exclusively")] == [10]


def test_entries_only_where_exits_are_unknown(events):
    (entry,) = calls(events, "holds_data")
    assert "dur" not in entry and "ret" not in entry
    (note,) = named(events, "note")
    assert "uprobe:holds_data has entries only" in note["args"]["text"]


@same_everywhere
def test_debug_information_gives_types(tmp_path):
    (event,), _ = trace(tmp_path, "-e", "uprobe:narrow", CALLS)
    assert (event["args"].pop("arg2")[:2], event["args"], event["ret"]) == (
        "0x",
        {"arg0": -1, "arg1": 200},
        -2,
    )


@same_everywhere
def test_a_function_that_returns_a_structure(tmp_path):
    events, _ = trace(tmp_path, "-e", "uprobe:gives_triple,uprobe:gives_halves,uprobe:gives_wrapped", CALLS)
    triple, halves, wrapped = events
    if ARM64:
        assert (triple["args"], triple["ret"]) == ({"arg0": -1}, None)
    else:
        assert triple["args"] == {"arg0": triple["ret"], "arg1": -1}
    assert (halves["args"], halves["ret"]) == ({"arg0": -2}, None)
    assert (wrapped["args"], wrapped["ret"]) == ({"arg0": -4}, -3)


def test_each_call_has_its_own_stack(tmp_path):
    selectors = f"uprobe:{CALLS}:recurse,uprobe:{CALLS}:jumps_out,usdt:{workload('libgc.so')}:mmtk:work"
    script = f"{CALLS} && {workload('probe-host')} libgc.so 1"
    events, _ = trace(tmp_path, "-k", "-e", selectors, "sh", "-c", script)

    def stacks(name):
        return [
            [frame["function"] for frame in e["stack"] if not frame.get("inlined")]
            for e in named(events, name)
        ]

    assert [stack[: stack.index("main")] for stack in stacks("uprobe:recurse")] == [
        ["recurse"] * n for n in range(200, 0, -1)
    ]
    assert stacks("uprobe:jumps_out")[-1][:3] == ["jumps_out", "catches", "main"]
    assert stacks("usdt:mmtk:work")[0][:2] == ["gc_work", "main"]
    assert not [event for event in events if "cut" in event]


def test_an_exception_passes_through(tmp_path):
    program = workload("probe-throw")
    names = ["shop::check(int)", "_ZN4shop4Cart3addEi", "shop::ord*", "shop::sum<int, long>"]
    events, printed = trace(tmp_path, "-e", ",".join(f"uprobe:{program}:{name}" for name in names), program)
    assert printed == "5\n"
    assert outcomes(events, "shop::check") == [(n, "no_return" if n % 2 else n * 10) for n in range(10)]
    assert outcomes(events, "shop::Cart::add") == [
        (n, "no_return" if n % 2 else n * 10 + 1) for n in range(10)
    ]
    assert outcomes(events, "shop::order") == [(n, -1 if n % 2 else n * 10 + 1) for n in range(10)]
    assert outcomes(events, "shop::sum<int, long>") == [(1, 3)]


@same_everywhere
def test_go_moves_its_stacks(tmp_path):
    run("go", "build", "-o", tmp_path / "grow", ROOT / "tests/workloads/probes/grow.go", env=go_environment())
    events, printed = trace(tmp_path, "-e", "uprobe:./grow:main.descend(arg0,arg1)", "./grow")
    assert printed == "done\n"
    seen = Counter((e["args"]["arg0"], e["args"]["arg1"], e.get("ret")) for e in events)
    assert seen == Counter((depth, id, id + depth) for depth in range(500) for id in range(0, 4000, 1000))


@same_everywhere
def test_a_call_that_outlasts_the_trace_is_unfinished(tmp_path):
    output = tmp_path / "events.json"
    words = ["--json", "-o", output, "-e", f"uprobe:{CALLS}:waits", CALLS, "wait"]
    with started(KTAPE, "trace", *words, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as tracer:
        assert tracer.stdout.readline() == "waiting\n"
        tracer.send_signal(signal.SIGTERM)
        (event,) = wait_until(lambda: parse(output.read_text()))
    assert event["unfinished"] and "ret" not in event


@same_everywhere
def test_a_snapshot_shows_a_call_under_way_and_leaves_it_open(tmp_path):
    words = ["--ring", "1M", "-e", f"uprobe:{CALLS}:waits", CALLS, "wait"]
    with started(KTAPE, "record", *words, cwd=tmp_path, **PIPES) as recorder:
        assert recorder.stdout.readline() == "waiting\n"
        recorder.send_signal(signal.SIGUSR2)
        wait_until((tmp_path / "trace.1.ktape").exists)
        recorder.communicate()
    (under_way,) = show(tmp_path / "trace.1.ktape")
    (whole,) = calls(show(tmp_path / "trace.ktape"), "waits")
    assert under_way["unfinished"] and under_way["ts"] == whole["ts"]
    assert under_way["dur"] < whole["dur"] and "left" not in whole["args"]


@same_everywhere
def test_loss_never_pairs_the_wrong_exit(tmp_path):
    command = [*WHILE_STOPPED, CALLS, 20000]
    events, _ = trace(tmp_path, "--buffer-size", "4K", "-e", f"uprobe:{CALLS}:inner", *command)
    lost = sum(event["args"]["count"] for event in named(events, "lost"))
    assert lost and lost + len(calls(events, "inner")) == 20000
    assert all(result in (number * 3, "lost") for number, result in outcomes(events, "inner"))


@same_everywhere
def test_every_function_of_libc(tmp_path):
    run("cp", LIBRARIES / "libc.so.6", tmp_path)
    command = ["env", f"LD_LIBRARY_PATH={tmp_path}", "sort", ROOT / "meson.build"]
    events, printed = trace(tmp_path, "-e", "uprobe:./libc.so.6:*", *command)
    assert printed == run(*command).stdout
    assert calls(events, "malloc") and all("ret" in event for event in calls(events, "malloc"))


@same_everywhere
def test_an_ifunc_of_libc(tmp_path):
    run("cp", LIBRARIES / "libc.so.6", tmp_path)
    command = ["env", f"LD_LIBRARY_PATH={tmp_path}", "basename", "/some/word"]
    events, _ = trace(tmp_path, "-e", "uprobe:./libc.so.6:strlen(text=str(arg0))", *command)
    assert "word" in [event["args"]["text"] for event in events]
    assert all(event["ret"] == len(event["args"]["text"]) for event in events)
    done = run(KTAPE, "trace", "-e", "uprobe:./libc.so.6:gettimeofday", "true", cwd=tmp_path, status=1)
    assert "picks the kernel's vDSO" in done.stderr
