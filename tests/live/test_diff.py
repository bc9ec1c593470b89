"""ktape diff on real runs: of one program twice, and with a regression planted."""

import json
import shutil
import signal
import socket
from subprocess import PIPE

import pytest
from harness import KTAPE, PATIENCE, ktape, started, workload

pytestmark = pytest.mark.host_only("it only reads recordings, and compares times")
MS = 1_000_000


def record(directory, name, parse=200, hash=100, sleep=100):
    """Each run is of a copy of its own, as two builds would be."""
    program = shutil.copy(workload("phases"), directory / name)
    ktape("record", "-F", 499, "-o", directory / f"{name}.ktape", program, parse, hash, sleep, 0)
    return directory / f"{name}.ktape"


@pytest.fixture(scope="module")
def before(tmp_path_factory):
    return record(tmp_path_factory.mktemp("diff"), "old")


def diff(before, after):
    return json.loads(ktape("diff", before, after, "--json").stdout)


def own_causes(found):
    """The program spends fixed times running and asleep. All else is the machine's doing, and does vary."""
    return {
        (row["kind"], row["comm"]): row["change"]
        for row in found["causes"]
        if row["kind"] in ("running", "timer")
    }


def test_two_runs_of_one_program(before, tmp_path):
    found = diff(before, record(tmp_path, "same"))
    assert found["functions"] == found["files"] == [] and own_causes(found) == {}


def test_a_slower_function(before, tmp_path):
    found = diff(before, record(tmp_path, "new", hash=500))
    (row,) = found["functions"]
    assert (row["function"], row["caller"]) == ("burn", "hash")
    assert row["change"] == pytest.approx(400 * MS, abs=row["noise"])
    assert own_causes(found) == {("running", "old"): pytest.approx(400 * MS, rel=0.25)}


def test_a_longer_sleep(before, tmp_path):
    after = record(tmp_path, "new", sleep=500)
    found = diff(before, after)
    assert (
        own_causes(found) == {("timer", "old"): pytest.approx(400 * MS, rel=0.25)} and not found["functions"]
    )
    assert {"clock_nanosleep", "futex"} <= {row["syscall"] for row in found["syscalls"]}
    assert "timer: old in clock_nanosleep, at back_off < main" in ktape("diff", before, after).stdout


SERVER = """import socket, sys, time
listener = socket.create_server(sys.argv[1], family=socket.AF_UNIX)
print(flush=True)
connection = listener.accept()[0]
while connection.recv(99):
    time.sleep(int(sys.argv[2]) / 1000)
    connection.send(b"done")
"""


def record_server(directory, ms):
    path, recording = directory / "s", directory / f"{ms}.ktape"
    path.unlink(missing_ok=True)
    with started("/usr/bin/python3", "-c", SERVER, path, ms, stdout=PIPE) as server:
        server.stdout.readline()
        with (
            started(KTAPE, "record", "-o", recording, "-p", server.pid, stderr=PIPE) as recorder,
            socket.socket(socket.AF_UNIX) as client,
        ):
            assert any("has begun" in line for line in recorder.stderr)
            client.connect(str(path))
            for _ in range(20):
                client.send(b"ask")
                client.recv(99)
            recorder.send_signal(signal.SIGINT)
            recorder.communicate(timeout=PATIENCE)
    return recording


def test_two_servers_are_compared_by_their_requests(tmp_path):
    found = diff(record_server(tmp_path, 2), record_server(tmp_path, 30))
    (row,) = found["requests"]
    assert (row["percentile"], row["requests_before"], row["requests_after"]) == (50, 20, 20)
    assert 2 * MS < row["before"] < 30 * MS < row["after"] and row["server"].endswith("/s")
    assert found["causes"] is None and "Without a command" in found["notes"][0]
