"""The report's figures, against the recording's own events; and its page, in headless Chromium."""

import math
import re
import shutil
from collections import Counter
from itertools import repeat

import pytest
from harness import ktape, named, show, workload

pytestmark = pytest.mark.host_only("it only reads a recording, and needs a browser")

UNITS = {"ns": 1, "us": 1e3, "ms": 1e6, "s": 1e9}
# Each is a legal name for a file, and so for a program.
MARKUP = ["<img src=x>", "\"'><i id=bad>", "&lt;<!--<script>", "\x1b[2J\n"]


@pytest.fixture(scope="module")
def recording(tmp_path_factory):
    directory = tmp_path_factory.mktemp("report")
    for name in MARKUP:
        shutil.copy(workload("slow"), directory / name)
    script = """
        dd if=/dev/zero of=out bs=1024 count=300 conv=fsync
        cat missing
        sleep 0.01
        for name; do head -c 2K out | "./$name" stage 40 >"$name.out"; done
        exit 3
    """
    path = directory / "trace.ktape"
    words = [
        "-e",
        "syscall,process,sched,wait,cpu,irq",
        "sh",
        "-c",
        script,
        "</title></script><i id=bad>",
        *MARKUP,
    ]
    ktape("record", "-o", path, *words, cwd=directory, status=3, errors="replace")
    return path


@pytest.fixture(scope="module")
def events(recording):
    return show(recording)


@pytest.fixture(scope="module")
def tables(recording):
    """Each table's rows, by its title. A row maps the heads to the cells, and "name" to the last."""
    found = {}
    for block in ktape("report", recording, "--limit", 1000).stdout.split("\n\n"):
        title, *lines = block.splitlines()
        if lines:
            heads = [*lines[0].split()[:-1], "name"]
            cells = (re.split(r"  +", line.strip(), maxsplit=len(heads) - 1) for line in lines[1:])
            found[title] = [dict(zip(heads, row, strict=False)) for row in cells]
    return found


def number(cell):
    return 0 if cell == "-" else int(cell.replace(",", ""))


def assert_time(cell, ns, within=0.0):
    figure, unit = ("0", "ns") if cell == "-" else cell.split()
    assert abs(float(figure) * UNITS[unit] - ns) <= 0.05 * UNITS[unit] + within * ns


def test_syscalls(tables, events):
    calls = [event for event in events if event["event"].startswith("syscall:") and "unfinished" not in event]
    assert {f"syscall:{row['name']}" for row in tables["Syscalls"]} == {call["event"] for call in calls}
    for row in tables["Syscalls"]:
        own = named(calls, f"syscall:{row['name']}")
        times = sorted(call["dur"] for call in own)
        assert number(row["calls"]) == len(own)
        assert number(row["errors"]) == sum("errno" in call for call in own)
        assert_time(row["total"], sum(times))
        assert_time(row["max"], times[-1])
        for percent in (50, 90, 99):
            assert_time(row[f"p{percent}"], times[math.ceil(len(times) * percent / 100) - 1], within=0.016)


def test_io(tables):
    (row,) = (row for row in tables["I/O per file and socket"] if row["name"].endswith("/out"))
    assert (row["writes"], row["written"], row["flushes"]) == ("300", "300.0 KiB", "1")
    assert row["read"] == f"{len(MARKUP) * 2:.1f} KiB"


def test_processes_and_threads(tables, events):
    shell, dd, cat, _, *others = tables["Processes"]
    assert (shell["exit"], dd["exit"], cat["exit"], cat["name"]) == ("3", "0", "1", "cat missing")
    assert len(others) == 2 * len(MARKUP)
    # The command's states are known from the end of its execve, or from a sample in that.
    first = named(events, "process:exec", "cpu:sample")[0]
    switches = named(events[events.index(first) :], "sched:switch")
    for row in tables["Time per thread"]:
        tid = int(re.search(r"\((\d+)\)$", row["name"])[1])
        left = Counter(event["args"]["prev_state"] for event in switches if event["tid"] == tid)
        # Some kernels keep the switches away from certain tasks from BPF, which leaves time unknown.
        if row["unknown"] == "-":
            assert number(row["preempted"]) == left["R"]
            assert number(row["waits"]) <= left["S"] + left["D"]
    assert sum(row["unknown"] == "-" for row in tables["Time per thread"]) > len(MARKUP)
    assert tables["Scheduling delay"][0]["name"] == "all threads"


