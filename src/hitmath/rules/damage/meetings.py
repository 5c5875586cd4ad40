"""Which defense meets which damage, with a record of each that was overcome or taken for granted."""

from collections.abc import Iterable, Sequence
from functools import lru_cache

from msgspec.structs import replace

from hitmath.model.defense import Defense
from hitmath.rules.damage.facts import covers, overcome_by
from hitmath.rules.damage.operations import Step
from hitmath.rules.damage.shape import Shape, Source
from hitmath.rules.editions import Ruleset
from hitmath.rules.guard import Guard


class Meetings:
    def __init__(self, rules: Ruleset, guard: Guard, shape: Shape) -> None:
        self.rules, self.guard, self.shape = rules, guard, shape
        self.rows: dict[tuple[str, str], Step] = {}
        self.assumed: dict[str, None] = {}
        for defense, why in guard.off:
            if self._would_count(defense):
                self.assumed[why] = None

    def _would_count(self, defense: Defense) -> bool:
        """Whether one that is switched off could bear on this hit."""
        rules, shape = self.rules, self.shape
        if defense.covers:
            return any(covers(rules, defense, source.type, source.facts) for source in shape.sources)
        if defense.conditions and rules.conditions.keys() >= set(defense.conditions):
            return any(effect.name in defense.conditions for effect, _ in shape.effects)
        return bool(shape.sources)

    def meets(self, defense: Defense, source: Source, ignores: Sequence[str] = ()) -> bool:
        """Whether it covers the damage and holds. One that is overcome gets a row."""
        if not covers(self.rules, defense, source.type, source.facts):
            return False
        if by := overcome_by(defense, source.type, source.types, source.facts) or self.ignored(source, ignores):
            self.overcome(defense, source, by)
        elif not defense.granted and (defense.unless or (defense.source and not self.is_package(defense))):
            self.assumed[f"{self.rules.named(str(defense))} is taken to be on."] = None
        return not by

    def sets_off(self, trait: Defense, source: Source) -> bool:
        """Damage of two types is both, whichever it counted as."""
        return any(self.meets(trait, replace(source, type=type_)) for type_ in source.types or (source.type,))

    def met(self, defense: Defense, sources: list[Source], ignores: Sequence[str] = ()) -> list[Source]:
        return [source for source in sources if self.meets(defense, source, ignores)]

    def meeting(self, kind: str, source: Source, ignores: Sequence[str] = ()) -> Defense | None:
        """The first defense of a kind that holds against the damage, flat resistances aside."""
        first = None
        for defense in self.guard.all(kind):  # Each is tried, since one that is overcome gets a row.
            if defense.amount is None and self.meets(defense, source, ignores):
                first = first or defense
        return first

    def covered(self, kind: str, sources: list[Source]) -> dict[Source, Defense]:
        if not self.guard.has(kind):
            return {}
        return {source: defense for source in sources if (defense := self.meeting(kind, source))}

    def ignored(self, source: Source, ignores: Sequence[str]) -> str:
        for ignore in self.shape.ignores:
            if ignore.what in ignores and (not ignore.types or source.type in ignore.types):
                return ignore.what
        return ""

    def overcome(self, defense: Defense, source: Source, by: str) -> None:
        text = self.text(defense)
        self.rows[source.label, text] = Step("overcome", source.label, 0, text, by=self.rules.named(by))

    def is_package(self, defense: Defense) -> bool:
        return any(defense.source == name for name, _ in self.rules.packages)

    def stopping(self, source: Source) -> Iterable[Defense]:
        """Every kind of immunity that holds against the damage."""
        conditions = self.guard.conditions
        if source.nonlethal and "nonlethal" in conditions:
            yield conditions["nonlethal"]
        if "spell" in source.facts and (ward := self.spell_immunity(source)):
            yield ward
        if defense := self.meeting("immunity", source, ("ignore immunity", "immunity as resistance")):
            yield defense

    def ward_against_its_level(self) -> Defense | None:
        ward, level = self.guard.best("spell immunity"), self.shape.level
        if ward and level is None:
            self.assumed[f'Taken as a spell of level {ward.amount} or lower; a higher "level N" gets through.'] = None
        return ward if ward and (level or 0) <= (ward.amount or 0) else None

    def spell_immunity(self, source: Source) -> Defense | None:
        if ward := self.ward_against_its_level():
            return None if self.ignored(source, ("ignore immunity",)) else ward
        if outdone := self.guard.best("spell immunity"):
            self.overcome(outdone, source, f"level {self.shape.level}")
        return None

    def text(self, defense: Defense) -> str:
        """The defense, less the types and conditions that have nothing to do with this hit."""
        sources = self.shape.sources
        types = frozenset([source.type for source in sources])
        return _text(self.rules, defense, types, any(source.nonlethal or source.minimum for source in sources))

    def texts(self, defenses: dict[Source, Defense]) -> str:
        return "; ".join(dict.fromkeys(map(self.text, defenses.values())))


@lru_cache(maxsize=4096)
def _text(rules: Ruleset, defense: Defense, types: frozenset[str], in_full: bool) -> str:
    covered = [word for word in defense.covers if not types.isdisjoint((word, *rules.words.groups.get(word, ())))]
    if covered and not in_full:
        defense = replace(defense, covers=tuple(covered), conditions=())
    return rules.named(str(defense))
