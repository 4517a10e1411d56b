"""The ways in which a rulebook may be written: any letter case, and short forms."""

from functools import cache
from typing import Annotated, Any, TypeVar

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    PlainValidator,
    model_validator,
)
from typing_extensions import TypeAliasType

from statwright import limits
from statwright.arithmetic import is_number
from statwright.words import UNPRINTABLE, fold, quote


class StrayKey(ValueError):
    def __init__(self, key: str, part: type["Part"]) -> None:
        self.key, self.part = key, part


def _printable(text: str) -> str:
    if UNPRINTABLE.search(text):
        raise ValueError("It holds an unprintable character. Take it out.")
    return text


def _as_text(value: Any) -> Any:
    return str(value).lower() if isinstance(value, int) else value


def _flag_or_formula(value: Any) -> Any:
    if not isinstance(value, bool | str):
        raise ValueError(f"It needs true, false or a formula, not {quote(value)}.")
    return value


def _folded(value: Any) -> Any:
    return fold(value) if isinstance(value, str) else value


def _distinct_ids(entries: Any) -> Any:
    if not isinstance(entries, dict):
        return entries
    folded: dict[str, Any] = {}
    for id, entry in entries.items():
        if fold(id) in folded:
            raise ValueError(f"{quote(id)} is here twice, in two letter cases. Keep one.")
        folded[fold(id)] = entry
    return folded


def short_for(key: str, spellings: Any) -> BeforeValidator:
    """Return a validator that lets a table with one key be written as that key's value."""
    return BeforeValidator(
        lambda value: value if isinstance(value, dict | BaseModel) else {key: value},
        json_schema_input_type=spellings,
    )


def short_for_typed(part: type["Part"]) -> BeforeValidator:
    """Return a validator that reads `gold = 0` as a default, and `home = "text"` as a type."""

    def spelt_out(value: Any) -> Any:
        if isinstance(value, dict | BaseModel):
            return value
        return {"type" if isinstance(value, str) and not is_number(value) else "default": value}

    return BeforeValidator(spelt_out, json_schema_input_type=part | str | float | bool)


T = TypeVar("T")
_Long = Annotated[str, Field(max_length=limits.TEXT_LENGTH), AfterValidator(_printable)]
_Label = Annotated[str, Field(max_length=limits.NAME_LENGTH), AfterValidator(_printable)]
# Named, so that pydantic builds each once, and not for every key that has it.
LongText = TypeAliasType("LongText", _Long)
LabelText = TypeAliasType("LabelText", _Label)
Id = TypeAliasType("Id", Annotated[_Label, BeforeValidator(_folded)])
Formula = TypeAliasType(
    "Formula",
    Annotated[_Long, BeforeValidator(_as_text, json_schema_input_type=str | float | bool)],
)
FlagOrFormula = Annotated[
    bool | str, PlainValidator(_flag_or_formula, json_schema_input_type=bool | str)
]
NumberOrFormula = TypeAliasType(
    "NumberOrFormula",
    Annotated[_Label, BeforeValidator(_as_text, json_schema_input_type=str | float)],
)
ById = Annotated[dict[str, T], BeforeValidator(_distinct_ids)]
OneOrMore = Annotated[
    list[T],
    BeforeValidator(
        lambda value: [value] if isinstance(value, str) else value,
        json_schema_input_type=str | list[str],
    ),
]
Ids = TypeAliasType("Ids", OneOrMore[Id])
AnyCase = BeforeValidator(_folded)


class Part(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, defer_build=True)

    @classmethod
    @cache
    def key_names(cls) -> list[str]:
        return [field.alias or name for name, field in cls.model_fields.items()]

    @model_validator(mode="before")
    @classmethod
    def _known_keys(cls, written: Any) -> Any:
        written = _distinct_ids(written)
        known = cls.key_names()
        for key in written if isinstance(written, dict) else ():
            if key not in known:
                raise StrayKey(key, cls)
        return written
