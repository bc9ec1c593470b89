"""Every released option, format, event, JSON field and SQL column is still there."""

import interface
import pytest
from harness import ktape
from interface import released


@pytest.mark.parametrize("command", sorted({words[0] for words in released("option")}))
def test_options(command):
    for name, option, *value in released("option"):
        if name == command:
            assert ktape(command, option, *["1"] * len(value), "--help").stdout.startswith("Usage:"), option


def test_an_option_that_was_never_there_would_be_noticed():
    ktape("record", "--no-such-option", "--help", status=2)


@pytest.mark.parametrize(
    ("kind", "find"),
    [
        ("format", interface.formats),
        ("event", interface.events),
        ("json", interface.json_fields),
        ("table", interface.columns),
    ],
    ids=["formats", "events", "JSON fields", "SQL columns"],
)
def test_names(kind, find):
    now = {}
    for _, name, *parts in map(str.split, find()):
        now.setdefault(name, set()).update(parts)
    assert released(kind)
    assert [
        (name, parts) for name, *parts in released(kind) if name not in now or set(parts) - now[name]
    ] == []
