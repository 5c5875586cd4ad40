"""Turns what a caller may pass as an attack into a turn: notation, a creature's actions, or spells."""

import re
from collections.abc import Collection, Sequence
from typing import TYPE_CHECKING, TypeAlias

from msgspec import Struct
from msgspec.structs import replace

from hitmath import limits
from hitmath.errors import HitmathError, LimitError, NotationError, quote
from hitmath.inputs.targets import NOBODY, overlaid
from hitmath.model.attack import ROLLED, Attack, Turn
from hitmath.model.creature import Creature
from hitmath.rules.editions import Ruleset
from hitmath.rules.lines import lines_of
from hitmath.text.notation.attack import parse_turn
from hitmath.text.notation.conflicts import ADVANTAGES
from hitmath.text.notation.scanner import check_text, split_outside

if TYPE_CHECKING:
    from hitmath.content.spells import Spell

TurnLike: TypeAlias = str | Attack | Turn
_OWNER = re.compile(r"[^+:]{1,100}")
_ACTION = re.compile(r"\s*[^,;+\s][^,;+]{0,99}(?=[,;]|\Z)")
_WORDS = re.compile(r"(?:^|;)\s*(?:[0-9]+x\s+)?([^\W\d][^\d,;:.{(]{0,59})(?=[,;]|\Z)")
"""The start of a line, if it could be the name of a spell."""
_COUNT = re.compile(r"^\s*([1-9][0-9]{0,3})x\s+")


def turn_for(attack: TurnLike, rules: Ruleset, bestiary: str | None = None, dialect: str | None = None) -> Turn:
    return action_for(attack, NOBODY, rules, bestiary, dialect)[0]


def action_for(
    attack: TurnLike, attacker: Creature, rules: Ruleset, bestiary: str | None = None, dialect: str | None = None
) -> tuple[Turn, Creature]:
    """A turn, and who makes it.

    It is notation, a printed action, the attacker's actions by name, or `creature: action`.
    """
    if not isinstance(attack, str):
        if not isinstance(attack, Attack | Turn):
            check_text(attack, "The attack")
        return attack if isinstance(attack, Turn) else Turn((attack,)), attacker
    if attacker.actions and _names_actions(attacker, attack, rules, dialect):
        return _actions_turn(attacker, pieces_of(attack), rules, dialect), attacker
    pieces = _owned_pieces(attack) if ":" in attack else []
    if not pieces:
        return _written_turn(attack, attacker, rules, dialect), attacker
    from hitmath.content import catalog

    shelf = bestiary.lower() if bestiary else rules.bestiary
    owner, *others = (
        catalog.find(name, shelf, rules.bestiary) for name in dict.fromkeys(p.owner for p in pieces if p.owner)
    )
    if other := next((other for other in others if other != owner), None):
        raise two_attackers(owner.name, other.name)
    return _actions_turn(owner, pieces, rules, dialect), maker_for(owner, attacker)


def maker_for(owner: Creature, attacker: Creature) -> Creature:
    """An attacker with no name adds its states, defenses and numbers to the action's owner. Any other replaces it."""
    if attacker is NOBODY:
        return owner
    return attacker if attacker.name else overlaid(owner, attacker)


def _written_turn(text: str, attacker: Creature, rules: Ruleset, dialect: str | None) -> Turn:
    """Notation, spells by name, or both."""
    worded = _WORDS.search(text) if ";" in text else _WORDS.match(text)
    if worded and has_a_spell(attacker, pieces := pieces_of(text), rules):
        return _actions_turn(attacker, pieces, rules, dialect)
    try:
        return parse_turn(text, dialect, rules.words)
    except NotationError as error:
        raise _or_a_spell(error, rules) from None


def _or_a_spell(error: NotationError, rules: Ruleset) -> NotationError:
    """A line that starts with words that are no clause may be a misspelt spell."""
    name = next((found for found in _WORDS.finditer(error.text) if found.start(1) <= error.start <= found.end(1)), None)
    if name and name[1].lower() not in rules.words.types:
        from hitmath.inputs.casting import unknown_spell

        if sentence := unknown_spell(name[1].strip(), rules):
            both = f"{error.message} {sentence}" if error.has_guess else sentence
            return NotationError(both, error.text, *name.span(1))
    return error


