"""The ptrace back end, as an ordinary user meets it. The tests of syscalls also run on it, by `backend`."""

import os
import re
import shutil
import signal
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

import pytest
from harness import (
    GUEST,
    KTAPE,
    PATIENCE,
    PIPES,
    named,
    parse,
    run,
    show,
    started,
    trace,
    wait_until,
    workload,
)
from machine import runs_compat_programs

pytestmark = pytest.mark.without_bpf
NOBODY = ["setpriv", "--reuid=65534", "--regid=65534", "--clear-groups"]
# Opens a file for each line that it reads, and says whether that worked.
OPENER = ["sh", "-c", "echo $$; while read line; do true </etc/passwd && echo opened || echo failed; done"]


def setting(name, default):
    path = Path("/proc/sys/kernel", name)
    return int(path.read_text()) if path.exists() else default


may_attach = pytest.mark.skipif(setting("yama/ptrace_scope", 0) > 0, reason="Yama forbids attaching")


@pytest.fixture
def perf_events():
    """Allows a user their own, in a guest."""
    before, path = setting("perf_event_paranoid", 3), Path("/proc/sys/kernel/perf_event_paranoid")
    if not GUEST and before > 2:
        pytest.skip("perf events need root here")
    if GUEST:
        path.write_text("2")
    yield
    if GUEST:
        path.write_text(str(before))


@pytest.fixture(scope="module")
def user_ktape():
    """The words that run ktape with no privilege."""
    with tempfile.TemporaryDirectory() as directory:
        Path(directory).chmod(0o755)
        yield [*NOBODY, shutil.copy(KTAPE, directory)]


@pytest.fixture
def home(monkeypatch):
    """The working directory, which that user can write."""
    with tempfile.TemporaryDirectory() as directory:
        Path(directory).chmod(0o777)
        monkeypatch.chdir(directory)
        yield Path(directory)


def status(pid, label):
    return re.search(rf"^{label}:\s*(\S+)", Path(f"/proc/{pid}/status").read_text(), re.MULTILINE)[1]


def opens(process):
    process.stdin.write("\n")
    process.stdin.flush()
    return process.stdout.readline() == "opened\n"


@pytest.mark.every_kernel
@pytest.mark.arm64
def test_an_ordinary_user_gets_names_stacks_and_one_note(user_ktape, home):
    done = run(
        *user_ktape, "trace", "--json", "-k", "-e", "openat", "sh", "-c", "cat /etc/passwd; exit 3", status=3
    )
    events = parse(done.stderr)
    (note,) = named(events, "note")
    assert re.search("by ptrace.*each chosen call.*sudo", str(note["args"]))
    (call,) = [call for call in named(events, "syscall:openat") if call.get("ret_path") == "/etc/passwd"]
    assert call["comm"] == "cat" and "__libc_start_main" in str(call["stack"])


def test_recordings_and_counts_agree_with_strace(user_ktape, home):
    command = ["sh", "-c", "ls -l /etc | sort >/dev/null"]
    run(*NOBODY, "strace", "-f", "-e", "openat", "-o", "log", *command)
    expected = (home / "log").read_text().count("openat(")
    run(*user_ktape, "record", *command)
    assert len(named(parse(run(*user_ktape, "show", "--json").stdout), "syscall:openat")) == expected
    rows = parse(run(*user_ktape, "count", "--json", "-e", "openat", *command).stdout)
    assert [row["count"] for row in rows if "count" in row] == [expected]


def test_nothing_is_lost_to_a_reader_that_stalls():
    command = [
        KTAPE,
        "strace",
        "--backend",
        "ptrace",
        "-s",
        "4096",
        "-e",
        "write",
        "-o",
        "|sleep 1; grep -c ^write",
    ]
    done = run(*command, "dd", "if=/dev/zero", "of=/dev/null", "bs=4096", "count=5000", "status=none")
    assert done.stdout == "5000\n"


@pytest.mark.parametrize("ending", [signal.SIGKILL, signal.SIGTERM])
@pytest.mark.parametrize(("calls", "mode"), [("openat", "2"), ("syscall", "0")], ids=["filter", "none"])
def test_the_command_outlives_ktape(calls, mode, ending, user_ktape, home):
    if status("self", "Seccomp") != "0":
        pytest.skip("under another seccomp filter ktape installs none")
    with started(*user_ktape, "trace", "-o", "log", "-e", calls, *OPENER, **PIPES) as tracer:
        pid = int(tracer.stdout.readline())
        helper = status(pid, "TracerPid")
        assert opens(tracer) and status(pid, "Seccomp") == mode
        tracer.send_signal(ending)
        tracer.wait(PATIENCE)
        wait_until(lambda: status(pid, "TracerPid") == (helper if mode == "2" else "0"))
        assert all(opens(tracer) for _ in range(100))
        tracer.stdin.close()
        assert tracer.stdout.read() == ""

    def has_ended():
        try:
            return status(helper, "State") == "Z"
        except (FileNotFoundError, ProcessLookupError):
            return True

    wait_until(has_ended)


