"""Parses the statements that change rolls or add damage. Conditions and lasting effects are made of these."""

from hitmath import limits
from hitmath.model.defense import BOOSTS, Defense
from hitmath.model.dice import Expr, bounds
from hitmath.model.words import CONDITIONS, SAVES
from hitmath.text.notation.costs import read_terms
from hitmath.text.notation.damage import read_damage
from hitmath.text.notation.dice import read_sum
from hitmath.text.notation.effects import read_ability, read_effect, read_save
from hitmath.text.notation.scanner import Scanner

BONUSES = ("ac", "to hit", "to saves", "damage")
"""These follow a signed amount: `+2 ac`."""
OVER_TIME = ("ongoing", "ongoing at end", "on fail")
"""Damage as a turn starts, as it ends, and when the save to end the effect fails."""
SAVES_WHEN_HURT = "saves when hurt"
_WITH_DAMAGE = ("on hit", "marked", "retaliate", *OVER_TIME)
ABOUT_SAVES = ("to saves", "save advantage", "save disadvantage", "fails saves", "magic save advantage")
_LIMITS = ("no actions", "only bonus actions", "only melee attacks")
_UNQUALIFIED = (
    *(*OVER_TIME, "retaliate", "death ward", "no evasion", "shares damage", "no healing", "no temporary hp"),
    *("decoy", "duplicate", "no reactions", "one action", "sees invisible", "truesight", "revealed"),
    *(*_LIMITS, "concentration advantage", "concentration disadvantage"),
)
ONLY_IN_EFFECTS = (
    *("marked", "revealed", "shares damage", "on fail", "death ward", "worsens to"),
    *("ward", "decoy", "duplicate", "one attack", "one action", *_LIMITS, SAVES_WHEN_HURT, "regurgitated at"),
)
TAGGING = {f"{tag} attacks": tag for tag in ("magic", "ghost touch")}
"""These give a tag to the creature's own attacks."""
MODIFIERS = (
    *("save advantage against", "worsens to", "attackers gain", "ward", "decoy", "duplicate"),
    *("no reactions", "one attack", "one action", "sees invisible", "truesight", "magic save advantage"),
    *(*_LIMITS, "concentration advantage", "concentration disadvantage"),
    *("critical hits", "revealed", "each turn", "becomes", "dispelled into", SAVES_WHEN_HURT, "regurgitated at"),
    *_WITH_DAMAGE,
    *("advantage", "disadvantage", "attacked with advantage", "attacked with disadvantage", "hits are critical"),
    *("save advantage", "save disadvantage", "fails saves", "no evasion"),
    *("loses dex", "denies dex", "misses", "shares damage", "reaction", "no healing", "no temporary hp"),
    *("ac at least", "death ward", "denies advantage", "save reroll", *BOOSTS, "spoils", *TAGGING),
)


def read_modifier(scan: Scanner) -> Defense | None:
    """The modifier that comes next, if one does."""
    if scan.token in ("+", "-"):
        return _bonus(scan)
    kind = scan.phrase(MODIFIERS)
    if kind == "reaction":
        return _reaction(scan)
    if kind == "each turn":
        return _each_turn(scan)
    if kind in ("worsens to", "attackers gain", "dispelled into"):
        return Defense(kind, effect=read_effect(scan))
    if kind in ("ward", SAVES_WHEN_HURT, "regurgitated at"):
        amount = scan.number("an amount of damage", 1) if kind == "regurgitated at" else None
        scan.expect("dc", "Its save comes next, such as DC 13 wis.")
        save = read_save(scan)
        return Defense(kind, amount, save=save, advantage=kind == SAVES_WHEN_HURT and scan.accept("with advantage"))
    if kind in ("save advantage against", "becomes"):
        return Defense(kind, conditions=_conditions(scan))
    if kind == "ac at least":
        return Defense(kind, scan.number("an AC"))
    if kind == "spoils":
        return Defense(kind, scan.number("temporary hit points", 1))
    if kind in BOOSTS:
        return Defense(kind, bonus=read_boost(scan), cost=read_terms(scan, ("cost",)).get("cost"))
    if kind == "save reroll":
        bonus = scan.number("a bonus to the second roll", 1) if scan.at_number() else None
        return Defense(kind, bonus, cost=read_terms(scan, ("cost",)).get("cost"))
    if kind == "misses":
        amount = scan.number("a chance to miss", 1, 100)
        scan.accept("%")
        return Defense(kind, amount)
    if kind in _WITH_DAMAGE:
        against = read_save(scan) if scan.accept("dc") else None
        if against and kind not in _UNQUALIFIED:
            raise scan.expected("damage with no save")
        damage = read_damage(scan)
        on_your_turn = kind == "ongoing" and scan.accept("on your turn")
        return Defense(kind, damage=damage, save=against, needs=_needs(scan, kind), on_your_turn=on_your_turn)
    return Defense(kind, abilities=_abilities(scan, kind), needs=_needs(scan, kind)) if kind else None


