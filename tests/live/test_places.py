"""Probes at lines, addresses and inlined calls, their variables, and START..END."""

import json
import re
import signal
import subprocess
from collections import defaultdict

import pytest
from harness import (
    ARM64,
    KTAPE,
    PIPES,
    ROOT,
    WHILE_STOPPED,
    ktape,
    named,
    parse,
    run,
    show,
    started,
    trace,
    wait_until,
    workload,
)
from layout_rows import go_environment
from probed import LIBRARIES, SOURCES, build, line

ORDERS, MOVES = workload("probe-orders"), workload("probe-moves")
WAYS = ["gcc -O2", "gcc -O0", "gcc -Os -gdwarf-4", "clang -O2", "clang -O0"]
on_host = pytest.mark.host_only("it does not depend on the kernel")


def fields(events, name):
    return [event["args"] for event in named(events, name if name.startswith("usdt") else f"uprobe:{name}")]


def notes(events):
    return " ".join(event["args"]["text"] for event in named(events, "note"))


@pytest.mark.every_kernel
@pytest.mark.parametrize("stacks", [pytest.param([], marks=pytest.mark.arm64), ["-k"]])
def test_members_of_every_kind_at_a_line(stacks, tmp_path):
    place = line("settle")
    listed = """id=o->id,name=str(o->who->name),batch,o->state,o->zone,o->delta,o->gift,o->price,o->weight,
        o->grid[1][2],o->low,o->who->tag,later=o->next->id,settled,turn"""
    events, _ = trace(tmp_path, *stacks, "-e", f"uprobe:{place}({listed})", ORDERS)
    assert [list(args.values()) for args in fields(events, place)] == [
        [7, "ada", 2, "PAID", 9, -5, True, 19.5, 0.5, -6, 100, "first", 8, 40, 70],
        [8, "bob", -3, "REFUNDED", 31, 63, False, -0.25, 2, 10, 2, "second", None, 240, 71],
    ]
    assert [event.get("unreadable") for event in events] == [None, ["later"]]
    assert not stacks or [frame["function"] for frame in events[0]["stack"][:2]] == ["settle", "main"]


@pytest.fixture(scope="module", params=WAYS)
def program(request, tmp_path_factory):
    return build(tmp_path_factory.mktemp("orders"), request.param)


@on_host
def test_gdb_sees_the_same_values_at_every_statement(program, tmp_path):
    printed = run("gdb", "-q", "-batch", "-nx", "-x", ROOT / "tests/gdb_values.py", program).stdout
    judged = defaultdict(list)
    for hit in json.loads(printed.partition("HITS")[2]):
        judged[hex(hit["address"])].append(hit["values"])
    names = {address: sorted(set.intersection(*map(set, hits)))[:15] for address, hits in judged.items()}
    selectors = [
        f"uprobe:{address}({','.join(f'f{i}={name}' for i, name in enumerate(wanted))})"
        for address, wanted in names.items()
        if wanted
    ]
    events, _ = trace(tmp_path, "-e", ",".join(selectors), program)
    agreed, missing = 0, set()
    for address in filter(names.get, names):
        for values, event in zip(judged[address], named(events, f"uprobe:{address}"), strict=True):
            for key, name in zip(event["args"], names[address], strict=True):
                if key in event.get("unreadable", ()):
                    # gdb shows 0 for a member that lies behind the last piece which DWARF describes.
                    is_filler = "." in name and values[name] == 0 and key in event.get("optimized_out", ())
                    missing |= {(address, name)} if values[name] is not None and not is_filler else set()
                else:
                    assert event["args"][key] == values[name], (address, name)
                    agreed += 1
    assert agreed > 200
    # Only gdb can read vector registers, branch in an expression, or ask the caller what it passed.
    questions = [f"-ex={text}" for address, _ in missing for text in (r"echo @@\n", f"info scope *{address}")]
    options = {
        "status": None,
        "capture_output": False,
        "stdout": subprocess.PIPE,
        "stderr": subprocess.STDOUT,
    }
    answers = run("gdb", "-q", "-batch", "-nx", *questions, program, **options).stdout.split("@@\n")[1:]
    for (address, name), said in zip(missing, answers, strict=True):
        variable = re.search(rf"Symbol {name.split('.')[0]} .*?(?=^Symbol|\Z)", said, re.S | re.M)
        # gdb stops at a variable that has DW_OP_GNU_uninit.
        if not variable and "Corrupted DWARF2 expression" in said:
            continue
        assert re.search(r"xmm|\$v\d|entry_value|DW_OP_bra", variable[0]), (address, name)


