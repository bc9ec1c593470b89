"""Requests, as their client counted and timed them, in recordings of the server alone."""

import contextlib
import json
import socket
import time
from functools import partial

import pytest
import servers
from harness import GUEST, ktape, parse, workload
from machine import allows_io_uring
from servers import PYTHON, HttpClient, PostgresClient, announcing, load, recorded

host_only = pytest.mark.host_only("it depends on timing")
MS = 1_000_000

# One thread, and one connection at a time. It answers each line, after the milliseconds that end it.
LINES = """
import socket, sys, time
family, address = (socket.AF_UNIX, sys.argv[1]) if sys.argv[1:] else (socket.AF_INET, ("127.0.0.1", 0))
listener = socket.create_server(address, family=family)
print(0 if sys.argv[1:] else listener.getsockname()[1], flush=True)
def work(ms):
    time.sleep(ms / 1000)
while True:
    with listener.accept()[0] as peer, peer.makefile("rb") as lines:
        for line in lines:
            work(int(line.split()[-1]))
            peer.sendall(b"done\\n")
"""


def rows(recording, query):
    return parse(ktape("sql", "--json", recording, query).stdout)


def answer(recording, *words):
    return json.loads(ktape("why", "--json", recording, *words).stdout)


def connect(server):
    return socket.create_connection(("127.0.0.1", server.port))


def ask(client, line):
    """Returns its start and end, on the clock of recordings."""
    start = time.monotonic_ns()
    client.sendall(line + b"\n")
    assert client.recv(99)
    return start, time.monotonic_ns()


@pytest.fixture
def server():
    with announcing(PYTHON, "-S", "-c", LINES) as started:
        yield started


@pytest.fixture
def recording(tmp_path):
    return tmp_path / "trace.ktape"


@host_only
def test_each_request_has_a_row_and_the_slowest_is_explained(server, recording):
    lengths = [20, 20, 200, 20, 20, 20, 20, 20, 20]
    with connect(server) as client:
        ask(client, b"before 0")
        with recorded(recording, server):
            times = [ask(client, b"job \x1b[%d %d" % (index, ms)) for index, ms in enumerate(lengths)]
        peer = "{}:{}".format(*client.getsockname())
    table = rows(recording, "SELECT * FROM requests")
    for index, (row, ms, (start, end)) in enumerate(zip(table, lengths, times, strict=True)):
        assert ms * MS <= row["dur"]
        assert start <= row["ts"] <= end - ms * MS
        assert (row["side"], row["port"], row["peer"], row["overlap"]) == ("answers", server.port, peer, None)
        assert row["first_bytes"] == f"job \\33[{index} {ms}\\n"
    whole = answer(recording)
    (port,) = whole["ports"]
    assert (port["port"], port["count"], port["max"]) == (server.port, len(lengths), table[2]["dur"])
    assert port["p50"] == sorted(row["dur"] for row in table)[4]
    slowest = whole["subjects"][0]
    assert (slowest["kind"], slowest["ts"], slowest["peer"]) == ("request", table[2]["ts"], peer)
    cause = slowest["causes"][0]
    assert cause["kind"] == "timer"
    assert cause["median_dur"] == pytest.approx(20 * MS, rel=0.2)
    text = ktape("why", recording).stdout
    assert "\x1b" not in text
    assert "in a median request" in text
    assert "at work <" in " ".join(text.split())


@pytest.mark.every_kernel
def test_time_in_the_accept_queue_counts(server, recording):
    with recorded(recording, server), connect(server) as first, connect(server) as second:
        first.sendall(b"first 600\n")
        first.shutdown(socket.SHUT_WR)
        start, end = ask(second, b"second 0")
    (row,) = rows(recording, "SELECT * FROM requests WHERE first_bytes LIKE 'second%'")
    # An emulator runs one CPU at a time, so the other's count of ticks falls behind.
    assert GUEST or start <= row["ts"]
    assert (end - start) / 2 < row["accept_dur"] <= row["dur"]
    (subject,) = (one for one in answer(recording)["subjects"] if one["ts"] == row["ts"])
    cause = subject["causes"][0]
    assert (cause["kind"], cause["doing"], cause["queue"]) == ("busy", "timer", "accept")


@host_only
def test_a_unix_socket_and_both_sides(tmp_path, recording):
    path = tmp_path / "socket"
    client = f"import socket; s = socket.socket(socket.AF_UNIX); s.connect('{path}')\n"
    client += "s.send(b'x 100\\n'); s.recv(9)"
    script = f'{PYTHON} -S -c "$0" {path} | {{ read port; {PYTHON} -S -c "$1"; kill 0; }}'
    ktape("record", "-o", recording, "setsid", "-w", "sh", "-c", script, LINES, client, status=None)
    table = rows(recording, "SELECT * FROM requests ORDER BY side")
    assert [(row["side"], row["address"], row["port"]) for row in table] == [
        ("answers", str(path), None),
        ("asks", str(path), None),
    ]
    assert table[0]["ts"] == table[1]["ts"]
    assert all(row["dur"] >= 100 * MS for row in table)


