"""The TOML files that people write: settings, overrides and tournament formats."""

import tomllib
from collections.abc import Mapping
from pathlib import Path
from typing import Any, TypeVar

from pydantic import BaseModel, ConfigDict, ValidationError

from footballrank.common.errors import FootballRankError

LARGEST_FILE = 2_000_000


class Section(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)


_Section = TypeVar("_Section", bound=Section)


def read_text(path: Path) -> str:
    try:
        if not path.is_file():
            raise FootballRankError("there is no such file.")
        if path.stat().st_size > LARGEST_FILE:
            raise FootballRankError(f"the file is over the limit of {LARGEST_FILE:,} bytes.")
        return path.read_text("utf-8-sig")
    except (OSError, ValueError) as error:
        raise FootballRankError(f"{error}.") from None


def read_toml(path: Path) -> dict[str, Any]:
    try:
        return tomllib.loads(read_text(path))
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise FootballRankError(f"{error}.") from None


def validated(section: type[_Section], document: Mapping[str, Any], *path: str) -> _Section:
    """An error starts with the key at fault, under `path`. Lists count from 1."""
    try:
        return section.model_validate(document)
    except ValidationError as error:
        problem = error.errors()[0]
        parts = (f"[{part + 1}]" if isinstance(part, int) else f".{part}" for part in (*path, *problem["loc"]))
        key = "".join(parts).removeprefix(".").removesuffix(".[key]")
        cause = "no such key" if problem["type"] == "extra_forbidden" else problem["msg"].removeprefix("Value error, ")
        raise FootballRankError(f"{key}: {cause}." if key else f"{cause}.") from None
