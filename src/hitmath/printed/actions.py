"""Actions as stat blocks print them."""

from hitmath.model.words import STANDARD, Vocabulary
from hitmath.printed import actions_5e
from hitmath.printed.wording import plain_lines


def translate_action(text: str, words: Vocabulary = STANDARD) -> str | None:
    """The action as a turn in hitmath's notation, or None if the text does not look like a printed action."""
    if 'assumed "' in text or 'unread "' in text:
        return None
    return actions_5e.translate(" ".join(plain_lines(text)), words)
