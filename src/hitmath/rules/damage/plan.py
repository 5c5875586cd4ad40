"""A plan settles all that does not depend on the dice: which defenses meet which damage, and in what order."""

from collections.abc import Callable, Iterable
from functools import lru_cache

from msgspec import Struct
from msgspec.structs import astuple, replace

from hitmath.model.defense import Defense
from hitmath.model.effect import Effect
from hitmath.rules.damage import operations as op
from hitmath.rules.damage.facts import SOLID_ADAMANTINE, names, overcome_by
from hitmath.rules.damage.meetings import Meetings
from hitmath.rules.damage.operations import Amount, Operation, Slot, Step, Trace
from hitmath.rules.damage.resistance import ResistanceOption, TypeInHit, resist
from hitmath.rules.damage.shape import Shape, Source
from hitmath.rules.editions import Ruleset
from hitmath.rules.guard import Guard

ADAMANTINE_CUTS_BELOW = 20
NO_WOUND = "no wound"
GAINED = "healing"
"""The rule of the step that takes a heal's dice out of the damage."""


class Plan(Struct, frozen=True, eq=False):
    start: list[int]
    feeds: tuple[Slot, ...]
    """Where each part's roll goes."""
    operations: tuple[Operation, ...]
    closing: tuple[Operation, ...]
    """Those on the hit as a whole, which come last."""
    damage: tuple[Slot, ...]
    nonlethal: tuple[Slot, ...]
    healing: tuple[Slot, ...]
    gains: tuple[Slot, ...]
    """Where the dice of a heal go, which are of no damage type."""
    effects: dict[Effect, tuple[Slot, ...]]
    """An effect happens if any of its slots ends above 0. The same goes for the next four."""
    radiant: tuple[Slot, ...]
    stops_regeneration: tuple[Slot, ...]
    no_wound: tuple[Slot, ...]
    """Saves that need a wound are skipped."""
    drains: dict[Effect, tuple[Slot, ...]]
    """The damage by which each of its draining effects would lower maximum hit points."""
    traits: tuple[tuple[Defense, tuple[Slot, ...]], ...]
    rows: tuple[Step, ...]
    """Each defense that was overcome."""
    assumed: tuple[str, ...]

    def amounts(self, rolled: Iterable[Amount]) -> list[Amount]:
        amounts = self.start.copy()
        for slot, amount in zip(self.feeds, rolled):  # noqa: B905 - one roll a part, on the hottest path
            amounts[slot.at] = amounts[slot.at] + amount
        return amounts

    def run(self, rolled: Iterable[Amount], trace: Trace = None) -> list[Amount]:
        return op.run_all(self.operations + self.closing, self.amounts(rolled), trace)

    def harm(self, amounts: list[Amount]) -> list[Amount]:
        """How bad a result is for the target, the weightiest thing first."""
        return [
            op.total_of(amounts, self.damage),
            -op.total_of(amounts, self.nonlethal),
            -op.total_of(amounts, self.healing),
            op.at_most(op.total_of(amounts, self.stops_regeneration + self.radiant), 1),
        ]


@lru_cache(maxsize=4096)
def arithmetic_of(plan: Plan) -> object:
    """Plans for which this is equal do the same harm with any roll."""
    read = plan.feeds, plan.damage, plan.nonlethal, plan.healing, plan.stops_regeneration + plan.radiant
    operations = [operation.unworded() for operation in plan.operations + plan.closing]
    return plan.start, operations, [[slot.at for slot in slots] for slots in read]


@lru_cache(maxsize=4096)
def plan_for(rules: Ruleset, guard: Guard, shape: Shape) -> Plan:
    return _Planner(rules, guard, shape).plan()


