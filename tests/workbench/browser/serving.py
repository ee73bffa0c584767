"""A workbench in a process of its own, and a browser tab on it. The tests and the benchmark both use these."""

import os
import shutil
import signal
import subprocess
import sys
import tempfile
from urllib.parse import parse_qs, urlsplit

from playwright.sync_api import Error as PlaywrightError, expect

CHROMIUM = os.environ.get("SIM7C_CHROMIUM") or shutil.which("chromium") or shutil.which("chromium-browser")
QUIET = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]
PATIENCE = 120_000  # milliseconds; a wait may include a compile on a busy machine

expect.set_options(timeout=PATIENCE)


class Served:
    """`sim7c workbench`, started in a folder. `state` is where it keeps the tabs."""

    def __init__(self, folder, state, *arguments, port=0, program=(sys.executable, "-m", "sim7c"), **settings):
        self.folder = folder
        inherited = {name: value for name, value in os.environ.items() if not name.startswith("PYTEST")}
        self._errors = tempfile.TemporaryFile("w+", encoding="utf-8")  # noqa: SIM115
        self._process = subprocess.Popen(
            [*map(str, program), "workbench", "--no-browser", f"--port={port}", *map(str, arguments)],
            cwd=folder,
            env=inherited | {"XDG_STATE_HOME": str(state), "PYTHONFAULTHANDLER": "1"} | settings,
            stdout=subprocess.PIPE,
            stderr=self._errors,
            text=True,
        )
        self.address = self._process.stdout.readline().strip()
        assert self.address, self.errors
        parts = urlsplit(self.address)
        self.port, self.token = parts.port, parse_qs(parts.query)["token"][0]

    @property
    def resident_bytes(self):
        return 1024 * int(subprocess.check_output(["ps", "-o", "rss=", "-p", str(self._process.pid)]))

    @property
    def errors(self):
        self._errors.seek(0)
        return self._errors.read()

    def __enter__(self):
        return self

    def __exit__(self, kind, error, traceback):
        timed_out = "timeout" in str(error).lower()
        # On SIGABRT, Python prints where each of its threads is, which shows whether the server was stuck.
        self._process.send_signal(signal.SIGABRT if timed_out else signal.SIGINT)
        try:
            self._process.communicate(timeout=30)
        finally:
            self._process.kill()
        with self._errors:
            if timed_out:
                print(self.errors)
            assert "Traceback" not in self.errors, self.errors


def launch(playwright):
    return playwright.chromium.launch(executable_path=CHROMIUM, args=QUIET)


class Tab:
    """A page of the workbench, in the words of its user."""

    def __init__(self, context, address):
        self.page, self.faults, self.requests = context.new_page(), [], []
        self.page.set_default_timeout(PATIENCE)
        self.page.on("pageerror", lambda error: self.faults.append(str(error)))
        self.page.on("dialog", lambda dialog: self.faults.append(f"a script ran: {dialog.message}") or dialog.dismiss())
        self.page.on("request", lambda request: self.requests.append(request.url))
        self.page.goto(address)
        expect(self.page.get_by_role("heading", level=1)).to_be_visible()

    def describe(self):
        """Say whether Chromium still draws the page, and what its status lines show. This helps after a timeout."""
        try:
            self.page.wait_for_function("(window.framesSeen = (window.framesSeen ?? 0) + 1) > 2", timeout=5000)
        except PlaywrightError as error:
            return f"Chromium draws no frames: {error}"
        lines = self.page.locator("[data-part$=status]").all_text_contents()
        return f"Chromium draws frames. The status lines show {lines}."

    def part(self, name):
        return self.page.locator(f'[data-part="{name}"]')

    def press(self, name, within=None):
        (self.part(within) if within else self.page).get_by_role("button", name=name, exact=True).click()

    def pick(self, part, value):
        self.part(part).locator(f'[data-pick="{value}"]').click()

    def go(self, view):
        button = self.page.get_by_role("navigation").get_by_role("button", name=view)
        button.click()
        expect(button).to_have_attribute("aria-current", "page")

    def open(self, source, part="files"):
        self.go("Start")
        self.pick(part, source)
        expect(self.part("verdict")).to_be_visible()

    def choose(self, label, *options):
        field = self.page.get_by_role("combobox", name=label)
        typed = field.evaluate("field => field.tagName == 'INPUT' && !field.readOnly")
        for option in options:
            if typed:
                field.fill(option)
            else:
                field.press("Enter")
            self.page.get_by_role("option", name=option, exact=True).click()
        if field.get_attribute("aria-expanded") == "true":
            field.press("Escape" if len(options) > 1 else "Tab")
        expect(self.page.get_by_role("option")).to_have_count(0)

    def fill(self, label, text):
        self.page.get_by_label(label, exact=True).last.fill(str(text))

    def figure(self, name):
        return self.page.locator(f'[data-figure="{name}"] b')

    def cell(self, entry, column):
        return self.page.locator(f'[row-id="{entry}"] [col-id="{column}"]')

    def edit(self, entry, column, text):
        self.cell(entry, column).click()
        self.page.locator(".ag-cell-inline-editing input").fill(str(text))
        self.page.keyboard.press("Enter")

    def settle(self, part="status"):
        expect(self.part(part).locator('[data-state="done"]')).to_be_attached()

    def unfold(self, part):
        self.part(part).locator("xpath=descendant-or-self::details").first.wait_for(state="attached")
        # Find the folds and open them in one step, because the page may replace them at any moment.
        folds = "parts.flatMap(part => [part, ...part.querySelectorAll('details')])"
        self.part(part).evaluate_all(f"parts => {folds}.forEach(fold => fold.open = true)")
        return self.part(part)

    def tick(self, part, name):
        """Tick or untick a checkbox."""
        self.part(part).get_by_role("checkbox", name=name).click()

    def with_few_games(self, *, without_players="234"):
        """On Difficulty, play 200 games, and leave out some player counts."""
        self.choose("Games", "200")
        self.unfold("rows and columns")
        for count in without_players:
            self.tick("Player counts to show", count)
            expect(self.part("rates")).not_to_contain_text(f"{count} players")
        return self

    def command(self, title):
        return self.unfold("sharing").get_by_role("group", name=f"Command: {title}", exact=True).locator("code")

    def download(self, button, title=None):
        place = self.unfold("sharing").get_by_role("group", name=title, exact=True) if title else self.page
        with self.page.expect_download() as download:
            place.get_by_role("button", name=button, exact=True).click()
        self.downloaded_name = download.value.suggested_filename
        return download.value.path()

    def series(self, chart, name):
        """The points of one line of a chart, by their place on the axis; empty if there is no such line."""
        options = self.part(chart).locator(".nicegui-echart").evaluate("chart => getElement(chart).chart?.getOption()")
        lines = [line["data"] for line in (options or {}).get("series", []) if line.get("name") == name]
        return dict(zip(options["xAxis"][0]["data"], lines[0], strict=True)) if lines else {}
