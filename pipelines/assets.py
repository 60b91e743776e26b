"""The steps as Dagster assets. The last of a run's assets to finish publishes the warehouse."""

from collections.abc import Container, Iterable, Iterator
from typing import Any

import dagster as dg

from footballrank.common.table import Column, Table
from footballrank.pipelines.build import CheckFailedError
from footballrank.pipelines.fingerprint import fingerprint
from footballrank.pipelines.graph import all_steps
from footballrank.pipelines.instance import tidy_runs
from footballrank.pipelines.lineage import archive_asset, asset_parents, column_parents
from footballrank.pipelines.run import Run
from footballrank.pipelines.step import Check, Step
from footballrank.spiders.registry import SOURCES

Results = Iterator[dg.MaterializeResult | dg.AssetCheckResult | dg.AssetMaterialization]

_CRAWL = "crawl"


def asset_key(name: str) -> dg.AssetKey:
    return dg.AssetKey(name.split("."))


class Progress:
    """Which of a Dagster run's nodes are still to finish."""

    def __init__(self, run: Run) -> None:
        self.run = run
        self._waiting: set[str] | None = None

    def start(self, context: dg.AssetExecutionContext) -> None:
        if self._waiting is None:
            self._waiting = set(context.run.step_keys_to_execute or context.job_def.graph.node_names())
            self.run.build.run_id = context.run.run_id
            tidy_runs(context.instance, context.run.run_id, self.run.keep_since)
        # Dagster takes the nodes one by one, and finds each done or under way.
        if _CRAWL not in self._waiting or self.run.outcomes:
            self.run.build.start(step for step in all_steps() if step.name in self._waiting)

    def end(self, context: dg.AssetExecutionContext) -> Results:
        assert self._waiting is not None
        self._waiting.discard(context.op_execution_context.op_handle.name)
        if self._waiting:
            return
        try:
            self.run.finish()
        finally:
            # Stale parents and children that the run brought up to date without their being selected.
            selected = context.job_def.asset_layer.selected_asset_keys
            for step in all_steps():
                for name in step.assets if step.name in self.run.build.seconds else ():
                    if asset_key(name) not in selected:
                        yield dg.AssetMaterialization(asset_key(name), metadata=_facts(self.run, step, name))


def _facts(run: Run, step: Step, name: str) -> dict[str, Any]:
    built = run.build.built[name]
    return {
        "dagster/row_count": built.row_count,
        "preview": dg.MetadataValue.md(built.preview),
        "was_recomputed": step.name in run.build.seconds,
        "seconds": round(run.build.seconds.get(step.name, 0.0), 3),
        "input_fingerprint": built.input_fingerprint,
    }


def _described(column: Column) -> str:
    """With its sources, as only Dagster+ draws column lineage."""
    sources = ", ".join(f"`{source}`" for source in column.sources)
    return f"{column.description} From {sources}." if sources else column.description


def _table_metadata(table: Table) -> dict[str, Any]:
    lineage = {
        column: [
            dg.TableColumnDep(asset_key(source.rpartition(".")[0]), source.rpartition(".")[2]) for source in sources
        ]
        for column in table.column_names
        if (sources := dict.fromkeys(column_parents()[f"{table.name}.{column}"]))
    }
    columns = [dg.TableColumn(column.name, column.type, _described(column)) for column in table.columns]
    return {
        "dagster/table_name": table.name,
        "dagster/column_schema": dg.TableSchema(columns),
        "dagster/column_lineage": dg.TableColumnLineage(lineage),
    }


def _check_result(check: Check, violations: int) -> dg.AssetCheckResult:
    return dg.AssetCheckResult(
        passed=not violations,
        asset_key=asset_key(check.table.name),
        check_name=check.name,
        severity=dg.AssetCheckSeverity.ERROR if check.is_blocking else dg.AssetCheckSeverity.WARN,
        metadata={"violations": violations},
    )


def step_assets(step: Step, present: Container[str]) -> dg.AssetsDefinition:
    tables = {table.name: table for table in step.writes}
    specs = [
        dg.AssetSpec(
            asset_key(name),
            deps=[asset_key(parent) for parent in dict.fromkeys(asset_parents()[name]) if parent in present],
            description=tables[name].description if tables else step.run.__doc__,
            metadata=_table_metadata(tables[name]) if tables else {},
            group_name=step.group,
            skippable=True,
        )
        for name in step.assets
    ]
    checks = {dg.AssetCheckKey(asset_key(check.table.name), check.name): check for check in step.all_checks}
    check_specs = [
        dg.AssetCheckSpec(key.name, asset=key.asset_key, description=check.description, blocking=check.is_blocking)
        for key, check in checks.items()
    ]

    @dg.multi_asset(
        name=step.name, specs=specs, check_specs=check_specs, can_subset=True, required_resource_keys={"progress"}
    )
    def assets(context: dg.AssetExecutionContext) -> Results:
        progress: Progress = context.resources.progress
        build = progress.run.build
        selected_checks = [checks[key] for key in sorted(context.selected_asset_check_keys)]
        progress.start(context)
        try:
            build.update([step])
        except CheckFailedError as error:
            for check in selected_checks:
                if check == error.check:
                    yield _check_result(check, build.violations(check))
            raise
        for name in step.assets:
            if asset_key(name) in context.selected_asset_keys:
                built = build.built[name]
                yield dg.MaterializeResult(
                    asset_key=asset_key(name),
                    metadata=_facts(progress.run, step, name),
                    data_version=dg.DataVersion(built.version),
                )
        for check in selected_checks:
            yield _check_result(check, build.violations(check))
        yield from progress.end(context)

    return assets


def archive_assets(names: Iterable[str]) -> dg.AssetsDefinition:
    sources = {asset_key(archive_asset(source)): source for source in names}
    specs = [
        dg.AssetSpec(
            key,
            description=f"The archived pages ({SOURCES[source].description}).",
            group_name="sources",
            skippable=True,
        )
        for key, source in sources.items()
    ]
    checks = [dg.AssetCheckSpec("is_fresh", asset=key, description="The last crawl succeeded.") for key in sources]

    @dg.multi_asset(name=_CRAWL, specs=specs, check_specs=checks, can_subset=True, required_resource_keys={"progress"})
    def crawl(context: dg.AssetExecutionContext) -> Results:
        progress: Progress = context.resources.progress
        run = progress.run
        progress.start(context)
        # The command line crawls before it starts the run, to learn which assets the run needs.
        if context.selected_asset_keys and not run.outcomes:
            run.fetch(source for key, source in sources.items() if key in context.selected_asset_keys)
        for source, outcome in run.outcomes.items():
            # A failed source yields its last good pages, as Dagster would skip all that follows a missing asset.
            yield dg.MaterializeResult(
                asset_key=asset_key(archive_asset(source)),
                data_version=dg.DataVersion(fingerprint([page.checksum for page in outcome.pages])),
                metadata={
                    "dagster/row_count": len(outcome.pages),
                    "requests": outcome.requests,
                    "downloaded_bytes": outcome.downloaded_bytes,
                    "preview": "\n".join(page.url for page in outcome.pages[:5]),
                },
            )
        for key in sorted(context.selected_asset_check_keys):
            attempts = run.home.journal.attempts(sources[key.asset_key])
            yield dg.AssetCheckResult(
                passed=not attempts.is_stale(run.home.config.stale_after_days) and not attempts.error,
                asset_key=key.asset_key,
                check_name=key.name,
                severity=dg.AssetCheckSeverity.WARN,
                metadata=vars(attempts),
            )
        yield from progress.end(context)

    return crawl
