"""Takes Markdown, Homebrewery and HTML markup off text, and leaves each line where it was."""

import re

from hitmath.readers.values import tidy

_STEPS = [
    (re.compile(pattern, re.MULTILINE | re.IGNORECASE), replacement)
    for pattern, replacement in (
        (r"</?(?:em|strong|b|i|u|a|span)\b[^<>\n]{0,300}>", ""),
        (r"</?[a-z][^<>\n]{0,300}>|<!--[^<>\n]{0,300}-->", " "),
        (r"!\[[^\[\]\n]{0,300}\](?:\([^()\n]{0,300}\))?(?:\{[^{}\n]{0,300}\})?|!\[\[[^\[\]\n]{0,300}\]\]", ""),
        (r"\[\[(?:[^\[\]|\n]{0,300}\|)?([^\[\]|\n]{0,300})\]\]", r"\1"),  # [[target|words]]
        (r"\[([^\[\]\n]{0,300})\]\([^()\n]{0,300}\)", r"\1"),  # [words](target)
        (r"`dice:[^`\n]{0,99}\|text\((\d+)\)`", r"\1"),  # Obsidian's dice roller
        (r"^(?: ?>){0,9} ?(?:```.*|\\(?:page|column)\w*|#{1,6}(?!#)|[-+•] )?", ""),
        (r"\{\{[\w,:#%-]{0,99}|\}\}|::|\|", " "),
        (r"\\(?=\W)|[*`]|(?<![^\W_])_++|(?<!_)_++(?![^\W_])", ""),
        (r"^[-=: ]++$", ""),
    )
]


def unmark(text: str) -> str:
    text = tidy(text)
    for pattern, replacement in _STEPS:
        text = pattern.sub(replacement, text)
    return tidy(text)


def paragraphs(html: str) -> str:
    """The text of some HTML or Markdown, with a paragraph to a line."""
    if re.search(r"[<*_\[`]", html):
        return unmark(re.sub(r"</(?:p|li|div|h\d)>|<br ?/?>", "\n", html)).strip()
    return html
