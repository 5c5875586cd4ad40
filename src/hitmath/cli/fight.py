"""Run a saved fight. With no command, show it.

examples:
  hitmath fight add 3 zombie
  hitmath fight add Mira --character --hp 22 --ac 12 --save con=2
  hitmath fight hit "DC 15 dex half, 8d6 fire, spell" zombie --saved z1 --failed
  hitmath fight next
  hitmath fight undo

Name a combatant by the start of its name (z2, tro), by its group (zombie), or as all. Each command has its own --help.
"""

import argparse
from inspect import cleandoc

from hitmath.api.inputs import read_toml
from hitmath.cli import fight_print, options
from hitmath.cli.fight_actions import COMMANDS
from hitmath.errors import HitmathError
from hitmath.fights.answers import View
from hitmath.fights.errors import UnansweredError
from hitmath.fights.request import read_fight_request
from hitmath.rules.rulesets import RULESETS


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.set_defaults(command="show", rules=None, bestiary=None, preview=False, key=None, seed=None)
    _add_shared(parser, None)
    commands = parser.add_subparsers(title="commands", metavar="COMMAND")
    for name, command in COMMANDS.items():
        summary, _, examples = cleandoc(command.__doc__ or "").partition("\n")
        own = commands.add_parser(
            name,
            help=summary[0].lower() + summary[1:].rstrip("."),
            description=summary,
            epilog=examples.strip("\n"),
            formatter_class=argparse.RawDescriptionHelpFormatter,
        )
        own.set_defaults(command=name)
        command.add_arguments(own)
        _add_shared(own, argparse.SUPPRESS)


def _add_shared(parser: argparse.ArgumentParser, default: str | None) -> None:
    """These may come before the command or after it."""
    parser.add_argument("--fight", default=default, metavar="NAME", help="act on this fight, not the current one")
    parser.add_argument("--json", default=default, action="store_true", help="print the answer as JSON")


def run(args: argparse.Namespace) -> None:
    action = COMMANDS[args.command].action(args) | ({} if args.seed is None else {"seed": args.seed})
    fields = {name: getattr(args, name) for name in ("fight", "bestiary", "preview", "key")}
    try:
        answer = read_fight_request(fields | {"action": action, "rules": _rules(args)}).run()
    except UnansweredError as error:
        looked = read_fight_request({"fight": args.fight}).run()
        assert isinstance(looked, View)
        raise _Advice(error.message, fight_print.prompts(looked, args.fight, color=False)) from None
    if args.json or not isinstance(answer, View):
        options.print_json(answer)
    else:
        print("\n".join(fight_print.report(answer, args, options.wants_color())))


def _rules(args: argparse.Namespace) -> object:
    """The fight keeps house rules themselves, and not the name of their file."""
    if args.rules is None or args.rules.lower() in RULESETS:
        return args.rules
    options.rules_from(args)  # Refuses what is neither a name nor a file of house rules.
    return read_toml(args.rules)


class _Advice(HitmathError):
    """A refusal, followed by the commands that would get past it."""

    def __init__(self, message: str, lines: list[str]) -> None:
        super().__init__(message)
        self.lines = lines

    def __str__(self) -> str:
        return "\n".join([self.message.partition(". ")[0].rstrip(".") + ".", *self.lines])
