"""CPU samples reach their root, and bear the names of the code that ran."""

import itertools
import os
import re
import shutil
from collections import Counter

import pytest
from harness import ARM64, GUEST, ROOT, ktape, named, run, show, started, trace, wait_until, workload
from machine import runs_compat_programs

SHAPES = workload("shapes")
HZ = 199 if GUEST else 999
MS = 300 if GUEST else 100
NO_COMPAT = pytest.mark.x86_only("32-bit Arm's stacks are not unwound")


def functions(sample):
    """The user side's real calls, leaf first."""
    return [f["function"] for f in sample["stack"] if not f.get("kernel") and not f.get("inlined")]


def from_leaf(samples, leaf="leaf"):
    """Each distinct stack from that function outwards. libc names some only with its debug package."""
    stacks = {tuple(names[names.index(leaf) :]) for names in map(functions, samples) if leaf in names}
    assert stacks
    return stacks


def assert_calls(samples, *wanted):
    """These functions come in this order in each stack that has the first, and those stacks are whole."""
    for stack in from_leaf(samples, wanted[0]):
        assert [name for name in stack if name in wanted] == list(wanted)
    assert whole_share([s for s in samples if wanted[0] in functions(s)]) >= 0.99


def whole_share(samples):
    return sum("cut" not in sample for sample in samples) / len(samples)


def record(directory, script, hz=HZ):
    """The samples of a shell script, by the name of their thread."""
    path = directory / "samples.ktape"
    ktape("record", "-e", "cpu", "-F", hz, "-o", path, "sh", "-ec", script, cwd=directory)
    by_name = {}
    for sample in named(show(path), "cpu:sample"):
        by_name.setdefault(sample["comm"], []).append(sample)
    return by_name


@pytest.fixture(scope="module")
def shapes(tmp_path_factory):
    directory = tmp_path_factory.mktemp("shapes")
    modes = "plain threads in_signal on_altstack coroutine in_vdso in_kernel in_jit forked from_memfd"
    lines = [f"{SHAPES} {mode} {MS} {mode}" for mode in modes.split()]
    for way in (
        "static",
        "unsigned" if ARM64 else "32",
        "pointers",
        "debug-frame",
        "stripped",
        "linked",
        "mini",
    ):
        lines.append(f"{SHAPES}-{way} plain {MS} {way}")
    if ARM64:
        lines.append(f"{SHAPES}-pointers frameless {MS} frameless")
    else:
        lines.append(f"{SHAPES}-32 in_kernel {MS} kernel-32")
    lines += [
        f"{SHAPES} plugins {MS} {workload('plugin-one.so')} {workload('plugin-two.so')}",
        f"{workload('mangled')}",
        f"cp {SHAPES} gone; (exec 9<gone; rm gone; /proc/self/fd/9 plain {MS} deleted)",
        f"cp {workload('plugin-one.so')} swap.so; {SHAPES} plugins {MS} ./swap.so",
        f"cp {workload('plugin-two.so')} new.so; mv new.so swap.so; {SHAPES} plugins {MS} ./swap.so",
        f"mkdir inside; unshare -m sh -ec 'mount -t tmpfs none inside; cp {SHAPES} inside/own; "
        f"inside/own plain {MS} namespace'",
    ]
    return record(directory, "\n".join(lines))


@pytest.mark.parametrize(
    "name",
    [
        "plain",
        "static",
        pytest.param("32", marks=NO_COMPAT),
        pytest.param("unsigned", marks=pytest.mark.arm64_only("no other processor signs addresses")),
        "pointers",
        "debug-frame",
        "linked",
        "mini",
        "deleted",
        "namespace",
        "from_memfd",
    ],
)
@pytest.mark.arm64
def test_plain_calls(shapes, name):
    assert_calls(shapes[name], "leaf", "middle", "plain", "main", "_start")


@pytest.mark.arm64_only("elsewhere a leaf without a table hides its caller")
def test_a_leaf_without_a_table_or_a_frame(shapes):
    assert_calls(shapes["frameless"], "bare_leaf", "frameless", "main", "_start")


