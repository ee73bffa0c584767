"""How soon the workbench answers a tap, an edit and a request for prices, and how much memory it takes.

python -m benchmarks.workbench [edits] [prices] [taps] [large]

It needs Chromium, and Linux or macOS. Times are taken inside the page. An edit should move the curve within 300 ms, the
price list should show its first rows within 3 s, and the server should stay under 1 GB.
"""

import json
import resource
import statistics
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import ViewportSize, expect, sync_playwright

import sim7c
from tests.workbench.browser.serving import Served, Tab, launch

CURSE = "voracious-goddess"
ENTRY = "cards.shingle-beach.actions.move"
CARDS = 2000
REPEATS = 9
DESKTOP: ViewportSize = {"width": 1280, "height": 800}

# Resolves with the milliseconds from the next Enter key until a new curve is on the screen. It looks at the curve only
# once the list of changes has the new cost, since an earlier edit's games may move it before that.
AWAIT_CURVE = """cost => {
    const part = name => document.querySelector(`[data-part="${name}"]`);
    const chart = getElement(part("survival").querySelector(".nicegui-echart")).chart;
    const curve = () => JSON.stringify(chart.getModel().getSeriesByName("with your edits")[0]?.option.data);
    const next = (listen, done) => new Promise(resolve => listen(() => done() && resolve()));
    window.delay = new Promise(resolve => addEventListener("keydown", async key => {
        const changes = part("changes");
        await next(
            check => new MutationObserver(check).observe(changes, {childList: true}),
            () => changes.textContent.includes(`→ ${cost}`),
        );
        const before = curve();
        await next(check => chart.on("rendered", check), () => curve() != before);
        requestAnimationFrame(() => setTimeout(() => resolve(performance.now() - key.timeStamp)));
    }, {once: true, capture: true}));
}"""
# Clicks a button, and resolves with the milliseconds until the server has changed the part of the page.
CLICK = """(button, part) => new Promise(resolve => {
    const start = performance.now();
    new MutationObserver(() => requestAnimationFrame(() => resolve(performance.now() - start)))
        .observe(document.querySelector(`[data-part="${part}"]`), {childList: true, subtree: true});
    button.click();
})"""

# Clicks a button, and resolves with the milliseconds until the price list has three rows.
AWAIT_PRICES = """button => new Promise(resolve => {
    const [start, list] = [performance.now(), document.querySelector('[data-part="prices"]')];
    new MutationObserver(() => list.querySelectorAll(".prices tbody tr")[2] && resolve(performance.now() - start))
        .observe(list, {childList: true});
    button.click();
})"""


def write_large_curse(path: Path) -> None:
    """The shipped curse, with further cards in a box that nobody opens."""
    cards = sim7c.load(CURSE).to_dict()["content"]["cards"].values()
    more = CARDS - sum(card.get("copies", 1) for card in cards)
    extra = [
        f'extra-{n} = {{ kind = "permanent", number = "{700 + n % 290}", actions.search.cost = {1 + n % 3} }}'
        for n in range(more)
    ]
    path.write_text("\n".join([f"format = 1\ninclude = [{json.dumps(CURSE)}]\n[cards]", *extra]), encoding="utf-8")


def edit_delays(tab: Tab, repeats: int = REPEATS) -> list[float]:
    """The edits come in threes: on an idle server, at once after that, and while the party chooses its way again."""
    tab.go("Edit")
    tab.fill("Search", "shingle beach move")
    expect(tab.page.locator(f'[row-id="{ENTRY}"]')).to_have_attribute("row-index", "0")
    delays = []
    for repeat in range(repeats):
        if repeat % 3 == 0:
            tab.settle()
        elif repeat % 3 == 2:
            expect(tab.part("status")).not_to_contain_text("Difference in win rate")
        tab.cell(ENTRY, "cost").click()
        tab.page.locator(".ag-cell-inline-editing input").fill(str(5 + repeat))
        tab.page.evaluate(AWAIT_CURVE, 5 + repeat)
        tab.page.keyboard.press("Enter")
        delays.append(tab.page.evaluate("delay"))
    return delays


