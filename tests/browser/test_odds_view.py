import csv
import re
from urllib.parse import unquote

import pytest
from devices import PHONE
from matplotlib.image import imread
from playwright.sync_api import expect

pytestmark = pytest.mark.browser


@pytest.fixture
def page(shared_server, visit):
    page = visit(f"{shared_server.link}#odds", permissions=["clipboard-read", "clipboard-write"])
    expect_means(page, "17.20", "21.70", "22.10")
    return page


def expect_means(page, *means):
    expect(page.locator(".build .total b")).to_have_text(means)


def set_builds(page, *attacks):
    for place, attack in enumerate(attacks):
        page.get_by_label("Attacks of the build").nth(place).fill(attack)


def expect_chart(page, names):
    expect(page.locator("#chart img")).to_have_attribute("alt", f"Chart of the damage of {names}")
    assert page.locator("#chart img").evaluate("image => image.decode().then(() => image.naturalWidth)") > 1000


def test_the_link_reproduces_the_view(page, visit):
    name = "<script>alert(1)</script> & #1"
    page.get_by_role("button", name="House rules").click()
    page.get_by_label("Round halves up").select_option("yes")
    page.get_by_role("button", name="Use these rules").click()
    for _ in range(2):
        page.get_by_label("Remove this build").last.click()
    page.get_by_role("button", name="Add a build").click()
    page.get_by_label("Attacks of the build").last.fill("7 cold\n3 force")
    page.get_by_label("Name of the build").last.fill(name)
    page.get_by_role("combobox", name="Target").fill("vrock")
    page.locator("#odds-form").get_by_label("Rounds").fill("15")
    expect(page.locator(".figures").last).to_contain_text("Kill by round 15100.0%")
    expect(page.locator(".build .total b").last).to_have_text("7.00")
    figures = page.locator(".figures").all_text_contents()
    page.get_by_role("button", name="Copy a link").click()

    other = visit(page.evaluate("navigator.clipboard.readText()"))
    expect(other.locator(".figures")).to_have_text(figures)
    expect(other.locator(".figures").last).to_contain_text("House rule halves round up")
    expect(other.get_by_label("Name of the build").last).to_have_value(name)
    expect_chart(other, f"Greatsword, {name}")


def test_against_a_slice_of_the_bestiary_and_each_ac(page):
    page.get_by_label("The bestiary").check()
    page.locator("#odds-form").get_by_label("Type").fill("giant")
    page.locator("#odds-form").get_by_label("CR", exact=True).fill("5")
    expect(page.locator("tbody th")).to_have_text(["Hill Giant", "Troll"])
    expect(page.locator("tbody tr").first.locator(".best")).to_have_text("22.1090.9%")
    page.get_by_label("Each AC").check()
    expect(page.locator("tbody tr")).to_have_count(13)
    page.reload()
    expect(page.locator("tbody tr")).to_have_count(13)
    expect(page.locator("#odds-details")).to_contain_text("Greatsword passes Power attack")
    expect_chart(page, "Greatsword, Power attack, Rogue")


@pytest.mark.parametrize("against", ["A creature", "The bestiary"])
def test_an_error_goes_to_its_build_and_the_others_keep_their_figures(page, against):
    set_builds(page, "8 fire", "8 fir", "9 fire, otherwise")
    page.get_by_label(against).check()
    expect(page.locator(".build").nth(1).locator(".error mark")).to_have_text("fir")
    expect(page.locator(".build").nth(2).locator(".error")).to_contain_text("needs an earlier attack")
    expect(page.locator(".error")).to_have_count(2)
    expect(page.locator(".build").first.locator(".total b")).to_be_visible()
    expect_chart(page, "Greatsword")


def test_an_error_that_is_no_builds_goes_to_its_own_field(page):
    form = page.locator("#odds-form")
    for against, name, typed, message in [
        ("A creature", "hp", "1.5", "HP must be a whole number."),
        ("A creature", "target", "zzzz", "Check the spelling"),
        ("The bestiary", "type", "dragons", "Did you mean dragon?"),
        ("The bestiary", "cr", "x", "is not a challenge rating"),
        ("Each AC", "high", "500", "from 10 to 109"),
        ("Each AC", "rounds", "0", "Rounds must be a whole number"),
        ("Each AC", "short_rests", "1", "between two fights"),
        ("By level", "levels", "9-2", "Cannot read the levels"),
    ]:
        field = form.locator(f"[name={name}]")
        page.get_by_label(against).check()
        before = field.input_value()
        field.fill(typed)
        expect(form.locator(f"[name={name}] ~ .error")).to_contain_text(message)
        expect(page.locator(".error")).to_have_count(1)
        field.fill(before)


