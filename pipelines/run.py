"""A run from start to end: crawl, build, publish, and keep the records."""

from __future__ import annotations

from collections.abc import Iterable
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Self

from footballrank.common.errors import FootballRankError, SourcesFailedError
from footballrank.config import SourceConfig
from footballrank.pipelines.build import Build
from footballrank.pipelines.fingerprint import fingerprint
from footballrank.pipelines.steps.rankings import FAMILY_TABLES
from footballrank.ranking.parallel import in_parallel
from footballrank.spiders.crawl import Job, Outcome, Progress, crawl
from footballrank.warehouse.database import cursor_of, quoted


class Run:
    """As a context, it holds the build open, and leaves the report in step with whatever ends up published."""

    def __init__(self, build: Build, accept_shrinking: bool = False) -> None:
        self.build = build
        self.home = build.home
        self.outcomes: dict[str, Outcome] = {}
        self._accept_shrinking = accept_shrinking

    def __enter__(self) -> Self:
        self.build.__enter__()
        return self

    def __exit__(self, failure: type[BaseException] | None, *_: object) -> None:
        from footballrank.report.site import follow_warehouse

        try:
            # What stopped the run, such as a full disk, may stop this too, and is the error to show.
            with suppress(*([Exception] if failure else [])):
                follow_warehouse(self.home)
        finally:
            self.build.__exit__()

    @property
    def keep_since(self) -> datetime:
        return datetime.now(UTC) - timedelta(days=self.home.config.keep_days)

    def fetch(self, sources: Iterable[str]) -> None:
        """A source that fails keeps its last good pages."""
        if self.home.config.simulated and not self.home.mirror:
            raise FootballRankError(f"{self.home.path} holds the simulated demo. Use another home for real data.")
        archive, counts = self.home.archive, {}
        jobs = []
        for source in sources:
            setting = self.home.config.sources.get(source, SourceConfig())
            jobs.append(Job(source, archive.pages(source), setting.pools, setting.first_season, self._accept_shrinking))

        def count(source: str, progress: Progress) -> None:
            counts[source] = progress.pages
            if progress.has_news:
                self.build.copy_warehouse()
            self.build.on_progress(f"crawl: {sum(counts.values())} pages")

        self.build.on_progress("crawl")
        self.outcomes = crawl(jobs, archive.page_folder, self.home.mirror, count)
        self.home.crawled = self.outcomes
        for source, outcome in self.outcomes.items():
            if not outcome.error:
                archive.commit(source, outcome.pages)
            self.home.journal.record_attempt(source, outcome.error)
        self.build.archive_changed()
        if all(outcome.is_unreachable for outcome in self.outcomes.values()):
            source, outcome = next(iter(self.outcomes.items()))
            raise FootballRankError(
                f"No source could be reached ({source}: {outcome.error}) `footballrank demo` needs no network."
            )
        if all(outcome.error for outcome in self.outcomes.values()):
            raise FootballRankError(self._failures())

    def _failures(self) -> str:
        return "\n".join(f"{source} failed: {one.error}" for source, one in self.outcomes.items() if one.error)

    def finish(self) -> None:
        """Publish, then report the sources that failed."""
        self.build.publish()
        if self.home.warehouse_path.exists():
            edition = self._edition()
            self.home.journal.keep_edition(edition, self._write_edition)
            self.home.journal.record_refresh(self.build.run_id, edition)
        self.home.journal.prune(self.keep_since)
        self.home.archive.prune(self.keep_since)
        # Those of models and pools that are gone would stay for ever. Any other is made again when next needed.
        for path in self.home.bookmark_folder.glob("*"):
            if path.stat().st_mtime < self.keep_since.timestamp():
                path.unlink()
        if failures := self._failures():
            raise SourcesFailedError(f"{failures}\nThe last good data was kept there. All else is up to date.")

    def _edition(self) -> str:
        names = ["core.matches", "core.teams", *(tables.models.name for tables in FAMILY_TABLES.values())]
        return fingerprint([self.build.built[name].content_hash for name in names if name in self.build.built])

    def _write_edition(self, folder: Path) -> None:
        """What `changes` compares: every match, and each model's ranking on the day of its pool's newest result."""
        rankings = " UNION ALL ".join(
            f"""SELECT pool, model, last_result AS ranking_date, team_id, team, rank, rating
                FROM {tables.ratings.name} JOIN {tables.models.name} USING (series_id)
                JOIN core.ranked_pools USING (pool) JOIN core.ranked_teams USING (pool, team_number)
                WHERE last_result BETWEEN valid_from AND valid_to AND rank IS NOT NULL"""
            for tables in FAMILY_TABLES.values()
        )
        queries = {"matches": "FROM matches", "rankings": rankings}

        def write(name: str) -> None:
            with cursor_of(connection) as cursor:
                cursor.execute(f"COPY ({queries[name]}) TO {quoted(folder / f'{name}.parquet')} (COMPRESSION zstd)")

        with self.home.reading() as connection:
            list(in_parallel(write, queries))
