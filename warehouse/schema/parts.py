"""What the core steps remember, so that the next refresh redoes only the parts that have changed."""

from footballrank.common.table import Column, Table


def _parts(name: str, description: str, part: str, source: str) -> Table:
    columns = (
        Column("part", "VARCHAR", part, (source,)),
        Column("input_fingerprint", "VARCHAR", "A hash of its rows, settings and code. Null if it is always redone."),
    )
    return Table(name, description, columns, key=("part",))


MERGED_PARTS = _parts(
    "core.merged_parts",
    "The pools that share their teams, and so are merged together.",
    "What their teams' ids start with, such as `england/`. Empty for `international`.",
    "raw.*.pool",
)
LOCATED_PARTS = _parts(
    "core.located_parts",
    "A calendar year of a pool, whose hosts are found together.",
    "The pool and the year.",
    "core.results.pool",
)
NUMBERED_PARTS = _parts(
    "core.numbered_parts", "A pool whose matches and teams are numbered.", "The pool.", "core.matches.pool"
)
