"""Traits that change a creature's own attacks, or that act by themselves, and actions that deal no damage."""

import re
from functools import cache
from typing import NamedTuple

from hitmath.text.printed.riders import AMOUNT, CORRODED, HARM, WHO, filled
from hitmath.text.printed.wording import pattern

_ALLY = r"(?:ally|allies)\b[^.]{0,120}?\bincapacitated(?:~condition)?"
_CHECKS = r"(?:,?~(?:as~well~as|and)~(?:on~)?wisdom~\(perception\)~checks~that~rely~on~sight)?"
_LIGHT = r"while~in~(?P<light>sunlight|bright~light),"
_STATEMENTS = {
    rf"{WHO}~(?:is~invisible|has~the~invisible~condition)": "advantage if unseen; attacked with disadvantage if unseen",
    rf"{WHO}~has~advantage~on~(?:an~)?attack~rolls?~against~a~creature~if~at~least~one~of~{WHO}~{_ALLY}": (
        "advantage if ally near"
    ),
    rf"""{WHO}~has~advantage~on~(?P<reach>melee~)?attack~rolls~against~any~creature~that~doesn't
        ~have~all~its~hit~points""": ("advantage$reach if wounded foe"),
    rf"{_LIGHT}~{WHO}~has~disadvantage~on~(?:ability~checks~and~)?attack~rolls{_CHECKS}": "disadvantage if $light",
    rf"{_LIGHT}~{WHO}~has~disadvantage~on~(?:d20~tests|attack~rolls,~ability~checks,~and~saving~throws)": (
        "disadvantage if $light; save disadvantage if $light"
    ),
    rf"while~bloodied,~{WHO}~has~advantage~on~(?P<reach>melee~)?attack~rolls": "advantage$reach if bloodied",
    rf"while~bloodied,~{WHO}~has~advantage~on~attack~rolls~and~saving~throws": (
        "advantage if bloodied; save advantage if bloodied"
    ),
    rf"""at~the~start~of~its~turn,~{WHO}~can~gain~advantage~on~all~melee~weapon~attack~rolls~[\w~]{{1,30}},
        ~but~attack~rolls~against~it~have~advantage~until~the~start~of~its~next~turn""": (
        "advantage (melee weapon) if reckless; attacked with advantage if reckless"
    ),
    rf"""in~the~first~round~of~(?:a~)?combat,~{WHO}~has~advantage~on~attack~rolls~against~any
        ~creature~it~has~surprised""": ("advantage if surprise"),
    rf"""during~its~first~turn,~{WHO}~has~advantage~on~attack~rolls~against~any~creature~that~hasn't~taken~a~turn\.
        ~any~hit~{WHO}~scores~against~a~surprised~creature~is~a~critical~hit""": (
        "advantage if first strike or surprise; critical hits if surprise"
    ),
    rf"{WHO}~has~advantage~on~(?P<reach>melee~)?attack~rolls~while~it~is~bloodied": "advantage$reach if bloodied",
    rf"{WHO}~can~take~one~reaction~on~every~turn~(?:in|of)~(?:a~)?combat": "reactive",
    rf"""whenever~{WHO}~starts~its~turn~bloodied,~roll~1d6\.~on~a~6,~{WHO}~goes~berserk\.
        ~on~each~of~its~turns~while~berserk,~{WHO}~attacks~the~nearest~creature.{{1,250}}no~longer~bloodied
        (?:\.~{WHO}~creator.{{1,450}})?""": (
        'each turn 1 in 6 berserk {assumed "Its foes are taken to be nearest. End this once it is calmed or healed."} '
        "if bloodied"
    ),
    rf"{WHO}~can't~be~frightened~while~it~can~see~an~allied~creature[^.]*": "immunity (frightened) if ally near",
    rf"""{WHO}~has~advantage~on~saving~throws~against~poison,~spells,~and~illusions,
        ~as~well~as~to~resist~being~charmed~or~paralyzed""": (
        'save advantage against ("poison", poisoned, "spell", "illusion", charmed, paralyzed)'
    ),
    rf"""{WHO}~is~incapacitated~while~in~the~area~of~an~antimagic~field\.~if~targeted~by~dispel~magic,~{WHO}~must~succeed
        ~on~a~constitution~saving~throw~against~the~caster's~spell~save~dc~or~fall~unconscious~for~1~minute""": (
        "becomes (incapacitated) if antimagic; dispelled into unconscious (1 minute)"
    ),
    rf"attack~rolls~against~{WHO}~are~made~with~disadvantage~unless~{WHO}~incapacitated(?:~condition)?": (
        "attacked with disadvantage unless incapacitated"
    ),
    rf"{WHO}~has~advantage~on~intelligence,~wisdom,~and~charisma~saving~throws~against~magic": (
        "magic save advantage (int and wis and cha)"
    ),
}
_EATS = r"(?:~(?:nonmagical~ammunition|the~penalty~can~be~removed|[^.]*can~eat~through)[^.]*\.?){0,3}"
_RUINED = 'assumed "A weapon that is corroded five times is destroyed, and is taken to be swapped for one as poor."'
_CORRODES = f"attackers gain corroded {{-1 %s (melee weapon); {_RUINED}}} (stacks 5) if metal weapons"
_FORMS = r"if~[^.]{1,50}~isn't~in~sun~?light~or~running~water,(?!.*(?:\dd\d|\bdc~)).*while~in~mist~form,.*"
_BUT_SUNLIGHT = r",~except~the~damage~it~takes~from~sunlight"
_SITUATIONS = {
    rf"""any~nonmagical~weapon~made~of~metal[\w~'-]{{1,70}}~corrodes\.
        ~after~dealing~damage,~the~weapon~takes~a~permanent
        ~and~cumulative~.1~penalty~to~damage~rolls\.~if~its~penalty~drops~to~.5,~the~weapon~is~destroyed\.{_EATS}""": [
        _CORRODES % "damage"
    ],
    rf"""nonmagical~ammunition~is~destroyed[^.]*\.~any~nonmagical~weapon~takes~a~cumulative~.1~penalty~to~attack~rolls
        [^.]*\.~the~weapon~is~destroyed~if~the~penalty~reaches~.5\.{_EATS}""": [_CORRODES % "to hit"],
    rf"""{WHO}~has~(?:the~following~flaws|these~weaknesses):~forbiddance\.[^.]*\.~(?:harmed~by~)?running~water\.
        ~{WHO}~takes~(?P<water>\d+)~acid~damage~(?:if|when)~it~ends~its~turn~in~running~water\.
        ~stake~to~the~heart\.[^.]*\.~sunlight(?:~hypersensitivity)?\.
        ~{WHO}~takes~(?P<sun>\d+)~radiant~damage~(?:if|when)~it~starts~its~turn~in~sunlight\.
        ~while~in~sunlight,~it~has~disadvantage~on~attack~rolls~and~ability~checks""": [
        "ongoing at end $water acid if running water",
        "ongoing $sun radiant if sunlight",
        "disadvantage if sunlight",
        'assumed "No stake is driven into its heart."',
    ],
    rf"""{_FORMS}~advantage~on~strength,~dexterity,~and~constitution~saving~throws,
        ~and~it~is~immune~to~all~nonmagical~damage{_BUT_SUNLIGHT}""": [
        "immunity (all/magic or radiant) if mist form",
        "immunity (radiant from attacks/magic) if mist form",
        "save advantage (str and dex and con) if mist form",
    ],
    rf"{_FORMS}~resistance~to~all~damage{_BUT_SUNLIGHT}": [
        f"resistance ({what}) if mist form" for what in ("all/radiant", "radiant from attacks", "radiant from magic")
    ],
    rf"{WHO}~has~advantage~on~saving~throws~against~(?:any~effect~that~turns|effects~that~turn)~undead": [
        'save advantage against ("turned")'
    ],
}
_RAMPAGES = {
    rf"""when~{WHO}~reduces~a~creature~to~0~hit~points~with~a~melee~attack~on~its~turn,~{WHO}~can~take~a~bonus~action
        ~to~move~up~to~half~its~speed~and~make~an?~(?P<bonus>[\w~]{{1,30}})~attack""": "felled foe",
    rf"""immediately~after~dealing~damage~to~a~creature~that~(?:is|was)~already~bloodied,~{WHO}~(?:can~)?moves?~up~to
        ~half~its~speed,~and~it~makes~one~(?P<bonus>[\w~]{{1,30}})~attack""": "bloodied foe",
}
_CONDITIONS = r"""(?P<names>(?:(?:blinded|charmed|deafened|frightened|stunned|paralyzed|poisoned
        |(?:knocked~)?unconscious),?~?(?:or~|and~)?){1,8})"""
