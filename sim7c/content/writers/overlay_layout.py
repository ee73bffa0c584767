"""Sorting a list of edits into the keys and tables of an overlay file. docs/content.md describes the format."""

from collections.abc import Mapping, Sequence
from typing import Any

from sim7c.content import paths
from sim7c.content.assumptions import Assumption
from sim7c.content.changes import Change
from sim7c.content.paths import Keys
from sim7c.content.readers.sources import GROWING_LISTS
from sim7c.content.writers.toml_text import toml_text


class OverlayLayout:
    """Collects the edits of one overlay, along with a record of what each edit relies on in the included files."""

    def __init__(self, included: dict[str, Any]) -> None:
        """Start an empty overlay on top of `included`, which is the content with all of its defaults filled in."""
        self._included = included
        self._values: dict[Keys, Any] = {}
        self._whole_cards: dict[str, Any] = {}
        self._amounts: dict[str, int | None] = {}
        self._was: dict[str, Any] = {}
        self._marks: dict[str, dict[str, Any]] = {}
        self._expected: dict[str, None] = {}
        self._removed: list[str] = []

    def add(self, edit: Change) -> None:
        """Add one edit to the overlay."""
        keys, old, new = edit
        path = paths.dotted(keys)
        if new is None:
            self._removed.append(path)
        elif isinstance(keys[-1], int):
            self._amounts[path] = paths.amount_of(new) if isinstance(new, str) else new
            self._was[paths.dotted(keys[:-1])] = paths.value_at(self._included, keys[:-1])
        elif keys[0] == "deck":
            self._values[keys] = new - (old or 0)
        elif keys[0] in GROWING_LISTS:
            # When files are merged, this list is appended to the earlier files' list. If the edit only adds entries at
            # the end, write just those. Otherwise remove the old list and write the whole new one.
            if new[: len(old)] == old:
                self._values[keys] = new[len(old) :]
            else:
                self._removed.append(path)
                self._values[keys] = new
        else:
            if keys[:-1] == ("cards",):
                self._whole_cards[str(keys[1])] = new
            else:
                self._values[keys] = new
            if old is None:
                self._expect_entry(keys)
            else:
                self._was[path] = old

    def _expect_entry(self, keys: Keys) -> None:
        """Add the card, action or other entry that this path lies in to the overlay's `expects` list, if it exists.

        Loading the overlay then fails with a clear message if that entry has been renamed or removed.
        """
        for entry in (paths.entry_of(keys), keys[:2]):
            if paths.value_at(self._included, entry) is not None:
                self._expected[paths.dotted(entry)] = None
                return

    def keep_marks(self, assumed: Mapping[Keys, Assumption]) -> None:
        """Keep guessed values marked as guesses when the overlay rewrites the list that contains them.

        A value that a later file sets normally counts as confirmed, even if it was only copied along with its list.
        """
        for keys, assumption in assumed.items():
            if keys[:-1] in self._values:
                plausible = assumption.plausible
                is_range = isinstance(plausible, range)
                mark: dict[str, Any] = {"range": [plausible[0], plausible[-1]]} if is_range else {"choices": plausible}
                self._marks[assumption.path] = mark | {"why": assumption.why}

    def text(self, remarks: Sequence[str], header: Mapping[str, Any]) -> str:
        """Return the text of the file. It starts with the remarks as comments, and then the keys of `header`."""
        import tomlkit

        lists = {"remove": self._removed, "expects": list(self._expected)}
        parts = [toml_text(remarks, {**header, **{name: listed for name, listed in lists.items() if listed}})]
        parts.append("".join(_dotted_line(keys, value) for keys, value in self._values.items()))
        tables = {"cards": self._whole_cards, "amounts": self._amounts, "assumed": self._marks, "was": self._was}
        parts += [tomlkit.dumps({name: table}) for name, table in tables.items() if table]
        return "\n".join(filter(None, parts))


def _dotted_line(keys: Keys, value: Any) -> str:
    """Return one line of TOML that sets a value by its full path.

    Each line is formatted separately, because tomlkit takes minutes to add thousands of dotted keys to one document.
    """
    import tomlkit

    key = tomlkit.key([str(key) for key in keys]).as_string()
    text = "{}" if value == {} else tomlkit.item(value).as_string()
    if keys[0] == "deck":
        text += " # copies added" if value >= 0 else " # copies removed"
    return f"{key} = {text}\n"
