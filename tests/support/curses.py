"""Generated curses, for fitting the agents' valuation and for testing it on content that had no part in the fit.

An even number gives a new map, with the Skill cards of `base` changed a little. An odd one sets new goals on the
shipped continent. Four of every eight are harder, as their fog costs more. The fit uses numbers from FITTED on, so
every lower number is held out. Options add a clock, more loops, or prizes that lie off the way. They use random numbers
of their own, so that the rest of a number's curse stays the same.
"""

import copy
import random
import tempfile
from functools import cache
from itertools import pairwise, permutations
from pathlib import Path

import sim7c
from sim7c.content.scenario import Scenario
from sim7c.engine.games import Outcome

FITTED = 1000
TYPES = ["climb", "fight", "swim", "balance", "pull", "dig", "hide", "search", "think", "pray", "open", "play music"]
TYPES += ["decipher", "handle", "observe", "orientate"]
RESOURCES = ["wood", "wood", "stone", "vine", "foliage", "bamboo", "bone", "poison"]
KEYWORDS = ["stamina", "agility", "skill", "aggressiveness", "will", "stealth"]
STEPS = {"north": (0, 1), "east": (1, 0), "south": (0, -1), "west": (-1, 0)}
BACK = {"north": "south", "east": "west", "south": "north", "west": "east"}


@cache
def _pack(name):
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "pack.toml")
        path.write_text(f'format = 1\ninclude = ["{name}"]\n', encoding="utf-8")
        return sim7c.load(path).to_dict()["content"]


