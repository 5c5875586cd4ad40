"""Tables that grow as a forecast meets new cases, and that whole arrays can be looked up in."""

from collections.abc import Callable
from functools import cache
from typing import Any, TypeAlias, TypeVar

import numpy as np
from numpy.typing import NDArray

Array: TypeAlias = NDArray[Any]
_Value = TypeVar("_Value")
_MIXER = np.int64(-0x61C8864680B583EB)
_FEWEST_BITS, _MOST_BITS, _SLOTS_A_KEY = 12, 18, 32


class Column:
    """A list that is also an array. Only the first `size` rows of `array` mean anything."""

    def __init__(self, dtype: type = np.int64, width: tuple[int, ...] = (), fill: int = 0) -> None:
        self.array: Array = np.full((256, *width), fill, dtype)
        self.size, self._fill = 0, fill

    def reserve(self, count: int) -> int:
        """Add so many rows, and return the place of the first."""
        start, self.size = self.size, self.size + count
        if self.size > len(self.array):
            grown = np.full((2 * self.size, *self.array.shape[1:]), self._fill, self.array.dtype)
            grown[:start] = self.array[:start]
            self.array = grown
        return start

    def append(self, value: Any) -> int:
        if (place := self.size) < len(self.array):
            self.size += 1
        else:
            self.reserve(1)
        self.array[place] = value
        return place

    def extend(self, values: Array) -> int:
        start = self.reserve(len(values))
        self.array[start : self.size] = values
        return start


class Numbered(list[_Value]):
    """Each value once, so that its place can stand for it in an array."""

    def __init__(self, *values: _Value) -> None:
        super().__init__(values)
        self._numbers = {value: number for number, value in enumerate(values)}

    def number(self, value: _Value) -> int:
        if (number := self._numbers.setdefault(value, len(self))) == len(self):
            self.append(value)
        return number


class Memo:
    """A function of whole numbers that is called once for each. A hash table in arrays stands before a cache."""

    def __init__(self, function: Callable[[int], int]) -> None:
        self._known, self._bits = cache(function), _FEWEST_BITS
        self._keys, self._values = np.full(1 << self._bits, -1), np.zeros(1 << self._bits, np.int64)

    def __call__(self, keys: Array) -> Array:
        slots = self._slots(keys)
        values: Array = self._values[slots]
        if len(missed := (self._keys[slots] != keys).nonzero()[0]):
            keys = keys[missed]
            new = np.sort(keys)
            new = new[starts(new)]
            found = np.array(list(map(self._known, new.tolist())))
            values[missed] = found[new.searchsorted(keys)]
            self._keep(new, found)
        return values

    def _slots(self, keys: Array) -> Array:
        slots: Array = keys * _MIXER
        slots >>= 64 - self._bits  # Half are below 0, and count from the end.
        return slots

    def _keep(self, keys: Array, values: Array) -> None:
        """The table stays nearly empty, since two keys in one slot keep putting each other out."""
        if self._bits < _MOST_BITS and self._known.cache_info().currsize * _SLOTS_A_KEY > len(self._keys):
            used, self._bits = self._keys >= 0, self._bits + 2
            keys, values = np.append(self._keys[used], keys), np.append(self._values[used], values)
            self._keys, self._values = np.full(1 << self._bits, -1), np.zeros(1 << self._bits, np.int64)
        slots = self._slots(keys)
        self._keys[slots], self._values[slots] = keys, values


def starts(ordered: Array) -> Array:
    """Whether each is the first of its value. `np.unique` takes ten times as long."""
    is_first = np.empty(len(ordered), bool)
    is_first[0] = True
    np.not_equal(ordered[1:], ordered[:-1], out=is_first[1:])
    return is_first


def groups(keys: Array, but: int = -1) -> list[tuple[int, Array | slice]]:
    """Each of these small numbers but one, and the places that hold it."""
    first = keys.item(0)
    if first == keys.item(-1) and (len(keys) < 3 or not np.count_nonzero(keys != first)):
        return [] if first == but else [(first, slice(None))]
    return [(key, (keys == key).nonzero()[0]) for key in np.bincount(keys).nonzero()[0].tolist() if key != but]


def groups_as_met(keys: Array) -> list[tuple[int, Any]]:
    """In the order of their first places. Lanes then draw the same luck, however things came to be numbered."""
    found: list[tuple[int, Any]] = groups(keys)
    return sorted(found, key=lambda group: group[1].item(0)) if len(found) > 1 else found
