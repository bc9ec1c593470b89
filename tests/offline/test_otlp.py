"""The agent's encoder, settings and retries, fed with made-up events and judged by the official stubs."""

import contextlib
import random
import subprocess
from concurrent.futures import ThreadPoolExecutor

import pytest
from collector import CLEAN, collecting, functions, samples, totals, weight
from harness import KTAPE, ROOT, SANITIZED, run, started, wait_until

FEED = SANITIZED.parent / "otlp_feed"
STRICT = {"UBSAN_OPTIONS": "halt_on_error=1"}
START = 10**15
ONE = "sample 40 x main\ntick\n"


@pytest.fixture(scope="module")
def collector(tmp_path_factory):
    with collecting(tmp_path_factory.mktemp("collector")) as running:
        yield running


def feed(lines, environment, *words, status=0):
    return run(FEED, *words, input=lines, env=environment | STRICT, status=status).stderr


@contextlib.contextmanager
def feeding(directory, environment, *words):
    """Gives a function that feeds lines, and one that reads the log."""
    with (
        (directory / "log").open("w") as log,
        started(FEED, *words, stdin=subprocess.PIPE, stderr=log, env=environment | STRICT) as process,
    ):
        yield (
            lambda lines: print(lines, end="", file=process.stdin, flush=True),
            (directory / "log").read_text,
        )
        process.stdin.close()
        assert process.wait(60) == 0, (directory / "log").read_text()


@pytest.mark.parametrize("compression", ["gzip", "none"])
@pytest.mark.parametrize("port", ["grpc", "grpcs", "http", "https"])
def test_each_transport_carries_every_request(collector, port, compression):
    inbox = collector.inbox()
    log = feed(ONE * 3, inbox.environment(port, COMPRESSION=compression))
    requests = inbox.requests()
    assert [functions(sample) for sample in samples(requests)] == [["main"]] * 3
    assert totals(log) == (3, 3, 0, 0, 0)
    assert requests[0]["headers"]["user-agent"].startswith("ktape/")
    assert port == "grpc" or len({request["peer"] for request in requests}) == 1
    if port.startswith("http"):
        assert requests[0]["path"] == "/v1development/profiles"
        assert requests[0]["headers"]["content-type"] == "application/x-protobuf"
        assert requests[0]["headers"].get("content-encoding", "none") == compression


def test_a_request_says_what_the_events_did(collector):
    frames = [
        "do_read,[kernel],aa,16,1",
        ",[kernel],aa,0xffffffff81000000,1",
        "tiny,/lib/a.so,bb,4096,2,a.h,7",
        "outer,/lib/a.so,bb,4096,0,a.c,30",
        ",/lib/a.so,bb,8192",
        ",/lib/gone.so,,64",
        "handle,,,0,0,app.py,12,cpython",
    ]
    busy = f"sample 41 /cart {' '.join(frames)}\n"
    inbox = collector.inbox()
    resource = "team=a%2Cb, host.name = mine ,team=c%20d,process.pid=1"
    environment = inbox.environment("grpc", OTEL_RESOURCE_ATTRIBUTES=resource, OTEL_SERVICE_NAME="shop")
    log = feed(f"{busy}sample 42  main\n{busy}wait 41 7000 nap\nwait 41 900 nap\nlost 9\ntick\n", environment)
    (cpu, other, lost), (waits,) = (request["profiles"] for request in inbox.requests())

    assert cpu["resource"] | {"host.id": ""} == {
        **{
            "host.name": "mine",
            "host.id": "",
            "host.arch": "amd64",
            "os.type": "linux",
            "os.version": "6.1.0",
        },
        **{"team": "c d", "service.name": "shop", "process.pid": 41, "container.id": "odd"},
        **{"process.executable.path": "/usr/bin/server", "process.executable.name": "server"},
    }
    assert (cpu["scope"], cpu["type"], cpu["period"]) == (
        "ktape",
        "samples/count",
        ["cpu/nanoseconds", 5 * 10**7],
    )
    assert (cpu["time"], cpu["duration"]) == (START, 5 * 10**9)
    (sample,) = cpu["samples"]
    assert (sample["times"], sample["values"]) == ([START + 1000, START + 3000], [])
    thread = {"thread.id": 42, "thread.name": r"worker\303", "cpu.logical_number": 1}
    assert sample["attributes"] == thread | {"process.context.label.handler": "/cart"}
    assert [tuple(location.values()) for location in sample["stack"]] == [
        ("kernel", "[kernel]", {"gnu": "aa"}, 0, 0, [["do_read", "", 0]]),
        ("kernel", "[kernel]", {"gnu": "aa"}, 0, 0, [["[unknown]", "", 0]]),
        ("native", "/lib/a.so", {"gnu": "bb"}, 0x401000, 4096, [["tiny", "a.h", 7], ["outer", "a.c", 30]]),
        ("native", "/lib/a.so", {"gnu": "bb"}, 0x402000, 8192, []),
        ("native", "", {}, 0, 0, [["gone.so+0x40", "", 0]]),
        ("cpython", "", {}, 0, 0, [["handle", "app.py", 12]]),
    ]
    assert (waits["resource"], waits["type"]) == (cpu["resource"], "off_cpu/nanoseconds")
    assert [(each["times"], each["values"]) for each in waits["samples"]] == [
        ([START + 4000], [7000]),
        ([START + 5000], [900]),
    ]
    assert other["resource"]["process.pid"] == 42 and "container.id" not in other["resource"]
    assert other["samples"][0]["attributes"] == thread | {"thread.id": 43}
    assert lost["type"] == "samples/count" and "process.pid" not in lost["resource"]
    assert [(each["attributes"], each["values"]) for each in lost["samples"]] == [
        ({"ktape.lost.source": "cpu", "ktape.lost.cause": "buffer_full", "ktape.lost.count": 9}, [9])
    ]
    assert lost["samples"][0]["stack"][0]["lines"] == [["[lost]", "", 0]]
    assert "events were lost: 9 cpu, as a buffer was full" in log and "its own process.pid" in log


