"""Input past a limit is refused by name, and what is within the limits is not."""

import pytest

from sim7c import InputError, limits, load
from tests.support.command import ledge_with, sim7c
from tests.support.oversized import CASES

# These take the path of another case, and a second to do so.
_LIKE_OTHERS = ("cards", "empty cards", "characters", "large includes", "action types", "same include")


@pytest.mark.parametrize("name", [name for name in CASES if name not in _LIKE_OTHERS])
def test_input_past_a_limit_is_refused(tmp_path, name):
    refusal = sim7c(*CASES[name].command(tmp_path)).refusal
    assert CASES[name].message in refusal
    assert "None" not in refusal


def test_cards_that_are_not_in_play_count_too(tmp_path):
    def spare(count):
        return ledge_with(tmp_path, "".join(f'cards.c{n} = {{kind = "skill", face = "*"}}\n' for n in range(count)))

    assert len(load(spare(limits.DESIGNS - 1)).content.cards) == limits.DESIGNS
    with pytest.raises(InputError, match="4,097 different cards"):
        load(spare(limits.DESIGNS))


def test_comment_lines_hold_no_keys(tmp_path):
    assert load(ledge_with(tmp_path, f"# {'.[' * limits.VALUES}")).curses == ("ledge",)


@pytest.mark.parametrize("text", ["." * 100, "It ends. " * 20, "[" * 150])
def test_signs_in_a_text_are_no_nesting(tmp_path, text):
    assert load(ledge_with(tmp_path, f'cards.shore.name = "{text}"')).content.cards["shore"].name == text


@pytest.mark.parametrize(
    ("more", "message"),
    [
        (f"action_types = {[f't{n}' for n in range(70)]}", "more than the limit of 62"),
        (f"cards.shore.events = {['010'] * 5}", "5 entries are more than the limit of 4"),
        (f"cards.shore.name = '{'a' * 201}'", "201 characters are more than the limit of 200"),
        (f"x = {'[' * 17}{']' * 17}", "nested too deeply (the limit is 16)"),
        (f"x = 0x{'f' * 170}", "more digits than the limit of 200"),
    ],
    ids=["action types", "events", "name", "nesting", "digits"],
)
def test_a_message_states_the_limit(tmp_path, more, message):
    refusal = sim7c("check", ledge_with(tmp_path, more)).refusal
    assert message in refusal
    assert "None" not in refusal
