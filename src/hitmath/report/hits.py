"""The answer to a hit, and its words. They read only the answer, so they cannot disagree with it."""

from collections.abc import Iterator, Sequence

from msgspec import field
from msgspec.structs import astuple

from hitmath.errors import listed
from hitmath.rules.damage.operations import Step
from hitmath.rules.damage.plan import GAINED
from hitmath.rules.damage.triggers import Trigger
from hitmath.run.table.result import Check, Result, summed

BOLD, DIM, RED, YELLOW, CYAN = "1", "2", "1;31", "33", "36"
_SHOWN_FACES = 40
_EMPTY_ROW = "", "", 0
_LEADS = {"hit": "", "crit": "Critical hit: ", "miss": "Miss: "}
_TRIGGERS = {
    "concentration": "Concentration check, DC {0.dc}.",
    "concentration-lost": "Concentration ends.",
    "death-failure": "Death save failures: +{0.count}.",
    "massive-damage": "Massive damage kills outright.",
    "massive-damage with a save": "Massive damage: Fortitude save, DC {0.dc}, or die.",
    "rage-kept": "Rage goes on.",
    "rage-lost": "Rage ends.",
    "undead-fortitude": "Undead Fortitude: Constitution save, DC {0.dc}, to stay at 1 HP.",
    "relentless-rage": "Relentless Rage: Constitution save, DC {0.dc}, to stay on its feet.",
    "regeneration-stopped": "Regeneration is stopped for its next turn.",
    "relentless": "Stays at 1 HP: {0.name}.",
    "reaction": "Could use {0.name}.",
    "trait": "Sets off {0.name}.",
}


class Hit(Result):
    """What a hit or a whole turn did, and why. For a turn, the figures are those of all its attacks."""

    hits: "list[Hit]" = field(default_factory=list)
    """Each attack on its own."""
    retaliation: "list[Hit]" = field(default_factory=list)
    """What the attacker took in return."""

    def explain(self, color: bool = False) -> str:
        """The arithmetic as a small table, then all that follows from it."""
        if len(self.hits) < 2 and not self.retaliation:
            return table(self, color)
        return "\n".join(_turn_table(self, color))

    def line(self) -> str:
        """The same in one line, to paste into chat."""
        text = line(self) if len(self.hits) < 2 else _turn_line(self)
        return " ".join([text, *(f"The attacker takes {line(hit)}" for hit in self.retaliation)])

    def __str__(self) -> str:
        return self.explain()


def hit_of(results: Sequence[Result], retaliation: Sequence[Result] = ()) -> Hit:
    if len(results) == 1 and not retaliation:
        fields = astuple(results[0])
        return Hit(*fields, [Hit(*fields)])  # type: ignore[call-arg]
    hit = Hit(*astuple(summed(results)))
    hit.hits, hit.retaliation = ([Hit(*astuple(result)) for result in some] for some in (results, retaliation))
    return hit


def _turn_table(hit: Hit, color: bool) -> Iterator[str]:
    if len(hit.hits) < 2:
        yield table(hit, color, with_notes=False)
    else:
        for number, one in enumerate(hit.hits, 1):
            yield f"  Attack {number}"
            yield from (f"  {row}" for row in table(one, color, with_notes=False).split("\n"))
        yield f"  {_turn_summary(hit, color)}"
    for one in hit.retaliation:
        yield "  Retaliation, on the attacker"
        yield from (f"  {row}" for row in table(one, color).split("\n"))
    yield from (f"  {note}" for note in notes(hit.assumed, hit.unread, color))


def _turn_summary(hit: Hit, color: bool) -> str:
    return f"{paint(f'{hit.total} damage', BOLD, color)} from {len(hit.hits)} attacks.{_standing(hit, color)}"


def _turn_line(hit: Hit) -> str:
    attacks = [f"({number}) {line(one, with_notes=False)}" for number, one in enumerate(hit.hits, 1)]
    return " ".join([_turn_summary(hit, False), *attacks, *notes(hit.assumed, hit.unread)])


def paint(text: str, style: str, color: bool) -> str:
    return f"\x1b[{style}m{text}\x1b[0m" if color else text


def table(hit: Result, color: bool, with_notes: bool = True) -> str:
    lines = [f"  {describe_check(check)}" for check in hit.checks] if hit.checks else []
    rows = _rows(hit.steps)
    whole = rows.pop("", None)
    names = rolls = changes = 0
    for name, (roll, change, _) in rows.items():
        names = len(name) if len(name) > names else names
        rolls = len(roll) if len(roll) > rolls else rolls
        changes = len(change) if len(change) > changes else changes
    for name, (roll, change, amount) in rows.items():
        if changes:
            change = paint(change.ljust(changes), CYAN, color) if color else change.ljust(changes)
            lines.append(f"  {name.ljust(names)}  {roll.rjust(rolls)}   {change}   {amount}")
        else:
            lines.append(f"  {name.ljust(names)}  {roll.rjust(rolls)}")
    if whole:
        lines.append(f"  {paint(whole[1], CYAN, color)}")
    lines.append(f"  {_summary(hit, color)}")
    if hit.triggers or hit.aftermath:
        lines += [f"  {paint(sentence, YELLOW, color)}" for sentence in _what_follows(hit)]
    if with_notes and (hit.assumed or hit.unread):
        lines += [f"  {note}" for note in notes(hit.assumed, hit.unread, color)]
    return "\n".join(lines)


def line(hit: Result, with_notes: bool = True) -> str:
    parts = [_part(name, *row) for name, row in _rows(hit.steps).items()]
    opening = [*map(describe_check, hit.checks), _summary(hit, False, f" ({'; '.join(parts)})" if parts else "")]
    return " ".join([*opening, *_what_follows(hit), *(notes(hit.assumed, hit.unread) if with_notes else ())])


