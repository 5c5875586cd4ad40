"""Amends an earlier hit: goes back to before it, and works it and every later action out again with the same dice.

The log is never rewritten. The amendment is one more entry, from the fight as it was to the fight as it should be.
"""

from collections.abc import Iterable, Iterator
from itertools import islice
from typing import NamedTuple

from msgspec.structs import replace

from hitmath import limits
from hitmath.errors import HitmathError, LimitError, listed
from hitmath.fights import names
from hitmath.fights.actions import AmendAction, HitAction, Move, NextAction
from hitmath.fights.errors import MootError
from hitmath.fights.hits import BY_TARGET, with_full_names
from hitmath.fights.play import replay
from hitmath.fights.state import LogEntry, Setup, State
from hitmath.rules.checks import LEGENDARY
from hitmath.run.table.cup import Kept

_INSTEAD = "Undo back to it, or correct the hit points with set."


class Stretch(NamedTuple):
    """A hit, and the log from it on, or from an earlier hit that was amended after it."""

    log: list[LogEntry]
    hit: LogEntry


def check_amendment(action: AmendAction) -> None:
    if replace(action, entry=None, seed=None) == AmendAction():
        raise HitmathError("Say what to amend: a save, the outcome, the dice, a reaction or a defense to overrule.")


def amend(setup: Setup, state: State, stretch: Stretch, number: int, action: AmendAction) -> LogEntry:
    log, hit = stretch
    action = _as_the_hit_names_them(state, hit, action)
    start, old = _as_it_went(setup, state, log, hit.number)
    moves, logged = _moves_and_dice(log)
    kept: dict[int, Kept] = {own: {} for own, _ in moves} | logged | _dice_of(old)
    amended, new = _replay(setup, start, [*moves, (number, action)], kept, action)
    redone, was = new[hit.number], old[hit.number]
    if isinstance(redone, str):
        raise MootError(f"Action {hit.number} no longer applies.", redone)
    told = {own: (_told(old[own]), _told(new[own])) for own in new if own != hit.number and new[own] != old[own]}
    changed = [own for own, (then, now) in told.items() if then != now]
    events = [*redone.events, *(line for own in changed for line in _news(own, new[own], *told[own]))]
    counted = "attack" if isinstance(hit.action, HitAction) else "failed save"
    return LogEntry(
        number=number,
        request=action,
        action=action,
        text=f"Amended action {hit.number}: {listed(_changes(action, counted))}.",
        hits=[struck for struck in redone.hits if isinstance(was, str) or struck not in was.hits],
        events=events or (["No number changes."] if amended == state else []),
        dice={own: dice for own, dice in (kept | _dice_of(new)).items() if dice and dice != logged.get(own)},
        supersedes=changed,
        before=amended.change_to(state),
        after=state.change_to(amended),
    )


def as_they_stand(setup: Setup, state: State, stretch: Stretch) -> dict[int, LogEntry | str]:
    """Each action after every amendment, or why it is now left out."""
    return _as_it_went(setup, state, stretch.log, stretch.hit.number)[1]


def _as_it_went(
    setup: Setup, state: State, log: list[LogEntry], number: int
) -> tuple[State, dict[int, LogEntry | str]]:
    """The state before these actions, and each of them as it now stands."""
    start = state
    for entry in reversed(log):
        start = start.after(entry.before)
    same, entries = _replay(setup, start, *_moves_and_dice(log), None)
    if _comparable(same) != _comparable(state):
        raise HitmathError(f"Action {number} was worked out by other rules than this version's. {_INSTEAD}")
    return start, entries


def _moves_and_dice(log: list[LogEntry]) -> tuple[list[tuple[int, Move]], dict[int, Kept]]:
    moves = [(entry.number, entry.action) for entry in log]
    return moves, {own: dice for entry in log for own, dice in entry.dice.items()}


def _comparable(state: State) -> State:
    """Release 0.1.0 left effects on the dead, where they change nothing."""
    dead = {id_: one for id_, one in state.combatants.items() if one.is_dead}
    bare = {id_: replace(one, status=replace(one.status, effects=())) for id_, one in dead.items()}
    return replace(state, combatants=state.combatants | bare)


def _dice_of(entries: dict[int, LogEntry | str]) -> dict[int, Kept]:
    return {own: dice for entry in entries.values() if isinstance(entry, LogEntry) for own, dice in entry.dice.items()}


def stretch_for(state: State, newest_first: Iterable[LogEntry], action: AmendAction) -> Stretch:
    log: list[LogEntry] = []
    hit, wanted, reach = None, action.entry, []
    for entry in islice(newest_first, limits.AMEND + 1):
        log.append(entry)
        if isinstance(entry.action, AmendAction):
            reach.append(entry.action.entry or 0)
            wanted = entry.action.entry if wanted == entry.number else wanted
        if not hit and (entry.number == wanted or (wanted is None and _is_meant(state, entry, action))):
            if not _can_amend(entry.action, action):
                raise HitmathError(f"Action {entry.number} is not a hit. Only a hit can be amended.")
            hit = entry
        if hit and entry.number <= min(reach, default=entry.number):
            return Stretch(log[::-1], hit)
    if len(log) > limits.AMEND:
        raise LimitError(f"An amendment reaches back over at most {limits.AMEND} actions. Use set to correct a number.")
    raise HitmathError("There is no such hit to amend." if wanted is None else f"The log has no action {wanted}.")