def test_the_rate_is_that_which_was_asked(shapes):
    # The kernel's clock also runs while a hypervisor has taken the CPU away.
    assert 0.5 < len(shapes["plain"]) / (HZ * MS / 1000) < 3


@pytest.mark.arm64
def test_threads_that_outlive_the_first(shapes):
    assert_calls(shapes["threads"], "leaf", *["recurse"] * 100, "worker")
    assert len({sample["tid"] for sample in shapes["threads"] if "leaf" in functions(sample)}) == 3


@pytest.mark.every_kernel
def test_a_deep_stack_has_no_frame_of_the_sample_before_it(tmp_path):
    depths = (30, 100, 170)
    samples = record(tmp_path, "\n".join(f"{SHAPES} turns {MS} {depth} at-{depth}" for depth in depths))
    for depth, side in itertools.product(depths, ("left", "right")):
        inner, outer = ["stairs"] * (depth - 1), ["stairs"] * (201 - depth)
        assert_calls(samples[f"at-{depth}"], f"under_{side}", *inner, side, *outer, "turns", "main")


def test_a_child_has_its_parents_mappings(shapes):
    assert_calls(shapes["forked"], "leaf", "middle", "forked", "main")


@pytest.mark.arm64
def test_signal_handlers(shapes):
    assert_calls(shapes["in_signal"], "leaf", "handler", "in_signal", "main")
    assert_calls(shapes["on_altstack"], "leaf", "handler", "in_signal", "on_altstack", "main")


@pytest.mark.arm64
def test_the_return_from_a_signal_handler(tmp_path, backend):
    events, _ = trace(tmp_path, "-k", "-e", "rt_sigreturn,clock_gettime", SHAPES, "in_signal", 1)
    (call,) = named(events, "syscall:rt_sigreturn")
    assert_calls([call], "in_signal", "main")
    assert_calls(named(events, "syscall:clock_gettime"), "leaf", "handler", "in_signal", "main")


@pytest.mark.arm64
def test_each_back_end_takes_samples(tmp_path, backend):
    samples = record(tmp_path, f"{SHAPES} in_signal {MS} signalled")["signalled"]
    assert_calls(samples, "leaf", "handler", "in_signal", "main", "_start")


@pytest.mark.host_only("needs many samples in a few microseconds of each exec")
def test_no_stack_is_cut_between_two_programs(tmp_path):
    by_name = record(tmp_path, "for i in $(seq 500); do /bin/true; done", hz=9999)
    stacks = [(s, [frame["function"] for frame in s["stack"]]) for s in by_name["sh"] + by_name["true"]]
    assert whole_share([sample for sample, names in stacks if "load_elf_binary" in names]) == 1
    assert all(names for _, names in stacks)


@pytest.mark.arm64
def test_a_coroutine(shapes):
    assert_calls(shapes["coroutine"], "leaf", "middle")


@pytest.mark.arm64
def test_the_vdso(shapes):
    inside = [sample for sample in shapes["in_vdso"] if sample["stack"][0]["file"] == "[vdso]"]
    assert inside and all("in_vdso" in functions(sample) for sample in inside)
    assert_calls(inside, "in_vdso", "main")


@pytest.mark.arm64
def test_code_without_a_file_goes_by_frame_pointers(shapes):
    assert_calls(shapes["in_jit"], "leaf", "in_jit", "main")
    sample = next(sample for sample in shapes["in_jit"] if "leaf" in functions(sample))
    assert [frame["function"] for frame in sample["stack"] if frame["file"] == "[anon]"] == [None]


@pytest.mark.parametrize("name", ["in_kernel", pytest.param("kernel-32", marks=NO_COMPAT)])
@pytest.mark.arm64
def test_kernel_frames_come_first(shapes, name):
    inside = [s for s in shapes[name] if any("random" in (f["function"] or "") for f in s["stack"])]
    assert len(inside) > len(shapes[name]) / 2
    assert_calls(inside, "in_kernel", "main")
    for sample in inside:
        sides = [bool(frame.get("kernel")) for frame in sample["stack"]]
        assert sides[0] and sides == sorted(sides, reverse=True)


