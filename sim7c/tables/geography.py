"""Builds the map from the arrows on a scenario's cards.

The map has one site (position) for each card number that is a terrain, an obstacle or the target of an arrow.
"""

from typing import get_args

from sim7c.content.language import schema
from sim7c.content.language.fields import Direction
from sim7c.tables.inventory import CardInventory
from sim7c.tables.keys import luck_key
from sim7c.tables.layout import SiteRecord
from sim7c.tables.names import Names, SiteName

DIRECTIONS: tuple[Direction, ...] = get_args(Direction)


def lay_out_sites(inventory: CardInventory, names: Names) -> list[SiteRecord]:
    """Return the sites of the map, and record each one in `inventory.numbers` and `names.sites`.

    An arrow that points to a number that no card has is ignored.
    """
    cards: dict[str, list[tuple[str, schema.Card]]] = {}
    for card_group in inventory.groups:
        if card_group.number and isinstance(card_group.source, schema.Card) and card_group.source.key:
            cards.setdefault(card_group.source.key, []).append((card_group.id, card_group.source))
    named = {key for group in cards.values() for _, card in group for key in card.arrows.values()}
    keys = [
        key
        for key, group in cards.items()
        if key in named or any(member.kind in ("terrain", "obstacle") for _, member in group)
    ]
    site_of = {key: index + 1 for index, key in enumerate(keys)}
    sites = [SiteRecord(arrows=[0] * len(DIRECTIONS))]
    for key in keys:
        name, first = cards[key][0]
        card = next((card for _, card in cards[key] if card.arrows), first)
        inventory.numbers[inventory.number_of[key]].site = site_of[key]
        arrows = [site_of.get(card.arrows.get(direction, ""), 0) for direction in DIRECTIONS]
        arrows = [
            0 if other == site_of[key] or other in arrows[:index] else other for index, other in enumerate(arrows)
        ]
        sites.append(
            SiteRecord(
                key=luck_key("site", key),
                arrows=arrows,
                number=inventory.number_of[key],
                downstream=site_of.get(card.arrows[card.flow], 0) if card.flow else 0,
                wind=card.wind,
                obstacle=first.kind == "obstacle",
            )
        )
        names.sites.append(SiteName(name, first.name or name, key, first.area or ""))
    for index, site in enumerate(sites):
        site.joins = [
            other if _is_walkable(site) and _is_walkable(sites[other]) and index in sites[other].arrows else 0
            for other in site.arrows
        ]
    return sites


def _is_walkable(site: SiteRecord) -> bool:
    """Return whether characters can walk to and from a site, which they cannot in the sky or on a canal.

    See rules V1, V2 in docs/rules.md.
    """
    return not site.wind and not site.downstream
