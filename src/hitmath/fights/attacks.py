"""Which action a hit means, and whose."""

import re
from collections.abc import Iterable
from contextlib import suppress
from functools import lru_cache
from itertools import cycle, islice, takewhile

from msgspec import Struct
from msgspec.structs import replace

from hitmath.content.names import choices, key
from hitmath.errors import HitmathError, NotationError
from hitmath.fights import names
from hitmath.fights.actions import HitAction
from hitmath.fights.state import Combatant
from hitmath.fights.table import FightTable, full_names, named
from hitmath.inputs.actions import (
    Piece,
    action_turn,
    as_asked,
    check_attacks,
    named_turn,
    names_an_action,
    pieces_of,
    spell_in,
    turn_for,
    two_attackers,
)
from hitmath.inputs.casting import ways_to_cast
from hitmath.model.attack import HITS_NEEDED, Attack, Turn
from hitmath.model.creature import Creature
from hitmath.rules.editions import Ruleset
from hitmath.rules.lines import CONDITIONAL, Line, first_to_hit, lines_of
from hitmath.text.notation.attack import parse_turn

_PLACE = re.compile(r"#([1-9]\d{0,3})$")


class Deed(Struct, frozen=True):
    """What is done, and by whom if that is known."""

    turn: Turn
    lines: list[Line]
    attacker: Combatant | None
    by: str
    """The words for the attacker, and for the action."""
    written: str


def deed_for(table: FightTable, action: HitAction) -> Deed:
    everyone = table.everyone()
    attacker = None if action.by is None else names.select_one(everyone, action.by)
    actor = attacker or (table[table.clock.turn] if table.clock.turn else None)
    pieces = pieces_of(action.attack)
    if any(piece.owner for piece in pieces):
        group = _owners(everyone, pieces)
    else:
        group = [actor] if actor and _names_its_own(table.rules, actor, action, pieces) else []
    if not group:
        turn = turn_for(action.attack, table.rules, table.bestiary, action.dialect)
        if any(piece.owner for piece in pieces):  # Its owner is not in the fight, and nobody who is pays for it.
            turn = Turn(tuple([replace(attack, cost=None) for attack in turn.attacks]))
        return Deed(turn, lines_of(turn), attacker, attacker.name if attacker else "", action.attack)
    if any(piece.crowd for piece in pieces):  # Four goblins are not the one whose turn it is.
        actor = attacker
    acting = [one for one in group if len(group) == 1 or (actor and one.id == actor.id)]
    owner = (acting or group)[0]
    if attacker and attacker not in acting:
        raise HitmathError(f"That is an attack of {owner.name}, and not of {attacker.name}.")
    if any(
        (one.creature.actions, one.creature.casting) != (owner.creature.actions, owner.creature.casting)
        for one in acting or group
    ):
        raise HitmathError(f"They have different attacks. Say whose: {choices(full_names(group))}.")
    turn, lines = _own_turn(table.rules, owner, pieces, action.dialect)
    own = "; ".join(piece.action if piece.count == 1 else f"{piece.count}x {piece.action}" for piece in pieces)
    if acting:
        return Deed(turn, lines, owner, owner.name, own)
    if any(line.name or line.limited or line.once for line in lines):
        raise HitmathError(f"That action spends something. Say whose it is: {choices(full_names(group))}.")
    return Deed(turn, lines, None, owner.name.rstrip("0123456789 "), own)


def legendary_twin(table: FightTable, deed: Deed) -> str:
    """For a plain action on another's turn, the name of its maker's legendary action that is the same attack."""
    if not deed.attacker or table.clock.turn in (None, deed.attacker.id) or len(deed.turn.attacks) > 1:
        return ""
    (made,) = deed.turn.attacks
    for name, turn in _turns(table.rules, deed.attacker.creature.actions.items()).items():
        first = turn.attacks[0]
        if "legendary action" in first.flags - made.flags and first.main and first.main == made.main:
            return name
    return ""


