"""A creature as the rules read it: its own defenses, and the guard that they make with the effects that are on it."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import lru_cache
from typing import TypeAlias

from msgspec.structs import replace

from hitmath import limits
from hitmath.errors import HitmathError, LimitError, NotationError, listed, quote, suggest
from hitmath.model.defense import NOTES, Defense
from hitmath.model.words import DEADLY_EXHAUSTION, STATES
from hitmath.rules.conditions import ANTIMAGIC, DEAD, EXHAUSTION, UNCONSCIOUS, ZERO_HP, exhaustion_level
from hitmath.rules.editions import Ruleset
from hitmath.rules.guard import Guard, guard_of, immunities
from hitmath.rules.status import FRESH, Status
from hitmath.text.notation.costs import check_recoveries
from hitmath.text.notation.defenses import parse_defenses, parse_grants
from hitmath.text.notation.modifiers import OVER_TIME

_Effects: TypeAlias = tuple[tuple[str, str, str], ...]
"""The name, the grants and the source of each."""
_EVASIONS = ("evasion", "improved evasion")


class Sheet:
    """It holds none of a creature's numbers, so creatures that differ only in those share one."""

    def __init__(
        self, rules: Ruleset, defenses: tuple[Defense, ...], character: bool, overruled: tuple[Defense, ...]
    ) -> None:
        self.rules, self.defenses, self.character, self.overruled = rules, defenses, character, overruled
        self._bare = _guard(self, ())
        self._last = FRESH, self._bare
        """A rule asks many times over about one status."""

    def guard(self, status: Status) -> Guard:
        if not status.effects and (status.depth == "up" or not status.passed_out):
            return self._bare
        known, guard = self._last
        if known is not status:
            self._last = status, (guard := _guard_with(self, status))
        return guard

    def everything(self, status: Status) -> list[Defense]:
        """Its defenses and those that its effects grant, on or off."""
        effects = _effects_of(status)
        return _gathered(self, effects, {})[0] if effects else list(self.defenses)

    def overruling(self, statements: tuple[str, ...], status: Status) -> "Sheet":
        """Without the defenses that the GM names."""
        if len(statements) > limits.DEFENSES:
            raise LimitError(f"At most {limits.DEFENSES} defenses can be overruled.")
        defenses = self.everything(status)
        parts = (part for statement in statements for part in _named(self.rules, statement, defenses))
        return sheet_of(self.rules, self.defenses, self.character, tuple(dict.fromkeys(parts)))


sheet_of = lru_cache(maxsize=4096)(Sheet)


@lru_cache(maxsize=1024)
def sheet_for(rules: Ruleset, defenses: str, character: bool = False) -> Sheet:
    check_recoveries(parsed := parse_defenses(defenses, rules.words))
    return sheet_of(rules, tuple(_unpacked(rules, parsed)), character, ())


def situations(defenses: Iterable[Defense]) -> list[str]:
    """The states that these defenses name."""
    named = [(one.name,) if one.kind == "situation" else one.only_if + one.unless for one in defenses]
    return list(dict.fromkeys(name for names in named for name in names))


@lru_cache(maxsize=1024)
def doubt_about(rules: Ruleset, name: str, grants: str) -> str:
    """A sentence for an effect that looks like a condition, or grants one, which these rules do not have."""
    granted = [one.name for one in parse_grants(grants, rules.words) if one.kind == "condition"]
    for state in granted if grants else [name]:
        if state in rules.conditions or exhaustion_level(state) or state in (DEAD, ZERO_HP):
            continue
        if state in STATES:
            return f"{quote(state)} is no condition under {rules.name}, and changes no roll."
        words = state.split()
        within = [word for word in words if word in rules.conditions]
        near = suggest(state, [one for one in rules.conditions if one[0] == state[0]]) if len(words) == 1 else ""
        if hint := f"Did you mean {within[0]}?" if within else near:
            return f"The effect {quote(state)} is no condition, and changes no roll. {hint}"
    return ""


def _effects_of(status: Status) -> _Effects:
    effects = tuple([(effect.name, effect.grants, effect.source) for effect in status.effects])
    return (*effects, (UNCONSCIOUS, "", "")) if status.passed_out else effects


@lru_cache(maxsize=4096)
def _guard_with(sheet: Sheet, status: Status) -> Guard:
    return _guard(sheet, _effects_of(status))


