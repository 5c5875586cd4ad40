"""Reads creatures from the stat blocks and files that people already have.

Each format has a module whose `read(text)` returns `Block`s, and `build` makes a `Creature` of each.
"""

import os
import re
from collections.abc import Callable, Iterable, Sequence
from importlib import import_module
from typing import TYPE_CHECKING, Protocol, TypeAlias

from hitmath import limits
from hitmath.errors import HitmathError, LimitError, printable, quote
from hitmath.model.character import Character
from hitmath.model.creature import Creature, Skipped
from hitmath.model.party import Exported, Party
from hitmath.model.words import STANDARD, Vocabulary
from hitmath.text.readers.spellbook import Spellbook
from hitmath.text.readers.yaml_shape import is_yaml, without_front_matter

if TYPE_CHECKING:
    from hitmath.text.readers.block import Block

Track: TypeAlias = Callable[[Sequence["Block"]], Iterable["Block"]]
Skip: TypeAlias = Callable[[Skipped], object]
Importable: TypeAlias = Creature | Character | Party


class Known(Spellbook, Protocol):
    """What only the layer above can do, since it has the bestiaries, the classes and the spells."""

    def __call__(self, name: str) -> Creature | None:
        """Find a creature that another builds on."""

    def checked(self, sheet: Character | Exported, words: Vocabulary) -> Character:
        """A sheet that a creature can be made of, or an error."""

    def make(self, sheet: Character) -> Creature: ...


# Each reader, and a pattern that any text of its format matches. The first to find a creature has the text.
FORMATS = {
    "json_files": r'\A\s*+(?:```json\s*+)?(?:\{\s*+["}]|\[\s*+[\[{\]"])',
    "xml_files": r"\A\s*+<(?:\?xml|!DOCTYPE (?!html)|(?:compendium|monsters?|campaign|module)[\s>])",
    "toml_files": r"\A(?:[ \t]*+(?:#.*+|```toml|[\w-]++ *+=.*+)?\n){0,99}?[ \t]*+(?:class|party|members|name) *+=",
    "text_3e": r"\bfort\W{1,6}\d{1,3}.{0,60}\bref\W{1,6}\d",
    "yaml_files": r"^[ >]{0,9}(?:```+|~~~+) ?statblock|^[ -]{0,9}(?-i:ac|hp|armor_class|hit_points|statblock|extends):",
    "sheets": r"\A(?:.*+\n){0,30}?(?=.*?(?:name|creature|monster))(?=.*?[,;\t|]).*?(?:ac\b|hp\b|armou?r.?c|hit.?p)",
    "text_5e": r"(?:^|>)[^\w\n\"(>]{0,40}+_{0,3}(?:armou?r\s{1,9}class|ac)(?![a-z])"
    r"|armou?r ?cla\w{1,3}\W{0,9}\d|ac \d\d? ?initiative",
}
_PROSE = ("text_3e", "sheets", "text_5e")
"""These take turns at a text. A file in any other format never reaches them, whatever its own reader finds."""
_YAML = "yaml_files"
_SHOWN = 5
_ZIP = b"PK\x03\x04"
_UNKNOWN = (
    "Found no creature. A stat block needs an Armor Class or AC line, and a Hit Points or HP line. "
    "A sheet needs creatures under a header row that has Name, and AC or HP. JSON must start with { or [."
)


def is_statblock(text: str) -> bool:
    """Whether this is a stat block or a creature file, rather than a name or defense statements."""
    text = text.lstrip("\ufeff")
    return any(_looks_like(sign, text) for sign in FORMATS.values()) or is_yaml(text)


def read_creatures(
    content: str | bytes,
    words: Vocabulary = STANDARD,
    track: Track = iter,
    skip: Skip | None = None,
    known: Known | None = None,
) -> list[Creature]:
    """Every creature in a stat block or a file's content. `track` may wrap the work in a progress bar.

    One that cannot be read is handed to `skip`. It is an error if there is no `skip`, or no other creature.
    """
    return creatures_of(read_entries(content, words, track, skip, known), known)


def creatures_of(entries: Sequence[Importable], known: Known | None) -> list[Creature]:
    if party := next((one for one in entries if isinstance(one, Party)), None):
        raise HitmathError(f"It holds the party {quote(party.name)}. Import it, and then use that name.")
    made = [known.make(one) if known and isinstance(one, Character) else one for one in entries]
    return [one for one in made if isinstance(one, Creature)]


