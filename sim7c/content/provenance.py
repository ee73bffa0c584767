"""The origin of each value of a scenario, so that an error message can name the file, cell or override to mend."""

from dataclasses import dataclass, field

from sim7c.content import paths
from sim7c.content.paths import Keys
from sim7c.content.readers.sources import (
    Source,
    Within,
)


@dataclass(frozen=True)
class Provenance:
    """Where a scenario came from: its files, and the overrides that were applied to them."""

    label: str  # The file or built-in name that the user asked for.
    sources: tuple[Source, ...]
    # The text of each override, with the paths of the values that it set.
    changes: tuple[tuple[str, tuple[Keys, ...]], ...] = ()
    plays: tuple[str, ...] = ()  # The curses that the files play unless the caller chooses others.
    alias: str = ""  # A name that outputs show in place of the curses' names, to tell two scenarios apart.
    position: str = ""  # The name of the starting position in error messages.
    agents: tuple[str, ...] = ()  # The agent files that have been read into the content.
    extra_curses: tuple[str, ...] = ()  # The shipped curses that were read only because the caller chose them.
    within: Within = None  # The only folders from which agent files and positions may be read.
    # A token that identifies the scenario's cards, map and effects. An edited copy keeps the same token if only the
    # costs or required successes of actions were changed. Any other edit gives the copy a new token.
    shape: object = field(default_factory=object, compare=False)

    @property
    def notes(self) -> list[str]:
        """The warnings about parts of the files that were ignored or whose meaning had to be guessed."""
        return [note for source in self.sources for note in source.notes]

    @property
    def overridden_paths(self) -> dict[Keys, None]:
        """The path of each value that an override named, in order, as the keys of a dictionary."""
        return dict.fromkeys(keys for _, named in self.changes for keys in named)

    def origin(self, keys: Keys) -> str:
        """Return the name of the override, or the place in a file, that last set the value at this path.

        If nothing set that value, the result names the place of the nearest table that contains it.
        """
        for change, named in reversed(self.changes):
            if any(path[: len(keys)] == keys[: len(path)] for path in named):
                return change
        for depth in range(len(keys), 0, -1):
            for source in reversed(self.sources):
                if paths.value_at(source.body, keys[:depth]) is not None or keys[:depth] in source.amounts:
                    return source.place(keys[:depth])
        return self.label

    def fault(self, keys: Keys, cause: str) -> str:
        """Return an error message that names the origin of a value, its path and the cause."""
        return f"{self.origin(keys)}: {paths.dotted(keys)}: {cause}"
