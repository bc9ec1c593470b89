"""Runs real programs under strace and under `ktape strace`, and compares their lines thread by thread."""

import difflib
import http.server
import re
import threading
import time

import pytest
from harness import ARM64, KTAPE, run, workload
from machine import runs_compat_programs

pytestmark = [
    pytest.mark.host_only("strace takes minutes under emulation"),
    pytest.mark.usefixtures("backend"),
]

PROGRAMS = {
    "tar": "tar cf out.tar -C /usr/include linux",
    "git": "git -C repo log --stat -p",
    "python3": "/usr/bin/python3 script.py",
    "curl": "curl -s --noproxy * -o page {url}",
    "pipeline": "sh pipeline.sh",
}
SCRIPT = """
import json, os, select, socket, subprocess, tempfile, threading
a, b = socket.socketpair()
socket.send_fds(a, [b"fd"], [0])
select.select([b], [a], [], 1)
socket.recv_fds(b, 16, 1)
worker = threading.Thread(target=os.listdir, args=["/usr"])
worker.start()
worker.join()
subprocess.run(["ls", "-l", "/etc/passwd"])
"""
KNOWN_DIFFERENCES = {"-v": "c_cc=", "-yy": "TIOCGPTPEER"}
MASKS = [
    (r"0x[0-9a-f]{7,}", "ADDRESS"),
    (r'^getrandom\(".*"', "getrandom(RANDOM"),
    (r"(tv_[nu]?sec|si_[us]time|uptime|free\w+|procs|\w+ram)=\d+", r"\1=N"),
    (r"(pipe|socket):\[\d+\]", r"\1:[INODE]"),
    (r"^getppid\(\).*|loads=\[.*?\]", "VARIES"),
    (r"^(getsockname.*htons\()\d+", r"\1PORT"),
    (r"^(poll.*\], \d+, )\d\d+\)", r"\1TIME)"),
    (r" +=", " ="),
]
STRUCTURE_MASKS = [
    # Since Debian 12's, strace has put both of sendfile's offsets in one pair of brackets.
    (r"\] => \[", " => "),
    # strace names an ioctl in every driver's words, and ktape in the terminal's.
    (r"SNDCTL_\w+ or ", ""),
    (r"(\d+ )?/\* 2.*? \*/|time_nsec=\d+", "TIME"),
    (r"(st_ino=|stx_ino=|:\[|->)\d+", r"\1INODE"),
    (r"(pts/|136:)\d+", r"\1TERMINAL"),
]


class Handler(http.server.BaseHTTPRequestHandler):
    """Answers late and in one piece, so that the client makes the same calls at any speed."""

    def do_GET(self):
        time.sleep(0.1)
        self.wfile.write(b"HTTP/1.0 200 OK\r\nContent-Length: 5\r\n\r\nhello")


@pytest.fixture(scope="module")
def place(tmp_path_factory):
    directory = tmp_path_factory.mktemp("programs")
    (directory / "script.py").write_text(SCRIPT)
    (directory / "pipeline.sh").write_text(
        "cat /etc/passwd | sort | cut -d: -f1 | uniq -c | tac | sed s/a/b/ | gzip >users.gz\n"
    )
    run("git", "init", "-q", "repo", cwd=directory)
    for number in range(5):
        (directory / "repo" / f"file{number}").write_text(SCRIPT * number)
        run("git", "add", ".", cwd=directory / "repo")
        run("git", "-c", "user.name=test", "-c", "user.email=test", "commit", "-qm.", cwd=directory / "repo")
    with http.server.HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield directory, f"http://127.0.0.1:{server.server_port}/script.py"
        server.shutdown()


def logs_of(tracer, command, directory, flags):
    """The text of each thread by its id, in the order that the threads were made."""
    # Where segments are aligned beyond a page, the loader's calls depend on where mmap has put a library.
    run(
        "setarch",
        "--addr-no-randomize",
        *tracer,
        "-ff",
        *flags,
        "-o",
        "log",
        *command,
        cwd=directory,
        input="",
    )
    logs = {}
    for path in sorted(directory.glob("log.*"), key=lambda path: int(path.suffix[1:])):
        logs[path.suffix[1:]] = path.read_text()
        path.unlink()
    return logs


def masked(runs, masks):
    """The lines of each thread of each run.

    Any other number may equal a thread's id. So ids are masked last, and those of one run in all runs.
    """
    ids = "|".join(tid for logs in runs for tid in logs)

    def lines(text):
        for pattern, mask in [*masks, (rf"\b({ids})\b", "PID")]:
            text = re.sub(pattern, mask, text, flags=re.MULTILINE)
        return text.splitlines()

    return [[lines(text) for text in logs.values()] for logs in runs]