def read_boost(scan: Scanner) -> Expr:
    start, dice = scan.at - 1, read_sum(scan)
    if not 1 <= bounds(dice)[1] <= limits.BOOST:
        raise scan.error(f"A boost adds from 1 to {limits.BOOST}.", start)
    return dice


def _bonus(scan: Scanner) -> Defense:
    start, bonus = scan.at, read_sum(scan)
    if not (kind := scan.phrase(BONUSES)):
        raise scan.expected("ac, to hit, to saves or damage", "Extra damage of a type is written: on hit 1d6 fire.")
    if kind == "ac" and not isinstance(bonus, int):
        raise scan.error("A bonus to AC is one number.", start)
    return Defense(kind, bonus=bonus, abilities=_abilities(scan, kind), needs=_needs(scan, kind))


def _each_turn(scan: Scanner) -> Defense:
    """`DC 11 con or poisoned (this turn)`, `3 in 4 dazed {no actions} (this turn)`, or only an effect."""
    example = "For example: each turn DC 11 con or poisoned (this turn), each turn 1 in 6 prone."
    if scan.accept("dc"):
        save = read_save(scan)
        scan.expect("or", example)
        return Defense("each turn", save=save, effect=read_effect(scan))
    if not scan.at_number():
        return Defense("each turn", effect=read_effect(scan))
    faces = scan.number("a number of faces", 1, 99)
    scan.expect("in", example)
    return Defense("each turn", chance=(faces, scan.number("a die's sides", faces + 1, 100)), effect=read_effect(scan))


def _reaction(scan: Scanner) -> Defense:
    save = read_save(scan) if scan.accept("dc") else None
    start, effect = scan.at, read_effect(scan)
    if not effect.grants or effect.lasts.save_ends or effect.lasts.concentration:
        raise scan.error(
            "A reaction says what it does, and may last for a time: reaction shield {+5 ac} (until your next turn).",
            start,
        )
    if len(effect.name) > limits.NAME:
        raise scan.error(f"The name of a reaction has at most {limits.NAME} characters.", start)
    terms = read_terms(scan, ("uses", "cost"))
    if len(terms) > 1:
        raise scan.error("A reaction has uses or a cost, and not both.", start)
    return Defense("reaction", terms.get("uses"), effect=effect, cost=terms.get("cost"), save=save)


def _conditions(scan: Scanner) -> tuple[str, ...]:
    """`(charmed, frightened)`."""
    scan.expect("(")
    names: list[str] = []
    while not names or scan.phrase((", and", ",", "and")):
        if not (name := scan.quoted().lower() if scan.token[:1] == '"' else scan.phrase(CONDITIONS)):
            raise scan.unknown("condition", CONDITIONS, "For example: (charmed, frightened).")
        names.append(name)
    scan.expect(")")
    return tuple(dict.fromkeys(names))


def _abilities(scan: Scanner, kind: str) -> tuple[str, ...]:
    """`(str and dex)`."""
    if kind not in ABOUT_SAVES or not scan.accept("("):
        return ()
    abilities = [SAVES[read_ability(scan)]]
    while scan.phrase((", and", ",", "and")):
        abilities.append(SAVES[read_ability(scan)])
    scan.expect(")")
    return tuple(dict.fromkeys(abilities))


def _needs(scan: Scanner, kind: str) -> frozenset[str]:
    """`(melee weapon)`."""
    if kind in ABOUT_SAVES or kind in _UNQUALIFIED or not scan.accept("("):
        return frozenset()
    tags: set[str] = set()
    while not tags or not scan.accept(")"):
        if not (tag := scan.phrase(scan.words.tags)):
            raise scan.unknown("tag", scan.words.tags, "For example: (melee), (ranged), (melee weapon).")
        tags.add(scan.words.tags[tag])
        if tags >= {"melee", "ranged"}:
            raise scan.error("An attack needs all of these tags, and none is both melee and ranged.", scan.at - 1)
    return frozenset(tags)
