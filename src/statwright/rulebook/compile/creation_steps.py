"""Building a rulebook's steps of creation, and finding what each one depends on."""

from collections.abc import Iterator

from statwright.formula.code import FLAG, Code
from statwright.rulebook.compile.actions import ActionBuilder
from statwright.rulebook.compile.names import Names
from statwright.rulebook.compile.term_compiler import TermCompiler
from statwright.rulebook.dependencies import field_id, fields_read, terms_read
from statwright.rulebook.model import CreationStep, FieldTerm, Reference, Rulebook, Term
from statwright.rulebook.syntax import schema
from statwright.rulebook.syntax.faults import KeyPath, RulebookError, check_known
from statwright.words import fold_id


def add_step(compiler: TermCompiler, path: KeyPath, spec: schema.CreationStepSpec) -> None:
    """Compile a step, and put it after those that the rulebook has so far."""
    book, id = compiler.book, str(path[-1])
    if spec.targets != "none":
        raise RulebookError(path, "A creation step has no targets.")
    for name in sorted(spec.skip):
        check_known((*path, "skip"), name, book.attributes, "There is no attribute")
    each = [name for name in (book.attributes if spec.each else [""]) if name not in spec.skip]
    if not each:
        return
    step = CreationStep(spec, [ActionBuilder(compiler, path, spec, name).build() for name in each])
    if spec.repeat:
        step.repeat = compiler.code((*path, "repeat"), spec.repeat, Names(book), FLAG)
    read, terms = fields_read(step.codes), terms_read(step.codes)
    fields = (term for term in terms if isinstance(term, FieldTerm))
    step.reads_other_fields = any(field_id(term) not in step.changed for term in fields)
    step.picks = [term for term in book.terms if term.id in read and _is_pick(term)]
    if step.picks:
        step.may_be_blank = set(_tested([*step.codes, *(c for t in terms for c in t.codes())]))
    listed = {term.id for term in step.picks if _has_columns(book, term)}
    step.redirects = (listed & step.changed) - step.may_be_blank
    if step.is_by_hand and (spec.each or spec.assign):
        raise RulebookError(path, "A step with `each` or `assign` has no inputs and no `repeat`.")
    if step.is_by_hand and id in book.spec.actions:
        raise RulebookError(path, "An action has this id too. Give one of them another.")
    if spec.assign:
        step.scores = [name for name in book.attributes if name in step.changed]
        if not step.scores:
            raise RulebookError((*path, "assign"), "This step gives no attribute a score.")
    compiler.count(len(read) // 5 + len(book.steps) // 5)
    step.depends_on = [each for each in book.steps.values() if each.changed & (read | step.changed)]
    book.steps[fold_id(id)] = step
    book.creation += step.actions


def _is_pick(term: Term) -> bool:
    """Return whether a term is a field that holds one word or name."""
    return isinstance(term, FieldTerm) and not term.rows and term.type.is_word


def _has_columns(book: Rulebook, term: Term) -> bool:
    return term.id in book.lists and bool(book.lists[term.id].columns)


def _tested(codes: list[Code]) -> Iterator[str]:
    """Yield the ids of the fields that these formulas pass to `given`."""
    for call in (part for code in codes for part in code.walk()):
        read = call.parts[0].reference if call.parts else None
        if call.function and call.function.name == "given" and isinstance(read, Reference):
            yield field_id(read.first)
