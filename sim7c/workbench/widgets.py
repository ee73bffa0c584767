"""The basic elements that the views are built from.

Text from users' files must reach the page only as a plain label or through `Fragment`, so that it is always escaped.
"""

from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import contextmanager
from functools import cache
from typing import Any

import jinja2
from nicegui import ui

from sim7c import words
from sim7c.workbench.charts import ChartOptions

Handler = Callable[..., Any]

_STAYS_OPEN = "This stays open, so that nothing you entered is lost. Close it with one of the buttons at its foot."


@cache
def _macros() -> Any:
    """Return the public Jinja macros of all the templates, by name."""
    templates = jinja2.Environment(
        loader=jinja2.PackageLoader("sim7c.workbench", "templates"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    for function in (words.percent, words.percent_range, words.counted, words.value_text):
        templates.globals[function.__name__] = function
    modules = [templates.get_template(name).module for name in templates.list_templates()]
    return {name: macro for module in modules for name, macro in vars(module).items() if not name.startswith("_")}


class Fragment(ui.element, component="assets/fragment.js"):
    """An element that shows the HTML output of a Jinja macro from `templates/`, with all text escaped.

    When the user clicks a child that has a `data-pick` attribute, `on_pick` is called with the attribute's value.
    """

    def __init__(self, on_pick: Handler | None = None, *, name: str = "") -> None:
        super().__init__()
        self._shown: object = None
        self.props["content"] = ""
        if name:
            self.props["data-part"] = name
        if on_pick:
            self.on("pick", lambda event: on_pick(event.args))

    def show(self, macro: str, *arguments: Any) -> None:
        """Render the named macro with these arguments. If nothing has changed, nothing is sent to the browser."""
        if (macro, arguments) != self._shown:
            self._shown = macro, arguments
            if (content := str(_macros()[macro](*arguments)).strip()) != self.props["content"]:
                self.props["content"] = content

    def show_text(self, text: str, tone: str = "") -> None:
        """Show a paragraph of text, or nothing if it is empty. `tone` is `note`, `warning`, `error` or `good`."""
        self.show("paragraph", text, tone)


class ConnectionNotice(ui.element, component="assets/connection.js"):
    """A dialog that blocks the page while the server is out of reach, and afterwards says if any input was lost."""


class ToggleButtons(Fragment):
    """A labelled row of toggle buttons, in which the chosen options appear pressed."""

    def __init__(self, label: str, on_pick: Handler, *, labelled: bool = True) -> None:
        super().__init__(on_pick, name=label)
        self._label, self._labelled = label, labelled

    def offer(self, options: Mapping[Any, str], chosen: Collection[Any]) -> None:
        """Show a button for each option, and mark those in `chosen` as pressed.

        `options` maps each value to its label. Clicking a button passes its value, as a string, to the click handler.
        """
        self.show("choices", self._label, dict(options), list(chosen), self._labelled)


class Checkboxes(Fragment):
    """A labelled group of checkboxes. Ticking or unticking one calls `on_pick` with its value, as a string."""

    def __init__(self, label: str, on_pick: Handler) -> None:
        super().__init__(on_pick, name=label)
        self._label = label

    def offer(self, options: Mapping[Any, str], chosen: Collection[Any], *, fixed: Collection[Any] = ()) -> None:
        """Show a checkbox for each option, and tick those in `chosen`. Those in `fixed` cannot be changed."""
        self.show("checkboxes", self._label, dict(options), list(chosen), list(fixed))


class ChartElement(ui.element):
    """An ECharts chart with whole numbers on its horizontal axis.

    A click calls `on_pick` with the number there, and with the value on the vertical axis.
    """

    def __init__(self, description: str, on_pick: Handler, *, name: str) -> None:
        super().__init__()
        self.classes("chart").props.update({"role": "img", "aria-label": description, "data-part": name})
        self._shown: object = None
        with self:
            self._chart = ui.echart({}, renderer="svg")
            height = f"getElement({self._chart.id}).chart.convertFromPixel({{yAxisIndex: 0}}, click.event.offsetY)"
            self._chart.on(
                "componentClick",
                lambda event: on_pick(int(event.args["name"]), event.args["height"]),
                js_handler=f"click => emit({{name: click.name, height: {height}}})",
            )

    def show(self, draw: Callable[..., ChartOptions], *arguments: Any) -> None:
        """Draw the chart that `draw(*arguments)` returns, unless the arguments are the same as last time."""
        if arguments != self._shown:
            self._shown = arguments
            self._chart.props["options"] = draw(*arguments)


def box(classes: str = "", tag: str = "div") -> ui.element:
    """Return an empty container element with these CSS classes."""
    return ui.element(tag).classes(classes)


def text(words: str, classes: str = "", tag: str = "p") -> ui.label:
    """Return an element that shows plain text. By default it is a paragraph."""
    label = ui.label(words).classes(classes)
    label.tag = tag
    return label


@contextmanager
def panel(title: str, about: str = "", classes: str = "") -> Iterator[ui.element]:
    """Create a section with a title and an optional description. Elements made in the `with` block go inside it."""
    with box(f"panel {classes}", "section") as section:
        section.props["aria-label"] = title
        text(title, tag="h2")
        if about:
            text(about, "note")
        yield section


@contextmanager
def fold(title: str) -> Iterator[ui.element]:
    """Create a section that shows only its title until it is opened. Elements made in the `with` block go inside it."""
    with box("more", "details") as element:
        text(title, tag="summary")
        with box():
            yield element


def button(label: str, on_click: Handler, *, icon: str | None = None, main: bool = False) -> ui.button:
    """Return a button. Set `main` to highlight it as the primary action of its form."""
    element = ui.button(label, on_click=on_click, icon=icon, color=None).props("unelevated no-caps")
    return element.classes("action main" if main else "action")


def icon_button(label: str, icon: str, on_click: Handler) -> ui.button:
    """Return a button that shows only an icon, with `label` as its tooltip and its name for screen readers."""
    element = button("", on_click, icon=icon).classes("icon")
    element.props.update({"aria-label": label, "title": label})
    return element


def text_field(label: str, value: str = "", *, hint: str = "") -> ui.input:
    """Return a field for one line of text."""
    field = ui.input(label, value=value).props("outlined dense stack-label autocapitalize=off spellcheck=false")
    field.props["placeholder"] = hint
    return field


def number_field(label: str, value: int | None, low: int, high: int) -> ui.number:
    """Return an input field for a whole number between `low` and `high`. Read its value with `whole_number`."""
    return ui.number(label, value=value, min=low, max=high, precision=0).props("outlined dense stack-label")


def whole_number(field: ui.number) -> int:
    """Return a number field's value as an integer within the field's range, or its minimum if it is empty."""
    return int(min(max(field.min if field.value is None else field.value, field.min), field.max))


def select(label: str, options: Mapping[Any, str], value: Any = None, **settings: Any) -> ui.select:
    """Return a drop-down list."""
    field = ui.select(dict(options), label=label, value=value, **settings)
    return field.props("outlined dense stack-label options-dense behavior=menu")


@contextmanager
def dialog(title: str, classes: str = "") -> Iterator[ui.dialog]:
    """Open a dialog that is deleted when it closes. Elements made in the `with` block go inside it.

    Once anything has been typed in it, only its own buttons close it; see `guard_input`.
    """
    with ui.context.client.content, ui.dialog(value=True) as element, box(f"dialog {classes}") as frame, panel(title):
        frame.on("input", lambda: guard_input(element), [], throttle=1)
        element.props["aria-label"] = title
        element.on("shake", lambda: ui.notify(_STAYS_OPEN, position="top"), [])
        element.on("hide", element.delete)
        yield element


def guard_input(element: ui.dialog) -> None:
    """Keep the user from losing what they have entered in a dialog by accident.

    Esc or a click beside the dialog then only says how to close it, and the browser asks before it leaves the page.
    """
    element.props("persistent").classes("has-input")


def confirm(question: str, consequence: str, label: str, action: Callable[[], None]) -> None:
    """Open a dialog that asks a question, and call `action` if the user presses the button with this `label`."""

    def agree() -> None:
        if element.value:  # A double click must not do it twice.
            element.close()
            action()

    with dialog(question) as element:
        text(consequence)
        with box("row end"):
            button("Cancel", element.close)
            button(label, agree, main=True)