def _part(name: str, roll: str, change: str, amount: int) -> str:
    if not name:
        return change
    return f"{name} {roll}, {change} → {amount}" if change else f"{name} {roll}"


def _what_follows(hit: Result) -> list[str]:
    return [*map(describe_check, hit.aftermath), *map(describe, hit.triggers)]


def sentences(hit: Hit) -> dict[str, list[str]]:
    later = {"aftermath": [*map(describe_check, hit.aftermath)], "retaliation": [*map(line, hit.retaliation)]}
    return {"checks": [*map(describe_check, hit.checks)], "triggers": [*map(describe, hit.triggers)], **later}


def describe(trigger: Trigger) -> str:
    with_save = " with a save" if trigger.kind == "massive-damage" and trigger.dc else ""
    return _TRIGGERS[trigger.kind + with_save].format(trigger)


def notes(assumed: Sequence[str], unread: Sequence[str], color: bool = False) -> Iterator[str]:
    yield from (paint(f"Assumed: {note}", DIM, color) for note in assumed)
    yield from (paint(f"Not read: {note}", RED, color) for note in unread)


def _rows(steps: list[Step]) -> dict[str, tuple[str, str, int]]:
    """For each type: what was rolled, what changed it, and what is left."""
    rows: dict[str, tuple[str, str, int]] = {}
    terms: dict[str, str] = {}
    last: dict[str, Step] = {}
    for step in steps:
        name, detail = step.type, step.detail
        roll, change, before = rows.get(name, _EMPTY_ROW)
        amount = before + step.change
        if step.rule == "roll":
            shown = f"{detail} {_faces(step.dice)}" if step.dice else detail
            terms[name] = shown = f"{terms[name]} + {shown}".replace("+ -", "- ") if roll else shown
            roll = f"{shown} = {amount}" if step.dice or shown != str(amount) else shown
        elif step.rule == GAINED:
            continue
        elif name not in last or last[name].detail != detail:
            if change:
                change += _joint(last[name], before)
            change += f"{detail} overcome by {step.by}" if step.by else detail
            last[name] = step
        rows[name] = roll, change, amount
    return rows


def _joint(before: Step, amount: int) -> str:
    """What goes between two changes. A defense that was overcome left the amount as it was."""
    if not before.type:
        return "; "
    return ", then " if before.by else f" → {amount}, then "


def _faces(dice: list[int]) -> str:
    return str(dice) if len(dice) <= _SHOWN_FACES else f"{str(dice[:_SHOWN_FACES])[:-1]}, ... {len(dice):,} dice]"


def describe_check(check: Check) -> str:
    name, verdict = check.name[0].upper() + check.name[1:], "succeeds" if check.success else "fails"
    is_an_amount = check.success and not check.against and not check.bonus
    if not check.dice and check.natural and is_an_amount:
        return f"{name}: {check.natural}."
    if not check.dice and check.natural:
        return f"{name} of {check.natural} against {check.against}: {verdict}."
    if not check.dice:
        return f"{name} {verdict}."
    if check.why:
        name += f" ({', '.join(check.why)})"
    rolled = f"{check.dice} {check.natural}" if len(check.dice) > 1 else str(check.dice)
    if is_an_amount:
        return f"{name} {rolled}."
    total = f" {check.bonus:+} = {check.natural + check.bonus}" if check.bonus else ""
    return f"{name} {rolled}{total} against {check.against}: {verdict}."


def _summary(hit: Result, color: bool, arithmetic: str = "") -> str:
    text = f"{_LEADS[hit.outcome]}{hit.total} damage"
    gains = [step for step in hit.steps if step.rule == GAINED] if not hit.total else ()
    if gains:
        text = f"{-sum([step.change for step in gains])} {gains[0].detail}"
    elif not hit.steps and hit.effects and hit.outcome != "miss":
        text = "No damage"
    text = f"{paint(text, BOLD, color) if color else text}{arithmetic}."
    if hit.effects:
        text += f" {_effects(hit.effects)}."
    if hit.healed and not gains:
        text += f" Heals {hit.healed}."
    return text if hit.hp is None and not hit.nonlethal else text + _standing(hit, color)


def _standing(hit: Result, color: bool) -> str:
    if hit.hp is not None:
        extras = [
            "" if hit.max_hp is None else f" of a maximum of {hit.max_hp}",
            f" + {hit.temp_hp} temporary" if hit.temp_hp else "",
            f", {hit.nonlethal} nonlethal damage" if hit.nonlethal else "",
            f", {paint(str(hit.status), RED, color)}" if hit.status != "up" else "",
            f", {hit.death_failures} of 3 death saves failed" if hit.death_failures else "",
        ]
        return f" Now at {hit.hp} HP{''.join(extras)}."
    return f" Now has {hit.nonlethal} nonlethal damage." if hit.nonlethal else ""


def _effects(effects: dict[str, bool]) -> str:
    yes, no = ([name for name, happens in effects.items() if happens == wanted] for wanted in (True, False))
    clauses = [f"{listed(yes)} {'apply' if len(yes) > 1 else 'applies'}"] if yes else []
    if len(effects) == len(yes) == 1:  # A spell that lasts is its caster's state `light active`.
        spell, is_spell, _ = f"{yes[0]} ".rpartition(" active ")
        clauses = [f"{spell} is active"] if is_spell else clauses
    if no:
        clauses.append(f"{listed(no)} {'do' if len(no) > 1 else 'does'} not{'' if yes else ' apply'}")
    text = "; ".join(clauses)
    return text[0].upper() + text[1:]
