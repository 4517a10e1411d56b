"""The form for an action, with its odds before the roll."""

from dataclasses import replace
from fractions import Fraction
from typing import Any, NamedTuple

from fastapi import APIRouter, Request, Response
from fastapi.responses import HTMLResponse
from pydantic import BaseModel, Field

from statwright import limits
from statwright.analysis.odds.odds import Chances, odds
from statwright.arithmetic import percent, show
from statwright.campaign import play
from statwright.campaign.storage.records import Member
from statwright.campaign.view import CampaignView
from statwright.engine.actions.attempt import find_action
from statwright.engine.character import Character
from statwright.engine.sheet.sheet import Sheet
from statwright.engine.sheet.trace import departing
from statwright.errors import Refusal
from statwright.rulebook.compile.actions import is_for_each_target
from statwright.rulebook.model import Action, RollTerm, Rulebook
from statwright.web import render
from statwright.web.api.bodies import JsonValues, Text
from statwright.web.forms import fields as forms
from statwright.web.forms import real_dice
from statwright.web.forms.fields import action_fields, filled
from statwright.web.forms.matching import best_match
from statwright.web.http.access import Seated, SeatedTable, Visitor
from statwright.web.summary import status_of
from statwright.web.wording import in_page
from statwright.words import listed

router = APIRouter(prefix="/c/{campaign}/characters/{character}/actions/{name}")

_TARGETS_OFFERED = 200
_MOST_BARS = 24
_ROWS_TRIED = 40
# Outside the encounter, only so many sheets are read to see who is down.
_OTHERS_READ = 20
_FOE_BUTTONS = 8


class Chart(NamedTuple):
    """The odds against one target: in a line, and in full."""

    title: str
    line: str
    bars: dict[str, Fraction]


class ActionForm(BaseModel):
    inputs: JsonValues = {}
    targets: list[Text] = Field(default=[], max_length=limits.TARGETS)
    dice: Text = ""
    secret: bool = False
    # Whether a name that is not on the sheet is meant as it is typed, and not as a search.
    is_new: bool = False


@router.get("")
def open_form(request: Request, visitor: Seated, character: str, name: str) -> Response:
    return _panel(visitor, character, name, dict(request.query_params), None)


@router.post("/preview")
def preview(visitor: Seated, character: str, name: str, form: ActionForm) -> Response:
    chosen = [id for id in form.targets if id]
    return _panel(visitor, character, name, form.inputs, chosen, form.is_new)


@router.post("")
def do(table: SeatedTable, character: str, name: str, form: ActionForm) -> Response:
    inputs, targets = filled(form.inputs), [id for id in form.targets if id]
    actor, action = table.character(table.own(character)), find_action(table.book, name)
    if not form.is_new:
        fields = action_fields(action, inputs, Sheet(actor), first_target(table, targets))
        inputs = _matched(fields, inputs)
    dice = form.dice.strip() or None
    done = play.do(
        table,
        character,
        name,
        inputs,
        targets,
        dice=dice,
        secret=form.secret,
        allow_stand_in=True,
    )
    return HTMLResponse(render.entry_html(table.campaign.id, done.entry, table.player))


def first_target(table: CampaignView, ids: list[str]) -> Sheet | None:
    """Return the sheet whose rows a form offers, if the reader may read it."""
    return Sheet(table.read(ids[0])) if ids and table.may_read(table.member(ids[0])) else None


def _matched(fields: list[forms.Field], inputs: dict[str, Any]) -> dict[str, Any]:
    """Return the inputs, with a part of an offered name replaced by the whole name."""
    return inputs | {
        field.term.key: best_match(str(field.value), field.offers, allows_new=True)
        for field in fields
        if field.offers and field.term.key in inputs
    }