class _Planner(Meetings):
    def __init__(self, rules: Ruleset, guard: Guard, shape: Shape) -> None:
        super().__init__(rules, guard, shape)
        self.halve = op.halved_up if rules.round_up else op.halved
        sources = {*shape.sources, *(self.least(source) for source in shape.sources if source.minimum)}
        ordered = sorted(sources, key=lambda source: (astuple(source)[:-1], sorted(source.facts)))
        self.slots = {source: Slot(at, source.label) for at, source in enumerate(ordered)}
        self.start = [0] * len(ordered)

    def plan(self) -> Plan:
        everything = list(self.slots)
        first = [*self.minimums(), *self.floors()]
        harmful = [source for source in everything if not source.heals]
        absorbed = self.covered("absorption", harmful)
        gained = {source: ("absorption", self.text(defense)) for source, defense in absorbed.items()}
        gained |= {source: (GAINED, source.label) for source in everything if source.heals}
        healing = [self.new_slot(0) for _ in gained]
        absorbing = self.saves(list(absorbed)) + [
            op.MoveToHealing(*why, (self.slots[source], slot))
            for (source, why), slot in zip(gained.items(), healing, strict=True)
        ]
        blocking, live = self.immunities([source for source in harmful if source not in absorbed])
        gate = self.gate(live)
        effects = self.effects(gate[0].opened if gate else None)
        operations = (*first, *gate, *absorbing, *blocking, *self.reductions(live))
        closing = tuple(self.closing(live))
        stoppers = self.stoppers()
        converted = self.rules.regeneration == "nonlethal" and self.guard.has("regeneration")
        return Plan(
            self.start,
            self.of(self.shape.sources),
            operations,
            closing,
            damage=self.of(everything),
            nonlethal=self.of(s for s in everything if s.nonlethal or (converted and s not in stoppers)),
            healing=tuple(healing),
            gains=self.of(source for source in everything if source.heals),
            effects=effects,
            radiant=self.of(s for s in live if s.type == "radiant" and self.guard.has("undead fortitude")),
            stops_regeneration=() if converted else self.of(stoppers),
            no_wound=tuple([one.shut for one in gate]),
            drains={
                effect: self.of(source for source in everything if effect.drains in ("all", source.type))
                for effect in effects
                if effect.drains
            },
            traits=self.traits(),
            rows=tuple(self.rows.values()),
            assumed=tuple(self.assumed),
        )

    # The steps of a hit, in order.

    def minimums(self) -> Iterable[Operation]:
        for source in self.slots:
            if source.minimum:
                detail = "at least 1, nonlethal" if self.rules.minimum == "nonlethal" else "at least 1"
                yield op.Minimum("minimum", detail, self.of((source, self.least(source))))

    def floors(self) -> Iterable[Operation]:
        for type_ in sorted(self.shape.negative):
            yield op.Floor("floor", "never below 0", self.of(s for s in self.slots if s.type == type_))

    def immunities(self, sources: list[Source]) -> tuple[list[Operation], list[Source]]:
        """What stops damage outright, and the damage that is left."""
        stopped = {source: ("save", source.spared_by) for source in sources if source.spared == "all"}
        for source in sources:
            if source.precision:
                stopped[source] = ("immunity", source.precision)
            for defense in self.stopping(source):
                stopped[source] = ("immunity", self.text(defense))
        operations: list[Operation] = [op.Pooled(*why, self.of([s]), op.nothing) for s, why in stopped.items()]
        return operations, [source for source in sources if source not in stopped]

    def gate(self, live: list[Source]) -> list[op.NeedsWound]:
        riders = [source for source in self.slots if source.rides == "wound"]
        if not riders and not any(need == "wound" for _, need in self.shape.effects):
            return []
        main = [source for source in live if not source.rides]
        wound = self.of(source for source in main if source.type == self.shape.wound)
        flat = self.resistances(main, flat_only=True)
        if not any(set(wound) & set(operation.slots) for operation in flat if operation.rule == "resistance"):
            return []
        saves = [] if self.rules.save == "last" else self.saves(main)
        trial = (*saves, *self.subtractions(main), *flat)
        return [
            op.NeedsWound(
                NO_WOUND, "no wound to enter by", self.of(riders), self.new_slot(1), self.new_slot(0), wound, trial
            )
        ]

    def reductions(self, live: list[Source]) -> list[Operation]:
        stages = [self.subtractions(live), self.resistances(live)]
        stages.insert(("before subtraction", "after subtraction", "last").index(self.rules.save), self.saves(live))
        return [operation for stage in stages for operation in stage]

    def saves(self, sources: list[Source]) -> list[Operation]:
        """Each halving takes each type on its own (ruling)."""
        operations: list[Operation] = []
        for why in sorted({(source.spared, source.spared_by) for source in sources if source.spared}):
            spared = [source for source in sources if (source.spared, source.spared_by) == why]
            operations += self.halvings("save", why[1], spared, self.halve if why[0] == "half" else op.nothing)
        if self.shape.dodged:
            operations += self.halvings("reaction", "uncanny dodge", sources, self.halve)
        for defense in self.guard.all("halve"):
            operations += self.halvings("halve", self.text(defense), self.met(defense, sources), self.halve)
        return operations

    def halvings(
        self, rule: str, detail: str, sources: list[Source], apply: Callable[[Amount], Amount]
    ) -> list[Operation]:
        pools = [sources] if self.rules.halve_whole_hit else _by_type(sources)
        return [op.Pooled(rule, detail, self.of(pool), apply) for pool in pools if pool]

    def subtractions(self, sources: list[Source]) -> list[Operation]:
        """They stack, the narrowest first."""
        met = [(self.met(defense, sources), defense) for defense in self.guard.all("subtract")]
        return [
            op.Pooled("subtract", self.text(defense), self.of(pool), op.less(defense.amount or 0))
            for pool, defense in sorted(met, key=lambda pair: len({source.type for source in pair[0]}))
            if pool
        ]

    def resistances(self, sources: list[Source], flat_only: bool = False) -> list[Operation]:
        if not (self.guard.has("resistance") or self.guard.has("vulnerability") or self.shape.ignores):
            return []
        types = []
        for alike in _by_type(sources):
            options = [*self.flat_options(alike), *(() if flat_only else self.halving_option(alike))]
            exposed = self.covered("vulnerability", alike)
            scale = op.Scale(self.rules.vulnerability_percent)
            doubling = [op.Pooled("vulnerability", self.texts(exposed), self.of(exposed), scale)] if exposed else []
            types.append(TypeInHit(self.of(alike), options, tuple(doubling)))
        return resist(types, self.halve)

    def flat_options(self, alike: list[Source]) -> Iterable[ResistanceOption]:
        for number, defense in enumerate(self.guard.all("resistance")):
            met = [] if defense.amount is None else self.met(defense, alike, ("ignore resistance",))
            # Ruling: `weapons` is spent once an attack; any other word, once on each type.
            for pooled in (False, True) if met else ():
                words = [word for word in defense.covers if (word == "weapons") == pooled]
                slots = self.of(s for s in met if any(names(self.rules, defense, w, s.type, s.facts) for w in words))
                if slots:
                    yield ResistanceOption(self.text(defense), defense.amount, slots, number if pooled else None)

    def halving_option(self, alike: list[Source]) -> Iterable[ResistanceOption]:
        """All of a creature's halving resistances act as one."""
        halved = {}
        for source in alike:
            softened = self.ignored(source, ("immunity as resistance",)) and self.meeting("immunity", source)
            found = softened or self.meeting("resistance", source, ("ignore resistance",))
            if found and not (softened and self.ignored(source, ("ignore immunity",))):
                halved[source] = replace(found, kind="resistance")
        if halved:
            yield ResistanceOption(
                self.texts(halved), None, self.of(halved), -1 if self.rules.halve_whole_hit else None
            )

    def closing(self, live: list[Source]) -> Iterable[Operation]:
        if hardness := self.guard.best("hardness"):
            cut = [s for s in live if SOLID_ADAMANTINE in s.facts and (hardness.amount or 0) < ADAMANTINE_CUTS_BELOW]
            for source in cut:
                self.overcome(hardness, source, "adamantine")
            hard = self.of(source for source in live if source not in cut)
            yield op.Pooled("hardness", self.text(hardness), hard, op.less(hardness.amount or 0))
        if threshold := self.guard.best("threshold"):
            yield op.Threshold("threshold", self.text(threshold), self.of(live), threshold.amount or 0)

    # What follows from the damage.

    def effects(self, opened: Slot | None) -> dict[Effect, tuple[Slot, ...]]:
        effects: dict[Effect, tuple[Slot, ...]] = {}
        warded = self.shape.effects and any("spell" in s.facts and self.spell_immunity(s) for s in self.slots)
        if self.shape.bare_spell and self.shape.effects and (ward := self.ward_against_its_level()):
            self.rows[str(ward), ""], warded = Step("immunity", "", 0, self.text(ward)), True
        for effect, need in self.shape.effects:
            slots = self.of(source for source in self.slots if source.type == need)
            if need in ("always", "wound") and not warded:
                slots = (opened if opened and need == "wound" else self.new_slot(1),)
            if self.guard.stops(effect.name) and need != "never":
                self.rows[effect.name, ""] = Step("immunity", "", 0, f"immunity ({effect.name})")
                slots = ()
            effects[effect] = effects.get(effect, ()) + slots
        return effects

    def stoppers(self) -> list[Source]:
        """The damage that gets past regeneration."""
        regeneration = self.guard.best("regeneration")
        return [s for s in self.slots if overcome_by(regeneration, s.type, s.types, s.facts)] if regeneration else []

    def traits(self) -> tuple[tuple[Defense, tuple[Slot, ...]], ...]:
        if not self.guard.triggered:
            return ()
        sources = [source for source in self.slots if source.spared != "all" and not source.heals]
        return tuple(
            (defense, self.of(s for s in sources if not defense.covers or self.sets_off(defense, s)))
            for kind in ("when damaged", "when subjected to", "reaction when damaged")
            for defense in self.guard.all(kind)
        )

    # Slots.

    def least(self, source: Source) -> Source:
        """Where the 1 damage of a feeble hit goes."""
        return replace(source, minimum=False, nonlethal=True) if self.rules.minimum == "nonlethal" else source

    def of(self, sources: Iterable[Source]) -> tuple[Slot, ...]:
        return tuple(map(self.slots.__getitem__, sources))

    def new_slot(self, start: int) -> Slot:
        self.start.append(start)
        return Slot(len(self.start) - 1, "")


def _by_type(sources: Iterable[Source]) -> list[list[Source]]:
    alike: dict[str, list[Source]] = {}
    for source in sources:
        alike.setdefault(source.type, []).append(source)
    return list(alike.values())
