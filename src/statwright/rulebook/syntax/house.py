"""Merging house rules into the game that they extend."""

from collections.abc import Iterator
from typing import Any, TypeVar

from statwright.rulebook.syntax import schema
from statwright.rulebook.syntax.faults import KeyPath, RulebookError, check_known
from statwright.rulebook.syntax.short_forms import Part
from statwright.words import quote, suggest

P = TypeVar("P", bound=Part)

# Changing only these keys changes no rule, so the basis stays.
_WORDING = {
    *("label", "help", "message", "governs", "abbreviation", "group", "unit", "signed", "zero"),
    *("hidden", "creation", "out_of", "suggestions", "catalogue", "report"),
    *schema.Sourced.model_fields,
}
# A house rule's formula, default or outcomes replace the game's whole; these merge by id.
_BY_ID = {
    *("attributes", "options", "fields", "tables", "values", "bonuses", "rules", "common"),
    *("creation", "actions", "inputs", "refuse", "rolls", "columns"),
}
_BY_KEY = ("labels", "tones", "guidance", "defaults", "catalogue")
_SINGLE = ("scale", "roles", "conditions")
_ALTERNATIVES = {
    "formula": "cases",
    "cases": "formula",
    "outcome": "outcomes",
    "outcomes": "outcome",
}


def is_merged(path: KeyPath) -> bool:
    """Return whether house rules change the table at this path key by key, and not whole."""
    return set(path[::2]) <= _BY_ID or (len(path) == 1 and path[0] in (*_BY_KEY, *_SINGLE))


def without_removed(game: schema.RulebookFile, house: schema.RulebookFile) -> schema.RulebookFile:
    """Return the game without what the house rules list under `remove`."""
    for index, dotted in enumerate(house.remove):
        if dotted not in schema.RulebookFile.model_fields and "." not in dotted:
            fix = suggest(dotted, [id for id, _ in _parts(game)])
            raise RulebookError(("remove", index), f"Give {quote(dotted)} with its section. {fix}")
        game = _without(game, dotted.split("."), index)
    return game


def extend(game: schema.RulebookFile, house: schema.RulebookFile) -> schema.RulebookFile:
    """Return the game with the house rules' parts merged in."""
    # With an id of its own it is a game built on another, and its rules keep their bases.
    merged = _merge(game, house, is_house=house.id in (None, "", game.game_id))
    for dotted, ids in house.order.items():
        merged = _in_order(merged, dotted.split("."), ids, dotted)
    return merged.model_copy(
        update={
            "id": game.game_id,
            "fields": {
                id: _unless_retyped(field, game.fields.get(id), house.fields.get(id))
                for id, field in merged.fields.items()
            },
            "name": house.name or f"{game.name}, with house rules",
            "revision": game.revision,
            "credit": f"{game.credit}\n\n{house.credit}".strip(),
            # The game's own examples show the rules that were just replaced.
            "examples": house.examples,
            "gained": [*game.gained, *house.gained],
        }
    )


def _in_order(part: Any, keys: list[str], ids: list[str], dotted: str) -> Any:
    """Return a part in which these ids, of the section at `keys`, trade places to be in order."""
    held = dict(part) if isinstance(part, dict | Part) else {}
    if keys and keys[0] in held:
        update = {keys[0]: _in_order(held[keys[0]], keys[1:], ids, dotted)}
        return part.model_copy(update=update) if isinstance(part, Part) else part | update
    if keys or not isinstance(part, dict):
        raise RulebookError(("order", dotted), f"There is no section {quote(dotted)} with ids.")
    for id in ids:
        check_known(("order", dotted), id, part, "There is no")
    moved = iter(dict.fromkeys(ids))
    return {id: part[id] for id in (next(moved) if id in ids else id for id in part)}


def defined_keys(part: Part) -> Iterator[tuple[str, ...]]:
    """Yield the keys that lead to each part with an id, such as a field or one of its columns."""
    for section, parts in part:
        if isinstance(parts, schema.ConditionsSpec):
            yield from ((section, *keys) for keys in defined_keys(parts))
        elif section in _BY_ID and isinstance(parts, dict):
            for id, each in parts.items():
                yield section, id
                yield from ((section, id, *keys) for keys in defined_keys(each))


