"""Takes from a sheet all that cannot touch a build. Most creatures then have the same one, and share their work."""

from functools import lru_cache

from msgspec.structs import replace

from hitmath.model.defense import NOTES, Defense
from hitmath.model.effect import Effect
from hitmath.model.traits import TRAITS
from hitmath.model.words import STATES
from hitmath.rules import outlook
from hitmath.rules.choices import policy
from hitmath.rules.conditions import ANTIMAGIC, CONCENTRATING, UNCONSCIOUS
from hitmath.rules.damage.facts import DEFAULTED, covers, overcome_by
from hitmath.rules.editions import Ruleset
from hitmath.rules.guard import ARITHMETIC, Guard
from hitmath.rules.interests import Interests, of_any_type
from hitmath.rules.reactions import DODGE
from hitmath.rules.sheet import Sheet, sheet_of
from hitmath.rules.status import FRESH
from hitmath.text.notation.costs import RESOURCES
from hitmath.text.notation.defenses import parse_grants
from hitmath.text.notation.modifiers import OVER_TIME, TAGGING

_BY_TYPE = [kind for kind, trait in TRAITS.items() if trait.scope == "must"]
_FOR_SAVES = [kind for kind, trait in TRAITS.items() if trait.only_saves]
_NO_ODDS = (*NOTES, "situation", *[kind for kind, trait in TRAITS.items() if trait.no_odds])
_ITS_OWN_AIM = ("advantage", "disadvantage", "to hit", "denies dex", "misses", "critical hits")
_ITS_SAVES = ("save advantage", "save advantage against", "save disadvantage", "to saves", "magic save advantage")
_ALL_OR_NOTHING = ("immunity", "resistance", "vulnerability")
"""With no amount, several of one of these kinds do no more to a type than one does."""
_NO_HEALING = ("no healing", "no temporary hp")


def _unused_parry(rules: Ruleset, defense: Defense, interests: Interests) -> tuple[Defense, ...]:
    """What a reaction grants, if that is only AC and the target does not take it."""
    if defense.kind != "reaction" or not defense.effect or defense.effect.name in interests.choices:
        return ()
    grants = parse_grants(defense.effect.grants, rules.words)
    is_plain = not (defense.only_if or defense.unless) and all(one.kind == "ac" for one in grants)
    return grants if is_plain else ()


@lru_cache(maxsize=8192)
def passed_over(sheet: Sheet, interests: Interests) -> str:
    """A line for each reaction that is narrowed away, and that could have turned one of these attacks."""
    names = [
        defense.effect.name
        for defense in sheet.guard(FRESH).all("reaction")
        if defense.effect and interests.rolled
        if any(one.needs <= interests.rolled for one in _unused_parry(sheet.rules, defense, interests))
    ]
    return "\n".join([policy(sheet.guard(FRESH), name, chosen=False) for name in names])


@lru_cache(maxsize=8192)
def narrowed(sheet: Sheet, interests: Interests) -> Sheet:
    """For a target that starts with no states."""
    if (in_play := _in_play(sheet, of_any_type(sheet.rules, interests))) is None:
        return sheet
    defenses, effects = in_play
    interests = interests if effects == interests.effects else replace(interests, effects=effects)
    kept = [narrowed_defense(sheet.rules, defense, interests) for defense in defenses]
    return sheet_of(sheet.rules, tuple(filter(None, kept)), sheet.character, sheet.overruled)


@lru_cache(maxsize=8192)
def _in_play(sheet: Sheet, interests: Interests) -> tuple[list[Defense], frozenset[str]] | None:
    """The defenses that could count, and the effects that they could meet. None if nothing can be ruled out."""
    rules = sheet.rules
    if any(
        one.kind in (*OVER_TIME, "each turn") and (not _are_told(rules, one.only_if) or _gains_states(sheet, interests))
        for one in sheet.defenses
    ):
        return None
    if any(_arms_its_attackers(rules, one) for one in sheet.defenses):
        return None
    counts_down = outlook.only_counts_down(sheet)
    if rules.nonlethal != "none" or not counts_down:  # It may be hit while it is down.
        down = outlook.guard_from(rules, [Effect(UNCONSCIOUS)]).states
        interests = replace(interests, effects=interests.effects | down)
    idle = [*_ITS_OWN_AIM, "dispelled into", *(_NO_HEALING if counts_down else ())]
    used = [defense for defense in sheet.defenses if not _unused_parry(rules, defense, interests)]
    if counts_down and not interests.saves and CONCENTRATING not in interests.effects:
        used = [one for one in used if one.kind not in _ITS_SAVES]
    if not any(defense.kind in ("reaction", DODGE) for defense in used):
        idle.append("reactive")
    if not any(defense.cost for defense in used):
        idle += RESOURCES
    return [one for one in used if one.kind not in idle and narrowed_defense(rules, one, interests)], interests.effects


