"""Loading a built-in game, or a rulebook's text."""

import re
from dataclasses import replace
from functools import cache, lru_cache
from importlib.resources import files

from statwright import limits
from statwright.errors import PastLimit, Refusal
from statwright.rulebook import upgrade
from statwright.rulebook.compile.build import build
from statwright.rulebook.library.entries import Written, written_entries
from statwright.rulebook.library.library_text import (
    as_toml,
    section,
    without_entries,
    without_section,
)
from statwright.rulebook.model import Rulebook
from statwright.rulebook.syntax import schema
from statwright.rulebook.syntax.faults import BrokenRulebook, Fault, RulebookError, locate
from statwright.rulebook.syntax.reader import read
from statwright.words import fold, fold_id, quote, suggest

_GAMES = files(__package__) / "games"
LONG_CHAIN = (
    f"More than {limits.EXTENDED_RULEBOOKS} rulebooks extend each other, or one extends itself. "
    "Join some of them."
)


@cache
def built_in_ids() -> list[str]:
    return sorted(file.name[:-5] for file in _GAMES.iterdir() if file.name.endswith(".toml"))


def find_built_in(name: str) -> str | None:
    return next((id for id in built_in_ids() if fold_id(id) == fold_id(name)), None)


def built_in_text(id: str) -> str:
    return (_GAMES / f"{id}.toml").read_text("utf-8")


@cache
def built_in_entries(id: str) -> dict[tuple[str, str], Written]:
    """Return the entries that a built-in game has, by list and name. Any other id has none."""
    spec = read(built_in_text(id), f"{id}.toml") if id in built_in_ids() else None
    return {(of, name): each for _, of, name, each in (written_entries(spec) if spec else ())}


def json_schema() -> str:
    """Return the JSON Schema of a rulebook file, for editors."""
    return (files(__package__) / "rulebook.schema.json").read_text("utf-8")


def built_in(name: str) -> Rulebook:
    id = find_built_in(name)
    if id is None:
        raise Refusal(f"There is no game {quote(name)}. {suggest(name, built_in_ids())}")
    return _built_in(id)


@cache
def _built_in(id: str) -> Rulebook:
    return _load(built_in_text(id), f"{id}.toml", own=False)


@lru_cache(maxsize=32)
def from_text(text: str, file: str = "the rulebook") -> Rulebook:
    """Load a home-made game or house rules. `file` names the text in messages."""
    if len(text) > limits.RULEBOOK_BYTES:
        raise PastLimit(f"{file} is past the limit of {limits.RULEBOOK_BYTES:,} bytes. Cut it.")
    return _load(tidied(text), file, own=True)


def tidied(text: str) -> str:
    """Return the text with plain line ends, and without a byte order mark."""
    return re.sub(r"\r\n?", "\n", text.removeprefix("\ufeff"))


def _load(text: str, file: str, *, own: bool) -> Rulebook:
    spec = read(text, file)
    try:
        whole = upgrade.upgraded(_with_game(spec, own))
    except RulebookError as error:
        errors = [error]
    else:
        built = build(whole, text if own else None)
        if isinstance(built, Rulebook):
            return built
        errors = [upgrade.as_written(whole, error) for error in built]
    faults = locate(file, text, errors)
    raise BrokenRulebook([_inherited(each, spec) for each in faults] if spec.extends else faults)


def _inherited(fault: Fault, spec: schema.RulebookFile) -> Fault:
    if fault.line or not fault.id:
        return fault
    why = f"This part of {spec.extends} no longer fits your rules: replace it or remove it too."
    return replace(fault, message=f"{fault.message} {why}")


def extended_game(book: Rulebook) -> Rulebook:
    """Return the rulebook that these house rules extend."""
    spec = book.spec
    return from_text(spec.extended.text) if spec.extended else built_in(spec.extends or book.id)


def home_made_base(text: str, file: str) -> str | None:
    """Return the name of the home-made game that house rules extend, unless they contain it."""
    spec = read(tidied(text), file)
    return None if spec.extended or find_built_in(spec.extends or "") else spec.extends


def with_id(text: str, file: str, id: str) -> str:
    """Return a home-made game, or house rules that hold one, with the game's id set to this."""
    text = tidied(text)
    if extended := read(text, file).extended:
        held = {"text": with_id(extended.text, file, id)}
        return without_section(text, "extended") + section(("extended",), held)
    return f"id = {as_toml(id)}\n{without_section(text, 'id')}"


def over_game(text: str, file: str, game: Rulebook) -> Rulebook:
    """Return house rules for a home-made game, with that game and its library put inside them."""
    text = tidied(text)
    try:
        return from_text(_standing_alone(text, file, game), file)
    except BrokenRulebook as broken:
        last, spec = text.rstrip("\n").count("\n") + 1, read(text, file)
        # The appended game is on no line of the author's file.
        faults = [
            _inherited(replace(each, line=None, column=None), spec)
            if (each.line or 0) > last
            else each
            for each in broken.faults
        ]
        raise BrokenRulebook(faults) from None


def _standing_alone(text: str, file: str, game: Rulebook) -> str:
    """Return the text of house rules with the game's rules and entries appended."""
    wanted = _entry_keys(game.text or "", file) - _entry_keys(text, file)
    inherited = [
        section(("library", entry.list, entry.name), entry.written)
        for key, entry in game.library.items()
        if key in wanted
    ]
    rules = section(("extended",), {"text": without_entries(game) or built_in_text(game.id)})
    return "".join([text.rstrip("\n"), "\n", rules, *inherited])


def _entry_keys(text: str, file: str) -> set[tuple[str, str]]:
    return {(id, fold(name)) for _, id, name, _ in written_entries(read(text, file))}


def _with_game(spec: schema.RulebookFile, own: bool, depth: int = 0) -> schema.RulebookFile:
    """Return a rulebook merged into every game that it extends. `own` is false if built in."""
    if spec.extends is None:
        for key in (key for key in ("remove", "order", "extended") if getattr(spec, key)):
            raise RulebookError((key,), f'Only house rules have {key}. Add extends = "...".')
        if own and (id := find_built_in(spec.id or spec.name or "")):
            raise RulebookError(
                ("id" if spec.id else "name",),
                f"{id} is a built-in game. Give yours another id, or change that one with "
                f'extends = "{id}".',
            )
        return spec
    if spec.extended:
        if depth == limits.EXTENDED_RULEBOOKS:
            raise RulebookError(("extends",), LONG_CHAIN)
        try:
            game = read(spec.extended.text, spec.extends)
        except BrokenRulebook as broken:
            raise RulebookError(("extended", "text"), str(broken.faults[0])) from None
        return upgrade.extend(_with_game(game, own, depth + 1), spec)
    id = find_built_in(spec.extends)
    if id is None:
        fix = suggest(spec.extends, built_in_ids())
        if spec.extends.lower().endswith(".toml"):
            fix = "Join the two files first: `statwright rules FILE --toml` prints them as one."
        raise RulebookError(
            ("extends",),
            f"There is no built-in game {quote(spec.extends)}, and no such rulebook is at hand. "
            + fix,
        )
    text = upgrade.built_in_text_for(built_in_text(id), spec)
    return upgrade.extend(read(text, f"{id}.toml"), spec)
