"""NPCs of Foundry's dnd5e system, from version 1 to 5. Foundry stores little that it can work out."""

from collections.abc import Iterator

from hitmath import limits
from hitmath.errors import HitmathError, LimitError
from hitmath.text.readers import foundry_characters
from hitmath.text.readers.block import Block, note
from hitmath.text.readers.fields import read_fields
from hitmath.text.readers.foundry_actors import FoundryActor
from hitmath.text.readers.foundry_documents import Fields, name_of, system_of, type_of, typed
from hitmath.text.readers.foundry_effects import active_effects, apply_effects, apply_enchantments
from hitmath.text.readers.foundry_items import Item
from hitmath.text.readers.foundry_spells import spell_list
from hitmath.text.readers.values import dig, items, mapping, rating, text_of, whole

_IDLE_STATUSES = ("bloodied", "burrowing", "concentrating", "dead", "flying", "hovering")


def read(record: Fields, place: str) -> Block:
    document = typed(record)
    if not text_of(document.get("name")):
        raise HitmathError("The creature has no name.")
    system = system_of(document)
    owned = [mapping(item, "An item") for item in items(document.get("items"))]
    if len(owned) > limits.ENTRIES:
        raise LimitError(f"It has too many items. The limit is {limits.ENTRIES}.")
    if type_of(document).startswith("character"):
        return foundry_characters.read(document, owned, place)
    attributes = document["system" if document.get("system") else "data"].setdefault("attributes", {})
    if isinstance(attributes, dict):
        attributes["prof"] = _proficiency(system, owned)
    unread = [sentence for item in owned if type_of(item) != "spell" for sentence in apply_enchantments(item)]
    effects = list(active_effects(document, owned))
    unread += [*apply_effects(document, effects), *_statuses(effects)]
    actor = FoundryActor(document, owned, whole(dig(system, "attributes.prof"), "The proficiency bonus") or 0)

    block = read_fields(_plain_fields(actor).items(), place)
    block.modifiers, block.saves = actor.modifiers, actor.saves()
    block.ac, block.initiative = actor.armor_class(), actor.initiative()
    block.lines += [*actor.defenses(), *dict.fromkeys(actor.lines)]
    block.lines += [note("unread", sentence) for sentence in (*unread, *actor.unread())]
    block.unused += actor.unused()
    names = {text_of(item.get("_id")): name_of(item) for item in owned}
    # A legendary action may have the name of the action that it uses, which keeps that name by coming first.
    others = (Item(item, actor, names) for item in owned if type_of(item) != "spell")
    for item in sorted(others, key=lambda item: item.legendary):
        getattr(block, item.section).append(item.entry())
        block.unused += item.unused
    block.unused += spell_list(actor, [item for item in owned if type_of(item) == "spell"])
    block.legendary_uses = whole(dig(system, "resources.legact.max"), "Its legendary actions")
    return block


def _proficiency(system: Fields, owned: list[Fields]) -> int:
    """By its challenge rating, or by its class levels if they are more."""
    levels = [
        whole(system_of(item).get("levels"), "A class's levels") or 0 for item in owned if type_of(item) == "class"
    ]
    return Block(cr=max(rating(dig(system, "details.cr")) or 0, sum(levels))).proficiency


def _plain_fields(actor: FoundryActor) -> dict[str, object]:
    kind, hp = dig(actor.system, "details.type"), dig(actor.system, "attributes.hp")
    named = dig(kind, "custom") if dig(kind, "value") == "custom" else dig(kind, "value")
    most, extra = dig(hp, "max") or dig(hp, "value"), whole(dig(hp, "tempmax"), "The temporary maximum HP")
    return {
        "name": actor.document.get("name"),
        "type": kind if isinstance(kind, str) else named,
        "cr": dig(actor.system, "details.cr"),
        "hp": max((whole(most, "HP") or 0) + extra, 0) if extra else most,
        "threshold": dig(hp, "dt"),
    }


def _statuses(effects: list[Fields]) -> Iterator[str]:
    for effect in effects:
        for status in map(text_of, items(effect.get("statuses") or dig(effect, "flags.core.statusId"))):
            if status not in _IDLE_STATUSES:
                yield f"It has the status {status} in Foundry, which is not applied. Give it as a state"
