"""Gathers a block's spells, from whichever entries print them."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from msgspec.structs import replace

from hitmath.errors import printable
from hitmath.model.creature import Casting
from hitmath.text.printed.casting import AT_WILL, Printed, PrintedSpell, read_casting
from hitmath.text.printed.wording import pattern, unread
from hitmath.text.readers import account, timing
from hitmath.text.readers.block import Block, Entry
from hitmath.text.readers.multiattack_choices import CASTS
from hitmath.text.readers.spellbook import Spellbook

_MENTION = pattern(r"cast|at~will|/day|slots?\)")
_OWN_EFFECT = pattern(r"attack(?:~roll)?:|\bhit:|saving~throw:|\bdc~\d+~\w+~saving~throw")
_SPELL_FIELD = pattern(r"(?:innate[~_]?)?spell(?:s|casting|[~_]?list)?")
_BEARS = pattern(r"\dd\d|damage|attack|\bsav(?:e|ing)|\bdc\b|targets?\b|twice|replace~one|also~has~the~spell")
_CANTRIP = pattern(r"[\w'~-]{1,60}~casts~(?:a|one)~cantrip\.?")
_ROUTINE = pattern(r"to~hit~with~spell~attacks?|spell~attack~(?:bonus|modifier)")
_APART = "Its spells share one recharge. Here each has its own."
_SHIELD = "reaction shield {+5 ac} (until its next turn)"


class Caster(NamedTuple):
    casting: tuple[Casting, ...]
    actions: dict[str, str]
    """The legendary actions that cast a spell, by their printed names."""
    statements: list[str]
    """Slots, pools and reactions."""
    notes: list[str]
    block: Block
    """Without the entries that were read."""


def read_spells(block: Block, spellbook: Spellbook | None) -> Caster:
    if "fort" in block.saves:  # 3.5 and Pathfinder have spells of the same names, which work otherwise.
        return Caster((), {}, [], [], block)
    fields = [entry for entry in block.unused if _SPELL_FIELD.fullmatch(entry.name)]
    entries = [timing.with_usage(one) for one in (*block.traits, *block.actions, *block.reactions, *fields)]
    found = {entry: printed for entry in entries if (printed := _printed(entry))}
    main = next((one for one in found.values() if one.ability), next(iter(found.values()), None))
    known = {spell.name for entry, one in found.items() if entry not in fields for spell in one.spells}
    for entry in set(fields).intersection(found):  # A format's own list mostly repeats the printed one.
        found[entry] = found[entry]._replace(spells=[one for one in found[entry].spells if one.name not in known])
    if not main or not any(one.spells for one in found.values()):
        return Caster((), {}, [], [], block)
    cantrips = [spell for one in found.values() for spell in one.spells if spell.cantrip]
    for entry in entries:
        if cantrips and _CANTRIP.fullmatch(entry.text.strip()):
            found[entry] = main._replace(spells=cantrips, slots={}, listed=False, rest="")
    casting = {entry: _casting(entry, one, main, block) for entry, one in found.items() if one.spells}
    actions = {name: turn for pair in casting.items() for name, turn in _as_actions(*pair, spellbook).items()}
    statements = [*_slots(list(found.values())), *(s for pair in found.items() for s in _statements(*pair))]
    notes = [note for pair in found.items() for note in _notes(*pair)]
    left = {
        section: [entry for entry in getattr(block, section) if timing.with_usage(entry) not in found]
        for section in ("traits", "actions", "reactions", "unused")
    }
    left["unused"] = [entry for entry in left["unused"] if entry not in fields or not _repeats(entry, known)]
    return Caster(tuple(casting.values()), actions, statements, notes, replace(block, **left))


def in_multiattack(block: Block, castings: tuple[Casting, ...], spellbook: Spellbook | None) -> dict[str, str]:
    """Each spell that Multiattack names and that is cast at will, in the notation."""
    turns = {}
    texts = [entry.text for entry in block.actions if timing.is_multiattack(entry.name)]
    for found in [found for text in texts for found in CASTS.finditer(text)]:
        name = found["spell"].lower()
        for casting in [one for one in castings if AT_WILL in one.spells.get(name, "")][:1]:
            own = re.search(r"level (\d)", casting.spells[name])
            level = found["level"] or (own and own[1])
            turns[name] = spellbook.cast(name, int(level) if level else None, casting) if spellbook else ""
    return turns


def _as_actions(entry: Entry, casting: Casting, spellbook: Spellbook | None) -> dict[str, str]:
    if entry.timing != timing.LEGENDARY_ACTION or not spellbook:
        return {}
    name = printable(entry.name.partition(" (")[0])
    played = [spell for spell in casting.spells if spellbook.cast(spell, None, casting)]
    names = {spell: name if len(played) == 1 else f"{name} ({spell})" for spell in played}
    return {own: casting.as_action(spell) for spell, own in names.items() if own.lower() != spell}


def _printed(entry: Entry) -> Printed | None:
    if timing.is_multiattack(entry.name) or not _MENTION.search(entry.text) or _OWN_EFFECT.search(entry.text):
        return None
    printed = read_casting(entry.text)
    is_named = re.search("(?i)spell|magic|psionic", entry.name)
    return (
        printed
        if printed
        and (is_named or (printed.spells and (entry.timing or printed.ability or "pellcasting" in entry.text)))
        else None
    )


def _repeats(field: Entry, known: set[str]) -> bool:
    """Whether it only names spells that are known, perhaps by their addresses."""
    names = re.split(r"[,;\n]|\s(?=http)", field.text.lower())
    slugs = {re.sub(r"[\W_]", "", name) for name in known}
    return all(re.sub(r"^.*/spells/|\(.*|[\W_]", "", name.strip()) in slugs for name in names if name.strip())


def _casting(entry: Entry, printed: Printed, main: Printed, block: Block) -> Casting:
    """An entry that names no ability casts as the main one does."""
    shared = main if printed.ability in ("", main.ability) else printed
    modifier = block.modifiers.get(shared.ability)
    dc = printed.dc or shared.dc or (None if modifier is None else 8 + block.proficiency + modifier)
    to_hit = shared.to_hit if printed.to_hit is None and dc == shared.dc else printed.to_hit
    return Casting(
        dc=dc,
        to_hit=dc - 8 if to_hit is None and dc else to_hit,
        modifier=modifier,
        # SRD 5.1, Innate Spellcasting: where no level is given, a cantrip goes by the challenge rating.
        caster_level=min(printed.caster_level or shared.caster_level or max(int(block.cr or 0), 1), 20),
        spells={spell.name: ", ".join(_clauses(entry, printed, spell)) for spell in _in_play(printed)},
    )


def _in_play(printed: Printed) -> list[PrintedSpell]:
    return [spell for spell in printed.spells if "included in ac" not in spell.aside.lower()]


def _pool(entry: Entry, printed: Printed) -> str:
    """The name under which several spells share an entry's uses."""
    shared = entry.usage.uses and len(printed.spells) > 1 and entry.timing != timing.LEGENDARY_ACTION
    return f"{timing.label(entry)} uses" if shared else ""