def _owners(everyone: list[Combatant], pieces: list[Piece]) -> list[Combatant]:
    """The combatant or the group that is named before each colon, if it is in the fight."""
    written = dict.fromkeys(piece.owner for piece in pieces if piece.owner)
    if not all(names.candidates(everyone, whose) for whose in written):
        return []
    group, *others = (names.select(everyone, [whose]) for whose in written)
    if other := next((other for other in others if other != group), None):
        raise two_attackers(named(group), named(other))
    return group


def _names_its_own(rules: Ruleset, actor: Combatant, action: HitAction, pieces: list[Piece]) -> bool:
    """A full name settles it. Part of one counts only in text that is no attack as it stands, as printed prose is."""
    spells = [spell for piece in pieces if (spell := spell_in(actor.creature, _without_place(piece), rules))]
    if spells and (action.by or any(ways_to_cast(spell, actor.creature) for spell in spells)):
        return True
    if spells and actor.is_character and actor.creature.casting:
        return True  # It may have prepared other spells than those of its list.
    known = set(map(key, actor.creature.actions))
    own = [piece for piece in pieces if _has_action(rules, actor, piece, action.dialect)]
    if not own or any(key(_name_in(piece)) in known for piece in own):
        return bool(own)
    try:
        parse_turn(action.attack, action.dialect, rules.words)
    except NotationError:
        return True
    return False


def _name_in(piece: Piece) -> str:
    return _PLACE.sub("", piece.action.partition(",")[0].strip()).strip()


def _without_place(piece: Piece) -> str:
    return "".join([_name_in(piece), *piece.action.partition(",")[1:]])


def _has_action(rules: Ruleset, one: Combatant, piece: Piece, dialect: str | None) -> bool:
    """A name that starts with a digit may be damage, such as `2 claws`, so it needs its owner's name in front."""
    name = _name_in(piece)
    if not one.creature.actions or name[:1].isdigit() or spell_in(one.creature, name, rules):
        return False
    return names_an_action(one.creature, name, rules, dialect)


def _own_turn(rules: Ruleset, owner: Combatant, pieces: list[Piece], dialect: str | None) -> tuple[Turn, list[Line]]:
    """Its actions by name, and any lines of notation among them."""
    attacks: list[Attack] = []
    uses: list[str] = []
    shares: list[int] = []
    limited: set[str] = set()
    for piece in pieces:
        if piece.owner or _has_action(rules, owner, piece, dialect) or spell_in(owner.creature, _name_in(piece), rules):
            turn, own, one_of, left = _own_action(rules, owner, piece, dialect)
            more = as_asked(turn, own, left, limited, rules, dialect)
            uses += islice(cycle(own), len(more))
        else:
            more, one_of = list(parse_turn(piece.written, dialect, rules.words).attacks), 1
            uses += map(str, more)
        attacks += more
        shares += [one_of] * len(more)
        check_attacks(sum(attack.count for attack in attacks))
    turn = Turn(tuple(attacks))
    return turn, [replace(line, one_of=one_of) for line, one_of in zip(lines_of(turn, uses), shares, strict=True)]


def _own_action(
    rules: Ruleset, owner: Combatant, piece: Piece, dialect: str | None
) -> tuple[Turn, list[str], int, Piece]:
    """The whole action or spell, or with `#2` one attack of its second line and what rides on that.

    Then its lines' uses, their `one_of`, and the piece with the clauses that are still to go on.
    """
    actions, name = owner.creature.actions, piece.action.partition(",")[0]
    if place := None if key(name) in map(key, actions) else _PLACE.search(name.strip()):
        piece = replace(piece, action=_without_place(piece))
    states = [effect.name for effect in owner.status.effects]
    name, turn, piece = named_turn(replace(owner.creature, name=owner.name), piece, rules, dialect, states)
    others, one_of = _turns(rules, actions.items()), 1
    uses = use_names(name, turn, others) if name in actions else [name] * len(turn.attacks)
    if place:
        number = 1 if len(turn.attacks) == 1 and int(place[1]) <= turn.attacks[0].count else int(place[1])
        if number > len(turn.attacks):
            ways = [f"{owner.name}: {way}" for way in _one_by_one(name, turn, others)]
            raise HitmathError(f"That action has no attack #{number}. Choose {choices(ways)}.")
        turn, one_of = _one_attack(turn, number), turn.attacks[number - 1].count
        uses = uses[number - 1 :][: len(turn.attacks)]
    return turn, uses, one_of, piece


