"""The shape of a rulebook file. The descriptions become the JSON Schema that editors show.

Every key is optional here, because house rules give only what they change. What must be
present is checked once they are merged.
"""

from typing import Annotated, Any, Literal

from pydantic import Field, StrictBool, StrictInt

from statwright import limits
from statwright.rulebook.syntax.short_forms import (
    AnyCase,
    ById,
    FlagOrFormula,
    Formula,
    Id,
    Ids,
    LabelText,
    LongText,
    NumberOrFormula,
    OneOrMore,
    Part,
    short_for,
    short_for_typed,
)
from statwright.words import fold_id

FORMAT = 3
Tone = Literal["good", "mixed", "bad"]
BasisKind = Literal["book", "published", "ruling", "house"]
Level = Literal["error", "warning", "note"]


def _about(description: str, default: Any = None, **more: Any) -> Any:
    return Field(default, description=description, **more)


class Sourced(Part):
    basis: Annotated[BasisKind | None, AnyCase] = _about("Where the rule comes from.")
    reason: LongText = _about("Why a ruling was made. A ruling needs one.", "")
    source: LongText = _about("Where a published rule can be read. It needs one.", "")


class CaseSpec(Sourced):
    when: Formula | None = _about("The condition. The last case has none.")
    formula: Formula = Field(description="The result when the condition holds.")


Bound = Annotated[CaseSpec, short_for("formula", CaseSpec | str | float)]


class Computed(Sourced):
    formula: Formula | None = _about("Such as: 10 + 2 * might")
    cases: list[CaseSpec] = _about("In place of a formula: the first case that fits is used.", [])
    at_least: Bound | None = _about("A floor, applied after bonuses.")
    at_most: Bound | None = _about("A cap, applied after bonuses.")


class Default(Computed):
    value: Any = _about("The default as a player would type it, in place of a formula.")


DefaultOrValue = Annotated[Default, short_for("value", Default | str | float | bool | list[str])]


class Named(Sourced):
    label: LabelText | None = _about("What people see. By default, the id in words.")
    help: LongText = _about("What it means, for players and the reference.", "")


class Shown(Named):
    group: LabelText | None = _about("The section of the sheet that it stands in.")
    prefix: LabelText = _about("Written before the number, as the d of d8 is.", "")
    unit: LabelText = _about("Written after the number.", "")
    signed: StrictBool = _about("Show +2 rather than 2.", False)
    zero: LabelText = _about("Shown in place of 0.", "")
    out_of: Formula | None = _about("Draws it as a gauge with this top.")
    hidden: FlagOrFormula = _about("Left off the sheet: always, or while a formula holds.", False)
    creation: StrictBool = _about("On the sheet only until the character is finished.", False)
    each: Id | None = _about("One for each `attribute`, row of a field, or choice of a field.")


class TypedSpec(Shown):
    """Something that a person types in: a field, a column, an option or an input."""

    type: Id | None = _about("number (the default), flag, choice, text, dice, attribute or list.")
    default: DefaultOrValue | None = _about("What it is until somebody types it in.")
    optional: StrictBool = _about("A column or input that may be left blank.", False)
    late: StrictBool = _about("An input that may also be given after the dice are seen.", False)
    rerolls: StrictBool = _about("A late input that throws all the dice again.", False)
    suggested: StrictInt | None = _about(
        "The number that a form starts with, if it has no default."
    )
    min: NumberOrFormula | None = _about("The least that it may be: a number or a formula.")
    max: NumberOrFormula | None = _about("The most that it may be: a number or a formula.")
    steps: list[StrictInt] = _about(
        "The only numbers that it may be, such as [4, 6, 8, 10, 12].", [], max_length=limits.CHOICES
    )
    whole: StrictBool = _about("False lets a number be a fraction.", True)
    choices: list[NumberOrFormula] = _about(
        "The words that it may be.", [], max_length=limits.CHOICES
    )
    from_: Ids = _about(
        "Choose among the names in a field such as `skills`. An input also takes `attribute`, "
        "`target.skills` and `library.skills`.",
        [],
        alias="from",
    )


ShortEntry = Annotated[TypedSpec, short_for_typed(TypedSpec)]