def _panel(
    visitor: Visitor,
    id: str,
    name: str,
    typed: dict[str, Any],
    chosen: list[str] | None,
    is_new: bool = False,
) -> Response:
    with visitor.table() as table:
        member, action = table.own(id), find_action(table.book, name)
        actor = table.character(member)
        fighting, others = _candidates(table, member, action)
        is_fresh = chosen is None and not typed
        read = [*fighting, *others[:_OTHERS_READ]]
        down = {each.id: status for each in read if (status := status_of(table, each))}
        foes = [each for each in fighting or read if each.npc != member.npc and each.id not in down]
        if chosen is None:
            typed = _opening_inputs(action, table.log.last_inputs(id, action.id), typed)
            up = [each.id for each in foes]
            likely = [each for each in table.log.last_targets(id) if each in up]
            # Any other action may heal, so it does not start aimed at a foe.
            attacks = action.needs_target and action.id == table.book.roles.attack
            chosen = (likely or (up if fighting else []))[:1] if attacks else []
        members = [each for each in (*fighting, *others, member) if each.id in chosen]
        closed = [each.title for each in members if not table.may_read(each)]
        targets = [] if closed else [table.read(each.id) for each in members]
        aimed_at = [table.character(each) for each in members[:1]]
    # The odds are worked out after the store's lock is released.
    if stand_in := play.needs_stand_in(actor.book, action, chosen):
        targets = aimed_at = [play.blank_npc(actor.book)]
    itself = [] if member.draft or action.spec.targets == "none" else [member]
    fields = action_fields(
        action, typed, Sheet(actor), Sheet(targets[0]) if targets else None, sample=False
    )
    if not closed:
        fields = [_with_refused_marked(f, fields, action, actor, targets, is_fresh) for f in fields]
    # Before the roll there is nothing to roll again.
    fields = [each for each in fields if not each.term.typed.rerolls]
    inputs = filled({field.term.key: field.value for field in fields})
    blank = [f.term.label.lower() for f in fields if f.term.is_needed and f.term.key not in inputs]
    charts, hint, rulings = [], "", []
    refused = ""
    try:
        member.check_in_play()
        inputs = inputs if is_new else _matched(fields, inputs)
        if not closed or action.needs_target:
            play.check_ahead(actor, action, inputs, targets)
    except Refusal as refusal:
        refused = in_page(refusal)
    if any(each.lacks_entries for each in fields):
        refused, hint = "", "There is nothing to choose from yet. The GM adds it in the library."
    elif refused or not action.has_odds:
        pass
    elif stand_in:
        hint = play.NO_TARGET
    elif closed:
        hint = f"No odds, since the GM has not shown the numbers of {listed(closed, 'and')}."
    elif blank or (not members and action.needs_target):
        hint = f"Give the {listed(blank or ['target'], 'and')} to see the odds."
    else:
        try:
            found = odds(actor, name, inputs, targets)
        except Refusal as refusal:
            hint = in_page(refusal)
        else:
            titles = [f"Against {each.title}" for each in members] or [""]
            pairs = zip(titles, found.targets or [found.odds], strict=True)
            charts = [
                Chart(title, _in_a_line(actor.book, action, each), _bars(actor.book, action, each))
                for title, each in pairs
            ]
            rulings = departing(found.used)
            hint = " ".join(found.notes)
    return render.page(
        "panels/action.html",
        table,
        member=member,
        action=action,
        fields=fields,
        candidates={
            "In the encounter": fighting,
            "Others" if fighting else "": others,
            "Self": itself,
        },
        unlisted=[
            f.value for f in fields if f.offers and not f.about and f.value not in ("", *f.offers)
        ],
        chosen=chosen,
        down=down,
        foes=foes[:_FOE_BUTTONS],
        charts=charts,
        hint=hint,
        refusal=refused,
        rulings=rulings,
        dice=real_dice.to_roll(actor, name, inputs, aimed_at, are_shown=not closed),
        per_target=len(members) > 1 and any(map(is_for_each_target, action.results.values())),
        rolls=sum(isinstance(term, RollTerm) for term in action.results.values()),
    )


def _opening_inputs(action: Action, last: dict[str, Any], asked: dict[str, Any]) -> dict[str, Any]:
    """Return a form's first inputs. The last roll's numbers return only for the same skill."""
    if asked:
        return last | asked if asked.items() <= last.items() else asked
    picks = (id for id, t in action.inputs.items() if t.typed.from_ or t.type.kind == "attribute")
    return {id: last[id] for id in picks if id in last} or last


def _with_refused_marked(
    field: forms.Field,
    fields: list[forms.Field],
    action: Action,
    actor: Character,
    targets: list[Character],
    is_fresh: bool,
) -> forms.Field:
    """Mark the rows that the action would refuse, such as an empty flask, and list them last."""
    if not (field.term.typed.from_ and field.choices and len(field.choices) <= _ROWS_TRIED):
        return field
    inputs, refused = filled({each.term.key: each.value for each in fields}), {}
    for name, label in field.choices.items():
        try:
            play.check_ahead(actor, action, filled(inputs | {field.term.key: name}), targets)
        except Refusal:
            refused[name] = f"{label} (cannot be used)"
    usable = {name: label for name, label in field.choices.items() if name not in refused}
    if not usable:
        # The cause may lie elsewhere, and the form says what it is.
        return field
    value = next(iter(usable)) if is_fresh and field.value in refused else field.value
    return replace(field, value=value, choices=usable | refused)


def _candidates(
    table: CampaignView, actor: Member, action: Action
) -> tuple[list[Member], list[Member]]:
    """Return the possible targets, foes first: those in the encounter, and the rest."""
    if action.spec.targets == "none":
        return [], []
    ids = table.encounter().ids
    others = [m for m in table.members(most=_TARGETS_OFFERED) if m.id not in (*ids, actor.id)]
    fighting = [table.member(id) for id in ids if id != actor.id]
    for group in fighting, others:
        group.sort(key=lambda each: each.npc == actor.npc)
    return fighting, [m for m in others if not m.draft]


def _in_a_line(book: Rulebook, action: Action, chances: Chances) -> str:
    """Return the chance of a good outcome and of a mixed one, or else what is likeliest."""
    if not action.outcomes:
        return _span(book, list(chances))
    possible = {each: chances[each] for each in action.outcomes if chances.get(each)}
    if not any(book.tone(each) == "good" for each in action.outcomes):
        likeliest = max(possible, key=possible.__getitem__)
        return f"{percent(possible[likeliest])} {book.word(likeliest)}"
    good = sum((possible[each] for each in possible if book.tone(each) == "good"), Fraction(0))
    mixed = [f"{percent(possible[e])} {book.word(e)}" for e in possible if book.tone(e) == "mixed"]
    verb = ("hit fully" if mixed else "hit") if action.id == book.roles.attack else "succeed"
    return ", ".join([f"{percent(good)} to {verb}", *mixed])


def _bars(book: Rulebook, action: Action, chances: Chances) -> dict[str, Fraction]:
    if action.outcomes:
        return {book.word(each): chances.get(each, Fraction(0)) for each in action.outcomes}
    totals = list(chances)
    width = -(-len(totals) // _MOST_BARS)
    bands = [totals[start : start + width] for start in range(0, len(totals), width)]
    return {_span(book, band): sum(map(chances.__getitem__, band), Fraction(0)) for band in bands}


def _span(book: Rulebook, results: list[Any]) -> str:
    """Return the first and last of some results, as in `3 to 18`."""
    ends = (book.word(e) if isinstance(e, str) else show(e) for e in (results[0], results[-1]))
    return " to ".join(dict.fromkeys(ends))
