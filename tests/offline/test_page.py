"""The page of `report --html`, driven in Chromium, on a recording whose every time is known."""

import re

import pytest
import tapes
from harness import sanitized
from tapes import Event, Fd, Name, call, state, switch, waking

MS = 1_000_000
COMMAND = ["/bin/work", *[f"--flag-{number}" for number in range(90)], "--last"]
MARKUP = "</script><img src=x id=bad><!--"
SHIFT, CTRL = 8, 2


def sample(ms, *stack, tid=10):
    return Event("cpu:sample", ms * MS, tid=tid, stack=list(stack))


def scene():
    """Thread 10 parses, waits from 20 to 60 ms for thread 11 to write, and renders until 100 ms."""
    wait = {"state": Name("S"), "waker_pid": 11, "waker_tid": 11, "waker_comm": "work", "in_interrupt": False}
    pipe, log = Fd(3, "pipe:[7]"), Fd(4, f"/var/{MARKUP}")
    return [
        state(0, 10, "R", running=True),
        state(0, 11, "R", running=True, cpu=1),
        call("execve", 0, 1000, args={"filename": COMMAND[0], "argv": COMMAND}),
        *[sample(ms, "parse", "load", "main") for ms in (3, 8, 13)],
        *[
            call("access", ms * MS, 4000, None, args={"filename": "/etc/missing"}, errno=2)
            for ms in (4, 5, 6)
        ],
        call("access", 7 * MS, 9000, None, args={"filename": "/root/secret"}, errno=13),
        call("read", 19 * MS, 42 * MS, 5, args={"fd": pipe, "buf": b"hello", "count": 64}),
        switch(20 * MS, 10, "S", 0),
        Event("wait:blocked", 20 * MS, 40 * MS, wait, stack=["await_answer", "main"]),
        *[sample(ms, "compute", "serve", tid=11) for ms in (30, 40)],
        call("write", 59 * MS, 2 * MS, 5, args={"fd": pipe, "buf": b"hello", "count": 5}, tid=11),
        waking(60 * MS, 11, 10, cpu=1),
        switch(60 * MS + 1000, 0, "R", 10),
        *[sample(ms, MARKUP, "render", "main") for ms in (70, 75, 80, 85, 90)],
        call("write", 72 * MS, MS, 700, args={"fd": log, "buf": MARKUP.encode(), "count": 700}),
        switch(92 * MS, 10, "S", 0),
        waking(92 * MS + 300_000, 0, 10, "timer"),
        switch(92 * MS + 301_000, 0, "R", 10),
        call("getpid", 100 * MS - 500, 500, 10),
    ]


def page_of(directory, events, *words):
    recording = tapes.write(directory / "scene.ktape", events)
    sanitized("report", recording, "--html", directory / "page.html", *words)
    return directory / "page.html"


@pytest.fixture(scope="module")
def html(tmp_path_factory):
    return page_of(tmp_path_factory.mktemp("page"), scene())


@pytest.fixture
def page(browser, html):
    browser.open(html)
    return browser


def point(page, ms, tid=10, lane="events", down=2):
    """Where a moment of a thread's lane is in the window."""
    page.find(".tracks")
    return page.run(
        """page.ready.then(({ timeline: { painter, layout, scroller } }) => {
            const track = layout.tracks.find(({ thread, lanes }) => thread.tid == $2 && lanes.length);
            const lane = track.lanes.find(({ type }) => type == $3);
            const box = painter.canvas.getBoundingClientRect();
            const y = track.lanesTop + lane.top + $4 - scroller.scrollTop;
            return { x: box.left + painter.x($1), y: box.top + y };
        })""",
        ms * MS,
        tid,
        lane,
        down,
    )


def pixel(page, *where):
    script = """(() => {
        const canvas = document.querySelector(".tracks canvas"), box = canvas.getBoundingClientRect();
        const { data } = canvas.getContext("2d").getImageData($1.x - box.left, $1.y - box.top, 1, 1);
        return [...data.slice(0, 3)];
    })()"""
    return "#" + bytes(page.run(script, point(page, *where))).hex()


def select(page, *where):
    page.drag(point(page, *where), point(page, *where))
    return details(page)


def details(page):
    page.run(
        """new Promise(function look(done) {
            document.querySelector(".call:empty") ? setTimeout(look, 5, done) : done();
        })"""
    )
    return {"title": page.text(".details h3")} | dict(
        zip(page.texts(".details dt"), page.texts(".details dd"), strict=True)
    )


