"""Finds creatures and their actions by name."""

import re
from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple, TypedDict, Unpack

from msgspec.structs import replace

from hitmath.content.names import Names, choices, distinct, key
from hitmath.content.shelf import BESTIARIES, IMPORTED, Shelf, open_shelf
from hitmath.errors import HitmathError, about, listed, quote
from hitmath.model.attack import Turn
from hitmath.model.character import Character
from hitmath.model.creature import Casting, Creature, Skipped
from hitmath.model.party import Exported, Party
from hitmath.model.words import STANDARD, Vocabulary

__all__ = [
    "BESTIARIES",
    "IMPORTED",
    "Filters",
    "Finder",
    "choose",
    "find",
    "find_action",
    "finder",
    "lookup",
    "passing",
    "saved_party",
    "search",
]

_UNREAD = 'unread "'
_SKIPPED = "skipped"
_REVISED = "srd-5.2"
_LEVELLED = re.compile(r" *[A-Za-z]{4,9} *\d{1,9}(?: *[,/] *[A-Za-z]{4,9} *\d{1,9}){0,11} *")


def lookup(name: str, bestiary: str | None, edition: str | None = None) -> Creature | None:
    """The import, bestiary creature or class of this name, if any. `troll (imported)` and `troll (srd-5.2)` say which.

    `edition` is the bestiary of the rules in use, which a character follows even if another has been asked for.
    """
    bare, shelves = _where(name, bestiary)
    known = Finder(bestiary, edition)
    found = [known.taken(shelf, match) for shelf in shelves for match in shelf.names.match(bare)]
    if len(found) > 1:
        spellings = [f"{creature.name} ({creature.source})" for creature in found]
        raise HitmathError(f"{quote(bare)} names {len(found)} creatures. Write {choices(spellings)}.")
    if found or not _LEVELLED.fullmatch(bare):
        return found[0] if found else None
    from hitmath.content import characters  # A monster's name does not pay for the classes.

    source = edition or bestiary if bare == name else shelves[0].source
    return characters.ready_made(bare, source == _REVISED) if source and source != IMPORTED else None


class Finder(NamedTuple):
    """`lookup` under some rules, and what the readers need to make a creature of a sheet."""

    bestiary: str | None
    edition: str | None = None

    def __call__(self, name: str) -> Creature | None:
        return lookup(name, *self)

    def find(self, name: str, several: bool = False) -> Creature:
        """With `several`, `zombies` will do."""
        plurals = (("s$", ""), ("es$", ""), ("ves$", "f"), ("ies$", "y"), (r"s(?= \d+$)", "")) if several else ()
        found = (self(one) for one in (name, *(re.sub(plural, singular, name) for plural, singular in plurals)))
        return next(filter(None, found), None) or find(name, *self)

    def is_shipped(self, name: str) -> bool:
        return any(open_shelf(source).names.match(name) for source in BESTIARIES)

    @property
    def revised(self) -> bool:
        return (self.edition or self.bestiary or "").lower() == _REVISED

    def taken(self, shelf: Shelf, name: str) -> Creature:
        if name not in shelf.characters:
            return shelf[name]
        return replace(self.make(shelf.characters[name]), source=shelf.source)

    def unplayed(self, creature: Creature) -> list[str]:
        from hitmath.content.monster_spells import unplayed

        return unplayed(creature, self.edition or self.bestiary)

    def cast(self, name: str, level: int | None, casting: Casting) -> str:
        from hitmath.content.monster_spells import at_will

        return at_will(name, level, casting, self.edition or self.bestiary)

    def make(self, sheet: Character) -> Creature:
        from hitmath.content.classes.build import build

        return build(sheet, self.revised)

    def checked(self, sheet: Character | Exported, words: Vocabulary) -> Character:
        from hitmath.content import characters

        return characters.checked(sheet, self.revised, words)


def finder(bestiary: str | None, edition: str | None = None) -> Finder:
    return Finder(bestiary, edition)


def saved_party(name: str) -> Party | None:
    parties = open_shelf(IMPORTED).parties
    return next((Party(name=own, members=members) for own, members in parties.items() if key(own) == key(name)), None)


def find(name: str, bestiary: str | None, edition: str | None = None) -> Creature:
    """Like `lookup`, but a name that is not known is an error, with suggestions."""
    if creature := lookup(name, bestiary, edition):
        return creature
    if party := saved_party(name):
        members = choices(list(map(str, party.members)))
        error = HitmathError(f"{quote(party.name)} is a party, and one creature goes here. Did you mean {members}?")
        error.has_guess = True
        raise error
    from hitmath.content.characters import nearest_classes

    name, shelves = _where(name, bestiary)
    others = Names(open_shelf(IMPORTED).parties).nearest(name)
    others += nearest_classes(name) if bestiary or edition else []
    elsewhere = [f"{match} ({other})" for other in BESTIARIES for match in open_shelf(other).names.match(name)]
    near = [match for shelf in shelves for match in (shelf.names.holding if elsewhere else shelf.names.nearest)(name)]
    near = [match.lower() for match in others + near + elsewhere]
    hint = f"Did you mean {choices(near)}?" if near else "List the known ones with: hitmath creatures"
    unknown = f"No creature is named {quote(name)}."
    plain = "" if near else f"{unknown} Check the spelling, or paste its stat block."
    error = HitmathError(f"{unknown} {hint}", plain=plain)
    error.has_guess = bool(near)
    raise error


