"""Saved results: a Parquet file with a row for each game, written as the games are played. See docs/results.md."""

import json
import os
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
from numpy.typing import NDArray

from sim7c.errors import InputError
from sim7c.runner import checksums
from sim7c.runner.cells import CellKey
from sim7c.runner.labels import Labels
from sim7c.runner.results import CellResult
from sim7c.runner.tally import OUTCOMES, outcome_index

if TYPE_CHECKING:
    import pandas as pd

FORMAT = 1
_STAMP, _RUN, _CHECKSUMS = b"sim7c", b"sim7c.run", b"sim7c.checksums"  # keys of the file's metadata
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
_COUNTER_PREFIX = "counter_"
_COPIED = ("actions", "cards", "revivals", "deck", "goals", "traitor")


class RowWriter:
    """Writes games in row groups of a fixed size, so that the file does not depend on how they were cut into blocks."""

    def __init__(self, writer: Any) -> None:
        self._writer = writer
        self._cell: tuple[CellKey, Labels] | None = None
        self._held: list[NDArray[Any]] = []
        self._first = self._count = 0

    def add(self, key: CellKey, labels: Labels, first: int, rows: NDArray[Any]) -> None:
        """Add the next games' rows for one player count, mode and agent. `first` is the first game's number."""
        if not self._cell or self._cell[0] != key:
            self._write(self._count)
            self._cell, self._first = (key, labels), first
        self._held.append(rows)
        self._count += len(rows)
        while self._count >= _GROUP_ROWS:
            self._write(_GROUP_ROWS)

    def finish(self, run: dict[str, Any]) -> None:
        """Write the last rows, and the run summary that `read_run` returns."""
        self._write(self._count)
        self._writer.add_key_value_metadata({_RUN: json.dumps(run, separators=(",", ":"))})

    def _write(self, count: int) -> None:
        if count and self._cell:
            rows = np.concatenate(self._held)
            self._writer.write_table(_table(self._writer.schema, rows[:count], self._first, *self._cell))
            self._held, self._first, self._count = [rows[count:]], self._first + count, self._count - count


@contextmanager
def writing(scratch: Path, stamp: dict[str, Any], labels: Iterable[Labels]) -> Iterator[RowWriter]:
    """Yield a writer for this file, and then add the checksums.

    Args:
        scratch: The file to write.
        stamp: The versions and the seed.
        labels: The names of terrains, actions and counters, for each player count, mode and agent. Each counter that
            any of them names gets a column.
    """
    counters = {_COUNTER_PREFIX + name: pa.int32() for cell in labels for name in cell.counters}
    schema = pa.schema([*_SCHEMA, *counters.items()]).with_metadata({_STAMP: json.dumps({"format": FORMAT, **stamp})})
    with scratch.open("w+b") as file:  # pyarrow itself cannot open a file whose name is not UTF-8
        with pq.ParquetWriter(file, schema, compression="zstd", write_page_checksum=True) as writer:
            yield RowWriter(writer)
            writer.add_key_value_metadata({_CHECKSUMS: checksums.PLACEHOLDER})
        checksums.seal(file)


def read_run(path: str | os.PathLike[str]) -> dict[str, Any]:
    """Return a file's versions, seed and run summary as one dictionary. No row is read."""
    with _reading(path, rows=False) as parquet:
        metadata = parquet.metadata.metadata or {}
        if _STAMP not in metadata:
            raise InputError(f"{path}: not a result that sim7c saved")
        stamp = json.loads(metadata[_STAMP])
        if stamp["format"] != FORMAT:
            raise InputError(f"{path}: format: unknown version {stamp['format']} (this sim7c reads {FORMAT})")
        run = json.loads(metadata[_RUN])
        return {**stamp, **run, "cells": tuple(map(CellResult.from_dict, run["cells"]))}


def read_games(path: str | os.PathLike[str]) -> "pd.DataFrame":
    """Return a table with a row for each game."""
    with _reading(path, rows=True) as parquet:
        games: pd.DataFrame = parquet.read().to_pandas()
    return games


@contextmanager
def _reading(path: str | os.PathLike[str], *, rows: bool) -> Iterator[Any]:
    """Yield the open Parquet file, once its footer, and with `rows` all of it, has passed its checksums."""
    if not os.path.isfile(path):
        raise InputError(f"{path}: no such file")
    try:
        with open(path, "rb") as file:
            if not checksums.is_intact(file, with_body=rows):
                raise InputError(f"{path}: cannot read it as a saved result: it is damaged (a checksum does not match)")
            yield pq.ParquetFile(file, page_checksum_verification=True)
    except InputError:
        raise
    except (OSError, ValueError, KeyError, TypeError, pa.ArrowException) as error:
        raise InputError(f"{path}: cannot read it as a saved result: {error}") from None


def _table(schema: Any, rows: NDArray[Any], first: int, key: CellKey, labels: Labels) -> Any:
    same = np.zeros(len(rows), np.int32)
    columns = {
        **{name: _words(same, [getattr(key, name)]) for name in ("curse", "mode", "agent")},
        **{name: rows[name].astype(_SCHEMA.field(name).type.to_pandas_dtype()) for name in _COPIED},
        "players": np.full(len(rows), key.players, np.int8),
        "game": np.arange(first, first + len(rows), dtype=np.int64),
        "outcome": _words(outcome_index(rows), OUTCOMES),
        "won": outcome_index(rows) == OUTCOMES.index("won"),
        "site": _words(rows["site"], labels.sites),
        "action": _words(rows["action"], labels.actions),
        **{_COUNTER_PREFIX + name: rows["counters"][:, index] for index, name in enumerate(labels.counters)},
    }
    return pa.table([columns.get(name, same) for name in schema.names], schema=schema)


def _words(indices: NDArray[Any], words: Sequence[str]) -> Any:
    """Return a dictionary-encoded column of `words[indices]`. An empty word is a missing value."""
    places = {word: index for index, word in enumerate(filter(None, dict.fromkeys(words)))}
    codes = np.array([places.get(word, -1) for word in words], np.int32)[indices]
    return pa.DictionaryArray.from_arrays(pa.array(codes, mask=codes < 0), pa.array(list(places), pa.string()))
