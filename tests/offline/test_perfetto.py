"""Perfetto's trace processor reads back events whose right form is known."""

import random

import tapes
from consumers import perfetto
from harness import sanitized
from tapes import START, UNFINISHED, UNREADABLE, Cut, Event, Fd, Name, call, lost, state, switch, waking

SLICES = f"SELECT ts - {START}, dur, name FROM slice"


def export(directory, events, *words):
    sanitized(
        "export",
        tapes.write(directory / "t.ktape", events),
        "-f",
        "perfetto",
        "-o",
        directory / "t.pf",
        *words,
    )
    return directory / "t.pf"


def test_each_kind_of_event_is_on_its_track_with_its_arguments(tmp_path):
    args = {"fd": Fd(3, "/a\x1b\udcffé"), "buf": Cut("ab"), "name": UNREADABLE, "how": Name("O_RDONLY")}
    args |= {"ratio": 0.5, "at": {"x": [1, -2]}}
    events = [
        call(
            "read", 100, 50, None, errno=11, args=args, tid=11, pid=10, comm="reader", stack=["read", "main"]
        ),
        Event("irq:softirq", 200, 50, {"name": "TIMER"}, cpu=1),
        Event("irq:handler", 210, 10, {"irq": 9, "name": "acpi"}, cpu=1),
        Event("usdt:app:tick", 300, args={"arg0": 7}),
        Event("cpu:sample", 400, stack=["leaf", "main"]),
        Event("cpu:sample", 410, stack=["deep", "..."]),
        lost(500, 70, "syscall", 12),
    ]
    slices, arguments, samples, wall = perfetto(
        export(tmp_path, events),
        f"""SELECT ts - {START}, dur, s.name, category, depth, k.name, tid, thread.name, pid FROM slice s
            JOIN track k ON k.id = track_id LEFT JOIN thread_track t ON t.id = track_id
            LEFT JOIN thread USING (utid) LEFT JOIN process USING (upid) ORDER BY ts""",
        """SELECT key, display_value FROM slice JOIN args USING (arg_set_id)
           WHERE name IN ('read', 'lost') AND key LIKE 'debug.%'""",
        """SELECT tid, f.name, m.name, g.name FROM perf_sample JOIN thread USING (utid)
           JOIN stack_profile_callsite c ON c.id = callsite_id JOIN stack_profile_frame f ON f.id = c.frame_id
           JOIN stack_profile_mapping m ON m.id = f.mapping
           JOIN stack_profile_callsite p ON p.id = c.parent_id
           JOIN stack_profile_frame g ON g.id = p.frame_id""",
        f"SELECT to_realtime({START + 5})",
    )
    assert slices == [
        (100, 50, "read", "syscall", 0, None, 11, "reader", 10),
        (200, 50, "TIMER", "irq", 0, "CPU 1 irq", None, None, None),
        (210, 10, "acpi", "irq", 1, "CPU 1 irq", None, None, None),
        (300, 0, "usdt:app:tick", "usdt", 0, "usdt", 10, "work", 10),
        (500, 70, "lost", "lost", 0, "lost", None, None, None),
    ]
    assert {key.removeprefix("debug."): value for key, value in arguments} == {
        "fd": "3",
        "fd_path": r"/a\33\377é",
        "buf": "ab...",
        "name": "<unreadable>",
        "how": "O_RDONLY",
        "ratio": "0.5",
        "at.x[0]": "1",
        "at.x[1]": "-2",
        "ret": "-1",
        "errno": "EAGAIN",
        "stack": "read (/opt/app+0x4)\nmain (/opt/app+0x4)\n",
        "source": "syscall",
        "count": "12",
    }
    assert samples == [(10, "leaf", "/opt/app", "main"), (10, "deep", "/opt/app", "[cut]")]
    assert wall == [(tapes.WALL + 5,)]


