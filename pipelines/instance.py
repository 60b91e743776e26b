"""A home's Dagster storage."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path
from typing import Any

import dagster as dg
from dagster._core.storage.event_log.sqlite import sqlite_event_log
from filelock import FileLock
from sqlalchemy import Engine, create_engine, event

from footballrank.home import Home


def dagster_folder(home: Home) -> Path:
    """The storage is made aside and then moved, as Dagster cannot open one that is half made."""
    folder = home.path / "dagster"
    home.create()
    with FileLock(home.path / ".dagster-lock"):
        if not folder.exists():
            draft = home.path / ".dagster-draft"
            shutil.rmtree(draft, ignore_errors=True)
            draft.mkdir()
            shutil.copyfile(Path(__file__).with_name("dagster.yaml"), draft / "dagster.yaml")
            with dg.DagsterInstance.from_config(str(draft)) as instance:
                # Each store creates its tables when it is first used.
                instance.get_runs_count()
                instance.all_asset_keys()
                instance.all_instigator_state()
            draft.rename(folder)
    return folder


@contextmanager
def open_instance(home: Home) -> Iterator[dg.DagsterInstance]:
    folder = dagster_folder(home)
    with quick_event_log(), dg.DagsterInstance.from_config(str(folder)) as instance:
        yield instance


@contextmanager
def quick_event_log() -> Iterator[None]:
    """Dagster makes a new engine several times an event, which would take most of a short run.

    One that is kept also keeps its compiled statements and its open file. With a write-ahead log, fewer syncs risk
    only the last events at a power cut.
    """
    engines: dict[str, Engine] = {}

    def kept_engine(url: str, poolclass: object = None, **options: Any) -> Engine:
        if url not in engines:
            engines[url] = engine = create_engine(url, **options)
            event.listen(engine, "connect", lambda connection, _: connection.execute("PRAGMA synchronous = NORMAL"))
            engine.dispose = lambda close=True: None  # type: ignore[method-assign]
        return engines[url]

    sqlite_event_log.create_engine = kept_engine  # type: ignore[assignment]
    try:
        yield
    finally:
        sqlite_event_log.create_engine = create_engine
        for engine in engines.values():
            engine.pool.dispose()


def tidy_runs(instance: dg.DagsterInstance, own_run_id: str, keep_since: datetime) -> None:
    """Call with the home locked: any other run that is still marked as started must then have been killed."""
    for run in instance.get_runs(dg.RunsFilter(statuses=[dg.DagsterRunStatus.STARTED])):
        if run.run_id != own_run_id:
            instance.report_run_failed(run, "The run was killed.")
    for run in instance.get_runs(dg.RunsFilter(created_before=keep_since)):
        instance.delete_run(run.run_id)
        # Dagster empties a run's event file, but leaves it behind.
        for path in Path(instance.root_directory).glob(f"history/runs/{run.run_id}.db*"):
            path.unlink()
