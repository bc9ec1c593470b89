"""`ktape agent` itself runs only in a guest. On the host, otlp_feed runs its code on one command."""

import hashlib
import os
import re
import shutil
import socket
import time
from pathlib import Path
from types import SimpleNamespace

import pytest
from collector import CLEAN, collecting, functions, samples, totals, weight
from harness import ARM64, GUEST, KTAPE, PATIENCE, ROOT, ktape, run, started, wait_until, workload
from layout_rows import go_environment

in_guest = pytest.mark.guest_only("the agent profiles the whole machine")
on_host = pytest.mark.host_only("the guests run the agent itself")
FEED = KTAPE.parent / "otlp_feed"
CGROUPS = Path("/sys/fs/cgroup")
LASTING, BRIEF = "ab" * 32, "cd" * 32


@pytest.fixture(scope="module")
def collector(tmp_path_factory):
    with collecting(tmp_path_factory.mktemp("collector")) as running:
        yield running


def ids_of(path):
    content = Path(path).read_bytes()
    digest = hashlib.sha256(content[:4096] + content[-4096:] + len(content).to_bytes(8)).hexdigest()
    gnu = re.search(r"Build ID: (\w+)", run("readelf", "-n", path).stdout)
    return {"htlhash": digest[:32]} | ({"gnu": gnu[1]} if gnu else {})


def location_of(function, found):
    return next(
        place for sample in found for place in sample["stack"] if function in functions({"stack": [place]})
    )


def having(found, key, value):
    return [sample for sample in found if sample["attributes"].get(key) == value]


def under(found, *chain):
    return [sample for sample in found if " ".join(chain) in " ".join(functions(sample))]


@on_host
@pytest.mark.parametrize("name", ["service", "service-no-id"])
def test_samples_add_up_to_the_time_spent(collector, name):
    inbox, program = collector.inbox(), workload(name)
    words = ["-samples-per-second=200", "-tracers=native,labels", "--off-cpu", "--reporter-interval=200ms"]
    began = time.time_ns()
    log = run(FEED, *words, program, 5, 100, 30, env=inbox.environment("grpc")).stderr
    requests = inbox.requests()
    busy = under(samples(requests), "compute", "serve", "main")
    waits = samples(requests, "off_cpu/nanoseconds")
    naps = under(waits, "nap", "serve", "main")
    assert 60 <= weight(busy) <= 140 and having(busy, "process.executable.path", str(program)) == busy
    assert weight(naps) == 5, (log, [(wait["values"], functions(wait)) for wait in waits])
    assert all(value > 29e6 for nap in naps for value in nap["values"])
    assert having(naps, "ktape.wait.state", "S") == naps
    assert all(began < at < time.time_ns() for sample in busy + naps for at in sample["times"])
    assert location_of("compute", busy)["ids"] == ids_of(program)
    assert location_of("compute", busy)["lines"] == [["compute", "", 0]]
    assert totals(log)[:4] == (weight(samples(requests, None)), len(requests), 0, 0) and len(requests) > 2


@on_host
def test_a_back_end_finds_stripped_code_by_its_address(collector, tmp_path):
    """In a program that is not position-independent, an address is far from its offset in the file."""
    inbox, program, stripped = collector.inbox(), tmp_path / "spin", tmp_path / "stripped"
    source = "void spin(void) { for (volatile long i = 0; i < 300000000; i++); } int main(void) { spin(); }"
    run("gcc", "-no-pie", "-o", program, "-x", "c", "-", input=source)
    run("strip", "-o", stripped, program)
    run(FEED, "-samples-per-second=200", stripped, env=inbox.environment("grpc"))
    stack = max(samples(inbox.requests()), key=lambda sample: len(sample["times"]))["stack"]
    addresses = [hex(place["address"]) for place in stack if place["file"] == str(stripped)]
    assert run("addr2line", "-fe", program, *addresses).stdout.split()[::2] == ["spin", "main", "_start"]


@on_host
def test_tables_beyond_the_limit_cost_names_until_there_is_room(collector, tmp_path):
    """Node has some 25 MB of tables, and so has its copy. Only one fits at a time."""
    if Path("/usr/bin/node").stat().st_size < 1 << 20:
        pytest.skip("this Node is in a library, which a copy would share")
    copy = shutil.copy("/usr/bin/node", tmp_path / "copy")
    first = "node -e 'while (process.cpuUsage().user < 2e5); setTimeout(() => {}, 9000)'"
    second = f"{copy} -e 'setInterval(() => {{ for (i = 1e7; i--;); }}, 100); setTimeout(process.exit, 9e3)'"
    inbox, words = collector.inbox(), ["-samples-per-second=200", "--symbol-memory=40M"]
    log = run(FEED, *words, "sh", "-c", f"{first} & sleep 1; {second}", env=inbox.environment("grpc")).stderr
    found = having(samples(inbox.requests()), "process.executable.name", "copy")
    named = [at for sample in under(found, "node::Start") for at in sample["times"]]
    cut = [at for sample in having(found, "ktape.stack.cut", True) for at in sample["times"]]
    assert named and cut and min(cut) < min(named) and log.count("--symbol-memory") == 1


