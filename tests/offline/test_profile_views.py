"""The views and weights of ktape profile, on a recording whose stacks are known."""

import re

import pytest
import tapes
from harness import sanitized
from tapes import Count, Event, Fd, call

MS = 1_000_000
MAP = (
    "std::map<std::basic_string<char, std::char_traits<char>>, std::vector<std::pair<int, long>>>::operator<<"
)
LOCK = ["std::mutex::lock", "__gthread_mutex_lock"]


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    samples = [(10, 10, "main", ["copy", "load", "main"])] * 4 + [(10, 10, "main", ["load", "load", "main"])]
    samples += [(10, 11, "pool", ["copy", "save", "run"])] * 3 + [(20, 20, "other", [MAP, "main"])] * 2
    events = [
        Event("cpu:sample", at * MS, pid=pid, tid=tid, comm=comm, stack=stack)
        for at, (pid, tid, comm, stack) in enumerate(samples)
    ]
    read = {"fd": Fd(3, "/a"), "count": Count(4096)}
    events += [
        Event("wait:blocked", 0, 30 * MS, stack=[*LOCK[::-1], "enqueue", "main"]),
        *[call("read", 40 * MS + at, MS, 1024, args=read, stack=["small", "main"]) for at in range(3)],
        call("read", 50 * MS, 9 * MS, 2048, args=read, stack=["large", "main"]),
        call("read", 60 * MS, 4 * MS, None, args=read, errno=11, stack=["large", "main"]),
        call("close", 70 * MS, MS),
    ]
    return tapes.write(tmp_path_factory.mktemp("views") / "r.ktape", events)


def rows(path, *words):
    """Each line's shares, and then its name."""
    lines = sanitized("profile", path, *words).stdout.splitlines()[3:]
    assert max(map(len, lines)) <= 100
    return [
        (*map(float, re.findall(r"([\d.]+)%", line)), line[36:].strip().removesuffix("  (app)"))
        for line in lines
        if line
    ]


def test_callers_and_callees_count_a_stack_once(path):
    assert rows(path, "--function", "load") == [
        (10, 50, "load"),
        ("called by",),
        (50, "main"),
        (10, "load"),
        ("calls",),
        (40, "copy"),
        (10, "load"),
    ]
    assert rows(path, "--function", "cop")[:4] == [
        (70, 70, "copy"),
        ("called by",),
        (40, "load"),
        (30, "save"),
    ]


def test_by_thread_and_by_process(path):
    assert [row for row in rows(path, "--by", "thread") if len(row) == 2] == [
        (50, "main (10)"),
        (30, "pool (11)"),
        (20, "other (20)"),
    ]
    assert rows(path, "--by", "process")[:2] == [(80, "main (10)"), (70, 70, "copy")]
    assert "pool (11);run;save;copy 3\n" in sanitized("export", path, "-f", "folded", "--by", "thread").stdout


@pytest.mark.parametrize(
    ("weight", "large", "small", "first"),
    [
        ([], 2, 3, "Events: 5 events;"),
        (["--weight", "dur"], 13000, 3000, "Time in events: 5 events, 16.0 ms in all"),
        (["--weight", "ret"], 2048, 3072, "Events by ret: 5 events, 5.0 KiB in all"),
        (["--weight", "args.count"], 8192, 12288, "Events by args.count: 5 events, 20"),
    ],
)
def test_any_event_by_any_weight(path, weight, large, small, first):
    assert sanitized("profile", path, "-e", "read", *weight).stdout.startswith(first)
    shares = {name: own for own, _, name in rows(path, "-e", "read", *weight)}
    assert shares["large"] == pytest.approx(100 * large / (large + small), abs=0.06)
    folded = sanitized("export", path, "-f", "folded", "-e", "read", *weight).stdout
    assert sorted(folded.splitlines()) == [f"work;main;large {large}", f"work;main;small {small}"]


@pytest.mark.parametrize("order", ["self", "total"])
def test_a_table_of_waits_opens_with_the_program(path, order):
    shown = rows(path, "--off-cpu", "--sort", order)
    assert shown[:2] == [(100, 100, "enqueue"), (0, 100, "main")] and sorted(
        row[2] for row in shown[2:]
    ) == sorted(LOCK)


def test_a_long_name_loses_its_template_arguments_first(path):
    assert (20, 20, "std::map<...>::operator<<") in rows(path, "--by", "thread")
    assert MAP in sanitized("profile", path, "--full-names").stdout


@pytest.mark.parametrize(
    ("words", "status", "message"),
    [
        ("--function laod", 1, "try load"),
        ("--function load --by thread", 2, "only one"),
        ("--by cpu", 2, "thread or process"),
        ("--weight ret", 2, "with -e"),
        ("-e read --weight size", 1, "a number named 'size'"),
        ("-e close", 1, "has a stack; -k"),
        ("-e openat", 1, "no such events"),
        ("--lines", 0, "no frame has a source line"),
    ],
)
def test_what_cannot_be_done_is_said(path, words, status, message):
    assert message in sanitized("profile", path, *words.split(), status=status).stderr
