"""Rewords Multiattack once for each of its other choices, as a fixed set of attacks."""

import re
from collections.abc import Iterator
from itertools import chain

from hitmath.errors import HitmathError
from hitmath.model.attack import Turn
from hitmath.text.printed.wording import pattern
from hitmath.text.readers.multiattack import (
    COUNT,
    Actions,
    MultiattackStep,
    attacks_of,
    count_of,
    first_steps,
    named,
    plain,
    steps_in,
)

_MOST = 8
_OTHER = pattern(rf"""
    (?:,|~|--)or,?~(?=(?:it~|he~|she~|they~|can~)*(?:makes?|uses?|{COUNT})\b) | \.~alternatively,~
        | \.~(?=in~\w+~form,)""")
_EITHER = pattern(r"(?P<names>[a-z'~-]{2,80}(?:,~[a-z'~-]{2,40}){0,4},?~or~[a-z'~-]{2,60})")
_REPLACES = pattern(rf"""
    \breplace~(?P<count>{COUNT}|any|the)~(?:of~\w+~)?(?P<old>[a-z~]{{0,30}}?)attacks?~with~(?P<new>[^.]{{1,120}})
    | \bcan~(?:use|make)~(?P<new_>[^.]{{1,40}}?)~in~place~of~(?P<count_>{COUNT}|any|its)~(?:{COUNT}
        ~)?(?P<old_>[^.]{{0,40}})
    | \b(?P<count__>one)~of~which~can~be~(?P<new__>[^.]{{1,40}})""")
_ALSO_USES = pattern(r"""
    \b(?:and~(?:it~)?(?:can~use|uses)|can~also~(?:use|make))~(?P<names>[a-z'~-]{2,60}?)(?:~once)?(?:\.|$)""")
CASTS = pattern(r"""
    spellcasting~to~cast~(?P<spell>[a-z'~]{1,40}?)(?:~\(level~(?P<level>[1-9])~version\))?(?=[.,]|~or~|$)""")
_FILLER = pattern(
    r"""\([ab]\)|\b(?:a~use~of|either|if~available|attacks?|an?|one|its|his|her|the|with|uses?|other|melee)\b"""
)


def other_choices(text: str, creature: str, actions: Actions) -> dict[str, Turn]:
    """Each under the name of what sets it apart from the first choice."""
    text = CASTS.sub(r"\g<spell>", plain(text, creature))
    try:
        first = first_steps(text, actions)
    except HitmathError:
        return {}
    choices: dict[str, Turn] = {}
    seen = [_tally(first)]
    if harmless := [step.action for step in first if _is_harmless(actions[step.action])]:
        choices[_label(harmless[0])] = _turn(first, actions)
    ways = _swaps(text, first, actions), _replacements(text, first, actions), _additions(text, first, actions)
    for steps in chain(*ways, _others(text, actions)):
        new = [step.action for step in steps if step.action not in seen[0] and actions[step.action]]
        if _tally(steps) in seen or len(choices) >= _MOST or any(isinstance(actions[one.action], str) for one in steps):
            continue
        seen.append(_tally(steps))
        if new and (turn := _turn(steps, actions)).attacks:
            choices.setdefault(_label(new[0]), turn)
            if "grappled" in turn.attacks[0].needs and (grapple := f"{steps[0].action} (grapple)") in actions:
                choices.setdefault("grapple", _turn([steps[0]._replace(action=grapple), *steps[1:]], actions))
    return choices


def _is_harmless(turn: Turn | str | None) -> bool:
    return isinstance(turn, Turn) and not turn.deals_damage


def _label(action: str) -> str:
    return action.partition(" (")[0].lower()


def _turn(steps: list[MultiattackStep], actions: Actions) -> Turn:
    """What needs a state that no step brings goes first, so that the turn is one for such a target."""
    parts = [attacks for step in steps if step.times and (attacks := attacks_of(step, actions))]
    brought = {effect.name for attacks in parts for attack in attacks for effect in attack.effects}
    parts.sort(key=lambda attacks: not (attacks[0].needs and brought.isdisjoint(attacks[0].needs)))
    return Turn(tuple(chain(*parts)))


def _tally(steps: list[MultiattackStep]) -> dict[str, int]:
    return {one.action: sum(step.times for step in steps if step.action == one.action) for one in steps}


def _names(text: str, actions: Actions) -> list[str]:
    pieces = (" ".join(_FILLER.sub("", piece).split()) for piece in re.split(r",? or |, ", text))
    return [name for piece in pieces if piece and (name := named(piece, actions))]


def _swaps(text: str, first: list[MultiattackStep], actions: Actions) -> Iterator[list[MultiattackStep]]:
    """`two Claw or Ray attacks`, `one with its claws or spear`."""
    for clause in re.split(rf"\band\b|[.:]|{_OTHER.pattern}", text, flags=re.VERBOSE):
        if "replace" not in clause and "place of" not in clause and (either := _EITHER.search(clause)):
            listed = re.split(rf"\b(?:{COUNT}|uses?|with(?= .* or ))\b", either["names"].replace(" or with ", " or "))[
                -1
            ]
            names = _names(re.sub(r" in any combination| using ", " ", listed), actions)
            if old := next((step for step in first if step.action in names), None):
                for name in names:
                    yield [MultiattackStep(step.times, name) if step is old else step for step in first]
    if mixed := re.search(r"using ([^.]{1,120}) in any combination", text):
        for name in _names(mixed[1].replace(" and ", " or "), actions) if len(first) == 1 else ():
            yield [MultiattackStep(first[0].times, name)]


def _replacements(text: str, first: list[MultiattackStep], actions: Actions) -> Iterator[list[MultiattackStep]]:
    """`It can replace one attack with a Tail attack`."""
    for found in _REPLACES.finditer(text):
        count, old, new = (
            next((value for key, value in found.groupdict().items() if value and key.rstrip("_") == name), "")
            for name in ("count", "old", "new")
        )
        olds = _names(old, actions)
        given_up = next((step for step in first if step.action in olds), max(first, key=lambda step: step.times))
        for name in _names(new, actions):
            if count == "any":
                yield [MultiattackStep(sum(step.times for step in first), name)]
                continue
            times = given_up.times if count in ("its", "the") else count_of(count)
            kept = [step._replace(times=step.times - times) if step is given_up else step for step in first]
            if times <= given_up.times:
                yield [*kept, MultiattackStep(1, name)]


def _additions(text: str, first: list[MultiattackStep], actions: Actions) -> Iterator[list[MultiattackStep]]:
    """`... and can use Rope`, `... and uses a spell or Kiss`."""
    for found in _ALSO_USES.finditer(text):
        names = _names(found["names"], actions)
        if all(step.action not in names for step in first):
            yield from ([*first, MultiattackStep(1, name)] for name in names)


def _others(text: str, actions: Actions) -> Iterator[list[MultiattackStep]]:
    """`..., or it makes two Hurl Flame attacks`."""
    for part in _OTHER.split(text)[1:]:
        try:
            yield steps_in(re.sub(r"\b(?:can )?use ", "uses ", part.partition(". ")[0]), actions)
        except HitmathError:
            continue  # The first choice's note says that there are others.