class ValueSpec(Shown, Computed):
    parameters: ById[Id] = _about("Names and types: number, flag, text or attribute.", {})


ValueOrFormula = Annotated[ValueSpec, short_for("formula", ValueSpec | str | float | bool)]


class Lockable(TypedSpec):
    locked: StrictBool = _about("Changes only through an action or the GM's override.", False)
    locks_at_finish: StrictBool = _about("Locked once a hero is finished.", False)
    gm_only: StrictBool = _about("In a campaign, only the GM changes it.", False)


class Column(Lockable):
    default_for: Id | None = _about("A numeric field whose default the picks give by this.")


class RowValue(ValueSpec):
    default_for: Id | None = _about("A numeric field whose default is the sum of these.")


ShortRowValue = Annotated[RowValue, short_for("formula", RowValue | str | float | bool)]
ShortColumn = Annotated[Column, short_for_typed(Column)]
# By name: its columns, and `grants`, `requires` and `help`.
LibraryList = dict[LabelText, dict[str, Any]]


class StoredField(Lockable):
    defaults: ById[DefaultOrValue] = _about("With `each`: other defaults for some of them.", {})
    takes_bonuses: StrictBool = _about("False for a tally, such as damage.", True)
    set_at_finish: StrictBool = _about("Its default is written down when creation ends.", False)
    columns: ById[ShortColumn] = _about("Those of its picks; with no `type`, it is rows.", {})
    values: ById[ShortRowValue] = _about("Worked out for each row.", {})
    rows: dict[LabelText, ById[Any]] = _about("The rows that every sheet has.", {})
    if_missing: LongText = _about("A row that a sheet lacks has the defaults, and this note.", "")
    catalogue: LibraryList | None = _about("What can be picked, by name.")
    listed_only: StrictBool = _about("Refuses a name that its catalogue does not list.", False)
    grants_when: Formula | None = _about("A pick's grants count only while this holds.")
    lasting: StrictBool | None = _about("Whether its grants are part of a lasting score.")
    grants_basis: Sourced | None = _about("The basis of its grants, if it is not the book.")
    # Only the upgrade step reads these two.
    suggestions: dict[LabelText, ById[Any]] = _about("An older name for `catalogue`.", {})
    since: StrictInt = _about("An older way to list this field in `gained`.", 1)


ShortField = Annotated[StoredField, short_for_typed(StoredField)]


class ConditionsSpec(Sourced):
    """The columns of every condition. An entry of the library gives their defaults."""

    columns: ById[ShortColumn] = _about("What can be typed for each condition.", {})
    values: ById[ShortRowValue] = _about("Worked out for each condition.", {})


class AttributeSpec(Named):
    abbreviation: LabelText | None = _about("By default, an id of up to four letters in capitals.")
    group: LabelText | None = _about("The section of the sheet that it stands in.")
    governs: LongText = _about("One line on the sheet about what it decides.", "")
    meanings: Ids = _about("What it stands for when converting between games.", [])
    default: DefaultOrValue | None = _about("For an attribute that is derived at creation.")


class Scale(Sourced):
    """What the attributes have in common. Its basis is that of the average."""

    start: StrictInt | None = _about("A new hero's score. By default, the average.")
    average: StrictInt | None = _about("An ordinary person's score, which NPCs take.")
    spread: NumberOrFormula = _about("How far people usually stray from the average.", "1")
    steps: list[StrictInt] = _about(
        "The only scores there are, such as [4, 6, 8, 10, 12].", [], max_length=limits.CHOICES
    )
    prefix: LabelText = _about("Written before each score, as the d of d8 is.", "")
    signed: StrictBool = _about("Show +2 rather than 2.", False)
    out_of: Formula | None = _about("Draws each attribute as a gauge with this top.")
    locks_at_finish: StrictBool = _about("Attributes are locked once a hero is finished.", False)


class TableCell(Sourced):
    value: Any = Field(description="What the row gives.")


class TableSpec(Named):
    type: Id | None = _about("number, flag, text or dice. By default, what its rows look like.")
    columns: Ids = _about("Makes each row a list, with a result for each of these.", [])
    rows: dict[
        LabelText,
        Annotated[
            TableCell, short_for("value", TableCell | str | float | bool | list[str | float | bool])
        ],
    ] = _about(
        'By word, number or range: "7", "1-5", "0 or less", "20 or more".',
        {},
        max_length=limits.TABLE_ROWS,
    )


