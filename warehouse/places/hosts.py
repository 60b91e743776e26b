"""Filling `core.venues` and `core.hosts`.

A match's host depends on other matches only within one edition of a competition, which ends with the calendar year.
So each year of each pool is a part, and is located again only if it has changed.
"""

from collections import defaultdict
from collections.abc import Callable
from datetime import date

import pyarrow as pa
from duckdb import DuckDBPyConnection

from footballrank.warehouse.database import quoted
from footballrank.warehouse.parts import ROWS_HASH, Parts, is_among, rewrite
from footballrank.warehouse.places.detection import Detector, Method, Side
from footballrank.warehouse.places.place import Place, fold
from footballrank.warehouse.places.territories import NOWHERE, find_land, land_of_nation
from footballrank.warehouse.places.venues import Namesakes
from footballrank.warehouse.schema.matches import HOSTS, VENUES
from footballrank.warehouse.schema.parts import LOCATED_PARTS

_CLUB = Side(frozenset(), None)

_VENUE_COLUMNS = pa.schema(
    {
        **dict.fromkeys(("city", "country", "place", "territory", "geocoder"), pa.string()),
        **dict.fromkeys(("latitude", "longitude"), pa.float64()),
        "venue_number": pa.int32(),
    }
)
_DETECTION_COLUMNS = pa.schema(
    {
        "match_id": pa.string(),
        "host": pa.int8(),
        "method": pa.string(),
        "is_firm": pa.bool_(),
        "venue_number": pa.int32(),
    }
)

_PLACED = """
    SELECT concat(pool, ' ', year(match_date)) AS part, match_id, match_date, city, country, home_id, away_id,
        competition, competition_type, is_neutral, is_national
    FROM core.results JOIN core.pools USING (pool)
"""
_NATIONAL_TEAMS = "SELECT team_id, team, fifa_code, nation_id FROM core.teams WHERE is_national ORDER BY team_id"

_VENUES = """
    SELECT *, left(md5(json_array(city, country, place, territory, latitude, longitude, geocoder)), 12) AS venue_id
    FROM located_venues WHERE coalesce(city, country) IS NOT NULL
"""

_HOSTS = f"""
    WITH detected AS (
        SELECT
            r.match_id, r.home_id, r.away_id, r.is_neutral AS flag, v.venue_id,
            if(r.is_national, d.method, {quoted(Method.CLUB)}) AS method,
            CASE WHEN NOT r.is_national OR d.host = 0 THEN r.home_id WHEN d.host = 1 THEN r.away_id END
                AS detected_host_id,
            r.is_national AND d.is_firm AS is_firm,
            CASE
                WHEN d.method <> {quoted(Method.COUNTRY)} THEN v.place || ' (' || v.territory || ')'
                ELSE coalesce(v.country, v.city)
            END AS ground
        FROM unplaced r
        LEFT JOIN detections d USING (match_id)
        LEFT JOIN ({_VENUES}) v USING (venue_number)
    ), decided AS (
        SELECT *,
            CASE
                WHEN flag IS NULL THEN detected_host_id
                WHEN flag THEN NULL
                -- The flag says that there is a host, but not which side it is.
                WHEN is_firm THEN coalesce(detected_host_id, home_id)
                ELSE home_id
            END AS host_id,
            CASE method
                WHEN {quoted(Method.CLUB)} THEN 'A club that is listed first is at home.'
                WHEN {quoted(Method.LISTED_FIRST)} THEN 'The venue does not tell, and hosts are mostly listed first.'
                WHEN {quoted(Method.FINALS)} THEN 'The venue does not tell, and most matches at a finals are neutral.'
            END AS assumption
        FROM detected
    )
    SELECT
        match_id, venue_id, host_id, detected_host_id,
        host_id IS NOT DISTINCT FROM away_id AS is_swapped,
        if(flag IS NULL, method, {quoted(Method.FLAG)}) AS host_method,
        coalesce(
            assumption,
            concat('Going by ', method, ', the venue is in ', ground, ': home ground for ',
                coalesce(t.team, 'neither side'), ' on that day.')
        ) AS detection,
        assumption IS NULL AND host_id IS DISTINCT FROM detected_host_id AS is_disputed
    FROM decided LEFT JOIN core.teams t ON t.team_id = detected_host_id
"""


