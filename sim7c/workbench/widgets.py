"""The small parts that views are made of. Users' text reaches the page only as a label or through `Fragment`."""

from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import contextmanager
from functools import cache
from typing import Any

import jinja2
from nicegui import ui

from sim7c import words
from sim7c.workbench.charts import Options

Handler = Callable[..., Any]


@cache
def _macros() -> Any:
    templates = jinja2.Environment(
        loader=jinja2.PackageLoader("sim7c.workbench", "templates"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.globals.update(percent=words.percent, percent_range=words.percent_range, counted=words.counted)
    modules = [templates.get_template(name).module for name in templates.list_templates()]
    return {name: macro for module in modules for name, macro in vars(module).items() if not name.startswith("_")}


class Fragment(ui.element, component="assets/fragment.js"):
    """HTML from a macro of templates/, which escapes all text. A click on a `data-pick` element passes on its value."""

    def __init__(self, on_pick: Handler | None = None, *, name: str = "") -> None:
        super().__init__()
        self._shown: object = None
        self.props["content"] = ""
        if name:
            self.props["data-part"] = name
        if on_pick:
            self.on("pick", lambda event: on_pick(event.args))

    def show(self, macro: str, *arguments: Any) -> None:
        """Show a macro's output. Nothing is sent if the arguments equal the last ones."""
        if (macro, arguments) != self._shown:
            self._shown = macro, arguments
            self.props["content"] = str(_macros()[macro](*arguments)).strip()

    def say(self, text: str, tone: str = "") -> None:
        """Show a paragraph, or nothing if there is no text. `tone` is note, warning, error or good."""
        self.show("paragraph", text, tone)


class Choices(Fragment):
    """A labelled row of buttons, some of which are pressed."""

    def __init__(self, label: str, on_pick: Handler, *, labelled: bool = True) -> None:
        super().__init__(on_pick, name=label)
        self._label, self._labelled = label, labelled

    def offer(self, options: Mapping[Any, str], chosen: Collection[Any]) -> None:
        """Show a button for each value, with its text. The handler gets the value as text."""
        self.show("choices", self._label, dict(options), list(chosen), self._labelled)


class Chart(ui.element):
    """An ECharts chart over a row of categories. A click passes on the category."""

    def __init__(self, description: str, on_pick: Handler, *, name: str) -> None:
        super().__init__()
        self.classes("chart").props.update({"role": "img", "aria-label": description, "data-part": name})
        self._shown: object = None
        with self:
            self._chart = ui.echart({}, renderer="svg")
            self._chart.on("componentClick", lambda event: on_pick(int(event.args["name"])), ["name"])

    def show(self, draw: Callable[..., Options], *arguments: Any) -> None:
        """Draw the chart, unless the arguments equal the last ones."""
        if arguments != self._shown:
            self._shown = arguments
            self._chart.props["options"] = draw(*arguments)


def box(classes: str = "", tag: str = "div") -> ui.element:
    """Return a plain element to put others in."""
    return ui.element(tag).classes(classes)


def text(words: str, classes: str = "", tag: str = "p") -> ui.label:
    """Return a paragraph, or another element of plain text."""
    label = ui.label(words).classes(classes)
    label.tag = tag
    return label


@contextmanager
def panel(title: str, about: str = "", classes: str = "") -> Iterator[ui.element]:
    """Within the block, add elements to a titled section."""
    with box(f"panel {classes}", "section") as section:
        section.props["aria-label"] = title
        text(title, tag="h2")
        if about:
            text(about, "note")
        yield section


def button(label: str, on_click: Handler, *, icon: str | None = None, main: bool = False) -> ui.button:
    """Return a button. The `main` one of a form stands out."""
    made = ui.button(label, on_click=on_click, icon=icon, color=None).props("unelevated no-caps")
    return made.classes("action main" if main else "action")


def icon_button(label: str, icon: str, on_click: Handler) -> ui.button:
    """Return a button that shows only its icon."""
    made = button("", on_click, icon=icon).classes("icon")
    made.props.update({"aria-label": label, "title": label})
    return made


def text_field(label: str, value: str = "", *, hint: str = "") -> ui.input:
    """Return a field for one line of text."""
    field = ui.input(label, value=value).props("outlined dense stack-label autocapitalize=off spellcheck=false")
    field.props["placeholder"] = hint
    return field


def number_field(label: str, value: int | None, low: int, high: int) -> ui.number:
    """Return a field for a whole number. Read it with `whole`."""
    return ui.number(label, value=value, min=low, max=high, precision=0).props("outlined dense stack-label")


def whole(field: ui.number) -> int:
    """Return a number field's value, within its range. An empty one gives its least."""
    return int(min(max(field.min if field.value is None else field.value, field.min), field.max))


def select(label: str, options: Mapping[Any, str], value: Any = None, **settings: Any) -> ui.select:
    """Return a drop-down list."""
    field = ui.select(dict(options), label=label, value=value, **settings)
    return field.props("outlined dense stack-label options-dense behavior=menu")


@contextmanager
def dialog(title: str, classes: str = "") -> Iterator[ui.dialog]:
    """Within the block, add elements to a dialog, which opens at once and is deleted when it closes."""
    with ui.context.client.content, ui.dialog(value=True) as made, box(f"dialog {classes}"), panel(title):
        made.props["aria-label"] = title
        made.on("hide", made.delete)
        yield made
