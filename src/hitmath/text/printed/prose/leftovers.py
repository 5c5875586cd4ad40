"""Accounts for the dice and damage that an action prints and its translation does not use."""

from collections.abc import Iterator

from hitmath import limits
from hitmath.errors import listed
from hitmath.model.defense import Defense
from hitmath.text.printed.figures import COUNTS, changes_no_hit, missing
from hitmath.text.printed.prose.amounts import PrintedAmount
from hitmath.text.printed.prose.passage import CONDITION, LATER, Passage
from hitmath.text.printed.prose.saves import Stake
from hitmath.text.printed.wording import DICE, assumed, pattern, unread, without_quotes

_CIRCUMSTANCES = {
    "with two hands": pattern(r"two~hands|two-handed|both~hands"),
    "at half hit points or fewer": pattern(r"(?<!target~is~)bloodied|has~half"),
    "at range": pattern(r"at~range|\ba~ranged~attack|(?:if|when)~thrown"),
    "with advantage": pattern(r"\bif~[^.]{0,40}(?:ha[ds]|with)~advantage"),
    "after a charge": pattern(r"\bmove[ds]~.{0,40}straight"),
    "on a badly failed save": pattern(r"by~\d+~or~more"),
}
_ON_SUCCESS = pattern(r"(?:on~a~success|success:|that~succeeds|if~.{0,25}succeeds)")
_HELD = pattern(
    r"\b(?:swallowed|engulfed|attached|grappled|restrained|poisoned|burning|cursed|bleeding|infected|extra)\b"
)
_INSTEAD = pattern(r"~instead | ~[^.]{0,40}\bwith~two~hands")
_OPTIONS = pattern(r"one~of~(?:the~following|these)")
_TO_OTHERS = pattern(r"\bwithin~\d|\bother~creature|\banother~(?:creature|target)|\bsecond~(?:creature|target)")

_DICE = pattern(rf"(?<![\w+])(?:{DICE}|\d{{1,9}}(?=~(?!or~)[a-z]+~damage\b(?!~or~(?:more|less))))")
_NO_DAMAGE = pattern(r"""
    \b(?: regains? | heals? | gains? | roll(?:s|ing)? | (?:reduc|decreas|lower|increase|drain)\w* | subtracts?
        | carries | penalty | summons? | ages?
        | strength | dexterity | constitution | intelligence | wisdom | charisma
    )\b""")
_LOSS = pattern(r"\)?~(?:hp|hit~points?)")

# Wording that changes damage without printing an amount.
_UNREAD = {
    "It gets past some resistance or immunity": pattern(r"\b(?:ignor|bypass|overcom)\w+~[^.]{0,40}(?:resistan|immun)"),
    "It has its own rule for critical hits": pattern(r"(?:is|counts~as)~automatically~a~critical|dice~three~times"),
    "Damage that is printed with no amount is left out": pattern(r"""
        \b(?:tak|deal|suffer)\w{0,3}~(?:(?:extra|additional|falling|\w+)~)?damage~(?:equal|as~(?:if|normal))
        | \b(?:tak|deal)\w{0,3}~(?:the~same|that|the~\w+'s|falling)~(?:\w+~)?damage"""),
    "Damage that is multiplied in some cases is counted once": pattern(r"""
        \b(?:double|twice|triple|maximum)~(?:the~|as~much~)?(?:\w+~)?damage | damage~is~(?:doubled|tripled)"""),
    "An effect that drops the target to 0 hit points is left out": pattern(r"""
        (?:\bor~(?:be~)?|failure:?~(?:\w+~){1,3})(?:drops?|reduced)~to~0"""),
    "It lowers an ability score, which is not applied": pattern(r"\bscore~(?:is~reduced|decreases)~by"),
    "It takes away actions or reactions, which is not applied": pattern(r"""
        \bcan(?:'t|not)~(?:take|use)~(?:any~|a~)?reactions? | \beither~an~action~or~a~bonus~action"""),
    "A penalty to AC or to rolls is not applied": pattern(r"\d~penalty~to~(?:the~|its~)?(?:ac|attack|damage|sav)"),
    "Advantage or disadvantage that it brings is not applied": pattern(r"""
        \b(?:has|have)~(?:dis)?advantage~on~(?:the~next~attack|its~next~attack|(?:\w+~){0,4}saving~throws)"""),
    "It stops healing, which is not applied": pattern(r"\bcan(?:'t|not)~regain~(?:hit~points|hp)"),
    "Its automatic hits on a target that it holds are not applied": pattern(r"\bcan~automatically~hit\b"),
    "A wound that deepens with each hit is counted once": pattern(r"damage~dealt~by~the~wound~increases"),
    "Advantage that the attack has in some cases is not applied": pattern(r"\(with~advantage"),
}


