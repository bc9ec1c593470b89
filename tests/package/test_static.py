"""The static file: what is in it, what goes with it, and what it does in a guest that has only busybox."""

import gzip
import os
import re
import shutil
from types import SimpleNamespace

import pytest
from harness import PRIVATE_MOUNTS, ROOT, named, parse, run

KERNELS = {"amd64": "6.1", "arm64": "arm64-6.1"}
MACHINES = {"amd64": "X86-64", "arm64": "AArch64"}
STEPS = {
    "files": "find / -xdev -type f; cat /proc/mounts >&2",
    "trace": "ktape trace --json -e openat,tp:sched:sched_process_exec cat /proc/version",
    "record": "ktape record -k service 2 300 300",
    "why": "ktape why --all",
    "sql": 'ktape sql --json "SELECT function FROM syscalls JOIN frames USING (stack_id)'
    " WHERE name = 'clock_nanosleep' ORDER BY ts, depth\"",
    "piped": "cat trace.ktape | ktape sql -i - 'SELECT 1'",
    "report": "ktape report && ktape report --html page.html",
    "export": "ktape export --format jsonl -o fleet/",
    "uprobe": "ktape trace --json -e 'uprobe:nap(ms=arg0)' service 1 1 20",
    # /dev/vcs1 has what is on the first console's screen.
    "top": "service 0 50 50 & service=$!; TERM=linux ktape top -d 300ms -p $service <>/dev/tty1 >&0 &"
    " until grep -ai 'run.*service.*q quit' /dev/vcs1 || ! kill -0 $!; do sleep 1; done; kill $service; wait",
    "doctor": "ktape doctor",
    "agent": "ktape agent --collection-agent 127.0.0.1:4317",
    "pt": "ktape record -o pt.ktape -e pt true",
    "debuginfod": "DEBUGINFOD_URLS=http://127.0.0.1:1 ktape trace -k -e clock_nanosleep service 1 1 1",
    "user": "ktape strace -u nobody true",
}


@pytest.fixture(scope="module")
def static(package, architecture):
    return package("--static", architecture)


@pytest.fixture(scope="module")
def guest(static, architecture, build_service, tmp_path_factory):
    """Runs STEPS, and gives a function that returns what one of them printed."""
    root, out, busybox = (tmp_path_factory.mktemp(name) for name in ("root", "out", "busybox"))
    run(ROOT / "scripts/unpack-packages", busybox, "bookworm", architecture, "busybox-static", timeout=900)
    (root / "bin").mkdir()
    for program in static, busybox / "bin/busybox":
        shutil.copy(program, root / "bin")
    for name in "sh", "cat", "true":
        (root / "bin" / name).symlink_to("busybox")
    build_service(architecture, root / "bin/service")
    steps = [
        f"({command}) >{name}.out 2>{name}.err; echo $? >{name}.status" for name, command in STEPS.items()
    ]
    script = "\n".join(["export PATH=/bin; cd $OUT", *steps])
    settings = os.environ | {"ROOT": str(root), "OUT": str(out), "TIMEOUT": "900"}
    run(ROOT / "scripts/guest-run", KERNELS[architecture], script, env=settings, timeout=1800)

    def result(name, status=0):
        stdout, stderr, gave = ((out / f"{name}.{part}").read_text() for part in ("out", "err", "status"))
        assert status in (None, int(gave)), stderr
        return SimpleNamespace(stdout=stdout, stderr=stderr, directory=out)

    return result


def test_it_is_one_small_stripped_file_that_needs_no_library(static, architecture):
    headers = run(
        "readelf", "--wide", "--file-header", "--segments", "--sections", "--dynamic", static
    ).stdout
    assert static.stat().st_size < 12e6 and MACHINES[architecture] in headers
    assert not re.findall(r"INTERP|NEEDED|\.symtab|\.debug_info", headers)
    assert "Position-Independent" in headers and re.search(r"GNU_STACK.* RW ", headers)


