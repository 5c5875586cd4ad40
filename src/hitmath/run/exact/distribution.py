"""Distributions over whole numbers, and a meter that keeps their cost within the limit."""

from collections.abc import Callable, Sequence
from itertools import repeat
from math import prod
from typing import Any, TypeAlias, cast, final

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from hitmath import limits
from hitmath.errors import LimitError

Floats: TypeAlias = NDArray[np.float64]
Ints: TypeAlias = NDArray[np.int64]

Evaluate: TypeAlias = Callable[[list[Any]], tuple[Sequence[Any], Any]]
Keyed: TypeAlias = dict[tuple[int, ...], "Dist"]

CALL = 4_000
"""The steps that one small NumPy call and the Python around it cost."""
_DIRECT = 200_000_000
"""Products up to which convolution is direct. An FFT is faster well before that, but it drowns small tails."""
_FFT_NOISE = 1e-15
_CHUNK = 250_000
_FAR = 1 << 62
_RAMP = np.arange(4096.0)
_SHRINK = "Use fewer or smaller dice, or fewer attacks, rounds or hit points."


@final
class Dist(Struct, frozen=True, gc=False):
    """`p[i]` is the chance of `low + i`. The chances may add up to less than 1: a share of the outcomes.

    Where several targets are followed at once, `p` has a column for each, and the mass and the mean are arrays.
    """

    low: int
    p: Floats

    @property
    def high(self) -> int:
        return self.low + len(self.p) - 1

    @property
    def values(self) -> Ints:
        return np.arange(self.low, self.low + len(self.p))

    @property
    def mass(self) -> Any:
        return np.add.reduce(self.p).tolist() if self.p.ndim == 1 else np.add.reduce(self.p)

    @property
    def mean(self) -> Any:
        low, end = self.low, self.low + len(self.p)
        mean = (_RAMP[low:end] if low >= 0 and end <= len(_RAMP) else np.arange(low, end, dtype=float)).dot(self.p)
        return float(mean) if self.p.ndim == 1 else mean

    def at_least(self, values: Ints, columns: Ints) -> Floats:
        """The chance of each of these values or more, each in its own column. None is above `high`."""
        from_top = np.add.accumulate(self.p[::-1])
        rows = np.minimum(self.high - values, len(self.p) - 1)
        return from_top[rows] if self.p.ndim == 1 else from_top[rows, columns]

    def __bool__(self) -> bool:
        return len(self.p) > 0

    def times(self, weight: float | Floats) -> "Dist":
        return Dist(self.low, self.p * weight)

    def plus(self, amount: int) -> "Dist":
        return Dist(self.low + amount, self.p)

    def negated(self) -> "Dist":
        return Dist(-self.high, self.p[::-1])

    def split(self, at: int) -> tuple["Dist", "Dist"]:
        """The outcomes below a value, and the rest."""
        count = max(0, at - self.low)
        return Dist(self.low, self.p[:count]), Dist(self.low + count, self.p[count:])

    def between(self, first: int, last: int) -> "Dist":
        low = first if first > self.low else self.low
        return Dist(low, self.p[low - self.low : last + 1 - self.low if last >= low else 0])

    def capped(self, at: int) -> "Dist":
        """With all that is above a value counted as that value."""
        if self.high <= at or not self:
            return self
        count = max(0, at - self.low)
        p = self.p[: count + 1].copy()
        p[count] = np.add.reduce(self.p[count:])
        return Dist(at - count, p)

    def trimmed(self) -> "Dist":
        if not len(self.p) or self.p.ndim > 1 or (self.p[0] and self.p[-1]):
            return self
        (possible,) = self.p.nonzero()
        return Dist(self.low + int(possible[0]), self.p[possible[0] : possible[-1] + 1]) if len(possible) else NEVER


summed = cast(Callable[[Ints, Floats], Floats], np.bincount)
"""The weights added up by their places. NumPy's own types say that it gives integers."""
_correlated = cast(Callable[[Floats, Floats, str], Floats], np.correlate)
_ONE = np.ones(1)
NEVER = Dist(0, np.zeros(0))


