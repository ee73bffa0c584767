"""The keys that belong to one scenario file, and are not merged with those of others."""

from typing import Annotated, Any

from pydantic import AfterValidator, Field, model_validator

from sim7c import limits
from sim7c.content import paths
from sim7c.content.language.schema import StrictModel, Text
from sim7c.errors import InputError


def _checked_path(path: str) -> str:
    paths.split(path)
    return path


_DottedPath = Annotated[str, AfterValidator(_checked_path)]


class Mark(StrictModel):
    """Says that values are assumed, and what else they might be. Give `range`, `spread` or `choices`."""

    range: list[int] | None = Field(
        default=None, min_length=2, max_length=2, description="The lowest and highest value."
    )
    spread: int | None = Field(default=None, ge=1, description="How far either way from the value given.")
    least: int = Field(default=0, description="With spread: the lowest value.")
    choices: list[str | bool | int] | None = Field(default=None, min_length=2, description="Every plausible value.")
    why: str = Field(default="", description="What is not known.")

    @model_validator(mode="after")
    def _one_form(self) -> "Mark":
        if sum(form is not None for form in (self.range, self.spread, self.choices)) != 1:
            raise InputError('give one of "range", "spread" and "choices"')
        if self.range and self.range[0] > self.range[1]:
            raise InputError('"range" runs from the lowest value to the highest')
        return self


class Header(StrictModel):
    """The keys that belong to one file and are not merged."""

    format: int = Field(description="The format version.")
    include: list[str] = Field(
        default=["base"],
        max_length=limits.INCLUDED_FILES,
        description="Shipped packs, shipped curses or files to build on.",
    )
    play: list[str] | None = Field(default=None, description="The curses to play, if not those that this file defines.")
    stand_in: bool = Field(default=False, description="What this file defines stands in for cards that are not public.")
    assumed: dict[str, Mark] = Field(
        default={}, description="Path or glob = a mark on the values that this file gives."
    )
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
    amounts: dict[str, int] = Field(
        default={},
        description="The path of one entry of an earlier file's list = its new amount. Other entries are not changed.",
    )
    was: dict[_DottedPath, Any] = Field(
        default={},
        description="Path = the value that the earlier files gave. It is an error if they no longer have that path.",
    )
    expects: list[_DottedPath] = Field(
        default=[],
        description="Paths of entries that this file changes. It is an error if the earlier files do not have one.",
    )
    remove: list[_DottedPath] = Field(
        default=[],
        description="Paths of entries or keys to take out of the earlier files, before this file's values are added.",
    )
