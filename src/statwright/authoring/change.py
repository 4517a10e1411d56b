"""One change to a game: a part's form, or a kit's questions, with what has been answered."""

from collections.abc import Collection

from statwright.authoring.boxes import Answers, text_in
from statwright.authoring.kinds import kinds
from statwright.authoring.kits import KitForm, kits
from statwright.authoring.part_form import PartForm, without_part
from statwright.authoring.rules_text import RulesText
from statwright.errors import Refusal
from statwright.words import listed, quote

# The kinds of kit that can be added to a game that is being played.
_ADDED_LATER = ("harm", "extra")


def kit_offers(rules: RulesText) -> list[KitForm]:
    return [KitForm(kit, rules, {}) for kit in kits().values() if kit.kind in _ADDED_LATER]


class Change:
    """`kind` is a kind of part, or `kit`. `was` is None while the form is as it opened.

    A new part does not get an id that is `avoided`.
    """

    def __init__(
        self,
        rules: RulesText,
        kind: str,
        id: str,
        was: Answers | None,
        answers: Answers,
        avoided: Collection[str] = (),
    ) -> None:
        self.rules, self.kind, self.id = rules, kind, id
        self.part: PartForm | None = None
        self.form: PartForm | KitForm
        if kind == "kit" and id in kits() and kits()[id].kind in _ADDED_LATER:
            self.form = KitForm(kits()[id], rules, answers)
            self.title, self.about = kits()[id].label, kits()[id].about
            self.was: Answers = {}
            self.answers: Answers = self.form.shown
        elif kind in kinds():
            self.form = self.part = PartForm(rules.data, kinds()[kind], id, avoided)
            self.title, self.about = self.part.title, kinds()[kind].about
            self.was = self.part.shown() if was is None else was
            self.answers = {**self.was, **answers}
        else:
            raise Refusal(f"There is no form for {quote(kind)}.")

    @property
    def is_blank(self) -> bool:
        """Whether it is for a new part, and nothing has been typed yet."""
        return bool(self.part and self.part.is_new and self.answers == self.was)

    @property
    def removed_rows(self) -> str:
        """The names of the grid's rows that it takes out, if it does nothing else."""
        names = self.part.only_removed(self.was, self.answers) if self.part else []
        return listed(names, "and") if names else ""

    def text(self, *, remove: bool = False, examples: Collection[int] = ()) -> str:
        """Return the rulebook with the change made, and without these worked examples."""
        rules = self.rules
        if isinstance(self.form, KitForm):
            self.form.add()
        elif remove and self.id:
            rules.write(without_part(rules.data, self.form.kind.section, self.id))
        else:
            data, self.id = self.form.changed(self.was, self.answers)
            rules.write(data)
        rules.drop_examples(examples)
        return rules.text

    def summary(self, *, removed: bool) -> str:
        if removed:
            return f"{self.title} is removed"
        if self.part and not self.part.is_new:
            if (name := text_in(self.answers, "label")) != text_in(self.was, "label"):
                return f"{self.title} is now {name}"
            boxes = ", ".join(self.part.differences(self.was, self.answers))
            return f"{self.title} is changed ({boxes})"
        name = text_in(self.answers, "label") or text_in(self.answers, "message") or self.title
        return f"{name} is added"
