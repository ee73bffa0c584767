"""Input past a limit is refused by name, and what is within the limits is not."""

import pytest

from sim7c import InputError, limits, load
from sim7c.content.sizes import Allowance
from tests.command import ledge_with, sim7c
from tests.oversized import CASES

# These take the path of another case, and a second to do so.
_LIKE_OTHERS = ("cards", "empty cards", "characters", "large includes", "action types", "same include")


@pytest.mark.parametrize("name", [name for name in CASES if name not in _LIKE_OTHERS])
def test_input_past_a_limit_is_refused(tmp_path, name):
    assert CASES[name].message in sim7c(*CASES[name].command(tmp_path)).refusal


def test_cards_that_are_not_in_play_count_too(tmp_path):
    def spare(count):
        return ledge_with(tmp_path, "".join(f'cards.c{n} = {{kind = "skill", face = "*"}}\n' for n in range(count)))

    assert len(load(spare(limits.DESIGNS - 1)).content.cards) == limits.DESIGNS
    with pytest.raises(InputError, match="4,097 different cards"):
        load(spare(limits.DESIGNS))


@pytest.mark.parametrize("form", ['"{}"', "'{}'", '"""\n"a" ""{}"""', "'''\n'{}'''", '"\\"{}"', "1 # {}"])
def test_signs_in_texts_and_remarks_are_no_keys(form):
    Allowance().spend_on_toml("a.toml", f"name = {form.format('.[' * limits.VALUES)}\n")
    with pytest.raises(InputError, match="nested too deeply"):
        Allowance().spend_on_toml("a.toml", f"name = {form.format('a')}\n{'a.' * limits.KEY_DEPTH}a = 1")
