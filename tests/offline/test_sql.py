import csv
import io
import random
import re
import statistics
import subprocess

import pytest
import tapes
from harness import ROOT, parse, sanitized, started
from tapes import START, UNREADABLE, Cut, Event, Fd, Name, call, lost, state, switch, waking

NASTY = '=cmd|"x",\n\x1b[2J\u202eé'
EVENTS = [
    state(0, 10, "R", running=True),
    call("open", 100, 50, Fd(3, "/etc/a"), args={"filename": "a"}),
    call("open", 200, 10, None, errno=2, args={"filename": NASTY}),
    call("open", 220, 10, None, errno=14, args={"filename": UNREADABLE}),
    Event("process:fork", 250, args={"child_pid": 11, "child_tid": 11, "thread": False}),
    waking(260, 10, 11),
    switch(400, 10, "S", 11),
    call("read", 300, 150, None, args={"fd": Fd(3, "/etc/a")}, flags=tapes.UNFINISHED),
    Event("cpu:sample", 500, tid=11, stack=["spin", "main"]),
    Event("cpu:sample", 510, tid=11, stack=["deep", "..."]),
    Event("cpu:sample", 520, tid=11, stack=["spin", "main"]),
    waking(600, 11, 10),
    Event("process:exit", 650, tid=11, comm="child", args={"signal": Name("SIGKILL")}),
    switch(700, 11, "Z", 10),
    call("read", 300, 500, 2, args={"fd": Fd(3, "/etc/a"), "buf": Cut("h\udcff")}, stack=["read", "main"]),
    Event("process:fork", 900, args={"child_pid": 11, "child_tid": 11, "thread": False}),
    lost(950, 50, "syscall", 7),
]


@pytest.fixture(scope="module")
def tape(tmp_path_factory):
    return tapes.write(tmp_path_factory.mktemp("sql") / "t.ktape", EVENTS)


def rows(tape, query):
    return [tuple(row.values()) for row in parse(sanitized("sql", "--json", tape, query).stdout)]


def test_events_are_what_show_prints(tape):
    shown = parse(sanitized("show", "--json", tape).stdout)
    table = parse(sanitized("sql", "--json", tape, "SELECT * FROM events").stdout)
    assert len(table) == len(shown) == len(EVENTS)
    for row, event in zip(table, shown, strict=True):
        assert (row.pop("stack_id") is None) == (event.pop("stack", None) is None)
        row |= {key: parse(row[key])[0] for key in ("args", "cut", "unreadable", "hex") if row[key]}
        row |= {key: row[key] or None for key in ("unfinished", "late")}
        assert row == dict.fromkeys(row) | event


def test_syscalls_leave_out_what_is_unfinished(tape):
    assert rows(tape, "SELECT name, dur, fd, fd_path, path, ret, ret_path, errno FROM syscalls") == [
        ("open", 50, None, None, "a", 3, "/etc/a", None),
        ("open", 10, None, None, NASTY, -1, None, "ENOENT"),
        ("open", 10, None, None, None, -1, None, "EFAULT"),
        ("read", 500, 3, "/etc/a", None, 2, None, None),
    ]


def test_an_id_that_is_used_again_is_another_thread(tape):
    query = f"SELECT tid, comm, parent_pid, first_ts - {START}, last_ts - {START}, exit_signal FROM threads"
    assert rows(tape, query) == [
        (10, "work", 1, 0, 900, None),
        (11, "child", 10, 250, 650, "SIGKILL"),
        (11, "work", 10, 900, 900, None),
    ]


def test_thread_states(tape):
    query = f"SELECT ts - {START}, dur, state, kernel_state, waker_tid FROM thread_states WHERE tid = 10"
    assert rows(tape, query) == [
        (0, 400, "running", None, None),
        (400, 200, "blocked", "S", 11),
        (600, 100, "runnable", None, 11),
        (700, 300, "running", None, None),
    ]


def test_stacks_are_listed_once_and_join_any_table(tape):
    assert rows(tape, "SELECT leaf_function, stack_cut FROM samples") == [
        ("spin", 0),
        ("deep", 1),
        ("spin", 0),
    ]
    assert rows(tape, "SELECT count(*) FROM frames") == [(5,)]
    query = "SELECT function, count(*) FROM {} JOIN frames USING (stack_id) GROUP BY 1"
    assert rows(tape, query.format("samples")) == [("deep", 1), ("main", 2), ("spin", 2)]
    assert rows(tape, query.format("syscalls")) == [("main", 1), ("read", 1)]


@pytest.mark.parametrize(
    "query",
    [
        "SELECT count(*) FROM syscalls NATURAL JOIN events",
        "SELECT a.ts, b.path FROM syscalls a LEFT JOIN syscalls b ON b.ts > a.ts"
        " AND b.name = a.name ORDER BY 1, 2",
        "SELECT ts, (SELECT max(dur) FROM thread_states t WHERE t.ts <= e.ts AND t.tid = e.tid)"
        " FROM events e",
        "SELECT key, count(*) FROM events, json_each(args) GROUP BY key",
        "SELECT * FROM syscalls WHERE stack_id IN (SELECT stack_id FROM frames WHERE function = 'main')",
    ],
)
def test_a_query_gives_what_it_would_over_ordinary_tables(tape, query):
    tables = ("events", "syscalls", "thread_states", "frames")
    copies = "".join(f"CREATE TEMP TABLE {table} AS SELECT * FROM main.{table};" for table in tables)
    assert rows(tape, query) == rows(tape, copies + query) != []


