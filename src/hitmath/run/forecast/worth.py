"""What an action is worth against each kind of combatant, in points of damage. The exact odds do the weighing."""

from collections.abc import Iterable
from functools import cache

from msgspec import Struct
from msgspec.structs import replace

from hitmath import limits
from hitmath.errors import HitmathError
from hitmath.model.attack import GAINS, Attack, Turn
from hitmath.model.effect import Effect
from hitmath.rules import arrival, outlook, sides, targets
from hitmath.rules.choices import answers_saves
from hitmath.rules.grants import hurts_on_their_turn, needs_its_source
from hitmath.rules.lines import CONDITIONAL
from hitmath.rules.status import FRESH, Lasting, Status
from hitmath.run.branches import TARGET, Cast, Pair
from hitmath.run.exact.blows import BlowOdds, Watch
from hitmath.run.exact.dice import DiceOdds
from hitmath.run.exact.distribution import Dist, Work
from hitmath.run.exact.matchup import Bout, Matchup, State
from hitmath.run.exact.party import Attacker
from hitmath.run.exact.rounds import passages
from hitmath.run.forecast.roster import Kind, Option, Roster

_ACTOR = 1
_LONGEST = 4.0
"""No effect is counted on for more rounds than this."""
_MAIN_KINDS = 4
"""An effect is weighed against the attacks of at most so many kinds."""
_ONE_ROLL, _HELD, _RESISTED = 0.4, 0.85, 0.4
"""What is left of an effect that lasts for one roll, that needs concentration, or whose save can be overruled."""


class Worth(Struct, frozen=True):
    """Of one turn or line, on one target."""

    damage: float
    """No more than could be of use."""
    lasting: float
    """Of its effects on the target, for as long as the fight should last. It is below 0 if they help the target."""
    own: float
    """Of its effects on its maker."""
    stops: float
    """The chance that it stops the target's regeneration."""
    reaches: bool
    """Whether it can hurt or hinder the target at all."""


