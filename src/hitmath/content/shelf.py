"""A shelf is one file of creatures: a shipped bestiary, or the user's imports. Both have one format."""

from collections.abc import Callable, Iterable, Mapping
from copy import copy
from functools import lru_cache
from pathlib import Path
from typing import TypeVar

import msgspec
from msgspec.structs import force_setattr, replace

from hitmath.content.names import Names
from hitmath.content.version1 import from_version_1
from hitmath.errors import HitmathError
from hitmath.home import home
from hitmath.model.character import Character
from hitmath.model.creature import Creature

VERSION = 2
BESTIARIES = ("srd-5.1", "srd-5.2")
IMPORTED = "imported"

_T = TypeVar("_T")
_KEPT = 1000
_DATA = Path(__file__).with_name("data")


class _Header(msgspec.Struct):
    version: int


class _Contents(_Header, forbid_unknown_fields=True):
    creatures: dict[str, msgspec.Raw]
    """Left undecoded, so that looking one up does not pay for the rest."""
    characters: dict[str, Character] = {}
    parties: dict[str, tuple[str, ...]] = {}


class Shelf:
    def __init__(self, source: str, content: bytes | None = None) -> None:
        self.source = source
        contents = _Contents(VERSION, {}) if content is None else self._contents(content)
        self._version, self._stored, self.parties = contents.version, contents.creatures, contents.parties
        self.characters = contents.characters
        """Only their sheets are kept, so each is made anew under the rules in use."""
        self.names = Names([*self._stored, *self.characters])
        self._decoded = lru_cache(maxsize=_KEPT)(self._creature)

    def __getitem__(self, name: str) -> Creature:
        """It has dicts of its own, so that a caller who changes them changes no other."""
        creature = copy(self._decoded(name))
        force_setattr(creature, "saves", creature.saves.copy())
        force_setattr(creature, "actions", creature.actions.copy())
        return creature

    def _creature(self, name: str) -> Creature:
        creature = replace(self._decode(self._stored[name], Creature), name=name, source=self.source)
        return from_version_1(creature) if self._version == 1 else creature

    def creatures(self, is_wanted: Callable[[str], bool] = lambda name: True) -> list[Creature]:
        """Only those whose names are wanted are decoded."""
        return [self[name] for name in self._stored if is_wanted(name)]

    def _contents(self, content: bytes) -> _Contents:
        try:
            contents = self._decode(content, _Contents)
        except HitmathError:  # Another version may have another shape.
            self._check_version(self._decode(content, _Header).version)
            raise
        self._check_version(contents.version)
        return contents

    def _check_version(self, version: int) -> None:
        if version not in (1, VERSION):
            raise HitmathError(
                f"{path_of(self.source)} has format version {version}, and this hitmath reads up to version {VERSION}. "
                "Upgrade hitmath, or set HITMATH_HOME to another folder."
            )

    def _decode(self, content: bytes | msgspec.Raw, shape: type[_T]) -> _T:
        try:
            return msgspec.json.decode(content, type=shape)
        except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
            raise HitmathError(
                f"{path_of(self.source)} is damaged ({error}). Repair it, or move it away and import again."
            ) from None


def path_of(source: str) -> Path:
    return _file(home(), "creatures") if source == IMPORTED else _file(_DATA, source)


@lru_cache(maxsize=len(BESTIARIES) + 1)
def _file(folder: Path, stem: str) -> Path:
    """Every look-up asks for it, and a path is slow to build."""
    return folder / f"{stem}.json"


def open_shelf(source: str) -> Shelf:
    """The shelf as it is now. It is read again only when its file has changed."""
    path = path_of(source)
    try:
        status = path.stat()
        return _load(source, path, (status.st_ino, status.st_mtime_ns, status.st_size))
    except OSError as error:
        if source == IMPORTED and isinstance(error, FileNotFoundError):
            return _NO_IMPORTS
        raise HitmathError(f"Cannot read {path}: {error.strerror}.") from None


@lru_cache(maxsize=len(BESTIARIES) + 2)
def _load(source: str, path: Path, _stamp: tuple[int, ...]) -> Shelf:
    return Shelf(source, path.read_bytes())


def encode(creatures: Iterable[Creature], **more: Mapping[str, object]) -> bytes:
    """A shelf's file, with one creature to a line. Its key is its name, and the file is its source."""
    write = msgspec.json.encode
    rows = [write(creature.name) + b":" + write(replace(creature, name="", source="")) for creature in creatures]
    parts = {"creatures": rows}
    parts |= {part: [write(name) + b":" + write(one) for name, one in own.items()] for part, own in more.items() if own}
    written = [b'"%b":{\n%b\n}' % (part.encode(), b",\n".join(own)) for part, own in parts.items()]
    return b'{"version":%d,%b}\n' % (VERSION, b",".join(written))


_NO_IMPORTS = Shelf(IMPORTED)
