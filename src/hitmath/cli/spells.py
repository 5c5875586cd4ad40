"""List spells, or rank a caster's spells against a target.

examples:
  hitmath spells fire
  hitmath spells --level 3 --rules 5e-2024
  hitmath spells --by mage
  hitmath spells --by mage --vs troll

See one in full with: hitmath spell NAME
"""

import argparse

from hitmath.api.spells import RankedSpell, Ranking, SpellList, rank_spells, spells
from hitmath.cli import options
from hitmath.cli.spell import summary
from hitmath.errors import HitmathError, listed, plural, printable
from hitmath.model.creature import Creature
from hitmath.report.hits import notes


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("words", nargs="*", metavar="NAME", help="part of the name")
    parser.add_argument("--level", type=int, metavar="N", help="only this level; 0 for cantrips")
    parser.add_argument("--names", action="store_true", help="print only the names, for a shell to complete")
    parser.add_argument("--rounds", type=int, metavar="N", help="how long a ranking follows later damage (default: 3)")
    options.add_attacker(parser)
    options.add_versus(parser)
    options.add_rules(parser)
    options.add_json(parser)


def run(args: argparse.Namespace) -> None:
    rules = options.rules_from(args)
    caster, target = options.attacker_from(args, rules), options.target_from(args, rules)
    if args.vs or args.rounds is not None or target != Creature():
        if caster is None or args.words or args.names or args.level is not None:
            raise HitmathError("A ranking takes a caster and no filter: hitmath spells --by mage --vs troll")
        ranking = rank_spells(caster, target, rounds=args.rounds, rules=rules, bestiary=args.bestiary)
        return options.print_json(ranking) if args.json else _print_ranking(ranking)
    found = spells(" ".join(args.words), level=args.level, caster=caster, rules=rules, bestiary=args.bestiary)
    if args.json:
        return options.print_json(SpellList(len(found), found))
    width = max([len(one.name) for one in found], default=0)
    for one in found:
        remark = "" if one.played else "; changes no number here"
        print(one.name.lower() if args.names else f"{one.name:{width}}  {summary(one)}{remark}")
    return None if args.names else print(plural(len(found), "spell"))


def _print_ranking(ranking: Ranking) -> None:
    """A row for each spell that does anything, with its lowest slot and its best option."""
    ways: dict[str, list[RankedSpell]] = {}
    for row in ranking.spells:
        ways.setdefault(row.name.partition(" (")[0], []).append(row)
    useful = {name: [row for row in rows if row.damage or row.kills or row.effects] for name, rows in ways.items()}
    shown = [(min(rows, key=lambda row: row.level), rows[0]) for rows in useful.values() if rows]
    shown.sort(key=lambda pair: ranking.spells.index(pair[0]))
    rounds = plural(ranking.rounds, "round")
    print(printable(f"One casting by {ranking.caster} on {ranking.target or 'the target'}, over {rounds}"))
    width = max([len(row.name) for row, _ in shown], default=0)
    table = [("", "Level", "Damage", "Kills", "Targets", "At best", "May bring")]
    table += [_cells(row, best) for row, best in shown]
    room = max([len(cells[5]) for cells in table])
    for name, level, damage, kills, targets, best, effects in table if shown else ():
        print(f"  {name:{width}}  {level:>5}  {damage:>6}  {kills:>5}  {targets:>7}  {best:{room}}  {effects}".rstrip())
    if idle := sorted([name for name, rows in useful.items() if not rows]):
        print(f"  No effect: {listed(idle)}.")
    assumed = dict.fromkeys(note for row, _ in shown for note in row.assumed)
    unread = dict.fromkeys([*ranking.unread, *(note for row in ranking.spells for note in row.unread)])
    for note in notes(list(assumed), list(unread)):
        print(f"  {printable(note)}")


def _cells(row: RankedSpell, best: RankedSpell) -> tuple[str, str, str, str, str, str, str]:
    kills, most = ("" if one.kills is None else f"{one.kills:.0%}" for one in (row, best))
    higher = f"{best.damage:.1f}{f', {most}' if most != kills else ''} at level {best.level}"
    gains = round(best.damage - row.damage, 1) > 0 or most != kills
    effects = ", ".join(row.effects)
    return row.name, str(row.level), f"{row.damage:.1f}", kills, str(row.targets), higher if gains else "", effects
