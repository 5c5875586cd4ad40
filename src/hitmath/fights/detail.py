"""What a page shows besides the fight itself. It costs time and bytes, so it is worked out only when asked for."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from itertools import tee
from typing import Annotated, NamedTuple

from msgspec import Meta, Struct
from msgspec.structs import replace

from hitmath import limits
from hitmath.errors import HitmathError
from hitmath.fights.actions import AmendAction, Count, HitAction
from hitmath.fights.amend import Stretch, as_they_stand, stretch_for
from hitmath.fights.answers import DetailView, Explained, LogLine, Result, View
from hitmath.fights.attacks import deed_for
from hitmath.fights.options import actor_of, reading_of
from hitmath.fights.state import LogEntry
from hitmath.fights.store import SavedFight, Store
from hitmath.fights.table import FightTable
from hitmath.fights.view import target_hit, view


class Detail(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """More for the answer to hold, for a page."""

    log: Annotated[int, Meta(ge=0, le=limits.LOG)] | None = None
    """How many of the last actions to list."""
    explain: Annotated[list[Count], Meta(max_length=limits.EXPLAINED)] = []
    """The hits among them whose arithmetic to give, besides the last."""
    actor: Count | None = None
    """The id of the combatant whose actions to list, or 0 for whoever's turn it is."""
    attack: str | None = None
    """An attack to describe, with `by` and `dialect` as for a hit."""
    by: str | None = None
    dialect: str | None = None


class UnexplainedView(NamedTuple):
    """A view without its explanations. Those may replay the log, so they wait until the file is unlocked."""

    view: View
    fight: SavedFight | None = None
    hits: Mapping[int, LogEntry | Stretch | str] = {}
    """Oldest first: each hit to explain, or the stretch to replay for it, or why there is none."""

    def finished(self) -> View:
        if not (self.fight and self.view.detail and self.hits):
            return self.view
        table = FightTable(self.fight.setup, self.fight.state, self.fight.done)
        explained = [_explained(table, number, entry) for number, entry in _replayed(self.fight, self.hits)]
        return replace(self.view, detail=replace(self.view.detail, explained=explained))


def draft(
    store: Store, fight: SavedFight | None, log: int, detail: Detail | None, result: Result | None = None
) -> UnexplainedView:
    if not (detail and fight):
        return UnexplainedView(view(store, fight, log, result))
    shown = view(store, fight, log if detail.log is None else detail.log, result)
    table, hits = FightTable(fight.setup, fight.state, fight.done), [line for line in shown.log if line.do == "hit"]
    actor = table.clock.turn if detail.actor == 0 else detail.actor
    attack = HitAction(attack=detail.attack or "", by=detail.by, dialect=detail.dialect)
    more = DetailView(
        explained=[],
        actor=actor_of(table, actor) if actor and actor in table else None,
        reading=reading_of(table, deed_for(table, attack)) if detail.attack else None,
    )
    wanted = [line for line in hits if line.number in detail.explain or line is hits[-1]]
    return UnexplainedView(replace(shown, detail=more), fight, dict(_logged(store, fight, wanted)))


def _logged(store: Store, fight: SavedFight, lines: list[LogLine]) -> Iterator[tuple[int, LogEntry | Stretch | str]]:
    """An amendment keeps only what it changed of its own hit, so any hit that one has touched is worked out again."""
    for line, newest_first in zip(lines, tee(store.newest_first(fight, fight.done), len(lines)), strict=True):
        if not line.superseded_by:
            yield line.number, next(store.newest_first(fight, line.number))
            continue
        try:
            yield line.number, stretch_for(fight.state, newest_first, AmendAction(entry=line.number))
        except HitmathError as error:
            yield line.number, error.message


def _replayed(fight: SavedFight, hits: Mapping[int, LogEntry | Stretch | str]) -> Iterator[tuple[int, LogEntry | str]]:
    """The replay of the oldest hit holds all the later ones."""
    replayed: dict[int, LogEntry | str] = {}
    for number, logged in hits.items():
        if isinstance(logged, Stretch) and number not in replayed:
            try:
                replayed |= as_they_stand(fight.setup, fight.state, logged)
            except HitmathError as error:
                replayed[number] = error.message
        yield number, replayed[number] if isinstance(logged, Stretch) else logged


def _explained(table: FightTable, number: int, entry: LogEntry | str) -> Explained:
    if isinstance(entry, str):
        return Explained(number=number, trouble=entry)
    return Explained(number=number, hits=list(map(target_hit, entry.hits)), has_outcome=_has_outcome(table, entry))


def _has_outcome(table: FightTable, entry: LogEntry) -> bool:
    """If its maker has left the fight, there is no telling."""
    with suppress(HitmathError):
        if isinstance(entry.action, HitAction):
            return deed_for(table, entry.action).turn.has_outcome
    return True
