"""Interpreted frames and Go's, with their lines and in their places among the native ones."""

import functools
import json
import re
import shutil
from pathlib import Path

import pytest
from harness import ARM64, SYS_FUTEX, ktape, named, run, show, started, wait_until
from languages import (
    DEBIAN_GO,
    DEBIAN_PYTHON,
    HZ,
    NEW_GO,
    PERL_RELEASES,
    RECORD,
    SOURCES,
    SPIN_AND_SLEEP,
    VERSIONS,
    Phases,
    go_program,
    notes,
    program_of,
    python,
)

host_only = pytest.mark.host_only("Debian's Python shows that the walkers run on a guest's kernel")
STRIPPED = "-ldflags=-s -w"
# clock_nanosleep, pselect6 and ppoll; futex
SLEEPING_CALLS = {"115", "72", "73"} if ARM64 else {"230", "270", "271"}
# What an arm64 guest has.
DEBIANS = {f"python-{DEBIAN_PYTHON}", "perl-5.36", "php-8.2", "ruby-3.1", "go"}

# The callers of the function that spins and sleeps. A pair is a frame of the language, with the mark of its
# line, and a plain name is a native frame.
PYTHON = ["_PyEval_EvalFrameDefault", ("Größe.middle", "middle"), ("outer", "outer")]
PYTHON += ["_PyEval_EvalFrameDefault", ("<module>", "top"), "_PyEval_EvalFrameDefault", "PyEval_EvalCode"]
# These have no qualified names, and call the loop for each frame.
UNQUALIFIED = ("3.9", "3.10")
PYTHON_UNQUALIFIED = [
    "_PyEval_EvalFrameDefault",
    ("middle", "middle"),
    "_PyEval_EvalFrameDefault",
    *PYTHON[2:],
]
PERL = ["Perl_runops_standard", "Perl_pp_entersub", ("Shape::middle", "middle"), ("main::outer", "outer")]
PERL += [("(main)", "top"), "Perl_runops_standard", "perl_run"]
PHP = [
    "execute_ex",
    "zend_call_function",
    ("array_map", None),
    ("Shape::middle", "middle"),
    ("outer", "outer"),
]
PHP += [("{main}", "top"), "execute_ex", "zend_execute"]
RUBY = [("block in middle", "block"), "rb_vm_exec", "rb_ary_each", ("middle", "middle"), ("outer", "outer")]
RUBY += [("<main>", "top"), "rb_vm_exec", "ruby_run_node"]
# Later releases hide these from a stripped library.
PERL_STRIPPED = [frame for frame in PERL if frame != "Perl_pp_entersub"]
RUBY_STRIPPED = [frame for frame in RUBY if frame != "rb_vm_exec"]
GO = [("main.middle", "middle"), ("main.outer", "outer"), ("main.main", "top")]


class Program:
    def __init__(self, runtime, source, inner, callers, find_program):
        self.runtime, self.source, self.inner = runtime, SOURCES / source, inner
        self.callers, self.find_program = callers, find_program
        lines = enumerate(self.source.read_text().splitlines(), 1)
        self.marks = {found[1]: number for number, line in lines if (found := re.search(r" at: (\w+)", line))}

    @property
    def command(self):
        return [self.find_program()] + [self.source] * (self.runtime != "go")

    def wanted(self, mark):
        return [
            frame
            if isinstance(frame, str)
            else (frame[0], frame[1] and str(self.source), self.marks.get(frame[1]))
            for frame in [(self.inner, mark), *self.callers]
        ]

    def seen(self, stack):
        """From `inner` outwards: the language's frames but Go's own, and the native ones that are wanted."""
        frames = [
            (f["function"], f.get("source"), f.get("line"))
            if f.get("runtime") == self.runtime
            else f["function"]
            for f in stack
            if f.get("runtime") == self.runtime or f["function"] in self.callers and not f.get("inlined")
        ]
        frames = [f for f in frames if isinstance(f, str) or not (f[0] or "").startswith("runtime.")]
        return frames[next((at for at, frame in enumerate(frames) if frame[0] == self.inner), 0) :]


def interpreted(runtime: str, version: str) -> Program:
    name, source, inner, callers = {
        "python": ("cpython", "chain.py", "inner", PYTHON_UNQUALIFIED if version in UNQUALIFIED else PYTHON),
        "perl": ("perl", "chain.pl", "main::inner", PERL_STRIPPED if version in PERL_RELEASES else PERL),
        "php": ("php", "chain.php", "inner", PHP),
        "ruby": ("ruby", "chain.rb", "inner", RUBY_STRIPPED if version == "3.3-debian" else RUBY),
    }[runtime]
    return Program(name, source, inner, callers, lambda: program_of(runtime, version))


def go_chain(*words, **options):
    return Program("go", "chain.go", "main.inner", GO, lambda: go_program(*words, **options))


