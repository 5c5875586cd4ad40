"""Fifth edition defense lines: `Damage Resistances cold; bludgeoning from nonmagical attacks`."""

import re
from collections.abc import Iterator
from itertools import takewhile

from msgspec.structs import replace

from hitmath.errors import listed
from hitmath.model.defense import Defense
from hitmath.model.words import CONDITIONS, PHYSICAL, Vocabulary
from hitmath.printed.wording import assumed, pattern, split_outside, unread

_NAME = r"(?:resistances?|immunit(?:y|ies)|vulnerabilit(?:y|ies)|resistant|immune|vulnerable)"
_FULL_HEADING = rf"(?:damage|condition)~(?:{_NAME}|threshold)"
_HEADING = pattern(rf"\b(?:(?P<full>{_FULL_HEADING})|{_NAME})\b(?:~?(?P<colon>:))?~?")
# 3.5 and Pathfinder use some of the headings too, and a bare singular is hitmath's own notation.
_OWN_START = pattern(rf"(?:{_FULL_HEADING}|resistances|immunities|vulnerabilities|resistant)\b(?!,)|{_NAME}~?:")
_SHARED_START = pattern(r"(?:immune|vulnerable|(?:resistance|immunity|vulnerability)~to)\b")
_OWN_WORDS = pattern(r"non-?magic|\b(?:poisoned|charmed|resilience|resistant|condition)\b|^resistance\D*$")
_KINDS = {"resist": "resistance", "immun": "immunity", "vulnerab": "vulnerability", "threshold": "threshold"}
_NOTHING = ("", "-", "--", "none", "false", "null", "n/a")
_TOKEN = re.compile(r"\([^()]*\)|[\w']+|\S")
_RESPELLINGS = {
    r"\bb/p/s\b": "bludgeoning, piercing, slashing",
    r"\bnon?[- ]?magic(?:al)?\b": "nonmagical",
    r"\bnon[- ]?(?=silver|adamantine|cold)": "not ",
    r"\bw/|&": lambda found: " and " if found[0] == "&" else "with ",
}
_JOINTS = (",", "and", "or", "/", "|")
_SOURCES = {"attack": "attack", "weapon": "weapon", "spell": "spell", "source": ""}
_NEGATIONS = ("not", "aren't", "isn't", "except")
_SWEEPING = ("all", "any", "except", "but", "not", "one", "either", "if", "while", "when", "unless")
_FILLERS = ("that", "are", "is", "made", "with", "of", "from", "by", "wielded", "creatures", "damage", "a")
_SITUATION = pattern(r"(?:only~)? (?:(?:while|when|if)~(?:in~)?|in~) (?:its~|an?~|the~)? ([a-z]+(?:~[a-z]+){0,5})")
_SOURCE = pattern(r"(?:from|with)~([a-z][a-z'~]{0,40})")
_CONDITION_SPELLINGS = {name: name for name in CONDITIONS} | {"exhausted": "exhaustion", "diseased": "disease"}

# Black Flag lines name a trait. These are the parts that every printing of it agrees on; the others are unread.
_TRAITS = {
    **{f"{kind} Resilience": {"resistance": ""} for kind in ("Aberrant", "Fey", "Monstrosity", "Plant")},
    "Giant Attributes": {"resistance": "", "vulnerability": ""},
    "Construct Resilience": {"immunity": "poison psychic exhaustion charmed frightened paralyzed petrified poisoned"},
    "Demonic Resilience": {"immunity": "poison poisoned"},
    "Devilish Resilience": {"immunity": "fire poison poisoned"},
    "Angelic Resilience": {"immunity": "exhaustion charmed frightened"},
    "Elemental Resilience": {"immunity": "poison exhaustion paralyzed petrified poisoned unconscious"},
    "Ooze Resilience": {"resistance": "", "immunity": "exhaustion blinded charmed deafened frightened prone"},
    "Undead Resilience": {"immunity": "poison exhaustion poisoned"},
    "Vampiric Resilience": {"immunity": "exhaustion"},
}
_TRAIT_NAMES = {name.lower(): name for name in _TRAITS}


def is_line(line: str) -> bool:
    return bool(_OWN_START.match(line) or (_SHARED_START.match(line) and _OWN_WORDS.search(line)))


def read(line: str, words: Vocabulary) -> Iterator[Defense]:
    """The defenses under each of the line's headings."""
    headings = [found for found in _HEADING.finditer(line) if _is_heading(found, words)]
    ends = [found.start() for found in headings[1:]] + [len(line)]
    for heading, end in zip(headings, ends, strict=True):
        yield from _read_list(heading[0].strip(": "), line[heading.end() : end], words)