def _arms_its_attackers(rules: Ruleset, defense: Defense) -> bool:
    """Whether it gives them dice or tags, which the build's interests know nothing of."""
    given = defense.effect.grants if defense.effect and defense.kind == "attackers gain" else ""
    return any(one.kind in ("on hit", *TAGGING) for one in parse_grants(given, rules.words))


def narrowed_defense(rules: Ruleset, defense: Defense, interests: Interests) -> Defense | None:
    if defense.only_if or defense.unless:
        return defense  # `assumed` quotes it.
    if defense.kind in _NO_ODDS or (defense.kind in _FOR_SAVES and not interests.saves):
        return None
    if defense.kind == "retaliate" and not interests.exposed and not any(part.effects for part in defense.damage):
        return None
    if defense.kind not in _BY_TYPE:
        return defense
    words = tuple([word for word in defense.covers if word in interests.types or word in rules.words.groups])
    conditions = tuple(filter(interests.effects.__contains__, defense.conditions))
    if not conditions and (not words or any(map(interests.always.issuperset, defense.overcome))):
        return None
    if defense.source or defense.kind == "subtract":
        return defense  # `assumed` quotes it, or its wording breaks a tie.
    ways = tuple(filter((interests.sometimes | interests.types).issuperset, defense.overcome))
    return replace(defense, covers=words, conditions=conditions, overcome=ways)


def _gains_states(sheet: Sheet, interests: Interests) -> bool:
    """Whether a target that starts with no states can come by one, other than by falling."""
    own = sheet.guard(FRESH).defenses
    return interests.brings_states or any(one.effect or one.damage or one.kind == "condition" for one in own)


def _are_told(rules: Ruleset, states: tuple[str, ...]) -> bool:
    """Whether there are some, and all are like `sunlight`: no rule sets them, so a caller or an effect must."""
    return bool(states) and not any(name in STATES or name in rules.conditions for name in set(states) - {ANTIMAGIC})


@lru_cache(maxsize=8192)
def for_figures(sheet: Sheet, interests: Interests) -> Sheet:
    """Without what only a note could tell apart, for a target that starts with no states."""
    regenerations = [one for one in sheet.defenses if one.kind == "regeneration"]
    if _gains_states(sheet, interests) or len(regenerations) > 1:  # Their wording breaks a tie.
        return sheet
    rules, kept, held = sheet.rules, [], dict[str, set[str]]()
    for defense in [one for one in sheet.defenses if not _are_told(rules, one.only_if)]:
        settled = replace(defense, unless=()) if _are_told(rules, defense.unless) else defense
        if defense in regenerations and interests.parts and not _may_stop(settled, interests):
            settled = replace(settled, overcome=())
        if (types := _holds_against(rules, settled, interests)) is None:
            kept.append(settled)
        elif types:
            held.setdefault(defense.kind, set()).update(types)
    for kind, types in sorted(held.items()):
        if left := types if kind == "immunity" else types - held.get("immunity", set()):
            kept.append(Defense(kind, covers=tuple(sorted(left))))
    return sheet_of(rules, tuple(kept), sheet.character, sheet.overruled)


def for_notes(quoted: Sheet, figured: Sheet) -> Guard | None:
    """The guard to word a tally's notes by, or None if the tally's own will do."""
    if any(not DEFAULTED.isdisjoint(way) for one in quoted.guard(FRESH).all("regeneration") for way in one.overcome):
        return quoted.guard(FRESH)  # A default decides whether its regeneration stops.
    return None if quoted is figured else outlook.for_counting(quoted).guard(FRESH)


@lru_cache(maxsize=8192)
def outlasts(sheet: Sheet, interests: Interests) -> bool:
    """Whether this build can neither stop its regeneration nor slay it in another way. It starts with no states."""
    if sheet.character or sheet.overruled or interests.brings_states or not interests.parts:
        return False
    traits = [one for one in narrowed(sheet, interests).defenses if one.kind not in ARITHMETIC]
    if len(traits) != 1 or traits[0].only_if or traits[0].unless or _may_stop(traits[0], interests):
        return False
    return outlook.needs_its_hit_points_in_damage(sheet, FRESH)


def _may_stop(regeneration: Defense, interests: Interests) -> bool:
    return any(overcome_by(regeneration, type_, (), facts) for type_ in interests.types for facts in interests.parts)


def _holds_against(rules: Ruleset, defense: Defense, interests: Interests) -> set[str] | None:
    """The build's types that it meets, if a list of those would do just what it does."""
    if defense.kind == "spell immunity" and interests.parts and not interests.spells:
        return set()
    is_switched = defense.only_if or defense.unless
    if defense.kind not in _ALL_OR_NOTHING or defense.amount is not None or defense.conditions or is_switched:
        return None
    found = [
        {
            type_
            for type_ in interests.types
            if covers(rules, defense, type_, facts) and not overcome_by(defense, type_, (), facts)
        }
        for facts in interests.parts
    ]
    return found[0] if found and all(types == found[0] for types in found) else None
