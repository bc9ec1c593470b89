"""Input that asks for too much is refused, or done with, in little time and memory."""

import os
import struct

import pytest
from confined import capped
from harness import named, run, show, workload
from pt_oracle import path, perf_data
from pt_oracle.checks import gaps, reasons
from pt_oracle.packets import PGD, PGE, Encoder
from pt_oracle.perf_data import FIRST_TSC, kernel_record, record

COMM, SAMPLE, ATTR, TRACING_DATA, BUILD_ID, FEATURE, COMPRESSED = 3, 9, 64, 66, 67, 80, 81
PIPE = b"PERFILE2" + struct.pack("<Q", 16)
# cpu-clock, with an address, a thread, a time and a call chain.
CLOCK = struct.pack("<IIQQQ", 1, 64, 0, 1000, 0x27).ljust(64, b"\0")
CODE = 0x401000


def import_capped(directory, **options):
    return capped("import", cwd=directory, **options)


def sample(chain_length=0, padding=0):
    return record(SAMPLE, struct.pack("<QiiQQ", CODE, 5, 5, 1000, chain_length) + bytes(padding))


@pytest.mark.parametrize(("hz", "pid"), [(2**32 - 1, 5), (99, 2**31 - 1)])
def test_the_largest_rate_and_pid_read_back(tmp_path, hz, pid):
    by_rate, from_exec = 1 << 10, 1 << 12
    clock = struct.pack("<IIQQQQQ", 1, 64, 0, hz, 0x27, 0, by_rate | from_exec).ljust(64, b"\0")
    command = record(COMM, struct.pack("<ii8s", pid, pid, b"command"))
    (tmp_path / "perf.data").write_bytes(PIPE + record(ATTR, clock) + command + sample())
    import_capped(tmp_path)
    events = show(tmp_path / "trace.ktape")
    assert len(named(events, "cpu:sample")) == 1 and not named(events, "lost")


