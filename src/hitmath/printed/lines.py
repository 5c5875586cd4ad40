"""Defense lines as stat blocks print them."""

from hitmath.model.words import STANDARD, Vocabulary


def translate_lines(text: str, words: Vocabulary = STANDARD) -> list[str] | None:
    """Defense statements in hitmath's notation, or None if the text does not start like a printed line."""
    return None