_STEADY = pattern(rf"""
    {WHO}~has~advantage~on~(?:wisdom~\(perception\)~checks~and~on~)?(?:strength~and~dexterity~)?saving~throws
    ~(?:against~being~{_CONDITIONS}|made~against~effects~that~would~knock~it~(?P<prone>prone))
    (?:~?and~magic~can't~put~{WHO}~to~sleep)?\.?""")
_ON_ATTACKS = {
    rf"""(?:once~per~turn,~)?{WHO}~deals~an~extra~{HARM}~when~it~hits~a~target~with~a~weapon~attack
        ~and~has~advantage~on~the~attack~roll,~or~when~[^.]{{0,40}}(?:ft\.?|feet)~of~an~{_ALLY}[^.]{{0,80}}""": (
        "sneak attack $dice (if ally near), else $dice (if advantage)",
        "situation ally near; situation advantage",
    ),
    rf"""once~per~turn,~{WHO}~can~deal~an~extra~{HARM}~to~a~creature~it~hits~with~a~weapon~attack
        ~if~that~creature~is~within~5~(?:ft\.?|feet)~of~an~{_ALLY}""": (
        "once $dice $type (if ally near)",
        "situation ally near",
    ),
    rf"""if~{WHO}~surprises~a~creature~and~hits~it~with~an~attack~during~the~first~round~of~combat,
        ~the~target~takes~an~extra~{HARM}~from~the~attack""": (
        "on hit $dice $type (if surprise)",
        "situation surprise",
    ),
    rf"{WHO}~has~advantage~on~attack~rolls~against~any~creature~grappled~by~it": ("advantage if grappled", ""),
}
_CHARGE = pattern(rf"""
    if~{WHO}~moves~at~least~\d+~(?:ft\.?|feet)~straight~towards?~a~(?:target|creature)~and~(?:then~)?hits~it
    ~with~(?:an?|its)~(?P<attack>[\w~]{{1,30}}?)(?:~attack)?~on~the~same~turn,
    (?:~the~target~takes~an~extra~{HARM}\.?)?
    (?:~(?:if~the~target~is~a~creature,~it|th(?:at|e)~target)~must~succeed~on~a~dc~(?P<dc>\d+)
        ~(?P<save>\w+)~saving~throw
       ~or~be~(?:pushed~[\w~.]{{1,30}}~and~)?knocked~prone\.?)?
    (?:~if~the~target~is~prone,~{WHO}~can~make~(?:one|another)~(?:attack~with~its
        ~)?(?P<bonus>[\w~]{{1,30}}?)(?:~attack)?
       ~against~it~as~a~bonus~action\.?)?""")
