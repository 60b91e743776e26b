"""Everything that writes the warehouse: `refresh`, `materialize`, and changes to the archive."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from importlib import import_module
from typing import TYPE_CHECKING

from footballrank.common.errors import FootballRankError, unknown
from footballrank.home import Home
from footballrank.spiders.registry import SOURCES

if TYPE_CHECKING:
    from pathlib import Path

    import pandas as pd

    from footballrank.common.page import Page
    from footballrank.pipelines.run import Run


def refresh(
    home: Home,
    sources: Sequence[str] | str | None = None,
    *,
    mirror: str | None = None,
    offline: bool = False,
    accept_shrinking: bool = False,
) -> pd.DataFrame:
    """Crawl the sources, update every table whose inputs changed, and publish. Returns the tables recomputed.

    `mirror` fetches https://HOST/PATH from MIRROR/HOST/PATH. `offline` rebuilds from the archive alone.
    If a source fails, the others are still published before `SourcesFailedError` is raised.
    """
    if offline and sources:
        raise FootballRankError("An offline refresh crawls nothing. Give --source or --offline, not both.")
    config = home.config
    chosen = [sources] if isinstance(sources, str) else list(sources or ())
    for source in chosen:
        if source not in SOURCES:
            raise unknown("source", source, SOURCES)
        if source in config.sources and not config.sources[source].enabled:
            raise FootballRankError(f"footballrank.toml turns the source {source} off. Turn it on there first.")
    crawled = [] if offline else chosen or config.enabled_sources
    with running(Home(home.path, is_offline=offline, mirror=mirror), accept_shrinking) as run:
        _refresh(run, crawled)
    return _summary(run)


def materialize(home: Home, assets: Sequence[str] | str, *, mirror: str | None = None) -> pd.DataFrame:
    """Update those assets (names, or Dagster selections) with their stale parents, and publish.

    Only `archive` assets crawl. Those upstream are included when `mirror` is given.
    """
    with running(Home(home.path, mirror=mirror)) as run:
        from footballrank.pipelines.launch import launch, select

        names = select(home, [assets] if isinstance(assets, str) else list(assets), with_sources=bool(mirror))
        if not any(name.startswith("archive.") for name in names):
            _require_archive(home)
        launch(run, names, "materialize")
    return _summary(run)


def amend_archive(home: Home, source: str, change: Callable[[list[Page]], list[Page]]) -> None:
    """Change a source's pages and publish the result. If that fails, the pages stay as they were."""
    with running(home) as run:
        earlier = home.archive.snapshots(source)
        home.archive.commit(source, change(home.archive.pages(source)))
        try:
            _refresh(run, [])
        except BaseException:
            if not run.build.is_published:
                for snapshot in set(home.archive.snapshots(source)) - set(earlier):
                    snapshot.unlink()
            raise


def _refresh(run: Run, sources: list[str]) -> None:
    from footballrank.pipelines.lineage import archive_asset

    if sources:
        with ThreadPoolExecutor() as background:
            background.submit(_get_ready, run)
            run.fetch(sources)
    else:
        _require_archive(run.home)
    stale = [step for step in run.build.stale_steps() if step.is_present(run.home)]
    run.build.start(stale)
    if assets := {*map(archive_asset, sources), *(name for step in stale for name in step.assets)}:
        from footballrank.pipelines.launch import launch

        launch(run, assets, "refresh")
    else:
        run.finish()


def _get_ready(run: Run) -> None:
    """Loading Dagster and pandas takes about as long as a crawl that finds nothing new, which has its own process."""
    from footballrank.pipelines.instance import open_instance

    with open_instance(run.home):
        for module in ("pipelines.launch", "report.site"):
            import_module(f"footballrank.{module}")
    # A crawl that is still going has probably found something.
    if not run.outcomes:
        run.build.load_models()


def _require_archive(home: Home) -> None:
    if not home.archive.sources():
        raise FootballRankError(f"The archive in {home.path} is empty. Run `footballrank refresh` or `import` first.")


@contextmanager
def running(home: Home, accept_shrinking: bool = False, warehouse_path: Path | None = None) -> Iterator[Run]:
    """Lock the home, show progress, and turn a failure to write into one line."""
    import duckdb

    from footballrank.features.progress import progress_display
    from footballrank.pipelines.build import Build
    from footballrank.pipelines.run import Run
    from footballrank.warehouse.faults import damage

    try:
        with progress_display() as on_progress, Run(Build(home, on_progress, warehouse_path), accept_shrinking) as run:
            yield run
    except Exception as error:
        if fault := damage(error, home.warehouse_path):
            raise fault from error
        if "disk is full" in str(error) or "No space left" in str(error):
            cause = f"The disk that holds {home.path} is full. Free some space"
        elif isinstance(error, OSError | duckdb.IOException | duckdb.FatalException):
            cause = f"Writing to {home.path} failed ({str(error).splitlines()[0]}). Mend that"
        else:
            raise
        raise FootballRankError(f"{cause} and run this again. The last good data is kept.") from error


def _summary(run: Run) -> pd.DataFrame:
    import pandas as pd

    from footballrank.pipelines.graph import all_steps

    build = run.build
    rows = [
        (name, build.built[name].row_count, step.name, round(build.seconds[step.name], 2))
        for step in all_steps()
        if step.name in build.seconds
        for name in step.assets
    ]
    frame = pd.DataFrame(rows, columns=["asset", "rows", "step", "step_seconds"])
    frame.attrs["warnings"] = [f"{source}: {one.warning}" for source, one in run.outcomes.items() if one.warning]
    return frame