class Condition(Sourced):
    when: Formula | None = _about("The message appears when this is true.")
    message: LongText = _about("Formulas in {braces} are worked out.", "")


class RuleSpec(Condition):
    help: LongText = _about("The rule in words, for the reference.", "")
    level: Annotated[Level, AnyCase] = _about("Only an error refuses a change.", "error")
    binds: Annotated[Literal["always", "creation"], AnyCase] = _about(
        "`creation` binds only a player character, until it is finished.", "always"
    )
    each: Id | None = _about("Check each `attribute`, or each row of a field.")
    npc_mend: Formula | None = _about("A change made in place of refusing an edit to an NPC.")


class StackingSpec(Sourced):
    stacking: Annotated[Literal["sum", "best", "best_and_worst"], AnyCase] = _about(
        "`best` counts the best increase and every penalty; `best_and_worst` one of each.", "sum"
    )
    shared_with: Ids = _about("Other values that these bonuses also reach.", [])
    penalties: Sourced | None = _about("The basis for counting every penalty, if it differs.")


class Outcome(Sourced):
    id: Id = Field(description="The outcome, as one word.")
    when: Formula | None = _about("The condition. The last outcome has none.")


class Common(Part):
    """Parts that several actions share."""

    inputs: ById[ShortEntry] = _about("What is asked each time. Formulas say input.ID.", {})
    refuse: ById[Condition] = _about("Reasons to refuse the action.", {})
    rolls: ById[ValueOrFormula] = _about("Named dice, each rolled once, when first used.", {})
    values: ById[ValueOrFormula] = _about("Named steps. `total` is always reported.", {})
    outcomes: list[Outcome] = _about("The first that fits. The last has no condition.", [])
    outcome: ValueOrFormula | None = _about("In place of outcomes: a formula that gives a word.")
    changes: OneOrMore[Formula] = _about("Such as: damage += dealt when outcome == 'hit'", [])


class ActionSpec(Named, Common):
    uses: Ids = _about("Parts from `common`, or of another action, as `actions.ID`.", [])
    targets: Annotated[Literal["none", "optional", "one", "several", "any"], AnyCase] = _about(
        "How many other characters it acts on. Formulas say target.ID.", "none"
    )
    report: Ids = _about("Rolls and values that are always worked out, besides `total`.", [])


class CreationStepSpec(ActionSpec):
    each: Annotated[Literal["attribute"] | None, AnyCase] = _about("Run for each, in order.")
    skip: Ids = _about("Attributes that it leaves out.", [])
    repeat: Formula | None = _about("It may be taken again while this holds.")
    assign: Annotated[Literal["in_order", "any_order"] | None, AnyCase] = _about(
        "Holds a draft to the scores that it gives, which `any_order` lets a player swap."
    )


class Roles(Part):
    points_left: Id | None = _about("The value that counts unspent creation points.")
    check: Id | None = _about("The action that rolls an attribute.")
    initiative: Id | None = _about("A value, or an action whose total is used. Highest first.")
    attack: Id | None = _about("The action that duels and the tracker use.")
    health: Id | None = _about("The number that the tracker shows.")
    status: Id | None = _about("A value that is 'up' while the character can fight.")
    rest: Id | None = _about("The action that a resting party takes.")
    turn_start: Id | None = _about("The action that a combatant takes as its turn starts.")
    turn_end: Id | None = _about("The action that a combatant takes as its turn ends.")
    attacks: Id | None = _about("The number of attacks in a turn, for forecasts.")
    hurt: Id | None = _about("The action that deals an amount of damage to whoever takes it.")
    heal: Id | None = _about("The action that heals whoever takes it by an amount.")
    money: Id | None = _about("The numeric field that holds money.")
    experience: Id | None = _about("The numeric field that holds experience.")


