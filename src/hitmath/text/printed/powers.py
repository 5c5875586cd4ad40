"""Entries that come to more than one thing: statements, actions of their own, and text for the other readers."""

import re
from functools import cache
from typing import NamedTuple

from hitmath.model.areas import targets_in
from hitmath.model.words import SAVE_SPELLINGS
from hitmath.text.printed.figures import changes_no_hit, missing
from hitmath.text.printed.riders import AMOUNT, HARM, SIZE, WHO, filled
from hitmath.text.printed.wording import one_of, pattern

BORROWED = re.compile(r"<<([\w' -]{1,40})>>")
"""Stands for the notation of another of its actions."""
_ABILITY = re.compile(rf"\b{one_of(SAVE_SPELLINGS)}\b")
_LONGEST = 1500


class Power(NamedTuple):
    actions: dict[str, str]
    """By name, in which NAME is the entry's. The one with no name is the entry itself."""
    statements: tuple[str, ...] = ()
    rest: str = ""
    """What is left for the other readers."""


_THROW = r"dc~(?P<dc>\d+)~(?P<save>\w+)~saving~throw"
_THROW_FIRST = r"(?P<save>\w+)~saving~throw:~dc~(?P<dc>\d+)"
_FEET = r"(?P<feet>\d+)(?:~(?:feet|ft\.)|-foot)"
_ON = r"[^.]{0,250}"
"""More of the same sentence."""
_AREA = "<targets>"
"""Stands for as many as its `feet` reach."""
_AURA = 'free action, <targets>, assumed "It is taken on its owner\'s turn, against those who are then near."'
_REPEATS = rf"can~repeat~the~saving~throw~at~the~end~of~each~of~its~turns{_ON}\."
_THROWN = rf"""~if~a~thrown~target~strikes~{_ON}takes~(?:\d+~\()?1d(?P<die>\d+)\)?~(?P<kind>\w+)~damage
    ~for~every~10~feet~it~was~thrown\.
    ~if~the~target~is~thrown~at~another~creature,~that~creature~must~succeed~on~a~{_THROW}
    ~or~take~the~same~damage~and~be~knocked~prone\."""
_ALL_THE_WAY = 'assumed "It is thrown the whole way, for 1d$die each 10 feet."'
_IMPACTS = {
    "NAME (impact)": f"$tens<d>$die $kind, hazard, free action, if solid surface, 1 target, {_ALL_THE_WAY}",
    "NAME (bystander)": "DC $dc $save, $tens<d>$die $kind, on fail prone, free action, if thrown at, 1 target",
}
_IN_THE_WAY = ("situation solid surface", "situation thrown at")
_BABBLING = (
    "DC $dc $save, on fail gibbering {no reactions; one attack; only melee attacks; each turn 6 in 8 witless "
    f"{{no actions}} (this turn)}} (until its next turn ends), {_AURA}, "
    'assumed "The attack that comes of a d8 of 7 or 8 is taken to fall on a foe, and not on anyone at random."'
)
_CONSUMES = "DC $dc $save, on fail dead, if fallen, bonus action, magic, 1 target; heal $dice, self, if kill"
_ROAR = f'1 use, {_AREA}, magic, assumed "Its roars come in order, which is left to the GM."'

