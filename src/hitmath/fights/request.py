"""A request to a fight, answered in one transaction. The library, the terminal, HTTP and MCP all send these."""

from collections.abc import Callable, Mapping
from functools import partial
from hashlib import sha256
from itertools import count
from random import SystemRandom
from typing import Annotated, Any, NamedTuple

import msgspec
from msgspec import Meta, Struct
from msgspec.structs import replace

from hitmath.content import catalog, parties
from hitmath.errors import HitmathError, quote
from hitmath.fights import actions, joining, names
from hitmath.fights.actions import Action, Count, Move, read_action
from hitmath.fights.amend import amend, check_amendment, stretch_for
from hitmath.fights.answers import Result, Unchanged, View
from hitmath.fights.database import transaction
from hitmath.fights.detail import Detail, UnexplainedView, draft
from hitmath.fights.errors import ConflictError
from hitmath.fights.export import Export, entries_of, export, read_export
from hitmath.fights.play import play
from hitmath.fights.prompts import amendment_for
from hitmath.fights.state import LogEntry, Setup, State
from hitmath.fights.store import SavedFight, Store
from hitmath.fights.table import FightTable
from hitmath.fights.view import log_line, result_of
from hitmath.inputs import convert, ruleset

_RECENT = actions.ShowAction().log