@on_host
def test_source_lines_come_on_request(collector):
    inbox = collector.inbox()
    run(FEED, "--source-lines", workload("service"), 1, 400, 0, env=inbox.environment("http"))
    ((_, source, line),) = location_of("serve", under(samples(inbox.requests()), "compute"))["lines"]
    assert Path(source).read_text().split("\n")[line - 1] == "\tcompute(busy_ms);"


@on_host
@pytest.mark.parametrize(("tracers", "named"), [("perl,python", True), ("native,beam", False)])
def test_tracers_choose_whose_frames_are_named(collector, tracers, named):
    script = "import time\ndef spin():\n while time.process_time() < 0.7: sum(range(9999))\nspin()"
    inbox, words = collector.inbox(), ["-samples-per-second=200", f"-tracers={tracers}"]
    log = run(FEED, *words, "/usr/bin/python3", "-c", script, env=inbox.environment("grpc")).stderr
    found = samples(inbox.requests())
    busy = under(found, "spin", "<module>")
    assert found and bool(busy) == named != ("no tracer for beam" in log)
    if named:
        place = location_of("spin", busy)
        assert (place["type"], place["lines"]) == ("cpython", [["spin", "<string>", 3]])


@on_host
def test_go_s_labels_are_attributes(collector, tmp_path):
    inbox = collector.inbox()
    run(
        "go",
        "build",
        "-o",
        tmp_path / "chain",
        ROOT / "tests/workloads/languages/chain.go",
        env=go_environment(),
    )
    run(
        FEED,
        "-samples-per-second=200",
        "-tracers=labels",
        tmp_path / "chain",
        0.5,
        0,
        env=inbox.environment("grpc"),
    )
    busy = under(samples(inbox.requests()), "main.spin", "main.inner")
    assert having(having(busy, "process.context.label.tenant", "blue"), "process.context.label.empty", "")
    assert location_of("main.spin", busy)["type"] == "go"


def in_cgroup(path, script):
    (CGROUPS / path).mkdir(parents=True)
    return "sh", "-c", f"echo $$ >{CGROUPS / path}/cgroup.procs; {script}"


def with_the_unit_s_capabilities():
    names = re.search(r"CapabilityBoundingSet=(.*)", (ROOT / "packaging/ktape-agent.service").read_text())[1]
    return (
        "setpriv",
        "--no-new-privs",
        "--bounding-set=-all," + names.lower().replace("cap_", "+").replace(" ", ","),
    )


@pytest.fixture(scope="module")
def machine(collector, tmp_path_factory):
    """An agent over TLS that meets errors, then a restart of its collector."""
    assert GUEST
    inbox = collector.inbox("UNAVAILABLE INVALID_ARGUMENT partial ok")
    log = tmp_path_factory.mktemp("agent") / "log"
    mounted = os.path.ismount(CGROUPS) or not run("mount", "-t", "cgroup2", "none", CGROUPS)
    lasting = in_cgroup(f"system.slice/docker-{LASTING}.scope/init", f"exec {workload('service')} 0 60 300")
    brief = in_cgroup(
        f"kubepods/pod1/{BRIEF}", f"while :; do {workload('service-no-id')} 1 30 0; sleep 0.3; done"
    )
    address = f"127.0.0.1:{collector.ports['grpcs']}"
    words = [f"-collection-agent={address}", "-samples-per-second=20", "-tracers=all"]
    command = [*with_the_unit_s_capabilities(), KTAPE, "agent", *words, "--off-cpu", "--reporter-interval=2s"]
    environment = inbox.environment(CERTIFICATE=collector.directory / "server.pem", TIMEOUT=0)
    with (
        log.open("w") as file,
        started(*lasting) as service,
        started(*brief) as starter,
        started(*command, stderr=file, env=environment) as agent,
    ):

        def see(condition):
            wait_until(lambda: agent.poll() is not None or condition())
            assert agent.poll() is None, log.read_text()

        see(lambda: having(under(samples(inbox.requests()), "compute"), "container.id", BRIEF))
        starter.kill()
        see(lambda: inbox.count() >= 4)
        collector.tell("stop")
        stopped, said = time.time_ns(), len(log.read_text())
        see(lambda: "Couldn't connect" in log.read_text()[said:])
        collector.tell("start")
        restarted = time.time_ns()
        see(lambda: inbox.requests()[-1]["profiles"][0]["time"] > stopped)
        see(lambda: "takes profiles again" in log.read_text()[said:])
        agent.terminate()
        assert agent.wait(PATIENCE) == 0
    requests = inbox.requests()
    yield SimpleNamespace(
        requests=requests, log=log.read_text(), pid=service.pid, gap=range(stopped, restarted)
    )
    if not mounted:
        run("umount", CGROUPS)


