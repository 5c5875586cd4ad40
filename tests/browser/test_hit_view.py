from pathlib import Path

import pytest
from devices import PHONE
from playwright.sync_api import expect

pytestmark = pytest.mark.browser


@pytest.fixture
def page(shared_server, visit):
    page = visit(f"{shared_server.link}#hit", permissions=["clipboard-read", "clipboard-write"])
    expect(page.locator("#hit-result .ledger")).to_be_visible()
    return page


def click(page, *names):
    for name in names:
        page.get_by_role("button", name=name, exact=True).last.click()


def expect_total(page, total):
    expect(page.locator("#hit-result .total b")).to_have_text(str(total))


def ask(page, attack, target):
    page.locator("#hit-attack").fill(attack)
    page.locator("#hit-target").fill(target)


def test_a_hit_by_clicking_alone(page):
    click(page, "Clear", "+1", "+1", "+1", "slashing", "Werewolf")
    expect(page.locator("#hit-attack")).to_have_value("3 slashing")
    expect(page.locator("#hit-result .step.change")).to_contain_text("−3immunity")
    expect_total(page, 0)
    expect(page.locator("#hit-result .note")).to_contain_text("nonmagical")
    click(page, "silver", "concentrating")
    expect_total(page, 3)
    expect(page.locator("#hit-result .overcome")).to_contain_text("overcome by silver")
    expect(page.locator("#hit-result .follows")).to_have_text("Concentration check, DC 10.")
    expect(page.locator(".standing b")).to_have_text("58 → 55 HP")
    click(page, "d6", "d6", "+1", "cold", "fire", "silver", "+5 to hit")
    expect(page.locator("#hit-attack")).to_have_value("3 slashing + 2d6+1 fire, +5 to hit")
    page.locator("#hit-form").get_by_label("Roll to hit").check()
    expect(page.locator("#hit-result .ledger > p").first).to_contain_text("Attack roll [")


def test_every_example_works(page):
    for row in ("#attack-chips", "#target-chips"):
        for example in page.locator(row).get_by_role("toolbar", name="Examples").get_by_role("button").all():
            with page.expect_response("**/api/hit") as answer:
                example.click()
            assert answer.value.ok


def test_names_complete_from_the_keyboard(page):
    ask(page, "10 fire", "")
    page.keyboard.type("hell")
    expect(page.get_by_role("listbox").get_by_role("option")).to_have_count(1)
    page.keyboard.press("ArrowDown")
    page.keyboard.press("Enter")
    expect(page.locator("#hit-target")).to_have_value("Hell Hound")
    expect_total(page, 0)


def test_a_pasted_block_is_the_target(page):
    ask(page, "9 force", (Path(__file__).parents[1] / "samples" / "bog_hag_2014.txt").read_text(encoding="utf-8"))
    expect(page.locator("#target-creature b")).to_have_text("Bog Hag")
    page.locator("#hit-form").get_by_label("HP", exact=True).fill("20")
    expect(page.locator(".standing b")).to_have_text("20 → 11 HP")


def test_an_error_is_marked_beside_its_field(page):
    ask(page, '2d6 fier, unread "🐉"', "troll")
    expect(page.locator("#hit-attack ~ .error mark")).to_have_text("fier")
    ask(page, "2d6 fire", 'unread "🐉🐉"; resistance (fyre)')
    expect(page.locator("#hit-target ~ .error mark")).to_have_text("fyre")
    expect(page.locator("#hit-attack")).not_to_have_attribute("aria-invalid", "true")
    ask(page, "2d6 fire", 'unread "<i>odd</i>"')
    expect(page.locator("#hit-result .unread")).to_have_text("Not read <i>odd</i>")
    page.locator("#hit-form [name=rolls]").fill("3")
    expect(page.locator("[name=rolls] ~ .error")).to_be_visible()