class Appraiser:
    def __init__(self, roster: Roster) -> None:
        self.roster, self.rules, self._work = roster, roster.rules, Work()
        self._odds = BlowOdds(DiceOdds(self._work))
        self.worth, self.usual, self.reaches = cache(self._worth), cache(self._usual), cache(self._reaches)
        self._played, self._change = cache(self._play), cache(self._change_from)
        self._attacker, self._shows = cache(self._attacker_for), cache(self._is_shown)
        self.main_threats = cache(self._main_threats)
        self.start, self.rounds, self.regained = cache(self._start), cache(self._rounds), cache(self._regained)
        self.crowd = [max(roster.of_side(side), key=self._bulk) for side in (0, 1)]
        """The kind of each side that takes most of the blows."""

    @staticmethod
    def _bulk(kind: Kind) -> tuple[bool, int]:
        return kind.in_front, len(kind.members) * (kind.creature.max_hp or 0)

    def _start(self, kind: Kind) -> Status:
        """With the states that it was given, as long as they leave it able to fight."""
        member = self.roster.members[kind.members[0]]
        given = member.status or arrival.status_of(kind.sheet, member.creature, TARGET)[0]
        status = Status(effects=tuple([effect for effect in given.effects if effect.is_plain]))
        return status if sides.look_of(kind.sheet, status).acts else FRESH

    def _regained(self, kind: Kind) -> int:
        return sides.regained_each_turn(kind.sheet, self.start(kind))

    def _attacker_for(self, turn: Turn, actor: Kind) -> tuple[Attacker, Watch]:
        effects = tuple(dict.fromkeys([effect for attack in turn.attacks for effect in attack.effects]))
        creature = replace(actor.creature, hp=None, max_hp=None)
        return Attacker(self.rules, _ACTOR, turn, creature), Watch(effects, survival=True)

    def _bout(self, turn: Turn, actor: Kind, target: Kind) -> tuple[Attacker, Bout]:
        attacker, watch = self._attacker(turn, actor)
        most = [attack.most_hp for attack in turn.attacks if attack.most_hp]
        creature = replace(target.creature, hp=min(*most, target.creature.hp or 0)) if most else target.creature
        cast = Cast(_ACTOR, actor.sheet, target.sheet, frozenset(), (), drains=False, is_a_crowd=True)
        matchup = Matchup(cast, attacker.creature, creature, self._odds, watch)
        self._work.left = limits.WORK
        return attacker, Bout(matchup, [creature])

    def _outcomes(self, turn: Turn, actor: Kind, own: Status, target: Kind, other: Status) -> dict[State, Dist]:
        return self._played(sides.with_any_slot(turn, target.sheet.guard(other)), actor, own, target, other)

    def _play(self, turn: Turn, actor: Kind, own: Status, target: Kind, other: Status) -> dict[State, Dist]:
        try:
            attacker, bout = self._bout(turn, actor, target)
            return bout.damage(attacker.acting, (Pair(own, other), None))
        except HitmathError as error:
            raise type(error)(f"{actor.name} against {target.name}: {error.message}") from None

    def _mean(self, turn: Turn, actor: Kind, own: Status, target: Kind, other: Status) -> float:
        return float(sum([dist.mean for dist in self._outcomes(turn, actor, own, target, other).values()]))

    def _reaches(self, turn: Turn, actor: Kind, target: Kind) -> bool:
        before = self.start(target)
        outcomes = self._outcomes(turn, actor, self.start(actor), target, before)
        changes = any(pair.target.effects != before.effects and dist.mass for (pair, _), dist in outcomes.items())
        return changes or any(dist.mean > 0 for dist in outcomes.values()) or any(map(sides.slays, turn.attacks))

    def _worth(self, turn: Turn, actor: Kind, target: Kind) -> Worth:
        own, before, hp = self.start(actor), self.start(target), target.creature.max_hp or 0
        cap = hp * sum([attack.count for attack in turn.attacks if attack.damage])
        destroys = any(targets.would_destroy(attack, target.creature) for attack in turn.attacks)
        damage = lasting = gained = stops = 0.0
        for (pair, _), dist in self._outcomes(turn, actor, own, target, before).items():
            if destroys and pair.target.effects != before.effects:
                damage += dist.mass * hp
                continue
            damage += dist.capped(cap).mean
            stops += dist.mass * pair.target.stopped
            lasting += dist.mass * self._change(target, Status(effects=pair.target.effects), actor)
            gained -= dist.mass * self._change(actor, Status(effects=pair.attacker.effects), actor)
        for attack in filter(sides.slays, turn.attacks):
            damage = max(damage, min(attack.most_hp or hp, hp) * (0.5 if attack.saves else 1))
        if any(attack.saves for attack in turn.attacks) and answers_saves(target.sheet.guard(before)):
            lasting *= _RESISTED
        return Worth(damage, lasting, gained, stops, self.reaches(turn, actor, target))

    def gain(self, turn: Turn) -> float:
        """The mean of the hit points that it gives one target."""
        parts = [part for one in turn.attacks for damage in one.damage if damage.when in GAINS for part in damage.parts]
        self._work.left = limits.WORK
        raised = sum([attack.raises_max_hp or 0 for attack in turn.attacks])
        return float(sum([self._odds.dice.of(part.amount).mean for part in parts], raised))

    # What a lasting effect changes.

    def _usual(self, kind: Kind) -> Turn | None:
        """Its best action that never runs out, or failing that its best."""
        target = self.crowd[1 - kind.side]
        actions = [one for one in kind.options if not one.timing and one.turn.deals_damage]
        turns = [unconditional(one.turn) for one in [one for one in actions if not _runs_out(one)] or actions[:3]]
        own, other = self.start(kind), self.start(target)
        return max(turns, key=lambda turn: self._mean(turn, kind, own, target, other), default=None)

    def threat(self, kind: Kind, status: Status) -> float:
        """The damage of its usual turn."""
        turn, target = self.usual(kind), self.crowd[1 - kind.side]
        if not turn or not sides.look_of(kind.sheet, status).acts:
            return 0.0
        return self._mean(turn, kind, _untimed(status.effects), target, self.start(target))

    def _main_threats(self, side: int) -> list[tuple[Turn, Kind, float]]:
        """The usual turns of the few kinds that deal most, each with how many it counts for. They stand for all."""
        armed = [(turn, kind) for kind in self.roster.of_side(side) if (turn := self.usual(kind))]
        threats = {kind: len(kind.members) * self.threat(kind, self.start(kind)) for _, kind in armed}
        main = sorted(armed, key=lambda pair: -threats[pair[1]])[:_MAIN_KINDS]
        own = sum([threats[kind] for _, kind in main])
        scale = sum(threats.values()) / own if own and len(main) < len(armed) else 1
        return [(turn, kind, len(kind.members) * scale) for turn, kind in main]

    def _exposure(self, kind: Kind, status: Status, source: Kind) -> float:
        """Its share of the damage that its enemies deal in a round. What `source` marked is for that one alone."""
        shown = [one for one in status.effects if self._shows(one.name, one.grants)]
        unmarked = _untimed([replace(effect, by=None) for effect in shown])
        enemies = self.main_threats(1 - kind.side)
        total = sum([count * self._mean(turn, one, self.start(one), kind, unmarked) for turn, one, count in enemies])
        is_marked = source.side != kind.side and any(needs_its_source(self.rules, one) for one in status.effects)
        if is_marked and (turn := self.usual(source)):
            more, less = (self._mean(turn, source, self.start(source), kind, one) for one in (status, unmarked))
            total += len(source.members) * (more - less)
        return total / min(self.roster.size(kind.side), 4)

    def _is_shown(self, name: str, grants: str) -> bool:
        return outlook.shows(self.rules, Effect(name, grants=grants), self.roster.asked_about)

    def _rounds(self) -> float:
        """About how long the fight will last."""
        lengths = [_LONGEST]
        for side in (0, 1):
            threat = sum([len(one.members) * self.threat(one, self.start(one)) for one in self.roster.of_side(side)])
            lengths.append(self.roster.max_hp[self.roster.sides[1 - side]].sum() / (threat or 1e-9))
        return max(1.0, float(min(lengths)))

    def _change_from(self, kind: Kind, status: Status, source: Kind) -> float:
        """How much worse off its side is for these effects on it."""
        before = self.start(kind)
        new = [effect for effect in status.effects if effect not in before.effects]
        if not (new := [effect for effect in new if not sides.is_concentrating(frozenset([effect.name]))]):
            return 0.0
        acting, ongoing, stays = self._own_turn(kind, status, source)
        threat, exposure = self.threat(kind, before), 0.0
        if all(sides.only_hurts_later(self.rules, effect) for effect in new):
            status = acting = before
        else:
            exposure = self._exposure(kind, status, source) - self._exposure(kind, before, source)
        rounds = min(self.rounds(), max([effect.turns or _LONGEST for effect in new]))
        rounds = rounds if stays > 0.999 else (1 - stays**rounds) / (1 - stays)
        if all(effect.one_roll for effect in new):
            rounds = _ONE_ROLL
        elif any(effect.held for effect in new):
            rounds *= _HELD
        hurt = min((exposure + ongoing) * rounds, kind.creature.max_hp or 0)
        hurt += self._opening(kind, status, source)
        return hurt + (threat - self.threat(kind, acting if source is not kind else status)) * rounds

    def _opening(self, kind: Kind, status: Status, source: Kind) -> float:
        """What `source` gains by one use of an action that needs a target in this status."""
        own, states, gains = self.start(source), kind.sheet.guard(status).states, [0.0]
        for option in source.options if source.side != kind.side else ():
            if not states.isdisjoint(option.turn.attacks[0].needs):
                forgone = 0 if option.timing else self.threat(source, own)
                gains.append(self._mean(option.turn, source, own, kind, _untimed(status.effects)) - forgone)
        return max(gains)

    def _own_turn(self, kind: Kind, status: Status, source: Kind) -> tuple[Status, float, float]:
        """Its likeliest status as it acts, the damage that it takes in a round, and the chance that nothing ends."""
        _, bout = self._bout(Turn((Attack(),)), source, kind)
        opening, _, whole = passages(TARGET)
        state = Pair(FRESH, status), None
        opened, ended = bout.damage(opening.steps, state), bout.damage(whole.steps, state)
        hurt = [*ended.values()]
        if any(hurts_on_their_turn(self.rules, effect) for effect in status.effects):
            hurt += bout.damage(passages(_ACTOR)[0].steps, state).values()
        acting = max(opened, key=lambda after: opened[after].mass)[0].target
        stays = sum([dist.mass for (pair, _), dist in ended.items() if len(pair.target.effects) >= len(status.effects)])
        return Status(effects=acting.effects), sum([dist.mean for dist in hurt]), stays


def _untimed(effects: Iterable[Lasting]) -> Status:
    """Without what ends them between turns, so that like effects from many spells are weighed once."""
    ends = {"held": False, "clock": None, "turns": None, "ends": False, "save": None, "save_flags": (), "level": 0}
    return Status(effects=tuple([replace(effect, **ends) for effect in effects]))


def _runs_out(option: Option) -> bool:
    first = option.turn.attacks[0]
    return (len(option.lines) == 1 and bool(option.lines[0].name or first.only_if)) or bool(first.cost or first.needs)


def unconditional(turn: Turn) -> Turn:
    """As it is when its first line is made."""
    first, *rest = turn.attacks
    if not first.only_if and first.flags.isdisjoint(CONDITIONAL):
        return turn
    return Turn((replace(first, flags=first.flags - CONDITIONAL, only_if=""), *rest))
