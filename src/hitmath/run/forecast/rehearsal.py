"""Plays a rule once for an actor and its target, and adds the questions that it asks to its tree."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any, TypeAlias

from msgspec import Struct
from msgspec.structs import replace

from hitmath.model.attack import Attack
from hitmath.rules import turn
from hitmath.rules.body import DEPTHS, NO_HARM, Body, Change
from hitmath.rules.scene import Due, Event, Fact, News, NewsKind, Roll, Scene
from hitmath.rules.status import FRESH, Depth, Status, Use
from hitmath.rules.strikes import Strike, land
from hitmath.run.forecast.questions import AddsUp, Applies, HasInside, Holds, HoldsAnother, Question, Rolls, Total
from hitmath.run.forecast.roster import Kind
from hitmath.run.forecast.trees import DAMAGE, LEAF, QUESTION, ROLL, SPENT, THE_ACTOR, THE_TARGET, Draw, Trees

_NO_BODY = Body(0)
_ANY = 1 << 40
_EITHER = (False, True)


class Root(Struct, frozen=True):
    """A rule, and the two that it is played for. With no target, `victim` is 0."""

    rule: "Rule"
    actor: int
    victim: int
    kinds: dict[int, Kind]
    statuses: dict[int, Status]


class Chores(Struct, frozen=True, cache_hash=True):
    """What a rule did beyond the two statuses. Each names the target by True, and the actor by False."""

    regained: tuple[tuple[bool, tuple[str, ...]], ...] = ()
    spent: tuple[tuple[bool, Use], ...] = ()
    news: tuple[tuple[bool, NewsKind], ...] = ()
    fell: tuple[bool, ...] = ()
    """Those who fell and got up again."""
    due: tuple[Due, ...] = ()
    """Damage to those outside the scene, who go by their numbers."""


class Said(Struct, frozen=True):
    """What a rule assumed, and the damage that it drew. Each is with the number of the kind that it is about."""

    notes: tuple[tuple[str, int], ...] = ()
    draws: tuple[tuple[Draw, int], ...] = ()


_NO_CHORES, _NO_ATTACK = Chores(), Attack()


class Checked(Struct, frozen=True):
    """A roll, or with no `roll` a reaction that was taken."""

    who: int
    name: str
    success: bool
    roll: Roll | None = None


class Struck(Struct, frozen=True):
    strike: Strike
    attack: Attack
    is_drawn: bool


Told: TypeAlias = Checked | Struck | Event
Rule: TypeAlias = Callable[["Rehearsal"], int | None]


class Rehearsal(Scene):
    """It gives the answers that it starts with, then the likeliest of each question's."""

    def __init__(
        self, trees: Trees, counter: Callable[[str], int], root: Root, given: tuple[int, ...], edge: int = -1
    ) -> None:
        super().__init__(trees.rules, {who: kind.sheet for who, kind in root.kinds.items()}, dict(root.statuses))
        self.trees, self.kinds, self.actor, self.victim = trees, root.kinds, root.actor, root.victim
        self.path, self._asked, self._edge = list(given), 0, edge
        self.nodes: list[int] = []
        """Those that it added, the leaf last."""
        self.chores = _NO_CHORES
        self.story: list[Told] = []
        self._notes: list[tuple[str, int]] = []
        self._draws: list[tuple[Draw, int]] = []
        self._counter = counter
        self._known: dict[tuple[int, str], tuple[int, int]] = {}
        """The least and the most that each is known to have spent."""
        self._harmless, self._usual = True, NO_HARM
        """Of the hit that is landing: whether it can do no harm, and its likeliest."""
        self._fell: set[int] = set()

    @property
    def said(self) -> Said:
        return Said(tuple(self._notes), tuple(self._draws))

    def play(self, steps: Iterable[turn.Step]) -> None:
        for step in steps:
            for strike in step.phase.play(self):
                self._deal(strike, strike.dealing(step.attack or _NO_ATTACK))
            self.deal_due()

    def deal_due(self) -> None:
        while self.due:
            if self.due[0].victim not in self.kinds:
                self.chores, self.due = replace(self.chores, due=(*self.chores.due, self.due[0])), self.due[1:]
                continue
            for strike in turn.DEAL_DUE.play(self):
                self._deal(strike, strike.due.attack if strike.due else _NO_ATTACK)

    def finish(self) -> None:
        if self._fell and (risen := [who for who in self._fell if not self.statuses[who].has_fallen]):
            self.chores = replace(self.chores, fell=tuple(sorted(map(self._is_target, risen))))
        self._add(0, LEAF)

    def _deal(self, strike: Strike, attack: Attack) -> None:
        draw = self.trees.damage(strike.guard(self.sheets[strike.victim]), attack, strike.landing)
        is_drawn = not draw.is_harmless or len(draw.answers) > 1
        sort = DAMAGE + self._is_target(strike.victim)
        dealt = self._drawn(sort, draw, self._dealer(strike)) if is_drawn else draw.answers[0]
        self._harmless, self._usual = draw.is_harmless, draw.usual
        self.story.append(Struck(strike, attack, is_drawn))
        self._draws.append((draw, self.kinds[strike.by].number))
        land(self, strike, dealt)
        if len(self.statuses) > len(self.kinds):
            self.statuses = {who: self.statuses[who] for who in self.kinds}
        if not draw.is_harmless and self.statuses[strike.victim].has_fallen:
            self._fell.add(strike.victim)

    def _dealer(self, strike: Strike) -> int:
        dealer: int | None = strike.by
        if due := strike.due:
            sources = [effect.by for effect in self.statuses[strike.victim].effects if effect.name == due.effect]
            dealer = due.answering or next((by for by in sources if by != strike.victim), None)
        return {self.victim: THE_TARGET, self.actor: THE_ACTOR}.get(dealer, dealer) if dealer else 0

    def _is_target(self, who: int) -> bool:
        return who != self.actor

    # The tree.

    def _given(self) -> int | None:
        """The answer to the next question, if the tree has that question already."""
        self._asked += 1
        return self.path[self._asked - 1] if self._asked <= len(self.path) else None

    def _add(self, likeliest: int, sort: int, answers: int = 0, *fields: int) -> int:
        """Add a node, and go on by its likeliest answer."""
        edges = self.trees.nodes.edges
        first_edge, node = edges.size, self.trees.nodes.add(sort, answers, *fields)
        if self._edge >= 0:
            edges.array[self._edge] = node
        self._edge = first_edge + likeliest
        self.nodes.append(node)
        if answers:
            self.path.append(likeliest)
        return likeliest

    def _drawn(self, sort: int, draw: Draw, dealer: int = 0) -> Any:
        if (place := self._given()) is None:
            place = self._add(draw.likeliest, sort, len(draw.answers), draw.number, dealer)
        return draw.answers[place]

    def ask(
        self, question: Question, who: int, answers: Sequence[Any] = _EITHER, likeliest: int = 0, detail: int = 0
    ) -> Any:
        if (place := self._given()) is None:
            asking = 2 * self.trees.questions.number(question) + self._is_target(who)
            place = self._add(likeliest, QUESTION, len(answers), detail, asking)
        return answers[place]

    # The rules' questions.

    def roll(self, roll: Roll) -> Any:
        kind = self.kinds[roll.who]
        if note := roll.assumed(kind.creature):
            self._notes.append((note, kind.number))
        if roll.reads:
            result = self.ask(Rolls(kind, replace(roll, who=0)), roll.who, roll.possible())
        else:
            draw = self.trees.roll(kind, replace(roll, who=0))
            result = self._drawn(ROLL, draw) if len(draw.answers) > 1 else draw.answers[0]
        self.story.append(Checked(roll.who, roll.name, roll.passes(result), roll))
        return result

    def holds(self, who: int, fact: Fact) -> bool:
        if self._harmless and fact.reads == "harm":
            return bool(fact.holds(self.kinds[who].creature, NO_HARM, _NO_BODY))
        kind = self.kinds[who]
        likely = fact.reads == "harm" and fact.holds(kind.creature, self._usual, _NO_BODY)
        return bool(self.ask(Holds(None if fact.is_of_amounts else kind, fact), who, likeliest=int(likely)))

    def change(self, who: int, change: Change, depths: Sequence[Depth]) -> Depth:
        if self._harmless and change.is_all_harm:
            return self.statuses[who].depth
        answers = DEPTHS if len(depths) > 1 else depths
        likely = "down" if change.is_all_harm and "down" in depths and self._likely_falls(who) else depths[0]
        depth: Depth = self.ask(Applies(change, len(depths) > 1), who, answers, answers.index(likely))
        return depth

    def _likely_falls(self, who: int) -> bool:
        """A wrong guess only grows a path that no lane takes."""
        return self.statuses[who].has_fallen or 2 * self._usual.total > (self.kinds[who].creature.max_hp or 0)

    def taken(self) -> int:
        """It may be passed on to anyone that an effect names, so those count as present until the strike has landed."""
        named = [effect.by for status in self.statuses.values() for effect in status.effects if effect.by]
        self.statuses.update({who: FRESH for who in named if who not in self.statuses})
        totals = self._draws[-1][0].totals
        return int(self.ask(Total(totals.start), self.actor, totals)) if len(totals) > 1 else totals.start

    def add_up(self, who: int, name: str) -> None:
        if not self._harmless:
            self.ask(AddsUp(name), who, (None,))

    def chooses(self, who: int, name: str) -> bool:
        self.story.append(Checked(who, name, True))
        return True

    def renews(self, who: int) -> bool:
        return False

    def holds_another(self, who: int) -> bool:
        return bool(self.ask(HoldsAnother(), who, likeliest=True))

    def has_inside(self, who: int, count: int) -> bool:
        return bool(self.ask(HasInside(count), who))

    def has_spent(self, who: int, name: str, count: int = 1) -> bool:
        """A lane's counters are as the rule found them, so what it has spent since is taken off."""
        target = self._is_target(who)
        for of_target, use in self.chores.spent:
            count -= use.count if of_target == target and use.name == name else 0
        least, most = self._known.get((who, name), (0, _ANY))
        if least < count <= most:
            if (has := self._given()) is None:
                has = self._add(0, SPENT, 2, self._counter(name), THE_TARGET if target else THE_ACTOR, count)
            self._known[who, name] = least, most = (count, most) if has else (least, count - 1)
        return count <= least

    def spend(self, who: int, use: Use) -> None:
        if use.recharge:  # The rules go through these as a turn starts, so they stay in the status.
            super().spend(who, use)
        else:
            self.chores = replace(self.chores, spent=(*self.chores.spent, (self._is_target(who), use)))

    def regain(self, who: int, backs: tuple[str, ...]) -> None:
        self.chores = replace(self.chores, regained=(*self.chores.regained, (self._is_target(who), backs)))

    def passes_on(self, news: News) -> None:
        self.chores = replace(self.chores, news=(*self.chores.news, (self._is_target(news.of), news.kind)))

    def tell(self, event: Event) -> None:
        self.story.append(event)

    def assume(self, note: str, who: int = 0, lacking: str = "") -> None:
        if not lacking or getattr(self.kinds[who].creature, lacking) is None:
            self._notes.append((note, self.kinds[who or self.actor].number))
