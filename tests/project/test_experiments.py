"""The runner of experiments/, on scenarios with exact answers; and the shipped studies and their page."""

import json
import re
import shutil

import pytest

import sim7c
from experiments import __main__ as command, studies, tables
from tests.support.command import CASES
from tests.support.walks import Walk

STUDY = """
question = "How hard?"

[steps.rates]
caption = "Rates."
call = "run"
options = { players = "1,4", games = 4000 }
cases = [{ case = "ledge", scenario = "ledge.toml" }, { case = "endurance", scenario = "endurance.toml" }]
rows = "case"
sort = true

[steps.gains]
caption = "Gains."
call = "compare"
options = { scenario = "ledge.toml", mode = "normal,easy", games = 4000 }
rows = "mode"

[steps.order]
caption = "Order."
call = "robust"
options = { scenarios = "ledge.toml", mode = "prodigy,normal,easy", worlds = 16, games = 200, conclusions_only = true }

[steps.worth]
caption = "Worth."
call = "cards"
options = { scenario = "tools.toml", only = "rope", games = 100 }
rows = "name"

[steps.search]
caption = "Search."
call = "tune"
options = { scenario = "ledge.toml", vary = "rules.revivals=0..2", target = 0.89, tolerance = 0.04 }

[steps.edits]
caption = "Edits."
call = "robust"
edits_of = "search"
options = { scenarios = "ledge.toml", mode = "normal", worlds = 16, games = 50, conclusions_only = true }
"""


@pytest.fixture
def play(tmp_path, capsys):
    for case in ("ledge.toml", "endurance.toml", "tools.toml"):
        shutil.copy(CASES / case, tmp_path)

    def played(text, *options):
        (tmp_path / "mine.toml").write_text(text, encoding="utf-8")
        code = command.main([str(tmp_path / "mine.toml"), "--out", str(tmp_path / "out"), *options])
        return code, *capsys.readouterr()

    return played


def rows(text, caption):
    lines = text.partition(f"\n{caption}")[2].split("\n\n")[1].splitlines()
    return {name: rest for name, *rest in ([cell.strip() for cell in line.split("|")[1:-1]] for line in lines[2:])}


def figures(cells):
    return [float(re.match(r"[-+.\d]+", cell)[0]) for cell in cells]


def test_a_study_prints_the_known_answers_and_renews_its_page(play, tmp_path, monkeypatch):
    page = tmp_path / "page.md"
    names = re.findall(r"\[steps\.(\w+)\]", STUDY)
    page.write_text("".join(f"Prose.\n<!-- mine.{name} -->\nstale\n<!-- end -->\n" for name in names))
    monkeypatch.setattr(command, "PAGE", page)
    code, out, _ = play(STUDY, "--write")
    assert code == 0
    endurance, ledge = rows(out, "Rates.").values()
    assert figures(endurance + ledge) == pytest.approx([11.4, 76.7, 36.7, 66.2], abs=2.5)
    assert figures(rows(out, "Gains.")["easy"]) == pytest.approx([89.1 - 36.7], abs=2.5)
    order = rows(out, "Order.")
    assert list(order) == [
        "normal is harder than prodigy",
        "easy helps less than prodigy",
        "normal is harder than easy",
    ]
    assert {share[:6] for share, _ in order.values()} == {"**100%"}
    ((rope,),) = (result["cards"] for result in json.loads((tmp_path / "out/mine/worth.json").read_text()))
    assert (rope["copies"], rope["cost"], rope["worth"] > 0) == (2, 3, True)
    assert figures(rows(out, "Worth.")["rope"]) == pytest.approx([100 * rope["worth"] / 2], abs=0.06)
    assert rows(out, "Search.")["wins 85–93%"][0] == "`rules.revivals` 0 to 1"
    assert list(rows(out, "Edits.")) == ["the change makes the game easier"]
    written = page.read_text(encoding="utf-8")
    assert (written.count("Prose."), "stale" in written) == (len(names), False)
    assert [line for line in written.splitlines() if "|" in line] == [line for line in out.splitlines() if "|" in line]