def test_other_editions_and_house_rules(page):
    page.locator("#rules").select_option("3.5")
    expect(page.get_by_role("button", name="electricity")).to_be_visible()
    ask(page, "12 slashing + 7 electricity", "DR 10/magic; Resist electricity 5")
    expect_total(page, 4)

    page.locator("#rules").select_option("5e-2014")
    click(page, "House rules")
    page.get_by_label("Round halves up").select_option("yes")
    page.get_by_label("New damage types").fill("fire")
    click(page, "Use these rules")
    expect(page.locator("#house .error")).to_contain_text("already has a meaning")
    page.get_by_label("New damage types").fill("void")
    click(page, "Use these rules")
    expect(page.locator("#house")).to_be_hidden()
    page.reload()
    expect(page.get_by_role("button", name="void")).to_be_visible()
    ask(page, "7 void", "resistance (void)")
    expect_total(page, 4)


def test_one_creature_of_several_is_the_target(page):
    ask(page, "8 fire", (Path(__file__).parents[1] / "samples" / "fen.csv").read_text(encoding="utf-8"))
    expect(page.locator(".standing b")).to_have_text("82 → 74 HP")
    which = page.locator("#hit-form").get_by_label("Creature of the file")
    which.select_option("Fen Wisp")
    expect(page.locator(".standing b")).to_have_text("9 → 5 HP")
    ask(page, "8 fire", "ogre")
    expect(page.locator(".standing b")).to_have_text("59 → 51 HP")
    expect(which).to_be_hidden()


def test_the_numbers_of_the_older_rules(page):
    page.locator("#rules").select_option("pf1")
    form = page.locator("#hit-form")
    form.get_by_text("For 3.5 and pf1").click()
    ask(page, "+0 to hit, touch, 20 acid", "DR 5/magic")
    for label, number in {"AC": 30, "HP": 25, "Touch AC": 7, "Con score": 18, "Spell level": 3}.items():
        form.get_by_label(label, exact=True).fill(str(number))
    click(page, "character", "concentrating")
    expect(page.locator("#hit-result .follows")).to_have_text("Concentration check, DC 33.")
    form.get_by_label("HP", exact=True).fill("5")
    expect(page.locator(".standing b")).to_have_text("5 → -15 HP, dying")
    form.get_by_label("Roll to hit").check()
    expect(page.locator("#hit-result .ledger > p").first).to_contain_text("against 7")


def test_a_chip_does_not_spoil_a_line(page):
    for attack, name in [
        ("DC 15 dex half, 8 fire", "advantage"),
        ("8 fire", "save advantage"),
        ("hell hound: fire breath", "advantage"),
        ("+5 to hit, 8 fire, advantage", "+5 to hit"),
    ]:
        ask(page, attack, "ogre")
        click(page, name)
        expect(page.locator("#chip-note")).to_contain_text("Not changed")
        expect(page.locator("#hit-attack")).to_have_value(attack)
        expect(page.locator(".error")).to_have_count(0)


def test_advantage_goes_on_a_line_that_has_its_roll(page):
    for attack, name in [("troll: bite", "advantage"), ("DC 15 dex half, 8 fire", "save advantage")]:
        ask(page, attack, "ogre")
        for text in (f"{attack}, {name}", attack):
            click(page, name)
            expect(page.locator("#hit-attack")).to_have_value(text)


def test_a_turn_shows_each_attack_with_its_aftermath_and_the_retaliation(page):
    ask(page, "+5 to hit, 7 piercing, melee; +5 to hit, 30 cold, melee", "retaliate 3 fire; +20 to saves")
    click(page, "concentrating")
    expect(page.locator("#hit-result .total")).to_have_text("37 damage from 2 attacks")
    attacks = page.locator("#hit-result .attack")
    expect(attacks.locator(".taken")).to_have_text(["7", "30"])
    expect(attacks.first).to_contain_text("against 10: succeeds.")
    expect(attacks.last.locator(".follows")).to_have_text("Concentration check, DC 15.")
    expect(page.locator("#hit-result .retaliation")).to_have_text(["The attacker takes 3 damage (fire 3)."] * 2)


def test_a_reaction_that_is_offered_can_be_taken_and_taken_back(page):
    ask(page, "8 fire", "reaction absorb {resistance (fire)}")
    for total in (4, 8):
        click(page, "absorb")
        expect_total(page, total)


