"""What `hitmath fight play` shows between lines: the turn's actions, and the open prompts."""

import shutil
import textwrap
from collections.abc import Iterator

from hitmath.cli.fight_line import LEGENDARY_ACTION
from hitmath.cli.fight_print import handle
from hitmath.errors import printable
from hitmath.fights.actions import HitAction
from hitmath.fights.answers import PromptView, View
from hitmath.fights.attacks import deed_for
from hitmath.fights.options import Option, actor_of
from hitmath.fights.table import FightTable
from hitmath.report.hits import DIM, YELLOW, paint

_NO_BREAK = "\N{NO-BREAK SPACE}"


def menu(view: View, table: FightTable, color: bool) -> Iterator[str]:
    """What can be done on this turn, by its owner and with others' legendary actions."""
    rows: dict[str, list[str]] = {}
    for one in sorted(view.combatants, key=lambda one: one.name != view.turn):
        is_up = one.name == view.turn
        if not is_up and not any(LEGENDARY_ACTION in notation for notation in one.actions.values()):
            continue
        for option in actor_of(table, one.id).options:
            if option.reading.barred or option.kind == "other spell" or is_up == (option.timing == LEGENDARY_ACTION):
                continue
            kind = "Actions" if option.kind == "action" else "Spells"
            title = kind if is_up else f"{one.name}, legendary"
            rows.setdefault(title, []).append(_label(table, option))
        if is_up and rows and one.pools:
            rows["Left"] = [f"{pool.name} ({pool.left})" for pool in one.pools if pool.left]
    width = max(shutil.get_terminal_size().columns, 40)
    for title, labels in rows.items():
        whole = ", ".join(printable(label).replace(" ", _NO_BREAK) for label in labels)
        lines = textwrap.wrap(f"  {printable(title)}: {whole}", width, subsequent_indent="    ")
        yield from (paint(line.replace(_NO_BREAK, " "), DIM, color) for line in lines if labels)


def _label(table: FightTable, option: Option) -> str:
    """With the save, which the game master has to call for."""
    if option.kind != "action":
        return option.name
    attacks = deed_for(table, HitAction(attack=option.attack)).turn.attacks
    rolls = sum([one.count for one in attacks if one.to_hit is not None and "otherwise" not in one.flags])
    facts = [f"{rolls} attacks"] if rolls > 1 else []
    facts += dict.fromkeys(str(save) for attack in attacks for save in attack.saves)
    facts += [option.timing] if option.timing not in ("action", LEGENDARY_ACTION) else []
    return f"{option.name} ({'; '.join(facts)})" if facts else option.name


def question(view: View, prompt: PromptView, color: bool) -> str:
    """With the shortest answers that reach it."""
    rolls = [other for other in view.prompts if other.dc is not None]
    rivals = [other for other in view.prompts if other not in rolls]
    if prompt in rolls:
        rivals = [other for other in rolls if not other.optional] if not prompt.optional else rolls
    whose = "" if rivals == [prompt] else f"{handle(view, prompt)}, then "
    ways = "y or n"
    if prompt in rolls:
        ways = "its total, or r to roll" if "roll" in prompt.choices else "its total"
    ways = f"nat 1, nat 20, {ways}" if prompt.kind == "death-save" else ways
    later = ", or just go on" if prompt.optional else ""
    hint = paint(printable(f"[{whose}{ways}{later}]"), DIM, color)
    return f"{paint(f'? {printable(prompt.text)}', YELLOW, color)}  {hint}"
