"""Actions as stat blocks print them."""

from hitmath.model.words import STANDARD, Vocabulary


def translate_action(text: str, words: Vocabulary = STANDARD) -> str | None:
    """The action as a turn in hitmath's notation, or None if the text does not look like a printed action."""
    return None
