"""Accounts for a block, whatever its format: what an entry prints is in a value, or in a note for those it bears on.

Whether there is a note is settled by comparing figures. Wording only settles which answers show it.
"""

import re
from collections.abc import Iterable, Mapping
from typing import Literal, NamedTuple

from msgspec.structs import replace

from hitmath import limits
from hitmath.errors import listed
from hitmath.model.attack import Attack, Turn
from hitmath.model.words import Vocabulary
from hitmath.text.printed.figures import Figure, changes_no_hit, find_figures, missing, wording_at
from hitmath.text.printed.prose.durations import NAME
from hitmath.text.printed.traits_unread import SELF, bears_on_damage
from hitmath.text.printed.wording import excerpt, pattern, split_outside, unread, without_quotes
from hitmath.text.readers.block import Entry

Audience = Literal["target", "attacker", "action", "creature"]
"""Hits on the creature, its attack rolls, the entry's own action, or only `creature`, which shows every note."""

_MOST_SHOWN = 6
_MORE = "Its stat block has more that is not applied. The creature command shows it all."
_LONGEST_NAME = 60
_LOOK_BACK = 600

_TOPIC = pattern(rf"""
    \b(?: damage | attacks? | spell\w* | casts? | hit~points? | critical | saving~throws? | sneak | rend | bleed
        | (?:can't|cause~it~to)~be~{NAME} | reaction~on~every~turn | animates | summons | rises~as | drops~that~creature
    )\b""")
_WHEN_HIT = pattern(rf"""
    \b(?: (?:that|who|which|or)~(?:hits?|strikes?|damages|attacks|touches)
        | (?:when|whenever|if|time)~an?y?~(?:creature|attacker|enemy|opponent)~(?:(?!and~)\w+~){{0,6}}?(?:hits|damages)
        | (?:creatures?|anyone|opponents?)~(?:hitting|striking|attacking)
    )~(?:it|him|her|the|an?)\b(?!~(?:target|creature))
    | \b(?:when|whenever|if|after|trigger:)~{SELF}~(?:is~(?:hit|struck|damaged)|takes~[^.]{{0,30}}damage)
    | \b(?:attack~rolls?|attacks)~(?:made~)?against~(?:it|him|her)\b | \bwould~hit~(?:it|him|her)\b
    | \bto~(?:its|his|her|their)~ac\b | \bdealing~damage~to~(?:it|the)\b | \b(?:ferocity|miss~chance)\b""")
_WHEN_KILLED = pattern(rf"""
    \bwhen(?:ever)?~(?:{SELF}~(?:dies|drops~to~0|is~(?:killed|slain|destroyed|reduced~to~0))|killed|slain|it~dies)
    | \bdeath~(?:burst|throes)\b""")
_WHEN_ATTACKING = pattern(r"""
    advantage~on~(?: (?:\w+~){0,4}attack~rolls?\b(?!~against~(?:it|him|her)\b) | d20~tests )
    | \b(?=\w)(?: (?:extra|additional|bonus)\b[^.]{0,40}\bdamage | (?:double|triple|maximum)~damage
        | damage~(?:rolls?|dice)\b | hits~(?:it~|an?~\w+~|the~\w+~)?with\b
        | (?:when|whenever|if)~(?:it|he|she|(?:the|an?)~[\w~'-]{1,30})~hits\b
        | (?:bonus|penalty)~(?:to|on)~attack | scores?~a~critical | is~a~critical~hit
        | (?:its|his|her|their|\w++'s)~(?:\w++~){0,2}attacks~(?:deal|ignore)
        | (?:sneak~attack|rend|rake|constrict|bleed|smite|powerful~charge|pounce|energy~drain)\b )""")
_WITHOUT_FIGURES: tuple[tuple[Audience, re.Pattern[str]], ...] = (
    ("target", _WHEN_HIT),
    ("creature", pattern(r"damage~to~objects")),
    ("attacker", _WHEN_ATTACKING),
    ("creature", _TOPIC),
)
_INCLUDED = pattern(r"\b(?:already~included|included~(?:in|below|above))\b")
_DEFENSE_LABEL = pattern(r"""
    resist | immun | vulner | weak | absor[bp] | regen | threshold | hardness | defen[sc] | fast.?heal | reduction
    | \b(?:dr|sr|imm|res|vuln?|wri)\b""")
