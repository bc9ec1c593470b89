"""Workloads that are slow for a known reason, and say how long that reason took: why must name it first."""

import json
import re
import signal
import socket
import subprocess
import sys
import threading
import time
from pathlib import Path

import pytest
from harness import KTAPE, PATIENCE, ROOT, SYS_FUTEX, functions, ktape, run, started, wait_until, workload

SLOW = workload("slow")
host_only = pytest.mark.host_only("the chain and the deadlock show that a guest's events are read alike")


def record(directory, *words, **options):
    """Returns the recording, and the nanoseconds that the workload says its cause took."""
    done = ktape("record", "-o", directory / "trace.ktape", *words, cwd=directory, **options)
    truth = re.search(r"^truth (\d+)$", done.stderr, re.MULTILINE)
    return directory / "trace.ktape", truth and int(truth[1])


def why(recording, *words):
    answer = json.loads(ktape("why", "--json", recording, *words).stdout)
    for subject in answer["subjects"]:
        assert sum(cause["dur"] for cause in subject["causes"]) == subject["dur"]
        assert sum(subject["totals"].values()) == subject["dur"]
    return answer


def causes(recording, *words):
    return why(recording, *words)["subjects"][0]["causes"]


def first_cause(recording, kind, truth, less=0):
    """Returns its chain. A busy machine adds waits for a CPU, which are as true, so they are passed over."""
    subject = why(recording)["subjects"][0]
    cause = next(cause for cause in subject["causes"] if cause["kind"] != "cpu" or kind == "cpu")
    assert cause["kind"] == kind
    # A sandbox's kernel may withhold the switch that ends a wait. The answer then says so of that time.
    less += subject["totals"]["unknown"]
    assert 0.95 * (truth - less) <= cause["dur"] <= 1.05 * truth
    assert not cause["crosses_loss"]
    return cause["chain"]


@pytest.fixture(scope="module")
def chain(tmp_path_factory):
    return record(tmp_path_factory.mktemp("chain"), SLOW, "chain")


def test_a_chain_through_a_pipe_and_a_mutex_ends_at_a_sleep(chain):
    reader, locker, holder = first_cause(chain[0], "timer", chain[1])
    assert (reader["comm"], reader["syscall"], reader["object"][:6]) == ("reader", "read", "pipe:[")
    assert (locker["comm"], locker["syscall"], locker["object"][:2]) == ("locker", "futex", "0x")
    assert (holder["comm"], holder["syscall"]) == ("holder", "clock_nanosleep")
    assert "read_answer" in functions(reader)
    assert "take_lock" in functions(locker)
    assert "nap" in functions(holder)


def test_the_screen_tells_the_chain_and_leaves_out_the_decoy(chain):
    text = ktape("why", chain[0]).stdout
    assert re.search(
        r"reader \(\d+\) [^>]* in read\(pipe:\[\d+\]\), at read_answer < chain < main "
        r"-> locker \(\d+\) [^>]* in futex\(0x\w+\), at take_lock < run_locker "
        r"-> holder \(\d+\) slept \S+ ms in clock_nanosleep, at nap < run_holder",
        " ".join(text.split()),
    )
    # If it dies last, the time that it takes to free the process is on the path.
    assert "timer: decoy" not in text and "run_decoy" not in text
    assert len(text.splitlines()) <= 40
    assert max(map(len, text.splitlines())) <= 100


@host_only
def test_another_thread_time_or_span_can_be_chosen(chain):
    locker = first_cause(chain[0], "timer", chain[1])[1]
    timer = next(cause for cause in causes(chain[0], "--tid", locker["tid"]) if cause["kind"] == "timer")
    assert [step["comm"] for step in timer["chain"]] == ["locker", "holder"]

    slowest, _ = why(chain[0], "--span", "read,openat", "--slowest", 2)["subjects"]
    assert (slowest["event"], slowest["comm"], slowest["object"][:5]) == ("syscall:read", "reader", "pipe:")
    assert slowest["totals"]["timer"] == pytest.approx(chain[1], rel=0.05)

    sleeps = ktape("why", chain[0], "--span", "*sleep", "--tid", timer["chain"][1]["tid"]).stdout
    start = float(re.search(r", at ([\d.]+) ms, took", sleeps)[1])
    (only,) = causes(chain[0], "--from", f"{start + 100:.0f}ms", "--to", f"{start + 150:.0f}ms")
    assert (only["kind"], len(only["chain"])) == ("timer", 3)
    assert only["dur"] == pytest.approx(50e6, abs=1e6)