def call_tree(chance, start, depth, made):
    """Times are so coarse that most calls start or end with another. Returns the call's end."""
    now = start + chance.choice([0, 0, 1])
    for _ in range(chance.randrange(4) if depth < 5 else 0):
        now = call_tree(chance, now, depth + 1, made) + chance.choice([0, 0, 1])
    made.append(Event("pt:call", start, now - start, {"function": f"f{len(made)}", "depth": depth}))
    return now


def test_spans_keep_their_times_however_they_overlap(tmp_path):
    chance, calls, now = random.Random(7), [], 0
    while len(calls) < 2000:
        now = call_tree(chance, now, 0, calls)
    others = [
        Event(f"{group}:e{i}", chance.randrange(200), chance.randrange(reach), tid=tid)
        for group, tid, reach in [("block", 10, 300), ("uprobe", 10, 20), ("uprobe", 11, 300), ("irq", 10, 9)]
        for i in range(700)
    ]
    # More callees than a track remembers one by one.
    others += [Event("kprobe:inner", 10 + 2 * i, 1) for i in range(1000)] + [Event("kprobe:outer", 5, 3000)]
    nested, rest, depths = perfetto(
        export(tmp_path, calls + others),
        f"SELECT ts - {START}, dur, name, depth FROM slice WHERE category = 'pt'",
        SLICES + " WHERE category != 'pt'",
        "SELECT DISTINCT name, depth FROM slice WHERE category = 'kprobe'",
    )
    assert sorted(nested) == sorted((e.ts, e.dur, e.args["function"], e.args["depth"]) for e in calls)
    assert sorted(rest) == sorted((event.ts, event.dur, event.name) for event in others)
    assert sorted(depths) == [("kprobe:inner", 1), ("kprobe:outer", 0)]


def test_an_unfinished_call_shows_only_if_it_stayed_so(tmp_path):
    events = [call("read", 100, 200, None, flags=UNFINISHED), call("read", 100, 500)]
    events += [call("futex", 700, dur, None, flags=UNFINISHED) for dur in (200, 900)]
    query = f"SELECT ts - {START}, dur, name, extract_arg(arg_set_id, 'debug.unfinished') FROM slice"
    assert perfetto(export(tmp_path, events), query) == [[(100, 500, "read", None), (700, 900, "futex", 1)]]


SCHEDULE = [
    state(0, 10, "R", running=True),
    state(0, 11, "S"),
    waking(100, 10, 11),
    switch(200, 10, "D", 11),
    switch(300, 11, "R", 98),  # 98 and 99 are not traced
    waking(400, 99, 10, "block"),
    switch(500, 99, "S", 10),
    switch(600, 10, "S", 11),
]
STATES = f"""SELECT t.tid, ts - {START}, dur, state, waker.tid FROM thread_state JOIN thread t USING (utid)
             LEFT JOIN thread waker ON waker.utid = waker_utid ORDER BY 1, 2"""


def test_only_traced_threads_have_states(tmp_path):
    states, running = perfetto(
        export(tmp_path, SCHEDULE), STATES, f"SELECT ts - {START}, tid FROM sched JOIN thread USING (utid)"
    )
    assert sorted(running) == [(0, 10), (200, 11), (300, 0), (500, 10), (600, 11)]
    assert states == [
        (10, 0, 200, "Running", None),
        (10, 200, 200, "D", None),
        (10, 400, 100, "R", 0),
        (10, 500, 100, "Running", None),
        (10, 600, -1, "S", None),
        (11, 100, 100, "R", 10),
        (11, 200, 100, "Running", None),
        (11, 300, 300, "R", None),
        (11, 600, -1, "Running", None),
    ]


def test_a_range_starts_with_what_was_running(tmp_path):
    events = [*SCHEDULE, call("early", 10, 10), call("read", 150, 400), call("late", 560, 10)]
    states, slices = perfetto(export(tmp_path, events, "--from", "250ns", "--to", "450ns"), STATES, SLICES)
    assert states == [(10, 400, -1, "R", 0), (11, 250, 50, "Running", None), (11, 300, -1, "R", None)]
    assert slices == [(150, 400, "read")]
