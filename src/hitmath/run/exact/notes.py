"""The defaults that decided a set of odds, as sentences."""

from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import TypeAlias

from hitmath.model.attack import Attack
from hitmath.model.dice import bounds
from hitmath.rules import dying, outlook
from hitmath.rules.aiming import switched_off
from hitmath.rules.damage.blow import Blow, Outline, outline_for, without_dice
from hitmath.rules.guard import UNGUARDED
from hitmath.rules.scene import Roll
from hitmath.rules.sheet import Sheet
from hitmath.rules.status import FRESH
from hitmath.run.branches import TARGET, Note
from hitmath.run.exact.distribution import CALL
from hitmath.run.exact.matchup import Bout, Matchup
from hitmath.run.exact.party import Party
from hitmath.run.exact.siege import Siege

Said: TypeAlias = list[tuple[Note | Roll, list[float]]]
"""Each with the chance of its path against each target."""
_STEPS = 12
"""Defaults are tried on this many even steps from the highest roll to the lowest."""


def party_notes(party: Party) -> Iterator[str]:
    for attacker in party.attackers:
        yield from attacker.notes
    for attack in party.attacks:
        yield from attack.assumed
        if outlook.lacks_its_roll(attack):
            yield 'An attack with no roll always hits and is never critical. Add one, such as "+7 to hit".'


def blow_notes(matchup: Matchup, quoted: Sheet | None = None) -> Iterator[str]:
    """Call it once the matchup's blows are known. Its target may stand in for the `quoted` sheet, with no states."""
    blows = []
    for (victim, _, attack, landing), (blow, _) in matchup.blows.items():
        if quoted and victim == TARGET:
            matchup.work.spend(CALL * (15 + 10 * len(quoted.defenses)))
            outline = outline_for(quoted.rules, quoted.guard(FRESH).for_damage, without_dice(attack), landing)
            blow = Blow(blow.dice, outline)
        blows.append((attack, blow))
    return notes_on(blows)


def notes_on(blows: Iterable[tuple[Attack, Blow]]) -> Iterator[str]:
    decided = set()
    for attack, blow in blows:
        outline = blow.outline
        yield from outline.assumed
        yield from outline.plans[0].assumed
        if outline.doubts and attack not in decided:
            for sentence in _decided(outline, tuple(map(bounds, blow.dice))):
                decided.add(attack)
                yield sentence


@lru_cache(maxsize=4096)
def _decided(outline: Outline, spans: tuple[tuple[int, int], ...]) -> list[str]:
    return outline.decided([high - (high - low) * step // _STEPS for low, high in spans] for step in range(_STEPS + 1))


def said_in(bout: Bout, quoted: Sheet | None = None) -> Said:
    """What the rules said on its paths. Its target may stand in for the `quoted` sheet, with no states."""
    said: Said = []
    guard = quoted.guard(FRESH) if quoted else UNGUARDED
    for step, path, chances in bout.taken:
        if guard.off and step.attack and path.strike and path.strike.victim == TARGET:
            off = switched_off(bout.cast.target.rules, guard, without_dice(step.attack), False)
            said += [(Note(why, TARGET, ""), chances) for why in off]
        if path.said:
            said += [(one, chances) for one in path.said]
    return said


def bout_notes(bout: Bout, said: Said, column: int = 0) -> Iterator[str]:
    """What was said on the paths that have a chance against one target, and what their rolls took for granted."""
    for one in (*[one for one, each in said if each[column]], *bout.matchup.notes):
        creature, whose = (bout.targets[column], "target") if one.who == TARGET else (bout.matchup.attacker, "attacker")
        if isinstance(one, Roll):
            if sentence := one.assumed(creature, whose):
                yield sentence
        elif not one.lacking or getattr(creature, one.lacking) is None:
            yield one.text


def siege_notes(siege: Siege, quoted: Sheet | None = None) -> Iterator[str]:
    for bout in siege.bouts:
        yield from bout_notes(bout, said_in(bout, quoted))
    sheet, dead_at = siege.foe.sheet, siege.way.dead_at(siege.creature)
    rises = siege.is_fed or dying.comes_back(sheet.rules, sheet.guard(siege.foe.status))
    if dead_at > siege.way.lowest and rises:
        yield f"It can rise again from below 0 HP, so only death, at {dead_at} HP, counts as a kill."
