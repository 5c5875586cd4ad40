"""Defense lines as stat blocks print them."""

from hitmath.model.words import STANDARD, Vocabulary
from hitmath.printed import lines_5e
from hitmath.printed.wording import plain_lines


def translate_lines(text: str, words: Vocabulary = STANDARD) -> list[str] | None:
    """Defense statements in hitmath's notation, or None if the text does not start like a printed line."""
    text = "\n".join(plain_lines(text))
    if not lines_5e.HEADING.match(text):
        return None
    return list(dict.fromkeys(map(str, lines_5e.read(text, words))))
