"""Follows one lane, and keeps all that happens in it."""

from msgspec import Struct
from msgspec.structs import replace

from hitmath.rules.body import Body
from hitmath.rules.damage.shape import Outcome
from hitmath.rules.scene import Event
from hitmath.rules.status import Life
from hitmath.run.forecast.arrays import Array
from hitmath.run.forecast.battle import Battle
from hitmath.run.forecast.lanes import Lanes
from hitmath.run.forecast.rehearsal import Checked, Struck


class Blow(Struct, frozen=True):
    """An attack, a heal, or damage that was due."""

    victim: int
    name: str
    """Of the damage that was due. It is empty for the actor's own line."""
    outcome: Outcome
    damage: int
    helps: bool


class Beat(Struct, frozen=True):
    """One step of a fight. Combatants go by their numbers."""

    round: int
    actor: int
    action: str
    """Empty as a turn starts or ends."""
    told: list[Checked | Blow | Event]
    after: dict[int, tuple[Body, Life]]
    """Of the actor and its target. The first and the last beat have no actor, and hold everyone in turn order."""
    fighting: list[int]
    """How many of each side fight on."""


class Witness:
    def __init__(self, battle: Battle, state: Lanes, lane: int) -> None:
        self.battle, self.state, self.lane = battle, state, lane
        self.beats: list[Beat] = []
        self._action = ""

    def __enter__(self) -> "Witness":
        self.battle.machine.watch, self.battle.on_move = (self.lane, self._see), self._see_move
        self._take_stock()
        return self

    def __exit__(self, *_: object) -> None:
        self.battle.machine.watch = self.battle.on_move = None
        self._take_stock()

    def _take_stock(self) -> None:
        self._add(0, "", [], (self.state.rows(self.state.place)[self.lane, 1:].argsort() + 1).tolist())

    def _add(self, actor: int, action: str, told: list[Checked | Blow | Event], shown: list[int]) -> None:
        state, after = self.state, {who: self._standing(who) for who in shown if who}
        number = state.time.item(self.lane) // (state.width - 1) + 1
        self.beats.append(Beat(number, actor, action, told, after, state.fighting[:, self.lane].tolist()))

    def _see_move(self, lanes: Array, moves: Array) -> None:
        for number in moves[lanes == self.lane].tolist():
            self._action = self.battle.plans.option_of_move[number].name

    def _see(self, leaf: int, actor: int, victim: int, totals: list[int]) -> None:
        root, story = self.battle.machine.forest.story(leaf)
        real, drawn = {root.victim: victim, root.actor: actor}, iter(totals)
        told: list[Checked | Blow | Event] = []
        for one in story:
            if isinstance(one, Struck):
                strike, damage = one.strike, next(drawn) if one.is_drawn else 0
                name = strike.due.name if strike.due else ""
                if one.attack.damage or not name:
                    told.append(Blow(real[strike.victim], name, strike.landing.outcome, damage, one.attack.helps))
            elif isinstance(one, Event) and one.effect:
                by, clock = (real.get(who or 0, who) if who else who for who in (one.effect.by, one.effect.clock))
                told.append(replace(one, who=real[one.who], effect=replace(one.effect, by=by, clock=clock)))
            else:
                told.append(replace(one, who=real[one.who]))
        action, self._action = self._action, ""
        if told:
            self._add(actor, action, told, [victim, actor])

    def _standing(self, who: int) -> tuple[Body, Life]:
        state, cell = self.state, self.lane * self.state.width + who
        body = Body(*[0 if column is None else column.item(cell) for column in state.bodies])
        return body, state.tokens.entries[state.token.item(cell)][1].life
