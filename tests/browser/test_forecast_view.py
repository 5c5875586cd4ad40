"""Forecasts, and the parties and characters that go into them."""

from pathlib import Path

import pytest
from devices import PHONE
from fighting import add, ask, do, expect_hp, press, row, saved
from playwright.sync_api import expect

pytestmark = pytest.mark.browser

HOSTILE = "<img><b>Mira"


def enlist(page, side, text):
    field = page.get_by_label(f"Add to the {side}")
    field.fill(text)
    field.press("Enter")
    expect(field).to_have_value("")


def creature(server, name):
    return ask(server, "creature", target=name)


def test_the_chances_follow_the_counts_and_the_fight_starts_with_one_tap(server, visit):
    ask(server, "import", party={"party": "Tuesday", "members": ["Grog=fighter 5"]})
    page = visit(f"{server.link}#forecast", **PHONE)
    page.get_by_role("button", name="Tuesday").tap()
    enlist(page, "foes", "rat")
    expect(page.locator("#forecast-headline .total b")).to_have_text("100%")
    expect(page.locator("#forecast-chart img")).to_be_visible()
    page.route("**/api/forecast", lambda route: route.abort())
    enlist(page, "foes", "8 ogres")
    page.get_by_label("More Ogre").tap()
    expect(page.locator("#trouble")).to_be_visible()
    expect(page.locator("#forecast-headline")).to_be_hidden()
    page.unroute("**/api/forecast")
    expect(page.locator("#forecast-fates")).to_contain_text("Ogre, each of 9")
    expect(page.locator("#forecast-headline .total b")).to_have_text("0%")
    expect(page.locator("#forecast-headline .firsts li")).to_have_text("Grog100%")
    assert page.evaluate("document.documentElement.scrollWidth") == 320
    page.reload()
    expect(page.get_by_label("How many of Ogre")).to_have_value("9")
    page.get_by_role("button", name="Start this fight").dblclick()
    expect_hp(page, [44, 1, *[59] * 9])
    assert len(ask(server, "fight")["fights"]) == 1


def test_a_mistake_is_shown_at_its_side_and_keeps_what_was_typed(server, visit):
    page = visit(f"{server.link}#forecast")
    page.get_by_label("Add to the foes").fill("2 ogrr")
    page.keyboard.press("Enter")
    expect(page.locator("#forecast-foes .error")).to_contain_text("Did you mean")
    expect(page.get_by_label("Add to the foes")).to_have_value("2 ogrr")
    expect(page.get_by_role("button", name="Start this fight")).to_be_disabled()
    enlist(page, "party", "wizard 20")
    enlist(page, "foes", "troll")
    expect(page.locator("#forecast-fates")).to_contain_text("not yet dead at the last blow")


def test_a_running_fight_shows_its_chances_and_monsters_can_change_sides(server, visit):
    do(server, *[{"do": "add", "creature": name} for name in ("fighter 1", "rat", "fire giant")])
    page = visit(server.link)
    page.get_by_text("Chances from here").click()
    expect(page.locator("#chances .total b")).to_have_text("0%")
    page.locator("#chances").get_by_role("button", name="Fire Giant").click()
    expect(page.locator("#chances .total b")).to_have_text("100%")
    do(server, {"do": "state", "targets": ["rat"], "on": ["dead"]})
    expect(page.locator("#chances")).to_contain_text("nobody among the foes")


