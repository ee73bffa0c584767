"""What every view has."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, ClassVar

from sim7c.workbench.access import Access
from sim7c.workbench.questions import Questions
from sim7c.workbench.tabs import Tabs
from sim7c.workbench.workspace import Opened, Workspace


@dataclass(frozen=True)
class Context:
    """What a view may use of the page and the server."""

    workspace: Workspace
    tabs: Tabs
    access: Access
    go: Callable[..., None]  # shows another view, and hands it any keywords


class Part(ABC):
    """Some of the page. It makes its elements once, and `refresh` brings them up to date."""

    def __init__(self, context: Context) -> None:
        self.context, self.workspace = context, context.workspace

    @property
    def opened(self) -> Opened:
        """The scenario, for a part that is shown only while there is one."""
        assert self.workspace.opened
        return self.workspace.opened

    @property
    def questions(self) -> Questions:
        """The questions about that scenario and the party."""
        return Questions(self.opened, self.workspace.state.party.model_copy(deep=True))

    @abstractmethod
    def refresh(self) -> None:
        """Ask for the jobs that the state calls for, and show what they have so far. It is called often."""


class View(Part):
    """One of the page's main views."""

    TITLE: ClassVar[str]
    ICON: ClassVar[str]
    HEADING: ClassVar[str] = ""  # if it is not the scenario's title
    NEEDS_SCENARIO: ClassVar[bool] = True

    def receive(self, **request: Any) -> None:
        """Take what another view asked for when it sent the user here."""
