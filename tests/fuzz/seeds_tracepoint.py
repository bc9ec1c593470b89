"""A format for each way that the kernel declares a field, with a record."""

RUNS = 3_000
FIELDS = [
    ("pid_t pid", 4),
    ("const char * name", 8),
    ("bool on", 1),
    ("char comm[16]", 16),
    ("unsigned long args[2]", 16),
    ("__u8 saddr[sizeof(struct sockaddr_in6)]", 28),
    ("__data_loc char[] name", 4),
    ("__rel_loc u32[] cpus", 4),
    ("char buf[]", 0),
]


def seeds(directory):
    for declaration, size in FIELDS:
        lines = [
            "name: probe",
            "ID: 7",
            "format:",
            f"\tfield:{declaration};\toffset:4;\tsize:{size};\tsigned:1;",
        ]
        yield "\n".join([*lines, 'print fmt: ""', ""]).encode() + bytes([0, 0, 0, 0, 8, 0, 8, 0, *range(32)])
