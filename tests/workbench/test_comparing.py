"""A comparison states its answer in a sentence, and says when it is too close to call."""

from sim7c.stats import rate
from sim7c.workbench.comparing import ComparedCurse, answers


def curse(name, margin=None, **wins):
    """A curse with this many wins out of 1,000 in each mode. Near 50%, a lead of under 4.4 points could be luck."""
    estimates = {mode: rate(count, 1000) for mode, count in wins.items()}
    rows = {mode: {"win_rate": found.value, "low": found.low, "high": found.high} for mode, found in estimates.items()}
    return ComparedCurse(name, rows, margin and {"margin": margin, "low": margin - 1, "high": margin + 1})


def test_modes_are_measured_from_normal_mode():
    bell = curse("Bell", normal=360, prodigy=510, easy=750, hardcore=200)
    assert answers("two beginners", [bell], list(bell.rates)) == [
        "For two beginners, easy adds 39 points, prodigy adds 15 points and hardcore takes away 16 points, "
        "from the 36% won in normal mode."
    ]


def test_modes_that_luck_could_reorder_are_too_close_to_call():
    (alone,) = answers("me", [curse("Bell", normal=500, easy=540)], ["normal", "easy"])
    assert alone == "For me, easy is too close to call against the 50% won in normal mode."
    (tied,) = answers("me", [curse("Bell", normal=500, easy=560, prodigy=550, odd=490)], ["normal"])
    assert tied.endswith("Too close to call: odd and normal; easy and prodigy.")


def test_curses_are_ranked_only_as_far_as_the_games_show():
    bell, cove, peak = curse("Bell", normal=500), curse("Cove", normal=540), curse("Peak", normal=550)
    assert answers("me", [cove, bell], ["normal"]) == [
        "For me, in normal mode, Bell (50% won) and Cove (54% won) are too close to call."
    ]
    assert "Bell (50% won) is harder than Peak (55% won)." in answers("me", [peak, bell], ["normal"])[0]
    assert answers("me", [bell, cove, curse("Dell", normal=900)], ["normal"])[0].endswith(
        "Bell (50% won) and Cove (54% won) are too close to call as the hardest. Dell (90% won) is the easiest."
    )


def test_it_says_which_to_trust_if_the_margin_ranks_two_curses_the_other_way():
    _, advice = answers("me", [curse("Bell", 10, normal=900), curse("Cove", 20, normal=700)], ["normal"])
    assert advice.startswith("Bell is won more often than Cove, yet has the smaller margin. Trust the win rate")
    assert len(answers("me", [curse("Bell", 20, normal=900), curse("Cove", 10, normal=700)], ["normal"])) == 1


def test_a_curse_that_could_not_be_played_is_left_out():
    assert answers("me", [curse("Bell", normal=500), ComparedCurse("Broken", {}, error="no")], ["normal"]) == []
