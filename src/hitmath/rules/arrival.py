"""Brings a creature into a scene with the states that it is given, and switches states on and off."""

from collections.abc import Sequence
from functools import lru_cache

from msgspec.structs import replace

from hitmath.errors import HitmathError, NotationError, listed, quote, suggest
from hitmath.model.creature import Creature
from hitmath.model.effect import Duration, Effect
from hitmath.rules import dying, effects
from hitmath.rules.body import DEPTHS, UNKNOWN, Body, Change, stands
from hitmath.rules.conditions import DEAD, EXHAUSTION, PETRIFIED, exhaustion_level
from hitmath.rules.editions import Ruleset
from hitmath.rules.grants import names_of
from hitmath.rules.scene import Event, Scene
from hitmath.rules.sheet import Sheet, doubt_about, sheet_for, situations
from hitmath.rules.status import FRESH, Depth, Lasting, Status
from hitmath.text.notation.attack import parse_effect

CHARACTER, STABLE, STOPPED = "character", "stable", "regeneration stopped"
_FLAGS = {STABLE: "stable", STOPPED: "stopped", DEAD: "dead"}
"""The states that are fields of a status, and no effects."""
_MINUTE = 10


def sheet_of_creature(rules: Ruleset, creature: Creature) -> Sheet:
    return sheet_for(rules, creature.defenses, CHARACTER in creature.states)


def body_of(rules: Ruleset, creature: Creature, drained: int = 0) -> Body:
    hp = UNKNOWN if creature.hp is None else creature.hp
    if hp < dying.WAYS[rules.dying].lowest:
        raise HitmathError(f"hp cannot be below 0 under {rules.name}.")
    return Body(hp, creature.temp_hp, 0 if rules.nonlethal == "none" else creature.nonlethal, drained)


def depth_of(rules: Ruleset, creature: Creature, body: Body) -> Depth:
    if stands(body):
        return "up"
    return DEPTHS[int(dying.WAYS[rules.dying].depth(creature, body))]


def status_of(sheet: Sheet, creature: Creature, who: int, last: bool = False) -> tuple[Status, tuple[str, ...]]:
    """The status that a creature starts with, and a sentence for each state that did not hold.

    If its turn is the `last` of each round, "your next turn" is that of its attackers.
    """
    depth = depth_of(sheet.rules, creature, body_of(sheet.rules, creature))
    if depth == "up" and not creature.states:
        return FRESH, ()
    return _status(sheet, creature.states, depth, creature.death_failures, who, last)


class _Arrival(Scene):
    notes: tuple[str, ...] = ()

    def change(self, who: int, change: Change, depths: Sequence[Depth]) -> Depth:
        """Its hit points stay as they were given."""
        return self.statuses[who].depth

    def tell(self, event: Event) -> None:
        if event.kind == "immune":
            self.notes += (f"The creature is immune, so it is not taken to be {event.name}.",)


@lru_cache(maxsize=1024)
def _status(
    sheet: Sheet, states: tuple[str, ...], depth: Depth, failures: int, who: int, last: bool
) -> tuple[Status, tuple[str, ...]]:
    scene = _Arrival(sheet.rules, {who: sheet}, {who: FRESH})
    _arrive(scene, who, states, Status(depth, failures=failures), who, last)
    status = scene.statuses[who]
    doubts = [doubt_about(sheet.rules, effect.name, effect.grants) for effect in status.effects if effect.grants]
    return status, (*scene.notes, *filter(None, doubts))


def arrive(scene: Scene, who: int, creature: Creature, clock: int) -> None:
    """Give a newcomer its wounds and states. `clock` times those that have a duration."""
    depth = depth_of(scene.rules, creature, body_of(scene.rules, creature))
    _arrive(scene, who, creature.states, Status(depth, failures=creature.death_failures), clock)


def _arrive(scene: Scene, who: int, states: tuple[str, ...], wounds: Status, clock: int, last: bool = False) -> None:
    """Nobody is there to concentrate on them, so that ends none of them."""
    for state in states:
        effect = read_state(scene, who, state)
        lasts = replace(effect.lasts, concentration=False)
        if last and lasts.turns and not lasts.its:
            # Their turns start as its own ends, and end as its next one starts.
            lasts = replace(lasts, turns=lasts.turns + lasts.ends, ends=not lasts.ends)
        switch_on(scene, who, replace(effect, lasts=lasts), clock)
    status = replace(scene.statuses[who], depth=wounds.depth, failures=wounds.failures, rage_kept=False)
    dying.review(scene, who, status)