def matching(first, second):
    """The indexes of the lines of `first` that `second` has too, in order."""
    blocks = difflib.SequenceMatcher(None, first, second, autojunk=False).get_matching_blocks()
    return {start + offset for start, _, size in blocks for offset in range(size)}


@pytest.mark.parametrize("flags", [[], ["-y"]], ids=["plain", "paths"])
@pytest.mark.parametrize(
    "name", ["tar", pytest.param("git", marks=pytest.mark.arm64), "python3", "curl", "pipeline"]
)
def test_lines_are_those_of_strace(name, flags, place):
    directory, url = place
    command = PROGRAMS[name].format(url=url).split()
    run(*command, cwd=directory, input="")
    runs = [
        logs_of(tracer, command, directory, flags) for tracer in (["strace"], ["strace"], [KTAPE, "strace"])
    ]
    first, second, ours = masked(runs, MASKS)
    assert len(ours) == len(first)
    total, differences = 0, []
    for theirs, again, mine in zip(first, second, ours, strict=True):
        stable = matching(theirs, again)
        total += len(stable)
        differences += [f"- {theirs[i]}" for i in sorted(stable - matching(theirs, mine))]
        # Lines that we add count against us too.
        surplus = len(mine) - max(len(theirs), len(again))
        differences += ["+ a line too many"] * surplus
    print(f"{name}: {total - len(differences)} of {total} lines are identical")
    assert total > 100
    assert len(differences) <= 0.02 * total, "\n".join(differences)


@pytest.mark.parametrize(
    "flags", [[], pytest.param(["-v"], marks=pytest.mark.arm64), ["-yy"], ["-xx", "-s", "4"]], ids=" ".join
)
def test_structures_read_as_in_strace(flags, tmp_path):
    command = [workload("structures")]
    runs = [logs_of(tracer, command, tmp_path, flags) for tracer in (["strace"], [KTAPE, "strace"])]
    theirs, ours = (threads[0][1:] for threads in masked(runs, MASKS + STRUCTURE_MASKS))
    assert len(ours) == len(theirs) > 120
    known = KNOWN_DIFFERENCES.get(" ".join(flags), "$^")
    assert [(a, b) for a, b in zip(theirs, ours, strict=True) if a != b and not re.search(known, a)] == []


# strace's table for 32-bit Arm has calls that the kernel's EABI has no number for, and two names of its own.
NOT_IN_EABI = """
waitpid time break oldstat umount stime alarm oldfstat utime stty gtty ftime prof signal lock mpx ulimit
oldolduname sgetmask ssetmask getrlimit select oldlstat readdir mmap profil ioperm socketcall olduname iopl
idle syscall ipc modify_ldt create_module get_kernel_syms afs_syscall vm86 query_module getpmsg putpmsg
memfd_secret
"""
ARM_DIFFERENCES = dict.fromkeys(NOT_IN_EABI.split()) | {
    "fadvise64_64": "arm_fadvise64_64",
    "sync_file_range2": "arm_sync_file_range",
}


def denied_calls(tracer, directory, *flags):
    run(*tracer, "-qq", "-o", directory / "log", *flags, workload("every_call"))
    return re.findall(r"^(\w+)\(.* = -1 EDOM ", (directory / "log").read_text(), re.MULTILINE)


@pytest.mark.arm64
def test_every_number_has_the_name_that_strace_knows(tmp_path):
    theirs, ours = (denied_calls(tracer, tmp_path) for tracer in (["strace"], [KTAPE, "strace"]))
    assert len(ours) == len(theirs) > 450 * (1 + runs_compat_programs())
    others = {a: b for a, b in zip(theirs, ours, strict=True) if a != b and not a.startswith("syscall_")}
    others = {name: None if own.startswith("syscall_") else own for name, own in others.items()}
    assert others == (ARM_DIFFERENCES if ARM64 and runs_compat_programs() else {})


@pytest.mark.parametrize(
    "expression",
    [f"%{name}" for name in "clock creds desc file fstat fstatfs ipc lstat memory network process".split()]
    + [
        "%pure",
        "%signal",
        "%stat",
        "%%stat",
        "%statfs",
        "%%statfs",
        "!%desc,%file",
        "/^get.*id$,?nonesuch,2",
    ],
)
def test_expressions_choose_what_they_do_in_strace(expression, tmp_path):
    known = {name for name in denied_calls(["strace"], tmp_path) if not name.startswith("syscall_")}
    # strace takes a number in each ABI's own table, and ktape as the name that it has on x86-64.
    known.discard("fork" if expression.endswith(",2") else "")
    theirs, ours = (set(denied_calls(t, tmp_path, "-e", expression)) for t in (["strace"], [KTAPE, "strace"]))
    assert ours & known == theirs & known != set()
