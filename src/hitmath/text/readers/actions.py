"""Makes turns of a block's actions, and of the traits that act or that change its attacks."""

import re
from collections.abc import Iterable
from functools import lru_cache
from itertools import chain
from typing import NamedTuple

from msgspec.structs import replace

from hitmath import limits
from hitmath.errors import HitmathError, NotationError, listed, printable
from hitmath.model.attack import INSTEAD, SHARING, Attack, Ignore, Turn
from hitmath.model.words import STATES, Vocabulary
from hitmath.text.notation.attack import parse_turn
from hitmath.text.notation.scanner import PLAIN
from hitmath.text.printed.actions import translate_action
from hitmath.text.printed.aftermath import with_aftermath, without_aftermath
from hitmath.text.printed.features import TraitBonus, as_action, read_boost, read_special
from hitmath.text.printed.holds import barred_while_full, read_hold, without_grip
from hitmath.text.printed.idle import without_idle
from hitmath.text.printed.powers import BORROWED, Power, read_power
from hitmath.text.printed.riders import split_riders
from hitmath.text.printed.targets import with_aim_and_limits, with_limits
from hitmath.text.printed.traits import has_magic_weapons, ignored_resistances
from hitmath.text.printed.traits_struck import read_retaliation
from hitmath.text.printed.usage import AT_WILL, Usage
from hitmath.text.printed.wording import one_of, pattern
from hitmath.text.readers import account, timing
from hitmath.text.readers.block import Block, Entry, note
from hitmath.text.readers.entries import split_entries
from hitmath.text.readers.multiattack import Actions, named, read_multiattack
from hitmath.text.readers.multiattack_choices import other_choices

_LONGEST_NAME = 200
_LENDERS = 10
_USAGE = re.compile(
    r" ?\([^()]{0,80}?(?:recharge|/day|/turn|costs|only|requires|rest|\d actions)[^()]{0,80}\)", re.IGNORECASE
)
_SHARED = "It shares its recharge or uses with the other options of its action, and here each has its own."
_IN_ORDER = "Its options come in order, which is left to the GM."
_PROSE = pattern(r"attack(?:~roll)?:|saving~throw")
_SAVE = pattern(r"\bdc~?\d | \bhit:")
_SHORTHAND = re.compile(r"^([+-]\d+ to hit)(?:, (?:reach |range )?\d+(?:/\d+)? ?(?:ft\.?|feet)?)?(?=, \d+d)")
_BORROWS = pattern(r"""
    (?:[\w'~-]{1,50}~(?:moves|flies|can~teleport)~[\w~]{1,90},~and~
       | [\w'~-]{1,50}~teleports\b[^()]{1,200}\.~before~or~after~teleporting,~)?
    [\w'~-]{1,50}?~(?P<what>(?:(?:makes|can~make)~(?:one|an?|two)|uses)~[\w'~-]{1,80})\.?""")
_OPENER = pattern(r"\b(?:can~use|uses)~(?:its~)?([\w~]{1,40}?)(?:~if~it~can)?(?:\.~it~then|~and)~makes")
_TIMED = re.compile(r", (?:free|bonus) action\b")
_AURA = "It is taken on its owner's turn, against those who are then near."


class Deeds(NamedTuple):
    actions: Actions
    statements: list[str]
    notes: list[account.Remark]
    block: Block
    """Without the traits that were read, and with its actions as they were left for the reader."""


