"""Save a party, to use by name. With no command, list them.

examples:
  hitmath party new tuesday Bram=fighter Cora=cleric rogue wizard --level 5
  hitmath party new friday mira Ash=paladin 6 2 wolf
  hitmath party show tuesday
  hitmath party remove tuesday
  hitmath fight new crypt --party tuesday

A member is a class and its level, a saved character, a character's file, or any creature. NAME=class saves a character
of that name. Put a comma between two creatures whose names have several words. A party replaces one of the same name.
"""

import argparse
import os
import re
from collections.abc import Iterator

from hitmath.api import characters
from hitmath.cli import options
from hitmath.cli.members import members_in
from hitmath.content import imports, parties
from hitmath.content.names import choices
from hitmath.content.shelf import IMPORTED, open_shelf
from hitmath.errors import HitmathError, printable, quote
from hitmath.model.character import Character
from hitmath.model.party import Party
from hitmath.rules.editions import Ruleset
from hitmath.text.readers import entries_in


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("command", nargs="?", default="list", metavar="new|show|list|remove")
    parser.add_argument("name", nargs="?", metavar="PARTY")
    parser.add_argument("members", nargs="*", metavar="MEMBER")
    parser.add_argument("--level", type=int, metavar="N", help="of each class that has none of its own")
    options.add_rules(parser)
    options.add_json(parser)


def run(args: argparse.Namespace) -> None:
    rules, command, name = options.rules_from(args), args.command, args.name
    if command not in ("new", "show", "list", "remove"):
        if name is not None:
            raise HitmathError(f"Unknown command {quote(command)}. To save a party, start with: hitmath party new")
        command, name = "show", command
    if (name is None) != (command == "list") or (command != "new" and (args.members or args.level is not None)):
        raise HitmathError("Write party new PARTY MEMBER..., party show PARTY, party remove PARTY or party list.")
    if command == "remove":
        gone = imports.remove([parties.find(name).name])
        options.print_json({"removed": gone}) if args.json else print(f"Removed {gone[0]}. Its characters are kept.")
        return
    replaced = _save(args, rules) if command == "new" else []
    views = characters.party_views(name, rules, args.bestiary)
    if args.json:
        options.print_json(characters.PartiesAnswer(views))
    elif command == "list":
        lines = [printable(f"{view.name}: {', '.join(view.members)}") for view in views]
        print("\n".join(lines) or "No party is saved. Make one: hitmath party new tuesday fighter cleric --level 3")
    else:
        print(*map(printable, _table(views[0])), sep="\n")
        if replaced:
            print(f"Replaced the earlier {choices(replaced, 'and')}.")
        if others := [party for party in characters.parties_with(replaced) if party != views[0].name]:
            print(f"That also changes the party {choices(others, 'and')}.")


def _save(args: argparse.Namespace, rules: Ruleset) -> list[str]:
    known = characters.finder_for(rules, args.bestiary)
    members: list[str | Character] = []
    words: list[str] = []
    for given in [*args.members, ""]:
        if given and not (os.path.isfile(given) and "." in given) and not options.FILE_NAME.fullmatch(given):
            words += re.sub(r" *= *", "=", given).replace(",", " , ").split() + ([","] if " " in given else [])
            continue
        members += members_in(words, args.level, known)
        words = []
        for entry in entries_in(given, rules.words, iter, None, known) if given else ():
            if not isinstance(entry, Character):
                raise HitmathError(f"{given} holds more than characters. Import it, and then use names.")
            members.append(entry)
    return characters.keep([Party(name=args.name, members=tuple(members))], rules, args.bestiary)[1]


def _table(view: characters.PartyView) -> Iterator[str]:
    if view.error:
        raise HitmathError(view.error)
    sheets = open_shelf(IMPORTED).characters
    kinds = [sheets[one.name].classes if one.name in sheets else "" for one in view.creatures]
    wide, also = max(len(one.name) for one in view.creatures), max(map(len, kinds))
    yield view.name
    for one, kind in zip(view.creatures, kinds, strict=True):
        yield f"  {one.name:{wide}}  {kind:{also}}  AC {one.ac or '?':>2}  HP {one.max_hp or '?':>3}"