def view(page):
    return [
        ns / MS
        for ns in page.run("page.ready.then(({ places: { current: { view } } }) => [view.from, view.to])")
    ]


def back(page):
    page.run("new Promise((done) => { addEventListener('popstate', () => done()); history.back() })")
    page.settle()


def column(page, table, head):
    return [row[head] for row in page.rows(table)]


def test_states_are_drawn_where_they_were(page):
    running, blocked = "#2f9e6b", "#d3d9ea"
    assert [pixel(page, ms, 10, "states") for ms in (19.7, 20.3, 59.7, 60.3)] == [
        running,
        blocked,
        blocked,
        running,
    ]
    assert pixel(page, 41, 11, "states") == running


def test_a_span_shows_its_arguments_its_stack_and_its_waker(page):
    shown = select(page, 40)
    assert shown["title"] == "read pipe:[7]"
    assert shown["When"] == "19.000000 ms, for 42.0 ms, in work (10)"
    assert shown["Arguments"] == 'read(fd: 3<pipe:[7]>, buf: "hello", count: 64) = 5'
    assert shown["Woken by"] == "work (11), at 60.000 ms, after 40.0 ms"
    assert shown["Waited at"].split() == ["await_answer", "appmain", "app"]
    page.click(".details dd button", "work (11)")
    assert details(page)["When"] == "59.000000 ms, for 2.0 ms, in work (11)"


def test_states_and_samples_can_be_selected_too(page):
    assert select(page, 92.15, 10, "states")["Woken by"].startswith("a timer, at 92.300 ms")
    assert select(page, 30, 11, "samples")["Stack"].startswith("compute ")


def test_the_wheel_zooms_down_to_one_call_and_back_undoes_it(page):
    at = point(page, 100)
    for _ in range(30):
        page.mouse("mouseWheel", at | {"x": at["x"] - 0.01}, deltaX=0, deltaY=-100, modifiers=CTRL)
    page.settle()
    assert view(page)[1] - view(page)[0] < 0.01
    for _ in range(30):
        if view(page) != [0, 100]:
            back(page)
    assert view(page) == [0, 100]


def test_each_zoom_is_one_step_back(page):
    select(page, 40)
    page.click(".details button", "Zoom to it")
    assert view(page) == pytest.approx([16.9, 63.1])
    page.drag(point(page, 50), point(page, 40), modifiers=SHIFT)
    assert view(page) == pytest.approx([26.9, 73.1], abs=0.1)
    back(page)
    assert view(page) == pytest.approx([16.9, 63.1])
    back(page)
    assert view(page) == [0, 100]


def test_the_timeline_works_by_keyboard(page):
    select(page, 40)
    page.press("ArrowLeft")
    assert details(page)["title"] == "access /root/secret EACCES"
    page.press("Enter")
    assert view(page) == pytest.approx([6.99955, 7.00945])
    page.press("ArrowUp")
    assert details(page)["title"] == "running"
    page.press("0")
    assert view(page) == [0, 100]


def test_a_range_narrows_the_flame_graphs_and_tables(page):
    assert sorted(column(page, "syscalls", "syscall")) == ["access", "execve", "getpid", "read", "write"]
    page.drag(point(page, 50), point(page, 77))
    assert {row["syscall"]: row["calls"] for row in page.rows("syscalls")} == {"read": "1", "write": "2"}
    assert page.text("#on-cpu .summary").startswith("2 samples") and "parse" not in page.texts(
        "#on-cpu .boxes div"
    )
    assert float(re.match(r"1 wait, ([\d.]+) ms", page.text("#off-cpu .summary"))[1]) == pytest.approx(
        10, abs=0.2
    )
    blocked = {row["thread"]: row["blocked"] for row in page.rows("threads")}["work (10)"]
    assert float(blocked.removesuffix(" ms")) == pytest.approx(10, abs=0.2)
    assert not page.rows("failures") and "None in this range" in page.text("#failures")
    page.click(".chosen button", "Clear the range")
    assert page.text("#on-cpu .summary").startswith("10 samples") and page.rows("failures")


def test_an_address_leads_to_the_same_place(browser, html):
    browser.open(html, f"#view={10 * MS}-{30 * MS}&range=0-{10 * MS}")
    assert view(browser) == [10, 30] and column(browser, "stacks", "samples") == ["2"]
    browser.open(html, "#view=9-1&range=x&subject=7&cause=99999")
    assert view(browser) == [0, 100]


