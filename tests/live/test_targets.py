"""What is recorded of a narrow target, and what survives floods and CPUs that come and go."""

import os
import signal
import socket
import subprocess
import time
from pathlib import Path

import pytest
from harness import KTAPE, ktape, named, run, show, started, wait_until, workload
from provoke import ROUNDS, Provoked, column, provoke

GROUPS = "sched,irq,timer,memory,block,net,socket,ipc,process"
# It binds a port, and sleeps until it is sent five datagrams.
SERVER = """
import socket
server = socket.socket(type=socket.SOCK_DGRAM)
server.bind(("127.0.0.1", 0))
print(server.getsockname()[1], flush=True)
for _ in range(5):
    server.recv(2000)
"""


def recording_has_begun(path):
    return path.exists() and path.stat().st_size


def is_asleep(pid):
    return Path(f"/proc/{pid}/wchan").read_text() != "0"


@pytest.mark.host_only("the cgroup's test covers the guests")
def test_a_running_process_among_others(tmp_path):
    path = tmp_path / "trace.ktape"
    with started("/usr/bin/python3", "-c", SERVER, stdout=subprocess.PIPE) as server:
        port = int(server.stdout.readline())
        wait_until(lambda: is_asleep(server.pid))
        with started(KTAPE, "record", "-e", GROUPS, "-o", path, "-p", server.pid) as recorder:
            wait_until(lambda: recording_has_begun(path))
            run(workload("provoke"), "timers", "faults", "udp", "tcp=4", "unix", "ipc")
            with socket.socket(type=socket.SOCK_DGRAM) as client:
                for _ in range(ROUNDS):
                    wait_until(lambda: is_asleep(server.pid))
                    client.sendto(bytes(900), ("127.0.0.1", port))
            assert recorder.wait() == 0
    seen = Provoked(show(path), "")
    (state,) = seen.named("sched:state")
    assert (state["pid"], state["args"]) == (
        server.pid,
        {"state": "S", "parent_pid": os.getpid(), "running": False},
    )
    assert column(seen.named("net:receive", "net:transmit", "net:tcp_state"), "length") == [942] * ROUNDS
    assert column(seen.named("socket:receive", "socket:send", "socket:create"), "size") == [900] * ROUNDS
    check_only_about(seen, {server.pid})


def check_only_about(seen, pids):
    for event in seen.events:
        others = [event["args"].get(name) for name in ("next_pid", "target_pid", "owner_pid")]
        if not event["event"].startswith(("net:", "lost")):
            assert pids & {event["pid"], *others}, event


