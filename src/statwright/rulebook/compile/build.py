"""From a file that has the right shape to a rulebook that runs, or to all its errors."""

from collections.abc import Sequence
from dataclasses import replace

from statwright.arithmetic import parse_number
from statwright.errors import Refusal
from statwright.formula.code import NUMBER
from statwright.rulebook.compile.actions import ActionBuilder
from statwright.rulebook.compile.catalogues import fill_library
from statwright.rulebook.compile.creation_steps import add_step
from statwright.rulebook.compile.names import Names
from statwright.rulebook.compile.sheet_terms import SheetTerms
from statwright.rulebook.compile.term_compiler import StopCompiling, TermCompiler
from statwright.rulebook.model import Action, FieldTerm, Rows, Rulebook, Term
from statwright.rulebook.syntax import schema
from statwright.rulebook.syntax.faults import KeyPath, RulebookError
from statwright.words import fold_id, label_from, listed, quote, suggest


def build(spec: schema.RulebookFile, text: str | None) -> Rulebook | list[RulebookError]:
    if not (spec.id or spec.name):
        return [
            RulebookError((), 'A game needs a name = "...", and house rules need extends = "...".')
        ]
    if not spec.attributes:
        return [RulebookError((), "A game needs an attribute, such as [attributes.strength].")]
    id = spec.game_id
    scale = spec.scale
    average = (scale.start or 0) if scale.average is None else scale.average
    start = average if scale.start is None else scale.start
    book = Rulebook(id, spec.name or label_from(id), spec, text, average, start, 1)
    compiler = TermCompiler(book)
    try:
        _compile(compiler)
    except StopCompiling:
        pass
    except RecursionError:
        return [RulebookError((), "Its formulas nest too deeply within each other. Flatten them.")]
    return compiler.errors or book


def _compile(compiler: TermCompiler) -> None:
    book, spec = compiler.book, compiler.book.spec
    with compiler.checking(("scale", "spread")):
        compiler.basis(("scale",), spec.scale)
        book.spread = parse_number(spec.scale.spread, "spread")
        if book.spread <= 0:
            raise RulebookError(("scale", "spread"), "The spread must be above 0.")
    sheet = SheetTerms(compiler)
    sheet.declare()
    if compiler.errors:
        # Whatever failed to be declared would be reported again by each formula that names it.
        return
    sheet.complete()
    sheet.check_rows()
    with compiler.checking(("scale", "steps")):
        _steps(compiler, ("scale", "steps"))
    for id, rule in spec.rules.items():
        with compiler.checking(("rules", id)):
            _rule(compiler, ("rules", id), id, rule)
    for id, step in spec.creation.items():
        with compiler.checking(("creation", id)):
            add_step(compiler, ("creation", id), step)
    for id, action in spec.actions.items():
        with compiler.checking(("actions", id)):
            book.actions[fold_id(id)] = ActionBuilder(compiler, ("actions", id), action).build()
    if not compiler.errors:
        fill_library(compiler)
        for role, named in spec.roles:
            if named is not None:
                with compiler.checking(("roles", role)):
                    _check_role(book, role, named)


def _steps(compiler: TermCompiler, path: KeyPath) -> None:
    """Add a rule that keeps every attribute on one of the scale's steps."""
    book, scale = compiler.book, compiler.book.spec.scale
    if not scale.steps:
        return
    if not {book.start, book.average} <= set(scale.steps):
        raise RulebookError(path, "The scale's start and average must be among its steps.")
    # Braces in a message hold a formula.
    prefix = scale.prefix.replace("{", "").replace("}", "")
    rule = schema.RuleSpec.model_construct(
        each="attribute",
        when=f"base[attribute] not in ({', '.join(map(str, scale.steps))})",
        message=f"{{attribute}} must be {listed(f'{prefix}{step}' for step in scale.steps)}.",
        **scale.model_dump(include=set(schema.Sourced.model_fields)),
    )
    _rule(compiler, path, "scale.steps", rule)


def _rule(compiler: TermCompiler, path: KeyPath, id: str, spec: schema.RuleSpec) -> None:
    book = compiler.book
    rows = book.named.get(spec.each or "")
    if spec.each == "attribute":
        scopes = {
            f"{id}.{key}": Names(book, bound={"attribute": (key, book.scores.key_type)})
            for key in book.attributes
        }
    elif spec.each is None or isinstance(rows, Rows):
        scopes = {id: Names(book, rows=rows if isinstance(rows, Rows) else None)}
    else:
        fix = suggest(spec.each, ["attribute", *(each.id for each in book.rows)])
        raise RulebookError((*path, "each"), f"{quote(spec.each)} has no rows. {fix}")
    for rule_id, names in scopes.items():
        rule = compiler.rule(rule_id, path, spec, names, compiler.basis(path, spec))
        mend = compiler.change((*path, "npc_mend"), spec.npc_mend, names) if spec.npc_mend else None
        at_creation = spec.binds == "creation"
        book.rules.append(
            replace(rule, level=spec.level, at_creation=at_creation, rows=names.rows, npc_mend=mend)
        )


def _check_role(book: Rulebook, role: str, named: str) -> None:
    terms = [t for t in book.terms if book.named.get(t.id) is t and not t.rows]
    numbers: list[Term | Action] = [term for term in terms if term.type == NUMBER]
    actions = list(book.actions.values())
    unprompted = [
        action for action in actions if not any(term.is_needed for term in action.inputs.values())
    ]
    alone = [action for action in unprompted if not action.needs_target]
    untargeted = [action for action in alone if action.spec.targets == "none"]
    by_amount = [action for action in actions if action.amount_input and not action.needs_target]
    number = "a number", numbers
    field = "a numeric field", [each for each in numbers if isinstance(each, FieldTerm)]
    turn = "an action with no target and no required input", untargeted
    amount = "an action that needs no target, and whose one required input is a number", by_amount
    roles: dict[str, tuple[str, Sequence[Term | Action]]] = {
        "points_left": number,
        "health": number,
        "status": ("a value that can be 'up'", [t for t in terms if "up" in (t.type.words or ())]),
        "check": (
            "an action with an attribute as an input",
            [a for a in actions if any(t.type.kind == "attribute" for t in a.inputs.values())],
        ),
        "initiative": (
            "a number, or an action that needs no input and has a total",
            [*numbers, *(action for action in alone if "total" in action.results)],
        ),
        "attack": (
            "an action with a target that needs no input",
            [action for action in unprompted if action.spec.targets != "none"],
        ),
        "rest": ("an action that needs no input", alone),
        "turn_start": turn,
        "turn_end": turn,
        "attacks": number,
        "hurt": amount,
        "heal": amount,
        "money": field,
        "experience": field,
    }
    needs, fitting = roles[role]
    ids = [each.id for each in fitting]
    if named not in ids:
        raise Refusal(f"{quote(named)} is not {needs}. {suggest(named, ids)}")
