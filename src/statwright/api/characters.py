"""Characters and games."""

import os
from collections.abc import Iterable, Mapping, Sequence
from copy import copy
from dataclasses import dataclass
from functools import cached_property, partial
from hashlib import sha256
from pathlib import Path
from typing import Any

from statwright import limits
from statwright.analysis.odds import odds, rarity
from statwright.arithmetic import Number
from statwright.dice.sources import source_for
from statwright.engine import character
from statwright.engine.checks import problems
from statwright.engine.checks.picks import refuse_near_misses
from statwright.engine.creation import creation
from statwright.engine.edit import edit
from statwright.engine.edit.assignments import assignments
from statwright.engine.sheet.sheet import Sheet
from statwright.engine.sheet.slots import find_slot
from statwright.errors import Refusal
from statwright.exports import reference_markdown
from statwright.files import character_file, disk
from statwright.files.new_picks import do_with_new_picks, ready_for, with_library, with_new_picks
from statwright.prep import examples, npcs
from statwright.reports import results
from statwright.reports.results import ActionReport, ExplanationReport, OddsReport, ProblemReport
from statwright.rulebook import load as rulebooks
from statwright.rulebook.syntax.faults import BrokenRulebook
from statwright.words import fold_id

# A built-in id or a rulebook's path.
Game = str | os.PathLike[str]
# {"str": 3, "skills.stealth.level": 2}, or ["str=3", "xp+=5"] as on the command line.
Values = Mapping[str, Any] | Iterable[str]
Faces = str | Iterable[int | str] | None


@dataclass(frozen=True)
class ActionResult(ActionReport):
    """An action's result, with `actor` and `targets` as the action leaves them."""

    actor: "Character"
    targets: list["Character"]


class Character:
    """A character from `new` or `load`. It is immutable: each edit returns a new character."""

    def __init__(self, _state: character.Character, _remarks: Sequence[problems.Problem] = ()):
        self._state, self._remarks = _state, _remarks
        # By path, a hash of each file when any version of this character last loaded or saved it.
        self._digests: dict[str, bytes] = {}

    def _version(
        self, state: character.Character, remarks: Sequence[problems.Problem] = ()
    ) -> "Character":
        """Return an edited version of this character, which shares its file hashes."""
        edited = Character(state, remarks)
        edited._digests = self._digests
        return edited

    @cached_property
    def _sheet(self) -> Sheet:
        return Sheet(self._state)

    def __eq__(self, other: object) -> bool:
        # Compare the saved form, which leaves out unused library entries.
        saved = character_file.to_document
        return isinstance(other, Character) and saved(self._state) == saved(other._state)

    def __hash__(self) -> int:
        return hash((self.game, self.name))

    def __repr__(self) -> str:
        return f"<Character {self._state.title!r} for {self.game}>"

    def __getitem__(self, id: str) -> Any:
        """Return one value, by any spelling that the commands accept."""
        if fold_id(id) in ("name", "notes"):
            return getattr(self._state, fold_id(id))
        return copy(self._sheet.value(*find_slot(self._state, id)))

    @property
    def game(self) -> str:
        return self._state.book.id

    @property
    def name(self) -> str:
        return self._state.name

    @property
    def npc(self) -> bool:
        return self._state.npc

    @property
    def draft(self) -> bool:
        return self._state.draft

    @property
    def values(self) -> dict[str, Any]:
        """Every field and value, by dotted id. Numbers are int or Fraction."""
        return {id: copy(value) for id, value in self._sheet.values().items()}

    @property
    def bonuses(self) -> dict[str, dict[str, Number | str]]:
        return {bonus.name: dict(bonus.amounts) for bonus in self._state.bonuses}

    @property
    def problems(self) -> list[ProblemReport]:
        return results.problems_of(self._sheet, self._remarks)

    @property
    def actions(self) -> dict[str, list[str]]:
        """Each action's id, with the ids of its inputs."""
        return {id: list(each.inputs) for id, each in self._state.book.actions.items()}

    def set(
        self,
        values: Values = (),
        *,
        remove: Iterable[str] = (),
        override: bool = False,
        as_typed: bool = False,
    ) -> "Character":
        given, dropped = assignments(values), [remove] if isinstance(remove, str) else list(remove)
        change = partial(edit.edit, given=given, remove=dropped, override=override)
        return self._version(*with_new_picks(self._state, change, () if as_typed else given))

    def finish(self, *, override: bool = False) -> "Character":
        return self._version(*creation.finish(with_library(self._state), override=override))

    def adopt(self, game: Game) -> "Character":
        """Return the character under house rules for its game, or back under the book's rules."""
        return self._version(creation.adopt(self._state, disk.open_game(game)))

    def add_bonus(self, label: str, amounts: Values = (), *, as_typed: bool = False) -> "Character":
        """Return the character with a bonus. With no amounts, the label names a condition."""
        change = partial(edit.add_bonus, label=label, given=assignments(amounts))
        return self._version(*with_new_picks(self._state, change, () if as_typed else [label]))

    def remove_bonus(self, label: str) -> "Character":
        return self._version(edit.remove_bonus(self._state, label))

    def explain(self, id: str) -> ExplanationReport:
        return results.explanation_of(rarity.explain(Sheet(self._state), id))

    def do(
        self,
        action_id: str,
        /,
        inputs: Values = (),
        *,
        targets: "Targets" = (),
        dice: Faces = None,
        seed: int | None = None,
        as_typed: bool = False,
    ) -> ActionResult:
        originals = _listed(targets)
        others = states(originals)
        actor_at = next((at for at, each in enumerate(others) if each is self._state), None)
        source = source_for(dice, seed)
        done = do_with_new_picks(
            self._state, action_id, inputs, others, source, actor_at, as_typed=as_typed
        )
        return ActionResult(
            **vars(results.result_of(done)),
            actor=self._version(done.actor),
            targets=[old._version(new) for old, new in zip(originals, done.targets, strict=True)],
        )

    def odds(
        self, action_id: str, /, inputs: Values = (), *, targets: "Targets" = ()
    ) -> OddsReport:
        actor = ready_for(self._state, action_id)
        return results.odds_of(odds.odds(actor, action_id, inputs, states(targets)))

    def save(self, path: str | os.PathLike[str], *, force: bool = False) -> None:
        """Write the file. Replacing a file that changed since it was last read needs `force`."""
        file = Path(path)
        data = character_file.dumps(self._state, file)
        with disk.locked([file]):
            real = os.path.realpath(file)
            known = None if force else self._digests.get(real)
            if known and file.exists() and _digest(file) != known:
                raise Refusal(
                    f"{file} has changed since this character was loaded or saved. "
                    "Load it again, or replace it with force=True."
                )
            disk.write_all({file: data})
            self._digests[real] = sha256(data).digest()