_BURST = pattern(rf"""
    (?:when~{WHO}~dies,~it~explodes[\w~]{{0,60}}(?:\.|,~and) | {WHO}~explodes~when~it~dies\.)~""")
_AURA = pattern(rf"at~the~(?:start|end)~of~each~of~(?:its|{WHO}'s?)~turns,~(?=each~creature)")
_NEARBY = pattern(rf"""
    \b(?:any|each|a)~(?:creature|enemy)(?:~hostile~to~{WHO}|~\([^()]{{1,40}}\))?~that~starts~its
        ~turn~(?=within|in~an?~\d|in~the~aura)""")
_ABLE = pattern(rf",?~(?:unless~{WHO}~(?:is|has~the)|while~it~doesn't~have~the)~incapacitated(?:~condition)?")
_SAVE = r"(?=.*~saving)(?=.*?(?:dc~(?P<dc>\d+)~(?P<save>\w+)~saving|\b(?P<save_>\w+)~saving~throw:~dc~(?P<dc_>\d+))).*"
_REPEATS = r"[^.]*\.~(?:a~creature~can~repeat|it~repeats)~the~sav[^.]*\.(?:~after~1~minute[^.]*\.?)?"
_WEAK = "DC $dc$dc_ $save$save_, on fail weakened {disadvantage (melee weapon); save disadvantage (str)"
_BY_STRENGTH = '} (save ends, 1 minute), assumed "Melee weapon attacks are taken to be those that use Strength."'
_STONE = "DC $dc$dc_ $save$save_, on fail restrained {worsens to petrified} (save ends)"
_SECOND = (
    rf"{_SAVE}failure:~the~target~has~the~incapacitated~condition~until~the~end~of~its~next~turn,[\w~]*repeats~the~save"
)
_THROW = r"dc~(?P<dc>\d+)~(?P<save>\w+)~saving~throw"
_GAZE = "DC $dc $save, on fail restrained {worsens to petrified} (save ends)"
_LOOKS = 'free action, assumed "It is taken on its owner\'s turn, and nobody averts their eyes."'
_GAZES = rf"(?:if|when)~a~creature~[^.]{{0,60}}starts~its~turn~within~\d+~(?:feet|ft\.)[^.]{{0,150}}?{_THROW}[^.]*\."
_AVERTS = r"~[^.]*\bsurprised\b[^.]*avert~its~eyes(?!.*(?:\dd\d|\bdc~)).*"
_ENTERS = rf"""
    {WHO}~can~move~through~a~space~as~narrow~[^.]*(?:\.~in~addition,[^.]*)?~and~stop~there\.
    ~the~first~time~it~enters~a~creature's~space~on~a~turn,~that~creature~takes~{HARM}"""