def test_a_library_is_named_after_dlclose(shapes):
    for own, other in (("one", "two"), ("two", "one")):
        assert_calls(shapes[f"plugin-{own}.so"], f"busy_{own}", "enter", "plugins")
        assert not any(f"busy_{other}" in functions(sample) for sample in shapes[f"plugin-{own}.so"])


def test_a_replaced_file_keeps_its_own_names(shapes):
    names = {}
    for sample in shapes["swap.so"]:
        names.setdefault(sample["pid"], set()).update(n for n in functions(sample) if "busy" in (n or ""))
    assert list(names.values()) == [{"busy_one"}, {"busy_two"}]


def test_demangling(shapes):
    assert_calls(
        shapes["mangled"], "demo::engine::spin", "demo::engine::outer", "shop::Cart<int>::total", "main"
    )


@pytest.mark.parametrize("name", ["plain", "linked"])
def test_inlined_frames_and_lines(shapes, name):
    source = ROOT / "tests/workloads/stacks/shapes.c"
    line = 1 + [("the line of leaf" in text) for text in source.read_text().split("\n")].index(True)
    busy = [s["stack"] for s in shapes[name] if s["stack"][0]["function"] == "burn"]
    assert busy
    for inner, outer, *_ in busy:
        assert inner["inlined"] and inner["source"].endswith("stacks/burn.h")
        assert (outer["function"], outer["source"], outer["line"]) == ("leaf", str(source), line)


def test_stripped_code_is_grouped_by_function(shapes):
    starts = {
        words[2]: int(words[0], 16)
        for words in map(str.split, run("nm", SHAPES).stdout.splitlines())
        if len(words) == 3
    }
    own = [[f for f in s["stack"] if f["file"].endswith("shapes-stripped")] for s in shapes["stripped"]]
    assert {
        frame["function"] for frames in own for frame in frames if "@plt" not in (frame["function"] or "")
    } == {None}
    commonest, _ = Counter(tuple(frame["offset"] for frame in frames) for frames in own).most_common(1)[0]
    assert commonest == tuple(starts[name] for name in ("leaf", "middle", "plain", "main", "_start"))


@pytest.mark.host_only("the guests are too slow to unwind this much")
def test_depth_and_its_limits(tmp_path):
    runs = {"500": "500 1024", "megabyte": "1100 1024", "too-large": "300 10240", "too-deep": "9000 16"}
    samples = record(
        tmp_path, "\n".join(f"{SHAPES} deep 300 {shape} {name}" for name, shape in runs.items()), hz=99
    )
    assert_calls(samples["500"], "leaf", *["recurse"] * 500, "deep", "main")
    assert_calls(samples["megabyte"], "leaf", *["recurse"] * 1100, "deep", "main")
    for name in ("too-large", "too-deep"):
        assert {str(s.get("cut")) for s in samples[name] if "leaf" in functions(s)} == {"['stack']"}


@pytest.mark.host_only("nothing is brief in a guest")
def test_processes_that_live_two_milliseconds(tmp_path):
    script = f"for i in $(seq 100); do cp {SHAPES} brief; ./brief plain 2 brief; sleep 0.005; rm brief; done"
    samples = record(tmp_path, script)["brief"]
    firsts = {sample["pid"]: sample for sample in reversed(samples)}
    assert len(firsts) > 50
    assert whole_share(firsts.values()) >= 0.98
    assert_calls(samples, "leaf", "middle", "plain", "main")


