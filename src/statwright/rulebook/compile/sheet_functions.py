"""The functions that need a sheet. They join those of `formula.functions` in a rulebook."""

from typing import Any, get_args

from statwright.formula import tree
from statwright.formula.code import FLAG, Code, Function, Type
from statwright.formula.compiler import Compiler
from statwright.formula.functions import FUNCTIONS
from statwright.formula.tree import FormulaError
from statwright.rulebook.caching import cached_with_book
from statwright.rulebook.compile.pool_functions import POOL_FUNCTIONS
from statwright.rulebook.model import Reference, Rulebook, TypedTerm
from statwright.rulebook.scope import Scope
from statwright.rulebook.syntax import schema


def _argument(call: tree.Call) -> tree.Node:
    if len(call.arguments) != 1:
        raise FormulaError(f"{call.function} takes one name.", call.column)
    return call.arguments[0]


def _given(compiler: Compiler, call: tree.Call) -> Code:
    def has_target(scope: Scope) -> bool:
        return scope.has_target

    def is_given(scope: Scope) -> bool:
        assert isinstance(code.reference, Reference)
        return scope.is_given(code.reference)

    match _argument(call):
        case tree.Name(path=(tree.Word(text="target"),)):
            return Code(call, FLAG, has_target)
    with compiler.allowing_dice():
        code = compiler.compile(_argument(call))
    read = code.reference
    if not (isinstance(read, Reference) and isinstance(read.first, TypedTerm)) or read.is_whole:
        raise FormulaError("given takes one field, input or option, or target.", call.column)
    return Code(call, FLAG, is_given, (code,))


def _end_of_list(name: str, place: int) -> Function[Any]:
    def compile(compiler: Compiler, call: tree.Call) -> Code:
        def item(scope: Scope) -> Any:
            return scope.items(many)[place]

        many = compiler.compile(_argument(call))
        if not many.type.item:
            raise FormulaError(f"{name} takes a list, as in {name}(weapons).", call.column)
        return Code(call, many.type.item, item, (many,))

    return Function(name, compile, words=f"the {name} of {{}}", shows_arguments=False)


@cached_with_book(1)
def functions_of(book: Rulebook) -> dict[str, Function[Any]]:
    """Return every function that a game's formulas can call, by name."""
    groups = {id: each.group or "Attributes" for id, each in book.spec.attributes.items()}

    def group(compiler: Compiler, call: tree.Call) -> Code:
        attribute = compiler.compile(_argument(call))
        if attribute.type.kind != "attribute":
            raise FormulaError("group takes an attribute, as in group(input.stat).", call.column)
        type = Type("text", tuple(dict.fromkeys(groups.values())))
        return Code(call, type, lambda scope: groups.get(attribute.run(scope), ""), (attribute,))

    def tone(compiler: Compiler, call: tree.Call) -> Code:
        word = compiler.compile(_argument(call))
        if word.type.kind != "text":
            raise FormulaError("tone takes a word, as in tone(outcome).", call.column)
        type = Type("text", (*get_args(schema.Tone), "none"))
        return Code(call, type, lambda scope: book.tone(word.run(scope)) or "none", (word,))

    return {
        **FUNCTIONS,
        **POOL_FUNCTIONS,
        "given": Function("given", _given, shows_arguments=False),
        "first": _end_of_list("first", 0),
        "last": _end_of_list("last", -1),
        "group": Function("group", group, words="the group of {}", shows_arguments=False),
        "tone": Function("tone", tone, words="the tone of {}", shows_arguments=False),
    }
