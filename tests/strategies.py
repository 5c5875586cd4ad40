"""Random attacks and defenses, as text."""

from hypothesis import strategies as st

PHYSICAL = ["bludgeoning", "piercing", "slashing"]
TYPES = [*PHYSICAL, "fire", "cold", "radiant", "poison"]
HOUSE_RULES = [
    {"round_up": True, "critical": "maximum plus roll"},
    {"critical": "double total", "save": "after subtraction", "flat_any_source": True},
    {"base": "pf1", "halve_whole_hit": True, "save": "last", "massive_damage_save": True},
]
one_of = st.sampled_from
rulesets = one_of(["5e-2014", "5e-2024", "3.5", "pf1", *HOUSE_RULES])


def text(template, *parts):
    return st.tuples(*parts).map(lambda values: template.format(*values))


def joined(separator, item, least=0, most=3):
    return st.lists(item, min_size=least, max_size=most, unique=True).map(separator.join)


def maybe(item):
    return st.just("") | item


small = st.integers(1, 9)
types = one_of(TYPES)
covered = one_of([*TYPES, "weapons", "weapons", "all", "energy", "spells", "fire and cold", "piercing and slashing"])
scopes = text("({}{})", covered, one_of(["", "", "", "/magic", "/silver or good", "/silver and good", "/piercing"]))
resistances = text("resistance {} {}", small, scopes) | text("resistance {}", scopes)
reductions = st.one_of(
    resistances,
    resistances,
    text("{} {}", one_of(["immunity", "vulnerability", "vulnerability", "subtract 2", "subtract 3"]), scopes),
    text("threshold {}", small),
)
traits = one_of(
    [
        *("evasion", "improved evasion", "magic resistance", "crit immunity", "absorption (fire)", "hardness 2"),
        *("undead traits", "incorporeal", "halve (fire)", "miss chance 50", "immunity (prone)"),
    ]
)
defenses = joined("; ", reductions | traits, most=4)

tiny_dice = one_of(
    ["1d2", "1d3+1", "2d2", "1d3-2", "3", "2d2kh1+2", "1d3ro1", "1d3min2", "{1d2,1d3}kl1", "2*1d2", "1d2-1d2+1"]
)
part_types = types | one_of(["bludgeoning and piercing", "magic slashing", "untyped", "piercing with prone"])
tiny_damage = joined(" + ", text("{} {}", tiny_dice, part_types), least=1, most=2)
tags = one_of(["magic", "silver", "good", "spell", "+3 weapon", "adamantine", "ignore resistance", "nonlethal"])
clauses = tags | one_of(
    [
        *("once 1d2", "on crit 1d2 fire", "on miss 2", "once on crit 3 radiant", "auto crit", "crit 18", "crit x3"),
        *("DC 12 con half 1d3 poison", "always DC 9 dex 3 piercing", "immunity as resistance", "once best of 2"),
    ]
)
openings = one_of(["", "+5 to hit, ", "+2 to hit, disadvantage, ", "+1+1d2 to hit, ", "DC 13 dex half, ", "DC 9 con, "])
tiny_attacks = text("{}{}{}", openings, tiny_damage, joined("", clauses.map(", {}".format), most=2))
