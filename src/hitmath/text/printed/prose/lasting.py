"""Finds what goes on after the hit: damage as turns start, and a lowered hit point maximum."""

import re

from hitmath.model.effect import Effect
from hitmath.model.words import Vocabulary
from hitmath.text.printed.prose.amounts import PrintedAmount
from hitmath.text.printed.prose.durations import NAME
from hitmath.text.printed.prose.passage import TARGET, Passage
from hitmath.text.printed.wording import pattern

_EACH_TURN = pattern(r"~at~the~(?:start|beginning)~of~each~of~(?:its|their|the~[\w~-]{1,40}'s)~turns(?:$|~and~)")
_ITS_OWN = pattern(r"~at~the~\w+~of~each~of~(?:its|their|the~(?:\w+~)?(?:target|creature|victim)'s)~turns")
_WHILE = pattern(rf"""
    (?: while~(?:{TARGET}~is~)?(?P<state>{NAME})(?:~(?:in~)?this~way)?
      | until~(?:this|the)~(?P<grapple>grapple)~ends
      | until~[\w~]{{1,40}}~an~action~to~(?:douse|extinguish|put~out)~the~(?:fire|flames?) )
    ~{TARGET}~(?:(?:(?!\b(?:if|when|unless|must|or)\b)[^.]){{1,90}}~and~(?:it~)?)?takes~""")
IGNITES = pattern(rf"(?:if~the~target~is~a~creature~or~a~flammable~object~)?{TARGET}~(?:ignites|catches~fire)(?=[.;])")
_DRAIN = pattern(r"""
    (?:have~)?(?:its|their|the~(?:target|creature)'s)~(?:hit~points?|hp)~max(?:imum)?~(?:is~reduced|reduced|decreases)
    ~by~(?:an~amount~equal~to~)?the~(?:(?P<type>\w+)~)?damage(?:~(?:taken|dealt|it~takes|it~took))?
    (?=[.;]|$|~and~(?:the|it)~)""")


def ongoing(passage: Passage, amounts: list[PrintedAmount]) -> dict[str, PrintedAmount]:
    """The damage that each condition brings while it lasts."""
    found = {}
    for amount in amounts:
        lead = _WHILE.fullmatch(passage.before(amount.start))
        if lead and _EACH_TURN.match(passage.after(amount.end)) and all(roll.types for roll in amount.rolls):
            found[lead["state"] or ("grappled" if lead["grapple"] else "burning")] = amount
    return found


def as_ongoing(passage: Passage, amount: PrintedAmount) -> str:
    """For damage that comes as turns start. Turns that are not said to be the target's are the attacker's."""
    return f"ongoing {amount}" if _ITS_OWN.match(passage.text, amount.end) else f"ongoing {amount} on your turn"


def drain(passage: Passage, words: Vocabulary) -> tuple[re.Match[str], Effect] | None:
    if not (found := _DRAIN.search(passage.text)) or (found["type"] and found["type"] not in words.types):
        return None
    kind = words.types.get(found["type"])
    return found, Effect(f"drain {kind}" if kind else "drain", drains=kind or "all")
