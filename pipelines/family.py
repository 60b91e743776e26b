"""Bringing one model family's tables up to date.

A result's id is a hash of what decides its settled rows, so those are computed once. A change after a pool's settled
day replaces only the rows from that day on.
"""

import json
from collections import defaultdict
from dataclasses import dataclass, field
from typing import Any

import pandas as pd
import pyarrow as pa
from duckdb import DuckDBPyConnection

from footballrank.common.table import Table
from footballrank.home import Home
from footballrank.pipelines.bookmarks import Bookmarks
from footballrank.pipelines.fingerprint import fingerprint
from footballrank.pipelines.histories import load_history
from footballrank.pipelines.result_rows import forecast_rows, rating_rows
from footballrank.pipelines.variants import home_models
from footballrank.ranking.history import History, Pool, to_date
from footballrank.ranking.model import Model
from footballrank.ranking.parallel import in_parallel
from footballrank.ranking.parameters import parameters
from footballrank.ranking.standings import ranking_spans
from footballrank.warehouse.load import Appender, append
from footballrank.warehouse.schema.rankings import FamilyTables, family_tables

_Rows = list[tuple[Table, pa.Table]]


@dataclass(frozen=True)
class _Listing:
    """The models of a pool whose rows in the family's `models` table are out of date."""

    history: History
    models: list[Model]
    rows: list[dict[str, Any]]


@dataclass
class _Task:
    """One sweep, and the ids of the results that it has to give. A new one has no settled rows yet."""

    history: History
    series: Model
    series_id: int | None = None
    """None if all its ratings are stored."""
    forecasts: dict[int, Model] = field(default_factory=dict)
    new_ids: set[int] = field(default_factory=set)


def drop_outdated(home: Home, connection: DuckDBPyConnection, family: str, code: str) -> None:
    """Delete the results whose settled rows no longer hold."""
    tables = family_tables(family)
    if not connection.execute(f"FROM {tables.models.name} LIMIT 1").fetchall():
        return
    listings = _listings(home, connection, family, code)
    [(dropped,)] = connection.execute(
        f"""DELETE FROM {tables.models.name} WHERE pool NOT IN (SELECT pool FROM core.ranked_pools)
            OR pool IN ?::VARCHAR[] AND forecast_id NOT IN ?::BIGINT[]""",
        [list(listings), [row["forecast_id"] for listing in listings.values() for row in listing.rows]],
    ).fetchall()
    for table, key in ((tables.ratings, "series_id"), (tables.forecasts, "forecast_id")) if dropped else ():
        orphans = f"DELETE FROM {table.name} WHERE {key} NOT IN (SELECT {key} FROM {tables.models.name})"
        connection.execute(orphans)


def update_family(home: Home, connection: DuckDBPyConnection, family: str, code: str) -> None:
    tables = family_tables(family)
    tasks = []
    for pool, listing in _listings(home, connection, family, code).items():
        tasks += _plan(connection, tables, listing)
        connection.execute(f"DELETE FROM {tables.models.name} WHERE pool = ?", [pool])
        append(connection, tables.models, pd.DataFrame(listing.rows))
    # The longest first, so that the cores finish together.
    tasks.sort(key=lambda task: -len(task.history) * task.history.team_count)
    appenders = {table: Appender(connection, table) for table in (tables.ratings, tables.forecasts)}

    def drain(rows: _Rows) -> None:
        while rows:
            table, part = rows.pop(0)
            appenders[table].add(part)

    all_recent: _Rows = []
    for settled, recent in in_parallel(lambda task: _compute(home, tables, task), tasks):
        drain(settled)
        all_recent += recent
    # Together at the end they share few row groups with settled rows, so that a later run finds and frees them.
    drain(all_recent)
    for appender in appenders.values():
        appender.finish()


