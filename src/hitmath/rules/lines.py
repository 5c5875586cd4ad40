"""The lines of an action, each with the names under which it spends things, and what it must remember."""

from collections.abc import Iterable, Sequence
from functools import lru_cache

from msgspec import Struct
from msgspec.structs import replace

from hitmath.model.attack import ANOTHER, HITS_NEEDED, IF_IT_HIT, JOINED, SHARING, Attack, Damage, Turn
from hitmath.rules.damage.blow import without_dice
from hitmath.rules.damage.shape import BEST_OF

_ASKING = ("if hit", "if crit", "if kill")
STANDING_IN = frozenset(("otherwise",))
CONDITIONAL = frozenset((*_ASKING, *HITS_NEEDED, ANOTHER, "otherwise", "likewise"))
OFF_TURN = frozenset(("legendary action", "as a reaction", "on death"))
_ONCE = ("once", "once on crit", "sneak attack")


class Line(Struct, frozen=True, cache_hash=True):
    attack: Attack
    """One attack of it, without its damage dice, which no rule of a turn reads."""
    name: str = ""
    """What its own uses or its recharge go by."""
    once: tuple[tuple[int, str], ...] = ()
    """The place and the name of each clause that works once a turn."""
    limited: tuple[tuple[int, str, int], ...] = ()
    """The same for each that has any other terms, and its uses or 0."""
    watched: bool = False
    """A later line asks whether it hit."""
    gated: bool = False
    """Something is decided, spent or begun as it opens."""
    one_of: int = 1
    """It is made an attack at a time, and one use pays for so many."""
    counted: int = 0
    """The next line needs so many of its hits."""
    first_counts: bool = False
    """The next line is for its first hit alone."""
    concentrates: bool = False
    """It begins a spell that needs concentration, for an effect of its own or of the line that goes with it."""
    has_a_stand_in: bool = False
    prepares: bool = False
    """An attack roll follows it, so it is not all that its maker asked for."""
    presumes: bool = False
    """What it needs of its target is what the turn opened with, and so is taken to hold."""
    off_turn: bool = False
    """Its action is not taken on its maker's turn."""
    hit_or_miss: bool = False
    """It is the part of a spell that comes whatever its attack roll does, so a stated outcome is not for it."""
    leaves_the_save: bool = False
    """It has no save and another line has one, so a stated save is not for it."""


def lines_of(turn: Turn, names: Sequence[str] = (), one_of: int = 1) -> list[Line]:
    """`names` are those of the lines' uses. Without them, a line goes by its text."""
    sketches: list[Line] = []
    seen: dict[str, int] = {}
    for place, attack in enumerate(turn.attacks):
        name = ""
        if attack.uses or attack.recharge or attack.cost or attack.room:
            name = _numbered(names[place] if names else str(attack), seen)
            if SHARING in attack.flags and sketches:
                name = sketches[-1].name or name
        sketches.append(Line(replace(without_dice(attack), to_hit=attack.to_hit), name, *_shared(attack)))
    return list(_in_order(tuple(sketches), one_of))


@lru_cache(maxsize=256)
def _in_order(sketches: tuple[Line, ...], one_of: int) -> list[Line]:
    """With all that each line must know of those around it."""
    attacks, lines = _tied_to_hits([sketch.attack for sketch in sketches]), []
    askers = [place for place, attack in enumerate(attacks) if not attack.flags.isdisjoint((*_ASKING, JOINED))]
    any_saves = any(attack.saves for attack in attacks)
    for place, line in enumerate(sketches):
        attack, name = attacks[place], line.name
        asked = attacks[place + 1].flags & CONDITIONAL if place + 1 < len(attacks) else ()
        stood_in_for, counted = "otherwise" in asked or "likewise" in asked, hits_needed(asked) or int(ANOTHER in asked)
        together = attacks[place : place + 2] if "likewise" in asked and "spell" in attack.tags else (attack,)
        concentrates = any(effect.lasts.concentration for one in together for effect in one.effects)
        gated = bool(name or attack.flags & CONDITIONAL or stood_in_for or concentrates or counted or attack.is_choosy)
        gated = gated or JOINED in attack.flags
        if not place:  # Whoever makes it on its own has judged that it is due.
            attack = replace(attack, flags=attack.flags - CONDITIONAL)
        later = attacks[place + 1 :]
        joins_one_hit = any(one.follows and (one.cost or JOINED in one.flags) for one in later[:1])
        lines.append(
            replace(
                line,
                attack=attack,
                watched=bool(askers) and place < askers[-1],
                gated=gated,
                one_of=one_of,
                counted=counted,
                first_counts=joins_one_hit and counted == 1,
                concentrates=concentrates,
                has_a_stand_in="otherwise" in asked,
                prepares="self" in attack.flags and any(one.to_hit is not None for one in later),
                presumes=bool(attack.needs) and attack.needs == attacks[0].needs,
                off_turn=not attacks[0].flags.isdisjoint(OFF_TURN),
                hit_or_miss=place > 0 and _comes_regardless(attack, attacks[place - 1]),
                leaves_the_save=any_saves and not attack.saves,
            )
        )
    return lines


def _comes_regardless(attack: Attack, before: Attack) -> bool:
    is_same_spell = "spell" in attack.tags and attack.flags & CONDITIONAL == {"likewise"}
    return is_same_spell and attack.to_hit is None and before.to_hit is not None


def first_to_hit(attacks: Sequence[Attack]) -> int:
    """The place of the first line that can hit, or that after the last."""
    return next((place for place, one in enumerate(attacks) if one.takes_a_target and not one.save), len(attacks))


def _tied_to_hits(attacks: list[Attack]) -> list[Attack]:
    """What rides on the first line that can hit is for a target that this line hit."""
    first = first_to_hit(attacks)
    return [
        replace(attack, flags=attack.flags | {IF_IT_HIT}) if attack.follows and place == first + 1 else attack
        for place, attack in enumerate(attacks)
    ]


def hits_needed(flags: Iterable[str]) -> int:
    return max([HITS_NEEDED.get(flag, 0) for flag in flags]) if flags else 0


def _shared(attack: Attack) -> tuple[tuple[tuple[int, str], ...], tuple[tuple[int, str, int], ...]]:
    """Attacks that write the same clause share it. One that an attack writes twice counts twice."""
    once: list[tuple[int, str]] = []
    limited = []
    seen: dict[str, int] = {}
    for place, damage in enumerate(attack.damage):
        if damage.when != "main" and (damage.has_terms or damage.when in _ONCE):
            name = _numbered(_written(damage), seen)
            if damage.once or damage.when in _ONCE:  # A clause and those that stand in for it share one turn's use.
                own = _numbered(damage.when, seen) if damage.when == "sneak attack" else name  # Whatever its dice.
                once.append((place, once[-1][1] if damage.fallback else own))
            if damage.has_terms:
                limited.append((place, name, damage.uses or 0))
    if attack.best_of:
        once.append((BEST_OF, "once best of"))
    return tuple(once), tuple(limited)


_written = lru_cache(maxsize=256)(Damage.__str__)


def _numbered(name: str, seen: dict[str, int]) -> str:
    seen[name] = seen.get(name, 0) + 1
    return name if seen[name] == 1 else f"{name} #{seen[name]}"
