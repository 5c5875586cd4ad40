"""Swallowing and engulfing: the one effect that a held creature has, and the words that lead up to it."""

import re
from typing import NamedTuple

from msgspec.structs import replace

from hitmath.model.attack import Turn
from hitmath.model.words import Vocabulary
from hitmath.text.printed.prose.amounts import find_amounts
from hitmath.text.printed.prose.lasting import as_ongoing
from hitmath.text.printed.prose.passage import Passage
from hitmath.text.printed.prose.saves import find_throws
from hitmath.text.printed.targets import KEEPS_HOLD, states_needed
from hitmath.text.printed.wording import COUNTS, one_of, pattern

_HELD = pattern(r"""
    \b(?: while~(?P<a>swallowed|engulfed) | (?:the|an?)~(?P<b>swallowed|engulfed)~(?:creature
        |target)~(?:is|has|can't) )""")
_LATER = pattern(r"~at~the~(?P<edge>start|end)~of~each~of")
_ONCE_LATER = pattern(r"at~the~end~of~[\w'~-]{1,40}~next~turn~the~swallowed~target~takes~$")
_SAVED = pattern(r"~at~the~start~of~each~of~[\w'~-]{1,40}~turns~or~take~$")
_BITES = pattern(r"\bmakes~one~(\w+)~attack~against")
_GRAPPLED = pattern(r"it~is~grappling|grappled~by")
_AFTER_HIT = pattern(r"~if~the~target~is~[^.]{0,160}\bswallowed\b")
_REGURGITATES = pattern(r"""
    \btakes~(?P<amount>[1-9]\d{0,3})~(?:damage~or~more|or~more~damage)~(?:on|in)~a~single~turn~from~[^.]{0,120}?
    \bdc~(?P<dc>\d{1,2})~constitution~sav[^.]{0,60}~or~regurgitate""")
_ROOM = pattern(rf"""
    \bcan~have~(?:only|up~to)~(?P<count>{one_of(COUNTS)})~(?:creature|target)s?~(?:swallowed|engulfed)~at~a~time""")
_NO_BITE = pattern(r"\bcan't~use~(?P<action>\w+)(?:,|~while~it~has~a~swallowed)")
_ASSUMED = "The target is taken to fit. It has only the ways out that its effect names."
_AT_ITS_END = "Its later damage is dealt as the target's turns end."


class Hold(NamedTuple):
    opening: str
    """The printed attack or save, if it deals damage of its own."""
    action: str
    """The name of the attack that it makes, if it makes one."""
    notation: str
    """What follows either of those, with its comma or semicolon."""


def read_hold(text: str, words: Vocabulary) -> Hold | None:
    held = _HELD.search(text)
    effect = _effect(text[held.start() :], held["a"] or held["b"], words) if held else None
    if not (held and effect):
        return None
    head = text[: held.start()]
    passage = Passage(head)
    needed = ("grappled",) if _GRAPPLED.search(head) else states_needed(head)
    needs = f", needs {' or '.join(needed)}" if needed else ""
    if room := _ROOM.search(text):
        effect += f", room for {COUNTS[room['count'].lower()]}"
    effect += f', assumed "{_ASSUMED}"'
    if "ongoing at end" in effect and "next turn" not in effect:
        effect += f', assumed "{_AT_ITS_END}"'
    save = next((throw.save() for throw in find_throws(passage)), None)
    if bites := _BITES.search(head):
        return Hold("", bites[1], f"{needs}, always {effect}")
    if "hit:" in passage.text and (swallows := _AFTER_HIT.search(head)):
        added = f", {save} or {effect}" if save else f"; if it hit{needs}, always {effect}"
        return Hold(head[: swallows.start()], "", added)
    if save and (amounts := find_amounts(passage, words)):
        half = " half" if re.search(r"(?i)success: half damage", text) else ""
        outside = needs or f", unless {(held['a'] or held['b']).lower()}"
        return Hold("", "", f"{save}{half}, {amounts[0]}{outside}, on fail {effect}")
    return Hold("", "", f"{save}{needs}, on fail {effect}" if save else f"always {effect}{needs}")


def without_grip(bite: Turn | str | None) -> Turn | str | None:
    """A bite that swallows does not grapple as well."""
    if not isinstance(bite, Turn):
        return bite
    *before, last = bite.attacks
    always = tuple([one for one in last.always if not one.lasts.gripped])
    assumed = tuple([note for note in last.assumed if note != KEEPS_HOLD])
    return Turn((*before, replace(last, always=always, assumed=assumed)))


def barred_while_full(text: str) -> str:
    """The name of an action that cannot be taken while it has anyone inside, if this hold names one."""
    found = _HELD.search(text) and _NO_BITE.search(text)
    return found["action"] if found else ""


def _effect(text: str, name: str, words: Vocabulary) -> str:
    passage = Passage(text)
    first = passage.sentence(0)
    grants = [condition for condition in ("blinded", "restrained") if condition in first]
    for amount in find_amounts(passage, words)[:1]:
        lead, lasts = passage.before(amount.start), "until you drop"
        if later := _LATER.match(passage.text, amount.end):
            grants.append(as_ongoing(passage, amount) if later["edge"] == "start" else f"ongoing at end {amount}")
        elif _SAVED.search(lead) and (throws := find_throws(passage)):
            grants.append(f"ongoing {throws[0].save()} {amount} on your turn")
        elif _ONCE_LATER.search(lead):
            grants.append(f"ongoing at end {amount}")
            lasts += ", until your next turn ends"
        else:
            return ""
        if way_out := _REGURGITATES.search(passage.text):
            grants.append(f"regurgitated at {way_out['amount']} DC {way_out['dc']} con")
        return f"{name.lower()} {{{'; '.join(grants)}}} ({lasts})"
    return ""
