"""Initiative and turns."""

from msgspec.structs import replace

from hitmath.errors import HitmathError, listed
from hitmath.fights import names
from hitmath.fights.actions import InitiativeAction, NextAction
from hitmath.fights.prompts import lapse_offers, require_answers, roll_prompt
from hitmath.fights.sheet import vitals_of, with_vitals
from hitmath.fights.state import REACTION, Combatant, Effect, Prompt, in_order
from hitmath.fights.table import Table, standing
from hitmath.rules.turns import dying_trial, rage_needs_upkeep, start_turn


def initiative(table: Table, action: InitiativeAction) -> InitiativeAction:
    table.select([names.ALL])
    if action.restart:
        _restart(table)
    totals = names.by_name(table.combatants.values(), action.totals)
    for one in list(table.combatants.values()):
        table.combatants[one.id] = replace(one, initiative=totals.get(one.name, one.initiative))
    _roll_missing(table)
    table.text = f"Initiative: {', '.join(f'{one.name} {one.initiative}' for one in in_order(table.combatants))}."
    return replace(action, totals=totals)


def _restart(table: Table) -> None:
    """Timed defenses keep the rounds that they have left."""
    gone = max(table.clock.round - 1, 0)
    for one in list(table.combatants.values()):
        effects = [
            replace(effect, ends_round=effect.ends_round and max(1, effect.ends_round - gone), ends_turn=None)
            for effect in one.effects
        ]
        spent = tuple(use for use in one.spent if use != REACTION)
        table.combatants[one.id] = replace(one, initiative=None, effects=tuple(effects), spent=spent)
    table.clock = replace(table.clock, round=0, turn=None)


def _roll_missing(table: Table) -> None:
    for one in [one for one in table.combatants.values() if one.initiative is None]:
        (face,), bonus = table.roller(f"initiative {one.id}").draw(1, 20), one.creature.initiative
        table.combatants[one.id] = replace(one, initiative=face + bonus)
        table.say(f"{one.name} rolls initiative: [{face}]{f' {bonus:+} = {face + bonus}' * bool(bonus)}.")


def next_turn(table: Table, action: NextAction) -> NextAction:
    everyone = table.select([names.ALL])
    to = None if action.to is None else names.select_one(table.combatants.values(), action.to)
    if to is None and all(one.status == "dead" for one in everyone):
        raise HitmathError("Nobody is left alive to take a turn.")
    require_answers(table, everyone)
    table.text = pass_turn(table, to.id if to else None)
    return replace(action, to=table.combatants[table.clock.turn or 0].name)


def pass_turn(table: Table, to: int | None = None) -> str:
    """Go on to that combatant's turn, or to that of the next who is alive, and say whose it is."""
    for one in list(table.combatants.values()):
        table.combatants[one.id] = lapse_offers(one)
    _roll_missing(table)
    order = [one.id for one in in_order(table.combatants)]
    for _ in order:
        turn = table.clock.turn
        if turn is not None:
            _end_turn(table, table.combatants[turn])
        place = 0 if turn is None else (order.index(turn) + 1) % len(order)
        table.clock = replace(table.clock, round=table.clock.round + (place == 0), turn=order[place])
        table.end_effects(lambda _, effect: _has_run_out(table, effect))
        _start_turn(table, table.combatants[order[place]])
        now = table.combatants[order[place]]
        if now.id == to or (to is None and now.status != "dead"):
            break
    return f"Round {table.clock.round}: {now.name}'s turn."


def _has_run_out(table: Table, effect: Effect) -> bool:
    if effect.ends_round is None:
        return False
    due = effect.ends_turn == table.clock.turn or effect.ends_turn not in table.combatants
    return table.clock.round >= effect.ends_round + (not due)


def _end_turn(table: Table, one: Combatant) -> None:
    if "raging" in one.states and one.status != "dead" and rage_needs_upkeep(table.rules):
        rested = table.put(replace(one, rage_kept=False))
        if not one.rage_kept:
            table.ask(rested, Prompt(kind="rage", entry=table.number))


def _start_turn(table: Table, was: Combatant) -> None:
    if was.status == "dead":
        return
    vitals = vitals_of(table.rules, was)
    stopped = vitals.stopped and vitals.guard.has("regeneration")
    start_turn(vitals)
    one = table.put(replace(with_vitals(was, vitals), spent=tuple(use for use in was.spent if use != REACTION)))
    if one.status == "dead":
        table.say(f"{one.name} starts its turn at 0 HP without regenerating, and dies.")
    elif stopped:
        table.say(f"{one.name} does not regenerate this turn.")
    mended = {"HP": one.hp - was.hp, "nonlethal damage": was.creature.nonlethal - one.creature.nonlethal}
    if healed := [f"{amount} {what}" for what, amount in mended.items() if amount]:
        table.say(f"{one.name} heals {listed(healed)} as its turn starts, and is at {standing(one)}.")
    if one.status == "dying":
        prompt = Prompt(kind=dying_trial(table.rules), entry=table.number)
        one = table.ask(one, prompt)
        if "character" not in one.states:  # Nobody wants to be asked about every bleeding goblin.
            roll_prompt(table, one, prompt)
