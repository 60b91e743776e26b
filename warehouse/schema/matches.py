"""Matches with their venue and host."""

from dataclasses import replace

from footballrank.common.table import Column, Table
from footballrank.warehouse.schema.results import RESULTS
from footballrank.warehouse.sides import is_sided, opposite


def _results(*names: str) -> tuple[str, ...]:
    return tuple(f"core.results.{name}" for name in names)


_PLACED_BY = _results("city", "country", "home_id", "away_id", "match_date")
_DETECTED_BY = (*_PLACED_BY, *_results("competition_type"), "core.teams.team", "core.pools.is_national")
_DECIDED_BY = (*_DETECTED_BY, *_results("is_neutral"))

VENUES = Table(
    "core.venues",
    "A city and country as the sources spell them, and a place that they stand for. A bare city may stand for several.",
    (
        Column("venue_id", "VARCHAR", "An id made from the spelling and the place.", _PLACED_BY),
        Column("city", "VARCHAR", "The city as reported.", _results("city")),
        Column("country", "VARCHAR", "The country as reported.", _results("country")),
        Column("place", "VARCHAR", "The geocoder's name for the city. Null if it was not found.", _PLACED_BY),
        Column("territory", "VARCHAR", "ISO 3166 code of where it lies today, such as `UA` or `GB-SCT`.", _PLACED_BY),
        Column("latitude", "DOUBLE", "Of the city, in degrees north.", _PLACED_BY),
        Column("longitude", "DOUBLE", "Of the city, in degrees east.", _PLACED_BY),
        Column("geocoder", "VARCHAR", "Who found it: `geonames` or `nominatim`.", _PLACED_BY),
    ),
    key=("venue_id",),
)

HOSTS = Table(
    "core.hosts",
    "Who was at home in a match, how that was decided, and what the venue alone says.",
    (
        Column("match_id", "VARCHAR", "The match.", _results("match_id")),
        Column("venue_id", "VARCHAR", "The venue. Null if neither city nor country is reported.", _PLACED_BY),
        Column("host_id", "VARCHAR", "The team at home. Null on neutral ground.", _DECIDED_BY),
        Column("is_swapped", "BOOLEAN", "Whether `core.results` lists the host second.", _DECIDED_BY),
        Column("host_method", "VARCHAR", "The rule that decided.", _DECIDED_BY),
        Column("detected_host_id", "VARCHAR", "The team at home if the source's flag is ignored.", _DETECTED_BY),
        Column("detection", "VARCHAR", "The reason for `detected_host_id`, as a sentence.", _DETECTED_BY),
        Column("is_disputed", "BOOLEAN", "Whether the venue contradicts the source's flag, which wins.", _DECIDED_BY),
    ),
    key=("match_id",),
)


def _host_first(column: Column) -> Column:
    sources = _results(*dict.fromkeys((column.name, opposite(column.name))))
    return replace(column, sources=(*sources, "core.hosts.is_swapped") if is_sided(column.name) else sources)


MATCHES = Table(
    "core.matches",
    "A match with its host first: where the side listed second was at home, every home and away value is swapped.",
    (
        *(_host_first(column) for column in RESULTS.columns if column.name != "is_neutral"),
        Column("is_neutral", "BOOLEAN", "Whether neither side was at home. Never null.", ("core.hosts.host_id",)),
        Column("host_method", "VARCHAR", "How that was decided.", ("core.hosts.host_method",)),
        Column("latitude", "DOUBLE", "Of the venue's city.", ("core.venues.latitude", "core.hosts.venue_id")),
        Column("longitude", "DOUBLE", "Of the venue's city.", ("core.venues.longitude", "core.hosts.venue_id")),
    ),
    key=("match_id",),
)