@on_host
def test_a_line_is_hit_once_each_time_that_it_runs(program, tmp_path):
    counts = {"settle": 2, "rush": 1, "walk": 5, "for": 1, "macro": 6, "merged": 6, "taxed": 3, "opening": 2}
    selectors = [f"uprobe:{line(mark)}()" for mark in counts]
    events, _ = trace(tmp_path, "-e", ",".join(selectors), program)
    assert {mark: len(fields(events, line(mark))) for mark in counts} == counts


@on_host
def test_an_unrolled_loop_is_seen_in_full_or_noted(program, tmp_path):
    events, _ = trace(tmp_path, "-e", f"uprobe:{line('unrolled')}(i)", program)
    if b"clang version" in program.read_bytes() and "unrolled" in notes(events):
        assert fields(events, line("unrolled")) == [{"i": 0}]
    else:
        assert fields(events, line("unrolled")) == [{"i": i} for i in range(4)]


@on_host
def test_parameters_by_name_and_another_calling_convention(program, tmp_path):
    selectors = "uprobe:settle(batch,o->id,retval),uprobe:by_value(p.x,p.z,escapes),uprobe:foreign"
    events, _ = trace(tmp_path, "-e", selectors, program)
    assert fields(events, "settle") == [
        {"batch": 2, "id": 7, "retval": 207},
        {"batch": -3, "id": 8, "retval": -780},
    ]
    assert fields(events, "by_value") == [{"x": -1, "z": 3, "escapes": 44}]
    assert [(e["args"], e["ret"]) for e in named(events, "uprobe:foreign")] == [
        ({"arg0": 41, "arg1": -7}, -7)
    ]


@on_host
def test_link_time_optimization(tmp_path):
    selectors = f"uprobe:{line('settle')}(o->id,batch,settled),uprobe:taxed(amount),uprobe:{line('for')}()"
    events, _ = trace(tmp_path, "-e", selectors, build(tmp_path, "gcc -O2 -flto"))
    assert [list(args.values()) for args in fields(events, line("settle"))] == [[7, 2, 40], [8, -3, 240]]
    assert len(fields(events, "taxed")) == 3 and len(fields(events, line("for"))) == 1


@on_host
def test_every_inlined_copy(tmp_path):
    events, _ = trace(tmp_path, "-e", "uprobe:taxed(amount,retval)", ORDERS)
    assert fields(events, "taxed") == [{"amount": 200}, {"amount": 203}, {"amount": -774}]
    assert "inlined at 2 places" in notes(events) and not any("dur" in event for event in events)


@on_host
def test_indexes_and_pointer_arithmetic(tmp_path):
    listed = "a=steps[i],b=*(steps+1),c=*(steps+5-1),d=(steps+2)[-1],e=*&far,f=i+100"
    events, _ = trace(tmp_path, "-e", f"uprobe:{line('walk')}({listed})", ORDERS)
    assert [list(args.values()) for args in fields(events, line("walk"))[:3]] == [
        [3, -4, 7, -4, None, 100],
        [-4, -4, 7, -4, None, 101],
        [5, -4, 7, -4, None, 102],
    ]


@on_host
def test_what_is_optimized_out_says_so_in_a_recording(tmp_path):
    ktape("record", "-e", f"uprobe:{line('forgets')}", ORDERS, cwd=tmp_path)
    (event,) = show(tmp_path / "trace.ktape", "-e", f"uprobe:./any:{line('forgets')}(gone)")
    assert (event["args"], event["unreadable"], event["optimized_out"]) == (
        {"gone": None},
        ["gone"],
        ["gone"],
    )
    assert "(gone: <optimized out>)" in ktape("show", cwd=tmp_path).stdout


