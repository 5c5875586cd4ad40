"""Characters and parties: their sheets, importing them, and finding names as they are typed."""

from collections.abc import Sequence
from typing import Literal

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from hitmath import limits
from hitmath.content import catalog, characters, imports, parties
from hitmath.content.classes import toml_text
from hitmath.content.classes.hero import Hero
from hitmath.content.classes.tables import CLASSES, HIGHEST_LEVEL
from hitmath.content.names import key
from hitmath.content.shelf import IMPORTED, open_shelf
from hitmath.errors import HitmathError, NotationError, quote
from hitmath.inputs import RulesLike, ruleset
from hitmath.inputs.actions import action_turn
from hitmath.inputs.casting import check_own_clauses
from hitmath.model.character import Character
from hitmath.model.creature import Creature, Skipped
from hitmath.model.party import Party
from hitmath.rules.editions import Ruleset
from hitmath.text.readers import Importable, is_statblock, read_entries


class SheetAnswer(Struct):
    """A character's sheet, as fields and as a file to edit, and the creature that it makes."""

    sheet: Character
    toml: str
    creature: Creature


class ImportAnswer(Struct):
    """The names of what was kept or forgotten."""

    imported: list[str] = []
    replaced: list[str] = []
    removed: list[str] = []
    skipped: list[Skipped] = []


class PartyView(Struct):
    name: str
    members: list[str]
    """As they are saved, and as `import` takes them."""
    creatures: list[Creature]
    error: str = ""
    """Why it has no creatures under these rules."""


class PartiesAnswer(Struct):
    """The saved parties."""

    parties: list[PartyView]


class Name(Struct):
    name: str
    kind: Literal["party", "character", "class", "creature"]


class NamesAnswer(Struct):
    """The names found, up to the limit, and how many there are in all."""

    count: int
    names: list[Name]


def finder_for(rules: Ruleset, bestiary: str | None) -> catalog.Finder:
    return catalog.finder(catalog.bestiary_named(bestiary) if bestiary else rules.bestiary, rules.bestiary)


def side(text: str, *, rules: RulesLike = None, bestiary: str | None = None) -> list[Creature]:
    """The creatures that a saved party's name, or `[COUNT] NAME`, stands for. Several of a kind are numbered.

    >>> [one.name for one in side("2 ogres")]
    ['Ogre 1', 'Ogre 2']
    """
    return parties.side(text, finder_for(ruleset(rules), bestiary))


def sheet(given: str | bytes | Character, rules: Ruleset, bestiary: str | None) -> SheetAnswer:
    """Of a class and a level, a saved character's name, a file's content, or fields."""
    known = finder_for(rules, bestiary)
    if isinstance(given, Character):
        found = _playable(given, rules, known)
    elif isinstance(given, bytes) or is_statblock(given):
        first, *others = read_entries(given, rules.words, known=known)
        if others or not isinstance(first, Character):
            raise HitmathError("A sheet is made of a file that holds one player character.")
        found = first
    elif (creature := known.find(given)).source == IMPORTED and creature.name in open_shelf(IMPORTED).characters:
        found = open_shelf(IMPORTED).characters[creature.name]
    elif creature.level is not None:
        return _filled_in(Character(classes=creature.name.lower()), known)
    else:
        raise HitmathError(f'{quote(given)} is a monster, which has no sheet. Give a class, such as "fighter 5".')
    if found == Character(name=found.name, classes=found.classes):
        return _filled_in(found, known)
    return SheetAnswer(found, _toml(found), known.make(found))


def _toml(sheet: Character) -> str:
    """TOML escapes only the first 32 control characters, and a terminal obeys others too."""
    text = msgspec.toml.encode(sheet).decode()
    return text.translate({code: f"\\u{code:04x}" for code in range(0x80, 0xA0)})


