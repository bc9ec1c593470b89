"""Raw records, replayed under ASan and UBSan, give the events that they gave live."""

import pytest
from harness import ROOT, SANITIZER_OPTIONS, parse, run
from machine import allows_bpf
from replay.dumps import CROWD, SCENES, capture

pytestmark = pytest.mark.skipif(not allows_bpf(), reason="this machine refuses BPF, so it gives no records")


def comparable(events):
    """Without what is not in a record: the kernel's names, and when the trace ended."""
    kept = [e for e in events if e["event"] not in ("note", "lost") and not e.get("unfinished")]
    for event in kept:
        if "stack" in event:
            event["stack"] = [frame for frame in event["stack"] if not frame.get("kernel")]
    return kept


def check(directory, options, command):
    dump, live = capture(directory, options, command)
    (directory / "whole").write_bytes(dump)
    (directory / "events").unlink()
    run(ROOT / "build-sanitized/ktape-replay", "whole", cwd=directory, env=SANITIZER_OPTIONS)
    assert comparable(live)
    assert comparable(parse((directory / "events").read_text())) == comparable(live)
    return live


@pytest.mark.parametrize("scene", SCENES)
def test_a_replay_gives_the_same_events(tmp_path, scene):
    check(tmp_path, *SCENES[scene])


def test_records_that_wrap_around_a_small_ring(tmp_path):
    live = check(tmp_path, ["--buffer-size", "64K", "-e", "syscall"], [CROWD, 3000, "call"])
    assert len(live) > 500
