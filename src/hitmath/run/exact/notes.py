"""The defaults that decided a set of odds, as sentences."""

from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import TypeAlias

from hitmath.model.attack import Attack
from hitmath.model.dice import Expr, bounds
from hitmath.rules import dying, outlook
from hitmath.rules.aiming import switched_off
from hitmath.rules.damage.blow import Blow, Outline, outline_for, without_dice
from hitmath.rules.guard import UNGUARDED, Guard
from hitmath.rules.scene import Roll
from hitmath.rules.strikes import tagged
from hitmath.run.branches import TARGET, Note
from hitmath.run.exact.distribution import CALL
from hitmath.run.exact.matchup import Bout, Matchup
from hitmath.run.exact.party import Party
from hitmath.run.exact.siege import Siege

Spoken: TypeAlias = list[tuple[Bout, Note | Roll, list[float] | None]]
"""Each with the chance of its path against each target, unless all share it."""
_STEPS = 12
"""Defaults are tried on this many even steps from the highest roll to the lowest."""


def party_notes(party: Party) -> Iterator[str]:
    for attacker in party.attackers:
        yield from attacker.notes
    for attack in party.attacks:
        yield from attack.assumed
        if outlook.lacks_its_roll(attack):
            yield 'An attack with no roll always hits and is never critical. Add one, such as "+7 to hit".'


def blow_notes(matchup: Matchup, quoted: Guard | None = None) -> list[str]:
    """Call it once the matchup's blows are known. Its target may stand in for one with the `quoted` guard."""
    blows = []
    for (victim, _, attack, landing), (blow, _) in matchup.blows.items():
        if quoted and victim == TARGET:
            matchup.work.spend(CALL * (15 + 10 * len(quoted.defenses)))
            blow = Blow(blow.dice, outline_for(matchup.cast.target.rules, quoted, without_dice(attack), landing))
        blows.append((attack, blow))
    return notes_on(blows)


def notes_on(blows: Iterable[tuple[Attack, Blow]]) -> list[str]:
    found: list[str] = []
    decided = set()
    for attack, blow in blows:
        outline = blow.outline
        found += outline.assumed + outline.plans[0].assumed
        if outline.doubts and attack not in decided and (sentences := _decided(outline, blow.dice)):
            decided.add(attack)
            found += sentences
    return found


@lru_cache(maxsize=4096)
def _decided(outline: Outline, dice: tuple[Expr, ...]) -> list[str]:
    spans = list(map(bounds, dice))
    return outline.decided([high - (high - low) * step // _STEPS for low, high in spans] for step in range(_STEPS + 1))


def spoken_in(bouts: list[Bout], quoted: Guard = UNGUARDED) -> Spoken:
    """What the rules said on their paths. Their target may stand in for one with the `quoted` guard."""
    spoken: Spoken = []
    for bout in bouts:
        for step, path, chances in bout.taken:
            if quoted.off and step.attack and path.strike and path.strike.victim == TARGET:
                attack = tagged(without_dice(step.attack), path.strike.tags)
                for why in switched_off(bout.cast.target.rules, quoted, attack, False):
                    spoken.append((bout, Note(why, TARGET, ""), chances))
            for one in path.said:
                spoken.append((bout, one, chances))
        for one in bout.matchup.notes:
            spoken.append((bout, one, None))
    return spoken


def path_notes(spoken: Spoken, column: int = 0) -> list[str]:
    """What was said on the paths that have a chance against one target, and what their rolls took for granted."""
    found = []
    for bout, one, chances in spoken:
        if chances and not chances[column]:
            continue
        creature, whose = (bout.targets[column], "target") if one.who == TARGET else (bout.matchup.attacker, "attacker")
        if isinstance(one, Roll):
            if sentence := one.assumed(creature, whose):
                found.append(sentence)
        elif not one.lacking or getattr(creature, one.lacking) is None:
            found.append(one.text)
    return found


def siege_notes(siege: Siege, quoted: Guard = UNGUARDED) -> list[str]:
    found = path_notes(spoken_in(siege.bouts, quoted))
    sheet, dead_at = siege.foe.sheet, siege.way.dead_at(siege.creature)
    if dead_at > siege.way.lowest and (siege.is_fed or dying.comes_back(sheet.rules, sheet.guard(siege.foe.status))):
        found.append(f"It can rise again from below 0 HP, so only death, at {dead_at} HP, counts as a kill.")
    return found
