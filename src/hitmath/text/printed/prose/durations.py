"""Finds how long a printed condition lasts, and notes each ending that the notation cannot write."""

import re
from typing import NamedTuple

from msgspec.structs import replace

from hitmath import limits
from hitmath.errors import listed
from hitmath.model.effect import UNTIL_ENDED, Duration
from hitmath.model.words import CONDITIONS
from hitmath.text.printed.prose.passage import Passage
from hitmath.text.printed.prose.saves import Throw, find_throws
from hitmath.text.printed.wording import one_of, pattern

NAME = one_of(CONDITIONS[: CONDITIONS.index("unconscious") + 1])
SELF_ENDING = ("prone", "grappled")
"""The rules say how these end: by standing up, and by escaping."""

_ROUNDS = {"round": 1, "turn": 1, "min": 10, "minute": 10, "hr": 600, "hour": 600, "day": 14_400}
_SPAN = rf"""
    (?: (?:\d{{1,4}}~\()? (?P<dice>\d{{1,3}})d(?P<sides>\d{{1,3}}) (?:~?\+~?(?P<plus>\d{{1,3}}))? \)?
      | (?P<count>\d{{1,6}}|an?|one) )
    ~(?P<unit>{one_of(_ROUNDS)})s?\b"""
_FOR = pattern(rf"(?:^~|\bfor~(?:up~to~|the~next~)?){_SPAN}")
_FOR_LATER = pattern(rf"""
    (?: \bafter~(?=\d+~\w+~(?:it|the~\w+)~(?:automatically~)?succeeds)
      | \b(?:effects?|condition|poison(?:ing)?|paralysis|blindness)~(?:lasts?~(?:for~)?|ends~after~) ) {_SPAN}""")
_UNTIL_TURN = pattern(r"""
    \b(?:until|till)~(?: (?:the~)?(?P<edge>start|beginning|end)~of~ | (?=(?:[\w'-]+~){1,4}next~turn) )
    (?P<whose>(?:(?!next~|until~|or~)[\w'-]+~){0,6}?) (?P<next>next~)?turn\b""")
_ITS = pattern(r"(?:its|it's|is|their|(?:the~|that~)?(?:\w+ed~)?(?:target|creature|victim)'?s?'?)~")

_REPEAT = pattern(r"""
    \bre-?saves?\b | \b(?:repeats?|repeating|re-?rolls?|re-?attempts?)~(?:\w+~){0,4}sav(?:e|ing)
    | \b(?:new|another)~(?:\w+~){0,3}sav(?:e|ing)""")
_ENDED_BY_SAVE = pattern(r"""
    \bsav(?:e|ing)\b.{0,200}\bend(?:s|ing)?~(?!of\b) | \bends\b.{0,100}\bsuccessful\b.{0,30}\bsav(?:e|ing)\b
    | \buntil~it~(?:succeeds|makes)""")
_EACH_TURN = pattern(r"""
    \b(?:(?P<edge>start|beginning|end)~of|on(?=~each))~(?:each~(?:of~)?)?(?P<whose>(?:(?!next~)[\w'-]+~){0,4}?)
    (?P<next>next~)?(?:turn|round)s?\b""")
_WORSENS = pattern(r"""
    \bsecond~fail | \bfails?~(?:\w+~){0,3}(?:again|twice|three~times)\b
    | \b(?:on~a~fail\w+|if~it~fails)\b[^.]{0,60}\b(?:petrified|unconscious|paralyzed|dies)\b""")
_IN_SIGHT = pattern(r"\bwith~disadvantage~if~[\w~]{1,40}~is~within~line~of~sight")
_SUBJECT = pattern(rf"(?:an?|the|each)~(?P<name>{NAME})~")
_HELD = pattern(r"[^.]{0,40}?(?:\bgrapple~ends|\bescape~dc|\bwhile~grappled|\bescapes\b)")
_REMOVED = pattern(r"\buntil~(?:[\w']+~){0,5}(?:cured|removed|healed|lifted|dispelled)\b")
_OTHER_ENDINGS = {
    "damage": pattern(r"\b(?:until|if|when)~(?:\w+~){1,3}takes~(?:any~)?damage"),
    "an action": pattern(r"\baction~to~|\bas~an~action|\bdc~\d+~[\w()~]{1,30}~check\b"),
    "a rest": pattern(r"(?:^[^.]*|\b(?:condition|effect)~lasts~)\buntil~[^.]{0,50}\brest\b"),
}
_ENDS_ON_DAMAGE = pattern(r"""
    (?: \buntil | \b(?:ends|wakes)~(?:\w+~){0,3}(?:if|when) )~(?:it|the~(?:target|creature))~takes~(?:any~)?damage
    (?=~or~|[.;]|$)""")
