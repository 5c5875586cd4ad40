"""Reads each clause of an attack. `OPENINGS` has the words that a clause starts with."""

from collections.abc import Callable
from typing import Any, cast

from msgspec.structs import replace

from hitmath import limits
from hitmath.model.attack import (
    ANOTHER,
    GAINS,
    HITS_NEEDED,
    IMMUNE_TO,
    INSTEAD,
    JOINED,
    MOVES,
    ROLLED,
    SHARING,
    TO_HALF,
    Boost,
    Damage,
    Ignore,
    Part,
    When,
)
from hitmath.model.dice import bounds
from hitmath.model.effect import Effect
from hitmath.model.words import UNTYPED
from hitmath.text.notation.attack_rolls import bonus_without_a_sign, marked_critical, read_slashed
from hitmath.text.notation.conflicts import ADVANTAGES
from hitmath.text.notation.costs import USES, read_cost, read_creature_types, read_terms, read_uses
from hitmath.text.notation.damage import read_damage, read_types, read_usual_damage
from hitmath.text.notation.dice import at_dice, read_sum
from hitmath.text.notation.effects import (
    at_duration,
    read_effects,
    read_effects_of_a_part,
    read_save,
)
from hitmath.text.notation.masteries import MASTERIES, read_number
from hitmath.text.notation.modifiers import read_boost
from hitmath.text.notation.scanner import Scanner

FLAGS = (
    *ADVANTAGES,
    *("lucky", "auto crit", "save advantage", "save disadvantage", "no advantage", "ignore cover", "stopped by shield"),
    *("vex", "if hit", "if crit", "if kill", "otherwise", "likewise"),
    *(*HITS_NEEDED, ANOTHER, JOINED, MOVES, SHARING, "vex on miss", "vex on crit", "half on miss"),
    *(
        "self",
        "ally",
        "not itself",
        "with attacks",
        "revives",
        "stabilizes",
        "leaves 1 hp",
        "leaves 1 maximum",
        TO_HALF,
        "kills at 0",
        "immune on save",
        "regain half",
        "regain drained",
    ),
    *("bonus action", "with bonus action", "free action", "legendary action", "as a reaction", "on death"),
)
NO_EFFECT = "A duration follows an effect, as in: always poisoned (3 rounds)."
_NO_FIRST_CHOICE = '"else" follows extra damage that can run out: on hit 3d8 radiant (2 uses), else 2d8 radiant.'
_TWICE = "The attack already has a clause of this kind. Keep one."
_TERMS = ("uses", "cost", "only_if", "against")
_TARGETS = ("target", "targets")
_COUNTED = (*USES, *_TARGETS)
_LARGEST_POOL = 1000
_BONUSES = {("+", str(bonus)): bonus for bonus in range(1, 40)}
"""The usual ones, which need not be read as a sum."""