def has_a_spell(caster: Creature, pieces: Sequence["Piece"], rules: Ruleset) -> bool:
    return any(not piece.owner and spell_in(caster, piece.action, rules) for piece in pieces)


def spell_in(caster: Creature, written: str, rules: Ruleset) -> "Spell | None":
    """The spell that the text starts with, unless the caster has an action that it means."""
    name = written.partition(",")[0].strip()
    if not _WORDS.fullmatch(name):
        return None
    from hitmath.content.names import key
    from hitmath.inputs.casting import spell_named, ways_to_cast  # Plain notation has no use for spells.

    spell, wanted = spell_named(name, caster, rules), f" {key(name)}"
    actions = [f" {key(action)}" for action in caster.actions if wanted in f" {key(action)}"]
    if spell and (not actions or (wanted not in actions and ways_to_cast(spell, caster))):
        return spell
    known = {one for casting in caster.casting for one in casting.spells if wanted in f" {key(one)}"}
    if len(known) == 1 and not actions and not _is_notation(written, rules):
        return spell_named(known.pop(), caster, rules)
    return None


def _is_notation(text: str, rules: Ruleset) -> bool:
    try:
        return bool(parse_turn(text, None, rules.words))
    except NotationError:
        return False


def named_turn(
    creature: Creature, piece: "Piece", rules: Ruleset, dialect: str | None, states: Collection[str] | None = None
) -> "tuple[str, Turn, Piece]":
    """The action or the spell that a piece names, its turn, and the piece with the clauses that are still to go on."""
    from hitmath.inputs.casting import cast_turn, name_of_cast, ways_to_cast

    name, *clauses = split_outside(piece.action, ",")
    spell = spell_in(creature, piece.action, rules)
    has_roll = spell and any(map(_is_total, clauses)) and creature.casting  # Else the total is its roll.
    later = [one for one in clauses if one.strip().lower() == "otherwise" or (has_roll and _is_total(one))]
    asked = [clause for clause in clauses if clause not in later]
    left = replace(piece, action=",".join([name, *later]))
    if spell:
        is_monster = creature.level is None and "character" not in creature.states
        if piece.owner and is_monster and not asked and not ways_to_cast(spell, creature):
            raise _not_its_own(creature, f"{creature.name} has no action or spell named {quote(name.strip())}.")
        turn = cast_turn(spell, asked, creature, rules, dialect, states=states)
        return name_of_cast(spell, asked, creature), turn, left
    name = _action_named(creature, name.strip(), rules)
    if spell_in(NOBODY, creature.actions[name], rules) and len(pieces_of(creature.actions[name])) == 1:
        return name, action_turn(creature, name, asked, rules, states), left
    return name, action_turn(creature, name, (), rules, states), piece


def _action_named(creature: Creature, name: str, rules: Ruleset) -> str:
    from hitmath.content import catalog
    from hitmath.content.names import Names, choices, key
    from hitmath.inputs.casting import unknown_spell

    try:
        return catalog.find_action(creature, name)
    except HitmathError as error:
        if not creature.casting or any(key(name) in key(action) for action in creature.actions):
            raise
        near = Names(one for casting in creature.casting for one in casting.spells).nearest(name)
        hint = f"Or did you mean the spell {choices(near)}?" if near else unknown_spell(name, rules)
        raise HitmathError(f"{error.message} {hint}".strip()) from None


def _not_its_own(creature: Creature, sentence: str) -> HitmathError:
    from hitmath.content.names import choices

    own = [*creature.actions, *(name for casting in creature.casting for name in casting.spells)]
    return HitmathError(f"{sentence} Choose {choices(own)}." if own else sentence)


