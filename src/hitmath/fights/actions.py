"""Everything that can be asked of a fight. In JSON, `do` says which.

A combatant is named in full, by the start of its name (`z2`), by its group (`zombie`), or as `all`.
"""

from collections.abc import Mapping
from typing import Annotated, Any, Literal, TypeAlias, get_args

from msgspec import Meta, Struct

from hitmath import limits
from hitmath.errors import HitmathError, listed, quote, suggest
from hitmath.inputs import Target, convert
from hitmath.model.creature import Creature
from hitmath.rules.damage.shape import Outcome
from hitmath.rules.status import Rest, Use

Number: TypeAlias = Annotated[int, Meta(ge=-limits.NUMBER, le=limits.NUMBER)]
Count: TypeAlias = Annotated[int, Meta(ge=0, le=2**53)]
Names: TypeAlias = Annotated[list[str], Meta(max_length=limits.COMBATANTS)]
Saves: TypeAlias = Annotated[dict[str, bool | Number], Meta(max_length=limits.COMBATANTS)]
NamesByTarget: TypeAlias = Annotated[dict[str, Names], Meta(max_length=limits.COMBATANTS)]


def _tag(class_name: str) -> str:
    return class_name.removesuffix("Action").lower()


class _Action(
    Struct, frozen=True, kw_only=True, omit_defaults=True, forbid_unknown_fields=True, tag_field="do", tag=_tag
):
    @property
    def do(self) -> str:
        return _tag(type(self).__name__)


class _Move(_Action, frozen=True, kw_only=True):
    seed: Count | None = None
    """Decides every die that the action rolls."""


class Carried(Struct, frozen=True, kw_only=True, omit_defaults=True, forbid_unknown_fields=True):
    """How a combatant left an earlier fight."""

    hp: Number
    temp_hp: Count = 0
    nonlethal: Count = 0
    drained: Annotated[int, Meta(ge=0, le=limits.NUMBER)] = 0
    successes: Annotated[int, Meta(ge=0, le=3)] = 0
    failures: Annotated[int, Meta(ge=0, le=3)] = 0
    spent: tuple[Use, ...] = ()
    states: tuple[str, ...] = ()
    ended: tuple[str, ...] = ()
    """The effects that it had there, and no longer has."""


class AddAction(_Move, frozen=True, kw_only=True):
    """Bring combatants in: from the bestiary, a stat block, or a few typed fields."""

    creature: str | Target | None = None
    """A creature's or a saved party's name, or a target as for a hit. A typed one needs at least `hp`."""
    sheet: Creature | None = None
    """A whole creature, in place of `creature`."""
    name: str | None = None
    """What to call it, if not by the creature's name."""
    count: int = 1
    character: bool = False
    """It makes death saves at 0 HP."""
    initiative: Number | None = None
    """Its total. Rolled when it is needed, if absent."""
    initiative_bonus: Number | None = None
    """What it adds to that roll, if not the creature's own."""
    actions: Annotated[dict[str, str], Meta(max_length=limits.ENTRIES)] = {}
    """More attacks of its own, by name."""
    also: "Annotated[list[AddAction], Meta(max_length=limits.COMBATANTS)]" = []
    """Other kinds to add in the same action."""
    carry: str | None = None
    """A saved fight. Those who are in it by the same name keep the hit points and spent uses that they have there."""
    carried: Annotated[list[Carried], Meta(max_length=limits.COMBATANTS)] = []
    """What `carry` found, for each of this kind in order."""


class RemoveAction(_Move, frozen=True, kw_only=True):
    """Take combatants out of the fight."""

    targets: Names


class _Rulings(_Move, frozen=True, kw_only=True):
    outcome: Outcome | None = None
    d20: Number | None = None
    rolls: list[Number] | str | None = None
    """The faces of the damage dice, as rolled at the table, or their totals: `20 slashing + 7 fire`."""
    saves: Saves = {}
    """Who made the save, and who failed it; or the total that each rolled."""
    saved: bool | None = None
    """The save of each target that `saves` leaves out. Rolled if absent."""
    reactions: NamesByTarget = {}
    """Each is taken as soon as it can be. With `#2` after its name, it is taken against that attack."""
    overrule: NamesByTarget = {}
    """The defenses that each target does without, for this hit."""


class HitAction(_Rulings, frozen=True, kw_only=True):
    """Make an attack or a whole turn. Each attack rolls its damage once, and lands on every target."""

    attack: str
    """In notation, as printed, or a combatant's own: `troll: bite`. Or a spell: `mage: fireball, level 4`."""
    targets: Names = []
    """None are needed for an action that lands on its maker."""
    by: str | None = None
    """The attacker, whose states count, and who takes any retaliation."""
    split: bool = False
    """The targets take one attack each, in order, and the last takes the rest. A name may be repeated.
    A turn with a spell's darts or rays and no area is always split."""
    force: bool = False
    """Make it though it is spent, or though its owner cannot act."""
    dialect: str | None = None


class AmendAction(_Rulings, frozen=True, kw_only=True):
    """Change what was said of an earlier hit, and work it and all that followed out again with the same dice."""

    entry: Count | None = None
    """The hit's number in the log. If absent, the last hit on the targets named."""