@host_only
@pytest.mark.parametrize(
    ("words", "status", "message"),
    [
        (["--tid", "2147483647"], 1, "no traced thread 2147483647"),
        (["--from", "1000s"], 1, "is in the recording only from"),
        (["--from", "2s", "--to", "1s"], 2, "--to must come after --from"),
        (["--span", "fsync"], 1, "no event in the recording matches 'fsync'"),
        (["--span", "process:exit"], 1, "has a length"),
        (["--slowest", "2"], 2, "choose them with --span"),
    ],
)
def test_a_question_with_no_answer_says_why(chain, words, status, message):
    done = ktape("why", chain[0], *words, status=status)
    assert message in done.stderr
    assert not done.stdout


@host_only
def test_one_span_selector_that_matches_is_enough(chain):
    answer = why(chain[0], "--span", "fdatasync,futex")
    assert answer["subjects"][0]["event"] == "syscall:futex" and "match no event" in answer["notes"][0]


@host_only
def test_fsync(tmp_path):
    if run("stat", "-fc%T", ROOT).stdout.strip() in ("tmpfs", "ramfs"):
        pytest.skip("the source tree is not on a disk")
    data = ROOT / "build" / f"{tmp_path.name}.data"
    try:
        recording, truth = record(tmp_path, SLOW, "fsync", data)
    finally:
        data.unlink()
    # Its truth is the time in fsync, of which a busy machine makes some a wait for a CPU.
    behind = why(recording)["subjects"][0]["totals"].get("cpu", 0)
    (step,) = first_cause(recording, "disk", truth, less=behind)
    assert (step["syscall"], step["object"]) == ("fsync", str(data))


@host_only
def test_cpu_starvation(tmp_path):
    recording, truth = record(tmp_path, SLOW, "starve")
    (step,) = first_cause(recording, "cpu", truth)
    assert step["behind"]["comm"] != "slow"
    assert step["waits"] > 1


@host_only
def test_a_slow_stage_of_a_pipeline(tmp_path):
    (tmp_path / "quick").symlink_to(SLOW)
    script = f"head -c 10K /dev/zero | {SLOW} stage 40 | ./quick stage 5 2>/dev/null | cat >/dev/null"
    recording, truth = record(tmp_path, "sh", "-c", script)
    steps = first_cause(recording, "running", truth)
    assert (steps[0]["comm"], steps[0]["syscall"]) == ("sh", "wait4")
    assert steps[-1]["command"] == f"{SLOW} stage 40"
    assert "burn" in functions(steps[-1])


@host_only
@pytest.mark.parametrize("events", [[], ["-e", "syscall,process"]])
def test_make_with_one_slow_rule(tmp_path, events):
    rules = f"all: slow a b c d\nslow:\n\t@{SLOW} sleep 700\na b c d:\n\t@sleep 0.05\n"
    (tmp_path / "Makefile").write_text(rules)
    recording, truth = record(tmp_path, *events, "make", "-j3")
    make, rule = first_cause(recording, "timer", truth)
    assert make["object"] == f"child {rule['pid']}"
    assert rule["command"] == f"{SLOW} sleep 700"
    assert any("no sched events" in note for note in why(recording)["notes"]) == bool(events)


@host_only
def test_a_thread_that_polls_is_not_blamed_for_being_joined_last(tmp_path):
    recording, truth = record(tmp_path, SLOW, "poller")
    assert first_cause(recording, "running", truth)[-1]["comm"] == "worker"


