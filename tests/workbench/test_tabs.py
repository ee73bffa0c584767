"""Which saved work a browser tab starts with."""

import asyncio

from sim7c.workbench.state import TrackedCards
from sim7c.workbench.store import TabStore
from sim7c.workbench.tabs import Tabs


def in_event_loop(steps):
    async def call():
        steps()

    with asyncio.Runner(loop_factory=asyncio.new_event_loop) as runner:
        runner.run(call())


def work_in(workspace, source, cards):
    workspace.state.source = source
    workspace.state.table.commit(TrackedCards(pile={"*": cards}))
    workspace.changed()


def test_a_tab_that_comes_back_under_a_new_id_gets_its_own_work(tmp_path):
    def steps():
        tabs = Tabs(TabStore(tmp_path), tmp_path, "")
        work_in(mine := tabs.attach("mine", "here"), "mine.toml", 1)
        mine.pages.add(asyncio.Event())  # The server has not yet noticed that this page is gone.
        work_in(tabs.attach("other", "here"), "other.toml", 2)
        for server in (tabs, Tabs(TabStore(tmp_path), tmp_path, "")):
            state = server.attach("reloaded", "another address", previous="mine").state
            assert state == mine.state and state is not mine.state

    in_event_loop(steps)


def test_a_new_tab_opens_the_newest_game_at_the_table_even_if_it_is_live(tmp_path):
    def steps():
        tabs = Tabs(TabStore(tmp_path), tmp_path, "")
        work_in(tabs.attach("closed", "here"), "old.toml", 1)
        work_in(live := tabs.attach("live", "here"), "new.toml", 2)
        live.pages.add(asyncio.Event())
        work_in(tabs.attach("phone", "elsewhere"), "far.toml", 3)
        state = tabs.attach("new", "here").state
        assert (state.source, state.table.cards.pile) == ("old.toml", {"*": 2})

    in_event_loop(steps)
