import pytest
from devices import PHONE
from fighting import do, expect_hp, hit, press, row, saved, start, state, strike
from playwright.sync_api import expect

pytestmark = pytest.mark.browser

SHIELD = "reaction shield {+5 ac} (until its next turn)"


@pytest.fixture
def fight(server, visit):
    def fight(*actions, **sheet):
        start(server, *actions, **sheet)
        return visit(server.link)

    return fight


def aim(page, attack, *names):
    """With its targets picked first, a monster's action is previewed too."""
    for name in names:
        page.get_by_label(f"Target {name}").check()
    press(page, attack)
    page.locator("#composer").get_by_label("Outcome").select_option("hit")


def test_a_state_shows_once_with_what_ends_it(fight):
    page = fight(state("poisoned (DC 13 con ends)", "prone", "ward {+2 ac} (3 rounds)"))
    tags = ["prone", "poisoned, until it makes a DC 13 con save", "ward, for 3 more rounds"]
    expect(row(page, "Mira").locator(".tag")).to_have_text(tags)
    expect(row(page, "Mira").locator(".defenses")).to_have_text("+2 ac")
    aim(page, "Longsword", "Mira")
    expect(page.get_by_label("Overrule a defense of Mira").locator("option")).to_have_text(["Overrule", "+2 ac"])
    press(page, "Edit Mira")
    expect(page.locator("#sheet .removable")).to_have_text([tags[1], "ward {+2 ac}, for 3 more rounds"])


def test_an_effect_s_name_stays_text(fight):
    page = fight({"do": "defend", "targets": ["Mira"], "name": "<img src=x>", "defenses": "+2 ac", "rounds": 1})
    expect(row(page, "Mira").locator(".tag")).to_have_text("<img src=x>, until Grub's next turn")
    for _ in range(3):
        press(page, "Next turn")
    expect(page.locator("#turn-events p")).to_have_text("<img src=x> ends on Mira.")
    expect(page.locator("main img")).to_have_count(0)


def test_spent_uses_show_and_can_be_forced(fight):
    page = fight(hit("Grub: Spit"), hit("Grub: Spit"))
    expect(row(page, "Grub").locator(".spent")).to_have_text("used Spit ×2")
    aim(page, "Grub: Spit", "Mira")
    expect(page.locator("#composer .error")).to_contain_text("no uses left")
    page.get_by_label("Force").check()
    expect_hp(page, [40, 41, 30])


def test_a_superseded_entry_is_marked_until_the_amendment_is_undone(fight):
    page = fight(hit("DC 13 dex half, 10 fire", saved=False))
    page.get_by_label("Amend action 5: Mira saved").click()
    expect(page.locator("#log .superseded > p").first).to_have_text(
        "5 Hit on Mira: DC 13 dex half, 10 firesuperseded by 6"
    )
    press(page, "Undo")
    expect(page.locator("#log .superseded")).to_have_count(0)


def test_a_later_total_that_an_amendment_changed_is_struck_out_until_it_is_worked_out_again(fight):
    page = fight(hit("DC 13 con or ward {resistance (fire)}, 1 cold", saved=False), hit("10 fire"), hit("0 cold"))
    page.get_by_label("Amend action 5: Mira saved").click()
    expect_hp(page, [40, 39, 30])
    entry = page.locator("#log > li").filter(has_text="Hit on Mira: 10 fire")
    expect(entry.locator(".stale b")).to_have_text("5")
    entry.locator("summary").click()
    expect(entry.locator(".struck:not(.stale) b")).to_have_text("10")


def test_a_whole_multiattack_shows_each_attack_and_what_answered_it(fight):
    page = fight(state("concentrating"), defenses="retaliate 2 fire; +20 to saves")
    aim(page, "Grub: Multiattack", "Mira")
    expect_hp(page, [34, 35, 30])
    expect(row(page, "Mira").locator(".attack .taken")).to_have_text(["7", "4", "4"])
    press(page, "Apply")
    entry = page.locator("#log li").first
    expect(entry.locator(".attack .taken")).to_have_text(["7", "4", "4"])
    expect(entry.locator(".attack").first).to_contain_text("Concentration save")
    expect(entry.locator(".retaliation")).to_contain_text(["at 38 HP", "at 36 HP", "at 34 HP"])
    page.reload()
    expect_hp(page, [34, 35, 30])
    expect(entry.locator(".attack .taken")).to_have_text(["7", "4", "4"])