_POWERS = {
    # What it does to itself and its friends.
    rf"""for~1~minute,~{WHO}~magically~increases~in~size{_ON}\.~while~enlarged,{_ON}\(included~in~the~attacks\),
        ~and~makes~strength~checks~and~strength~saving~throws~with~advantage\.~if~{WHO}~lacks~the~room{_ON}""": Power(
        {"": "always enlarged {save advantage (str)} (1 minute), self"}
    ),
    rf"""until~the~end~of~its~next~turn,~{WHO}~magically~gains~a~\+(?P<ac>\d)~bonus~to~its~ac,~has~advantage~on
        ~(?P<save>\w+)~saving~throws,~and~can~use~its~(?P<attack>\w+)~attack~as~a~bonus~action""": Power(
        {
            "": "always hastened {+$ac ac; save advantage ($save)} (until your next turn ends), self",
            "NAME (attack)": "<<$attack>>, bonus action, if hastened",
        },
        ("situation hastened",),
    ),
    rf"""(?: a~\d+-foot~radius~of~magical~darkness~extends~out~from~{WHO},~moves~with~it
           | magical~darkness~fills~a~\d+-foot~emanation ){_ON}\.
        ~(?:the~darkness~lasts~as~long~as|this~effect~lasts~while)
        ~{WHO}~maintains~concentration(?:~on~it)?,~up~to~(?P<minutes>\d+)~minutes{_ON}\.
        ~darkvision~can't{_ON}(?:\.{_ON}dispelled)?""": Power(
        {
            "": "always darkness {advantage; attacked with disadvantage} (concentration, $minutes minutes), self, "
            'assumed "It is taken to see in its darkness, and its foes not to. Their rolls on others are unchanged."'
        }
    ),
    rf"""while~in~a~{_FEET}~emanation~originating~from~{WHO},~{WHO}~and~its~allies~have~advantage~on~attack~rolls
        ~and~saving~throws,~provided~{WHO}~doesn't~have~the~incapacitated~condition""": Power(
        {"": f"always led {{advantage; save advantage}} (until you drop, until your next turn), ally, {_AURA}"},
        ("advantage unless incapacitated", "save advantage unless incapacitated"),
    ),
    rf"""{WHO}~and~any~(?P<kin>\w+)~within~{_FEET}~of~it~have~advantage~on~saving~throws
        ~against~effects~that~turn~undead""": Power(
        {
            "": 'always defiant {save advantage against ("turned")} (until you drop), ally, against undead, '
            f"if $kin near, free action, {_AREA}"
        },
        ('save advantage against ("turned")', "situation $kin near"),
    ),
    rf"""up~to~four~(?P<attack>\w+)s~{WHO}~can~see~{_ON}animate{_ON}\.~each~animated~\w+~is~an~object{_ON}\.~when~{WHO}~uses
        ~multiattack~on~its~turn,~it~can~use~each~animated~\w+~to~make~one~additional~\w+~attack\.{_ON}\.
        {_ON}is~incapacitated~or~dies""": Power(
        {
            "": "always animated $attack (until you drop), self, if $attack at hand",
            "NAME (attacks)": "4x <<$attack>>, free action, if animated $attack, "
            'assumed "All four are taken to be whole and free to attack, after a Multiattack."',
        },
        ("situation $attack at hand", "situation animated $attack"),
    ),
    # What it does to others.
    rf"""a~{_FEET}~radius~of~{_ON}gas~extends~out~from{_ON}\.{_ON}\.~it~lasts~for~1~minute{_ON}\.~any~creature~that~starts
        ~its~turn~in~that~area~must~succeed~on~a~{_THROW}~or~be~poisoned~until~the~start~of~its~next~turn\.
        ~while~poisoned~in~this~way,~the~target~can~take~either~an~action~or~a~bonus~action
        {_ON}can't~take~reactions""": Power(
        {
            "": "always in the gas {each turn DC $dc $save or poisoned {no reactions; one action} "
            f'(until its next turn)}} (1 minute), {_AREA}, assumed "The target is taken to stay in the gas."'
        }
    ),
    rf"""{WHO}~babbles~incoherently{_ON}\.~each~creature~that~starts~its~turn~within~{_FEET}{_ON}{_THROW}\.~on~a~failure,
        ~the~creature~can't~take~reactions{_ON}rolls~a~d8{_ON}\.~on~a~1~to~4,~the~creature~does~nothing\.
        ~on~a~5~or~6,~the~creature~takes~no~action{_ON}\.~on~a~7~or~8,~the~creature~makes~a~melee~attack{_ON}""": Power(
        {"": _BABBLING}
    ),
    rf"""{WHO}~babbles~incoherently{_ON}\.~{_THROW_FIRST},~any~creature~that~starts~its~turn~within~{_FEET}{_ON}\.
        ~failure:~the~target~rolls~1d8{_ON}1.4\.~the~target~does~nothing\.~5.6\.~the~target~takes~no~action{_ON}\.
        ~7.8\.~the~target~makes~a~melee~attack{_ON}""": Power({"": _BABBLING.replace("no reactions; ", "")}),
    rf"""any~(?P<type>\w+)~that~starts~its~turn~within~{_FEET}{_ON}must~make~a~{_THROW}\.~on~a~failed~save,~the~creature
        ~is~frightened~for~1~minute\.~a~creature~can~repeat~the~saving~throw~at~the~end~of~each~of~its~turns,~with
        ~disadvantage~if~{WHO}~is~within~line~of~sight{_ON}\.{_ON}is~immune{_ON}\.{_ON}avert~its~eyes{_ON}\.
        {_ON}averts~its~eyes{_ON}""": Power(
        {
            "": "DC $dc $save, on fail frightened (save ends at disadvantage, 1 minute), immune on save, "
            f"against $type, {_AURA}, "
            'assumed "Nobody averts their eyes. One who shakes it off is immune only by a further save."'
        }
    ),
    rf"""{_THROW_FIRST},~any~(?P<type>\w+)~or~(?P<other>\w+)~that~starts~its~turn~within~{_FEET}{_ON}\.
        ~failure:~the~target~has~the~(?P<name>\w+)~condition~until~the~start~of~its~next~turn\.
        ~success:~the~target~is~immune{_ON}""": Power(
        {
            "": "DC $dc $save, on fail $name (until its next turn ends), immune on save, against $type and $other, "
            f"{_AURA}"
        }
    ),
    rf"""{WHO}~targets~one~(?P<state>\w+)~creature~\w+~can~see~within~\d+~(?:feet|ft\.){_ON}\.
        {_ON}must~succeed~on~a~{_THROW}~against~this~magic~or~drop~to~0~hit~points""": Power(
        {"": "DC $dc $save, on fail zero hp, needs $state, magic, 1 target"}
    ),
    rf"""{_THROW_FIRST},~one~(?P<state>\w+)~creature{_ON}\.~failure:~if~the~target~has~(?P<hp>\d+)~hit~points~or~fewer,
        ~it~drops~to~0~hit~points\.~otherwise,~the~target~takes~{HARM}""": Power(
        {
            "": "DC $dc $save, on fail zero hp, needs $state, if $hp hp or fewer, 1 target; "
            "DC $dc $save, $dice $type, needs $state, otherwise, same uses"
        }
    ),
    rf"""as~a~bonus~action,~{WHO}~can~target~one~creature~it~can~see~within~\d+~(?:feet|ft\.)~of~it~that~has~0~hit~points
        {_ON}\.~the~target~must~succeed~on~a~{_THROW}~against~this~magic~or~die\.~if~the~target~dies,~{WHO}~regains
        ~{AMOUNT}~hit~points""": Power({"": _CONSUMES}, ("situation fallen",)),
    rf"""{_THROW_FIRST},~one~living~creature{_ON}that~has~0~hit~points\.~failure:~the~target~dies,~and~{WHO}~regains
        ~{AMOUNT}~hit~points""": Power({"": _CONSUMES.replace(" magic,", "")}, ("situation fallen",)),
    rf"""{WHO}~sings~a~magical~melody\.~every~(?P<type>\w+)~and~(?P<other>\w+)~within~{_FEET}{_ON}{_THROW}~or~be~charmed
        ~until~the~song~ends\.{_ON}\.{_ON}\.~the~song~ends~if~{WHO}~is~incapacitated\.~while~charmed{_ON}is~incapacitated
        .{{1,400}}whenever~it~takes~damage~from~a~source~other~than{_ON}\.{_ON}at~the~end~of~each~of~its~turns\.
        {_ON}\.{_ON}is~immune{_ON}""": Power(
        {
            "": "DC $dc $save, on fail charmed {incapacitated} (until you drop, save ends, save when hurt), magic, "
            f'immune on save, against $type and $other, {_AREA}, assumed "It is taken to keep singing. '
            'One who shakes it off is immune only by a further save."'
        }
    ),
    rf"""{WHO}~sings~a~magical~melody,~which~lasts~until{_ON}concentration{_ON}\.~{_THROW_FIRST},
        ~each~(?P<type>\w+)~and~(?P<other>\w+)~in~a~{_FEET}{_ON}\.~failure:{_ON}charmed{_ON}repeats~the~save{_ON}\.
        ~while~charmed{_ON}incapacitated.{{1,500}}takes~damage~from~a~source~other~than{_ON}\.
        ~success:~the~target~is~immune{_ON}""": Power(
        {
            "": "DC $dc $save, on fail charmed {incapacitated} (concentration, save ends, save when hurt), magic, "
            f"immune on save, against $type and $other, {_AREA}"
        }
    ),
    rf"""if~{WHO}~has~at~least~one~creature~\w+(?:~or~\w+)?,~it~uses~(?P<attack>[\w~]{{1,40}})
        ~and~regains~{AMOUNT}(?:~hit~points)?""": Power({"": "<<$attack>>; heal $dice, self"}),
    rf"""one~creature~(?P<state>\w+)~by~{WHO}~takes~{HARM},~and~{WHO}~regains~hit~points~equal~to~the~damage
        ~the~creature~takes""": Power(
        {
            "": '$dice $type, hazard, needs $state, assumed "It regains a roll of its own, and not what it dealt."; '
            "heal $dice, self"
        }
    ),
    rf"""(?P<rest>melee~weapon~attack:~\+(?P<bonus>\d+)[^:]{{1,60}}hit:{_ON}\.)
        ~instead~of~dealing~damage,~{WHO}~can~grapple~the~target~\(escape~dc~\d+\)""": Power(
        {"NAME (grapple)": "always grappled (until you drop), +$bonus to hit, melee, weapon"}
    ),
    rf"""(?P<rest>melee~attack~roll:{_ON}(?:\.{_ON}){{1,3}}~before~the~hit,~the~target~has~the~prone~condition),
        ~and~{WHO}~can~make~one~(?P<attack>\w+)~attack~against~it""": Power(
        {"NAME (follow-up)": "<<$attack>>, free action, if charging, needs prone"}
    ),
    rf"""{WHO}~emits~a~magical~roar\.{_ON}\.~each~creature~within~{_FEET}{_ON}\.
        ~first~roar\.~each~creature~that~fails~a~{_THROW}~is~frightened~for~1~minute\.~a~frightened~creature~{_REPEATS}
        ~second~roar\.~each~creature~that~fails~a~dc~(?P=dc)~(?P=save)~saving~throw~is~deafened~and~frightened~for~1~minute\.
        ~a~frightened~creature~is~paralyzed~and~{_REPEATS}
        ~third~roar\.~each~creature~makes~a~dc~(?P=dc)~(?P<last>\w+)~saving~throw\.~on~a~failed~save,~a~creature~takes~{HARM}
        ~and~is~knocked~prone\.~on~a~successful~save,~the~creature~takes~half{_ON}""": Power(
        {
            "First NAME": f"DC $dc $save, on fail frightened (save ends, 1 minute), {_ROAR}",
            "Second NAME": f"DC $dc $save, on fail frightened {{paralyzed; deafened}} (save ends, 1 minute), {_ROAR}",
            "Third NAME": f"DC $dc $last half, $dice $type, on fail prone, {_ROAR}",
        }
    ),
    rf"""{WHO}~conjures~a~whirlwind{_ON}\.~the~whirlwind~fills~a~{_FEET}-radius{_ON}\.{_ON}concentration{_ON}\.{_ON}\.
        ~whenever~the~whirlwind~enters{_ON}\.~{_THROW_FIRST}{_ON}\.~failure:~while~in~the~whirlwind,~the~target~has~the
        ~restrained~condition{_ON}\.~at~the~start~of~each~of~its~turns,~the~restrained~target~takes~{HARM}\.
        ~at~the~end~of~each~of~its~turns,~the~target~repeats~the~save{_ON}""": Power(
        {
            "": f"DC $dc $save, on fail restrained {{ongoing $dice $type}} (concentration, save ends), {_AREA}, "
            'assumed "It is taken not to be moved onto anyone again."'
        }
    ),
    rf"""{WHO}~adheres~to~anything~that~touches~it\.~a~{SIZE}~creature~adhered~to~{WHO}~(?:is~also|has~the)~grappled{_ON}\.
        ~ability~checks~made~to~escape{_ON}""": Power(
        {"": "always grappled (until you drop), free action, if touched, 1 target"}, ("situation touched",)
    ),
    rf"""(?P<rest>.{{1,300}}~flung~up~(?:to~)?(?P<tens>\d)0~feet{_ON}\.){_THROWN}(?P<more>.{{0,200}})""": Power(
        _IMPACTS, _IN_THE_WAY
    ),
    rf"""one~{SIZE}~object~held~or~creature~grappled~by~{WHO}~is~thrown~up~to~(?P<tens>\d)0~feet{_ON}knocked~prone\.
        {_THROWN}""": Power(
        {"": "always prone, ends grappled and restrained, needs grappled, 1 target", **_IMPACTS}, _IN_THE_WAY
    ),
    rf"""(?P<rest>{WHO}~magically~forms~an~opaque~wall.{{1,700}}?successful~one\.)~the~wall~lasts{_ON}\.
        ~the~wall~can~be~damaged{_ON}\.{_ON}leaves~behind~a~sheet~of~frigid~air{_ON}\.{_ON}{_THROW},~taking~{HARM}
        ~on~a~failed~save,~or~half~as~much{_ON}\.{_ON}""": Power(
        {"NAME (frigid air)": "DC $dc $save half, $dice $type, free action, if frigid air, 1 target"},
        ("situation frigid air",),
    ),
    rf"""(?P<rest>melee~attack~roll:~\+(?P<bonus>\d+)[^:]{{1,40}}hit:{_ON}\.)~if~the~target~is~a~{SIZE}~creature,~{WHO}~can
        ~give~it~the~grappled~condition{_ON}instead~of~dealing~damage\.~until~the~grapple~ends,~the~target~has~the
        ~blinded~and~restrained~conditions,{_ON}takes~{HARM}~at~the~start~of~each~of~its~turns\.{_ON}\.
        ~while~grappling~the~target,{_ON}halves~the~damage~it~takes{_ON}""": Power(
        {
            "NAME (grapple)": "+$bonus to hit, melee, "
            "always grappled {restrained; blinded; ongoing $dice $type} (until you drop)"
        },
        ('unread "While it grapples, it passes half its damage on to its target, which is not applied."',),
    ),
    # Reactions.
    rf"""when~a~creature~makes~an~attack~against~the~wearer~of{_ON}grants~a~\+(?P<bonus>\d)~bonus~to~the~wearer's~ac
        ~if~{WHO}~is~within~5~feet~of~the~wearer""": Power(
        {"": "always guarded {+$bonus ac} (one roll, this turn), ally, as a reaction"}
    ),
    rf"""trigger:~an~attack~roll~hits~the~wearer~of{_ON}\.~response:~the~wearer~gains~a~\+(?P<bonus>\d)~bonus~to~ac,
        ~including~against~the~triggering~attack{_ON}until~the~start~of~{WHO}~next~turn""": Power(
        {
            "": "always guarded {+$bonus ac} (until your next turn), ally, as a reaction, "
            'assumed "Make it before the attack that it answers."'
        }
    ),
    rf"""if~a~rock~or~similar~object~is~hurled~at~{WHO},~{WHO}~can,~with~a~successful~{_THROW},~catch~the~missile
        ~and~take~no~(?P<type>\w+)~damage~from~it""": Power(
        {}, ("reaction DC $dc $save catch {immunity ($type from ranged)} if hurled rock",)
    ),
    rf"""trigger:~an~attack~roll~hits~{WHO}\.~response:~{WHO}~uses~(?P<attack>\w+)""": Power(
        {"": "<<$attack>>, as a reaction"}
    ),
    rf"""(?P<rest>trigger:{_ON}\.~response:{_ON}causing~it~to~miss\.)~on~a~miss,~{WHO}~makes~one~(?P<attack>\w+)~attack
        ~against~the~triggering~creature~if~within~range""": Power({"NAME Attack": "<<$attack>>, as a reaction"}),
    rf"""(?P<rest>trigger:{_ON}\.~response:{_ON}causing~the~attack~to~miss),~and~{WHO}~teleports~up~to~\d+~(?:feet|ft\.)
        {_ON}\.~each~creature~of~its~choice~that~it~can~see~within~{_FEET}{_ON}has~the~(?P<name>\w+)~condition
        ~until~the~end~of~{WHO}~next~turn""": Power(
        {"NAME Arrival": f"always $name (until your next turn ends), as a reaction, {_AREA}"}
    ),
    rf"""trigger:~{WHO}~or~another~creature~within~\d+~feet~makes~an~ability~check~or~a~saving~throw\.
        ~response:~{WHO}~adds~(?P<bonus>\d)~to~the~roll""": Power(
        {"NAME for a Friend": "always prompted {save boost $bonus} (one roll, this turn), ally, as a reaction, <cost>"},
        ("<pool>", "save boost $bonus (<cost>) unless incapacitated"),
    ),
}


