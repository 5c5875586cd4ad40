"""Finds the standard conditions that plainly come with a hit or a failed save, and what any event waits on."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from hitmath.errors import listed
from hitmath.model.defense import Defense
from hitmath.model.effect import Duration, Effect
from hitmath.model.words import SAVE_SPELLINGS
from hitmath.text.printed.prose.durations import NAME, SELF_ENDING, PrintedDuration, how_long, is_timed_at_once
from hitmath.text.printed.prose.passage import TARGET, Passage, waits
from hitmath.text.printed.prose.saves import AGAINST, FAILURE, Throw
from hitmath.text.printed.wording import one_of, pattern, unread

_MOVED = r"(?:pushed|pulled|flung|thrown|begins~to)~[^.]{0,60}?~and~"
_IS = r"(?:is|are|be|becomes?|becoming|being|falls?|falling|has~the|have~the)"
_NAMES = rf"(?P<names>{NAME}(?:~(?:and~)?(?:knocked~)?{NAME}){{0,4}})\b"
_BECOMES = rf"""
    (?:(?:also~)?{_IS}~)? (?:also~)? (?:{_MOVED})? (?:is~|be~|falls?~|magically~)? (?:knocked~)? {_NAMES}"""
_AFTER_DAMAGE = pattern(rf"(?:~on~a~fail\w+(?:~save)?)?~and~(?:{TARGET}~)?{_BECOMES}")
_AFTER_THROW = pattern(
    rf"(?:{AGAINST}~or | ~(?=\w+ing~[^.]{{0,30}}on~a~fail) | [^.]{{0,300}}\.~{FAILURE}~{TARGET})~?{_BECOMES}"
)

_SIZE = r"(?:tiny|small|medium|med|large|huge)~or~smaller"
_GATE = pattern(rf"""
    \bif~{TARGET}~is~(?: (?:an?~)?(?P<size>{_SIZE})(?:~creature)?+
                       | a~creature (?:~(?:other~than|that~isn't)~(?P<but>an?~\w+(?:~or~(?:an?~)?\w+)?))?
                       | a~non-(?P<non>\w+)~creature )
    (?=:|$|~{TARGET}\b)""")
_SENTENCE = pattern(rf"(?:{_GATE.pattern}:?~)?{TARGET}~{_BECOMES}")
_HARMLESS = pattern(r"""
    \([^()]{0,80}\) | until~the~(?:start|end)~of~[^.]{0,40}?turn | \bor~\d[^.]{0,140}?(?=~and~|~plus~)
    | \b(?:that~|who~)is~hit | (?<=target)~and~(?:each|every|all)~[\w~]{1,20}~within~\d+~\w+""")
_BYSTANDER = pattern(r"\b(?:another|second|different)~(?:creature|target)\b[^.]{0,99}\.~(?:that|this)~")
_SUBJECT = pattern(rf"(?:in~addition~|additionally~|then~)?(?::|also\b|{TARGET}\b)")
_ASIDE = pattern(
    rf"(?<=\()dc~(?P<dc>\d{{1,9}})~(?P<ability>{one_of(SAVE_SPELLINGS)})(?P<close>\)|~(?:negates|not|sav)\w*)"
)
_FAILED = pattern(FAILURE)
_MEANWHILE = pattern(rf"""
    \.~(?: until~(?:this|the)~(?P<noun>grapple|poison)~ends | while~(?P<state>{NAME})(?:~(?:in~)?this~way)? )
    ~{TARGET}~(?:also~)?{_IS}~(?:also~)?{_NAMES}""")
_WITH_GRAPPLE = pattern(rf"""
    [^.]{{0,60}}?~and~(?:{TARGET}~)?(?:{_IS}~)?{_NAMES}(?:~conditions?)?~until~(?:this|the)~grapple~ends""")
_STATES = {"grapple": "grappled", "poison": "poisoned"}
_BROUGHT = pattern(rf"""
    (?<!that~)(?<!who~)(?<!n't~)(?<!not~)\b(?:{_IS}|knocked|and)~(?:also~|instead~|magically~|stable~but~)?{_NAMES}""")
_ASKED = pattern(r"\b(?:if|unless|while|until|when)~(?:it|they|(?:the|a|an|that)~[\w']+)~$")


class Effects(NamedTuple):
    effects: tuple[Effect, ...] = ()
    assumed: tuple[str, ...] = ()
    throw: Throw | None = None
    """A save that is printed after them, and stops them."""


def certain(passage: Passage, place: int, hit: int) -> tuple[str, ...] | None:
    """What is assumed for the event at this place to follow every hit, or None if it waits on something more."""
    place = max(hit, passage.announcement(place))
    if _BYSTANDER.search(passage.text, hit, place):
        return None
    lead = _HARMLESS.sub("", passage.before(place, hit))
    gate = _GATE.search(lead)
    if gate:
        lead = lead[: gate.start()] + lead[gate.end() :]
    lead = lead.strip()
    opens_sentence = passage.number(place) > passage.number(hit)
    if waits(lead) or " within " in lead or (opens_sentence and lead and not _SUBJECT.match(lead)):
        return None
    return _gate_notes(gate)


def after_damage(passage: Passage, end: int, cause: Throw | None = None) -> Effects:
    """`... damage, and the target is grappled`."""
    return _effects(passage, _AFTER_DAMAGE.match(passage.text, end), cause)


def after_throw(passage: Passage, throw: Throw) -> Effects:
    """`... saving throw or be knocked prone`."""
    return _effects(passage, _AFTER_THROW.match(passage.text, throw.end), throw)


def in_sentence(passage: Passage, start: int, cause: Throw | None = None) -> Effects:
    """`If the target is a Large or smaller creature, it has the Prone condition.`"""
    found = _SENTENCE.match(passage.text, start)
    brought = _effects(passage, found, cause)
    return brought._replace(assumed=brought.assumed + _gate_notes(found)) if brought.effects else brought


def after_failure(passage: Passage, end: int, cause: Throw) -> Effects:
    """`Failure: 7 (2d6) force damage. The target has the Prone condition.`"""
    starts = passage.starts(end - 1)
    if not starts or passage.after(end) or not _FAILED.match(passage.before(end - 1)):
        return Effects()
    return in_sentence(passage, starts[0], cause)


def left_out(passage: Passage, start: int, read: Iterable[Effect]) -> list[Defense]:
    """A note on the conditions that the text brings from this place on, and that were not read."""
    known, places = {name for effect in read for name in (effect.name, *effect.grants.split("; "))}, dict[str, int]()
    for found in _BROUGHT.finditer(passage.text, start):
        if not _ASKED.search(passage.text, max(0, found.start() - 60), found.start()):
            places |= {name: found.start() for name in _names(found) if name not in known and name not in places}
    if not places:
        return []
    sentence = f"It can also leave a creature {listed(places, 'or')}, which is not applied"
    return [unread(sentence, passage.quote(min(places.values())))]


def _effects(passage: Passage, found: re.Match[str] | None, cause: Throw | None) -> Effects:
    if not found:
        return Effects()
    end = found.end()
    rest = _HARMLESS.sub("", passage.after(end)).strip().removeprefix("condition").strip()
    gate = _GATE.fullmatch(rest)
    if not gate and re.search(r"^or\b|\b(?:if|unless|instead)\b", rest):
        return Effects()
    aside = None if cause else _save_in_parentheses(passage, end)
    names, (partner, companions) = _names(found), _companions(passage, found)
    companions = [name for name in companions if name not in names]
    # A grapple's companions stand beside it. Any others are part of their partner, so its immunity stops them.
    beside, within = (companions, []) if partner == "grappled" else ([], companions)
    timed = [name for name in names if name not in SELF_ENDING]
    if not timed and is_timed_at_once(passage, end):
        timed = names[-1:]
    as_long = companions if partner in timed else []
    duration, notes, endings = how_long(passage, timed + as_long, end, cause or aside) if timed else PrintedDuration()
    timed += beside if partner in timed else ()
    if duration.save_ends and len(timed) > 1:
        notes += (f"One save ends being {listed(timed)}, and here each has a save of its own.",)
    effects = []
    for name in (*names, *beside):
        lasts = duration if name in timed else Duration(gripped=name in ("grappled", *beside))
        grants = [*(within if name == partner else ()), *(endings if name in timed else ())]
        effects.append(Effect(name, "; ".join(grants), lasts))
    return Effects(tuple(effects), _gate_notes(gate) + notes, aside)


def _names(found: re.Match[str]) -> list[str]:
    return list(dict.fromkeys(re.findall(NAME, found["names"])))


def _save_in_parentheses(passage: Passage, end: int) -> Throw | None:
    """`... and is poisoned (DC 13 Con negates)`. After a grapple, such a DC is that of the escape."""
    found = _ASIDE.search(passage.text, end, passage.span(end - 1)[1])
    if not found or (passage.text.endswith("grappled", 0, end) and found["close"] == ")"):
        return None
    return Throw(*found.span(), int(found["dc"]), SAVE_SPELLINGS[found["ability"]], other="")


def _companions(passage: Passage, found: re.Match[str]) -> tuple[str, list[str]]:
    """One of the conditions found, and those that last as long as it: `While grappled, it is restrained`."""
    names = _names(found)
    if "grappled" in names and (held := _WITH_GRAPPLE.match(passage.text, found.end())):
        return "grappled", _names(held)
    if meanwhile := _MEANWHILE.match(passage.text, passage.span(found.end() - 1)[1]):
        partner = meanwhile["state"] or _STATES[meanwhile["noun"]]
        if partner in names and not re.match(r"(?: conditions?)? (?:if|unless|or)\b", passage.after(meanwhile.end())):
            return partner, _names(meanwhile)
    return "", []


def _gate_notes(gate: re.Match[str] | None) -> tuple[str, ...]:
    if gate and gate["size"]:
        size = gate["size"].split()[0].replace("medium", "med").replace("med", "medium")
        return (f"The target is taken to be {size.title()} or smaller.",)
    if gate and gate["non"]:
        return (f"The target is taken not to be {gate['non']}.",)
    if gate and gate["but"]:
        return (f"The target is taken not to be {gate['but']}.",)
    return ()