def read_actions(block: Block, words: Vocabulary, spells: dict[str, str]) -> Deeds:
    """`spells` are those that its Multiattack can cast, in the notation."""
    block, boosts = _with_features(block, words)
    reactions = [one for one in block.reactions if read_action(" ".join(one.text.split()), words)]
    printed = map(timing.with_usage, (*block.actions, *(one._replace(timing=timing.REACTION) for one in reactions)))
    entries = _by_name(chain.from_iterable(_options(entry, words) for entry in printed))
    statements = [statement for boost in boosts.values() for statement in boost.statements]
    traits = " ".join(trait.text or trait.name for trait in block.traits)
    magic, ignored = {"magic"} if has_magic_weapons(traits) else set(), ignored_resistances(traits, words)
    actions: Actions = {}
    notes: list[account.Remark] = []
    barred = [barred_while_full(entry.text) for entry in entries.values()]
    for name, entry in entries.items():
        turn, entry, more = _read(entry._replace(text=without_idle(entry.text)), actions, words)
        statements += more + _situations(turn)
        if isinstance(turn, Turn):
            turn = Turn(tuple(_marked(one, entry, magic, ignored) for one in turn.attacks))
            text = entries[name].text
            turn = with_aim_and_limits(timing.with_area(turn, text), text)
        entries[name], actions[name] = entry, turn
    _bar_while_full(actions, barred)
    cast: Actions = {name: turn for name, text in spells.items() if (turn := _parsed(text, words))}
    made_of_others = [name for name in entries if _is_made_of_others(entries[name], actions[name])]
    notes += _boost(actions, entries, boosts, words)
    for name in sorted(entries, key=made_of_others.__contains__):
        entry, turn = entries[name], actions[name]
        choices: dict[str, Turn] = {}
        if name in made_of_others:
            parts = {
                one: actions[one]
                for one in entries
                if one not in made_of_others and one in actions and not _acts_alone(entries[one])
            }
            turn, choices = _of_others(entry, block.name, parts, cast)
            turn = with_limits(turn, entry.text) if isinstance(turn, Turn) else turn
        own = account.of_action(entry, turn)
        notes += own
        actions[name] = _limited(_noted(turn, own), entry.usage) if isinstance(turn, Turn) else turn
        for choice, other in choices.items():
            entries[f"{name} ({choice})"], actions[f"{name} ({choice})"] = entry, _limited(other, entry.usage)
    return Deeds(_timed(actions, entries), statements, notes, block)


def _bar_while_full(actions: Actions, names: list[str]) -> None:
    for barred in filter(None, names):
        if (name := named(barred, actions)) and isinstance(turn := actions[name], Turn):
            actions[name] = Turn((replace(turn.attacks[0], room=1), *turn.attacks[1:]))


def _with_features(block: Block, words: Vocabulary) -> tuple[Block, dict[Entry, TraitBonus]]:
    """Without what is idle, and with death bursts and auras among its actions."""
    boosts, left = {}, dict[str, list[Entry]](traits=[], actions=[], reactions=[])
    acting = []
    for section, kept in left.items():
        for entry in getattr(block, section):
            printed = " ".join(entry.text.replace("’", "'").split())
            text = printed if "following" in printed.partition(". ")[0] else without_idle(printed)
            if text != printed:
                entry = entry._replace(text=text)
            if printed and not text:
                continue
            if power := read_power(text, timing.label(entry), timing.with_usage(entry).usage.uses):
                block = replace(block, lines=[*block.lines, *power.statements])
                kept += [entry._replace(text=power.rest)] if power.rest else []
                acting += _actions_of(entry, power)
                continue
            when, action = as_action(text) if section == "traits" else ("", "")
            retaliation, others = read_retaliation(text, words) if section == "traits" else ([], text)
            if boost := read_boost(others):
                boost = boost._replace(statements=[*retaliation, *boost.statements])
                boosts[entry] = boost
            elif when and isinstance(read_action(rest := read_retaliation(action, words)[1], words), Turn):
                usage = entry.usage._replace(assumed=_AURA) if when == timing.FREE else entry.usage
                acting.append(entry._replace(text=rest, timing=when, usage=usage))
                block = replace(block, lines=[*block.lines, *read_retaliation(action, words)[0]])
            elif section == "traits" and _TIMED.search(read_special(others)):
                acting.append(entry._replace(text=others))
                block = replace(block, lines=[*block.lines, *retaliation])
            else:
                kept.append(entry)
    left["actions"] += acting
    return replace(block, **left), boosts


