"""Eight threads preempt each other on one CPU. Each kind of source must give every event, with its values."""

import collections

import pytest
from harness import ACCESS, functions, ktape, named, run, show, workload
from provoke import PAGE, column, needs_every_switch

THREADS, NAP_EVERY, NAP_NS, PAGES_AT = 8, 25, 1_500_000, 0x10000000
ROUNDS = 50  # all of their stacks fit in the ring at once
BLOCK = 4096
NAPS = ROUNDS // NAP_EVERY
CROWD = workload("crowd")
pytestmark = pytest.mark.every_kernel


class Member:
    def __init__(self, number, tid, events):
        self.number, self.tid, self.events = number, tid, events
        self.text = chr(ord("a") + number) * 200
        self.stamps = list(range(number * ROUNDS, (number + 1) * ROUNDS))

    def named(self, *names, **args):
        return [event for event in named(self.events, *names) if args.items() <= event["args"].items()]


def crowd(directory, selectors, steps, *options, skipped=None):
    """Returns the members, and all events. Only the source `skipped` may lose any, and only by skips."""
    done = ktape("record", *options, "-e", selectors, CROWD, ROUNDS, *steps.split(), cwd=directory)
    events = show(directory / "trace.ktape")
    assert set(column(named(events, "lost"), "source", "cause")) <= {(skipped, "program_skipped")}
    assert "--buffer-size" not in done.stderr
    by_tid = collections.defaultdict(list)
    for event in events:
        by_tid[event.get("tid")].append(event)
    ids = [[int(word) for word in line.split()] for line in done.stdout.splitlines()]
    assert len(ids) == THREADS
    return [Member(number, tid, by_tid[tid]) for number, tid in ids], events


def check_calls(member):
    seeks = member.named("syscall:lseek")
    assert column(seeks, "offset") == [seek["ret"] for seek in seeks] == member.stamps
    assert set(column(seeks, "fd_path")) == {f"/memfd:{member.text[:4]}"}
    assert column(member.named(f"syscall:{ACCESS}"), "filename") == [member.text] * ROUNDS
    assert [nap["dur"] >= NAP_NS for nap in member.named("syscall:clock_nanosleep")] == [True] * NAPS
    assert not [event for event in member.events if "dur" in event.get("cut", [])]


def check_probes(member):
    expected = [(stamp, member.text) for stamp in member.stamps]
    calls = member.named("uprobe:probed")
    assert column(member.named("usdt:crowd:hit"), "value", "text") == expected
    assert column(calls, "value", "text") == expected
    assert [call["ret"] for call in calls] == [3 * stamp for stamp in member.stamps]


PROBES = f"usdt:{CROWD}:crowd:hit(value=arg0,text=str(arg1)),uprobe:{CROWD}:probed(value=arg0,text=str(arg1))"


@pytest.mark.arm64
def test_the_usual_recording_with_probes(tmp_path):
    members, events = crowd(
        tmp_path, f"syscall,process,signal,sched,wait,cpu,{PROBES}", "call probe signal fork"
    )
    exits = {event["pid"]: event["args"]["code"] for event in named(events, "process:exit")}
    for member in members:
        check_calls(member)
        check_probes(member)
        children = column(member.named("process:fork"), "child_pid")
        assert [exits[child] for child in children] == [member.number] * NAPS
        assert column(member.named("process:wait"), "for_pid") == children
        assert len(member.named("signal:send", sig="SIGUSR1", target_tid=member.tid)) == ROUNDS
        assert len(member.named("signal:deliver", sig="SIGUSR1")) == ROUNDS