def _one_attack(turn: Turn, place: int) -> Turn:
    """What rides on a line of several attacks comes once for them all, and so keeps a number of its own."""
    attack, *later = turn.attacks[place - 1 :]
    is_first = place - 1 <= first_to_hit(turn.attacks)
    riders = takewhile(lambda one: _rides(one, is_first), later) if attack.count == 1 else ()
    return Turn((replace(attack, count=1), *riders))


def _rides(attack: Attack, on_the_first: bool) -> bool:
    """After a later line, a plain `if hit` is for a hit of any line before it."""
    follows = attack.follows and (on_the_first or not attack.flags.isdisjoint(HITS_NEEDED))
    return follows or attack.flags >= {"self", "likewise"}


def use_names(name: str, turn: Turn, others: dict[str, Turn]) -> list[str]:
    """A line of a Multiattack spends the uses of the action that it repeats."""
    if len(turn.attacks) == 1 and turn.attacks[0].count == 1:
        return [name]
    uses = []
    for place, attack in enumerate(turn.attacks, 1):
        forms = (replace(attack, count=1), attack) if len(turn.attacks) > 1 else (replace(attack, count=1),)
        repeated = (other for form in forms for other, alone in others.items() if _are_alike(alone, form))
        uses.append(next(repeated, f"{name} #{place}" if len(turn.attacks) > 1 else name))
    return uses


def _are_alike(alone: Turn, attack: Attack) -> bool:
    first, *others = (replace(one, flags=one.flags - CONDITIONAL, assumed=()) for one in (attack, *alone.attacks))
    return others == [first]


@lru_cache(maxsize=256)
def single_attacks(rules: Ruleset, actions: tuple[tuple[str, str], ...]) -> dict[str, str]:
    """Each attack that these actions hold, in notation, by the name that makes it alone."""
    turns = _turns(rules, actions)
    ways = (_one_by_one(name, turn, turns) for name, turn in turns.items())
    return {way: str(single) for named in ways for way, single in named.items()}


@lru_cache(maxsize=256)
def unread_in(rules: Ruleset, actions: tuple[tuple[str, str], ...]) -> list[str]:
    """A sentence for each of these actions that could not be read, or for the part of it that could not."""
    turns = _turns(rules, actions)
    parts = [f"{name}: {note}" for name, turn in turns.items() for attack in turn.attacks for note in attack.unread]
    return [*(f"{name} could not be read." for name, _ in actions if name not in turns), *parts]


def _turns(rules: Ruleset, actions: Iterable[tuple[str, str]]) -> dict[str, Turn]:
    turns, creature = {}, Creature(actions=dict(actions))
    for name in creature.actions:
        with suppress(HitmathError):  # Using an action that could not be read says why.
            turns[name] = action_turn(creature, name, (), rules)
    return turns


def _one_by_one(name: str, turn: Turn, others: dict[str, Turn]) -> dict[str, Turn]:
    """An attack of a Multiattack goes by the action that it repeats, or else by its place."""
    if _one_attack(turn, 1) == turn:
        return {name: turn}
    ways, place = {}, 1
    while place <= len(turn.attacks):
        single = _one_attack(turn, place)
        same = (other for other, alone in others.items() if alone == single)
        ways[next(same, f"{name} #{place}")] = single
        place += len(single.attacks)
    return ways
