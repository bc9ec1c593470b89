"""babeltrace2 and lttng-analyses read back events whose right form is known."""

import random

import pytest
import tapes
from consumers import babeltrace, lttng_analysis
from harness import sanitized
from tapes import (
    START,
    UNFINISHED,
    UNREADABLE,
    Count,
    Cut,
    Event,
    Fd,
    Name,
    call,
    lost,
    state,
    switch,
    waking,
)


def export(directory, events, *words, **options):
    tape = tapes.write(directory / "t.ktape", events, host='odd "host"\\')
    sanitized("export", tape, "-f", "ctf", "-o", directory / "ctf", *words, **options)
    return directory / "ctf"


def check(directory, expected):
    """Each expected event is a time, a name and some of its fields."""
    events, discarded = babeltrace(directory)
    assert [(event["ts"] - START, event["event"]) for event in events] == [row[:2] for row in expected]
    for event, (ts, _, fields) in zip(events, expected, strict=True):
        assert {key: event[key] for key in fields} == fields
        assert event["wall"] == tapes.WALL + ts
    return discarded


def test_events_have_lttngs_names(tmp_path):
    io = {"device": "vdb", "operation": Name("write"), "sector": Count(64), "size": Count(4096)}
    events = [
        call("fstat", 10, 5, None, errno=9, args={"fd": Fd(3, "/a\udcff")}, tid=11, pid=10),
        call("open", 20, 5, Fd(4, "/b"), args={"filename": UNREADABLE, "buf": Cut("a\0b")}),
        switch(30, 10, "D", 11),
        switch(35, 11, "R", 99),
        Event("irq:softirq", 40, 5, {"name": "NET_RX"}),
        Event("irq:vector", 50, 5, {"name": "local_timer", "vector": 236}),
        Event("irq:vector", 60, 5, {"name": "reschedule", "vector": 253}),
        Event("block:io", 70, 5, io),
        Event("cpu:sample", 80, stack=["leaf", "..."]),
        lost(90, 5, "syscall", 12),
        Event('usdt:a b:"c"', 100, args={"event.x": 1, "event_x": 2.5, "struct": {"a": [1, 2]}}),
        call("exit_group", 110, 5, None),
    ]
    discarded = check(
        export(tmp_path, events),
        [
            (10, "syscall_entry_newfstat", {"fd": 3, "fd_path": r"/a\377", "tid": 11, "pid": 10}),
            (15, "syscall_exit_newfstat", {"ret": -9, "procname": "work", "ktape_marks": ""}),
            (20, "syscall_entry_open", {"buf": r"a\0b", "ktape_marks": "filename:unreadable buf:cut"}),
            (25, "syscall_exit_open", {"ret": 4, "ret_path": "/b"}),
            (30, "sched_switch", {"prev_tid": 10, "prev_state": 2, "next_tid": 11, "next_comm": "work"}),
            (35, "sched_switch", {"next_tid": 0, "ktape_next_tid": 99, "ktape_marks": "next_tid:untraced"}),
            (40, "softirq_entry", {"vec": 3}),
            (45, "softirq_exit", {"vec": 3}),
            (50, "x86_irq_vectors_local_timer_entry", {"vector": 236}),
            (55, "x86_irq_vectors_local_timer_exit", {"vector": 236}),
            (60, "x86_irq_vectors_reschedule_entry", {"vector": 253}),
            (65, "x86_irq_vectors_reschedule_exit", {"vector": 253}),
            (70, "lttng_statedump_block_device", {"dev": 1, "diskname": "vdb"}),
            (70, "block_rq_issue", {"dev": 1, "sector": 64, "nr_sector": 8, "rwbs": 1, "tid": 10}),
            (75, "block_rq_complete", {"dev": 1, "sector": 64, "nr_sector": 8}),
            (80, "cpu_sample", {"stack": ["leaf (/opt/app+0x4)"], "ktape_marks": "stack:cut"}),
            (90, "ktape_lost", {"source": "syscall", "count": 12, "dur": 5}),
            (100, "usdt_a_b__c_", {"event_x": 1, "event_x_1": 2.5, "struct": "{a: [1, 2]}"}),
            (110, "syscall_entry_exit_group", {}),
        ],
    )
    assert discarded == [12]


MIGRATING = [
    state(0, 10, "R"),
    switch(10, 0, "R", 10, cpu=0),
    switch(30, 10, "S", 0, cpu=0),
    call("nanosleep", 20, 20, None, flags=UNFINISHED, cpu=-1),
    waking(50, 0, 10, "timer", cpu=1),
    switch(60, 0, "R", 10, cpu=1),
    call("nanosleep", 20, 50, cpu=1),
    call("pause", 80, 10, None, flags=UNFINISHED, cpu=-1),
]


def test_a_call_enters_once_and_on_the_cpu_where_its_thread_was(tmp_path):
    directory = export(tmp_path, MIGRATING)
    calls = [(e["event"], e["cpu_id"]) for e in babeltrace(directory)[0] if e["event"].startswith("syscall")]
    assert calls == [
        ("syscall_entry_nanosleep", 0),
        ("syscall_exit_nanosleep", 1),
        ("syscall_entry_pause", 1),
    ]
    [(name, count, shortest, *_)] = lttng_analysis("syscallstats", directory)["per-tid"]
    assert (name["name"], count["value"], shortest["value"]) == ("nanosleep", 1, 50)


def test_a_range_starts_with_the_last_switch(tmp_path):
    events = [state(0, 10, "R"), switch(1, 0, "R", 11), switch(10, 11, "S", 10)]
    events += [call("sync", ts, 5) for ts in (20, 30, 40)]
    expected = [
        (10, "sched_switch", {"next_tid": 10}),
        (30, "syscall_entry_sync", {}),
        (35, "syscall_exit_sync", {}),
    ]
    check(export(tmp_path, events, "--from", "28ns", "--to", "38ns"), expected)


def test_more_than_memory_holds_is_sorted(tmp_path):
    chance, text = random.Random(3), "x" * 20_000
    events = [
        Event(
            "uprobe:f", chance.randrange(10**6), chance.randrange(10**6), {"text": text}, tid=i + 1, cpu=i % 3
        )
        for i in range(2000)
    ]
    found, _ = babeltrace(export(tmp_path, events))
    assert sorted((e["ts"] - START, e["event"].removeprefix("uprobe_f_"), e["tid"]) for e in found) == sorted(
        [(e.ts, "entry", e.tid) for e in events] + [(e.ts + e.dur, "exit", e.tid) for e in events]
    )


def test_an_export_replaces_its_like_and_no_other_trace(tmp_path):
    export(tmp_path, MIGRATING)
    assert babeltrace(export(tmp_path, [])) == ([], [])
    assert sorted(path.name for path in (tmp_path / "ctf/kernel").iterdir()) == ["channel0_0", "metadata"]
    (tmp_path / "ctf/kernel/metadata").write_text("/* CTF 1.8 */ precious")
    export(tmp_path, MIGRATING, status=1)
    assert (tmp_path / "ctf/kernel/metadata").read_text().endswith("precious")


@pytest.mark.parametrize("words", [[], ["-o", "-"]])
def test_it_needs_a_directory(tmp_path, words):
    done = sanitized("export", tapes.write(tmp_path / "t", []), "-f", "ctf", *words, status=2, cwd=tmp_path)
    assert "name it with -o" in done.stderr