def test_reuse_keeps_a_result_only_while_its_options_stand(play, tmp_path):
    text = STUDY.partition("[steps.gains]")[0]
    play(text)
    file = tmp_path / "out/mine/rates.json"
    saved = json.loads(file.read_text())
    saved[0]["cells"][0]["win_rate"] = 0.999
    file.write_text(json.dumps(saved))
    assert "99.9%" in play(text, "--reuse")[1]
    assert "99.9%" not in play(text.replace("4000", "400"), "--reuse")[1]


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("games = 4000", "gams = 4000", "mine.toml: steps.rates: run: got an unexpected keyword argument 'gams'"),
        ("sort =", "srot =", "mine.toml: steps.rates.srot"),
        ('edits_of = "search"', 'edits_of = "gains"', 'no earlier step "gains" calls tune'),
        ('"1,4"', '"many"', "mine.toml: steps.rates: players"),
        ('rows = "case"', 'rows = "mode"', "two results fall in"),
        ("[steps.rates]", "[steps.rates", "line 4"),
    ],
)
def test_a_faulty_study_is_refused(play, old, new, words):
    code, _, err = play(STUDY.replace(old, new))
    assert code == 2
    assert words in err


@pytest.mark.parametrize("name", studies.shipped())
def test_a_shipped_study_names_real_content(name, monkeypatch):
    """Playing them all takes minutes, even with few games."""
    monkeypatch.chdir(studies.FOLDER)
    wanted = set()
    for step in studies.read(name).steps.values():
        for _, options in step.calls():
            named = options.get("scenarios") or [options[one] for one in ("scenario", "other") if one in options]
            changes = (*options.get("change", ()), *options.get("vary", "").partition("..")[0].split())
            changes += tuple(options.get("overrides", ()))
            changes += tuple(f"cards.{card}.copies+=0" for card in options.get("only", ()))
            wanted |= {(one, changes) for one in ([named] if isinstance(named, str) else named)}
    for scenario, changes in wanted:
        assert sim7c.load(studies.scenario_named(scenario), overrides=changes).curses


def test_a_difference_over_curses_is_their_median_and_range_in_cards():
    step = studies.Step(caption="Cards.", call="compare", options={}, over="shipped")
    walk, results, exact = Walk(steps=12, cost=2), [], []
    for more in (4, 12, 6):
        exact.append((walk._replace(cards=walk.cards + more).margin() - walk.margin()) * 12 * 2 / 100)
        result = sim7c.compare(walk.scenario(), change=f"deck.common.*={walk.cards + more}", scale="margin", games=500)
        results.append(result.to_dict() | {"case": "more", "asked": {"options": {"scenario": more}}})
    (cell,) = rows(f"\n{tables.table(step, results)}", "Cards.")["more"]
    assert [int(one) for one in re.findall(r"[-+]\d+", cell)] == pytest.approx([exact[2], *exact[:2]], abs=1)


def test_the_chosen_way_is_set_beside_other_orders_or_else_other_paths():
    def way(margin, *route):
        party = {"players": 1, "mode": "normal", "agent": "steady"}
        return party | {"margin": margin, "route": list(route), "chosen": margin == 30}

    chosen, paths = way(30, "010", "a.x", "b.x"), [way(28, "011", "a.x", "b.x"), way(-1, "012", "a.x", "b.x")]
    cases = {
        "one": [chosen],
        "paths": [chosen, *paths],
        "errand": [chosen, *paths, way(29, "a.x", "c.x", "b.x")],
        "orders": [chosen, *paths, way(9, "b.x", "a.x"), way(4, "b.x")],
    }
    results = [{"case": case, "ways": ways, "asked": {"options": {}}} for case, ways in cases.items()]
    text = tables.table(studies.Step(caption="Ways.", call="ways", options={}), results)
    assert rows(f"\n{text}", "Ways.") == {
        "one": ["+30"],
        "paths": ["+30; other paths -1 to +28"],
        "errand": ["+30; other paths -1 to +29"],
        "orders": ["+30; other orders +4 to +9"],
    }


@pytest.mark.parametrize("name", studies.shipped())
def test_the_findings_page_has_a_shipped_study_s_command_and_tables(name):
    page = command.PAGE.read_text(encoding="utf-8")
    assert f"python -m experiments {name}\n" in page
    for key, step in studies.read(name).steps.items():
        assert f"<!-- {name}.{key} -->\n{step.caption}" in page