@on_host
def test_without_debug_information(tmp_path):
    run("gcc", "-O2", "-s", "-rdynamic", "-o", tmp_path / "bare", SOURCES / "orders.c")
    second = "%w1" if ARM64 else "%esi"
    listed = f"id=s32(*arg0),name=str(*(*(arg0+8)+8)),total=*(arg0+48),settled,optind,batch={second}"
    for program in ("./bare", ORDERS):
        events, _ = trace(tmp_path, "-e", f"uprobe:settle({listed})", program)
        assert list(fields(events, "settle")[0].values()) == [7, "ada", 100, 40, 2, 2]


@on_host
def test_a_program_has_its_own_copy_of_a_library_variable(tmp_path):
    run("cp", LIBRARIES / "libc.so.6", tmp_path)
    selector = "uprobe:./libc.so.6:getpid(optind)"
    events, _ = trace(tmp_path, "-e", selector, "env", f"LD_LIBRARY_PATH={tmp_path}", ORDERS)
    assert fields(events, "getpid") == [{"optind": 2}]


@on_host
def test_an_offset_and_an_address(tmp_path):
    listing = run("objdump", "--disassemble=walk", "--no-show-raw-insn", ORDERS).stdout
    first, second = (int(address, 16) for address in re.findall(r"^ +(\w+):", listing, re.M)[:2])
    names = [f"walk+{second - first}", hex(second)]
    events, _ = trace(tmp_path, "-e", ",".join(f"uprobe:{name}(count)" for name in names), ORDERS)
    assert [fields(events, name) for name in names] == [[{"count": 5}]] * 2


@pytest.mark.arm64_only("x86 has no such instructions")
def test_no_probe_goes_between_an_exclusive_load_and_its_store():
    program = workload("probe-calls")
    places = [f"uprobe:{program}:adds_exclusively+{offset}" for offset in range(0, 32, 4)]
    said = [ktape("list", place, status=None).stderr for place in places]
    assert [4 * i for i, text in enumerate(said) if "cannot probe the instruction" in text] == [4, 12, 16, 20]


@pytest.mark.arm64_only("x86's kernel always knows the thread pointer")
def test_a_thread_local_is_not_read_where_the_last_program_had_it(tmp_path):
    # Without random addresses, that place is mapped again. Each run has a chance to be switched out in time.
    script = f"for i in 1 2 3 4 5 6 7 8; do {MOVES} local; done"
    events, _ = trace(tmp_path, "-e", f"uprobe:{MOVES}:note_local(own)", "setarch", "-R", "sh", "-c", script)
    seen = [args["own"] for args in fields(events, "note_local")]
    assert set(seen[::2]) <= {77, None} and seen[1::2] == [78] * 8


@on_host
@pytest.mark.parametrize("way", ["g++ -O2", "g++ -O0", "clang++ -O2 -std=c++17"])
def test_cxx(way, tmp_path):
    place = line("add", "texts.cc")
    listed = "what,note,count,owner,size,code,users,opened,other=other::opened,start=str(owner,6)"
    selectors = (
        f"uprobe:{place}({listed}),uprobe:shop::label(n),uprobe:shop::twice(x),uprobe:shop::Box::open(key)"
    )
    events, _ = trace(tmp_path, "-e", selectors, build(tmp_path, way, "texts.cc"))
    assert [list(args.values()) for args in fields(events, place)] == [
        ["te\0a", "green", 3, "a name too long to fit inside the string", "Large", 77, -3, 12, 1, "a name"]
    ]
    calls = [(e["event"], *e["args"].values()) for e in events if e["event"].startswith("uprobe:shop")]
    assert sorted(calls, key=lambda call: call[1]) == [
        ("uprobe:shop::label", 1),
        ("uprobe:shop::label[abi:cxx11]", 2),
        ("uprobe:shop::twice<int>", 3),
        ("uprobe:shop::twice<long>", 4),
        ("uprobe:shop::twice", 5),
        ("uprobe:shop::Box<int>::open", 6),
        ("uprobe:shop::Box<long>::open", 7),
    ]


