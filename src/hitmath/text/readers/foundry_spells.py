"""Writes the spells that a Foundry actor owns as a stat block would list them."""

from hitmath.text.readers.block import ABILITIES, Entry
from hitmath.text.readers.foundry_actors import FoundryActor
from hitmath.text.readers.foundry_documents import Fields, name_of, system_of
from hitmath.text.readers.usage_fields import foundry_usage
from hitmath.text.readers.values import dig, text_of


def spell_list(actor: FoundryActor, spells: list[Fields]) -> list[Entry]:
    lists: dict[str, list[str]] = {}
    for spell in spells:
        lists.setdefault(_heading(actor, system_of(spell)), []).append(name_of(spell))
    ability = actor.text("attributes.spellcasting")
    level = (actor.text("attributes.spell.level") or actor.text("details.spellLevel")).lstrip("0")
    lines = [f"It is a level {level} spellcaster."] if level else []
    if ability in actor.modifiers:
        lines.append(f"Its ability is {ABILITIES[ability]} (spell save DC {actor.data[f'abilities.{ability}.dc']}).")
    lines += [f"{heading}: {', '.join(names)}" for heading, names in lists.items()]
    return [Entry("Spells", "\n".join(lines))] if spells else []


def _heading(actor: FoundryActor, spell: Fields) -> str:
    level, method = text_of(spell.get("level")), text_of(spell.get("method") or dig(spell, "preparation.mode"))
    if uses := foundry_usage(spell).uses:
        return f"{uses}/day"
    if level in ("", "0"):
        return "Cantrips"
    if method in ("atwill", "innate"):
        return "At will"
    pool = "pact" if method == "pact" else f"spell{level}"
    slots = next(filter(None, (actor.text(f"spells.{pool}.{key}") for key in ("override", "max", "value"))), "0")
    return f"Level {level} ({slots} slots)"
