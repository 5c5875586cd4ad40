"""Wording that goes with an action in a whole stat block, where a situation can be set and a holder can drop."""

import re
from typing import NamedTuple

from hitmath.model.words import TYPES
from hitmath.text.printed.idle import without_curse
from hitmath.text.printed.wording import DICE, one_of, pattern

WHO = r"[\w'~-]{1,50}?"
AMOUNT = rf"(?:\d{{1,4}}~\()?(?P<dice>{DICE})\)?"
HARM = rf"{AMOUNT}(?:~(?P<type>{one_of(TYPES)}))?~damage"
SIZE = r"(?:tiny|small|medium|large|huge)~or~smaller"
_EACH_TURN = rf"at~the~(?P<edge>start|end)~of~each~of~(?:its|{WHO}'s)~turns"
_ON_HIT = r"(?P<rest>\bhit:~[\w~()+]{1,80}~damage)"

CORRODED = "corroded armor {-1 ac; ac at least 10} (stacks 8)"
"""SRD: armor is destroyed at AC 10, which is 8 below plate."""
_CLINGS = "The target is taken to be small enough, and to be its only one until someone ends the hold."
_STONE = "DC $dc $save or restrained {worsens to petrified ($hours hours)} (save ends)"


class Riders(NamedTuple):
    text: str
    """What is left for the reader of actions."""
    clauses: list[str]
    lines: list[str]
    """These follow the action's own."""
    statements: list[str]


