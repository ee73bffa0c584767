"""Builds the tables that the rules kernel reads, from a scenario, a player count and a game mode."""

from dataclasses import dataclass, field, replace
from typing import Any

from sim7c import limits
from sim7c.content import survey
from sim7c.content.language import schema
from sim7c.content.language.effects import Effect, parse_condition, parse_effects, walk
from sim7c.content.language.faces import Face, parse_face
from sim7c.content.language.modifiers import parse_modifier
from sim7c.content.language.verbs import VERBS
from sim7c.content.paths import Keys, dotted
from sim7c.content.scenario import Scenario
from sim7c.errors import InputError
from sim7c.lru import KeyedCache, keyed_cache
from sim7c.tables import layout
from sim7c.tables.bytecode import Assembler
from sim7c.tables.clocks import with_clocks
from sim7c.tables.codes import CanalSection, Kind, ScheduleEvent, Secret, TargetKind
from sim7c.tables.geography import DIRECTIONS, lay_out_sites
from sim7c.tables.inventory import CardGroup, CardInventory
from sim7c.tables.keys import luck_key
from sim7c.tables.layout import ActionRecord, AreaRecord, CardRecord, Tables
from sim7c.tables.names import ActionName, Design, Names
from sim7c.tables.placements import place

_ENDLESS = 2**31 - 1
_TARGET_KINDS = {verb: TargetKind[spec.target_kind] for verb, spec in VERBS.items() if spec.target_kind} | {
    "explore": TargetKind.FOG
}
_EATING = "eat"
_DERIVED_KEPT = 16

MODE_LABELS = frozenset({"name", "stand_in", "real_card", "group"})
"""The settings of a game mode that name or classify it, and have no effect on play."""
MODE_NUMBERS = frozenset({"revivals", "endless", "start_discards", "recovery_penalty"})
"""The settings of a game mode that only set a number in the tables' rules, and leave the cards and actions alone."""


@dataclass(frozen=True)
class Built:
    """A scenario converted to the numeric tables that the rules kernel reads, with what reports and agents also need.

    That includes the names of the cards and actions, and the goals (the actions that lift each curse).
    """

    tables: Tables
    names: Names
    routes: list[list[int]]  # for each curse played, the indices of the actions that lift it, in order
    # For each action index, the path of keys to the action's definition in the content. It is used to update the
    # action's cost and required successes without rebuilding the tables.
    priced: dict[int, Keys]
    derived: KeyedCache = field(default_factory=lambda: keyed_cache(_DERIVED_KEPT))
    """A cache of results that are worked out from these tables, but not from the actions' costs or needed successes.

    Copies of the tables that differ only in those numbers share it.
    """


def build(scenario: Scenario, players: int, mode: schema.Mode) -> Built:
    """Return the rules kernel's tables for a scenario, a player count and a game mode.

    Raises:
        InputError: The scenario cannot be played, or is too large for the kernel.
    """
    if not scenario.curses:
        raise InputError(f"{scenario.provenance.label}: there is no curse to play (define one under [curses.ID])")
    built = _Builder(scenario, players, mode).result()
    place(scenario, built.tables, built.names)
    return built