_WHEN_HURT = pattern(r"""
    (?: (?:whenever|each~time|if)~(?:\w+~){1,3}(?:takes~damage|suffers~any~harm)
      | (?P<by_its_side>each~time~[\w'~]{1,60}~anything~harmful~to~the~target) )
    (?:~or~[\w~]{1,40}?)?~(?:it|the~target)~(?:can~)?repeats?~the~saving~throw(?!~with)
    | the~target~repeats~the~save~whenever~it~takes~damage~(?!from)""")
_BY_ITS_SIDE = "Damage from anyone gives a new save, though only that from its side should."
_UNTIL_IT_DIES = pattern(r"""
    \buntil~the~(?!target|creature)\w+~(?:dies|is~destroyed(?=,?~is~on~a~different))
    (?:,?~(?:or~)?(?:until~it~)?is~on~a~different~plane)?""")
_ONE_AT_A_TIME = pattern(r"\bat~a~time\.~if~it~\w+~another,?~the~effect~on~the~previous~target~ends")
_SO_MANY = pattern(r"\bno~more~than~[^.]{1,80}~at~a~time")
_WORSE_FAILURE = pattern(r"\bby~\d+(?:~or~more|\+)|\bis~\d+~or~lower")
"""The endings that follow this are those of what a bad failure adds."""
_OTHER_LIMIT = pattern(r"\b(?:until|while|as~long~as)\b")
_REACH = 900


class PrintedDuration(NamedTuple):
    duration: Duration = UNTIL_ENDED
    assumed: tuple[str, ...] = ()
    grants: tuple[str, ...] = ()
    """The endings that are written in braces."""


def how_long(passage: Passage, names: list[str], end: int, cause: Throw | None) -> PrintedDuration:
    """For conditions whose names stop at `end`. `cause` is the save that they come with."""
    rest = passage.after(end).removeprefix(" conditions").removeprefix(" condition")
    later = passage.text[end : end + _REACH]
    timed = _until_a_turn(rest, names) or _for_a_time(_FOR.search(rest) or _FOR_LATER.search(later), names)
    if not timed and _HELD.match(rest):
        return PrintedDuration()
    duration, notes, grants = timed or PrintedDuration()
    own = _WORSE_FAILURE.split(later)[0]
    endings = [name for name, wording in _OTHER_ENDINGS.items() if wording.search(own)]
    if "damage" in endings and _ENDS_ON_DAMAGE.search(own):
        duration, endings = replace(duration, fragile=True), [one for one in endings if one != "damage"]
    repeat = None if duration.turns == 1 else _repeated_save(passage, names, end)
    if repeat is not None:
        saved = _save_ends(passage, names, repeat, cause)
        if saved:
            duration, notes = (
                replace(saved.duration, turns=duration.turns, fragile=duration.fragile),
                notes + saved.assumed,
            )
        elif cause and (hurt := _WHEN_HURT.match(passage.text, repeat)):
            grants, endings = (f"saves when hurt {cause.save()}",), [one for one in endings if one != "damage"]
            notes += (_BY_ITS_SIDE,) if hurt["by_its_side"] else ()
        else:
            endings.append("a later save")
    duration = replace(duration, tethered=bool(_UNTIL_IT_DIES.search(own)), sole=bool(_ONE_AT_A_TIME.search(own)))
    if _SO_MANY.search(own):
        notes += (f"It is for you to limit how many it has {listed(names)} at a time.",)
    untimed = _UNTIL_IT_DIES.sub("", _UNTIL_TURN.sub("", rest))
    untimed = _ENDS_ON_DAMAGE.sub("", untimed)
    if not endings and not duration.save_ends and _OTHER_LIMIT.search(untimed) and not _REMOVED.search(untimed):
        endings.append("other events")
    if endings:
        notes += (f"Being {listed(names)} can be ended by {listed(endings, 'or')}, which is not applied.",)
    elif duration == UNTIL_ENDED and not grants and not _REMOVED.search(later):
        notes += (f"Being {listed(names)} is taken to last until someone ends it.",)
    return PrintedDuration(duration, notes, grants)


