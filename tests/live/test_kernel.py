"""Each of the kernel's events, provoked a known number of times: under -a in a guest, else for a command."""

import collections
import os
import re
import signal

import pytest
from harness import ARM64, GUEST, ktape, run, trace, workload
from machine import disk_under
from provoke import PAGE, ROUNDS, column, needs_every_switch, provoke

STEPS = "pingpong sleep spin timers process calls faults udp tcp=4 tcp=6 unix ipc".split()
GUEST_STEPS = "tasklet swap direct=/dev/loop0 direct=/dev/zram1 cold=/dev/nullb0 mount=/dev/nullb0".split()
TWO_CPUS = {0, 1} <= os.sched_getaffinity(0)
# Reads of the null device take so long that the reader must block, however busy the machine is.
DEVICES = """
modprobe zram num_devices=2 && echo 16M >/sys/block/zram0/disksize && echo 16M >/sys/block/zram1/disksize
mkswap -q /dev/zram0 && swapon /dev/zram0 && echo 0 >/proc/sys/vm/page-cluster
modprobe loop && truncate -s 16M disk && losetup /dev/loop0 disk
modprobe null_blk irqmode=2 completion_nsec=100000000 && modprobe minix
"""
TICK = "" if ARM64 else "-e local_timer_entry"
SECOND_JUDGE = f"""
trace-cmd start -C mono -b 4000 -e sched_switch -e sched_waking -e sched_migrate_task \
    -e irq_handler_entry -e softirq_entry -e tasklet_entry {TICK} >/dev/null
"$@"
echo 0 >/sys/kernel/tracing/tracing_on
"""
LARGE = 4 << 20
pytestmark = [pytest.mark.every_kernel, pytest.mark.arm64]
guest_device = pytest.mark.guest_only("needs devices of its own")


@pytest.fixture(scope="module")
def directory(tmp_path_factory):
    return tmp_path_factory.mktemp("kernel")


@pytest.fixture(scope="module")
def seen(directory):
    steps = STEPS + ["migrate"] * TWO_CPUS
    if not GUEST:
        yield provoke(directory, ["-e", "kernel"], [*steps, "direct=file"])
        return
    run("bash", "-ec", DEVICES, cwd=directory)
    # All syscalls would be too many to parse under emulation.
    wanted = "kernel,!syscall,!wait,openat,close,read,write,lseek,ioctl,execve,pselect6,ppoll"
    (directory / "go").write_text(SECOND_JUDGE)
    yield provoke(directory, ["-a", "-e", wanted], steps + GUEST_STEPS, around=["sh", "-e", "go"])
    run("sh", "-ec", "swapoff /dev/zram0; losetup -d /dev/loop0; echo >/sys/kernel/tracing/set_event")


def test_nothing_is_missing(seen):
    assert seen.named("note") == []
    # The kernel skips a program that an interrupt enters a second time, and ktape counts that.
    assert set(column(seen.named("lost"), "cause")) <= {"program_skipped"}
    assert sum(column(seen.named("lost"), "count")) < 10


def test_waking_by_a_task(seen):
    partner = seen.fact("pingpong", "partner")
    wakings = seen.of("pingpong", "sched:waking", target_pid=partner, target_tid=partner, in_interrupt=False)
    # A real-time kernel's spinlocks sleep, so there the two may also wake each other from a pipe's lock.
    wakings = [event for event in wakings if GUEST != "rt" or event["args"]["prev_state"] != "D"]
    assert column(wakings, "prev_state", "cause") == [("N", "task")] + [("S", "task")] * ROUNDS
    assert column(wakings[1:], "target_comm") == ["partner"] * ROUNDS