@host_only
@pytest.mark.parametrize("parent", [[], ["sh", "-c", '"$@"; true', "sh"]])
def test_a_thread_that_spins_is_not_blamed_for_dying_last(tmp_path, parent):
    recording, truth = record(tmp_path, *parent, SLOW, "spinner")
    assert first_cause(recording, "timer", truth)[-1]["comm"] == "slow"


@host_only
def test_samples_that_are_spread_thin_give_their_common_callers(tmp_path):
    recording, truth = record(tmp_path, SLOW, "spread")
    (step,) = first_cause(recording, "running", truth)
    assert step["stack_share"] <= 0.25
    assert step["common_share"] > 0.5
    assert step["common_callers"][0]["function"] == "burn_below"
    assert "mostly below burn_below" in " ".join(ktape("why", recording).stdout.split())


@host_only
def test_a_chain_crosses_a_loopback_socket(tmp_path):
    recording, truth = record(tmp_path, SLOW, "loopback")
    client, server = first_cause(recording, "timer", truth)
    assert client["object"].startswith("TCP:[127.0.0.1:")
    assert server["comm"] == "server"


POLLING_CLIENT = """
import select, socket, sys
peer = socket.create_connection(("127.0.0.1", int(sys.argv[1])))
while not select.select([peer], [], [], 0.1)[0]:
    print(end=".", flush=True)
    if sys.argv[2] == "timer":
        peer.send(b"again")
peer.recv(99)
"""


@host_only
@pytest.mark.parametrize("kind", ["network", "timer"])
def test_polls_that_time_out_wait_for_the_peer_unless_they_ask_again(tmp_path, kind):
    def answer_late(server):
        with server.accept()[0] as peer:
            time.sleep(0.65)
            peer.send(b"answer")
            while peer.recv(99):
                pass

    with socket.create_server(("127.0.0.1", 0)) as server:
        threading.Thread(target=answer_late, args=[server], daemon=True).start()
        client = [sys.executable, "-S", "-c", POLLING_CLIENT, server.getsockname()[1], kind]
        recording, _ = record(tmp_path, *client)
    totals = why(recording)["subjects"][0]["totals"]
    assert totals[kind] > 0.75 * (totals["network"] + totals["timer"])
    (step,) = next(cause for cause in causes(recording) if cause["kind"] == kind)["chain"]
    assert step["object"].startswith("TCP:[127.0.0.1:")
    assert step["waits"] > 1


@host_only
def test_a_task_outside_the_recording_is_named(tmp_path):
    ready = tmp_path / "ready"
    script = f"until [ -e {ready} ]; do sleep 0.02; done; sleep 0.5; echo"
    with started("dash", "-c", script, stdout=subprocess.PIPE) as writer:
        recording, _ = record(tmp_path, "sh", "-c", ": >ready; read line", stdin=writer.stdout)
    (step,) = next(cause for cause in causes(recording) if cause["kind"] == "outside")["chain"]
    assert (step["woken_by"]["comm"], step["woken_by"]["pid"]) == ("dash", writer.pid)
    assert step["dur"] > 0.45e9


def blocked_futexes(pid):
    """The futex that each thread waits on, by the kernel's own account."""
    calls = {
        int(task.name): (task / "syscall").read_text().split() for task in Path(f"/proc/{pid}/task").iterdir()
    }
    return {tid: words[1] for tid, words in calls.items() if words[0] == SYS_FUTEX}


