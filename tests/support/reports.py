"""Made-up rows of the raw tables, and the `normalise` step run over them in memory."""

import random
from datetime import date, timedelta

import duckdb
import pyarrow as pa

from footballrank.home import Home
from footballrank.pipelines.steps.core import STEPS
from footballrank.pipelines.steps.raw import RAW_TABLES
from footballrank.warehouse.load import replace

[STEP] = STEPS


def report(day, home, away, score=None, pool="international", **more):
    goals = [int(part) for part in score.split("-")] if score else [None, None]
    return {
        "pool": pool,
        "match_date": date.fromisoformat(day) if isinstance(day, str) else day,
        "home_team": home,
        "away_team": away,
        "home_score": goals[0],
        "away_score": goals[1],
        "status": "finished" if score else "scheduled",
    } | more


def season(teams, year=2020, pool="bundesliga", seed=0):
    """A double round robin, with one round a week on a single day."""
    generator, order, rows = random.Random(f"{seed} {year}"), list(teams), []
    for week in range(2 * (len(order) - 1)):
        pairs = zip(order[: len(order) // 2], reversed(order), strict=False)
        for pair in pairs:
            home, away = pair[::-1] if week % 2 else pair
            score = f"{generator.randrange(4)}-{generator.randrange(3)}"
            rows.append(report(date(year, 8, 15) + timedelta(7 * week), home, away, score, pool, season=year))
        order = [order[0], order[-1], *order[1:-1]]
    return rows


def respelled(rows, names, **more):
    spell = names if callable(names) else lambda name: names.get(name, name)
    return [row | {side: spell(row[side]) for side in ("home_team", "away_team")} | more for row in rows]


def unplayed(rows):
    return [row | {"status": "scheduled", "home_score": None, "away_score": None} for row in rows]


def raw_tables(**sources):
    connection = duckdb.connect(config={"threads": 1, "disabled_optimizers": "common_subplan"})
    connection.execute("CREATE SCHEMA raw; CREATE SCHEMA core")
    for table in STEP.writes:
        connection.execute(table.ddl)
    return fill_raw_tables(connection, **sources)


def fill_raw_tables(connection, **sources):
    """Rows by source, with `_` for `-`. A row lies on a page named after its source, unless it has a `url`."""
    for name, table in RAW_TABLES.items():
        given = sources.pop(name.replace("-", "_"), [])
        rows = [{"url": name, "row_number": number} | row for number, row in enumerate(given, 1)]
        replace(connection, table, pa.table({key: [row.get(key) for row in rows] for key in set().union(*rows)}))
    assert not sources
    return connection


class Core:
    """The step's tables. Making them also runs its blocking checks and checks its keys."""

    def __init__(self, connection, home="no-such-home"):
        self.connection = connection
        STEP.run(Home(home), connection)
        for check in STEP.all_checks:
            assert not check.is_blocking or not self.rows(check.violations), check.name

    def rows(self, query):
        return self.connection.execute(query).fetchall()

    def column(self, query):
        return [value for (value,) in self.rows(query)]

    def results(self, columns):
        return self.rows(f"SELECT {columns} FROM core.results ORDER BY match_date, home_id, home_score")

    @property
    def count(self):
        return self.column("SELECT count(*) FROM core.results")[0]

    @property
    def ids(self):
        return set(self.results("match_id, least(home_id, away_id), greatest(home_id, away_id)"))

    @property
    def teams(self):
        return dict(self.rows("SELECT team_id, team FROM core.teams"))

    @property
    def reasons(self):
        return self.column("SELECT reason FROM core.set_aside")

    @property
    def conflicts(self):
        return self.rows("SELECT * EXCLUDE (match_id) FROM core.conflicts ORDER BY ALL")

    @property
    def proposals(self):
        return self.rows("SELECT name, team FROM core.alias_proposals")


def normalised(home="no-such-home", **sources):
    return Core(raw_tables(**sources), home)