def test_a_pid_links_to_its_row(page):
    page.type("#timeline input[type=search]", "(10)")
    page.click("#processes td button", "11")
    assert details(page)["title"] == "work (11)"
    assert 0 < point(page, 0, 11, "states")["y"] < 900


def test_threads_that_sleep_through_the_view_can_be_hidden(browser, html):
    def shown():
        return browser.run(
            "page.ready.then(({ timeline }) => timeline.layout.tracks.map(({ label }) => label))"
        )

    browser.open(html, f"#view={30 * MS}-{50 * MS}")
    browser.click("label", " Only threads active in view")
    assert shown() == ["work (11)"]
    browser.click("button", "Show all")
    assert shown() == ["work (10)", "work (11)"]


def test_tables_sort_and_filter(page):
    assert column(page, "syscalls", "syscall")[:2] == ["read", "write"]
    page.click("#syscalls th button", "calls")
    assert column(page, "syscalls", "calls") == ["4", "2", "1", "1", "1"]
    page.click("#syscalls th button", "max")
    page.click("#syscalls th button", "max")
    assert column(page, "syscalls", "max") == ["500 ns", "1.0 us", "9.0 us", "2.0 ms", "42.0 ms"]
    page.type("#syscalls input", "WRI")
    assert column(page, "syscalls", "syscall") == ["write"]


def test_failed_calls_go_by_errno_and_path(page):
    rows = [[row[head] for head in ("path", "errno", "syscall", "calls")] for row in page.rows("failures")]
    assert rows == [["/etc/missing", "ENOENT", "access", "3"], ["/root/secret", "EACCES", "access", "1"]]


def test_a_shortened_command_expands(page):
    assert "--last" not in page.text("#processes")
    page.click("#processes button", "more")
    assert " ".join(["work", *COMMAND[1:]]) in page.text("#processes")


def test_a_flame_graph_inverts_and_works_by_keyboard(page):
    page.click("#on-cpu label", " Inverted")
    assert page.texts("#on-cpu .boxes div")[:4] == ["all", MARKUP, "parse", "compute"]
    page.type("#on-cpu .graph", "ArrowDown", "ArrowRight", "ArrowDown")
    assert page.text("#on-cpu .status").startswith("load (30.0%, 30.3 ms)")
    page.press("Enter")
    assert page.texts("#on-cpu .boxes div") == ["parse", "all", "load", "main", "work"]
    page.press("Escape", "/", "main")
    assert page.text("#on-cpu .matched") == "Matched: 80.0%"
    assert sorted(page.texts("#on-cpu .key span")) == ["native code", "thread"]


def test_the_blocked_graph_says_what_it_leaves_out(page):
    assert "are left out: about 1 wait with 300.0 us, 0.7% of the time blocked" in page.text(
        "#off-cpu .summary"
    )


def test_a_targets_text_stays_text(page):
    assert MARKUP in select(page, 72.5)["Arguments"] and f"/var/{MARKUP}" in column(page, "io", "file")
    page.mouse("mouseMoved", point(page, 72.5))
    page.settle()
    assert MARKUP in page.text(".tip") and not page.texts("#bad, img")


def test_dark_mode(browser, html):
    browser.open(html, dark=True)
    assert pixel(browser, 41, 10, "states") == "#39425a"
    style = browser.run(
        "(({ color, backgroundColor }) => [color, backgroundColor])(getComputedStyle($1))",
        browser.find("#on-cpu .boxes div", "main"),
    )
    ink, ground = (sum(map(int, re.findall(r"\d+", colour))) for colour in style)
    assert ink > 2 * ground


CUT_OFF = """[...document.querySelectorAll("body *:not(script, .boxes *)")].filter((each) => {
    const { left, right, width } = each.getBoundingClientRect();
    const scrolls = getComputedStyle(each).overflowX != "visible" && each.scrollWidth > each.clientWidth + 1;
    return width && (left < 0 || right > document.documentElement.clientWidth || scrolls);
}).map((each) => each.outerHTML.slice(0, 80))"""


@pytest.mark.parametrize("width", [390, 920])
def test_nothing_is_cut_off_or_covered_in_a_narrow_window(browser, html, width):
    browser.open(html, width=width)
    select(browser, 40)
    browser.click("#processes button", "more")
    assert browser.run(CUT_OFF) == []
    summary, search = (
        browser.run("document.querySelector($1).getBoundingClientRect().toJSON()", f"#on-cpu {part}")
        for part in (".summary", "input")
    )
    assert summary["bottom"] <= search["top"]
    for name, section in (("Flame graphs", "flames"), ("Syscalls", "syscalls")):
        browser.click("nav button", name)
        box = browser.run("document.querySelector($1).getBoundingClientRect().toJSON()", f"#{section} h2")
        assert browser.run("document.elementFromPoint($1.x + 2, $1.y + 2).tagName", box) == "H2"


