"""Printed actions and attack lines, and the notation that each one means."""

import pytest
from msgspec.structs import replace

from hitmath.errors import HitmathError, NotationError
from hitmath.model.attack import Turn

HIT = "Melee Weapon Attack: +5 to hit, reach 5 ft., one target. Hit: 7 (1d8 + 3) slashing damage"
SWING = "+5 to hit, melee, weapon, 1d8+3 slashing"
CONE = "The newt spits a 15-foot cone. Each creature in it must make a DC 12 Dexterity saving throw"
VENOM = "DC 11 Constitution saving throw"
LOWERED = "hit point maximum is reduced by an amount equal to the"
EACH_TURN = "at the start of each of its turns"

FIFTH = [
    (f"{HIT}.", SWING),
    (f"***Hook (Newt Form Only).*** _{HIT.replace(', one', ',<br>one')}_.", SWING),
    (HIT.replace(" (", "\n(").replace("Hit: ", ""), SWING),
    (f"2x {HIT}, silver, advantage", f"2x {SWING}, silver, advantage"),
    *[
        (f"{HIT}, {clause}", f"{SWING}, {clause}")
        for clause in ("-5/+10", "sneak attack 3d6", "boost 1d8 (4 uses)", "always prone (2 rounds)", "half on miss")
    ],
    (f"{HIT}. Once it has fed it sleeps", SWING),
    (f"{HIT} plus 3 (1d6) fire damage and 1 cold damage.", f"{SWING} + 1d6 fire + 1 cold"),
    (f"{HIT}. The target also takes 3 (1d6) acid damage.", f"{SWING} + 1d6 acid"),
    (f"{HIT}. This attack is magical.", f"{SWING}, magic"),
    (f"{HIT}. On a critical hit, the target takes an extra 3 (1d6) acid damage.", f"{SWING}, on crit 1d6 acid"),
    (f"{HIT}. Miss: 2 thunder damage.", f"{SWING}, on miss 2 thunder"),
    (f"{HIT}, and the target is grappled (escape DC 13).", f"{SWING}, always grappled (until you drop)"),
    (
        f"{HIT}. If the target is a creature, it must succeed on a {VENOM} or fall prone.",
        f"{SWING}, DC 11 con or prone",
    ),
    (
        f"{HIT}, and the target must make a {VENOM}, taking 7 (2d6) poison damage on a failed save, "
        "or half as much damage on a successful one.",
        f"{SWING}, DC 11 con half 2d6 poison",
    ),
    (
        f"{HIT}, and the target must succeed on a {VENOM} or take 7 (2d6) poison damage "
        "and become poisoned for 2 rounds.",
        f"{SWING}, DC 11 con 2d6 poison or poisoned (2 rounds)",
    ),
    (
        f"{HIT} plus 7 (2d6) poison damage, or half as much poison damage with a successful {VENOM}.",
        f"{SWING}, DC 11 con half 2d6 poison",
    ),
    (
        f"{HIT}. The target makes a {VENOM}, taking 7 (2d6) poison damage on a failure or half damage on a success.",
        f"{SWING}, DC 11 con half 2d6 poison",
    ),
    (
        f"{HIT}. The target also takes 7 (2d6) poison damage and feels ill; a successful {VENOM} halves the damage.",
        f"{SWING}, DC 11 con half 2d6 poison",
    ),
    (HIT.replace("Hit:", "Hit").replace("+5", "++5").replace("slashing", "slash&shy;ing"), SWING),
    (HIT.replace("one target. Hit:", "one creature that is prone."), f"{SWING}, needs prone"),
    (f"{HIT}. The target must succeed on a {VENOM} or its {LOWERED} damage taken.", f"{SWING}, DC 11 con or drain"),
    (f"{HIT}, and the target's {LOWERED} slashing damage taken.", f"{SWING}, always drain slashing"),
    (f"{HIT}. If the target is a creature, its {LOWERED} damage taken.", f"{SWING}, always drain"),
    (
        f"Wisdom Saving Throw: DC 9. Failure: 1d6 Cold damage, and its {LOWERED} damage taken. Success: Half damage.",
        "DC 9 wis half, 1d6 cold, on fail drain",
    ),
    (
        f"{HIT}, and the target is grappled. Until this grapple ends, it takes 3 (1d6) acid damage {EACH_TURN}.",
        f"{SWING}, always grappled {{ongoing 1d6 acid}} (until you drop)",
    ),
    (
        f"{HIT}. The target catches fire. Until anyone uses an action to put out the flames, "
        f"it takes 2 (1d4) fire damage {EACH_TURN}.",
        f"{SWING}, always burning {{ongoing 1d4 fire}}",
    ),
    (f"{CONE}, or it takes 7 (2d6) acid damage.", "DC 12 dex, 2d6 acid"),
    (
        f"{CONE}. The spray stains cloth. A creature takes 7 (2d6) acid damage on a failed save, or half as much on a "
        "successful one.",
        "DC 12 dex half, 2d6 acid",
    ),
    (f"{CONE} or be blinded for 2 rounds.", "DC 12 dex, on fail blinded (2 rounds)"),
    (
        "Ranged Weapon Attack: +5 to hit, range 30 ft. Hit: The target is prone.",
        "+5 to hit, ranged, weapon, always prone",
    ),
    (
        f"{CONE} or take 7 (2d6) cold damage. Its speed is reduced by half, and it must succeed at all it tries.",
        "DC 12 dex, 2d6 cold",
    ),
    ("Ranged Spell Attack: −1 to hit, range 60 ft. Hit: 99 (1d4) cold damage.", "-1 to hit, 1d4 cold, ranged, spell"),
    ("Melee Attack Roll: +4, reach 5 ft. Hit: 1 Piercing damage.", "+4 to hit, 1 piercing, melee, weapon"),
    ("Ranged Attack Roll: +4, range 90 ft. Hit: 7 (2d6) Force damage.", "+4 to hit, 2d6 force, ranged"),
    (
        f"Spit (Recharge 5–6). {CONE}, taking 7 (2d6) acid damage on a failed save, or half as much on a success.",
        "DC 12 dex half, 2d6 acid, recharge 5",
    ),
    (
        f"{CONE}. On a failure, a creature takes 7 (2d6) acid damage and 3 (1d6) fire damage and is blinded "
        "until cured. On a success, it takes half the acid and fire damage.",
        "DC 12 dex half, 2d6 acid + 1d6 fire, on fail blinded",
    ),
    (
        f"{CONE} or take 7 (2d6) acid damage and be knocked prone. The newt can then swim up to half its speed.",
        "DC 12 dex, 2d6 acid, on fail prone",
    ),
    (
        "Wisdom Saving Throw: DC 14, each creature in a 30-foot Cone. Failure: 7 (2d6) Psychic damage, "
        "and the target has the Frightened condition for 1 minute. Success: Half damage only.",
        "DC 14 wis half, 2d6 psychic, on fail frightened (1 minute)",
    ),
    (f"Those nearby take 7 (2d6) cold damage, or half damage with a successful {VENOM}.", "DC 11 con half, 2d6 cold"),
    ("Each creature in the line: 7 (2d6) cold (DC 11 Con half).", "DC 11 con half, 2d6 cold"),
]

