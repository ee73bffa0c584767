"""`Progress.result()` gives the result of a run's games so far."""

import sim7c
from tests.support.command import LEDGE


def test_a_result_so_far_is_that_of_a_shorter_run_and_later_games_do_not_change_it():
    seen = []
    whole = sim7c.run(
        LEDGE, games=3000, players=[1, 2], seed=3, progress=lambda update: seen.append((update.done, update.result()))
    )
    assert [result.summary["games"].sum() for _, result in seen if _] == [done for done, _ in seen if done]
    done, early = next(one for one in seen if one[0])
    assert done < 3000
    shorter = sim7c.run(LEDGE, games=done, players=1, seed=3)
    assert early.summary["wins"].tolist() == shorter.summary["wins"].tolist()
    assert early.survival.equals(shorter.survival)
    assert seen[-1][1].summary["wins"].tolist() == whole.summary["wins"].tolist()


def test_a_study_offers_no_result_so_far():
    seen = []
    sim7c.compare(LEDGE, change="cards.shore.actions.climb.need=1", games=20, progress=seen.append)
    assert {update.result for update in seen} == {None}
