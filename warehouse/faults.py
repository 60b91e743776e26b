"""What to tell someone whose published warehouse cannot answer one of our queries."""

from pathlib import Path

import duckdb

from footballrank.common.errors import FootballRankError

_REBUILD = "`footballrank refresh --offline`"


def damage(error: BaseException, path: Path) -> FootballRankError | None:
    """DuckDB checks a block only when a query reads it, and has no exception class for a bad one."""
    if "Corrupt database file" not in str(error):
        return None
    return FootballRankError(f"{path} is damaged. Delete it and run {_REBUILD}, which rebuilds it from the archive.")


def other_layout(error: BaseException, path: Path) -> FootballRankError | None:
    if not isinstance(error, duckdb.BinderException | duckdb.CatalogException):
        return None
    return FootballRankError(
        f"The tables in {path} are not those that this release reads ({str(error).splitlines()[0]}). "
        f"Run {_REBUILD}. If you changed them by hand, delete that file first."
    )
