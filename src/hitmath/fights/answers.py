"""What a fight answers. It carries all that a page shows, so that the page needs no rules."""

from typing import Literal

from msgspec import UNSET, Struct, UnsetType

from hitmath.fights.actions import Move
from hitmath.fights.options import Actor, Reading
from hitmath.fights.state import Setup
from hitmath.report.hits import Hit
from hitmath.rules.damage.shape import Outcome
from hitmath.rules.status import Life


class EffectView(Struct, kw_only=True):
    name: str
    defenses: str
    """All that it grants beyond its name, in notation."""
    lasts: str
    """Such as `while Mira concentrates`. Empty if it lasts until it is dispelled."""
    by: str | None = None
    """Whose mark it is, who shares the damage, or who has charmed or swallowed its bearer."""


class PoolView(Struct):
    name: str
    """Such as `ki` or `slot 3`."""
    left: int
    size: int


class CombatantView(Struct, kw_only=True):
    id: int
    name: str
    hp: int
    max_hp: int
    drained: int
    """How much a drain has taken off `max_hp`."""
    raised: int = 0
    """How much a spell such as Aid has added to it."""
    temp_hp: int
    nonlethal: int
    ac: int | None
    touch_ac: int | None
    flat_footed_ac: int | None
    constitution: int | None
    spell_level: int | None
    saves: dict[str, int]
    status: Life
    initiative: int | None
    death_successes: int
    death_failures: int
    states: list[str]
    known_states: list[str]
    """Every state that can be switched on."""
    defenses: list[str]
    """Its own. Each can be given to `overrule` as it is."""
    granted: list[str]
    """The defenses that its conditions give it, as a rage does."""
    effects: list[EffectView]
    """Those that grant something, or that something will end."""
    spent: list[str]
    """One name for each use that is gone."""
    actions: dict[str, str]
    attacks: dict[str, str]
    """Its actions, one attack at a time. `NAME: ATTACK` is an attack for `hit`."""
    unread: list[str]
    pools: list[PoolView] = []
    spells: dict[str, str] = {}
    """Each by name, with clauses such as `2 uses`. `NAME: SPELL` is an attack for `hit`."""

    @property
    def is_dead(self) -> bool:
        return self.status == "dead"

    @property
    def is_character(self) -> bool:
        return "character" in self.states


class PromptView(Struct, kw_only=True):
    id: str
    kind: str
    combatant: str
    text: str
    choices: list[Literal["roll", "yes", "no"]]
    """With `roll`, a `face` is an answer too. With a `dc`, so is a `total`."""
    dc: int | None
    bonus: int | None
    sides: int | None
    optional: bool
    """If the fight goes on, an offer lapses and a save is rolled. Any other has to be answered before the next turn."""


class TargetSummary(Struct, kw_only=True):
    name: str
    outcome: Outcome
    saved: bool | None
    total: int


class LogLine(Struct, kw_only=True):
    number: int
    do: str
    text: str
    lines: list[str]
    targets: list[TargetSummary]
    """Of a hit as it first landed, or those that an amendment changed."""
    amends: int | None
    supersedes: list[int] = []
    superseded_by: int | None = None
    """The last amendment that made this action come out differently. What it says here no longer holds."""


class Sentences(Struct):
    """A sentence for each of a hit's `checks`, `triggers`, `aftermath` and `retaliation`."""

    checks: list[str]
    triggers: list[str]
    aftermath: list[str] = []
    retaliation: list[str] = []


class TargetHit(Struct, kw_only=True):
    id: int
    name: str
    hit: Hit
    rolls: list[int]
    explanation: str
    line: str
    sentences: Sentences


class Result(Struct, kw_only=True):
    """What an action did."""

    text: str
    events: list[str] = []
    hits: list[TargetHit] = []
    touched: list[int] = []
    """The ids of the combatants that it changed."""
    number: int | None = None
    """Its place in the log."""
    action: Move | None = None
    """With nothing left open. Send it after a preview, to apply exactly the dice that were shown."""
    preview: bool = False
    """Nothing was saved. The rest of the answer is the fight as it would be."""
    repeated: bool = False
    """Its key was seen before, so it was not applied again."""


class FightSummary(Struct, kw_only=True):
    name: str
    rules: str
    combatants: int
    round: int
    current: bool


class Explained(Struct, kw_only=True):
    """A hit in the log, as it stands after every amendment."""

    number: int
    hits: list[TargetHit] = []
    has_outcome: bool = False
    """It can be amended to a hit, a miss or a critical hit."""
    trouble: str = ""
    """Why it has no arithmetic, as when an amendment has left it out."""


class DetailView(Struct, kw_only=True):
    explained: list[Explained]
    actor: Actor | None
    reading: Reading | None


class View(Struct, kw_only=True):
    """The fight as it stands."""

    revision: int
    """Goes up whenever any fight changes."""
    fight: str | None = None
    """Its name, or None if there is no fight yet."""
    rules: str | None = None
    setup: Setup | None = None
    """Its `rules` and `bestiary`, as any request takes them."""
    round: int = 0
    turn: str | None = None
    combatants: list[CombatantView] = []
    """In initiative order."""
    prompts: list[PromptView] = []
    log: list[LogLine] = []
    """The last actions, oldest first."""
    can_undo: bool = False
    can_redo: bool = False
    fights: list[FightSummary] = []
    result: Result | None = None
    detail: DetailView | UnsetType = UNSET
    """If the request asked for it."""

    def __getitem__(self, name: str) -> CombatantView:
        """A combatant by its full name, in any letter case."""
        return {one.name.casefold(): one for one in self.combatants}[name.casefold()]


class Unchanged(Struct, kw_only=True):
    """The answer to `show` when nothing has changed since the revision given."""

    revision: int
    unchanged: bool = True
