"""How long a printed condition lasts, and the notes on what cannot be written."""

import pytest
from test_printed_actions import HIT, SWING, VENOM

from hitmath.model.attack import Attack

AND = ", and the target is"
SAVE = f". The target must pass a {VENOM} or be"
AGAIN = "It repeats that save at the end of each of its turns to shake this off."

WRITTEN = [
    (f"{AND} blinded until the start of its next turn.", "always blinded (until its next turn)"),
    (f"{AND} blinded until the end of the target's next turn.", "always blinded (until its next turn ends)"),
    (f"{AND} blinded until the start of the Newt of Woe's next turn.", "always blinded (until your next turn)"),
    (f"{AND} blinded by mud until the end of the newts next turn.", "always blinded (until your next turn ends)"),
    (f"{AND} deafened for 8 hours.", "always deafened (8 hours)"),
    (f"{AND} blinded and deafened for 3 rounds.", "always blinded (3 rounds), always deafened (3 rounds)"),
    (f"{AND} knocked prone and stunned for 2 rounds.", "always prone, always stunned (2 rounds)"),
    (f"{AND} knocked prone for 2 rounds.", "always prone (2 rounds)"),
    (f"{AND} poisoned until the rot is cured.", "always poisoned"),
    (f"{AND} poisoned 1 min (DC 12 Con negates).", "DC 12 con or poisoned (1 minute)"),
    (f"{AND} grappled (DC 12 Str).", "always grappled (until you drop)"),
    (
        f"{AND} grappled. While grappled, it is also restrained.",
        "always grappled (until you drop), always restrained (until you drop)",
    ),
    (
        f"{AND} grappled by a root and blinded until the grapple ends.",
        "always grappled (until you drop), always blinded (until you drop)",
    ),
    (f"{SAVE} paralyzed for 1 minute. {AGAIN}", "DC 11 con or paralyzed (save ends, 1 minute)"),
    (f"{SAVE} stunned. {AGAIN}", "DC 11 con or stunned (save ends)"),
    (f"{SAVE} stunned. {AGAIN} The effect ends after 4 rounds.", "DC 11 con or stunned (save ends, 4 rounds)"),
    (
        f"{SAVE} charmed. A DC 9 Wisdom save at the end of its turn ends the charm.",
        "DC 11 con or charmed (DC 9 wis ends)",
    ),
    (
        f"{SAVE} poisoned for 1 hour. While poisoned, it is also blinded.",
        "DC 11 con or poisoned {blinded} (1 hour)",
    ),
    (
        f"{SAVE} poisoned for 1 hour. A charmed target repeats its save at the end of its turn.",
        "DC 11 con or poisoned (1 hour)",
    ),
]

NOTED = [
    (f"{AND} blinded.", "always blinded", "until someone ends it"),
    (f"{AND} blinded for 1d4 + 1 rounds.", "always blinded (3 rounds)", "average"),
    (f"{AND} blinded until the end of the newt's turn.", "always blinded (until its next turn)", "next turn starts"),
    (f"{AND} charmed for 1 minute or until the newt takes damage.", "always charmed (1 minute)", "by damage"),
    (f"{AND} charmed for 1 hour, or until it ends its turn indoors.", "always charmed (1 hour)", "other events"),
    (f"{AND} restrained by gum. Anyone can use an action to peel it off.", "always restrained", "by an action"),
    (f"{AND} grappled if it is wet.", "", "can also leave a creature grappled"),
    (
        f"{SAVE} stunned. It repeats the save at the start of each of its turns.",
        "DC 11 con or stunned (save ends)",
        "as each of its turns ends",
    ),
    (f"{SAVE} poisoned. It repeats the save each dawn.", "DC 11 con or poisoned", "a later save"),
    (
        f"{SAVE} restrained. It repeats the save at the end of its next turn. If it fails, it is petrified.",
        "DC 11 con or restrained (save ends)",
        "further failed save",
    ),
    (
        f"{SAVE} poisoned for 1 hour. One that fails by 5 or more also falls unconscious until it takes damage.",
        "DC 11 con or poisoned (1 hour)",
        "can also leave a creature unconscious",
    ),
    (
        f"{SAVE} blinded and stunned. {AGAIN}",
        "DC 11 con or blinded (save ends) and stunned (save ends)",
        "a save of its own",
    ),
]


@pytest.mark.parametrize(("wording", "clauses"), WRITTEN)
def test_a_condition_keeps_its_duration(wording, clauses):
    assert Attack.parse(HIT + wording) == Attack.parse(f"{SWING}, {clauses}")


@pytest.mark.parametrize(("wording", "clauses", "note"), NOTED)
def test_what_cannot_be_written_is_noted(wording, clauses, note):
    attack = Attack.parse(HIT + wording)
    assert attack.effects == Attack.parse(f"{SWING}, {clauses}".removesuffix(", ")).effects
    assert note in " ".join(attack.unread if note.startswith("can also leave") else attack.assumed)


def test_a_failure_may_bring_its_condition_in_the_next_sentence():
    text = "Strength Saving Throw: DC 12. Failure: 3 (1d6) Cold damage. It has the Stunned condition for 2 rounds."
    assert str(Attack.parse(text)) == "DC 12 str, 1d6 cold, on fail stunned (2 rounds)"


def test_paralysis_in_an_attack_line_says_that_it_is_only_named():
    assert "only named" in Attack.parse("bite +3 (1d6+1 plus paralysis)").assumed[0]
