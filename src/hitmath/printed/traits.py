"""Traits as stat blocks print them. Each rule takes the wording that it knows, and what is left may be `unread`."""

import re

from hitmath.model.words import STANDARD, Vocabulary
from hitmath.printed.traits_regeneration import read_regeneration
from hitmath.printed.traits_stated import read_stated, situation, types_in
from hitmath.printed.wording import unread

_HP = r"(?:hit points?|hp)"
_SELF = r"(?:it|he|she|they|(?:the|this) (?!target|attack|spell|wearer|victim|rider|weapon|effect)[\w'-]+(?: [\w'-]+){0,3}?)"
_REST = r"[^.]{0,300}"
_TYPES = r"((?:[a-z]+,? ){0,12}?)"

# Wordings that mean one statement, which takes the pattern's groups.
_FIXED = {
    rf"if damage reduces {_REST}? to 0 {_HP}{_REST}? 5 ?(?:\+|plus) ?(?:the )?damage taken\)?,? unless the damage is radiant "
    rf"(?:damage )?or (?:is )?from a critical hit\.(?: on a success{_REST})?": "undead fortitude",
    rf"takes (\d+) (?:damage or less|or less damage) that would reduce it to 0 {_HP},? it is reduced to 1 {_HP}": (
        r"relentless \1"
    ),
    rf"reduced to 0 {_HP} but not killed outright{_REST}? 1 {_HP} instead": "relentless endurance",
    rf"dex(?:terity)? sav{_REST}? only half{_REST}? no damage if{_REST}? half damage if{_REST}": "evasion",
    rf"make a sav{_REST}? only half{_REST}? no damage if{_REST}? half damage if{_REST}": "avoidance",
    rf"automatically succeeds on saving throws against spells{_REST}? spells automatically miss": (
        "greater magic resistance"
    ),
    r"can't be affected (?:or detected )?by spells of (?:level )?(\d)(?:st|nd|rd|th)?(?:[ -]level)? or lower": (
        r"spell immunity \1"
    ),
    r"damage threshold (?:of |is )?(\d+)": r"threshold \1",
    rf"immun\w+ to all damage unless it takes {_REST}?(\d+) (?:or more )?damage{_REST}": r"threshold \1",
    r"(?:is immune to|has immunity to) critical hits|critical hits? against \w+(?: \w+)? becomes? (?:a )?normal hits?": (
        "crit immunity"
    ),
}
_FIXED_RULES = [(re.compile(pattern), statement) for pattern, statement in _FIXED.items()]
_BY_NAME = ("evasion", "avoidance", "undead fortitude", "magic resistance", "relentless endurance", "uncanny dodge")

_MAGIC_RESISTANCE = re.compile(
    rf"(?:^|\. )(?:(?:while|when|if) ([^.,]{{1,80}}), )?{_SELF} ha(?:s|ve) advantage on (?:all )?sav(?:ing throws|es) against "
    r"(?:all )?(?:other )?(?:spells (?:and|or) (?:all )?(?:other )?)?(?:magic(?:al)? effects|magic)(?: while ([^.,]{1,80}))?(?=\.|$)"
)
_ABSORPTION = re.compile(
    rf"is subjected to {_TYPES}damage,? \w+ (?:takes no damage and )?(?:instead )?regains (?:a number of )?{_HP} equal to the "
    r"(?:\w+,? ){0,5}damage(?: dealt)?(?: instead)?(?=\.|$)"
)
_TRIGGER = re.compile(
    rf"^(?:(?:if|when|whenever|after|trigger:) {_SELF} takes {_TYPES}damage(?=,|\.| from| while| it\b| the\b)"
    rf"|(?:if|when|whenever|trigger:) [^.]{{0,120}}?\bis subjected to {_TYPES}damage)"
)
_ANOTHERS = re.compile(
    r"\bac (?:of )?\d+[,;]|\bcreatures? (?:with|that ha\w+|that (?:is|are)|resistant|immune)|\bignores?\b|\bcan grant\b|\bswallow"
    r"|\b(?:target|creature)(?: \w+){0,3} (?:is|has|gains|becomes|takes|drops)\b|\bthe target's"
)
_GUARDS = r"(?:resist(?:s|ant|ances?)|immun(?:e|ity|ities)|vulnerab\w+)\b[^.]{0,200}\b(?:damage|attacks|weapons)|immun\w+ to (?:\w+ )?spells|damage (?:resistanc|immunit|vulnerab)"
_SOFTENS = (
    r"\b(?:takes?|suffers?) (?:only )?(?:no|half|double|twice)\b[^.]{0,40}damage|\b(?:reduc|halv|negat|absorb|ignor)\w+ [^.]{0,40}damage"
    r"|damage [^.]{0,60}\b(?:reduced|halved|transferred|doubled|negated)\b|\b(?:unaffected|be affected) by [^.]{0,40}(?:spell|magic)"
    r"|is unaffected|attack rolls against (?:it|him|her)\b[^.]{0,30}disadvantage|disadvantage on attack rolls against (?:it|him|her)\b"
)
_RESPONDS = (
    rf"\b(?:if|when|whenever|first time|each time) {_SELF} (?:\w+ ){{0,5}}?(?:takes|took|is dealt|is subjected to) [^.]{{0,40}}damage"
    rf"|\b{_SELF} (?:drops|is reduced|would \w+ \w*) ?to 0 {_HP}|\breduces? {_SELF} to 0 {_HP}|critical hits? against"
    rf"|start of [^.]{{0,60}}regains [^.]{{0,20}}{_HP}|regains [^.]{{0,20}}{_HP} at the (?:start|end)|damage threshold"
)
# What may bear on damage taken. An action does so only if the creature uses it, and mostly speaks of its target.
_BEARS = {
    "trait": re.compile(f"{_GUARDS}|{_SOFTENS}|{_RESPONDS}"),
    "reaction": re.compile(f"{_GUARDS}|{_SOFTENS}"),
    "action": re.compile(rf"{_SELF} (?:has|gains|is) (?:{_GUARDS})"),
}
_DEFENSIVE_NAME = re.compile(
    r"regenerat|absor[bp]|^relentless$|(?:legendary|damage|magic|spell) (?:resist|immun|reduc)|undead fortitude|^evasion|^split$"
)
_MAGIC_WEAPONS = re.compile(
    r"(?:weapon attacks|'s attacks|its attacks|weapons) (?:are|count as) (?:considered )?magic", re.I
)
_IGNORES = re.compile(
    r"(?:(?:don't|doesn't) have resistance|(?:aren't|isn't) resistant) to (?:the )?(\w+) damage dealt by"
    r"|damage dealt by [^.]{0,60} ignores resistance to (\w+) damage",
    re.IGNORECASE,
)


