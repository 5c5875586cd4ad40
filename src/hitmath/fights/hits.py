"""The action `hit`: one attack or a whole turn, on each of its targets or split among them."""

from collections.abc import Collection
from typing import TypeVar

from msgspec.structs import replace

from hitmath.errors import HitmathError, LimitError, listed, quote
from hitmath.fights import names
from hitmath.fights.actions import AmendAction, HitAction
from hitmath.fights.attacks import Deed, deed_for, legendary_twin
from hitmath.fights.errors import MootError
from hitmath.fights.prompts import require_answers
from hitmath.fights.state import Combatant, Prompt, Struck
from hitmath.fights.table import FightTable, full_names, named
from hitmath.model.arguments import plain_names
from hitmath.rules import hindrances, spending, turn
from hitmath.rules.conditions import OF_THE_ATTACKER
from hitmath.rules.status import NOBODY
from hitmath.rules.targets import too_many
from hitmath.rules.trials import LIFE_OR_DEATH
from hitmath.run.table.action import check_reactions, check_rulings, check_size, finish
from hitmath.run.table.scene import Rulings

_Ruled = TypeVar("_Ruled", HitAction, AmendAction)
_BEFORE_A_HIT = (*LIFE_OR_DEATH, "death-save", "stabilize", "rage")
BY_TARGET = ("saves", "reactions", "overrule")
_SHOWN = 200


def hit(table: FightTable, action: HitAction) -> HitAction:
    deed = deed_for(table, action)
    attacker = deed.attacker
    who = attacker.id if attacker else table.clock.turn or NOBODY
    chosen, bursts = _chosen(table, action, deed, who), _bursts(deed)
    if len(chosen) > 1 and not table.replaying:
        action = replace(action, split=_has_darts(deed) or (action.split and not bursts))
    order = [one for name in action.targets for one in table.select([name])] if action.split else []
    order = order or chosen
    action = replace(with_full_names(action, chosen), targets=full_names(order), by=attacker and attacker.name)
    written = " ".join(deed.written.split())
    written = written if len(written) <= _SHOWN else f"{written[:_SHOWN]}..."
    what = "Help" if all(attack.helps for attack in deed.turn.attacks) else "Hit"
    table.text = f"{what}{f' by {deed.by}' if deed.by else ''} on {named(chosen)}: {written}"
    if what == "Help" and deed.by == named(chosen):
        table.text = f"{deed.by}: {written}"
    _require_answers(table, chosen, attacker)
    targets = [table[one.id] for one in chosen]
    targets = targets if _any_says(deed, "revives") else table.living(targets)
    forced, free = _permission(table, action, deed, who, targets)
    _check_source(table, deed, who, targets)
    sheets = dict(table.sheets)
    for one in targets:
        table.drop_prompts(one.id, "offer")
        _take_rulings(table, action, deed, one)
    victims = _victims(deed, order, table.guard(who).states) if action.split else _everyone(targets, bursts)
    table.cup.split = action.split or bursts
    check_size(deed.turn, 1 if action.split else len(targets))
    steps = turn.acting(who, deed.turn.attacks, deed.lines, victims, attacker is not None, forced, free)
    if not action.force and not table.replaying:
        _check_reach(steps)
    _play(table, steps, targets)
    if who in table and table[who].id not in [one.id for one in targets] and _gains_itself(deed):
        _report(table, table[who])
    table.sheets = sheets  # What the GM overruled is back.
    _note_unsplit(table, action, deed)
    if legendary := legendary_twin(table, deed):
        table.say(f"That spends no legendary action. To spend one, make {quote(legendary)}.")
    return action


def _any_says(deed: Deed, flag: str) -> bool:
    return any(flag in attack.flags for attack in deed.turn.attacks)


def _has_darts(deed: Deed) -> bool:
    """SRD: a spell's darts, rays and beams are shared among its targets. An area in the same turn needs them all."""
    attacks = deed.turn.attacks
    has_darts = any(one.count > 1 and one.level is not None for one in attacks)
    return has_darts and all((one.targets or 1) == 1 for one in attacks)


def _bursts(deed: Deed) -> bool:
    """Whether it is a spell with one attack roll, and then an area around that target."""
    first, *others = deed.turn.attacks
    areas = [one for one in others if "likewise" in one.flags and one.to_hit is None and (one.targets or 1) > 1]
    return bool(areas) and first.level is not None and first.to_hit is not None and first.count == 1


