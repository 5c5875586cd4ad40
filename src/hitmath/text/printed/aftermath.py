"""What an action adds to its conditions: on a badly failed save, on dropping its target, or while they last."""

import re
from collections.abc import Callable
from functools import partial

from msgspec.structs import replace

from hitmath.model.attack import Attack, Damage
from hitmath.model.dice import add, has_dice, terms
from hitmath.model.effect import Duration, Effect
from hitmath.text.printed.wording import pattern

_CONDITION = r"(?P<name>unconscious|paralyzed|stunned|incapacitated|petrified|blinded|prone)"
_BADLY = pattern(rf"""
    ~?(?: if~(?:the~sav(?:e|ing~throw)~fails|(?:the~target|it)~fails~the~sav(?:e|ing~throw))~by
        ~(?P<by>[1-9]\d?)~or~more,
        | failure~by~(?P<by_>[1-9]\d?)~or~more: | if~its~saving~throw~result~is~(?P<result>\d\d?)~or~lower, )
    (?:~the~target~(?:is~instead~poisoned|has~the~poisoned~condition)
        ~for~(?P<count>[1-9]\d?)~(?P<rolled>\([\dd]+\)~)?(?P<unit>minute|hour)s?(?:~and|\.))?
    (?P<poison>~while~poisoned,)?
    (?:~(?:it|the~(?:poisoned~)?(?:target|creature))~(?:also~)?(?:is|falls|has~the)(?:~also)?)?
    ~{_CONDITION}(?:~condition)?
    (?P<same>~while~poisoned~in~this~way|~for~the~same~duration)?
    (?P<wakes>(?:,~or~until~it|\.~the~target~wakes~up~if~it|,~which~ends~early~if~the~target)~takes~(?:any~)?damage
        (?P<shaken>~or~[\w~]{{1,50}}~an~action~to~(?:shake|wake)[\w~]{{1,20}})?)?
    (?:\.|$)""")
_DROPS = pattern(r"""
    ~?(?: if~(?:the~(?P<type>\w+)|this)~damage~reduces~the~target~to~0~hit~points,~the~target
        | if~the~target~is~reduced~to~0~hit~points~by~this~attack,~the~target
        | a~creature~reduced~to~0~hit~points~by~[\w~]{1,40}? )
    ~(?:is|becomes)~stable(?:~but|,~and~it)~(?:has~the~)?poisoned(?:~condition)?
    ~for~(?P<count>[1-9]\d?)~(?P<unit>minute|hour)s?
    (?: ,~even~after~regaining~hit~points,~and~(?:is~)?paralyzed~while~poisoned~in~this~way
      | \.~while~(?:it~has~the~)?poisoned(?:~condition)?,~the~target~(?:also~)?has~the~paralyzed~condition )
    (?:\.|$)""")
_SLUGGISH = pattern(r"""
    ~?while~(?P<name>\w+)(?:~in~this~way)?,~the~(?:creature|target)~can~take~either~an~action~or~a~bonus~action
    ~on~its~turn,~not~both,~and~(?:it~)?can't~take~reactions(?:\.|$)""")
_FESTERS = pattern(r"""
    ~?(?:while~(?P<name>\w+)(?:~in~this~way)?|until~this~poison~ends),~the~target~can't~regain~hit~points(?:\.|$)""")
_FESTERS_AND = pattern(r"""
    (?P<rest>while~(?P<name>\w+)(?:~in~this~way)?,~the~target)~can't~regain~hit~points,?~and(?:~it)?(?=~takes)""")
_WEAKENS = pattern(r"""
    (?P<rest>the~target~is~(?P<name>\w+))~and~has~disadvantage~on~strength~checks~and~strength~saving~throws""")
_NUMBS = pattern(r"(?P<rest>the~(?P<name>\w+)~target~is~under~[\w'~]{1,40}~control)~and~can't~take~reactions")
_DAZES = pattern(r"""
    ~?while~(?P<name>\w+),~the~target~also~has~disadvantage~on~ability~checks~and~attack~rolls(?:\.|$)""")
_THRICE = pattern(r"""
    ~?if~[\w'~-]{1,50}~scores~a~critical~hit,~it~rolls~(?:the~)?damage~dice~three~times,?~instead~of~twice(?:\.|$)""")
_ROUNDS = {"minute": 10, "hour": 600}
_POISONED = "poisoned"


