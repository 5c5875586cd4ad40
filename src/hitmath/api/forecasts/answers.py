"""A forecast's answer as plain data, for a request and for `--json`."""

from collections.abc import Sequence
from typing import Any, TypeAlias, Unpack

import msgspec

from hitmath.api.forecasts.asked import MemberLike, SideLike, Which
from hitmath.api.forecasts.calls import Scenario
from hitmath.api.forecasts.plan import Manner, check_which, settings_of
from hitmath.api.forecasts.results import DayForecast, Forecast, ForecastTable
from hitmath.api.forecasts.underway import forecast_saved
from hitmath.errors import HitmathError
from hitmath.fights.request import read_fight_request
from hitmath.inputs import RulesLike
from hitmath.model.arguments import texts
from hitmath.report.forecasts import CountTable, DayProspect, Prospect, Story

Result: TypeAlias = Forecast | DayForecast | ForecastTable


class ForecastAnswer(Prospect, kw_only=True):
    """The forecast of one encounter."""

    win_if_focused: float
    """The party's chance if its foes focus their attacks."""
    story: Story | None = None
    svg: str | None = None


class DayAnswer(DayProspect, kw_only=True):
    """The forecast of a day. To `win` is to win every encounter."""

    win_if_focused: float
    story: Story | None = None
    svg: str | None = None


class TableAnswer(CountTable, kw_only=True):
    """A forecast for each count in a range."""

    svg: str | None = None


def asked_for(
    party: Sequence[MemberLike],
    foes: Sequence[MemberLike],
    then: Sequence[SideLike] = (),
    *,
    fight: str | bool = False,
    rules: RulesLike = None,
    bestiary: str | None = None,
    tell: Which | None = None,
    **manner: Unpack[Manner],
) -> Result:
    """Whichever kind of forecast this is. What there is to `tell` is checked before any fight is played."""
    if tell is not None:
        check_which(tell, settings_of(manner).fights)
    if fight is not False:
        if then:
            raise HitmathError("A forecast from a saved fight has no later encounters.")
        fields = {"fight": None if fight is True else fight, "rules": msgspec.to_builtins(rules), "bestiary": bestiary}
        return forecast_saved(read_fight_request(fields), texts("party", party), texts("foes", foes), **manner)
    question = Scenario.read(party, [foes, *then], rules, bestiary, manner)
    if tell is not None and question.ranges:
        raise HitmathError("A table has no one fight to tell. Give a single count.")
    return question.answer()


def forecast_answer(result: Result, tell: Which | None) -> dict[str, Any]:
    answer: dict[str, Any] = msgspec.to_builtins(result, str_keys=True)
    if isinstance(result, ForecastTable):
        return answer
    story = {} if tell is None else {"story": msgspec.to_builtins(result.tell(tell))}
    return answer | {"win_if_focused": result.win_if_focused} | story
