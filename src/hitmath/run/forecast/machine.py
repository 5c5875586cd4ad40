"""Plays rules in many lanes at once: it finds each lane's tree, and carries out what the lane comes to there."""

from collections import defaultdict
from collections.abc import Callable
from functools import cache, partial

import numpy as np
from msgspec.structs import replace

from hitmath.rules import turn
from hitmath.rules.scene import Due, News, NewsKind
from hitmath.run.forecast.arrays import Array, groups
from hitmath.run.forecast.forest import CHORES, MOST_LEAVES, Forest
from hitmath.run.forecast.lanes import Lanes
from hitmath.run.forecast.rehearsal import Chores, Rehearsal
from hitmath.run.forecast.roster import Roster
from hitmath.run.forecast.tokens import BITS, Tokens
from hitmath.run.forecast.walk import Play, Walk

MOST_TOKENS = 30_000
"""Past so many more than the lanes held, the tokens start anew."""


class Machine:
    def __init__(self, roster: Roster) -> None:
        self.roster, self.tokens = roster, Tokens(roster)
        self.forest = Forest(self.tokens)
        self._errand = cache(lambda rule, matter: self.forest.add(partial(rule, matter)))
        is_alone = [True] + [len(roster.kinds[kind].members) == 1 for kind in roster.kind_of[1:]]
        self._as_actor, self._as_victim = (
            np.where(is_alone, range(roster.width), one) for one in (self.tokens.any_actor, self.tokens.any_victim)
        )
        self._held = 0
        self.on_new_tokens: list[Callable[[], None]] = []
        self.watch: tuple[int, Callable[[int, int, int, list[int]], None]] | None = None
        """A lane, and what is told of each leaf that it comes to: by whom, on whom, and for how much."""

    def tidy(self, state: Lanes) -> None:
        """Between turns, forget the statuses that no lane has now, if there are many. No fight goes any differently."""
        if len(self.tokens.entries) > self._held + MOST_TOKENS:
            self.forest.forget()
            state.token[:] = self.tokens.start_anew(state.token)
            self._held = len(self.tokens.entries)
            for forget in self.on_new_tokens:
                forget()

    def run(self, state: Lanes, rules: Array | int, play: Play) -> Array:
        """Return the leaf that each lane came to. Its number holds until the next run."""
        if self.forest.size > MOST_LEAVES:
            self.forest.forget()
        leaves = self._run(state, rules, play)
        while errands := state.errands.take():
            lanes, rules, actor, victim = errands
            self._run(state, rules, Play(lanes, actor, victim))
        return leaves

    def choose(self, state: Lanes, rule: int, lanes: Array, who: Array, tokens: Array) -> Array:
        """The results of a rule that changes nothing, for those who are taken to have these tokens."""
        roots = self.forest.roots(rule, tokens, tokens, self._as_actor[who], self._as_actor[who])
        return self.forest.results(Walk(self.forest, state, Play(lanes, who, who), None).leaves(roots))

    def _run(self, state: Lanes, rules: Array | int, play: Play) -> Array:
        forest = self.forest
        watched = next(iter((play.lanes == self.watch[0]).nonzero()[0].tolist()), None) if self.watch else None
        walk = Walk(forest, state, play, watched)
        whole = state.token[walk.cells[0]], state.token[walk.cells[1]]
        seen = self._as_seen(whole, play)
        leaves = walk.leaves(forest.roots(rules, *seen, *self._numbers(*seen, play)))
        forest.reached.array[leaves] = True
        ends = forest.ends.array.T
        for role, who in enumerate((play.actor, play.victim)):
            if len(changed := ((tokens := ends[role][leaves]) >= 0).nonzero()[0]):
                if seen is not whole and len(bare := changed[seen[role][changed] != whole[role][changed]]):
                    tokens[bare] = self.tokens.whole((role << BITS | whole[role][bare]) << BITS | tokens[bare])
                state.put(play.lanes[changed], who[changed], tokens[changed], play.actor[changed], play.victim[changed])
        if self.watch and watched is not None:
            roles = play.actor.item(watched), play.victim.item(watched)
            self.watch[1](leaves.item(watched), *roles, walk.totals)
        if len(busy := ((chores := ends[CHORES][leaves]) > 0).nonzero()[0]):
            self._do_chores(state, chores[busy], play.at(busy))
        return leaves

    def _as_seen(self, whole: tuple[Array, Array], play: Play) -> tuple[Array, Array]:
        """Two share their trees with any that differ only in what cannot matter between them."""
        tokens = self.tokens
        if not tokens.any_bare or play.victim is play.actor:
            return whole
        seen = tokens.bare[0].array[whole[0]], tokens.bare[1].array[whole[1]]
        for bare, full in zip(seen, whole, strict=True):
            if len(some := (bare != full).nonzero()[0]):
                hidden, own, actor, victim = tokens.hidden.array, full[some], play.actor[some], play.victim[some]
                involved = some[hidden[own, actor] | hidden[own, victim] | (actor == victim)]
                bare[involved] = full[involved]
        return seen

    def _numbers(self, own: Array, other: Array, play: Play) -> tuple[Array, Array]:
        """One of a crowd is played by a stand-in, unless an effect names it."""
        actor = victim = self._number(play.actor, self._as_actor, own, other)
        if play.victim is not play.actor:
            victim = self._number(play.victim, self._as_victim, own, other)
            itself = (play.victim == play.actor).nonzero()[0]
            victim[itself] = actor[itself]
        return actor, victim

    def _number(self, who: Array, stand_ins: Array, own: Array, other: Array) -> Array:
        numbers: Array = stand_ins[who]
        if self.tokens.any_linked and len(crowd := (numbers != who).nonzero()[0]):
            names, some = self.tokens.names.array, who[crowd]
            named = crowd[names[own[crowd], some] | names[other[crowd], some]]
            numbers[named] = who[named]
        return numbers

    def _do_chores(self, state: Lanes, numbers: Array, play: Play) -> None:
        news: dict[tuple[bool, NewsKind], Array] = defaultdict(partial(np.zeros, len(numbers), bool))
        for number, alike in groups(numbers):
            if (chores := self.forest.chores[number]).spent or chores.regained or chores.fell:
                _keep_count(state, chores, play.at(alike))
            for due in chores.due:
                rule = self._errand(_deal_due, replace(due, victim=0))
                state.errands.add(play.lanes[alike], rule, due.victim, due.victim, can_wait=True)
            for key in chores.news:
                if key[1] in self.tokens.waits:
                    news[key][alike] = True
        for (of_target, kind), is_told in sorted(news.items()):
            source, other = (play.victim, play.actor) if of_target else (play.actor, play.victim)
            if len(some := (is_told & state.named[play.lanes * state.width + source]).nonzero()[0]):
                told = _bystanders(state, self.tokens.waits[kind].array, Play(play.lanes, source, other).at(some))
                rule = self._errand(_tell_bystander, kind)
                state.errands.add(told.lanes, rule, told.actor, told.victim, can_wait=of_target)


