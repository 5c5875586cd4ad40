"""Play a fight many times over, to see who wins it and who drops first.

examples:
  hitmath forecast tuesday --vs young green dragon
  hitmath forecast fighter 5 wizard 5 --vs 2 ogre mage
  hitmath forecast 2 knight priest --vs 1-6 ogre
  hitmath forecast 2 knight priest --vs 3 ogre --rest short --vs troll
  hitmath forecast 2 knight priest --vs 4 ghoul --surprised party --tell worst

A member is [COUNT] NAME, where a name is a creature, a class and level, a saved party or a file. It may also be a JSON
object of fields. The longest known name is taken: "ogre zombie" is one creature, and "ogre, zombie" two.
A range of counts gives a table, and --rest starts the next encounter of a day.
"""

import argparse
import os
from itertools import groupby

from hitmath.api import characters
from hitmath.api.forecasts.asked import Headcount, MemberLike
from hitmath.api.forecasts.groups import counted
from hitmath.api.requests import decode
from hitmath.cli import options
from hitmath.cli.forecasting import add_manner, run_forecast
from hitmath.cli.members import members_in
from hitmath.content.catalog import Finder
from hitmath.errors import HitmathError
from hitmath.rules.editions import Ruleset


class _InOrder(argparse.Action):
    """`--vs` and `--rest` mean what they do by their order."""

    def __call__(self, parser: object, args: argparse.Namespace, value: object, flag: object = None) -> None:
        args.day = [*args.day, (self.dest, value)]


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.set_defaults(day=[], name=None)
    parser.add_argument("party", nargs="*", metavar="MEMBER", help="of the party")
    parser.add_argument("--vs", action=_InOrder, nargs="+", metavar="MEMBER", help="of the foes")
    parser.add_argument(
        "--rest", action=_InOrder, choices=("none", "short", "long"), help="the next --vs is another encounter"
    )
    parser.add_argument("--surprised", action="append", metavar="WHO", help="party, foes, or a name")
    add_manner(parser)
    options.add_rules(parser)
    options.add_json(parser)


def run(args: argparse.Namespace) -> None:
    rules = options.rules_from(args)
    foes: list[MemberLike] = []
    day: list[str | list[MemberLike]] = [foes]
    for flag, value in args.day:
        if flag == "vs":
            foes += _members(value, args, rules)
        else:
            foes = []
            day += [foes] if value == "none" else [f"{value} rest", foes]
    if not all(day):
        raise HitmathError('Name the foes with --vs, such as --vs "2 ogre". A --rest goes between two of them.')
    party = _members(args.party, args, rules)
    shared = {"rules": rules, "bestiary": args.bestiary, "surprised": args.surprised}
    run_forecast(args, party=party, foes=day[0], then=day[1:], **shared)


def _joined(texts: list[str], known: Finder) -> list[str]:
    """Names need no quotes. What has them is one member as it stands, with any count before it."""
    members: list[str] = []
    for is_whole, group in groupby(texts, lambda text: " " in text or text.startswith("{")):
        first, *rest = group
        if not is_whole:
            members += members_in(" ".join((first, *rest)).replace(",", " , ").split(), None, known)
        elif members and first[0].isalpha() and counted(f"{members[-1]} {first}")[1] == first:
            members[-1:] = [f"{members[-1]} {first}", *rest]
        else:
            members += [first, *rest]
    return members


def _members(texts: list[str], args: argparse.Namespace, rules: Ruleset) -> list[MemberLike]:
    """A file stands for every creature in it."""
    members: list[MemberLike] = []
    for text in _joined(texts, characters.finder_for(rules, args.bestiary)):
        if text.isdecimal():
            raise HitmathError(f'A number needs a name, as in "{text} ogre" or "fighter {text}".')
        counts, what = counted(text)
        if text.lstrip().startswith("{"):
            members.append(decode(os.fsencode(text)))
        elif what == "-" or options.FILE_NAME.fullmatch(what) or ("." in what and os.path.isfile(what)):
            members += [Headcount(one.name or what, one, counts) for one in options.creatures_in(what, args, rules)]
        else:
            members.append(text)
    return members