@pytest.mark.host_only("a hundred programs are slow to start under emulation")
@pytest.mark.parametrize("calls", ["getppid", "syscall"], ids=["filter", "none"])
def test_many_threads_and_their_vforks_are_all_seen(calls, tmp_path):
    words = ["--backend", "ptrace", "-e", f"{calls},process", workload("tasks"), "swarm"]
    events, _ = trace(tmp_path, *words)
    by_thread = Counter(call["tid"] for call in named(events, "syscall:getppid"))
    assert Counter(by_thread.values()) == {20: 100, 1: 100}
    assert {fork["args"]["child_tid"] for fork in named(events, "process:fork")} == set(by_thread)
    assert len(named(events, "process:exit")) == 201


@pytest.mark.parametrize("calls", ["getppid,execve", "syscall"], ids=["filter", "none"])
def test_a_thread_replaces_a_leader_that_is_busy(calls, tmp_path):
    words = ["--backend", "ptrace", "-e", f"{calls},process", workload("tasks"), "relay", 30]
    events, _ = trace(tmp_path, *words)
    calls, execs = named(events, "syscall:execve")[1:], named(events, "process:exec")[1:]
    assert [(call["args"]["argv"][2], call["ret"]) for call in calls] == [(str(29 - i), 0) for i in range(30)]
    assert [call["tid"] for call in calls] == [event["args"]["old_tid"] for event in execs]


# Calls fstat on sockets of each kind, and prints what their ends are.
SOCKETS = """
import os, socket as s
def tell(sock, text):
    os.fstat(sock.fileno())
    print(text)
def ends(sock):
    return "%s:%d->%s:%d" % (*sock.getsockname(), *sock.getpeername())
server = s.create_server(("127.0.0.1", 0))
tell(server, "TCP:[127.0.0.1:%d]" % server.getsockname()[1])
client = s.create_connection(server.getsockname())
for sock in client, server.accept()[0], client:
    tell(sock, f"TCP:[{ends(sock)}]")
datagrams = s.socket(s.AF_INET, s.SOCK_DGRAM)
datagrams.connect(server.getsockname())
tell(datagrams, f"UDP:[{ends(datagrams)}]")
route = s.socket(s.AF_NETLINK, s.SOCK_RAW)
route.bind((0, 0))
tell(route, f"NETLINK:[ROUTE:{route.getsockname()[0]}]")
one, other = s.socketpair()
one.bind("named")
inodes = [os.stat(f"/proc/self/fd/{sock.fileno()}").st_ino for sock in (one, other)]
tell(one, 'UNIX-STREAM:[%d->%d,"named"]' % tuple(inodes))
"""


@pytest.mark.host_only("python is slow to start under emulation")
def test_a_container_gets_calls_and_endpoints(home):
    """Even as root. Its filter refuses BPF, perf events and copies of descriptors."""
    done = run(workload("contained"), KTAPE, "record", sys.executable, "-c", SOCKETS)
    assert "by ptrace" in done.stderr and "no CPU samples" in done.stderr
    calls = named(show("trace.ktape"), "syscall:fstat", "syscall:newfstatat")
    found = [text for call in calls for name, text in call["args"].items() if name.endswith("_socket")]
    assert found == done.stdout.splitlines()


def test_calls_that_the_targets_own_filter_refuses_are_seen(home):
    run(KTAPE, "strace", "--backend", "ptrace", "-f", "-e", "mkdirat", "-o", "log", workload("every_call"))
    assert (home / "log").read_text().count("EDOM") == 1 + runs_compat_programs()


@may_attach
def test_attaching_and_detaching_leave_a_stopped_job_stopped(user_ktape, home):
    log = home / "log"
    with started(*NOBODY, *OPENER, **PIPES) as target:
        target.stdout.readline()
        with started(*user_ktape, "strace", "-y", "-o", log, "-p", target.pid) as tracer:
            wait_until(lambda: log.exists() and "read(0<pipe:" in log.read_text())
            assert opens(target)
            target.send_signal(signal.SIGSTOP)
            wait_until(lambda: "stopped by SIGSTOP" in log.read_text())
            tracer.send_signal(signal.SIGINT)
            tracer.wait(PATIENCE)
        assert "= 3</etc/passwd>" in log.read_text()
        wait_until(lambda: (status(target.pid, "State"), status(target.pid, "TracerPid")) == ("T", "0"))
        target.send_signal(signal.SIGCONT)
        assert opens(target)


