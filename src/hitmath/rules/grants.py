"""What an effect grants, and what ties it to whoever brought it. Nothing here changes a scene."""

from collections.abc import Iterable

from hitmath.model.defense import Defense
from hitmath.model.effect import Effect
from hitmath.rules.editions import Ruleset
from hitmath.rules.scene import NewsKind, Scene
from hitmath.rules.status import Lasting
from hitmath.text.notation.defenses import parse_grants


def granted(rules: Ruleset, effect: Lasting | Effect, kind: str) -> list[Defense]:
    return [one for one in parse_grants(effect.grants, rules.words) if one.kind == kind] if effect.grants else []


def has_grant(rules: Ruleset, effect: Lasting | Effect, kind: str) -> bool:
    return bool(granted(rules, effect, kind))


def names_of(rules: Ruleset, effect: Lasting | Effect) -> list[str]:
    """Its own, and those of the conditions that it grants."""
    return [effect.name, *[defense.name for defense in granted(rules, effect, "condition")]]


def is_mark_of(scene: Scene, attacker: int, victim: int, mark: Defense) -> bool:
    """A mark that the victim was simply given is on its own account, and counts for whoever attacks it."""
    named = [one for one in scene.statuses[victim].effects if one.name == mark.granted and one.by in (attacker, victim)]
    return any(defense.damage == mark.damage for one in named for defense in granted(scene.rules, one, mark.kind))


def needs_its_source(rules: Ruleset, effect: Lasting | Effect) -> bool:
    return any(has_grant(rules, effect, kind) for kind in ("marked", "revealed", "shares damage"))


def is_bound(rules: Ruleset, states: Iterable[str]) -> bool:
    """Whether it matters to the aim of a creature in these states who brought them."""
    return any(rules.conditions[name].binds for name in states if name in rules.conditions)


def binds(rules: Ruleset, effect: Lasting | Effect) -> bool:
    return is_bound(rules, names_of(rules, effect))


def hurts_on_their_turn(rules: Ruleset, effect: Lasting) -> bool:
    """Whether it deals damage on the turns of whoever brought it."""
    return any(one.on_your_turn for one in granted(rules, effect, "ongoing"))


def waits_on(rules: Ruleset, effect: Lasting, kind: NewsKind) -> int | None:
    """Whose news of this kind it answers, if anyone's."""
    if kind == "turn starts":
        return effect.clock
    if kind == "turn ends":
        return effect.clock if effect.turns == 0 else None
    if kind == "falls":
        return effect.by if effect.tethered or effect.is_inside or has_grant(rules, effect, "shares damage") else None
    if kind == "moves on":
        return effect.by if effect.sole else None
    if kind == "lets go":
        return effect.by if effect.gripped and not effect.is_inside else None
    if kind == "regurgitates":
        return effect.by if has_grant(rules, effect, "regurgitated at") else None
    return effect.by if effect.held else None


def heard_from(rules: Ruleset, effect: Lasting, kind: NewsKind) -> list[int]:
    """All whose news of this kind does anything to it."""
    hurts = kind == "turn starts" and hurts_on_their_turn(rules, effect)
    return [who for who in (waits_on(rules, effect, kind), effect.by if hurts else None) if who is not None]
