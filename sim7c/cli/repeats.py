"""What it means to give an option more than once, for every option of every command.

An option that takes a list in one text adds up: `--mode normal --mode easy` is `--mode normal,easy`. Of any other the
last value is used, with a note if that drops a different one.
"""

import functools
import inspect
from collections.abc import Callable, Sequence
from types import NoneType, UnionType
from typing import Annotated, Any, get_args, get_origin

import typer
from typer.models import OptionInfo

from sim7c import notes
from sim7c.cli.options import with_parameters

_SEPARATORS = {"COUNTS": ",", "MODES": ",", "AGENTS": ",", "TOPICS": ",", "FACES": " "}
"""For each metavar of an option that takes a list in one string: what separates the entries."""


def accept_repeats(app: typer.Typer) -> None:
    """Have the app's commands see every value of a repeated option."""
    for command in app.registered_commands:
        if command.callback:
            command.callback = _with_repeats(command.callback)


def _with_repeats(command: Callable[..., None]) -> Callable[..., None]:
    """Declare each option that has one value as a list, and reduce the list to one value before the call."""
    signature = inspect.signature(command)
    parameters = dict(signature.parameters)
    options: dict[str, OptionInfo] = {}
    for name, parameter in signature.parameters.items():
        if get_origin(parameter.annotation) is not Annotated:
            continue
        declared, option = get_args(parameter.annotation)[:2]
        kind = next(one for one in get_args(declared) if one is not NoneType) if _is_union(declared) else declared
        if isinstance(option, OptionInfo) and kind is not bool and get_origin(kind) is not list:
            options[name] = option
            default = parameter.default
            parameters[name] = parameter.replace(
                annotation=Annotated[list[kind], option],  # type: ignore[valid-type]
                default=default if default is parameter.empty else None if default in (None, "") else [default],
            )

    @functools.wraps(command)
    def reduced(**given: Any) -> None:
        for name, option in options.items():
            given[name] = _one_value(name, option, given[name]) if given[name] else signature.parameters[name].default
        command(**given)

    return with_parameters(reduced, list(parameters.values()))


def _is_union(annotation: Any) -> bool:
    return isinstance(annotation, UnionType)


def _one_value(name: str, option: OptionInfo, values: Sequence[Any]) -> Any:
    if separator := _SEPARATORS.get(option.metavar or ""):
        return separator.join(values)
    if len(set(values)) > 1:
        # Within Annotated, typer keeps an option's first flag as its `default`.
        flag = option.default if isinstance(option.default, str) else f"--{name.replace('_', '-')}"
        dropped = ", ".join(str(value) for value in dict.fromkeys(values) if value != values[-1])
        notes.warn(f"{flag} takes one value and is given more than once: {values[-1]} is used, and not {dropped}")
    return values[-1]
