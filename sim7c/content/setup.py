"""Setting up a game: combining modes and agents, counting the players and building the Action Deck.

docs/rules.md states the rules for the deck (S1) and for the modes (section M).
"""

import os
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from typing import Any

from sim7c import limits
from sim7c.content import survey
from sim7c.content.language.faces import CURSE, Face, parse_face
from sim7c.content.language.fields import fold
from sim7c.content.language.schema import Content, Mode
from sim7c.content.language.validation import validated
from sim7c.content.language.weights import Agent
from sim7c.errors import InputError, unknown

_SUMMED_MODE_KEYS = ("revivals", "start_discards", "recovery_penalty", "fates", "traitors")


def _defined_spelling(name: str, defined: Collection[str]) -> str:
    """Return the defined ID that differs from a name only in letter case or word separators, or else the name."""
    return name if name in defined else next((other for other in defined if fold(other) == fold(name)), name)


def mode_names(content: Content, text: str) -> list[str]:
    """Split a text such as `easy+prodigy` into the IDs of its modes, and check that they can be combined."""
    names = [_defined_spelling(name.strip(), content.modes) for name in text.split("+")]
    groups: dict[str, str] = {}
    for name in names:
        if name not in content.modes:
            raise InputError(f"mode: {unknown('mode', name, content.modes)}")
        if names.count(name) > 1:
            raise InputError(f'mode: "{name}" is chosen twice')
        group = content.modes[name].group
        if group and groups.setdefault(group, name) != name:
            raise InputError(f'mode: "{groups[group]}" and "{name}" cannot be combined')
    return names


def combined_mode(content: Content, text: str) -> Mode:
    """Return a single game mode with the combined effects of the modes in a text such as `easy+prodigy`.

    The mode's number of revivals (second chances after a loss) includes those that `rules.revivals` grants.
    """
    names = mode_names(content, text)
    modes = [content.modes[name] for name in names]
    sums = {key: sum(getattr(mode, key) for mode in modes) for key in _SUMMED_MODE_KEYS}
    sums["revivals"] += content.rules.revivals
    return Mode().model_copy(
        update={
            **sums,
            "name": "+".join(names),
            "real_card": " and ".join(mode.real_card for mode in modes if mode.real_card),
            "stand_in": any(mode.stand_in for mode in modes),
            "endless": any(mode.endless for mode in modes),
            "deck": dict(sum((Counter(mode.deck) for mode in modes), Counter[str]())),
            "min_players": max(mode.min_players for mode in modes),
            "murder": next((mode.murder for mode in modes if mode.murder), None),
        }
    )


def seats(content: Content, players: int, mode: Mode) -> int:
    """Return the number of players once all the scheduled players have joined.

    Raises:
        InputError: If the rules, the mode or the available characters do not allow this many players.
    """
    most = limits.PLAYERS if content.rules.five_players else 4
    if not 1 <= players <= most:
        hint = " (rules.five_players allows a fifth)" if players == limits.PLAYERS else ""
        raise InputError(f"players: must be from 1 to {most}, not {players}{hint}")
    if players < mode.min_players:
        raise InputError(f'players: mode "{mode.name}" needs {mode.min_players} or more, not {players}')
    total = players + sum(entry.event == "join" for entry in content.schedule.values())
    if total > most:
        raise InputError(f"players: {players} and those who join by the schedule are more than {most}")
    if content.characters and total > len(survey.characters_in_box(content)):
        raise InputError(f"players: there are too few characters for {total} players")
    if 0 < mode.fates < players:
        raise InputError(f'players: mode "{mode.name}" has only {mode.fates} Fate cards')
    return total


def deck_faces(content: Content, players: int, mode: Mode, curses: int) -> Counter[Face]:
    """Count the cards of each face in the starting Action Deck, when `curses` curses are played.

    Players for whom `rules.characters` names no character are given the first ones that are available.
    """
    seats(content, players, mode)
    party = list(dict.fromkeys([*content.rules.characters, *survey.characters_in_box(content)]))[:players]
    return party_faces(content, party, players, mode, curses)


def party_faces(content: Content, party: Sequence[str], players: int, mode: Mode, curses: int) -> Counter[Face]:
    """Count the cards of each face in the starting Action Deck of a party with these characters."""
    deck = Counter({CURSE: curses})
    for faces, times in ((content.deck.common, 1), (content.deck.character, players), (mode.deck, 1)):
        for face, copies in faces.items():
            deck[parse_face(face)] += copies * times
    for card in survey.cards_in_box(content).values():
        if card.kind == "skill" and card.face and not card.number and (card.owner is None or card.owner in party):
            deck[parse_face(card.face)] += card.copies
    if deck.total() > limits.DECK:
        raise InputError(f"deck: {deck.total():,} cards in the Action Deck are more than the limit of {limits.DECK}")
    return +deck


def agent_id(name: str) -> str:
    """Return the key in `content.agents` for an agent's name or file. IDs cannot contain dots, so these are escaped."""
    return name.replace(".", "%2E") if name.lower().endswith(".toml") else name


def agent_parts(content: Content, text: str) -> list[str]:
    """Split a text such as `mine.toml+first-time` into the names of the agents that it combines."""
    whole = agent_id(text) in content.agents or (agent_id(text) != text and os.path.isfile(text))
    return [text] if whole else [name.strip() for name in text.split("+")]


def combined_agent(content: Content, text: str) -> Agent:
    """Return the scripted player that results from combining the agents in a text such as `expert+first-time`.

    The agents are applied from left to right, and each sets only those weights in which it differs from the defaults.
    As an exception, `veteran` sets `knowledge` (what the player knows of the map) even though that is its default.
    """
    weights: dict[str, Any] = {}
    for name, own in _weights_of_parts(content, text):
        weights |= {"knowledge": "veteran"} | own if name == "veteran" else own
    return validated(Agent, weights, lambda keys: f'agent "{text}"')


def require_every_part_to_count(content: Content, text: str) -> None:
    """Refuse a combination such as `expert+steady`, in which a later agent would silently change nothing."""
    earlier: set[str] = set()
    for name, own in _weights_of_parts(content, text):
        if not own and name != "veteran" and earlier - {"knowledge"}:
            raise InputError(
                f'agent "{text}": "{name}" has only default weights, so it cannot change those before it '
                "(leave it out, or separate the agents with a comma to play each of them)"
            )
        earlier.update(own)


def _weights_of_parts(content: Content, text: str) -> Iterator[tuple[str, dict[str, Any]]]:
    """Yield the ID of each agent in a text such as `expert+first-time`, with its weights that are not defaults."""
    for part in agent_parts(content, text):
        name = _defined_spelling(agent_id(part), content.agents)
        if name not in content.agents:
            raise InputError(f"agent: {unknown('agent', part, content.agents)}")
        yield name, content.agents[name].model_dump(exclude_defaults=True)
