"""The base classes of the views and of the components inside them."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any, ClassVar

from nicegui import ui

from sim7c.workbench.access import Access
from sim7c.workbench.questions import Questions
from sim7c.workbench.tabs import Tabs
from sim7c.workbench.workspace import LoadedScenario, TabWorkspace


@dataclass(frozen=True)
class ViewContext:
    """The objects that a view needs from the page and the server."""

    workspace: TabWorkspace
    tabs: Tabs
    access: Access
    go: Callable[..., None]  # Switches to the named view, and passes any keyword arguments to it.


class Component(ABC):
    """A part of the page that creates its elements once, and updates them whenever `refresh` is called."""

    def __init__(self, context: ViewContext) -> None:
        self.context, self.workspace = context, context.workspace

    @property
    def opened(self) -> LoadedScenario:
        """The scenario that is open. Only components that are hidden when no scenario is open may use this."""
        assert self.workspace.opened
        return self.workspace.opened

    @property
    def questions(self) -> Questions:
        """A builder of job specifications for the open scenario and the party's current settings."""
        return Questions(self.opened, self.workspace.state.party.model_copy(deep=True))

    def remember(self, **fields: ui.input | ui.number | ui.select | ui.checkbox) -> None:
        """Give these fields the values that they had when the view was last shown, and keep any new values."""
        values = self.workspace.form_values
        for name, field in fields.items():
            field.value = values.get(name, field.value)
            field.on_value_change(partial(lambda name, event: values.update({name: event.value}), name))

    @abstractmethod
    def refresh(self) -> None:
        """Schedule any jobs that the component needs, and show their results so far.

        This is called on every redraw, so it must be quick.
        """


class View(Component):
    """One of the screens that the navigation bar switches between."""

    TITLE: ClassVar[str]
    ICON: ClassVar[str]
    HEADING: ClassVar[str] = ""  # The page heading for a view that does not show the scenario's title.
    NEEDS_SCENARIO: ClassVar[bool] = True
    NEEDS_FINISHED_CURSE: ClassVar[bool] = False  # Whether the view is of no use until the curse can be won.

    def receive(self, **request: Any) -> None:
        """Handle the keyword arguments that another view passed when it switched to this one."""