class FightRequest(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """Act on a saved fight, or look at it."""

    action: Action = actions.ShowAction()
    fight: str | None = None
    """Its name. The current fight, if absent."""
    rules: str | dict[str, Any] | None = None
    """A name, or house rules. For a fight that this request starts. For any other, they must be the fight's own."""
    bestiary: str | None = None
    preview: bool = False
    """Work the action out, and save nothing."""
    revision: Count | None = None
    """Refuse the action if the fight has changed since this revision."""
    key: Annotated[str, Meta(min_length=1, max_length=200)] | None = None
    """Makes a retry safe: an action with a key that was seen before is not applied again."""
    detail: Detail | None = None

    def answer(self) -> dict[str, Any]:
        return msgspec.json.decode(msgspec.json.encode(self.run()), type=dict[str, Any])

    def run(self) -> View | Unchanged | Export:
        action = self.action
        if isinstance(action, actions.ShowAction | actions.ExportAction):
            with transaction("read") as db:
                found = _look(Store(db), self, action)
        else:
            ahead = _worked_ahead(self)
            with transaction("rehearse" if self.preview else "write") as db:
                found = _change(Store(db), self, ahead)
        return found.finished() if isinstance(found, UnexplainedView) else found


class _Ahead(NamedTuple):
    """An action's entry, which holds only if the fight is still as it was."""

    fight: SavedFight
    entry: LogEntry


def read_fight_request(fields: Mapping[str, Any]) -> FightRequest:
    try:
        msgspec.json.encode(fields)
    except (TypeError, ValueError, OverflowError, RecursionError) as error:
        raise HitmathError(f"A fight saves only what JSON can hold: {str(error)[:200]}.") from None
    request = convert({name: value for name, value in fields.items() if name != "action"}, FightRequest)
    if not isinstance(action := fields.get("action", {"do": "show"}), Mapping):
        raise HitmathError('The action must be an object, such as {"do": "add", "creature": "troll"}.')
    return replace(request, action=read_action(action))


def setup_for(request: FightRequest) -> Setup:
    """That of the request's fight, or of the one that it would start."""
    with transaction("read") as db:
        fight = Store(db).find(request.fight)
        return _agreed(Store(db), request, fight).setup if fight else _setup(request)


def saved_fight(request: FightRequest) -> SavedFight:
    """The request's fight as it stands."""
    with transaction("read") as db:
        return _fight(Store(db), request)


def _look(
    store: Store, request: FightRequest, action: actions.ShowAction | actions.ExportAction
) -> UnexplainedView | Unchanged | Export:
    if isinstance(action, actions.ExportAction):
        return export(store, _fight(store, request))
    if action.since == store.revision():
        return Unchanged(revision=store.revision())
    fight = store.find(None) if request.fight is None else store.require(request.fight)
    return draft(store, fight and _agreed(store, request, fight), action.log, request.detail)


def _worked_ahead(request: FightRequest) -> _Ahead | None:
    """An amendment can take seconds, so it is worked out with the file unlocked. Taking an offer makes one too."""
    match action := request.action:
        case actions.AmendAction() | actions.AnswerAction(choice="yes"):
            with transaction("read") as db:
                store = Store(db)
                if request.key and store.recall(request.key):
                    return None
                fight = _fight(store, request)
                work_out = _prepared(store, fight, action)
            return _Ahead(fight, work_out())
    return None


def _change(store: Store, request: FightRequest, ahead: _Ahead | None) -> UnexplainedView:
    key = None if request.preview else request.key
    digest = sha256(msgspec.json.encode([request.fight, request.action], order="sorted")).hexdigest() if key else ""
    if key and (seen := store.recall(key)):
        if seen[0] != digest:
            raise ConflictError(f"The key {quote(key)} was used for a different action. Give each action its own.")
        return draft(store, seen[1], _RECENT, request.detail, replace(seen[2], repeated=True))
    fight, result = _perform(store, request, ahead)
    if not request.preview:
        store.bump(fight)
    if key:
        store.remember(key, digest, fight, result)
    return draft(store, fight, _RECENT, request.detail, replace(result, preview=request.preview))


def _perform(store: Store, request: FightRequest, ahead: _Ahead | None) -> tuple[SavedFight | None, Result]:
    match action := request.action:
        case actions.NewAction():
            return _new(store, request, action)
        case actions.UseAction():
            store.use(fight := store.require(action.name))
            return fight, Result(text=f"The current fight is {quote(fight.name)}.")
        case actions.DeleteAction():
            store.delete(fight := store.require(action.name))
            return store.find(None), Result(text=f"Deleted the fight {quote(fight.name)}.")
        case actions.ImportAction():
            fight = _restore(store, read_export(action.export), action.name or request.fight)
            return fight, Result(text=f"Imported the fight {quote(fight.name)}, which is now the current one.")
        case actions.UndoAction() | actions.RedoAction():
            fight = _fight(store, request)
            return fight, _step(store, fight, forward=isinstance(action, actions.RedoAction))
        case actions.AddAction() if store.find(request.fight) is None:
            fight = _start(store, request.fight, _setup(request))
            result = _move(store, fight, action)
            return fight, replace(result, events=[*result.events, _started(fight)])
    assert isinstance(action, Move)
    fight = _fight(store, request)
    return fight, _move(store, fight, action, ahead)


def _new(store: Store, request: FightRequest, action: actions.NewAction) -> tuple[SavedFight, Result]:
    """A party that is carried on keeps its rules, unless others are asked for."""
    if action.carry and action.party is None:
        raise HitmathError("Only a party can be carried from another fight. Name one.")
    earlier = store.require(None if action.carry is True else action.carry) if action.carry else None
    setup = earlier.setup if earlier and request.rules is None and request.bestiary is None else _setup(request)
    fight = _start(store, action.name or request.fight, setup)
    store.use(fight)
    if action.party is None:
        return fight, Result(text=_started(fight))
    add = actions.AddAction(creature=parties.find(action.party).name, carry=earlier.name if earlier else None)
    result = _move(store, fight, add)
    return fight, replace(result, text=f"{_started(fight)} {result.text}")


def _move(store: Store, fight: SavedFight, request: Move, ahead: _Ahead | None = None) -> Result:
    entry = ahead.entry if ahead and ahead.fight == fight else _prepared(store, fight, request)()
    store.write_entry(fight, replace(entry, request=request), log_line(entry))
    store.apply(fight, entry.after, entry.number)
    return result_of(entry)


def _prepared(store: Store, fight: SavedFight, request: Move) -> Callable[[], LogEntry]:
    """Read all that the action needs from the file, and return the work that is left."""
    number = fight.done + 1
    action = replace(request, seed=SystemRandom().randrange(10**9)) if request.seed is None else request
    if isinstance(action, actions.AddAction):
        action = joining.settled(store, fight, action)
    if isinstance(action, actions.AnswerAction):
        action = amendment_for(FightTable(fight.setup, fight.state, number), action) or action
    if not isinstance(action, actions.AmendAction):
        return partial(play, fight.setup, fight.state, number, action)
    check_amendment(action)
    stretch = stretch_for(fight.state, store.newest_first(fight, fight.done), action)
    return partial(amend, fight.setup, fight.state, stretch, number, action)


def _step(store: Store, fight: SavedFight, forward: bool) -> Result:
    """Undo and redo only put back what was saved. They roll nothing, and run no rule."""
    if not (entry := store.entry(fight, fight.done + 1 if forward else fight.done)):
        raise HitmathError(f"There is nothing to {'redo' if forward else 'undo'}.")
    store.apply(fight, entry.after if forward else entry.before, entry.number if forward else entry.number - 1)
    text = f"{'Redid' if forward else 'Undid'} action {entry.number}. {entry.text}"
    return Result(text=text, touched=list(entry.after.combatants), number=entry.number)


def _fight(store: Store, request: FightRequest) -> SavedFight:
    return _agreed(store, request, store.require(request.fight))


def _agreed(store: Store, request: FightRequest, fight: SavedFight) -> SavedFight:
    """The fight, if it is the one that the request expects."""
    if request.revision is not None and not fight.revision <= request.revision <= store.revision():
        raise ConflictError(f"The fight has changed since revision {request.revision}. Look at it again.")
    own, asked = ruleset(fight.setup.rules), _setup(request)
    if request.rules is not None and ruleset(asked.rules) != own:
        raise HitmathError(f"The fight {quote(fight.name)} is under {own.name}. Start a new one for other rules.")
    if asked.bestiary not in (None, fight.setup.bestiary or own.bestiary):
        raise HitmathError(f'A fight keeps its bestiary. For one creature, write "NAME ({asked.bestiary})".')
    return fight


def _setup(request: FightRequest) -> Setup:
    rules = ruleset(request.rules)
    bestiary = None if request.bestiary is None else catalog.bestiary_named(request.bestiary.lower())
    saved = request.rules if isinstance(request.rules, dict) else rules.name
    return Setup(rules=saved, bestiary=bestiary)


def _start(store: Store, name: str | None, setup: Setup) -> SavedFight:
    if name is None:
        taken = {summary.name.casefold() for summary in store.summaries()}
        name = next(f"fight {number}" for number in count(1) if f"fight {number}" not in taken)
    return store.create(names.clean(name, "a fight"), setup, ruleset(setup.rules).name)


def _started(fight: SavedFight) -> str:
    return f"Started {quote(fight.name)}, under {ruleset(fight.setup.rules).name}."


def _restore(store: Store, found: Export, name: str | None) -> SavedFight:
    fight = _start(store, name or found.name, found.setup)
    for entry in entries_of(found):
        store.write_entry(fight, entry, log_line(entry))
    store.apply(fight, State().change_to(found.state), found.done)
    store.use(fight)
    return fight
