"""Runs the true paths on a model of some CPUs, under a seeded schedule."""

import itertools
import random
import struct
from dataclasses import dataclass, field, replace

from pt_oracle import perf_data
from pt_oracle.packets import FUP, PGD, PGE, TIP, Encoder
from pt_oracle.perf_data import FIRST_TSC, SWITCH_OUT, kernel_record, to_ns

STEP_TICKS = 20
KERNEL_IP = 0xFFFFFFFF81000000


@dataclass
class Setup:
    seed: int = 1
    cpus: int = 2
    buffers: str = "cpu"  # or "task" for each CPU but only while a traced task runs, or "thread"
    compress: bool = True
    # What a switch or a return elsewhere does to the return stack. perf expects "popped" by every return,
    # libipt "kept", and both can follow "cleared".
    returns: str = "cleared"
    cyc: bool = False
    kernel: bool = False
    tnt_bits: int = 6
    switch_ticks: int = 1500  # from a switch to the first instruction
    psb_bytes: int = 600
    prelude_tsc: int = 0  # of the first thread's name and mappings: perf's own records have none
    overflows: float = 0  # the chance at each step
    full_buffers: float = 0
    paths: dict = field(default_factory=dict)  # to put in place of the real ones


@dataclass
class Buffer:
    index: int
    cpu: int
    tid: int
    encoder: Encoder
    cuts: list = field(default_factory=list)  # (tsc, offset) between packets


@dataclass
class Sideband:
    tsc: int
    kind: int
    cpu: int
    data: bytes


@dataclass
class Task:
    thread: object
    ready: int
    comm: str = "pt-subject"
    at: int = 0
    prepared: int = -1  # the last step whose sideband is out
    times: list = field(default_factory=list)  # of each step
    cpus: set = field(default_factory=set)


@dataclass
class Turn:
    cpu: int
    tsc: int  # of the switch to it
    task: Task
    first: int  # step
    end: int


