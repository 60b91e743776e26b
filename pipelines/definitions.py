"""The Dagster code location: `footballrank serve` loads it, and so can `dagster dev -m`."""

import os
from collections.abc import Collection, Iterator

import dagster as dg

from footballrank.common.errors import FootballRankError
from footballrank.home import Home
from footballrank.pipelines.assets import Progress, archive_assets, step_assets
from footballrank.pipelines.build import Build
from footballrank.pipelines.graph import all_steps
from footballrank.pipelines.instance import quick_event_log
from footballrank.pipelines.lineage import archive_asset
from footballrank.pipelines.run import Run

MIRROR_VARIABLE = "FOOTBALLRANK_MIRROR"


def home_assets(home: Home, sources: Collection[str]) -> list[dg.AssetsDefinition]:
    steps = [step for step in all_steps() if step.is_present(home)]
    present = {*map(archive_asset, sources), *(name for step in steps for name in step.assets)}
    return [*([archive_assets(sources)] if sources else []), *(step_assets(step, present) for step in steps)]


def home_definitions(home: Home) -> dg.Definitions:
    @dg.resource(description="Holds the home's lock and the draft of the warehouse for one run.")
    def progress() -> Iterator[Progress]:
        with Run(Build(home)) as run, quick_event_log():
            yield Progress(run)

    config = home.config
    refresh = dg.define_asset_job("refresh", description="Crawl, then update whatever has changed.")
    try:
        schedule = dg.ScheduleDefinition(
            name="scheduled_refresh",
            job=refresh,
            cron_schedule=config.schedule.cron,
            execution_timezone=config.schedule.timezone,
            default_status=dg.DefaultScheduleStatus.RUNNING,
        )
    except dg.DagsterInvalidDefinitionError as error:
        raise FootballRankError(f"footballrank.toml: [schedule]: {error}") from None
    return dg.Definitions(
        # A source that is off has no asset here, so that "Materialize all" cannot crawl it.
        assets=home_assets(home, config.enabled_sources),
        jobs=[refresh],
        schedules=[schedule] if config.schedule.enabled else [],
        resources={"progress": progress},
        # A run's assets share one draft, and a process each would cost more than most of them.
        executor=dg.in_process_executor,
    )


@dg.definitions
def definitions() -> dg.Definitions:
    return home_definitions(Home(mirror=os.environ.get(MIRROR_VARIABLE)))
