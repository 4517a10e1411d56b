"""The boxes of a form that makes or changes a game."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

# What a form sends, by the key of each box. A column of a grid is a list.
Answers = Mapping[str, str | bool | list[str]]
Widget = Literal["text", "long", "number", "formula", "flag", "choice"]


@dataclass(frozen=True)
class Box:
    key: str
    title: str
    widget: Widget = "text"
    help: str = ""
    # Labels by value.
    choices: Mapping[str, str] = field(default_factory=dict)
    # What an empty box stands for.
    placeholder: str = ""
    # The choice that holds until one is written.
    usual: str = ""


def text_in(answers: Answers, key: str) -> str:
    found = answers.get(key, "")
    return found.strip() if isinstance(found, str) else ""


def list_in(answers: Answers, key: str) -> list[str]:
    found = answers.get(key, [])
    return [each.strip() for each in found] if isinstance(found, list) else []