@may_attach
def test_a_descendant_that_is_refused_is_left_out(user_ktape, home):
    log = home / "log"
    parent = ["sh", "-c", f'exec 3<&0; cat <&3 & echo $!; exec {" ".join(NOBODY)} sh -c "echo; read line"']
    with started(*parent, **PIPES) as target:
        child = int(target.stdout.readline())
        target.stdout.readline()
        with started(*user_ktape, "trace", "-o", log, "-p", target.pid):
            wait_until(lambda: log.exists() and "read(fd: 0<pipe:" in log.read_text())
    assert f"left out: cannot attach to {child}: it belongs to another user" in log.read_text()


def test_it_does_not_attach_to_itself():
    done = run("sh", "-c", 'exec "$0" trace --backend ptrace -p $$', KTAPE, status=1)
    assert "no running process" in done.stderr


@pytest.mark.parametrize(
    "flags",
    [
        "-e inject=chdir:error=ENOSPC",
        "-f -e inject=chdir:error=enoent:when=2..5+2",
        "-e fault=chdir:when=3+",
        "-e inject=chdir:retval=7:when=2",
        "-f -e inject=chdir:signal=SIGWINCH:when=4",
        "-e inject=chdir:delay_exit=1000:when=1+4",
        "-P /usr -e fault=chdir:when=2",
        "-e inject=chdir:retval=0:syscall=getpid:when=2+",
        "-e inject=chdir:poke_enter=@arg1=2f6e6f00:when=3",
        "-e inject=chdir:poke_exit=@arg1=2f6e6f00:error=EIO:when=6",
    ],
)
@pytest.mark.arm64
def test_injection_means_what_it_does_in_strace(flags, home):
    script = "for d in /etc /usr /etc /usr /etc /usr; do cd $d 2>/dev/null; echo $?; done"

    def outcome(*tracer):
        done = run(*tracer, "-e", "chdir", "-o", "log", *flags.split(), "sh", "-c", script)
        return done.stdout, re.sub(r"^\d+ +", "", (home / "log").read_text(), flags=re.MULTILINE)

    theirs = outcome("strace")
    assert re.search("INJECTED|DELAYED|SIGWINCH", theirs[1])
    assert outcome(KTAPE, "strace") == theirs


def test_a_delay_holds_the_call_up(home):
    run(KTAPE, "strace", "-T", "-o", "log", "-e", "inject=chdir:delay_enter=120ms", "sh", "-c", "cd /")
    assert float(re.search(r"DELAYED\) <(.*)>", (home / "log").read_text())[1]) >= 0.12


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("trace -a", "-a needs the BPF back end.*sudo"),
        ("trace -e block true", "block needs the BPF back end.*sudo"),
        ("trace -e opnat true", "did you mean openat"),
        (f"trace -p {os.getpid()}", "belongs to another user"),
        ("trace --backend perf true", "takes bpf or ptrace"),
    ],
    ids=["all", "group", "typo", "other user", "name"],
)
def test_a_refusal_names_its_cause(words, cause, user_ktape, home):
    done = run(*user_ktape, *words.split(), status=None)
    assert done.returncode and re.search(cause, done.stderr) and done.stderr.count("\n") == 1


def test_a_set_uid_program_is_explained(user_ktape, home):
    program = Path(shutil.copy("/bin/true", home))
    program.chmod(0o4755)
    assert "set-uid" in run(*user_ktape, "trace", "-e", "process", program).stderr


@pytest.mark.guest_only("changes Yama's setting")
def test_yama_allows_a_command_and_its_refusal_is_explained(user_ktape, home):
    scope = Path("/proc/sys/kernel/yama/ptrace_scope")
    if not scope.exists():
        pytest.skip("this kernel has no Yama")
    before = scope.read_text()
    scope.write_text("1")
    try:
        assert '"/etc/passwd"' in run(*user_ktape, "strace", "cat", "/etc/passwd").stderr
        with started(*NOBODY, *OPENER, **PIPES) as target:
            target.stdout.readline()
            assert "Yama" in run(*user_ktape, "strace", "-p", target.pid, status=1).stderr
    finally:
        scope.write_text(before)


# Each level calls the next through C, and so takes some of the machine's stack.
SPIN = """
import sys, time
def descend(depth):
    if depth:
        return list(map(descend, [depth - 1]))
    while time.process_time() < 0.4:
        sum(range(100000))
descend(int(sys.argv[1]))
"""


