"""The rolls and choices that combatants owe, and their answers."""

from collections.abc import Collection, Iterable
from typing import Any

from msgspec.structs import replace

from hitmath.content.names import choices, key
from hitmath.errors import HitmathError, quote
from hitmath.fights import names
from hitmath.fights.actions import AmendAction, AnswerAction
from hitmath.fights.errors import MootError, UnansweredError
from hitmath.fights.state import Combatant, Prompt
from hitmath.fights.table import FightTable
from hitmath.report.hits import describe_check, notes
from hitmath.report.prompts import describe_offer, describe_rage, describe_resistance, describe_trial
from hitmath.rules import trials, turn
from hitmath.rules.body import NO_HARM
from hitmath.rules.checks import SaveRoll, Short, second_chances, with_reach
from hitmath.rules.scene import Roll
from hitmath.run.table.result import Check


def roll_of(table: FightTable, id_: int, prompt: Prompt) -> Roll | None:
    """The roll that a prompt asks for, or None if it asks for a choice or no longer needs a roll."""
    if prompt.kind == "rage" or prompt.kind == "offer":
        return None
    if prompt.kind == "save-ends":
        return turn.roll_to_end(table, id_, prompt.effect) if prompt.effect else None
    return trials.roll_for(table, id_, prompt.kind, prompt.dc or 0)


def numbers_of(table: FightTable, roll: Roll) -> tuple[int, int]:
    """The creature's own bonus, and the DC."""
    return roll.numbers(table.creatures[roll.who], NO_HARM, table.bodies[roll.who])


def question(table: FightTable, one: Combatant, prompt: Prompt) -> str:
    if roll := roll_of(table, one.id, prompt):
        return describe_trial(one.name, prompt.kind, roll, *numbers_of(table, roll))
    if prompt.due:
        return describe_resistance(one.name, prompt.name, prompt.due)
    if prompt.kind == "offer":
        earlier = None if prompt.entry == table.number else prompt.entry
        return describe_offer(one.name, prompt.name, prompt.attack, earlier, prompt.effect)
    return describe_rage(one.name)


def open_prompts(combatants: Iterable[Combatant]) -> list[tuple[Combatant, Prompt]]:
    """Oldest first. Within one action an offer leads, since taking it changes the others."""
    found = [(one, prompt) for one in combatants for prompt in one.prompts if prompt.made is None]
    return sorted(found, key=lambda pair: (pair[1].entry, pair[1].kind != "offer"))


def offer_saves(table: FightTable) -> None:
    """During a character's turn, its player may roll the saves that come as the turn ends."""
    id_ = table.clock.turn
    if id_ is None or not table.sheets[id_].character:
        return
    rollable = [effect for effect in table.statuses[id_].effects if turn.roll_to_end(table, id_, effect)]
    kept = [prompt for prompt in table[id_].prompts if prompt.kind != "save-ends" or prompt.effect in rollable]
    table.set_prompts(id_, kept)
    for effect in rollable:
        if all(prompt.effect != effect for prompt in kept):
            table.ask(id_, Prompt(kind="save-ends", entry=table.number, effect=effect))


def require_answers(table: FightTable, chosen: list[Combatant], kinds: Collection[str] | None = None) -> None:
    """Refuse to go on past a roll that could change what follows."""
    for one, prompt in open_prompts(chosen):
        if prompt.is_optional or (kinds is not None and prompt.kind not in kinds):
            continue
        if not table.replaying:
            raise UnansweredError("A prompt has to be answered first.", question(table, one, prompt))
        roll_prompt(table, one.id, prompt)  # An amendment raised it, after the table had moved on.


def roll_prompt(table: FightTable, id_: int, prompt: Prompt) -> bool:
    """Roll for a prompt, if it is still open and its bonus is known."""
    roll = roll_of(table, id_, prompt) if prompt in table[id_].prompts else None
    if roll and roll.rollable:
        _attempt(table, table[id_], prompt, roll, AnswerAction())
    return bool(roll and roll.rollable)


def amendment_for(table: FightTable, action: AnswerAction) -> AmendAction | None:
    """To take a reaction that was on offer is to amend the hit."""
    if action.choice != "yes" or key(action.prompt or "") == names.ALL:
        return None
    one, prompt = _find(table, action)
    if prompt.kind != "offer" or prompt.effect:
        return None
    reaction = f"{prompt.name} #{prompt.attack}" if prompt.attack else prompt.name
    return AmendAction(entry=prompt.entry, reactions={one.name: [reaction]}, seed=action.seed)


def answer(table: FightTable, action: AnswerAction) -> AnswerAction:
    if key(action.prompt or "") == names.ALL:
        _roll_all(table, action)
        return action
    one, prompt = _find(table, action)
    if roll := roll_of(table, one.id, prompt):
        _attempt(table, one, prompt, roll, action, as_text=True)
    elif action.choice in ("yes", "no"):
        _choose(table, one, prompt, action.choice == "yes")
    else:
        raise HitmathError(f"{question(table, one, prompt)} Answer yes or no.")
    return replace(action, prompt=one.prompt_id(prompt))


