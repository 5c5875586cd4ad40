"""The fight commands that go in the log."""

import argparse
import re

import msgspec

from hitmath.cli import fight_flags as flags
from hitmath.cli import options
from hitmath.cli.fight_add import add_combatant_flags, combatant_fields
from hitmath.cli.fight_flags import Command, Fields, Parser
from hitmath.errors import HitmathError, quote
from hitmath.fights import names


class Add(Command):
    """Add monsters or a character, and start a fight if there is none.

    examples:
      hitmath fight add 3 zombie
      hitmath fight add mage 2 ogre 4 goblin
      hitmath fight add fighter 5 wizard 5, 2 ogre
      hitmath fight add troll --as Grendel --hp 100
      hitmath fight add my-boss.md
      hitmath fight add Mira --character --hp 22 --ac 12 --save con=2,dex=2 --initiative +2
      hitmath fight add Grog --character --hp 45 --ac 14 --action "Axe: +7 to hit, 1d12+4 slashing, melee"
      hitmath fight add 2 Thug --monster --hp 12 --defenses "DR 5/magic" --rules 3.5
    """

    def arguments(self, parser: Parser) -> None:
        add_combatant_flags(parser)

    def fields(self, args: argparse.Namespace) -> Fields:
        return combatant_fields(args)


class Hit(Command):
    """Make an attack or a whole turn, on each target.

    examples:
      hitmath fight hit bite mira
      hitmath fight hit fireball foes --rolls "27 fire"
      hitmath fight hit "bram: greatsword, rolled 17 to hit" troll
      hitmath fight hit "8 fire" troll
      hitmath fight hit "troll: bite" mira
      hitmath fight hit "troll: multiattack" mira grog grog --split
      hitmath fight hit "troll: multiattack #2" mira
      hitmath fight hit "fireball, DC 15, level 4" zombie
      hitmath fight hit "2d6+4 slashing" z2 --crit --rolls 3,5,1,6
      hitmath fight hit "DC 15 dex half, 8d6 fire, spell" zombie troll --saved z1 z3 --failed
      hitmath fight hit "12 slashing" werewolf --overrule immunity --preview

    A save that is not stated is rolled. "--saved z1 z3 --failed" says that those two made it and the others did not.
    Saves that fall between the attacks of a turn are rolled too. To roll those yourself, make one attack at a time.
    """

    plain = ("attack", "by", "dialect", "split", "force")
    leads = "attack"

    def arguments(self, parser: Parser) -> None:
        parser.add_argument("attack", help='such as "2d6+4 slashing, magic", or a combatant\'s own: "troll: bite"')
        flags.add_targets(parser, "*")
        parser.add_argument("--by", metavar="WHO", help="the attacker, whose conditions and effects count")
        parser.add_argument(
            "--split", action="store_true", help="one attack for each target in order; the last takes the rest"
        )
        parser.add_argument(
            "--force",
            action="store_true",
            help="make it though it is spent, or its owner cannot act or aim there",
        )
        options.add_dialect(parser)
        flags.add_rulings(parser, "what happened at the table (the rest is rolled)")

    def fields(self, args: argparse.Namespace) -> Fields:
        return flags.rulings(args)


class Amend(Command):
    """Change an earlier hit, with the same dice.

    examples:
      hitmath fight amend --saved troll
      hitmath fight amend 7 --failed z2
      hitmath fight amend --overrule "troll=regeneration"
      hitmath fight amend --reaction none

    Every later action is worked out again too, and each that comes out differently is listed.
    """

    plain = ("entry",)

    def arguments(self, parser: Parser) -> None:
        parser.add_argument("entry", nargs="?", type=int, metavar="N", help="its number in the log (default: the last)")
        flags.add_rulings(parser, "what really happened")

    def fields(self, args: argparse.Namespace) -> Fields:
        return flags.rulings(args)


class Answer(Command):
    """Answer a prompt: roll it, or say how it went.

    examples:
      hitmath fight answer mira
      hitmath fight answer mira 17
      hitmath fight answer mira yes
      hitmath fight answer z2 --d20 14
      hitmath fight answer all
    """

    plain = ("face", "total")

    def arguments(self, parser: Parser) -> None:
        parser.add_argument("words", nargs="*", metavar="WHO", help="a name, an id or all; then a total, yes or no")
        parser.add_argument("--d20", "--d100", dest="face", type=int, metavar="FACE", help="what the die showed")
        parser.add_argument("--total", type=int, metavar="N", help="the roll with its bonuses")

    def fields(self, args: argparse.Namespace) -> Fields:
        words = list(args.words)
        choice = words.pop().lower() if words and words[-1].lower() in ("roll", "yes", "no") else None
        total = {"total": int(words.pop())} if args.total is None and _ends_in_a_total(words, args) else {}
        return {"prompt": " ".join(words) or None, "choice": choice} | total


def _ends_in_a_total(words: list[str], args: argparse.Namespace) -> bool:
    """`mira 19` does. After a group's name, as in `zombie 2`, a number picks one of it."""
    if not words or not re.fullmatch(r"-?[0-9]{1,6}", words[-1]):
        return False
    before = " ".join(words[:-1])
    if names.split(before)[1]:
        return True
    return not any(names.split(one.name)[1] for one in names.candidates(flags.look(args).combatants, before))


