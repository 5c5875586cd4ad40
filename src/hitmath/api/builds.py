"""A build's turns and who makes each: notation, a creature's named actions, or a creature alone for its usual turn."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, TypeAlias

from msgspec import Struct
from msgspec.structs import replace

from hitmath import limits
from hitmath.api.friends import for_their_makers
from hitmath.errors import HitmathError, LimitError, NotationError, listed, printable, quote
from hitmath.inputs import NOBODY, TurnLike, action_for
from hitmath.inputs.actions import maker_for
from hitmath.model.arguments import whole_number
from hitmath.model.attack import Turn
from hitmath.model.character import Character
from hitmath.model.creature import Creature
from hitmath.rules.days import ONE_FIGHT, Day
from hitmath.rules.editions import Ruleset
from hitmath.rules.sheet import sheet_for
from hitmath.rules.status import FRESH

if TYPE_CHECKING:
    from hitmath.content.catalog import Finder

RoundLike: TypeAlias = TurnLike | Creature | Sequence[TurnLike | Creature]
"""A turn, or the turns of a party in order. A creature stands for its usual turn."""
Builds: TypeAlias = Sequence[RoundLike] | Mapping[str, RoundLike]
_USUAL = ("multiattack", "attack")
_THRIFTY = 'A character\'s usual turn spends no slot or use. Name another, as in "fighter: surging attack".'


class Reader(Struct, frozen=True):
    """What the builds of one question share."""

    rules: Ruleset
    bestiary: str | None
    dialect: str | None
    attacker: Creature = NOBODY
    day: Day = ONE_FIGHT
    owners: Mapping[str, Creature] = {}
    """Creatures that a build may name, ahead of any others."""

    def knowing(self, sheets: Mapping[str, Character] | None) -> "Reader":
        if not sheets:
            return self
        return replace(self, owners={name: self.finder.make(sheet) for name, sheet in sheets.items()})

    @property
    def finder(self) -> "Finder":
        from hitmath.content.catalog import finder

        return finder(self.bestiary or self.rules.bestiary, self.rules.bestiary)

    def turns(self, build: RoundLike) -> list[tuple[Turn, Creature]]:
        turns: list[TurnLike | Creature] = []
        for turn in members(build):
            turns += self._expanded(turn)
        if len(turns) > limits.ATTACKS or sum([len(turn) for turn in turns if isinstance(turn, str)]) > 5 * limits.TEXT:
            raise LimitError(f"A round holds at most {limits.ATTACKS:,} attacks, in {5 * limits.TEXT:,} characters.")
        found = [(for_their_makers(self.rules, turn, len(turns) > 1), maker) for turn, maker in map(self.turn, turns)]
        if self.day.fights == 1:
            return found
        return [(turn, replace(maker, hp=None, max_hp=None)) for turn, maker in found]

    def _expanded(self, turn: TurnLike | Creature) -> Sequence[TurnLike | Creature]:
        """A saved party's name stands for its members."""
        if not (isinstance(turn, str) and turn[:1].isalpha()):
            return [turn]
        from hitmath.content import catalog, parties

        return parties.side(turn, self.finder) if catalog.saved_party(turn) else [turn]

    def turn(self, turn: TurnLike | Creature) -> tuple[Turn, Creature]:
        if isinstance(turn, Creature):
            return self._made_by(turn, "")
        if isinstance(turn, str) and self.owners and (owner := self.owners.get(owner_of(turn))):
            return self._made_by(owner, turn.strip().removeprefix(owner_of(turn)).lstrip(" :"))
        try:
            return action_for(turn, self.attacker, self.rules, self.bestiary, self.dialect)
        except NotationError as error:
            if error.start:
                raise
            if not (creature := self.finder(str(turn))):
                _refuse_a_bare_class(str(turn).strip().lower())
                raise
            return self._made_by(creature, "")

    def _made_by(self, owner: Creature, actions: str) -> tuple[Turn, Creature]:
        turn, _ = action_for(actions or usual_action(owner), owner, self.rules, self.bestiary, self.dialect)
        return turn if actions else _as_usual(turn, owner, self.rules), maker_for(owner, self.attacker)


def _as_usual(turn: Turn, owner: Creature, rules: Ruleset) -> Turn:
    """It says so if a character has more that it could spend."""
    if owner.level is None or not sheet_for(rules, owner.defenses).guard(FRESH).pools:
        return turn
    first, *rest = turn.attacks
    return Turn((replace(first, assumed=(*first.assumed, _THRIFTY)), *rest))


def _refuse_a_bare_class(name: str) -> None:
    from hitmath.content.classes.tables import CLASSES

    if name in CLASSES:
        raise HitmathError(f'Give the {name} a level, as in "{name} 5", or compare it over some levels.') from None


def members(build: RoundLike) -> Sequence[TurnLike | Creature]:
    return [build] if isinstance(build, str) or not isinstance(build, Sequence) else build


def owner_of(turn: str) -> str:
    """What stands before the actions of `owner: actions`. A drive's colon, as in `C:\\bram.toml`, is part of it."""
    start = 2 if turn.strip()[1:3] in (":\\", ":/") else 0
    return (turn.strip()[:start] + turn.strip()[start:].partition(":")[0]).strip()


def usual_action(creature: Creature) -> str:
    """A character's `attack`, a monster's Multiattack, or its only action."""
    usual = [name for wanted in _USUAL for name in creature.actions if name.lower() == wanted]
    if usual or len(creature.actions) == 1:
        return (usual or list(creature.actions))[0]
    name = creature.name or "The creature"
    if not creature.actions:
        raise HitmathError(f"{name} has no action that deals damage.")
    example = quote(f"{name}: {next(iter(creature.actions))}".lower())
    raise HitmathError(f"{name} has no usual turn. Name {listed(creature.actions, 'or')}, as in {example}.")


def named(builds: Builds) -> list[tuple[str, RoundLike]]:
    """Without names of their own they go by their text, numbered if any two are the same."""
    if isinstance(builds, Mapping):
        return [(printable(name), build) for name, build in builds.items()]
    names = [" | ".join(one.name if isinstance(one, Creature) else str(one) for one in members(b)) for b in builds]
    if len(set(names)) < len(names):
        names = [f"{name} ({number})" for number, name in enumerate(names, 1)]
    return list(zip(map(printable, names), builds, strict=True))


def day_of(fights: int | None, short_rests: int | None) -> Day:
    if fights is None and short_rests is None:
        return ONE_FIGHT
    day = Day(
        1 if fights is None else whole_number("fights", fights, 1, limits.DAY),
        0 if short_rests is None else whole_number("short_rests", short_rests, 0),
    )
    if day.short_rests >= day.fights:
        message = f"A short rest comes between two fights, so give at least {day.short_rests + 1} fights."
        raise HitmathError(message, ("short_rests",))
    return day


def proficiency(level: int) -> int:
    return 2 + (level - 1) // 4


def usual_ac(level: int) -> int:
    """8 plus a ready-made character's attack bonus, whose ability modifier rises at levels 4 and 8."""
    return 8 + proficiency(level) + min(5, 3 + level // 4)