def action_turn(
    creature: Creature, name: str, asked: Sequence[str], rules: Ruleset, states: Collection[str] | None = None
) -> Turn:
    """One of its actions, by its full name. A spell that is typed in there takes the clauses that are `asked`."""
    text = creature.actions[name]
    if not _WORDS.search(text) or not has_a_spell(NOBODY, pieces := pieces_of(text), rules):
        return parse_turn(text, None, rules.words)
    from hitmath.inputs.casting import cast_turn

    attacks: list[Attack] = []
    for piece in pieces:
        if spell := spell_in(NOBODY, piece.action, rules):
            spell_name, *own = split_outside(piece.action, ",")
            clauses = [clause for clause in own if clause.strip().lower() != "otherwise"]
            turn = cast_turn(spell, asked, creature, rules, None, clauses, states)
            left = replace(piece, action=spell_name if clauses == own else f"{spell_name}, otherwise")
            attacks += as_asked(turn, [name] * len(turn.attacks), left, set(), rules, None)
        else:
            attacks += parse_turn(piece.written, None, rules.words).attacks
    return Turn(tuple(attacks))


def action_to_keep(text: str, creature: Creature, rules: Ruleset, bestiary: str | None) -> str:
    """A typed-in action as plain notation. A spell stays a name, so that it can be cast at other levels."""
    if not has_a_spell(NOBODY, pieces_of(text), rules):
        return str(turn_for(text, rules, bestiary))
    action_turn(replace(creature, actions={"": text}), "", (), rules)
    return text.strip()


class Piece(Struct, frozen=True):
    """What stands between two semicolons of a turn: `4x goblin: scimitar, advantage`."""

    written: str
    count: int
    owner: str
    action: str
    """With its clauses."""
    crowd: bool
    """The count comes before the owner, so it may be one of creatures."""


def pieces_of(text: str) -> list[Piece]:
    check_text(text, "The attack")
    return [_piece(written.strip()) for written in split_outside(text, ";") if written.strip()]


def _piece(written: str) -> Piece:
    *before, after = split_outside(written, ":")
    (creatures, owner), (times, action) = _counted(":".join(before)), _counted(after)
    return Piece(written, creatures * times, owner, action, crowd=creatures > 1)


def _counted(text: str) -> tuple[int, str]:
    counted = _COUNT.match(text)
    return (int(counted[1]), text[counted.end() :].strip()) if counted else (1, text.strip())


def two_attackers(one: str, other: str) -> HitmathError:
    return HitmathError(f"A turn has one attacker, and this names {one} and {other}. Give each a turn of its own.")


def _owned_pieces(text: str) -> list[Piece]:
    """Those of `creature: action`. None, if a colon is a printed action's or stands inside a clause."""
    pieces = pieces_of(text)
    owned = [piece for piece in pieces if piece.owner]
    for piece in owned:
        name = _ACTION.match(piece.action)
        if not name or not _OWNER.fullmatch(piece.owner) or re.search(r"\dd\d|\d+ \w+ damage", name[0]):
            return []
    return pieces if owned else []


def _names_actions(attacker: Creature, text: str, rules: Ruleset, dialect: str | None) -> bool:
    pieces = pieces_of(text)
    if any(piece.owner for piece in pieces):
        return False
    return any(names_an_action(attacker, piece.action, rules, dialect) for piece in pieces)


def names_an_action(attacker: Creature, text: str, rules: Ruleset, dialect: str | None) -> bool:
    """It is an action's full name, or it is no notation and looks like a name."""
    from hitmath.content.names import key

    name = text.partition(",")[0]
    if key(name) in map(key, attacker.actions):
        return True
    try:
        parse_turn(text, dialect, rules.words)
    except NotationError as error:
        return bool(error.unknown) and error.start == 0 and not re.search(r"\d", name)
    return False


def _actions_turn(creature: Creature, pieces: list[Piece], rules: Ruleset, dialect: str | None) -> Turn:
    """Actions by name and lines of notation, joined by semicolons: `bite, advantage; 2x claw; 1d4 fire`."""
    attacks: list[Attack] = []
    limited: set[str] = set()
    for piece in pieces:
        is_named = piece.owner or len(pieces) == 1 or spell_in(creature, piece.action, rules)
        if is_named or (creature.actions and names_an_action(creature, piece.action, rules, dialect)):
            name, turn, left = named_turn(creature, piece, rules, dialect)
            attacks += as_asked(turn, [name] * len(turn.attacks), left, limited, rules, dialect)
        else:
            attacks += _written_turn(piece.written, NOBODY, rules, dialect).attacks
        check_attacks(sum(attack.count for attack in attacks))
    first, *rest = attacks
    if "spell" in first.tags:  # A smite that is cast on its own follows a hit that has been made.
        first = replace(first, flags=first.flags - {"if hit"})
    return Turn((first, *rest))


