"""Paths as people type them, and the home's own files, which a crash leaves old or new but never in part."""

import json
import os
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from footballrank.common.errors import FootballRankError


def user_path(text: str | os.PathLike[str]) -> Path:
    # Path.expanduser raises for a name that merely starts with a tilde.
    return Path(os.path.expanduser(text))  # noqa: PTH111


def output_path(text: str | os.PathLike[str], suffixes: Sequence[str]) -> Path:
    """Refuses before the work a file that could not be written after it."""
    path = user_path(text)
    if path.suffix.lower() not in suffixes:
        endings = f"{', '.join(suffixes[:-1])} or {suffixes[-1]}"
        raise FootballRankError(f"Cannot tell the format of {path}: end its name in {endings}.")
    if not path.parent.is_dir():
        raise FootballRankError(f"Cannot write {path}: its folder does not exist.")
    return path


def read_record(path: Path) -> Any:
    try:
        return json.loads(path.read_bytes())
    except ValueError:
        raise FootballRankError(f"{path} is damaged. Restore it from a backup, or move it away.") from None


def write_record(path: Path, record: object) -> None:
    write_atomically(path, json.dumps(record).encode())


def write_atomically(path: Path, content: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=path.parent, prefix=".writing-") as folder:
        draft = Path(folder, path.name)
        draft.write_bytes(content)
        move_into_place(draft, path)


def sync(path: Path) -> None:
    with path.open("rb+") as file:
        os.fsync(file.fileno())


def move_into_place(draft: Path, path: Path) -> None:
    sync(draft)
    draft.replace(path)