def test_a_label_s_key_is_sent_once(collector):
    inbox = collector.inbox()
    feed("sample 40 first,second main\n", inbox.environment("grpc"))
    (sample,) = samples(inbox.requests())
    assert (
        sample["attributes"].items()
        >= {"process.context.label.handler": "first", "ktape.labels.cut": True}.items()
    )


def noise(count, size):
    names = random.Random(1)
    return [f"sample {100 + i % 50} x {names.randbytes(size // 2).hex()} main\n" for i in range(count)]


def test_a_large_interval_is_split_to_fit_a_server_s_usual_limit(collector):
    inbox, lines = collector.inbox(), noise(3000, 2000)
    log = feed("".join(lines), inbox.environment("grpc"))
    requests = inbox.requests()
    assert sorted(functions(sample)[0] for sample in samples(requests)) == sorted(
        line.split()[3] for line in lines
    )
    assert totals(log) == (3000, len(requests), 0, 0, 0) and len(requests) >= 3


GRPC_RETRIED = "CANCELLED DEADLINE_EXCEEDED ABORTED OUT_OF_RANGE UNAVAILABLE DATA_LOSS".split()
GRPC_DROPPED = """UNKNOWN INVALID_ARGUMENT NOT_FOUND ALREADY_EXISTS PERMISSION_DENIED UNAUTHENTICATED
    RESOURCE_EXHAUSTED FAILED_PRECONDITION UNIMPLEMENTED INTERNAL INTERNAL:1""".split()
# Failures, and the least time in seconds from each to the next try.
RETRIED = {
    **{("grpc", code): [1] for code in GRPC_RETRIED},
    **{("http", code): [1] for code in ("429", "502", "503", "504", "hangup")},
    ("grpcs", "UNAVAILABLE UNAVAILABLE"): [1, 2],
    ("grpc", "UNAVAILABLE:2.5"): [2.5],
    ("grpc", "RESOURCE_EXHAUSTED:0.1 RESOURCE_EXHAUSTED:0.1 ABORTED"): [0.1, 0.2, 0.4],
    ("https", "429:3"): [3],
    ("http", "503:date"): [2.5],
}
DROPPED = [("grpc", code) for code in GRPC_DROPPED] + [
    ("http", code) for code in "400 401 404 413 500:1 307".split()
]


@pytest.fixture(scope="module")
def outcomes(collector, tmp_path_factory):
    """For each failure, the requests and the log of a sender that meets it with the first of two requests."""

    def meet(case, directory):
        inbox = collector.inbox(f"{case[1]} ok")
        with feeding(directory, inbox.environment(case[0])) as (send, log):
            send("sample 40 x first\ntick\nsample 40 x second\ntick\n")
            wait_until(lambda: ["second"] in map(functions, samples(inbox.requests())))
        return inbox.requests(), log()

    cases = [*reversed(RETRIED), *DROPPED]
    directories = [tmp_path_factory.mktemp("case") for _ in cases]
    with ThreadPoolExecutor(20) as pool:
        return dict(zip(cases, pool.map(meet, cases, directories), strict=True))


@pytest.mark.parametrize("case", RETRIED, ids="-".join)
def test_a_passing_failure_is_retried_after_a_pause(outcomes, case):
    requests, log = outcomes[case]
    *tries, _ = requests
    assert [request["profiles"] for request in tries] == [tries[0]["profiles"]] * (len(RETRIED[case]) + 1)
    for least, before, after in zip(RETRIED[case], tries, tries[1:], strict=False):
        assert after["came"] - before["came"] >= least
    assert totals(log) == (2, 2, 0, 0, 0) and "trying again" in log and "takes profiles again" in log