class Clauses:
    """Collects the clauses of one attack, one for each call of `read`."""

    __slots__ = ("clause_start", "damage", "fields", "later", "masteries", "scan")

    def __init__(self, scan: Scanner) -> None:
        self.scan = scan
        self.damage: list[Damage] = []
        self.fields: dict[str, Any] = {}
        self.later: tuple[int, ...] = ()
        self.masteries: dict[str, int | None] = {}

    def read(self) -> None:
        scan = self.scan
        self.clause_start = scan.at
        if scan.token == "(" and at_duration(scan):
            raise scan.error(NO_EFFECT)
        if not self.damage and (parts := read_usual_damage(scan)):
            self.damage.append(Damage(parts))
        elif scan.token in ("+", "-") or at_dice(scan.token):
            self.numbers()
        elif phrase := scan.phrase(OPENINGS):
            OPENINGS[phrase](self, phrase)
        elif tags := self.tags():
            self.gather("tags", tags)
        else:
            raise scan.unknown("clause", [*OPENINGS, *scan.words.tags], _hint(scan))

    def numbers(self) -> None:
        """A clause that starts with a number: most often the damage."""
        scan = self.scan
        signed = scan.token in ("+", "-")
        after_the_number = scan.peek(2) if signed else ""
        if after_the_number == "to" and scan.peek(3) == "hit" and (bonus := _BONUSES.get((scan.token, scan.peek()))):
            scan.take(4)
            return self.put("to_hit", bonus)
        if after_the_number == "weapon" and scan.peek(3) not in scan.words.types:
            return self.gather("tags", self.tags())
        if after_the_number == "/":
            return self.slashed()
        if scan.peek() in _COUNTED:
            return self.counted()
        start = scan.at
        amount = read_sum(scan)
        if scan.token == "to":
            scan.expect("to hit")
            if scan.dialect and (lowest := marked_critical(scan, start)):
                self.put("crit_range", lowest)
            return self.put("to_hit", amount if signed else bonus_without_a_sign(scan, amount, start))
        parts = read_damage(scan, amount, read_effects_of_a_part)
        if signed and scan.tokens[start] == "+" and not parts[0].types:
            raise scan.error(f'Is this an attack roll? Write "{scan.written(start, scan.at)} to hit".', start)
        if self.damage and scan.tokens[start + 1 : scan.at] == ["-", "20"]:
            raise scan.error(f'Is this a critical range? Write "crit {scan.tokens[start][:9]}".', start)
        if not self.damage or all(damage.when != "main" for damage in self.damage):
            return self.damage.append(Damage(parts))
        last = self.damage[-1]
        if last.when != "main" or not (last.parts[0].types and parts[0].types):
            raise scan.error(
                "The attack already has its damage. Join the parts with +: 1d8 slashing + 1d6 fire.", start
            )
        self.damage[-1] = Damage(last.parts + parts)
        return None

    def counted(self) -> None:
        if self.scan.peek() in USES:
            return self.put("uses", read_uses(self.scan))
        self.put("targets", self.scan.number("the number of targets", 1, limits.COMBATANTS))
        self.scan.take()
        return None

    def slashed(self) -> None:
        """`+12/+7 to hit`, or `-5/+10`: a change to the attack roll, and one to the damage."""
        first, *others = read_slashed(self.scan)
        if isinstance(first, int) and self.scan.accept("to hit"):
            self.put("to_hit", first)
            if self.later:
                raise self.scan.error(_TWICE, self.clause_start)
            self.later = tuple([other - first for other in others if isinstance(other, int)])
            if len(self.later) < len(others) or any(step > 0 for step in self.later):
                raise self.scan.error("Each bonus is a number, and none above the first: +12/+7.", self.clause_start)
        elif len(others) == 1:
            self.put("trade", (first, others[0]))
        else:
            raise self.scan.expected('"to hit"')

    def rolled(self, _: str) -> None:
        self.put("to_hit", self.scan.number("the total of the attack roll"))
        self.scan.expect("to hit")
        self.gather("flags", frozenset((ROLLED,)))

    def tags(self) -> frozenset[str]:
        scan, tags = self.scan, set()
        while True:
            if scan.token == "+" and scan.peek(2) == "weapon":
                scan.take()
                tags.add(f"+{scan.number('an enhancement bonus', 1, 99)} weapon")
                scan.take()
            elif tag := scan.phrase(scan.words.tags):
                tags.add(scan.words.tags[tag])
            else:
                return frozenset(tags)

    def launcher(self, _: str) -> None:
        if not (tags := self.tags()):
            raise self.scan.unknown("tag", self.scan.words.tags, "For example: launcher magic good.")
        self.gather("launcher", tags)

    def flag(self, phrase: str) -> None:
        self.gather("flags", frozenset((phrase,)))

    def save(self, phrase: str) -> None:
        scan = self.scan
        save = read_save(scan)
        parts = read_damage(scan, None, read_effects_of_a_part) if at_dice(scan.token) or scan.token == "-" else ()
        effects = read_effects(scan) if scan.accept("or") else ()
        always = phrase == "always dc"
        if parts or effects:
            terms = read_terms(scan, (*_TERMS, "once"))
            self.damage.append(Damage(parts, "save", save, effects, always, **terms))
        elif always:
            raise scan.expected("this save's own damage")
        else:
            self.put("save", save)

    def extra(self, phrase: str) -> None:
        parts = read_damage(self.scan, None, read_effects_of_a_part)
        self.damage.append(Damage(parts, cast(When, phrase), **read_terms(self.scan, _TERMS)))

    def instead(self, _: str) -> None:
        parts = read_damage(self.scan, None, read_effects_of_a_part)
        if not (terms := read_terms(self.scan, ("only_if",))):
            raise self.scan.expected("the state that it needs", "For example: instead 1d6 piercing (if bloodied).")
        self.damage.append(Damage(parts, "instead", **terms))

    def fallback(self, _: str) -> None:
        last = self.damage[-1] if self.damage else None
        has_terms = last and (last.uses or last.cost or last.only_if or last.against)
        if not last or last.when in ("main", INSTEAD, "save", *GAINS) or not (has_terms or last.when == "once"):
            raise self.scan.error(_NO_FIRST_CHOICE, self.clause_start)
        self.extra(last.when if has_terms else "on hit")
        self.damage[-1] = replace(self.damage[-1], fallback=True)

    def gain(self, phrase: str) -> None:
        self.damage.append(Damage((Part(read_sum(self.scan), (UNTYPED,)),), cast(When, phrase)))

    def cost(self, _: str) -> None:
        self.put("cost", read_cost(self.scan))

    def ends(self, _: str) -> None:
        self.append("ends", self.names('"ends"'))

    def dispel(self, _: str) -> None:
        bonus = read_sum(self.scan) if self.scan.token in ("+", "-") else 0
        if not isinstance(bonus, int):
            raise self.scan.error("The bonus to dispel is one number: dispels +4.", self.clause_start)
        self.put("dispel", bonus)
        if self.scan.accept("dc"):
            self.put("dispel_dc", self.scan.number("a DC", 1))

    def max_hp(self, _: str) -> None:
        self.put("raises_max_hp", self.scan.number("hit points", 1))

    def regain(self, _: str) -> None:
        self.put("regains", self.scan.number('hit points, "half" or "drained"', 1))

    def destroys(self, _: str) -> None:
        rating = self.scan.number("a challenge rating", 0, 99)
        is_share = rating == 1 and self.scan.accept("/")
        self.put("destroys", 1 / self.scan.number("a challenge rating's divisor", 2, 8) if is_share else rating)

    def only_if(self, _: str) -> None:
        scan, start = self.scan, self.scan.at
        if not scan.at_number() and not at_dice(scan.token):
            return self.put("only_if", scan.name("a state, such as grappled", ()))
        if scan.at_number() and scan.peek(2) != "in":
            self.put("most_hp", scan.number("hit points", 1))
            return scan.expect("hp or fewer", 'For example: "if 100 hp or fewer", "if 2 hits".')
        least, most = bounds(pool := read_sum(scan))
        if not 1 <= least <= most <= _LARGEST_POOL:
            raise scan.error(f"A pool holds from 1 to {_LARGEST_POOL:,} hit points.", start)
        self.put("hp_pool", pool)
        self.put("most_hp", most)
        return scan.expect("hp in all", 'For example: "if 5d8 hp in all".')

    def states(self, phrase: str) -> None:
        names: list[str] = []
        while not names or self.scan.accept("or"):
            opening = IMMUNE_TO if phrase == "unless" and self.scan.accept(IMMUNE_TO.strip()) else ""
            names.append(opening + self.scan.name("a state, such as unconscious", ("or", "and")))
        self.append(phrase, tuple(names))

    def up_to(self, _: str) -> None:
        if self.scan.peek() not in _TARGETS:
            raise self.scan.expected("a number of targets", "For example: up to 3 targets.")
        self.counted()
        self.put("capped", True)

    def against(self, phrase: str) -> None:
        self.append(phrase.replace(" ", "_"), read_creature_types(self.scan))

    def mastery(self, phrase: str) -> None:
        if phrase in self.masteries:
            raise self.scan.error(_TWICE, self.clause_start)
        self.masteries[phrase] = read_number(self.scan, phrase)

    def empowered(self, _: str) -> None:
        self.put("empowered", True)

    def boost(self, _: str) -> None:
        self.put("boost", Boost(read_boost(self.scan), read_terms(self.scan, ("uses",)).get("uses")))

    def recharge(self, _: str) -> None:
        self.put("recharge", self.scan.number("the face that a recharge needs", 1, 6))
        self.scan.accept("- 6")

    def room(self, _: str) -> None:
        self.put("room", self.scan.number("how many it can have inside", 1, limits.COMBATANTS))

    def crit(self, _: str) -> None:
        scan = self.scan
        if scan.token in ("", ",", ";"):
            raise scan.expected("a critical range such as 19", 'For a hit that is critical, write "auto crit".')
        if scan.token[-1:] == "x" and scan.token[:-1].isdigit():  # 19x3 scans like a count of attacks.
            scan.token = scan.token[:-1]
            self.put("crit_range", scan.number("a critical range", 2, 20))
        elif scan.token != "x":
            self.put("crit_range", scan.number("a critical range such as 19", 2, 20))
            scan.accept("- 20")
            if not scan.accept("x") and not scan.accept("/ x"):
                return
        else:
            scan.take()
        self.put("crit_multiplier", scan.number("a critical multiplier", 2, limits.MULTIPLIER))

    def level(self, phrase: str) -> None:
        self.put("level", 0 if phrase == "cantrip" else self.scan.number("a spell level", 0, 99))
        self.scan.accept("spell")
        self.gather("tags", frozenset(("spell",)))

    def caster_level(self, _: str) -> None:
        self.put("caster_level", self.scan.number("a caster level"))

    def best_of(self, _: str) -> None:
        self.put("best_of", self.scan.number("the number of rolls", 2, limits.MULTIPLIER))

    def ignore(self, phrase: str) -> None:
        self.scan.accept("to")
        self.append("ignores", (Ignore(phrase.replace("ignores", "ignore"), read_types(self.scan)),))

    def effects(self, phrase: str) -> None:
        self.append(phrase.replace(" ", "_"), read_effects(self.scan))

    def you_gain(self, _: str) -> None:
        self.append("gains", read_effects(self.scan))

    def edge_if(self, phrase: str) -> None:
        self.append(phrase.replace(" ", "_"), self.names(f'"{phrase}"'))

    def names(self, clause: str) -> tuple[str, ...]:
        effects = read_effects(self.scan)
        if any(effect != Effect(effect.name) for effect in effects):
            raise self.scan.error(
                f"{clause} takes only a name. The rest goes where the effect is brought: always prone (2 rounds).",
                self.clause_start,
            )
        return tuple([effect.name for effect in effects])

    def note(self, phrase: str) -> None:
        self.append(phrase, (self.scan.quoted(),))

    def put(self, field: str, value: object) -> None:
        if self.fields.setdefault(field, value) != value or (field == "trade" and self.fields[field] is not value):
            raise self.scan.error(_TWICE, self.clause_start)

    def gather(self, field: str, values: frozenset[str]) -> None:
        self.fields[field] = self.fields.get(field, frozenset()) | values

    def append(self, field: str, values: tuple[object, ...]) -> None:
        self.fields[field] = tuple(dict.fromkeys((*self.fields.get(field, ()), *values)))


