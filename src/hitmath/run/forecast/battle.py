"""Plays one encounter in every lane, turn by turn, until each has ended."""

from collections.abc import Callable, Sequence
from functools import partial

import numpy as np

from hitmath.rules import turn
from hitmath.run.forecast import plans as move
from hitmath.run.forecast.aims import NOBODY, OUT, Aims, Tactic, numbered
from hitmath.run.forecast.arrays import Array, Column, groups
from hitmath.run.forecast.cards import ACTION, LEGENDARY, ON_DEATH
from hitmath.run.forecast.forest import CHORES
from hitmath.run.forecast.lanes import Lanes
from hitmath.run.forecast.machine import Machine
from hitmath.run.forecast.plans import Plans
from hitmath.run.forecast.policy import Policy
from hitmath.run.forecast.rehearsal import Rehearsal
from hitmath.run.forecast.roster import Kind, Option
from hitmath.run.forecast.tokens import ACTOR
from hitmath.run.forecast.walk import Play
from hitmath.run.forecast.worth import Appraiser

ROUNDS = 50
"""After so many, it is a draw."""
_TO_CHOOSE = -1
_IDLE, _ONLY_CHORES, _BUSY, _NOT_KNOWN = range(4)
"""What a phase comes to for a status. Its chores matter only for those who are watched."""


class _Phase:
    """One phase of everyone's turn. It is not played for a status that it is known to leave alone."""

    def __init__(self, machine: Machine, steps: Callable[[int], list[turn.Step]], place: int) -> None:
        self.machine = machine
        self._rule = machine.forest.add(lambda scene: scene.play([steps(scene.actor)[place]]))
        self._forget()
        machine.on_new_tokens.append(self._forget)

    def _forget(self) -> None:
        self._work = Column(np.int8, fill=_NOT_KNOWN)

    def play(self, state: Lanes, lanes: Array, actor: Array, tokens: Array, watched: Array) -> bool:
        """Return whether any lane had anything to do."""
        self._work.reserve(len(state.tokens.entries) - self._work.size)
        work = self._work.array[tokens]
        if not len(busy := (work + watched > _ONLY_CHORES).nonzero()[0]):
            return False
        lanes, actor = lanes[busy], actor[busy]
        leaves = self.machine.run(state, self._rule, Play(lanes, actor, actor))
        if len(new := (work[busy] == _NOT_KNOWN).nonzero()[0]):
            for token, leaf in dict(zip(tokens[busy[new]].tolist(), leaves[new].tolist(), strict=True)).items():
                self._work.array[token] = self._work_at(leaf)
        return True

    def _work_at(self, leaf: int) -> int:
        ends = self.machine.forest.ends.array[leaf]
        if self.machine.forest.path(leaf) or ends[ACTOR] >= 0:
            return _BUSY
        return _ONLY_CHORES if ends[CHORES] else _IDLE


