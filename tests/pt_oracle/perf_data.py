"""Writes a perf.data with Intel PT in it."""

import os
import struct

from pt_oracle.packets import CORE_RATIO, MTC_PERIOD, TSC_PER_CTC

LOST, COMM, EXIT, FORK, MMAP2, AUX, ITRACE_START, SWITCH, SWITCH_CPU_WIDE = 2, 3, 4, 7, 10, 11, 12, 14, 15
FINISHED_ROUND, AUXTRACE_INFO, AUXTRACE = 68, 70, 71
SWITCH_OUT = COMM_EXEC = 0x2000
PMU_TYPE = 8
# The TSC has bits above those of a TSC packet, and the clock's zero wraps.
FIRST_TSC = 3 << 56 | 2_000_000_000
TIME_SHIFT, TIME_MULT, TIME_ZERO = 31, 1 << 30, -(3 << 55) % 2**64


def to_ns(tsc):
    return (TIME_ZERO + (tsc * TIME_MULT >> TIME_SHIFT)) % 2**64


def record(kind, body, misc=0):
    body += bytes(-len(body) % 8)
    return struct.pack("<IHH", kind, misc, 8 + len(body)) + body


def kernel_record(kind, body, tsc, cpu, pid, tid, misc=0):
    trailer = struct.pack("<iiQQQ", pid, tid, to_ns(tsc) if tsc else 0, cpu, 1)
    return record(kind, body + bytes(-len(body) % 8) + trailer, misc)


def mapping_body(pid, tid, mapping):
    place = struct.pack("<iiQQQ", pid, tid, mapping.start, mapping.end - mapping.start, mapping.offset)
    inode = os.stat(mapping.path).st_ino if os.path.exists(mapping.path) else 0
    return place + struct.pack("<QQQ", 0, inode, 0) + struct.pack("<II", 5, 2) + mapping.path.encode() + b"\0"


def auxtrace(data, offset, tsc, index, tid, cpu):
    data = bytes(data) + bytes(-len(data) % 8)
    return record(AUXTRACE, struct.pack("<QQQIiiI", len(data), offset, tsc, index, tid, cpu, 0)) + data


def write(path, records, buffers="cpu", compress=True, cyc=False, kernel=False, snapshot=False):
    """`records` may be a generator."""
    config = 0x2601 | MTC_PERIOD << 14 | (not compress) << 11 | cyc << 1
    flags = (not kernel) << 5 | 1 << 18 | 1 << 26  # exclude_kernel, sample_id_all, context_switch
    attr = struct.pack("<IIQQQQQ", PMU_TYPE, 128, config, 1, 0x10087, 0, flags).ljust(128, b"\0")
    switches = {"cpu": 3, "task": 2, "thread": 0}[buffers]
    info = [PMU_TYPE, TIME_SHIFT, TIME_MULT, TIME_ZERO, 1, 0x400, 0x800, switches, snapshot]
    info += [buffers != "thread", 0x200, 0x3C000, TSC_PER_CTC, 1, 2, CORE_RATIO, 0]
    features = [struct.pack("<I", 128) + os.uname().release.encode().ljust(128, b"\0"), bytes(8)]
    with open(path, "wb") as file:
        file.write(bytes(104) + struct.pack("<Q", 1) + attr + struct.pack("<QQ", 104, 8))
        start = file.tell()
        file.write(record(AUXTRACE_INFO, struct.pack("<II17Q", 1, 0, *info)))
        file.writelines(records)
        end = file.tell()
        places = [end + 32, len(features[0]), end + 32 + len(features[0]), len(features[1])]
        file.write(struct.pack("<4Q", *places) + b"".join(features))
        file.seek(0)
        present = 1 << 4 | 1 << 18  # the kernel's release, and an empty index of the trace
        file.write(b"PERFILE2" + struct.pack("<9Q", 104, 144, 112, 144, start, end - start, 0, 0, present))
    return path
