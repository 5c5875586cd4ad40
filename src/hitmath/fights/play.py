"""Works out one action. Previews, real actions and amendments all come through here."""

from collections.abc import Callable
from typing import Any

from hitmath.errors import printable
from hitmath.fights import healing, hits, prompts, roster, rounds, states
from hitmath.fights.actions import Move
from hitmath.fights.state import Entry, Setup, State
from hitmath.fights.table import Table

# Each changes the table, and returns its action with nothing left open.
_MOVES: dict[str, Callable[[Table, Any], Move]] = {
    "add": roster.add,
    "remove": roster.remove,
    "set": roster.set_numbers,
    "hit": hits.hit,
    "heal": healing.heal,
    "temp": healing.temp,
    "rest": healing.rest,
    "state": states.state,
    "defend": states.defend,
    "dispel": states.dispel,
    "initiative": rounds.initiative,
    "next": rounds.next_turn,
    "answer": prompts.answer,
}


def play(setup: Setup, state: State, number: int, action: Move, replaying: bool = False) -> Entry:
    """The same state and the same action, seed included, always give the same entry."""
    table = Table(setup, state, number, action.seed or 0, replaying)
    settled = _MOVES[action.do](table, action)
    return Entry(
        number=number,
        request=action,
        action=settled,
        text=printable(table.text),
        hits=table.hits,
        events=[printable(event) for event in table.events],
        before=table.state().change_to(state),
        after=state.change_to(table.state()),
    )
