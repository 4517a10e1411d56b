"""The tokenizer, which splits a formula into the tokens of `grammar.lark`.

Some words are tokens only where the parser expects them, such as `kh` after a die, or `for` in a
change. Anywhere else they are ids, so they are not reserved words.
"""

import re
from collections.abc import Container

from lark import Token

KEYWORDS = {
    **{word: word.upper() for word in ("if", "or", "and", "not", "in")},
    **{word: f"_{word.upper()}" for word in ("then", "else", "when")},
    **dict.fromkeys(("true", "false", "yes", "no"), "FLAG"),
}
_SOFT_KEYWORDS = {"for": "_FOR", "round": "_ROUNDS", "rounds": "_ROUNDS"}

QUOTED = r"""'[^']*'|"[^"]*"|‘[^’]*’|“[^”]*”"""
_ANYWHERE = {
    "WORD": r"[^\W\d]\w*",
    "NUMBER": r"\d+(?:\.\d+)?|\.\d+",
    "TEXT": QUOTED,
    "ADJUST": r"[+-]=",
    "COMPARE": r"<=|>=|!=|[<>≤≥≠]",
    "EQUALS": r"==?",
    "SIGN": r"[+-]",
    "TIMES": r"[*/×÷]",
    "LPAR": r"\(",
    "RPAR": r"\)",
    "LSQB": r"\[",
    "RSQB": r"\]",
    "LBRACE": r"\{",
    "RBRACE": r"\}",
    "COMMA": ",",
    "DOT": r"\.",
    "COMMENT": "#.*",
    "STRAY": ".",
}

_KEEP, _TEST = "k[hl]?|d[hl]|p[hl]|d", "ro|rr|cs|df|min?|max?|e"
_ENDS = rf"(?=(?:{_KEEP}|{_TEST}|x)*(?![^\W\d]))"
# Only these may stand after a space, so that `2d6 d6` and `3d6 x 10` are not taken for modifiers.
_UNSPACED = r"(?:(?<=\S)|(?=k|d[hl]|ro|cs|!))"
_MODIFIERS = {
    "TEST": rf"(?:{_TEST}){_ENDS}|(?:!!|!(?!=)|x)(?=[<>=≤≥(\d])",
    "KEEP": rf"(?:{_KEEP}){_ENDS}",
    "EXPLODE": rf"!!|!(?!=)|x{_ENDS}",
}
_DICE = {"D": r"d(?=[({]|\d[^\W_]*\b)", "NAMED_DIE": rf"d%|df{_ENDS}"}

# Words that were dice in the first release, and so can never be ids. This never grows.
_RESERVED_DICE = r"d(?:\d+|f)(?:(?:k[hl]?|d[hl])\d*|(?:ro|cs)(?:\d+|(?=\s*(?:[<>=≤≥(]|-?\d))))*\b"


def _one_of(patterns: dict[str, str], before: str = "") -> re.Pattern[str]:
    either = "|".join(f"(?P<{kind}>{pattern})" for kind, pattern in patterns.items())
    return re.compile(f"{before}(?:{either})", re.I)


_TOKEN, _DIE, _MODIFIER = _one_of(_ANYWHERE), _one_of(_DICE), _one_of(_MODIFIERS, _UNSPACED)
_LABEL = _one_of({"LABEL": r"\[[^\[\]]*\]"})
reserved_dice = re.compile(_RESERVED_DICE, re.I)


def token_at(text: str, place: int, expected: Container[str], ids: Container[str]) -> Token:
    """Return the token that starts at `place`, given the kinds that the parser expects."""
    found = _TOKEN.match(text, place)
    assert found
    word = found[0].lower() if found.lastgroup == "WORD" else ""
    if "KEEP" in expected and (modifier := _MODIFIER.match(text, place)):
        found = modifier
    elif "LABEL" in expected and (label := _LABEL.match(text, place)):
        found = label
    elif "D" in expected and (die := _DIE.match(text, place)):
        is_id = "WORD" in expected and word in ids and not reserved_dice.match(text, place)
        found = found if is_id else die
    kind = str(found.lastgroup)
    if kind == "WORD":
        soft = _SOFT_KEYWORDS.get(word, kind)
        kind = KEYWORDS.get(word, soft if soft in expected else kind)
    return Token(kind, found[0], start_pos=place)