def test_a_character_is_made_from_a_class_levels_up_and_joins_with_its_party(page, server):
    editor = page.locator("#character")
    press(page, "Parties and characters")
    press(page, "New character")
    editor.get_by_label("Name").fill(HOSTILE)
    editor.get_by_label("Class and level").fill("wizzard 3")
    expect(editor.locator(".error")).to_contain_text("wizard")
    editor.get_by_label("Class and level").fill("wizard 3")
    expect(editor.get_by_label("HP")).to_have_attribute("placeholder", "20")
    editor.get_by_label("Spells").focus()
    editor.get_by_role("button", name="Save", exact=True).click()
    page.locator("#library").get_by_role("button", name=HOSTILE, exact=True).click()
    editor.get_by_label("Class and level").fill("wizard 5")
    editor.get_by_label("AC", exact=True).fill("19")
    page.keyboard.press("Enter")
    expect(editor).to_be_hidden()
    assert "fireball" in creature(server, HOSTILE)["casting"][0]["spells"]

    press(page, "New party")
    page.locator("#party").get_by_label("Name").fill("Tuesday")
    page.get_by_label("Members").fill("Grog=fighter 5")
    page.locator("#party").get_by_role("button", name=HOSTILE).click()
    page.locator("#party").get_by_role("button", name="Save", exact=True).click()
    page.locator("#library").get_by_role("button", name="Done").click()
    press(page, "Tuesday")
    expect(row(page, HOSTILE)).to_contain_text("AC 19")
    assert saved(server, "hp") == [44, 32]
    expect(page.locator("img:not([src])")).to_have_count(0)

    do(server, {"do": "add", "creature": "rat"}, {"do": "hit", "attack": "9 force", "targets": ["Grog"]})
    page.locator("#menu-open").click()
    page.locator("#menu").get_by_role("button", name="Tuesday").click()
    expect_hp(page, [35, 32])
    assert len(ask(server, "fight")["fights"]) == 2


def test_an_imported_character_keeps_what_the_form_does_not_show(page, server, tmp_path):
    weapon = 'weapons = [{name = "Ember", base = "longsword", bonus = 1}]'
    (tmp_path / "tam.toml").write_text(f'name = "Tam"\nclass = "fighter 5"\n{weapon}\n')
    press(page, "Parties and characters")
    page.get_by_label("Import a file").set_input_files(tmp_path / "tam.toml")
    expect(page.locator("#library-news")).to_have_text("Imported Tam.")
    page.locator("#library").get_by_role("button", name="Tam", exact=True).click()
    page.get_by_label("Weapons").fill("Ember\ndagger")
    page.locator("#character").get_by_role("button", name="Save", exact=True).click()
    expect(page.locator("#character")).to_be_hidden()
    actions = creature(server, "Tam")["actions"]
    assert (actions["Ember"][:9], actions["Dagger"][:9]) == ("+8 to hit", "+7 to hit")


def test_a_saved_name_that_starts_with_a_number_is_no_count(server, visit):
    ask(server, "import", sheets=[{"name": "7 of Nine", "class": "fighter 5"}])
    page = visit(server.link)
    page.get_by_label("Creature to add").fill("7 of")
    page.locator("#add").get_by_role("option", name="7 of Nine").click()
    expect_hp(page, [44])
    press(page, "Undo")
    expect_hp(page, [])
    add(page, "7 of nine")
    assert saved(server, "name") == ["7 of Nine"]
    page.get_by_role("link", name="Forecast").click()
    enlist(page, "party", "7 of Nine")
    enlist(page, "foes", "2 rats")
    expect(page.locator("#forecast-fates tbody th")).to_have_text(["7 of Nine", "Rat, each of 2"])


def test_a_number_that_is_pasted_with_a_stat_block_is_part_of_its_name(server, visit):
    block = (Path(__file__).parents[1] / "samples/bog_hag_2014.txt").read_text().replace("Bog Hag", "9 Lives", 1)
    page = visit(server.link, permissions=["clipboard-read", "clipboard-write"])
    page.evaluate("text => navigator.clipboard.writeText(text)", block)
    field = page.get_by_label("Creature to add")
    for typed in ("", "2 "):
        field.fill(typed)
        field.press("ControlOrMeta+v")
        field.press("Enter")
        expect(field).to_have_value("")
    assert saved(server, "name") == ["9 Lives 1", "9 Lives 2", "9 Lives 3"]
