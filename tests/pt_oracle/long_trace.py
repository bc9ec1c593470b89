"""For bench/pt: two threads on two CPUs go round a loop that was single-stepped once.

    python3 -m pt_oracle.long_trace FILE BRANCHES compressed|plain

It prints how many branches and calls the file has.
"""

import itertools
import struct
import sys

from pt_oracle import path, perf_data
from pt_oracle.packets import FUP, PGD, Encoder
from pt_oracle.perf_data import FIRST_TSC, kernel_record

PSB_BYTES = 16 << 10
TSC_AT = slice(17, 24)  # the payload of the packet after a PSB
SEGMENTS_IN_CHUNK = 16


def encode_segment(lap, compress):
    """From one PSB to the next, at one instruction a tick. Returns the bytes, the ticks and the laps."""
    encoder, tsc, laps = Encoder(), FIRST_TSC, 0
    encoder.psb(tsc, lap[0].ip)
    while len(encoder.data) < PSB_BYTES:
        laps += 1
        for step, following in itertools.pairwise(lap):
            tsc += 1
            encoder.advance(tsc)
            encoder.branch(step, following, compress)
    encoder.flush()
    return bytes(encoder.data), tsc - FIRST_TSC + 1, laps


def records(steps, segment, ticks, count, last_ip):
    for mapping in (what[1] for what in steps[0].before):
        yield kernel_record(perf_data.MMAP2, perf_data.mapping_body(5, 5, mapping), 0, 0, 5, 5, 2)
    for cpu in (0, 1):
        ids = struct.pack("<ii", 5, 5 + cpu)
        yield kernel_record(perf_data.COMM, ids + b"pt-subject\0", 0, 0, 5, 5 + cpu)
        yield kernel_record(perf_data.ITRACE_START, ids, FIRST_TSC - 1000, cpu, 5, 5 + cpu)
    end = Encoder()
    end.ip(FUP, last_ip)
    end.ip(PGD)
    for first in range(0, count, SEGMENTS_IN_CHUNK):
        data = bytearray()
        for number in range(first, min(first + SEGMENTS_IN_CHUNK, count)):
            one, tsc = bytearray(segment), FIRST_TSC + number * ticks
            one[TSC_AT] = tsc.to_bytes(8, "little")[:7]
            data += one + (end.data if number == count - 1 else b"")
        for cpu in (0, 1):
            yield perf_data.auxtrace(data, first * len(segment), tsc + ticks, cpu, -1, cpu)


def main(file, wanted, form):
    steps = path.learn(path.WORKLOADS / "pt-subject")[0].steps
    starts = [at for at, step in enumerate(steps) if step.entered and step.entered[2] == "compute"]
    # The first rounds bind the library's functions.
    lap = steps[starts[2] : starts[-1] + 1]
    segment, ticks, laps = encode_segment(lap, form == "compressed")
    branches = 2 * laps * sum(step.kind != "other" for step in lap[:-1])
    calls = 2 * laps * sum(step.kind in ("call", "indirect call") for step in lap[:-1])
    count = -(-int(wanted) // branches)
    perf_data.write(file, records(steps, segment, ticks, count, lap[0].ip), compress=form == "compressed")
    print(count * branches, count * calls)


if __name__ == "__main__":
    main(*sys.argv[1:])
