"""How much a hit really does, and the exact odds, for d20 tabletop games.

>>> import hitmath
>>> hitmath.hit("8 slashing + 2 fire", "resistance 5 (weapons) and 3 (fire)").total
3
"""

from hitmath.api.creatures import bestiary, creature, read_creatures
from hitmath.api.hits import hit
from hitmath.errors import HitmathError, LimitError, NotationError
from hitmath.model.attack import Attack, Turn
from hitmath.model.creature import Creature
from hitmath.rolling.result import Hit

__all__ = [
    "Attack",
    "Creature",
    "Hit",
    "HitmathError",
    "LimitError",
    "NotationError",
    "Turn",
    "bestiary",
    "creature",
    "hit",
    "read_creatures",
]
