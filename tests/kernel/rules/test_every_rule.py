"""The rules page and the rulings keep step."""

import re
from pathlib import Path

from sim7c.content.language.schema import Rules
from tests.kernel.rules.table import Table
from tests.support.command import ROOT

PAGE = (ROOT / "docs" / "rules.md").read_text(encoding="utf-8")
NAMES = [
    name for path in Path(__file__).parent.glob("test_*.py") for name in re.findall(r"def test_(\w+)", path.read_text())
]
LAST = {"S": 4, "F": 4, "T": 5, "A": 8, "D": 4, "C": 9, "I": 6, "B": 5, "V": 3, "E": 4}


def test_the_page_has_every_rule_with_its_standing_and_each_has_a_ruling():
    rows = re.findall(r"^\| ([A-Z]\d) \|.*\| (?:known|reported|assumed)\b[^|]*\|[^|]*\|$", PAGE, re.MULTILINE)
    assert rows == [f"{letter}{number}" for letter, last in LAST.items() for number in range(1, last + 1)]
    assert set(rows) == {name[:2].upper() for name in NAMES if re.match(r"[a-z]\d_", name)}


def test_every_mode_and_house_rule_on_the_page_has_a_ruling():
    listed = re.findall(r"^\| `(?:rules\.)?(\w+)` \|", PAGE.partition("## M. ")[2], re.MULTILINE)
    assert set(listed) > set(Table().scenario.content.modes)
    assert [entry for entry in listed if not any(name.startswith(f"m_{entry}_") for name in NAMES)] == []


def test_the_page_names_every_setting():
    assert set(re.findall(r"`rules\.(\w+)", PAGE)) == set(Rules.model_fields)
