"""A line that `moves`: its effect is on one creature at a time, and goes to the next for free, as Hex does."""

from collections.abc import Sequence
from typing import Literal

from msgspec.structs import replace

from hitmath.model.attack import MOVES, Attack
from hitmath.model.effect import Effect, active
from hitmath.rules import effects
from hitmath.rules.scene import News, Scene
from hitmath.rules.status import Lasting


def goes_on(scene: Scene, who: int, attack: Attack) -> bool:
    """Whether the line is one more use of a spell that its maker concentrates on."""
    return any(one.name == attack.only_if and one.held and one.by == who for one in scene.statuses[who].effects)


def is_a_mark(attack: Attack) -> bool:
    return MOVES in attack.flags and bool(attack.always) and not attack.damage


def way_of(scene: Scene, who: int, attack: Attack, victims: Sequence[int]) -> Literal["cast", "move", "stay"]:
    if MOVES not in attack.flags:
        return "cast"
    if not is_a_mark(attack):
        return "move" if goes_on(scene, who, attack) else "cast"
    name = attack.always[0].name
    if not _kept(scene, who, name):
        return "cast"
    if all(any(one.name == name and one.by == who for one in scene.statuses[other].effects) for other in victims):
        return "stay"
    if not scene.holds_another(who):
        return "move"
    if attack.only_if:  # It cannot be cast anew, and only the table can have asked for it.
        scene.assume(f"The last target of {name} is taken to have dropped, as it must for that to move.")
        return "move"
    return "cast" if scene.renews(who) else "stay"


def cast(scene: Scene, who: int, attack: Attack) -> None:
    """Its maker keeps the time that is left, which has to outlast any one target."""
    for mark in attack.always[:1] if MOVES in attack.flags else ():
        kept = Effect(active(mark.name), lasts=mark.lasts)
        effects.begin(scene, who, effects.lasting(scene.rules, kept, who, who, facts=attack.tags, level=attack.level))


def lift(scene: Scene, who: int) -> None:
    """Take it off its last target."""
    news = News("stops concentrating", who)
    for other in [other for other in scene.statuses if other != who]:
        effects.reach(scene, news, other)
    scene.passes_on(news)


def as_kept(scene: Scene, who: int, mark: Lasting) -> Lasting:
    """With the level and the time of its casting."""
    kept = _kept(scene, who, mark.name)
    return replace(mark, clock=kept.clock, turns=kept.turns, level=kept.level) if kept else mark


def _kept(scene: Scene, who: int, name: str) -> Lasting | None:
    return next((one for one in scene.statuses[who].effects if one.name == active(name)), None)
