"""The fuzzer starts from input that is accepted, and input that once gave a traceback is refused."""

import pytest

from sim7c import InputError
from tests.project.fuzzing import KEPT, TARGETS, examples

HUGE = "0x" + "f" * 5000
ISLAND, POSITION = ((KEPT / name).read_text(encoding="utf-8") for name in ("island.toml", "position.toml"))
FINDS = {
    "huge format": ("scenario", f"format = {HUGE}"),
    "huge copies": ("scenario", ISLAND.replace("copies = 2", f"copies = {HUGE}")),
    "huge setting": ("override", f"rules.action_cap={HUGE}"),
    "huge amount": ("override", f"cards.pool.actions.fish.success.1={HUGE}"),
    "huge place": ("position", POSITION.replace('"012"', HUGE)),
}


@pytest.mark.parametrize("name", ["override", "scenario", "position", "cards", "route", "workbook", "ods"])
def test_the_fuzzer_starts_from_good_input(tmp_path, name):
    TARGETS[name](examples(name)[0], tmp_path)
    with pytest.raises(InputError):
        TARGETS[name](b"nonsense", tmp_path)


@pytest.mark.parametrize("find", FINDS)
def test_what_gave_a_traceback_is_refused(tmp_path, find):
    name, text = FINDS[find]
    with pytest.raises(InputError):
        TARGETS[name](text.encode(), tmp_path)
