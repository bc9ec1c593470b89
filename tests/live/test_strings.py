"""Paths, arguments and buffers are whole, or marked."""

import pytest
from harness import ACCESS, ktape, named, show, workload

pytestmark = [pytest.mark.every_kernel, pytest.mark.arm64, pytest.mark.usefixtures("backend")]
ODD = b'\033[31m\n\xff\xc3\xa9"'


@pytest.fixture(scope="module")
def recording(tmp_path_factory, backend):
    directory = tmp_path_factory.mktemp("strings")
    (directory / "script").write_text("#!/bin/true option\n")
    (directory / "script").chmod(0o755)
    ktape("record", "-e", "syscall,process", workload("strings"), cwd=directory)
    return directory / "trace.ktape"


@pytest.fixture(scope="module")
def events(recording):
    return show(recording)


@pytest.fixture(scope="module")
def accesses(events):
    return [call for call in named(events, f"syscall:{ACCESS}") if "preload" not in str(call)]


@pytest.mark.parametrize(
    ("index", "path"), [(0, "never touched"), (1, "edge"), (2, "p" * 4000), (5, "")], ids=str
)
def test_path_is_whole(index, path, accesses):
    assert accesses[index]["args"]["filename"] == path
    assert "cut" not in accesses[index]


def test_bad_pointer_is_marked(accesses):
    call = accesses[3]
    assert (call["args"]["filename"], call["unreadable"], call["errno"]) == (None, ["filename"], "EFAULT")


def test_bytes_can_be_recovered_from_json(accesses, events):
    assert bytes.fromhex(accesses[4]["hex"]["filename"]) == ODD
    assert bytes.fromhex(named(events, "syscall:exit_group")[-1]["hex"]["comm"]) == ODD


def test_bytes_do_not_reach_a_terminal(recording):
    text = ktape("show", recording, text=False).stdout.decode()
    assert r'"\33[31m\n\377é\""' in text
    assert all(character.isprintable() for character in text.replace("\n", ""))


def test_buffers_keep_32_bytes(events):
    cold, huge = named(events, "syscall:write")
    assert (cold["args"]["buf"], cold.get("cut")) == ("cold data", None)
    assert (huge["args"]["buf"], huge["cut"]) == ("h" * 32, ["buf"])


def test_arguments_are_whole(events, backend):
    calls = [(call["args"]["filename"], call["args"]["argv"]) for call in named(events, "syscall:execve")]
    assert calls[1:] == [
        ("/bin/true", ["true", "cold word", ""]),
        ("/bin/true", ["true", "h" * 99999]),
        ("/bin/true", ["p" * 10] * 3000),
        ("./script", ["own name", "for the script"]),
        # Only ptrace can fault in a page of the old program.
        ("./script", [None] if backend == "bpf" else ["which the kernel drops"]),
    ]
    assert named(events, "syscall:execve")[-1].get("unreadable") == (["argv.0"] if backend == "bpf" else None)


def test_environment_is_only_counted(events):
    assert named(events, "syscall:execve")[1]["args"]["envp"]["count"] == 1
    assert "hidden" not in str(events)


def test_more_is_kept_on_request(recording):
    options = ["--string-size", "9000", "--environment", "-e", "write,execve", "-o", "more.ktape"]
    (recording.parent / "written").unlink()
    ktape("record", *options, workload("strings"), cwd=recording.parent)
    events = show(recording.parent / "more.ktape")
    assert named(events, "syscall:write")[1]["args"]["buf"] == "h" * 9000
    assert named(events, "syscall:execve")[1]["args"]["envp"] == {"vars": ["SECRET=hidden"]}
