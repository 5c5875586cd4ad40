"""The words of the game: damage types, tags, saves and conditions."""

from collections.abc import Iterable, Mapping

PHYSICAL = ("bludgeoning", "piercing", "slashing")
ENERGY = ("acid", "cold", "fire", "force", "lightning", "necrotic", "psychic", "radiant", "thunder")
TYPES = tuple(sorted((*PHYSICAL, *ENERGY, "poison")))
UNTYPED = "untyped"

MATERIALS = ("adamantine", "cold iron", "silver")
ALIGNMENTS = ("chaos", "evil", "good", "law")
SOURCES = ("hazard", "melee", "ranged", "spell", "weapon")
_OTHER_TAGS = ("affects objects", "area", "epic", "ghost touch", "magic", "nonlethal", "nonmagical", "touch")

_TYPE_SPELLINGS = {"electricity": "lightning", "sonic": "thunder"}
_TAG_SPELLINGS = {"chaotic": "chaos", "lawful": "law", "magical": "magic", "silvered": "silver"}

# Each save, and the ability whose bonus it uses, so that either edition's names work under any rules.
SAVES = {name: name for name in ("str", "dex", "con", "int", "wis", "cha")} | {
    "fort": "con",
    "ref": "dex",
    "will": "wis",
}
SAVE_SPELLINGS = {name: name for name in SAVES} | {
    full: next(name for name in SAVES if full.startswith(name))
    for full in ("strength", "dexterity", "constitution", "intelligence", "wisdom", "charisma", "fortitude", "reflex")
}

# What `immunity (...)` takes besides damage, without quotes.
CONDITIONS = (
    *("blinded", "charmed", "deafened", "exhaustion", "frightened", "grappled", "incapacitated", "invisible"),
    *("paralyzed", "petrified", "poisoned", "prone", "restrained", "stunned", "unconscious"),
    *("burning", "disease", "energy drain", "injury poison", "paralysis", "sleep", "bleed"),
    *("massive damage", "nonlethal", "sneak attack", "fortitude effects"),
)

INSIDE = ("swallowed", "engulfed")
"""These take no effort to keep up, so their holder has to fall for them to end."""

DEADLY_EXHAUSTION = 6

TIMINGS = ("bonus action", "free action", "legendary action", "as a reaction", "on death")
"""When a line is taken, if not as the turn's action."""

CREATURE_TYPES = (
    *("aberration", "beast", "celestial", "construct", "dragon", "elemental", "fey", "fiend", "giant", "humanoid"),
    *("monstrosity", "ooze", "plant", "undead"),
)

STATES = (
    *("antimagic", "concentrating", "object", "raging"),
    *CONDITIONS[: CONDITIONS.index("unconscious") + 1],
    *("baned", "blessed", "bloodied", "burning", "dodging", "half cover", "three-quarters cover"),
    *("cover", "cowering", "dazed", "dazzled", "entangled", "exhausted", "fatigued", "flat-footed", "helpless"),
    *("confused", "fascinated", "nauseated", "panicked", "pinned", "shaken", "sickened", "staggered"),
)
"""The conditions of any edition, which an effect can grant by name."""


class Vocabulary:
    """The types, groups and tags that text may name. House rules add to the standard ones."""

    def __init__(
        self,
        types: Iterable[str] = (),
        groups: Mapping[str, Iterable[str]] | None = None,
        materials: Iterable[str] = (),
    ) -> None:
        self.all_types = tuple(sorted({*TYPES, *types}))
        self.types = {name: name for name in (*self.all_types, UNTYPED)} | _TYPE_SPELLINGS
        """Each spelling of a type, and its one name."""
        tags = (*MATERIALS, *materials, *ALIGNMENTS, *SOURCES, *_OTHER_TAGS)
        self.tags = {name: name for name in tags} | _TAG_SPELLINGS
        """Each spelling of a tag, and its one name."""
        everything = frozenset(self.types.values())
        self.groups = {
            "weapons": frozenset(PHYSICAL),
            "energy": frozenset(ENERGY),
            "spells": everything,
            "all": everything,
        } | {name: frozenset(members) for name, members in (groups or {}).items()}
        """The types that each group can cover."""


STANDARD = Vocabulary()
