"""Builds the instructions that set up the players of a saved position: their characters, sites, hands and items."""

from contextlib import suppress

from sim7c.content.readers.position import Player
from sim7c.errors import InputError
from sim7c.tables.codes import Kind, PlacementKind
from sim7c.tables.layout import PlacementRecord
from sim7c.tables.placements.draft import PlacementDraft

_IN_HAND = (Kind.SKILL, Kind.CURSE, Kind.BONUS, Kind.STATE, Kind.COMPANION)
# The most cards that a saved position may put in one hand and in one item. The kernel's arrays have room for that many,
# even if every card in the hand brings a companion card.
_MOST_HELD, _MOST_IN_ITEM = 40, 16


def seat_players(draft: PlacementDraft) -> None:
    """Add the instructions that put each player's character on the board.

    A player with no location of their own stands on the terrain given by the position's `at` key. If that key is
    missing but every active player has a location, the player joins the first active player. Otherwise the player
    stands on the start terrain.
    """
    position, players, tables = draft.position, draft.players, draft.tables
    if not draft.present:
        raise draft.fault(("players",), "nobody is playing")
    with draft.reading("eliminated"):
        draft.eliminated = list(dict.fromkeys(map(draft.box.character, position.eliminated)))
        if len(draft.names.characters) - 1 - len(draft.eliminated) < sum(player.status != "out" for player in players):
            raise InputError("too few characters are left for the players")
    for character in draft.eliminated:
        draft.put(PlacementKind.RETIRE, subject=character)
    _assign_characters(draft)
    later_characters = [
        0 if character in draft.cast + draft.eliminated else character for character in tables.seated[len(players) :]
    ]
    tables.seated = draft.cast + later_characters
    with draft.reading("at"):
        home = draft.box.site(position.at) if position.at else 0
    for seat, player in enumerate(players):
        with draft.reading("players", seat, "at"):
            draft.standing.append(draft.box.site(player.at) if player.at else 0)
    if not home:
        # Put absent players beside an active one where possible, so that the start terrain need not be on the board.
        places = [draft.standing[seat] for seat in draft.present]
        home = places[0] if all(places) else tables.start
    draft.standing = [site or home for site in draft.standing]
    for seat, player in enumerate(players):
        if tables.rules.fates and any(other.traitor is not None for other in players):
            draft.put(PlacementKind.FATE, seat=seat, amount=bool(player.traitor))
        draft.put(
            PlacementKind.EMPTY_SEAT if player.status == "out" else PlacementKind.SEAT,
            seat=seat,
            subject=draft.standing[seat],
        )


def _assign_characters(draft: PlacementDraft) -> None:
    """Decide which character each player plays, and store the result in `draft.cast`.

    The first choice is the character that the position gives for the player. Next comes the owner of a personal card in
    the player's hand, and then the player's entry in `rules.characters`. The last choice is the owner of a personal
    card elsewhere in the position.
    """
    cast, players = draft.cast, draft.players
    filled = [seat for seat, player in enumerate(players) if player.status != "out"]
    for seat in filled:
        with draft.reading("players", seat, "character"):
            character = draft.box.character(players[seat].character) if players[seat].character else 0
            if character and character in cast + draft.eliminated:
                raise InputError(f'"{players[seat].character}" has another seat, or is eliminated')
            cast[seat] = character
    claims = [([seat], _owners(draft, players[seat].hand)) for seat in filled]
    claims += [([seat], [draft.tables.seated[seat]]) for seat in filled]
    claims += [([seat, *filled], _owners(draft, item.cards)) for seat in filled for item in players[seat].items]
    claims += [(filled, _owners(draft, cards)) for cards in (draft.position.pile, draft.position.deck)]
    for seats, characters in claims:
        for character in filter(None, characters):
            free = [seat for seat in seats if not cast[seat]]
            if free and character not in cast + draft.eliminated:
                cast[free[0]] = character


def _owners(draft: PlacementDraft, cards: int | list[str] | None) -> list[int]:
    owners = []
    for name in cards if isinstance(cards, list) else []:
        with suppress(InputError):  # an unknown card name is reported later, when the card is placed
            owners.append(0 if draft.box.face_in(name) else draft.tables.cards[draft.box.copies(name)[0]].owner)
    return owners


def equip(draft: PlacementDraft) -> None:
    """Add the instructions that give each player the hand, State cards and items listed in the saved position."""
    for seat, player in enumerate(draft.players):
        if player.status == "out" and (player.hand or player.states or player.items):
            raise draft.fault(("players", seat), "a player who is out holds nothing")
        _fill_hand(draft, seat, player)
        for die, item in enumerate(player.items):
            with draft.reading("players", seat, "items", die):
                if len(item.cards) > _MOST_IN_ITEM:
                    raise InputError(f"an item holds at most {_MOST_IN_ITEM} cards")
                for name in item.cards:
                    card = draft.box.take(name, [Kind.ITEM, Kind.SKILL])
                    if not draft.tables.cards[card].durability:
                        raise InputError(f'"{name}" cannot be crafted')
                    draft.put(PlacementKind.ITEM, card=card, seat=seat, subject=die)
            if item.durability:
                draft.put(PlacementKind.DURABILITY, seat=seat, subject=die, amount=item.durability)


def _fill_hand(draft: PlacementDraft, seat: int, player: Player) -> None:
    cards, keys, to_hand = (
        draft.tables.cards,
        ("players", seat, "hand"),
        PlacementRecord(verb=PlacementKind.HAND, seat=seat),
    )
    named, counted = ([], player.hand) if isinstance(player.hand, int) else (player.hand, 0)
    if len(named) + counted + len(player.states) > _MOST_HELD:
        raise draft.fault(keys, f"a hand holds at most {_MOST_HELD} cards")
    held = draft.put_cards(named, to_hand, keys, _IN_HAND)
    for card in held:
        if cards[card].owner not in (0, draft.cast[seat]):
            raise draft.owner_fault(card, keys, "and nobody else may hold it")
    missing = {cards[card].companion for card in held} - {0, *(cards[card].number for card in held)}
    draft.put_cards([draft.names.numbers[number] for number in sorted(missing)], to_hand, keys, _IN_HAND)
    held += draft.put_cards(player.states, to_hand, ("players", seat, "states"), [Kind.STATE])
    states = [cards[card].number for card in held if cards[card].kind == Kind.STATE]
    if len(set(states)) < len(states):
        raise draft.fault(("players", seat, "states"), "a character has each State only once")
