"""Holds ktape's events to what a machine really ran."""

from typing import NamedTuple

from pt_oracle.packets import MTC_TICKS
from pt_oracle.path import own_names

# A call has the time of the last timing packet before the last branch that left a trace.
EARLY_NS = 3 * MTC_TICKS // 2
# A branch's packet comes at the end of the instruction, and live times are rounded.
LATE_NS = 30


class Call(NamedTuple):
    depth: int
    entry: str
    function: str | None  # only for the workloads' own
    ts: int
    first_step_ts: int | None = None  # later than ts if the thread was interrupted in between


def true_calls(task):
    """Each has the time of the branch that made it."""
    return [
        Call(*step.entered, task.times[at - (step.entered[1] != "signal")], task.times[at])
        for at, step in enumerate(task.thread.steps)
        if step.entered
    ]


def spans_in_start_order(events, tid):
    """They come as they end, so a span's callees are the deeper ones before it."""
    done, trees = [], []
    for event in events:
        if event["event"] == "pt:call" and event["tid"] == tid:
            tree, depth = [], event["args"]["depth"]
            while trees and trees[-1][0]["args"]["depth"] > depth and trees[-1][0]["ts"] >= event["ts"]:
                tree = trees.pop() + tree
            trees.append([event, *tree])
    for tree in trees:
        done += tree
    return done


def decoded_calls(events, tid):
    """The truth knows every call, but the names of and the jumps to only the workloads' own functions."""
    calls = []
    for event in spans_in_start_order(events, tid):
        name, entry = event["args"].get("function"), event["args"].get("entry")
        name = name and name.removesuffix("@plt")
        name = name if name in own_names() else None
        if entry and (name or entry != "jump"):
            calls.append(Call(event["args"]["depth"], entry, name, event["ts"]))
    return calls


def gaps(events, reason=None):
    return [e for e in events if e["event"] == "pt:gap" and reason in (None, e["args"]["reason"])]


def reasons(events):
    return {gap["args"]["reason"] for gap in gaps(events)}


def assert_exact(machine, events, timed=True):
    assert reasons(events) == {"kernel"}
    assert {e["tid"] for e in events if e["event"] == "pt:call"} == {t.thread.tid for t in machine.tasks}
    for task in machine.tasks:
        truth, decoded = true_calls(task), decoded_calls(events, task.thread.tid)
        assert [call[:3] for call in decoded] == [call[:3] for call in truth]
        for true, call in zip(truth, decoded if timed else (), strict=False):
            assert -LATE_NS <= true.ts - call.ts <= EARLY_NS, (true, call)


def has_stub(call):
    return (call.function or "").startswith("library_")


def is_same(true, call):
    # Decoding that resumes in a stub of the PLT sees only its jump.
    from_stub = call.entry == "jump" and has_stub(call)
    times = [true.ts] * (true.entry == call.entry) + [true.first_step_ts] * from_stub
    # The truth has no name for a stub that goes to the dynamic linker first.
    to_stub = call.entry == "call" and has_stub(call) and not true.function
    named = true.function == call.function or to_stub
    return named and any(-LATE_NS <= ts - call.ts <= EARLY_NS for ts in times)


def assert_honest(machine, events, since=0):
    """Each call happened, on that thread and then; each missing one is in a gap. Returns the share found."""
    found = total = 0
    tids = {task.thread.tid for task in machine.tasks}
    for task in machine.tasks:
        tid, truth = task.thread.tid, true_calls(task)
        decoded = sorted(decoded_calls(events, tid), key=lambda call: call.ts)
        # A gap may fall between the call to a stub and its jump, and then both show.
        rest = (true for true in truth for _ in range(2 if has_stub(true) else 1))
        for call in decoded:
            assert any(is_same(true, call) for true in rest), f"thread {tid} never made {call}"
        covers = [g for g in gaps(events) if g["tid"] in (None, tid) and g["args"]["reason"] != "kernel"]
        # With switch records missing in silence, a thread that was never seen can be named: see the docs.
        covers += [g for g in gaps(events, "missing_code") if g["tid"] not in tids]
        # Decoding may resume at the very start of a call.
        covers += [e | {"dur": 0} for e in events if e.get("tid") == tid and "dur" in e.get("cut", [])]
        rest = iter(decoded)
        for true in truth:
            covered = any(g["ts"] - EARLY_NS <= true.ts <= g["ts"] + g["dur"] + EARLY_NS for g in covers)
            if not covered and true.ts >= since:
                assert any(is_same(true, call) for call in rest), f"thread {tid} lost {true} in silence"
        found, total = found + len(decoded), total + len(truth)
    return found / total
