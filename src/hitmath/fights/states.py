"""The actions that put states and effects on a combatant, and take them off."""

import re

from msgspec.structs import replace

from hitmath.content.names import choices, key
from hitmath.errors import HitmathError, listed, quote
from hitmath.fights import names
from hitmath.fights.actions import DefendAction, DispelAction, StateAction
from hitmath.fights.errors import MootError
from hitmath.fights.state import Combatant
from hitmath.fights.table import FightTable, full_names, named
from hitmath.model.defense import NOTES, write_defenses
from hitmath.model.effect import UNTIL_ENDED, Effect
from hitmath.report.events import ending
from hitmath.report.hits import notes
from hitmath.rules import arrival, dying, effects
from hitmath.rules.conditions import CONCENTRATING, DEAD
from hitmath.rules.grants import binds, needs_its_source
from hitmath.rules.status import NOBODY, Lasting
from hitmath.text.notation.defenses import parse_grants


def state(table: FightTable, action: StateAction) -> StateAction:
    on, off = ([" ".join(name.lower().split()) for name in side] for side in (action.on, action.off))
    if not (on or off) or set(on) & set(off):
        raise HitmathError("Name each state once, to switch it on or off: concentrating, raging, paralyzed, ...")
    chosen = _revived(table, action.targets) if DEAD in off else table.living(table.select(action.targets))
    by = None if action.by is None else names.select_one(table.everyone(), action.by)
    typed = [" ".join(text.split()) for text in action.on]
    table.text = f"{named(chosen)}: {listed([*typed, *(f'no longer {name}' for name in off)])}."
    starting = {one.id: [_read(table, one, text) for text in on] for one in chosen}
    source = by.id if by else table.clock.turn or NOBODY
    for one in chosen:
        for effect in starting[one.id]:
            table.require_source(effect, source, [one])
    if any(effect.lasts.concentration for own in starting.values() for effect in own):
        _concentrate(table, source)
    for one in chosen:
        for name in off:
            _switch_off(table, one, name)
        for effect in starting[one.id]:
            _switch_on(table, one, effect, source, is_guess=not by)
    return replace(action, targets=full_names(chosen), by=by and by.name)


def _revived(table: FightTable, targets: list[str]) -> list[Combatant]:
    chosen = names.select(table.everyone(), targets, with_dead=True)
    for one in [one for one in chosen if one.is_dead]:
        dying.take_back_death(table, one.id)
        if table[one.id].is_dead:
            raise HitmathError(f"{one.name} would die again at once. Set its hit points, or end what kills it.")
        table.say(f"{one.name} is at {table.standing(one.id)}.")
    return [table[one.id] for one in chosen]


def _read(table: FightTable, one: Combatant, text: str) -> Effect:
    try:
        return arrival.read_state(table, one.id, text)
    except HitmathError as error:
        raise HitmathError(f"{one.name}: {error.message}") from None


def _switch_on(table: FightTable, one: Combatant, effect: Effect, by: int, is_guess: bool) -> None:
    if effect.lasts == UNTIL_ENDED:  # Otherwise it is told with whose turn or concentration ends it.
        table.unspoken.add((one.id, effect.name))
    if effect.name == arrival.CHARACTER:
        _set_character(table, one.id, True)
    elif effect.name == arrival.STABLE and table.statuses[one.id].life not in ("dying", "stable"):
        raise MootError(f"{one.name} is not dying, so it cannot be stabilized.")
    elif is_guess and binds(table.rules, effect) and not (effect.lasts.gripped or effect.lasts.concentration):
        arrival.switch_on(table, one.id, effect, by, only_times=True)  # Whoever's turn it is need not be its charmer.
        table.say(f'Nobody is named as its source, so {one.name} can still aim at anyone. Name one with "by".')
    else:
        arrival.switch_on(table, one.id, effect, by)
    dying.review(table, one.id, table.statuses[one.id])
    _say_if_over(table, one, effect.name)