INTERPRETERS = {
    f"{runtime}-{version}": interpreted(runtime, version)
    for runtime in ("python", "perl", "php", "ruby")
    for version in VERSIONS[runtime]
}
GO_PROGRAMS = {
    "go": go_chain(DEBIAN_GO),
    "go-stripped": go_chain(DEBIAN_GO, STRIPPED),
    "go-linked-as-c": go_chain(DEBIAN_GO, "-buildmode=pie", STRIPPED + " -linkmode=external", cgo=True),
    "go-new-stripped": go_chain(NEW_GO, STRIPPED),
}
PROGRAMS = INTERPRETERS | GO_PROGRAMS


def each(programs, on_arm64=False):
    def marks(name):
        if on_arm64 and name in DEBIANS:
            yield pytest.mark.arm64
        if name != f"python-{DEBIAN_PYTHON}":
            yield host_only

    return pytest.mark.parametrize("name", [pytest.param(name, marks=[*marks(name)]) for name in programs])


@pytest.fixture(scope="module")
def recorded(tmp_path_factory):
    @functools.cache
    def record(name):
        path = tmp_path_factory.mktemp(name) / "trace.ktape"
        ktape(*RECORD, "-o", path, *PROGRAMS[name].command, *SPIN_AND_SLEEP)
        events = show(path)
        assert notes(events) == []
        return path, Phases(events)

    return record


@each(PROGRAMS, on_arm64=True)
def test_busy_samples_show_the_chain(recorded, name):
    program, (_, phases) = PROGRAMS[name], recorded(name)
    wanted = [program.wanted(mark) for mark in ("spin", "clock", "sleep")]
    assert phases.share(lambda sample: program.seen(sample["stack"]) in wanted) >= 0.95
    assert phases.share(lambda sample: program.seen(sample["stack"]) == wanted[0]) > 0.5


@each(PROGRAMS, on_arm64=True)
def test_a_wait_and_its_syscall_show_the_chain(recorded, name):
    program, (_, phases) = PROGRAMS[name], recorded(name)
    for event in phases.sleep, phases.call:
        assert program.seen(event["stack"]) == program.wanted("sleep")
        assert "stack" not in event.get("cut", [])


@each(PROGRAMS)
def test_why_shows_the_chain(recorded, name):
    program, (path, phases) = PROGRAMS[name], recorded(name)
    causes = json.loads(ktape("why", "--json", "--tid", phases.tid, path).stdout)["subjects"][0]["causes"]
    stack = next(cause for cause in causes if cause["kind"] == "timer")["chain"][-1]["stack"]
    wanted = [frame[0] for frame in program.wanted("sleep") if not isinstance(frame, str)]
    assert [f["function"] for f in stack if f.get("runtime") and f["function"] in wanted] == wanted
    text = " ".join(ktape("why", "--tid", phases.tid, path).stdout.split())
    assert " < ".join(wanted[:2]) in text


def is_sleeping(pid: int) -> bool:
    """From 3.3 on, Ruby sleeps on a futex with a timeout."""
    number, *arguments = Path(f"/proc/{pid}/syscall").read_text().split()
    return number in SLEEPING_CALLS or (number == SYS_FUTEX and arguments[3] != "0x0")


@each(INTERPRETERS)
def test_a_thread_that_was_blocked_before_the_trace_shows_the_chain(tmp_path, name):
    program = PROGRAMS[name]
    with started(*program.command, 0, 1000) as target:
        wait_until(lambda: is_sleeping(target.pid))
        ktape("record", "-e", "wait", "--duration-limit", "100ms", "-p", target.pid, cwd=tmp_path)
    waits = [event for event in show(tmp_path / "trace.ktape") if event.get("tid") == target.pid]
    assert waits
    assert all(program.seen(wait["stack"]) == program.wanted("sleep") for wait in waits)


@each(GO_PROGRAMS, on_arm64=True)
def test_samples_bear_the_labels_of_their_goroutine(recorded, name):
    wanted = sorted([("tenant", "blue"), ("empty", ""), *((f"key{i}", str(i)) for i in range(12))])

    def labels(sample):
        return sorted((label["key"], label["value"]) for label in sample["args"].get("labels", []))

    assert recorded(name)[1].share(lambda sample: labels(sample) == wanted) >= 0.95


def language_functions(event):
    return [frame["function"] for frame in event.get("stack", []) if frame.get("runtime")]


@host_only
@pytest.mark.parametrize("version", VERSIONS["python"])
def test_threads_a_child_and_deep_recursion(tmp_path, version):
    ktape(
        "record",
        "-e",
        "wait",
        "--min-wait",
        "50ms",
        python(version),
        "-S",
        SOURCES / "crowd.py",
        cwd=tmp_path,
    )
    waits = named(show(tmp_path / "trace.ktape"), "wait:blocked")
    seen = {(*language_functions(wait), "stack" in wait.get("cut", [])) for wait in waits}
    start = ("Thread.run", "Thread._bootstrap_inner", "Thread._bootstrap")
    if version in UNQUALIFIED:
        start = tuple(name.removeprefix("Thread.") for name in start)
    assert seen >= {
        ("in_first_thread", *start, False),
        ("in_second_thread", *start, False),
        ("in_child", "<module>", False),
        (*["descend"] * 501, "<module>", False),
    }
    # Where each frame has several native ones, the limit of a stack's depth comes first.
    kept = range(512, 1025) if version in UNQUALIFIED else [1024]
    assert any((*["descend"] * count, True) in seen for count in kept)