@host_only
@pytest.mark.parametrize(
    ("mark", "pieces"),
    [
        ("pipelined", [b"GET /a 0\nGET /b 0\n"]),
        ("pipelined", [b"one 100\n", b"another 0\n"]),
        ("multiplexed", [b"PRI * HTTP/2.0 0\n"]),
    ],
)
def test_requests_that_overlap_are_marked_and_not_timed(server, recording, mark, pieces):
    with recorded(recording, server), connect(server) as client:
        for piece in pieces:
            client.sendall(piece)
            time.sleep(0.03)
        time.sleep(0.15)
    assert rows(recording, "SELECT DISTINCT overlap, dur FROM requests") == [{"overlap": mark, "dur": None}]
    whole = answer(recording)
    assert not whole["subjects"]
    assert (whole["ports"][0][mark], whole["ports"][0]["count"]) == (1, 0)
    assert f"1 {mark} connection" in ktape("why", recording).stdout


@host_only
def test_a_request_that_is_never_answered_is_the_slowest(server, recording):
    with connect(server) as client, recorded(recording, server):
        ask(client, b"quick 0")
        client.sendall(b"hang 60000\n")
        time.sleep(0.3)
    whole = answer(recording)
    assert (whole["ports"][0]["count"], whole["ports"][0]["unanswered"]) == (1, 1)
    subject = whole["subjects"][0]
    assert subject["unfinished"]
    assert "work" in [frame["function"] for frame in subject["causes"][0]["chain"][0]["stack"]]


@host_only
def test_an_idle_server_is_said_to_be_idle(server, recording):
    with recorded(recording, server):
        pass
    assert "as an idle server does" in ktape("why", recording).stdout
    assert "has no request" in ktape("why", "--requests", recording, status=1).stderr


@host_only
def test_tls_takes_turns_too(tmp_path, recording):
    with servers.nginx(tmp_path, 1, tls=True) as nginx, recorded(recording, nginx):
        with contextlib.closing(HttpClient(nginx.port, tls=True)) as client:
            for _ in range(20):
                client.ask("/own")
            time.sleep(0.3)
        time.sleep(0.2)
    (port,) = answer(recording)["ports"]
    # The handshake has one turn or two.
    assert port["count"] in (21, 22)
    assert not port["pipelined"]
    assert not port["unanswered"]
    assert port["max"] < 300 * MS


@host_only
def test_a_healthy_postgres_reads_as_its_requests_and_not_as_its_idle_waits(recording):
    with servers.postgres() as postgres:
        client = partial(PostgresClient, postgres.port)
        with contextlib.closing(client()) as idle, load(client, "SELECT 1"), recorded(recording, postgres):
            time.sleep(0.3)
            idle.ask("SELECT pg_sleep(0.15)")
            time.sleep(0.3)
    whole = answer(recording)
    assert [port["port"] for port in whole["ports"]] == [postgres.port]
    assert not whole["stuck"]
    slowest = whole["subjects"][0]
    assert "pg_sleep" in slowest["first_bytes"]
    span = answer(recording, "--span", "syscall")["subjects"][0]
    assert span["tid"] == slowest["tid"]
    assert slowest["ts"] < span["ts"] < span["ts"] + span["dur"] < slowest["ts"] + slowest["dur"]
    assert answer(recording, "-p", slowest["pid"])["ports"][0]["count"] == 1
    assert answer(recording, "-p", postgres.pid)["subjects"][0]["tid"] == postgres.pid
    assert "lists the ports" in ktape("why", recording, "--port", 1, status=1).stderr


@pytest.mark.every_kernel
def test_requests_through_io_uring(recording):
    if not allows_io_uring():
        pytest.skip("this machine refuses io_uring")
    events = ["-e", "syscall,process,sched,wait,io_uring"]
    with announcing(workload("uring"), "serve") as ring, connect(ring) as client:
        client.send(b"\0")
        client.recv(1)
        with recorded(recording, ring, options=events):
            # The first was submitted before the recording began.
            for ms in (0, 1, 250, 1):
                client.send(bytes([ms]))
                client.recv(1)
    whole = answer(recording)
    assert whole["ports"][0]["count"] == 3
    slowest = whole["subjects"][0]
    assert slowest["causes"][0]["kind"] == "timer"
    # The timer starts before the thread blocks, and an emulator may stop its CPU between the two.
    assert sum(slowest["totals"].get(kind, 0) for kind in ("timer", "running", "cpu")) >= 250 * MS


@pytest.mark.every_kernel
def test_a_goroutine_is_named_at_its_calls(tmp_path, recording):
    with servers.go_server(tmp_path, 1) as go, recorded(recording, go):
        servers.ask_once(partial(HttpClient, go.port), "/hog")
    query = """SELECT (SELECT args->>'address' FROM events AS mark
        WHERE event = 'request:goroutine' AND mark.tid = call.tid AND mark.ts <= call.ts
        ORDER BY ts DESC LIMIT 1) AS goroutine
        FROM syscalls AS call WHERE name IN ('read', 'write') AND ret > 1 AND args LIKE '%TCP%'"""
    question, reply = rows(recording, query)
    assert question == reply
    assert question["goroutine"]