class Battle:
    """Its tables last from one batch of lanes to the next."""

    def __init__(self, machine: Machine, appraiser: Appraiser, tactics: Sequence[Tactic]) -> None:
        self.machine, self.roster, self.tokens = machine, machine.roster, machine.tokens
        self.aims = Aims(machine.tokens, appraiser)
        self.plans, self._policy = Plans(machine, self.aims, tactics), Policy(self.aims, appraiser, tactics)
        machine.on_new_tokens += self._policy.forget_tokens, self.aims.forget_tokens
        self._opening, self._closing = (
            [_Phase(machine, steps, place) for place in range(len(steps(0)))] for steps in (turn.opening, turn.closing)
        )
        self._choose, self._choose_legendary = (
            machine.forest.add(partial(self._plan, choose)) for choose in (self._policy.turn, self._policy.legendary)
        )
        kinds = [self.roster.kinds[number] for number in self.roster.kind_of]
        self._only_plan = np.array([self._plan_without_choice(kind) for kind in kinds])
        self._has_choice = self._only_plan == _TO_CHOOSE
        self._last_plan = np.array([self.plans.of(kind, kind.timed(ON_DEATH)) for kind in kinds])
        self._legends = [who for who, kind in enumerate(kinds) if who and kind.timed(LEGENDARY)]
        self.taken = Column(width=(self.roster.width,))
        """How often each combatant has taken each plan."""
        self.on_round: Callable[[Lanes, Array], None] = lambda state, lanes: None
        self.on_move: Callable[[Array, Array], None] | None = None
        """It is told of lanes and their moves before these are made."""

    def _plan(self, choose: Callable[[Rehearsal], list[Option]], scene: Rehearsal) -> int:
        return self.plans.of(scene.kinds[scene.actor], choose(scene))

    def _plan_without_choice(self, kind: Kind) -> int:
        own = [option for option in kind.options if option.timing not in (LEGENDARY, ON_DEATH)]
        is_plain = len(own) == 1 and own[0].timing == ACTION and not any(one.helps for one in own[0].turn.attacks)
        return self.plans.of(kind, own) if is_plain else _TO_CHOOSE

    def play(self, state: Lanes, lanes: Array, in_midst: bool = False) -> None:
        """`in_midst` says that the first turn has already started."""
        state.notes_deaths = bool(self._last_plan.any())
        order = state.rows(state.place)[:, 1:].argsort(1).ravel() + 1
        while len(lanes := _going_on(state, lanes[state.time[lanes] < ROUNDS * (state.width - 1)])):
            self._round(state, lanes, order, in_midst)
            in_midst = False
            if len(going := _going_on(state, lanes)):
                self.on_round(state, going)

    def _round(self, state: Lanes, lanes: Array, order: Array, in_midst: bool) -> None:
        """A turn takes as many moves as its longest plan. So those with a choice wait until half the lanes have one."""
        count = state.width - 1
        first = state.time.item(lanes.item(0)) // count * count
        while len(lanes):
            actor = order[lanes * count + (state.time[lanes] - first)]
            cells = lanes * state.width + actor
            alive = ~self.tokens.dead.array[state.token[cells]]
            waits = alive & self._has_choice[actor]
            waits &= 2 * np.count_nonzero(waits) < len(lanes)
            present = ((alive | state.watched[cells]) & ~waits).nonzero()[0]
            self._turn(state, lanes[present], actor[present], in_midst)
            on, in_midst = state.is_on(lanes), False
            state.time[lanes] = time = state.time[lanes] + (on & ~waits)
            lanes = lanes[on & (time < first + count)]

    def _turn(self, state: Lanes, lanes: Array, actor: Array, in_midst: bool) -> None:
        self.machine.tidy(state)
        state.check_timers(lanes)
        lanes, actor = self._phases(state, [] if in_midst else self._opening, lanes, actor)
        able = self.tokens.acts.array[state.token[lanes * state.width + actor]].nonzero()[0]
        self._choose_and_act(state, lanes[able], actor[able], self._choose, self._only_plan[actor[able]])
        lanes, actor = self._phases(state, self._closing, *_still_on(state, lanes, actor))
        for legend in self._legends:
            lanes, actor = _still_on(state, lanes, actor)
            tokens = state.token[lanes * state.width + legend], state.token[lanes * state.width + actor]
            able = lanes[self.tokens.acts.array[tokens[0]] & ~self.tokens.dead.array[tokens[1]] & (actor != legend)]
            who, plans = np.full(len(able), legend), np.full(len(able), _TO_CHOOSE)
            self._choose_and_act(state, able, who, self._choose_legendary, plans)

    def _phases(self, state: Lanes, phases: list[_Phase], lanes: Array, actor: Array) -> tuple[Array, Array]:
        known = None
        for phase in phases:
            if not known:
                cells = lanes * state.width + actor
                known = state.token[cells], state.watched[cells]
            if phase.play(state, lanes, actor, *known):
                self._last_acts(state)
                (lanes, actor), known = _still_on(state, lanes, actor), None
        return lanes, actor

    def _choose_and_act(self, state: Lanes, lanes: Array, actor: Array, rule: int, plans: Array) -> None:
        if len(open_ := (plans == _TO_CHOOSE).nonzero()[0]):
            choosing, who = lanes[open_], actor[open_]
            tokens = self._policy.first_alike(state.token[choosing * state.width + who])
            plans[open_] = self.machine.choose(state, rule, choosing, who, tokens)
        self._act(state, lanes, actor, plans)

    def _last_acts(self, state: Lanes) -> None:
        """What those who have just died do as they die. It is part of the blow that killed them."""
        while state.newly_dead:
            lanes, who = np.divmod(state.newly_dead.pop(), state.width)
            if len(some := self._last_plan[who].nonzero()[0]):
                self._act(state, lanes[some], who[some], self._last_plan[who[some]], to_the_end=True)

    def _act(self, state: Lanes, lanes: Array, actor: Array, plans: Array, to_the_end: bool = False) -> None:
        self.taken.reserve(len(self.plans.options) - self.taken.size)
        counts = np.bincount(plans * state.width + actor)
        self.taken.array.reshape(-1)[: len(counts)] += counts
        now, aimed = self.plans.first_move.array[plans], _Aimed(len(lanes))
        places, going = np.arange(len(lanes)), now != move.OVER
        while len(kept := going.nonzero()[0]):
            if len(kept) < len(lanes):
                lanes, actor, now, places = lanes[kept], actor[kept], now[kept], places[kept]
            if self.on_move:
                self.on_move(lanes, now)
            now = self._move(state, lanes, actor, now, aimed, places)
            self._last_acts(state)
            going = now != move.OVER
            if not to_the_end:
                going &= state.is_on(lanes) | (self.plans.moves.array[:, move.PLACE][now] > 0)

    def _move(self, state: Lanes, lanes: Array, actor: Array, now: Array, aimed: "_Aimed", places: Array) -> Array:
        """Make one move in each lane, and return the next."""
        moves, victim = self.plans.moves.array.T, np.empty(len(lanes), np.int64)
        for finds, alike in groups(moves[move.FINDS][now]):
            if finds >= move.FIRST_PICK:
                victim[alike] = self._pick(state, lanes[alike], actor[alike], finds, now[alike], aimed, places[alike])
            elif finds == move.NEXT_PICKED:
                victim[alike] = aimed.picked[moves[move.PLACE][now[alike]], places[alike]]
            else:
                victim[alike] = actor[alike] if finds == move.ITSELF else aimed.last[places[alike]]
        aimed.last[places] = victim
        luck = None
        if len(aimed.picked):
            picks = moves[move.PICKS][now]
            luck = np.where(picks > 1, aimed.luck[places], -1)
            state.errands.in_midst[lanes] = (moves[move.PLACE][now] + 1 < picks) & (victim > 0)
        self.machine.run(state, moves[move.RULE][now], Play(lanes, actor, victim, luck))
        after: Array = moves[move.NEXT][now]
        if len(unmade := (victim == 0).nonzero()[0]):
            after[unmade] = moves[move.NEXT_ATTACK][now[unmade]]
        if len(gated := moves[move.GATED][now].nonzero()[0]):
            skipped = gated[self.tokens.skipping.array[state.token[lanes[gated] * state.width + actor[gated]]]]
            after[skipped], state.errands.in_midst[lanes[skipped]] = moves[move.NEXT_LINE][now[skipped]], False
        return after

    def _pick(
        self, state: Lanes, lanes: Array, actor: Array, finds: int, now: Array, aimed: "_Aimed", places: Array
    ) -> Array:
        side, by_chance = divmod(finds - move.FIRST_PICK, 2)
        moves, who = self.plans.moves.array.T, self.roster.numbers[side]
        scores = self.aims.ranking(state, lanes, actor, moves[move.AIM][now], side, bool(by_chance))
        if len(avoids := moves[move.AVOIDS][now].nonzero()[0]):
            scores[:, avoids] += OUT * (who == aimed.last[places[avoids]])
        scores, picks = numbered(scores, who), moves[move.PICKS][now]
        if len(many := (picks > 1).nonzero()[0]):
            best = np.sort(scores[:, many], 0)[: picks.max()]
            aimed.keep(places[many], _who(best), state.random.random(len(many)))
        return _who(scores.min(0))


class _Aimed:
    """What an action remembers of its targets from one move to the next."""

    def __init__(self, count: int) -> None:
        self.last, self.picked, self.luck = np.zeros(count, np.int64), np.zeros((0, count), np.int64), np.zeros(count)

    def keep(self, places: Array, picked: Array, luck: Array) -> None:
        if (more := len(picked) - len(self.picked)) > 0:
            self.picked = np.concatenate([self.picked, np.zeros((more, len(self.last)), np.int64)])
        self.picked[: len(picked), places], self.luck[places] = picked, luck


def _who(scores: Array) -> Array:
    who: Array = (scores & 255) * (scores < NOBODY << 8)
    return who


def _going_on(state: Lanes, lanes: Array) -> Array:
    return lanes[state.is_on(lanes)]


def _still_on(state: Lanes, lanes: Array, actor: Array) -> tuple[Array, Array]:
    on = state.is_on(lanes).nonzero()[0]
    return (lanes, actor) if len(on) == len(lanes) else (lanes[on], actor[on])