class Example(Part):
    title: LongText = Field(description="What it shows.")
    player: StrictBool = _about("A player character, where the default is an NPC.", False)
    draft: StrictBool = _about("Leave the character unfinished.", False)
    character: dict[str, Any] = _about("Fields, as they are given to `new`.", {})
    bonuses: dict[LabelText, dict[str, Any]] = _about("By label: the amounts, by id.", {})
    targets: list[dict[str, Any]] = _about("The fields of each.", [], max_length=limits.TARGETS)
    action: Id | None = _about("The action that the character takes.")
    inputs: dict[str, Any] = _about("The inputs of the action.", {})
    dice: list[NumberOrFormula] = _about("Faces for creation, and then for the action.", [])
    expect: dict[str, Any] = _about("`outcome`, the action's values, or ids on the sheet.", {})
    odds: dict[str, NumberOrFormula] = _about('Chances by outcome, such as "7/27".', {})
    refused: LongText | None = _about("It must be refused, in a message with these words.")


class Extended(Part):
    text: str = Field(description="The whole rulebook that is extended.")


class Gain(Part):
    """Parts that a game gained together. Older house rules that clash with one get none of them."""

    format: StrictInt = Field(description="The first format whose house rules know these parts.")
    parts: Ids = Field(description="Such as `fields.money` or `fields.gear.columns.price`.")
    needs: Ids = _about("Parts that these depend on, and words of the language that they use.", [])
    before: dict[str, Any] = _about("By dotted key: what older parts were without these.", {})


class RulebookFile(Part):
    """A Statwright rulebook: a game, or house rules for one."""

    format: StrictInt = _about("The version of the rulebook language.", 1)
    extends: LabelText | None = _about(
        "Makes it house rules for a built-in game, or for that file."
    )
    extended: Extended | None = _about("Statwright puts the home-made game here, to stand alone.")
    remove: Ids = _about("In house rules: what to drop, such as `rules.minimum`.", [])
    order: ById[Ids] = _about("In house rules: by section, its ids in a new order.", {})
    id: Id | None = _about("What characters record as their game. By default, from the name.")
    name: LabelText | None = _about("The title that people see.")
    revision: StrictInt = _about("Raise it when the rules change.", 1)
    about: LongText = _about("The game in a sentence or two.", "")
    credit: LongText = _about("Whose game it is, and any licence.", "")
    groups: list[LabelText] = _about("The order of the sheet's sections.", [])
    labels: ById[LabelText] = _about("How outcomes and choices are shown to people.", {})
    tones: ById[Tone] = _about("Whether each outcome is good, mixed or bad for the actor.", {})
    guidance: dict[LabelText, LongText] = _about("By title: rules that are the GM's to judge.", {})
    scale: Scale = Field(default_factory=Scale.model_construct)
    conditions: ConditionsSpec = Field(default_factory=ConditionsSpec.model_construct)
    roles: Roles = Field(default_factory=Roles.model_construct)
    attributes: ById[Annotated[AttributeSpec, short_for("label", AttributeSpec | str)]] = _about(
        "In the order of the sheet.", {}, max_length=limits.ATTRIBUTES
    )
    options: ById[ShortEntry] = _about("What a group chooses. Formulas say options.ID.", {})
    fields: ById[ShortField] = _about("What a player writes down.", {})
    tables: ById[TableSpec] = _about("Formulas look one up as ID[key].", {})
    values: ById[ValueOrFormula] = _about("What is worked out from the fields.", {})
    bonuses: ById[StackingSpec] = _about(
        "By value or attribute, where bonuses do not just add.", {}
    )
    rules: ById[RuleSpec] = _about("What a sheet may not be, or is warned about.", {})
    common: ById[Common] = _about("Parts that actions take in with `uses`.", {})
    creation: ById[CreationStepSpec] = _about("Steps that fill in a new hero, in order.", {})
    actions: ById[ActionSpec] = _about("Rolls, and whatever changes a sheet in play.", {})
    library: ById[LibraryList] = _about("By field, `conditions` or `templates`: entries.", {})
    examples: list[Example] = _about("`lint` runs them.", [], max_length=limits.EXAMPLES)
    gained: list[Gain] = _about(
        "What the game added after house rules were written for it.", [], max_length=limits.ROWS
    )

    @property
    def game_id(self) -> str:
        return self.id or fold_id(self.name or "").replace("_", "-")