def _is_heading(found: re.Match[str], words: Vocabulary) -> bool:
    """Not the `immune` of a sentence."""
    if found["full"] or found["colon"] or not found.start():
        return True
    following = re.split(r"[ ,;.]", found.string[found.end() : found.end() + 30].lower())[0]
    opens = found.string.endswith((";", "; "), 0, found.start()) or found[0][0].isupper()
    return following in words.types or following in CONDITIONS or (opens and following[:1] not in tuple("(0123456789"))


def _read_list(heading: str, body: str, words: Vocabulary) -> Iterator[Defense]:
    kind = next(kind for stem, kind in _KINDS.items() if stem in heading.lower())
    for group in split_outside(body, ";"):
        group = group.strip(" .,|")
        if group.lower() in _NOTHING:
            continue
        if kind != "threshold":
            yield from _Group(heading, kind, group, words).read()
        elif group.isdecimal() and group.isascii():
            yield Defense(kind, amount=int(group[:12]))
        else:
            yield unread(f"{heading} {group}")


class _Group:
    """The words between two semicolons: lists of names, each of which may close with a qualifier."""

    def __init__(self, heading: str, kind: str, text: str, words: Vocabulary) -> None:
        for printed, respelt in _RESPELLINGS.items():
            text = re.sub(printed, respelt, text, flags=re.IGNORECASE)
        self.heading, self.kind, self.text, self.words = heading, kind, text, words
        found = list(_TOKEN.finditer(text))
        self.tokens = [token[0].lower() for token in found] + ["", ""]
        self.places = [token.start() for token in found] + [len(text)]
        self.at = 0

    @property
    def token(self) -> str:
        return self.tokens[self.at]

    def take(self, known: dict[str, str]) -> str:
        """The one name of the word or two that come next, if they are known."""
        for length in (2, 1):
            if (phrase := " ".join(self.tokens[self.at : self.at + length])) in known:
                self.at += length
                return known[phrase]
        return ""

    def skip(self, *tokens: str) -> bool:
        start = self.at
        while self.token in tokens:
            self.at += 1
        return self.at > start

    def read(self) -> Iterator[Defense]:
        self.skip("to")
        while self.skip(*_JOINTS) or self.token:
            if (trait := self.take(_TRAIT_NAMES)) and (known := _TRAITS[trait].get(self.kind)) is not None:
                yield from self.usable(replace(self.bare(known.split()), source=trait))
            elif trait:
                yield unread(f"{self.heading} {trait}")
            elif self.token:
                yield from self.entry()

    def entry(self) -> Iterator[Defense]:
        start = self.at
        prefix = self.take({"nonmagical": "nonmagical", "magical": "magic"})
        names, places = self.names()
        bound = 0 if prefix else self.binding(names, places)
        end = self.at
        qualified = self.qualified(names[bound:], prefix)
        if qualified and self.at == end and not prefix:
            yield from self.usable(self.bare(names))
            return
        yield from self.usable(self.bare(names[:bound]))
        if qualified:
            yield from self.usable(qualified)
            if left := [name for name in names[:bound] if name in PHYSICAL]:
                yield assumed(f"The qualifier is for {listed(names[bound:])} only, not for {listed(left)}.")
        else:
            yield self.give_up(places[bound] if bound else start, end)

    def names(self) -> tuple[list[str], list[int]]:
        """Types and conditions, and the place of each."""
        names, places, end = [], [], self.at
        while self.tokens[self.at + 1] != "iron":
            place = self.at
            if not (
                name := self.take(self.words.types) or self.take(_CONDITION_SPELLINGS) or self.take({"all": "all"})
            ):
                break
            names.append(name)
            places.append(place)
            self.skip("damage", "condition", "conditions")
            end = self.at
            self.skip(*_JOINTS)
        self.at = end
        return names, places

    def binding(self, names: list[str], places: list[int]) -> int:
        """Where a qualifier's reach starts: the closing physical run, a list closed by `and`, or the last name."""
        if run := len(list(takewhile(PHYSICAL.__contains__, reversed(names)))):
            return len(names) - run
        return len(names) - 1 if names and self.tokens[places[-1] - 1] not in ("and", "or") else 0

    def bare(self, names: list[str]) -> Defense:
        conditions = tuple(name for name in names if name in CONDITIONS)
        return Defense(self.kind, covers=tuple(name for name in names if name not in CONDITIONS), conditions=conditions)

    def usable(self, defense: Defense) -> Iterator[Defense]:
        """Resistance to a condition is advantage on saves against it, which changes no damage."""
        if self.kind != "immunity":
            defense = replace(defense, conditions=())
        if defense.covers or defense.conditions:
            yield defense

    def qualified(self, names: list[str], prefix: str) -> Defense | None:
        """The names with what follows them, or None if that is not understood."""
        defense: Defense | None = self.bare(names)
        if not names:
            self.skip("damage")
        if self.skip("from") or not names or (prefix and self.token.removesuffix("s") in _SOURCES):
            defense = self.source(self.bare(names), prefix)
        elif prefix == "nonmagical":
            defense = replace(self.bare(names), overcome=(("magic",),))
        elif prefix:
            defense = replace(self.bare(names), needs=frozenset((prefix,)))
        defense = defense and self.circumstance(defense)
        return defense if self.token in ("", *_JOINTS) or self.at_name() else None

    def at_name(self) -> bool:
        return self.token in self.words.types or self.token in CONDITIONS or self.token == "nonmagical"

    def source(self, defense: Defense, prefix: str) -> Defense | None:
        """`nonmagical attacks that aren't silvered`: what the damage must come from, and what gets through."""
        tags, sources, negated = {prefix} - {""}, set(), False
        through: list[str] = []
        while True:
            mark = self.at
            joined = self.skip(*_JOINTS)
            if joined and sources and self.token == "nonmagical":
                self.at = mark
                break
            if (source := self.token.removesuffix("s")) in _SOURCES:
                if joined and sources:
                    return None
                sources |= set() if negated and sources else {_SOURCES[source]}
                self.at += 1
            elif tag := self.take(self.words.tags):
                if negated:
                    through.append(tag)
                elif joined and (tags or sources) - {"nonmagical"}:
                    return None
                else:
                    tags.add(tag)
            elif self.skip(*_NEGATIONS):
                negated = True
            elif joined or not self.skip(*_FILLERS):
                self.at = mark
                break
        if not sources or (negated and not through) or defense.conditions:
            return None
        return _from(defense, tags, sources - {""}, through)

    def circumstance(self, defense: Defense) -> Defense | None:
        """`(from stoneskin)`, `(in day form)` or `while in dim light`."""
        if self.token[:1] == "(":
            remark, end = self.token[1:-1].strip(), self.at + 1
        elif self.token in ("while", "when", "if", "in", "only"):
            end = self.next_comma(self.at)
            remark = " ".join(self.tokens[self.at : end])
        else:
            return defense
        self.at = end
        if found := _SOURCE.fullmatch(remark):
            return None if re.search("attack|weapon|magical|spells", remark) else replace(defense, source=found[1])
        if found := _SITUATION.fullmatch(remark):
            states = tuple(state.removeprefix("in ") for state in found[1].split(" or "))
            if not {"and", "or", "unless", "in", "not"} & set(" ".join(states).split()):
                return replace(defense, only_if=states)
        return None

    def next_comma(self, start: int) -> int:
        while self.tokens[start] not in (",", ""):
            start += 1
        return start

    def give_up(self, start: int, stuck: int) -> Defense:
        """Leave an item unread. If it is more than a name, what follows may depend on it, and is left too."""
        self.at = self.next_comma(stuck)
        item = self.tokens[start : self.at]
        if len(item) > 3 or any(token in self.words.types or token in _SWEEPING for token in item):
            self.at = len(self.places) - 1
        return unread(f"{self.heading} {self.text[self.places[start] : self.places[self.at]]}")


def _from(defense: Defense, tags: set[str], sources: set[str], through: list[str]) -> Defense:
    """The defense, limited to those sources. With no types named, a source stands for the damage that it deals."""
    nonmagical, needs = "nonmagical" in tags, tags - {"nonmagical"}
    covers, sources = defense.covers, sources - {"attack"} or sources
    if not covers and sources == {"spell"}:
        covers = ("spells",)
    elif not covers and sources == {"weapon"} and "ranged" not in needs:
        covers = ("weapons",)
    else:
        # Errata replaced "from nonmagical weapons" by "from nonmagical attacks".
        needs |= {"attack"} if nonmagical and sources == {"weapon"} else sources
    overcome = tuple((tag,) for tag in dict.fromkeys(["magic"] * nonmagical + through))
    return replace(defense, covers=covers or ("all",), needs=frozenset(needs), overcome=overcome)
