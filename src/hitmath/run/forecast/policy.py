"""Chooses what a combatant does with its turn: of what it can do now, that which is worth most."""

from collections.abc import Sequence
from functools import cache, partial
from math import inf

from msgspec import Struct

from hitmath.model.attack import TO_HALF, Turn
from hitmath.rules import marks, sides, spending
from hitmath.run.forecast.aims import LAST_RESORT, PREFERRED, Aim, Aims, First, Tactic
from hitmath.run.forecast.arrays import Memo
from hitmath.run.forecast.cards import ACTION, BONUS, FREE, LEGENDARY, Card, Cards
from hitmath.run.forecast.questions import Question
from hitmath.run.forecast.rehearsal import Rehearsal
from hitmath.run.forecast.roster import FOES, PARTY, Kind, Option
from hitmath.run.forecast.views import COUNTS, DOWN, NEEDS, WELL, Count, Lead, Need, Open, Round
from hitmath.run.forecast.worth import Appraiser, unconditional

_HEALING = 0.5
"""A hit point that is given, against one that is taken."""
_UP_TO_HALF = 0.4
"""What is left of healing that stops at half, for a friend who still stands."""
_RESCUE = 2.5
"""Raising a fallen friend is worth so many of its turns."""
_ASIDE = 0.6
"""What is left of damage to a foe that is not next in line."""
_TRIFLE = 0.01


class _Choice(Struct, frozen=True):
    card: Card
    worth: float


class _Targets(Struct, frozen=True):
    firsts: list[tuple[Kind, float]]
    """What an action is worth with each kind as its first target, the best first."""
    each_other: float
    asked: int
    """So many of those kinds may have nobody to aim at."""
    search: int


class Policy:
    def __init__(self, aims: Aims, appraiser: Appraiser, tactics: Sequence[Tactic]) -> None:
        self.aims, self.appraiser, self.roster, self.tactics = aims, appraiser, aims.roster, tactics
        self.cards, self.mending, self.need_for = Cards(appraiser), cache(self._mending), cache(self._need_for)
        self.aim_of, self.targets, self.minded = cache(self._aim_of), cache(self._targets), cache(self._minded)
        self.regenerates = [any(map(appraiser.regained, self.roster.of_side(side))) for side in (PARTY, FOES)]
        self.forget_tokens()

    def forget_tokens(self) -> None:
        self.first_alike = Memo(partial(self._first_alike, {}))

    def _first_alike(self, firsts: dict[object, int], token: int) -> int:
        """The first token that differs from this in nothing that a choice looks at."""
        kind, status = self.aims.tokens.entries[token]
        guard = kind.sheet.guard(status)
        able = sides.has_one_action(guard), sides.is_concentrating(guard.states), *guard.pools.items()
        key = kind, guard.states & self.minded(kind), status.spent, status.this_turn, sides.holds_its_own(status), able
        return firsts.setdefault(key, token)

    def _minded(self, kind: Kind) -> frozenset[str]:
        """The states that its options give it, or ask for."""
        return self.cards.given(kind).union([option.turn.attacks[0].only_if for option in kind.options])

    def turn(self, scene: Rehearsal) -> list[Option]:
        """Its action, its bonus action and its free actions. What helps or marks comes first."""
        view = _View(self, scene)
        action, bonus = view.ordered() or view.best(ACTION), view.best(BONUS)
        if action and bonus and sides.has_one_action(scene.guard(scene.actor)):
            action, bonus = max(action, bonus, key=lambda choice: choice.worth), None
        if action and bonus and action.card.claims & bonus.card.claims:
            if bonus.worth > action.worth:
                action = view.best(ACTION, beside=bonus.card)
            else:
                bonus = view.best(BONUS, beside=action.card)
        chosen = [choice.card for choice in (action, bonus) if choice]
        attacks = action and sides.makes_attacks(action.card.turn)
        for card in self.cards.ranked(view.kind, FREE):
            if "with attacks" in card.turn.attacks[0].flags and not attacks:
                continue
            if not any(card.claims & other.claims for other in chosen) and view.worth(card) > _TRIFLE:
                chosen.append(card)
        return [card.option for card in sorted(chosen, key=lambda card: not self._prepares(card))]

    def _prepares(self, card: Card) -> bool:
        return card.turn.attacks[0].helps or sides.marks(self.roster.rules, card.turn.attacks[0])

    def legendary(self, scene: Rehearsal) -> list[Option]:
        choice = _View(self, scene).best(LEGENDARY)
        return [choice.card.option] if choice else []

    @staticmethod
    def _need_for(card: Card, kind: Kind) -> Need:
        first = card.turn.attacks[0]
        return Need(None if "self" in first.flags else kind.side, not sides.heals(first))

    def _mending(self, card: Card, kind: Kind, rescues: bool) -> float:
        appraiser, friend = self.appraiser, self.appraiser.crowd[kind.side]
        gain = min(appraiser.gain(card.turn), (friend.creature.max_hp or 0) / 2)
        if not rescues and TO_HALF in card.turn.attacks[0].flags:
            gain *= _UP_TO_HALF
        worth = _HEALING * gain * (1 + 0.5 * (min(card.targets, 3) - 1))
        if rescues:
            return worth + _RESCUE * max(appraiser.threat(one, appraiser.start(one)) for one in (friend, kind))
        return worth

    def _aim_of(self, kind: Kind, card: Card, turn: Turn, lacks_state: bool) -> tuple[Aim, int]:
        """The line that picks its targets, and how much one must appeal to it."""
        if card.only_if and lacks_state:
            return self.aims.of(kind, card.option.turn.attacks[0]), PREFERRED
        return self.aims.of(kind, next(one for one in turn.attacks if "self" not in one.flags)), LAST_RESORT

    def _targets(self, turn: Turn, aim: Aim, least: int, lead: tuple[Kind, bool] | None, time_left: float) -> _Targets:
        kinds = self.roster.of_side(aim.side)
        worths = {kind: self._on_kind(turn, aim.kind, kind, lead == (kind, True), time_left) for kind in kinds}
        is_choosy = next(one for one in turn.attacks if "self" not in one.flags).is_choosy
        next_ = lead[0] if lead and not is_choosy and (lead[0].in_front or not aim.is_melee) else None
        firsts = {kind: worth * (1 if next_ in (kind, None) else _ASIDE) for kind, worth in worths.items() if worth > 0}
        ranked = sorted(firsts, key=firsts.__getitem__, reverse=True)
        asked = ranked.index(next_) if next_ in ranked and least == LAST_RESORT else len(ranked)
        search = self.aims.search(self.aims.like(aim), least, tuple(ranked[:asked])) if asked else 0
        each_other = self._each_other(turn, aim, worths) if aim.afflicts else worths[self.appraiser.crowd[aim.side]]
        return _Targets([(kind, firsts[kind]) for kind in ranked[: asked + 1]], max(each_other, 0), asked, search)

    def _each_other(self, turn: Turn, aim: Aim, worths: dict[Kind, float]) -> float:
        """An effect goes where it is worth most, and may be worth little to all but its first target."""
        reached = [kind for kind in worths if self.appraiser.reaches(turn, aim.kind, kind)]
        ranked = sorted([worths[kind] for kind in reached for _ in kind.members], reverse=True)
        others = ranked[1 : aim.attack.targets or 1]
        return sum(others) / len(others) if others else 0.0

    def _on_kind(self, turn: Turn, actor: Kind, kind: Kind, may_rise: bool, time_left: float) -> float:
        worth = self.appraiser.worth(turn, actor, kind)
        lasting = worth.lasting * time_left
        if kind.side == actor.side:
            first = turn.attacks[0]  # What costs nothing is given, even if no foe's usual turn would show its worth.
            is_gift = FREE in first.flags and not (first.cost or first.runs_out)
            return max(-lasting, 2 * _TRIFLE) if is_gift else -lasting
        regained = self.appraiser.regained(kind)
        if regained and may_rise:
            return _TRIFLE * worth.damage + worth.stops * (kind.creature.max_hp or 0)
        return worth.damage + lasting + worth.stops * regained * _HEALING


