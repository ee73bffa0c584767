"""The job that measures what each card is worth, and shows provisional results while it runs."""

from contextlib import suppress
from typing import Any

import sim7c
from sim7c.workbench.design.edited import own_cards_of
from sim7c.workbench.jobs import Job

_GAMES_FOR_A_FIRST_LOOK, _CARDS_FOR_A_FIRST_LOOK = 100, 3


class _HasRowsError(Exception):
    """Raised to stop the quick first call of `sim7c.prices` as soon as each card has a rough result.

    Cancelling the call would also stop it, but would leave a checkpoint behind.
    """


def price_cards(scenario: sim7c.Scenario, options: dict[str, Any], job: Job) -> sim7c.PricesResult:
    """Call `sim7c.prices` with these options, and keep the rows so far in the job's `data`.

    The full study takes some seconds to produce its first row. To show something sooner, we first price a few Skill
    cards from far fewer games. The full study's rows replace those rough rows later.
    """
    first, rough = _first_skill_cards(scenario), dict[str, Any]()

    def show_rows(update: sim7c.Progress) -> None:
        job.data = {"cards": [*(rough | {row["card"]: row for row in update.tables.get("cards", ())}).values()]}
        job.report(update)

    def stop_at_first_rows(update: sim7c.Progress) -> None:
        rough.update({row["card"]: row for row in update.tables.get("cards", ())})
        show_rows(update)
        if len(rough) == len(first):
            job.notify()
            raise _HasRowsError

    if "games" not in options and first:
        first_look: dict[str, Any] = options | {"games": _GAMES_FOR_A_FIRST_LOOK, "only": first}
        with suppress(_HasRowsError, sim7c.InputError):  # The study itself reports any error that matters.
            sim7c.prices(scenario, **first_look, progress=stop_at_first_rows, cancel=job.cancel)
    return sim7c.prices(scenario, **options, progress=show_rows, cancel=job.cancel)


def _first_skill_cards(scenario: sim7c.Scenario) -> list[str]:
    """Return a few Skill cards that the price list is sure to include: the user's own, if they have any cards."""
    cards = scenario.content.cards
    priced = own_cards_of(scenario) or cards.keys()
    skills = [name for name, card in cards.items() if name in priced and card.kind == "skill" and not card.owner]
    return skills[:_CARDS_FOR_A_FIRST_LOOK]
