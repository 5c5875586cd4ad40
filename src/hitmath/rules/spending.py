"""What an action pays: uses, recharges and pools, for a line and for each of its clauses."""

from collections.abc import Mapping, Sequence
from typing import Literal

from hitmath.errors import quote
from hitmath.model.attack import INSTEAD, Attack, Cost
from hitmath.rules.conditions import BLOODIED, OF_THE_ATTACKER, OF_THE_TARGET
from hitmath.rules.damage.shape import BEST_OF, Landing, lands
from hitmath.rules.guard import Guard
from hitmath.rules.lines import CONDITIONAL, STANDING_IN, Line
from hitmath.rules.scene import Scene
from hitmath.rules.status import Use
from hitmath.rules.wounds import attacks_bloodied

_SNEAKY = "sneak attack"
EDGES = ("advantage", "disadvantage")
_BACK: dict[str, Literal["turn", "short", "long"]] = {"each turn": "turn", "short rest": "short", "": "long"}


def size_of(guard: Guard, pool: str) -> int | None:
    """None if the creature has no such pool, which is then not counted. A caster has none of a slot that it lacks."""
    if pool not in guard.pools:
        return 0 if pool.startswith("slot ") and "slot 1" in guard.pools else None
    return guard.pools[pool][0]


def pools_left(scene: Scene, who: int) -> dict[str, tuple[int, int]]:
    """What is left of each pool, and its size."""
    status = scene.statuses[who]
    return {
        pool: (max(size - status.used(pool), 0), size) for pool, (size, _) in scene.guard(who).pools.items() if size
    }


def can_pay(scene: Scene, who: int, cost: Cost | None) -> bool:
    if not cost or (size := size_of(scene.guard(who), cost.pool)) is None:
        return True
    return size >= cost.amount and not scene.has_spent(who, cost.pool, size - cost.amount + 1)


def eats_into(scene: Scene, who: int, cost: Cost, kept: Mapping[str, float]) -> bool:
    """Whether paying would leave less than the share of its pool that is kept, for what brings that pool back."""
    size, back = scene.guard(who).pools.get(cost.pool, (0, ""))
    reserve = int(size * kept.get(_BACK[back], 0))
    return reserve > 0 and not can_pay(scene, who, Cost(cost.pool, cost.amount + reserve))


def pay(scene: Scene, who: int, cost: Cost | None) -> None:
    if cost and size_of(scene.guard(who), cost.pool) is None:
        scene.assume(f"With no pool of {quote(cost.pool)} among the defenses of its maker, that cost is not counted.")
    elif cost and can_pay(scene, who, cost):
        scene.spend(who, Use(cost.pool, cost.amount, _BACK[scene.guard(who).pools[cost.pool][1]]))


def is_spent(scene: Scene, who: int, line: Line) -> bool:
    attack = line.attack
    if not line.name or _is_paid_for(scene, who, line):
        return False
    used_up = attack.uses is not None and scene.has_spent(who, line.name, attack.uses)
    waiting = attack.recharge is not None and scene.statuses[who].used(_recharge_name(line)) > 0
    return used_up or waiting or not can_pay(scene, who, attack.cost) or is_full(scene, who, attack)


def is_full(scene: Scene, who: int, attack: Attack) -> bool:
    return attack.room is not None and scene.has_inside(who, attack.room)


def all_spent(scene: Scene, who: int, lines: Sequence[Line]) -> bool:
    """Whether nothing is left of an action."""
    return all(is_spent(scene, who, line) or line.attack.flags & (CONDITIONAL - STANDING_IN) for line in lines)


def pay_for(scene: Scene, who: int, line: Line) -> None:
    attack = line.attack
    if line.name and not _is_paid_for(scene, who, line) and not is_spent(scene, who, line):
        if attack.uses:
            scene.spend(who, Use(line.name))
        if attack.recharge:
            scene.spend(who, Use(_recharge_name(line), back="short", recharge=attack.recharge))
        pay(scene, who, attack.cost)
    if line.name and line.one_of > 1:
        scene.update(who, this_turn=tuple(sorted((*scene.statuses[who].this_turn, line.name))))


