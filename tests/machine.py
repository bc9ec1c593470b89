#!/usr/bin/python3
"""What this machine allows, found without ktape, so that no fault of ktape's can turn a test into a skip.

As a program, it fails if BPF is refused.
"""

import ctypes
import os
import struct
import sys
from pathlib import Path

LIBC = ctypes.CDLL(None, use_errno=True)
SYS_BPF = 280 if os.uname().machine == "aarch64" else 321
SYS_IO_URING_SETUP, SYS_FSOPEN = 425, 430


def opens(*call):
    """Whether a syscall gives a descriptor."""
    fd = LIBC.syscall(*call)
    if fd >= 0:
        os.close(fd)
    return fd >= 0


def allows_bpf():
    code = ctypes.create_string_buffer(struct.pack("<QQ", 0xB7, 0x95))  # return 0
    licence = ctypes.create_string_buffer(b"GPL")
    load, raw_tracepoint = 5, 17
    attr = struct.pack("<IIQQ", raw_tracepoint, 2, ctypes.addressof(code), ctypes.addressof(licence))
    return Path("/sys/kernel/btf/vmlinux").exists() and opens(SYS_BPF, load, attr, len(attr))


def allows_io_uring():
    return opens(SYS_IO_URING_SETUP, 1, ctypes.create_string_buffer(120))


def allows_tracefs():
    return Path("/sys/kernel/tracing/events").exists() or opens(SYS_FSOPEN, b"tracefs", 0)


def runs_compat_programs():
    """arm64 takes this personality only where it can."""
    linux32 = 8
    before = LIBC.personality(linux32)
    return before != -1 and LIBC.personality(before) != -1


def disk_under(path):
    """The directory in sysfs of the disk that holds a file, or None."""
    device = os.stat(path).st_dev
    directory = Path(f"/sys/dev/block/{os.major(device)}:{os.minor(device)}").resolve()
    if not directory.exists():
        return None
    return directory.parent if (directory / "partition").exists() else directory


if __name__ == "__main__":
    sys.exit(not allows_bpf())
