"""What `sim7c check` says of slips that leave a game playable: names, numbers, needs and arrows."""

import pytest

from sim7c import check
from tests.support.command import CASES, ledge_with, sim7c

DUNE = """cards.shore.arrows.east = '011'
cards.shore.actions.move = {}
[cards.dune]
kind = 'terrain'
number = '011'
actions.move = {}
"""
CLIMB = "cards.shore.actions.climb"
IDOL = "cards.idol = { kind = 'quest', number = '020', banners = { eye = 1 }, keywords = ['Holy'] }\n"
STARS = "deck.common = { '***' = 2 }\n" + f"{CLIMB}.locked = true\n{CLIMB}.cost = 2\n"


def messages(folder, more):
    return [(finding.kind, finding.message) for finding in check(ledge_with(folder, more)).findings]


@pytest.mark.parametrize(
    ("faulty", "sound", "kind", "words"),
    [
        (
            f"{CLIMB}.failure = ['if Foothold >= 1: discard 1']",
            ("Foothold", "foothold"),
            "unraised counter",
            '"foothold"',
        ),
        (f"{CLIMB}.failure = ['discard 1 per playr']", ("playr", "player"), "unraised counter", '"players"'),
        (
            f"{CLIMB}.failure = ['if deck > 3 or foothold > sucesses: discard 1']",
            ("suce", "succe"),
            "unraised counter",
            '"successes"',
        ),
        (f"{CLIMB}.failure = ['spend fothold 1']", ("fot", "foot"), "unraised counter", '"foothold"'),
        (f"{CLIMB}.failure = ['discard 1 per character']", ("character", "player"), "unraised counter", "involved"),
        (f"{CLIMB}.failure = ['count 2']", ("count 2", "count falls 2"), "numeric counter", '"count NAME 2"'),
        (
            f"{STARS}{CLIMB}.need = 9\ncards.peg = {{ kind = 'quest', number = '020', copies = 2, "
            "effects = ['climb: +1 success'] }",
            ("copies = 2", "copies = 3"),
            "impossible need",
            "add only 2",
        ),
        (f"{IDOL}{CLIMB}.failure = ['take 020 banner eyes each']", ("eyes", "eye"), "unknown banner", '"eye"'),
        (f"{IDOL}{CLIMB}.failure = ['give up holly']", ("holly", "holy"), "unknown keyword", '"holy"'),
        (f"{STARS}{CLIMB}.need = 7", ("= 7", "= 6"), "impossible need", "a draw of 2 shows 6 at most"),
        (f"{STARS}{CLIMB}.need = [1, 1, 1, 7]", ("7]", "6]"), "impossible need", "needs 7"),
        (
            f"{STARS}{CLIMB}.need = 8\ncards.shore.effects = ['climb: +1 success']",
            ("+1 success", "+2 successes"),
            "impossible need",
            "add only 1",
        ),
        (
            f"{DUNE}arrows.east = '010'",
            ("arrows.east = '010'", "arrows.west = '010'"),
            "contradictory arrows",
            "should be west, not east",
        ),
        (
            f"{DUNE}arrows = {{ west = '010', north = '010' }}",
            (", north = '010'", ""),
            "contradictory arrows",
            "both west and north",
        ),
        (
            f"{DUNE}arrows = {{ west = '010', north = '011' }}",
            (", north = '011'", ""),
            "contradictory arrows",
            "itself",
        ),
    ],
)
def test_a_slip_is_found_and_its_sound_twin_passes(tmp_path, faulty, sound, kind, words):
    [(found, message)] = messages(tmp_path, faulty)
    assert found == kind
    assert words in message
    assert messages(tmp_path, faulty.replace(*sound)) == []


def test_terrains_that_cannot_lie_on_one_grid_are_found(tmp_path):
    """East, north, west and south lead back to the start; east, north and west do not."""

    def ring(*steps):
        back = {"east": "west", "west": "east", "north": "south", "south": "north"}
        lines = ["cards.shore.actions.move = {}"]
        for index, way in enumerate(steps):
            name = f"cards.t{index}" if index else "cards.shore"
            lines += [f"{name}.kind = 'terrain'", f"{name}.number = '01{index}'", f"{name}.actions.move = {{}}"] * bool(
                index
            )
            lines.append(f"{name}.arrows.{way} = '01{(index + 1) % len(steps)}'")
            lines.append(f"{name}.arrows.{back[steps[index - 1]]} = '01{(index - 1) % len(steps)}'")
        return "\n".join(lines)

    assert messages(tmp_path, ring("east", "north", "west", "south")) == []
    assert [kind for kind, _ in messages(tmp_path, ring("east", "east", "north", "west", "south"))] == [
        "contradictory arrows"
    ]


def test_a_counter_that_nothing_raises_is_told_the_name_that_was_meant():
    case = CASES / "misread" / "counter-typo.toml"
    assert 'did you mean "players"' in " ".join(sim7c("check", case).err.split())
    assert 'did you mean "players"' in " ".join(sim7c("run", case, "--games", 10).err.split())


def test_a_number_clash_names_both_cards():
    [finding] = check(CASES / "misread" / "number-clash.toml").findings
    assert (finding.severity, finding.kind) == ("error", "number clash")
    assert '"south"' in finding.message
    assert '"dune-hare"' in finding.message


def test_a_card_that_is_shuffled_in_with_a_pack_s_is_named_unless_it_is_that_card(tmp_path):
    path = tmp_path / "own.toml"
    path.write_text("format = 1\ncards.cliff = { kind = 'permanent', number = '005' }\ncards.meat.copies = 3")
    [finding] = check(path).findings
    assert (finding.kind, finding.path) == ("shared number", "cards.cliff.number")
