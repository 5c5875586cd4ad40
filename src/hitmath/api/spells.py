"""`hitmath.spell`, `hitmath.spells` and `hitmath.rank_spells`."""

from msgspec import Struct
from msgspec.structs import asdict, replace

from hitmath.api.hits import hit
from hitmath.content import spells as book
from hitmath.content.names import key
from hitmath.errors import HitmathError, quote
from hitmath.inputs import NOBODY, RulesLike, TargetLike, creature_for, ruleset
from hitmath.inputs.abilities import known_spells, spell_turns, spells_left_out
from hitmath.inputs.casting import cast_turn, spell_named, unknown_spell
from hitmath.model.arguments import whole_number
from hitmath.model.attack import Attack, Turn
from hitmath.model.creature import Casting, Creature
from hitmath.model.effect import Effect
from hitmath.rules.editions import Ruleset
from hitmath.rules.sides import only_hurts_later
from hitmath.rules.status import Lasting
from hitmath.text.notation.scanner import check_text, split_outside

_EXAMPLE = Creature(casting=(Casting(dc=15, to_hit=7, modifier=4),))
_ROUNDS = 3


class SpellFacts(Struct, kw_only=True):
    """A spell of the SRD."""

    name: str
    level: int
    """0 for a cantrip."""
    casting_time: str
    duration: str
    concentration: bool
    area: str
    """Such as `sphere 20`, in feet. Empty if it has none."""
    options: list[str]
    played: bool
    """Whether it changes any number here."""


class SpellCast(SpellFacts, kw_only=True):
    """A spell, and one casting of it in hitmath's notation."""

    turn: str
    assumed: list[str]
    unread: list[str]


class SpellList(Struct):
    """The spells found, up to the limit, and how many there are in all."""

    count: int
    spells: list[SpellFacts]


class RankedSpell(Struct, kw_only=True):
    name: str
    level: int
    targets: int
    damage: float
    """The mean to one target, from one casting, over all the rounds."""
    kills: float | None
    """The chance that this kills it, if its hit points are known."""
    effects: list[str]
    """What it may bring on this target, besides damage."""
    assumed: list[str]
    unread: list[str]


class Ranking(Struct, kw_only=True):
    """A caster's harmful spells: the likeliest to kill first, and then the most damaging."""

    caster: str
    target: str
    rounds: int
    spells: list[RankedSpell]
    unread: list[str]


def spell(name: str, *, caster: TargetLike = None, rules: RulesLike = None, bestiary: str | None = None) -> SpellCast:
    """A spell by name, which clauses may follow: `fireball, level 5`.

    With no caster, it is shown with DC 15, +7 to hit and a modifier of 4, unless the clauses give others.
    """
    in_use = ruleset(rules)
    check_text(name, "The spell")
    actor = NOBODY if caster is None else creature_for(caster, in_use, bestiary)
    first, *clauses = split_outside(name, ",")
    if not (found := spell_named(first.strip(), actor, in_use)):
        hint = unknown_spell(first.strip(), in_use)
        raise HitmathError(hint or f"No spell is named {quote(first.strip())}. List them with: hitmath spells")
    if caster is None:
        actor = _EXAMPLE
    turn = cast_turn(found, clauses, actor, in_use, typed_in=() if caster is None else None)
    facts = _facts(found, turn.attacks[0].level or 0)
    notes = {kind: [note for line in turn.attacks for note in getattr(line, kind)] for kind in ("assumed", "unread")}
    if caster is None and found.is_played:
        notes["assumed"].append("With no caster, a number that is not given is DC 15, +7 to hit or modifier 4.")
    bare = Turn(tuple([replace(line, assumed=(), unread=()) for line in turn.attacks]))
    return SpellCast(**asdict(facts), turn=str(bare), assumed=notes["assumed"], unread=notes["unread"])


