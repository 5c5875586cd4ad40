"""Plays a rule with every answer to every question that it asks, once, and keeps each path.

A path holds no number of the target's and no damage dice, so one set of paths serves many targets and attacks.
"""

from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import Any, TypeAlias

from msgspec import Struct

from hitmath import limits
from hitmath.errors import LimitError
from hitmath.model.creature import Creature
from hitmath.rules import outlook
from hitmath.rules.body import Change
from hitmath.rules.choices import policy
from hitmath.rules.scene import Due, Fact, Roll, Scene
from hitmath.rules.sheet import Sheet
from hitmath.rules.status import FRESH, Depth, Status
from hitmath.rules.strikes import Dealt, Strike, land
from hitmath.rules.turn import Phase

Question: TypeAlias = Roll | Fact | Change
_NO_NUMBERS = Creature()
TARGET = 0
"""Attackers are numbered from 1."""


class Cast(Struct, frozen=True, cache_hash=True):
    """An attacker and its target, as the rules read them."""

    who: int
    sheet: Sheet
    target: Sheet
    choices: frozenset[str]
    """What the target takes or spends as soon as it can."""
    mortal: tuple[int, ...]
    """Those whose hit points are followed."""
    drains: bool = True
    """Whether anything could lower the target's maximum."""
    is_a_crowd: bool = False
    """Whether the target stands for many."""


cast_of = lru_cache(maxsize=4096)(Cast)
"""Equal casts are one object, which the caches of paths compare quickly."""


class Pair(Struct, frozen=True, cache_hash=True, gc=False):
    """All that a phase can see or change."""

    attacker: Status
    target: Status
    due: tuple[Due, ...] = ()


class Answer(Struct, frozen=True, cache_hash=True):
    question: Question
    who: int
    answer: Any

    @property
    def is_on_wounds(self) -> bool:
        """Whether it changes the target's hit points, or asks about them."""
        return self.who == TARGET and (isinstance(self.question, Change) or self.question.reads == "body")


class Note(Struct, frozen=True):
    text: str
    who: int
    lacking: str


class Path(Struct, frozen=True, eq=False):
    answers: tuple[Answer, ...]
    after: Pair
    strike: Strike | None
    said: tuple[Note | Roll, ...]
    """Its notes, and those of its rolls that may take a number for granted."""
    wounds: tuple[Answer, ...]
    """Its answers that are on the target's wounds."""
    others: tuple[Answer, ...]


@lru_cache(maxsize=4096)
def for_aiming(cast: Cast) -> Cast:
    """The cast as a swing sees it. Most targets then look alike."""
    mortal = (TARGET,) if TARGET in cast.mortal and outlook.heeds_its_wounds(cast.target.guard(FRESH)) else ()
    return cast_of(cast.who, cast.sheet, outlook.for_aiming(cast.target), cast.choices, mortal, True, cast.is_a_crowd)


@lru_cache(maxsize=16_384)
def paths_of(cast: Cast, phase: Phase, pair: Pair) -> list[Path]:
    return _every_path(cast, pair, lambda scene: next(iter(phase.play(scene)), None))


@lru_cache(maxsize=16_384)
def paths_after(cast: Cast, strike: Strike, dealt: Dealt, pair: Pair, harmless: bool = False) -> list[Path]:
    """A strike that is known to be `harmless` leaves the target's wounds as deep as they were."""
    paths = _every_path(cast, pair, lambda scene: land(scene, strike, dealt))
    return [path for path in paths if not (harmless and _deepens(path, pair.target.depth))]


def _deepens(path: Path, depth: Depth) -> bool:
    if not path.wounds or not isinstance(change := path.wounds[0].question, Change):
        return False
    return change.is_all_harm and path.wounds[0].answer != depth