@on_host
@pytest.mark.parametrize("level", ["0", "2"])
def test_rust(level, tmp_path):
    program = build(tmp_path, f"/usr/bin/rustc -C opt-level={level}", "texts.rs")
    place = line("add", "texts.rs")
    selectors = f"uprobe:{place}(cart.owner,cart.size,cart.place.0,note,what),uprobe:texts::add(count)"
    events, _ = trace(tmp_path, "-e", selectors, program)
    assert fields(events, place) == [
        {"owner": "ada", "size": "Large", "place": -4, "note": "hot", "what": "green"}
    ]
    assert [(e["args"], e["ret"]) for e in named(events, "uprobe:texts::add")] == [({"count": -3}, 2)]


@on_host
def test_go(tmp_path):
    run("go", "build", "-o", tmp_path / "texts", SOURCES / "texts.go", env=go_environment())
    place = line("add", "texts.go")
    events, _ = trace(tmp_path, "-e", f"uprobe:{place}(c.owner,main.opened),uprobe:main.add(what)", "./texts")
    assert fields(events, place) == [{"owner": "ada", "opened": 12}]
    assert fields(events, "main.add") == [{"what": "green"}]


QUERIES = "usdt:shop:query__start(text=str(arg0))..query__done"


@pytest.mark.every_kernel
def test_two_markers_make_a_span(tmp_path):
    events, _ = trace(tmp_path, "-e", f"{QUERIES},usdt:shop:enter..leave", ORDERS)
    fast, slow, failed = named(events, "usdt:shop:query__start..query__done")
    assert (fast["args"], slow["args"]) == ({"text": "fast", "arg0": 1}, {"text": "slow", "arg0": 60})
    assert fast["dur"] >= 1_000_000 and slow["dur"] >= 60_000_000
    assert failed["args"] == {"text": "fails", "left": "no_end"} and "dur" not in failed
    assert fields(events, "usdt:shop:enter..leave") == [{"arg0": n, "end_arg0": n} for n in range(3)]


@on_host
def test_lines_functions_and_markers_can_be_joined(tmp_path):
    lines = f"{line('sleeps')}..{line('woke').partition(':')[2]}"
    selectors = [
        f"uprobe:{lines.replace('..', '(str(text))..')}(sleep_ms)",
        "uprobe:walk(count)..unrolled(start)",
        "uprobe:forgets(gone)..usdt:shop:query__done",
    ]
    events, _ = trace(tmp_path, "-e", ",".join(selectors), ORDERS)
    assert fields(events, lines) == [
        {"text": "fast", "sleep_ms": 1},
        {"text": "fails", "left": "no_end"},
        {"text": "slow", "sleep_ms": 60},
    ]
    assert fields(events, "walk..unrolled") == [{"count": 5, "start": 10}]
    assert fields(events, "forgets..usdt:shop:query__done") == [{"gone": 9, "arg0": 1}]


@on_host
def test_a_span_is_explained_and_pulls_a_trigger(tmp_path):
    name = "usdt:shop:query__start..query__done"
    ktape("record", "-e", f"syscall,sched,{QUERIES}", ORDERS, cwd=tmp_path)
    assert "text: slow" in ktape("why", "--span", name, "--slowest", "1", cwd=tmp_path).stdout
    longer = parse(ktape("show", "--json", "-e", QUERIES, "--duration", "59", cwd=tmp_path).stdout)
    assert "slow" in [event["args"]["text"] for event in longer] and all("dur" in event for event in longer)
    ktape("record", "--ring", "1M", "--trigger", f"{name}>59ms", "-e", QUERIES, ORDERS, cwd=tmp_path)
    assert "slow" in [args["text"] for args in fields(show(tmp_path / "trace.1.ktape"), name)]


@on_host
def test_loss_never_joins_the_wrong_ends(tmp_path):
    command = [*WHILE_STOPPED, "sh", "-c", f"for i in $(seq 40); do {workload('probe-calls')} 500; done"]
    selector = f"uprobe:{workload('probe-calls')}:inner(n=arg0)..inner+0(m=arg0)"
    events, _ = trace(tmp_path, "--buffer-size", "4K", "-e", selector, *command)
    spans, lost = fields(events, "inner..inner+0"), sum(e["args"]["count"] for e in named(events, "lost"))
    assert lost and lost + len(spans) == 20000
    assert all(args.get("m") == args["n"] or args["left"] == "lost" for args in spans)