@pytest.mark.host_only("it needs thousands of samples")
def test_debians_programs(tmp_path):
    query = "with recursive n(i) as (select 1 union all select i + 1 from n where i < 700000) "
    query += "select count(distinct hex(i * i)) from n"
    loop = 'import json\nfor i in range(150000): json.loads(json.dumps({"a": [i, 1.5]}))'
    samples = record(
        tmp_path,
        f"""head -c 2000000 /usr/bin/python3 | xz >/dev/null
        /usr/bin/sqlite3 :memory: '{query}'
        /usr/bin/python3 -c '{loop}'""",
    )
    for name in ("xz", "sqlite3", "python3"):
        rooted = [s for s in samples[name] if "cut" not in s]
        assert len(rooted) >= 0.99 * len(samples[name]) > 100
        assert sum("__libc_start_main" in functions(s) for s in rooted) > 0.95 * len(rooted)


@pytest.mark.host_only("the files are read the same in a guest")
def test_a_fifo_in_place_of_a_debug_file(tmp_path):
    shutil.copy(f"{SHAPES}-linked", tmp_path)
    os.mkfifo(tmp_path / "shapes-linked.debug")
    (tmp_path / ".debug").mkdir()
    shutil.copy(workload("waits"), tmp_path / ".debug/shapes-linked.debug")
    samples = record(tmp_path, "./shapes-linked plain 100 fifo")["fifo"]
    own = {f["function"] for s in samples for f in s["stack"] if f["file"].endswith("shapes-linked")}
    assert {name for name in own if "@plt" not in (name or "")} == {None}
    assert whole_share(samples) >= 0.99


@pytest.mark.host_only("the files are read the same in a guest")
def test_a_file_overwritten_in_place_never_gets_the_new_names(tmp_path):
    one, two = workload("plugin-one.so"), workload("plugin-two.so")
    turn = f"cp {one} same.so; {SHAPES} plugins 5 ./same.so; sleep 0.01; cp {two} same.so; sleep 0.05"
    samples = record(tmp_path, f"for i in 1 2 3 4 5; do {turn}; done")["same.so"]
    assert not any("busy_two" in functions(sample) for sample in samples)


@pytest.mark.host_only("the ring is the same in a guest")
def test_a_full_ring_cuts_stacks_and_keeps_samples(tmp_path):
    words = ("profile", "--buffer-size", "256K", "-o", tmp_path / "r", SHAPES, "deep", 300, 500, 1024)
    summary = re.search(r"(\d+) samples at 99 Hz.* (\d+) cut stacks", ktape(*words).stdout)
    samples = named(show(tmp_path / "r"), "cpu:sample")
    assert sum(functions(sample)[:1] == ["leaf"] and "cut" in sample for sample in samples) > 10
    assert summary.groups() == (str(len(samples)), str(sum("cut" in sample for sample in samples)))


@pytest.mark.host_only("the guests are too slow to fill the buffer")
def test_lost_mappings_are_reported_and_read_again(tmp_path):
    code = f"""import ctypes, mmap, os, signal, time
os.kill(os.getppid(), signal.SIGSTOP)
os.sched_setaffinity(0, [min(os.sched_getaffinity(0))])
for _ in range(20000): mmap.mmap(-1, 4096, mmap.MAP_PRIVATE, mmap.PROT_EXEC)
plugin = ctypes.CDLL("{workload("plugin-one.so")}")
os.kill(os.getppid(), signal.SIGCONT)
plugin.enter(ctypes.c_long(500))"""
    done = ktape("record", "-e", "cpu", "-o", tmp_path / "r", "/usr/bin/python3", "-c", code)
    assert "mappings" in done.stderr
    assert_calls(named(show(tmp_path / "r"), "cpu:sample"), "busy_one", "enter", "Py_BytesMain")


@pytest.mark.host_only("the files are read the same in a guest")
def test_dwarf_that_dwz_has_shared(tmp_path):
    script = f"cp {SHAPES} a; cp {SHAPES} b; dwz -m shared -M {tmp_path}/shared a b; ./a plain 100 shared; "
    samples = record(tmp_path, script + "cp b c; sleep 0.3; rm shared; mkfifo shared; ./c plain 100 fifo")
    assert any(sample["stack"][0]["function"] == "burn" for sample in samples["shared"])
    assert_calls(samples["fifo"], "leaf", "middle", "plain", "main")


