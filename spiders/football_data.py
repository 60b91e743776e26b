"""football-data.co.uk: results with odds for 22 divisions and 16 more countries, and the next days' fixtures."""

import re
from collections.abc import Iterator, Sequence
from functools import partial

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from footballrank.common.page import Page
from footballrank.spiders.engine.rows import (
    data_pages,
    league_columns,
    read_csv_with_division,
    season_of_code,
    season_on,
    stack,
)
from footballrank.spiders.engine.spider import Ask, SourceSpider, nothing
from footballrank.spiders.tables.results import with_columns
from footballrank.spiders.tables.text_table import open_table

SITE = "https://football-data.co.uk"
FIXTURES, EXTRA_FIXTURES = f"{SITE}/fixtures.csv", f"{SITE}/new_league_fixtures.csv"
INDEXES = {
    "englandm": {
        **{"E0": "premier-league", "E1": "championship", "E2": "league-one", "E3": "league-two"},
        "EC": "national-league",
    },
    "germanym": {"D1": "bundesliga", "D2": "bundesliga-2"},
    "spainm": {"SP1": "la-liga", "SP2": "la-liga-2"},
    "italym": {"I1": "serie-a", "I2": "serie-b"},
    "francem": {"F1": "ligue-1", "F2": "ligue-2"},
    "scotlandm": {
        **{"SC0": "scottish-premiership", "SC1": "scottish-championship"},
        **{"SC2": "scottish-league-one", "SC3": "scottish-league-two"},
    },
    "netherlandsm": {"N1": "eredivisie"},
    "belgiumm": {"B1": "belgian-pro-league"},
    "portugalm": {"P1": "primeira-liga"},
    "turkeym": {"T1": "super-lig"},
    "greecem": {"G1": "greek-super-league"},
}
DIVISIONS = {division: pool for divisions in INDEXES.values() for division, pool in divisions.items()}
EXTRA_FILES = {
    **{"argentina": "ARG", "austria": "AUT", "brazil": "BRA", "china": "CHN", "denmark": "DNK", "finland": "FIN"},
    **{"ireland": "IRL", "japan": "JPN", "mexico": "MEX", "norway": "NOR", "poland": "POL", "romania": "ROU"},
    **{"russia": "RUS", "sweden": "SWE", "switzerland": "SWZ", "mls": "USA"},
}
# A file names its league by `Div`, or by `Country` for the extra countries.
_POOLS = DIVISIONS | {"USA" if pool == "mls" else pool.title(): pool for pool in EXTRA_FILES}
_CALENDAR_YEAR_POOLS = {"argentina", "brazil", "china", "finland", "ireland", "mls", "norway", "sweden"}
_SEASON_LINK = re.compile(r"""href=["']?[^"'>\s]*mmz4281/(\d{4})/(\w+)\.csv""", re.IGNORECASE)


class FootballDataSpider(SourceSpider):
    name = "football-data"
    site = "football-data.co.uk"
    offered_pools = (*DIVISIONS.values(), *EXTRA_FILES)
    default_pools = tuple(DIVISIONS[code] for code in ("E0", "E1", "D1", "D2", "SP1", "SP2", "I1", "I2", "F1", "F2"))
    pause_seconds = 2.0

    def first_pages(self) -> Iterator[Ask]:
        """Seasons are taken from the index pages: for a file that it lacks, the site may serve another league's."""
        for index, divisions in INDEXES.items():
            if chosen := {division: pool for division, pool in divisions.items() if pool in self.pools}:
                yield Ask(f"{SITE}/{index}.php", {"is_index": True}, partial(self.seasons, chosen))
                yield Ask(FIXTURES, {"pools": sorted(self.pools)})
        for pool, code in EXTRA_FILES.items():
            if pool in self.pools:
                yield Ask(f"{SITE}/new/{code}.csv", {"pool": pool, "first_season": self.first_season})
                yield Ask(EXTRA_FIXTURES, {"pools": sorted(self.pools)}, if_missing=nothing)

    def seasons(self, chosen: dict[str, str], page: Page) -> Iterator[Ask]:
        links = _SEASON_LINK.findall(page.read().decode("latin-1"))
        for division, pool in chosen.items():
            if not (codes := [code for code, linked in links if linked == division]):
                raise ValueError(f"it links to no file of {pool}")
            for code in codes:
                yield Ask(f"{SITE}/mmz4281/{code}/{division}.csv", {"pool": pool, "season": season_of_code(code)})


def _league_column(columns: Sequence[str]) -> str:
    for name in ("division", "country"):
        if name in columns:
            return name
    raise ValueError("it does not say which league it holds")


def _results(page: Page) -> pa.Table:
    pool, season = page.context["pool"], page.context.get("season")
    # The file of an extra country holds all its seasons, and names them itself.
    known = {name: value for name, value in league_columns(pool, season).items() if value is not None}
    table = read_csv_with_division(page, **known)
    column = _league_column(table.column_names)
    for league in table.filter(table["problem"].is_null())[column].drop_null().unique().to_pylist():
        if _POOLS.get(league) != pool:
            raise ValueError(f"it holds {_POOLS.get(league, repr(league))}, not {pool}")
    problem = pc.coalesce(
        table["problem"],
        pc.if_else(table["home_score"].is_null(), "listed among the results without a score", None),
        pc.if_else(pc.less(table["season"], page.context.get("first_season", 0)), "before first_season", None),
    )
    return with_columns(table.drop_columns([column]), problem=problem)


def _is_empty_fixture_list(page: Page) -> bool:
    """Between rounds the file can be a header alone."""
    table = open_table(page.read(), page.url.rpartition("/")[2], {"date"}).read({"date"})
    return "date" in table.columns and not len(table.lines)


def _fixtures(page: Page, results: pd.DataFrame) -> pd.DataFrame:
    fixtures = stack([read_csv_with_division(page, "match_date")])
    pools = fixtures.pop(_league_column(list(fixtures))).map(_POOLS)
    # The list is replaced only twice a week, so it lags behind the results.
    recent = results[results["match_date"] >= fixtures["match_date"].min()].dropna(subset="home_score")
    played = set(zip(recent["pool"], recent["home_team"], recent["away_team"], strict=True))
    added = []
    for pool, match in zip(pools, fixtures.itertuples(), strict=True):
        if pd.notna(match.problem):
            added.append({"problem": match.problem})
        elif pool not in page.context["pools"]:
            added.append({"problem": "not one of the chosen pools"})
        else:
            season = match.match_date.year if pool in _CALENDAR_YEAR_POOLS else season_on(match.match_date)
            problem = "already among the results" if (pool, match.home_team, match.away_team) in played else None
            added.append(league_columns(pool, season) | {"problem": problem})
    types = {"pool": "str", "is_national": "boolean", "competition": "str", "season": "Int32", "problem": "str"}
    return fixtures.assign(**pd.DataFrame(added, columns=list(types)).astype(types))


def extract(pages: Sequence[Page]) -> pd.DataFrame:
    lists = [page for page in pages if page.url in (FIXTURES, EXTRA_FIXTURES)]
    results = stack(_results(page) for page in data_pages(pages) if page not in lists)
    fixtures = [_fixtures(page, results) for page in lists if not _is_empty_fixture_list(page)]
    return pd.concat([results, *fixtures], ignore_index=True)