@pytest.mark.arm64
def test_a_deadlock_shows_each_threads_futex_and_stack(tmp_path):
    recording = tmp_path / "trace.ktape"
    with started(SLOW, "deadlock", stdout=subprocess.PIPE) as target:
        first, second = target.stdout.readline().split()
        wait_until(lambda: {first, second} < set(blocked_futexes(target.pid).values()))
        with started(KTAPE, "record", "-o", recording, "-p", target.pid) as recorder:
            wait_until(lambda: "futex" in ktape("show", recording, status=None).stdout)
            recorder.send_signal(signal.SIGINT)
            assert recorder.wait(PATIENCE) == 0
        futexes = blocked_futexes(target.pid)
    answer = why(recording)
    (subject,) = answer["subjects"]
    assert subject["causes"][0]["kind"] == "unfinished"
    assert subject["causes"][0]["dur"] == pytest.approx(subject["dur"], rel=0.05)
    assert {thread["tid"]: thread["object"] for thread in answer["stuck"]} == futexes
    stuck = {thread["comm"]: thread for thread in answer["stuck"]}
    assert "deadlock" in functions(stuck["slow"])
    text = " ".join(ktape("why", recording).stdout.split())
    for name, mutex in (("forwards", second), ("backwards", first)):
        assert stuck[name]["object"] == mutex
        assert re.search(rf"{name} [^<]* in futex\({mutex}\), at take_lock < lock_{name}", text)
    (cycle,) = answer["deadlocks"]
    assert {step["comm"]: (step["holds"], step["object"], step["held_by"]["comm"]) for step in cycle} == {
        "forwards": (first, second, "backwards"),
        "backwards": (second, first, "forwards"),
    }
    assert f"holds mutex {first} and waits for {second}, which backwards" in text


@host_only
@pytest.mark.parametrize("mode", ["timed", "signalled"])
def test_waits_that_timeouts_or_signals_part_are_one_wait_for_the_holder(tmp_path, mode):
    recording, _ = record(tmp_path, SLOW, mode)
    timers = [cause for cause in causes(recording) if cause["kind"] == "timer"]
    (waiter, holder), *own = (cause["chain"] for cause in timers)
    assert not own
    assert (holder["comm"], holder["syscall"]) == ("holder", "clock_nanosleep")
    assert (waiter["syscall"], waiter["waits"]) == ("futex", 1)


GIL = """
import threading, time
def crunch():
    while True:
        sum(range(2000))
def handler():
    for _ in range(60):
        time.sleep(0.0001)
threading.Thread(target=crunch, daemon=True).start()
handler()
"""


@host_only
def test_the_holder_of_the_gil_is_named(tmp_path):
    recording, _ = record(tmp_path, sys.executable, "-S", "-c", GIL)
    waiter, holder = next(cause for cause in causes(recording) if cause["kind"] != "cpu")["chain"]
    assert waiter["label"] == "gil"
    assert "crunch" in functions(holder)
    assert "holding the GIL" in ktape("why", recording).stdout


@host_only
def test_alike_counts_threads_and_keeps_other_stacks_apart(tmp_path):
    script = f"for i in 1 2 3 4 5; do {SLOW} sleep 30; done; {SLOW} spinner"
    recording, _ = record(tmp_path, "sh", "-c", script)
    sleeps = [cause for cause in causes(recording) if cause["kind"] == "timer"]
    assert sorted(cause["alike"] for cause in sleeps) == [1, 5]


@host_only
def test_a_probes_span_is_headed_by_its_fields(tmp_path):
    events = f"sched,wait,syscall,uprobe:{SLOW}:nap(ms=arg0)"
    recording, _ = record(tmp_path, "-e", events, SLOW, "sleep", 50)
    assert "nap(ms: 50) in slow" in ktape("why", recording, "--span", "uprobe").stdout


def test_half_a_recording_is_said_to_be_cut(tmp_path):
    script = f"for i in 1 2 3 4 5 6; do {SLOW} sleep 300; done"
    recording, _ = record(tmp_path, "sh", "-c", script)
    assert not why(recording)["cut"]
    recording.write_bytes(recording.read_bytes()[:-200])
    answer = why(recording)
    assert answer["cut"]
    assert not answer["stuck"]
    assert not answer["subjects"][0]["totals"]["unfinished"]


@pytest.mark.guest_only("it traces the whole machine")
def test_the_whole_machine_adds_no_bystander_to_the_chain(tmp_path):
    recording, truth = record(tmp_path, "-a", SLOW, "chain")
    assert [step["comm"] for step in first_cause(recording, "timer", truth)] == ["reader", "locker", "holder"]
    assert "kthreadd" in ktape("report", recording, "--limit", 1000).stdout