def test_the_flat_footed_ac_is_the_one_to_beat(page):
    page.locator("#rules").select_option("pf1")
    form = page.locator("#hit-form")
    form.get_by_text("For 3.5 and pf1").click()
    ask(page, "+0 to hit, 5 acid", "DR 5/magic")
    for label, number in {"AC": 30, "Flat-footed AC": 11}.items():
        form.get_by_label(label, exact=True).fill(str(number))
    click(page, "flat-footed")
    form.get_by_label("Roll to hit").check()
    expect(page.locator("#hit-result .ledger > p").first).to_contain_text("against 11")


def field(page, name):
    return page.locator(f"#hit-form [name={name}]")


def choose(page, label):
    page.locator("#hit-form").get_by_label(label, exact=True).check()


def test_typed_dice_stay_until_a_roll_is_asked_for(page):
    ask(page, "1d8+3 slashing", "ogre")
    field(page, "rolls").fill("8")
    for name in ("rolls", "attack"):
        field(page, name).press("Enter")
        expect_total(page, 11)
    click(page, "silver", "+1")
    expect_total(page, 12)
    field(page, "attack").fill("1d8+5 slashing")
    expect_total(page, 13)
    click(page, "Roll for me instead")
    expect(field(page, "rolls")).to_have_value("")


def test_the_tables_d20_settles_the_attack_roll(page):
    ask(page, "+5 to hit, 6 slashing", "ogre")
    for face, text in [("5", "0 damage, a miss"), ("6", "6 damage"), ("20", "6 damage, a critical hit")]:
        field(page, "d20").fill(face)
        expect(page.locator("#hit-result .total")).to_have_text(text)
    page.reload()
    expect(page.locator("#hit-result .total")).to_have_text("6 damage, a critical hit")
    field(page, "d20").fill("21")
    expect(page.locator("#hit-form [name=d20] ~ .error")).to_contain_text("from 1 to 20")
    choose(page, "Miss")
    expect(field(page, "d20")).to_have_value("")
    expect_total(page, 0)


def test_a_ruling_is_offered_where_it_fits_and_goes_with_its_attack(page):
    ask(page, "DC 15 dex half, 20 fire", "ogre")
    choose(page, "Saved")
    expect_total(page, 10)
    expect(page.locator("#hit-outcome")).to_be_hidden()
    field(page, "attack").fill("+5 to hit, 1d8+3 slashing")
    expect(page.locator("#hit-save")).to_be_hidden()
    choose(page, "Critical")
    field(page, "rolls").fill("8 8")
    expect_total(page, 19)
    field(page, "attack").fill("+5 to hit, 4 piercing, DC 11 con half 6 poison")
    for label in ("Hit", "Roll the save"):
        expect(page.locator("#hit-form").get_by_label(label, exact=True)).to_be_checked()
    expect(field(page, "rolls")).to_have_value("")


def test_numbers_and_conditions_go_with_their_creature(page):
    ask(page, "8 slashing", "ogre")
    field(page, "hp").fill("20")
    field(page, "ac").fill("30")
    click(page, "petrified")
    expect(page.locator(".standing b")).to_have_text("20 → 16 HP")
    field(page, "target").fill("troll")
    expect(page.locator(".standing b")).to_have_text("84 → 76 HP")
    expect(field(page, "ac")).to_have_value("")
    field(page, "target").fill("troll; resistance (slashing)")
    expect(page.locator(".standing b")).to_have_text("84 → 80 HP")


def test_a_chip_edits_the_parsed_attack(page):
    for attack, edited in {
        "8 slashing with injury poison": "9 slashing with injury poison",
        "Claw. Melee Weapon Attack: +4 to hit, one target. Hit: 5 (1d6 + 2) slashing damage.": (
            "+4 to hit, 1d6+3 slashing, melee, weapon"
        ),
        "troll: bite": "+7 to hit, 1d6+5 piercing, melee, weapon",
    }.items():
        ask(page, attack, "ogre")
        click(page, "+1")
        expect(field(page, "attack")).to_have_value(edited)
    expect(field(page, "attacker")).to_have_value("troll")