def _say_if_over(table: FightTable, one: Combatant, name: str) -> None:
    """Some cannot hold: a rage on someone who is unconscious."""
    if (one.id, name) in table.ended and all(effect.name != name for effect in table.statuses[one.id].effects):
        table.say(f"{name[0].upper()}{name[1:]} ends at once on {one.name}, who cannot keep it up.")


def _switch_off(table: FightTable, one: Combatant, name: str) -> None:
    table.unspoken.add((one.id, name))
    if all(effect.name != name for effect in table.statuses[one.id].effects):
        name = _read(table, one, name).name
    if name == arrival.CHARACTER:
        _set_character(table, one.id, False)
    else:
        arrival.switch_off(table, one.id, name)
    dying.review(table, one.id, table.statuses[one.id])


def _set_character(table: FightTable, id_: int, on: bool) -> None:
    one = table[id_]
    table.put(replace(one, creature=replace(one.creature, states=(arrival.CHARACTER,) if on else ())))


def defend(table: FightTable, action: DefendAction) -> DefendAction:
    defenses = parse_grants(action.defenses, table.rules.words)
    written = table.rules.named(write_defenses(defense for defense in defenses if defense.kind not in NOTES))
    if not written:
        raise HitmathError(f"{quote(action.defenses)} gives no defense. For example: resistance (fire).")
    name = written if action.name is None else names.clean(action.name, "a timed defense")
    if action.name and re.fullmatch(r"[A-Za-z ]+", name):  # The arithmetic then names it.
        defenses = tuple(replace(defense, source=defense.source or name) for defense in defenses)
    chosen, now = table.living(table.select(action.targets)), table.clock.turn or NOBODY
    caster = None if action.concentration is None else names.select_one(table.everyone(), action.concentration)
    effect = Lasting(name, write_defenses(defenses), clock=now if action.rounds else None, turns=action.rounds)
    table.require_source(Effect(name, grants=effect.grants), caster.id if caster else now, chosen, 'state and "by"')
    if caster:
        _concentrate(table, caster.id)
        effect = replace(effect, by=caster.id, held=True)
    elif needs_its_source(table.rules, effect):
        effect = replace(effect, by=now)
    for one in chosen:  # A second casting replaces the first.
        table.unspoken |= {(one.id, old.name) for old in (*one.status.effects, effect) if key(old.name) == key(name)}
        effects.end(table, one.id, lambda old: key(old.name) == key(name))
        effects.begin(table, one.id, effect)
        _say_if_over(table, one, effect.name)
    gained = written if action.name is None else f"{name}, which gives {written}"
    table.text = f"{named(chosen)}: {', '.join(filter(None, (gained, ending(effect, table.names()))))}."
    for note in notes([], [defense.name for defense in defenses if defense.kind == "unread"]):
        table.say(note)
    return replace(action, targets=full_names(chosen), concentration=caster.name if caster else None)


def _concentrate(table: FightTable, id_: int) -> None:
    if not table.can_act(id_):
        raise MootError(f"{table[id_].name} is incapacitated, and cannot concentrate.")
    table.unspoken.add((id_, CONCENTRATING))
    table.drop_prompts(id_, "concentration")  # It was for the spell that now ends.
    effects.concentrate(table, id_)


def dispel(table: FightTable, action: DispelAction) -> DispelAction:
    chosen = table.select(action.targets)
    held = list(dict.fromkeys(effect.name for one in chosen for effect in one.status.effects if not effect.is_plain))
    wanted = key(action.name or "")
    ended = [name for name in held if key(name) == wanted] or [name for name in held if key(name).startswith(wanted)]
    if not ended or (wanted and len(ended) > 1):
        hint = f" Choose {choices(ended or held)}." if held else ""
        what = f"single lasting effect named {quote(action.name)}" if held else "lasting effect"
        raise MootError(f"There is no {what} on {named(chosen)}.{hint}")
    table.text = f"Dispelled {listed(ended)}."
    for one in chosen:
        effects.end(table, one.id, lambda effect: effect.name in ended and not effect.is_plain)
        dying.review(table, one.id, table.statuses[one.id])
    return replace(action, targets=full_names(chosen))