def read_entries(
    content: str | bytes,
    words: Vocabulary = STANDARD,
    track: Track = iter,
    skip: Skip | None = None,
    known: Known | None = None,
) -> list[Importable]:
    """Like `read_creatures`, but a character stays a sheet, and there may be parties."""
    if len(content) > limits.FILE:
        raise LimitError(f"The file is too large. The limit is {limits.FILE:,} bytes.")
    try:
        blocks = _blocks(content)
    except RecursionError:
        raise LimitError("The file is nested too deeply to be a file of creatures.") from None
    if not blocks:
        raise HitmathError(_UNKNOWN if content.strip() else "The file is empty.")
    results = [_built(block, words, known, alone=len(blocks) == 1) for block in track(blocks)]
    entries = [result for result in results if not isinstance(result, Skipped)]
    skipped = [result for result in results if isinstance(result, Skipped)]
    for one in skipped:
        if not (skip and entries):
            raise HitmathError(one.message if entries or len(skipped) == 1 else _none_read(skipped))
        skip(one)
    return entries


def read_file(
    path: str | os.PathLike[str],
    words: Vocabulary = STANDARD,
    track: Track = iter,
    skip: Skip | None = None,
    known: Known | None = None,
) -> list[Creature]:
    return creatures_of(entries_in(path, words, track, skip, known), known)


def entries_in(
    path: str | os.PathLike[str], words: Vocabulary, track: Track, skip: Skip | None, known: Known | None
) -> list[Importable]:
    def skip_with_path(one: Skipped) -> None:
        if skip:
            skip(Skipped(one.name, printable(f"{path}: {one.message}")))

    try:
        with open(path, "rb") as file:
            return read_entries(file.read(limits.FILE + 1), words, track, skip and skip_with_path, known)
    except OSError as error:
        raise HitmathError(f"Cannot read {str(path)[:300]}: {error.strerror}.") from None
    except HitmathError as error:
        raise HitmathError(f"{path}: {error.message}") from None


def _built(block: "Block", words: Vocabulary, known: Known | None, alone: bool) -> Importable | Skipped:
    from hitmath.text.readers.bases import resolved
    from hitmath.text.readers.block import check_name
    from hitmath.text.readers.build import build  # Telling a stat block from a name does not need the parsers.

    try:
        check_name(block, alone)
        if block.sheet is None:
            return build(resolved(block, known, words), words, known)
        if known is None:
            raise HitmathError("It is a player character or a party, and only monsters are read here.")
        return block.sheet if isinstance(block.sheet, Party) else known.checked(block.sheet, words)
    except HitmathError as error:
        name, why = printable(block.name), error.message.removeprefix(f"{printable(block.place)}: ")
        named = not name or quote(name) in block.place or why.startswith(name)
        return Skipped(name, printable(f"{block.place}: {why}" if named else f"{block.place}, {quote(name)}: {why}"))


def _none_read(skipped: Sequence[Skipped]) -> str:
    messages = " ".join(one.message for one in skipped[:_SHOWN])
    return f"None of the {len(skipped):,} creatures can be read. {messages}"


def _blocks(content: str | bytes) -> list["Block"]:
    if isinstance(content, bytes) and content.startswith(_ZIP):
        return _read("workbooks", content)
    text = content if isinstance(content, str) else decode(content)
    text = text.replace("\r\n", "\n").replace("\r", "\n").lstrip("\ufeff")
    fitting = [reader for reader, sign in FORMATS.items() if _looks_like(sign, text)]
    structured = [reader for reader in fitting if reader not in (*_PROSE, _YAML)]
    if structured or is_yaml(text):
        if blocks := next(filter(None, (_read(reader, text) for reader in structured or [_YAML])), None):
            return blocks
        kind = (structured or [_YAML])[0].partition("_")[0].upper()
        raise HitmathError(f"The {kind} holds no creature: nothing in it has a name, and an AC or hit points.")
    body = without_front_matter(text)
    attempts = (_read(one, text if one == _YAML else body) for one in fitting if one != _YAML or body != text)
    return next(filter(None, attempts), [])


def decode(content: bytes) -> str:
    """By its byte-order mark, else as the first of these encodings that fits. Guessers garble minus signs."""
    from bs4 import UnicodeDammit

    return UnicodeDammit(content, user_encodings=["utf-8", "windows-1252"]).unicode_markup or ""


def _looks_like(sign: str, text: str) -> bool:
    return re.search(sign, text[: limits.REQUEST], re.IGNORECASE | re.MULTILINE) is not None


def _read(reader: str, content: str | bytes) -> list["Block"]:
    from hitmath.text.readers.block import check_count

    blocks: list[Block] = []
    for block in import_module(f"{__name__}.{reader}").read(content):
        blocks.append(block)
        check_count(blocks)
    return blocks