@pytest.mark.parametrize("case", DROPPED, ids="-".join)
def test_a_lasting_failure_drops_that_request_alone(outcomes, case):
    requests, log = outcomes[case]
    assert [functions(sample) for sample in samples(requests)] == [["first"], ["second"]]
    assert totals(log) == (1, 1, 1, 1, 0) and f'{case[1].partition(":")[0]} "100% déjà vu"' in log


@pytest.mark.parametrize(
    ("port", "answer", "said", "counts"),
    [
        *[
            (port, *rest)
            for port in ("grpc", "http")
            for rest in [
                ("partial", 'rejected 2 of a request\'s profiles "too old"', (1, 1, 0, 0, 2)),
                ("warning", r'warns "mind \33[2J the gap"', (1, 1, 0, 0, 0)),
                ("huge", "over 4 MiB", (0, 0, 1, 1, 0)),
            ]
        ],
        ("grpc", "laugh:gzip", 'warns "hahaha', (1, 1, 0, 0, 0)),
        ("grpc", "huge:gzip", "over 4 MiB", (0, 0, 1, 1, 0)),
        ("http", "page", "not OTLP", (1, 1, 0, 0, 0)),
    ],
)
def test_an_odd_success_is_logged_and_not_retried(collector, port, answer, said, counts):
    inbox = collector.inbox(answer)
    log = feed(ONE, inbox.environment(port))
    assert said in log and totals(log) == counts and inbox.count() == 1


def test_the_queue_keeps_the_newest_while_the_collector_is_gone(tmp_path):
    lines = noise(41, 2000)
    with collecting(tmp_path) as first:
        inbox = first.inbox()
        with feeding(tmp_path, inbox.environment("grpcs"), "--queue-size=8K") as (send, log):
            send(f"{lines[0]}tick\n")
            wait_until(inbox.count)
            first.process.kill()
            first.process.wait()
            send("".join(f"{line}tick\n" for line in lines[1:]))
            wait_until(lambda: "queue is full" in log() and "trying again" in log())
            with collecting(tmp_path, first.ports):
                wait_until(
                    lambda: lines[-1].split()[3] in inbox.path.read_text() and "profiles again" in log()
                )
                names = [functions(sample)[0] for sample in samples(inbox.requests())]
    assert 2 <= len(names) <= 9 and names[1:] == [line.split()[3] for line in lines[1 - len(names) :]]
    sent, _, dropped, _, _ = totals(log())
    assert sent + dropped == 41 and dropped >= 32 and log().count("\n") < 10


def test_a_slow_collector_is_given_up_on_and_tried_again(collector, tmp_path):
    inbox = collector.inbox("slow:5 ok")
    with feeding(tmp_path, inbox.environment("http", TIMEOUT=1000)) as (send, log):
        send(ONE)
        wait_until(lambda: "takes profiles again" in log())
    assert "timed out" in log() and totals(log()) == (1, 1, 0, 0, 0)


def test_a_request_is_not_retried_for_ever(collector, tmp_path):
    inbox = collector.inbox("UNAVAILABLE:0.05")
    with feeding(tmp_path, inbox.environment("grpc"), "--retry-for=200ms") as (send, log):
        send(ONE)
        wait_until(lambda: "waited too long" in log())
    assert totals(log()) == (0, 0, 1, 1, 0)


def test_the_end_does_not_wait_for_a_collector_that_hangs(collector):
    log = feed(ONE * 2, collector.inbox("slow:100").environment("http", TIMEOUT=0))
    assert "before the agent stopped" in log and totals(log) == (0, 0, 2, 2, 0)


@pytest.mark.parametrize(
    ("port", "changes", "said"),
    [
        ("grpcs", {"CERTIFICATE": ""}, "OTEL_EXPORTER_OTLP_CERTIFICATE"),
        ("https", {"CERTIFICATE": "{directory}/client.pem"}, "OTEL_EXPORTER_OTLP_CERTIFICATE"),
        ("grpcs", {"ENDPOINT": "localhost:{grpcs}"}, "check the host's name"),
        ("grpcs", {"ENDPOINT": "127.0.0.1:{grpc}"}, "give --disable-tls"),
        ("grpc", {"ENDPOINT": "http://127.0.0.1:{grpcs}"}, "wants TLS"),
        ("grpc", {"PROTOCOL": "http/protobuf"}, "check --protocol"),
        ("mutual", {}, "did not answer"),
    ],
)
def test_nothing_goes_to_a_server_that_is_not_the_one_meant(collector, port, changes, said):
    inbox = collector.inbox()
    changes = {
        key: text.format(directory=collector.directory, **collector.ports) for key, text in changes.items()
    }
    log = feed(ONE, inbox.environment(port, **changes))
    assert said in log and totals(log) == (0, 0, 1, 1, 0) and not inbox.count()


