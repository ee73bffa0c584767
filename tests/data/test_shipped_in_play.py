"""Event logs show that every shipped card does its work in play, and that `steady` meets each mechanic."""

from collections import defaultdict

import numpy as np
import pytest

from sim7c.content import survey
from sim7c.content.language.effects import walk
from sim7c.content.language.modifiers import ANY, parse_modifier
from sim7c.content.language.verbs import VERBS
from sim7c.content.loading import load
from sim7c.content.paths import dotted
from sim7c.content.readers.sources import shipped_curses
from sim7c.content.survey import effect_lists
from sim7c.engine.games import Cell, Outcome
from sim7c.kernel.log import LogEvent
from sim7c.kernel.state import Zone
from sim7c.tables.codes import Verb

SEED = 3
EVERY_CURSE = "+".join(shipped_curses())
OFF_THE_ROUTES = ["132", "290", "291", "white 133", "white 248"]  # where `random` is set down
SCHOOLING = ["take 003"] * 12 + ["learn 16"]  # and what it starts with, since it seldom finds a teacher
MOST_ROUNDS = 1500


def rows(log, event):
    return log[log[:, 0] == event, 1:]


class Unseen:
    """What the content holds and no log has shown yet."""

    def __init__(self, content):
        self.holders = content.cards | content.characters
        self.cards = set(content.cards)
        self.actions = {dotted(one.keys) for one in survey.actions(content) if one.keys[0] != "modes"}
        self.effects = {(name, text) for name, holder in self.holders.items() for text in holder.effects}

    def __bool__(self):
        return bool(self.cards or self.actions or self.effects)

    def strike(self, cell, log):
        """Strike off the cards that left their deck, the actions that succeeded and the effects that applied."""
        names = cell.names
        puts, uses = rows(log, LogEvent.CARD), rows(log, LogEvent.USE)
        ids = {card: names.designs[names.cards[card]].id for card in np.unique(puts[:, 0]).tolist()}
        self.cards -= {ids[card] for card in np.unique(puts[puts[:, 1] != Zone.STOCK, 0]).tolist()}
        steps = log[np.isin(log[:, 0], [LogEvent.BEGIN, LogEvent.RESULT])]
        won = steps[:-1][(steps[1:, 0] == LogEvent.RESULT) & (steps[1:, 3] == 1), 3]
        self.actions -= {names.actions[action].path for action in {*won.tolist(), *rows(log, LogEvent.SECRET)[:, 2]}}
        applied = np.concatenate([uses[uses[:, 2] > 0], rows(log, LogEvent.TRIGGER)])
        for card, modifier in set(map(tuple, applied[:, 1:3].tolist())):
            self.effects.discard((names.designs[names.cards[card]].id, names.modifiers[modifier]))
        held = {ids[card] for card in np.unique(puts[np.isin(puts[:, 1], [Zone.HAND, Zone.ITEM]), 0]).tolist()}
        if any(name in held and self.needs_following(name, parse_modifier(text)) for name, text in self.effects):
            Table(self, cell).follow(log)

    def needs_following(self, name, effect):
        return effect.item_size or effect.skill_hand or (effect.types and getattr(self.holders[name], "durability", 0))


class Table:
    """Follows one log card by card, since an item's effects and the limits depend on who holds what."""

    def __init__(self, unseen, cell):
        self.unseen, self.names = unseen, cell.names
        self.cards = cell.scenario.content.cards | cell.scenario.content.characters
        self.limits = cell.scenario.content.rules.limits_for(cell.players)
        self.places, self.held = {}, defaultdict(set)
        self.action = None

    def follow(self, log):
        readers = {
            LogEvent.CARD: self.put,
            LogEvent.BEGIN: self.begin,
            LogEvent.USE: self.use,
            LogEvent.READY: self.ready,
        }
        for event, *numbers in log[np.isin(log[:, 0], list(readers))].tolist():
            readers[event](*numbers)

    def id(self, card):
        return self.names.designs[self.names.cards[card]].id

    def put(self, card, zone, holder, die):
        if card in self.places:
            self.held[self.places.pop(card)].remove(card)
        if zone in (Zone.HAND, Zone.ITEM):
            self.places[card] = (holder, die if zone == Zone.ITEM else "hand")
            self.held[self.places[card]].add(card)

    def begin(self, seat, card, action, target):
        self.action = self.names.actions[action]

    def use(self, seat, card, modifier, die):
        if not modifier:
            self.note(self.held[seat, die], lambda effect: self.action.type in effect.types or ANY in effect.types)

    def ready(self, *_):
        """A trait shows as an item or a hand that is filled to another limit than the printed one."""
        for (_, die), cards in self.held.items():
            if die != "hand" and len(cards) > self.limits.item_size:
                self.note(cards, lambda effect: effect.item_size)
            elif die == "hand" and len(cards) >= self.limits.skill_hand:
                extra = sum(bool(self.names.faces[card]) for card in cards) - self.limits.skill_hand
                self.note(cards, lambda effect, extra=extra: extra and effect.skill_hand == extra)

    def note(self, cards, applies):
        for name in map(self.id, cards):
            self.unseen.effects -= {(name, text) for text in self.cards[name].effects if applies(parse_modifier(text))}


