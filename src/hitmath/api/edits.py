"""Changes an attack by its parsed parts, for a front end's buttons, and says what the table may rule on."""

from collections.abc import Callable
from contextlib import suppress

from msgspec import Struct
from msgspec.structs import replace

from hitmath.api.builds import Reader
from hitmath.errors import HitmathError, NotationError, about, quote, suggest
from hitmath.inputs import pieces_of
from hitmath.model.attack import GAINS, ROLLED, Attack, Damage, Part, Turn
from hitmath.model.creature import Creature
from hitmath.model.dice import Dice, Expr, add, has_dice, terms
from hitmath.rules.editions import Ruleset
from hitmath.text.notation.attack import parse_turn
from hitmath.text.notation.scanner import split_outside

_ROLLS = {"to hit": "+5 to hit", "save": "DC 13 dex half"}
"""The clauses that hold numbers, and what each starts as."""


class Edit(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """The first three change the turn's last damage. A switch acts on each line that it fits."""

    die: int | None = None
    """One more die of so many sides."""
    plus: int | None = None
    type: str | None = None
    """For the last part, or for dice that were added after its own."""
    switch: str | None = None
    """A tag or a flag, `to hit` or `save`: taken out if it is there, and else put in."""


class Edited(Struct, kw_only=True):
    """An attack's text, and what it holds."""

    attack: str
    owner: str
    """The creature that the text named before it was written out, to give as `attacker` from now on."""
    switches: dict[str, str]
    """Those that are on, each as it is written."""
    core: str
    """Its rolls and damage alone, by which to tell one attack from another."""
    dice: list[str]
    """Each term of its damage that is rolled."""
    save: bool
    """Its target makes a save."""
    roll: bool
    """It has an attack roll still to be made."""
    outcome: bool
    """It can hit, miss or be critical."""


def edit(
    text: str, change: Edit | None, attacker: Creature, rules: Ruleset, bestiary: str | None, dialect: str | None
) -> Edited:
    def read(written: str) -> tuple[Turn, Creature]:
        with about("attack"):
            return Reader(rules, bestiary, dialect, attacker).turn(written)

    turn, owner = read(text) if text.strip() or not change else (Turn((Attack(),)), attacker)
    if change is None:
        return _described(text, turn)
    with about("change"):
        changed = parse_turn(str(_changed(turn, change, rules)), None, rules.words)
    if change.switch:
        with suppress(HitmathError):  # The user's own spelling stays, if it comes to the same.
            respelt = _respelt(text, _switches(turn).get(change.switch), change.switch)
            if read(respelt)[0] == changed:
                return _described(respelt, changed)
    named = next((piece.owner for piece in pieces_of(text) if piece.owner), text.strip())
    return _described(rules.named(str(changed)), changed, "" if owner is attacker else named)


def _described(text: str, turn: Turn, owner: str = "") -> Edited:
    core = Turn(tuple(Attack(one.damage, one.count, one.to_hit, one.save) for one in turn.attacks))
    parts = [part for attack in turn.attacks for damage in attack.damage for part in damage.parts]
    return Edited(
        attack=text,
        owner=owner,
        switches=_switches(turn),
        core=str(core),
        dice=[str(term) for part in parts for term in terms(part.amount) if has_dice(term)],
        save=turn.has_save,
        roll=turn.awaits_roll,
        outcome=turn.has_outcome,
    )


def _switches(turn: Turn) -> dict[str, str]:
    found: dict[str, str] = {}
    for attack in reversed(turn.attacks):
        rolled = Attack(to_hit=attack.to_hit, flags=attack.flags)
        rolls = {"to hit": attack.to_hit is not None and str(rolled).partition(",")[0], "save": attack.save}
        found |= {name: str(clause) for name, clause in rolls.items() if clause}
        found |= {name: name for name in sorted(attack.tags | attack.flags)}
    return found


def _respelt(text: str, written: str | None, switch: str) -> str:
    if written is None:
        return f"{text.strip()}, {_ROLLS.get(switch, switch)}"
    return ",".join(one for one in split_outside(text, ",") if one.strip().lower() != written.lower()).strip()


def _changed(turn: Turn, change: Edit, rules: Ruleset) -> Turn:
    if (sides := change.die) is not None:
        turn = _with_last_part(turn, lambda part: [_with_die(part, sides)])
    if (number := change.plus) is not None:
        turn = _with_last_part(turn, lambda part: [replace(part, amount=_plus(part.amount, number))])
    if (name := change.type) is not None:
        if name not in rules.words.types:
            raise HitmathError(f"Unknown damage type {quote(name)}. {suggest(name, rules.words.types)}".strip())
        if _last_damage(turn)[1].when in GAINS:
            raise HitmathError("Healing has no damage type.")
        turn = _with_last_part(turn, lambda part: _with_type(part, name))
    if change.switch in _switches(turn):
        return Turn(tuple(_without(attack, str(change.switch)) for attack in turn.attacks))
    return _with_clause(turn, _ROLLS.get(change.switch, change.switch), rules) if change.switch else turn


def _last_damage(turn: Turn) -> tuple[int, Damage]:
    """A line's place and its main damage. Failing that, any clause with dice, or else a new one."""
    found = [(place, one) for place, attack in enumerate(turn.attacks) for one in attack.damage if one.parts]
    main = [(place, one) for place, one in found if one.when == "main"]
    return (main or found or [(len(turn.attacks) - 1, Damage((Part(0),)))])[-1]


def _with_last_part(turn: Turn, change: Callable[[Part], list[Part]]) -> Turn:
    place, damage = _last_damage(turn)
    attacks, new = list(turn.attacks), replace(damage, parts=(*damage.parts[:-1], *change(damage.parts[-1])))
    clauses = attacks[place].damage
    edited = tuple(new if one is damage else one for one in clauses) if damage in clauses else (new, *clauses)
    attacks[place] = replace(attacks[place], damage=edited)
    return Turn(tuple(attacks))


def _with_die(part: Part, sides: int) -> Part:
    """After a typed part's modifier a die starts a new term, which can then be given a type of its own."""
    found = [] if part.amount == 0 else list(terms(part.amount))
    place = -2 if len(found) > 1 and isinstance(found[-1], int) and not part.types else -1
    if found and isinstance(last := found[place], Dice) and last.sides == sides:
        found[place] = replace(last, count=last.count + 1)
    else:
        found.append(Dice(1, sides))
    return replace(part, amount=add(found))


def _plus(amount: Expr, number: int) -> Expr:
    *others, last = terms(amount)
    if not isinstance(last, int):
        return add([amount, number])
    return add(others if others and not last + number else [*others, last + number])


def _with_type(part: Part, name: str) -> list[Part]:
    found = terms(part.amount)
    added = max((place for place, term in enumerate(found) if has_dice(term)), default=0)
    if part.types and added and part.types != (name,):
        return [replace(part, amount=add(found[:added])), Part(add(found[added:]), (name,))]
    return [replace(part, amount=part.amount if part.amount != 0 else Dice(1, 6), types=(name,))]


def _without(attack: Attack, switch: str) -> Attack:
    if switch == "to hit":
        return replace(attack, to_hit=None, flags=attack.flags - {ROLLED})
    if switch == "save":
        return replace(attack, save=None)
    return replace(attack, tags=attack.tags - {switch}, flags=attack.flags - {switch})


def _with_clause(turn: Turn, clause: str, rules: Ruleset) -> Turn:
    """The notation decides which lines it fits. If it fits none, the first one's reason is the error."""
    attacks, refusals = [], []
    for attack in turn.attacks:
        try:
            attacks.append(parse_turn(", ".join(filter(None, (str(attack), clause))), None, rules.words).only())
        except NotationError as error:
            attacks.append(attack)
            refusals.append(error)
    if len(refusals) == len(attacks):
        raise refusals[0]
    return Turn(tuple(attacks))