@in_guest
def test_samples_carry_host_process_thread_and_container(machine):
    busy = under(having(samples(machine.requests), "process.pid", machine.pid), "compute", "serve", "main")
    wanted = {
        "host.name": socket.gethostname(),
        "process.executable.path": str(workload("service")),
        "container.id": LASTING,
        "thread.id": machine.pid,
        "thread.name": "service",
    }
    assert busy and all(sample["attributes"].items() >= wanted.items() for sample in busy)
    assert location_of("compute", busy)["ids"] == ids_of(workload("service"))
    outside = having(samples(machine.requests, None), "process.pid", os.getpid())
    assert outside and having(outside, "container.id", None) == outside


@in_guest
def test_a_process_that_is_gone_before_its_sample_is_read_is_still_known(machine):
    busy = under(having(samples(machine.requests), "thread.name", "service-no-id"), "compute")
    assert (
        busy
        and having(having(busy, "container.id", BRIEF), "process.executable.name", "service-no-id") == busy
    )
    assert location_of("compute", busy)["ids"] == ids_of(workload("service-no-id"))


@in_guest
def test_waits_have_the_kernel_s_frames_and_build_id(machine):
    naps = under(samples(machine.requests, "off_cpu/nanoseconds"), "nap", "serve", "main")
    place = location_of("hrtimer_nanosleep", having(naps, "process.pid", machine.pid))
    assert place["type"] == "kernel" and len(place["ids"]["gnu"]) == 40
    assert bytes.fromhex(place["ids"]["gnu"]) in Path("/sys/kernel/notes").read_bytes()


@in_guest
def test_errors_and_a_restart_lose_only_what_was_refused(machine):
    unavailable, refused, *taken = machine.requests
    assert unavailable["profiles"] == refused["profiles"] != taken[0]["profiles"]
    # One that the restart cut off comes twice.
    once = list({request["profiles"][0]["id"]: request for request in taken}.values())
    assert any(at in machine.gap for sample in samples(once, None) for at in sample["times"])
    assert set(re.findall(r"(\d+) samples dropped so far", machine.log)) == {
        str(weight(samples([refused], None)))
    }
    # An emulated collector may not get through the queue in the agent's last seconds.
    sent, request_count, _, _, rejected = totals(machine.log)
    assert len(once) - request_count in (0, 1) and rejected == 2
    assert sent == weight(samples(once[:request_count], None))
    assert "INVALID_ARGUMENT" in machine.log and "too old" in machine.log
    assert "container id" not in machine.log


@in_guest
def test_variables_alone_send_one_process_over_http_every_5_seconds_at_20_hz(collector):
    inbox = collector.inbox("503 ok")
    with started(workload("service"), 0, 100, 50) as service:
        log = ktape("agent", "-p", service.pid, "--duration-limit=6s", env=inbox.environment("https")).stderr
    _, first, *rest = inbox.requests()
    (profile,) = first["profiles"]
    assert (profile["duration"], profile["period"][1]) == (5 * 10**9, 5 * 10**7)
    assert profile["resource"]["process.pid"] == service.pid
    assert totals(log)[:4] == (weight(samples([first, *rest])), 1 + len(rest), 0, 0)


@in_guest
@pytest.mark.arm64
def test_it_names_the_processor_and_sends_whole_stacks(collector):
    inbox = collector.inbox()
    with (
        started(workload("service"), 0, 100, 300) as service,
        started(KTAPE, "agent", "-p", service.pid, env=inbox.environment("grpc", TIMEOUT=0)) as agent,
    ):
        busy = wait_until(lambda: under(samples(inbox.requests()), "compute", "serve", "main"))
        agent.terminate()
        assert agent.wait(PATIENCE) == 0
    assert having(busy, "host.arch", "arm64" if ARM64 else "amd64") == busy
    assert location_of("compute", busy)["ids"] == ids_of(workload("service"))


@in_guest
def test_there_is_no_default_endpoint_and_no_command():
    assert "nowhere to send" in ktape("agent", env=CLEAN, status=2).stderr
    assert "no operand" in ktape("agent", "-disable-tls", "false", env=CLEAN, status=2).stderr