def test_each_statement_gets_the_columns_that_it_uses(tape):
    join = "SELECT max(s.{}) FROM syscalls s JOIN threads USING (tid);"
    assert rows(tape, join.format("dur") + join.format("name") + " -- done") == [(500,), ("read",)]


def test_a_join_on_a_range_does_not_take_quadratic_time(tmp_path):
    tape = tapes.write(tmp_path / "t.ktape", [call("getpid", 10 * i, 5) for i in range(40_000)])
    query = (
        "SELECT count(*) FROM syscalls a JOIN events b ON b.tid = a.tid AND b.ts BETWEEN a.ts AND a.ts + 10"
    )
    assert rows(tape, query) == [(79_999,)]


def test_percentiles(tmp_path):
    durations = random.Random(1).choices(range(300), k=1001)
    tape = tapes.write(tmp_path / "t.ktape", [call("read", 1000 * i, dur) for i, dur in enumerate(durations)])
    cuts = statistics.quantiles(durations, n=400, method="inclusive")
    query = (
        "SELECT percentile(dur, 0), percentile(dur, 33.25), median(dur), percentile(dur, 100) FROM syscalls"
    )
    assert rows(tape, query) == [pytest.approx((min(durations), cuts[132], cuts[199], max(durations)))]
    assert rows(tape, "SELECT median(fd) FROM syscalls") == [(None,)]
    # A fused multiply and add would make this 5.6e-17.
    assert rows(tape, "SELECT percentile(column1, 10) FROM (VALUES (-1), (9))") == [(0,)]


def test_the_table(tape):
    assert sanitized("sql", tape, "SELECT path, dur, errno FROM syscalls LIMIT 2").stdout.splitlines() == [
        r"path                            dur  errno",
        r"------------------------------  ---  ------",
        r"a                                50  NULL",
        r'=cmd|"x",\n\33[2J\342\200\256é   10  ENOENT',
    ]


def test_csv_keeps_text_as_text(tape):
    text = sanitized("sql", "--csv", tape, "SELECT path, ret, '' AS e FROM syscalls").stdout
    assert text.endswith('\n,2,""\n')
    assert list(csv.reader(io.StringIO(text)))[2] == ["'" + '=cmd|"x",\n' + r"\33[2J\342\200\256é", "-1", ""]


def test_loss_is_said_once_however_many_passes_there_are(tape):
    done = sanitized("sql", tape, "SELECT count(*) FROM syscalls JOIN threads USING (tid)")
    assert done.stderr == "ktape: events were lost: 7 syscall\n"


def test_an_endless_pipe_that_is_no_recording_is_refused():
    with started("yes", stdout=subprocess.PIPE) as endless:
        done = sanitized("sql", "-", "SELECT 1 FROM events", stdin=endless.stdout, status=1)
    assert "not a ktape recording" in done.stderr


def test_either_operand_may_come_through_a_pipe(tape):
    query = "SELECT count(*) FROM syscalls JOIN threads USING (tid)"
    piped = sanitized("sql", "--csv", "-", query, input=tape.read_bytes(), text=False)
    assert piped.stdout == b"count(*)\n4\n"
    saved = f"\ufeff-- as an editor saves it\r\n{query};\r\n"
    assert sanitized("sql", "--csv", tape, "-", input=saved).stdout == "count(*)\n4\n"
    pasted = f"-- as it is pasted\n-- from a page\n{query}; "
    assert sanitized("sql", tape, pasted, "--csv").stdout == "count(*)\n4\n"


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["SELECT nme FROM syscalls"], "no such column: nme; try name"),
        (["SELECT * FROM calls"], "the tables are events, syscalls"),
        (["SELECT percentile(dur, 101) FROM syscalls"], "from 0 to 100"),
        (["SELECT median(name) FROM syscalls"], "only be taken of numbers"),
        (["--json", "SELECT ts, ts FROM events"], "rename one with AS"),
        (["SELECT\u00a0* FROM events"], "no-break spaces"),
        (["SELECT * FROM syscalls WHERE name = \u2018read\u2019"], "curly quotes"),
        (["DELETE FROM events"], "may not be modified"),
        ([" -- nothing"], "the query is empty"),
        (["SELECT", "1"], "whole query in quotes"),
        ([], "give a query"),
    ],
)
def test_mistakes(tape, words, message):
    done = sanitized("sql", tape, *words, status=2, stdin=subprocess.DEVNULL)
    assert message in done.stderr
    assert done.stdout == ""


def test_a_file_that_is_no_recording():
    assert "not a ktape recording" in sanitized("sql", __file__, "SELECT * FROM events", status=1).stderr


def test_help_and_manual_name_every_column(tape):
    tables = sanitized("sql", "--help").stdout.split("JSON):\n")[1].replace("\n" + " " * 16, "")
    manual = (ROOT / "docs/sql.md").read_text()
    for table, *columns in map(str.split, tables.splitlines()):
        assert rows(tape, f"SELECT name FROM pragma_table_info('{table}')") == [(name,) for name in columns]
        section = manual.split(f"### {table}\n")[1].split("\n#")[0]
        listed = re.findall(r"`(\w+)`", "".join(re.findall(r"^\|[^|]*", section, re.MULTILINE)))
        assert sorted(listed) == sorted(columns)
