"""Descriptors are named as they were at the call. The workload reads /proc for what each name must be."""

import socket
import sys

import pytest
from harness import GUEST, WHILE_STOPPED, named, trace, workload

pytestmark = [pytest.mark.every_kernel, pytest.mark.usefixtures("backend")]
CASES = (
    "inherited dup2 close close_range reuse rename rename_directory delete scm_rights socket pipe memfd "
    "anonymous device root long mount_namespace chroot brief close_on_exec"
).split()


def as_in_proc(args):
    return args.get("fd_path", "") + (" (deleted)" if args.get("fd_deleted") else "")


@pytest.fixture(scope="module")
def seen(tmp_path_factory, backend):
    directory = tmp_path_factory.mktemp("descriptors")
    with open(directory / "input", "w") as inherited:
        events, printed = trace(
            directory, "-e", "fadvise64,sendmsg,recvmsg", workload("descriptors"), stdin=inherited
        )
    return directory, events, [line.split("\t") for line in printed.splitlines()]


@pytest.mark.parametrize("case", CASES)
def test_name_is_that_at_the_call(case, seen):
    _, events, expected = seen
    calls = {str(call["args"]["offset"]): call for call in named(events, "syscall:fadvise64")}
    wanted = {serial: name for serial, label, name in expected if label == case}
    assert wanted
    if GUEST and case == "mount_namespace":
        # A guest's tests run in a chroot, and a path in another namespace starts at that namespace's root.
        wanted = {serial: "/root" + name for serial, name in wanted.items()}
    assert {serial: as_in_proc(calls[serial]["args"]) for serial in wanted} == wanted
    assert not any("cut" in calls[serial] or "unreadable" in calls[serial] for serial in wanted)


def test_the_filter_lets_nothing_else_through(seen):
    assert {event["event"] for event in seen[1]} == {
        "syscall:fadvise64",
        "syscall:sendmsg",
        "syscall:recvmsg",
    }


def test_passed_descriptors_are_named_at_both_ends(seen):
    directory, events, _ = seen
    controls = [
        call["args"]["msg"]["msg_control"] for call in named(events, "syscall:sendmsg", "syscall:recvmsg")
    ]
    assert [control[0]["fds"][0]["fd_path"] for control in controls] == [str(directory / "passed")] * 2


def test_results_are_named_and_sockets_have_endpoints(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as server:
        port = server.getsockname()[1]
        script = f"exec 3<>/dev/tcp/127.0.0.1/{port} 4>made; echo hello >&3"
        events, _ = trace(tmp_path, "-e", "write,openat", "bash", "--norc", "-c", script)
        peer, (_, peer_port) = server.accept()
        peer.close()
    assert str(tmp_path / "made") in [call.get("ret_path") for call in events]
    assert (
        named(events, "syscall:write")[-1]["args"]["fd_socket"]
        == f"TCP:[127.0.0.1:{peer_port}->127.0.0.1:{port}]"
    )


@pytest.mark.host_only("python is slow to start under emulation")
@pytest.mark.parametrize("backend", ["bpf"], indirect=True)
def test_names_stay_right_after_loss(tmp_path):
    script = (
        "import os\nfor i in range(30000):\n"
        " fd = os.open(f'f{i % 7}', os.O_CREAT); os.posix_fadvise(fd, i % 7, 0, 0); os.close(fd)"
    )
    command = [*WHILE_STOPPED, sys.executable, "-c", script]
    events, _ = trace(tmp_path, "--buffer-size", "4K", "-e", "fadvise64", *command)
    calls = [call["args"] for call in named(events, "syscall:fadvise64")]
    assert calls and named(events, "lost")
    assert all(args["fd_path"] == f"{tmp_path}/f{args['offset']}" for args in calls)


@pytest.mark.host_only("python is slow to start under emulation")
def test_many_descriptors_and_like_names_are_told_apart(tmp_path):
    script = """import os, select
poller = select.epoll()
makers = [lambda: os.eventfd(0), lambda: os.dup(poller.fileno()), lambda: os.open('.', os.O_RDONLY)]
makers += [lambda name=stem + end: os.memfd_create(name) for stem in ('', 'x' * 17, 'x' * 18) for end in 'ab']
def show(fd): os.lseek(fd, 0, os.SEEK_CUR); print(os.readlink(f'/proc/self/fd/{fd}'))
for make in makers * 3: fd = make(); show(fd); show(fd); os.close(fd)
for fd in [make() for make in makers * 70] * 2: show(fd)"""
    events, printed = trace(tmp_path, "-e", "lseek", sys.executable, "-c", script)
    expected = printed.splitlines()
    assert [as_in_proc(call["args"]) for call in named(events, "syscall:lseek")][-len(expected) :] == expected