class _Maker:
    def __init__(self, number):
        self.chance, self.numbers = random.Random(number), iter(range(700, 998))
        self.content = copy.deepcopy(_pack("continent" if number % 2 else "base"))
        self.cards = self.content["cards"]
        self.types, self.grid, self.tour_steps = self.chance.sample(TYPES, 7), {}, 0

    def add(self, kind, **fields):
        """Add a card with a new number, and return that number."""
        number = str(next(self.numbers))
        self.cards[f"{kind}-{number}"] = {"kind": kind, "number": number, **fields}
        return number

    def trial(self, low, high, **fields):
        need = self.chance.randint(low, high)
        failure = self.chance.choice(["discard 1", "discard 2", "discard 3", *(f"take {n}" for n in range(101, 107))])
        cost = max(0, need + self.chance.randint(-1, 1))
        return {"type": self.chance.choice(self.types), "cost": cost, "need": need, "failure": [failure], **fields}

    def effect(self):
        chance = self.chance
        if chance.random() < 0.3:
            return f"move: -{chance.randint(1, 2)} cards"
        return f"{', '.join(chance.sample([*self.types, 'hunt', 'fish'], 3))}: +{chance.randint(1, 3)} successes"

    def prize(self):
        chance = self.chance
        kind = chance.choice(["item", "item", "bonus", "quest", "rest", "rest", "experience"])
        if kind == "item":
            fields = {"durability": chance.randint(2, 5), "keywords": chance.sample(KEYWORDS, 2)}
            return [f"take {self.add(kind, effects=[self.effect()], **fields)}"]
        if kind == "bonus":
            return [f"take {self.add(kind, effects=[self.effect() + ' by discarding this'])}"]
        if kind == "quest":
            return [f"take {self.add(kind, effects=[f'{chance.choice(self.types)}: +1 success'])}"]
        return [f"recover {chance.randint(4, 8)}"] if kind == "rest" else ["take 003", "take 003"]

    def vary_skills(self):
        for card in self.cards.values():
            if "craft" in card.get("actions", {}):
                card["actions"]["craft"]["cost"] += self.chance.choice([-1, 0, 0, 0, 1])
                card["durability"] += self.chance.choice([-1, 0, 0, 0, 1])

    def area(self, name):
        chance = self.chance
        self.content.setdefault("areas", {})[name] = {"explore": {"cost": chance.randint(1, 2)}}
        events = [{"actions": {"face": self.trial(1, 2, mandatory=True)}} for _ in range(chance.randint(3, 6))]
        events += [{}] * 3 + [{"banish": True, "actions": {"try": self.trial(1, 1, success=["take 003"])}}]
        events += [
            {"banish": True, "actions": {"try": self.trial(1, 2, success=[chance.choice(["take 001", "take 002"])])}}
        ]
        self.cards |= {
            f"{name}-{index}": {"kind": "temporary", "area": name, **one} for index, one in enumerate(events)
        }

    def terrain(self, area, food):
        chance = self.chance
        actions = {"move": {"cost": chance.choice([1, 2, 2, 2, 3])}}
        fields = {"area": area, "resources": sorted(set(chance.sample(RESOURCES, 2))), "arrows": {}, "actions": actions}
        if chance.random() < food:
            name, prey, need = chance.choice([("hunt", "004", 2), ("hunt", "005", 3), ("fish", "006", 2)])
            success = [f"if successes >= {need + 1}: reveal 2 of {prey}", f"else: take {prey}", "banish this"]
            hunt = {"cost": need, "need": need, "locked": prey == "004", "success": success}
            fields["events"] = [self.add("permanent", hunting_ground=True, actions={name: hunt})]
        if chance.random() < (0.7 if "events" in fields else 0.1):
            actions["make-fire"] = {"cost": chance.randint(1, 2), "need": 2, "success": ["light fire"]}
        if chance.random() < 0.25:
            actions["find"] = self.trial(0, 2, once=True, success=self.prize())
        if chance.random() < 0.04:
            actions["study"] = {"type": "think", "once": True, "requires": ["experience >= 2"], "success": ["learn 4"]}
        return f"terrain-{self.add('terrain', **fields)}"

    def join(self, one, other, direction):
        one, other = self.cards[one], self.cards[other]
        ahead, behind = other["number"], one["number"]
        if self.chance.random() < 0.1:
            arrows = {direction: ahead, BACK[direction]: behind}
            ahead = behind = self.add("obstacle", arrows=arrows, actions={"cross": self.trial(2, 4, success=["cross"])})
        one["arrows"][direction], other["arrows"][BACK[direction]] = ahead, behind

    def new_map(self):
        """A winding land with side arms and some loops."""
        chance, size, food = self.chance, self.chance.randint(18, 50), self.chance.uniform(0.2, 0.45)
        for index in range(3):
            self.area(f"land{index}")
        grid = {(0, 0): self.terrain("land0", food)}
        while len(grid) < size:
            x, y = chance.choice(list(grid)[-3:] if chance.random() < 0.8 else list(grid))
            direction = chance.choice(list(STEPS))
            place = x + STEPS[direction][0], y + STEPS[direction][1]
            new = place not in grid
            grid[place] = self.terrain(f"land{3 * len(grid) // size}", food) if new else grid[place]
            if new or (direction not in self.cards[grid[x, y]]["arrows"] and chance.random() < 0.15):
                self.join(grid[x, y], grid[place], direction)
        self.grid = grid

    def add_loops(self):
        """Join about half of the neighbouring terrains of a new map that are still apart."""
        for (x, y), name in self.grid.items():
            for direction in ("north", "east"):
                other = self.grid.get((x + STEPS[direction][0], y + STEPS[direction][1]))
                if other and direction not in self.cards[name]["arrows"] and self.chance.random() < 0.5:
                    self.join(name, other, direction)

    def add_prizes(self, curse):
        """Put three prizes on the map that no goal needs. Each is worth a short detour, and one is locked."""
        key, *places = self.chance.sample(self.terrains_from(curse), 4)
        key_number = self.add("quest")
        self.cards[key]["actions"]["key"] = self.trial(0, 1, once=True, success=[f"take {key_number}"])
        for name, requires in zip(places, ([f"holding {key_number}"], [], []), strict=True):
            success = [*self.prize(), *self.prize()]
            self.cards[name]["actions"]["hoard"] = self.trial(1, 3, once=True, requires=requires, success=success)

    def add_clock(self, curse):
        """Add a deadline that leaves time for the tour and for some hunts. It counts up, or one time in four down."""
        chance, name, size = (
            self.chance,
            self.chance.choice(["dusk", "plague", "pursuit"]),
            self.chance.choice([1, 1, 3]),
        )
        ticks = chance.choice(
            [
                {"move": 1, "pathfind": 1, "hunt": 2, "fish": 2, "rest": 2},
                {"pathfind": 2, "hunt": 2, "fish": 2, "craft": 1},
            ]
        )
        length, falls = size * round((self.tour_steps + 2) * chance.uniform(2.2, 3.0)), chance.random() < 0.25
        forward, back = ("spend", "count") if falls else ("count", "spend")
        late, over = (f"<= {length // 4}", "< 1") if falls else (f">= {length - length // 4}", f">= {length}")
        effects = [f"after each {kind}: {forward} {name} {size * amount}" for kind, amount in ticks.items()]
        effects.append(f"after each action: if {name} {over}: doom generated")
        if chance.random() < 0.5:
            effects.append(f"if {name} {late}: move: +1 card")
        if chance.random() < 0.5:
            respite = self.trial(1, 3, once=True, success=[f"{back} {name} {length // 6}"])
            self.cards[chance.choice(self.terrains_from(curse))]["actions"]["respite"] = respite
        curse["setup"] = [f"take {self.add('quest', effects=effects)}", *([f"count {name} {length}"] if falls else [])]

    def terrains_from(self, curse):
        """The terrains that can be walked to from a curse's start."""
        return sorted(
            self.steps_from(next(name for name in self.cards if self.cards[name].get("number") == curse["start"]))
        )

    def steps_from(self, start):
        """The terrains that can be walked to, each with its number of steps."""
        by_number = {}
        for name, card in self.cards.items():
            if card.get("arrows") and card.get("color", "green") == "green" and not card.get("flow"):
                by_number.setdefault(card["number"], name)
        found, waiting = {start: 0}, [start]
        for name in waiting:
            for other in filter(None, map(by_number.get, self.cards[name]["arrows"].values())):
                if other not in found:
                    found[other] = found[name] + 1
                    waiting.append(other)
        return {name: steps for name, steps in found.items() if self.cards[name]["kind"] == "terrain"}

    def goal(self, name, gift):
        """Put a goal that gives this on a terrain, at times behind a guardian, and return it."""
        chance, actions = self.chance, self.cards[name]["actions"]
        toll = [f"discard {chance.randint(1, 4)}"] * (chance.random() < 0.4)
        if chance.random() < 0.7:
            actions["goal"] = self.trial(2, 5, once=True, success=[gift, "take 003", *toll])
            return f"{name}.goal"
        guardian = self.add("permanent", actions={"goal": self.trial(3, 5, once=True, success=[gift, "banish this"])})
        actions["wake"] = self.trial(1, 3, success=[f"take {guardian}", *toll])
        return f"permanent-{guardian}.goal"

    def curse(self):
        """Keys and seals lie about the map, and the last goal needs them all. The route is the shortest tour."""
        chance = self.chance
        first = "shingle-beach" if "shingle-beach" in self.cards else next(n for n in self.cards if "terrain-" in n)
        start = chance.choice(sorted(self.steps_from(first)))
        last, *others = chance.sample(sorted(self.steps_from(start)), chance.randint(3, 6))
        steps = {name: self.steps_from(name) for name in (start, *others)}
        tour = min(permutations(others), key=lambda order: sum(steps[a][b] for a, b in pairwise([start, *order, last])))
        self.tour_steps = sum(steps[here][there] for here, there in pairwise([start, *tour, last]))
        keys = {name: self.add("quest") for name in others if chance.random() < 0.5}
        route = [self.goal(name, f"take {keys[name]}" if name in keys else "count seals") for name in tour]
        requires = [f"holding {key}" for key in keys.values()] + [f"seals >= {len(others) - len(keys)}"] * (
            len(keys) < len(others)
        )
        end = self.trial(3, 7, requires=requires, success=["lift generated"])
        if chance.random() < 0.3:
            end |= {"locked": True, "cost": end["need"] + chance.randint(0, 1)}
            end["failure"] += ["count wrath", "if wrath >= 3: doom generated"] * (chance.random() < 0.5)
        self.cards[last]["actions"]["end"] = end
        return {"start": self.cards[start]["number"], "route": [*route, f"{last}.end"]}