def _clauses(entry: Entry, printed: Printed, spell: PrintedSpell) -> list[str]:
    clauses = list(spell.clauses)
    if pool := _pool(entry, printed):
        clauses.append(f"costs 1 {pool}")
    elif AT_WILL in clauses:
        apart = _APART if entry.usage.recharge and len(printed.spells) > 1 else ""
        clauses += entry.usage._replace(assumed=apart).clauses()
    if any(clause.endswith(" uses") and clause[0].isdigit() for clause in clauses):
        clauses = [clause for clause in clauses if clause != AT_WILL]
    return [*("1 use" if clause == "1 uses" else clause for clause in clauses), *timing.clauses(entry)]


def _slots(lists: list[Printed]) -> Iterator[str]:
    for pact in (False, True):
        if slots := next((one.slots for one in lists if one.slots and one.pact == pact), None):
            counts = "/".join(str(slots.get(level, 0)) for level in range(1, max(slots) + 1))
            yield f"slots {counts} (short rest)" if pact else f"slots {counts}"


def _statements(entry: Entry, printed: Printed) -> Iterator[str]:
    if pool := _pool(entry, printed):
        yield f"pool {entry.usage.uses} {pool}"
    for spell in printed.spells:
        if spell.name == "shield":
            clauses = _clauses(entry, printed, spell)
            price = next((one for one in clauses if re.match(r"costs|\d+ use", one)), "")
            price = price or ("" if AT_WILL in clauses else "costs slot 1")
            yield f"{_SHIELD} ({price})" if price else _SHIELD


def _notes(entry: Entry, printed: Printed) -> Iterator[str]:
    said = [f"{spell.name} ({spell.aside})" for spell in printed.spells if _BEARS.search(spell.aside)]
    said += [part for part in _ROUTINE.sub("", printed.rest).split(". ") if _BEARS.search(part)]
    for wording in said:
        yield account.from_entry(entry.name, unread("It says more of its spells, which is not applied", wording).name)
