"""Writes a file of every format that users store, so that later releases can be tested on this release's files.

`make release-files` writes them into `tests/released/VERSION/`, with `readings.json`, which records what this release
reads from each. `test_released.py` finds every such record, and tests that the files still read that way.

The subfolder `built-in` has the files that refer to a built-in curse. Checkpoints and caches are left out, because no
other release reads them. A part that exists is never written again, so delete it first if it has not been released.
"""

import json
import re
import shutil
import sqlite3
import sys
import tempfile
import tomllib
from contextlib import chdir, closing
from pathlib import Path

import sim7c
from sim7c import register
from sim7c.engine.games import Cell
from sim7c.runner.cells import grid
from sim7c.workbench import steering, tracking
from sim7c.workbench.design import map_edits
from sim7c.workbench.design.edited import EditedScenario
from sim7c.workbench.state import (
    ComparedSettings,
    Draft,
    PartySettings,
    TabState,
    TrackedCards,
    TrackedGame,
    overrides_of,
    with_edits,
)
from sim7c.workbench.store import TabIdentity, TabStore
from tests.project.interface import KEPT, documented, interface, released
from tests.support.command import CASES

SCENARIO, BUILT_IN = "atoll.toml", "voracious-goddess"
RECORD = "readings.json"

_EDITS = [
    "cards.wreck.actions.dive.cost=4",
    "cards.wreck.actions.dive.failure.1=3",
    "cards.tide.effects.2=24",
    "deck.common.curse-=1",
    "curses.atoll.avoid=['013']",
    "cards-=['gulls']",
    "cards+={rope = {kind = 'skill', face = '*'}, oil = {kind = 'quest', number = '301'}}",
]
_BUILT_IN_EDITS = {"cards.meat.actions.eat.success.1": 4, "rules.save_interval": 50}
_BUILT_IN_COSTS = "cards.*.actions.climb.cost"
# People write these files by hand, and the workbench writes table files with the same keys.
_TYPED = {
    "table.toml": 'format = 1\nplayers = 2\nmode = "easy"\npile = "5x* 3x*R L curse"\nheld = "**"\nextra = "*L7"\n'
    'unseen = 4\nmoves = "draw * *L, keep *, discard **, recover 2, return *R, add **, remove *, left 40"\n',
    "counted-table.toml": 'format = 1\nmode = "easy"\ncurse_count = 2\nleft = 6\nheld_count = 4\npile_curses = 3\n'
    "revivals_used = 1\n",
    "route.csv": "action,draw,need,sevens,bonus,recover,penalty,repeat,retry\nWalk,2,,,,,,3,\nHunt,3,2,1,1,6,2,1,yes\n",
}


def write_own_files():
    """Write the files that need no built-in curse into the current folder, and return their names."""
    shutil.copy(CASES / SCENARIO, SCENARIO)
    sim7c.export(SCENARIO, "workbook.xlsx")
    sim7c.export(SCENARIO, "sheets")
    sim7c.apply(SCENARIO, "overlay.toml", overrides=_EDITS)
    sim7c.run(SCENARIO, players="1-2", games=50, seed=7, threads=1, out="games.parquet")
    sim7c.replay("games.parquet", 0, players=2).position(8, "position.toml")
    sim7c.train(SCENARIO, generations=1, batch=10, games=10, threads=1, out="agent.toml")
    for name, text in _TYPED.items():
        Path(name).write_text(text, encoding="utf-8")
    _write_tabs()
    return [SCENARIO, "sheets/scenario.toml", *(path.name for path in Path().glob("*.*") if path.name != SCENARIO)]