@lru_cache(maxsize=16_384)
def sole_path(cast: Cast, phases: tuple[Phase, ...], pair: Pair) -> Path | None:
    """These phases as one path, if they go only one way and deal nothing. They may still heal the target."""
    whole = Path((), pair, None, (), (), ())
    for phase in phases:
        path, *others = paths_of(cast, phase, whole.after)
        if others or path.others or path.strike or path.after.due:
            return None
        wounds = whole.wounds + path.wounds
        whole = Path(wounds, path.after, None, whole.said + path.said, wounds, ())
    return whole


def certain_end(cast: Cast, phases: tuple[Phase, ...], pair: Pair) -> Pair | None:
    """Where these phases lead, if they ask nothing and deal nothing."""
    path = sole_path(cast, phases, pair)
    return path.after if path and not path.answers and not path.said else None


def _every_path(cast: Cast, pair: Pair, rule: Callable[[Scene], Strike | None]) -> list[Path]:
    paths: list[Path] = []
    untried: list[tuple[Answer, ...]] = [()]
    while untried:
        scene = _Rehearsal(cast, pair, untried.pop(), untried)
        strike = rule(scene)
        after = Pair(scene.statuses[cast.who], scene.statuses[TARGET], scene.due)
        answers, said = tuple(scene.answers), tuple(scene.said)
        wounds = tuple([one for one in answers if one.is_on_wounds])
        others = tuple([one for one in answers if not one.is_on_wounds])
        paths.append(Path(answers, pair if after == pair else after, strike, said, wounds, others))
        if len(paths) + len(untried) > limits.PATHS:
            raise LimitError(
                f"One step of this turn can go more than {limits.PATHS:,} ways. Use fewer saves or effects."
            )
    return paths


class _Rehearsal(Scene):
    """Gives the answers that it starts with, then the first of each question's. The others are left to be tried."""

    def __init__(self, cast: Cast, pair: Pair, given: tuple[Answer, ...], untried: list[tuple[Answer, ...]]) -> None:
        sheets = {cast.who: cast.sheet, TARGET: cast.target}
        super().__init__(cast.target.rules, sheets, {cast.who: pair.attacker, TARGET: pair.target})
        self.cast, self.due, self.given, self.untried = cast, pair.due, given, untried
        self.answers: list[Answer] = []
        self.said: list[Note | Roll] = []

    def _ask(self, question: Question, who: int, possible: Sequence[Any]) -> Any:
        if len(self.answers) < len(self.given):
            self.answers.append(self.given[len(self.answers)])
        else:
            self.untried += [(*self.answers, Answer(question, who, other)) for other in possible[1:]]
            self.answers.append(Answer(question, who, possible[0]))
        return self.answers[-1].answer

    def roll(self, roll: Roll) -> Any:
        if roll.assumed(_NO_NUMBERS):
            self.said.append(roll)
        return self._ask(roll, roll.who, roll.possible())

    def holds(self, who: int, fact: Fact) -> bool:
        for known in self.answers:
            if known.question == fact and fact.reads == "harm":
                return bool(known.answer)
        return bool(self._ask(fact, who, (True, False)))

    def change(self, who: int, change: Change, depths: Sequence[Depth]) -> Depth:
        possible = [depth for depth in depths if depth != "drained" or self.cast.drains or who != TARGET]
        depth: Depth = self._ask(change, who, possible)
        return depth

    def has_hit_points(self, who: int) -> bool:
        return who in self.cast.mortal

    def stands_for_many(self, who: int) -> bool:
        return self.cast.is_a_crowd

    def can_regain(self, attacker: int) -> bool:
        if self.has_hit_points(attacker):
            self.assume("The hit points that the attacker regains by its attacks are not counted.")
        return False

    def renews(self, who: int) -> bool:
        self.assume("The attacker does not pay again for an effect that it still has.")
        return False

    def chooses(self, who: int, name: str) -> bool:
        chosen = who == TARGET and name in self.cast.choices
        if who == TARGET and (note := policy(self.guard(who), name, chosen)):
            self.assume(note)
        return chosen

    def assume(self, note: str, who: int = 0, lacking: str = "") -> None:
        self.said.append(Note(note, who, lacking))