THIRD = [
    (
        "longsword +11/+6 (1d8+4/19–20 plus 1d6 fire)",
        "; ".join(f"+{bonus} to hit, 1d8+4 slashing + 1d6 fire, weapon, crit 19" for bonus in (11, 6)),
    ),
    (
        "2 claws +9 melee (1d6+6) and sting +4 melee (1d6+3 plus poison)",
        "2x +9 to hit, 1d6+6 piercing and slashing, melee, weapon; "
        "+4 to hit, 1d6+3 piercing with injury poison, melee, weapon",
    ),
    ("Melee claw +2 (1d4-1)", "+2 to hit, 1d4-1 bludgeoning and slashing, melee, weapon"),
    (
        "Melee +2 cold iron pick +8 (1d6+2/19-20/×4)",
        "+8 to hit, 1d6+2 piercing, melee, weapon, +2 weapon, cold iron, crit 19 x4",
    ),
    (
        "Ranged +1 composite longbow (+2 Str bonus) +7 (1d8+3/x3)",
        "+7 to hit, 1d8+3 piercing, ranged, weapon, launcher +1 weapon, crit x3",
    ),
    ("Attack: Ray +6 ranged touch (3d6 electricity)", "+6 to hit, 3d6 lightning, ranged, touch"),
    ("frond +3 (1d6 plus 1d4 acid)", "+3 to hit, 1d6, on hit 1d4 acid, weapon"),
    ("sap +1 melee (1d6 nonlethal)", "+1 to hit, 1d6 bludgeoning, melee, weapon, nonlethal"),
    ("Melee swarm (2d6 plus disease)", "2d6 with disease, melee, weapon"),
]