def test_a_link_keeps_the_creature_picked_from_a_file(page, visit):
    form = page.locator("#odds-form")
    form.get_by_label("Target").fill("Name,AC,HP\nRat,10,4\nBat,12,7")
    form.get_by_label("Creature of the file").select_option("Bat")
    expect(page.locator("#odds-creature b")).to_have_text("Bat")
    expect(visit(page.url).locator("#odds-creature b")).to_have_text("Bat")


def test_builds_rank_by_their_mean_over_the_rounds(page):
    page.get_by_label("Remove this build").last.click()
    for place, attack in enumerate(["4 fire; 12 fire, 1 use", "9 fire"]):
        page.get_by_label("Attacks of the build").nth(place).fill(attack)
    page.locator("#odds-form").get_by_label("Rounds").fill("3")
    expect_means(page, "8.00", "9.00")
    expect(page.locator(".by-round")).to_have_text("By round 16.00, 4.00, 4.00")
    expect(page.locator(".build:has(.best) .total b")).to_have_text("9.00")
    page.get_by_label("Each AC").check()
    expect(page.locator("tbody tr").first.locator("td")).to_have_text(["8.00", "9.00"])
    expect(page.locator("tbody tr").first.locator(".best")).to_have_text("9.00")
    page.locator("#odds-form").get_by_label("Rounds").fill("2")
    expect_means(page, "10.00", "9.00")
    expect(page.locator("caption")).to_have_text("Mean damage a round, over 2 rounds")
    expect(page.locator("tbody tr").first.locator(".best")).to_have_text("10.00")


def test_rounds_count_without_hit_points(page):
    page.get_by_role("combobox", name="Target").fill("resistance (cold)")
    page.locator("#odds-form").get_by_label("AC", exact=True).fill("10")
    page.get_by_label("Attacks of the build").first.fill("12 fire, 1 use")
    expect(page.locator(".build .total").first).to_have_text("2.00 a round, over 6 rounds")


def test_a_character_is_dropped_to_0_and_not_killed(page, visit):
    page.locator("#odds-form").get_by_label("A character").check()
    expect(page.locator(".figures").first).to_contain_text("Dropped to 0 by round 6")
    figures = visit(page.url).locator(".figures").first
    expect(figures).to_contain_text("Rounds until dropped to 0")
    expect(figures).not_to_contain_text("kill", ignore_case=True)


def test_a_target_may_be_a_name_with_more_defenses(page):
    set_builds(page, "10 slashing", "10 cold", "1 fire")
    page.get_by_role("combobox", name="Target").fill("troll; resistance (slashing)")
    expect_means(page, "5.00", "10.00", "1.00")


def test_a_targets_numbers_go_with_it(page):
    hp = page.locator("#odds-form [name=hp]")
    hp.fill("1")
    expect(page.locator(".figures").first).to_contain_text("Kill by round 6>99.9%")
    page.get_by_role("combobox", name="Target").fill("ogre")
    expect(hp).to_have_value("")
    expect(page).not_to_have_url(re.compile("hp="))


def test_enter_starts_a_new_line_of_a_build(page):
    set_builds(page, "4 fire")
    page.keyboard.press("Enter")
    page.keyboard.type("5 cold")
    expect_means(page, "9.00", "21.70", "22.10")


def test_equal_means_have_no_winner(page):
    set_builds(page, "7 fire", "2d6 cold", "3 fire")
    expect(page.locator(".build .tag")).to_have_text(["tied", "tied"])
    page.get_by_label("Each AC").check()
    expect(page.locator("tbody tr")).to_have_count(13)
    expect(page.locator("#odds-view .best")).to_have_count(0)


def test_a_save_shows_its_own_chance(page):
    set_builds(page, "DC 15 dex half, 8d6 fire")
    figures = page.locator(".figures").first
    expect(figures).to_contain_text("Target fails its save75.0%")  # A hill giant's Dexterity save is -1.
    expect(figures).not_to_contain_text("attack hits")


def test_the_table_sorts_filters_and_says_where_the_leader_loses(page):
    page.get_by_label("Remove this build").last.click()
    set_builds(page, "20 fire", "12 force")
    page.get_by_label("The bestiary").check()
    page.locator("#odds-form").get_by_label("Type").fill("giant")
    page.locator("#odds-form [name=cr]").fill("7-9")
    expect(page.locator(".losses")).to_have_text(
        "Greatsword has the highest average, but loses to Power attack against Fire Giant."
    )
    names = page.locator("tbody th")
    page.get_by_role("button", name="Target", exact=True).click()
    expect(names).to_have_text(["Cloud Giant", "Fire Giant", "Frost Giant", "Oni", "Stone Giant"])
    page.get_by_role("button", name="Greatsword").press("Enter")
    expect(names.last).to_have_text("Fire Giant")
    page.keyboard.press("Enter")
    expect(names.first).to_have_text("Fire Giant")
    page.get_by_label("Find a target").fill("f")
    expect(names).to_have_text(["Fire Giant", "Frost Giant"])
    page.get_by_label("Only where Greatsword loses").check()
    expect(names).to_have_text(["Fire Giant"])


