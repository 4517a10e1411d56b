"""Suggested fixes for syntax errors that come from the habits of books and other tools."""

import re

_DROP = "Drop the lowest die with 4d6dl1, or the highest with 4d6dh1."
_WRITE_DICE = "Write dice as 3d6, d%, 4dF, 4d6kh3, 2d6ro1, 3d6! or 5d10cs>=8."
_ADVANTAGE = {
    r"(with |w/ ?)?dis": "For disadvantage, roll two and keep the lowest: 2d20kl1.",
    r"(with |w/ ?)?adv": "For advantage, roll two and keep the highest: 2d20kh1.",
}
_AFTER_DICE = {
    r"r(?![a-z])": "Tools disagree about r. Reroll once with ro, as in 4d6ro1, "
    "or until it is not that with rr, as in 4d6rr1.",
    r"re-?roll": "Reroll once with ro, as in 4d6ro1, or every time with rr, as in 4d6rr1.",
    "drop": _DROP,
    r"keep|take|best|worst|highest|lowest|[bwhl]\d": "Keep the highest dice with 4d6kh3, "
    "or the lowest with 4d6kl3.",
    **_ADVANTAGE,
    r"p[<>=]*\d": _DROP,
    r"even|odd": "Count even faces with a die of its own: 3d{0,1}.",
    r"ms[<>=\d]": "For a margin of success, take the number off: 3d6 - 10.",
    r"\.\d": "List the faces of any other die in braces, as in 4d{-1,0,0,0,0,1}.",
    r"(xo|!?o|ra)(?![a-z])": "A die cannot explode just once here. With 3d6! it goes on.",
    r"explod|ace|ie(?![a-z])": "Explode with 3d6!, or on other faces with 3d6!>=5.",
    r"(?<=!)p": "There are no penetrating dice here. With 3d6! each extra roll counts in full.",
    r"(cf|sf|f)(?![a-z])": "Count failures with 5d10cs=1, or take them off with 5d10cs>=8df=1.",
    r"t\d|success|hits": "Count successes with 5d10cs>=8.",
    r"s[ad]?\b": "Dice are shown in the order that they fell. Leave it out.",
    r"mt?\d*\b": "Count equal dice in a rulebook's action, with matches(...).",
    r"(cs|ro|rr|k[hl]|d[hl])[<>=]*[a-z_]": "A number that varies goes in brackets, "
    "as in 5d10cs>=(need) or 5d10kh(might).",
    r"\d*d[\d%f]": "Put + between two kinds of dice, as in 2d6 + d4.",
}
# Each key is a pattern for the text before the error, and one for the text from the error on.
_IN_DICE = {
    **{(r"d\d.*", habit): fix for habit, fix in _ADVANTAGE.items()},
    ("", r"[@?]\{|@\w"): "That reads another tool's sheet or prompt. Put the number in its place.",
    ("^", r"/\w"): "Leave the chat command out. A secret roll is a choice at the table.",
    (r"(?<!\w)\([^()]*", r",.*\)\s*[kp]"): "Keep the best of several totals with {d8, d6}kh1.",
    (r"\bd\[-?\d+", ","): "List a die's faces in braces: d{1,1,2,4}.",
    (r"d\d.*[<>=]\d+", r"f\W*\d"): "Count successes less failures with 5d10cs>=8df=1.",
    (r"\d", r"dc\b"): "A coin is d{0,1}.",
    (r"(?<![\w.])\d+", r"k\d"): "Write roll and keep out in full: 7d10!kh4.",
    (r"(?<![\w.])\d+", r"[wt]\d|d \d"): _WRITE_DICE,
    (r"\bd", r"\d"): _WRITE_DICE,
    ("/", "/"): "Divide and round down with floor(d6 / 2).",
    (r"\*", r"\*"): "There are no powers here. Multiply with *.",
    ("", r"\^"): "There are no powers here. Multiply with *.",
    (r"d\d.*", r"(?<=\s)[^\W\d]{3}[^=<>]*$"): "Put words in square brackets or after a #, "
    "as in 2d6[fire] + 3 # burning oil.",
}


def after_dice(text: str, place: int) -> str | None:
    """Return the fix for unexpected text at `place`, directly after some dice."""
    for habit, fix in _AFTER_DICE.items():
        if re.compile(habit, re.I).match(text, place):
            return fix
    return None


def in_place_of_dice(word: str) -> str:
    """Return the fix for a word in bare notation, such as the L of `4d6-L`."""
    return _DROP if word in ("l", "h", "lowest", "highest") else _WRITE_DICE


def in_dice(text: str, place: int) -> str | None:
    """Return the fix for unexpected text at `place` in another tool's notation."""
    for (before, habit), fix in _IN_DICE.items():
        is_there = re.compile(habit, re.I).match(text, place)
        if is_there and re.search(f"{before}$", text[:place].rstrip(), re.I):
            return fix
    return None


def in_formula(found: str, before: str, *, in_change: bool) -> str | None:
    """Return the fix for a token that does not belong after `before`. Both are in lower case."""
    after_operand = before[-1:].isalnum() or before.endswith((")", "]"))
    if found == "if" and in_change and after_operand:
        return "The condition of a change follows `when`."
    if found == "if":
        return "Put brackets around the whole of (if A then B else C)."
    if found == "for" and in_change:
        return "How long a change lasts comes before `when`, as in: for 2 rounds when hit."
    if found == "," and re.search(r"\bif ?\(", before):
        return "Write a choice as: if A then B else C."
    if found == "=" and not before:
        return "Leave it out."
    if found in ("<", ">") and before.endswith(("<", "=")):
        return "Compare with ==, !=, <, <=, > or >=."
    if found in ("&", "|"):
        return "Write the words and, or."
    if found == "(" and (call := re.search(r"\btarget\.(\w+)$", before)):
        return (
            f"To call {call[1]}, leave out `target.` and give it the target's numbers as "
            "parameters. To multiply, write *."
        )
    if after_operand and re.fullmatch(r"x\d*|\(", found):
        return "Multiply with *."
    if before[-1:].isalpha() and re.match(r"d\d", found):
        return f"A number of dice that varies goes in brackets: (might){found}."
    if re.search(r"d\d\S*(cs|ro|rr|df)[<>=]*$", before):
        return "A number that varies goes in brackets, as in 5d10cs>=(need)."
    return None
