"""`hitmath.forecast`, `hitmath.forecast_day` and `hitmath.forecast_table`."""

from collections.abc import Sequence
from functools import partial
from typing import Unpack

from msgspec import Struct
from msgspec.structs import replace

from hitmath import limits
from hitmath.api.forecasts import tally
from hitmath.api.forecasts.asked import Headcount, SideLike
from hitmath.api.forecasts.groups import groups_of, with_count
from hitmath.api.forecasts.notes import Note
from hitmath.api.forecasts.plan import Manner, Plan, Progress, Settings, check_work, settings_of, sizes_of
from hitmath.api.forecasts.results import DayForecast, Forecast, ForecastTable
from hitmath.content import catalog
from hitmath.errors import HitmathError, LimitError, listed
from hitmath.inputs import RulesLike, ruleset
from hitmath.report.forecasts import CountRow
from hitmath.rules.editions import Ruleset
from hitmath.rules.status import Rest

__all__ = ["DayForecast", "Forecast", "ForecastTable", "Scenario", "forecast", "forecast_day", "forecast_table"]

_RESTS: dict[str, Rest] = {"short rest": "short", "long rest": "long"}


def forecast(
    party: SideLike, foes: SideLike, *, rules: RulesLike = None, bestiary: str | None = None, **manner: Unpack[Manner]
) -> Forecast:
    """Play a fight many times over, with both sides hitting back.

    A member of a side is text (`"2 ogre"`, `"fighter 5"`, a saved party), a `Creature`, or a dict of fields. The other
    keywords are `fights`, `seed`, `tactics`, `surprised`, `orders`, `rows` and `progress`.
    """
    return Forecast.of(Scenario.read(party, [foes], rules, bestiary, manner).plan())


def forecast_day(
    party: SideLike,
    day: Sequence[SideLike],
    *,
    rules: RulesLike = None,
    bestiary: str | None = None,
    **manner: Unpack[Manner],
) -> DayForecast:
    """Several encounters, with wounds and spent uses carried along: `[["2 ogre"], "short rest", ["troll"]]`."""
    return DayForecast.of(Scenario.read(party, day, rules, bestiary, manner).plan())


def forecast_table(
    party: SideLike, foes: SideLike, *, rules: RulesLike = None, bestiary: str | None = None, **manner: Unpack[Manner]
) -> ForecastTable:
    """A forecast for each count of the one member that has a range, such as `"1-8 ogre"`."""
    return Scenario.read(party, [foes], rules, bestiary, manner).table()


class Scenario(Struct, frozen=True):
    rules: Ruleset
    sides: list[list[Headcount]]
    """The party, and then the foes of each encounter."""
    rests: list[Rest | None]
    settings: Settings

    @classmethod
    def read(
        cls, party: SideLike, day: Sequence[SideLike], rules: RulesLike, bestiary: str | None, manner: Manner
    ) -> "Scenario":
        in_use, settings = ruleset(rules), settings_of(manner)
        bestiary = bestiary and catalog.bestiary_named(bestiary)
        encounters, rests = _split_day(day)
        sides = [groups_of(party, "party", in_use, bestiary)]
        sides += [groups_of(foes, "foes", in_use, bestiary) for foes in encounters]
        return cls(in_use, sides, rests, settings)

    @property
    def ranges(self) -> list[tuple[int, Headcount]]:
        """Each with the place of its side."""
        return [(place, one) for place, groups in enumerate(self.sides) for one in groups if len(one.counts) > 1]

    def answer(self) -> Forecast | DayForecast | ForecastTable:
        """Whichever kind was asked for."""
        if self.ranges:
            return self.table()
        return DayForecast.of(self.plan()) if self.rests else Forecast.of(self.plan())

    def plan(self) -> Plan:
        if self.ranges:
            raise HitmathError("A range of counts gives a table. Call hitmath.forecast_table for it.")
        check_work(self.settings.fights, sum(sizes_of(self.sides)))
        return Plan.of_groups(self.rules, self.sides, self.rests, self.settings)

    def table(self) -> ForecastTable:
        place, varied = self._varied()
        rows, assumed, unread = [], list[Note](), list[Note]()
        for number, count in enumerate(varied.counts):
            progress = self.settings.progress and partial(_of_all, self.settings.progress, number, len(varied.counts))
            sides = [[with_count(group, count) for group in groups] for groups in self.sides]
            plan = Plan.of_groups(self.rules, sides, self.rests, replace(self.settings, progress=progress))
            played = plan.play()
            difficulty = tally.difficulty_of(plan.day.encounters[max(place - 1, 0)].roster)
            rows.append(CountRow(count=count, difficulty=difficulty, **tally.chances_of_day(played)))
            for kept, more in zip((assumed, unread), plan.noted(played), strict=True):
                kept += more
        return ForecastTable(varies=varied.name, rows=rows, **plan.terms(assumed, unread))

    def _varied(self) -> tuple[int, Headcount]:
        if len(ranges := self.ranges) != 1:
            found = f"{listed([group.name for _, group in ranges[:5]])} each have one" if ranges else "there is none"
            raise HitmathError(f'A table needs one range of counts, such as "1-8 ogre", and {found}.')
        if (rows := len(ranges[0][1].counts)) > limits.FORECAST_ROWS:
            raise LimitError(f"A table has at most {limits.FORECAST_ROWS} rows, and this range has {rows:,}.")
        check_work(self.settings.fights, rows * sum(sizes_of(self.sides)))
        return ranges[0]


def _of_all(progress: Progress, row: int, rows: int, done: int, fights: int) -> None:
    progress(row * fights + done, rows * fights)


def _split_day(day: Sequence[SideLike]) -> tuple[list[SideLike], list[Rest | None]]:
    """Its encounters, and the rest before each but the first."""
    if isinstance(day, str) or not isinstance(day, Sequence) or not day:
        raise HitmathError('A day is a list of encounters and rests, such as [["2 ogre"], "short rest", ["troll"]].')
    rests = [_RESTS.get(part.strip().lower()) if isinstance(part, str) else None for part in day]
    before = [None, *rests]
    if rests[0] or rests[-1] or any(map(all, zip(before, rests, strict=False))):
        raise HitmathError("A rest goes between two encounters.")
    places = [place for place, rest in enumerate(rests) if not rest]
    if len(places) > limits.FORECAST_DAY:
        raise LimitError(f"A day has at most {limits.FORECAST_DAY} encounters, and this has {len(places):,}.")
    return [day[place] for place in places], [before[place] for place in places[1:]]