def test_interrupts_and_stacks(tables, events):
    spans = [event for event in events if event["event"].startswith("irq:") and "dur" in event]
    assert sum(number(row["count"]) for row in tables["Interrupts"]) == len(spans) > 0
    assert tables["Hottest stacks"][0]["name"].startswith("burn < ")


def test_no_two_stacks_read_alike(recording):
    text = ktape("report", recording, "--limit", 1000).stdout
    table = text.split("Stacks that waited longest\n")[1].split("\n\n")[0]
    stacks = [" ".join(stack.split()) for stack in re.split(r"(?m)^.*\d%  ", table)[1:]]
    assert len(set(stacks)) == len(stacks) > 1


def test_the_terminal_gets_no_control_characters(recording):
    for command in ("report", "why"):
        assert not re.search(r"[\x00-\x09\x0b-\x1f]", ktape(command, recording).stdout)


def test_a_page_never_replaces_a_recording(recording, tmp_path):
    before = recording.read_bytes()
    (tmp_path / "link.html").symlink_to(recording)
    assert (
        "is the file being read"
        in ktape("report", recording, "--html", tmp_path / "link.html", status=2).stderr
    )
    assert "names the page" in ktape("report", "--html", recording, status=2).stderr
    assert recording.read_bytes() == before


@pytest.fixture(scope="module")
def page(recording, browser):
    ktape("report", recording, "--html", recording.with_suffix(".html"))
    browser.open(recording.with_suffix(".html"))
    return browser


def test_the_page_has_every_section_and_loads_nothing(page):
    wanted = {"why", "timeline", "latency", "flames", "threads", "syscalls", "failures", "io", "processes"}
    wanted |= {"delay", "interrupts", "stacks", "loss"}
    sections = page.run("[...document.querySelectorAll('section:not([hidden])')].map(({ id }) => id)")
    assert wanted <= set(sections) and len(page.texts("nav button")) == len(sections)
    assert any("wait4(child " in step for step in page.texts("#why li"))
    charts = "[...document.querySelectorAll('#latency .columns')]"
    assert (
        min(
            page.run(
                f"{charts}.map((chart) => Math.max(...[...chart.children].map((bar) => bar.offsetHeight)))"
            )
        )
        > 50
    )
    assert not page.run("performance.getEntriesByType('resource').length")
    assert page.run("document.documentElement.scrollWidth <= innerWidth")


def test_a_click_zooms_the_flame_graph(page):
    def width():
        return float(page.run("parseFloat($1.style.width)", page.find("#on-cpu .boxes div", "burn")))

    assert 5 < width() < 50
    page.click("#on-cpu .boxes div", "burn")
    assert width() == 100


def test_a_targets_text_stays_text_in_the_page(page):
    page.type("#io input", ".out")
    assert not page.texts("#bad, img")
    assert page.run("document.title").startswith("ktape: sh -c ")
    names = {row["file"].rsplit("/", 1)[-1] for row in page.rows("io")}
    assert {f"{name}.out" for name in (*MARKUP[:-1], r"\33[2J\n")} <= names


def test_a_range_of_everything_gives_the_tables_of_the_whole(recording, page):
    """ktape works out the one, and the page's script the other."""

    def tables(address):
        page.open(recording.with_suffix(".html"), address)
        found = page.run("page.tables.map(({ section }) => section.data)")
        return {
            table["id"]: sorted(map(exact_cells, table["rows"], repeat(table["heads"]))) for table in found
        }

    def exact_cells(row, heads):
        # The first are within 1.6%, and the two sides may round a half differently.
        cells = zip(heads, row["cells"], row["values"], strict=True)
        return [str(value or cell) for head, cell, value in cells if head not in ("p50", "p90", "p99", "pid")]

    assert tables("#range=0-1000000000000") == tables("")


