"""Sentences for what happens in a fight besides hits."""

from collections.abc import Mapping

from hitmath.errors import listed
from hitmath.rules.body import Body
from hitmath.rules.conditions import EXHAUSTION, HELD_FAST, is_adjective
from hitmath.rules.editions import Ruleset
from hitmath.rules.effects import VEX
from hitmath.rules.scene import Event
from hitmath.rules.status import Lasting, Life

_DEATHS = {
    "regeneration": "{} starts its turn at 0 HP without regenerating, and dies.",
    EXHAUSTION: "{} dies of exhaustion.",
}
_SENTENCES = {
    "immune": "{who} is immune, and is not {name}.",
    "stands": "{who} stands up.",
    "no regeneration": "{who} does not regenerate this turn.",
    "spoils": "{who} gains temporary hit points for the kill, unless it has more.",
    "leeches": "{who} regains hit points in turn.",
    "barred": "{who} gains nothing: it has {name}.",
    "spent": "{name} is spent, and is left out.",
    "full": "{who} has no room for another, so {name} is left out.",
    "stays": "One source of {name} ends on {who}, and another goes on.",
}


def describe_event(rules: Ruleset, event: Event, names: Mapping[int, str]) -> str:
    """Nothing, if it is not worth a sentence."""
    who, name, effect = names.get(event.who, ""), event.name, event.effect
    if not who:
        return ""
    if name == VEX:
        against = names.get(effect.by or 0) if effect and event.kind == "begins" else None
        return f"{who} has advantage on its next attack roll against {against}." if against else ""
    describes = is_adjective(rules.conditions, name)
    if event.kind == "begins" and effect:
        until = ending(effect, names)
        return f"{who} {'is' if describes else 'has'} {name}{f', {until}' if until else ''}."
    if event.kind == "ends":
        return f"{who} is no longer {name}." if describes else f"{name[0].upper()}{name[1:]} ends on {who}."
    if event.kind == "dies":
        return _DEATHS[name].format(who)
    return _SENTENCES[event.kind].format(who=who, name=name)


def ending(effect: Lasting, names: Mapping[int, str]) -> str:
    """How long an effect lasts, or nothing if it lasts until someone ends it."""
    limits = []
    if effect.held:
        limits.append(f"while {names.get(effect.by or 0, 'its caster')} concentrates")
    if effect.is_inside or effect.tethered:
        limits.append(f"until {names.get(effect.by or 0, 'its source' if effect.tethered else 'its captor')} drops")
    elif effect.gripped:
        holds = any(state in f"{effect.name} {effect.grants}" for state in HELD_FAST)
        whose = names.get(effect.by or 0, "its captor" if holds else "its source")
        limits.append(f"until {whose} {'lets go or drops' if holds else 'drops or is incapacitated'}")
    if effect.fragile:
        limits.append("until it takes damage")
    if effect.peaceful:
        limits.append("until it attacks")
    if effect.buoyed:
        limits.append("while its temporary HP last")
    if effect.curable:
        limits.append("until it is healed")
    if effect.one_roll:
        limits.append("for one roll")
    if effect.save:
        limits.append(f"until it makes a {effect.save} save")
    if effect.turns is not None:
        limits.append(_time_left(effect.turns, effect.ends, names.get(effect.clock or 0), at_most=bool(limits)))
    return ", ".join(limits)


def _time_left(turns: int, ends: bool, clock: str | None, at_most: bool) -> str:
    if turns > 1 or not clock:
        return f"for {'at most ' if at_most else ''}{turns:,} more round{'' if turns == 1 else 's'}"
    return f"until {clock}'s {'next ' if turns else ''}turn{' ends' if ends else ''}"


def describe_regained(name: str, before: Body, after: Body, now: str) -> str:
    mended = {"HP": after.hp - before.hp, "nonlethal damage": before.nonlethal - after.nonlethal}
    healed = [f"{amount} {what}" for what, amount in mended.items() if amount]
    return f"{name} heals {listed(healed)} as its turn starts, and is at {now}." if healed else ""


def describe_standing(body: Body, max_hp: int, life: Life) -> str:
    """`12/22 HP + 5 temporary, dying`."""
    text = f"{body.hp}/{max_hp} HP"
    if body.temp_hp:
        text += f" + {body.temp_hp} temporary"
    if body.nonlethal:
        text += f", {body.nonlethal} nonlethal damage"
    return text if life == "up" else f"{text}, {life}"