@needs_every_switch
def test_switches(tmp_path):
    members, events = crowd(tmp_path, "sched:switch", "call")
    for member in members:
        switches = [
            e for e in named(events, "sched:switch") if member.tid in (e["tid"], e["args"]["next_tid"])
        ]
        assert [e["tid"] == member.tid for e in switches] == [False, True] * (len(switches) // 2)
        assert column(member.named("sched:switch"), "prev_state").count("S") >= NAPS
    assert "R" in column(named(events, "sched:switch"), "prev_state")


def test_stacks(tmp_path):
    selectors = f"lseek,tp:syscalls:sys_enter_{ACCESS},{PROBES},cpu,wait"
    members, _ = crowd(tmp_path, selectors, "call probe", "-k", "-F", "499", "--min-wait", "1us")
    for member in members:
        check_probes(member)
        for name, caller in {
            "syscall:lseek": "call",
            f"tp:syscalls:sys_enter_{ACCESS}": "call",
            "usdt:crowd:hit": "probed",
            "uprobe:probed": "probed",
        }.items():
            stacks = [functions(event) for event in member.named(name)]
            assert [caller in stack and "work" in stack for stack in stacks] == [True] * ROUNDS, name
        sleeps = [wait for wait in member.named("wait:blocked") if "usleep" in functions(wait)]
        assert len(sleeps) <= NAPS
        assert all("work" in functions(wait) for wait in sleeps)
        assert not any("heckle" in functions(sample) for sample in member.named("cpu:sample"))
    assert any(member.named("cpu:sample") for member in members)
    assert any(member.named("wait:blocked") for member in members)


@pytest.mark.arm64
def test_the_groups_of_the_kernel(tmp_path):
    selectors = "socket,net,ipc,io_uring,memory:fault,timer,tp:syscalls:sys_enter_lseek"
    # An interrupt's timer that lands on another's program is an outsider's: the members' are counted below.
    members, events = crowd(tmp_path, selectors, "call talk queue fault uring", skipped="timer")
    received = collections.Counter(column(named(events, "net:receive"), "length"))
    owners = collections.Counter(column(named(events, "timer:hrtimer_expire"), "function", "owner_tid"))
    for member in members:
        size = 100 + member.number
        assert column(member.named("socket:send", "socket:receive"), "size") == [size] * 2 * ROUNDS
        assert column(member.named("net:transmit"), "length") == [42 + size] * ROUNDS
        assert received[42 + size] == ROUNDS
        assert column(member.named("ipc:msg_create"), "flags") == [f"060{member.number}"] * ROUNDS
        assert [int(data, 16) for data in column(member.named("io_uring:nop"), "user_data")] == member.stamps
        pages = [(int(at, 16) - PAGES_AT) // PAGE for at in column(member.named("memory:fault"), "address")]
        assert [page for page in pages if 0 <= page < THREADS * ROUNDS] == member.stamps
        assert column(member.named("tp:syscalls:sys_enter_lseek"), "offset") == member.stamps
        assert owners["hrtimer_wakeup", member.tid] == NAPS


@pytest.mark.guest_only("the host may have no kprobes")
def test_kprobes(tmp_path):
    members, _ = crowd(tmp_path, f"kprobe:shmem_file_llseek,lseek,{ACCESS},clock_nanosleep", "call")
    for member in members:
        check_calls(member)
        calls = member.named("kprobe:shmem_file_llseek")
        assert column(calls, "offset") == [call.get("ret") for call in calls] == member.stamps


def test_pages_and_tcp_states(tmp_path):
    members, _ = crowd(tmp_path, "memory:page_alloc,net:tcp_state,getuid,getgid", "write listen")
    for member in members:
        order = " ".join(event["event"] for event in member.events)
        assert order.count("syscall:getuid memory:page_alloc syscall:getgid") == ROUNDS
        states = column(member.named("net:tcp_state"), "local_address", "new_state")
        address = f"127.0.0.{1 + member.number}"
        assert states == [(address, "LISTEN"), (address, "CLOSE")] * ROUNDS


# The first ends a read in the reader's own call. The second does so in an interrupt, on top of any program.
DISKS = {"ram0": "brd rd_nr=1 rd_size=4096", "nullb0": "null_blk irqmode=2 completion_nsec=500000"}


@pytest.mark.guest_only("needs a device of its own")
@pytest.mark.parametrize("disk", DISKS)
def test_block_io(tmp_path, disk):
    (tmp_path / "disk").symlink_to(f"/dev/{disk}")
    run("bash", "-c", f"modprobe {DISKS[disk]}")
    try:
        members, _ = crowd(tmp_path, f"block:io,pread64,lseek,{ACCESS}", "disk call")
    finally:
        run("rmmod", DISKS[disk].split()[0])
    for member in members:
        reads = member.named("block:io")
        assert column(reads, "sector", "size") == [(stamp * BLOCK // 512, BLOCK) for stamp in member.stamps]
        for read, call in zip(reads, member.named("syscall:pread64"), strict=True):
            assert call["ts"] < read["ts"] < read["ts"] + read["dur"] < call["ts"] + call["dur"]