@pytest.fixture(scope="module")
def together():
    return Cell(load(EVERY_CURSE), 3, "immortal", "steady")


@pytest.fixture(scope="module")
def unseen(together):
    """Plays until nothing is left to see. `random` goes where no route leads, and takes what `steady` declines."""
    cells = [together, Cell(load("prison-of-clouds+veins-of-the-earth"), 2, "immortal", "first-time")]
    for start in OFF_THE_ROUTES:
        curse = "curses.prison-of-clouds"
        changes = [f'{curse}.start="{start}"', f"{curse}.setup={SCHOOLING}", "rules.action_cap=600"]
        cells.append(Cell(load("prison-of-clouds", overrides=changes), 3, "immortal", "random"))
    unseen = Unseen(together.scenario.content)
    for game in range(MOST_ROUNDS):
        for cell in (*cells[:2], cells[2 + game % len(OFF_THE_ROUTES)]):
            unseen.strike(cell, cell.log(SEED, game))
        if not unseen:
            break
    return unseen


def test_every_card_comes_into_play(unseen):
    assert unseen.cards == set()


def test_every_action_succeeds(unseen):
    assert unseen.actions == set()


def test_every_lasting_effect_applies(unseen):
    assert unseen.effects == set()


def is_split(log):
    """Whether the characters stood on different terrains between two actions."""
    sites = {}
    for event, seat, site, *_ in log[np.isin(log[:, 0], [LogEvent.MOVE, LogEvent.READY])].tolist():
        if event == LogEvent.MOVE:
            sites[seat] = site
        elif len(set(sites.values()) - {0}) > 1:
            return True
    return False


def first_game(cell, outcome):
    for first in range(0, 20_000, 250):
        found = np.flatnonzero(cell.play(SEED, first, 250).rows["outcome"] == outcome)
        if len(found):
            return first + int(found[0])
    pytest.fail(f"no game ends in {outcome.name}")


def test_the_goddess_is_reached_over_forty_terrains_or_more():
    cell = Cell(load("voracious-goddess"), 2, "normal", "steady")
    wins = np.flatnonzero(cell.play(SEED, 0, 40).rows["outcome"] == Outcome.WON).tolist()
    assert min(len(set(rows(cell.log(SEED, game), LogEvent.MOVE)[:, 1].tolist()) - {0}) for game in wins) >= 40


def test_steady_meets_every_mechanic(together):
    logs = [together.log(SEED, game) for game in range(150)]
    hunt = Cell(load("bloody-hunt"), 2, "normal", "steady")
    solo = Cell(load("voracious-goddess"), 1, "immortal", "steady")
    rare = [solo.log(SEED, first_game(solo, outcome)) for outcome in (Outcome.LOST_PARTY, Outcome.LOST_DOOM)]
    logs += [hunt.log(SEED, game) for game in range(100)]
    log = np.concatenate(logs + rare)
    played = {Verb(verb).name.lower().replace("_", " ") for verb in np.unique(rows(log, LogEvent.EFFECT)[:, 0])}
    written = {effect.verb for *_, effects in effect_lists(together.scenario.content) for effect in walk(effects)}
    phrases = (written & set(VERBS)) - {"spend", "fly", "murder"}  # logged as count; as move; the traitor's
    assert len(phrases) >= 26
    assert phrases - played == set()
    assert {LogEvent.SAVE, LogEvent.SECRET, LogEvent.SECTION, LogEvent.REVIVAL} <= set(np.unique(log[:, 0]).tolist())
    taken = {
        together.names.actions[action].type for one in logs for action in np.unique(rows(one, LogEvent.BEGIN)[:, 2])
    }
    assert set(together.scenario.content.action_types) - taken == {"murder"}
    assert any(map(is_split, logs))