def _recharge_name(line: Line) -> str:
    return f"{line.name} (recharge)" if line.attack.uses else line.name


def _is_paid_for(scene: Scene, who: int, line: Line) -> bool:
    return scene.statuses[who].this_turn.count(line.name) % line.one_of > 0


def _once(scene: Scene, line: Line) -> Sequence[tuple[int, str]]:
    if scene.rules.sneak_attack == "once a turn":
        return line.once
    return [(place, name) for place, name in line.once if not _is_sneaky(line, place)]


def _is_sneaky(line: Line, place: int) -> bool:
    return place != BEST_OF and line.attack.damage[place].when == _SNEAKY


def states_to_ask(own: Guard, theirs: Guard) -> frozenset[str]:
    return (own.states - OF_THE_TARGET) | (theirs.states - OF_THE_ATTACKER)


def weighs_its_roll(attack: Attack) -> bool:
    """Whether advantage or disadvantage has a say in its damage or its effects."""
    if any(effect.needs_advantage for effect in attack.effects):
        return True
    return any(damage.only_if in EDGES or damage.when == _SNEAKY for damage in attack.damage)


def left_out(scene: Scene, who: int, line: Line, states: frozenset[str], unsuited: set[int]) -> frozenset[int]:
    """The places of the clauses that do not count now. `states` hold any of `EDGES` that the roll had."""
    status = scene.statuses[who]
    gone = unsuited | {place for place, name in _once(scene, line) if name in status.this_turn}
    if "disadvantage" in states:  # SRD 5.1 and 5.2: no Sneak Attack comes of such a roll, even with an ally near.
        gone.update([place for place, _ in _once(scene, line) if _is_sneaky(line, place)])
    gone.update([place for place, name, uses in line.limited if uses and scene.has_spent(who, name, uses)])
    if line.limited and any(place not in gone and _is_sneaky(line, place) for place, _ in line.once):
        states |= {_SNEAKY}
    chosen = False
    for place, damage in enumerate(line.attack.damage if line.limited else ()):
        chosen = chosen and damage.fallback
        if damage.when == INSTEAD:  # It never lands as a clause of its own.
            gone.add(place)
        if damage.only_if and damage.only_if not in states and not chosen:
            if damage.only_if not in (*EDGES, _SNEAKY) and place not in gone:
                scene.assume(lacking_state(damage.only_if))
            gone.add(place)
        if chosen or not can_pay(scene, who, damage.cost):
            gone.add(place)
        chosen = chosen or place not in gone
    return frozenset(gone)


def in_place_of_main(scene: Scene, who: int, attack: Attack, known: bool) -> int | None:
    """The place of the first `instead` whose state its maker has."""
    for place, damage in enumerate(attack.damage):
        if damage.when != INSTEAD:
            continue
        if known and damage.only_if in scene.guard(who).states:
            return place
        if damage.only_if != BLOODIED:
            scene.assume(lacking_state(damage.only_if))
        elif attacks_bloodied(scene, who, known):
            return place
    return None


def lacking_state(state: str) -> str:
    return f"What needs the state {quote(state)} is left out while that is not set."


def use_up(scene: Scene, who: int, line: Line, landing: Landing) -> None:
    """Pay for the clauses that land."""
    attack, this_turn = line.attack, scene.statuses[who].this_turn
    hit = landing.outcome != "miss" and not attack.save
    used = [name for place, name in _once(scene, line) if (hit if place == BEST_OF else lands(attack, place, landing))]
    if new := set(used).difference(this_turn):
        scene.update(who, this_turn=tuple(sorted((*this_turn, *new))))
    for place, name, uses in line.limited:
        if lands(attack, place, landing):
            if uses:
                scene.spend(who, Use(name))
            pay(scene, who, attack.damage[place].cost)