@pytest.mark.host_only("the cgroup's test covers the guests")
def test_an_outside_waker_is_named(tmp_path):
    command = [KTAPE, "record", "-e", "sched", "sh", "-c", "echo $$; read line"]
    with started(*command, cwd=tmp_path, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as recorder:
        shell = int(recorder.stdout.readline())
        wait_until(lambda: is_asleep(shell))
        recorder.communicate("\n")
    seen = Provoked(show(tmp_path / "trace.ktape"), "")
    (waking,) = seen.named("sched:waking", target_pid=shell, prev_state="S")
    assert (waking["pid"], waking["comm"] + "\n") == (os.getpid(), Path("/proc/self/comm").read_text())
    assert [event["pid"] for event in seen.named("sched:state")] == [shell]
    check_only_about(seen, {shell})


@pytest.mark.host_only("is the same on every kernel")
def test_ids_in_a_pid_namespace(tmp_path):
    command = [KTAPE, "record", "-e", "sched", "--", "/usr/bin/python3", "-c"]
    code = """import threading, time
thread = threading.Thread(target=time.sleep, args=[0.01])
thread.start()
thread.join()
time.sleep(0.05)
print(threading.get_native_id(), thread.native_id)"""
    done = run("unshare", "--pid", "--fork", *command, code, cwd=tmp_path)
    switches = named(show(tmp_path / "trace.ktape"), "sched:switch")
    ended = {event["tid"] for event in switches if event["args"]["prev_state"] in "XZ" and event["pid"]}
    assert ended == set(map(int, done.stdout.split()))
    assert all(event["tid"] == 0 for event in switches if event["comm"].startswith("swapper/"))


@pytest.mark.guest_only("mounts and changes cgroups")
def test_a_cgroup(tmp_path):
    root = tmp_path / "cgroups"
    root.mkdir()
    run("mount", "-t", "cgroup2", "none", root)
    (root / "cgroup.subtree_control").write_text("+pids")
    (root / "traced/below").mkdir(parents=True)
    script = """steps="timers udp tcp=4 unix ipc"
        "$0" $steps >/dev/null
        echo $$ >cgroups/traced/below/cgroup.procs
        echo shell pid $$
        exec "$0" $steps"""
    try:
        options = ["--cgroup", root / "traced", "-e", GROUPS + ",tp:syscalls:sys_enter_msgget"]
        seen = provoke(tmp_path, options, [], around=["sh", "-c", script])
    finally:
        run("umount", root)
    check_only_about(
        seen, {pid for (_, name), pids in seen.told.items() if name in ("pid", "receiver") for pid in pids}
    )
    assert (
        len(seen.named("timer:itimer_expire"))
        == len(seen.named("timer:expire", function="process_timeout"))
        == ROUNDS
    )
    assert len(seen.named("net:receive", transport="IPPROTO_UDP")) == ROUNDS
    assert len(seen.named("net:tcp_state")) == 12
    assert len(seen.named("ipc:msg_create")) == 2
    assert [event["comm"] for event in seen.named("tp:syscalls:sys_enter_msgget")] == ["ipc"] * 4


@pytest.mark.host_only("is the same on every kernel")
def test_a_bad_cgroup(tmp_path):
    done = ktape("record", "--cgroup", tmp_path, cwd=tmp_path, status=1)
    assert "is no cgroup of version 2" in done.stderr
    assert not list(tmp_path.iterdir())


@pytest.mark.guest_only("takes a CPU offline")
def test_cpus_come_and_go(tmp_path):
    online = Path("/sys/devices/system/cpu/cpu1/online")
    path, exec_event = tmp_path / "trace.ktape", "tp:sched:sched_process_exec"

    def lost_since(ns):
        return any(lost["ts"] + lost["dur"] > ns for lost in named(show(path, "-e", exec_event), "lost"))

    online.write_text("0")
    try:
        with started(
            KTAPE, "record", "-a", "-e", f"sched:s*,irq:softirq,{exec_event}", "-o", path
        ) as recorder:
            wait_until(lambda: recording_has_begun(path))
            for _ in range(2):
                online.write_text("0")
                offline_ns = time.monotonic_ns()
                online.write_text("1")
                wait_until(lambda ns=offline_ns: lost_since(ns))
                run("taskset", "-c", "1", "/bin/false", status=1)
            recorder.send_signal(signal.SIGINT)
            assert recorder.wait() == 0
    finally:
        online.write_text("1")
    seen = Provoked(show(path), "")
    assert {event["cpu"] for event in seen.named("sched:state", running=True)} == {0}
    execs = seen.named(exec_event, filename="/bin/false")
    assert [event["cpu"] for event in execs] == [1, 1], (execs, seen.named("lost"))
    # A quick parent has reaped it by its last switch.
    last = [e for e in seen.named("sched:switch") if e["args"]["prev_state"] in "ZX" and e["comm"] == "false"]
    assert [event["cpu"] for event in last] == [1, 1], last
    assert set(column(seen.named("lost"), "source", "count", "cause")) == {("tp", None, "cpu_hotplug")}


@pytest.mark.host_only("needs a fast flood")
def test_a_flood_in_one_group_costs_the_others_nothing(tmp_path):
    rounds = 20000
    script = f'kill -STOP $PPID; {workload("storm")} ping {rounds} >&2; "$0" "$@"; kill -CONT $PPID'
    options = ["--buffer-size", "64K", "-e", "sched:switch,ipc,socket,tp:syscalls:sys_enter_write"]
    seen = provoke(tmp_path, options, ["unix", "ipc"], around=["sh", "-c", script])
    lost = {source: 0 for source in column(seen.named("lost"), "source")}
    for source, count in column(seen.named("lost"), "source", "count"):
        lost[source] += count
    assert set(lost) == {"sched", "tp"}
    assert set(column(seen.named("lost"), "cause")) == {"buffer_full"}
    assert lost["sched"] + len(seen.named("sched:switch")) >= 2 * rounds
    # The rest are the workloads' own printing.
    assert 0 < lost["tp"] + len(seen.named("tp:syscalls:sys_enter_write")) - 2 * rounds < 50
    assert len(seen.named("socket:send")) == 6
    assert len(seen.named("ipc:msg_create")) == 2


@pytest.mark.host_only("needs a fast flood")
def test_a_flood_of_signals_costs_processes_nothing(tmp_path):
    rounds = 5000
    flood = f"trap '' USR1; for ((i = 0; i < {rounds}; i++)); do kill -USR1 $$; done"
    script = f"kill -STOP $PPID; {flood}; /bin/false; kill -CONT $PPID"
    seen = provoke(
        tmp_path, ["--buffer-size", "64K", "-e", "process,signal"], [], around=["bash", "-c", script]
    )
    assert set(column(seen.named("lost"), "source")) == {"signal"}
    assert sum(column(seen.named("lost"), "count")) + len(seen.named("signal:send", sig="SIGUSR1")) >= rounds
    assert len(seen.named("process:exec", filename="/bin/false")) == 1


@pytest.mark.host_only("is the same on every kernel")
def test_a_duration_limit_ends_the_trace_and_not_the_target(tmp_path):
    with started("sleep", "1000") as target:
        start = time.monotonic()
        ktape("record", "-e", "sched", "--duration-limit", "0.3", "-p", target.pid, cwd=tmp_path)
        assert time.monotonic() - start >= 0.3
        assert target.poll() is None
    assert [event["pid"] for event in named(show(tmp_path / "trace.ktape"), "sched:state")] == [target.pid]
