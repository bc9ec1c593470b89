"""Calls with rich arguments read as in strace, and JSON has their decoding beside the plain fields."""

import re

import pytest
from harness import KTAPE, ktape, named, run, show, trace, workload

pytestmark = pytest.mark.usefixtures("backend")
MASKS = [
    (r"0x[57af][0-9a-f]{11}\b", "ADDRESS"),
    (r"(tv_u?sec=|sin_port=htons\(|nlmsg_pid=)-?\d{3,}|tv_usec=\d+", "VARIES"),
    (r" +=", " ="),
]


def lines(tracer, part, *flags):
    text = run(
        *tracer, "-o", "/proc/self/fd/1", "-qq", "-e", "!clone", *flags, workload("decoders"), part
    ).stdout
    for pattern, mask in MASKS:
        text = re.sub(pattern, mask, text)
    return text.partition("getppid()")[2].splitlines()[1:]


@pytest.mark.host_only("strace takes minutes under emulation")
@pytest.mark.parametrize(
    "flags", [[], pytest.param(["-v"], marks=pytest.mark.arm64)], ids=["plain", "verbose"]
)
@pytest.mark.parametrize("part", ["security", "resources", "edges", "sockets"])
def test_lines_are_those_of_strace(part, flags):
    theirs = lines(["strace"], part, *flags)
    assert len(theirs) >= 9
    assert lines([KTAPE, "strace"], part, *flags) == theirs


@pytest.mark.host_only("strace takes minutes under emulation")
def test_netlink_messages_are_those_of_strace():
    flags = ["-s", "256", "-e", "getppid,sendto,recvfrom"]
    theirs = lines(["strace"], "netlink", *flags)
    assert sum("nlmsg_len" in line for line in theirs) == 8
    assert lines([KTAPE, "strace"], "netlink", *flags) == theirs


def test_forms_that_are_newer_than_debians_strace():
    whole = lines([KTAPE, "strace"], "newer", "-s", "256")
    ours = [line.partition(" = ")[0] for line in whole]
    assert ours[:7] == [
        "listmount({size=32, mnt_ns_fd=0, mnt_id=LSMT_ROOT, param=0x2, mnt_ns_id=0x3}, [], 0, "
        "0x2 /* LISTMOUNT_??? */)",
        "listns({size=40, ns_id=0xffffffffffffffff, ns_type=0x2 /* ???_NS */, user_ns_id=0x3, ???}, "
        "NULL, 0, 0x1)",
        'setxattrat(-1, "/missing/file", 0, "/missing/file", {value="/mi", size=3, flags=0}, 16)',
        "sched_setparam(-1, {sched_priority=5})",
        "fcntl(-1, F_SET_RW_HINT, [RWH_WRITE_LIFE_SHORT])",
        "bpf(BPF_LINK_DETACH, {link_fd=-1}, 4)",
        "perf_event_open({type=PERF_TYPE_SOFTWARE, size=PERF_ATTR_SIZE_VER0, config=PERF_COUNT_SW_DUMMY, "
        "sample_period=0, sample_type=0, read_format=0, disabled=1, precise_ip=2, ...}, -1, -1, -1, 0)",
    ]
    asked = '{cmd=CTRL_CMD_GETFAMILY, version=1}, [{nla_len=11, nla_type=CTRL_ATTR_FAMILY_NAME}, "nlctrl"]]'
    assert asked in ours[-3]
    assert re.match(r"membarrier\(MEMBARRIER_CMD_QUERY, 0\) = 0x\w+ \(MEMBARRIER_CMD_", whole[7])


@pytest.fixture(scope="module")
def events(tmp_path_factory, backend):
    """By way of a recording, which must hold even the deepest of these types."""
    path = tmp_path_factory.mktemp("decoders") / "all.ktape"
    ktape("record", "-o", path, "-e", "syscall", "--string-size", "4096", workload("decoders"))
    return show(path)


def args_of(events, name):
    return [event["args"] for event in named(events, f"syscall:{name}")]


def test_decoding_adds_fields(events):
    ioctl, keyctl, capset = (args_of(events, name)[0] for name in ("ioctl", "keyctl", "capset"))
    assert (ioctl["cmd"], ioctl["request"]) == ("0xae80", "KVM_RUN")
    assert (keyctl["arg2"], keyctl["keyring"]) == ("0x0", "KEY_SPEC_GROUP_KEYRING")
    assert (capset["data"][1]["permitted"], capset["sets"]["permitted"]) == ("0x4", "1<<CAP_SYSLOG")
    attributes = args_of(events, "perf_event_open")[0]["attr_uptr"]
    assert (attributes["config"], attributes["software"]) == ("0x9", "PERF_COUNT_SW_DUMMY")
    assert {name: value for name, value in attributes["options"].items() if value not in (0, "0x0")} == {
        "disabled": 1,
        "precise_ip": 2,
    }


def test_what_lies_before_a_fault_is_kept_and_marked(events):
    (call,) = named(events, "syscall:writev")
    assert call["args"]["vec"] == [{"iov_base": "/m", "iov_len": 2}, None]
    assert (call["cut"], call["unreadable"]) == (["vec"], ["vec.1"])


def test_netlink_answers(events):
    link, family = (
        args["mmsg"][0]["msg_hdr"]["msg_iov"][0]["netlink"][0] for args in args_of(events, "recvmmsg")
    )
    assert link["header"]["nlmsg_type"] == "RTM_NEWLINK"
    assert "IFF_LOOPBACK" in link["link"]["ifi_flags"]
    assert {"nla_len": 7, "nla_type": "IFLA_IFNAME", "text": "lo"} in link["attributes"]
    assert family["control"]["cmd"] == "CTRL_CMD_NEWFAMILY"
    assert {"nla_len": 6, "nla_type": "CTRL_ATTR_FAMILY_ID", "number": 16} in family["attributes"]


def test_a_netlink_message_longer_than_what_is_kept_is_cut(tmp_path):
    first = trace(tmp_path, "-e", "sendto", workload("decoders"), "netlink")[0]
    call = named(first, "syscall:sendto")[0]
    assert call["args"]["netlink"][0].keys() == {"header", "link"}
    assert call["cut"] == ["buff", "netlink.0"]
