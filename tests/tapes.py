"""Writes recordings from Python values, for events that no workload would make at will."""

import struct
import zlib
from dataclasses import dataclass, field

START = 5_000_000_000  # on the trace's clock; the times of events count from here
WALL = 1_769_860_800_000_000_000  # the same moment: 2026-01-31 12:00 UTC
ABSENT, SET, UNREAD = range(3)
NONE, INT, UINT, BOOL, FLOAT, NAMES, STRING, BYTES, FD, STRUCT, ARRAY = 0, 1, 2, 6, 7, 8, 11, 12, 14, 15, 16
INSTANT, SPAN, SAMPLE, LOSS = range(4)
UNFINISHED, BEGAN_EARLIER, NO_TASK = 4, 8, 16
UNREADABLE = object()  # a string


class Name(str):
    """A value of an enum."""


class Cut(str):
    pass


class Count(int):
    pass


@dataclass
class Fd:
    number: int
    path: str


@dataclass
class Event:
    name: str
    ts: int
    dur: int | None = None
    args: dict = field(default_factory=dict)
    tid: int = 10
    pid: int | None = None  # the tid, unless given
    cpu: int = 0
    comm: str = "work"
    ret: object = None
    errno: int = 0
    flags: int = 0
    stack: list | None = None  # functions, leaf first; a last one of "..." makes it a cut stack


def call(name, ts, dur, ret=0, **more):
    return Event(f"syscall:{name}", ts, dur, ret=ret, **more)


def switch(ts, tid, state, next_tid, cpu=0):
    args = {"prev_state": Name(state), "next_pid": next_tid, "next_tid": next_tid, "next_comm": "work"}
    return Event("sched:switch", ts, args=args, tid=tid, cpu=cpu)


def waking(ts, tid, target, cause="task", cpu=0):
    args = {"target_pid": target, "target_tid": target, "target_comm": "work", "prev_state": Name("S")}
    args |= {"in_interrupt": cause != "task", "cause": Name(cause)}
    return Event("sched:waking", ts, args=args, tid=tid, cpu=cpu)


def state(ts, tid, letter, running=False, cpu=0):
    args = {"state": Name(letter), "parent_pid": 1, "running": running}
    return Event("sched:state", ts, args=args, tid=tid, cpu=cpu)


def lost(ts, dur, source, count):
    return Event(
        "lost", ts, dur, {"source": source, "count": Count(count)}, -1, cpu=-1, comm="", flags=NO_TASK
    )


def varint(*numbers):
    out = bytearray()
    for number in numbers:
        while number > 127:
            out.append(number & 127 | 128)
            number >>= 7
        out.append(number)
    return bytes(out)


def zigzag(number):
    return number * 2 if number >= 0 else -number * 2 - 1


def sized(text):
    raw = text if isinstance(text, bytes) else text.encode(errors="surrogateescape")
    return varint(len(raw)) + raw


def describe(name, value):
    kinds = {bool: BOOL, Count: UINT, int: INT, float: FLOAT, Name: NAMES, bytes: BYTES, Fd: FD}
    kinds |= {dict: STRUCT, list: ARRAY, type(None): NONE}
    names = varint(2, 0, 0) + sized(value) + varint(1, zigzag(-1)) if isinstance(value, Name) else b"\0"
    members = (
        value.items() if isinstance(value, dict) else [("", value[0])] if isinstance(value, list) else []
    )
    head = sized(name) + varint(kinds.get(type(value), STRING), 0, 0)
    return head + names + varint(len(members)) + b"".join(describe(*member) for member in members)


def encode(value):
    match value:
        case None:
            return varint(ABSENT)
        case Name():
            return varint(SET, 1)
        case bool() | Count():
            return varint(SET, value)
        case int():
            return varint(SET, zigzag(value))
        case float():
            return varint(SET, *struct.unpack("<Q", struct.pack("<d", value)))
        case str() | bytes():
            return varint(SET | 4 * isinstance(value, Cut)) + sized(value)
        case Fd():
            return varint(SET) + b"".join(map(encode, [value.number, value.path, None, None, None]))
        case dict():
            return varint(SET) + b"".join(map(encode, value.values()))
        case list():
            return varint(SET, len(value)) + b"".join(map(encode, value))
    return varint(UNREAD, 0)