def bomb(one):
    """About 10 GB of that record."""
    frame = run("zstd", "-c", input=one * ((2 << 20) // len(one)), text=False).stdout
    return (struct.pack("<IHH", COMPRESSED, 0, 8 + len(frame)) + frame) * 5000


@pytest.mark.parametrize("form", ["file", "pipe"])
@pytest.mark.parametrize(
    "one",
    [sample(), sample(padding=65000), record(perf_data.FINISHED_ROUND, b""), record(BUILD_ID, b"a" * 60000)],
    ids=["small samples", "large samples", "empty records", "long names"],
)
def test_a_decompression_bomb_is_refused(tmp_path, one, form):
    if form == "file":
        perf_data.write(tmp_path / "perf.data", [bomb(one)])
    else:
        (tmp_path / "perf.data").write_bytes(PIPE + record(ATTR, CLOCK) + bomb(one))
    assert "without -z" in import_capped(tmp_path, status=1).stderr
    assert not (tmp_path / "trace.ktape").exists()


def file_form(entry_size=80, table_size=80, ids_size=8, data_size=8, feature=(0, 0), events=1):
    """Many features are said to be there, at that offset and of that size."""
    table = (CLOCK + struct.pack("<QQ", 0, ids_size)) * events
    places = [104, entry_size, 104, table_size * events, 104 + len(table), data_size, 0, 0]
    start = (
        b"PERFILE2"
        + struct.pack("<8Q", *places)
        + struct.pack("<Q", 2**24 - 1)
        + bytes(8)
        + b"\xff" * 16
        + table
    )
    return start + record(perf_data.FINISHED_ROUND, b"") + struct.pack("<QQ", *feature) * 256


@pytest.mark.parametrize(
    ("content", "status", "message"),
    [
        pytest.param(lambda: file_form(entry_size=2**63), 1, "header", id="size of an event"),
        pytest.param(lambda: file_form(table_size=2**36), 1, "header", id="size of all events"),
        pytest.param(lambda: file_form(events=70_000), 1, "over 65536 events", id="events"),
        pytest.param(
            lambda: PIPE + record(ATTR, CLOCK) * 70_000, 1, "over 65536 events", id="events in a pipe"
        ),
        pytest.param(lambda: file_form(ids_size=60 << 20), 1, "over 4194304", id="ids"),
        pytest.param(lambda: file_form(data_size=2**62), 0, "lacks its end", id="size of the data"),
        pytest.param(lambda: file_form(feature=(0, 2**62)), 0, "lacks its end", id="size of a feature"),
        pytest.param(lambda: PIPE + record(ATTR, CLOCK) + sample(2**61), 0, "malformed", id="frames"),
        *(
            pytest.param(
                lambda body=body, kind=kind: PIPE + record(ATTR, CLOCK) + record(kind, body),
                0,
                "damaged",
                id=name,
            )
            for name, kind, body in [
                ("size of a trace", perf_data.AUXTRACE, b"\xff" * 40),
                ("size of the formats", TRACING_DATA, b"\xff" * 8),
                ("words of the command", FEATURE, struct.pack("<Q", 11) + b"\xff" * 8),
                ("names of events", FEATURE, struct.pack("<Q", 12) + b"\xff" * 8),
            ]
        ),
    ],
)
def test_huge_counts_in_a_huge_file(tmp_path, content, status, message):
    (tmp_path / "perf.data").write_bytes(content())
    os.truncate(tmp_path / "perf.data", 2**40)
    assert message in import_capped(tmp_path, status=status).stderr


def mapping(start, size, file, offset=0x1000):
    body = perf_data.mapping_body(5, 5, path.Mapping(start, start + size, offset, str(file)))
    return kernel_record(perf_data.MMAP2, body, 0, 0, 5, 5, 2)


def visits(*addresses, tid=5):
    """A thread's buffer, in which it is seen at each address and goes back to the kernel at once."""
    encoder = Encoder()
    encoder.psb(FIRST_TSC)
    for address in addresses:
        encoder.ip(PGE, address)
        encoder.ip(PGD)
    name = kernel_record(perf_data.COMM, struct.pack("<ii", 5, tid) + b"visitor\0", 0, 0, 5, tid)
    return name + perf_data.auxtrace(encoder.data, 0, FIRST_TSC, tid, tid, -1)


@pytest.mark.parametrize(
    ("count", "status", "message"), [(8192, 0, "8192 missing_code"), (8193, 1, "over 8192 buffers")]
)
def test_many_small_buffers(tmp_path, count, status, message):
    perf_data.write(tmp_path / "perf.data", (visits(CODE, tid=5 + n) for n in range(count)), "thread")
    assert message in import_capped(tmp_path, status=status).stderr


def test_forks_that_multiply_mappings_are_refused(tmp_path):
    mappings = [mapping(CODE + n * 4096, 4096, "/gone") for n in range(4096)]
    families = (struct.pack("<iiiiQ", pid, 5, pid, 5, 0) for pid in range(6, 20_000))
    forks = [kernel_record(perf_data.FORK, family, FIRST_TSC, 0, 5, 5) for family in families]
    perf_data.write(tmp_path / "perf.data", mappings + forks)
    assert "mappings of code" in import_capped(tmp_path, status=1).stderr


def giant(file, start=b""):
    file.write_bytes(start)
    os.truncate(file, 2**40)


@pytest.mark.parametrize(
    "make",
    [os.mkfifo, os.mkdir, giant, lambda file: file.symlink_to("/dev/zero")],
    ids=["FIFO", "directory", "giant", "device"],
)
def test_something_else_in_place_of_a_binary(tmp_path, make):
    program = tmp_path / "program"
    make(program)
    hit = record(SAMPLE, struct.pack("<QQiiQQ", 1, CODE, 5, 5, perf_data.to_ns(FIRST_TSC), 0), misc=2)
    perf_data.write(tmp_path / "perf.data", [mapping(CODE, 2**39, program), hit, visits(CODE)], "thread")
    assert str(program) in import_capped(tmp_path).stderr
    events = show(tmp_path / "trace.ktape")
    assert [gap["args"]["file"] for gap in gaps(events, "missing_code")] == [str(program)]
    assert [(frame["function"], frame["file"]) for e in events for frame in e.get("stack", [])] == [
        (None, str(program))
    ]


def test_only_so_much_of_a_giant_binary_is_copied(tmp_path):
    program = tmp_path / "program"
    giant(program, workload("pt-second").read_bytes())
    starts = [n << 40 for n in range(1, 30)]
    mappings = [mapping(start, 2**39 + n * 4096, program) for n, start in enumerate(starts)]
    perf_data.write(tmp_path / "perf.data", [*mappings, visits(*starts)], "thread")
    import_capped(tmp_path)
    events = show(tmp_path / "trace.ktape")
    assert "missing_code" in reasons(events) and len(named(events, "pt:call")) <= 1
