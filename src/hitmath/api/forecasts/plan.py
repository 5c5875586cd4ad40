"""A forecast that is ready to be played."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import chain
from random import SystemRandom
from typing import Any, TypeAlias, TypedDict

from msgspec import Struct
from msgspec.structs import astuple, replace

from hitmath import limits
from hitmath.api.forecasts import notes
from hitmath.api.forecasts.asked import FIGHTS, SIDES, Headcount, Row, Tactics, Which
from hitmath.api.forecasts.groups import check_size, names_for
from hitmath.api.forecasts.members import Directions, Seat, apply_said, members_of
from hitmath.errors import HitmathError, LimitError, listed, quote, suggest
from hitmath.inputs import convert
from hitmath.model.arguments import texts, whole_number
from hitmath.report.forecasts import Story
from hitmath.report.story import story_lines
from hitmath.rules.editions import Ruleset
from hitmath.rules.status import Rest
from hitmath.run.forecast.day import Played, Schedule
from hitmath.run.forecast.encounter import Encounter, Underway
from hitmath.run.forecast.roster import FOES, PARTY, Member, Roster

Progress: TypeAlias = Callable[[int, int], None]
"""It is told how many fights have been played, and of how many."""
_SAMPLES = ("typical", "worst", "best")


class Manner(TypedDict, total=False):
    """The keywords that every kind of forecast takes."""

    fights: int | None
    seed: int | None
    tactics: Tactics | Mapping[str, str] | None
    surprised: str | Sequence[str] | None
    orders: Mapping[str, Sequence[str]] | None
    rows: Mapping[str, Row] | None
    progress: Progress | None


class Settings(Struct, frozen=True):
    fights: int
    seed: int
    tactics: Tactics
    said: Directions
    progress: Progress | None


def settings_of(manner: Manner) -> Settings:
    if unknown := manner.keys() - Manner.__annotations__.keys():
        raise TypeError(f"Unknown keyword {quote(min(unknown))}. {suggest(min(unknown), Manner.__annotations__)}")
    fights, seed, surprised = manner.get("fights"), manner.get("seed"), manner.get("surprised")
    fights = whole_number("fights", FIGHTS if fights is None else fights, 1, limits.FORECAST_FIGHTS)
    seed = SystemRandom().randrange(10**6) if seed is None else whole_number("seed", seed, -(2**63), 2**64 - 1)
    tactics = manner.get("tactics") or Tactics()
    said = Directions(
        texts("surprised", [surprised] if isinstance(surprised, str) else surprised),
        convert(manner.get("orders") or {}, dict[str, list[str]]),
        convert(manner.get("rows") or {}, dict[str, Row]),
    )
    tactics = tactics if isinstance(tactics, Tactics) else convert(tactics, Tactics)
    return Settings(fights, seed, tactics, said, manner.get("progress"))


def check_work(fights: int, combatants: int) -> None:
    """`combatants` are those of every encounter and row together."""
    if fights * combatants > limits.FORECAST_WORK:
        most = limits.FORECAST_WORK // combatants
        raise LimitError(
            f"Fights times combatants is over the limit of {limits.FORECAST_WORK:,}. Ask for at most {most:,} fights."
        )


def _check_kinds(roster: Roster) -> None:
    """Each kind weighs its actions against every kind that it faces."""
    party, foes = len(roster.of_side(PARTY)), len(roster.of_side(FOES))
    if party * foes > limits.FORECAST_PAIRS:
        raise LimitError(
            f"{party} kinds of combatant against {foes} make {party * foes:,} pairs, and the limit is "
            f"{limits.FORECAST_PAIRS}. Use more copies of fewer kinds."
        )
    choices = sum([len(kind.options) * (foes if kind.side == PARTY else party) for kind in roster.kinds])
    if choices > limits.FORECAST_CHOICES:
        raise LimitError(
            f"These actions and spells have {choices:,} choices of a kind of target, and the limit is "
            f"{limits.FORECAST_CHOICES:,}. Use fewer actions, or more copies of fewer kinds."
        )


class Plan:
    def __init__(
        self,
        rules: Ruleset,
        party: list[Seat],
        foes: list[list[Seat]],
        rests: list[Rest | None],
        settings: Settings,
        underway: Underway | None = None,
    ) -> None:
        """`foes` are those of each encounter."""
        self.rules, self.settings, self.rests = rules, settings, rests
        apply_said(settings.said, [*party, *chain(*foes)], [*party, *foes[0]])
        first = members_of(party, PARTY, rules)
        later = [replace(member, surprised=False) for member in first]
        rosters = [
            Roster(rules, later if place else first, members_of(own, FOES, rules)) for place, own in enumerate(foes)
        ]
        for roster in rosters:
            _check_kinds(roster)
        self.day = Schedule(
            [Encounter(one, underway) for one in rosters], rests, settings.fights, settings.seed % 2**64
        )
        self.labels = [["", *[seat.kind for seat in (*party, *own)]] for own in foes]
        """For each encounter, the kind of each combatant by its number."""
        self.assumed = [notes.NO_MAP, *(notes.DAY if rests else ())]

    @classmethod
    def of_groups(
        cls, rules: Ruleset, sides: Sequence[list[Headcount]], rests: list[Rest | None], settings: Settings
    ) -> "Plan":
        """The party's groups come first, and then those of each encounter."""
        named = iter(names_for(list(chain(*sides))))
        party, *foes = (
            [_seat(name, group, FOES if place else PARTY) for group in groups for name in next(named)]
            for place, groups in enumerate(sides)
        )
        return cls(rules, party, foes, rests, settings)

    def play(self, tactics: Tactics | None = None) -> Played:
        def tell(done: int) -> None:
            if self.settings.progress:
                self.settings.progress(done, self.settings.fights)

        tell(0)
        return self.day.play(astuple(tactics or self.settings.tactics), tell)

    def win_if_focused(self, played: Played) -> float:
        if self.settings.tactics.foes != "focus":
            played = self.play(replace(self.settings.tactics, foes="focus"))
        return played.wins / self.settings.fights

    def story(self, played: Played, which: Which) -> Story:
        check_which(which, self.settings.fights)
        number = getattr(played, which) if isinstance(which, str) else which - 1
        beats = self.day.story(astuple(self.settings.tactics), number)
        return Story(number + 1, story_lines([one.roster for one in self.day.encounters], self.rests, beats))

    def noted(self, played: Played) -> tuple[list[notes.Note], list[notes.Note]]:
        """What was assumed of the combatants, and what is unread."""
        parts = list(zip(self.day.encounters, played.figures, self.labels, strict=True))
        assumed = [note for part in parts for note in notes.assumed_in(*part)]
        return assumed, [note for one, _, labels in parts for note in notes.unread_in(one.roster, labels)]

    def terms(self, assumed: list[notes.Note], unread: list[notes.Note]) -> dict[str, Any]:
        """The fields of `Terms`."""
        return {
            "rules": self.rules.name,
            "seed": self.settings.seed,
            "tactics": dict(zip(SIDES, astuple(self.settings.tactics), strict=True)),
            "assumed": [*self.assumed, *notes.gathered(assumed)],
            "unread": notes.gathered(unread),
        }


def check_which(which: Which, fights: int) -> None:
    if not isinstance(which, str):
        whole_number("The fight to tell", which, 1, fights)
    elif which not in _SAMPLES:
        raise HitmathError(f"Cannot tell {quote(which)}. Choose {listed((*_SAMPLES, 'the number of a fight'), 'or')}.")


def sizes_of(sides: Sequence[list[Headcount]]) -> Iterator[int]:
    """Of each encounter, with the highest count of any range."""
    party, *foes = (sum([group.counts[-1] for group in groups]) for groups in sides)
    for size in foes:
        check_size(party + size)
        yield party + size


def _seat(name: str, group: Headcount, side: int) -> Seat:
    member = Member(name=name, creature=group.creature, options=(), order=group.order, surprised=group.surprised)
    return Seat(name, group.name, side, member)
