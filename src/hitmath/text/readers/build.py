"""Makes a creature of a block, by handing its wording to the one defense parser and the one action parser."""

import re
from collections.abc import Iterable, Iterator

from msgspec.structs import replace

from hitmath import limits
from hitmath.errors import HitmathError, LimitError, NotationError
from hitmath.model.attack import Turn
from hitmath.model.creature import Creature
from hitmath.model.defense import Defense, write_defenses
from hitmath.model.words import Vocabulary
from hitmath.text.notation.defenses import parse_defenses
from hitmath.text.printed.traits import has_magic_weapons, ignored_resistances, translate_trait
from hitmath.text.printed.traits_struck import read_retaliation
from hitmath.text.printed.usage import usage_in_name
from hitmath.text.printed.wording import pattern, without_quotes
from hitmath.text.readers import account, timing
from hitmath.text.readers.actions import read_action, read_actions
from hitmath.text.readers.block import Block, Entry, at, note
from hitmath.text.readers.casting import in_multiattack, read_spells
from hitmath.text.readers.multiattack import Actions
from hitmath.text.readers.spellbook import Spellbook

_ATTACK = pattern(r"(?:melee|ranged)\b[\w~]{0,30}:~?[-+]?~?\d | [-+]\d{1,3}~to~hit\b")


def build(block: Block, words: Vocabulary, spellbook: Spellbook | None = None) -> Creature:
    with at(block.place):
        if block.fault:
            raise HitmathError(block.fault)
        entries = [*block.traits, *block.actions, *block.reactions]
        if len(entries) + len(block.lines) > limits.ENTRIES:
            raise LimitError(f"It has too many traits and actions. The limit is {limits.ENTRIES}.")
        pool = timing.legendary_pool(block)
        casting, spells, resources, on_spells, block = read_spells(_without_preamble(block), spellbook)
        block = _with_strays_as_actions(block)
        actions, situations, notes, block = read_actions(block, words, in_multiattack(block, casting, spellbook))
        statements, others = _traits(block, actions, words)
        statements += situations + resources + pool
        turns = {name: turn for name, turn in actions.items() if isinstance(turn, Turn)}
        own = [note for turn in turns.values() for attack in turn.attacks for note in attack.unread]
        actions |= account.with_attack_notes(turns, others)
        on_hits = account.shown(others, "target")
        statements += [f'unread "{sentence}"' for sentence in on_hits]
        defenses = write_defenses(_merged(_defenses(statements, words)))
        parse_defenses(defenses, words)  # The limits on a target hold for the whole list.
        unread = [one.sentence for one in others + notes if one.sentence not in on_hits]
        creature = Creature(
            name=block.name,
            type=block.type,
            cr=block.cr,
            ac=block.ac,
            hp=block.hp,
            max_hp=block.hp or None,
            touch_ac=block.touch_ac,
            flat_footed_ac=block.flat_footed_ac,
            constitution=block.constitution,
            saves=block.modifiers | block.saves,
            initiative=block.modifiers.get("dex", 0) if block.initiative is None else block.initiative,
            defenses=defenses,
            actions={name: str(turn) for name, turn in (actions | spells).items() if turn},
            unread=tuple(dict.fromkeys([*unread, *own, *on_spells, *block.unread])),
            casting=casting or block.casting,
            source="statblock",
        )
        on_spells = spellbook.unplayed(creature) if spellbook and creature.casting else []
        return replace(creature, unread=(*creature.unread, *on_spells)) if on_spells else creature


def _without_preamble(block: Block) -> Block:
    traits, actions, unused = (
        [entry for entry in entries if not timing.is_preamble(entry)]
        for entries in (block.traits, block.actions, block.unused)
    )
    return replace(block, traits=traits, actions=actions, unused=unused)


def _with_strays_as_actions(block: Block) -> Block:
    """An attack, or damage that recharges, is an action under any heading or none."""
    strays = [one for one in (*block.traits, *block.unused) if one.name and _is_action(one)]
    traits, unused = ([one for one in entries if one not in strays] for entries in (block.traits, block.unused))
    return replace(block, traits=traits, unused=unused, actions=[*block.actions, *strays])


def _is_action(entry: Entry) -> bool:
    recharges = usage_in_name(entry.name).recharge and re.search(r"DC ?\d.*\dd\d", entry.text[:1000])
    return bool(_ATTACK.match(entry.text) or recharges or timing.is_multiattack(entry.name))


def _traits(block: Block, actions: Actions, words: Vocabulary) -> tuple[list[str], list[account.Remark]]:
    """The statements of its defenses, and notes on what its traits, reactions and unused text print besides."""
    statements, notes = list(block.lines), []
    turns = {name: turn for name, turn in actions.items() if isinstance(turn, Turn)}
    for kind, entries in (("trait", block.traits), ("action", block.actions), ("reaction", block.reactions)):
        for entry in entries:
            if kind == "trait":
                retaliation, rest = read_retaliation(" ".join(entry.text.split()), words)
                statements += retaliation
                if retaliation and not rest:
                    continue
                entry = entry._replace(text=rest)
            read = translate_trait(entry.name, entry.text, block.name, kind, words)
            statements += read
            if kind == "trait" or (kind == "reaction" and not read_action(" ".join(entry.text.split()), words)):
                marks = ["magic"] if has_magic_weapons(entry.text or entry.name) else []
                marks += [f"ignore resistance {name}" for name in ignored_resistances(entry.text, words)]
                notes += account.of_trait(entry, without_quotes("; ".join(read + marks)), turns)
    for line in block.lines:
        notes += account.of_line(line, write_defenses(_defenses([line], words)))
    return statements, notes + [note for entry in block.unused for note in account.of_unused(entry, turns, words)]


def _defenses(statements: list[str], words: Vocabulary) -> Iterator[Defense]:
    for statement in statements:
        try:
            yield from parse_defenses(statement, words)
        except NotationError:
            yield from parse_defenses(note("unread", statement), words)


def _merged(defenses: Iterable[Defense]) -> Iterable[Defense]:
    """Joins those that differ only in what they name, so that every format gives the same text."""
    merged: dict[object, Defense] = {}
    for new in defenses:
        joinable = new.kind in ("immunity", "resistance", "vulnerability") and new.amount is None
        key = (replace(new, covers=(), conditions=()), not new.covers) if joinable else new
        old = merged.get(key, new)
        merged[key] = replace(
            new,
            covers=tuple(dict.fromkeys(old.covers + new.covers)),
            conditions=tuple(dict.fromkeys(old.conditions + new.conditions)),
        )
    return merged.values()
