"""Edits to a TOML text give the data that was asked for, and keep every comment."""

import random
import re
import tomllib
from copy import deepcopy

import pytest

from statwright.authoring.toml_edits import assign, find, move, remove

TEXT = """\
# A game.
name = "Mixed" # beside the name
scale = { start = 1, steps = [1, 2] }
values.dodge = "6 + wits"
values.guard = { formula = "2", unit = "x" }

# The scores.
[attributes]
# above might
might = { label = "Might" } # it's strong
wits.label = "Wits"
wits.help = '''
# not a comment
'''

[attributes.heart]
label = "Heart"

[actions.check]
outcomes = [
    # the best
    { id = "a", when = "x" }, # first
    { id = "b" },
    { id = "c" }
]
changes = []

[values.hp]
formula = "1"

[[values.hp.cases]]
formula = "2"

# the last case
[[values.hp.cases]]
formula = "3"
"""


def paths(data, path=()):
    keys = data if isinstance(data, dict) else range(len(data)) if isinstance(data, list) else ()
    for key in keys:
        yield (*path, key)
        yield from paths(data[key], (*path, key))


def comments(text):
    return sorted(re.findall(r"# .*", text))


def without_empty(data):
    if isinstance(data, dict):
        inner = {key: without_empty(each) for key, each in data.items()}
        return {key: each for key, each in inner.items() if each not in ({}, [])}
    return [without_empty(each) for each in data] if isinstance(data, list) else data


DATA = tomllib.loads(TEXT)
PATHS = list(paths(DATA))


@pytest.mark.parametrize("value", [3, 'a "b"\n', {"label": "x" * 80, "a b": {"c": [1]}}, {"a": 1}])
def test_a_new_key_comes_last_and_nothing_else_changes(value):
    for path in [(), *PATHS]:
        data = deepcopy(DATA)
        held = find(data, path)
        if isinstance(held, dict):
            key = "año"
            held[key] = value
        elif isinstance(held, list) and isinstance(value, dict):
            key = len(held)
            held.append(value)
        else:
            continue
        text = assign(TEXT, (*path, key), value)
        assert tomllib.loads(text) == data, path
        assert comments(text) == comments(TEXT)
        if isinstance(value, dict) and isinstance(held, dict):
            assert list(find(tomllib.loads(text), path)) == list(held), path


def test_any_key_can_be_removed():
    for path in PATHS:
        data = deepcopy(DATA)
        del find(data, path[:-1])[path[-1]]
        assert without_empty(tomllib.loads(remove(TEXT, path))) == without_empty(data), path


def test_a_removal_takes_only_its_own_comments():
    gone = set(comments(TEXT)) - set(comments(remove(TEXT, ("attributes", "might"))))
    assert gone == {"# above might", "# it's strong"}


@pytest.mark.parametrize(
    "path",
    [("attributes",), ("actions", "check", "outcomes"), ("values", "hp", "cases"), ("scale",)],
)
def test_moves_keep_the_data_and_the_comments(path):
    chance, text = random.Random(1), TEXT
    for _ in range(8):
        held = find(tomllib.loads(text), path)
        items = list(held.items() if isinstance(held, dict) else enumerate(held))
        place, after = sorted(chance.sample(range(len(items)), 2))
        text = move(text, (*path, items[place][0]), (*path, items[after][0]))
        items.insert(after, items.pop(place))
        now = find(tomllib.loads(text), path)
        assert list(now.values() if isinstance(now, dict) else now) == [each for _, each in items]
        assert comments(text.replace("\\n", "\n")) == comments(TEXT)
