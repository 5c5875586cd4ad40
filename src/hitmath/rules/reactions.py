"""The reactions that change a hit, which a target may choose to take."""

from collections.abc import Sequence

from hitmath.errors import HitmathError, listed, quote, suggest
from hitmath.model.arguments import plain_names
from hitmath.rules.guard import Guard

DODGE, LEGENDARY = "uncanny dodge", "legendary resistance"
REACTIONS = (DODGE, LEGENDARY)


def chosen_reactions(guard: Guard | None, names: Sequence[str]) -> tuple[str, ...]:
    """Check the names and, given a guard, that the target has each."""
    chosen = plain_names("reactions", names)
    for name in chosen:
        if name not in REACTIONS:
            hint = suggest(name, REACTIONS, f"Those that change a hit are {listed(REACTIONS)}.")
            raise HitmathError(f"Unknown reaction {quote(name)}. {hint}")
        if guard and not (guard.amount(name) if name == LEGENDARY else guard.has(name)):
            raise HitmathError(f"The target does not have {name}. Add it to the target's defenses.")
    return chosen
