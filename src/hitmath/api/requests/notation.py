"""Requests that help to write notation."""

from msgspec.structs import asdict

from hitmath.api.answers import Answer
from hitmath.api.edits import Edit, edit
from hitmath.api.requests.base import Request
from hitmath.errors import about
from hitmath.inputs import Target, creature_for, ruleset


class WordsRequest(Request, kw_only=True):
    """The damage types, tags and other words of the notation, under these rules."""

    op = "words"
    creature: str | Target | None = None
    """Written like a target, for its own states, reactions, actions and spells."""

    def answer(self) -> Answer:
        from hitmath.api.words import words_of

        with about("rules"):
            rules = ruleset(self.rules)
        with about("creature"):
            creature = None if self.creature is None else creature_for(self.creature, rules, self.bestiary)
            return asdict(words_of(rules, creature))


class EditRequest(Request, kw_only=True):
    """Read an attack and say what it holds. With a `change`, write it out changed."""

    op = "edit"
    attack: str
    attacker: str | Target | None = None
    dialect: str | None = None
    change: Edit | None = None

    def answer(self) -> Answer:
        rules = ruleset(self.rules)
        with about("attacker"):
            attacker = creature_for(self.attacker, rules, self.bestiary)
        return asdict(edit(self.attack, self.change, attacker, rules, self.bestiary, self.dialect))