def reassess(scene: Scene, who: int, creature: Creature, body: Body, failures: int | None, revives: bool) -> None:
    """The table has set its numbers outright."""
    status = replace(scene.statuses[who], depth=depth_of(scene.rules, creature, body))
    if revives and status.dead:
        status = replace(status, dead=False, failures=0)
    dying.review(scene, who, status if failures is None else replace(status, failures=min(failures, dying.DEATH_SAVES)))
    effects.end_with_temporary(scene, who)


def known_states(sheet: Sheet, status: Status) -> list[str]:
    """Every state that can be switched on by its name alone."""
    named = situations(sheet.everything(status))
    return list(dict.fromkeys((CHARACTER, STABLE, STOPPED, *sheet.rules.conditions, *named, DEAD)))


def states_of(sheet: Sheet, status: Status) -> list[str]:
    """The states that it has been given. Those that merely follow from them, or from its wounds, are left out."""
    flags = {CHARACTER: sheet.character, STABLE: status.stable, STOPPED: status.stopped}
    known = {*known_states(sheet, status), EXHAUSTION} if any(effect.grants for effect in status.effects) else set()
    names = [
        name
        for effect in status.effects
        if effect.name != effects.VEX
        for name in names_of(sheet.rules, effect)
        if name in known or not effect.grants
    ]
    return list(dict.fromkeys([*[name for name, is_on in flags.items() if is_on], *names]))


def lingering(status: Status) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """The states that it takes into its next fight, each with its time left, and the effects that it does not."""
    kept = [one for one in status.effects if _lingers(one)]
    states = [str(Effect(one.name, lasts=Duration(turns=one.turns))) for one in kept]
    flags = [name for name, is_on in ((STABLE, status.stable), (DEAD, status.dead)) if is_on]
    staying = {effects.VEX, *[one.name for one in kept]}
    ended = [one.name for one in status.effects if one.name not in staying]
    return tuple(dict.fromkeys([*states, *flags])), tuple(dict.fromkeys(ended))


def _lingers(effect: Lasting) -> bool:
    """Ruling: what a save, concentration or a minute would end stays behind."""
    is_brief = effect.save or effect.held or (effect.turns is not None and effect.turns <= _MINUTE)
    return not is_brief and (effect.name == PETRIFIED or exhaustion_level(effect.name) > 0)


def read_state(scene: Scene, who: int, text: str) -> Effect:
    """A state that the rules or its defenses know, or any effect that says what it grants, with its duration."""
    known = [*known_states(scene.sheets[who], scene.statuses[who]), EXHAUSTION]
    if text in known:
        return Effect(text)
    try:
        effect = parse_effect(text, scene.rules.words)
    except NotationError:
        if not text.replace(" ", "").replace("-", "").isalpha():
            raise
        effect = Effect(text)
    if effect.name in (CHARACTER, *_FLAGS) or effect.drains:
        raise HitmathError(f"The state {quote(effect.name)} cannot be given like this: it has no duration of its own.")
    if effect.name not in known and not effect.grants:
        shown = [name for name in known if not exhaustion_level(name)]
        raise HitmathError(
            f"Unknown state {quote(effect.name)}. {suggest(effect.name, known, f'Known: {listed(shown)}.')}"
        )
    if effect.lasts.save_ends and not effect.lasts.save:
        raise HitmathError(f'"save ends" needs a save to repeat. Write it as: {effect.name} (DC 13 con ends).')
    return effect


def switch_on(scene: Scene, who: int, effect: Effect, by: int, only_times: bool = False) -> None:
    """`by` brings the effect, unless it `only_times` it. A level of exhaustion replaces the last."""
    if effect.name in _FLAGS:
        effects.put(scene, who, replace(scene.statuses[who], **{_FLAGS[effect.name]: True}))
    elif effect.name != CHARACTER:
        if exhaustion_level(effect.name) and effect.name != EXHAUSTION:
            others = [one for one in scene.statuses[who].effects if not exhaustion_level(one.name)]
            scene.update(who, effects=tuple(others))
        lasting = effects.lasting(scene.rules, effect, by, who)
        effects.begin(scene, who, replace(lasting, by=None) if only_times else lasting)


def switch_off(scene: Scene, who: int, name: str) -> None:
    if name in (STABLE, STOPPED):
        scene.update(who, **{_FLAGS[name]: False})
    else:
        effects.end_state(scene, who, name)
