"""Saved results: a Parquet file with a row for each game, written as the games are played. See docs/results.md."""

import json
import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from sim7c.errors import InputError
from sim7c.files import replacing
from sim7c.runner.cells import Labels, Rows
from sim7c.runner.counts import OUTCOMES, outcome_of
from sim7c.runner.results import CellKey, CellResult

if TYPE_CHECKING:
    import pandas as pd

FORMAT = 1
_STAMP, _RUN = b"sim7c", b"sim7c.run"
_GROUP_ROWS = 1 << 17
_WORD = pa.dictionary(pa.int32(), pa.string())
_SCHEMA = pa.schema(
    {
        "curse": _WORD,
        "players": pa.int8(),
        "mode": _WORD,
        "agent": _WORD,
        "game": pa.int64(),
        "outcome": _WORD,
        "won": pa.bool_(),
        "actions": pa.int32(),
        "cards": pa.int32(),
        "revivals": pa.int32(),
        "deck": pa.int32(),
        "goals": pa.int32(),
        "traitor": pa.bool_(),
        "site": _WORD,
        "action": _WORD,
    }
)
_COPIED = ("actions", "cards", "revivals", "deck", "goals", "traitor")


class RowWriter:
    """Gathers rows into groups of a fixed size, so that the file is the same however the games were cut into blocks."""

    def __init__(self, writer: Any, cells: Sequence[tuple[CellKey, Labels]]) -> None:
        self._writer, self._cells = writer, cells
        self._held: list[Rows] = []
        self._place = self._first = self._count = 0

    def add(self, place: int, first: int, rows: Rows) -> None:
        """Take the next block."""
        if place != self._place:
            self._write(self._count)
            self._place, self._first = place, first
        self._held.append(rows)
        self._count += len(rows)
        while self._count >= _GROUP_ROWS:
            self._write(_GROUP_ROWS)

    def finish(self, run: dict[str, Any]) -> None:
        """Write the last rows, and what `read_run` returns."""
        self._write(self._count)
        self._writer.add_key_value_metadata({_RUN: json.dumps(run, separators=(",", ":"))})

    def _write(self, count: int) -> None:
        if count:
            rows = np.concatenate(self._held)
            self._writer.write_table(_table(rows[:count], self._first, *self._cells[self._place]))
            self._held, self._first, self._count = [rows[count:]], self._first + count, self._count - count


@contextmanager
def writing(
    path: str | os.PathLike[str], stamp: dict[str, Any], cells: Sequence[tuple[CellKey, Labels]]
) -> Iterator[RowWriter]:
    """The file takes its place only if the block ends well."""
    schema = _SCHEMA.with_metadata({_STAMP: json.dumps({"format": FORMAT, **stamp})})
    with replacing(path) as scratch, pq.ParquetWriter(scratch, schema, compression="zstd") as writer:
        yield RowWriter(writer, cells)


def read_run(path: str | os.PathLike[str]) -> dict[str, Any]:
    """The stamp, together with what `finish` was given, its cells as `CellResult`s. No row is read."""
    with _reading(path):
        notes = pq.read_metadata(Path(path)).metadata or {}
        if _STAMP not in notes:
            raise InputError(f"{path}: not a result that sim7c saved")
        stamp = json.loads(notes[_STAMP])
        if stamp["format"] != FORMAT:
            raise InputError(f"{path}: format: unknown version {stamp['format']} (this sim7c reads {FORMAT})")
        run = json.loads(notes[_RUN])
        return {**stamp, **run, "cells": tuple(map(CellResult.from_dict, run["cells"]))}


def read_games(path: str | os.PathLike[str]) -> "pd.DataFrame":
    """Every row."""
    with _reading(path):
        games: pd.DataFrame = pq.read_table(Path(path)).to_pandas()
    return games


@contextmanager
def _reading(path: str | os.PathLike[str]) -> Iterator[None]:
    if not os.path.isfile(path):
        raise InputError(f"{path}: no such file")
    try:
        yield
    except InputError:
        raise
    except (OSError, ValueError, KeyError, TypeError, pa.ArrowException) as error:
        raise InputError(f"{path}: cannot read it as a saved result: {error}") from None


def _table(rows: Rows, first: int, key: CellKey, labels: Labels) -> Any:
    same = np.zeros(len(rows), np.int32)
    columns = {
        **{name: _words(same, [getattr(key, name)]) for name in ("curse", "mode", "agent")},
        **{name: rows[name].astype(_SCHEMA.field(name).type.to_pandas_dtype()) for name in _COPIED},
        "players": np.full(len(rows), key.players, np.int8),
        "game": np.arange(first, first + len(rows), dtype=np.int64),
        "outcome": _words(outcome_of(rows), OUTCOMES),
        "won": outcome_of(rows) == OUTCOMES.index("won"),
        "site": _words(rows["site"], labels.sites),
        "action": _words(rows["action"], labels.actions),
    }
    return pa.table([columns[name] for name in _SCHEMA.names], schema=_SCHEMA)


def _words(indices: Rows, words: Sequence[str]) -> Any:
    """A column of words, each stored once. An empty word is a missing value."""
    places = {word: place for place, word in enumerate(filter(None, dict.fromkeys(words)))}
    codes = np.array([places.get(word, -1) for word in words], np.int32)[indices]
    return pa.DictionaryArray.from_arrays(pa.array(codes, mask=codes < 0), pa.array(list(places), pa.string()))