def translate_trait(
    name: str, text: str, creature: str, kind: str = "trait", words: Vocabulary = STANDARD
) -> list[str]:
    """The defense statements of a creature's trait, reaction or action. Most have none."""
    text = " ".join(text.lower().replace("’", "'").split())
    label = " ".join(re.findall(r"[\w'-]+", name.partition("(")[0])[:8])
    statements, rest = ([], text) if kind == "action" else _read(name, label, text, creature, kind, words)
    unknown = not statements and kind == "trait" and _DEFENSIVE_NAME.search(label.lower() or text)
    if unknown or any(_BEARS[kind].search(part) and not _ANOTHERS.search(part) for part in rest.split(". ")):
        subject = f"The {kind} {label}" if label else f"The text '{text[:60]}'"
        statements.append(str(unread(f"{subject} may change the damage taken, and is not fully applied.")))
    return statements


def _read(name: str, label: str, text: str, creature: str, kind: str, words: Vocabulary) -> tuple[list[str], str]:
    """The statements, and the text that none of them accounts for."""
    if label.lower() in _BY_NAME and (not text or label.lower() == "uncanny dodge"):
        return [label.lower()], ""
    if label.lower() == "legendary resistance" and (uses := re.search(r"\((\d+)", name)):
        return [f"legendary resistance {uses[1]}"], ""
    form = re.search(r"\(([a-z ]{1,40} form) only\)", name.lower())
    statements, text = read_regeneration(text, label, words)
    stated, text = read_stated(text, creature, form[1] if form else "", words) if kind == "trait" else ([], text)
    for pattern, statement in _FIXED_RULES:
        if match := pattern.search(text):
            statements.append(match.expand(statement))
            text = text.replace(match[0], "")
    if (match := _MAGIC_RESISTANCE.search(text)) and (when := situation(match[1] or match[2] or "")) is not None:
        statements.append(f"magic resistance{when}")
    if (match := _ABSORPTION.search(text)) and (types := types_in(match[1], words)):
        statements.append(f"absorption ({types})")
        text = text.replace(match[0], "")
    if label and (match := _TRIGGER.search(text)) and (types := _trigger_types(match, words)):
        opening = "when subjected to" if match[2] else f"{'reaction ' * (kind == 'reaction')}when damaged"
        statements.append(f"{opening} ({types}): {label}")
        if "becomes bloodied or" in match[0]:
            statements.append(str(unread(f"{label} also happens when it falls to half its hit points.")))
        text = text[match.end() :]
    return statements + stated, text


def _trigger_types(match: re.Match[str], words: Vocabulary) -> str:
    written = match[1] or match[2]
    return types_in(written, words) if written else "all"


def has_magic_weapons(traits: str) -> bool:
    return _MAGIC_WEAPONS.search(traits) is not None


def ignored_resistances(traits: str, words: Vocabulary = STANDARD) -> tuple[str, ...]:
    """The types of its own damage that no target resists."""
    named = ((first or second).lower() for first, second in _IGNORES.findall(traits))
    return tuple(dict.fromkeys(words.types[name] for name in named if name in words.types))
