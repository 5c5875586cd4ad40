"""Oversized forecasts, sheets and comparisons get a short refusal, or stay within bounds."""

import base64
import io
import re
from zipfile import ZipFile

import openpyxl
import pytest

from hitmath import HitmathError
from hitmath.api.requests import answer
from hitmath.run.forecast import day, forest, machine

LONG = "x" * 100_000
JABS = {f"jab {number}": f"{number} fire" for number in range(300)}
SHEET = 'name = "Odo"\nclass = "fighter 5"\n'


def kinds(count):
    return [{"ac": 10, "hp": hp, "actions": {"jab": "1 fire"}} for hp in range(1, count + 1)]


def workbook(row):
    plain, changed = io.BytesIO(), io.BytesIO()
    openpyxl.Workbook().save(plain)
    with ZipFile(plain) as source, ZipFile(changed, "w") as target:
        for name in source.namelist():
            target.writestr(name, re.sub(rb"<sheetData ?/>|<sheetData></sheetData>", row, source.read(name)))
    return base64.b64encode(changed.getvalue()).decode()


REFUSED = {
    "an endless row": (
        {"op": "creatures", "file": workbook(b"<sheetData><row>" + b"<c/>" * 250_000 + b"</row></sheetData>")},
        "row of the workbook is too long",
    ),
    "a huge combatant": (
        {"op": "fight", "action": {"do": "add", "sheet": {"name": "Odo", "hp": 5, "unread": [LONG]}, "count": 200}},
        "limit is 100,000",
    ),
    "many kinds": ({"op": "forecast", "party": kinds(20), "foes": kinds(21)}, "420 pairs"),
    "many actions": (
        {"op": "forecast", "party": [{"ac": 10, "hp": 9, "actions": JABS}], "foes": kinds(80)},
        "24,080 choices",
    ),
    "a deep key": ({"op": "sheet", "character": SHEET + 'a."b".' * 20_000 + "c = 1"}, "20 parts"),
    "a long sheet name": ({"op": "sheet", "character": {"name": LONG, "class": "monk 1"}}, "60 characters"),
    "a long action name": ({"op": "forecast", "party": [{"actions": {LONG: "1 fire"}}], "foes": ["rat"]}, "is 60"),
    "a long name in every row": ({"op": "csv", "builds": {LONG: "1 fire"}, "ac": list(range(600))}, "of names"),
}


@pytest.mark.parametrize(("fields", "cause"), REFUSED.values(), ids=REFUSED)
def test_a_refusal_is_short_and_names_the_limit(fields, cause):
    with pytest.raises(HitmathError, match=cause) as refusal:
        answer(fields)
    assert len(refusal.value.message) < 400


def test_a_forecast_that_must_forget_its_trees_and_tokens_gives_the_same_answer(monkeypatch):
    fields = {"op": "forecast", "party": ["cleric 1", "fighter 1"], "foes": ["ghoul"], "then": [["2 zombie"]]}
    fields |= {"fights": 20, "seed": 1, "tell": "worst"}
    roomy, grown = answer(fields), []
    forget = forest.Forest.forget
    monkeypatch.setattr(forest.Forest, "forget", lambda own: (grown.append(own.size), forget(own)))
    for module in (machine, day):
        monkeypatch.setattr(module, "MOST_LEAVES", 40)
    monkeypatch.setattr(machine, "MOST_TOKENS", 5)
    cramped = answer(fields)
    assert grown and max(grown) < 100
    assert sorted(cramped.pop("assumed")) == sorted(roomy.pop("assumed"))
    assert cramped == roomy
