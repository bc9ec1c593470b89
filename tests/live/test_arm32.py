"""On arm64, a 32-bit program's calls have the names and the registers of its own ABI."""

import pytest
from harness import ktape, named, trace, workload
from machine import runs_compat_programs
from provoke import column

pytestmark = [
    pytest.mark.arm64_only("x86-64 has i386, which test_calls.py covers"),
    pytest.mark.skipif(not runs_compat_programs(), reason="this kernel or processor runs no 32-bit programs"),
    pytest.mark.usefixtures("backend"),
]
FAR = 2**32 + 7


@pytest.fixture(scope="module")
def calls(tmp_path_factory, backend):
    events, _ = trace(tmp_path_factory.mktemp("arm32"), "-e", "syscall", workload("arm32"))
    return [event for event in events if not event.get("unfinished")]


def test_each_call_has_its_name_and_its_abi(calls):
    own = "openat openat write pwrite64 preadv _llseek arm_fadvise64_64 ftruncate64 fstat64 unknown execve"
    expected = [("execve", None), *((name, "arm") for name in own.split()), ("brk", None)]
    assert [(call["event"][8:], call.get("abi")) for call in calls[: len(expected)]] == expected
    assert named(calls, "syscall:unknown")[0]["args"]["number"] == 0xF0005


def test_strings_descriptors_and_errors(calls):
    made, missing = named(calls, "syscall:openat")[:2]
    assert (missing["args"]["filename"], missing["errno"]) == ("missing", "ENOENT")
    assert made["args"]["flags"] == "O_RDWR|O_CREAT|O_LARGEFILE" and made["ret_path"].endswith("/file")
    assert column(named(calls, "syscall:write"), "fd_path", "buf") == [(made["ret_path"], "hello")]


def test_offsets_in_pairs_of_registers(calls):
    fields = {
        "pwrite64": "pos",
        "preadv": "pos_l",
        "_llseek": "offset",
        "arm_fadvise64_64": "offset",
        "ftruncate64": "length",
    }
    for name, field in fields.items():
        (call,) = named(calls, f"syscall:{name}")
        assert (call["args"][field], call.get("errno")) == (FAR, None), name


def test_a_structure_is_only_its_address(calls):
    assert int(named(calls, "syscall:fstat64")[0]["args"]["statbuf"], 16) < 2**32


def test_an_exec_into_the_other_abi_is_no_call_of_that_table(tmp_path):
    """execve is 221 on arm64, which is fcntl64 on Arm; and 11 there, which is listxattr on arm64."""
    words = ["-e", "fcntl64,listxattr,ftruncate64", "env", workload("arm32")]
    assert [event["event"] for event in trace(tmp_path, *words)[0]] == ["syscall:ftruncate64"]


@pytest.mark.parametrize("backend", ["ptrace"], indirect=True)
def test_a_fault_is_injected(tmp_path):
    done = ktape(
        "strace", "-e", "openat,write", "-e", "inject=write:error=ENOSPC", workload("arm32"), cwd=tmp_path
    )
    assert "= -1 ENOSPC (No space left on device) (INJECTED)" in done.stderr
    assert (tmp_path / "file").open("rb").read(5) == bytes(5)