@pytest.mark.usefixtures("perf_events")
@pytest.mark.host_only("python is slow to start under emulation")
@pytest.mark.parametrize(("depth", "whole"), [(0, True), (400, False)], ids=["shallow", "deep"])
def test_samples_reach_the_root_or_are_marked_as_cut(depth, whole, user_ktape, home):
    run(
        *user_ktape,
        "profile",
        "-o",
        "trace.ktape",
        "sh",
        "-c",
        '"$@"; true',
        "sh",
        sys.executable,
        "-c",
        SPIN,
        depth,
    )
    samples = named(parse(run(KTAPE, "show", "--json").stdout), "cpu:sample")
    inside = [s for s in samples if str(s["stack"]).count("_PyEval_EvalFrameDefault") > min(depth, 20)]
    assert len(inside) > 10
    assert {("Py_BytesMain" in str(s["stack"]), "stack" in s.get("cut", [])) for s in inside} == {
        (whole, not whole)
    }


@pytest.mark.usefixtures("perf_events")
def test_why_follows_children_and_says_what_it_lacks(user_ktape, home):
    run(*user_ktape, "record", "sh", "-c", "sleep 0.5; true")
    (answer,) = parse(run(KTAPE, "why", "--json").stdout)
    (timer,) = [cause for cause in answer["subjects"][0]["causes"] if cause["kind"] == "timer"]
    assert [(step["comm"], step["syscall"]) for step in timer["chain"]] == [
        ("sh", "wait4"),
        ("sleep", "clock_nanosleep"),
    ]
    assert any("no wake-ups" in note for note in answer["notes"])
    assert not any(cause["chain"][-1].get("behind") for cause in answer["subjects"][0]["causes"])


@pytest.mark.usefixtures("perf_events")
def test_a_call_leaves_its_threads_states_known_and_a_fork_comes_first(user_ktape, home):
    run(*user_ktape, "record", "sh", "-c", "for i in 1 2 3 4 5; do /bin/true; done")
    events = show("trace.ktape")
    born = {fork["args"]["child_tid"]: fork["ts"] for fork in named(events, "process:fork")}
    assert len(born) == 5 and all(event["ts"] >= born.get(event.get("tid"), 0) for event in events)
    query = "SELECT tid, count(*) AS n FROM thread_states WHERE state = 'unknown' GROUP BY tid"
    # Only the time before a thread's first switch.
    assert all(row["n"] == 1 for row in parse(run(KTAPE, "sql", "--json", query).stdout))


@pytest.mark.usefixtures("perf_events")
def test_samples_that_are_lost_at_the_very_end_are_told_of(user_ktape, home):
    """No later record fits in the ring to announce them."""
    spin = "i=0; while [ $((i += 1)) -lt 100000 ]; do :; done"
    script = f"echo; read line; {spin}; echo spun; read line"
    words = ["record", "-e", "cpu", "-F", 999, "--buffer-size", "256K", "sh", "-c", script]
    with started(*user_ktape, *words, **PIPES) as tracer:
        tracer.stdout.readline()
        tracer.send_signal(signal.SIGSTOP)
        wait_until(lambda: status(tracer.pid, "State") == "T")
        print(file=tracer.stdin, flush=True)
        assert tracer.stdout.readline() == "spun\n"
        tracer.send_signal(signal.SIGTERM)
        tracer.send_signal(signal.SIGCONT)
        tracer.wait(PATIENCE)
    assert "buffer_full" in [event["args"]["cause"] for event in named(show("trace.ktape"), "lost")]


@pytest.mark.usefixtures("perf_events")
def test_every_cpu_gets_a_ring_where_little_memory_may_be_locked(user_ktape, home):
    run("prlimit", "--memlock=65536", *user_ktape, "record", "-e", "cpu,sched:switch", "sleep", "0.01")
    assert named(show("trace.ktape"), "sched:switch")


@pytest.mark.usefixtures("perf_events")
def test_switches_are_on_the_clock_of_a_time_namespace(home):
    before_ns = time.monotonic_ns() + 1000 * 10**9
    shifted = ["unshare", "-T", "--monotonic", 1000, "--fork"]
    run(*shifted, KTAPE, "record", "--backend", "ptrace", "-e", "sched:switch", "sleep", "0.1")
    after_ns = time.monotonic_ns() + 1000 * 10**9
    switches = named(show("trace.ktape"), "sched:switch")
    assert switches and all(before_ns < event["ts"] < after_ns for event in switches)