def _roll_all(table: FightTable, action: AnswerAction) -> None:
    if action.choice not in (None, "roll") or action.face is not None or action.total is not None:
        raise HitmathError("Prompts can be rolled all at once, but each is told its result on its own.")
    rolled = [roll_prompt(table, one.id, prompt) for one, prompt in open_prompts(table.everyone())]
    table.text = "Rolled for every prompt." if any(rolled) else "No prompt is waiting for a roll."


def _find(table: FightTable, action: AnswerAction) -> tuple[Combatant, Prompt]:
    if sum(value is not None for value in (action.choice, action.face, action.total)) > 1:
        raise HitmathError("Give only one of choice, face and total.")
    everyone = table.everyone()
    if not (found := open_prompts(everyone)):
        raise MootError("No prompt is open.")
    if by_id := [pair for pair in found if pair[0].prompt_id(pair[1]) == action.prompt]:
        return by_id[0]
    if table.replaying:
        raise MootError("That prompt is not open.")
    meant = everyone if action.prompt is None else names.candidates(everyone, action.prompt)
    own = _likeliest([pair for pair in found if pair[0] in meant], action)
    if len({(one.id, prompt.label, prompt.effect) for one, prompt in own}) == 1:
        return own[0]
    offered = choices([one.name if len(one.prompts) == 1 else one.prompt_id(prompt) for one, prompt in own or found])
    cause = "Several prompts are open" if own else f"No open prompt goes by {quote(action.prompt)}"
    raise UnansweredError(f"{cause}.", f"Choose {offered}.")


def _likeliest(own: list[tuple[Combatant, Prompt]], action: AnswerAction) -> list[tuple[Combatant, Prompt]]:
    """An offer takes no roll, and a save that waits for the end of the turn gives way to any other prompt."""
    if action.choice not in ("yes", "no"):
        own = [pair for pair in own if pair[1].kind != "offer"] or own
    return [pair for pair in own if pair[1].kind != "save-ends"] or own


def _close(table: FightTable, one: Combatant, prompt: Prompt) -> None:
    table.set_prompts(one.id, [other for other in one.prompts if other != prompt])


def _choose(table: FightTable, one: Combatant, prompt: Prompt, yes: bool) -> None:
    _close(table, one, prompt)
    if prompt.kind == "rage":
        table.text = f"{one.name}'s rage {'goes on' if yes else 'ends'}."
        if not yes:
            turn.end_rage(table, one.id)
        return
    table.text = f"{one.name} {'uses' if yes else 'does not use'} {prompt.name.title()}."
    if yes and prompt.effect:
        turn.resist_after_all(table, one.id, prompt.effect)


def _attempt(
    table: FightTable, one: Combatant, prompt: Prompt, roll: Roll, action: AnswerAction, as_text: bool = False
) -> None:
    """A plain yes or no is final. Any other failure may yet be boosted or rerolled."""
    save = roll if isinstance(roll, SaveRoll) and roll.rollable and action.choice not in ("yes", "no") else None
    check, result = _check(table, one.prompt_id(prompt), with_reach(table, save) if save else roll, action)
    if as_text:
        table.text = f"{one.name}: {describe_check(check)}"
    else:
        table.say(f"{one.name}: {describe_check(check)}")
    if check.dice and (note := roll.assumed(one.creature)):
        table.say(next(notes([note], [])))
    _close(table, one, prompt)
    if save and not check.success:
        result = second_chances(table, save, result)
    if prompt.kind == "save-ends" or prompt.kind == "rage" or prompt.kind == "offer":
        table.set_prompts(one.id, [*table[one.id].prompts, replace(prompt, made=roll.passes(result))])
        table.say("That takes effect as the turn ends.")
        return
    trials.conclude(table, one.id, prompt.kind, result)
    status = table.statuses[one.id]
    if prompt.kind == "death-save" and status.life == "dying":
        tally = f"Death saves: {status.successes} made, {status.failures} failed."
        table.say(f"{one.name} is at {table.standing(one.id)}. {tally}")
    elif prompt.kind != "concentration":
        table.say(f"{one.name} is at {table.standing(one.id)}.")


def _check(table: FightTable, prompt_id: str, roll: Roll, action: AnswerAction) -> tuple[Check, Any]:
    dc = numbers_of(table, roll)[1]
    if action.choice in ("yes", "no"):
        success = action.choice == "yes"
        return Check(f"{roll.name} against {dc}, as stated,", [], 0, 0, dc, success), roll.stated(success)
    if action.total in roll.telling_faces:
        raise HitmathError(f"If the die showed {action.total}, give that as its face. If not, answer yes or no.")
    face = action.total if roll.is_bare_die and action.face is None else action.face
    if face is None and action.total is not None:
        success = action.total >= dc
        is_near = isinstance(roll, SaveRoll) and 0 < dc - action.total <= roll.reach
        result = Short(dc - action.total) if is_near else roll.stated(success)
        return Check(f"{roll.name} of {action.total} against {dc}", [], 0, 0, dc, success), result
    if not roll.rollable:
        raise HitmathError(f"The bonus for a {roll.name} is not known. Give the total, or yes or no.")
    return table.rolled(roll, table.roller(prompt_id), face)
