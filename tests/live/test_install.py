"""ktape works without root, by capabilities. tests/package has the tests of installing it."""

import re
import shutil
import tempfile
from pathlib import Path

import pytest
from harness import GUEST, KTAPE, ROOT, named, parse, run

BASIC = ["bpf", "perfmon"]


@pytest.fixture
def as_nobody():
    """Runs ktape as a user who holds just the given capabilities, in a directory that this user can reach."""
    with tempfile.TemporaryDirectory() as directory:
        Path(directory).chmod(0o777)
        program = shutil.copy(KTAPE, directory)

        def start(capabilities, *words, **options):
            held = ",".join(f"+{name}" for name in capabilities) or "-all"
            user = ["--reuid=65534", "--regid=65534", "--clear-groups"]
            grant = [f"--inh-caps={held}", f"--ambient-caps={held}"]
            return run("setpriv", *user, *grant, program, *words, cwd=directory, **options)

        yield start


def test_the_basic_capabilities_trace_syscalls_or_name_what_is_missing(as_nobody):
    done = as_nobody(BASIC, "trace", "--json", "-e", "close", "cat", "/etc/passwd", status=None)
    if GUEST in ("6.1", "arm64-6.1"):
        assert done.returncode and "CAP_SYS_ADMIN" in done.stderr and done.stderr.count("\n") == 1
    else:
        closed = named(parse(done.stderr), "syscall:close")
        assert "/etc/passwd" in [event["args"].get("fd_path") for event in closed]


def test_the_documented_capabilities_do_all_that_root_does(as_nobody):
    table = re.findall(r"^\| `CAP_.*?\|", (ROOT / "docs/install.md").read_text(), re.MULTILINE)
    documented = [name.lower() for name in re.findall(r"CAP_(\w+)", "".join(table))]
    assert as_nobody(documented, "doctor").stdout == run(KTAPE, "doctor").stdout
    as_nobody(documented, "record", "sleep", "0.5")
    assert "clock_nanosleep" in as_nobody([], "why", "--all").stdout


def test_doctor_without_privilege_names_the_remedy(as_nobody):
    lines = as_nobody([], "doctor").stdout.splitlines()
    assert "ok       syscall without BPF" in lines
    assert "ok       reading recordings" in lines
    assert any(line.startswith("missing  privilege") and "sudo" in line for line in lines)
