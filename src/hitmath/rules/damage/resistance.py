"""Resistances never stack: each type meets at most one, in whichever way is best for the target."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from itertools import product
from math import prod

from msgspec import Struct

from hitmath import limits
from hitmath.errors import LimitError
from hitmath.rules.damage.operations import Amount, Choice, Operation, Pooled, Slot, less


class ResistanceOption(Struct, frozen=True):
    """One resistance that could meet one type."""

    detail: str
    amount: int | None
    """None halves."""
    slots: tuple[Slot, ...]
    shared: int | None = None
    """Options with the same number draw on one pool, as all the types under `weapons` do."""


class TypeInHit(Struct, frozen=True):
    slots: tuple[Slot, ...]
    options: list[ResistanceOption]
    vulnerability: tuple[Operation, ...]


def resist(types: Sequence[TypeInHit], halve: Callable[[Amount], Amount]) -> list[Operation]:
    """Resistance and then vulnerability, as a choice only among types that compete for one pool."""
    sharing = Counter([option.shared for kind in types for option in kind.options if option.shared is not None])
    pools = {shared for shared, count in sharing.items() if count > 1}
    options = [_undominated(kind.options, pools) for kind in types]
    together = [place for place, own in enumerate(options) if any(option.shared in pools for option in own)]
    operations: list[Operation] = []
    for place, kind in enumerate(types):
        if place not in together:
            operations += _best([kind], [options[place]], halve)
    return operations + _best([types[place] for place in together], [options[place] for place in together], halve)


def _best(
    types: list[TypeInHit], options: list[list[ResistanceOption]], halve: Callable[[Amount], Amount]
) -> list[Operation]:
    vulnerable = [operation for kind in types for operation in kind.vulnerability]
    # Leaving a type unassigned can save a pool for a type that is about to be doubled.
    spare = bool(vulnerable) and len(types) > 1
    choices = [[*own, None] if spare or not own else own for own in options]
    if prod(map(len, choices)) > limits.ALTERNATIVES:
        raise LimitError(
            f"These resistances can meet this hit in more than {limits.ALTERNATIVES:,} ways. "
            "Use fewer damage types, or fewer resistances that overlap."
        )
    alternatives = tuple((*_operations(assignment, halve), *vulnerable) for assignment in product(*choices))
    if len(alternatives) == 1:
        return list(alternatives[0])
    slots = tuple(slot for kind in types for slot in kind.slots)
    detail = "; ".join(dict.fromkeys(option.detail for own in options for option in own))
    return [Choice("resistance", detail, slots, alternatives, tuple(kind.slots for kind in types))]


def _operations(
    assignment: Sequence[ResistanceOption | None], halve: Callable[[Amount], Amount]
) -> Iterator[Operation]:
    pools: dict[object, list[ResistanceOption]] = {}
    for option in filter(None, assignment):
        pools.setdefault(option if option.shared is None else option.shared, []).append(option)
    for pool in pools.values():
        amount = pool[0].amount
        slots = tuple(slot for option in pool for slot in option.slots)
        detail = "; ".join(dict.fromkeys(option.detail for option in pool))
        yield Pooled("resistance", detail, slots, halve if amount is None else less(amount))


def _undominated(options: list[ResistanceOption], pools: set[int]) -> list[ResistanceOption]:
    """Drop a flat resistance where a larger one covers as much. Flat ones come first, and win ties."""
    kept: list[ResistanceOption] = []
    for option in sorted(options, key=lambda option: (-(option.amount or 0), -len(option.slots))):
        wider = [other for other in kept if set(other.slots) >= set(option.slots)]
        # Three types at most can draw on pools, so a fourth pool is never needed.
        if option.amount is None or (len(wider) < 3 and all(other.shared in pools for other in wider)):
            kept.append(option)
    return kept
