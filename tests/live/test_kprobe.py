"""Function probes in the kernel."""

import functools
import os
import re
from pathlib import Path

import pytest
from harness import ARM64, GUEST, KTAPE, ktape, named, parse, run, trace, workload

HAS_KPROBES = Path("/sys/bus/event_source/devices/kprobe").exists()
O_LARGEFILE = 0o400000 if ARM64 else 0o100000
in_guest = pytest.mark.guest_only("a kprobe is put into the whole machine")


@functools.cache
def here(function):
    """Linux 7.0 has these under other names."""
    renamed = {"do_filp_open": "do_file_open", "getname": "getname_flags"}
    return function if f" {function}\n" in Path("/proc/kallsyms").read_text() else renamed[function]


@pytest.fixture(scope="module")
def traced(tmp_path_factory):
    selectors = [
        "kprobe:do_sys_openat2",
        f"kprobe:{here('do_filp_open')}(dfd,path=str(pathname->name),op->open_flag,opened=str(retval->f_path.dentry->d_name.name))",
        "kprobe:vfs_read(count,file->f_inode->i_mode,type=file->f_inode->i_sb->s_id)",
        f"kprobe:{here('getname')}(given=str(filename),name=str(retval->name))",
    ]
    return trace(tmp_path_factory.mktemp("kprobe"), "-k", "-e", ",".join(selectors), workload("probe-kernel"))


@in_guest
@pytest.mark.every_kernel
@pytest.mark.arm64
def test_arguments_are_named_and_typed(traced):
    events, printed = traced
    opened, missing = named(events, "kprobe:do_sys_openat2")[-2:]
    assert list(opened["args"]) == ["dfd", "filename", "how"] and opened["args"]["dfd"] == -100
    assert (opened["ret"], missing["ret"]) == (int(printed), -2)


@in_guest
@pytest.mark.every_kernel
@pytest.mark.arm64
def test_members(traced):
    by_path = {event["args"]["path"]: event for event in named(traced[0], f"kprobe:{here('do_filp_open')}")}
    assert by_path["/dev/null"]["args"] == {
        "dfd": -100,
        "path": "/dev/null",
        "open_flag": O_LARGEFILE,
        "opened": "null",
    }
    assert by_path["/no/such/file"]["unreadable"] == ["opened"]
    names = [event["args"] for event in named(traced[0], f"kprobe:{here('getname')}")]
    assert {"given": "/no/such/file", "name": "/no/such/file"} in names


@in_guest
@pytest.mark.every_kernel
@pytest.mark.arm64
def test_a_stack_runs_from_the_kernel_to_main(traced):
    event = named(traced[0], f"kprobe:{here('do_filp_open')}")[-1]
    functions = [frame["function"] for frame in event["stack"]]
    assert (
        functions[:2] == [here("do_filp_open"), "do_sys_openat2"]
        and "main" in functions
        and "cut" not in event
    )


@in_guest
@pytest.mark.every_kernel
@pytest.mark.arm64
def test_many_calls_at_once_all_return(traced):
    reads = [event for event in named(traced[0], "kprobe:vfs_read") if event["args"]["count"] == 77]
    args = {"count": 77, "i_mode": 0o10600, "type": "pipefs"}
    outcomes = [(event["args"], event.get("ret")) for event in reads]
    returned, lost = outcomes.count((args, 0)), outcomes.count((args | {"left": "lost"}, None))
    assert returned + lost == len(reads) == 40
    if GUEST == "arm64-6.1":
        # It cannot attach fexit programs.
        assert returned and any("kretprobe" in event["args"]["text"] for event in named(traced[0], "note"))
    else:
        assert not lost


@in_guest
def test_a_wide_glob(tmp_path):
    events, printed = trace(tmp_path, "-e", "kprobe:*_sys_open*,kprobe:vfs_[rs]*", workload("probe-kernel"))
    assert [event["ret"] for event in named(events, "kprobe:do_sys_openat2")[-2:]] == [int(printed), -2]
    assert any("kretprobe" in event["args"]["text"] for event in named(events, "note"))
    assert len([e for e in named(events, "kprobe:vfs_read") if e["args"]["count"] == 77]) == 40


@in_guest
def test_a_wrong_member_is_pointed_at():
    message = ktape("list", "kprobe:vfs_read(file->f_inod)", status=2).stderr
    assert "at 'f_inod)'" in message and "did you mean f_inode" in message


@in_guest
def test_an_offset_a_variable_and_a_span_without_debug_information(tmp_path):
    third = "%x2" if ARM64 else "%rdx"
    # Variables are there only with CONFIG_KALLSYMS_ALL.
    variable = "jiffies" if " jiffies\n" in Path("/proc/kallsyms").read_text() else "filename"
    selectors = (
        f"kprobe:vfs_read+0(third={third}),kprobe:do_sys_openat2(dfd,n=u64({variable}))..fd_install(fd)"
    )
    events, printed = trace(tmp_path, "-e", selectors, workload("probe-kernel"))
    assert [e["args"]["third"] for e in named(events, "kprobe:vfs_read+0")].count(77) == 40
    spans = [event["args"] for event in named(events, "kprobe:do_sys_openat2..fd_install")]
    assert all(args["dfd"] == -100 and args["n"] > 0 for args in spans)
    assert int(printed) in [args.get("fd") for args in spans]
    assert "debug package" in ktape("list", "kprobe:vfs_read:3", status=1).stderr


@in_guest
@pytest.mark.skipif(
    "KTAPE_KERNEL_DEBUG" not in os.environ, reason="scripts/test-kernel-lines runs it: the package is 860 MB"
)
def test_lines_and_inlined_calls_of_the_kernel_and_a_module(tmp_path):
    places = [
        "kprobe:getname_flags:72(path=str(result->name),len)",
        "kprobe:v9fs_file_open:12(name=str(file->f_path.dentry->d_name.name))",
        "kprobe:build_open_how(flags)",
    ]
    listed = [
        "unshare",
        "--mount",
        "sh",
        "-c",
        'mount --bind "$KTAPE_KERNEL_DEBUG" /usr/lib/debug && exec "$@"',
        "sh",
    ]
    output = tmp_path / "events.json"
    run(*listed, KTAPE, "trace", "--json", "-o", output, "-e", ",".join(places), "cat", __file__)
    events = parse(output.read_text())
    assert {"path": __file__, "len": len(__file__)} in [
        e["args"] for e in named(events, "kprobe:getname_flags:72")
    ]
    assert named(events, "kprobe:v9fs_file_open:12")[-1]["args"] == {"name": Path(__file__).name}
    assert named(events, "kprobe:build_open_how")[-1]["args"] == {"flags": O_LARGEFILE}
    said = run(*listed, KTAPE, "list", "kprobe:vfs_read:9999", status=2).stderr
    assert re.search(r"the nearest that has some is vfs_read:\d+", said)
    assert "no instruction starts there" in run(*listed, KTAPE, "list", "kprobe:vfs_read+1", status=2).stderr


@pytest.mark.skipif(HAS_KPROBES, reason="this kernel has kprobes")
@pytest.mark.host_only("the guests have kprobes")
def test_a_kernel_without_kprobes_is_named():
    assert "CONFIG_KPROBE_EVENTS" in ktape("trace", "-e", "kprobe:vfs_read", "true", status=1).stderr
