"""One real recording: what each export's consumer makes of it must equal what `ktape sql` does."""

from collections import Counter

import pytest
from harness import GUEST, ktape, parse, wait_until, workload

if not GUEST:
    from consumers import babeltrace, documented, duckdb, lttng_analysis, perfetto

pytestmark = pytest.mark.host_only("exports do not depend on the kernel, and their consumers are slow")

SCRIPT = f"""
{workload("storm")} ping 300 & {workload("storm")} file 300; wait
dd if=/dev/zero of=data bs=64k count=4 conv=fsync status=none
for i in $(seq 500); do [ -e missing ]; done
{{ sleep 0.3; echo x; }} | cat
awk 'BEGIN {{ for (i = 0; i < 8e6; i++) sum += i }}'
"""


@pytest.fixture(scope="module")
def directory(tmp_path_factory):
    directory = tmp_path_factory.mktemp("exports")
    groups = "syscall,process,signal,sched,wait,cpu,irq,block,timer,net"

    def record_every_switch():
        ktape("record", "-e", groups, "--", "sh", "-c", SCRIPT, cwd=directory)
        gaps = """SELECT count(*) FROM thread_states
                  WHERE state = 'unknown' AND tid != (SELECT command_pid FROM recording)"""
        return sql(directory, gaps) == [(0,)]

    # Where a switch is missing, as on some kernels now and then, each consumer makes its own guess.
    wait_until(record_every_switch)
    for kind, out in [("perfetto", "trace.pf"), ("ctf", "ctf"), ("jsonl", "fleet")]:
        ktape("export", "-f", kind, "-o", out, cwd=directory)
    return directory


def sql(directory, query):
    rows = [tuple(row.values()) for row in parse(ktape("sql", "--json", query, cwd=directory).stdout)]
    assert rows, query
    return rows


def test_every_worked_query_finds_something(directory):
    answers = [sql(directory, query) for query in documented("sql.md")]
    assert len(answers) > 10
    assert answers[2][0] == ("missing", 500)
    assert (str(directory / "data"), 4 * 65536) == answers[3][0]


def test_perfetto(directory):
    pairs = {
        "SELECT ts, dur, tid, name, args->>'fd_path', errno FROM syscalls": """
            SELECT ts, dur, tid, s.name, extract_arg(s.arg_set_id, 'debug.fd_path'),
                   extract_arg(s.arg_set_id, 'debug.errno')
            FROM slice s JOIN thread_track t ON t.id = track_id JOIN thread USING (utid)
            WHERE category = 'syscall'""",
        """SELECT ts, dur FROM events
           WHERE event LIKE 'irq:%' OR event = 'wait:blocked' AND NOT unfinished""": """
            SELECT ts, dur FROM slice WHERE category IN ('irq', 'wait')""",
        "SELECT ts, tid, coalesce(leaf_function, '[unknown]') FROM samples WHERE leaf_file NOT NULL": """
            SELECT ts, tid, f.name FROM perf_sample JOIN thread USING (utid)
            JOIN stack_profile_callsite c ON c.id = callsite_id JOIN stack_profile_frame f ON f.id = frame_id
            JOIN stack_profile_mapping m ON m.id = mapping WHERE m.name != ''""",
        "SELECT tid, comm FROM threads": """
            SELECT tid, name FROM thread WHERE utid IN (SELECT utid FROM sched) AND tid != 0""",
    }
    *results, running, woken = perfetto(
        directory / "trace.pf",
        *pairs.values(),
        "SELECT ts, dur, tid, cpu FROM sched JOIN thread USING (utid) WHERE tid != 0",
        """SELECT ts, dur, t.tid, w.tid FROM thread_state JOIN thread t USING (utid)
           JOIN thread w ON w.utid = waker_utid WHERE state = 'R'""",
    )
    for ours, theirs in zip(pairs, results, strict=True):
        assert Counter(theirs) == Counter(sql(directory, ours)), ours
    closed = "ts + dur IN (SELECT ts FROM events WHERE event = 'sched:switch')"
    opened = "ts IN (SELECT ts FROM events WHERE event = 'sched:{}')"
    query = "SELECT ts, dur, tid, {} FROM thread_states WHERE {} AND {} AND {}"
    assert set(
        sql(directory, query.format("cpu", "state = 'running'", opened.format("switch"), closed))
    ) <= set(running)
    by_task = "state = 'runnable' AND cause = 'task'"
    assert set(sql(directory, query.format("waker_tid", by_task, opened.format("waking"), closed))) <= set(
        woken
    )


def test_babeltrace(directory):
    # The export cannot know that the command is traced before its execve, so it marks earlier switches.
    [(start,)] = sql(directory, "SELECT min(ts) FROM events WHERE event = 'process:exec'")
    events = [e for e in babeltrace(directory / "ctf")[0] if e["ts"] >= start]

    def found(name, *fields):
        return Counter(tuple(e[field] for field in ("ts", *fields)) for e in events if e["event"] == name)

    for theirs, ours in [
        (
            found("syscall_entry_openat", "tid", "filename"),
            "ts, tid, path FROM syscalls WHERE name = 'openat'",
        ),
        (found("syscall_exit_read", "tid", "ret"), "ts + dur, tid, ret FROM syscalls WHERE name = 'read'"),
        (
            found("sched_switch", "cpu_id", "prev_tid", "ktape_next_tid"),
            "ts, cpu, iif(tid IN (SELECT tid FROM threads), tid, 0), coalesce(args->>'next_tid', -1)"
            " FROM events WHERE event = 'sched:switch'",
        ),
        (found("cpu_sample", "tid"), "ts, tid FROM samples"),
    ]:
        assert theirs == Counter(row for row in sql(directory, "SELECT " + ours) if row[0] >= start)


def test_lttng_analyses(directory):
    calls = lttng_analysis("syscallstats", directory / "ctf")["per-tid"]
    busiest = max(
        (count["value"], longest["value"])
        for name, count, _, _, longest, *_ in calls
        if name["name"] == "pread64"
    )
    query = (
        "SELECT count(*), max(dur) FROM syscalls WHERE name = 'pread64' GROUP BY tid ORDER BY 1 DESC LIMIT 1"
    )
    assert [busiest] == sql(directory, query)
    files = lttng_analysis("iousagetop", directory / "ctf")["per-file-top"]
    assert ("data", 4 * 65536) in [(file["path"], size["value"]) for file, size, *_ in files]
    usage = {
        row[0]["tid"]: row[-1]["value"] for row in lttng_analysis("cputop", directory / "ctf")["per-process"]
    }
    [(length,)] = sql(directory, "SELECT max(ts + coalesce(dur, 0)) - min(ts) FROM events")
    [(busiest, running)] = sql(
        directory,
        "SELECT tid, sum(dur) FROM thread_states WHERE state = 'running' GROUP BY 1 ORDER BY 2 DESC LIMIT 1",
    )
    assert next(iter(usage)) == busiest
    assert usage[busiest] == pytest.approx(running / length, rel=0.02)


def test_duckdb(directory):
    [view], [query] = documented("exports.md", "duckdb"), documented("exports.md", "query")
    theirs = duckdb(directory, view + query)
    ours = """SELECT (SELECT host FROM recording), fd_path, count(*), count(errno), sum(dur), max(dur)
              FROM syscalls
              WHERE name IN ('read', 'write', 'pread64', 'pwrite64') GROUP BY fd_path"""
    assert {(*list(row.values())[:4], int(row["total_ns"]), row["slowest_ns"]) for row in theirs} == set(
        sql(directory, ours)
    )