def _actions_of(entry: Entry, power: Power) -> list[Entry]:
    """The one with no name of its own takes the entry's, and its uses."""
    name, entry = entry.name.partition(" (")[0], timing.with_usage(entry)
    entries = [
        Entry(own.replace("NAME", name), turn) if own else entry._replace(text=turn, name=name)
        for own, turn in power.actions.items()
    ]
    return [one._replace(timing=timing.FREE) if timing.FREE in one.text else one for one in entries]


def _read(entry: Entry, earlier: Actions, words: Vocabulary) -> tuple[Turn | str | None, Entry, list[str]]:
    """Its turn, the entry with the wording that is still to be accounted for, and the statements that it needs."""
    text = entry.text.replace("’", "'")
    if lent := {name: earlier.get(named(name, earlier) or "") for name in BORROWED.findall(text)[:_LENDERS]}:
        is_whole = all(isinstance(one, Turn) for one in lent.values())
        turn = _parsed(BORROWED.sub(lambda found: str(lent.get(found[1])), text, _LENDERS), words) if is_whole else None
        return turn or note("unread", f"It makes {listed(lent)}, which could not be read"), entry, []
    if turn := _parsed(read_special(text), words):
        states = [one.only_if for one in turn.attacks if one.only_if and one.only_if not in STATES]
        return turn, entry._replace(text=str(turn)), [f"situation {state}" for state in states]
    if hold := read_hold(text, words):
        opening = read_action(hold.opening, words) if hold.opening else ""
        opening = without_grip(earlier.get(named(hold.action, earlier) or "")) if hold.action else opening
        if opening is not None and (turn := _parsed(f"{opening}{hold.notation}", words)):
            return turn, entry._replace(text=hold.opening or str(turn)), []
    riders = split_riders(without_aftermath(text))
    plain = read_action(riders.text, words) if riders.text != text else None
    if isinstance(plain, Turn):
        first = with_aftermath(plain.attacks[0], text)
        plain = Turn((first, *plain.attacks[1:])) if first else None
    whole = "; ".join([", ".join([str(plain), *riders.clauses]), *riders.lines]) if isinstance(plain, Turn) else ""
    if turn := _parsed(whole, words):
        return turn, entry._replace(text=riders.text), riders.statements
    return read_action(entry.text, words), entry, []


def _situations(turn: Turn | str | None) -> list[str]:
    """The states in which it deals other damage, for those that are no condition."""
    clauses = [damage for attack in turn.attacks for damage in attack.damage] if isinstance(turn, Turn) else []
    return [f"situation {one.only_if}" for one in clauses if one.when == INSTEAD and one.only_if not in STATES]


def _parsed(notation: str, words: Vocabulary) -> Turn | None:
    """None where the pieces do not go together, which leaves the printed text to be accounted for."""
    try:
        return parse_turn(notation, None, words) if notation else None
    except HitmathError:
        return None


def _boost(
    actions: Actions, entries: dict[str, Entry], boosts: dict[Entry, TraitBonus], words: Vocabulary
) -> list[account.Remark]:
    """Adds each trait's clauses to the attacks that it names. The notes are on those that fit none."""
    notes = []
    for trait, boost in boosts.items():
        rolled: Actions = {name: turn for name, turn in actions.items() if _is_weapon(turn)}
        names = [named(boost.attack, rolled)] if boost.attack else list(rolled)
        changed = {name: _boosted(actions[name], boost.clauses, words) for name in names if name and boost.clauses}
        bonus = named(boost.bonus_attack, rolled) if boost.bonus_attack else None
        if (boost.clauses and not (changed and all(changed.values()))) or (boost.bonus_attack and not bonus):
            notes += account.of_trait(trait, "", {})
            continue
        if bonus and (turn := _parsed(f"{actions[bonus]}, {boost.bonus_terms}", words)):
            name = printable(trait.name.partition(" (")[0]) or "Charge"
            actions[name], entries[name] = (
                turn,
                Entry(name, str(turn), timing=timing.BONUS, usage=timing.with_usage(trait).usage),
            )
        actions |= changed
    return notes


