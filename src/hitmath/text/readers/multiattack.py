"""Reads Multiattack as a turn of the creature's other actions. Where it offers a choice, the first is taken."""

import re
from collections.abc import Iterator
from itertools import accumulate, chain
from typing import NamedTuple, TypeAlias

from msgspec.structs import replace

from hitmath import limits
from hitmath.errors import HitmathError, listed, quote
from hitmath.model.attack import IF_IT_HIT, Attack, Turn
from hitmath.text.printed.wording import excerpt, one_of, unread
from hitmath.text.readers.block import note

Actions: TypeAlias = dict[str, Turn | str | None]
"""Each action by name: a turn, a note on why it cannot be read, or None if there is nothing to resolve."""

_PLAIN = str.maketrans({"—": "--", "–": "--", "’": "'"})
_WORDS = ("one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
_COUNTS = {word: count for count, word in enumerate(_WORDS, 1)} | {"a": 1, "an": 1, "once": 1, "twice": 2, "thrice": 3}
COUNT = rf"\b(?:{'|'.join(_COUNTS)}|[1-9]\d?)\b"
_ITS = "(?:its|his|her|their|the|a)"
_NAME = r"[a-z][a-z' -]{1,50}?"
_END = r"(?= and\b| or\b| if\b| in any\b| against\b| attacks?\b| to\b|[,.;:()]| \(|--|$)"
_TOTAL = re.compile(
    rf"({COUNT}) (?:melee |ranged |weapon )*attacks(?: (?:per|each|a) (?:turn|round)| in (?:total|all))?"
    rf"(?::|--| -|(?:[,;.] | \(|-| )(?=(?:(?:either|making|using|namely) )?{COUNT} (?!of\b)))"
)
_STEPS = re.compile(
    "|".join(
        (
            rf"(?P<n1>{COUNT})(?: times)? (?:(?:other |melee |ranged |weapon )*attacks?,? )?(?:either )?"
            rf"(?:with|using|to) (?:{_ITS} )?(?P<name1>{_NAME}){_END}",
            rf"(?P<n2>{COUNT}) (?P<name2>(?:{_NAME})??)(?:,? or {_NAME}|, {_NAME})*? ?attacks?\b",
            rf"(?:uses|attacks with) (?:either )?(?:{_ITS} )?(?P<name3>{_NAME})(?: (?P<n3>{COUNT})(?: times)?)?{_END}",
        )
    )
)
_ALTERNATIVE = re.compile(
    rf"(?:,| |--)or,? (?:it |he |she |they |can )*(?:makes?|uses?|casts?|attacks|{COUNT})\b"
    r"|, (?:only|each of) |, \w+ of (?:which|them) (?:can|may) |,? (?:and|but) (?:it )?(?:can|may) replace "
)
_CHOICE = re.compile(r"\b(?:or|can(?! make)|may|if|when|while|instead|only|replace|alternatively|combination)\b")
_ALSO = re.compile(
    r"(?:(?:then|next|in addition|additionally|afterwards?|after (?:that|this)|finally),? [\w' -]{1,40}? (?:can )?"
    r"|[\w' -]{1,40}? (?:can )?(?:also|then|additionally) (?:can )?)(?=makes? |uses |attacks )"
)
_OTHERWISE = re.compile(r"\b(?:if|when|while|unless|instead|replac\w+|alternatively|in place|forgo|rather|form)\b")
_OPTIONAL = re.compile(rf"{_CHOICE.pattern}|{_OTHERWISE.pattern}|\b(?:can|can't|cannot|must|otherwise|substitute)\b")
_GRAMMAR = {"o", "which", "that", "can", "may", "with", "and", "or", "for", "in", "i", "not", "then", "instead"}
"""As `_stem` leaves them."""
_FOR_EACH = re.compile(r"\b(?:each|per|every|apiece)\b(?! (?:turn|round)\b)")
_JOINED = re.compile(r",? (?:and|then|plus|as well as)\b")
_VERB = r"(?= (?:makes|can|may|uses|then|also|attacks (?:with|once|twice|\w+ times))\b)"
_FOLLOW_UP = re.compile(rf"if (?:that|the|this) attack hits, [\w ]+? (?:can )?makes? (?P<step>{COUNT} {_NAME} attack)")
_TERSE = re.compile(rf"(?!.*attack){COUNT} [a-z ]+(?:[+,] ?{COUNT} [a-z ]+){{0,9}}\.?")
_ROLLED = re.compile(r"(?<=makes )([1-4])d([2-8])(?= [A-Za-z ]{0,40}attacks)")
_ANY = re.compile(r"(?:(?:melee|ranged|weapon|other) ?)*")
_INSTEAD = re.compile(
    rf"(?: attacks?)?(?:,? if (?:it is |it's )?available)?,? (?:or|otherwise) (?:{_ITS} )?(?P<name>{_NAME}){_END}"
)


class MultiattackStep(NamedTuple):
    times: int
    action: str
    instead: str | None = None
    """The next choice, for when the action is spent."""
    if_hit: str = ""
    """The clause that makes it wait for a hit."""


def read_multiattack(text: str, creature: str, actions: Actions, title: str = "Multiattack") -> Turn | str | None:
    harmless = [name for name, turn in actions.items() if isinstance(turn, Turn) and not turn.deals_damage]
    actions = actions | dict.fromkeys(harmless)
    text, rolled = plain(text, creature), _ROLLED.search(text)
    if rolled:
        text = _ROLLED.sub(str(int(rolled[1]) * (int(rolled[2]) + 1) // 2), text)
    try:
        steps, chosen, remarks = _steps(text, actions)
        parts = [attacks_of(step, actions) for step in steps]
        attacks = list(chain(*(parts if any(step.if_hit for step in steps) else sorted(parts, key=_swallows))))
    except HitmathError as error:
        return note("unread", error.message)
    if attacks and chosen:
        taken = listed(f"{step.times} {step.action}" for step in steps if actions[step.action])
        sentence = f"{title} has choices or conditions. This is {excerpt(taken)}."
        attacks[0] = replace(attacks[0], assumed=(*attacks[0].assumed, sentence))
    if attacks and rolled:
        sentence = f"Its {rolled[0]} attacks are taken at their average, rounded down."
        attacks[0] = replace(attacks[0], assumed=(*attacks[0].assumed, sentence))
    if attacks and remarks:
        remark = unread(f"{title} says more, which is not applied", remarks[0]).name
        attacks[0] = replace(attacks[0], unread=(*attacks[0].unread, remark))
    if attacks and (left_out := [name for name in harmless if _stem(name) in _stem(text)]):
        sentence = f"{title} leaves out what deals no damage: {excerpt(listed(left_out))}."
        attacks[0] = replace(attacks[0], assumed=(*attacks[0].assumed, sentence))
    return Turn(tuple(attacks)) if attacks else None


def _swallows(attacks: list[Attack]) -> bool:
    """Those go last, since no later attack would reach their target."""
    return any(effect.name == "swallowed" for attack in attacks for effect in attack.effects)


def first_steps(text: str, actions: Actions) -> list[MultiattackStep]:
    return _steps(text, actions)[0]


def steps_in(sentence: str, actions: Actions) -> list[MultiattackStep]:
    return _sentence(sentence, actions)[0]


def plain(text: str, creature: str) -> str:
    """The number in "Sentry 9 makes" and "the ancient one makes" counts no attacks."""
    text = text[: limits.TEXT // 10].lower().translate(_PLAIN)
    words = re.findall(r"\w+", creature.lower())[:20]
    if not any(re.fullmatch(COUNT, word) for word in words):
        return text
    word = one_of(words)
    return re.sub(rf"\b(?:{word}[ ,#-]{{1,2}}){{0,20}}{word}{_VERB}", "it", text)


def _steps(text: str, actions: Actions) -> tuple[list[MultiattackStep], bool, list[str]]:
    """The steps, whether there were other choices, and the sentences that are neither."""
    text = re.sub(r"(?<=[a-z])\.(?=[a-z])|\.\s+", ". ", text)
    text = re.sub(rf"\battacks ({COUNT}) times(?=:)", r"makes \1 attacks", text)
    text = re.sub(r"(?<=unarmed )strikes?(?=[.,]| and | or |$)", "strike attacks", text)
    if _TERSE.fullmatch(text):
        text = re.sub(r" ?[+,] ?| and ", " attack, ", text.removesuffix(".")) + " attack"
    parts = re.split(rf"\. (?!{COUNT} (?:with|using|[a-z]+ attacks?)\b)", text)  # "It makes two attacks. One with..."
    sentences = [part for part in parts if not _is_harmless(part, actions)]
    optional = len(sentences) > 1 and " can use " in sentences[0] and not re.search("make|attack", sentences[0])
    main, *others = sentences[optional:] or [""]
    steps, chosen = _sentence(main, actions)
    remarks = []
    for place, sentence in enumerate(others):
        if not place and (follow_up := _FOLLOW_UP.match(sentence)):
            clause = IF_IT_HIT if "same target" in sentence else "if hit"
            steps += [step._replace(if_hit=clause) for step in _read(follow_up["step"], actions)]
        elif (also := _ALSO.match(sentence)) and not _OTHERWISE.search(sentence):
            if any(map(_OTHERWISE.search, others[:place])):
                raise HitmathError("It is not clear which of its choices has the further attacks.")
            more, choice = _sentence(sentence[also.end() :], actions)
            steps, chosen = steps + more, chosen or choice
        elif _OPTIONAL.search(sentence):
            chosen = True
        elif not re.search(r"\b(?:makes?|uses|attacks with)\b", sentence):
            remarks.append(sentence)
        else:
            raise HitmathError("It is not clear whether its later sentences add attacks.")
    return steps, chosen or optional, remarks


def _sentence(text: str, actions: Actions) -> tuple[list[MultiattackStep], bool]:
    """Each number and each damaging action in it is in a step or in a choice, or it is not understood."""
    first = _ALTERNATIVE.split(text)[0]
    if not text or re.search(r"\dd\d|as many|number of|different", text) or _FOR_EACH.search(first):
        raise HitmathError("It does not name a fixed set of attacks.")
    total = _TOTAL.search(first)
    body = first[total.end() :] if total else first
    steps = list(_read(body, actions, limited=text[len(first) :]))
    if not steps or re.search(rf"(?!an?\b){COUNT}(?! spell)", _STEPS.sub("", body)):
        raise HitmathError("Its wording is not one that hitmath knows.")
    if total:
        if count_of(total[1]) not in accumulate((step.times for step in steps), initial=0):
            raise HitmathError("Its attacks do not add up to the number that it states.")
        steps[:0] = _read(first[: total.start()], actions)
    matches = list(_STEPS.finditer(body))
    unnamed = [match for match in matches if match["n2"] and _ANY.fullmatch(match["name2"] or "")]
    if unnamed and len(steps) > 1 and unnamed[0] is matches[0] and not _JOINED.match(body, matches[0].end()):
        raise HitmathError("It is not clear whether its first number is a total.")
    chosen = bool(_CHOICE.search(text))
    is_partial = any(one["name3"] and not named(one["name3"], actions) for one in matches)
    if not chosen and (lost := _passed_over(body, steps, actions)):
        raise HitmathError(f"It is not clear how often it uses {lost}.")
    return steps, chosen or is_partial or (bool(unnamed) and sum(map(bool, actions.values())) > 1)


def _passed_over(text: str, steps: list[MultiattackStep], actions: Actions) -> str | None:
    """A damaging action that the text names after its verb, and that no step makes."""
    rest = _stem(re.split(r"\b(?:makes?|uses)\b", text, maxsplit=1)[-1].replace("(", " "))
    for step in steps:
        rest = rest.replace(_stem(step.action), " ")
    taken = "".join(_stem(step.action) for step in steps)
    return next(
        (name for name, turn in actions.items() if turn and _stem(name) in rest and _stem(name) not in taken), None
    )


def _is_harmless(sentence: str, actions: Actions) -> bool:
    """Such as "The dragon can use its Frightful Presence"."""
    damaging = any(turn and _stem(name) in _stem(sentence) for name, turn in actions.items())
    return not damaging and "attack" not in sentence


def _read(text: str, actions: Actions, limited: str = "") -> Iterator[MultiattackStep]:
    for match in _STEPS.finditer(text):
        name = match["name1"] or match["name2"] or match["name3"] or ""
        action = _any_attack(name, actions, limited) if _ANY.fullmatch(name) else named(name, actions)
        if action:
            times = count_of(match["n1"] or match["n2"] or match["n3"] or "one")
            other = _INSTEAD.match(text, max(match.end("name1"), match.end("name2"), match.end("name3")))
            yield MultiattackStep(times, action, named(other["name"], actions) if other else None)
        elif not match["name3"] or match["n3"]:  # What it merely "uses" may be a spell or a trait.
            raise HitmathError(f"It names {quote(name or 'an attack')}, which is not among the creature's actions.")


def named(name: str, actions: Actions) -> str | None:
    wanted = _stem(re.sub(r" (?:melee|ranged|weapon)$", "", name))
    stems = {action: _stem(action) for action in actions}
    matches = [action for action, stem in stems.items() if stem == wanted]
    matches = matches or [action for action, stem in stems.items() if wanted in stem or _qualifies(wanted, stem)]
    return matches[0] if len(matches) == 1 or len({stems[match] for match in matches}) == 1 else None


def _qualifies(wanted: str, stem: str) -> bool:
    """A "barbed tail" is the Tail, but a clause that mentions the tail is not."""
    return stem in wanted and _GRAMMAR.isdisjoint(wanted.replace(stem, " ").split())


def _any_attack(kind: str, actions: Actions, limited: str) -> str | None:
    """For "two melee attacks": the first that fits, passing over one that cannot be made every time."""
    shunned = {"melee": "ranged", "ranged": "melee"}.get(kind.partition(" ")[0])
    for name, turn in actions.items():
        attack = turn.attacks[0] if isinstance(turn, Turn) else None
        only_once = limited.startswith(", only") and _stem(name) in _stem(limited)
        if not attack or only_once or attack.uses or attack.recharge:
            continue
        if attack.to_hit is not None and shunned not in attack.tags:
            return name
    return None


def attacks_of(step: MultiattackStep, actions: Actions) -> list[Attack]:
    turn = actions[step.action]
    if isinstance(turn, str):
        raise HitmathError(f"It uses {step.action}, which could not be read.")
    if not turn:
        return []
    attacks = [replace(one, flags=one.flags | {step.if_hit}) if step.if_hit else one for one in turn.attacks]
    if len(attacks) > 1:
        return attacks * step.times
    attack = attacks[0]
    other = actions[step.instead] if step.instead and not step.if_hit else None
    stand_in = other.attacks[0] if isinstance(other, Turn) and len(other.attacks) == 1 else None
    if attack.uses or (attack.recharge and stand_in):
        return list(_one_at_a_time(attack, step.times, stand_in))
    return [replace(attack, count=attack.count * step.times)]


def _one_at_a_time(attack: Attack, times: int, stand_in: Attack | None) -> Iterator[Attack]:
    """One use pays for a whole `2x` line, so each attack is a line with its share of the uses."""
    for place in range(times):
        share = len(range(place, attack.uses or 1, times))
        if share:
            yield replace(attack, uses=share) if attack.uses else attack
        if stand_in:
            yield replace(stand_in, flags=stand_in.flags | {"otherwise"}) if share else stand_in


def count_of(word: str) -> int:
    return _COUNTS.get(word) or int(word)


def _stem(text: str) -> str:
    """Whole words in the singular, so that "claws" finds Claw and "hooves" finds Hoof."""
    words = re.findall(r"[^\W_]+", re.sub(r"\(.*", "", text.lower()).replace("'", ""))
    return f" {' '.join(re.sub(r'(?:ves|e?s|e|f)$', '', word) for word in words)} "