def unused_amount(passage: Passage, amount: PrintedAmount, stake: Stake | None) -> Defense:
    """Why this damage is not counted."""
    lead, rest = passage.before(amount.start), passage.after(amount.end)
    figure = f"{amount} ({stake.throw.save(bool(stake.halving))})" if stake else str(amount)
    if stake and stake.throw.start < amount.start:
        lead = passage.before(passage.announcement(stake.throw.start)) + lead
    repeated = "repeat" in passage.text[: amount.start] and "fail" in lead
    quoted = passage.quote(amount.start)
    if repeated or amount.rolls[0].ongoing:
        return unread(f"Later or repeated damage of {figure} is left out", quoted)
    if _ON_SUCCESS.search(lead) or _ON_SUCCESS.match(rest.strip()):
        return unread(f"A successful save still brings {figure}, which is not counted", quoted)
    if is_alternative(passage, amount) or _INSTEAD.match(rest) or (stake and _OPTIONS.search(passage.text)):
        return assumed(f"The alternative of {figure}{_circumstance(rest)} is not used.")
    if LATER.search(lead + rest):
        return unread(f"Later or repeated damage of {figure} is left out", quoted)
    if amount.limited or CONDITION.search(lead) or _HELD.search(lead):
        when = _circumstance(lead + rest) or " in some cases"
        return unread(f"The {figure} that is dealt only{when} is left out", quoted)
    if _TO_OTHERS.search(lead):
        return unread(f"The {figure} to creatures nearby is left out", quoted)
    return unread(f"It is not clear when the {figure} is dealt, so it is not counted", quoted)


def is_alternative(passage: Passage, amount: PrintedAmount) -> bool:
    return passage.text.endswith((" or ", "(or "), 0, amount.start)


def _circumstance(text: str) -> str:
    return next((f" {name}" for name, wording in _CIRCUMSTANCES.items() if wording.search(text)), "")


def other_wording(passage: Passage, amounts: list[PrintedAmount]) -> Iterator[Defense]:
    """Notes on dice outside every amount, and on damage that has no amount."""
    harmless = []
    for found in _DICE.finditer(passage.text):
        if any(amount.start <= found.start() < amount.end for amount in amounts):
            continue
        dice, rest = found[0].replace(" ", ""), passage.after(found.end())
        near = passage.before(found.start())[-60:] + rest[:16]
        if "maximum" in near and not COUNTS.match(rest):
            yield unread(f"A change of {dice} to a hit point maximum is left out", passage.quote(found.start()))
        elif dice[0] == "d" or COUNTS.match(rest) or _NO_DAMAGE.search(near):
            harmless.append(dice)
        elif _LOSS.match(rest):
            yield unread(f"A loss of {dice} hit points is not damage, and is left out", passage.quote(found.start()))
        else:
            yield unread(f"It is not clear what the {dice} is for, so it is not counted", passage.quote(found.start()))
    if harmless:
        yield assumed(f"Dice that are not its damage are left out: {listed(dict.fromkeys(harmless))}.")
    for note, wording in _UNREAD.items():
        if match := wording.search(passage.text):
            yield unread(note, passage.quote(match.start()))


def unused_saves(passage: Passage, translation: str) -> Iterator[Defense]:
    """Notes on the DCs that no clause and no other note holds. That of an ability check changes no hit."""
    for figure in missing(passage.text, without_quotes(translation))[: limits.PARTS]:
        if figure.kind == "dc" and not changes_no_hit(passage.text, figure):
            yield unread(f"What its {figure.printed} decides is not applied", passage.quote(figure.place))