def without_aftermath(text: str) -> str:
    for wording in _WORDINGS:
        text = wording.sub(lambda found: found.groupdict().get("rest") or "", text, count=1)
    return text


def with_aftermath(attack: Attack, text: str) -> Attack | None:
    """`attack` was read from the text without it. None if the attack has no place for it."""
    changed: Attack | None = attack
    for wording, change in _WORDINGS.items():
        if changed and (found := wording.search(text)):
            changed = change(changed, found)
    return changed


def _granting(grants: str, attack: Attack, found: re.Match[str]) -> Attack | None:
    """The condition that the wording names grants this too."""
    name = (found["name"] or _POISONED).lower()

    def added(effects: tuple[Effect, ...]) -> tuple[Effect, ...]:
        return tuple(one.granting(grants) if one.name == name else one for one in effects)

    damage = tuple(replace(one, effects=added(one.effects)) for one in attack.damage)
    changed = replace(attack, damage=damage, always=added(attack.always), on_fail=added(attack.on_fail))
    return None if changed == attack else changed


def _time(found: re.Match[str]) -> Duration:
    return Duration(turns=int(found["count"]) * _ROUNDS[found["unit"].lower()])


def _on_a_bad_failure(attack: Attack, found: re.Match[str]) -> Attack | None:
    if len(attack.saves) != 1:
        return None
    rider = next((damage for damage in attack.damage if damage.save), None)
    usual, name = rider.effects if rider else attack.on_fail, found["name"].lower()
    by = int(found["by"] or found["by_"] or attack.saves[0].dc - int(found["result"]))
    is_timed = found["same"] or found["poison"] or found["count"]
    if by < 1 or (is_timed and (not usual or usual[0].lasts.save_ends)):
        return None
    as_usual = usual[0].lasts if is_timed else Duration()
    lasts = _time(found) if found["count"] else as_usual
    added = [Effect(_POISONED, lasts=lasts, failed_by=by)] if found["count"] else []
    # What comes of a poison goes by its name, so that immunity and cures meet it too.
    called, grants = (_POISONED, name) if usual and usual[0].name == _POISONED else (name, "")
    added.append(Effect(called, grants, replace(lasts, fragile=bool(found["wakes"])), failed_by=by))
    notes = ["Nobody is taken to shake the target awake."] if found["shaken"] else []
    notes += [f"Being {name} lasts for a rolled time, which is taken at its average."] if found["rolled"] else []
    attack = replace(attack, assumed=(*attack.assumed, *notes))
    if not rider:
        return replace(attack, on_fail=(*usual, *added))
    return replace(
        attack, damage=tuple(replace(one, effects=(*usual, *added)) if one is rider else one for one in attack.damage)
    )


def _on_dropping(attack: Attack, found: re.Match[str]) -> Attack | None:
    effect = Effect(_POISONED, "paralyzed", _time(found), at_zero=True)
    if not found["type"]:
        return replace(attack, always=(*attack.always, effect))
    kind = found["type"].lower()
    if not attack.damage or not (last := attack.damage[-1]).parts or last.parts[-1].types != (kind,):
        return None
    parts = (*last.parts[:-1], replace(last.parts[-1], effects=(*last.parts[-1].effects, effect)))
    note = f"If any of its {kind} damage gets through, that is taken to be what drops the target."
    return replace(attack, damage=(*attack.damage[:-1], replace(last, parts=parts)), assumed=(*attack.assumed, note))


def _thrice(attack: Attack, _: re.Match[str]) -> Attack | None:
    """A critical hit rolls its dice once more."""
    dice = [
        replace(part, amount=add(filter(has_dice, terms(part.amount)))) for part in attack.main if has_dice(part.amount)
    ]
    return replace(attack, damage=(*attack.damage, Damage(tuple(dice), "on crit"))) if dice else None


_WORDINGS: dict[re.Pattern[str], Callable[[Attack, re.Match[str]], Attack | None]] = {
    _BADLY: _on_a_bad_failure,
    _THRICE: _thrice,
    _DROPS: _on_dropping,
    _SLUGGISH: partial(_granting, "no reactions; one action"),
    _FESTERS: partial(_granting, "no healing"),
    _FESTERS_AND: partial(_granting, "no healing"),
    _NUMBS: partial(_granting, "no reactions"),
    _DAZES: partial(_granting, "disadvantage"),
    _WEAKENS: partial(_granting, "save disadvantage (str)"),
}
