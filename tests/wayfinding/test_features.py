"""The stages into which a way is divided."""

from sim7c.wayfinding.features import Describer
from tests.support.forks import fork, outliner_of


def test_goals_added_to_a_long_way_make_no_stage_that_the_played_ways_lack(tmp_path):
    pray = "cards.start.actions.pray = { success = ['recover 1'] }"
    outliner = outliner_of(fork(tmp_path, pray, f"curses.gate.route = {['start.pray'] * 17 + ['gate.open']}"))
    (goals,) = outliner.finder.plain_goals
    _, has_stage = Describer(outliner).features([outliner.drawn((goals,)), outliner.drawn((goals[:3] + goals,))])
    assert has_stage.shape == (9, 2) and has_stage.all()
