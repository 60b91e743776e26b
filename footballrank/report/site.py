"""The site as a whole.

Each folder under `files` is named after a hash of what decides it, and appears by a rename. `index.html` names the
folders and is replaced last, so a crash leaves the earlier site, and a pool that has not changed is not written again.
"""

import shutil
from collections.abc import Iterable
from pathlib import Path
from string import Template

from duckdb import DuckDBPyConnection
from filelock import FileLock

from footballrank.common.files import write_atomically
from footballrank.common.leagues import LEAGUES
from footballrank.common.vocabulary import INTERNATIONAL
from footballrank.home import Home
from footballrank.pipelines.fingerprint import code_version, fingerprint
from footballrank.ranking.parallel import in_parallel
from footballrank.report.pool import pool_files
from footballrank.report.scripts import query_records, script, to_json
from footballrank.report.status import status_record
from footballrank.report.subject import Subject
from footballrank.warehouse.database import cursor_of

_ASSETS = Path(__file__).parent / "data"
_PAGE = "index.html"

# Besides the models' ids, whatever a pool's files show that models do not see.
_POOLS = """
    SELECT pool, [input_fingerprint, models, venues, teams, odds, pairings] AS inputs
    FROM core.ranked_pools
    JOIN (SELECT pool, sum(hash(model, series_id, forecast_id, source))::VARCHAR AS models FROM models GROUP BY pool)
        USING (pool)
    JOIN (SELECT pool, sum(hash(match_id, venue_id, kickoff_utc, home_score))::VARCHAR AS venues
          FROM core.matches JOIN core.hosts USING (match_id) GROUP BY pool) USING (pool)
    JOIN (SELECT pool, sum(hash(team_id, fifa_code))::VARCHAR AS teams
          FROM core.ranked_teams JOIN core.teams USING (team_id) GROUP BY pool) USING (pool)
    LEFT JOIN (SELECT pool, sum(hash(s))::VARCHAR AS odds FROM out.simulated_tournaments s GROUP BY pool) USING (pool)
    LEFT JOIN (SELECT pool, sum(hash(p))::VARCHAR AS pairings FROM out.pairings p GROUP BY pool) USING (pool)
    ORDER BY list_position(?, pool), pool
"""
_CREDITS = """
    SELECT source FROM raw.pages UNION SELECT geocoder FROM core.venues WHERE geocoder IS NOT NULL ORDER BY ALL
"""


def index_path(home: Home) -> Path:
    return home.path / "report" / _PAGE


def write_site(home: Home, connection: DuckDBPyConnection) -> None:
    """Everything but the status, which only a published warehouse has."""
    index = index_path(home)
    files = index.parent / "files"
    with FileLock(home.path / ".report.lock"):
        code = code_version(__name__)
        assets = [path for path in _ASSETS.iterdir() if path.name != _PAGE]
        if not (files / code).exists():
            _write_folder(files / code, ((path.name, path.read_bytes()) for path in assets))
        rows = query_records(connection, _POOLS, [INTERNATIONAL, *LEAGUES])
        versions = {row["pool"]: fingerprint(code, row) for row in rows}
        stale = [pool for pool, version in versions.items() if not (files / version).exists()]
        list(in_parallel(lambda pool: _write_pool(home, connection, pool, files / versions[pool]), stale))
        site = {
            "assets": f"files/{code}",
            "pools": [{"name": n, "title": _title(n), "folder": f"files/{version}"} for n, version in versions.items()],
            "is_simulated": home.config.simulated,
            "credits": [source for (source,) in connection.execute(_CREDITS).fetchall()],
        }
        page = Template((_ASSETS / _PAGE).read_text("utf-8")).substitute(assets=site["assets"], site=to_json(site))
        write_atomically(index, page.encode())
        for folder in sorted(files.glob("*/"), reverse=True):
            if folder.name not in (code, *versions.values()):
                # Renamed first, so that a half-removed folder cannot pass for a whole one.
                shutil.rmtree(folder.rename(folder.with_suffix(".old")))


def write_published(home: Home, connection: DuckDBPyConnection) -> None:
    """The site and the status of the warehouse as it is published."""
    write_site(home, connection)
    write_atomically(index_path(home).with_name("status.js"), script(status_record(home, connection)))


def follow_warehouse(home: Home) -> None:
    """For the end of a run, which may have failed after it wrote the site, or have changed only the journal."""
    if home.warehouse_path.exists():
        with home.reading() as connection:
            if index_path(home).exists() or connection.execute("FROM meta.tables WHERE name = 'out.report'").fetchall():
                write_published(home, connection)


def _title(pool: str) -> str:
    return LEAGUES[pool].name if pool in LEAGUES else pool.title() if pool == INTERNATIONAL else pool


def _write_pool(home: Home, connection: DuckDBPyConnection, pool: str, folder: Path) -> None:
    with cursor_of(connection) as cursor:
        subject = Subject.read(home, cursor, pool)
        _write_folder(folder, ((f"{name}.js", script(content)) for name, content in pool_files(subject)))


def _write_folder(folder: Path, contents: Iterable[tuple[str, bytes]]) -> None:
    draft = folder.with_suffix(".draft")
    shutil.rmtree(draft, ignore_errors=True)
    draft.mkdir(parents=True)
    for name, content in contents:
        (draft / name).write_bytes(content)
    draft.rename(folder)
