"""The header of a scenario file: keys such as `include`, which apply to that file only and are never merged."""

from collections.abc import Sequence
from typing import Annotated, Any

from pydantic import AfterValidator, Field, model_validator

from sim7c import limits
from sim7c.content import paths
from sim7c.content.language.fields import StrictModel, Text
from sim7c.errors import InputError


def _checked_path(path: str) -> str:
    paths.split(path)
    return path


_DottedPath = Annotated[str, AfterValidator(_checked_path)]


class Mark(StrictModel):
    """One entry of `[assumed]`, which says what a guessed value might be. Give `range`, `spread` or `choices`."""

    range: list[int] | None = Field(
        default=None, min_length=2, max_length=2, description="The lowest and highest value."
    )
    spread: int | None = Field(
        default=None, ge=1, description="How far the true value may be above or below the one given."
    )
    least: int = Field(default=0, description="The lowest value that `spread` may reach.")
    choices: list[str | bool | int] | None = Field(default=None, min_length=2, description="Every plausible value.")
    why: str = Field(default="", description="Why the value is not known.")

    @model_validator(mode="after")
    def _has_exactly_one_form(self) -> "Mark":
        if sum(form is not None for form in (self.range, self.spread, self.choices)) != 1:
            raise InputError('give one of "range", "spread" and "choices"')
        if self.range and self.range[0] > self.range[1]:
            raise InputError('"range" runs from the lowest value to the highest')
        return self


class OwnParts(StrictModel):
    """The spreadsheet columns and sheets that the user has told sim7c to ignore, such as private notes."""

    own_columns: list[Text] = Field(
        default=[],
        max_length=limits.SHEET_COLUMNS,
        description="Columns of your own in the included spreadsheets. They are not read, and no note names them.",
    )
    own_sheets: list[Text] = Field(
        default=[],
        max_length=limits.WORKBOOK_SHEETS,
        description="Sheets of your own in the included workbooks. They are not read, and no note names them.",
    )

    @staticmethod
    def of(parts: "Sequence[OwnParts]") -> "OwnParts":
        """Return all the columns and sheets that any of several files tells sim7c to ignore."""
        return OwnParts.model_construct(
            own_columns=[name for part in parts for name in part.own_columns],
            own_sheets=[name for part in parts for name in part.own_sheets],
        )


class Header(OwnParts):
    """The keys that apply to one scenario file only, and are not merged with those of other files."""

    format: int = Field(description="The format version.")
    include: list[str] = Field(
        default=["base"],
        max_length=limits.INCLUDED_FILES,
        description="Shipped packs, shipped curses or files to build on.",
    )
    play: list[str] | None = Field(default=None, description="The curses to play, if not those that this file defines.")
    stand_in: bool = Field(
        default=False, description="Flags everything that this file defines as an invented stand-in for real content."
    )
    assumed: dict[str, Mark] = Field(
        default={}, description="Marks this file's values as guesses. Each key is a path or a glob."
    )
    amounts: dict[str, int] = Field(
        default={},
        description="New amounts for single entries of lists in earlier files. Each key is the path of an entry.",
    )
    was: dict[_DottedPath, Any] = Field(
        default={},
        description="What the earlier files gave for each changed path. It is an error if they no longer have it.",
    )
    expects: list[_DottedPath] = Field(
        default=[],
        description="Paths of entries that this file changes. It is an error if the earlier files do not have one.",
    )
    remove: list[_DottedPath] = Field(
        default=[],
        description="Paths of entries or keys to take out of the earlier files, before this file's values are added.",
    )
