"""Actions as stat blocks print them."""

import re

from hitmath.errors import NotationError
from hitmath.model.attack import INSTEAD
from hitmath.model.words import STANDARD, Vocabulary
from hitmath.text.notation.clauses import OPENINGS, Clauses
from hitmath.text.notation.scanner import Scanner
from hitmath.text.printed import actions_3e, actions_5e
from hitmath.text.printed.usage import usage_in_name
from hitmath.text.printed.wording import one_of, pattern, plain_lines

_MOST_ADDED = 20
_COUNT = pattern(r"\d{1,9}x~")
_USAGE = pattern(r"recharge|\d+~use")
_PROSE = ("dc", "if", "unless", "up to", "against", "ends", "else", "regain", INSTEAD)
"""These start a clause, and could as well go on with the sentence."""
_CLAUSE = rf"""
    {one_of(OPENINGS.keys() - _PROSE)} \b [\w~+()/-]{{0,60}}
    | \+\d{{1,2}}~weapon | \d{{1,3}}~(?:uses?|targets) | [-+]\d{{1,2}}/[-+]\d{{1,2}}"""


def translate_action(text: str, words: Vocabulary = STANDARD) -> str | None:
    """The action as a turn in hitmath's notation, or None if the text does not look like a printed action."""
    if re.search(r'\b(?:assumed|unread) ?"', text):
        return None
    text = " ".join(plain_lines(text))
    count = found[0] if (found := _COUNT.match(text)) else ""
    text, added = _added_clauses(text.removeprefix(count), words)
    if not any(map(_USAGE.match, added)):
        added += usage_in_name(text).clauses()
    attacks = actions_3e.translate(text, words) or actions_5e.translate(text, words)
    return "; ".join(", ".join([count + attack, *added]) for attack in attacks) or None


def _added_clauses(text: str, words: Vocabulary) -> tuple[str, list[str]]:
    """People add hitmath's own clauses to what they paste: `... slashing damage, silver, advantage`."""
    tag = one_of(words.tags)
    last = pattern(rf"[,.]~?(?P<clause> {_CLAUSE} | {tag}(?:~{tag}){{0,5}} )$")
    added: list[str] = []
    while len(added) < _MOST_ADDED and (found := last.search(text, max(0, len(text) - 80))):
        if not _is_clause(found["clause"], words):
            break
        text = text[: found.start()]
        added.append(found["clause"])
    return text, added[::-1]


def _is_clause(text: str, words: Vocabulary) -> bool:
    scan = Scanner(text, words)
    try:
        Clauses(scan).read()
    except NotationError:
        return False
    return not scan.token