class Chunk:
    TYPE, THREAD, STRING, FRAME, NODE = range(5)

    def __init__(self):
        self.times, self.records, self.defined, self.last_end = bytearray(), bytearray(), {}, 0

    def define(self, tag, definition):
        numbers = self.defined.setdefault(tag, {})
        if definition not in numbers or tag == self.NODE:
            numbers[len(numbers) if tag == self.NODE else definition] = number = len(numbers)
            self.records += varint(tag) + definition
            return number
        return numbers[definition]

    def define_stack(self, functions):
        cut, node = functions[-1:] == ["..."], 0
        for function in reversed(functions[: len(functions) - cut]):
            texts = [1 + self.define(self.STRING, sized(text)) for text in (function, "/opt/app")]
            frame = self.define(self.FRAME, varint(*texts, 0, 0, len(function), 0, 0))
            node = 1 + self.define(self.NODE, varint(len(self.defined.get(self.NODE, ())) - node, frame))
        return varint(node * 2 + cut)

    def add(self, event):
        shape = {"lost": LOSS, "cpu:sample": SAMPLE}.get(event.name, INSTANT if event.dur is None else SPAN)
        result = 0 if event.ret is None and event.name.startswith("syscall:") else event.ret
        fields = varint(len(event.args)) + b"".join(describe(*arg) for arg in event.args.items())
        kind = self.define(
            self.TYPE, sized(sized(event.name) + varint(0, shape) + describe("ret", result) + fields)
        )
        ids = varint(zigzag(event.tid if event.pid is None else event.pid), zigzag(event.tid))
        thread = self.define(self.THREAD, ids + sized(event.comm))
        stack = b"" if event.stack is None else self.define_stack(event.stack)
        self.times += varint(zigzag(START + event.ts - self.last_end), *[event.dur or 0] * (shape != INSTANT))
        self.last_end = START + event.ts + (event.dur or 0)
        self.records += varint(16 + kind, event.flags | bool(stack), thread, event.cpu + 1) + stack
        self.records += b"" if result is None else varint(event.errno) + encode(event.ret)
        self.records += b"".join(map(encode, event.args.values()))


def stored(content):
    """A zstd frame of blocks that are not compressed."""
    blocks = [content[at : at + 65536] for at in range(0, len(content), 65536)]
    heads = [
        (len(block) << 3 | (i == len(blocks) - 1)).to_bytes(3, "little") for i, block in enumerate(blocks)
    ]
    return (
        b"\x28\xb5\x2f\xfd\xa0"
        + struct.pack("<I", len(content))
        + b"".join(map(bytes.__add__, heads, blocks))
    )


def chunk(events, host="box", last=False):
    made = Chunk()
    for event in events:
        made.add(event)
    texts = b"".join(map(sized, ["CLOCK_MONOTONIC", host, "6.1.0", "x86_64", "work"]))
    content = (
        sized(varint(START, START, WALL, 10, 2, 99) + texts) + sized(bytes(made.times)) + bytes(made.records)
    )
    packed = stored(content)
    earliest = min((START + event.ts for event in events), default=0)
    latest = max((START + event.ts + (event.dur or 0) for event in events), default=0)
    numbers = [1, last, len(events), len(packed), len(content), earliest, latest, zlib.crc32(packed)]
    header = b"\x89KTAPE\r\n" + struct.pack("<HHIIIQQI", *numbers)
    return header + struct.pack("<I", zlib.crc32(header)) + packed


def write(path, events, host="box"):
    """Puts the events in order of their ends, keeping the order among equal ones."""
    events = sorted(events, key=lambda event: event.ts + (event.dur or 0))
    chunks = [chunk(events[at : at + 500], host) for at in range(0, len(events), 500)]
    path.write_bytes(b"".join(chunks) + chunk([], host, last=True))
    return path