@needs_every_switch
def test_switches_alternate_and_give_the_state_left(seen):
    partner = seen.fact("pingpong", "partner")
    switches = [e for e in seen.named("sched:switch") if partner in (e["tid"], e["args"]["next_tid"])]
    assert [event["tid"] == partner for event in switches] == [False, True] * (len(switches) // 2)
    assert [event["cpu"] for event in switches[::2]] == [event["cpu"] for event in switches[1::2]]
    states = column(switches[1::2], "prev_state")
    assert states.count("S") == ROUNDS
    assert states[-1] in "ZX"


def test_waking_by_a_timer(seen):
    wakings = seen.named("sched:waking", target_pid=seen.fact("sleep"), prev_state="S")
    assert seen.fact("sleep", "slept") <= len(wakings) == ROUNDS
    assert set(column(wakings, "in_interrupt", "cause")) == {(True, "timer")}


def test_waking_by_the_network(seen):
    wakings = seen.named("sched:waking", target_pid=seen.fact("udp", "receiver"), prev_state="S")
    assert column(wakings, "in_interrupt", "cause") == [(True, "net")] * ROUNDS


def small_io(seen, step, *names, **args):
    if not seen.fact(step, "supported"):
        pytest.skip("the temporary directory has no direct I/O")
    return seen.between(seen.named(*names, **args), step, "small_ns", "done_ns")


def test_waking_by_a_disk(seen, directory):
    if not GUEST and not (disk_under(directory) and (disk_under(directory) / "device").exists()):
        pytest.skip("the temporary directory is not right on a device that has interrupts")
    step = "direct=/dev/loop0" if GUEST else "direct=file"
    causes = column(
        small_io(seen, step, "sched:waking", target_pid=seen.fact(step), in_interrupt=True), "cause"
    )
    assert set(causes) == {"block"}


@pytest.mark.skipif(not TWO_CPUS, reason="needs CPUs 0 and 1")
def test_migration(seen):
    moves = seen.named("sched:migrate", target_tid=seen.fact("migrate"))
    moves = [event for event in moves if event["ts"] > seen.fact("migrate", "from_ns")]
    assert column(moves, "from_cpu", "to_cpu") == [(i % 2, 1 - i % 2) for i in range(ROUNDS)]


def test_processes_and_signals(seen):
    children = seen.told["process", "child"]
    assert column(seen.of("process", "process:fork"), "child_pid") == children
    assert column(seen.of("process", "process:wait"), "for_pid") == children
    for child in children:
        life = [
            event for event in seen.events if event.get("pid") == child and event["event"][:8] == "process:"
        ]
        assert [event["event"][8:] for event in life] == ["rename", "rename", "exec", "exit", "free"]
        assert column(life[:2], "new_comm") == ["renamed", "false"]
        assert (life[2]["args"]["filename"], life[3]["args"]["code"]) == ("/bin/false", 1)
        assert [event["ret"] for event in seen.named("syscall:execve") if event["pid"] == child] == [0]
    assert len(seen.of("process", "signal:send", sig="SIGUSR1", target_pid=seen.fact("process"))) == ROUNDS
    assert len(seen.of("process", "signal:deliver", sig="SIGUSR1")) == ROUNDS


def test_calls(seen, directory):
    path = str(directory / "scratch")
    assert [event["ret_path"] for event in seen.of("calls", "syscall:openat")] == [path] * ROUNDS
    for call, args in {
        "write": {"buf": "hello"},
        "lseek": {"offset": 1, "whence": "SEEK_SET"},
        "read": {"buf": "ell"},
        "ioctl": {"cmd": "FIONREAD"},
        "close": {},
    }.items():
        assert len(seen.of("calls", f"syscall:{call}", fd_path=path, **args)) == ROUNDS
    selects = seen.of("calls", "syscall:pselect6", tsp={"tv_sec": 7, "tv_nsec": 0})
    assert [fd["fd_path"] for (fd,) in column(selects, "inp")] == [path] * ROUNDS
    polls = seen.of("calls", "syscall:ppoll", tsp={"tv_sec": 12, "tv_nsec": 34})
    assert [fd["fd_path"] for (fd,) in column(polls, "ufds")] == [path] * ROUNDS


def test_what_the_tick_interrupted(seen):
    ticks = seen.of("spin", "irq:handler", name="arch_timer") + seen.of(
        "spin", "irq:vector", name="local_timer"
    )
    turn_ns = seen.fact("spin", "turn_ns")
    for mode, part in ("user", lambda ts: ts < turn_ns), ("kernel", lambda ts: ts > turn_ns):
        modes = column([event for event in ticks if part(event["ts"])], "interrupted")
        assert modes.count(mode) > 0.6 * len(modes) > 0
    assert all(event["dur"] > 0 for event in ticks)


def test_softirqs_hold_the_packets(seen):
    spans = seen.of("udp", "irq:softirq", name="NET_RX")
    for packet in udp_packets(seen, "net:receive"):
        assert sum(span["ts"] <= packet["ts"] <= span["ts"] + span["dur"] for span in spans) == 1


@guest_device
def test_tasklets(seen):
    tasklets = seen.named("irq:tasklet", function="kbd_bh")
    assert len(seen.between(tasklets, "tasklet", "from_ns", "to_ns")) == ROUNDS


@guest_device
def test_work_items(seen):
    step = "direct=/dev/loop0"
    items = seen.named("irq:work", function="loop_rootcg_workfn")
    requests = small_io(seen, step, "block:io", device="loop0")
    assert len(requests) == 2 * ROUNDS
    # A worker that has not yet returned takes the next request too, so one item may serve them all.
    for request in requests:
        end = request["ts"] + request["dur"]
        assert any(item["ts"] < end and request["ts"] < item["ts"] + item["dur"] for item in items)
    assert len(seen.between(items, step, "small_ns", "done_ns")) <= 2 * ROUNDS + 1
    assert all(event["comm"].startswith("kworker/") and event["dur"] > 0 for event in items)


def test_timers(seen):
    owner = {"owner_pid": seen.fact("timers"), "owner_tid": seen.fact("timers")}
    assert len(seen.named("timer:expire", function="process_timeout", **owner)) == ROUNDS
    assert len(seen.named("timer:hrtimer_expire", function="it_real_fn", **owner)) == ROUNDS
    naps = seen.named("timer:hrtimer_expire", function="hrtimer_wakeup", owner_pid=seen.fact("sleep"))
    assert len(naps) == ROUNDS
    ticks = [e for e in seen.named("timer:hrtimer_expire") if e["args"]["function"].startswith("tick_")]
    assert seen.fact("spin") not in column(ticks, "owner_pid")


def test_interval_timers(seen):
    sets = column(seen.of("timers", "timer:itimer_set"), "which", "interval_ns", "value_ns")
    assert sets == [("ITIMER_REAL", 70 * 10**9, 2 * 10**6)] * ROUNDS + [
        ("ITIMER_PROF", 1000500000, 90 * 10**9)
    ]
    expiries = seen.named("timer:itimer_expire", owner_pid=seen.fact("timers"))
    assert column(expiries, "which") == ["ITIMER_REAL"] * ROUNDS


def test_faults(seen):
    start = seen.fact("faults", "pages")
    rows = column(seen.of("faults", "memory:fault"), "address", "access", "present", "user")
    rows = [(int(address, 16) - start, *rest) for address, *rest in rows]
    missing, present = (None, None) if ARM64 else (False, True)
    assert [row for row in rows if 0 <= row[0] < (ROUNDS + 2) * PAGE] == [
        *((i * PAGE + 8, "write", missing, True) for i in range(ROUNDS)),
        (ROUNDS * PAGE, "read", missing, True),
        (ROUNDS * PAGE, "write", present, True),
        ((ROUNDS + 1) * PAGE, "write", missing, False),
    ]


@pytest.mark.arm64_only("only there is the access told by the instruction")
def test_the_access_of_each_kind_of_instruction(tmp_path):
    events, printed = trace(tmp_path, "-e", "memory:fault", workload("accesses"), status=128 + signal.SIGILL)
    expected = dict(line.split() for line in printed.splitlines())
    first = dict(reversed(column(events, "address", "access")))
    assert len(expected) >= 14 and {address: first.get(address) for address in expected} == expected


# An exit frees pages in the task, and its page tables later in a softirq.
FORKS = """
import mmap, os, time
end = time.monotonic() + 2
while time.monotonic() < end:
    if not os.fork():
        mmap.mmap(-1, 4 << 20, mmap.MAP_POPULATE | mmap.MAP_PRIVATE)
        os._exit(0)
    os.wait()
"""


def test_pages_that_an_interrupt_frees_are_no_loss():
    done = ktape("count", "-e", "memory:page_alloc,memory:page_free", "/usr/bin/python3", "-c", FORKS)
    assert "memory:page_free" in done.stdout and "lost" not in done.stderr


def test_pages_allocated_and_freed(seen):
    start = seen.fact("faults", "pages")
    events = seen.of("faults", "memory:fault", "memory:page_alloc")
    for i in range(ROUNDS):
        at = column(events, "address").index(hex(start + i * PAGE + 8))
        assert events[at + 1]["args"] == {"order": 0, "failed": False}
    freed = seen.between(seen.of("faults", "memory:page_free", order=0), "faults", "unmap_ns", "unmapped_ns")
    # Telling the time costs a few pages too.
    assert ROUNDS + 2 <= len(freed) < ROUNDS + 20


@guest_device
def test_swap(seen):
    touched = [hex(start + i * PAGE + 9) for start in seen.told["swap", "pages"] for i in range(ROUNDS)]
    assert column(seen.named("memory:swap_out"), "pages") == [1] * 2 * ROUNDS
    assert column(seen.named("memory:swap_in"), "address") == touched
    assert len(seen.of("swap", "memory:swap_in", "memory:swap_out")) == 4 * ROUNDS


@guest_device
def test_waits_for_pages_and_buffers(seen):
    pages = seen.of("cold=/dev/nullb0", "memory:page_wait", "block:buffer_wait")
    buffers = seen.of("mount=/dev/nullb0", "memory:page_wait", "block:buffer_wait")
    assert [event["event"] for event in pages] == ["memory:page_wait"] * ROUNDS
    assert [event["event"] for event in buffers] == ["block:buffer_wait"] * ROUNDS
    assert all(function.startswith("filemap_") for function in column(pages, "function"))
    assert column(buffers, "function") == ["__bread_gfp"] * ROUNDS
    reads = [
        e for step in ("cold", "mount") for e in seen.of(f"{step}=/dev/nullb0", "block:io", device="nullb0")
    ]
    for wait, read in zip(pages + buffers, reads, strict=True):
        assert read["ts"] < wait["ts"] < read["ts"] + read["dur"] < wait["ts"] + wait["dur"]
        assert read["dur"] >= 10**8


@guest_device
@pytest.mark.parametrize("device", ["loop0", "zram1"])
def test_block_io(seen, device):
    step = f"direct=/dev/{device}"
    small = small_io(seen, step, "block:io", device=device)
    assert column(small, "operation", "sector", "size", "failed") == [
        (operation, (LARGE + i * 4 * PAGE) // 512, PAGE, False)
        for i in range(ROUNDS)
        for operation in ("write", "read")
    ]
    assert {event["pid"] for event in small} == {seen.fact(step)}
    # However the large write was split, its parts cover it once.
    reached = LARGE
    for sector, size in sorted(
        column([e for e in seen.of(step, "block:io", operation="write") if e not in small], "sector", "size")
    ):
        assert sector * 512 == reached
        reached += size
    assert reached == 2 * LARGE
    assert len(seen.of(step, "block:io", operation="flush")) == (device == "loop0")
    assert not [event for event in seen.events if event["event"] == "block:io" and event.get("unfinished")]


@pytest.mark.host_only("the guests have no disk under their directories")
def test_block_io_under_a_file(seen, directory):
    if not disk_under(directory):
        pytest.skip("the temporary directory is on no block device")
    small = small_io(seen, "direct=file", "block:io", size=PAGE, failed=False)
    for operation in "read", "write":
        assert (
            len({event["args"]["sector"] for event in small if event["args"]["operation"] == operation})
            >= ROUNDS
        )


def udp_packets(seen, name):
    return seen.named(name, device="lo", protocol="ETH_P_IP", transport="IPPROTO_UDP")


@pytest.mark.parametrize("name", ["net:transmit", "net:receive"])
def test_packets(seen, name):
    assert column(udp_packets(seen, name), "length") == [14 + 20 + 8 + 701 + i for i in range(ROUNDS)]
    assert (
        len(seen.named(name, protocol="ETH_P_IPV6", transport="IPPROTO_TCP", length=14 + 40 + 32 + 300)) == 1
    )


@pytest.mark.parametrize(("version", "address"), [(4, "127.0.0.1"), (6, "::1")])
def test_tcp_states(seen, version, address):
    port, client = 7001 + version, seen.fact(f"tcp={version}", "client_port")
    changes = seen.named("net:tcp_state", local_address=address)

    def states(**ends):
        return column([event for event in changes if ends.items() <= event["args"].items()], "new_state")

    assert states(local_port=port) == "LISTEN SYN_RECV ESTABLISHED CLOSE_WAIT LAST_ACK CLOSE CLOSE".split()
    assert states(local_port=port, remote_port=client)[-4:] == "ESTABLISHED CLOSE_WAIT LAST_ACK CLOSE".split()
    assert changes[0]["args"] == {
        "old_state": "CLOSE",
        "new_state": "LISTEN",
        "local_address": address,
        "local_port": port,
    }
    assert (
        states(remote_port=port, remote_address=address)
        == "SYN_SENT ESTABLISHED FIN_WAIT1 FIN_WAIT2 CLOSE".split()
    )


def check_sockets_and_ipc(seen):
    kind = {"family": "AF_UNIX", "type": "SOCK_DGRAM"}
    assert column(seen.of("unix", "socket:create", **kind), "fd") == seen.told["unix", "fd"]
    assert column(seen.of("unix", "socket:send", **kind), "size") == [1, 2, 3, 4, 5, 6]
    assert column(seen.of("unix", "socket:receive", **kind), "size") == [1, 2, 3, 4, 5, 6]
    assert (
        column(seen.of("udp", "socket:create", family="AF_INET"), "type", "protocol")
        == [("SOCK_DGRAM", 17)] * 2
    )
    assert column(seen.of("udp", "socket:send"), "size") == [701 + i for i in range(ROUNDS)]
    private, keyed = seen.told["ipc", "queue"]
    assert [
        event["args"] for event in seen.of("ipc", "ipc:msg_create", "ipc:sem_create", "ipc:shm_create")
    ] == [
        {"id": private, "key": "0x0", "flags": "0640"},
        {"id": keyed, "key": "0x6b74", "flags": "IPC_CREAT|0600"},
        {"id": seen.fact("ipc", "set"), "key": "0x6b74", "flags": "IPC_CREAT|0600", "count": 3},
        {
            "id": seen.fact("ipc", "segment"),
            "key": "0x6b74",
            "flags": "IPC_CREAT|IPC_EXCL|0600",
            "size": 8192,
        },
    ]


def test_sockets_and_ipc(seen):
    check_sockets_and_ipc(seen)
    assert column(seen.of("tcp=4", "socket:receive", type="SOCK_STREAM"), "size") == [300, 0, 0]


@pytest.mark.x86_only("it needs a C library for 32 bits")
def test_sockets_and_ipc_of_a_32_bit_program(tmp_path):
    check_sockets_and_ipc(provoke(tmp_path, ["-e", "socket,ipc"], ["udp", "unix", "ipc"], "provoke32"))


@pytest.mark.guest_only("traces the whole machine")
class TestWholeMachine:
    def test_the_dump_has_every_task_and_each_cpu(self, seen):
        states = seen.named("sched:state")
        assert {1, 2, os.getpid()} <= {event["pid"] for event in states}
        assert {event["cpu"] for event in states if event["args"]["running"]} == {0, 1}
        assert column([event for event in states if event["pid"] == os.getpid()], "parent_pid") == [
            os.getppid()
        ]
        *dumped, command = states
        assert command["comm"] == "sh"
        assert dumped[-1]["ts"] < min(event["ts"] for event in seen.named("irq:vector", "memory:fault"))

    def test_each_event_is_of_the_task_that_the_switches_say(self, seen):
        running = {}
        for event in seen.named("sched:switch", "sched:waking", "memory:fault", "irq:vector", "irq:softirq"):
            assert running.get(event["cpu"], event["tid"]) == event["tid"]
            if event["event"] == "sched:switch":
                running[event["cpu"]] = event["args"]["next_tid"]
        assert len(running) == 2

    def test_ktape_leaves_itself_out(self, seen):
        (own,) = {event["pid"] for event in seen.named("sched:state", parent_pid=os.getpid(), running=True)}
        doings = ("syscall:write", "syscall:read", "memory:fault", "socket:send", "block:io")
        assert [event for event in seen.named(*doings) if event["pid"] == own] == []
        assert seen.named("timer:hrtimer_expire", owner_pid=own) == []
        assert seen.named("sched:waking", target_pid=own, in_interrupt=True) == []

    def test_trace_cmd_agrees(self, seen):
        # ftrace's event, ktape's, and the fields that they share
        pairs = {
            "sched_switch": ("sched:switch", r"prev_state=(\w).* next_pid=(\d+)", "prev_state", "next_tid"),
            "sched_waking": ("sched:waking", r" pid=(\d+)", "target_tid"),
            "sched_migrate_task": ("sched:migrate", r" pid=(\d+).*dest_cpu=(\d)", "target_tid", "to_cpu"),
            "irq_handler_entry": ("irq:handler", r"irq=(\d+) name=(.*)", "irq", "name"),
            "softirq_entry": ("irq:softirq", r"action=(\w+)", "name"),
            "local_timer_entry": ("irq:vector", r"vector=(\d+)", "vector"),
            "tasklet_entry": ("irq:tasklet", r"function=(\w+)", "function"),
        }
        theirs = collections.defaultdict(list)
        pattern = r"-(\d+) +\[(\d+)\] (\S+) +\d+\.\d+: (\w+):(.*)"
        for tid, cpu, flags, name, text in re.findall(pattern, run("trace-cmd", "show").stdout):
            # A parent may reap its child between the two tracers' looks at that last switch.
            fields = re.search(pairs[name][1], text.replace("prev_state=X", "prev_state=Z")).groups()
            # A real-time kernel wakes these at the end of an interrupt, which ftrace takes for a task.
            in_interrupt = flags[2] != "." or is_softirq_thread(text.partition("comm=")[2])
            about_ktape = name in ("sched_waking", "sched_migrate_task") and "comm=ktape " in text
            if not about_ktape:
                theirs[name, int(cpu)].append((tid, *fields, *[str(in_interrupt)] * (name == "sched_waking")))
        assert {name for name, _ in theirs} == pairs.keys() - ({"local_timer_entry"} if ARM64 else set())
        for (name, cpu), rows in theirs.items():
            kind, _, *fields = pairs[name]
            fields += ["in_interrupt"] * (name == "sched_waking")
            ours = [
                (str(event["tid"]), *(as_ftrace_has_it(event["args"], field) for field in fields))
                for event in seen.named(kind)
                if event["cpu"] == cpu and is_comparable(event)
            ]
            # ktape started earlier and stopped later.
            starts = [0, *(at for at in range(len(ours)) if ours[at] == rows[0])]
            size, at = max((len(os.path.commonprefix([ours[at:], rows])), at) for at in starts)
            near = max(size - 3, 0)
            assert size == len(rows), (name, ours[at + near : at + size + 3], rows[near : size + 3])


def is_softirq_thread(name):
    return GUEST == "rt" and name.startswith(("ksoftirqd/", "ktimers/"))


def as_ftrace_has_it(args, field):
    if field == "in_interrupt" and is_softirq_thread(args["target_comm"]):
        return "True"
    return re.sub("^X$", "Z", str(args[field]))


def is_comparable(event):
    args = event["args"]
    if event["event"] == "irq:vector":
        return args["name"] == "local_timer"
    return args.get("target_comm") != "ktape" and (
        event["event"] != "sched:waking" or args["prev_state"] != "N"
    )


@pytest.mark.host_only("needs no kernel")
def test_list_has_every_group():
    names = {line.split(":")[0] for line in ktape("list", "kernel").stdout.splitlines()}
    assert {"sched", "irq", "timer", "memory", "block", "net", "socket", "ipc"} <= names
    assert ktape("list", "net:receive").stdout == (
        "net:receive(device: string, protocol: names, transport: names, length: uint)\n"
    )