def test_a_large_recording_is_summed_up_and_names_the_command_for_a_part(browser, tmp_path):
    # Its reads and writes alone are more than a page holds.
    ktape("record", "--buffer-size", "256M", workload("storm"), "ping", 320_000, cwd=tmp_path)
    ktape("report", "--html", "all.html", cwd=tmp_path)
    assert (tmp_path / "all.html").stat().st_size < 20e6

    def sums():
        tables = {
            table["id"]: table["rows"]
            for table in browser.run("page.tables.map(({ section }) => section.data)")
        }
        return {
            name: sorted([row["cells"][0], *row["values"][1:4]] for row in tables[name])
            for name in ("syscalls", "io", "threads")
        }

    browser.open(tmp_path / "all.html")
    exact = sums()
    longest = max(
        row["values"][-1]
        for row in browser.run("page.tables.find(({ whole }) => whole.id == 'syscalls').whole.rows")
    )
    kept = """page.ready.then(({ trace: { events } }) =>
        events.dur.some((ns, row) => ns == $1 && !events.count[row]))"""
    assert browser.run(kept, longest)
    browser.open(tmp_path / "all.html", "#view=100000000-101000000&range=0-1000000000000")
    assert sums() == exact and "keeps summaries and the longest spans" in browser.text(".thinned")
    command = browser.text(".thinned code").split()
    ktape(*command[1:], cwd=tmp_path)
    browser.open(tmp_path / command[-1])
    assert browser.run("document.querySelector('.thinned').hidden") and "in 1.0 ms" in browser.text("header")


def test_contended_locks(tmp_path):
    ktape("record", workload("slow"), "chain", cwd=tmp_path)
    table = ktape("report", cwd=tmp_path).stdout.split("Contended locks\n")[1].split("\n\n")[0]
    row = r"(\d+) 1 ([\d.]+) ms \2 ms a mutex at 0x\w+, "
    row += r"wanted most by locker \(\d+\) at take_lock < run_locker, "
    found = re.search(row + r"held by holder \(\d+\) at nap < run_holder", " ".join(table.split()))
    assert found and float(found[2]) > 250, table
    assert "Contended locks" not in ktape("report", "--to", "100us", cwd=tmp_path).stdout


SERVICE = """import socket, threading, time
listener = socket.create_server(("127.0.0.1", 0))
def serve():
    with listener.accept()[0] as connection:
        while request := connection.recv(99):
            time.sleep(0.2 if b"slow" in request else 0)
            connection.send(b"done")
threading.Thread(target=serve).start()
with socket.create_connection(listener.getsockname()) as client:
    for number in range(20):
        client.send(b"GET /slow" if number == 7 else b"GET /quick")
        client.recv(99)
time.sleep(0.05)  # room for the margin of a zoom
"""


def test_a_request_is_a_span_and_leads_to_its_path(browser, tmp_path):
    ktape("record", "/usr/bin/python3", "-c", SERVICE, cwd=tmp_path)
    ktape("report", "--html", "page.html", cwd=tmp_path)
    browser.open(tmp_path / "page.html")
    assert sorted((row["server"].split()[0], row["count"]) for row in browser.rows("requests")) == [
        ("port", "20"),
        ("to", "20"),
    ]
    whole, slowest, *_ = browser.texts(".subjects button")
    assert whole.startswith("python3 ") and slowest.startswith('"GET /slow" from 127.0.0.1')
    browser.click(".subjects button", slowest)
    assert browser.texts(".cause b")[1].startswith("timer: ") and "critical path" in browser.text(
        ".chosen.tools"
    )
    length = browser.run("page.ready.then(({ places: { current: { view } } }) => view.to - view.from)")
    assert_time(re.search(r"took ([\d.]+ m?s)", slowest)[1], length / 1.1, within=0.001)
    browser.press("ArrowDown", "ArrowDown")
    assert re.fullmatch(r"port \d+ GET /slow", browser.text(".details h3"))
