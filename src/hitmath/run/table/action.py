"""Plays one action at the table, and holds what the table has said against it."""

from collections.abc import Sequence

from hitmath import limits
from hitmath.errors import HitmathError, LimitError
from hitmath.model.attack import ROLLED, Turn
from hitmath.model.creature import Creature
from hitmath.rules import arrival, reactions, turn
from hitmath.rules.choices import not_needed
from hitmath.rules.editions import Ruleset
from hitmath.rules.lines import lines_of
from hitmath.rules.status import Status
from hitmath.run.table.cup import Cup
from hitmath.run.table.result import Result
from hitmath.run.table.scene import Rulings, Table

ATTACKER, TARGET = 1, 2


def play_alone(
    rules: Ruleset,
    action: Turn,
    attacker: Creature,
    target: Creature,
    rulings: Rulings,
    overrule: tuple[str, ...],
    cup: Cup,
) -> tuple[list[Result], list[Result]]:
    """Outside any fight. Return what each attack did, and what the attacker took in return."""
    creatures = {ATTACKER: attacker, TARGET: target}
    table = Table(rules, {}, {}, creatures, {}, cup)
    notes: list[str] = []
    for who, creature in creatures.items():
        table.sheets[who], table.bodies[who] = (
            arrival.sheet_of_creature(rules, creature),
            arrival.body_of(rules, creature),
        )
        table.statuses[who], own = arrival.status_of(table.sheets[who], creature, who)
        notes += own
    turn.require_able(table, ATTACKER)
    if overrule:
        table.sheets[TARGET] = table.sheets[TARGET].overruling(overrule, table.statuses[TARGET])
    table.rulings[TARGET] = rulings
    check_size(action, 1)
    check_rulings(table, action, TARGET)
    check_reactions(table, TARGET, "The target")
    was_dead = table.statuses[TARGET].dead
    if was_dead:  # A corpse cannot be attacked, but what a hit would do to it can still be told.
        table.spared, table.statuses[TARGET] = TARGET, Status(effects=table.statuses[TARGET].effects)
    steps = turn.acting(ATTACKER, action.attacks, lines_of(action), [(TARGET,)])
    table.play(steps)
    finish(table, TARGET)
    made = [(landed.victim, landed.result) for landed in table.landed if landed.result and landed.number]
    on_target = [result for victim, result in made if victim == TARGET]
    hits = on_target or [result for _, result in made] or [table.untouched(TARGET)]
    hits[0].assumed += dict.fromkeys([*notes, *table.remarks])
    for hit in hits if was_dead else ():
        hit.status, hit.death_failures = "dead", target.death_failures
    return hits, [landed.result for landed in table.landed if landed.result and landed.answering is not None]


def check_size(action: Turn, targets: int) -> None:
    if (count := sum([attack.count for attack in action.attacks]) * targets) > limits.ATTACKS:
        raise LimitError(
            f"An action holds at most {limits.ATTACKS:,} attacks on all its targets, and this has {count:,}."
        )


def check_rulings(table: Table, action: Turn, victim: int) -> None:
    rulings, count = table.rulings[victim], sum([attack.count for attack in action.attacks])
    for name, _, number in [name.rpartition(" #") for name in rulings.reactions]:
        if name and number.isdecimal() and not 1 <= int(number[:9]) <= count:
            raise HitmathError(f"There is no attack {number[:9]} to answer with {name}: the action has {count:,}.")
    dcs = {save.dc for attack in action.attacks for save in attack.saves}
    if type(rulings.saved) is int and len(dcs) != 1:
        why = "its saves have several DCs. Say whether they were made" if dcs else "it has no save"
        raise HitmathError(f"A save's total says nothing of that action: {why}.", ("saves",))
    if rulings.d20 is not None:
        rolls = any(attack.to_hit is not None and ROLLED not in attack.flags for attack in action.attacks)
        if rulings.outcome or not rolls or not 1 <= rulings.d20 <= 20:
            message = "d20 is the face of the attack roll: 1 to 20, on an attack with a roll and no outcome."
            raise HitmathError(message, ("d20",))


def check_reactions(table: Table, victim: int, whose: str) -> None:
    names = _bare(table.rulings[victim].reactions)
    reactions.check_known(names, [table.guard(victim)])
    for name in names:
        if why := reactions.why_not(table, victim, name):
            raise HitmathError(f"{whose} {why}.")


def finish(table: Table, victim: int) -> None:
    """Refuse dice that were left over, and say which of the table's words changed nothing."""
    if not table.cut_short:
        table.cup.check_all_used(victim)
    rulings = table.rulings[victim]
    results = [landed.result for landed in table.landed if landed.result and landed.number and landed.victim == victim]
    if rulings.d20 is not None and sum(bool(result.checks) for result in results) > 1:
        results[0].assumed.append(f"Every attack roll is taken to show {rulings.d20}.")
    landed_any = any(result.outcome != "miss" for result in results)
    for name in _bare(rulings.reactions) if landed_any else ():
        if (victim, name) not in table.taken_reactions and (note := not_needed(name, bool(rulings.outcome))):
            results[-1].assumed.append(note)


def _bare(names: Sequence[str]) -> list[str]:
    """Without the numbers of their attacks."""
    parts = [name.rpartition(" #") for name in names]
    return list(
        dict.fromkeys(bare if bare and number.isdecimal() else bare + mark + number for bare, mark, number in parts)
    )