_OVERRUNS = "$dice $type, hazard, free action, if overrunning"
_ACTIONS = {
    _ENTERS: _OVERRUNS,
    rf"""{_ENTERS}~and~catches~fire;~until~someone~takes~an~action~to~douse~the~fire,
        ~the~creature~takes~\d+~\((?P<burn>\d+d\d+)\)~fire~damage~at~the~start~of~each~of~its~turns""": (
        f"{_OVERRUNS}, always burning {{ongoing $burn fire}}"
    ),
    rf"""(?=.*?takes~(?:\d+~\()?(?P<dice>\d+(?:d\d+)?)\)?~(?P<type>\w+)~damage)[^.]{{0,70}}for~every~5~(?:feet|ft\.)
        ~{WHO}~moves~in~water,?~or~for~every~gallon~of~water~splashed~on~it[^.]*""": (
        '$dice $type, hazard, self, free action, if in water, assumed "This is for 5 feet of water, or one gallon."'
    ),
    rf"{WHO}~can~grant~resistance~to~(?P<type>\w+)~damage~to~(?:anyone~riding~it|a~rider~while~it~is~on~{WHO})": (
        "always mounted {resistance ($type)} (until you drop), ally, free action, if ridden"
    ),
    rf"""each~creature~in~{WHO}~space~must~make~a~{_THROW}\.~on~a~failure,~a~target~takes~{HARM}\.
        ~if~it~is~(?P<size>\w+)~or~smaller,~it~is~also~grappled[^.]*\.~until~this~grapple~ends,~the~target~is~restrained
        (?:[^.]*\.){{3}}~at~the~start~of~each~of~{WHO}~turns,~each~target~grappled~by~it~takes
        ~\d+~\((?P<later>[\dd+~]{{3,12}})\)~(?P<kind>\w+)~damage\.[^.]*can~pull~a~creature[^.]*""": (
        "DC $dc $save, $dice $type, on fail grappled {restrained; ongoing $later $kind on your turn} (until you drop), "
        'assumed "The target is taken to be no more than $size."'
    ),
    rf"""{_GAZES}~on~a~failed~save,[^.]*begins~to~turn~to~stone~and~is~restrained\.~it~must~repeat[^.]*\.[^.]*\.
        ~on~a~failure,~the~\w+~is~petrified~until[^.]*\.{_AVERTS}""": f"{_GAZE}, {_LOOKS}",
    rf"""{_GAZES}~if~the~saving~throw~fails~by~(?P<by>\d)~or~more,~the~\w+~is~instantly~petrified\.
        [^.]*begins~to~turn~to~stone~and~is~restrained\.[^.]*repeat[^.]*becoming~petrified[^.]*\.
        ~the~petrification~lasts[^.]*\.{_AVERTS}""": f"{_GAZE} and petrified (failed by $by), {_LOOKS}",
    rf"""(?!.*\dd\d){_SAVE}~can't~use~reactions,~its~speed~is~halved,
        ~and~it~can't~make~more~than~one~attack~on~its~turn\.
        [^.]*either~an~action~or~a~bonus~action[^.]*\.~these~effects~last~for~1~minute\.
        [^.]*can~repeat~the~sav[^.]*""": (
        "DC $dc $save, on fail slowed {no reactions; one attack; one action} (save ends, 1 minute)"
    ),
    rf"""(?!.*\dd\d){_SAVE}failure:~the~target~can't~take~reactions;~its~speed~is~halved;
        ~and~it~can~take~either~an~action
        ~or~a~bonus~action[^.]*\.~this~effect~lasts~until~the~end~of~its~next~turn""": (
        "DC $dc_ $save_, on fail slowed {no reactions; one action} (until its next turn ends)"
    ),
    rf"""{WHO}~(?:corrodes~a|targets~one)~nonmagical~(?:ferrous~)?metal~object(?!.*\dd\d){_SAVE}
        .1~penalty~to~the~ac~it~offers.*""": (
        f"DC $dc$dc_ $save$save_, on fail {CORRODED}, 1 target, "
        'assumed "It is used on metal armor, and not on a weapon."'
    ),
    rf"""for~1~minute,~{WHO}~can~utter~a~special~command[^.]*(?:ft\.[^.]*)?makes~an~attack~roll~or~a~saving~throw\.
        ~the~creature~can~add~a~(?P<die>d\d+)~to~its~roll[^.]*\.
        [^.]*only~one[^.]*\.[^.]*ends~if~{WHO}~is~incapacitated""": (
        "always leadership {+1$die to hit; +1$die to saves} (1 minute, until you drop), ally, 6 targets"
    ),
    r"""melee~spell~attack:~(?P<bonus>\+\d+)~to~hit[^:]*hit:~the~target~is~magically~cursed~for~(?P<hours>\d+)~hours?\.
        ~until~the~curse~ends,~the~target~has~disadvantage~on~(?P<save>\w+)~saving~throws~and~all~ability~checks""": (
        "$bonus to hit, always cursed {save disadvantage ($save)} ($hours hours), melee, spell"
    ),
    rf"""as~a~bonus~action,~{WHO}~can~expend~a~spell~slot~to~cause~its~melee~weapon~attacks~to~magically~deal~an~extra
        ~{HARM}~to~a~target~on~a~hit\.~this~benefit~lasts~until~the~end~of~the~turn\.
        [^.]*increases~by~(?P<more>\d+d\d+)[^.]*""": (
        "always empowered weapon {on hit $dice magic $type (melee weapon)} (until your next turn), self, bonus action, "
        'costs slot 1, assumed "It takes a slot of level 1. Each level above that would add $more."'
    ),
    rf"""(?!.*(?:hit:|starts~its~turn)){_SAVE}(?:begins~to~turn~to~stone~and~is~restrained\.[^.]*repeat[^.]*\.[^.]*\.
        ~on~a~failure,~the~\w+~is~petrified~until | first~failure:~the~target~has~the~restrained
        ~condition~and~repeats[^.]*\.
        ~second~failure:~the~target~has~the~petrified~condition~instead)[^.]*""": _STONE,
    rf"""{_SECOND}\.~second~failure:~the~target~has~the~unconscious~condition~for~(?P<minutes>\d+)
        ~minutes?\.~this~effect~ends[^.]*""": (
        "DC $dc_ $save_, on fail incapacitated {worsens to unconscious ($minutes minutes, until hurt)} (save ends), "
        'assumed "Being unconscious can be ended by an action, which is not applied."'
    ),
    rf"{_SECOND}\.~second~failure:~the~target~has~the~paralyzed~condition,~and~it~repeats[^.]*\.~after~1~minute[^.]*": (
        "DC $dc_ $save_, on fail incapacitated {worsens to paralyzed (save ends, 1 minute)} (save ends)"
    ),
    rf"""{_SAVE}failure:~the~target~gains~1~exhaustion~level\.~while[^.]*~years
        ~older""": "DC $dc_ $save_, on fail exhaustion",
    rf"""{_SAVE}failure:~if~the~target~has~(?P<hp>\d+)~hit~points~or~fewer,~it~has~the~unconscious
        ~condition~for~1~hour[^.]*
        \.~otherwise,~the~target~takes~{HARM}""": (
        "DC $dc_ $save_, on fail unconscious (1 hour, until hurt), if $hp hp or fewer; "
        "DC $dc_ $save_, $dice $type, otherwise, same uses"
    ),
    rf"(?:[^.]*\.~)?creatures~within~\d+~feet[^.]*can't~regain~hit~points~until~the~end~of~{WHO}~next~turn": (
        "always withered {no healing} (until your next turn ends)"
    ),
    rf"""{WHO}~creates~a~[\w,~]{{1,30}}~field~around~itself~or~another~creature.{{0,50}}\.
        ~the~target~gains~a~\+(?P<bonus>\d)~bonus~to~ac~until~the~end~of~{WHO}~next~turn""": (
        "always shimmering {+$bonus ac} (until your next turn ends), ally"
    ),
    r""".{0,200}~shock~wave~.{0,80}\.~creatures~in~that~area~lose~concentration~and,
        ~if~(?P<size>\w+)~or~smaller,~have~the~prone~condition""": (
        'always prone, ends concentrating, assumed "The target is taken to be no more than $size."'
    ),
    rf"{WHO}~(?:magically~)?regains~{AMOUNT}~hit~points": "heal $dice, self",
    rf"""{WHO}~touches~another~creature[\w~]{{0,20}}\.~the~target~magically~regains~{AMOUNT}~hit~points
        ~and~is~freed~from~any~curse,~disease,~poison,~blindness,~or~deafness""": (
        "heal $dice, ally, ends cursed and poisoned and blinded and deafened"
    ),
    rf"""{WHO}~touches~another~creature[\w~]{{0,20}}\.~the~target~magically~regains~{AMOUNT}~hit~points
        \.~in~addition,~the~touch~removes~all~diseases~and~neutralizes~all~poisons[\w~]*""": (
        "heal $dice, ally, ends poisoned"
    ),
    rf"""{WHO}~(?:magically~)?(?:turns?|becomes?|have~the)~invisible~(?:condition~)?until
        ~(?=[^.]*attack)(?=[^.]*concentration)
        (?!.*(?:\dd\d|\bdc~)).*""": ("always invisible (concentration, until it attacks), self"),
    rf"{_SAVE}~or~have~disadvantage~on~strength-based~attack~rolls,[^.]*for~1~minute{_REPEATS}": _WEAK + _BY_STRENGTH,
    rf"{_SAVE}~has~disadvantage~on~strength-based~d20~tests~and~subtracts~{AMOUNT}~from~its~damage~rolls{_REPEATS}": (
        f"{_WEAK}; -$dice damage{_BY_STRENGTH}"
    ),
    rf"""at~the~start~of~each~of~its~turns,~{WHO}~deals~{HARM}~to~any~creature~(?:it~is~grappling
        ~or~any~creature~)?grappling~it""": ("$dice $type, hazard, free action, if grappled"),
    rf"""{_SAVE}failure:~if~the~\w+~has~(?P<hp>\d+)~hit~points~or~fewer,~it~dies\.~it~otherwise~takes~{HARM}
        ~plus~(?:\d+~\()?(?P<more>\d+d\d+)\)?~(?P<kind>\w+)~damage""": (
        "DC $dc_ $save_, on fail dead, if $hp hp or fewer; DC $dc_ $save_, $dice $type + $more $kind, otherwise"
    ),
}
_LONGEST = 1500


