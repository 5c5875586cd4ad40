"""Finds installed fonts for the letters that Matplotlib's own font lacks, which it would draw as boxes."""

from contextlib import suppress
from functools import lru_cache
from pathlib import Path

from matplotlib import font_manager, rcParams
from matplotlib.ft2font import FT2Font


def families_for(text: str) -> list[str]:
    """The usual families, and then as many more as the text needs."""
    usual = font_manager.get_font(font_manager.findfont(font_manager.FontProperties()))
    lacking = frozenset(letter for letter in text if letter.isprintable() and not usual.get_char_index(ord(letter)))
    return [*rcParams["font.family"], *_covering(lacking)]


@lru_cache(maxsize=64)
def _covering(letters: frozenset[str]) -> tuple[str, ...]:
    """It looks at the files, since Matplotlib's list of fonts leaves out any installed after its first run."""
    families = []
    for path in sorted(font_manager.findSystemFonts(), key=_plain_first) if letters else ():
        with suppress(OSError, RuntimeError):  # A broken file, or one of bitmaps such as color emoji.
            font = FT2Font(path)
            found = {letter for letter in letters if font.get_char_index(ord(letter))}
            if found and "lastresort" not in font.family_name.lower().replace(" ", ""):  # That one is all boxes.
                if all(known.fname != path for known in font_manager.fontManager.ttflist):
                    font_manager.fontManager.addfont(path)
                families.append(font.family_name)
                letters -= found
        if not letters:
            break
    return tuple(families)


def _plain_first(path: str) -> tuple[bool, bool, str]:
    name = Path(path).name.lower()
    return "sans" not in name, "regular" not in name, name
