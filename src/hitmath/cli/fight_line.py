"""Reads a line of `hitmath fight play`, such as `bite bram` or `rapier troll 19 22`, as a fight command."""

import re
import shlex
from collections.abc import Collection, Iterator
from contextlib import suppress
from itertools import takewhile
from typing import NoReturn

from msgspec import Struct

from hitmath import limits
from hitmath.cli.fight_flags import who
from hitmath.content.names import key
from hitmath.errors import HitmathError, LimitError, listed, quote
from hitmath.fights import names
from hitmath.fights.actions import HitAction
from hitmath.fights.attacks import Deed, deed_for
from hitmath.fights.options import reading_of
from hitmath.fights.prompts import open_prompts
from hitmath.fights.table import FightTable
from hitmath.rules.conditions import OF_THE_ATTACKER
from hitmath.text.notation.scanner import check_text

LEGENDARY_ACTION = "legendary action"
SHORT = {"u": "undo", "init": "initiative"}
_CHOICES = {"y": "yes", "yes": "yes", "n": "no", "no": "no", "r": "roll", "roll": "roll"}
_FACE = "nat"
_OUTCOMES = ("hit", "crit", "miss", _FACE)
_NUMBER = re.compile(r"-?[0-9]{1,6}")


class TypedLine(Struct, frozen=True):
    words: list[str]
    """What would follow `hitmath fight`."""
    awaits_damage: bool = False
    """The table rolled to hit, and has yet to say the damage."""


def words_of(text: str) -> list[str]:
    """Only double quotes group words, so that `hunter's mark` and a Windows path are typed as they are."""
    check_text(text, "The line")
    lexer = shlex.shlex(text, posix=True)
    lexer.whitespace_split, lexer.quotes, lexer.escape, lexer.commenters = True, '"', "", ""
    try:
        words = list(lexer)
    except ValueError:
        raise HitmathError("A quotation mark is not closed.") from None
    if len(words) > limits.LINE_WORDS:
        raise LimitError(f"A line holds at most {limits.LINE_WORDS} words, and this has {len(words):,}.")
    return words


def command_in(words: list[str], commands: Collection[str]) -> TypedLine | None:
    words = words[2:] if words[:2] == ["hitmath", "fight"] and words[2:] else words  # As a message gives it.
    first = words[0].lower() if words else "next"
    first = SHORT.get(first, first)
    return TypedLine([first, *words[1:]]) if first in commands else None


def read_line(table: FightTable, words: list[str]) -> TypedLine:
    """An answer to a prompt, or else an action."""
    words = [word[:-1] if word.endswith(";") and _NUMBER.fullmatch(word[:-1]) else word for word in words]
    *whose, last = words
    if _NUMBER.fullmatch(last) and key("".join(whose[-1:])) == _FACE and _is_asked(table, whose[:-1]):
        return TypedLine(["answer", *whose[:-1], "--d20", last])
    is_answer = last.lower() in _CHOICES or _NUMBER.fullmatch(last)
    if is_answer and _is_asked(table, whose) and not _does(table, whose, last):
        return _answer(table, whose, last)
    flags = words[len(list(takewhile(lambda word: not word.startswith("--"), words))) :]
    return _hit(table, words[: len(words) - len(flags)], flags)


def _is_asked(table: FightTable, whose: list[str]) -> bool:
    """Whether the words before an answer are none, a prompt's id, or the name of one who has a prompt."""
    everyone, name = table.everyone(), " ".join(whose)
    by_id = any(one.prompt_id(prompt) == name for one, prompt in open_prompts(everyone))
    return not whose or by_id or any(one.prompts for one in names.candidates(everyone, name))


def _does(table: FightTable, words: list[str], last: str) -> bool:
    """In `bite r`, the `r` is the rogue."""
    return bool(words and last.lower() in _CHOICES and _readings(table, [*words, last]))


def _answer(table: FightTable, whose: list[str], last: str) -> TypedLine:
    """Beside a roll that is owed, yes and no are for the one offer that is open."""
    choice, everyone = _CHOICES.get(last.lower()), table.everyone()
    meant = names.candidates(everyone, " ".join(whose)) if whose else everyone
    offers = [one.prompt_id(prompt) for one, prompt in open_prompts(meant) if prompt.kind == "offer"]
    return TypedLine(["answer", *(offers if choice in ("yes", "no") and len(offers) == 1 else whose), choice or last])


class _Reading(Struct):
    attack: str
    deed: Deed
    targets: list[str]
    said: list[str]
    """All that follows the targets."""


