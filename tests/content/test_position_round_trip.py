"""A position that sim7c writes reads back to the same table. The kernel's records are compared, not what is written."""

import copy
import random
from collections import Counter

import pytest

import sim7c
from sim7c.engine.games import Cell
from sim7c.engine.stepping import Stepper
from sim7c.engine.workspaces import new_game
from sim7c.kernel.game import advance, start
from sim7c.kernel.state import GameStep, Zone
from sim7c.tables.placements import place
from tests.support.playing import played_cell

SCHEDULE = """
[schedule]
nap = { after = 10, event = "leave", player = 2 }
guest = { after = 25, event = "join" }
back = { after = 40, event = "return", player = 2 }
"""


def table_of(state, names):
    """All that the rules can read of a game between two actions, with copies of a card alike."""
    tables, players = state.tables, state.players[: state.seats]

    def kind(card):
        return names.designs[names.cards[card]].id, tables.cards[card].owner

    def events(event):
        return [(kind(event), state.placed_by[event]), *events(state.next_event[event])] if event else []

    def player(seat, one):
        items = [item for die, item in enumerate(one.items) if one.dice >> die & 1]
        return (
            (one.character, one.traitor, one.fire, one.site * (state.present >> seat & 1)),
            (one.skills, one.bonuses, one.states, one.skill_hand, sorted(map(kind, one.hand[: one.count]))),
            [([*map(kind, item.cards[: item.count])], item.durability, item.room) for item in items],
        )

    places = {site: state.places[site] for site in range(1, tables.site_count)}
    regions = {place.region for place in places.values()} - {0}
    aboard = any(tables.sites[one.site].downstream for seat, one in enumerate(players) if state.present >> seat & 1)
    return {
        "zones": Counter(
            (kind(card), Zone(zone))
            for card, zone in enumerate(state.zone[: tables.card_count])
            if zone not in (Zone.STOCK, Zone.AWAY)
        ),
        "deck": sorted(map(kind, state.deck.cards[: state.deck.count])),
        "pile": sorted(map(kind, state.pile.cards[: state.pile.count])),
        "past": sorted(map(kind, state.past[: state.past_count])),
        "satchel": sorted(map(kind, state.satchel[: state.satchel_count])),
        "stacks": state.cards_out[: tables.stack_count],
        "heroes": [player(seat, one) for seat, one in enumerate(players)],
        "laid": {
            site: (kind(place.card), events(place.events), place.resources, place.fires, place.seats & state.present)
            for site, place in places.items()
            if place.laid
        },
        "fog": {site: place.fog for site, place in places.items() if place.fog},
        "chains": sorted([site for site, place in places.items() if place.region == region] for region in regions),
        "effects": sorted((one.modifier, one.site, one.seats) for one in state.lasting[: state.lasting_count]),
        "pending": [(kind(one.card), one.seats) for one in state.pending[: min(1, state.pending_count)]],
        "counters": state.counters[: tables.counter_count],
        "spent": [
            action for action in range(tables.action_count) if state.wins[action] and tables.actions[action].once
        ],
        "barred": [action for action in range(1, tables.action_count) if state.blocked[action]],
        "weather": kind(state.weather),
        "section": state.section if aboard else None,
        "since the save": state.actions - state.last_save,
        "schedule": [max(0, one.after - state.actions) for one in tables.schedule[state.next_scheduled :][:8]],
        **{
            name: getattr(state, name)
            for name in (
                *("present", "vacant", "at_table", "characters_used"),
                *("lifted", "revivals", "experience", "opening", "terrains"),
            )
        },
        "speaker": state.chooser if tables.rules.fates else None,
    }


class Reader:
    """Sets up positions on the interpreted kernel, without building the content anew for each."""

    def __init__(self, cell):
        self.cell, self.game = cell, new_game(cell.built.tables)

    def read(self, position):
        tables = self.game.tables = copy.copy(self.cell.built.tables)
        tables.schedule = copy.deepcopy(tables.schedule)
        place(self.cell.scenario.starting_from(position), tables, self.cell.names)
        start(self.game, 0, 0)
        advance(self.game)
        return table_of(self.game, self.cell.names)