# The text, what is read of it, the kind of note that must come with that, and words of the note.
NOTED = [
    (f"{HIT}, and the newt can push the target if it fails a {VENOM}.", SWING, "unread", "DC 11"),
    (f"{HIT}. A weak target must succeed on a {VENOM} or die.", SWING, "unread", "or die"),
    (
        f"{HIT}. The target must succeed on a {VENOM} or fall prone. If wet, it must succeed on a {VENOM} or die.",
        f"{SWING}, DC 11 con or prone",
        "unread",
        "or die",
    ),
    (f"{HIT}. If it is an elf, its {LOWERED} damage taken.", SWING, "unread", "hit point maximum"),
    (f"{HIT}, or 8 (1d10 + 3) slashing damage if used with two hands.", SWING, "assumed", "1d10+3 slashing"),
    (
        f"{HIT}, or 8 (1d10 + 3) slashing damage if used with two hands, plus 3 (1d6) fire damage.",
        f"{SWING} + 1d6 fire",
        "assumed",
        "two hands",
    ),
    (f"{HIT} plus 2 (1d4) slashing damage if the attack roll had Advantage.", SWING, "unread", "with advantage"),
    (f"{HIT} plus 3 (1d6) acid, cold, or fire damage.", f"{SWING} + 1d6 acid", "assumed", "cold or fire"),
    (f"{HIT} plus 3 (1d6) damage of the chosen type.", f"{SWING} + 1d6 untyped", "assumed", "untyped"),
    (f"{HIT} and 5 (1d10) ongoing fire damage.", SWING, "unread", "1d10 fire"),
    (f"{HIT}. The target takes 3 (1d6) acid damage at the start of each of its turns.", SWING, "unread", "1d6 acid"),
    (f"{HIT}. If the target is prone, it takes an extra 3 (1d6) acid damage.", SWING, "unread", "1d6 acid"),
    (f"{HIT}. If the target is wet, it must succeed on a {VENOM} or take 2d6 cold damage.", SWING, "unread", "2d6"),
    (f"{HIT}. Each creature within 5 feet of the target takes 3 (1d6) fire damage.", SWING, "unread", "1d6 fire"),
    (f"{HIT}, and each other creature nearby takes 3 (1d6) fire damage.", SWING, "unread", "1d6 fire"),
    (f"{HIT}, and the newt takes 3 (1d6) fire damage.", SWING, "unread", "1d6 fire"),
    (
        f"{HIT}—or 1 slashing damage if it is Bloodied—plus 3 (1d6) acid damage.".upper(),
        f"{SWING} + 1d6 acid",
        "assumed",
        "1 slashing",
    ),
    (f"{HIT} plus 3 (1d6) acid or cold or fire damage.", f"{SWING} + 1d6 acid", "assumed", "cold or fire"),
    (
        f"{HIT} and it leaps to a second creature. That creature must make a {VENOM} or take 3 (1d6) fire damage.",
        SWING,
        "unread",
        "1d6 fire",
    ),
    (f"{HIT}, and the newt regains 3 (1d6) hit points.", SWING, "assumed", "1d6"),
    (
        f"{HIT}. If the target is a Large or smaller creature, it has the Prone condition.",
        f"{SWING}, always prone",
        "assumed",
        "Large or smaller",
    ),
    (
        f"{HIT}. If the target is a Large or smaller creature and the newt moved 20+ feet straight toward it, "
        "the target takes an extra 3 (1d6) piercing damage and has the Prone condition.",
        SWING,
        "unread",
        "after a charge",
    ),
    (f"{HIT}—or 2d8 slashing damage if it is wet—plus 3 (1d6) acid damage.", f"{SWING} + 1d6 acid", "assumed", "2d8"),
    (
        f"{HIT}. If the target is asleep, it is subjected to the following effect. "
        "Wisdom Saving Throw: DC 12. Failure: 7 (2d6) Psychic damage.",
        SWING,
        "unread",
        "2d6 psychic",
    ),
    (f"{HIT} plus 3 (1d6) frie damage.", SWING, "unread", "1d6"),
    (f"{HIT} plus 4 frie damage.", SWING, "unread", "4"),
    (f"{HIT}. {HIT}.", SWING, "unread", "more than one attack"),
    (f"{HIT}. This damage ignores resistance.", SWING, "unread", "resistance"),
    (
        f"{CONE}. On a failure, it takes 14 (4d6) acid damage. On a success, it takes 3 (1d6) acid damage.",
        "DC 12 dex, 4d6 acid",
        "unread",
        "1d6 acid",
    ),
    ("Each creature within 5 feet of the newt takes 3 (1d6) fire damage.", "1d6 fire, hazard", "assumed", "no save"),
    ("slam +5 melee (1d6) or rock +2 ranged (2d6)", "+5 to hit, 1d6 bludgeoning, melee, weapon", "assumed", "rock"),
    ("slam +5 (1d6 plus 1d4 Con drain)", "+5 to hit, 1d6 bludgeoning, weapon", "assumed", "1d4 con drain"),
    ("slam +5 (1d6 plus 1d4 hellfire)", "+5 to hit, 1d6 bludgeoning, weapon", "unread", "1d4 hellfire"),
]

