"""The part of the tuning form in which the user says which costs may change and which are kept fixed."""

from typing import cast

from nicegui import events
from typing_extensions import override

from sim7c.workbench.tunable_costs import TunableCost, costs_of
from sim7c.workbench.views.base import Component, ViewContext
from sim7c.workbench.widgets import Fragment, select


class CostList(Component):
    """A checkbox for each of the user's own costs, and a list from which built-in costs can be added.

    If the user has no costs of their own, the checkboxes are for the costs of the curse's goals instead.
    """

    def __init__(self, context: ViewContext) -> None:
        super().__init__(context)
        self.costs: dict[str, TunableCost] = {}
        self._made_for: object = None
        self._list = Fragment(self._pick, name="costs")
        self._others = select("Let a built-in cost change too", {}, with_input=True, on_change=self._add)

    @property
    def free(self) -> dict[str, TunableCost]:
        """The action costs that the automatic balancer may change, under their dotted paths."""
        return {path: self.costs[path] for path, ticked in self._listed().items() if ticked}

    @override
    def refresh(self) -> None:
        if (edited := self.workspace.edited) is not self._made_for:
            self._made_for, self.costs = edited, costs_of(edited.scenario, edited.lists, edited.own_cards)
        listed = self._listed()
        self._list.show("cost_list", [(path, self.costs[path], ticked) for path, ticked in listed.items()])
        others = {path: cost.label for path, cost in self.costs.items() if path not in listed}
        if others != self._others.options:
            self._others.set_options(others, value=None)

    @property
    def _choices(self) -> dict[str, bool]:
        """For each action cost that the user has ticked or unticked, whether the automatic balancer may change it."""
        return cast("dict[str, bool]", self.workspace.form_values.setdefault("free costs", {}))

    def _listed(self) -> dict[str, bool]:
        own = [path for path, cost in self.costs.items() if cost.is_own]
        usual = own or [path for path, cost in self.costs.items() if cost.is_goal]
        return dict.fromkeys(usual, True) | {path: free for path, free in self._choices.items() if path in self.costs}

    def _pick(self, choice: str) -> None:
        listed = self._listed()
        if choice in ("all", "none"):
            self._choices.update(dict.fromkeys(listed, choice == "all"))
        elif choice in listed:
            self._choices[choice] = not listed[choice]
        self.workspace.notify()

    def _add(self, event: events.ValueChangeEventArguments[str | None]) -> None:
        if event.value:
            self._choices[event.value] = True
            self.workspace.notify()
