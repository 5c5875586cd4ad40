"""What a fight between two sides needs to know of a combatant, and of an action."""

from msgspec import Struct
from msgspec.structs import replace

from hitmath.model.attack import GAINS, Attack, Turn
from hitmath.model.effect import ACTIVE
from hitmath.rules import dying
from hitmath.rules.conditions import CONCENTRATING, DEAD, PETRIFIED, SWALLOWED, ZERO_HP
from hitmath.rules.damage.facts import facts_of, reach_of
from hitmath.rules.editions import Ruleset
from hitmath.rules.grants import has_grant
from hitmath.rules.guard import Guard
from hitmath.rules.hindrances import ONE_ACTION
from hitmath.rules.scene import Scene
from hitmath.rules.sheet import Sheet
from hitmath.rules.status import EMPTIED, Lasting, Status
from hitmath.text.notation.defenses import parse_grants
from hitmath.text.notation.modifiers import OVER_TIME


class Look(Struct, frozen=True, cache_hash=True):
    """What others can see of a combatant."""

    states: frozenset[str]
    acts: bool
    standing: bool
    """It has hit points, and is awake for all that its wounds go."""
    rising: bool
    """It is down, but will get up unless that is stopped."""
    fallen: bool
    """It has no hit points left, or its wounds have knocked it out."""
    dead: bool
    stopped: bool
    heals: bool
    lulled: bool
    """It is out of the fight until it is hurt."""

    @property
    def fights_on(self) -> bool:
        return self.standing or self.rising

    @property
    def has_total_cover(self) -> bool:
        return SWALLOWED in self.states

    @property
    def is_stone(self) -> bool:
        return PETRIFIED in self.states and not self.dead


_LIMITS = {
    field: getattr(Lasting(""), field)
    for field in ("grants", "by", "held", "clock", "turns", "ends", "save", "source", "level")
}
"""Those that no attack on its bearer has a say in."""


def look_of(sheet: Sheet, status: Status) -> Look:
    guard = sheet.guard(status)
    fallen = status.has_fallen
    knocked_out = status.depth not in EMPTIED and guard.has("regeneration")
    recovers = knocked_out or (dying.comes_back(sheet.rules, guard) and not status.stopped)
    acts = Scene(sheet.rules, {0: sheet}, {0: status}).can_act(0)
    return Look(
        states=guard.states,
        acts=acts,
        standing=not fallen,
        rising=fallen and recovers and not status.dead,
        fallen=fallen,
        dead=status.dead,
        stopped=status.stopped,
        heals=not guard.has("no healing"),
        lulled=not (acts or fallen) and any(effect.fragile for effect in status.effects),
    )


def regained_each_turn(sheet: Sheet, status: Status) -> int:
    """What damage of the right kind can stop."""
    return sheet.guard(status).amount("regeneration")


def has_one_action(guard: Guard) -> bool:
    """Whether it must choose between its action and its bonus action."""
    return guard.has(ONE_ACTION)


def is_concentrating(states: frozenset[str]) -> bool:
    return CONCENTRATING in states


def only_hurts_later(rules: Ruleset, effect: Lasting) -> bool:
    """Whether it is nothing but damage in its bearer's own turns, so that no attack is any different for it."""
    if not effect.grants or effect.name in rules.conditions or replace(effect, **_LIMITS) != Lasting(effect.name):
        return False
    return all(defense.kind in OVER_TIME for defense in parse_grants(effect.grants, rules.words))


def as_target(status: Status) -> Status:
    """Without what only its own turns read: the death saves that it has made, and what waits to recharge."""
    return replace(status, successes=0, spent=tuple([use for use in status.spent if not use.recharge]))


def as_itself(sheet: Sheet, status: Status, before: Status) -> Status:
    """What became of a target, with what `as_target` took from it as it was before."""
    waiting = [use for use in before.spent if use.recharge]
    status = replace(status, spent=tuple(sorted([*status.spent, *waiting], key=lambda use: use.name)))
    return dying.judged(sheet, replace(status, successes=before.successes)) if before.successes else status


def needs_concentration(attack: Attack) -> bool:
    return any(effect.lasts.concentration for effect in attack.effects)


def marks(rules: Ruleset, attack: Attack) -> bool:
    """Whether it only adds to its maker's later hits, and so goes where those will."""
    is_sure = attack.to_hit is None and not attack.damage
    return is_sure and any(has_grant(rules, effect, "marked") for effect in attack.always)


def is_melee(rules: Ruleset, attack: Attack) -> bool:
    return reach_of(facts_of(rules, attack)) == "melee" and not attack.helps


def slays(attack: Attack) -> bool:
    return any(effect.name in (DEAD, ZERO_HP) for effect in attack.effects)


def restores(attack: Attack) -> bool:
    """Whether it gives hit points of any kind."""
    return bool(attack.raises_max_hp) or any(damage.when in GAINS for damage in attack.damage)


def heals(attack: Attack) -> bool:
    return any(damage.when == "heal" for damage in attack.damage)


def with_any_slot(turn: Turn, target: Guard) -> Turn:
    """What a spell does to one target, without what only tells its slots apart."""
    first, *rest = attacks = turn.attacks
    if not takes_a_slot(first) or any(map(takes_a_slot, rest)):
        return turn
    if target.has("spell immunity") or any(attack.dispel is not None for attack in attacks):
        return turn
    return Turn(tuple([replace(one, level=0) for one in (replace(first, cost=None), *rest)]))


def at_any_level(states: frozenset[str]) -> set[str]:
    """Without the numerals that tell the slots of an active spell apart."""
    return {"".join(state.partition(ACTIVE)[:2]) for state in states}


def takes_a_slot(attack: Attack) -> bool:
    """SRD: in effect, one spell a turn may."""
    return attack.cost is not None and attack.cost.pool.startswith("slot ")


def takes_newcomers(attack: Attack) -> bool:
    """Whether it is for those who are not yet in a spell's area."""
    return any(effect.name in attack.unless for effect in attack.always)


def holds_its_own(status: Status) -> bool:
    """Whether an effect on it needs concentration, which may be its own."""
    return any(effect.held for effect in status.effects)


def makes_attacks(turn: Turn) -> bool:
    """Whether it is an Attack action or a Multiattack, and no mere spell."""
    return any(attack.to_hit is not None and "spell" not in attack.tags for attack in turn.attacks)