class _Amount(_Move, frozen=True, kw_only=True):
    amount: Number | str
    """A number, or dice such as `2d4+2`."""
    targets: Names
    rolls: list[Number] | str | None = None


class HealAction(_Amount, frozen=True, kw_only=True):
    """Restore hit points."""


class TempAction(_Amount, frozen=True, kw_only=True):
    """Grant temporary hit points. They never add up."""


class SetAction(_Move, frozen=True, kw_only=True):
    """Correct a combatant's numbers outright. Setting `hp` also brings back the dead."""

    targets: Names
    to: Target = Target()
    without: Annotated[list[str], Meta(max_length=limits.DEFENSES)] = []
    """Defenses to take off, each as the combatant's `defenses` lists it."""


class StateAction(_Move, frozen=True, kw_only=True):
    """Switch states on and off: a condition, a situation, or any effect. Each may have a duration in parentheses."""

    targets: Names
    on: Names = []
    off: Names = []
    by: str | None = None
    """Who brings them, for a duration or for concentration. Whoever's turn it is, if absent."""


class DefendAction(_Move, frozen=True, kw_only=True):
    """Add defenses for a while, as a spell does."""

    defenses: str
    targets: Names
    name: str | None = None
    rounds: Annotated[int, Meta(ge=1, le=limits.NUMBER)] | None = None
    concentration: str | None = None
    """The caster, whose concentration they last for."""


class DispelAction(_Move, frozen=True, kw_only=True):
    """End lasting effects early: those of this name, or all."""

    targets: Names
    name: str | None = None


class InitiativeAction(_Move, frozen=True, kw_only=True):
    """Set some initiatives, and roll for every combatant that still has none."""

    totals: Annotated[dict[str, Number], Meta(max_length=limits.COMBATANTS)] = {}
    restart: bool = False
    """Forget the old order, for a new encounter."""
    roll: bool = True
    """If false, those who have none are left without."""


class NextAction(_Move, frozen=True, kw_only=True):
    """End this turn and start the next, or go through the turns up to that of `to`."""

    to: str | None = None
    reactions: NamesByTarget = {}
    """Against ongoing damage: `legendary resistance #1` is for that combatant's first failed save."""


class AnswerAction(_Move, frozen=True, kw_only=True):
    """Answer a prompt with one of `choice`, `face` and `total`. With none, it is rolled."""

    prompt: str | None = None
    """Its id, its combatant, or `all` to roll every one that can be. It may be left out if only one is open."""
    choice: Literal["roll", "yes", "no"] | None = None
    face: Number | None = None
    """What the die showed."""
    total: Number | None = None
    """The roll with its bonuses."""


class RestAction(_Move, frozen=True, kw_only=True):
    """Take a rest, which brings back spent uses."""

    length: Rest
    targets: Names = []
    """Everyone, if absent."""


class UndoAction(_Action, frozen=True, kw_only=True):
    """Take back the last action, whole."""


class RedoAction(_Action, frozen=True, kw_only=True):
    """Put back the last action undone, exactly as it was."""


class ShowAction(_Action, frozen=True, kw_only=True):
    """Look at the fight."""

    since: Count | None = None
    """A revision. If nothing has changed since, the answer says only that."""
    log: Annotated[int, Meta(ge=0, le=limits.LOG)] = 20
    """How many of the last actions to list."""


class NewAction(_Action, frozen=True, kw_only=True):
    """Start a fight under the request's rules, and make it the current one."""

    name: str | None = None
    party: str | None = None
    """A saved party to start it with."""
    carry: str | bool = False
    """The fight from which the party brings its hit points and spent uses, or true for the current one."""


class UseAction(_Action, frozen=True, kw_only=True):
    """Make a saved fight the current one."""

    name: str


class DeleteAction(_Action, frozen=True, kw_only=True):
    """Delete a saved fight, for good."""

    name: str


class ExportAction(_Action, frozen=True, kw_only=True):
    """Get the whole fight, with its log, as one object."""


class ImportAction(_Action, frozen=True, kw_only=True):
    """Save an exported fight as a new one, and make it the current one."""

    export: dict[str, Any]
    name: str | None = None


Move: TypeAlias = (
    AddAction
    | RemoveAction
    | HitAction
    | AmendAction
    | HealAction
    | TempAction
    | SetAction
    | StateAction
    | DefendAction
    | DispelAction
    | InitiativeAction
    | NextAction
    | AnswerAction
    | RestAction
)
"""The actions that go in the log."""

Action: TypeAlias = (
    Move | UndoAction | RedoAction | ShowAction | NewAction | UseAction | DeleteAction | ExportAction | ImportAction
)

ACTIONS: dict[str, type[Action]] = {_tag(kind.__name__): kind for kind in get_args(Action)}


def read_action(fields: Mapping[str, Any]) -> Action:
    """Check an action's fields, with a hint for a misspelt one."""
    do = fields.get("do")
    if not isinstance(do, str) or do.lower() not in ACTIONS:
        hint = suggest(str(do), ACTIONS, f"Choose {listed(ACTIONS, 'or')}.")
        cause = 'The action has no "do"' if do is None else f"Unknown action {quote(do)}"
        raise HitmathError(f"{cause}. {hint}")
    return convert({**fields, "do": do.lower()}, ACTIONS[do.lower()])