class Next(Command):
    """Start the next turn, or the first.

    examples:
      hitmath fight next
      hitmath fight next troll

    With a name, it goes through the turns up to that combatant's. Missing initiatives are rolled.
    """

    def arguments(self, parser: Parser) -> None:
        parser.add_argument("to", nargs="*", metavar="WHO", help="whose turn to go on to")

    def fields(self, args: argparse.Namespace) -> Fields:
        return {"to": " ".join(args.to) or None}


class Initiative(Command):
    """Set initiatives, and roll the others.

    examples:
      hitmath fight initiative mira=17 grog=9
      hitmath fight initiative --restart
    """

    plain = ("restart",)

    def arguments(self, parser: Parser) -> None:
        parser.add_argument("totals", nargs="*", metavar="WHO=N", help="a total that was rolled at the table")
        parser.add_argument("--restart", action="store_true", help="forget the old order, for a new encounter")

    def fields(self, args: argparse.Namespace) -> Fields:
        totals = flags.pairs(args.totals, "=", "mira=17")
        for name, total in totals:
            if not re.fullmatch(r"[+-]?[0-9]{1,6}", total) or dict(totals)[name] != total:
                raise HitmathError(f"Give {quote(name)} one whole number, as in mira=17.")
        return {"totals": {name: int(total) for name, total in totals}}


class Heal(Command):
    """Restore hit points.

    examples:
      hitmath fight heal 7 mira
      hitmath fight heal 2d4+2 mira grog --rolls 3,1
    """

    plain = ("amount", "rolls")
    leads = "amount"

    def arguments(self, parser: Parser) -> None:
        parser.add_argument("amount", help="a number, or dice such as 2d4+2")
        flags.add_targets(parser)
        parser.add_argument("--rolls", type=options.faces, metavar="3,5", help="the dice, as rolled at the table")


class Temp(Heal):
    """Grant temporary hit points, which never add up.

    examples:
      hitmath fight temp 1d4+4 mira
    """


class State(Command):
    """Switch a state, a condition or any effect on or off.

    examples:
      hitmath fight state raging grog
      hitmath fight state concentrating mira --off
      hitmath fight state paralyzed z1 z2
      hitmath fight state "poisoned (3 rounds)" mira
      hitmath fight state "restrained (DC 13 str ends)" troll
      hitmath fight state "bless {+1d4 to hit; +1d4 to saves} (concentration)" mira grog --by mira
      hitmath fight state stable mira
    """

    plain = ("by",)
    leads = "state"

    def arguments(self, parser: Parser) -> None:
        parser.add_argument("state", help="concentrating, raging, stable, dead, a condition, a situation or an effect")
        flags.add_targets(parser)
        parser.add_argument("--off", action="store_true", help="switch it off")
        parser.add_argument(
            "--by", metavar="WHO", help="who times it, or concentrates on it (default: whose turn it is)"
        )

    def fields(self, args: argparse.Namespace) -> Fields:
        return {"off" if args.off else "on": options.split_states(args.state)}


class Defend(Command):
    """Add defenses for a while, as a spell does.

    examples:
      hitmath fight defend "resistance (fire)" grog --name "Protection from Energy" --concentration mira
      hitmath fight defend "resistance (weapons)" mira --rounds 1
    """

    plain = ("defenses", "name", "rounds", "concentration")
    leads = "defenses"

    def arguments(self, parser: Parser) -> None:
        parser.add_argument("defenses", help='such as "resistance (fire)"')
        flags.add_targets(parser)
        parser.add_argument("--name", help="the spell's name")
        parser.add_argument("--rounds", type=int, metavar="N", help="it ends as this turn comes round for the Nth time")
        parser.add_argument("--concentration", metavar="WHO", help="it lasts while this caster concentrates")


class Dispel(Command):
    """End lasting effects early.

    examples:
      hitmath fight dispel grog
      hitmath fight dispel grog --name protection
    """

    plain = ("name",)

    def arguments(self, parser: Parser) -> None:
        flags.add_targets(parser)
        parser.add_argument("--name", help="which one (default: all)")


class Set(Command):
    """Correct a combatant's numbers outright.

    examples:
      hitmath fight set troll --hp 40
      hitmath fight set mira --max-hp 18 --ac 17
    """

    def arguments(self, parser: Parser) -> None:
        flags.add_targets(parser)
        options.add_numbers(parser)
        parser.add_argument("--save", action="append", metavar="dex=2", help="a save bonus")
        parser.add_argument("--defenses", action="append", metavar="TEXT", help="more defenses, for good")
        parser.set_defaults(state=None)

    def fields(self, args: argparse.Namespace) -> Fields:
        return {"to": msgspec.to_builtins(options.target_changes(args))}


class Rest(Command):
    """Take a rest, which brings back spent uses.

    examples:
      hitmath fight rest short
      hitmath fight rest long mira grog
    """

    plain = ("length",)

    def arguments(self, parser: Parser) -> None:
        parser.add_argument("length", choices=("short", "long"))
        flags.add_targets(parser, "*")


class Remove(Command):
    """Take combatants out of the fight.

    examples:
      hitmath fight remove zombie
    """

    def arguments(self, parser: Parser) -> None:
        flags.add_targets(parser)


COMMANDS = (Add, Hit, Amend, Answer, Next, Initiative, Heal, Temp, State, Defend, Dispel, Set, Rest, Remove)
