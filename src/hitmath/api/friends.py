"""Odds have one target, a foe. A line that is meant for a friend must not land on it."""

from msgspec.structs import replace

from hitmath.errors import HitmathError, listed
from hitmath.model.attack import Attack, Turn
from hitmath.rules.editions import Ruleset
from hitmath.rules.guard import ON_ITS_ATTACKS
from hitmath.rules.outlook import defenses_from

_KEPT = "What is meant for a friend lands on its maker, and not on the target."


def for_their_makers(rules: Ruleset, turn: Turn, in_a_party: bool) -> Turn:
    if not any(map(_is_for_a_friend, turn.attacks)):
        return turn
    return Turn(tuple([_kept(rules, one, in_a_party) if _is_for_a_friend(one) else one for one in turn.attacks]))


def _is_for_a_friend(attack: Attack) -> bool:
    return ("ally" in attack.flags or ("spell" in attack.tags and attack.helps)) and "self" not in attack.flags


def _kept(rules: Ruleset, attack: Attack, in_a_party: bool) -> Attack:
    if in_a_party and any(one.kind in ON_ITS_ATTACKS for one in defenses_from(rules, attack.effects)):
        raise HitmathError(
            f"Say who in the party gains {listed([effect.name for effect in attack.effects])}: put it in each one's "
            'own turn with "self", as in "fighter 5: bless, self, 1 use; attack".'
        )
    return replace(attack, flags=attack.flags | {"self"}, assumed=(*attack.assumed, _KEPT))
