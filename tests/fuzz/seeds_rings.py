"""The raw records of live traces."""

import pytest
from machine import allows_bpf
from replay.dumps import SCENES, capture

RUNS = 100
# A longer dump is cut, which costs only its later records.
OPTIONS = ["-max_len=1048576", "-entropic=0", "-mutate_depth=2", "-reduce_inputs=0"]


def seeds(directory):
    if not allows_bpf():
        pytest.skip("this machine refuses BPF, so no records can be captured")
    for number, scene in enumerate(SCENES.values()):
        (directory / str(number)).mkdir()
        yield capture(directory / str(number), *scene)[0]
