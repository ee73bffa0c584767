"""The manual's examples work as written, and its links lead somewhere.

test_designing.py, test_game.py, test_positions.py and test_solve.py follow the pages that are not followed here.
"""

import re
from functools import cache

import pytest

import sim7c
from tests.support.command import ROOT
from tests.support.pages import PAGES, follow


@pytest.mark.parametrize("page", ["README.md", "docs/commands.md"])
def test_the_examples_run(page, tmp_path):
    assert follow(page, tmp_path)


def test_the_player_s_tutorial_gives_the_answers_that_it_states(tmp_path):
    answers = {line.split()[0]: answer for line, answer in follow("docs/player.md", tmp_path).items()}
    plain, helped = (answers["odds"][way]["best"] for way in ("unaided", "advice"))
    craft, hunt = answers["craft"], answers["hunt"]["best"]
    assert (plain["draw"], helped["draw"], craft["pays"]) == (5, 4, True)
    assert 0 < answers["route"]["survival"] < 1
    journey = sim7c.hunt_odds("2/2", tiers={2: 6, 4: 9}, walk=[3] * 12, table=tmp_path / "table.toml").journey
    stated = [
        f"get the food {journey.fed:.1%} of the time, with a {journey.death:.1%} risk",
        f"succeed {plain['success']:.1%}",
        f"saves {craft['uses'] * craft['saving']:.1f} cards",
        f"gains {hunt['net']:.1f} cards",
        f"{hunt['net_loss']:.1%} of such hunts",
    ]
    page = " ".join((ROOT / "docs/player.md").read_text(encoding="utf-8").split())
    assert [words for words in stated if words not in page] == []


def test_the_owner_s_tutorial_works_on_no_stand_in(tmp_path):
    answers = {line.split()[0]: answer for line, answer in follow("docs/owner.md", tmp_path).items()}
    assert [one for one in answers["check"]["findings"] if not one["message"].startswith("core/")] == []
    assert answers["advise"]["advice"]
    for command, players in (("run", 1), ("report", 2)):
        (cell,) = answers[command]["cells"]
        assert cell["players"] == players and cell["wins"] and not cell["stalled"] and not cell["stand_in"]
    assert "--position tonight.toml" in (tmp_path / "tonight.html").read_text(encoding="utf-8")


def test_no_example_has_quotes_that_cmd_exe_would_pass_on():
    for page in PAGES:
        for line in re.findall(r"^    ((?:sim7c|pip) [^#\n]*)", page.read_text(encoding="utf-8"), re.MULTILINE):
            assert "'" not in re.sub(r'"[^"]*"', "", line), page


@cache
def anchors(page):
    prose = re.sub(r"^```.*?^```", "", page.read_text(encoding="utf-8"), flags=re.MULTILINE | re.DOTALL)
    headings = re.findall(r"^#+ (.*)", prose, re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def test_every_link_and_every_page_named_in_the_source_exists():
    def files(*patterns):
        folders = ("sim7c", "tests", "benchmarks", "experiments", "notebooks")
        return [path for folder in folders for pattern in patterns for path in (ROOT / folder).rglob(pattern)]

    def found(pattern, path):
        return re.findall(pattern, path.read_text(encoding="utf-8"))

    links = [
        (page, page.parent / name if name else page, anchor)
        for page in [*PAGES, *files("*.md")]
        for name, anchor in found(r"\]\((?!\w+:)([^)#]*)#?([^)]*)\)", page)
    ] + [
        (source, ROOT / name, anchor)
        for source in [ROOT / "Makefile", *files("*.py", "*.toml", "*.html", "*.ipynb")]
        for name, anchor in found(r"\b(docs/[\w-]+\.md)#?([\w-]*)", source)
    ]
    broken = [
        f"{source.relative_to(ROOT)}: {target.name}#{anchor}"
        for source, target, anchor in links
        if not target.exists() or (anchor and anchor not in anchors(target))
    ]
    assert broken == []


@pytest.mark.parametrize("page", ["player", "owner", "designer", "workbench"])
def test_every_control_that_a_page_names_is_in_the_workbench(page):
    """A page sets the labels of controls in bold. It also uses bold for a few whole sentences and headings."""
    sources = (path for ending in ("py", "html") for path in (ROOT / "sim7c/workbench").rglob(f"*.{ending}"))
    screens = " ".join(path.read_text(encoding="utf-8") for path in sources)
    prose = re.sub(r"^```.*?^```", "", (ROOT / f"docs/{page}.md").read_text(encoding="utf-8"), flags=re.M | re.S)
    labels = {" ".join(text.split()) for text in re.findall(r"(?<!\n\n)(?<!- )\*\*(\w[^*]*[\w?])\*\*", prose)}
    labels -= {"The Voracious Goddess", "Add an effect"}  # These two are put together while the page is shown.
    assert len(labels) > 3
    assert [label for label in labels if not re.search(rf'[">]{re.escape(label)}["<{{ ]', screens)] == []
