"""JIT-compiled code is named from the perf map or jitdump file of its process, and from no other file."""

import os
import shutil
import subprocess

import pytest
from harness import KTAPE, PATIENCE, named, parse, run, show, started, wait_until, workload
from languages import notes

host_only = pytest.mark.host_only("these files are read alike on any kernel")
CODE_AT = 0x10000000  # in compiler.c


@pytest.fixture
def root(tmp_path):
    (tmp_path / "root/tmp").mkdir(parents=True)
    shutil.copy(workload("compiler"), tmp_path / "root")
    return tmp_path / "root"


def compile_in(root, kind, *names):
    """Runs the stand-in as process 1 of a container. It makes no piece until ktape has shown the one before.

    Returns what each piece was called in the samples, and the notes.
    """
    output = root.parent / "events.json"
    output.touch()

    def events():
        return parse(output.read_text().rpartition("\n")[0])

    def called(name):
        stacks = [
            [f["function"] for f in s["stack"]] for s in named(events(), "cpu:sample") if s["comm"] == name
        ]
        return {stack[stack.index("leaf") + 1] for stack in stacks if "leaf" in stack}

    container = ["unshare", "--pid", "--mount", "--fork", f"--root={root}", "/compiler", kind, *names]
    with started(
        KTAPE, "trace", "-e", "cpu", "--json", "-o", output, *container, stdin=subprocess.PIPE
    ) as tracer:
        for name in names:
            wait_until(lambda name=name: called(name))
            print(file=tracer.stdin, flush=True)
        assert tracer.wait(PATIENCE) == 0
    return [called(name) for name in names], notes(events())


@pytest.mark.parametrize("kind", ["map", pytest.param("dump", marks=host_only)])
def test_a_file_in_a_container_is_read_as_it_grows(root, kind):
    names = ["first", "a second one", "third"]
    assert compile_in(root, kind, *names) == ([{name} for name in names], [])


def plant(path):
    """A file that would name the stand-in's code. Its time is one at which that process will be alive."""
    path.write_text(f"{CODE_AT:x} 100 planted\n")
    os.utime(path, (path.stat().st_mtime + 1000,) * 2)
    return path


def stale(path):
    os.utime(plant(path), (1e9, 1e9))


def giant(path):
    os.truncate(plant(path), 1 << 40)
    os.utime(path, (path.stat().st_mtime + 1000,) * 2)


IN_PLACE_OF_A_MAP = {
    "fifo": (os.mkfifo, "is ignored"),
    "directory": (os.mkdir, "is ignored"),
    "symlink": (lambda path: path.symlink_to(plant(path.with_name("secret")).name), "is ignored"),
    "symlink-out": (lambda path: path.symlink_to(plant(path.parents[2] / "secret")), "is ignored"),
    "hard-link": (lambda path: path.hardlink_to(plant(path.with_name("secret"))), "is ignored"),
    "another-user": (lambda path: os.chown(plant(path), 12345, 12345), "is ignored"),
    "giant": (giant, "too large"),
    "stale": (stale, None),
}


@host_only
def test_a_planted_map_would_be_read(root):
    plant(root / "tmp/perf-1.map")
    assert compile_in(root, "none", "piece") == ([{"planted"}], [])


@host_only
@pytest.mark.parametrize("what", IN_PLACE_OF_A_MAP)
def test_another_thing_in_place_of_a_map_gives_no_names(root, what):
    make, note = IN_PLACE_OF_A_MAP[what]
    make(root / "tmp/perf-1.map")
    names, told = compile_in(root, "none", "piece")
    assert names == [{None}]
    assert [note in text for text in told] == [True] * bool(note)


@host_only
def test_a_link_in_place_of_tmp_does_not_lead_out_of_the_container(root):
    plant(root.parent / "perf-1.map")
    (root / "tmp").rmdir()
    (root / "tmp").symlink_to(root.parent)
    assert compile_in(root, "none", "piece") == ([{None}], [])


@host_only
def test_another_process_with_the_same_number_in_proc_lends_no_names(root):
    """ktape's /proc is of the namespace around its own. There, its command's pid is that of a bystander."""
    shutil.copy("/bin/busybox", root)
    for pid in range(1, 9):
        plant(root / f"tmp/perf-{pid}.map")
    bystanders = f"for i in 1 2 3 4 5 6; do chroot {root} /busybox sleep 100 & done"
    traced = f"unshare --pid --fork {KTAPE} record -e cpu -o out {root}/compiler none piece"
    nested = ["unshare", "--pid", "--fork", "--mount-proc", "sh", "-c"]
    run(*nested, f"{bystanders}; sleep 1 | {traced}", cwd=root)
    events = show(root / "out")
    called = {frame["function"] for sample in named(events, "cpu:sample") for frame in sample["stack"]}
    assert "leaf" in called and "planted" not in called
    assert any("mount the /proc of this PID namespace" in note for note in notes(events))