def _can_amend(move: Move, action: AmendAction) -> bool:
    """Of passing turns, only the reactions to ongoing damage can change."""
    is_reaction = replace(action, entry=None, seed=None, reactions={}) == AmendAction()
    return isinstance(move, HitAction) or (isinstance(move, NextAction) and is_reaction and bool(action.reactions))


def _is_meant(state: State, entry: LogEntry, action: AmendAction) -> bool:
    """Whether this is a hit on everyone that the amendment names."""
    if not isinstance(entry.action, HitAction):
        return False
    hit = {struck.id for struck in entry.hits}
    groups = [
        names.matches(state.combatants.values(), name) for name in action.saves | action.reactions | action.overrule
    ]
    return all(any(one.id in hit for one in group) for group in groups)


def _as_the_hit_names_them(state: State, hit: LogEntry, action: AmendAction) -> AmendAction:
    """The first zombie may have been given a number since."""
    now = [(state.combatants[struck.id], struck.name) for struck in hit.hits if struck.id in state.combatants]
    if isinstance(hit.action, NextAction):
        now = [(one, (hit.before.combatants.get(id_) or one).name) for id_, one in state.combatants.items()]
    then = {one.name: name for one, name in now}
    action = with_full_names(action, [one for one, _ in now])
    renamed = {field: {then[name]: said for name, said in getattr(action, field).items()} for field in BY_TARGET}
    return replace(action, entry=hit.number, **renamed)


def _replay(
    setup: Setup, state: State, moves: list[tuple[int, Move]], dice: dict[int, Kept], newest: AmendAction | None
) -> tuple[State, dict[int, LogEntry | str]]:
    """The state after these actions as amended, and each one's entry, or why it is left out."""
    actions = dict(moves)
    for _, action in moves:
        if isinstance(action, AmendAction) and isinstance(hit := actions.get(action.entry or 0), HitAction):
            actions[action.entry or 0] = _amended(hit, action)
        elif isinstance(action, AmendAction) and isinstance(passed := actions.get(action.entry or 0), NextAction):
            actions[action.entry or 0] = replace(passed, reactions=_joined(passed.reactions, action.reactions))
    entries: dict[int, LogEntry | str] = {}
    for number, action in actions.items():
        if isinstance(action, AmendAction):
            continue
        by = newest if newest and newest.entry == number else None
        try:
            entries[number] = entry = replay(setup, state, number, action, dice.get(number), by)
            state = state.after(entry.after)
        except MootError as error:
            entries[number] = error.cause
        except HitmathError as error:
            if by:
                raise
            entries[number] = error.message
    return state, entries


def _amended(hit: HitAction, action: AmendAction) -> HitAction:
    """Reactions and overruled defenses are added to those of the hit. An empty list takes them all back."""
    if action.outcome or action.d20 is not None:
        hit = replace(hit, outcome=action.outcome, d20=action.d20)
    if action.saved is not None:
        hit = replace(hit, saved=action.saved, saves={})
    # To say again how a save went is to take back the Legendary Resistance that changed it.
    restated = [name for name in hit.reactions if action.saves.get(name, action.saved) is not None]
    others = {name: [one for one in hit.reactions[name] if not one.lower().startswith(LEGENDARY)] for name in restated}
    return replace(
        hit,
        rolls=hit.rolls if action.rolls is None else action.rolls,
        saves=hit.saves | action.saves,
        reactions=_joined(hit.reactions | others, action.reactions),
        overrule=_joined(hit.overrule, action.overrule),
    )


def _joined(old: dict[str, list[str]], new: dict[str, list[str]]) -> dict[str, list[str]]:
    return old | {name: [*old.get(name, ()), *more] if more else [] for name, more in new.items()}


def _changes(action: AmendAction, counted: str) -> Iterator[str]:
    if action.outcome:
        yield f"it was a {'critical hit' if action.outcome == 'crit' else action.outcome}"
    if action.d20 is not None:
        yield f"the d20 showed {action.d20}"
    if action.rolls is not None:
        yield f"the dice showed {action.rolls}"
    others = {} if action.saved is None else {"every other target" if action.saves else "every target": action.saved}
    for name, saved in (action.saves | others).items():
        yield f"{name} {('made' if saved else 'failed') if isinstance(saved, bool) else f'rolled {saved} on'} the save"
    for name, used in action.reactions.items():
        yield f"{name} used {listed([one.replace(' #', f' against {counted} ') for one in used] or ['no reaction'])}"
    yield from (f"{name} did without {listed(off or ['no defense'])}" for name, off in action.overrule.items())


def _news(number: int, entry: LogEntry | str, then: list[str], now: list[str]) -> list[str]:
    """What is different about a later action."""
    if isinstance(entry, str):
        return [f"Action {number} is left out: {entry}"]
    lines = [f"Action {number} now: {line}" for line in now if line not in then]
    return lines or [f"Action {number} no longer has: {line}" for line in then if line not in now]


def _told(entry: LogEntry | str) -> list[str]:
    return [] if isinstance(entry, str) else [entry.text, *entry.lines()]