def check_attacks(count: int) -> None:
    if count > limits.ATTACKS:
        raise LimitError(f"A turn holds at most {limits.ATTACKS:,} attacks.")


def as_asked(
    turn: Turn, uses: list[str], piece: Piece, limited: set[str], rules: Ruleset, dialect: str | None
) -> list[Attack]:
    """An action with the piece's count and clauses. `limited` gathers the `uses`, one a line, that can be spent."""
    spendable = {name for name, attack in zip(uses, turn.attacks, strict=True) if attack.uses or attack.recharge}
    if twice := spendable if piece.count > 1 else spendable & limited:
        raise HitmathError(f"{quote(min(twice))} has uses or a recharge, so it can be named only once in a turn.")
    limited |= spendable
    check_attacks(piece.count * sum(attack.count for attack in turn.attacks))
    clauses = split_outside(piece.action, ",")[1:]
    others = [clause for clause in clauses if clause.strip().lower() != "otherwise"]
    turn = _with_clauses(turn, others, rules, dialect) if others else turn
    if piece.crowd and any(
        line.once or line.watched or line.attack.gains or "vex" in line.attack.flags for line in lines_of(turn)
    ):
        raise HitmathError(
            f"With {quote(piece.written)} it matters whether that is one attacker or several. For one, write "
            f"{quote(f'{piece.owner}: {piece.count}x {piece.action}')}. For several, give each a turn of its own."
        )
    first, *rest = turn.attacks
    is_one_line = not (rest or first.cost or first.hp_pool)  # However many attacks it has, it pays and rolls once.
    attacks = [replace(first, count=first.count * piece.count)] if is_one_line else [first, *rest] * piece.count
    return attacks if others == clauses else _standing_in(attacks)


def _standing_in(attacks: list[Attack]) -> list[Attack]:
    """All of an action's lines are made in place of the line before the action, or none is."""
    first, *rest = attacks
    if any("otherwise" in attack.flags for attack in rest):
        raise HitmathError("That action has an otherwise of its own. Write its attacks out.")
    return [
        replace(first, flags=first.flags | {"otherwise"}),
        *(replace(attack, flags=attack.flags | {"likewise"}) for attack in rest),
    ]


def _is_total(clause: str) -> bool:
    return clause.lower().split()[:1] == [ROLLED]


def _with_clauses(turn: Turn, written: list[str], rules: Ruleset, dialect: str | None) -> Turn:
    """The clauses go on each attack. Advantage passes over those with no roll, and a save's over those with no save."""

    def fits(clause: str, attack: Attack) -> bool:
        words = " ".join(clause.lower().split())
        if words in ADVANTAGES or words.startswith("boost ") or _is_total(clause):
            return attack.to_hit is not None
        return bool(attack.saves) or words not in ("save advantage", "save disadvantage")

    def bare(attack: Attack) -> Attack:
        """The table's total takes the place of the action's own roll, and counts its advantage and luck."""
        return replace(attack, to_hit=None, flags=attack.flags - {"lucky", *ADVANTAGES}) if has_total else attack

    has_total = any(map(_is_total, written))
    if has_total and (rolls := sum(attack.count for attack in turn.attacks if attack.to_hit is not None)) != 1:
        raise HitmathError(f"A total to hit is for one attack roll, and that action has {rolls}.")
    lines = [
        ",".join(
            [str(bare(attack)), *[c for c in written if fits(c, attack) or not any(fits(c, a) for a in turn.attacks)]]
        )
        for attack in turn.attacks
    ]
    return parse_turn("; ".join(lines), dialect, rules.words)