def is_timed_at_once(passage: Passage, end: int) -> bool:
    """Whether a time follows a condition's name with nothing between them."""
    rest = passage.after(end).removeprefix(" condition")
    return bool(_UNTIL_TURN.match(rest, 1) or _FOR.match(rest, 1))


def _until_a_turn(rest: str, names: list[str]) -> PrintedDuration | None:
    if not (found := _UNTIL_TURN.search(rest)):
        return None
    its, ends = bool(_ITS.fullmatch(found["whose"])), found["edge"] == "end"
    named = found["whose"] not in ("", "the ", "this ", "that ")
    if named and (found["next"] or its or not ends):
        return PrintedDuration(Duration(turns=1, its=its, ends=ends))
    # The turn in progress has no duration of its own, and the next turn may be anyone's.
    nearest = Duration(turns=1, its=True, ends=ends and bool(found["next"]))
    edge = "ends" if nearest.ends else "starts"
    return PrintedDuration(nearest, (f"Being {listed(names)} is taken to last until the target's next turn {edge}.",))


def _for_a_time(found: re.Match[str] | None, names: list[str]) -> PrintedDuration | None:
    if not found:
        return None
    notes: tuple[str, ...] = ()
    if found["dice"]:
        count = int(found["dice"]) * (int(found["sides"]) + 1) // 2 + int(found["plus"] or 0)
        notes = (f"Being {listed(names)} lasts for a rolled time, which is taken at its average.",)
    else:
        count = int(found["count"]) if found["count"].isdigit() else 1
    rounds = min(max(count * _ROUNDS[found["unit"]], 1), limits.NUMBER)
    return PrintedDuration(Duration(turns=rounds), notes)


def _repeated_save(passage: Passage, names: list[str], end: int) -> int | None:
    """Where the words start that give a later save against these conditions, and not against another."""
    for start in (end, *passage.starts(end - 1)):
        if start > end + _REACH:
            break
        sentence = passage.text[start : passage.span(start)[1]]
        subject = _SUBJECT.match(sentence)
        if subject and subject["name"] not in names:
            continue
        if _REPEAT.search(sentence) or _ENDED_BY_SAVE.search(sentence):
            return start
    return None


def _save_ends(passage: Passage, names: list[str], start: int, cause: Throw | None) -> PrintedDuration | None:
    """None if the save does not come with a turn, or if it is not known."""
    stop = passage.span(start)[1]
    turns = list(_EACH_TURN.finditer(passage.text, start, stop))
    throws = find_throws(passage)
    own = [throw for throw in throws if start <= throw.start < stop]
    earlier = [throw for throw in throws if throw.start < start]
    throw = own[0] if own else cause or next(reversed(earlier), None)
    if not turns or not throw:
        return None
    when = next((turn for turn in turns if turn["edge"] == "end"), turns[0])  # The other may be ongoing damage's.
    notes = []
    if when["edge"] != "end" or when["next"] or (when["whose"] and not _ITS.match(when["whose"])):
        notes.append(f"The save against being {listed(names)} is taken to be repeated as each of its turns ends.")
    if _WORSENS.search(passage.text, start, start + _REACH):
        notes.append(f"What a further failed save adds to being {listed(names)} is left out.")
    same = cause is not None and throw.save() == cause.save()
    if hindered := same and bool(_IN_SIGHT.search(passage.text, start, stop)):
        notes.append("It is taken to stay in the target's sight.")
    duration = Duration(save_ends=True, save=None if same else throw.save(), hindered=hindered)
    return PrintedDuration(duration, tuple(notes))