def test_a_cut_recording_says_so_first_and_shows_no_deadlock(browser, tmp_path):
    events = [event for event in scene() if event.ts + (event.dur or 0) <= 40 * MS]
    events = sorted(
        [*events, switch(45 * MS, 11, "S", 0, cpu=1), call("getpid", 200 * MS, 1, tid=12)],
        key=lambda event: event.ts + (event.dur or 0),
    )
    browser.open(page_of(tmp_path, events))
    assert browser.texts(".stuck li") and "is cut" not in browser.text("header")
    (tmp_path / "cut.ktape").write_bytes(tapes.chunk(events))
    sanitized("report", tmp_path / "cut.ktape", "--html", tmp_path / "cut.html")
    browser.open(tmp_path / "cut.html")
    assert browser.run("document.body.innerText").startswith("This recording is cut")
    assert not browser.texts(".stuck li") and "Not known" in browser.text("#loss")
    assert select(browser, 100, 10, "states")["Woken by"] == "not known: the recording is cut here"
    assert sanitized("report", tmp_path / "cut.ktape").stdout.startswith("This recording is cut")


def test_loss_is_drawn_and_named(browser, tmp_path):
    browser.open(page_of(tmp_path, [*scene(), tapes.lost(30 * MS, 5 * MS, "syscall", 1234)]))
    assert pixel(browser, 33, 11, "events") != pixel(browser, 37, 11, "events") == "#ffffff"
    assert select(browser, 50)["Loss"] == "1,234 events of syscall were lost"


def test_a_span_that_was_seen_unfinished_is_there_once(browser, tmp_path):
    early = call("read", 19 * MS, 20 * MS, None, args={"fd": Fd(3, "pipe:[7]")}, flags=tapes.UNFINISHED)
    browser.open(page_of(tmp_path, [*scene(), early]))
    lanes = browser.run(
        "page.ready.then(({ timeline }) => timeline.layout.tracks[0].lanes.map(({ type }) => type))"
    )
    assert lanes == ["states", "events", "samples"] and "Unfinished" not in select(browser, 25)


def test_a_page_of_a_part_says_so(browser, tmp_path):
    browser.open(page_of(tmp_path, scene(), "--from", "65ms", "--to", "80ms", "-p", 10))
    assert view(browser) == [65, 80] and column(browser, "syscalls", "syscall") == ["write"]
    assert "only a part of the recording, from 65.0 ms to 80.0 ms" in browser.text("header")
    assert pixel(browser, 67.3, 10, "states") == "#2f9e6b"
    assert [(row["thread"], row["running"]) for row in browser.rows("threads")] == [("work (10)", "15.0 ms")]


def test_a_filtered_page_says_so(html, tmp_path):
    assert "matched --where" in page_of(tmp_path, scene(), "--where", "errno == ENOENT").read_text()
    assert "matched --where" not in html.read_text()


def test_a_wait_that_outlasts_the_range_is_no_deadlock(html):
    text = sanitized("report", html.with_name("scene.ktape"), "--from", "25ms", "--to", "50ms").stdout
    assert text.startswith("4 events of 2 threads in 25.0 ms") and "never woken" not in text
    assert re.search(r"25.0 ms +100.0% +await_answer < main", text)


def test_a_recording_with_no_events(browser, tmp_path):
    browser.open(page_of(tmp_path, []))
    assert "0 events" in browser.text("header") and not browser.texts("#timeline .warning")


def test_a_cause_zooms_to_its_stretch_and_draws_the_path_across_the_threads(page):
    (cause,) = (at for at, text in enumerate(page.texts(".cause")) if "work (11) ran 60.0 ms" in text)
    page.run("document.querySelectorAll('.cause .locate')[$1].click()", cause)
    page.settle()
    assert view(page) == pytest.approx([0, 66], abs=0.01)

    def is_on_path(ms, tid):
        return pixel(page, ms, tid, "states", 6) == "#1c2330"

    assert [is_on_path(ms, 10) for ms in (41, 59, 61)] == [False, False, True]
    assert [is_on_path(ms, 11) for ms in (41, 59, 61)] == [True, True, False]
    back(page)
    assert view(page) == [0, 100] and not is_on_path(41, 11)
