"""When an entry is used, what that costs, and how many it reaches."""

import re

from msgspec.structs import replace

from hitmath.model.areas import SHAPES, targets_in
from hitmath.model.attack import LEGENDARY_POOL, Cost, Turn
from hitmath.model.words import TIMINGS
from hitmath.text.printed.usage import AT_WILL, usage_in_name
from hitmath.text.printed.wording import COUNTS, one_of, pattern
from hitmath.text.readers.block import Block, Entry

BONUS, FREE, LEGENDARY_ACTION, REACTION, ON_DEATH = TIMINGS
_USUAL_USES = 3
_COST = pattern(r"\((?:costs?~)?([1-9])~(?:legendary~)?actions?\b")
_USES = pattern(r"can~take~([1-9]|one|two|three|four|five)~legendary~actions?|legendary~action~uses:?~([1-9])")
_ONCE_A_ROUND = pattern(r"""
    (?:failure~or~success:~)?[\w'~-]{1,60}~can't~take~this~action~again~until~the~start~of~its~next~turn\.?""")
_AS_BONUS = pattern(r"as~a~bonus~action\b")
_FEET = r"(?P<feet>\d{1,4})[~-]?(?:foot|feet|ft)\b\.?"
_SHAPE = pattern(rf"{_FEET}(?:[~-]long)?(?:,?~(?:by~)?\d+[~-](?:foot|ft\.?)[~-]wide)?[~-](?P<shape>{one_of(SHAPES)})")
_LINE = pattern(rf"\bline~(?:of~\w+~)?(?:that~is~)?{_FEET}~long")
_AROUND = pattern(rf"\bwithin~{_FEET}")
_EVERYONE = pattern(r"""
    \b(?:each|every|any|all|one~or~more)~(?:[\w-]+~){0,4}?(?:creatures?|enemy|enemies|humanoids?|targets?)\b
    | (?:^|\.~)creatures~within | ^(?:if|when)~a~creature~(?=[^.]{0,60}starts~its~turn.{0,120}?can~force)""")
_SEVERAL = pattern(rf"\b(?:up~to~|targets~)({one_of(COUNTS)})~(?:\w+~)?(?:creatures|targets)\b(?!~swallowed)")
_SAVE = pattern(r"saving~throw(?!:)|failure:|\btakes?~\d")


def is_multiattack(name: str) -> bool:
    return name.lower().replace("-", "").startswith("multiattack")


def label(entry: Entry) -> str:
    """Its name, fit to name a pool or an effect."""
    words = re.findall(r"[a-z]+", entry.name.partition("(")[0].lower().replace("'", ""))
    return " ".join([word for word in words if word not in ("and", "or", "with", "if", "while", "unless")][:4]) or "own"


def of_heading(heading: str) -> str:
    """For the entries under a heading or in a field: `Bonus Actions`, `legendary_actions`."""
    heading = heading.lower()
    if "legendary" in heading or "mythic" in heading:
        return LEGENDARY_ACTION
    if "bonus" in heading:
        return BONUS
    return REACTION if "reaction" in heading else ""


def with_usage(entry: Entry) -> Entry:
    """What the name or the text prints wins over a format's fields."""
    if (usage := usage_in_name(entry.name)) != AT_WILL:
        entry = entry._replace(usage=usage._replace(assumed=usage.assumed or entry.usage.assumed))
    if cost := _COST.search(entry.name):
        entry = entry._replace(timing=LEGENDARY_ACTION, cost=int(cost[1]))
    if "this action again" in entry.text and (limit := _ONCE_A_ROUND.search(entry.text.replace("’", "'"))):
        # A recharge that cannot fail comes as its next turn starts.
        text = entry.text[: limit.start()] + entry.text[limit.end() :]
        entry = entry._replace(text=text.strip(), usage=entry.usage._replace(recharge=entry.usage.recharge or 1))
    return entry._replace(timing=BONUS) if not entry.timing and _AS_BONUS.match(entry.text) else entry


def clauses(entry: Entry) -> list[str]:
    if entry.timing == LEGENDARY_ACTION:
        return [LEGENDARY_ACTION, str(Cost(LEGENDARY_POOL, entry.cost))]
    return [entry.timing] if entry.timing else []


def timed(turn: Turn, entry: Entry) -> Turn:
    """The first line says when the action is taken, and pays for the others."""
    first, *rest = turn.attacks
    if not entry.timing or not first.flags.isdisjoint(TIMINGS):
        return turn
    first = replace(first, flags=first.flags | {entry.timing})
    if entry.timing != LEGENDARY_ACTION:
        return Turn((first, *rest))
    covered = [one if "otherwise" in one.flags else replace(one, flags=one.flags | {"likewise"}) for one in rest]
    return Turn((replace(first, cost=Cost(LEGENDARY_POOL, entry.cost)), *covered))


def is_preamble(entry: Entry) -> bool:
    """The paragraph that says how many legendary actions there are."""
    return bool(_USES.search(f"{entry.name} {entry.text}"[:200]))


def legendary_pool(block: Block) -> list[str]:
    entries = [*block.traits, *block.actions, *block.unused]
    if all(with_usage(entry).timing != LEGENDARY_ACTION for entry in block.actions):
        return []
    stated = next(filter(None, (_USES.search(f"{entry.name} {entry.text}"[:200]) for entry in entries)), None)
    count = (stated[1] or stated[2]).lower() if stated else ""
    return [f"pool {COUNTS.get(count) or count or block.legendary_uses or _USUAL_USES} {LEGENDARY_POOL} (each turn)"]


def with_area(turn: Turn, text: str) -> Turn:
    first, *rest = turn.attacks
    if first.to_hit is not None or first.targets or first.helps:
        return turn
    return Turn((replace(first, targets=_targets(text)), *rest))


def _targets(text: str) -> int | None:
    """Only what is printed before the outcome says who is caught."""
    aim = text[: outcome.end()] if (outcome := _SAVE.search(text)) else text
    if several := _SEVERAL.search(aim):
        return COUNTS[several[1].lower()]
    if area := _SHAPE.search(aim):
        return targets_in(area["shape"].lower(), int(area["feet"]))
    if line := _LINE.search(aim):
        return targets_in("line", int(line["feet"]))
    if not (everyone := _EVERYONE.search(aim)):
        return None
    around = _AROUND.search(aim, everyone.start())
    return targets_in("radius", int(around["feet"]) if around else 0)