@cache
def generated_curse(number, *, route=True, clock=False, loops=False, prizes=False):
    """The curse of this number. Without its route, the party may take the goals in any order."""
    maker = _Maker(number)
    if number % 2 == 0:
        maker.vary_skills()
        maker.new_map()
    for area in maker.content["areas"].values() if number // 4 % 2 else ():
        area["explore"] = area.get("explore", {}) | {"cost": area.get("explore", {}).get("cost", 1) + 2}
    curse = maker.curse()
    for wanted, add in ((loops, lambda _: maker.add_loops()), (prizes, maker.add_prizes), (clock, maker.add_clock)):
        if wanted:
            maker.chance = random.Random(f"{number} {add.__name__}")
            add(curse)
    maker.content["curses"] = {"generated": {key: value for key, value in curse.items() if route or key != "route"}}
    return Scenario.from_dict({"curses": ["generated"], "content": maker.content}, f"generated-{number}")


def break_even(cell, games=400, counter=""):
    """About the strain, or the head start of a `counter`, at which half of a cell's games are won, by bisection."""
    low, high = -64, 192
    while high - low > 1:
        middle = (low + high) // 2
        won = cell.play(0, 0, games, middle, strained_counter=counter).rows["outcome"] == Outcome.WON
        low, high = (middle, high) if won.mean() > 0.5 else (low, middle)
    return low


# The bell's eyrie can be reached from two sides. This override keeps the party to the side without a planned detour, so
# that a test's figures do not move when the search for a way improves.
BELL_BY_ONE_SIDE = 'curses.bell.avoid=["706", "713"]'