def test_on_a_phone_a_row_of_chips_stays_where_it_was_scrolled_to(shared_server, visit):
    page = visit(f"{shared_server.link}#hit", **PHONE)
    row = page.get_by_role("toolbar", name="Tags")
    chip = row.get_by_role("button", name="ghost touch")
    expect(page.locator("#hit-view")).to_have_attribute("aria-busy", "false")
    chip.tap()
    expect(chip).to_have_attribute("aria-pressed", "true")
    expect(chip).to_be_in_viewport()
    assert row.evaluate("row => row.scrollLeft") > 300
    assert page.evaluate("document.documentElement.scrollWidth") == 320


def test_an_attacker_brings_its_actions_spells_and_conditions(page):
    field(page, "target").fill("ogre")
    page.get_by_text("for its actions").click()
    field(page, "attacker").fill("wizard 5")
    click(page, "Burning Hands, level 2")
    choose(page, "Failed")
    field(page, "rolls").fill("6 6 6 1")
    expect_total(page, 19)
    field(page, "attacker").fill("troll")
    click(page, "Bite")
    page.locator("#attacker-chips").get_by_role("button", name="poisoned").click()
    choose(page, "Roll to hit")
    expect(page.locator("#hit-result .ledger > p").first).to_contain_text("poisoned")
    field(page, "attacker").fill("trol")
    expect(page.locator("#hit-attacker ~ .error")).to_contain_text("No creature is named")
    expect(page.locator(".error")).to_have_count(1)


def test_a_heal_is_shown_as_healing(page):
    ask(page, "heal 7", "ogre")
    field(page, "hp").fill("20")
    expect(page.locator("#hit-result .total")).to_have_text("7 healed")
    expect(page.locator(".standing b")).to_have_text("20 → 27 HP")


def test_a_reload_keeps_what_was_typed(page):
    block = (Path(__file__).parents[1] / "samples" / "fen.csv").read_text(encoding="utf-8")
    ask(page, "2d6 cold", block)
    page.locator("#hit-form").get_by_label("Creature of the file").select_option("Fen Wisp")
    field(page, "hp").fill("8")
    click(page, "prone")
    expect(page.locator(".standing")).to_contain_text("Fen Wisp8 →")
    expect(page.locator("#hit-view")).to_have_attribute("aria-busy", "false")
    result = page.locator("#hit-result").text_content()
    page.reload()
    expect(page.locator("#hit-result")).to_have_text(result)
    expect(field(page, "target")).to_have_value(block)
    expect(page.locator("#target-chips [aria-pressed=true]")).to_have_text("prone")


def test_the_line_for_chat_names_the_target_and_house_rules_are_in_words(page):
    click(page, "House rules")
    page.get_by_label("Round halves up").select_option("yes")
    click(page, "Use these rules")
    ask(page, "41 cold", "vrock")
    expect_total(page, 21)
    expect(page.locator("#hit-result .remark")).to_have_text("house rule: halves round up")
    expect(page.locator("#hit-result .step.change b")).to_have_text(["−20"])
    click(page, "Copy for chat")
    line = page.evaluate("navigator.clipboard.readText()")
    assert line.startswith("Vrock: 21 damage")
    assert "halves round up" in line


def test_the_first_target_gives_way_under_rules_with_no_bestiary(page):
    page.locator("#rules").select_option("pf1")
    expect(field(page, "target")).to_have_value("DR 10/magic")
    expect(page.locator("#hit-result .overcome")).to_contain_text("overcome by magic")


def test_a_step_that_changes_no_number_is_a_remark(page):
    page.locator("#hit-attack").fill("+5 to hit, 1d8 slashing, melee")
    page.locator("#hit-target").fill("ogre")
    page.locator("#target-chips").get_by_role("button", name="paralyzed").click()
    expect(page.locator("#hit-result .remark")).to_have_text("paralyzed: the hit is critical")
    expect(page.locator("#hit-result .type")).to_have_text(["slashing"])
