"""Run a saved fight. With no command, show it.

examples:
  hitmath fight new crypt --party tuesday
  hitmath fight add 3 zombie, troll
  hitmath fight play
  hitmath fight hit "mira: fireball" zombie --saved z1 --failed
  hitmath fight next
  hitmath fight undo

Name a combatant by the start of its name (z2, tro), by its group (zombie), or as party, foes or all.
Each command has its own --help.
"""

import argparse
import shlex
from inspect import cleandoc

from hitmath.cli import console, fight_actions, fight_print, fight_saved, options
from hitmath.cli.fight_flags import Command, look, request_for
from hitmath.cli.fight_forecast import Forecast
from hitmath.cli.fight_line import SHORT
from hitmath.cli.fight_play import Play, Session
from hitmath.errors import HitmathError, printable
from hitmath.fights.answers import View
from hitmath.fights.errors import UnansweredError
from hitmath.fights.export import Export
from hitmath.fights.names import candidates

COMMANDS = {kind.__name__.lower(): kind() for kind in (Play, *fight_actions.COMMANDS, Forecast, *fight_saved.COMMANDS)}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.set_defaults(command="show", rules=None, bestiary=None, preview=False, key=None, seed=None, playing=False)
    _add_shared(parser, None)
    commands = parser.add_subparsers(title="commands", metavar="COMMAND")
    for name, command in COMMANDS.items():
        summary, _, examples = cleandoc(command.__doc__ or "").partition("\n")
        own = commands.add_parser(
            name,
            aliases=[short for short, full in SHORT.items() if full == name],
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
    command = COMMANDS[args.command]
    try:
        if isinstance(command, Play):
            add_arguments(parser := console.Parser("fight"))
            Session(args, parser, COMMANDS, run).play()
        elif isinstance(command, Forecast):
            command.run(args)
        else:
            _act(command, args)
    except UnansweredError as error:
        lines = [] if args.playing else fight_print.prompts(look(args), args.fight, color=False)
        raise _Advice(printable(error.cause), lines) from None


def _act(command: Command, args: argparse.Namespace) -> None:
    action = command.action(args) | ({} if args.seed is None else {"seed": args.seed})
    request = request_for(args, action=action, preview=args.preview, key=args.key)
    try:
        answer = request.run()
    except HitmathError as error:
        if command.leads and not isinstance(error, UnansweredError):
            _refuse_if_swapped(args, getattr(args, command.leads))
        raise
    if isinstance(answer, Export):
        fight_print.print_export(answer)
    elif args.json or not isinstance(answer, View):
        options.print_json(answer)
    else:
        print("\n".join(fight_print.report(answer, args, options.wants_color())))


def _refuse_if_swapped(args: argparse.Namespace, first: str) -> None:
    """`heal mira 5` is an easy slip for `heal 5 mira`."""
    if not args.targets:
        return
    combatants, (*others, last) = look(args).combatants, args.targets
    if candidates(combatants, first) and not candidates(combatants, last):
        raise HitmathError(f"The targets come last: hitmath fight {shlex.join([args.command, last, first, *others])}")


class _Advice(HitmathError):
    """A refusal, followed by the commands that would get past it."""

    def __init__(self, message: str, lines: list[str]) -> None:
        super().__init__(message)
        self.lines = lines

    def __str__(self) -> str:
        return "\n".join([self.message, *self.lines])
