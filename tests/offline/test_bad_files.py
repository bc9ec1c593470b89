"""What is no recording, or lies about its size, is refused in one line, quickly and in little memory."""

import resource
import struct
import zlib

import pytest
from harness import ktape, sanitized

READERS = [["show"], ["report"], ["why"], ["export", "--format", "jsonl"]]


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


def capped(*words, **options):
    def cap():
        resource.setrlimit(resource.RLIMIT_AS, (256 << 20, 256 << 20))
        resource.setrlimit(resource.RLIMIT_CPU, (10, 10))

    return ktape(*words, preexec_fn=cap, **options)


@pytest.mark.parametrize("reader", READERS, ids=lambda words: words[0])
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
    for run in (sanitized, capped):
        done = run(*reader, tmp_path / "file", status=1)
        assert said in done.stderr and done.stderr.count("\n") == 1 and not done.stdout


def test_a_bomb_that_hides_its_size_is_damage(tmp_path):
    (tmp_path / "file").write_bytes(chunk(zeros(1 << 31), 1 << 20))
    assert "damaged" in capped("show", tmp_path / "file").stderr


def test_endless_input_is_refused():
    with open("/dev/zero") as endless:
        assert "not a ktape recording" in capped("show", "-", stdin=endless, status=1).stderr


@pytest.mark.parametrize(("name", "said"), [("missing", "No such file"), (".", "directory")])
def test_what_cannot_be_read_is_named(name, said, tmp_path):
    assert said in sanitized("show", name, cwd=tmp_path, status=1).stderr
