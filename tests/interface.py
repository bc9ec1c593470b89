#!/usr/bin/python3
"""What users' scripts can depend on, as lines. As a program, it adds those of $KTAPE to the fixture.

Run it on each release. Options that help does not show are added to the fixture with an editor.
"""

import re

from harness import ROOT, ktape, parse

FIXTURE = ROOT / "tests/fixtures/interface.txt"
RECORDING = ROOT / "tests/fixtures/v1.ktape"
JSON_COMMANDS = {"show": [], "why": [], "why-span": ["--span", "read"]}
TABLES = ["events", "syscalls", "threads", "thread_states", "samples", "frames", "recording"]


def options():
    for command in re.findall(r"^  ([a-z]+)  +[A-Z]", ktape("--help").stdout, re.MULTILINE):
        text = ktape(command, "--help").stdout.partition("Examples:")[0]
        yield f"option {command} --help"
        for letter, name, value in re.findall(
            r"^  (?:(-\w),|   ) (--[\w-]+)( [A-Z]\S+| N| self\S+)?", text, re.M
        ):
            yield from (f"option {command} {form}{' VALUE' * bool(value)}" for form in (letter, name) if form)


def formats():
    for name in re.search("one of: (.*)", ktape("export", "--help").stdout)[1].split():
        yield f"format {name}"


def events():
    for name, fields in re.findall(r"^([^(\n]+)\((.*)\)", ktape("list").stdout, re.MULTILINE):
        yield " ".join(["event", name, *re.findall(r"(?:^|, )(\w+)", fields)])


def paths(value, path):
    yield path
    if isinstance(value, dict) and not path.endswith(".args"):
        for key, member in value.items():
            yield from paths(member, f"{path}.{key}")
    elif isinstance(value, list):
        for item in value:
            yield from paths(item, path)


def json_fields():
    for name, words in JSON_COMMANDS.items():
        values = parse(ktape(name.split("-")[0], "--json", *words, RECORDING).stdout)
        yield from (f"json {path}" for path in paths(values, name))


def columns():
    for table in TABLES:
        (row,) = parse(ktape("sql", RECORDING, "--json", f"SELECT * FROM {table} LIMIT 1").stdout)
        yield " ".join(["table", table, *row])


def released(kind):
    """The words of each line of that kind."""
    lines = [line.split() for line in FIXTURE.read_text().splitlines()]
    return [words[1:] for words in lines if words[0] == kind]


if __name__ == "__main__":
    kept = FIXTURE.read_text().splitlines()
    found = {*kept, *options(), *formats(), *events(), *json_fields(), *columns()}
    FIXTURE.write_text("".join(f"{line}\n" for line in sorted(found)))
