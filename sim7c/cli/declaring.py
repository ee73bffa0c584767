"""Declaring a command as plain data, and turning that declaration into a function that typer can run.

Every option may be given more than once. An option whose `kind` is a list keeps every value. An option that has a
`separator` joins its values, so that `--mode normal --mode easy` means `--mode normal,easy`. Any other option uses its
last value, and prints a note if an earlier value was different.
"""

import inspect
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, get_origin

import typer
from typer.core import TyperGroup

from sim7c import notes

REQUIRED: Any = ...  # the `default` of an argument or option that must be given


@dataclass(frozen=True)
class Argument:
    """A positional argument of a command.

    Attributes:
        metavar: The name that `--help` shows for it, such as `SCENARIO`.
        help: What `--help` says about it.
        kind: The type of its value, such as `int` or `list[str]`.
        default: Its value if it is not given. None leaves the default to the Python call.
    """

    metavar: str
    help: str
    kind: Any = str
    default: Any = REQUIRED

    def for_typer(self) -> tuple[Any, Any]:
        """Return the annotation and the default by which typer recognises this argument."""
        return self.kind, typer.Argument(self.default, metavar=self.metavar, help=self.help)

    def value(self, given: Any) -> Any:
        """Return the value to pass to the command, from what typer has parsed."""
        return given


@dataclass(frozen=True)
class Option:
    """An option of a command.

    Attributes:
        usage: Its flags followed by the name of its value, such as `--pile --seen FACES`. An option that has no value,
            such as `--json` or `--pairs/--no-pairs`, is true or false.
        help: What `--help` says about it.
        kind: The type of its value, such as `int` or `list[str]`.
        default: Its value if it is not given. None leaves the default to the Python call.
        separator: The text between the entries, if one value can hold a list, as in `--mode normal,easy`.
        bounds: The lowest and the highest number that it accepts, if the Python call does not check that.
    """

    usage: str
    help: str
    kind: Any = str
    default: Any = None
    separator: str = ""
    bounds: tuple[int, int] | tuple[None, None] = (None, None)

    def for_typer(self) -> tuple[Any, Any]:
        """Return the annotation and the default that declare this option to typer.

        An option with a value is declared as a list, so that typer keeps every value if the option is repeated.
        """
        *flags, metavar = self.usage.split()
        if not flags:
            return bool, typer.Option(self.default, self.usage, help=self.help)
        kind = self.kind if get_origin(self.kind) is list else list[self.kind]  # type: ignore[name-defined]
        default, (low, high) = self.default if self.default in (None, REQUIRED) else [self.default], self.bounds
        return kind, typer.Option(default, *flags, metavar=metavar, help=self.help, min=low, max=high)

    def value(self, given: Any) -> Any:
        """Return the value to pass to the command, from all the values that typer has parsed."""
        if not isinstance(given, list) or get_origin(self.kind) is list:
            return given
        if self.separator:
            return self.separator.join(given)
        if dropped := ", ".join(str(value) for value in dict.fromkeys(given[:-1]) if value != given[-1]):
            flag = self.usage.split()[0]
            notes.warn(f"{flag} takes one value and is given more than once: {given[-1]} is used, and not {dropped}")
        return given[-1]


Parameters = Mapping[str, Argument | Option | None]
"""A command's arguments and options, each under the keyword that its value is passed as. None leaves one out."""


def command(parameters: Parameters) -> Callable[[Callable[..., None]], Callable[..., None]]:
    """Return a decorator that gives a function these command-line parameters. The function's docstring is its help.

    The function is called with a keyword argument for each parameter whose value is not None.
    """
    declared = {name: parameter for name, parameter in parameters.items() if parameter}

    def decorate(run: Callable[..., None]) -> Callable[..., None]:
        def call(**given: Any) -> None:
            run(**{name: declared[name].value(value) for name, value in given.items() if value not in (None, [])})

        signature = [
            inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, annotation=kind, default=default)
            for name, (kind, default) in ((name, parameter.for_typer()) for name, parameter in declared.items())
        ]
        call.__signature__, call.__doc__ = inspect.Signature(signature), run.__doc__  # type: ignore[attr-defined]
        call.__annotations__ = {parameter.name: parameter.annotation for parameter in signature}
        return call

    return decorate


class GroupedHelp(TyperGroup):
    """The top-level command, whose `--help` lists the commands under a heading for each group."""

    def format_commands(self, ctx: Any, formatter: Any) -> None:
        """Write each group's heading and its commands, each with the first line of its help."""
        groups, width = dict[str, list[tuple[str, str]]](), max(map(len, self.commands))
        for name, listed in self.commands.items():
            summary = (listed.help or "").partition("\n")[0]
            groups.setdefault(getattr(listed, "rich_help_panel"), []).append((name.ljust(width), summary))  # noqa: B009
        for heading, rows in groups.items():
            with formatter.section(heading):
                formatter.write_dl(rows)