def reported_cities(connection: DuckDBPyConnection, table: str = "core.results") -> list[str]:
    """The busiest first."""
    query = f"SELECT city FROM {table} WHERE city IS NOT NULL GROUP BY city ORDER BY count(*) DESC, city"
    return [city for (city,) in connection.execute(query).fetchall()]


def fill_venues_and_hosts(
    connection: DuckDBPyConnection, geocode: Callable[[list[str]], Namesakes], version: str
) -> None:
    """`version` changes with the code, and whenever `geocode` could give another answer for a city."""
    teams = connection.execute(_NATIONAL_TEAMS).fetchall()
    hashes = connection.execute(f"SELECT part, {ROWS_HASH} FROM ({_PLACED}) GROUP BY part").fetchall()
    parts = Parts(connection, LOCATED_PARTS, dict(hashes), (version, teams))
    if parts.have_changed:
        changed = is_among("part", dict(hashes).keys() - parts.kept)
        connection.execute(f"CREATE OR REPLACE TEMP TABLE unplaced AS FROM ({_PLACED}) WHERE {changed}")
        sides = {team_id: _side(*team) for team_id, *team in teams}
        venues, detections = _detect(connection, sides, geocode(reported_cities(connection, "unplaced")))
        connection.register("located_venues", venues)
        connection.register("detections", detections)
        kept_match = (
            "match_id IN (SELECT match_id FROM core.results) AND match_id NOT IN (SELECT match_id FROM unplaced)"
        )
        rewrite(connection, HOSTS, _HOSTS, keep=kept_match, order="match_id")
        rewrite(
            connection,
            VENUES,
            f"SELECT DISTINCT * EXCLUDE venue_number FROM ({_VENUES}) ANTI JOIN core.venues USING (venue_id)",
            keep="venue_id IN (SELECT venue_id FROM core.hosts)",
            order="city, country, place, territory, geocoder, latitude, longitude",
        )
        connection.unregister("located_venues")
        connection.unregister("detections")
        connection.execute("DROP TABLE unplaced")
    parts.record()


def _side(name: str, fifa_code: str | None, nation_id: str | None) -> Side:
    names = frozenset(fold(spelling) for spelling in (name, fifa_code) if spelling)
    return Side(names, land_of_nation(nation_id) if nation_id else find_land(name))


def _detect(connection: DuckDBPyConnection, sides: dict[str, Side], namesakes: Namesakes) -> tuple[pa.Table, pa.Table]:
    detector = Detector(namesakes, sides.values())
    matches = connection.execute(
        """SELECT match_id, match_date, city, country, home_id, away_id, competition_type,
            concat_ws('|', part, competition) AS edition
        FROM unplaced WHERE is_national OR coalesce(city, country) IS NOT NULL ORDER BY match_date"""
    ).fetchall()

    numbers: dict[tuple[str | None, str | None, Place | None], int] = {}
    detections = []
    first_used: defaultdict[str, dict[str, date]] = defaultdict(dict)
    for match_id, day, city, country, home_id, away_id, competition_type, edition in matches:
        grounds = NOWHERE if country else frozenset(code for code, since in first_used[edition].items() if since < day)
        host, method, place, is_firm = detector.detect(
            day, city, country, sides.get(home_id, _CLUB), sides.get(away_id, _CLUB), competition_type, grounds
        )
        if place:
            first_used[edition].setdefault(place.territory, day)
        detections.append((match_id, host, method, is_firm, numbers.setdefault((city, country, place), len(numbers))))
    venues = [
        {"venue_number": number, "city": city, "country": country}
        | (place._asdict() | {"place": place.name} if place else {})
        for (city, country, place), number in numbers.items()
    ]
    rows = pa.array(detections, pa.struct(_DETECTION_COLUMNS))
    return pa.Table.from_pylist(venues, _VENUE_COLUMNS), pa.Table.from_struct_array(rows)