# Each wording, and its clause. `$name` is a group of the wording, and `$rest` stays in the text.
_CLAUSES = {
    pattern(rf"""{_ON_HIT},~and~(?!the~target){WHO}~has~advantage~on~the~next~attack~roll~it~makes
        ~before~the~end~of~this~turn"""): "you gain momentum {advantage} (one roll, this turn)",
    pattern(r"""(?P<rest>failure:~[^.]{1,60}~damage),~and~the~target~has~disadvantage~on~saving~throws~to~maintain
        ~concentration~until~the~end~of~its~next~turn"""): (
        "on fail distracted {concentration disadvantage} (until its next turn ends)"
    ),
    pattern(rf""",~and~(?:if~the~target~is~{SIZE},~)?{WHO}~attaches~to~(?:it|the~target)(?P<rest>\.)
        ~if~[^.]{{1,90}}~ha[sd]~advantage~[^.]{{1,120}}\bblinded\b[^.]{{1,60}}~while~{WHO}~is~attached[^.]{{0,20}}\.
        ~while~attached[^.]{{1,110}}~(?:but|and)~has~advantage~on~(?:its|the)~attack~rolls?\."""): (
        "always attached (until you drop), always blinded (until you drop) (with advantage), advantage if attached, "
        f'assumed "{_CLINGS}"'
    ),
    pattern(rf"""~?if~the~target~is~a~creature~other~than~[\w~]{{1,40}},~it~must~succeed~on~a~dc~(?P<dc>\d+)
        ~(?P<save>\w+)~saving~throw~or~lose~{AMOUNT}~hit~points~{_EACH_TURN}[^.]{{0,40}}wound\.
        ~each~time~{WHO}~hits~the~wounded~target~with~this~attack,~the~damage~dealt~by~the~wound~increases
        ~by~(?:\d+~\()?(?P=dice)\)?\.~[^.]{{1,80}}stanch[^.]{{1,80}}\.
        ~the~wound~also~closes~if~the~target~receives~magical~healing\."""): (
        "DC $dc $save or wound {ongoing $dice untyped} (until healed) (deepens), "
        'assumed "The target is taken to be of a type that can be wounded, and any healing to be magical."'
    ),
    pattern(rf"""{_ON_HIT},~and~the~target~(?:is~pushed~[\w~]{{1,60}}~and~)?has~disadvantage~on~the~next~attack~roll
        ~it~makes~before~the~end~of~its~next~turn"""): (
        "always sapped {disadvantage} (one roll, until its next turn ends)"
    ),
    pattern(rf"{_ON_HIT},~and~the~target~can't~take~reactions~until~the~start~of~{WHO}'s~next~turn"): (
        "always shocked {no reactions} (until your next turn)"
    ),
    pattern(r"""(?P<rest>failure:~[^.]{1,60}~damage),~and~the~target~takes~a~.(?P<less>\d)~penalty~to~ac
        ~until~the~end~of~its~next~turn"""): "on fail exposed {-$less ac} (until its next turn ends)",
    pattern(rf"""{_ON_HIT},~and~the~next~attack~roll~made~against~the~target~before~the~start~of~{WHO}'s~next~turn
        ~has~advantage"""): "always distracted {attacked with advantage} (one roll, until your next turn)",
    pattern(r"""~until~the~end~of~its~next~turn,~the~target~can't~take~a~bonus(?:~action)?~or~reaction,
        [^.]{0,60}~it~can~move~or~take~one~action~on~its~turn,~not~both\."""): (
        "always slowed {no reactions; one action} (until its next turn ends)"
    ),
    pattern(r"""(?P<rest>failure:~[^.]{1,60}~damage\.)~until~the~end~of~its~next~turn,~the~target~rolls~(?P<dice>1d\d+)
        ~whenever~it~makes~an~ability~check~or~attack~roll~and~subtracts[^.]{1,60}\."""): (
        "on fail rattled {-$dice to hit} (until its next turn ends)"
    ),
    pattern(r"(?P<rest>~throws~an?~[\w~]{0,20}creature~grappled~by~it)~to~a~space[^.]*"): (
        'ends grappled and restrained, assumed "Only those that it grapples are hit, as if thrown at each other."'
    ),
    pattern(rf"~?\(with~advantage~if~the~target~is~grappled~by~{WHO}\)"): "advantage if grappled",
    pattern(rf"""~until~this~grapple~ends,~{WHO}~can~\w+~only~the~grappled~creature
        ~and~has~advantage~on~attack~rolls~to~do~so\."""): "advantage if grappled",
    pattern(rf"(?<=restrained,)~{WHO}~can~automatically~hit~the~target~with~its~\w+,"): "hits if grappled",
    pattern(rf",?~plus~{HARM}~if~the~attack~roll~had~advantage"): "on hit $dice $type (if advantage)",
    pattern(rf"""(?<=taken),?~and~{WHO}~regains~hit~points~equal~to~that~amount"""): "regain drained",
    pattern(r"~?the~target~dies~if~it~is~reduced~to~0~hit~points~by~this~attack\."): "kills at 0",
    pattern(r"~?a~creature~dies~and~turns~to~dust~if~reduced~to~0~hit~points~by~this~attack\."): "kills at 0",
    pattern(r"""~?(?: if~the~target~is~a~creature(?:~or~a~flammable~object)?[^.]{0,60},~it~starts
        | creatures~and~flammable~objects~in~the~\w+~start )~burning\.?"""): (
        "always burning {ongoing 1d4 fire}"  # SRD 5.2, Burning.
    ),
    pattern(rf"""~?if~the~target~is~a~creature~or~a~flammable~object,~it~ignites\.~until~[\w~]{{1,50}}douse~the~fire,
        ~the~target~takes~{HARM}~at~the~end~of~each~of~its~turns\."""): "always burning {ongoing at end $dice $type}",
    pattern(rf"""~?if~the~target~is~a~creature[^.]{{0,60}}must~succeed~on~a~dc~(?P<dc>\d+)~(?P<save>\w+)~saving~throw
        ~or~lose~{AMOUNT}~hit~points~{_EACH_TURN}[^.]{{0,40}}wound\."""): (
        "DC $dc $save or wound {ongoing $dice untyped}"
    ),
    pattern(rf"""~?if~the~target~is~a~creature[^.]{{0,100}}following~effect\.~(?P<save>\w+)~saving
        ~throw:~dc~(?P<dc>\d+)\.
        ~failure:~the~target~receives~an?~\w+~wound\.~while~wounded,~the~target~loses~{AMOUNT}(?:~damage)?~hit~points
        ~{_EACH_TURN}\.~the~wound~closes~after~1~minute[^.]*\."""): (
        'DC $dc $save or wound {ongoing $dice untyped} (1 minute), assumed "The wound is not stanched or healed."'
    ),
    pattern(rf""",~and~the~target~receives~an?~\w+~wound[^.]{{0,40}}(?=(?P<rest>\.))\.~while
        ~wounded,~the~target~loses~{AMOUNT}
        (?:~damage)?~hit~points~{_EACH_TURN}\.~the~wound~closes~after~1~minute[^.]*\."""): (
        'on fail wound {ongoing $dice untyped} (1 minute), assumed "The wound is not stanched or healed."'
    ),
    pattern(rf""",?~(?:if~the~target~is~a~creature,~)?and~{WHO}~attaches~to~the~target(?P<rest>\.)
        ~while~attached,.{{0,80}}?
        the~target~takes~{HARM}
        ~at~the~start~of~each~of~(?!its~|the~target){WHO}'s~turns\."""): (
        "always attached {ongoing $dice $type on your turn} (until you drop)"
    ),
    pattern(r"""~?if~the~target~is~a~creature,~it~must~succeed~on~a~dc~(?P<dc>\d+)~(?P<save>\w+)~saving~throw
        ~or~be~cursed[\w~]{0,30}\.~the~cursed~target~can't~regain~hit
        ~points\."""): "DC $dc $save or cursed {no healing}",
    pattern(r"~?if~the~target~is~a~creature,~it~is~cursed\.~while~cursed,~the~target~can't~regain~hit~points[^.]*\."): (
        "always cursed {no healing}"
    ),
    pattern(r"""~?if~(?:a~(?:creature|target)'s~saving~throw~is~successful|the~target~successfully
        ~saves~against~the~effect),?
        ~or~(?:if~)?the~effect~(?:ends~for~it|on~it~ends),
        ~the~\w+~is~immune~to~[^.]{1,80}~24~hours~?(?:\.|$)"""): (
        'immune on save, assumed "One who shakes it off later is taken to become immune only by a further save."'
    ),
    pattern(r"""~?(?:success:~the~target | on~a~successful~sav[\w~]*,~the~\w+ | a~target~that
        ~succeeds~on~the~saving~throw
        | if~a~(?:creature|target)'s~saving~throw~is~successful,~the~(?:creature|target))
        ~is~immune~to~[^.]{1,100}~\d+~hours?(?:\.|$)"""): ("immune on save"),
    pattern(r"""~?if~the~target~is~a~creature,~it~is~subjected~to~the~following~effect\.~(?P<save>\w+)~saving~throw:
        ~dc~(?P<dc>\d+)\.~first~failure:~the~target~has~the~restrained~condition\.~it~repeats[^.]*\.
        ~second~failure:~the~target~has~the~petrified~condition[^.]*?for~(?P<hours>\d+)~hours\."""): _STONE,
    pattern(r""",~and~the~target~must~succeed~on~a~dc~(?P<dc>\d+)~(?P<save>\w+)~saving~throw
        ~against~being~magically~petrified
        (?P<rest>\.)[^.]*restrained\.[^.]*repeat[^.]*\.[^.]*\.~on~a~failure,~the~\w+~is~petrified
        ~for~(?P<hours>\d+)~hours\."""): _STONE,
}
_STATEMENTS = {
    pattern(r"~?\(with~advantage~if~the~target~does(?:n't|~not)~have~all~its~hit~points\)"): "advantage if wounded foe",
    pattern(r"~?\(with~advantage~during~the~first~round~of~each~combat\)"): "advantage if first round",
}
_CORRODES = pattern(r"""
    (?:\.~(?:in~addition,~)?nonmagical~armor~worn~by~the~target
       | ,~and~if~the~target~is~wearing~nonmagical~metal~armor,)
    [\w~]{1,90}.1~penalty~to~the~ac~it~offers\.~the~armor~is~destroyed~if~the~penalty~reduces~its~ac~to~10
    (?:\.~the~penalty~can~be~removed[^.]*)?""")