def _boosted(turn: Turn | str | None, clauses: str, words: Vocabulary) -> Turn | None:
    assert isinstance(turn, Turn)
    lines = [f"{attack}, {clauses}" if _is_swung(attack) else str(attack) for attack in turn.attacks]
    return _parsed("; ".join(lines), words)


def _is_weapon(turn: Turn | str | None) -> bool:
    """What only follows from its hit does not count."""
    own = [attack for attack in turn.attacks if not attack.follows] if isinstance(turn, Turn) else []
    return bool(own) and _is_swung(own[-1])


def _is_swung(attack: Attack) -> bool:
    return attack.to_hit is not None and "spell" not in attack.tags


def _is_made_of_others(entry: Entry, turn: Turn | str | None) -> bool:
    return not isinstance(turn, Turn) and (timing.is_multiattack(entry.name) or bool(_BORROWS.fullmatch(entry.text)))


def _acts_alone(entry: Entry) -> bool:
    return entry.timing in (timing.FREE, timing.ON_DEATH)


def _of_others(
    entry: Entry, creature: str, parts: Actions, spells: Actions
) -> tuple[Turn | str | None, dict[str, Turn]]:
    """Multiattack, or an entry that only makes another action: its first choice, and the others."""
    if timing.is_multiattack(entry.name) or not (borrows := _BORROWS.fullmatch(entry.text)):
        turn = read_multiattack(entry.text, creature, parts)
        choices = other_choices(entry.text, creature, spells | parts) if isinstance(turn, Turn) else {}
        free = [opener.lower() for opener in _OPENER.findall(entry.text)]
        return turn, {name: other for name, other in choices.items() if name not in free}
    text = f"it {borrows['what']}"
    used = re.fullmatch(r"uses (?:its )?([\w' -]+)", borrows["what"])
    if used and (name := named(used[1].lower(), parts)):
        return parts[name], {}
    turn = read_multiattack(text, creature, parts, "It")
    if not isinstance(turn, Turn):
        return None, {}
    return turn, other_choices(text, creature, parts)


def _timed(actions: Actions, entries: dict[str, Entry]) -> Actions:
    """What deals no damage and opens Multiattack, as Frightful Presence does, costs no action."""
    openers = [_OPENER.search(entry.text) for name, entry in entries.items() if timing.is_multiattack(name)]
    free = {named(opener[1].lower(), actions) for opener in openers if opener}
    timed: Actions = {}
    for name in sorted(actions, key=lambda name: not timing.is_multiattack(name)):
        turn, entry = actions[name], entries[name]
        if isinstance(turn, Turn):
            is_free = name in free and not turn.deals_damage
            turn = timing.timed(turn, entry._replace(timing=timing.FREE) if is_free else entry)
            if is_free:
                first, *rest = turn.attacks
                turn = Turn((replace(first, flags=first.flags | {"with attacks"}), *rest))
        timed[name] = turn
    return timed


def _noted(turn: Turn, notes: list[account.Remark]) -> Turn:
    first, *rest = turn.attacks
    return Turn((replace(first, unread=(*first.unread, *account.shown(notes, "action"))), *rest))


def _limited(turn: Turn, usage: Usage) -> Turn:
    """Each line gets the action's recharge or uses, unless it states its own or only follows a hit."""
    if usage == AT_WILL:
        return turn
    notes = [usage.assumed] if usage.assumed else []
    if usage.recharge and any(SHARING not in attack.flags and not attack.follows for attack in turn.attacks[1:]):
        notes.append("The action recharges as a whole, and here each of its lines rolls for itself.")
    return Turn(
        tuple(
            attack
            if attack.uses or attack.recharge or attack.follows
            else replace(attack, recharge=usage.recharge, uses=usage.uses, assumed=(*attack.assumed, *notes))
            for attack in turn.attacks
        )
    )


