"""Each call is shown as itself: in both ABIs, when denied, and through io_uring."""

import re
from pathlib import Path

import pytest
from harness import ARM64, GUEST, POLL, named, trace, workload
from machine import allows_io_uring

pytestmark = [pytest.mark.every_kernel, pytest.mark.usefixtures("backend")]


@pytest.fixture(scope="module")
def denied(tmp_path_factory, backend):
    events, _ = trace(tmp_path_factory.mktemp("denied"), "-e", "syscall", workload("every_call"))
    calls = [call for call in events if call.get("errno") == "EDOM"]
    return {abi: [call for call in calls if call.get("abi") == abi] for abi in (None, "i386")}


@pytest.mark.x86_only("on arm64 these numbers are in no one header, and strace judges them")
@pytest.mark.parametrize(("abi", "bits", "skipped"), [(None, 64, (335, 336)), ("i386", 32, ())])
def test_denied_calls_have_the_names_of_the_headers(abi, bits, skipped, denied):
    header = Path(f"/usr/include/x86_64-linux-gnu/asm/unistd_{bits}.h").read_text()
    names = {int(number): name for name, number in re.findall(r"__NR_(\w+) (\d+)", header)}
    calls = dict(zip([n for n in range(480) if n not in skipped], denied[abi], strict=True))
    assert {number: calls[number]["event"].split(":")[1] for number in names} == names
    assert calls[462]["event"] == "syscall:mseal"
    assert calls[479]["event"] == "syscall:unknown"
    assert (calls[479]["args"]["number"], calls[479]["args"]["arg5"]) == (479, "0x6b74")


@pytest.mark.guest_only("needs tracefs")
def test_arguments_have_the_kernels_names(denied):
    wrong = {}
    for call in denied[None]:
        path = Path(
            "/sys/kernel/tracing/events/syscalls", call["event"].replace("syscall:", "sys_enter_"), "format"
        )
        theirs = re.findall(r"(\w+): 0x%08lx", path.read_text()) if path.exists() else []
        # A later argument may have a name of its own where it is decoded in several ways.
        if theirs and theirs[0] not in call["args"]:
            wrong[call["event"]] = (theirs, list(call["args"]))
    wrong.pop("syscall:lookup_dcookie", None)  # oprofile's, which of these kernels only 5.10 has
    assert wrong == {}


@pytest.fixture(scope="module", params=["structures"] if ARM64 else ["structures", "structures32"])
def decoded(request, tmp_path_factory, backend):
    events, _ = trace(tmp_path_factory.mktemp("decoded"), "-e", "syscall", workload(request.param))
    # A slow execve is also shown while it is under way.
    after_exec = [call for call in events if not call.get("unfinished")][1:]
    assert {call.get("abi") for call in after_exec} == {"i386" if "32" in request.param else None}
    return lambda *names: named(events, *(f"syscall:{name}" for name in names))


def test_vectors_and_offsets(decoded):
    args = decoded("preadv")[0]["args"]
    assert args["vec"] == [{"iov_base": "ne\0", "iov_len": 3}, {"iov_base": "\1two\n", "iov_len": 64}]
    assert args["pos_l"] == 1
    assert decoded("fcntl", "fcntl64")[0]["args"]["lock"] == {
        "l_type": "F_WRLCK",
        "l_whence": "SEEK_SET",
        "l_start": 1,
        "l_len": 2,
    }


def test_unknown_bits_are_in_hex(decoded):
    (call,) = [call for call in decoded("openat") if call["args"]["filename"] == "missing"]
    assert call["args"]["flags"] == "O_RDONLY|O_DIRECTORY|0x10000000"


def test_socket_calls(decoded):
    assert [call["args"]["uservaddr"] for call in decoded("connect")] == [
        {"sa_family": "AF_UNIX", "sun_path": "socket"},
        {"sa_family": "AF_INET", "sin_port": 9, "sin_addr": "127.0.0.1"},
        {"sa_family": "AF_INET6", "sin6_port": 9, "sin6_flowinfo": 0, "sin6_addr": "::1", "sin6_scope_id": 0},
        {"sa_family": "AF_UNIX", "sun_abstract": "ktape test"},
    ]
    message = decoded("recvmsg")[0]["args"]["msg"]
    assert message["msg_iov"] == [{"iov_base": "data", "iov_len": 4}]
    protocol = "UNIX" if GUEST == "5.10" else "UNIX-STREAM"  # as the kernel calls it
    assert re.fullmatch(protocol + r':\[\d+,"socket"\]', message["msg_control"][0]["fds"][0]["fd_socket"])
    assert not decoded("socketcall", "ipc")


def test_system_v_calls(decoded):
    assert decoded("msgrcv")[0]["args"]["msgp"] == {"mtype": 4, "mtext": "message"}
    assert decoded("semop", "semtimedop")[0]["args"]["tsops"] == [
        {"sem_num": 1, "sem_op": 2, "sem_flg": "SEM_UNDO"}
    ]


def test_signal_calls(decoded):
    action = decoded("rt_sigaction")[0]["args"]["act"]
    assert (action["sa_handler"], action["sa_mask"]) == ("SIG_IGN", ["SIGUSR2", "SIGRT_3"])
    assert decoded("waitid")[0]["args"]["infop"]["si_status"] == 3
    assert decoded("wait4")[0]["args"]["stat_addr"] == {"code": 3}


def test_poll_names_its_descriptors(decoded):
    args = decoded(POLL)[0]["args"]
    assert [entry.get("fd_path", "")[:5] for entry in args["ufds"]] == ["pipe:", "", "pipe:"]
    assert [(entry["fd"], entry["revents"]) for entry in args["ready"]] == [
        (args["ufds"][2]["fd"], "POLLOUT")
    ]


@pytest.mark.parametrize("mode", [[], ["polled"]], ids=["entered", "polled"])
@pytest.mark.skipif(not allows_io_uring(), reason="this kernel refuses io_uring")
@pytest.mark.parametrize("backend", ["bpf"], indirect=True)
def test_io_uring_operations_have_file_and_result(mode, tmp_path):
    events, _ = trace(tmp_path, "-e", "io_uring", workload("uring"), *mode)
    events.sort(key=lambda event: event["args"]["user_data"])
    data = str(tmp_path / "data")
    seen = [
        (
            e["event"][9:],
            e["args"].get("fd_path") or e["args"].get("fixed_path"),
            e.get("errno") or e.get("ret_path") or e.get("ret"),
        )
        for e in events
    ]
    assert seen[:7] == [
        ("openat", str(tmp_path), data),
        ("write", data, 5),
        ("read", data, 3),
        ("fsync", data, 0),
        ("close", data, 0),
        ("openat", str(tmp_path), "ENOENT"),
        ("nop", None, 0),
    ]
    assert (events[0]["args"]["path"], events[1]["args"]["off"], events[1]["args"]["len"]) == ("data", 7, 5)
    assert len(events) == 9
    assert seen[7][1].startswith("pipe:") and (events[7].get("unfinished") or seen[7][2] in ("ECANCELED", 0))
