import pytest
from matplotlib import font_manager
from msgspec.structs import replace

import hitmath
from hitmath.report import charts, fonts

NAME = "ⓖⓡⓞⓖ"
"""Of the fonts that come with Matplotlib, STIX has these letters and the usual one has not."""


@pytest.fixture(autouse=True)
def installed(monkeypatch, tmp_path):
    (tmp_path / "a broken sans.ttf").write_text("no font")
    paths = [str(tmp_path / "a broken sans.ttf"), str(font_manager.findfont("STIXGeneral"))]
    monkeypatch.setattr(font_manager, "findSystemFonts", lambda: paths)
    fonts._covering.cache_clear()
    yield
    fonts._covering.cache_clear()


def test_another_font_is_added_only_if_it_has_a_letter_that_is_lacking():
    assert fonts.families_for("Grog\nГрог") == fonts.families_for("戦士") == ["sans-serif"]
    assert fonts.families_for(NAME) == ["sans-serif", "STIXGeneral"]


def test_a_saved_picture_has_every_letter_of_a_name(tmp_path, recwarn):
    charts.saved(charts.odds_figure({NAME: hitmath.odds("1d6 fire")}), tmp_path / "odds.png")
    assert [str(one.message) for one in recwarn if "Glyph" in str(one.message)] == []


@pytest.mark.parametrize("name", ["A paladin with a greatsword, smiting", "大剣の戦士アルトリウス" * 2])
@pytest.mark.filterwarnings("ignore:Glyph")
def test_a_long_name_s_legend_fits_a_phone(name):
    figure = charts.odds_figure({name: hitmath.odds("1d6 fire")}, replace(charts.LIGHT, width=3))
    figure.draw_without_rendering()
    assert figure.legends[0].get_window_extent().x1 <= figure.bbox.x1