def write_built_in_files():
    """Write the files that refer to built-in content into the current folder, and return their names."""
    edits = [f"{path}={value}" for path, value in {**_BUILT_IN_EDITS, _BUILT_IN_COSTS: 5}.items()]
    sim7c.apply(BUILT_IN, "built-in-overlay.toml", overrides=edits)
    sim7c.run(BUILT_IN, players=2, games=20, seed=7, threads=1, out="games.parquet")
    games = sim7c.read_results("games.parquet").games
    longest = games.loc[games["actions"].idxmax()]
    sim7c.replay("games.parquet", int(longest["game"])).position(int(longest["actions"]) // 2, "built-in-position.toml")
    return [path.name for path in Path().iterdir()]


def _write_tabs():
    """Save a tab with edits of the map, a pinned way, a named version and a real game, as the text of its database."""
    edited = EditedScenario.of(sim7c.check(SCENARIO), ())
    draft = Draft()
    for change in (
        lambda design: map_edits.add_area(design, "Lagoon"),
        lambda design: map_edits.remove_card(design, "gulls"),
    ):
        edited, _, _ = edited.redesigned(change, {})
        draft.commit(edited.edits)
    draft.baseline = draft.versions["Calmer"] = draft.edits
    way = {"routes": {"atoll": ["011", "012", "015", "wreck.dive"]}, "avoid": ["013"], "description": "by the cape"}
    draft.commit(with_edits(draft.edits, steering.pinning(way, edited.scenario)))
    draft.commit(())
    draft.undo()
    cards = TrackedCards(
        pile={"*": 4}, held={"**": 1}, extra={"*L7": 1}, removed={"L": 1}, moves=["recover 2", "draw *R"]
    )
    table = TrackedGame(
        players=2,
        mode="easy",
        curse_count=2,
        cards=cards,
        earlier=[TrackedCards(left=9, pile_curses=2, held_count=3)],
        card_777_used=True,
        setup_open=False,
        locked=True,
        hunt_locked=False,
        craft_locked=True,
        open_dialogs=["hunt"],
        numbers={"need": 3, "hunt_draw": 4, "craft_bonus": 1, "moves": 5},
    )
    party = PartySettings(
        players=2, mode="easy", counts=[1, 2], modes=["easy"], skill="expert", knowledge="first-time", games=500, seed=3
    )
    state = TabState(
        view="edit",
        theme="dark",
        source=SCENARIO,
        drafts={SCENARIO: draft},
        party=party,
        compared=ComparedSettings(curses=[SCENARIO], modes=["hardcore"]),
        table=table,
        game=4,
        step=6,
        uploads="0123456789abcdef",
    )
    with tempfile.TemporaryDirectory() as scratch:
        TabStore(Path(scratch)).save(TabIdentity("here", "old", SCENARIO, "127.0.0.1"), state)
        with closing(sqlite3.connect(Path(scratch, "tabs.sqlite"))) as database:
            database.execute("UPDATE keys SET secret = 'not-a-secret'")
            Path("tabs.sql").write_text("\n".join([*database.iterdump(), ""]), encoding="utf-8")


def _content(scenario):
    """Return what the atoll's own files define. The default modes and agents may change in a later release."""
    content = scenario.content.model_dump(
        exclude_defaults=True, include={"deck", "characters", "areas", "cards", "curses"}
    )
    assumed = {value.path: list(value.plausible) for value in scenario.assumptions if value.path.startswith("cards.")}
    return {"played": scenario.curses, "assumed": assumed, **{key: _entries(table) for key, table in content.items()}}


def _entries(table):
    """Return a table with a list of its keys, so that an entry which a later release wrongly keeps is noticed."""
    return {"keys": sorted(table), "values": table}


def _results(path):
    saved = sim7c.read_results(path)
    games = saved.games
    return {
        "seed": saved.seed,
        "rules_version": saved.rules_version,
        "played_ways": saved.to_dict()["played_ways"],
        "wins": saved.summary["wins"].tolist(),
        "rows": {name: len(table) for name, table in saved.tables.items()},
        "totals": games.select_dtypes(["number", "bool"]).sum().astype(int).to_dict(),
        # Without the same hash, a result of the earlier release could not be replaced without --force.
        "registered_as": register.entry_for("result", path.name, path),
    }


def _agent(path):
    """Return the weights that are played for an agent file, as far as the file gives them."""
    (cell,) = grid([sim7c.load(path.with_name(SCENARIO))], players=1, modes=None, agents=[str(path)])
    return Cell(*cell).weights.model_dump(include=set(tomllib.loads(path.read_text(encoding="utf-8"))))


def _cards(cards):
    return {
        zone: {face: round(copies, 6) for face, copies in getattr(cards, zone).items()}
        for zone in ("deck", "pile", "held")
    } | {"danger": cards.danger}


def _tabs(path):
    with tempfile.TemporaryDirectory() as scratch:
        with closing(sqlite3.connect(Path(scratch, "tabs.sqlite"))) as database:
            database.executescript(path.read_text(encoding="utf-8"))
        (saved,) = TabStore(Path(scratch)).tabs("here")
    state = saved.state
    edited = sim7c.load(path.with_name(state.source), overrides=overrides_of(state.drafts[state.source].edits))
    return {"state": state.model_dump(), "edited": _content(edited), "cards": _cards(tracking.cards_now(state.table))}


def _built_in_overlay(path):
    scenario = sim7c.load(path)
    recorded = re.findall(r'^"(cards\..*\.climb\.cost)" = ', path.read_text(encoding="utf-8"), re.MULTILINE)
    return {
        name: value for pattern in (*_BUILT_IN_EDITS, *recorded) for name, value in scenario.amounts(pattern).items()
    }


def _route(path):
    columns = path.read_text(encoding="utf-8").splitlines()[0].split(",")
    return sim7c.route(path, games=64, threads=1).steps[columns].to_dict("list")


_READERS = {
    "games.parquet": _results,
    "position.toml": lambda path: sim7c.Game(path.with_name(SCENARIO), position=path).position(),
    "agent.toml": _agent,
    "table.toml": lambda path: _cards(sim7c.table_cards(table=path)),
    "counted-table.toml": lambda path: _cards(sim7c.table_cards(table=path)),
    "route.csv": _route,
    "tabs.sql": _tabs,
    "built-in-overlay.toml": _built_in_overlay,
    "built-in-position.toml": lambda path: sim7c.Game(BUILT_IN, position=path).position(),
}


def reading(path):
    """Return what today's sim7c reads from a stored file, as JSON data. A file with no reader above is a scenario."""
    read = _READERS.get(path.name, lambda path: _content(sim7c.load(path)))
    return json.loads(json.dumps(read(path)))


def write_part(folder, write):
    """Have `write` fill a new folder, and record the reading of each file. Leave a folder that has a record alone."""
    if (folder / RECORD).exists():
        print(f"{folder} is written already.")
        return
    with tempfile.TemporaryDirectory() as scratch, chdir(scratch):
        lines = [f" {json.dumps(name)}: {json.dumps(reading(Path(name)))}" for name in sorted(write())]
        Path(RECORD).write_text("{\n" + ",\n".join(lines) + "\n}\n", encoding="utf-8")
        shutil.copytree(scratch, folder, dirs_exist_ok=True, copy_function=shutil.copyfile)
    print(f"Wrote {folder}.")


def write_interface(path):
    """List the documented names that no earlier release has, unless this release has its list already."""
    if not path.exists():
        with tempfile.TemporaryDirectory() as scratch:
            new = documented(interface(Path(scratch)) - released())
        path.write_text("".join(f"{line}\n" for line in sorted(new)), encoding="utf-8")
        print(f"Wrote {path}.")


if __name__ == "__main__":
    release = Path(sys.argv[1]).resolve() if sys.argv[1:] else KEPT / sim7c.__version__
    write_part(release, write_own_files)
    write_interface(release / "interface.txt")
    write_part(release / "built-in", write_built_in_files)
