"""Turning a match round, so that its away side comes first."""

from collections.abc import Iterable

_TURNED = {
    # Subtracting keeps a level handicap at 0, where negating gives -0.
    "handicap": "0 - handicap",
    "shootout_winner": "CASE shootout_winner WHEN 'home' THEN 'away' WHEN 'away' THEN 'home' END",
}


def opposite(column: str) -> str:
    """The same quantity for the other side: `away_score` for `home_score`. Other columns are their own opposite."""
    side, _, quantity = column.partition("_")
    return {"home": f"away_{quantity}", "away": f"home_{quantity}"}.get(side, column)


def is_sided(column: str) -> bool:
    return column in _TURNED or opposite(column) != column


def turned(columns: Iterable[str]) -> str:
    """The list for a `* REPLACE` that turns those rows round in which `is_swapped` is true."""
    return ", ".join(
        f"if(is_swapped, {_TURNED.get(name, opposite(name))}, {name}) AS {name}" for name in columns if is_sided(name)
    )
