"""The command line. Each command is a module with `add_arguments` and `run`, imported only when it is used."""

import argparse
import os
import sys
from collections.abc import Sequence
from importlib import import_module

from hitmath.cli import console
from hitmath.errors import HitmathError, suggest

COMMANDS = {
    "hit": ("hit", "resolve one hit or a whole turn, and explain it"),
    "roll": ("roll", "roll dice, and show each one"),
    "creature": ("creature", "show a creature's numbers, defenses and actions"),
    "creatures": ("creatures", "search the bestiary and your imports"),
    "sheet": ("sheet", "print a character's sheet, to edit"),
    "spell": ("spell", "show a spell, as it is played"),
    "spells": ("spells", "list spells, or rank a caster's against a target"),
    "import": ("importing", "keep your own creatures and characters, to use by name"),
    "party": ("party", "save a party, to use by name"),
    "names": ("names", "complete the name of a party, character, class or creature"),
    "odds": ("odds", "the exact odds of a turn or a round"),
    "compare": ("compare", "compare builds or defenses"),
    "forecast": ("forecast", "play a fight many times over: who wins, and who drops first"),
    "fight": ("fight", "run a saved fight: hit points, turns, undo"),
    "batch": ("batch", "answer JSON requests, one a line"),
    "serve": ("serve", "start the web page and the HTTP API"),
    "mcp": ("mcp", "offer tools to an AI game master, over MCP"),
}

_EXAMPLES = """\
examples:
  hitmath hit "mage: fireball" --vs troll
  hitmath hit "8 slashing + 2 fire" --vs "resistance 5 (weapons) and 3 (fire)"
  hitmath odds "fighter 5" --vs ogre --rounds 5
  hitmath compare fighter rogue warlock --levels 1-20
  hitmath forecast "fighter 5" "wizard 5" --vs "2 ogre"
  hitmath fight play

Each command has its own --help, with more examples.
"""


def main(argv: Sequence[str] | None = None) -> int:
    """Run a command. Bad input gives a message on standard error, and 2."""
    words = list(sys.argv[1:] if argv is None else argv)
    if "_ARGCOMPLETE" in os.environ:
        _complete(os.environ.get("COMP_LINE", "").split()[1:2])
    console.prepare()
    try:
        try:
            _run(words)
        finally:
            sys.stdout.flush()
    except HitmathError as error:
        print(f"hitmath: {error}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130
    except BrokenPipeError:  # The reader has what it wanted, as with `| head`.
        console.drop_unwritten()
    except OSError as error:
        console.drop_unwritten()
        print(f"hitmath: Cannot use {error.filename or 'the output'}: {error.strerror or error}.", file=sys.stderr)
        return 2
    return 0


def _run(words: list[str]) -> None:
    if not words or words[0] not in COMMANDS:
        _overview(words)
        return
    module = import_module(f"hitmath.cli.{COMMANDS[words[0]][0]}")
    summary, _, examples = (module.__doc__ or "").partition("\n")
    parser = _parser(f"hitmath {words[0]}", summary, examples.strip("\n"))
    module.add_arguments(parser)
    module.run(parser.parse_args(words[1:]))


def _complete(typed: list[str]) -> None:
    """Only the command that has been typed is loaded."""
    from hitmath.cli import completion

    parser = argparse.ArgumentParser("hitmath")
    commands = parser.add_subparsers()
    for name, (module, summary) in COMMANDS.items():
        own = commands.add_parser(name, help=summary)
        if name in typed:
            import_module(f"hitmath.cli.{module}").add_arguments(own)
    completion.answer(parser)


def _parser(name: str, summary: str, examples: str) -> argparse.ArgumentParser:
    return console.Parser(
        name, description=summary, epilog=examples, formatter_class=argparse.RawDescriptionHelpFormatter
    )


def _overview(words: list[str]) -> None:
    from importlib.metadata import version

    if words and words[0][:1] != "-" and words[0] != "help":
        raise HitmathError(f"Unknown command {words[0]!r}. {suggest(words[0], COMMANDS, 'See hitmath --help.')}")
    parser = _parser("hitmath", "What a hit really does, its exact odds, and who wins a d20 fight.", _EXAMPLES)
    parser.add_argument("--version", action="version", version=f"hitmath {version('hitmath')}")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND")
    for name, (_, summary) in COMMANDS.items():
        commands.add_parser(name, help=summary)
    parser.parse_args([word for word in words[:1] if word != "help"])
    parser.print_help()
