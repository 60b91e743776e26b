"""Running assets in this process, recorded in the home's Dagster storage like any other run."""

import re
import warnings
from contextlib import suppress

import dagster as dg

from footballrank.common.errors import FootballRankError, unknown
from footballrank.home import Home
from footballrank.pipelines.assets import Progress, asset_key
from footballrank.pipelines.definitions import home_assets
from footballrank.pipelines.instance import open_instance
from footballrank.pipelines.lineage import archive_asset, asset_parents, assets_named, reachable
from footballrank.pipelines.run import Run
from footballrank.spiders.registry import SOURCES

_QUIET = {"loggers": {"console": {"config": {"log_level": "CRITICAL"}}}}


def launch(run: Run, assets: set[str], name: str) -> None:
    job = dg.Definitions(
        assets=home_assets(run.home, SOURCES),
        jobs=[dg.define_asset_job(name, sorted(map(asset_key, assets)))],
        resources={"progress": dg.ResourceDefinition.hardcoded_resource(Progress(run))},
    ).resolve_job_def(name)
    with open_instance(run.home) as instance:
        try:
            job.execute_in_process(instance=instance, run_config=_QUIET, run_id=run.build.run_id)
        except dg.DagsterExecutionInterruptedError:
            raise KeyboardInterrupt from None


def select(home: Home, texts: list[str], with_sources: bool) -> set[str]:
    """Assets by name or in Dagster's selection syntax. A source that is off is crawled only if it is named."""
    definitions = home_assets(home, SOURCES)
    present = {".".join(key.path) for definition in definitions for key in definition.keys}
    enabled = set(map(archive_asset, home.config.enabled_sources))
    off = set(map(archive_asset, SOURCES)) - enabled
    if not texts:
        raise FootballRankError("Name at least one asset. `footballrank lineage` lists them.")
    selected: set[str] = set()
    for text in texts:
        found = set(assets_named(text)) & present
        if not found:
            # Dagster warns that its own parser uses a beta parameter.
            with suppress(dg.DagsterError), warnings.catch_warnings(action="ignore", category=dg.BetaWarning):
                keys = dg.AssetSelection.from_string(
                    re.sub(r"(?<![:\"\w./])[\w./]+(?![:\w./])", _full_key, text)
                ).resolve(definitions)
                found = {".".join(key.path) for key in keys} & present - off
        if not found:
            raise unknown("asset or selection", text, present)
        selected |= found
    if with_sources:
        upstream = reachable(selected, asset_parents()).keys()
        selected |= upstream & present - off
    return selected


def _full_key(word: re.Match[str]) -> str:
    """Dagster knows `core/matches`, but neither `core.matches` nor `matches`."""
    assets = assets_named(word[0])
    return assets[0].replace(".", "/") if len(assets) == 1 else word[0]
