"""What to tell someone whose published warehouse cannot answer one of our queries."""

from pathlib import Path

import duckdb

from footballrank.common.errors import FootballRankError

_REBUILD = "`footballrank refresh --offline`"


def damage(error: BaseException, path: Path) -> FootballRankError | None:
    """DuckDB checks a block only when a query reads it, and has no exception class for a bad one."""
    is_cut_short = "Could not read enough bytes" in str(error) and path.name in str(error)
    if not is_cut_short and "Corrupt database file" not in str(error):
        return None
    return FootballRankError(f"{path} is damaged. Delete it and run {_REBUILD}, which rebuilds it from the archive.")


def query_fault(error: BaseException, path: Path) -> FootballRankError | None:
    """Nothing if the fault is ours, rather than the file's or the user's."""
    cause = str(error).partition("\n")[0]
    if isinstance(error, duckdb.BinderException | duckdb.CatalogException):
        return FootballRankError(
            f"The tables in {path} are not those that this release reads ({cause}). "
            f"Run {_REBUILD}. If you changed them by hand, delete that file first."
        )
    if isinstance(error, duckdb.InvalidInputException) and "cannot encode" in cause:
        return FootballRankError("A name that you gave is not valid UTF-8. Check your terminal's encoding.")
    return damage(error, path)