def tap_delays(tab: Tab) -> list[float]:
    """A tap on a face at the table, which goes to the server and back."""
    tab.go("Table")
    delays = []
    for face in ["*R"] * REPEATS:
        delays.append(tab.part("faces").locator(f'[data-pick="{face}"]').evaluate(CLICK, "faces"))
        tab.page.wait_for_timeout(300)
    for button in ("Set-up", "New game", "Start a new game"):
        tab.press(button)
    return delays


def start_tuning(tab: Tab) -> None:
    tab.go("Balance")
    tab.page.get_by_text("More targets, and the time limit").click()
    for label, value in (("Win rate from (%)", 5), ("Win rate to (%)", 6), ("Time limit (seconds)", 3000)):
        tab.fill(label, value)
    tab.press("Tune")
    expect(tab.part("tuning status")).to_contain_text("games so far")


def price_list_seconds(tab: Tab) -> tuple[float, float]:
    """The time until the first rows of the list of all the cards are shown, and until it is complete."""
    tab.go("Balance")
    start = time.perf_counter()
    first = tab.page.get_by_role("button", name="Price the cards").evaluate(AWAIT_PRICES)
    expect(tab.part("price status").locator('[data-state="done"]')).to_be_attached(timeout=0)
    return first / 1000, time.perf_counter() - start


def peak_bytes_of_stopped_servers() -> int:
    return resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss * (1 if sys.platform == "darwin" else 1024)


@contextmanager
def workbench(source: str, view: str) -> Iterator[tuple[Served, Tab]]:
    """A new server in a folder that also has the large curse, and a tab that shows one view of a curse."""
    with tempfile.TemporaryDirectory() as name, sync_playwright() as playwright:
        write_large_curse((folder := Path(name)) / "large.toml")
        with (
            Served(folder, folder / "state", source) as server,
            launch(playwright).new_context(viewport=DESKTOP) as tabs,
        ):
            yield server, Tab(tabs, f"{server.address}&view={view}")


def show(step: str, delays: list[float]) -> None:
    print(f"{step}: median {statistics.median(delays):.0f} ms, worst {max(delays):.0f} ms", flush=True)


def edits() -> None:
    with workbench(CURSE, "edit") as (_, tab):
        show("an edit moves the curve", edit_delays(tab))


def prices() -> None:
    """The price list, after the Difficulty view has been worked out in full, and the memory that both take."""
    with workbench(CURSE, "difficulty") as (server, tab):
        tab.settle()
        first_rows, whole_list = price_list_seconds(tab)
        afterwards = server.resident_bytes
    print(f"the price list: first rows after {first_rows:.1f} s, complete after {whole_list:.0f} s")
    peak = peak_bytes_of_stopped_servers()
    print(f"the server's memory: {afterwards / 1e9:.2f} GB after the price list, {peak / 1e9:.2f} GB at most")


def taps() -> None:
    with workbench(CURSE, "balance") as (_, tab):
        show("a tap is answered on an idle server", tap_delays(tab))
        start_tuning(tab)
        show("a tap is answered during a tuning", tap_delays(tab))
        tab.go("Balance")
        expect(tab.page.get_by_role("button", name="Stop here"), "the tuning ended too soon").to_be_visible(
            timeout=5000
        )


def large() -> None:
    with workbench("large.toml", "edit") as (_, tab):
        show(f"an edit moves the curve with {CARDS:,} cards", edit_delays(tab, 6))
        show(f"a tap is answered with {CARDS:,} cards", tap_delays(tab))


if __name__ == "__main__":
    parts = {part.__name__: part for part in (edits, prices, taps, large)}
    sim7c.run(CURSE, games=1)  # The engine is compiled here, if need be, so that no server's memory includes that.
    for name in sys.argv[1:] or parts:
        parts[name]()
