"""Builds the answers."""

from msgspec.structs import replace

from hitmath.fights.actions import AmendAction
from hitmath.fights.answers import (
    CombatantView,
    EffectView,
    LogLine,
    PoolView,
    PromptView,
    Result,
    Sentences,
    TargetHit,
    TargetSummary,
    View,
)
from hitmath.fights.attacks import single_attacks, unread_in
from hitmath.fights.prompts import numbers_of, open_prompts, question, roll_of
from hitmath.fights.state import Combatant, LogEntry, Prompt, Struck, in_order
from hitmath.fights.store import SavedFight, Store
from hitmath.fights.table import FightTable
from hitmath.model.defense import NOTES, Defense
from hitmath.report.events import ending
from hitmath.report.hits import sentences
from hitmath.rules.arrival import known_states, states_of
from hitmath.rules.checks import counted_uses
from hitmath.rules.editions import Ruleset
from hitmath.rules.grants import binds, needs_its_source
from hitmath.rules.guard import is_modifier
from hitmath.rules.status import NOBODY, Lasting
from hitmath.rules.swallowing import FROM_INSIDE
from hitmath.text.notation.defenses import parse_defenses


def view(store: Store, fight: SavedFight | None, log: int, result: Result | None = None) -> View:
    if fight is None:
        return View(revision=store.revision(), fights=store.summaries(), result=result)
    table, state = FightTable(fight.setup, fight.state, fight.done), fight.state
    order, acting = in_order(state.combatants.values()), state.combatants.get(state.clock.turn or 0)
    names = table.names()
    return View(
        revision=store.revision(),
        fight=fight.name,
        rules=table.rules.name,
        setup=fight.setup,
        round=state.clock.round,
        turn=acting.name if acting else None,
        combatants=[_combatant(table, names, one) for one in order],
        prompts=[_prompt(table, one, prompt) for one, prompt in open_prompts(order)],
        log=_marked(store.log_lines(fight, log)),
        can_undo=fight.done > 0,
        can_redo=store.log_length(fight) > fight.done,
        fights=store.summaries(),
        result=result,
    )


def _marked(lines: list[LogLine]) -> list[LogLine]:
    """Each line with the last amendment that outdates it. With a hit go its earlier amendments."""
    outdated: dict[int, int] = {}
    for line in lines:
        if line.amends:
            changed = {line.amends, *line.supersedes}
            earlier = [other.number for other in lines if other.amends in changed and other.number < line.number]
            outdated |= dict.fromkeys((*changed, *earlier), line.number)
    return [replace(line, superseded_by=outdated.get(line.number)) for line in lines]


def _combatant(table: FightTable, names: dict[int, str], one: Combatant) -> CombatantView:
    rules, sheet, creature, status = table.rules, table.sheets[one.id], one.creature, one.status
    defenses = parse_defenses(creature.defenses, rules.words)
    notes = [defense.name for defense in defenses if defense.kind == "unread"]
    uses = [use for use in status.spent if use.name != FROM_INSIDE]
    return CombatantView(
        id=one.id,
        name=one.name,
        hp=one.hp,
        max_hp=one.max_hp,
        drained=max(one.drained, 0),
        raised=max(-one.drained, 0),
        temp_hp=creature.temp_hp,
        nonlethal=creature.nonlethal,
        ac=creature.ac,
        touch_ac=creature.touch_ac,
        flat_footed_ac=creature.flat_footed_ac,
        constitution=creature.constitution,
        spell_level=creature.spell_level,
        saves=dict(creature.saves),
        status=status.life,
        initiative=one.initiative,
        death_successes=status.successes,
        death_failures=status.failures,
        states=states_of(sheet, status),
        known_states=known_states(sheet, status),
        defenses=[rules.named(str(defense)) for defense in defenses if defense.kind not in NOTES],
        granted=[rules.named(str(it)) for it in sheet.guard(status).defenses if _is_from_a_condition(rules, it)],
        effects=[_effect(rules, names, effect) for effect in status.effects if not effect.is_plain],
        spent=[*(use.name for use in uses for _ in range(use.count)), *dict.fromkeys(status.this_turn)],
        pools=[PoolView(name, *amounts) for name, amounts in counted_uses(table, one.id).items()],
        spells={name: clauses for casting in creature.casting for name, clauses in casting.spells.items()},
        actions=dict(creature.actions),
        attacks=dict(single_attacks(rules, tuple(creature.actions.items()))),
        unread=list(dict.fromkeys([*notes, *unread_in(rules, tuple(creature.actions.items())), *creature.unread])),
    )


def _is_from_a_condition(rules: Ruleset, defense: Defense) -> bool:
    return defense.granted in rules.conditions and defense.kind not in NOTES and not is_modifier(defense)


def _effect(rules: Ruleset, names: dict[int, str], effect: Lasting) -> EffectView:
    by = names.get(effect.by or NOBODY) if needs_its_source(rules, effect) or binds(rules, effect) else None
    return EffectView(name=effect.name, defenses=rules.named(effect.grants), lasts=ending(effect, names), by=by)


def _prompt(table: FightTable, one: Combatant, prompt: Prompt) -> PromptView:
    roll = roll_of(table, one.id, prompt)
    own, dc = numbers_of(table, roll) if roll else (0, None)
    rollable = roll and roll.rollable
    return PromptView(
        id=one.prompt_id(prompt),
        kind=prompt.label,
        combatant=one.name,
        text=question(table, one, prompt),
        choices=["roll", "yes", "no"] if rollable else ["yes", "no"],
        dc=dc,
        bonus=own + (roll.bonus if isinstance(roll.bonus, int) else 0) if roll and rollable else None,
        sides=roll.die.sides if roll and roll.die else None,
        optional=prompt.is_optional,
    )


def log_line(entry: LogEntry) -> LogLine:
    return LogLine(
        number=entry.number,
        do=entry.action.do,
        text=entry.text,
        lines=entry.lines(),
        targets=[
            TargetSummary(name=struck.name, outcome=struck.hit.outcome, saved=struck.hit.saved, total=struck.hit.total)
            for struck in entry.hits
        ],
        supersedes=entry.supersedes,
        amends=entry.action.entry if isinstance(entry.action, AmendAction) else None,
    )


def target_hit(struck: Struck) -> TargetHit:
    hit = struck.hit
    return TargetHit(
        id=struck.id,
        name=struck.name,
        hit=hit,
        rolls=hit.rolls,
        explanation=hit.explain(),
        line=hit.line(),
        sentences=Sentences(**sentences(hit)),
    )


def result_of(entry: LogEntry) -> Result:
    hits = list(map(target_hit, entry.hits))
    touched = list(entry.after.combatants)
    return Result(
        text=entry.text, events=entry.events, hits=hits, touched=touched, number=entry.number, action=entry.action
    )