_RULE_LABEL = pattern(r"attack|action|special|spell|abilit|aura|damage")
_HIT_DICE = pattern(r"hd | (?:hit~?(?:dice|die|points?)|hp)(?:~?(?:roll|formula|dice|text|notes))?")
_BLANK = ("", "-", "--", "—", "0", "no", "none", "false", "null", "n/a", "[]", "{}")


class Remark(NamedTuple):
    sentence: str
    audience: Audience
    entry: Entry


def of_trait(entry: Entry, values: str, actions: Mapping[str, Turn]) -> list[Remark]:
    """For a trait, a reaction or any other entry that is not an attack. `values` is what it was read as."""
    text = _text(entry)
    if included := _INCLUDED.search(text):
        values = " ".join([values, *map(str, actions.values())])
    lost = _lost(text, values)
    if 'unread "' in values:  # That note is already about its defenses.
        lost = [figure for figure in lost if figure.kind != "word"]
    if lost:
        usual: Audience = "attacker" if _concerned(entry, actions) else "creature"
        sorted_out = [(figure, _audience(entry.name, text, figure) or usual) for figure in lost[: limits.PARTS]]
        return _notes(entry, sorted_out + [(figure, usual) for figure in lost[limits.PARTS :]])
    if values or included:
        return []
    for audience, wording in _WITHOUT_FIGURES:
        if found := wording.search(text):
            return [_note(entry, [], found.start(), audience)]
    return []


def of_action(entry: Entry, turn: Turn | str | None) -> list[Remark]:
    """What the action's own notes do not name. Who is immune tomorrow changes no single hit."""
    text = _text(entry)
    lost = _lost(text, without_quotes(str(turn or "")))
    if not isinstance(turn, Turn):
        found = None if turn or lost else _TOPIC.search(text)
        return (
            [_note(entry, [], found.start(), "creature")] if found else _notes(entry, [(f, "creature") for f in lost])
        )
    return _notes(
        entry, [(one, "creature" if one.kind == "word" or changes_no_hit(text, one) else "action") for one in lost]
    )


def _lost(text: str, values: str) -> list[Figure]:
    """The DC of an ability check, such as an escape, is no loss."""
    return [figure for figure in missing(text, values) if figure.kind != "dc" or not changes_no_hit(text, figure)]


def of_line(line: str, values: str) -> list[Remark]:
    """A line's own reader answers for its words, since it passes over qualities that are no defense."""
    pieces = split_outside(line, "[,;]") if re.search(r"d\d|DC", line) else []
    lost = [piece for piece in pieces if any(figure.kind in ("dc", "dice") for figure in missing(piece, values))]
    return [note for piece in lost for note in of_trait(Entry("", piece), "", {})]


def of_unused(entry: Entry, actions: Mapping[str, Turn], words: Vocabulary) -> list[Remark]:
    """A field or a column is a defense by its label alone: `DR`, `Imm`, `Fire`."""
    if entry.text.strip().lower() in _BLANK and entry.text:
        return []
    label = re.sub(r"[\W_]+", " ", entry.name).strip().lower()
    if _DEFENSE_LABEL.search(label) or label.removesuffix(" damage") in words.types:
        return [_note(entry, [], 0, "target")]
    if _HIT_DICE.fullmatch(label):
        return []
    notes = of_trait(entry, "", actions)
    if re.search(r"spells|spell.?like|tactics|(?:before|during).?combat|statistics|gear", label):  # They take a choice.
        notes = [note._replace(audience="creature") for note in notes]
    # Lore speaks of attacks and spells too, so without a figure it takes a label to make that a rule.
    is_rule = _RULE_LABEL.search(label) or find_figures(_text(entry))
    notes = [note for note in notes if is_rule or note.audience != "creature"]
    return [_note(entry, [], 0, "target")] if not notes and bears_on_damage(entry.text, "trait", False) else notes