@lru_cache(maxsize=4096)
def _guard(sheet: Sheet, effects: _Effects) -> Guard:
    defenses, states = _gathered(sheet, effects, {})
    if brought := [
        name for one in defenses if one.kind == "becomes" and not _why_off(one, states) for name in one.conditions
    ]:
        effects = (*effects, *[(name, "", "") for name in brought])
        defenses, states = _gathered(sheet, effects, {})
    # A condition waits while the creature is immune to it, as poison does in a statue.
    immune = immunities([defense for defense in defenses if not _why_off(defense, states)])
    if not states.isdisjoint(immune):
        defenses, states = _gathered(sheet, effects, immune)
    on, off = [], [(part, "the GM overruled it") for part in sheet.overruled]
    for whole in defenses:
        defense = _left_of(whole, sheet.overruled)
        if defense and not (why := _why_off(defense, states)):
            on.append(defense)
        elif defense and (not defense.granted or (defense.only_if and states.isdisjoint(defense.only_if))):
            off.append((defense, why))
    if any(defense.kind == "no evasion" for defense in on):
        on = [defense for defense in on if defense.kind not in _EVASIONS]
    notes = tuple([(defense, f"{sheet.rules.named(str(defense))} is off: {why}.") for defense, why in off])
    return guard_of(tuple(on), notes, frozenset(states))


def _gathered(sheet: Sheet, effects: _Effects, immune: dict[str, Defense]) -> tuple[list[Defense], set[str]]:
    """Every defense, and every state. Effects of one name do not add up, except in their ongoing damage."""
    rules, defenses, states, seen = sheet.rules, list(sheet.defenses), set(), set()
    waiting = [effect for effect in effects if not exhaustion_level(effect[0])]
    granted = [
        one.name for effect in effects for one in parse_grants(effect[1], rules.words) if one.kind == "condition"
    ]
    levels = sum([exhaustion_level(effect[0]) for effect in effects]) + granted.count(EXHAUSTION)
    if level := min(levels, DEADLY_EXHAUSTION):
        waiting += [] if EXHAUSTION in immune else [(EXHAUSTION, "", ""), (f"{EXHAUSTION} {level}", "", "")]
    while waiting:
        name, grants, source = waiting.pop(0)
        if name in immune:
            continue
        states.add(name)
        built_in = rules.conditions[name].grants if name in rules.conditions else ""
        for text in (built_in, grants):
            again = (name, text) in seen
            seen.add((name, text))
            for defense in _unpacked(rules, parse_grants(text, rules.words)):
                if defense.kind == "condition" and not again:
                    waiting.append((defense.name, "", ""))
                elif not again or defense.kind in OVER_TIME:
                    defenses.append(_credited(defense, name, source))
    return defenses, states


def _credited(defense: Defense, name: str, source: str) -> Defense:
    if source and defense.kind in OVER_TIME:  # A spell's later damage is still a spell's.
        defense = replace(defense, damage=tuple([replace(part, tags=part.tags | {source}) for part in defense.damage]))
    is_named = "(" not in name and name != str(defense)  # An effect may go by what it grants.
    return replace(defense, source=defense.source or (name if is_named else ""), granted=name)


def _unpacked(rules: Ruleset, defenses: tuple[Defense, ...]) -> Iterator[Defense]:
    packages = dict(rules.packages)
    for defense in defenses:
        if defense.kind not in packages:
            yield defense
            continue
        for part in parse_defenses(packages[defense.kind]):
            switches = {name: getattr(defense, name) for name in ("supernatural", "only_if", "unless")}
            yield replace(part, source=defense.kind, **switches)


def _why_off(defense: Defense, states: set[str]) -> str:
    # Ruling: antimagic switches off what is supernatural.
    for state in (*defense.unless, ANTIMAGIC) if defense.supernatural else defense.unless:
        if state in states:
            return f"the state {quote(state)} is set"
    if defense.only_if and states.isdisjoint(defense.only_if):
        return f"set the state {listed(map(quote, defense.only_if), 'or')} to switch it on"
    return ""


def _named(rules: Ruleset, statement: str, defenses: list[Defense]) -> list[Defense]:
    """The defenses that a statement names: in full, by their kind or by their source."""
    wanted = statement.lower().strip()
    found = [defense for defense in defenses if wanted in (defense.kind, defense.source.lower())]
    with suppress(NotationError):
        parts = () if found else parse_defenses(statement, rules.words)
        found += [part for part in parts if any(_left_of(whole, [part]) != whole for whole in defenses)]
    if not found or not wanted:
        has = "; ".join(str(defense) for defense in defenses if defense.kind not in NOTES) or "none"
        raise HitmathError(f"The target has no {quote(statement)} to overrule. Its defenses: {has}.")
    return found


def _left_of(defense: Defense, parts: Iterable[Defense]) -> Defense | None:
    """A defense without these parts of it. `immunity (fire)` is a part of `immunity (cold and fire)`."""
    for part in parts:
        source = defense.source if part.source or not defense.granted else ""
        if (
            replace(defense, covers=part.covers, conditions=part.conditions, source=source, granted=part.granted)
            == part
        ):
            covers = tuple(word for word in defense.covers if word not in part.covers)
            conditions = tuple(name for name in defense.conditions if name not in part.conditions)
            if not covers and not conditions:
                return None
            defense = replace(defense, covers=covers, conditions=conditions)
    return defense
