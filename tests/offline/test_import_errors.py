"""What ktape import says to input that it cannot read. The output keeps what it held."""

import gzip
import struct

import pytest
from harness import sanitized


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "is empty"),
        (b"perf 1234 [000] 1.0: cycles\n", "not a perf.data"),
        (b"2ELIFREP" + bytes(96), "big-endian"),
        (gzip.compress(b"PERFILE2", mtime=0), "zcat"),
        (b"\x89KTAPE\r\n" + bytes(40), "ktape show"),
        (b"PERFILE2" + struct.pack("<Q", 104), "header"),
        (b"PERFILE2" + struct.pack("<12Q", 104, 144, 104, 2**63, 104, 0, 0, 0, 0, 0, 0, 0), "header"),
        (b"PERFILE2" + struct.pack("<Q", 16), "before it names any event"),
    ],
    ids=range(8),
)
@pytest.mark.parametrize("piped", [False, True])
def test_bad_input(tmp_path, content, message, piped):
    (tmp_path / "perf.data").write_bytes(content)
    (tmp_path / "trace.ktape").write_text("kept")
    done = sanitized("import", *["-"] * piped, input=content, text=False, cwd=tmp_path, status=1)
    assert message in done.stderr.decode() and done.stderr.count(b"\n") == 1
    assert (tmp_path / "trace.ktape").read_text() == "kept"


@pytest.mark.parametrize(
    ("words", "status", "message"),
    [
        (["absent"], 1, "cannot read absent"),
        (["."], 1, "no file 'data'"),
        (["/dev/zero"], 1, "not a perf.data"),
        (["perf.data", "out.ktape"], 2, "-o"),
        (["-o", "perf.data"], 2, "the file being read"),
        (["--symfs", "absent"], 2, "no directory"),
    ],
)
def test_bad_usage(tmp_path, words, status, message):
    (tmp_path / "perf.data").write_text("kept")
    assert message in sanitized("import", *words, cwd=tmp_path, status=status).stderr
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [("perf.data", "kept")]