class TraitBonus(NamedTuple):
    """What a trait adds to a creature."""

    statements: list[str]
    clauses: str = ""
    attack: str = ""
    """The attack that gains the clauses. With none, every weapon attack does."""
    bonus_attack: str = ""
    """An attack that it can make as a bonus action, on these terms."""
    bonus_terms: str = "needs prone"


def read_boost(text: str) -> TraitBonus | None:
    """A trait is read whole or not at all."""
    text = text.replace(" ft. ", " feet ")
    for wording, template in _STATEMENTS.items():
        if found := _match(wording, text):
            groups = found.groupdict()
            template = template.replace("$reach", " (melee)" if groups.get("reach") else "")
            return TraitBonus(template.replace("$light", (groups.get("light") or "").lower()).split("; "))
    for wording, templates in _SITUATIONS.items():
        if found := _match(wording, text):
            return TraitBonus([filled(template, found) for template in templates])
    for wording, state in _RAMPAGES.items():
        if found := _match(wording, text):
            return TraitBonus([f"situation {state}"], bonus_attack=found["bonus"].lower(), bonus_terms=f"if {state}")
    for wording, (clauses, statements) in _ON_ATTACKS.items():
        if found := _match(wording, text):
            return TraitBonus(list(filter(None, statements.split("; "))), filled(clauses, found))
    if steady := _STEADY.fullmatch(text):
        names = re.sub(r"\b(?:or|and|knocked)\b|,", " ", steady["names"] or steady["prone"]).lower().split()
        asleep = ['immunity ("sleep")'] if " to sleep" in text else []
        return TraitBonus([f"save advantage against ({', '.join(names)})", *asleep])
    if (found := _CHARGE.fullmatch(text)) and (found["dice"] or found["dc"]):
        added = ["once $dice $type (if charging)"] if found["dice"] else []
        added += ["DC $dc $save or prone (if charging, once)"] if found["dc"] else []
        return TraitBonus(
            ["situation charging"], filled(", ".join(added), found), found["attack"], found["bonus"] or ""
        )
    return None


def read_special(text: str) -> str:
    """The notation of an action that is neither an attack nor a plain save, or nothing."""
    return next((filled(turn, found) for wording, turn in _ACTIONS.items() if (found := _match(wording, text))), "")


def as_action(text: str) -> tuple[str, str]:
    """A death burst's or an aura's timing, and its wording as that of an action. Nothing for any other trait."""
    if burst := _BURST.match(text):
        return "on death", text[burst.end() :].replace(" must then ", " must ")
    text = _ABLE.sub("", text)
    if aura := _AURA.match(text):
        return "free action", text[aura.end() :]
    if _NEARBY.search(text):
        # It is made on its owner's turn, so what would last the target's turn must reach the end of that.
        text = text.replace("until the start of its next turn", "until the end of its next turn")
        return "free action", _NEARBY.sub("each creature ", text)
    return "", ""


def _match(wording: str, text: str) -> re.Match[str] | None:
    return _whole(wording).fullmatch(text) if len(text) <= _LONGEST else None


@cache
def _whole(wording: str) -> re.Pattern[str]:
    return pattern(rf"(?:{wording})\.?")