def choose(creatures: Sequence[Creature], name: str | None, skipped: Sequence[Skipped] = ()) -> Creature:
    """One creature of a file: the one of this name, or the only one. Those that were skipped count too."""
    stand_ins = [Creature(name=one.name, defenses=one.message, source=_SKIPPED) for one in skipped if one.name]
    if name:
        named = distinct([*creatures, *stand_ins])
        try:
            chosen = named[_one(name, list(named), "creature")]
        except HitmathError as error:
            raise HitmathError(error.message + _not_read([one for one in skipped if not one.name])) from None
        if chosen.source == _SKIPPED:
            raise HitmathError(chosen.defenses)
        return chosen
    names = list(distinct(creatures))
    if (count := len(names) + len(skipped)) > 1:
        raise HitmathError(f"The file holds {count:,} creatures. Name one: {choices(names)}.{_not_read(skipped)}")
    return creatures[0]


def _not_read(skipped: Sequence[Skipped]) -> str:
    return f" {len(skipped):,} cannot be read. {' '.join(one.message for one in skipped[:5])}" if skipped else ""


def find_action(creature: Creature, name: str) -> str:
    """The full name of a creature's action. Any words of its name will do, if no other action has them."""
    if not creature.actions:
        raise HitmathError(f"{creature.name or 'The creature'} has no action that deals damage.")
    holding = [action for action in creature.actions if f" {key(name)}" in f" {key(action)}"]
    holding = (
        holding if key(name) in map(key, holding) else [one for one in holding if _harms(creature, one)] or holding
    )
    holding = _plainest(creature, holding, name)
    action = holding[0] if len(holding) == 1 else _one(name, list(creature.actions), "action")
    if (turn := creature.actions[action]).startswith(_UNREAD):
        why = turn.removeprefix(_UNREAD).removesuffix('"')
        raise HitmathError(f"{creature.name}: {action} could not be read. {why} Write the attack out instead.")
    return action


def _plainest(creature: Creature, actions: list[str], name: str) -> list[str]:
    """`multi` means Multiattack before its other choices, and `breath` the breath before those."""
    if key(name) in map(key, actions):
        return actions
    plain = [one for one in actions if "(" not in one or one.partition(" (")[0] not in creature.actions] or actions
    return [one for one in plain if "legendary action" not in creature.actions[one]] or plain


def _harms(creature: Creature, action: str) -> bool:
    """`breath` means Fire Breath, not Sleep Breath."""
    try:
        return Turn.parse(creature.actions[action]).deals_damage or creature.actions[action].startswith(_UNREAD)
    except HitmathError:
        return True


class Filters(TypedDict, total=False):
    name: str | None
    cr: str | float | None
    type: str | None
    resists: str | None
    immune: str | None
    vulnerable: str | None
    defense: str | None


def search(
    bestiary: str | None, *, imported: bool = False, words: Vocabulary = STANDARD, **wanted: Unpack[Filters]
) -> list[Creature]:
    """The bestiary's creatures that pass every filter. Imports follow if asked for, or if there is no bestiary."""
    from hitmath.content.filters import holding

    shelves = _shelves(bestiary, imported or not bestiary)
    known, is_wanted = Finder(bestiary), holding(str(wanted.get("name") or ""))
    found = [creature for shelf in shelves for creature in shelf.creatures(is_wanted)]
    found += [known.taken(shelf, name) for shelf in shelves for name in shelf.characters if is_wanted(name)]
    return passing(found, words, **wanted)


def passing(creatures: Sequence[Creature], words: Vocabulary, **wanted: Unpack[Filters]) -> list[Creature]:
    """Those that pass every filter."""
    from hitmath.content import filters  # A look-up by name has no use for them.

    makers: dict[str, Callable[[str], Callable[[Creature], bool]]] = {
        "name": filters.named,
        "cr": filters.rated,
        "type": filters.of_type,
        "resists": partial(filters.guarded, "resistance", words=words),
        "immune": partial(filters.guarded, "immunity", words=words),
        "vulnerable": partial(filters.guarded, "vulnerability", words=words),
        "defense": partial(filters.having, words=words),
    }
    if unknown := wanted.keys() - makers.keys():
        raise HitmathError(f"Unknown filter {quote(min(unknown))}. Choose from {listed(makers)}.")
    tests = []
    for name, text in wanted.items():
        with about(name):
            tests += [] if text is None else [makers[name](str(text))]
    return [creature for creature in creatures if all(test(creature) for test in tests)]


def bestiary_named(name: str) -> str:
    """The name in lower case, if there is such a bestiary."""
    if name.lower() not in BESTIARIES:
        raise HitmathError(f"Unknown bestiary {quote(name)}. Choose {listed(BESTIARIES, 'or')}.")
    return name.lower()


def _shelves(bestiary: str | None, imported: bool) -> list[Shelf]:
    shipped = [open_shelf(bestiary_named(bestiary))] if bestiary else []
    return [*shipped, open_shelf(IMPORTED)] if imported else shipped


def _where(name: str, bestiary: str | None) -> tuple[str, list[Shelf]]:
    bare, _, source = name.strip().removesuffix(")").rpartition("(")
    if bare and source.lower() in (*BESTIARIES, IMPORTED):
        return bare.strip(), [open_shelf(source.lower())]
    return name, _shelves(bestiary, imported=True)


def _one(wanted: str, known: Sequence[str], what: str) -> str:
    names = Names(known)
    match names.match(wanted):
        case [only]:
            return only
        case []:
            within = [name for name in known if f" {key(name)} " in f" {key(wanted)} "]
            offered = dict.fromkeys([*within, *names.nearest(wanted), *known])
            raise HitmathError(f"No {what} here is named {quote(wanted)}. Choose {choices(list(offered))}.")
        case several:
            raise HitmathError(f"{quote(wanted)} names more than one {what}. Write {choices(several)}.")