@pytest.mark.every_kernel
def test_a_call_that_returns_on_another_thread(tmp_path):
    events, _ = trace(tmp_path, "-e", "uprobe:request", MOVES, "calls")
    assert [(e["args"], e.get("ret")) for e in events] == [
        ({"arg0": 7}, 107),
        ({"arg0": 8}, 108),
        ({"arg0": 9, "left": "no_return"}, None),
    ]
    assert events[0]["dur"] >= 20_000_000


@pytest.mark.every_kernel
@pytest.mark.parametrize("how", ["mremap", "mmap"])
def test_a_death_by_a_copied_breakpoint_is_explained(how, tmp_path):
    done = ktape("record", "-e", "uprobe:hot_outer", MOVES, how, cwd=tmp_path, status=None)
    # A look at the process may come between the copy and the call.
    assert ("runs a copy" if done.returncode == 0 else "got SIGTRAP from the breakpoint of") in done.stderr
    assert done.returncode in (0, -signal.SIGTRAP, 128 + signal.SIGTRAP)


@on_host
@pytest.mark.parametrize("how", ["mremap", "mmap"])
def test_a_copied_breakpoint_is_taken_out(how, tmp_path):
    output = tmp_path / "events.json"
    with started(
        KTAPE, "trace", "--json", "-o", output, "-e", "uprobe:hot_outer", MOVES, how, "wait", **PIPES
    ) as tracer:
        assert tracer.stdout.readline() == "waiting\n"
        wait_until(lambda: "runs a copy of the code" in output.read_text())
        tracer.communicate("\n")
    assert tracer.returncode == 0


@on_host
def test_a_program_that_would_copy_a_breakpoint_is_not_started():
    done = ktape("trace", "-e", "uprobe:main", "node", "--use-largepages=on", "-p", "1", status=2)
    assert "leave that setting out" in done.stderr and not done.stdout


def attached(tmp_path, selectors, *words):
    """The events of a program that is told to go on once the trace has begun."""
    output = tmp_path / "events.json"
    with started(MOVES, *words, "wait", **PIPES) as target:
        assert target.stdout.readline() == "waiting\n"
        script = "echo >$0/fd/0; while grep -q '^State:.[^Z]' $0/status; do sleep 0.02; done"
        go_on = ["sh", "-c", script, f"/proc/{target.pid}"]
        ktape("trace", "--json", "-o", output, "-e", selectors, "-p", target.pid, "--", *go_on)
    return parse(output.read_text())


@on_host
def test_code_that_was_moved_earlier_is_noted_and_named(tmp_path):
    events = attached(tmp_path, "cpu,uprobe:hot_outer", "mremap")
    assert "uprobe:hot_outer and its like cannot fire" in notes(events)
    stacks = [[frame["function"] for frame in event["stack"][:3]] for event in events if "stack" in event]
    assert ["hot_leaf", "hot_outer", "main"] in stacks and "[anon]" not in json.dumps(events)


@on_host
def test_an_ifunc_is_probed_in_the_version_that_was_picked(tmp_path):
    for events in (
        trace(tmp_path, "-e", "uprobe:versioned", MOVES, "ifunc")[0],
        attached(tmp_path, "uprobe:versioned", "ifunc"),
    ):
        assert [(e["args"], e["ret"]) for e in named(events, "uprobe:versioned")] == [({"arg0": 1}, 2001)]


@on_host
def test_code_that_is_copied_in_place_during_a_trace_keeps_its_names(tmp_path):
    words = ["--json", "-o", tmp_path / "events.json", "-e", "cpu,getpid", MOVES, "mmap", "wait"]
    with started(KTAPE, "trace", *words, **PIPES) as tracer:
        assert tracer.stdout.readline() == "waiting\n"
        # Once this event is out, ktape has looked at the copy.
        wait_until(lambda: "syscall:getpid" in (tmp_path / "events.json").read_text())
        tracer.communicate("\n")
    text = (tmp_path / "events.json").read_text()
    assert "hot_leaf" in text and "[anon]" not in text