def test_a_client_s_certificate_is_shown(collector):
    inbox, directory = collector.inbox(), collector.directory
    feed(
        ONE,
        inbox.environment(
            "mutual", CLIENT_CERTIFICATE=directory / "client.pem", CLIENT_KEY=directory / "client.key"
        ),
    )
    assert weight(samples(inbox.requests())) == 1


@pytest.mark.parametrize(
    ("words", "variables", "path"),
    [
        ("-collection-agent=127.0.0.1:{grpc} -disable-tls", {}, None),
        (
            "-collection-agent dns:///127.0.0.1:{grpc} --disable-tls=true",
            {"ENDPOINT": "never.invalid:1"},
            None,
        ),
        (
            "-collection-agent=127.0.0.1:{grpcs} -disable-tls=false",
            {"CERTIFICATE": "{pem}", "INSECURE": "true"},
            None,
        ),
        ("", {"ENDPOINT": " 127.0.0.1:{grpc}\r", "INSECURE": "TRUE", "PROFILES_ENDPOINT": ""}, None),
        ("", {"ENDPOINT": "http://127.0.0.1:{http}/base/"}, "/base/v1development/profiles"),
        (
            "",
            {"ENDPOINT": "never.invalid:1", "PROFILES_ENDPOINT": "http://127.0.0.1:{http}/own?a=1"},
            "/own?a=1",
        ),
        (
            "",
            {"PROFILES_ENDPOINT": "http://127.0.0.1:{http}", "PROTOCOL": "grpc", "PROFILES_PROTOCOL": "http"},
            "/",
        ),
        ("--collection-agent HTTP://127.0.0.1:{http}/", {}, "/v1development/profiles"),
        ("--collection-agent http://127.0.0.1:{http}/own", {}, "/own"),
    ],
)
def test_the_ways_to_name_a_collector(collector, words, variables, path):
    inbox, known = collector.inbox(), {"pem": collector.directory / "server.pem", **collector.ports}
    variables = {key: text.format(**known) for key, text in variables.items()}
    variables["PROFILES_HEADERS"] = f"{inbox.headers}, Authorization = Basic%20YQ== ,"
    feed(ONE, inbox.environment(**variables), *words.format(**known).split())
    (request,) = inbox.requests()
    assert request.get("path") == path and request["headers"]["authorization"] == "Basic YQ=="


@pytest.mark.parametrize(
    ("words", "variables", "said"),
    [
        ("", {"ENDPOINT": ""}, "nowhere to send"),
        *[
            ("", {"ENDPOINT": text}, "HOST:PORT")
            for text in ("box", ":4317", "a:70000", "file:///a", '"a:1"')
        ],
        ("", {"ENDPOINT": "ftp://me:secret@a:1"}, "HOST:PORT"),
        ("-disable-tls", {}, "at odds with https://"),
        ("-disable-tls=maybe", {}, "true or false"),
        ("", {"PROTOCOL": "http/json"}, "grpc or http/protobuf"),
        ("", {"COMPRESSION": "zstd"}, "gzip or none"),
        ("", {"TIMEOUT": "10s"}, "milliseconds"),
        ("", {"HEADERS": "a=b,Authorization: secret"}, "item 2 of OTEL_EXPORTER_OTLP_HEADERS"),
        ("", {"HEADERS": "a=secret%0D%0Ab: c"}, "item 1"),
        ("", {"CERTIFICATE": "/nowhere.pem"}, "cannot read /nowhere.pem"),
        ("", {"CLIENT_KEY": __file__}, "needs its certificate"),
        ("--reporter-interval=0", {}, "100ms or more"),
        ("-colection-agent=a:1", {}, "try --collection-agent"),
        ("-tracers=cobol true", {}, "no runtime 'cobol'"),
        ("-samples-per-second=0 true", {}, "--samples-per-second takes"),
        ("--min-wait=1s true", {}, "add --off-cpu"),
    ],
)
def test_wrong_settings_are_refused_in_one_line(collector, words, variables, said):
    log = feed("", collector.inbox().environment("https", **variables), *words.split(), status=2)
    assert said in log and log.count("\n") == 1 and "secret" not in log


def test_other_commands_do_not_load_libcurl():
    assert "curl" not in run("ldd", KTAPE).stdout


def test_systemd_takes_the_unit(tmp_path):
    unit = tmp_path / "ktape-agent.service"
    unit.write_text((ROOT / "packaging" / unit.name).read_text().replace("=ktape agent", f"={KTAPE} agent"))
    assert unit.name not in run("systemd-analyze", "verify", "--man=no", unit, env=CLEAN).stderr
