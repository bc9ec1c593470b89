"""What is no recording, or goes past a limit, is refused by each command, quickly and in little memory."""

import struct
import zlib

import pytest
import tapes
from confined import capped
from harness import ROOT, run, sanitized
from tapes import Chunk, sized, varint

FORMATS = [path.stem.removeprefix("export_") for path in sorted(ROOT.glob("src/output/*/export_*.c"))]
READERS = {
    "show": ["show", "file"],
    "report": ["report", "file"],
    "why": ["why", "file"],
    "sql": ["sql", "file", "SELECT * FROM events"],
} | {name: ["export", "file", "--format", name, "-o", f"out.{name}"] for name in FORMATS}
SOUND = [
    tapes.state(0, 10, "R", running=True),
    tapes.call("fsync", 1, 9),
    tapes.Event("cpu:sample", 10, 1, stack=["f"]),
]


def chunk(body, unpacked_sz, version=1):
    head = b"\x89KTAPE\r\n" + struct.pack(
        "<HHIIIQQI", version, 1, 1, len(body), unpacked_sz, 0, 0, zlib.crc32(body)
    )
    return head + struct.pack("<I", zlib.crc32(head)) + body


def zeros(size):
    """A zstd frame of blocks that each repeat one byte 128 Ki times."""
    blocks = size >> 17
    return b"\x28\xb5\x2f\xfd\x00\x38" + b"".join(
        (1 << 20 | 2 | (i == blocks - 1)).to_bytes(3, "little") + b"\0" for i in range(blocks)
    )


@pytest.mark.parametrize("reader", READERS)
@pytest.mark.parametrize(
    ("content", "said"),
    [
        (b"just text\n", "is not a ktape recording"),
        (b"PERFILE2" + bytes(200), "ktape import"),
        (chunk(zeros(1 << 17), 1 << 17, version=2), "upgrade ktape"),
        (chunk(zeros(1 << 31), 1 << 31), "past the limit of 32 MiB"),
    ],
    ids=["text", "perf.data", "newer", "bomb"],
)
def test_refusal_names_the_cause(reader, content, said, tmp_path):
    (tmp_path / "file").write_bytes(content)
    for way in (sanitized, capped):
        done = way(*READERS[reader], cwd=tmp_path, status=1)
        assert said in done.stderr and done.stderr.count("\n") == 1 and not done.stdout


def field(name="", kind=tapes.INT, members=()):
    return sized(name) + varint(kind, 0, 0, 0, len(members)) + b"".join(members)


def kind(*fields, name="test:event"):
    described = sized(name) + varint(0, tapes.INSTANT) + field(kind=tapes.NONE) + varint(len(fields))
    return varint(Chunk.TYPE) + sized(described + b"".join(fields))


def event(leaf=None, cpu=0):
    """Of the first type, on a thread that it defines."""
    return varint(Chunk.THREAD, 2, 2, 0, 16, leaf is not None, 0, cpu + 1, *[leaf * 2] if leaf else [])


def frames(count, name_size):
    return varint(Chunk.STRING) + sized(b"f" * name_size) + varint(Chunk.FRAME, 1, 0, 0, 0, 0, 0, 0) * count


def stack(depth, name_size):
    return kind() + frames(1, name_size) + varint(Chunk.NODE, 0, 0) * depth + event(leaf=depth)


def array(count, name):
    return kind(field(name, tapes.ARRAY, [field()])) + event() + varint(tapes.SET, count) + bytes(count)


def nested(depth):
    return field("s", tapes.STRUCT, [nested(depth - 1)] if depth else [])


def enum(count):
    return (
        sized("e") + varint(tapes.NAMES, 0, 0, count + 1, 0, 0) + (sized("A") + varint(1, 1)) * count + b"\0"
    )


def wide_types(numbers):
    """Each takes about 1 MiB, in its 64 names."""
    return b"".join(kind(*[field("n" * 16000)] * 64, name=str(at)) for at in numbers)


# For each limit of docs/format.md: records that go `more` past it.
LIMITS = {
    "types": lambda more: kind() * (2**20 + more) + event(),
    "threads": lambda more: kind() + varint(Chunk.THREAD, 2, 2, 0) * (2**20 - 1 + more) + event(),
    "strings": lambda more: kind() + varint(Chunk.STRING, 0) * (2**20 + more) + event(),
    "frames": lambda more: kind() + frames(2**20 + more, 1) + event(),
    "nodes": lambda more: stack(1000, 1) + varint(Chunk.NODE, 999, 0) * (2**20 - 1000 + more),
    "values": lambda more: array(2**20 - 1 + more, "a"),
    "depth": lambda more: stack(8192 + more, 1),
    "fields": lambda more: kind(*[field()] * (1024 + more)) + event() + bytes(1024 + more),
    "nesting": lambda more: kind(nested(11 + more)) + event() + b"\0",
    "name": lambda more: kind(field("n" * (16384 + more))) + event() + b"\0",
    "names": lambda more: kind(enum(65534 + more)) + event() + b"\0",
    "cpus": lambda more: kind() + event(cpu=65533 + more),
    "stack's text": lambda more: stack(8192, 1024 + more),
    "frames' text": lambda more: kind() + frames(256 + more, 2**20) + event(),
    "event's names": lambda more: array(4095 + more, "n" * 16382),
}


def packed(records):
    content = sized(varint(tapes.START, 0, 0, 10, 1, 0) + bytes(5)) + sized(varint(2 * tapes.START)) + records
    return chunk(run("zstd", "-1", input=content, text=False).stdout, len(content))


def assert_refused_by_all(directory, bad, read=2):
    """It lies between two sound chunks, of which `read` must come out."""
    (directory / "file").write_bytes(tapes.chunk(SOUND) + bad + tapes.chunk(SOUND, last=True))
    for name, words in READERS.items():
        assert "is damaged" in capped(*words, cwd=directory).stderr, name
    assert (directory / "out.jsonl").read_text().count("syscall:fsync") == read


@pytest.mark.parametrize("limit", LIMITS)
def test_a_chunk_at_a_limit_is_read_and_one_past_it_is_not(limit, tmp_path):
    (tmp_path / "file").write_bytes(packed(LIMITS[limit](0)))
    done = capped("sql", "--csv", "file", "SELECT event FROM events", cwd=tmp_path)
    assert (done.stdout.split(), done.stderr) == (["event", "test:event"], "")
    assert_refused_by_all(tmp_path, packed(LIMITS[limit](1)))


def test_a_bomb_that_hides_its_size_is_damage(tmp_path):
    assert_refused_by_all(tmp_path, chunk(zeros(1 << 31), 1 << 20))


def test_a_string_longer_than_its_chunk_is_damage(tmp_path):
    assert_refused_by_all(
        tmp_path, packed(kind(field("s", tapes.STRING)) + event() + varint(tapes.SET, 1 << 40))
    )


def test_descriptions_without_end_are_damage(tmp_path):
    assert_refused_by_all(
        tmp_path, b"".join(packed(wide_types(range(at, at + 8))) for at in range(0, 40, 8)), read=1
    )


def test_endless_input_is_refused():
    with open("/dev/zero") as endless:
        assert "not a ktape recording" in capped("show", "-", stdin=endless, status=1).stderr


@pytest.mark.parametrize(("name", "said"), [("missing", "No such file"), (".", "directory")])
def test_what_cannot_be_read_is_named(name, said, tmp_path):
    assert said in sanitized("show", name, cwd=tmp_path, status=1).stderr
