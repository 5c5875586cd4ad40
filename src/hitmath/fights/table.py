"""A working copy of a fight that one action changes, and the sentences that say how."""

from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from random import Random

from msgspec.structs import replace

from hitmath.errors import HitmathError, listed, quote
from hitmath.fights import names
from hitmath.fights.errors import MootError
from hitmath.fights.state import Combatant, Prompt, Setup, State, Struck
from hitmath.inputs import ruleset
from hitmath.model.creature import Creature
from hitmath.model.effect import Effect
from hitmath.report import events
from hitmath.report.hits import describe_check, line, notes
from hitmath.rules import arrival, effects, trials
from hitmath.rules.body import Body, Change
from hitmath.rules.grants import needs_its_source
from hitmath.rules.scene import Event
from hitmath.rules.status import NOBODY, Depth, Lasting
from hitmath.rules.turn import Step, is_raging
from hitmath.run.table.cup import Cup, Kept
from hitmath.run.table.dice import Roller
from hitmath.run.table.result import Check
from hitmath.run.table.scene import Landed, Table
from hitmath.run.table.totals import Totals


class FightTable(Table):
    """The rules change its statuses and hit points. `table[id]` is a combatant as it then is."""

    def __init__(self, setup: Setup, state: State, number: int = 0, replaying: bool = False) -> None:
        super().__init__(ruleset(setup.rules), {}, {}, {}, {}, Cup(lambda _: Roller(Random(0).random)))
        self.bestiary, self.clock, self.number = setup.bestiary, state.clock, number
        self.replaying = replaying
        """Whether the action is being worked out again, after an amendment."""
        self.amending = False
        """Whether it is the one that is being amended."""
        self.text = ""
        self.hits: list[Struck] = []
        self.ended: set[tuple[int, str]] = set()
        self.unspoken: set[tuple[int, str]] = set()
        """The effects whose beginning or end the action's own text tells."""
        self.resisting: dict[int, list[str]] | None = None
        """As turns pass, what each combatant uses against ongoing damage."""
        self._failed: Counter[int] = Counter()
        self._told: list[str | Landed] = []
        self._roster: dict[int, Combatant] = {}
        self._saved_bodies: dict[int, Body] = {}
        """As the roster has them."""
        self._before_change = Body(0)
        self._saving: Lasting | None = None
        self._seat(NOBODY, Creature(), 0)
        self.statuses[NOBODY] = state.clock.nobody
        for one in state.combatants.values():
            self.put(one)

    def take_dice(self, seed: int, rolls: list[int] | str | None, kept: Kept | None) -> None:
        """Each purpose has dice of its own, so that stating one target's save does not change another's."""
        given = Totals.parse(rolls, self.rules.words) if isinstance(rolls, str) else rolls
        self.cup = Cup(lambda stream: Roller(Random(f"{seed} {stream}").random), given, kept)

    def roller(self, purpose: str) -> Roller:
        return self.cup.roller(purpose, purpose)

    # The combatants.

    def put(self, one: Combatant) -> None:
        self._roster[one.id], self.statuses[one.id] = one, one.status
        self._seat(one.id, one.creature, one.drained)
        if one.surplus:
            self.bodies[one.id] = replace(self.bodies[one.id], hp=one.hp)
        self._saved_bodies[one.id] = self.bodies[one.id]

    def _seat(self, id_: int, creature: Creature, drained: int) -> None:
        self.creatures[id_], self.sheets[id_] = creature, arrival.sheet_of_creature(self.rules, creature)
        self.bodies[id_] = arrival.body_of(self.rules, creature, drained)

    def remove(self, id_: int) -> None:
        for kept in (self._roster, self.statuses, self.creatures, self.sheets, self.bodies, self._saved_bodies):
            del kept[id_]

    def __contains__(self, id_: object) -> bool:
        return id_ in self._roster

    def __getitem__(self, id_: int) -> Combatant:
        one, body, status = self._roster[id_], self.bodies[id_], self.statuses[id_]
        if body != self._saved_bodies[id_]:
            self._saved_bodies[id_] = body
            surplus = max(0, body.hp - (one.creature.max_hp or body.hp))
            numbers = {"hp": body.hp - surplus, "temp_hp": body.temp_hp, "nonlethal": body.nonlethal}
            one = replace(one, creature=replace(one.creature, **numbers), drained=body.drained, surplus=surplus)
        prompts = one.prompts and tuple([now for prompt in one.prompts if (now := self._still_open(id_, prompt))])
        if status is not one.status or prompts != one.prompts:
            one = replace(one, status=status, prompts=prompts)
        self._roster[id_] = one
        return one

    def everyone(self) -> list[Combatant]:
        return [self[id_] for id_ in self._roster]

    def names(self) -> dict[int, str]:
        return {id_: one.name for id_, one in self._roster.items()}

    def state(self) -> State:
        clock = replace(self.clock, nobody=self.statuses[NOBODY])
        return State(clock=clock, combatants={one.id: one for one in self.everyone()})

    def select(self, wanted: Iterable[str]) -> list[Combatant]:
        return names.select(self.everyone(), wanted)

    def living(self, chosen: list[Combatant]) -> list[Combatant]:
        dead = [one for one in chosen if one.is_dead]
        sentence = f"{named(dead)} {'are' if len(dead) > 1 else 'is'} already dead." if dead else ""
        if len(dead) == len(chosen):
            raise MootError(sentence)
        self.say(sentence)
        return [one for one in chosen if not one.is_dead]

    def require_source(self, effect: Effect, by: int, on: Collection[Combatant], how: str = '"by"') -> None:
        """Refuse an effect that would do nothing without whoever brings it. `by` may be a mere default."""
        if effect.lasts.concentration and by == NOBODY:
            raise HitmathError(f"Someone has to concentrate on that. Name the caster with {how}.")
        if needs_its_source(self.rules, effect) and by in (NOBODY, *(one.id for one in on)):
            raise HitmathError(f"{quote(effect.name)} ties its target to another creature. Name that one with {how}.")

    # Prompts.

    def ask(self, id_: int, prompt: Prompt) -> None:
        one = self[id_]
        alike = [other for other in one.prompts if (other.label, other.entry) == (prompt.label, prompt.entry)]
        self.set_prompts(id_, [*one.prompts, replace(prompt, place=len(alike))])

    def set_prompts(self, id_: int, prompts: Iterable[Prompt]) -> None:
        self._roster[id_] = replace(self._roster[id_], prompts=tuple(prompts))

    def drop_prompts(self, id_: int, kind: str) -> None:
        self.set_prompts(id_, [prompt for prompt in self[id_].prompts if prompt.kind != kind])

    def _still_open(self, id_: int, prompt: Prompt) -> Prompt | None:
        if prompt.effect:
            effect = effects.as_it_is_now(self.statuses[id_], prompt.effect)
            in_time = prompt.kind == "offer" or self.clock.turn == id_
            return replace(prompt, effect=effect) if effect and in_time else None
        if prompt.kind == "offer":  # Taking one may yet save a life.
            return prompt
        if prompt.kind == "rage" or prompt.kind == "save-ends":
            return prompt if is_raging(self, id_) else None
        return prompt if trials.is_owed(self, id_, prompt.kind) else None

    def play(self, steps: Iterable[Step]) -> None:
        """The rolls that are still owed afterwards become prompts."""
        super().play(steps)
        for owed in self.owed:
            self.ask(owed.who, Prompt(kind=owed.kind, entry=self.number, dc=owed.dc if owed.landed else None))
        self.owed = []

    def doubts_rage(self, who: int) -> None:
        self.ask(who, Prompt(kind="rage", entry=self.number))

    def entered(self, who: int, effect: Lasting) -> bool | None:
        self._saving = effect
        return next((prompt.made for prompt in self[who].prompts if prompt.effect == effect), None)

    def chooses(self, who: int, name: str) -> bool:
        if not self.current and self._saving:  # The save that has just failed was one to end an effect.
            self.ask(who, Prompt(kind="offer", entry=self.number, name=name, effect=self._saving))
        elif self.current and not self.current.number and self.resisting is not None:
            self._failed[who] += 1
            if f"{name} #{self._failed[who]}" in self.resisting.get(who, ()):
                return True
            due = self.current.name
            self.ask(who, Prompt(kind="offer", entry=self.number, name=name, attack=self._failed[who], due=due))
        return super().chooses(who, name)

    # What is said.

    def say(self, sentence: str) -> None:
        if sentence:
            self._told.append(sentence)

    def sentences(self) -> list[str]:
        """Damage that was due is put into words last, since a save after it may change its result."""
        sentences = []
        for told in self._told:
            if isinstance(told, str):
                sentences.append(told)
            elif told.result and told.victim in self:
                sentences.append(f"{self._roster[told.victim].name}, from {told.name}: {line(told.result)}")
        return sentences

    def standing(self, id_: int) -> str:
        return events.describe_standing(self.bodies[id_], self[id_].max_hp, self.statuses[id_].life)

    def about_to_land(self, landed: Landed) -> None:
        if not landed.number and landed.answering is None:
            self._told.append(landed)

    def change(self, who: int, change: Change, depths: Sequence[Depth]) -> Depth:
        self._before_change = self.bodies[who]
        return super().change(who, change, depths)

    def record(self, who: int, check: Check, is_save: bool = False) -> None:
        if self.current:
            super().record(who, check, is_save)
        elif who in self:
            self.say(f"{self._roster[who].name}: {describe_check(check)}")

    def assume(self, note: str, who: int = 0, lacking: str = "") -> None:
        if self.current:
            super().assume(note, who, lacking)
        elif not lacking and (sentence := next(notes([note], []))) not in self._told:
            self.say(sentence)

    def tell(self, event: Event) -> None:
        if event.kind == "ends":
            self.ended.add((event.who, event.name))
        if self.is_trigger(event):
            super().tell(event)
        elif event.kind == "regains":
            name, body = self._roster[event.who].name, self.bodies[event.who]
            self.say(events.describe_regained(name, self._before_change, body, self.standing(event.who)))
        elif event.kind == "immune" or (event.who, event.name) not in self.unspoken:
            self.say(events.describe_event(self.rules, event, self.names()))


def named(combatants: Iterable[Combatant]) -> str:
    return listed(one.name for one in combatants)


def full_names(combatants: Iterable[Combatant]) -> list[str]:
    return [one.name for one in combatants]