def test_a_multiattack_is_split_in_the_order_picked(fight):
    page = fight()
    aim(page, "Grub: Multiattack", "Tam", "Mira")
    page.get_by_label("Split the attacks").check()
    press(page, "Apply")
    expect(page.locator("#log .struck")).to_have_count(2)
    expect_hp(page, [40, 42, 23])
    expect(page.get_by_label("Split the attacks")).not_to_be_checked()


def test_next_says_what_it_did(fight):
    page = fight(state("ongoing 3 fire", "prone"))
    expect(page.locator("#turn-events")).to_be_hidden()
    press(page, "Next turn")
    expect(page.locator("#turn-events p")).to_contain_text(["3 damage (fire 3). Now at 47 HP.", "Mira stands up."])
    press(page, "Undo")
    expect(page.locator("#turn-events")).to_be_hidden()


@pytest.mark.parametrize(("face", "tags"), [("13", 0), ("12", 1)])
def test_a_player_enters_the_save_that_ends_an_effect(fight, face, tags):
    page = fight(state("poisoned (DC 13 con ends)"), {"do": "next"})
    expect(page.locator(".prompt")).to_contain_text("Next turn rolls it")
    page.locator(".prompt input").fill(face)
    page.keyboard.press("Enter")
    expect(page.locator(".prompt")).to_have_count(0)
    press(page, "Next turn")
    expect(page.locator("#clock")).to_have_text("Round 1Tam")
    expect(row(page, "Mira").locator(".tag")).to_have_count(tags)


@pytest.mark.parametrize(("choice", "hp", "tags"), [("Yes", 50, 2), ("No", 42, 0)])
def test_shield_is_offered_and_answered(fight, choice, hp, tags):
    page = fight(hit("+5 to hit, 8 slashing", d20=9), defenses=SHIELD)
    expect(page.locator(".prompt")).to_contain_text("Does Mira use Shield")
    press(page, choice)
    expect(page.locator(".prompt")).to_have_count(0)
    expect_hp(page, [40, hp, 30])
    expect(row(page, "Mira").locator(".tag")).to_have_count(tags)


def test_a_monster_s_turn_is_two_taps(server, visit):
    start(server)
    page = visit(server.link, **PHONE)
    spit = page.get_by_role("button", name="Grub: Spit")
    spit.tap()
    page.get_by_role("button", name="On Mira").tap()
    expect(spit).to_have_text("Spit1 of 2 left")
    expect(page.locator("#fight-status")).to_contain_text("Mira: 3 damage")
    assert saved(server, "hp") == [40, 47, 30]
    assert page.evaluate("document.documentElement.scrollWidth") == 320


def test_a_caster_shows_its_spells_and_slots_and_a_player_s_action_waits_for_apply(server, visit):
    do(server, {"do": "add", "creature": "wizard 7", "name": "Mira"}, {"do": "add", "creature": "troll"})
    page = visit(server.link)
    page.get_by_label("Whose actions").select_option(label="Mira")
    expect(page.locator(".pool")).to_contain_text(["slot 1 4/4", "slot 2 3/3", "slot 3 3/3", "slot 4 1/1"])
    press(page, "Mira: Fireball")
    press(page, "Mira: Fireball, level 4")
    dice = page.locator("#composer [name=rolls]")
    dice.fill("28")
    page.get_by_label("Target Troll").check()
    expect(dice).to_have_attribute("aria-invalid", "true")
    dice.fill("1 1 1 1 1 1 1 1 1")
    expect(row(page, "Troll").locator(".hp")).to_have_text("84 → 75")
    press(page, "Apply")
    expect(page.locator(".pool.spent")).to_have_text("slot 4 0/1")


def test_a_condition_takes_one_tap_to_set_with_a_duration_and_one_to_end(fight):
    page = fight()
    press(page, "Edit Mira")
    page.get_by_text("How long the next state lasts").click()
    page.get_by_label("Save ends, DC").fill("13")
    page.locator("#sheet").get_by_label("Rounds").fill("3")
    press(page, "poisoned")
    expect(page.get_by_label("Save ends, DC")).to_have_value("")
    press(page, "prone")
    press(page, "Done")
    tags = row(page, "Mira").locator(".tag")
    expect(tags).to_have_text(["prone", "poisoned, until it makes a DC 13 con save, for at most 3 more rounds"])
    for left in (1, 0):
        tags.first.click()
        expect(tags).to_have_count(left)