def certain(value: int) -> Dist:
    return Dist(value, _ONE)


NOTHING = certain(0)


def check_span(span: int) -> None:
    if span > limits.OUTCOMES:
        raise LimitError(f"These totals span {span:,} values, and the limit is {limits.OUTCOMES:,}. {_SHRINK}")


def mix(shares: Sequence[Dist]) -> Dist:
    """Shares of the outcomes, put together."""
    if len(shares) == 1:
        return shares[0]
    if len(shares) == 2 and shares[0].low == shares[1].low and shares[0].p.shape == shares[1].p.shape:
        return Dist(shares[0].low, shares[0].p + shares[1].p)
    low, end = _extent(shares)
    p = np.zeros((end - low, *shares[0].p.shape[1:]))
    for share in shares:
        start = share.low - low
        into = p[start : start + len(share.p)]
        into += share.p
    return Dist(low, p)


def stacked(rows: int, shares: Sequence[tuple[int, Dist]]) -> Dist:
    """Shares laid out in rows of a matrix, so that any weighting of the rows is one product. Give them row by row."""
    low, end = _extent([share for _, share in shares])
    p, last = np.zeros((rows, end - low)), None
    for row, share in shares:
        start = share.low - low
        if row == last:
            p[row, start : start + len(share.p)] += share.p
        else:
            p[row, start : start + len(share.p)], last = share.p, row
    return Dist(low, p)


def weighted(rows: Dist, weights: Sequence[float] | Floats) -> Dist:
    """Stacked shares, put together. With a column of weights for each target, it has a column for each."""
    return Dist(rows.low, rows.p.T.dot(weights))


def _extent(shares: Sequence[Dist]) -> tuple[int, int]:
    low, end = _FAR, -_FAR
    for share in shares:
        if size := len(share.p):
            low = share.low if share.low < low else low
            end = share.low + size if share.low + size > end else end
    check_span(end - low)
    return (low, end) if low < end else (0, 0)


def tally(values: Ints, weights: Floats) -> Dist:
    """The distribution of values that have these chances."""
    low = values.item(values.argmin())
    check_span(values.item(values.argmax()) - low)
    return Dist(low, summed(values - low if low else values, weights)).trimmed()


