"""The page, its downloads and its report give the same figures for the same party."""

import re
import shlex

import sim7c
from sim7c.workbench.jobs import Job
from sim7c.workbench.widgets import _macros
from tests.support.command import CASES, sim7c as command
from tests.support.workbench import COVE, finished, questions_about


def test_the_verdict_the_download_and_the_report_agree_on_the_selected_party(tmp_path):
    questions = questions_about(COVE, players=2, counts=[1, 2], mode="easy", modes=["normal", "easy"], games=100)
    rate, margin = finished(questions.cell(())).data.rate, finished(questions.margin(())).data["cells"][0]
    explained = finished(questions.causes(())).data
    report = command(*shlex.split(questions.report(()).command)[1:], "--out", tmp_path / "page.html", "--json").json
    (lead,) = (row for row in report["margins"] if row["lead"])
    for row in (explained["cells"][0], lead):
        assert (row["players"], row["mode"], row["win_rate"]) == (2, "easy", rate["win_rate"])
        assert (row["margin"], row["cards"]) == (margin["margin"], margin["cards"])
    assert report["causes"] == explained["causes"]


def test_a_curse_that_is_never_lost_lists_no_reasons_for_losing():
    rows = [{"name": "Cliff", "text": "", "gain": 0.02, "low": 0.01, "high": 0.03}]
    before, _, folded = str(_macros()["causes"](rows, "", True)).partition("<details")
    assert "No party lost" in before and "Cliff" not in before and "Cliff" in folded


def test_a_way_is_drawn_between_the_neighbours_that_it_passes():
    sites = (listed := sim7c.catalogue(CASES / "ways/fork.toml", topics="map")).rows["map"]
    centres = {row["site"]: f"{40 * row['x'] + 20} {40 * row['y'] + 20}" for row in sites}
    steps = listed.steps_along(["803", "805", "804"])
    drawn = re.search(r'class="way" d="(.*?)"', str(_macros()["terrain_map"](sites, {}, "", [], steps)))
    assert drawn[1] == f"M{centres['803']}L{centres['805']}M{centres['803']}L{centres['804']}"


def test_a_way_is_drawn_across_an_obstacle():
    listed = sim7c.catalogue(CASES / "ways/fork.toml", topics="map", overrides=["cards.dunes.kind=obstacle"])
    assert listed.steps_along(["801", "814", "beacon.pray", "999"]) == [("801", "813"), ("813", "814")]


def test_the_price_list_shows_rough_rows_of_the_user_s_cards_before_its_study_begins():
    def cancel_at_three_rows():
        if job.data and len(job.data["cards"]) == 3:
            job.cancel.set()

    job = Job(questions_about(COVE).prices(()), cancel_at_three_rows)
    job.run()
    rough = {row["card"]: row["each"] for row in sim7c.prices(COVE, games=100).to_dict()["cards"]}
    assert {row["card"]: row["each"] for row in job.data["cards"]} == rough and not job.error