def test_a_typed_attack_can_be_the_actor_s_own(fight):
    page = fight(defenses="retaliate 2 fire")
    strike(page, "+5 to hit, 8 slashing, melee", "Mira")
    page.locator("#composer").get_by_label("Outcome").select_option("hit")
    expect_hp(page, [40, 42, 30])
    page.get_by_label("By Grub").check()
    expect_hp(page, [38, 42, 30])


def test_an_action_on_oneself_picks_its_maker_and_the_next_one_does_not(server, visit):
    do(server, {"do": "add", "creature": "barbarian 5", "name": "Grog", "initiative": 9}, {"do": "next"})
    page = visit(server.link)
    press(page, "Grog: Rage")
    expect(page.get_by_label("Target Grog")).to_be_checked()
    press(page, "Grog: Greataxe")
    expect(page.get_by_label("Target Grog")).not_to_be_checked()


@pytest.mark.parametrize(
    "attack",
    [
        "Grub: Multiattack #1",
        "7 piercing",
        "+30 to hit, 7 piercing",
        "Bite. Melee Weapon Attack: +30 to hit, reach 5 ft., one target. Hit: 7 piercing damage.",
    ],
)
def test_the_table_s_total_settles_the_attack_roll(fight, server, attack):
    page = fight()
    strike(page, attack, "Mira")
    total = page.get_by_label("Total to hit")
    total.fill("11")
    expect(row(page, "Mira")).to_contain_text("Attack roll of 11 against 12: fails.")
    total.fill("12")
    total.press("Enter")
    expect(page.locator("#log .struck b")).to_have_text("7")
    assert saved(server, "hp") == [40, 43, 30]
    expect(total).to_have_value("")


def test_a_total_is_offered_for_one_attack_and_gives_way_to_a_d20(fight):
    page = fight()
    total, d20 = page.get_by_label("Total to hit"), page.locator("#composer").get_by_label("d20")
    strike(page, "+5 to hit, 7 piercing", "Mira")
    total.fill("1.5")
    expect(total).to_have_attribute("aria-invalid", "true")
    d20.fill("6")
    expect(total).to_have_value("")
    total.fill("19")
    expect(d20).to_have_value("")
    strike(page, "+5 to hit, 7 piercing, advantage", "Mira")
    expect(page.locator("#composer .error")).to_contain_text("takes no total")
    for attack in ("2x +5 to hit, 7 piercing", "DC 12 dex half, 7 fire"):
        strike(page, "7 piercing", "Mira")
        expect(total).to_be_visible()
        strike(page, attack, "Mira")
        expect(total).to_be_hidden()
    expect(row(page, "Mira").locator(".hp b")).to_have_text("43")


def test_the_table_s_damage_can_be_one_total(fight, server):
    page = fight(defenses="resistance (fire)")
    strike(page, "1d12+4 fire", "Mira")
    dice = page.locator("#composer").get_by_label("Dice")
    dice.fill("12")
    expect_hp(page, [40, 42, 30])
    page.get_by_label("Total damage").fill("99")
    expect(page.locator("#composer [name=damage]")).to_have_attribute("aria-invalid", "true")
    page.locator("#composer [name=damage]").fill("12")
    expect(dice).to_have_value("")
    page.keyboard.press("Enter")
    expect(page.locator("#log .struck b")).to_have_text("6")
    assert saved(server, "hp") == [40, 44, 30]


def test_it_says_when_a_side_is_down(server, visit):
    start(server, {"do": "state", "targets": ["Tam"], "on": ["dead"]})
    page = visit(server.link, **PHONE)
    ending = page.locator("#ending p")
    strike(page, "40 fire", "Grub")
    expect_hp(page, [0, 50, 30])
    expect(ending).to_be_hidden()
    page.locator("#apply").tap()
    expect(ending).to_have_text("Every foe is dead.")
    expect(ending).to_be_in_viewport()
    do(server, {"do": "undo"})
    expect(ending).to_be_hidden()
    do(server, hit("50 fire"))
    expect(ending).to_have_text("The whole party is down. Not dead: Mira.")
    press(page, "Next fight…")
    expect(page.locator("#menu")).to_be_visible()


def test_on_a_phone_a_name_stays_whole_beside_a_save(server, visit):
    do(server, {"do": "add", "creature": "hobgoblin"})
    page = visit(server.link, **PHONE)
    strike(page, "DC 12 dex half, 7 fire", "Hobgoblin")
    expect(page.get_by_label("Hobgoblin saved")).to_be_attached()
    assert page.locator(".identity > b").bounding_box()["height"] < 30
