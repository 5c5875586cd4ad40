"""The choices that a target has against a hit, when nobody is there to make each one."""

from functools import lru_cache

from hitmath.rules.checks import LEGENDARY
from hitmath.rules.guard import Guard
from hitmath.rules.reactions import DODGE

UNBIDDEN = frozenset((LEGENDARY,))
"""These cost no reaction, so a target that is left to itself spends them as soon as it can."""


@lru_cache(maxsize=4096)
def answers_saves(guard: Guard) -> bool:
    """Whether one attacker's save can spend something that another's would have met."""
    return any(map(guard.has, (*UNBIDDEN, "save reroll", "save boost")))


def policy(guard: Guard, name: str, chosen: bool) -> str:
    """What is taken for granted when the same choice is made every time."""
    if name in UNBIDDEN and chosen:
        return f"The target spends {name} on the first saves that it fails, {guard.amount(name)} in all."
    if name in UNBIDDEN or chosen:
        return ""
    return f"The target does not use {name}; give it as a reaction to have it used once a round."


def not_needed(name: str, outcome_stated: bool) -> str:
    """Why a reaction that the table asked for was not taken."""
    if name in UNBIDDEN:
        return ""
    note = f"{name.capitalize()} would not change this, so it is not taken."
    return f"{note} To judge an attack roll, it needs the d20." if outcome_stated and name != DODGE else note
