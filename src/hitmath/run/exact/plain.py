"""The commonest question: one line of small dice, which changes nothing but hit points. It needs no party or tally."""

from collections.abc import Sequence
from functools import lru_cache
from typing import TypeAlias

from msgspec import Struct
from msgspec.structs import replace

from hitmath.model.attack import Attack, Turn
from hitmath.model.creature import Creature
from hitmath.model.dice import Expr
from hitmath.rules.damage.blow import Outline, dice_for, outline_for, without_dice
from hitmath.rules.scene import Roll
from hitmath.rules.sheet import Sheet
from hitmath.rules.status import FRESH
from hitmath.rules.strikes import Dealt
from hitmath.run.branches import TARGET, Pair, certain_end, paths_after, paths_of
from hitmath.run.exact.blows import Watch, small_blow
from hitmath.run.exact.chances import results_of
from hitmath.run.exact.distribution import NOTHING, Dist, Work, stacked, weighted
from hitmath.run.exact.party import Foe, Party
from hitmath.run.exact.rounds import passages

_Outcome: TypeAlias = tuple[list[tuple[Roll, object]], Outline | None]
"""The rolls that lead to it with their results, and its blow, if it deals damage."""
_ANYONE = Creature()
_FEW_ATTACKS = 10


class PlainRound(Struct, frozen=True, gc=False):
    mean: float
    count: int
    chances: list[float]
    blows: list[Dist]
    """The damage of each way that one attack can land."""

    def total(self) -> Dist:
        """What `Tally.first` would be."""
        each = weighted(stacked(len(self.blows), list(enumerate(self.blows))), self.chances)
        return Work().power(each, self.count).trimmed()


def plain_round(turns: Sequence[tuple[Turn, Creature]], foe: Foe) -> PlainRound | None:
    """None if the round is not so plain."""
    (attack, *others), maker = turns[0][0].attacks, turns[0][1]
    if others or len(turns) > 1 or maker != _ANYONE or foe.status is not FRESH or not 1 <= attack.count <= _FEW_ATTACKS:
        return None
    mean, chances, blows, last = 0.0, [], [], None
    for rolls, outline in _outcomes(foe.sheet, without_dice(attack), attack.to_hit):
        chance = 1.0
        for roll, result in rolls:
            if roll != last:  # Most outcomes hang on the same one.
                last, results = roll, results_of(roll, foe.creature)
            chance *= results.get(result, 0.0)
        if chance:
            blow = small_blow(outline, dice_for(foe.sheet.rules, attack, outline)) if outline else (NOTHING, 0.0)
            if blow is None:
                return None
            chances.append(chance)
            blows.append(blow[0])
            mean += chance * blow[1]
    return PlainRound(attack.count * mean, attack.count, chances, blows) if blows else None


@lru_cache(maxsize=1024)
def _outcomes(sheet: Sheet, bare: Attack, to_hit: Expr | None) -> list[_Outcome]:
    """There are none unless every path asks only for rolls against the target, and leaves both sides as they were."""
    foe, start = Foe(_ANYONE, sheet, FRESH), Pair(FRESH, FRESH)
    party = Party(sheet.rules, [(Turn((replace(bare, to_hit=to_hit),)), _ANYONE)], Work())
    party.check_against(foe)
    (attacker,) = party.attackers
    matchup, ((step, _), *others) = party.matchup(attacker, foe, mortal=False), attacker.acting
    if others or matchup.watch != Watch() or not certain_end(matchup.cast, passages(attacker.who)[1].phases, start):
        return []
    outcomes = []
    for path in paths_of(matchup.aiming, step.phase, start):
        rolls = [(one.question, one.answer) for one in path.answers if isinstance(one.question, Roll)]
        if len(rolls) < len(path.answers) or any(roll.reads or roll.who != TARGET for roll, _ in rolls):
            return []
        if not (strike := path.strike) or strike.victim != TARGET or strike.due or strike.dealing(bare) is not bare:
            return []
        end, *more = paths_after(matchup.cast, strike, Dealt(), path.after)
        if more or end.answers or end.after != start:
            return []
        guard = matchup.guard_met(strike, bare)
        outcomes.append((rolls, outline_for(sheet.rules, guard, bare, strike.landing) if guard else None))
    return outcomes