def situation(game):
    cleared = any(not game.places[site].card for site in game.board[: game.board_count])
    return game.present, game.section, cleared, *map(bool, (game.weather, game.opening, game.revivals, game.last_save))


def round_trips(cell, games, seed=0):
    """Compares each new situation and some others, in games with ever more random choices. Returns the keys used."""
    stepper, reader, chance, used = Stepper(cell), Reader(cell), random.Random(seed), Counter()
    met = set()
    for number in range(games):
        stepper.begin(seed, number)
        game = stepper.game
        while stepper.legal and game.actions < 300:
            if game.step == GameStep.ACTION and (situation(game) not in met or chance.random() < 0.01):
                met.add(situation(game))
                position = stepper.position()
                assert reader.read(position) == table_of(game, cell.names), (number, position)
                parts = [position, *position["players"]]
                used.update(key for part in parts for key, value in part.items() if value)
            stepper.take(chance.choice(stepper.legal) if chance.random() < number / games / 3 else stepper.suggestion)
    return used


AT_THE_DOOR = [f"curses.voracious-goddess.{one}" for one in ('start="365"', 'route=["hall-of-darts.cross-the-hall"]')]
TIRED_AT_A_SMALL_TABLE = ["rules.table_size=6", 'curses.offering-to-the-guardians.setup=["take 101"]']


@pytest.mark.parametrize(
    ("curse", "players", "mode", "changes", "exercised"),
    [
        ("voracious-goddess", 2, "immortal", [], {"replaced", "revivals", "last_save"}),
        ("voracious-goddess", 1, "immortal", AT_THE_DOOR, {"cleared"}),
        ("bloody-hunt", 4, "immortal+traitor", ["modes.traitor.traitors=4"], {"traitor", "eliminated"}),
        ("offering-to-the-guardians", 3, "easy+prodigy", TIRED_AT_A_SMALL_TABLE, {"states", "fire", "events"}),
        ("dark-chest", 3, "immortal+traitor", ["modes.traitor.traitors=5", "rules.new_characters=false"], {"status"}),
        ("prison-of-clouds", 2, "immortal", [], {"weather", "counters"}),
        ("veins-of-the-earth", 2, "immortal", [], {"section", "pending", "exploring"}),
    ],
)
def test_positions_of_each_curse_read_back(curse, players, mode, changes, exercised):
    cell = Cell(sim7c.load(curse, overrides=changes), players, mode, "steady")
    assert exercised <= round_trips(cell, 4).keys()


def test_players_who_leave_and_join_read_back(tmp_path):
    (tmp_path / "guests.toml").write_text(f'format = 1\ninclude = ["dark-chest"]\n{SCHEDULE}')
    cell = Cell(sim7c.load(tmp_path / "guests.toml"), 2, "hardcore", "steady")
    assert {"status", "schedule_done"} <= round_trips(cell, 4).keys()


@pytest.mark.parametrize("curse", ["prison-of-clouds", "veins-of-the-earth", "bloody-hunt+dark-chest"])
def test_the_file_of_a_replay_sets_up_the_same_table_compiled(tmp_path, curse):
    scenario, file = sim7c.load(curse), tmp_path / "midway.toml"
    sim7c.replay(scenario, 1, players=2, mode="immortal").position(90, file)
    played = Stepper(played_cell(scenario, mode="immortal", players=2))
    played.begin(0, 1)
    while (played.game.actions, played.game.step) != (90, GameStep.ACTION):
        played.take(played.suggestion)
    resumed = Stepper(Cell(scenario.starting_from(file), 2, "immortal", "steady"))
    resumed.begin(5, 7)
    assert table_of(resumed.game, resumed.cell.names) == table_of(played.game, played.cell.names)
    assert resumed.position() == played.position()
