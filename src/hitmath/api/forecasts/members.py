"""Makes the runner's combatants: their actions, and what the caller said of each by name."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import TypeVar

from msgspec import Struct
from msgspec.structs import replace

from hitmath.api.forecasts.asked import SIDES, Row
from hitmath.content import catalog
from hitmath.content.names import key
from hitmath.errors import HitmathError, NotationError
from hitmath.fights import names
from hitmath.fights.attacks import use_names
from hitmath.inputs import repertoire
from hitmath.model.creature import Creature
from hitmath.rules import arrival
from hitmath.rules.editions import Ruleset
from hitmath.rules.lines import lines_of
from hitmath.rules.sheet import situations
from hitmath.rules.sides import look_of
from hitmath.rules.status import Lasting
from hitmath.run.forecast.cards import ACTION, BONUS, FREE, LEGENDARY, ON_DEATH
from hitmath.run.forecast.roster import Member, Option

_OF_ITS_TURN = (ACTION, BONUS, FREE)
_PLAYED = (*_OF_ITS_TURN, LEGENDARY, ON_DEATH)
_T = TypeVar("_T")
_COMPANY = re.compile(r"\ball(?:y|ies)\b")


class Directions(Struct, frozen=True):
    """What the caller said of combatants by name."""

    surprised: tuple[str, ...] = ()
    orders: Mapping[str, Sequence[str]] = {}
    rows: Mapping[str, Row] = {}


class Seat(Struct):
    """A combatant, before its actions are read."""

    name: str
    kind: str
    side: int
    member: Member
    is_dead: bool = False

    @property
    def is_character(self) -> bool:
        """In a forecast, `party` names a side, whoever is on it."""
        return SIDES[self.side] == "party"


@contextmanager
def naming(who: str) -> Iterator[None]:
    """A refusal says whom it is about."""
    try:
        yield
    except NotationError as error:
        raise NotationError(f"{who}: {error.message}", error.text, error.start, error.end) from None
    except HitmathError as error:
        raise type(error)(f"{who}: {error.message}") from None


def apply_said(said: Directions, seats: Sequence[Seat], first: Collection[Seat]) -> None:
    """A whole side is surprised only in the `first` encounter."""
    for name in said.surprised:
        whole = [seat for seat in first if SIDES[seat.side] == key(name)]
        for seat in whole or _meant(seats, name):
            seat.member = replace(seat.member, surprised=True)
    for seat, order in _each(seats, said.orders):
        seat.member = replace(seat.member, order=tuple(order))
    for seat, row in _each(seats, said.rows):
        seat.member = replace(seat.member, creature=replace(seat.member.creature, row=row))


def _meant(seats: Sequence[Seat], name: str) -> list[Seat]:
    """The number in `wizard 5` is a level, and means every one of that kind."""
    return [seat for seat in seats if key(seat.kind) == key(name)] or names.matches(seats, name, "in this forecast")


def _each(seats: Sequence[Seat], given: Mapping[str, _T]) -> list[tuple[Seat, _T]]:
    """What is said of one combatant comes after what is said of its group."""
    groups = sorted([(_meant(seats, name), value) for name, value in given.items()], key=lambda pair: -len(pair[0]))
    return [(seat, value) for group, value in groups for seat in group]


def members_of(seats: Sequence[Seat], side: int, rules: Ruleset) -> list[Member]:
    """Copies share their options, and no others do, as the runner needs."""
    members: list[Member] = []
    fighting = [seat for seat in seats if _fights_on(seat.member, rules)]
    if not fighting:
        raise HitmathError(f"There is nobody among the {SIDES[side]} who can fight on.")
    for place, seat in enumerate(seats):
        last = seats[place - 1].member
        if place and (last.creature, last.order, last.status) == (seat.member.creature, seat.member.order, None):
            members.append(replace(members[-1], name=seat.name, surprised=seat.member.surprised))
        else:
            members.append(_ready(seat.member, rules, has_company=len(seats) > 1))
    return members


def _fights_on(member: Member, rules: Ruleset) -> bool:
    with naming(member.name):
        sheet = arrival.sheet_of_creature(rules, member.creature)
        return look_of(sheet, member.status or arrival.status_of(sheet, member.creature, 1)[0]).fights_on


def _ready(member: Member, rules: Ruleset, has_company: bool) -> Member:
    creature = member.creature
    if lacking := [what for what, value in (("AC", creature.ac), ("hit points", creature.hp)) if value is None]:
        raise HitmathError(f"{member.name} has no {' and no '.join(lacking)}. A forecast needs its ac and hp.")
    if not (creature.max_hp or (creature.hp or 0) > 0):
        raise HitmathError(f"{member.name} has no hit points left, so it needs a max_hp.")
    with naming(member.name):
        every = options_of(creature, rules)
        options = tuple([option for option in every if option.timing in _PLAYED])
        order = tuple([_action_named(creature, options, name) for name in member.order])
        near = company_states(creature, rules) if has_company else []
    if not any(option.timing in _OF_ITS_TURN for option in options):
        raise HitmathError(
            f"{member.name} has no action that a forecast can use. Give it one, or leave it out of the fight."
        )
    unplayed = tuple([option.name for option in every if option.timing not in _PLAYED])
    member = replace(member, options=options, unplayed=unplayed, order=order)
    if not (status := member.status):
        return replace(member, creature=replace(creature, states=tuple(dict.fromkeys((*creature.states, *near)))))
    effects = {*status.effects, *map(Lasting, near)} if near else status.effects
    return replace(member, status=replace(status, effects=tuple(sorted(effects, key=repr))))


def options_of(creature: Creature, rules: Ruleset) -> list[Option]:
    """Its lines spend under the names that they have in a saved fight."""
    turns, options = repertoire(creature, rules), []
    actions = {name: turn for name, turn in turns.items() if name in creature.actions}
    for name, turn in turns.items():
        uses = use_names(name, turn, actions) if name in actions else [bare_name(name)] * len(turn.attacks)
        options.append(Option(name, turn, tuple(lines_of(turn, uses))))
    return options


def bare_name(name: str) -> str:
    """The ways to cast a spell, such as `Fireball (level 4)`, share its name and its uses."""
    return name.partition(" (")[0]


def company_states(creature: Creature, rules: Ruleset) -> list[str]:
    """Its situations that are about having an ally near."""
    return [name for name in situations(arrival.sheet_of_creature(rules, creature).defenses) if _COMPANY.search(name)]


def _action_named(creature: Creature, options: Sequence[Option], name: str) -> str:
    actions = {option.name: str(option.turn) for option in options if option.timing in _OF_ITS_TURN}
    return catalog.find_action(replace(creature, actions=actions), name)