def test_the_table_and_the_chart_are_saved_as_files(page):
    page.get_by_label("Name of the build").first.fill("=戦士")
    expect_chart(page, "=戦士, Power attack, Rogue")
    assert "=戦士: mean 17.20</text>" in unquote(page.locator("#chart img").get_attribute("src"))
    files = {}
    for name in ("CSV", "a picture"):
        with page.expect_download() as download:
            page.get_by_role("button", name=f"Save as {name}").click()
        files[download.value.suggested_filename] = download.value.path()
    first, *others = csv.DictReader(files["odds.csv"].read_text(encoding="utf-8-sig").splitlines())
    assert (first["build"], float(first["mean_per_round"]), len(others)) == ("'=戦士", pytest.approx(17.2), 2)
    pixels = imread(files["odds.png"], format="png")
    assert pixels[5, 5].tolist() == [1, 1, 1, 1]
    assert pixels[:, :, :3].max(axis=2).min() < 0.2


def test_a_phone_shows_every_build_at_once_and_a_chart_at_its_own_size(shared_server, visit):
    page = visit(f"{shared_server.link}#odds", **PHONE)
    expect(page.locator("#standings b")).to_have_text(["17.20", "21.70", "22.10"])
    expect(page.locator("#standings")).to_be_in_viewport(ratio=1)
    shrunk = page.locator("#chart img").evaluate("image => image.decode().then(() => image.width / image.naturalWidth)")
    assert shrunk > 0.95
    page.get_by_label("The bestiary").tap()
    expect(page.locator("#odds-details tbody tr").first).to_be_attached()
    assert page.locator("#odds-details .scroll").evaluate("table => table.scrollWidth - table.clientWidth") == 0
    assert page.evaluate("document.documentElement.scrollWidth") == 320


def test_typed_builds_outlast_a_reload_in_another_view(page):
    set_builds(page, "4 fire", "half typed,")
    page.get_by_role("link", name="Hit").click()
    page.reload()
    page.get_by_role("link", name="Odds").click()
    expect_means(page, "4.00", "22.10")
    expect(page.get_by_label("Attacks of the build").nth(1)).to_have_value("half typed,")


def test_a_class_takes_its_spells_over_a_day(page):
    page.get_by_label("Add a class").select_option("wizard")
    card = page.locator(".build").last
    card.get_by_label("Action or spell").select_option(": Magic Missile, level 3")
    expect(card.locator(".by-round")).to_have_text("By round 17.50, 17.50, 0.00, 0.00, 0.00, 0.00")
    card.get_by_label("Action or spell").select_option("; Magic Missile, otherwise")
    page.get_by_label("Fights a day").fill("2")
    expect(card.locator(".total")).to_contain_text("over 2 fights of 6 rounds")
    expect(card.locator(".by-round").last).to_contain_text("By round 17.50, 17.50, 10.50")


def test_classes_level_by_level(page):
    page.get_by_label("By level").check()
    page.get_by_label("Levels").fill("1,5")
    expect(page.locator("thead th")).to_have_text(["Level", "AC", "Fighter", "Rogue", "Warlock"])
    expect(page.locator("tbody th")).to_have_text(["1", "5"])
    set_builds(page, "wizard: fireball")
    expect(page.locator("tbody tr").first.locator("td").nth(1)).to_have_text("–")
    expect_chart(page, "Fighter, Rogue, Warlock")


def test_the_first_target_gives_way_under_rules_with_no_bestiary(page):
    page.locator("#rules").select_option("pf1")
    expect(page.locator("tbody tr")).to_have_count(13)
    expect(page.locator(".error")).to_have_count(0)


def test_builds_are_averaged_over_the_levels_that_all_of_them_have(shared_server, visit):
    page = visit(f"{shared_server.link}#odds?against=levels&levels=4-5&rounds=1&attack=wizard:+fireball&attack=fighter")
    at_five = page.locator("#odds-details tbody tr").last.locator("td:not(.fact)")
    expect(at_five).to_have_count(2)
    expect(page.locator(".build .total b")).to_have_text(at_five.all_inner_texts())
    expect(page.locator(".build").first).to_contain_text("highest")
    expect(page.locator("#odds-verdicts .losses")).to_have_count(0)
