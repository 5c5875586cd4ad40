"""Whom an action can be used on, and the limits on its use that are not played."""

import re

from msgspec.structs import replace

from hitmath.model.attack import Attack, Turn
from hitmath.model.effect import Effect
from hitmath.model.words import CREATURE_TYPES, INSIDE
from hitmath.text.printed.prose.durations import NAME
from hitmath.text.printed.riders import SIZE
from hitmath.text.printed.wording import one_of, pattern, plain_lines

_LONGEST = 1500
_OUTCOME = pattern(r"\b(?:hit|failure):|\bmust\b|\bdamage\b")
_ASIDE = pattern(r"~?\([^()]{0,200}\)")
_ONE = r"\b(?:one|each|every|any|an?)"
_BY = r"(?:~by~(?:the~)?[\w'-]+(?:(?:~(?!or\b)[\w'-]+){1,2}(?=,))?)"
_STATES = rf"{NAME}{_BY}?(?:(?:,|,?~or)~{NAME}{_BY}?){{0,5}}"
_NEEDS = pattern(rf"""
    \b(?:one|each)~(?:{SIZE}~)?{_STATES}(?=~(?:creature|target|humanoid))
    | (?<!no~)(?:\b(?:creatures?|target|humanoid)|\?) (?:~within~\d+~(?:feet|ft)\.?)?
      ~(?: that~(?:is~willing~or~that~)?(?:is|are|has~the)~{_STATES} | (?={NAME}~by~){_STATES} | it~is~grappling )""")
_TYPE = one_of(CREATURE_TYPES)
_TYPES = rf"{_TYPE}(?:~(?:or|and)~(?:an?~)?{_TYPE})?\b"
_AGAINST = pattern(rf"\b(?:one|each|every|any)~{_TYPES}(?!')")
_SPARES = pattern(rf"{_ONE}~non-?{_TYPES} | \b(?:that|and)~isn't~an?~{_TYPES}")
_SMALL = pattern(rf"{_ONE}~(?P<size>{SIZE})~(?:creature|target)")
_MAGIC = pattern(r"\bmagical(?:ly)?\b")
_AGAINST_MAGIC = pattern(r"saving~throw~(?:against~this~magic|or~be~magically)\b")
_HOLDS_ONE = pattern(r"""
    \bcan't~(?:\w+~){1,4}another~target | \bcan't~make~\w+~attacks~against~other | \bcan~\w+~only~the~grappled""")
_UNLIMITED = "Holding a target is taken not to limit its attacks."
KEEPS_HOLD = "It lets go of one target only once it takes hold of another."
_NOT_PLAYED = {
    pattern(rf"\bone~{NAME}~\w+~grappled~by\b"): "The target is taken to be grappled too.",
    pattern(r"\bcan't~make~\w+~attacks(?!~against) | \bprovided~that~it~has~no~creature~grappled"): _UNLIMITED,
    pattern(r"""
        \btarget~not~grappled~by | \bcondition~and~can't~be~targeted~by
        | \bcan't~make~both~attacks~against~the~same"""): (
        "All its attacks can fall on one target, though its stat block may send one elsewhere."
    ),
    pattern(r"\bwhile~(?:it~is~)?underwater\b"): "It is taken to be underwater.",
    pattern(r"\btransported~to~a~harmless~demiplane"): "The target can still be hurt while it is away.",
    pattern(r"\bcharmed\b[^.]{0,60}\b(?:obeys|is~under~[\w'~]{1,30}~control|acts~as~an~ally)"): (
        "A charmed target is not made to change sides."
    ),
    pattern(r"\bgains~no~benefit~from~finishing"): "What it does to the target's rests is left to the GM.",
    pattern(r"\bcan't~cast~spells~with~a~verbal"): "The target is not kept from casting spells.",
}


def with_aim_and_limits(turn: Turn, text: str) -> Turn:
    plain = _plain(text)
    return _limited(turn if turn.attacks[0].helps else _aimed(turn, plain), plain)


def with_limits(turn: Turn, text: str) -> Turn:
    return _limited(turn, _plain(text))


def states_needed(plain: str) -> tuple[str, ...]:
    return _named(_NEEDS, _aim(plain[:_LONGEST]), f"{NAME}|grappling")


def _aimed(turn: Turn, plain: str) -> Turn:
    """What is printed before the outcome binds the first line, and any that stands in for it."""
    aim, first = _aim(plain), turn.attacks[0]
    lines = [_bound(one, aim) if one is first or "otherwise" in one.flags else one for one in turn.attacks]
    if first.save and (_MAGIC.search(aim) or _AGAINST_MAGIC.search(plain)):
        lines[0] = replace(lines[0], tags=first.tags - {"nonmagical"} | {"magic"})
    small = _SMALL.search(aim)
    is_said = any("taken to fit" in note for note in first.assumed)
    notes = [f"The target is taken to be {small['size'].capitalize()}."] if small and not is_said else []
    return _assuming(Turn(tuple(lines)), notes)


def _limited(turn: Turn, plain: str) -> Turn:
    notes = [note for wording, note in _NOT_PLAYED.items() if wording.search(plain)]
    if _HOLDS_ONE.search(plain):
        turn, before = Turn(tuple(map(_holding_one, turn.attacks))), turn
        notes.append(_UNLIMITED if turn == before else KEEPS_HOLD)
    return _assuming(turn, notes)


def _holding_one(attack: Attack) -> Attack:
    def sole(effect: Effect) -> Effect:
        is_a_grip = effect.lasts.gripped and effect.name not in INSIDE
        return replace(effect, lasts=replace(effect.lasts, sole=True)) if is_a_grip else effect

    return replace(attack, always=tuple(map(sole, attack.always)))


def _aim(plain: str) -> str:
    return _OUTCOME.split(_ASIDE.sub("", plain), maxsplit=1)[0]


def _plain(text: str) -> str:
    return " ".join(plain_lines(text[:_LONGEST]))


def _bound(attack: Attack, aim: str) -> Attack:
    if attack.only_if:
        return attack
    spared = _named(_SPARES, aim.lower().replace("living creature", "non-undead"), _TYPE)
    return replace(
        attack,
        against=attack.against or _named(_AGAINST, aim, _TYPE),
        not_against=attack.not_against or spared,
    )


def _named(wording: re.Pattern[str], aim: str, word: str) -> tuple[str, ...]:
    found = wording.search(aim)
    names = re.findall(word, found[0].lower()) if found else []
    return tuple(dict.fromkeys(name.replace("grappling", "grappled") for name in names))


def _assuming(turn: Turn, notes: list[str]) -> Turn:
    first, *rest = turn.attacks
    return Turn((replace(first, assumed=tuple(dict.fromkeys((*first.assumed, *notes)))), *rest))
