"""What each thread really executed. Depths come from the stack pointer, which a PT decoder never sees."""

import functools
import itertools
import subprocess
from dataclasses import dataclass, field
from pathlib import Path

WORKLOADS = Path(__file__).resolve().parents[2] / "build/workloads"
PREFIXES = bytes([0x26, 0x2E, 0x36, 0x3E, 0x64, 0x65, 0x66, 0x67, 0xF2, 0xF3, *range(0x40, 0x50)])


@dataclass
class Step:
    ip: int
    sp: int
    word_at_sp: int
    kind: str
    size: int  # of a conditional branch
    # What the kernel does before this step: ("map", Mapping), ("exec",), ("signal",), ("fork", tid)
    before: list = field(default_factory=list)
    entered: tuple | None = None  # (depth, entry, function), if a function starts here
    depth: int = 0


@dataclass(frozen=True)
class Mapping:
    start: int
    end: int
    offset: int
    path: str


@dataclass
class Thread:
    pid: int
    tid: int
    steps: list = field(default_factory=list)


def classify(code):
    bare = code.lstrip(PREFIXES) + b"\0\0"
    prefixes = len(code) + 2 - len(bare)
    if 0x70 <= bare[0] <= 0x7F or 0xE0 <= bare[0] <= 0xE3:
        return "conditional", prefixes + 2
    if bare[0] == 0x0F and 0x80 <= bare[1] <= 0x8F:
        return "conditional", prefixes + 6
    if bare[0] == 0xFF:
        return {2: "indirect call", 4: "indirect jump"}.get(bare[1] >> 3 & 7, "other"), 0
    if bare[:2] == b"\x0f\x05":
        return "syscall", 0
    return {0xE8: "call", 0xE9: "jump", 0xEB: "jump", 0xC2: "return", 0xC3: "return"}.get(bare[0], "other"), 0


@functools.cache
def own_functions(mapping):
    """By address, for the workloads' files. In those, an address is the offset plus a constant."""
    if Path(mapping.path).parent != WORKLOADS.resolve():
        return {}
    shift = mapping.start - mapping.offset if mapping.path.endswith(".so") else 0
    rows = [
        line.split() for line in subprocess.check_output(["nm", "-S", mapping.path], text=True).split("\n")
    ]
    return {
        int(row[0], 16) + shift: row[3]
        for row in rows
        if len(row) == 4 and row[2] in "tT" and not row[3].endswith(".cold")
    }


def find_entries(thread, functions):
    """A frame lives until the stack pointer is above its return address."""
    frames, base = [], 0
    for last, step in itertools.pairwise([None, *thread.steps]):
        if ("exec",) in step.before:
            frames, base, last, functions = [], 0, None, {}
        for mapping in (what[1] for what in step.before if what[0] == "map"):
            functions = functions | own_functions(mapping)
        signalled = ("signal",) in step.before
        returned = last and last.kind == "return"
        if returned and not frames:
            base -= 1
        # A handler's frame lasts until the kernel has restored the old stack pointer.
        while frames and step.sp > frames[-1]:
            frames.pop()
        name = functions.get(step.ip)
        if signalled or (last and last.kind.endswith("call") and last.kind != "syscall"):
            frames.append(step.sp + 8 * signalled)
            step.entered = (base + len(frames), "signal" if signalled else "call", name)
        elif name and last and last.entered and not last.entered[2] and last.kind == "indirect jump":
            # By way of a stub in the PLT, which is no call of its own.
            last.entered = (*last.entered[:2], name)
        elif name and last:
            step.entered = (base + len(frames), "jump", name)
        step.depth = base + len(frames)
    return functions


def learn(*command):
    """The threads, the first one first."""
    lines = subprocess.check_output([WORKLOADS / "pt-stepper", *command], text=True, timeout=300)
    steps, before, known, pids = {}, {}, {}, {}
    for what, tid, *words in (line.split(maxsplit=7) for line in lines.splitlines()):
        tid = int(tid)
        own, pending = steps.setdefault(tid, []), before.setdefault(tid, [])
        if what == "step":
            ip, sp, word = (int(word, 16) for word in words[:3])
            # An instruction with a rep prefix stops many times, and so does one that is restarted.
            if not own or own[-1].ip != ip or pending:
                own.append(Step(ip, sp, word, *classify(bytes.fromhex(words[3])), before.pop(tid)))
        elif what == "map":
            mapping = Mapping(*(int(end, 16) for end in words[0].split("-")), int(words[2], 16), words[5])
            if mapping not in known.setdefault(tid, set()):
                known[tid].add(mapping)
                pending.append(("map", mapping))
        elif what == "signal":
            pending += [*own.pop().before, ("signal",)]
        elif what == "exec":
            known[tid] = set()
            pending.append(("exec",))
        else:
            child = int(words[0])
            pids[child] = child if what == "fork" else pids.get(tid, tid)
            pending.append(("fork", child))
    threads = [Thread(pids.get(tid, tid), tid, own) for tid, own in steps.items()]
    functions = find_entries(threads[0], {})
    for thread in threads[1:]:
        find_entries(thread, functions)
    return threads


@functools.cache
def subject():
    return learn(WORKLOADS / "pt-subject", WORKLOADS / "pt-second")


@functools.cache
def own_names():
    return {step.entered[2] for thread in subject() for step in thread.steps if step.entered} - {None}