class _View:
    """One combatant's choice. It asks of the fight only what it has to, so that many lanes share an answer."""

    def __init__(self, policy: Policy, scene: Rehearsal) -> None:
        self.policy, self.scene, self.who, self.kind = policy, scene, scene.actor, scene.kinds[scene.actor]
        self.appraiser, self.roster, self.foes = policy.appraiser, policy.roster, 1 - self.kind.side
        states = scene.guard(self.who).states
        self.states, self.is_concentrating = states & policy.minded(self.kind), sides.is_concentrating(states)
        self._answers: dict[tuple[Question, int], int] = {}

    def ordered(self) -> _Choice | None:
        """The action that it was told to take this turn, if it can."""
        if not (order := self.kind.order):
            return None
        name = order[self._ask(Round(len(order) - 1), len(order))]
        option = next(option for option in self.kind.options if option.name == name)
        if spending.all_spent(self.scene, self.who, option.lines):
            return None
        return _Choice(self.policy.cards.of(self.kind, option), inf)

    def best(self, timing: str, beside: Card | None = None) -> _Choice | None:
        best, least = None, _TRIFLE
        for card in self.policy.cards.ranked(self.kind, timing):
            if card.most <= least:
                break
            if not (beside and card.claims & beside.claims) and (worth := self.worth(card, least)) > least:
                best, least = _Choice(card, worth), worth
        return best

    def worth(self, card: Card, to_beat: float = 0.0) -> float:
        if card.concentrates and self.is_concentrating and self._would_drop_a_spell(card):
            return 0.0
        if card.mends:
            return self._mending(card, to_beat)
        if card.only_if and card.only_if not in self.states and card.only_if in self.policy.cards.given(self.kind):
            return 0.0
        if not (turn := self._what_is_left(card)):
            return 0.0
        if all("self" in attack.flags for attack in turn.attacks):
            is_due = not card.only_if or card.only_if in self.states
            return self._for_itself(card, turn, self.appraiser.crowd[self.foes]) / card.price if is_due else 0.0
        return self._on_others(card, turn) / card.price

    def _would_drop_a_spell(self, card: Card) -> bool:
        """A spell that holds nobody is no loss. Nor is one more use of it, unless that moves it off its targets."""
        if card.only_if in self.states:
            first = card.turn.attacks[0]
            return (marks.is_a_mark(first) or sides.takes_newcomers(first)) and self.scene.holds_another(self.who)
        return sides.holds_its_own(self.scene.statuses[self.who]) or self.scene.holds_another(self.who)

    def _ask(self, question: Question, answers: int, likeliest: int = 0, detail: int = 0) -> int:
        if (answer := self._answers.get(key := (question, detail))) is None:
            answer = self._answers[key] = self.scene.ask(question, self.who, range(answers), likeliest, detail)
        return answer

    def _count(self, side: int) -> int:
        return COUNTS[self._ask(Count(side), len(COUNTS))] if self.roster.size(side) > 1 else 1

    def _open_to(self, aim: Aim) -> int:
        """An effect is lost on those who have it, or have saved against it for good."""
        if not aim.afflicts:
            return self._count(aim.side)
        aims = self.policy.aims
        return COUNTS[self._ask(Open(aims, aim.side), len(COUNTS), detail=aims.like(aim).number)]

    def _lead(self) -> tuple[Kind, bool]:
        """The kind of the foe that is next in line, and whether it is down and may rise."""
        first, *others = self.roster.of_side(self.foes)
        if not others and not self.appraiser.regained(first):
            return first, False
        question = Lead(self.foes, self.policy.tactics[self.kind.side] == "random")
        number, is_down = divmod(self._ask(question, 2 * len(self.roster.kinds), 2 * first.number), 2)
        return self.roster.kinds[number], bool(is_down)

    def _what_is_left(self, card: Card) -> Turn | None:
        """Without the lines that are spent."""
        option = card.option
        spent = [bool(line.name) and spending.is_spent(self.scene, self.who, line) for line in option.lines]
        if self.roster.kept_for_later and self.kind.side == PARTY and not all(spent) and self._saves_up(card):
            return None
        if not any(spent):
            return card.turn
        if all(spent) or spending.all_spent(self.scene, self.who, option.lines):
            return None
        attacks, skipped = [], False
        for attack, is_spent in zip(option.turn.attacks, spent, strict=True):
            if not (skipped := is_spent or (skipped and "likewise" in attack.flags)):
                attacks.append(attack)
        return unconditional(Turn(tuple(attacks))) if attacks else None

    def _saves_up(self, card: Card) -> bool:
        """Nothing is saved while a friend is down."""
        costs = [attack.cost for attack in card.turn.attacks if attack.cost]
        dear = any(spending.eats_into(self.scene, self.who, cost, self.roster.kept_for_later) for cost in costs)
        return dear and self._ask(Need(PARTY, temporary=False), len(NEEDS)) != DOWN

    def _mending(self, card: Card, to_beat: float) -> float:
        if (need := self._ask(self.policy.need_for(card, self.kind), len(NEEDS))) == WELL:
            return 0.0
        worth = self.policy.mending(card, self.kind, need == DOWN) / card.price
        return worth if worth > to_beat and self._what_is_left(card) else 0.0

    def _for_itself(self, card: Card, turn: Turn, target: Kind) -> float:
        if sides.at_any_level(card.gives) <= sides.at_any_level(self.states):
            return 0.0
        worth = self.appraiser.worth(turn, self.kind, target).own + self.policy.cards.opens_up(self.kind, card.gives)
        return worth * self._time_left() if worth > 0 else worth

    def _time_left(self) -> float:
        """As the foes fall, less of the fight is left for an effect to pay off in."""
        return max(self._count(self.foes) / min(self.roster.size(self.foes), COUNTS[-1]), 1 / self.appraiser.rounds())

    def _on_others(self, card: Card, turn: Turn) -> float:
        """Its worth against the best kind of target that is there, if any is."""
        aim, least = self.policy.aim_of(self.kind, card, turn, card.only_if not in self.states)
        ignores_lead = aim.hinders or (aim.attack.is_choosy and not self.policy.regenerates[aim.side])
        time_left = self._time_left() if aim.hinders else 1
        targets = self.policy.targets(turn, aim, least, None if ignores_lead else self._lead(), time_left)
        place = 0
        if targets.asked:
            place = self._ask(First(self.policy.aims, aim.side), targets.asked + 1, detail=targets.search)
        if place == len(targets.firsts):
            return 0.0
        kind, first = targets.firsts[place]
        others = min(card.targets, self._open_to(aim)) - 1 if card.targets > 1 and targets.each_other else 0
        return first + targets.each_other * others + (self._for_itself(card, turn, kind) if card.gives else 0)
