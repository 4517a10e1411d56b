"""A rulebook's faults in the words of the forms: by label, and with no line or key."""

from collections.abc import Sequence

from statwright.authoring.labels import label_of
from statwright.authoring.rules_text import Data
from statwright.authoring.toml_edits import find
from statwright.rulebook.syntax.faults import LIBRARY, Fault
from statwright.words import label_from, listed, quote

# The ends of messages that speak of the text.
_IN_FORMS = {
    'It needs either formula = "..." or cases = [...].': "It needs a formula.",
    'It needs when = "..." and message = "...".': "It needs a message, and to say when it applies.",
    "Every outcome needs a `when` but the last": "Every outcome needs its When but the last",
    "Every case needs a `when` but the last": "Every case needs its When but the last",
    'Only an action with targets = "one" has a target.': "Choose Targets first.",
    "Dice belong only in an action's rolls and a sheet's values. Use a number here, a roll's name, "
    "or greatest(...).": "Dice cannot go here. In a roll, add a row under Dice, and name it.",
    "Only a field can be changed. A value follows its fields.": (
        "A worked-out value cannot be changed. Change a box that it is worked out from."
    ),
    'type = "choice" and choices = [...] go together.': "It needs its choices.",
}


def place(data: Data, fault: Fault) -> str:
    """Return the name of the part, the entry or the worked example that a fault is in."""
    section, id, *rest = (*fault.id.split("."), "")
    if fault.file == LIBRARY:
        section, id, *rest = "library", section, id
    if section == "library" or (rest[:1] in (["catalogue"], ["rows"]) and section == "fields"):
        name = rest[0] if section == "library" else rest[1]
        return f"{name} ({label_of(id, find(data, ('fields', id)) or {})})"
    if section == "examples" and (example := find(data, (section, int(id) - 1))):
        return f"the worked example {quote(example['title'])}"
    if section == "roles":
        return "What the tracker uses"
    part = find(data, (section, id))
    return label_of(id, part) if isinstance(part, dict) else label_from(f"{section} {id}".strip())


def in_words(data: Data, faults: Sequence[Fault], removed: str = "") -> list[str]:
    """Return the faults as messages. After a removal, they are the users of what was `removed`."""
    if removed and faults:
        users = listed(dict.fromkeys(place(data, each) for each in faults), "and")
        return [f"{removed} cannot be removed, because it is used by {users}. Change that first."]
    messages = []
    for fault in faults:
        message = fault.message.partition(" This part of ")[0]
        for text, words in _IN_FORMS.items():
            message = message.replace(text, words)
        messages.append(
            message
            if example_of(fault) is not None or not fault.id
            else f"{place(data, fault)}: {message}"
        )
    return list(dict.fromkeys(messages))


def example_of(fault: Fault) -> int | None:
    """Return the index of the worked example that a fault is in, if it is in one."""
    section, _, number = fault.id.partition(".")
    return int(number) - 1 if section == "examples" and number.isdigit() else None