def _hit(table: FightTable, words: list[str], flags: list[str]) -> TypedLine:
    first, *others = _readings(table, words) or _refuse(table, words)
    if others:
        ways = [f'hit "{one.attack}" {" ".join(one.targets)}'.strip() for one in (first, *others)]
        raise HitmathError(f"That can be read in more than one way. Write {listed(ways, 'or')}.")
    reading, attack, said = reading_of(table, first.deed), first.attack, list(first.said)
    if reading.attacks > 1 and reading.targets == 1 and (reading.roll or not reading.save):
        flags = [*flags, "--split"]
    saves, targets = _saves(first.deed, first.targets)
    lines = first.deed.turn.attacks
    rolls, awaits_damage = sum(one.count for one in lines if one.to_hit is not None), False
    if said and (pool := next((one for one in lines if one.hp_pool), None)) and not pool.damage:
        attack = f"{attack}, if {said.pop(0)} hp in all"
    elif said and said[0].lower() in _OUTCOMES:
        outcome, awaits_damage = said.pop(0).lower(), (rolls or reading.attacks) == 1
        flags = [*flags, f"--d20={said.pop(0) if said else ''}" if outcome == _FACE else f"--{outcome}"]
    elif said and reading.roll and not _is_typed(table, said):
        if rolls > 1:
            raise HitmathError(f"{quote(attack)} has several attacks. Give them one at a time: {_first_of(first)}")
        attack, awaits_damage = f"{attack}, rolled {said.pop(0)} to hit", True
    if len(said) == 1 and not (rolls or reading.save) and (darts := lines[0].count) > 1:
        raise HitmathError(f"That rolls its damage {darts} times. Give a total for each, with spaces between.")
    if said:
        flags = [*flags, "--rolls", totals(said, sum(one.count for one in lines if one.damage))]
    is_settled = any(flag.startswith(("--rolls", "--preview")) for flag in flags)
    return TypedLine(["hit", attack, *targets, *saves, *flags], awaits_damage and not is_settled)


def _first_of(reading: _Reading) -> str:
    """Its first attack roll, after any line that prepares for it."""
    name, comma, clauses = reading.attack.partition(",")
    maker, lines = reading.deed.attacker, []
    lacking = OF_THE_ATTACKER - {effect.name for effect in maker.status.effects} if maker else ()
    for place, attack in enumerate(reading.deed.turn.attacks, 1):
        if attack.only_if in lacking:
            continue
        lines.append(" ".join([f"{name} #{place}{comma}{clauses}", *reading.targets[: "self" not in attack.flags]]))
        if attack.to_hit is not None:
            break
    return " ".join([", then ".join(lines), *reading.said[:2]])


def totals(words: list[str], attacks: int = 1) -> str:
    """A number for each attack, or `12 slashing 7 fire`."""
    if not all(map(_NUMBER.fullmatch, words)):
        return re.sub(r"(?<=[^\W\d]) (?=[0-9])", " + ", " ".join(words))
    if not attacks:
        raise HitmathError(f"That action rolls no damage, so {quote(' '.join(words))} says nothing.")
    if len(words) > attacks:
        raise HitmathError('That is too many numbers. Give the damage as one total, or by type: "12 slashing 7 fire".')
    return "; ".join(f"{word} total" for word in words)


def _is_typed(table: FightTable, words: list[str]) -> bool:
    """Whether they start with an amount of damage, as `28 fire` does."""
    return len(words) > 1 and words[1].lower() in ("total", *table.rules.words.types)


def _saves(deed: Deed, words: list[str]) -> tuple[list[str], list[str]]:
    """The flags for each `bram=14`, and the targets without their totals."""
    dcs = {save.dc for attack in deed.turn.attacks for save in attack.saves}
    flags, targets = [], []
    for name, mark, said in (word.partition("=") for word in words):
        targets.append(name)
        if not mark:
            continue
        if not dcs:
            raise HitmathError(f"That action has no save, so {quote(name + mark + said)} says nothing.")
        if _NUMBER.fullmatch(said) and len(dcs) == 1:
            flags.append(f"--save={name}={said}")
        elif (choice := _CHOICES.get(said.lower())) in ("yes", "no"):
            flags += ["--saved" if choice == "yes" else "--failed", name]
        else:
            total = f"its total, as in {name}=14, or " if len(dcs) == 1 else ""
            raise HitmathError(f"For a save, give {total}{name}=y if it was made and {name}=n if not.")
    return flags, targets


def _readings(table: FightTable, words: list[str]) -> list[_Reading]:
    """Every way to cut the words into an action, its targets and what the table rolled."""
    found = []
    for cut, targets, said in _cuts(table, words):
        with suppress(HitmathError):
            attack, deed = _deed(table, " ".join(words[:cut]))
            if targets or reading_of(table, deed).aim == "self":
                found.append(_Reading(attack, deed, targets, said))
    return found