REFUSED = [
    (f"The newt makes one tail attack. One that is hit must succeed on a {VENOM} or fall prone.", "no damage"),
    ("Ranged Weapon Attack: +5 to hit, range 30 ft. Hit: The target is sticky.", "no damage"),
    ("Ranged Weapon Attack: +5 to hit, range 30 ft. Hit: ? damage. The target is prone.", "no damage"),
    (f"{CONE} or be poisoned. While poisoned, it takes 3 (1d6) poison damage each round.", "later"),
    ("Roll a d4 on this table. 1: Rash. The target takes 3 (1d6) acid damage. 2: Nothing.", "under a condition"),
    ("Each creature makes a Dexterity saving throw, taking 7 (2d6) fire damage on a failed save.", "no DC"),
    ("Melee Weapon Attack: your spell attack modifier to hit. Hit: 1d8 fire damage.", "bonus"),
    ("Melee Weapon Attack: +5 to hit. Hit: 7 (1d8 + PB) fire damage.", "no damage"),
    ("Incorporeal touch +3 melee (1d4 Wis)", "no hit point damage"),
]


@pytest.mark.parametrize(("printed", "meant"), FIFTH + THIRD)
def test_an_action_means_its_notation(printed: str, meant: str) -> None:
    assert str(Turn.parse(printed)) == str(Turn.parse(meant))


@pytest.mark.parametrize(("printed", "meant", "kind", "words"), NOTED)
def test_what_is_not_used_is_noted(printed: str, meant: str, kind: str, words: str) -> None:
    (attack,) = Turn.parse(printed).attacks
    assert str(replace(attack, **{kind: ()})) == str(Turn.parse(meant))
    assert words in " ".join(getattr(attack, kind))


@pytest.mark.parametrize(("printed", "cause"), REFUSED)
def test_a_refusal_names_its_cause(printed: str, cause: str) -> None:
    with pytest.raises(HitmathError, match=cause):
        Turn.parse(printed)


@pytest.mark.parametrize(
    "text",
    [
        "8 fier",
        "+7 to hit, 2d6 slahsing",
        "DC 15 dex saving throw, 8d6 fire",
        "1d8 slashing, magik",
        "advantage +5 (1d6",
        '8 fier, assumed "It takes 2d6 fire damage on a failed saving throw."',
    ],
)
def test_mistyped_notation_keeps_its_own_error(text: str) -> None:
    with pytest.raises(NotationError) as raised:
        Turn.parse(text)
    assert raised.value.text == text
