"""Debug information that is packed, split or on a server serves probes and stacks alike."""

import contextlib
import os
import shutil
import socket
import subprocess

import pytest
from harness import KTAPE, ktape, named, parse, run, started, trace, wait_until, workload
from probed import build, line

pytestmark = pytest.mark.host_only("it does not depend on the kernel")
PLACE = line("settle")
SELECTORS = f"uprobe:{PLACE}(o->id,str(o->who->name),o->state,settled),uprobe:taxed()"


def check(events):
    """Values need types and locations, and the stack of an inlined call needs ranges and lines."""
    assert [list(event["args"].values()) for event in named(events, f"uprobe:{PLACE}")] == [
        [7, "ada", "PAID", 40],
        [8, "bob", "REFUNDED", 240],
    ]
    check_stack(named(events, "uprobe:taxed")[0]["stack"])


def check_stack(stack):
    assert [frame["function"] for frame in stack[:3]] == ["taxed", "settle", "main"]
    assert stack[0]["inlined"] and stack[1]["source"].endswith("orders.c")


def test_zstd(tmp_path):
    program = build(tmp_path, "gcc -O2 -fno-asynchronous-unwind-tables")
    run("objcopy", "--compress-debug-sections=zstd", program)
    assert "ZSTD" in run("readelf", "-t", program).stdout
    check(trace(tmp_path, "-k", "-e", SELECTORS, program)[0])


@pytest.mark.parametrize("way", ["gcc -O2", "gcc -O2 -gdwarf-4", "clang -O2"])
def test_split_dwarf(way, tmp_path):
    build(tmp_path, f"{way} -gsplit-dwarf -c")
    program = tmp_path / "linked"
    run("gcc", "-o", program, tmp_path / "program")
    (own_file,) = tmp_path.glob("*.dwo")
    check(trace(tmp_path, "-k", "-e", SELECTORS, program)[0])

    # Each of these packs only what its own compiler writes.
    if way != "gcc -O2":
        run("dwp" if "gcc" in way else "llvm-dwp", "-o", "linked.dwp", own_file, cwd=tmp_path)
        own_file.unlink()
        check(trace(tmp_path, "-k", "-e", SELECTORS, program)[0])
        (tmp_path / "linked.dwp").unlink()
    own_file.unlink(missing_ok=True)
    os.mkfifo(own_file)
    assert own_file.name in ktape("list", f"uprobe:{program}:{PLACE}", status=1).stderr


def test_types_in_units_of_their_own(tmp_path):
    for version in (4, 5):
        program = build(tmp_path, f"gcc -O2 -gdwarf-{version} -fdebug-types-section")
        check(trace(tmp_path, "-k", "-e", SELECTORS, program)[0])


@pytest.fixture(scope="module")
def stripped(tmp_path_factory):
    """The program without symbols. Its debug file, and the one that dwz has made, are in `served`."""
    directory = tmp_path_factory.mktemp("debuginfod")
    served = directory / "served"
    served.mkdir()
    run("objcopy", "--only-keep-debug", workload("probe-orders"), served / "orders.debug")
    twin = shutil.copy(served / "orders.debug", directory / "twin")
    run("dwz", "-m", served / "shared.debug", "-M", "/no/such/file", served / "orders.debug", twin)
    run("strip", "-o", directory / "orders", workload("probe-orders"))
    return directory / "orders"


def environment(tmp_path, port, **more):
    names = {"DEBUGINFOD_URLS": f"http://127.0.0.1:{port}", "DEBUGINFOD_CACHE_PATH": str(tmp_path / "cache")}
    return os.environ | names | {"no_proxy": "*"} | more


@pytest.fixture(scope="module")
def server(stripped):
    """Debian's debuginfod listens on every address, so it gets only loopback. Gives a way in."""
    words = f"ip link set lo up && exec debuginfod -F -d :memory: -p 8002 {stripped.parent / 'served'}"
    with started("unshare", "--net", "busybox", "sh", "-c", words, stderr=subprocess.DEVNULL) as process:
        inside = ["nsenter", f"--net=/proc/{process.pid}/ns/net"]

        def has_scanned():
            metrics = run(
                *inside, "curl", "-s", "--noproxy", "*", "127.0.0.1:8002/metrics", status=None
            ).stdout
            return 'found_debuginfo_total{source="files"} 2' in metrics

        wait_until(lambda: os.readlink(f"/proc/{process.pid}/ns/net") != os.readlink("/proc/self/ns/net"))
        wait_until(has_scanned)
        yield inside


def test_debuginfod_serves_probes(server, stripped, tmp_path):
    assert "has no debug information" in ktape("list", f"uprobe:{stripped}:{PLACE}", status=1).stderr
    words = ["trace", "--json", "-k", "-o", tmp_path / "events", "-e", SELECTORS, stripped]
    run(*server, KTAPE, *words, env=environment(tmp_path, 8002))
    check(parse((tmp_path / "events").read_text()))


def test_debuginfod_serves_stacks(server, stripped, tmp_path):
    words = ["trace", "--json", "-k", "-o", tmp_path / "events", "-e", "getpid", stripped]
    run(*server, KTAPE, *words, env=environment(tmp_path, 8002))
    (event,) = named(parse((tmp_path / "events").read_text()), "syscall:getpid")
    assert [frame["function"] for frame in event["stack"][1:3]] == ["forgets", "main"]


@contextlib.contextmanager
def silent_server():
    """It takes connections, and never answers."""
    with socket.create_server(("127.0.0.1", 0)) as listener:
        yield listener.getsockname()[1]


def test_a_silent_server_is_given_up(stripped, tmp_path):
    with silent_server() as port:
        env = environment(tmp_path, port, DEBUGINFOD_TIMEOUT="3")
        said = ktape("list", f"uprobe:{stripped}:{PLACE}", env=env, status=1).stderr
    assert "waiting for debuginfod" in said and "debuginfod gave no debug file" in said


def test_a_silent_server_holds_no_trace_up(stripped, tmp_path):
    with silent_server() as port:
        env = environment(tmp_path, port, DEBUGINFOD_TIMEOUT="100000")
        done = ktape("trace", "--json", "-k", "-e", "getpid,clock_nanosleep", stripped, env=env)
    events = parse(
        "\n".join(text for text in (done.stdout + done.stderr).splitlines() if text.startswith("{"))
    )
    assert len(named(events, "syscall:clock_nanosleep")) == 4 and not named(events, "lost")
    assert "named without its debug file" in done.stderr
