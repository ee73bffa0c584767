"""Results saved as .zip and .html, in which the user's text stays text."""

import csv
import io
import zipfile
from html.parser import HTMLParser

import pytest

import sim7c
from tests.support.command import LEDGE, ledge_with

MARKUP = "<script>alert(1)</script> $x^$ &amp;"


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.tags, self.texts, self.sources = set(), [], []
        self.feed(path.read_text(encoding="utf-8"))

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.sources += [value for name, value in attributes if name == "src"]

    def handle_data(self, data):
        self.texts.append(data)


def tables_in(path):
    with zipfile.ZipFile(path) as archive:
        texts = {name: archive.read(name).decode("utf-8-sig") for name in archive.namelist()}
    return {name: list(csv.DictReader(io.StringIO(text))) for name, text in texts.items()}


@pytest.fixture
def scenario(tmp_path):
    """The ledge, with markup for its names and a formula for a mode."""
    names = f"curses.ledge.name = '{MARKUP}'\ncards.shore.name = '{MARKUP}'\nmodes.'{MARKUP}'.stand_in = true\n"
    return sim7c.load(ledge_with(tmp_path, f"{names}modes.'@sum'.stand_in = true"))


def test_a_runs_archive_has_each_table_and_no_formula(tmp_path, scenario):
    result = sim7c.run(scenario, games=40, players=1, mode="@sum", overrides=["cards.shore.actions.climb.need=0"])
    tables = tables_in(result.save(tmp_path / "run.ZIP"))
    assert {name: len(rows) for name, rows in tables.items()} == {
        f"{name}.csv": len(table) for name, table in result.tables.items() if len(table)
    }
    assert [(row["games"], row["wins"]) for row in tables["summary.csv"]] == [("40", "40")]
    rows = [row for table in tables.values() for row in table]
    assert {(row["mode"], row["rests_on_stand_ins"]) for row in rows} == {("'@sum", "True")}
    assert not [cell for row in rows for cell in row.values() if cell.startswith(("=", "@", "+"))]


def test_a_studys_archive_marks_text_but_not_negative_numbers(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    first = ledge_with(tmp_path, "cards.shore.actions.climb.need = 0", name="=sure.toml")
    second = ledge_with(tmp_path, "cards.shore.actions.climb.need = 9", name="-hopeless.toml")
    sim7c.compare(first.name, second.name, games=20, out="both.zip")
    (row,) = tables_in(tmp_path / "both.zip")["differences.csv"]
    assert (row["baseline"], row["variant"], float(row["difference"])) == ("'=sure.toml", "'-hopeless.toml", -1)


@pytest.mark.parametrize(
    ("ask", "said"),
    [
        (lambda scenario: sim7c.replay(scenario), "Set-up"),
        (lambda scenario: sim7c.route([f"{MARKUP}: 2/0"], scenario=scenario, games=20), "100.00% survive"),
        (lambda scenario: sim7c.hunt_odds("1/1", tiers=3, **table(scenario)), "gains 2.0 cards"),
        (lambda scenario: sim7c.draw_odds("1+/2", **table(scenario)), "draw 2"),
        (
            lambda scenario: sim7c.craft_odds("1+/0", used_on="3+/0", uses=2, reductions=2, **table(scenario)),
            "save 4.0 cards",
        ),
    ],
    ids=["replay", "route", "hunt", "odds", "craft"],
)
def test_a_page_gives_the_answer_and_shows_markup_as_text(tmp_path, scenario, ask, said):
    page = Page(ask(scenario).save(tmp_path / "page.html"))
    text = " ".join(page.texts)
    assert said in text and MARKUP in text
    assert "script" not in page.tags
    assert [source.partition(";")[0] for source in page.sources] == ["data:image/svg+xml"]


def table(scenario):
    return {"scenario": scenario, "mode": MARKUP, "deck": "4x*"}


@pytest.mark.parametrize("call", [lambda **table: sim7c.hunt_odds("2+/2", tiers=6, **table), sim7c.draw_odds])
def test_a_long_title_stays_inside_its_figure(call):
    figure = call(scenario=LEDGE, players=2, mode="easy+prodigy", pile="* curse", sevens=1, bonus=1).plot()
    figure.draw_without_rendering()
    (title,) = [one for one in figure.axes[0].get_children() if "bonus" in getattr(one, "get_text", str)()]
    assert title.get_window_extent().x1 <= figure.bbox.x1