Targets = Character | Iterable[Character]


def _listed(targets: Targets) -> list[Character]:
    return [targets] if isinstance(targets, Character) else list(targets)


def states(targets: Targets) -> list[character.Character]:
    """Return the engine's character behind each of these, or behind just one."""
    return [each._state for each in _listed(targets)]


def _digest(file: Path) -> bytes:
    return sha256(disk.read_bytes(file, limits.CHARACTER_BYTES)).digest()


def games() -> dict[str, str]:
    """Return the built-in games' names, by id."""
    return {id: rulebooks.built_in(id).name for id in rulebooks.built_in_ids()}


def rules(game: Game) -> str:
    """Return a game's reference, in Markdown."""
    return reference_markdown.markdown(disk.open_game(game))


def lint(game: Game) -> list[ProblemReport]:
    """Return the faults in a rulebook and its examples. Each message gives a line and column."""
    try:
        book = disk.open_game(game)
        faults = examples.run_examples(book, str(game), disk.written_text(book))
    except BrokenRulebook as broken:
        faults = broken.faults
    return [ProblemReport(fault.id, "error", str(fault), "book") for fault in faults]


def new(
    game: Game,
    values: Values = (),
    *,
    template: str | None = None,
    npc: bool = False,
    draft: bool = False,
    random: bool = False,
    override: bool = False,
    dice: Faces = None,
    seed: int | None = None,
    as_typed: bool = False,
) -> Character:
    """Make a character, as the `new` command does."""
    book, source = disk.open_game(game), source_for(dice, seed)
    how = {"draft": draft, "random": random, "override": override}
    given = assignments(values)
    if template is None:
        made = creation.new(book, given, npc=npc, source=source, kept=None, **how)
    else:
        made = npcs.from_template(book, template, given, source, **how)
    refuse_near_misses(None, made.character, () if as_typed else given)
    return Character(*made)


def load(path: str | os.PathLike[str]) -> Character:
    """Read a character from a file."""
    # Hash first, so that `save` notices a change made between the two reads.
    digest = _digest(Path(path))
    loaded = Character(character_file.read(Path(path)))
    loaded._digests[os.path.realpath(path)] = digest
    return loaded