def _unless_retyped(
    merged: schema.StoredField, game: schema.StoredField | None, house: schema.StoredField | None
) -> schema.StoredField:
    """Drop the game's catalogue from a field that house rules have made a number or the like."""
    is_formula = merged.default is not None and merged.default.value is None
    is_pick = merged.type in ("text", "choice", "list") and not (merged.each or is_formula)
    if not (game and game.type) or is_pick:
        return merged
    columns = _as_house_rule(house.columns) if house else {}
    return merged.model_copy(update={"columns": columns, "catalogue": house and house.catalogue})


def differences(game: schema.RulebookFile, ours: schema.RulebookFile) -> dict[str, list[str]]:
    """Return the ids that merged house rules add, change and remove."""
    old, new = dict(_parts(game)), dict(_parts(ours))
    return {
        "added": [id for id in new if id not in old],
        "changed": [id for id in new if id in old and new[id] != old[id]],
        "removed": [id for id in old if id not in new],
    }


def _parts(spec: schema.RulebookFile) -> Iterator[tuple[str, Part]]:
    yield from (("scale", spec.scale), ("roles", spec.roles), ("conditions", spec.conditions))
    for section, entries in spec:
        if section in _BY_ID:
            yield from ((f"{section}.{id}", entry) for id, entry in entries.items())


def _without(part: Any, keys: list[str], index: int) -> Any:
    key, *rest = keys
    held = part if isinstance(part, dict) else dict(part) if isinstance(part, Part) else {}
    if key not in held or not (rest or isinstance(part, dict) or held[key] is not None):
        raise RulebookError(
            ("remove", index), f"The game has no {quote(key)}. {suggest(key, held)}"
        )
    if isinstance(part, dict):
        kept = {id: entry for id, entry in part.items() if rest or id != key}
        return kept | ({key: _without(part[key], rest, index)} if rest else {})
    if rest:
        return part.model_copy(update={key: _without(held[key], rest, index)})
    field = type(part).model_fields[key]
    if field.is_required():
        raise RulebookError(("remove", index), f"{quote(key)} cannot be removed. Replace it.")
    update = {key: field.get_default(call_default_factory=True)}
    if isinstance(part, schema.Sourced) and key not in _WORDING:
        update |= {"basis": "house", "reason": "", "source": ""}
    return part.model_copy(update=update)


def _merge(old: P, new: P, is_house: bool) -> P:
    marked = _as_house_rule if is_house else lambda part: part
    update: dict[str, Any] = {}
    changed = False
    for key in new.model_fields_set - {"basis", "reason", "source"}:
        before, after = getattr(old, key), getattr(new, key)
        if key in _BY_ID and isinstance(after, dict):
            update[key] = before | {
                id: _merge(before[id], entry, is_house) if id in before else marked(entry)
                for id, entry in after.items()
            }
        elif key in _BY_KEY:
            update[key] = (before or {}) | marked(after)
        elif key in _SINGLE:
            update[key] = _merge(before, after, is_house)
        else:
            update[key] = marked(after)
            changed |= key not in _WORDING
            other = _ALTERNATIVES.get(key)
            if other and other not in new.model_fields_set:
                update[other] = type(new).model_fields[other].default
    if changed and isinstance(new, schema.Sourced):
        basis = "house" if is_house else new.basis
        update |= {"basis": basis, "reason": new.reason, "source": new.source}
    return old.model_copy(update=update)


def _as_house_rule(part: Any) -> Any:
    """Return a part with the basis `house` throughout, whatever basis it claims."""
    if isinstance(part, dict):
        return {key: _as_house_rule(each) for key, each in part.items()}
    if isinstance(part, list):
        return [_as_house_rule(each) for each in part]
    if not isinstance(part, Part):
        return part
    update = {key: _as_house_rule(getattr(part, key)) for key in part.model_fields_set}
    if isinstance(part, schema.Sourced):
        update["basis"] = "house"
    return part.model_copy(update=update)
