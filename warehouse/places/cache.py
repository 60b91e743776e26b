"""What the geocoders keep in the home: their answers, and the gazetteer's index."""

import json
from collections.abc import Mapping
from pathlib import Path

import pyarrow as pa

from footballrank.common.errors import FootballRankError
from footballrank.common.files import write_atomically
from footballrank.warehouse.places.place import Place


def read_answers(path: Path) -> dict[str, list[Place]]:
    """The places of each name that has been asked. An empty list is an answer too."""
    if not path.exists():
        return {}
    try:
        return {name: [Place(*place) for place in places] for name, places in json.loads(path.read_bytes()).items()}
    except (ValueError, TypeError, AttributeError):
        raise _damaged(path) from None


def write_answers(path: Path, answers: Mapping[str, list[Place]]) -> None:
    write_atomically(path, json.dumps(answers, sort_keys=True).encode())


def read_table(path: Path) -> pa.Table:
    try:
        return pa.ipc.open_file(path.read_bytes()).read_all()
    except (pa.ArrowInvalid, OSError):
        raise _damaged(path) from None


def write_table(path: Path, table: pa.Table) -> None:
    stream = pa.BufferOutputStream()
    with pa.ipc.new_file(stream, table.schema, options=pa.ipc.IpcWriteOptions(compression="zstd")) as writer:
        writer.write_table(table)
    write_atomically(path, stream.getvalue().to_pybytes())


def _damaged(path: Path) -> FootballRankError:
    return FootballRankError(f"{path} is damaged. Delete it, and its cities will be geocoded again.")