def with_routes(built: Built, routes: list[list[int]]) -> Built:
    """Return a copy of a scenario's tables with different goals, which are the actions that lift the curses.

    `routes` has a list of action indices for each curse.

    If the goals exceed `limits.GOALS` in all, only the last goals of each curse are kept.
    """
    if routes == built.routes:
        return built
    if sum(map(len, routes)) > limits.GOALS:
        routes = [route[-(limits.GOALS // len(routes)) :] for route in routes]
    tables = built.tables
    goals = [action for route in routes for action in route]
    actions = list(tables.actions)
    for action in {*goals, *tables.goals[1:]}:
        actions[action] = replace(actions[action], goals=goals.count(action))
    tables = replace(tables, actions=actions, goals=[0, *goals], goal_count=len(goals))
    return replace(built, tables=tables, routes=routes)


def with_numbers_of(mode: schema.Mode, built: Built) -> Built:
    """Return a copy of a scenario's tables for a game mode that differs from theirs only in `MODE_NUMBERS`."""
    tables = replace(built.tables, rules=replace(built.tables.rules, **_numbers_of(mode)))
    return Built(tables, built.names, built.routes, built.priced)


def _numbers_of(mode: schema.Mode) -> dict[str, Any]:
    """Return the fields of the rules record that a game mode's `MODE_NUMBERS` set."""
    revivals = _ENDLESS if mode.endless else min(mode.revivals, _ENDLESS)
    return {"revivals": revivals, "start_discards": mode.start_discards, "recovery_penalty": mode.recovery_penalty}


def pack_face(face: Face) -> int:
    """Return the counts of the symbols on a card's face, packed into one integer (see `layout.FACE_BITS`)."""
    both = face.left and face.right
    return (
        face.stars << layout.STARS
        | (face.left and not both) << layout.LEFTS
        | (face.right and not both) << layout.RIGHTS
        | both << layout.BOTHS
        | face.sevens << layout.SEVENS
        | face.curse << layout.CURSES
    )


class _Builder:
    """Collects a scenario's cards, actions and rules into the tables that the rules kernel reads."""

    def __init__(self, scenario: Scenario, players: int, mode: schema.Mode) -> None:
        self.scenario, self.content, self.players, self.mode = scenario, scenario.content, players, mode
        self.inventory = CardInventory(scenario, players, mode)
        self.names = Names(curses=list(scenario.curses))
        self.names.numbers += self.inventory.number_of
        self.names.characters += self.inventory.character_of
        self.names.areas += ["", *sorted(self.content.areas)]  # index 1 is for the terrains that are in no area
        self.code = Assembler(scenario, self.inventory, self.names)
        self.actions = [ActionRecord()]
        self.priced: dict[int, Keys] = {}
        self.cards = [CardRecord()]
        self.card_keys = [0]
        self.events = [0] * limits.EVENTS_ON_TERRAIN

    def result(self) -> Built:
        inventory, code = self.inventory, self.code
        sites = lay_out_sites(inventory, self.names)
        for group in inventory.groups:
            self._add_group(group)
        areas = [
            AreaRecord(),
            *(self._area(name, self.content.areas.get(name, schema.Area())) for name in self.names.areas[1:]),
        ]
        rules = self._rules()
        curses = [self.content.curses[name] for name in self.scenario.curses]
        setup = code.program(tuple(effect for curse in curses for effect in parse_effects(curse.setup)))
        code.finish()
        code.require(len(self.actions) - 1, limits.ACTIONS, "actions")
        code.require(sum(len(curse.goals) for curse in curses), limits.GOALS, "goals")
        start = min((curse.start for curse in curses), key=lambda key: int(key.split()[-1]))
        seated = [inventory.character_of[name] for name in self.content.rules.characters]
        seated = seated[: self.players + sum(entry.event == "join" for entry in self.content.schedule.values())]
        routes = self._routes(curses)
        goals = [action for route in routes for action in route]
        tables = Tables(
            rules=rules,
            start=inventory.numbers[inventory.number_of[start]].site,
            setup=setup,
            all_curses=(1 << len(curses)) - 1,
            advanced=inventory.advanced,
            common_cards=inventory.common_cards,
            deck_slots=1 << max(inventory.largest_deck - 1, 0).bit_length(),
            card_count=len(self.cards),
            stack_count=len(inventory.stacks),
            site_count=len(sites),
            action_count=len(self.actions),
            counter_count=len(self.names.counters),
            goal_count=len(goals),
            character_count=len(inventory.character_of),
            schedule_count=len(self.content.schedule),
            area_count=len(areas),
            spares_items=any(card.keeps_durability for card in self.cards),
            seated=seated + [0] * (limits.PLAYERS - len(seated)),
            characters=inventory.characters,
            schedule=[
                layout.ScheduleRecord(
                    after=entry.after, event=ScheduleEvent[entry.event.upper()], seat=entry.player - 1
                )
                for entry in sorted(self.content.schedule.values(), key=lambda entry: entry.after)
            ],
            areas=areas,
            cards=self.cards,
            card_keys=self.card_keys,
            goals=[0, *goals],
            events=self.events,
            actions=self.actions,
            modifiers=code.modifiers,
            numbers=inventory.numbers,
            stacks=inventory.stacks,
            sites=sites,
            ops=code.ops,
            conditions=code.conditions,
            banners=code.banners,
            options=code.options,
        )
        return Built(with_clocks(tables), self.names, routes, self.priced)

    def _routes(self, curses: list[schema.Curse]) -> list[list[int]]:
        """Return the indices of the actions that lift each curse (its goals), in order.

        Each action's `goals` field is also set to the number of times that the action occurs in those lists.
        """
        action_of = self.names.action_of_id
        for goal in (goal for curse in curses for goal in curse.goals):
            self.actions[action_of[goal]].goals += 1
        return [[action_of[goal] for goal in curse.goals] for curse in curses]

    def _rules(self) -> layout.RulesRecord:
        rules, mode = self.content.rules, self.mode
        murder = self._add_action(("modes", "traitor", "murder"), mode.murder, None, 0) if mode.murder else 0
        by_count = [rules.limits_for(max(1, count)) for count in range(1 + limits.PLAYERS)]
        return layout.RulesRecord(
            players=self.players,
            single_halves=rules.halves == "single",
            saving=rules.saving,
            forgetting=rules.forgetting,
            new_characters=rules.new_characters,
            has_table_events=bool(mode.fates or self.content.schedule or rules.table_size),
            fates=min(mode.fates, 255),
            traitors=min(mode.traitors, 255),
            auto_success=rules.auto_success,
            trade_cost=rules.trade_cost,
            paranoid=self.code.number(rules.paranoid) if rules.paranoia else 0,
            murder=murder,
            table_size=rules.table_size,
            save_interval=rules.save_interval,
            action_cap=rules.action_cap,
            strain=rules.strain,
            limits=[layout.LimitsRecord(**player_limits.model_dump()) for player_limits in by_count],
            **_numbers_of(mode),
        )

    def _area(self, name: str, area: schema.Area) -> AreaRecord:
        if name in self.content.areas:
            self.priced[len(self.actions)] = "areas", name, "explore"
        return AreaRecord(
            forbids=sum({self.code.type_bits[kind] for kind in area.forbids}),
            number=self.code.number(f"area {name}"),
            explore=self._add_action(("areas", name or "fog", "explore"), area.explore, None, 0),
            card=self.inventory.area_cards.get(name, 0),
        )

    def _add_action(self, keys: Keys, action: schema.Action, card: schema.Card | None, design: int) -> int:
        code = self.code
        placed = survey.placed(self.content, keys, action, card)
        success = (Effect("explore"), *placed.success) if keys[0] == "areas" else placed.success
        effects = list(walk(success + placed.failure))
        verbs = {effect.verb for effect in effects}
        required = code.prerequisites([parse_condition(phrase) for phrase in action.requires])
        discounts = sorted((code.resource_bits[name], cards) for name, cards in action.discounts.items())
        self.actions.append(
            ActionRecord(
                key=luck_key(*keys),
                type_bit=code.type_bits[placed.type],
                discounted=sum(bit for bit, _ in discounts),
                discounts=[cards for _, cards in discounts],
                success=code.program(success),
                failure=code.program(placed.failure),
                first_condition=required.start,
                end_condition=required.stop,
                cost=action.cost_for(self.players),
                need=action.need_for(self.players),
                target_kind=next(
                    (target_kind for verb, target_kind in reversed(_TARGET_KINDS.items()) if verb in verbs),
                    TargetKind.NOTHING,
                ),
                direction=DIRECTIONS.index(action.direction) if action.direction else 0,
                section=CanalSection[(action.section or "any").upper()],
                secret=Secret[(action.secret or "none").upper()],
                locked=action.locked,
                everyone=action.everyone,
                alone=action.alone,
                mandatory=action.mandatory,
                once=action.once,
                has_restrictions=bool(action.once or action.requires or action.everyone or action.section),
                reads_successes=any("successes" in effect.values_read() for effect in effects),
                eats=placed.type == _EATING,
                crafts="craft" in verbs,
            )
        )
        self.names.actions.append(ActionName(f"{keys[1]}.{keys[-1]}", dotted(keys), placed.type, design))
        return len(self.actions) - 1

    def _add_group(self, group: CardGroup) -> None:
        source, design = group.source, len(self.names.designs)
        printed = source if isinstance(source, schema.Card) else None
        fields: dict[str, Any] = {"design": design, "owner": group.owner, "number": group.number, "stack": group.stack}
        kind: str = (
            printed.kind if printed else "character" if source else "curse" if group.face == "curse" else "skill"
        )
        if isinstance(source, schema.Area):
            kind = "area"
            fields |= self._lasting_effects(source.effects, area=self.names.areas.index(group.id, 2))
        elif source:
            section = "cards" if printed else "characters"
            fields["first_action"] = len(self.actions)
            for name, action in sorted(source.actions.items()):
                self.priced[len(self.actions)] = section, group.id, "actions", name
                self._add_action((section, group.id, "actions", name), action, printed, design)
            fields["end_action"] = len(self.actions)
            fields["mandatory"] = any(action.mandatory for action in source.actions.values())
            fields["edible"] = any(action.eats for action in self.actions[fields["first_action"] :])
            in_item = bool(printed and printed.durability)
            fields |= self._lasting_effects(source.effects, in_item=in_item)
            fields["active_when_held"] = bool(source.effects) and not in_item
        if printed:
            fields |= self._printed_fields(printed)
        card = CardRecord(
            kind=Kind.SKILL if kind == "advanced" else Kind[kind.upper()],
            face=pack_face(parse_face(group.face)) if group.face else 0,
            **fields,
        )
        events = [self.code.number(key) for key in printed.events] if printed else []
        self.cards += [card] * group.copies
        owner = self.names.characters[group.owner]
        self.card_keys += [luck_key(kind, owner, group.id, copy) for copy in range(group.copies)]
        self.events += (events + [0] * (limits.EVENTS_ON_TERRAIN - len(events))) * group.copies
        name = source.name or group.id if source else "Curse" if kind == "curse" else "Skill"
        self.names.designs.append(Design(group.id, name, kind))
        self.names.cards += [design] * group.copies
        self.names.faces += [group.face] * group.copies

    def _lasting_effects(self, phrases: list[str], *, area: int = 0, in_item: bool = False) -> dict[str, int]:
        fields = {"first_modifier": len(self.code.modifiers), "affects": 0, "hinders": 0, "unusual": 0}
        for modifier in self.code.add_modifiers(phrases, area):
            used_separately = in_item and (modifier.price or modifier.redraw)
            fields["unusual"] |= bool(modifier.ongoing or modifier.condition or modifier.area or used_separately)
            fields["affects"] |= modifier.early_types | modifier.late_types & ~layout.PROTECTS
            fields["hinders"] |= modifier.hinders
        parsed = list(map(parse_modifier, phrases))
        return fields | {
            "end_modifier": len(self.code.modifiers),
            "item_size": sum(modifier.item_size for modifier in parsed),
            "skill_hand": max(-limits.HAND, min(limits.HAND, sum(modifier.skill_hand for modifier in parsed))),
        }

    def _printed_fields(self, card: schema.Card) -> dict[str, int]:
        code = self.code
        return {
            "keywords": code.keywords(card.keywords),
            "resources": sum({code.resource_bits[name] for name in card.resources}),
            "on_reveal": code.program(parse_effects(card.on_reveal)),
            "companion": code.number(card.companion),
            "durability": card.durability,
            "keeps_durability": not card.wears,
            "area": self.names.areas.index(card.area, 2) if card.area else 1,
            "lays": bool(card.events),
            "price": card.price,
            "banish": card.banish,
            "hunting_ground": card.hunting_ground,
            "never_banished": card.hunting_ground and not self.content.rules.banish_grounds,
            "predator": card.predator,
            "discards": card.discards,
        }
