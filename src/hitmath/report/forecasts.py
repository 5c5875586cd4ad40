"""The answers to a forecast."""

from msgspec import Struct

from hitmath.content.xp import Difficulty


class Left(Struct, frozen=True):
    """Of something that is spent."""

    left: float
    of: int


class Fate(Struct, kw_only=True):
    """What came of one combatant. Chances are shares of the fights, and amounts are means."""

    name: str
    kind: str
    """Its name without the number that tells it from its like."""
    side: str
    """`party` or `foes`."""
    drops: float
    """It was ever left at 0 HP."""
    dies: float
    petrified: float
    """It ends the fight so."""
    drops_first: float
    """Of the party. It is 0 for a foe."""
    hp_left: float
    max_hp: int
    dealt: float
    """With what went past a target's hit points. Ongoing damage counts only as taken."""
    taken: float
    uses_left: dict[str, Left]
    """Of whatever it spent in any fight."""
    did: dict[str, float]
    """How often it took each action in a fight, the most often first."""


class Spread(Struct, frozen=True):
    """The party's hit points as a round ends, as a share of their maximum. A fight that is over stays as it ended."""

    round: int
    """0 is the start."""
    mean: float
    percentiles: dict[int, float]
    over: float
    """The share of the fights that have ended."""


class Chances(Struct, kw_only=True):
    """Shares of the fights that were played."""

    fights: int
    win: float
    lose: float
    draw: float
    margin: float
    """Half the width of the 95% interval of `win`."""
    mean_rounds: float
    anyone_drops: float
    """Of the party, as are the next two."""
    anyone_dies: float
    anyone_petrified: float
    """As a fight ends. That is no drop and no death, but the rest of a day is fought without it."""


class Fought(Chances, kw_only=True):
    """One encounter."""

    foes: str
    first_to_drop: str | None
    """The one of the party who most often drops first."""
    combatants: list[Fate]
    """The party and then the foes, in the order given."""
    party_hp: list[Spread]
    difficulty: Difficulty | None
    """Only where every character has a level and every foe a challenge rating."""


class Terms(Struct, kw_only=True):
    """What a forecast was played under."""

    rules: str
    seed: int
    tactics: dict[str, str]
    assumed: list[str]
    unread: list[str]
    """What a combatant has that was not played."""


class Prospect(Fought, kw_only=True, dict=True):
    """The forecast of one encounter."""

    rules: str
    seed: int
    tactics: dict[str, str]
    assumed: list[str]
    unread: list[str]
    """What a combatant has that was not played."""


class Stage(Fought, kw_only=True):
    """One encounter of a day. Its shares are of the days that came to it."""

    rest: str
    """Before it: `none`, `short` or `long`."""
    reached: float


class DayProspect(Chances, kw_only=True, dict=True):
    """The forecast of a day. To `win` is to win every encounter, and `mean_rounds` is of all of them together."""

    encounters: list[Stage]
    """Those that any day came to."""
    rules: str
    seed: int
    tactics: dict[str, str]
    assumed: list[str]
    unread: list[str]


class CountRow(Chances, kw_only=True):
    count: int
    difficulty: Difficulty | None
    """For a day, that of the encounter in which the count varies."""


class CountTable(Terms, kw_only=True):
    """A forecast for each count in a range."""

    varies: str
    """The name of what is counted."""
    rows: list[CountRow]


class Story(Struct, frozen=True):
    """One of the fights that were played, blow by blow."""

    number: int
    """From 1."""
    lines: list[str]

    def __str__(self) -> str:
        return "\n".join(self.lines)