def _everyone(targets: list[Combatant], bursts: bool) -> list[tuple[int, ...]]:
    ids = tuple(one.id for one in targets)
    return [ids[:1], ids] if bursts else [ids]


def _gains_itself(deed: Deed) -> bool:
    """An effect that its maker takes is told as an event, and needs no result."""
    return any("self" in attack.flags and (attack.damage or attack.raises_max_hp) for attack in deed.turn.attacks)


def _chosen(table: FightTable, action: HitAction, deed: Deed, who: int) -> list[Combatant]:
    """An action that is all `self` needs no target. For one that revives, a group includes its dead."""
    if who == NOBODY and _any_says(deed, "self"):
        raise HitmathError('That lands on whoever makes it. Name that one with "by".')
    chosen = action.targets and names.select(table.everyone(), action.targets, _any_says(deed, "revives"))
    if not all("self" in attack.flags for attack in deed.turn.attacks):
        return chosen or table.select(action.targets)
    if others := [one for one in chosen or () if one.id != who]:
        table.say(f"That lands on {table[who].name}, who makes it, and not on {named(others)}.")
    return [table[who]]


def with_full_names(action: _Ruled, targets: Collection[Combatant]) -> _Ruled:
    return replace(action, **{name: names.by_name(targets, getattr(action, name), "in this hit") for name in BY_TARGET})


def _require_answers(table: FightTable, chosen: list[Combatant], attacker: Combatant | None) -> None:
    involved = [*chosen, attacker] if attacker else chosen
    holders = {effect.by for one in involved for effect in one.status.effects if effect.held}
    require_answers(table, [one for one in table.everyone() if one.id in holders], ["concentration"])
    require_answers(table, chosen, _BEFORE_A_HIT)


def _permission(
    table: FightTable, action: HitAction, deed: Deed, who: int, targets: list[Combatant]
) -> tuple[bool, bool]:
    """Whether it has to be forced on an attacker who cannot act, and whether on an action that is spent."""
    is_last_act = "on death" in deed.turn.attacks[0].flags
    idle = turn.why_idle(table, who) if deed.attacker and not is_last_act else ""
    bars = [hindrances.why_barred(table, who, attack) for attack in deed.turn.attacks] if deed.attacker else [""]
    kept = _kept_from(table, deed, who, targets) if deed.attacker else [""]
    spent = spending.all_spent(table, who, deed.lines)
    if idle and not action.force:
        raise MootError(f"{deed.by} is {idle}, and cannot act.", "To act all the same, use force.")
    for whys in (bars, kept):
        if all(whys) and not action.force:
            raise MootError(f"{deed.by} {whys[0]}.", "To act all the same, use force.")
    if spent and not action.force:
        raise MootError(_why_spent(table, deed, who), "To make it all the same, use force.")
    return bool(idle) or all(bars) or (action.force and any(kept)), spent


def _kept_from(table: FightTable, deed: Deed, who: int, targets: list[Combatant]) -> list[str]:
    """For each line and target, why its maker cannot aim the one at the other, if it cannot."""
    aimed = [attack for attack in deed.turn.attacks if "self" not in attack.flags] or deed.turn.attacks
    return [hindrances.why_not_at(table, who, attack, one.id) for attack in aimed for one in targets]


def _why_spent(table: FightTable, deed: Deed, who: int) -> str:
    cost = deed.lines[0].attack.cost
    if spending.is_full(table, who, deed.lines[0].attack):
        return f"{table[who].name} cannot do that with a full stomach."
    if not cost or spending.can_pay(table, who, cost):
        used = listed([line.name for line in deed.lines if line.name])
        back = "has not recharged" if any(line.attack.recharge for line in deed.lines) else "has no uses left"
        return f"{used} {back}."
    left = {pool: amount for pool, (amount, _) in spending.pools_left(table, who).items()}
    if not cost.pool.startswith("slot "):
        return f"That {cost}, and {table[who].name} has {left[cost.pool]} left."
    levels = [pool.removeprefix("slot ") for pool, amount in left.items() if pool.startswith("slot ") and amount]
    level = cost.pool.removeprefix("slot ")
    higher = [other for other in levels if other > level and deed.lines[0].attack.level]
    others = f" It still has level {listed(levels)}." if levels else ""
    way = f' To cast it higher, add "level {higher[0]}".' if higher else ""
    return f"{table[who].name} has no slot of level {level} left.{others}{way}"