def test_the_page_on_licences_lists_all_that_is_linked(static):
    """SOURCES comes from the linker's own account."""
    sources = re.findall(r"^([^#=]+)=(\S+) ", (static.parent / "SOURCES").read_text(), re.MULTILINE)
    rows = re.findall(r"^\| (`.*?) \|", (ROOT / "docs/licences.md").read_text(), re.MULTILINE)
    linked = {name for name, _ in sources}
    assert {"glibc", "elfutils", "libbpf"} <= linked <= set(re.findall(r"`(.*?)`", "".join(rows)))
    notices = (static.parent / "NOTICES").read_text()
    assert all(f"======== {name}={version}\n" in notices for name, version in sources)
    for text in "The ktape project", "GCC RUNTIME LIBRARY EXCEPTION", "/LGPL-2.1\n", "/LGPL-3\n", "/GPL-3\n":
        assert text in notices


def test_it_loads_no_module_that_the_machine_names(package, tmp_path):
    (tmp_path / "nsswitch.conf").write_text("passwd: compat files\ngroup: compat files\n")
    script = "mount --bind nsswitch.conf /etc/nsswitch.conf && exec strace -o calls -e openat $@"

    def opened_by(*command):
        done = run(*PRIVATE_MOUNTS, "sh", "-c", script, "sh", *command, cwd=tmp_path)
        assert done.stdout == "65534\n"
        return (tmp_path / "calls").read_text()

    assert "libnss_compat.so" in opened_by("id", "-u", "nobody")
    # The tracer of ktape's ptrace back end is a process of its own, so strace does not get in its way.
    calls = opened_by(package("--static", "amd64"), "strace", "-u", "nobody", "id", "-u")
    assert "/etc/passwd" in calls and ".so" not in calls


def test_the_guest_has_nothing_else(guest):
    files = guest("files")
    assert sorted(files.stdout.split()) == ["/bin/busybox", "/bin/ktape", "/bin/service"]
    assert "/proc" in files.stderr and "tracefs" not in files.stderr


def test_it_traces_syscalls_tracepoints_and_functions(guest):
    events = parse(guest("trace").stderr)
    assert "/proc/version" in [event["args"]["filename"] for event in named(events, "syscall:openat")]
    assert [event["args"]["filename"] for event in named(events, "tp:sched:sched_process_exec")] == [
        "/bin/cat"
    ]
    (nap,) = [event for event in parse(guest("uprobe").stderr) if event["event"].startswith("uprobe:")]
    assert nap["args"]["ms"] == 20 and nap["dur"] >= 20e6


def test_it_records_stacks(guest):
    guest("record")
    assert " ".join(row["function"] or "?" for row in parse(guest("sql").stdout)).count("nap serve main") == 2


def test_it_explains_reports_and_exports(guest):
    assert "slept" in guest("why").stdout
    report = guest("report")
    assert "clock_nanosleep" in report.stdout and "</html>" in (report.directory / "page.html").read_text()
    (packed,) = guest("export").directory.glob("fleet/*/*.jsonl.gz")
    assert len(named(parse(gzip.decompress(packed.read_bytes()).decode()), "syscall:clock_nanosleep")) == 2


def test_top_draws_its_screen_without_terminfo(guest):
    assert "sorted by run" in guest("top").stdout


def test_doctor_names_just_what_is_left_out(guest, architecture):
    lines = guest("doctor").stdout.splitlines()
    missing = {line[9:].partition(": ")[0] for line in lines if line.startswith("missing")}
    left_out = {
        "pt",
        "sending OTLP",
        "downloading debug files",
        "users and groups by NSS",
        "characters beyond ASCII in top",
    }
    assert "ok       syscall" in lines and left_out <= missing
    assert architecture == "arm64" or left_out == missing


@pytest.mark.parametrize(
    ("step", "status", "said"),
    [
        ("agent", 1, "the static build has no libcurl"),
        ("pt", None, "not in the static build"),
        ("debuginfod", 0, "the static build has no libdebuginfod"),
        ("user", 1, "the static build has no NSS"),
        ("piped", 1, "set TMPDIR"),
    ],
)
def test_what_is_missing_is_named_when_asked_for(guest, step, status, said):
    assert said in guest(step, status).stderr
