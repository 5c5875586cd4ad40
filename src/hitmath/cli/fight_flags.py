"""What the fight commands share: their base, common arguments, and the words that people really type for them."""

import argparse
import re
from collections.abc import Iterable
from typing import Any, ClassVar

from hitmath.cli import options
from hitmath.errors import HitmathError, quote
from hitmath.fights.answers import View
from hitmath.fights.names import ALL
from hitmath.fights.request import FightRequest, read_fight_request
from hitmath.inputs import read_toml
from hitmath.rules.editions import RULESETS

Fields = dict[str, Any]
Parser = argparse.ArgumentParser


class Command:
    """A fight command. A subclass is named after it, and its docstring is the help."""

    plain: ClassVar[tuple[str, ...]] = ()
    """The arguments that are fields of the action just as they are."""
    leads: ClassVar[str] = ""
    """The argument that comes before the targets."""
    logged: ClassVar[bool] = True

    def arguments(self, parser: Parser) -> None:
        """Its own arguments."""

    def fields(self, args: argparse.Namespace) -> Fields:
        """The fields that take some reading."""
        return {}

    def add_arguments(self, parser: Parser) -> None:
        self.arguments(parser)
        if self.logged:
            add_move(parser)

    def action(self, args: argparse.Namespace) -> Fields:
        targets = {"targets": who(args.targets)} if "targets" in args else {}
        return {"do": args.command} | {name: getattr(args, name) for name in self.plain} | targets | self.fields(args)


def request_for(args: argparse.Namespace, **fields: object) -> FightRequest:
    """A fight keeps house rules themselves, and not the name of their file."""
    rules = args.rules
    if rules is not None and rules.lower() not in RULESETS:
        options.rules_from(args)  # Refuses what is neither a name nor a file of house rules.
        rules = read_toml(rules)
    return read_fight_request({"fight": args.fight, "rules": rules, "bestiary": args.bestiary} | fields)


def look(args: argparse.Namespace, **fields: object) -> View:
    view = request_for(args, **fields).run()
    assert isinstance(view, View)
    return view


def add_targets(parser: argparse.ArgumentParser, how_many: str = "+") -> None:
    parser.add_argument(
        "targets", nargs=how_many, metavar="WHO", help="a name, its start (z2), a group (zombie), party, foes or all"
    )


def add_move(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("applying")
    group.add_argument("--preview", action="store_true", help="show what would happen, and save nothing")
    group.add_argument("--seed", type=int, metavar="N", help="roll the same dice every time")
    group.add_argument("--key", metavar="TEXT", help="apply it only once, however often it is run with this key")


def add_rulings(parser: argparse.ArgumentParser, title: str) -> None:
    table = parser.add_argument_group(title)
    options.add_outcome(table)
    for flag, what in (("--saved", "made the save"), ("--failed", "failed the save")):
        table.add_argument(flag, nargs="*", action="append", metavar="WHO", help=f"who {what}; alone, all the others")
    table.add_argument("--save", action="append", metavar="WHO=TOTAL", help="what one rolled on the save, in all")
    table.add_argument(
        "--reaction",
        action="append",
        metavar="[WHO=]NAME",
        help='such as uncanny dodge, or "shield #2" against the second attack on it',
    )
    table.add_argument(
        "--overrule", action="append", metavar="[WHO=]DEFENSE", help="do without this defense, this once"
    )


def rulings(args: argparse.Namespace) -> Fields:
    made, failed = (who(word for words in lists or () for word in words) for lists in (args.saved, args.failed))
    others = {saved for saved, lists in ((True, args.saved), (False, args.failed)) if [] in (lists or ())}
    totals = _totals(args.save or ())
    if len(others) > 1 or set(made) & set(failed) or totals.keys() & {*made, *failed}:
        raise HitmathError("A save cannot be both made and failed. Write it as: --saved z1 z2 --failed")
    return {name: getattr(args, name) for name in ("outcome", "d20", "rolls")} | {
        "saves": dict.fromkeys(made, True) | dict.fromkeys(failed, False) | totals,
        "saved": others.pop() if others else None,
        "reactions": _by_target(args.reaction),
        "overrule": _by_target(args.overrule),
    }


def _totals(items: Iterable[str]) -> dict[str, int]:
    totals: dict[str, int] = {}
    for whose, total in pairs(items, "=", "bram=14"):
        if not re.fullmatch("-?[0-9]{1,6}", total):
            raise HitmathError(f"A save's total is a number, and not {quote(total)}.")
        totals |= dict.fromkeys(who([whose]), int(total))
    return totals


def who(words: Iterable[str]) -> list[str]:
    """`zombie 1` needs no quotes, `zombie 1 3` is two of them, and commas may come between names."""
    names: list[str] = []
    group, numbered = "", False
    for word in words:
        parts = [word] if word.lower().endswith(" form") else word.split(",")  # "Werewolf, Human Form" is one name.
        for name in map(str.strip, parts):
            if name.isdecimal() and group:
                names[len(names) - (not numbered) :] = [f"{group} {name}"]
                numbered = True
            elif name:
                names.append(name)
                group = name.rstrip("0123456789")
                numbered = group != name
    return names


def pairs(items: Iterable[str], mark: str, example: str) -> list[tuple[str, str]]:
    """Each `NAME=VALUE`."""
    found = [item.partition(mark) for item in items]
    for name, between, value in found:
        if not (name.strip() and between and value.strip()):
            raise HitmathError(f"Cannot read {quote(name + between + value)}. Write it as {example}.")
    return [(name.strip(), value.strip()) for name, _, value in found]


def _by_target(items: list[str] | None) -> dict[str, list[str]]:
    found: dict[str, list[str]] = {}
    for name, _, value in (item.rpartition("=") for item in items or ()):
        own = found.setdefault(name.strip() or ALL, [])
        if value.strip().lower() != "none":
            own.append(value.strip())
    shared = found.get(ALL, [])
    return {name: own if name == ALL else shared + own for name, own in found.items()}