class Work:
    """Each step is paid for before it is taken, so work past the limit is refused and not begun."""

    def __init__(self, limit: int = limits.WORK) -> None:
        self.left = limit
        self.cut_off = 0.0
        """At most this much probability was dropped from any one attack."""

    def afford(self, steps: float, advice: str = _SHRINK) -> None:
        if steps > self.left:
            raise LimitError(f"These odds are past the limit of {limits.WORK:,} steps of arithmetic. {advice}")

    def spend(self, steps: int, advice: str = _SHRINK) -> None:
        if steps > self.left:
            self.afford(steps, advice)
        self.left -= steps

    def convolve(self, a: Dist, b: Dist) -> Dist:
        """The distribution of the sum."""
        if a.p is _ONE or b.p is _ONE:
            return Dist(a.low + b.low, b.p if a.p is _ONE else a.p)
        m, n = len(a.p), len(b.p)
        if m <= 1 or n <= 1:
            self.spend(CALL + m + n)
            return Dist(a.low + b.low, a.p * b.p) if m and n else NEVER
        if a.p.ndim > 1:
            return self._by_column(a, b)
        if m * n < CALL < self.left:
            self.left -= CALL
        else:
            check_span(m + n)
            self.spend(convolution_cost(m, n))
        p = np.correlate(a.p, b.p[::-1], "full") if m * n <= _DIRECT else self._by_fft(a.p, b.p)
        if p[0] and p[-1]:
            return Dist(a.low + b.low, p)
        if a.p[0] and a.p[-1] and b.p[0] and b.p[-1]:
            self.cut_off += 1e-300  # A tail too small for a float.
        return Dist(a.low + b.low, p).trimmed()

    def _by_column(self, a: Dist, b: Dist) -> Dist:
        m, n = len(a.p), len(b.p)
        check_span(m + n)
        self.spend(a.p.shape[1] * convolution_cost(m, n))
        if m * n > _DIRECT:
            return Dist(a.low + b.low, np.array(list(map(self._by_fft, a.p.T, b.p.T))).T)
        columns = map(_correlated, a.p.T, b.p[::-1].T.copy(), repeat("full"))
        return Dist(a.low + b.low, np.array(list(columns)).T)

    def power(self, dist: Dist, count: int) -> Dist:
        """The sum of so many independent copies, by squaring."""
        if count == 1:
            return dist
        half = self.power(dist, count // 2)
        whole = self.convolve(half, half)
        return self.convolve(whole, dist) if count % 2 else whole

    def _by_fft(self, a: Floats, b: Floats) -> Floats:
        size = len(a) + len(b) - 1
        padded = 1 << size.bit_length()
        p: Floats = np.fft.irfft(np.fft.rfft(a, padded) * np.fft.rfft(b, padded), padded)[:size]
        noise = p < _FFT_NOISE * p.max()
        self.cut_off += float(noise.sum() * _FFT_NOISE * p.max())
        p[noise] = 0
        return p

    def mapped(self, dist: Dist, function: Callable[[Ints], Any], steps: int) -> Dist:
        """The distribution of a function of the outcome."""
        self.spend((len(dist.p) * 4 + CALL) * (steps + 3))
        values = function(dist.values)
        return tally(values, dist.p) if isinstance(values, np.ndarray) else certain(values).times(dist.mass)

    def grid(self, axes: Sequence[Dist], evaluate: Evaluate, steps: int, advice: str = _SHRINK) -> Keyed:
        """Evaluate (keys, value) on every combination of independent outcomes, and tally the values by their keys."""
        cells = prod([len(axis.p) for axis in axes])
        self.spend((cells * 4 + CALL) * (steps + 3), advice)
        if cells > _CHUNK and len(axes) > 1:
            return self._in_halves(axes, evaluate)
        return self._tabulate(axes, evaluate)

    def _in_halves(self, axes: Sequence[Dist], evaluate: Evaluate) -> Keyed:
        """A large grid goes in pieces, so that memory stays small."""
        if prod([len(axis.p) for axis in axes]) <= _CHUNK:
            return self._tabulate(axes, evaluate)
        place, longest = max(enumerate(axes), key=lambda pair: len(pair[1].p))
        one, other = (
            self._in_halves([*axes[:place], half, *axes[place + 1 :]], evaluate)
            for half in longest.split(longest.low + len(longest.p) // 2)
        )
        return {key: mix([one.get(key, NEVER), other.get(key, NEVER)]) for key in one | other}

    def _tabulate(self, axes: Sequence[Dist], evaluate: Evaluate) -> Keyed:
        weights = _ONE
        grids: list[Any] = []
        shape: list[int] = []
        for axis in axes:
            if len(axis.p) > 1:  # Each axis gets a dimension of its own, in front of those before it.
                grids.append(axis.values.reshape(-1, *[1] * len(shape)) if shape else axis.values)
                shape.insert(0, len(axis.p))
            else:
                grids.append(axis.low)
            weights = axis.p if weights is _ONE else np.multiply.outer(axis.p, weights).ravel()
        keys, values = evaluate(grids)
        if not isinstance(values, np.ndarray) or values.size != len(weights):
            values = np.broadcast_to(values, shape)
        values = values.ravel()
        if not any(isinstance(key, np.ndarray) for key in keys):
            return {tuple(map(int, keys)): tally(values, weights)}
        columns = np.array([np.broadcast_to(key, shape).ravel() for key in keys], np.int64)
        codes = np.ravel_multi_index(tuple(columns), columns.max(1) + 1)
        distinct, firsts = np.unique(codes, return_index=True)
        self.spend(len(distinct) * (len(codes) * 2 + 4 * CALL))
        found = {
            tuple(columns[:, first].tolist()): tally(values[codes == code], weights[codes == code])
            for code, first in zip(distinct, firsts, strict=True)
        }
        return {key: dist for key, dist in found.items() if dist}


def convolution_cost(m: int, n: int) -> int:
    return CALL + (m * n // 3 + 12 * (m + n) if m * n <= _DIRECT else 250 * (m + n))