def _check_source(table: FightTable, deed: Deed, who: int, targets: list[Combatant]) -> None:
    for effect in (effect for attack in deed.turn.attacks for effect in attack.effects):
        table.require_source(effect, who, targets)
        if effect.lasts.concentration:  # Or the save for its last spell would decide this one.
            require_answers(table, [table[who]], ["concentration"])


def _take_rulings(table: FightTable, action: HitAction, deed: Deed, one: Combatant) -> None:
    """After an amendment, a reaction or a defense that is no longer there is passed over."""
    reactions = plain_names("reactions", action.reactions.get(one.name, ()))
    table.rulings[one.id] = Rulings(action.outcome, action.saves.get(one.name, action.saved), action.d20, reactions)
    check_rulings(table, deed.turn, one.id)
    try:
        if overrule := tuple(action.overrule.get(one.name, ())):
            table.sheets[one.id] = table.sheets[one.id].overruling(overrule, one.status)
        check_reactions(table, one.id, one.name)
    except HitmathError as error:
        if not table.replaying or table.amending:
            raise _about(one.name, error) from None


def _victims(deed: Deed, order: list[Combatant], states: frozenset[str]) -> list[tuple[int, ...]]:
    """A line that stands in for another has that one's targets, and one that its maker cannot make uses none up."""
    places: list[int] = []
    start = count = 0
    for attack in deed.turn.attacks:
        if attack.takes_a_target:
            start = start if "otherwise" in attack.flags else count
            places += range(start, start + attack.count)
            if attack.only_if in states or attack.only_if not in OF_THE_ATTACKER:
                count = max(count, start + attack.count)
        states |= {effect.name for effect in attack.effects if "self" in attack.flags}
    if len(order) > (count := count or 1):
        raise HitmathError(
            f"That is {len(order)} targets for {count} attack{'s' if count > 1 else ''} to be split among."
        )
    return [(order[min(place, len(order) - 1)].id,) for place in places or [0]]


def _check_reach(steps: list[turn.Step]) -> None:
    for phase in [step.phase for step in steps]:
        if isinstance(phase, turn.Swing) and (why := too_many(phase.line.attack, phase.victims)):
            raise MootError(why, "To make it on all of them, use force.")


def _play(table: FightTable, steps: list[turn.Step], targets: list[Combatant]) -> None:
    try:
        table.play(steps)
    except HitmathError as error:
        raise _about(table[table.current.victim].name, error) if table.current else error from None
    for one in targets:
        try:
            finish(table, one.id)
        except HitmathError as error:
            raise _about(one.name, error) from None
        _report(table, one)
        if not table.clock.round:  # A reaction is counted only once there are turns to bring it back.
            turn.regain_reaction(table, one.id)


def _about(name: str, error: HitmathError) -> HitmathError:
    kind = LimitError if isinstance(error, LimitError) else HitmathError
    return error if error.message.startswith(name) else kind(f"{name}: {error.message}", error.field)


def _report(table: FightTable, one: Combatant) -> None:
    """Keep what it took, and offer each reaction against the first attack that it could have changed."""
    own = [landed for landed in table.landed if landed.number and landed.victim == one.id]
    answers = [landed.result for landed in table.landed if landed.result and landed.answering == one.id]
    if own:
        results = [landed.result for landed in own if landed.result]
        table.hits.append(Struck(id=one.id, name=one.name, hits=results, retaliation=answers))
    first = {name: landed.number for landed in reversed(own) for name in landed.offers}
    for name, number in first.items():
        attack = number if len(own) > 1 else None
        table.ask(one.id, Prompt(kind="offer", entry=table.number, name=name, attack=attack))


def _note_unsplit(table: FightTable, action: HitAction, deed: Deed) -> None:
    rolled = sum(attack.count for attack in deed.turn.attacks if attack.to_hit is not None or attack.count > 1)
    if rolled > 1 and len(table.hits) > 1 and not action.split:
        table.hits[0].hits[0].assumed.append('Each target takes every attack; "split" gives them one each, in order.')
