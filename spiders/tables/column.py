"""A column as its distinct values, so that each is parsed once however many rows hold it."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

import numpy as np
import pyarrow as pa
from numpy.typing import DTypeLike, NDArray

Value = TypeVar("Value", covariant=True)
Parsed = TypeVar("Parsed")


@dataclass(frozen=True, eq=False)
class Cells(Generic[Value]):
    values: Sequence[Value]
    places: NDArray[np.integer]
    """For each row, the place of its value."""

    @staticmethod
    def of(texts: pa.ChunkedArray) -> Cells[str]:
        encoded = texts.dictionary_encode().combine_chunks()
        return Cells(encoded.dictionary.to_pylist(), encoded.indices.to_numpy())

    @staticmethod
    def repeat(value: Parsed, size: int) -> Cells[Parsed]:
        return Cells([value], np.zeros(size, np.int32))

    def __len__(self) -> int:
        return len(self.places)

    def __getitem__(self, row: int) -> Value:
        return self.values[self.places[row]]

    def __iter__(self) -> Iterator[Value]:
        return map(self.values.__getitem__, self.places.tolist())

    def map(self, parse: Callable[[Value], Parsed]) -> Cells[Parsed]:
        return Cells(list(map(parse, self.values)), self.places)

    def array(self, parse: Callable[[Value], object], dtype: DTypeLike) -> NDArray[Any]:
        return np.fromiter(map(parse, self.values), dtype, len(self.values)).take(self.places)

    def rows_where(self, test: Callable[[Value], object]) -> NDArray[np.bool_]:
        return self.array(lambda value: bool(test(value)), bool)

    def replaced(self, rows: NDArray[np.bool_], value_of: Callable[[int], Parsed]) -> Cells[Value | Parsed]:
        """With new values in those rows."""
        if not rows.any():
            return self
        added = [value_of(row) for row in np.flatnonzero(rows).tolist()]
        return Cells([*self.values, *added], np.where(rows, len(self.values) - 1 + rows.cumsum(), self.places))

    def to_arrow(self, type_: pa.DataType) -> pa.Array:
        return pa.array(self.values, type_).take(pa.array(self.places))


def together(*columns: Cells[Any]) -> Cells[tuple[Any, ...]]:
    """Each row's values as a tuple."""
    sizes = [len(column.values) or 1 for column in columns]
    if len(columns) > 2 and math.prod(sizes) >= 2**63:
        return together(together(*columns[:2]), *columns[2:]).map(lambda row: (*row[0], *row[1:]))
    keys = np.zeros(len(columns[0]), np.int64)
    for column, size in zip(columns, sizes, strict=True):
        keys = keys * size + column.places
    encoded = pa.array(keys).dictionary_encode()
    places = np.unravel_index(encoded.dictionary.to_numpy(), sizes)
    parts = (map(column.values.__getitem__, place.tolist()) for column, place in zip(columns, places, strict=True))
    return Cells(list(zip(*parts, strict=True)), encoded.indices.to_numpy())