def _by_name(entries: Iterable[Entry]) -> dict[str, Entry]:
    """A name loses its `(Recharge 5-6)`, unless that is all that tells it from another."""
    named: dict[str, Entry] = {}
    for entry in entries:
        full = printable(entry.name[:_LONGEST_NAME]) or "Action"
        short = _USAGE.sub("", full) or full
        spellings = (
            short,
            f"{short} ({entry.timing.removesuffix(' action')})" if entry.timing else full,
            full,
            f"{full} #{len(named) + 1}",
        )
        name = next((spelling for spelling in spellings if spelling not in named), f"#{len(named) + 1}")
        named[name] = entry._replace(text=" ".join((entry.text or entry.name).split()))
    return named


def _options(entry: Entry, words: Vocabulary) -> list[Entry]:
    """Breath Weapons holds a Fire Breath and a Sleep Breath: each is an action of its own."""
    first, *rest = re.split("\n+", entry.text)
    if rest and re.search("following|below", first) and not re.search(r"\dd\d|DC", first):
        options = split_entries(rest)
        if options and options[0].name:
            usage = entry.usage
            if usage != AT_WILL and sum(bool(_deals(words).search(option.text)) for option in options) > 1:
                usage = usage._replace(assumed=_SHARED)
            usage = usage._replace(assumed=_IN_ORDER) if "sequence" in first else usage
            return [timing.with_usage(option._replace(usage=usage, timing=entry.timing)) for option in options]
    return [entry]


@lru_cache(maxsize=1024)
def read_action(text: str, words: Vocabulary) -> Turn | str | None:
    """A turn, a note on why it cannot be read, or None if it neither deals damage nor plainly brings a condition."""
    if text.startswith('unread "'):
        return note("unread", text.removeprefix("unread").strip(' "'))
    deals = _deals(words).search(text)
    if not deals and not _SAVE.search(text) and not text.startswith(("heal ", "temp hp ", "always ")):
        return None
    try:
        text = _SHORTHAND.sub(r"\1", text).removesuffix(".")
        prose = len(text) <= limits.TEXT and _PROSE.search(text)  # Failing as notation first costs a spelling search.
        turn = parse_turn((prose and translate_action(text.translate(PLAIN), words)) or text, None, words)
    except NotationError:
        return note("unread", "Its wording is not one that hitmath knows.") if deals else None
    except HitmathError as error:
        return note("unread", error.message) if deals else None
    return turn if turn.deals_damage or any(attack.effects or attack.helps for attack in turn.attacks) else None


@lru_cache(maxsize=8)
def _deals(words: Vocabulary) -> re.Pattern[str]:
    """An amount soon followed by a damage type or by the word damage, or a 3.5 or Pathfinder attack."""
    after = rf"damage(?<!the damage)(?!~roll) | {one_of(words.types)}"
    return pattern(rf"""
        [\d?]\)?~?\[?(?:[a-z]{{1,20}},?~){{0,6}}(?:{after})\b | damage~equal~to
        | \dd\d[^.]{{0,60}}\bdamage\b(?!~roll) | to~hit,~\d | hit:~\d
        | [-+]\d{{1,3}}(?:~(?:melee|ranged|touch|incorporeal)\b|~?\(\d) | (?:swarm|troop)~?\(\d""")


def _marked(attack: Attack, entry: Entry, magic: set[str], ignored: tuple[str, ...]) -> Attack:
    """With what its creature's traits give it, and with its name on its notes."""
    weapon_tags = entry.tags | magic
    if attack.unread:
        attack = replace(attack, unread=tuple(account.from_entry(entry.name, note) for note in attack.unread))
    if weapon_tags and attack.to_hit is not None and attack.tags.isdisjoint(("spell", "nonmagical")):
        attack = replace(attack, tags=attack.tags | weapon_tags)
    if ignored:
        attack = replace(attack, ignores=(*attack.ignores, Ignore("ignore resistance", ignored)))
    return attack
