"""`hitmath.hit`."""

from collections.abc import Sequence
from itertools import islice

from hitmath import limits
from hitmath.errors import HitmathError, NotationError, about
from hitmath.inputs import NOBODY, RulesLike, TargetLike, TurnLike, action_for, creature_for, ruleset
from hitmath.model.arguments import items_of, plain_names, texts, whole_number
from hitmath.model.attack import Attack, Turn
from hitmath.report.hits import Hit, hit_of
from hitmath.rules.damage.shape import Outcome
from hitmath.run.table.damage import land_simply
from hitmath.run.table.dice import Roller, chance_from

_OUTCOMES: dict[str, Outcome] = {"hit": "hit", "crit": "crit", "miss": "miss"}
_ABOUT_TARGET = about("target")


def hit(
    attack: TurnLike,
    target: TargetLike = None,
    *,
    attacker: TargetLike = None,
    rules: RulesLike = None,
    bestiary: str | None = None,
    dialect: str | None = None,
    outcome: Outcome | None = None,
    saved: bool | None = None,
    rolls: Sequence[int] | str | None = None,
    d20: int | None = None,
    reactions: Sequence[str] = (),
    overrule: Sequence[str] = (),
    seed: int | None = None,
) -> Hit:
    """Resolve one attack, or a whole turn, against one target.

    >>> hit("8 slashing + 2 fire", "resistance 5 (weapons) and 3 (fire)").by_type
    {'slashing': 3, 'fire': 0}

    Whatever the table has not settled with `outcome`, `d20`, `saved` or `rolls` is rolled, repeatably with a
    `seed`. The target takes the `reactions` named, and does without the defenses in `overrule`. With an
    `attacker`, its states count, and `attack` may name one of its actions. A creature's name alone is its usual turn.
    `rolls` is the faces of the damage dice, or their totals as text: "20 slashing + 7 fire".
    """
    in_use = ruleset(rules)
    with _ABOUT_TARGET:
        creature = creature_for(target, in_use, bestiary)
    actor = NOBODY
    if attacker is not None:
        with about("attacker"):
            actor = creature_for(attacker, in_use, bestiary)
    if isinstance(attack, Attack):
        attacks: tuple[Attack, ...] = (attack,)
    else:
        with about("attack"):
            try:
                action, actor = action_for(attack, actor, in_use, bestiary, dialect)
            except NotationError:
                from hitmath.api.builds import Reader  # It knows usual turns, and takes time to import.

                action, actor = Reader(in_use, bestiary, dialect, actor).turn(attack)
        attacks = action.attacks
    roller = Roller(chance_from(seed))
    unrolled = outcome is None and saved is None and rolls is None and d20 is None
    nothing_said = unrolled and not reactions and not overrule and actor is NOBODY
    if nothing_said and (result := land_simply(in_use, attacks, creature, roller)):
        return hit_of([result])

    from hitmath.run.table.action import play_alone  # The simplest hits start sooner without the rules of a turn.
    from hitmath.run.table.cup import Cup
    from hitmath.run.table.scene import Rulings
    from hitmath.run.table.totals import Totals

    if outcome is not None and not (outcome := _OUTCOMES.get(str(outcome).lower())):
        raise HitmathError("The outcome must be hit, crit or miss.")
    if saved not in (None, True, False):
        raise HitmathError("saved must be True or False.")
    if rolls is not None and not isinstance(rolls, str):
        with about("rolls"):
            faces = islice(items_of("rolls", rolls), 10 * limits.FACES)
            rolls = [whole_number("Each of rolls", face, 1) for face in faces]
    rulings = Rulings(
        outcome,
        None if saved is None else bool(saved),
        None if d20 is None else whole_number("d20", d20, 1, 20),
        plain_names("reactions", reactions),
    )
    cup = Cup(lambda _: roller, Totals.parse(rolls, in_use.words) if isinstance(rolls, str) else rolls)
    return hit_of(*play_alone(in_use, Turn(attacks), actor, creature, rulings, texts("overrule", overrule), cup))