class Machine:
    def __init__(self, threads, setup):
        self.setup = setup
        self.random = random.Random(setup.seed)
        self.unborn = {thread.tid: thread for thread in threads[1:]}
        self.tasks = [Task(threads[0], FIRST_TSC)]
        self.sideband, self.buffers, self.turns = [], {}, []
        self.clocks = [FIRST_TSC] * setup.cpus
        self.current = [(0, 0)] * setup.cpus
        self.cpu, self.task, self.buffer = 0, self.tasks[0], None
        self.tell(perf_data.COMM, self.ids() + b"pt-subject\0", tsc=setup.prelude_tsc)
        self.prepare(tsc=setup.prelude_tsc)
        for self.cpu in range(setup.cpus if setup.buffers == "cpu" else 0):
            self.tell(perf_data.ITRACE_START, bytes(8), task=(0, 0))
            self.open_buffer().encoder.psb(self.wait(100))
        while waiting := [task for task in self.tasks if task.at < len(task.thread.steps)]:
            self.cpu = self.clocks.index(min(self.clocks))
            ready = [task for task in waiting if task.ready <= self.now]
            if ready:
                self.task = self.random.choice(ready)
                self.take_turn()
            else:
                self.switch((0, 0))
                self.wait(min(task.ready for task in waiting) - self.now + self.random.randrange(900))

    @property
    def now(self):
        return self.clocks[self.cpu]

    def wait(self, ticks):
        self.clocks[self.cpu] += ticks
        return self.now

    def ids(self):
        return struct.pack("<ii", self.task.thread.pid, self.task.thread.tid)

    def tell(self, kind, body, misc=0, tsc=None, task=None):
        tsc = self.now if tsc is None else tsc
        task = task or (self.task.thread.pid, self.task.thread.tid)
        self.sideband.append(
            Sideband(tsc, kind, self.cpu, kernel_record(kind, body, tsc, self.cpu, *task, misc))
        )

    def open_buffer(self):
        key = (-1, self.task.thread.tid) if self.setup.buffers == "thread" else (self.cpu, -1)
        self.buffer = self.buffers.setdefault(key, Buffer(len(self.buffers), *key, Encoder(self.setup.cyc)))
        return self.buffer

    def switch(self, task):
        last, self.current[self.cpu] = self.current[self.cpu], task
        if self.setup.buffers == "cpu" and last != task:
            self.tell(perf_data.SWITCH_CPU_WIDE, struct.pack("<ii", *task), SWITCH_OUT, task=last)
            self.tell(perf_data.SWITCH_CPU_WIDE, struct.pack("<ii", *last), tsc=self.wait(40), task=task)

    def prepare(self, tsc=None):
        """What the kernel does for the task's next step."""
        task, thread = self.task, self.task.thread
        for what, *details in thread.steps[task.at].before if task.prepared < task.at else ():
            if what == "map":
                mapping = replace(details[0], path=self.setup.paths.get(details[0].path, details[0].path))
                self.tell(perf_data.MMAP2, perf_data.mapping_body(thread.pid, thread.tid, mapping), 2, tsc)
            elif what == "exec":
                task.comm = "pt-second"
                self.tell(perf_data.COMM, self.ids() + b"pt-second\0", perf_data.COMM_EXEC)
            elif what == "fork":
                child = self.unborn.pop(details[0])
                family = struct.pack("<iiiiQ", child.pid, thread.pid, child.tid, thread.tid, to_ns(self.now))
                self.tell(perf_data.FORK, family)
                self.tasks.append(Task(child, self.now + 100))
        task.prepared = task.at

    def enter_kernel(self, encoder, interrupted_at=None):
        if interrupted_at:
            encoder.ip(FUP, interrupted_at)
        if self.setup.kernel:
            encoder.ip(TIP, KERNEL_IP)
            for _ in range(self.random.randrange(20)):
                encoder.taken(self.random.getrandbits(1))
            encoder.ip(TIP, KERNEL_IP + 0x1234)
        else:
            encoder.ip(PGD)
        encoder.advance(self.wait(600))

    def leave_kernel(self, encoder, ticks):
        encoder.advance(self.wait(ticks))
        encoder.ip(TIP if self.setup.kernel else PGE, self.task.thread.steps[self.task.at].ip)

    def take_turn(self):
        task, setup, thread = self.task, self.setup, self.task.thread
        self.switch((thread.pid, thread.tid))
        start, first = self.now, task.at
        encoder = self.open_buffer().encoder
        if setup.buffers != "cpu":
            self.tell(perf_data.ITRACE_START, self.ids())
            encoder.psb(self.wait(20))
            self.tell(perf_data.SWITCH, b"", tsc=self.wait(20))
        if setup.returns == "cleared":
            encoder.returns = []
        task.cpus.add(self.cpu)
        self.leave_kernel(encoder, setup.switch_ticks)
        self.run(encoder, task.at + self.random.randrange(20, 700))
        self.turns.append(Turn(self.cpu, start, task, first, task.at))
        encoder.flush()
        self.buffer.cuts.append((self.now, len(encoder.data)))
        if task.at == len(thread.steps):
            self.tell(perf_data.EXIT, struct.pack("<iiiiQ", thread.pid, 1, thread.tid, 1, to_ns(self.now)))
        elif setup.buffers != "cpu":
            self.tell(perf_data.SWITCH, b"", SWITCH_OUT)
        task.ready = self.wait(40) + 100
        if self.random.random() < 0.5 or task.ready > min(self.clocks):
            self.switch((0, 0) if self.random.random() < 0.5 else (7, 7))
            self.wait(self.random.randrange(500, 3000))

    def run(self, encoder, until):
        """From user mode, into the kernel."""
        task, setup, steps = self.task, self.setup, self.task.thread.steps
        while True:
            self.mishap(encoder)
            step = steps[task.at]
            encoder.advance(self.now)
            if len(encoder.data) - encoder.psb_at > setup.psb_bytes:
                encoder.psb(self.now, step.ip)
            self.execute()
            encoder.advance(self.now)
            if task.at == len(steps):
                self.enter_kernel(encoder, None if step.kind == "syscall" else step.ip)
                return
            if step.kind == "syscall":
                self.enter_kernel(encoder)
                self.prepare()
                if task.at >= until or self.random.random() < 0.3:
                    return
                self.leave_kernel(encoder, 600)
                continue
            encoder.branch(step, steps[task.at], setup.compress, setup.returns, setup.tnt_bits)
            if task.at >= until:
                self.enter_kernel(encoder, steps[task.at].ip)
                return

    def execute(self):
        self.task.times.append(to_ns(self.now))
        self.task.at += 1
        self.wait(STEP_TICKS)

    def mishap(self, encoder):
        """Perhaps runs some steps that leave no trace."""
        chance, task, steps = self.random.random(), self.task, self.task.thread.steps
        if chance >= self.setup.overflows + self.setup.full_buffers:
            return
        encoder.flush()
        for _ in range(self.random.randrange(10, 200)):
            if task.at + 1 < len(steps) and steps[task.at].kind != "syscall":
                self.execute()
        if chance < self.setup.overflows:
            encoder.raw(b"\x02\xf3")
            encoder.advance(self.now)
            encoder.returns, encoder.last_ip = [], 0
            encoder.ip(FUP, steps[task.at].ip)
        else:
            self.tell(perf_data.AUX, struct.pack("<QQQ", len(encoder.data) - 1, 1, 1))
            encoder.psb(self.now, steps[task.at].ip)

    def records(self):
        """In rounds, as perf would have read them."""
        timed = [(one.tsc, one.data) for one in self.sideband]
        for buffer in self.buffers.values():
            cuts = buffer.cuts[::3] + [(max(self.clocks), len(buffer.encoder.data))]
            for (_, start), (tsc, end) in itertools.pairwise([(0, 0), *cuts]):
                data = buffer.encoder.data[start:end]
                if data:
                    timed.append(
                        (tsc, perf_data.auxtrace(data, start, tsc, buffer.index, buffer.tid, buffer.cpu))
                    )
        return [data for _, data in sorted(timed, key=lambda pair: pair[0])]

    def write(self, path, records=None, **more):
        setup = self.setup
        records = self.records() if records is None else records
        return perf_data.write(path, records, setup.buffers, setup.compress, setup.cyc, setup.kernel, **more)
