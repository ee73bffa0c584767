"""Validating data with pydantic, and rewording its errors so that each names the file, the path and the cause."""

import re
from collections.abc import Callable
from typing import Any, TypeVar, get_args, get_origin

from pydantic import BaseModel, ValidationError

from sim7c.content.paths import Keys, dotted
from sim7c.errors import InputError, unknown

Model = TypeVar("Model", bound=BaseModel)
Origin = Callable[[Keys], str]
"""A function that takes the path of a value and returns the name of the file or override that set it."""

_MAX_FAULTS_SHOWN = 5
_EXPECTED_TYPE_IN_WORDS = {
    "int_type": "a whole number",
    "float_type": "a number",
    "bool_type": "true or false",
    "string_type": "text in quotes",
    "list_type": "a list in [brackets]",
    "dict_type": "a table",
    "model_type": "a table",
}


def validated(model: type[Model], tree: dict[str, Any], origin: Origin) -> Model:
    """Validate a tree of data and return it as an instance of the model.

    Raises:
        InputError: If the data is not valid. The message has one line for each of the first few faults.
    """
    try:
        return model.model_validate(tree)
    except ValidationError as error:
        faults = sorted(error.errors(include_url=False), key=lambda fault: fault["type"] == "missing")
        raise InputError(
            listed([_reword(model, fault, origin) for fault in faults[:_MAX_FAULTS_SHOWN]], len(faults))
        ) from None


def listed(lines: list[str], total: int) -> str:
    """Join the first few error messages, one on each line, and say how many of the `total` are not shown."""
    return "\n".join(
        lines[:_MAX_FAULTS_SHOWN] + ([f"and {total - _MAX_FAULTS_SHOWN:,} more"] if total > _MAX_FAULTS_SHOWN else [])
    )


def _reword(model: type[BaseModel], fault: Any, origin: Origin) -> str:
    """Turn one of pydantic's error records into a message for the user."""
    keys = place = tuple(key for key in fault["loc"] if key != "[key]")
    kind, context, given = fault["type"], fault.get("ctx", {}), fault["input"]
    shown = str(given).lower() if isinstance(given, bool) else f"{given!r:.60}"
    if kind == "extra_forbidden":
        place, cause = keys[:-1], unknown("key", str(keys[-1]), _keys_at(model, keys[:-1]))
    elif kind == "missing":
        place, cause = keys[:-1], f'"{keys[-1]}" is missing'
    elif kind == "value_error":
        cause = str(context["error"])
    elif kind in _EXPECTED_TYPE_IN_WORDS:
        cause = f"must be {_EXPECTED_TYPE_IN_WORDS[kind]}, not {shown}"
    elif kind == "literal_error":
        choices = re.findall("'([^']*)'", context["expected"])
        cause = unknown("value", str(given), choices)
        cause += "" if cause.endswith(")") else f" (choose from {', '.join(choices)})"
    elif kind == "greater_than_equal":
        cause = f"must be {context['ge']} or more, not {shown}"
    elif kind == "less_than_equal":
        cause = f"{shown} is more than the limit of {context['le']:,}"
    elif kind == "too_long":
        # The number of entries in the list that is too long, or None if pydantic stopped counting at the limit.
        count = context["actual_length"]
        most = f"more than the limit of {context['max_length']:,}"
        cause = f"it has {most} entries" if count is None else f"{count:,} entries are {most}"
    elif kind == "string_too_long":
        cause = f"{len(given):,} characters are more than the limit of {context['max_length']:,}"
    elif kind == "too_short":
        cause = f"needs {context['min_length']} or more entries"
    else:
        cause = fault["msg"]
    return ": ".join(part for part in (origin(keys), dotted(place), cause) if part)


def _keys_at(annotation: Any, keys: Keys) -> list[str]:
    """Return the keys that the schema allows in the table at this path, starting from a model or type annotation."""
    if isinstance(annotation, type) and issubclass(annotation, BaseModel):
        if not keys:
            return list(annotation.model_fields)
        return _keys_at(annotation.model_fields[str(keys[0])].annotation, keys[1:])
    if get_origin(annotation) in (dict, list):
        return _keys_at(get_args(annotation)[-1], keys[1:])
    return [key for option in get_args(annotation) for key in _keys_at(option, keys)]