ELSEWHERE = {
    "perl-thread": (
        [
            "/usr/bin/perl",
            "-Mthreads",
            "-e",
            "sub nap { select undef, undef, undef, 0.1 } async(sub { nap })->join",
        ],
        ["main::nap", "main::__ANON__"],
    ),
    "ruby-thread": (
        ["/usr/bin/ruby", "--disable-gems", "-e", "def nap = sleep(0.1); Thread.new { nap }.join"],
        ["nap", "block in <main>"],
    ),
    "php-generator": (
        ["/usr/bin/php", "-n", "-r", "function nap() { yield usleep(100000); } foreach (nap() as $item);"],
        ["usleep", "nap", "{main}"],
    ),
}


@host_only
@pytest.mark.parametrize(("command", "wanted"), ELSEWHERE.values(), ids=ELSEWHERE)
def test_other_threads_and_generators(tmp_path, command, wanted):
    assert wanted in naps(tmp_path, *command)


def naps(directory: Path, *command) -> list[list[str]]:
    ktape("record", "-e", "wait", "--min-wait", "50ms", *command, cwd=directory)
    events = show(directory / "trace.ktape")
    assert notes(events) == []
    return [language_functions(wait) for wait in events if "cut" not in wait]


@host_only
@pytest.mark.parametrize("version", VERSIONS["python"])
def test_frames_outside_a_subinterpreter(tmp_path, version):
    found = naps(tmp_path, python(version), "-S", SOURCES / "subinterpreter.py")
    assert ["nap", "<module>", "launch", "<module>"] in found


@host_only
def test_an_interpreter_that_is_linked_in_and_not_exported(tmp_path):
    library = next(Path(f"/usr/lib/python{DEBIAN_PYTHON}").glob(f"config-*/libpython{DEBIAN_PYTHON}.a"))
    program, script = tmp_path / "embedded", "import time\ndef nap(): time.sleep(0.1)\nnap()"
    run("gcc", "-no-pie", "-o", program, SOURCES / "embedded.c", library, "-lm", "-lz", "-lexpat")
    assert ["nap", "<module>"] in naps(tmp_path, program, "-Sc", script)
    run("strip", program)
    ktape("record", "-e", "wait", program, "-Sc", script, cwd=tmp_path)
    (note,) = notes(show(tmp_path / "trace.ktape"))
    assert "CPython without its symbols" in note


@host_only
def test_a_later_cpython_needs_no_change(tmp_path):
    program, table = python("3.13").resolve(), b"xdebugpy"
    contents = bytearray(program.read_bytes())
    (at,) = (found.start() for found in re.finditer(table + b"..\x0d\x03", contents, re.DOTALL))
    contents[at + len(table) + 2] = 99
    (tmp_path / "python").write_bytes(contents)
    (tmp_path / "python").chmod(0o755)
    home = [f"PYTHONHOME={program.parents[1]}", f"LD_LIBRARY_PATH={program.parents[1]}/lib"]
    script = "import time\ndef nap(): time.sleep(0.1)\nnap()"
    assert ["nap", "<module>"] in naps(tmp_path, "env", *home, tmp_path / "python", "-Sc", script)


def native_only(directory, *words):
    """Checks that Python ran and only native frames were named. Returns the notes."""
    ktape("record", "-e", "cpu", "-F", HZ, *words, cwd=directory)
    events = show(directory / "trace.ktape")
    assert any(
        f["function"] == "_PyEval_EvalFrameDefault" for e in named(events, "cpu:sample") for f in e["stack"]
    )
    assert not any(map(language_functions, events))
    return notes(events)


@host_only
def test_an_unknown_version_gives_native_frames_and_one_note(tmp_path):
    program = Path(shutil.copy(python(DEBIAN_PYTHON), tmp_path))
    place = run("objdump", "-DF", "--section=.rodata", "--disassemble=Py_Version", program).stdout
    with program.open("r+b") as file:
        file.seek(int(re.search(r"<Py_Version\S*> \(File Offset: (\w+)\):", place)[1], 16))
        file.write(bytes([0xF0, 1, 99, 3]))
    twice = f"for i in 1 2; do {program} {SOURCES}/chain.py 0.1 0; done"
    (note,) = native_only(tmp_path, "sh", "-ec", twice)
    assert re.fullmatch(r"process \d+ runs CPython 3.99, .* only native frames; ktape knows 3.9, .*", note)


@host_only
@pytest.mark.parametrize("choice", ["none", "perl,go"])
def test_a_runtime_that_is_not_chosen_is_not_walked(tmp_path, choice):
    assert (
        native_only(tmp_path, "--runtimes", choice, *PROGRAMS[f"python-{DEBIAN_PYTHON}"].command, 0.1, 0)
        == []
    )
