"""What a rule leaves to be done to those outside its scene."""

import numpy as np

from hitmath.run.forecast.arrays import Array, starts

_LANE, _CAN_WAIT = 0, 4


class Errands:
    """An attack lands on all of its targets at once. So what follows from one of them waits for the last."""

    def __init__(self, lanes: int) -> None:
        self.in_midst = np.zeros(lanes, bool)
        """Whether the lane's attack has targets still to come."""
        self._left: list[Array] = []

    def add(self, lanes: Array, rule: int, actor: Array | int, victim: Array | int, can_wait: bool) -> None:
        if len(lanes):
            self._left.append(new := np.empty((5, len(lanes)), np.int64))
            new[0], new[1], new[2], new[3], new[4] = lanes, rule, actor, victim, can_wait

    def take(self) -> tuple[Array, ...]:
        """The first that is ready in each lane, if any is: their lanes, rules, actors and targets."""
        if not self._left:
            return ()
        left = np.concatenate(self._left, 1)
        ready = (left[_CAN_WAIT] & self.in_midst[left[_LANE]] == 0).nonzero()[0]
        if not len(ready):
            self._left = [left]
            return ()
        ready = ready[left[_LANE][ready].argsort(kind="stable")]
        firsts, stays = ready[starts(left[_LANE][ready])], np.ones(left.shape[1], bool)
        stays[firsts] = False
        self._left = [left.compress(stays, 1)] if len(firsts) < left.shape[1] else []
        return tuple(left[:_CAN_WAIT].take(firsts, 1))
