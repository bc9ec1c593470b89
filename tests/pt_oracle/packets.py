"""Encodes one buffer of Intel PT. perf's own decoder vouches for it in the tests."""

import struct

TSC_PER_CTC = 50
MTC_PERIOD = 3
MTC_TICKS = TSC_PER_CTC << MTC_PERIOD
CORE_RATIO = 20
TIP, PGE, PGD, FUP = 0x0D, 0x11, 0x01, 0x1D


def time_packets(tsc):
    """TSC and TMA."""
    tma = struct.pack("<HBH", tsc // TSC_PER_CTC & 0xFFFF, 0, tsc % TSC_PER_CTC)
    return struct.pack("<Q", (tsc << 8 | 0x19) % 2**64) + b"\x02\x73" + tma


class Encoder:
    def __init__(self, cyc=False):
        self.data = bytearray()
        self.cyc = cyc
        self.bits = []
        self.returns = []
        self.last_ip = self.psb_at = 0
        self.tsc = self.cyc_tsc = None

    def cycles(self):
        if self.cyc:
            count, self.cyc_tsc = self.tsc - self.cyc_tsc, self.tsc
            self.data.append((count & 31) << 3 | (count > 31) << 2 | 3)
            count >>= 5
            while count:
                self.data.append((count & 127) << 1 | (count > 127))
                count >>= 7

    def flush(self):
        if self.bits:
            number = int("1" + "".join(map(str, self.bits)), 2)
            long = struct.pack("<Q", number << 16 | 0xA302)
            self.data += bytes([number << 1]) if len(self.bits) <= 6 else long
            self.bits = []

    def raw(self, data):
        self.flush()
        self.data += data

    def advance(self, tsc):
        while (tick := (self.tsc // MTC_TICKS + 1) * MTC_TICKS) <= tsc:
            self.flush()
            self.tsc = tick
            self.cycles()
            self.data += bytes([0x59, tick // MTC_TICKS & 0xFF])
        self.tsc = tsc

    def taken(self, bit, most=6):
        self.bits.append(int(bit))
        if len(self.bits) >= most:
            self.flush()

    def ip(self, opcode, ip=None, timed=True):
        self.flush()
        if timed:
            self.cycles()
        if ip is None:
            self.data.append(opcode)
            return
        code, size = next(
            (code, size)
            for code, size in ((1, 2), (2, 4), (3, 6))
            if size == 6 or (self.last_ip and not (ip ^ self.last_ip) >> 8 * size)
        )
        self.data += bytes([code << 5 | opcode]) + ip.to_bytes(8, "little")[:size]
        self.last_ip = ip

    def psb(self, tsc, ip=None):
        self.flush()
        self.psb_at, self.last_ip, self.returns = len(self.data), 0, []
        self.tsc = self.cyc_tsc = tsc
        self.data += b"\x02\x82" * 8 + time_packets(tsc) + bytes([2, 3, CORE_RATIO, 0]) + b"\x99\x01"
        if ip:
            self.ip(FUP, ip, timed=False)
        self.data += b"\x02\x23"

    def branch(self, step, following, compress=True, returns="cleared", tnt_bits=6):
        """What `step` writes, given the step after it."""
        if step.kind == "conditional":
            self.taken(following.ip != step.ip + step.size, tnt_bits)
        elif step.kind in ("call", "indirect call"):
            self.returns = [*self.returns[-63:], following.word_at_sp]
        elif step.kind == "return":
            matches = self.returns[-1:] == [following.ip]
            if matches or returns == "popped":
                del self.returns[-1:]
            elif returns == "cleared":
                self.returns = []
            if matches and compress:
                self.taken(True, tnt_bits)
            else:
                self.ip(TIP, following.ip)
        if step.kind.startswith("indirect"):
            self.ip(TIP, following.ip)
