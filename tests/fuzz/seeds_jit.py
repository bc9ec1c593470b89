"""Perf maps in V8's and HotSpot's styles, and jitdump files. One of each has an entry longer than a read."""

import struct

RUNS = 1_500
HEAD = struct.pack("<6I2Q", 0x4A695444, 1, 40, 62, 0, 1, 0, 0)
LOAD, MOVE, CLOSE = 0, 1, 3


def record(kind, body):
    return struct.pack("<IIQ", kind, 16 + len(body), 0) + body


def load(address, name, size):
    return record(LOAD, struct.pack("<2I4Q", 1, 1, address, address, size, 0) + name + b"\0" + bytes(size))


def seeds(directory):
    yield b"1000 40 JS:*inner /a.js:4:15\n1040 200 JS:~outer /a.js:9:1\n1000 10 Builtin:again\n"
    yield b"0x0000000000001000 0x0000000000100000 Interpreter\r\n0x1100 0x20 void Chain.inner(double)\r\n"
    yield b"1000 40 " + b"long" * 17000 + b"\n1040 40 after\n"
    move = record(MOVE, struct.pack("<2I5Q", 1, 1, 0x1200, 0x1000, 0x1200, 64, 0))
    yield HEAD + load(0x1000, b"first", 64) + load(0x1040, b"second", 300) + move + record(CLOSE, b"")
    yield HEAD + load(0x1000, b"large", 70000) + load(0x1040, b"after", 8)