_ADHERES = pattern(rf"~?if~{WHO}~is~in~object~form,~the~target~is~subjected~to~its~adhesive~trait\.?")
_CHARGE = pattern(rf"""
    ~?if~(?:the~target~is~an?~{SIZE}~creature~and~)?{WHO}~moved~(?:at~least~)?\d+\+?~(?:feet|ft\.?)
        ~straight~toward~(?:it|the~target)
    ~immediately~before~the~hit,?~the~target~(?:takes~an~extra~{HARM}(?:~and~)?)?(?P<prone>has~the~prone~condition)?
    (?P<end>\.|$|,~and(?=~))""")
# Wording that says the same in a way that the reader of actions knows.
_PLAINER = {
    pattern(
        rf"""(?<=\))~if~{WHO}~isn't~already~\w+ing~a~creature|(?<=smaller~creature)~and~{WHO}~doesn't
        ~have~\w+~other~creatures~grappled"""
    ): "",
    pattern(rf"(?<!\w){WHO}~pulls~the~target~[\w~]{{1,50}},~and~(?=the~target~has)"): " ",
    pattern(r"\bis~(?:pushed|pulled)~[\w'~-]{1,80}?~and~(?=has~the~\w+~condition)"): "",
    pattern(r"(?<=saving~throw:~dc~\d\d),~\?"): ", one creature",
}
_SLOT = re.compile(r"\$(\w+)")


def filled(template: str, found: re.Match[str]) -> str:
    return _SLOT.sub(lambda slot: re.sub(r" ?([-+]) ?", r"\1", found[slot[1]] or "").lower(), template)


def split_riders(text: str) -> Riders:
    text, assumed = without_curse(text)
    clauses, lines, statements = [f'assumed "{sentence}"' for sentence in assumed], list[str](), list[str]()
    for wording, plainer in _PLAINER.items():
        text = wording.sub(plainer, text)
    for table, read in ((_CLAUSES, clauses), (_STATEMENTS, statements)):
        for wording, template in table.items():
            if found := wording.search(text):
                read.append(filled(template, found))
                text = text[: found.start()] + (found.groupdict().get("rest") or "") + text[found.end() :]
    if (charge := _CHARGE.search(text)) and (charge["dice"] or charge["prone"]):
        clauses += [filled("once $dice $type (if charging)", charge)] if charge["dice"] else []
        lines += ["always prone, if it hit, if charging"] if charge["prone"] else []
        statements.append("situation charging")
        text = text[: charge.start()] + text[charge.end() :]
    if _ADHERES.search(text):
        lines.append("always grappled (until you drop), if it hit, if object form")
        statements.append("situation object form")
        text = _ADHERES.sub("", text)
    if _CORRODES.search(text):
        lines.append(f"always {CORRODED}, if it hit, if nonmagical armor")
        statements.append("situation nonmagical armor")
        text = _CORRODES.sub("", text)
    if any("(if advantage)" in clause for clause in clauses):
        statements.append("situation advantage")
    return Riders(text, clauses, lines, statements)