def read_power(text: str, label: str = "own", uses: int | None = None) -> Power | None:
    """`text` is on one line. An entry is read only if each of its DCs and rolls has a place."""
    for wording, power in _POWERS.items() if len(text) <= _LONGEST else ():
        if not (found := _whole(wording).fullmatch(text)) or ("<pool>" in power.statements and not uses):
            continue
        groups = found.groupdict()
        blanks = {
            _AREA: f"{targets_in('radius', int(groups.get('feet') or 0))} targets",
            "<pool>": f"pool {uses} {label} uses",
            "<cost>": f"costs 1 {label} uses",
            "<d>": "d",
        }
        read = Power(
            {name: _written(turn, found, blanks) for name, turn in power.actions.items()},
            tuple([_written(statement, found, blanks) for statement in power.statements]),
            (groups.get("rest") or "") + (groups.get("more") or ""),
        )
        lost = missing(text, " ".join([read.rest, *read.actions.values(), *read.statements]))
        if not any(figure.kind != "word" and not changes_no_hit(text, figure) for figure in lost):
            return read
    return None


def _written(template: str, found: re.Match[str], blanks: dict[str, str]) -> str:
    written = re.sub(r"(?<!<)<\w+>", lambda blank: blanks[blank[0]], filled(template, found))
    return _ABILITY.sub(lambda ability: SAVE_SPELLINGS[ability[0]], written)


@cache
def _whole(wording: str) -> re.Pattern[str]:
    return pattern(rf"(?:{wording})\.?")
