"""What a forecast took for granted, and what it did not play."""

from collections.abc import Iterable, Iterator, Sequence

from hitmath.api.forecasts.members import bare_name, company_states
from hitmath.content.names import key
from hitmath.errors import listed, quote
from hitmath.inputs.abilities import left_out
from hitmath.report.forecast_text import ALWAYS_ROSE
from hitmath.rules.dying import comes_back
from hitmath.rules.reactions import reactions_of
from hitmath.rules.sheet import situations
from hitmath.rules.spending import EDGES, lacking_state
from hitmath.rules.status import FRESH
from hitmath.run.forecast.encounter import Encounter
from hitmath.run.forecast.figures import Figures
from hitmath.run.forecast.roster import FOES, Kind, Option, Roster

NO_MAP = (
    "There is no map: everyone is in reach from the first turn, but the front row shields the back row from melee. "
    "Nobody flees, takes cover or escapes a grapple."
)
DAY = (
    "Between encounters, a character who fell and did not die is brought round at 1 HP, and the dead stay dead.",
    "On short rests, a character's Hit Dice give back at most its maximum hit points between two long rests.",
)
_NAMED = 4
Note = tuple[str, str]
"""Whom it is about, and a sentence."""


def gathered(notes: Iterable[Note]) -> list[str]:
    """Each sentence once, after the names of all whom it is about."""
    about: dict[str, dict[str, None]] = {}
    for who, sentence in notes:
        about.setdefault(sentence, {})[who] = None
    return [f"{_some(list(who))}: {sentence}" for sentence, who in about.items()]


def _some(names: list[str]) -> str:
    return listed(names if len(names) <= _NAMED else [*names[: _NAMED - 1], f"{len(names) - _NAMED + 1} others"])


def assumed_in(encounter: Encounter, figures: Figures, labels: Sequence[str]) -> Iterator[Note]:
    """`labels` are by combatant. An action's own notes count only if it was ever taken."""
    roster = encounter.roster
    for kind in roster.kinds:
        who, taken = labels[kind.members[0]], {name for member in kind.members for name in figures.did[member]}
        fell, died = figures.drops[list(kind.members)].any(), figures.dies[list(kind.members)].any()
        outlasted = kind.side == FOES and not figures.wins
        if fell and not died and outlasted and comes_back(roster.rules, kind.sheet.guard(FRESH)):
            yield who, ALWAYS_ROSE
        yield from ((who, note) for note in _situations(roster, kind))
        yield from ((who, defense.name) for defense in kind.sheet.defenses if defense.kind == "assumed")
        yield from ((who, note) for option in kind.options if option.name in taken for note in _assumed_of(option))
    yield from ((labels[who], note) for note, who in encounter.notes)
    # A fight switches these on by itself, and `_situations` names those that it cannot.
    waiting = {why for kind in roster.kinds for _, why in kind.sheet.guard(FRESH).off}
    waiting |= {note for kind in roster.kinds for note in _waiting(kind)}
    for note, number in sorted(figures.notes):
        if note not in waiting:
            yield labels[roster.kinds[number].members[0]], note


def _assumed_of(option: Option) -> Iterator[str]:
    for attack in option.turn.attacks:
        yield from attack.assumed
        if not attack.helps and any(effect.lasts.fragile for effect in attack.effects):
            yield f"{option.name}: Its targets are not spared, though damage ends its effect."
        if (attack.targets or 1) > 1 and attack.to_hit is not None and attack.damage:
            yield f"{option.name}: A critical hit's extra dice run as high or low as the roll that its targets share."


def _waiting(kind: Kind) -> Iterator[str]:
    """What its actions say while they lack a state."""
    for attack in [attack for option in kind.options for attack in option.turn.attacks]:
        yield from map(lacking_state, (attack.only_if, *[damage.only_if for damage in attack.damage]))


def _situations(roster: Roster, kind: Kind) -> Iterator[str]:
    """A forecast has no map and no weather, so it cannot tell when these hold."""
    member = roster.members[kind.members[0]]
    near = company_states(kind.creature, roster.rules) if roster.size(kind.side) > 1 else []
    yield from (f"With a friend on its side, {quote(state)} always holds." for state in near)
    given = [*member.creature.states, *[effect.name for effect in (member.status or FRESH).effects]]
    given += [effect.name for option in kind.options for attack in option.turn.attacks for effect in attack.effects]
    never = [name for name in situations(kind.sheet.defenses) if name not in (*given, *EDGES, *roster.rules.conditions)]
    if never:
        yield f"Unless it is given as a state, this never holds: {listed(map(quote, never), 'or')}."


def unread_in(roster: Roster, labels: Sequence[str]) -> Iterator[Note]:
    for kind in roster.kinds:
        yield from ((labels[kind.members[0]], note) for note in _unread(roster, kind))


def _unread(roster: Roster, kind: Kind) -> Iterator[str]:
    yield from kind.creature.unread
    yield from (defense.name for defense in kind.sheet.defenses if defense.kind == "unread")
    yield from left_out(kind.creature, roster.rules)
    yield from (note for option in kind.options for attack in option.turn.attacks for note in attack.unread)
    reactions = set(map(key, reactions_of(kind.sheet.guard(FRESH))))
    for name in map(bare_name, roster.members[kind.members[0]].unplayed):
        if key(name) not in reactions:
            yield f"{name}: Not taken. A forecast plays only the reactions that change a hit."