def _text(entry: Entry) -> str:
    """A bare name may hold figures, as in `Rend (2 claws, 1d6+7)`. So may an aside after any name."""
    name, text = (" ".join(part.replace("’", "'").split()) for part in (entry.name, entry.text))
    return f"{name}. {text}" if text != name and text and re.search(r"\dd\d|DC", name) else text or name


def _audience(name: str, text: str, figure: Figure) -> Audience | None:
    """Whom the wording around a figure points to, if anyone."""
    own = wording_at(text, figure.place)
    if figure.kind == "word":
        return "target" if len(text) < _LONGEST_NAME or bears_on_damage(own.lower(), "trait", False) else "creature"
    if changes_no_hit(text, figure):
        return "creature"
    # A sentence often hangs on those before it: "When it dies, it explodes. Each creature takes..."
    for wording in (own, f"{name[:_LONGEST_NAME]}. {text[max(0, figure.place - _LOOK_BACK) : figure.place]}"):
        if _WHEN_HIT.search(wording) or _WHEN_KILLED.search(wording):
            return "target"
        if _WHEN_ATTACKING.search(wording):
            return "attacker"
    return None


def _notes(entry: Entry, lost: list[tuple[Figure, Audience]]) -> list[Remark]:
    """One for each audience."""
    groups: dict[Audience, list[Figure]] = {}
    for figure, audience in lost:
        groups.setdefault(audience, []).append(figure)
    return [_note(entry, figures, _first(figures), audience) for audience, figures in groups.items()]


def _first(figures: list[Figure]) -> int:
    return min(figures, key=lambda figure: figure.kind == "word").place


def _note(entry: Entry, figures: list[Figure], place: int, audience: Audience) -> Remark:
    named = list(dict.fromkeys(figure.printed for figure in figures))
    what = f"Not applied ({listed(named)})" if named else "Not applied"
    return Remark(from_entry(entry.name, unread(what, wording_at(_text(entry), place)).name), audience, entry)


def from_entry(name: str, sentence: str) -> str:
    label = excerpt(name.partition("(")[0][:_LONGEST_NAME])
    return f"{label}: {sentence}" if label else sentence


def shown(notes: Iterable[Remark], audience: Audience) -> list[str]:
    """An answer has room for only so many."""
    sentences = list(dict.fromkeys(note.sentence for note in notes if note.audience == audience))
    return sentences if len(sentences) <= _MOST_SHOWN else [*sentences[: _MOST_SHOWN - 1], _MORE]


def with_attack_notes(actions: Mapping[str, Turn], notes: list[Remark]) -> dict[str, Turn]:
    """A trait that names some attacks, as Charge does, bears on the turns that hold those. Any other bears on all."""
    about = [(note, _concerned(note.entry, actions)) for note in notes if note.audience == "attacker"]
    noted = dict(actions)
    for name, turn in actions.items() if about else ():
        attacks, told = [], set()
        for attack in turn.attacks:
            own = [note for note, some in about if note not in told and _bears_on(attack, some)]
            told.update(own)
            attacks.append(replace(attack, unread=(*attack.unread, *shown(own, "attacker"))))
        noted[name] = Turn(tuple(attacks))
    return noted


def _bears_on(attack: Attack, concerned: list[Attack]) -> bool:
    return any(attack.damage == one.damage for one in concerned) if concerned else attack.to_hit is not None


def _concerned(entry: Entry, actions: Mapping[str, Turn]) -> list[Attack]:
    """The attacks that an entry names, or that bring an effect of its name: `plus poison`."""
    text, label = f"{entry.name} {entry.text}".lower(), entry.name.partition("(")[0].strip().lower()
    found = []
    for name, turn in actions.items():
        named = (
            re.search(rf"\b{re.escape(name.lower().removesuffix('s'))}s?\b", text) if name[:3].lower() in text else None
        )
        for attack in turn.attacks:
            if (named and len(turn.attacks) == 1) or (label and any(label in one.name for one in attack.effects)):
                found.append(attack)
    return found
