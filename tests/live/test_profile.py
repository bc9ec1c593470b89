"""ktape profile, and the formats that hold a profile."""

import re
from collections import Counter
from xml.etree import ElementTree

import pytest
from harness import ktape, named, run, show, workload

pytestmark = pytest.mark.host_only("none of this depends on the kernel")
SHAPES = workload("shapes")
SVG = "{http://www.w3.org/2000/svg}"
HOSTILE = "</text><script>alert(1)</script>]]>&;\x1b[2J"


@pytest.fixture(scope="module")
def directory(tmp_path_factory):
    return tmp_path_factory.mktemp("profile")


@pytest.fixture(scope="module")
def table(directory):
    run("objcopy", "--redefine-sym", f"plain={HOSTILE}", SHAPES, directory / "odd")
    script = f"./odd plain 200 odd; {SHAPES} deep 100 5 16 deep; "
    script += f"{SHAPES}-stripped plain 50 bare; sleep 0.1; exit 3"
    words = ("-F", 999, "-e", "wait", "--top", 0, "-o", "r", "--flamegraph", "flame.svg")
    return ktape("profile", *words, "sh", "-c", script, cwd=directory, status=3).stdout


@pytest.fixture(scope="module")
def samples(directory, table):
    return named(show(directory / "r"), "cpu:sample")


def holding(samples, function):
    return sum(any(frame["function"] == function for frame in sample["stack"]) for sample in samples)


def shares(table, function, file="odd"):
    row = next(line for line in table.splitlines() if f"  {function}  ({file})" in line)
    return [float(share) for share in re.findall(r"([\d.]+)%", row)]


def test_the_table_has_self_and_total(table, samples):
    assert f"{len(samples):,} samples at 999 Hz" in table.splitlines()[0]
    assert "  burn  " in table.splitlines()[3]
    for function, file, comm in (
        ("burn", "odd", "odd"),
        ("middle", "odd", "odd"),
        ("recurse", "shapes", "deep"),
    ):
        its = [sample for sample in samples if sample["comm"] == comm]
        own = sum(sample["stack"][0]["function"] == function for sample in its)
        wanted = [100 * count / len(samples) for count in (own, holding(its, function))]
        assert shares(table, function, file) == pytest.approx(wanted, abs=0.11)
    assert re.search(r"  shapes-stripped\+0x[0-9a-f]+\n", table)
    assert "\x1b" not in table and "alert(1)" in table


def test_a_recording_gives_the_same_table(directory, table):
    assert ktape("profile", "--top", 0, "-i", directory / "r").stdout == table


def test_off_cpu_ranks_by_waits(directory, table):
    blocked = ktape("profile", "--off-cpu", "--top", 0, "-i", directory / "r").stdout
    assert "  burn  " not in blocked and shares(blocked, "clock_nanosleep", "libc.so.6")[1] > 0
    wall = ktape("profile", "--wall", "--top", 0, "-i", directory / "r").stdout
    assert shares(wall, "burn")[0] > 0 and shares(wall, "clock_nanosleep", "libc.so.6")[1] > 0


def test_folded(directory, samples):
    counts = Counter()
    for line in ktape("export", "--format", "folded", directory / "r").stdout.splitlines():
        stack, count = line.rsplit(" ", 1)
        counts[tuple(stack.split(";"))] += int(count)
    assert sum(counts.values()) == len(samples)
    tail = ("main", "deep", *["recurse"] * 5, "leaf", "burn")
    busy = sum(s["comm"] == "deep" and s["stack"][0]["function"] == "burn" for s in samples)
    assert sum(count for stack, count in counts.items() if stack[0] == "deep" and stack[-9:] == tail) == busy
    assert any("alert(1)" in stack[-4] for stack in counts if stack[0] == "odd" and stack[-1] == "burn")


def test_pprof_as_go_reads_it(directory, samples):
    ktape("export", "--format", "pprof", "-o", directory / "cpu.pb.gz", directory / "r")
    pprof = ("/usr/bin/go", "tool", "pprof", "-symbolize=none")
    top = run(*pprof, "-top", "-sample_index=samples", "-nodefraction=0", directory / "cpu.pb.gz").stdout
    rows = {words[5]: words for words in map(str.split, top.splitlines()) if len(words) == 6}
    assert f"of {len(samples)} total" in top
    assert int(rows["burn"][0]) == sum(sample["stack"][0]["function"] == "burn" for sample in samples)
    assert int(rows["recurse"][3]) == holding(samples, "recurse")
    raw = run(*pprof, "-raw", directory / "cpu.pb.gz").stdout
    build_id = re.search(r"Build ID: (\w+)", run("readelf", "-n", SHAPES).stdout)[1]
    assert build_id in raw and "stacks/shapes.c:" in raw and "thread:[deep]" in raw
    ktape("export", "--format", "pprof", "--off-cpu", "-o", directory / "off.pb.gz", directory / "r")
    assert "Type: off_cpu" in run(*pprof, "-top", directory / "off.pb.gz").stdout


def test_the_flame_graph_keeps_names_as_text(directory, samples):
    root = ElementTree.parse(directory / "flame.svg").getroot()
    assert not any("alert" in script.text for script in root.iter(f"{SVG}script"))
    widths = Counter()
    for box in root.findall(f"{SVG}g/{SVG}svg"):
        widths[box.find(f"{SVG}text").text] += float(box.get("width").rstrip("%"))
    assert widths["middle"] == pytest.approx(100 * holding(samples, "middle") / len(samples), abs=0.01)
    assert any(name.startswith(HOSTILE.split("\x1b")[0]) for name in widths)


def test_the_flame_graph_zooms_and_searches(directory, samples, browser):
    browser.open(directory / "flame.svg")
    browser.type("input[type=search]", "RECURSE")
    share = 100 * holding(samples, "recurse") / len(samples)
    assert float(re.fullmatch(r"Matched: (.*)%", browser.text(".matched"))[1]) == pytest.approx(
        share, abs=0.06
    )
    assert browser.texts(".found") == ["recurse"] * 5 and "middle" in browser.texts(".boxes div")
    browser.click(".found")
    assert browser.run("$1.style.width", browser.find(".found")) == "100%"
    assert "middle" not in browser.texts(".boxes div")
    browser.click("label", " Source lines")
    assert any(re.fullmatch(r"recurse shapes\.c:\d+", label) for label in browser.texts(".boxes div"))


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("profile -F 0 true", "--frequency"),
        ("profile --off-cpu -F 99 true", "add -e cpu"),
        ("profile --wall --off-cpu true", "only one"),
        ("profile --sort name true", "self or total"),
        ("profile -i r true", "not both"),
        ("profile -i r --flamegraph r", "another file"),
    ],
)
def test_wrong_usage(directory, table, words, message):
    before = (directory / "r").read_bytes()
    assert message in ktape(*words.split(), cwd=directory, status=2).stderr
    assert (directory / "r").read_bytes() == before


def test_a_recording_without_samples(tmp_path):
    ktape("record", "-e", "process", "true", cwd=tmp_path)
    assert "-e cpu" in ktape("export", "--format", "folded", cwd=tmp_path, status=1).stderr