def _keep_count(state: Lanes, chores: Chores, play: Play) -> None:
    lanes, actor, victim = play.lanes, play.actor, play.victim
    for of_target, backs in chores.regained:
        state.regain(lanes * state.width + (victim if of_target else actor), backs)
    for of_target, use in chores.spent:
        cells = lanes * state.width + (victim if of_target else actor)
        state.counter(use.name, use.back)[cells] += use.count
        if use.back == "turn":
            state.watched[cells] = True
    for of_target in chores.fell:
        state.drop(lanes, victim if of_target else actor)


def _bystanders(state: Lanes, names: Array, play: Play) -> Play:
    """Those outside the scene whose effects wait on its actor. A lane may have several."""
    tokens = state.rows(state.token).take(play.lanes, 0)
    rows, who = np.divmod(names.take(tokens * names.shape[1] + play.actor[:, None]).ravel().nonzero()[0], state.width)
    outside = ((who != play.actor[rows]) & (who != play.victim[rows]) & (who != 0)).nonzero()[0]
    return Play(play.lanes[rows[outside]], play.actor[rows[outside]], who[outside])


def _deal_due(due: Due, scene: Rehearsal) -> None:
    scene.due = (replace(due, victim=scene.actor),)
    scene.deal_due()


def _tell_bystander(kind: NewsKind, scene: Rehearsal) -> None:
    turn.hear(scene, News(kind, scene.actor), scene.victim)
    scene.deal_due()