def test_attaching_to_a_deleted_program(tmp_path):
    shutil.copy(SHAPES, tmp_path / "old")
    with started(tmp_path / "old", "plain", 100000, "running") as target:
        wait_until(lambda: "running" in open(f"/proc/{target.pid}/comm").read())
        (tmp_path / "old").unlink()
        ktape("profile", "-p", target.pid, "--duration-limit", "0.5s", "-o", tmp_path / "r")
    assert_calls(named(show(tmp_path / "r"), "cpu:sample"), "leaf", "middle", "plain", "main")


@pytest.mark.host_only("the format is the same in a guest")
def test_no_stack_memory_is_stored(tmp_path):
    code = "import ctypes\nclass S(ctypes.Structure): _fields_ = [('s', ctypes.c_char * 4096)]\n"
    code += "for _ in range(20): ctypes.CDLL(None).usleep(2000, S(b'xyzzy'[::-1] * 800))"
    ktape("record", "-e", "cpu,wait", "-o", tmp_path / "r", "/usr/bin/python3", "-c", code)
    data, unpacked = (tmp_path / "r").read_bytes(), b""
    for chunk in data.split(b"\x89KTAPE\r\n")[1:]:
        unpacked += run("zstd", "-d", input=chunk[40:], text=False).stdout
    assert b"ffi_call" in unpacked and b"yzzyx" not in unpacked


@pytest.mark.guest_only("it samples the whole machine, and takes a CPU away")
def test_the_whole_machine_and_a_cpu_that_returns(tmp_path):
    online = "/sys/devices/system/cpu/cpu1/online"
    script = f"echo 0 >{online}; sleep 0.2; echo 1 >{online}; sleep 1.5; taskset 2 {SHAPES} plain 500 later"
    ktape("profile", "-a", "-o", tmp_path / "r", "sh", "-c", f"echo $PPID >{tmp_path}/pid; {script}")
    events = show(tmp_path / "r")
    samples = named(events, "cpu:sample")
    assert_calls(
        [s for s in samples if s["comm"] == "later" and s["cpu"] == 1], "leaf", "middle", "plain", "main"
    )
    # By its pid, as the command too is called ktape until late in its exec.
    assert not {0, int((tmp_path / "pid").read_text())} & {sample["pid"] for sample in samples}
    assert "cpu" in {event["args"]["source"] for event in named(events, "lost")}


@pytest.mark.host_only("a guest's directories cannot hold an overlay")
def test_a_process_of_a_container_on_overlayfs_is_named_after_its_exit(tmp_path):
    """ktape is stopped for all of that process's life."""
    for name in "lower", "upper", "work", "merged":
        (tmp_path / name).mkdir()
    source = "#include <unistd.h>\nvoid brief(void) { getppid(); } int main(void) { brief(); }"
    run("gcc", "-o", tmp_path / "lower/brief", "-x", "c", "-", input=source)
    mount = "mount -t overlay -o lowerdir=lower,upperdir=upper,workdir=work overlay merged"
    script = f"{mount}; kill -STOP $PPID; merged/brief; kill -CONT $PPID; sleep 0.5; true"
    events, _ = trace(tmp_path, "-k", "-e", "getppid", "unshare", "--mount", "sh", "-ec", script)
    (call,) = (event for event in named(events, "syscall:getppid") if event["comm"] == "brief")
    assert functions(call)[1:3] == ["brief", "main"]


@pytest.mark.arm64_only("x86's 32-bit programs are unwound")
@pytest.mark.skipif(not runs_compat_programs(), reason="this kernel or processor runs no 32-bit programs")
def test_a_thread_of_32_bit_arm_has_its_first_frame_and_is_cut(tmp_path, backend):
    events, _ = trace(tmp_path, "-k", "-e", "ftruncate64", workload("arm32"))
    (call,) = named(events, "syscall:ftruncate64")
    assert [frame["file"] for frame in call["stack"]] == [str(workload("arm32"))]
    assert "stack" in call["cut"]
