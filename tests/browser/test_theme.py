"""The light and the dark theme."""

from urllib.parse import unquote

import pytest
from fighting import hit, press, start, state, strike
from playwright.sync_api import expect

from hitmath.report.charts import DARK, LIGHT

pytestmark = pytest.mark.browser

THEMES = {"light": LIGHT, "dark": DARK}
FAINT_TEXT = """() => {
  const pen = new OffscreenCanvas(1, 1).getContext("2d", { willReadFrequently: true });
  const luminance = (layers) => {
    for (const [fillStyle, globalAlpha] of layers) Object.assign(pen, { fillStyle, globalAlpha }).fillRect(0, 0, 1, 1);
    const linear = (part) => (part <= 0.04045 ? part / 12.92 : ((part + 0.055) / 1.055) ** 2.4);
    const [red, green, blue] = [...pen.getImageData(0, 0, 1, 1).data].map((part) => linear(part / 255));
    return 0.2126 * red + 0.7152 * green + 0.0722 * blue;
  };
  const contrast = (element, part) => {
    const styles = [];
    for (let one = element; one; one = one.parentElement) styles.unshift(getComputedStyle(one));
    const ground = styles.map((style) => [style.backgroundColor, 1]);
    const ink = [getComputedStyle(element, part).color, styles.reduce((alpha, style) => alpha * style.opacity, 1)];
    const pair = [luminance(ground) + 0.05, luminance([...ground, ink]) + 0.05];
    return Math.max(...pair) / Math.min(...pair);
  };
  const hasText = (one) => [...one.childNodes].some((node) => node.data?.trim());
  return [...document.querySelectorAll("body *")]
    .filter((one) => hasText(one) || one.matches("input, select, textarea"))
    .filter((one) => one.checkVisibility() && !one.closest(":disabled, [type=radio], [type=checkbox], [type=file]"))
    .filter((one) => contrast(one) < 4.5 || (one.placeholder && contrast(one, "::placeholder") < 4.5))
    .map((one) => one.outerHTML.slice(0, 120));
}"""


def expect_legible(page):
    expect(page.locator("[aria-busy=true]:visible")).to_have_count(0)
    for theme in THEMES:
        page.emulate_media(color_scheme=theme)
        expect(page.locator("[aria-busy=true]:visible")).to_have_count(0)
        assert page.evaluate(FAINT_TEXT) == [], theme


def expect_chart(page, selector, theme):
    ink = THEMES[theme].ink.removeprefix("#")
    expect(page.locator(f"{selector} img[src*='%23{ink}']")).to_be_visible()


def forecast(page):
    page.get_by_role("link", name="Forecast").click()
    press(page, "Fighter")
    page.get_by_label("Add to the foes").fill("ogre")
    page.keyboard.press("Enter")
    expect(page.locator("#forecast-chart img")).to_be_visible()


def test_text_has_a_contrast_of_four_and_a_half_in_both_themes(server, visit):
    dead = {"do": "state", "targets": ["Tam"], "on": ["dead"]}
    start(server, state("poisoned (3 rounds)", "concentrating"), dead, hit("5 fire + 1d4 acid"))
    page = visit(server.link)
    strike(page, "DC 12 dex half, 1d6 cold + 1 radiant", "Grub")
    expect(page.locator("#roster .ledger")).to_be_visible()
    expect_legible(page)
    press(page, "Edit Mira")
    expect_legible(page)
    page.keyboard.press("Escape")
    forecast(page)
    expect_legible(page)
    page.get_by_role("link", name="Hit").click()
    expect(page.locator("#hit-result .ledger")).to_be_visible()
    expect_legible(page)
    page.locator("#hit-attack").fill("8 fier")
    expect(page.locator("#hit-form .error")).to_be_visible()
    expect_legible(page)
    page.get_by_role("link", name="Odds").click()
    page.get_by_label("Each AC").click()
    expect(page.locator("#odds-details")).to_be_visible()
    expect_legible(page)


def test_charts_and_the_colors_of_builds_follow_a_change_of_theme(server, visit):
    page = visit(f"{server.link}#odds?against=creature" + "&attack=1d4" * len(LIGHT.colors))
    for name, theme in THEMES.items():
        page.emulate_media(color_scheme=name)
        expect_chart(page, "#chart", name)
        svg = unquote(page.locator("#chart img").get_attribute("src"))
        for card, color in zip(page.locator(".build").all(), theme.colors, strict=True):
            assert color in svg
            expect(card).to_have_css("border-top-color", f"rgb{tuple(bytes.fromhex(color[1:]))}")
    forecast(page)
    for name in THEMES:
        page.emulate_media(color_scheme=name)
        expect_chart(page, "#forecast-chart", name)