def _hint(scan: Scanner) -> str:
    if scan.token in scan.words.types:
        return f"A type goes after its amount: 2d6 {scan.token}."
    return "An attack looks like this: +7 to hit, 2d6+4 slashing, magic."


OPENINGS: dict[str, Callable[[Clauses, str], None]] = {
    **dict.fromkeys(FLAGS, Clauses.flag),
    **dict.fromkeys(("dc", "always dc"), Clauses.save),
    **dict.fromkeys(("on hit", "on crit", "on miss", "once", "once on crit", "sneak attack"), Clauses.extra),
    ROLLED: Clauses.rolled,
    **dict.fromkeys(("always", "on fail"), Clauses.effects),
    "you gain": Clauses.you_gain,
    **dict.fromkeys(("advantage if", "hits if"), Clauses.edge_if),
    "boost": Clauses.boost,
    "else": Clauses.fallback,
    **dict.fromkeys(GAINS, Clauses.gain),
    "costs": Clauses.cost,
    "ends": Clauses.ends,
    "dispels": Clauses.dispel,
    "raise hp": Clauses.max_hp,
    "regain": Clauses.regain,
    "destroys cr": Clauses.destroys,
    "if": Clauses.only_if,
    **dict.fromkeys(("unless", "needs"), Clauses.states),
    "up to": Clauses.up_to,
    INSTEAD: Clauses.instead,
    **dict.fromkeys(("against", "not against", "save disadvantage against"), Clauses.against),
    **dict.fromkeys(MASTERIES, Clauses.mastery),
    "empowered": Clauses.empowered,
    "recharge": Clauses.recharge,
    "room for": Clauses.room,
    **dict.fromkeys(("ignore resistance", "ignore immunity", "immunity as resistance"), Clauses.ignore),
    **dict.fromkeys(("ignores resistance", "ignores immunity"), Clauses.ignore),
    **dict.fromkeys(("assumed", "unread"), Clauses.note),
    **dict.fromkeys(("level", "cantrip"), Clauses.level),
    "caster level": Clauses.caster_level,
    "once best of": Clauses.best_of,
    "launcher": Clauses.launcher,
    "crit": Clauses.crit,
}