def _cuts(table: FightTable, words: list[str]) -> Iterator[tuple[int, list[str], list[str]]]:
    """Each place after which there are only targets and then rolls, with those two."""
    sizes = [_name_size(table, words[start:]) for start in range(len(words))]
    for cut in range(1, len(words) + 1):
        targets, end = [], cut
        while end < len(words) and not _is_a_roll(words[end]) and sizes[end]:
            targets.append(" ".join(words[end : end + sizes[end]]))
            end += sizes[end]
        if end == len(words) or _is_a_roll(words[end]):
            yield cut, targets, words[end:]


def _is_a_roll(word: str) -> bool:
    return bool(_NUMBER.fullmatch(word)) or word.lower() in _OUTCOMES


def _name_size(table: FightTable, words: list[str]) -> int:
    """How many of the first words name a target: two in `fire elemental`, and in `zombie 2` if there is one."""
    everyone = table.everyone()
    for size in range(min(len(words), max((len(one.name.split()) for one in everyone), default=0)), 0, -1):
        name = " ".join(words[:size]).rpartition("=")[0] if "=" in words[size - 1] else " ".join(words[:size])
        is_damage = _NUMBER.fullmatch(words[size - 1]) and _is_typed(table, words[size - 1 :])
        if "=" not in name and not is_damage and all(names.candidates(everyone, one) for one in who([name]) or [""]):
            return size
    return 0


def _refuse(table: FightTable, words: list[str]) -> NoReturn:
    """Says what is wrong with the longest action that the line starts with, or else with its likeliest one."""
    for cut in range(len(words), 0, -1):
        try:
            _deed(table, " ".join(words[:cut]))
        except HitmathError:
            continue
        rest = takewhile(lambda word: not _is_a_roll(word), words[cut:])
        names.select(table.everyone(), [word.partition("=")[0] for word in rest])
    cuts = [cut for cut, targets, _ in _cuts(table, words) if targets]
    text = " ".join(words[: min(cuts, default=len(words))])
    is_others = ":" not in text and not _meant(table, text)[0]
    waiting = [one for one in table.everyone() if is_others and one.id != table.clock.turn]
    if whose := next((one for one in waiting if any(_meant(table, f"{one.name}: {text}")[0].values())), None):
        first = quote(f"{names.handle(whose.name)}:")
        raise HitmathError(f"It is not {whose.name}'s turn. To act all the same, write {first} first.")
    try:
        _deed(table, text)
    except HitmathError as error:
        is_lost = len(words) == 1 and not error.has_guess  # A lone word may be a guess at a command.
        raise (HitmathError(f"{error.message} Type ? for the commands.") if is_lost else error) from None
    raise HitmathError(f"Cannot read {quote(' '.join(words))}. Type ? for examples.")


def _deed(table: FightTable, text: str) -> tuple[str, Deed]:
    """The attack under its full name, and what it does."""
    own, legendary = _meant(table, text)
    try:
        deed = deed_for(table, HitAction(attack=text))
    except HitmathError:
        starting = [full for full, starts in own.items() if starts]
        if len(meant := starting or legendary) != 1:
            raise
        return meant[0], deed_for(table, HitAction(attack=meant[0]))
    if len(legendary) == 1 and deed.attacker and deed.attacker.id != table.clock.turn:
        return legendary[0], deed_for(table, HitAction(attack=legendary[0]))
    for full in own if deed.attacker else ():
        with suppress(HitmathError):
            if deed_for(table, HitAction(attack=full)).lines == deed.lines:
                return full, deed
    return text, deed


def _meant(table: FightTable, text: str) -> tuple[dict[str, bool], list[str]]:
    """The text with each full name that its words could stand for.

    First the attacker's own, each with whether it starts with them. Then the legendary actions of those who wait.
    """
    name, comma, clauses = text.partition(",")
    whose, _, name = name.rpartition(":")
    wanted, turn = key(name), table.clock.turn
    own, legendary = {}, []
    owners = names.candidates(table.everyone(), whose) if whose and wanted else table.everyone()
    for one in owners if wanted else ():
        spells = [spell for casting in one.creature.casting for spell in casting.spells]
        for full in (full for full in (*one.creature.actions, *spells) if f" {wanted}" in f" {key(full)}"):
            written, starts = f"{full}{comma}{clauses}", key(full).startswith(wanted)
            if whose or one.id == turn:
                own[f"{whose}: {written}" if whose else written] = starts
            waits = turn not in (None, one.id) and not one.is_dead
            if waits and (starts or whose) and LEGENDARY_ACTION in one.creature.actions.get(full, ""):
                legendary.append(f"{one.name}: {written}")
    return own, legendary
