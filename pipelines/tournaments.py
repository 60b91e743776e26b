"""Finding and reading format files."""

import csv
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from footballrank.common.documents import read_text, read_toml
from footballrank.common.errors import FootballRankError, naming, unknown
from footballrank.common.files import user_path
from footballrank.common.leagues import LEAGUES
from footballrank.home import Home
from footballrank.ranking import simulation
from footballrank.ranking.simulation.formats import Format, League, parse_format

_FOLDER = Path(simulation.__file__).parent / "data"

BUILT_IN = {path.stem: path for path in sorted(_FOLDER.glob("*.toml"))}


@dataclass(frozen=True)
class Tournament:
    name: str
    rules: Format
    allocation: list[list[str]] | None = None
    is_assumed: bool = False
    """Whether it is a league without a format file, whose rules are the usual ones."""


def read_tournament(path: Path) -> Tournament:
    with naming(path):
        rules = parse_format(_document(path))
        table = rules.best_thirds.allocation
        with naming(f"best_thirds.allocation: {table}"):
            return Tournament(path.stem, rules, read_allocation(Path(table)) if table else None)


def listed_formats(home: Home) -> dict[str, Path]:
    """The files that footballrank.toml lists, by name. One named like a built-in format replaces it."""
    return {Path(file).stem: home.path / user_path(file) for file in home.config.tournaments}


def league_of(pool: str) -> Tournament:
    if pool in BUILT_IN:
        return read_tournament(BUILT_IN[pool])
    title = LEAGUES[pool].name if pool in LEAGUES else pool
    return Tournament(pool, Format(title=title, pool=pool, league=League()), is_assumed=True)


def read_allocation(path: Path) -> list[list[str]]:
    try:
        return list(csv.reader(read_text(path).splitlines()))
    except csv.Error as error:
        raise FootballRankError(f"{error}.") from None


def _document(path: Path) -> dict[str, Any]:
    """With the keys of the format that it is based on, and its allocation table's full path."""
    document = read_toml(path)
    thirds = document.get("best_thirds")
    if isinstance(thirds, dict) and isinstance(table := thirds.get("allocation"), str) and table:
        thirds["allocation"] = str(path.parent / table)
    if "based_on" not in document:
        return document
    if (name := str(document.pop("based_on"))) not in BUILT_IN:
        raise FootballRankError(f"based_on: {unknown('format', name, BUILT_IN)}")
    base = _document(BUILT_IN[name])
    for key, value in document.items():
        base[key] = base[key] | value if isinstance(value, dict) and isinstance(base.get(key), dict) else value
    return base