def _listings(home: Home, connection: DuckDBPyConnection, family: str, code: str) -> dict[str, _Listing]:
    declared = home.config.models
    columns = ("model", "parameters", "base", "code_version", "history_fingerprint")
    stored = defaultdict(set)
    for name, *row in connection.execute(
        f"SELECT pool, {', '.join(columns)} FROM {family_tables(family).models.name}"
    ).fetchall():
        stored[name].add(tuple(row))
    listings = {}
    for name, *kind, inputs in connection.execute(
        "SELECT pool, is_national, is_football, has_odds, input_fingerprint FROM core.ranked_pools ORDER BY 1"
    ).fetchall():
        models = home_models(home, family, Pool(name, *kind))
        keys = [
            (label, json.dumps(parameters(model), default=str), declared.get(label, {}).get("base"), code, inputs)
            for label, model in models.items()
        ]
        if set(keys) != stored[name]:
            history = load_history(connection, name)
            rows = [
                dict(zip(columns, key, strict=True)) | _describe(model, history, code)
                for key, model in zip(keys, models.values(), strict=True)
            ]
            listings[name] = _Listing(history, list(models.values()), rows)
    return listings


def _describe(model: Model, history: History, code: str) -> dict[str, Any]:
    def result_id(one: Model) -> int:
        return int(fingerprint(history.settled_day, history.settled.fingerprint, code, one), 16) >> 1

    tuned = model.tuned_on(history)
    return {
        "pool": history.pool.name,
        "source": model.source,
        "tuned_from": tuned and to_date(tuned[0]),
        "tuned_to": tuned and to_date(tuned[1]),
        "is_distribution": model.is_distribution,
        "reads_own_odds": model.reads_own_odds,
        "series_id": result_id(model.series()),
        "forecast_id": result_id(model),
        "settled_on": to_date(history.settled_day),
    }


def _plan(connection: DuckDBPyConnection, tables: FamilyTables, listing: _Listing) -> list[_Task]:
    """Also deletes the pool's recent rows, if its inputs have changed."""
    history = listing.history
    stored = connection.execute(
        f"SELECT series_id, forecast_id, history_fingerprint FROM {tables.models.name} WHERE pool = ?",
        [history.pool.name],
    ).fetchall()
    series_ids, forecast_ids = ({row[column] for row in stored} for column in (0, 1))
    has_changed = any(inputs != history.fingerprint for *_, inputs in stored)
    if has_changed:
        connection.execute(
            f"""DELETE FROM {tables.ratings.name}
                WHERE series_id IN {tuple(series_ids)} AND valid_from >= '{to_date(history.settled_day)}';
                DELETE FROM {tables.forecasts.name}
                WHERE forecast_id IN {tuple(forecast_ids)} AND match_number >= {len(history.settled)}"""
        )
    tasks: dict[int, _Task] = {}
    for model, row in zip(listing.models, listing.rows, strict=True):
        series_id, forecast_id = row["series_id"], row["forecast_id"]
        if has_changed or forecast_id not in forecast_ids:
            task = tasks.setdefault(series_id, _Task(history, model.series()))
            task.series_id = series_id if has_changed or series_id not in series_ids else None
            task.forecasts[forecast_id] = model
            task.new_ids |= ({series_id} - series_ids) | ({forecast_id} - forecast_ids)
    return list(tasks.values())


def _compute(home: Home, tables: FamilyTables, task: _Task) -> tuple[_Rows, _Rows]:
    """The settled rows that are not stored yet, and the recent rows."""
    history, settled_day, settled_matches = task.history, task.history.settled_day, len(task.history.settled)
    bookmarks = Bookmarks(home, history.pool.name, may_take=not task.new_ids, may_put=True)
    sweep = task.series.sweep(history.with_shelf(bookmarks))
    settled: _Rows = []
    recent: _Rows = []
    if task.series_id is not None and sweep.ratings is not None:
        since = None if task.series_id in task.new_ids else settled_day
        spans = ranking_spans(history, task.series, sweep.ratings, since)
        before, after = rating_rows(task.series_id, spans, settled_day, history.team_count)
        settled.append((tables.ratings, before))
        recent.append((tables.ratings, after))
    for forecast_id, model in task.forecasts.items():
        forecasts = model.forecast(history, sweep)
        if forecast_id in task.new_ids:
            settled.append((tables.forecasts, forecast_rows(forecast_id, forecasts, slice(0, settled_matches))))
        recent.append((tables.forecasts, forecast_rows(forecast_id, forecasts, slice(settled_matches, None))))
    return settled, recent