def spells(
    name: str = "",
    *,
    level: int | None = None,
    caster: TargetLike = None,
    rules: RulesLike = None,
    bestiary: str | None = None,
) -> list[SpellFacts]:
    """The spells of the rules' edition, or of a caster, with these letters in their names. Those that start so lead."""
    in_use, wanted = ruleset(rules), key(name).strip()
    found = _every(in_use) if caster is None else known_spells(creature_for(caster, in_use, bestiary), in_use)
    if level is not None:
        whole_number("level", level, 0, 9)
    found = [one for one in found if wanted in key(one.name) and level in (None, one.level)]
    return [_facts(one) for one in sorted(found, key=lambda one: (not key(one.name).startswith(wanted), one.name))]


def _every(rules: Ruleset) -> list[book.Spell]:
    if not (found := book.every(rules.bestiary)):
        raise HitmathError(f"No spells come with the rules {rules.name}. Write a spell out in the notation.")
    return found


def _facts(found: book.Spell, slot: int = 0) -> SpellFacts:
    targets, lasts = found.forms[0].targets, found.lasts_at(slot)
    return SpellFacts(
        name=found.name,
        level=found.level,
        casting_time=found.time,
        duration=lasts.removeprefix("concentration, ") or "instantaneous",
        concentration="concentration" in lasts,
        area=targets if " " in targets else "",
        options=found.options,
        played=found.is_played,
    )


def rank_spells(
    caster: TargetLike,
    target: TargetLike,
    *,
    rounds: int | None = None,
    rules: RulesLike = None,
    bestiary: str | None = None,
) -> Ranking:
    """What one casting of each of a caster's spells does to a target, later damage included, over three rounds."""
    in_use = ruleset(rules)
    actor, foe = (creature_for(one, in_use, bestiary) for one in (caster, target))
    if not actor.casting:
        raise HitmathError(f"{actor.name or 'The caster'} knows no spells.")
    rounds = _ROUNDS if rounds is None else rounds
    harmful = {
        name: turn
        for name, turn in spell_turns(actor, in_use).items()
        if not turn.attacks[0].helps and not turn.attacks[0].only_if
    }
    rows = [_ranked(name, turn, actor, foe, rounds, in_use) for name, turn in harmful.items()]
    rows.sort(key=lambda row: (-round(row.kills or 0, 2), -row.damage, row.level))
    return Ranking(
        caster=actor.name, target=foe.name, rounds=rounds, spells=rows, unread=spells_left_out(actor, in_use)
    )


def _ranked(name: str, turn: Turn, actor: Creature, foe: Creature, rounds: int, rules: Ruleset) -> RankedSpell:
    from hitmath.api.chances import odds  # Looking a spell up needs no NumPy.

    first, *rest = turn.attacks
    result = odds(Turn((replace(first, uses=1), *rest)), foe, attacker=actor, rounds=rounds, rules=rules)
    lines = [line for line, own in zip(turn.attacks, result.attacks, strict=True) if own.hit and not line.helps]
    effects = [effect for line in lines for effect in _may_bring(line, foe, rules)]
    return RankedSpell(
        name=name,
        level=first.level or 0,
        targets=max([line.targets or 1 for line in turn.attacks]),
        damage=float(sum(result.by_round.values())),
        kills=float(result.killed_by[rounds]) if result.killed_by else None,
        effects=list(dict.fromkeys(effects)),
        assumed=list(result.assumed),
        unread=list(result.unread),
    )


def _may_bring(line: Attack, foe: Creature, rules: Ruleset) -> list[str]:
    """Those of its effects that the target is not proof against, and that are more than later damage."""
    own = [one for one in line.effects if not only_hurts_later(rules, Lasting(one.name, one.grants))]
    bare = Attack(always=tuple([Effect(one.name) for one in own]), tags=line.tags, level=line.level)
    landed = hit(Turn((bare,)), foe, rules=rules).effects if own else {}
    return [name for name, applies in landed.items() if applies]