def _filled_in(bare: Character, known: catalog.Finder) -> SheetAnswer:
    """With the choices of its class written out."""
    creature = known.make(bare)
    toml = toml_text.write(Hero(bare, known.revised), creature)
    return SheetAnswer(replace(msgspec.toml.decode(toml, type=Character), name=bare.name), toml, creature)


def keep(entries: Sequence[Importable], rules: Ruleset, bestiary: str | None) -> tuple[list[str], list[str]]:
    """Import these, or none of them. Returns their names, and those that replaced an earlier import."""
    known = finder_for(rules, bestiary)

    def fit(entry: Importable) -> Importable:
        if isinstance(entry, Party):
            members = (one if isinstance(one, str) else _playable(one, rules, known) for one in entry.members)
            return Party(name=entry.name.strip(), members=tuple(members))
        return _playable(entry, rules, known) if isinstance(entry, Character) else entry

    return imports.add(list(map(fit, entries)), known)


def _playable(given: Character, rules: Ruleset, known: catalog.Finder) -> Character:
    """Every action and spell is read now, so that a mistake does not wait for a fight."""
    try:
        checked = known.checked(given, rules.words)
        creature = known.make(checked)
        for name in creature.actions:
            action_turn(creature, name, (), rules)
        check_own_clauses(creature, rules)
    except HitmathError as error:
        place = f" In: {quote(error.text[error.start :])}" if isinstance(error, NotationError) else ""
        raise HitmathError(f"{given.name[: limits.NAME] or 'The sheet'}: {error.message}{place}") from None
    return checked


def imported(
    text: str | bytes | None,
    sheets: Sequence[Character],
    party: Party | None,
    remove: Sequence[str],
    rules: Ruleset,
    bestiary: str | None,
) -> ImportAnswer:
    if bool(remove) == (text is not None or bool(sheets or party)):
        raise HitmathError("Give text, sheets or a party to import, or else names to remove.")
    if remove:
        return ImportAnswer(removed=imports.remove(remove))
    known, answer = finder_for(rules, bestiary), ImportAnswer()
    entries = [] if text is None else read_entries(text, rules.words, skip=answer.skipped.append, known=known)
    entries += [*sheets, *([party] if party else [])]
    answer.imported, answer.replaced = keep(entries, rules, bestiary)
    return answer


def parties_with(names: Sequence[str]) -> list[str]:
    """The saved parties that have any of these as a member."""
    wanted = set(map(key, names))
    return [
        party.name
        for party in map(parties.find, open_shelf(IMPORTED).parties if wanted else ())
        if any(key(parties.read_member(str(one)).name) in wanted for one in party.members)
    ]


def party_views(name: str | None, rules: Ruleset, bestiary: str | None) -> list[PartyView]:
    views = []
    for party in map(parties.find, open_shelf(IMPORTED).parties if name is None else [name]):
        view = PartyView(party.name, list(map(str, party.members)), [])
        try:
            view.creatures = parties.side(party.name, finder_for(rules, bestiary))
        except HitmathError as error:
            view.error = error.message
        views.append(view)
    return views


def names(typed: str, rules: Ruleset, bestiary: str | None) -> list[Name]:
    """Those that start with what was typed, and then those with a later word that does. The user's own come first."""
    known, own, start = finder_for(rules, bestiary), open_shelf(IMPORTED), key(typed) if typed.strip() else ""
    found = [Name(name, "party") for name in own.parties]
    found += [Name(name, "character" if name in own.characters else "creature") for name in own.names]
    if known.bestiary:
        levels = range(1, HIGHEST_LEVEL + 1) if characters.is_class(start.partition(" ")[0]) else [1]
        found += [Name(f"{name} {level}", "class") for name in CLASSES for level in levels]
        found += [Name(name, "creature") for name in open_shelf(known.bestiary).names]
    found = [one for one in found if f" {start}" in f" {key(one.name)}"]
    return sorted(found, key=lambda one: not key(one.name).startswith(start))
