"""The stages, in order."""

from collections.abc import Mapping

from duckdb import DuckDBPyConnection

from footballrank.common.table import Table
from footballrank.common.vocabulary import INTERNATIONAL
from footballrank.warehouse.normalise import overrides, scopes, teams
from footballrank.warehouse.normalise.competitions import classify_all
from footballrank.warehouse.normalise.corrections import Correction
from footballrank.warehouse.normalise.linking import link
from footballrank.warehouse.normalise.merging import merge
from footballrank.warehouse.normalise.proposals import propose
from footballrank.warehouse.normalise.releases import gather_releases, publish_releases
from footballrank.warehouse.normalise.reports import Pool, describe_pools, fill_seasons, gather, publish_set_aside
from footballrank.warehouse.normalise.scratch import drop_temporaries


def normalise(
    connection: DuckDBPyConnection,
    reports: Mapping[str, Table],
    rankings: Table,
    aliases: Mapping[str, str],
    corrections: overrides.Overrides,
    version: str,
) -> None:
    """`reports` has the tables of match reports by source, in order of precedence.

    `version` changes with the aliases, the corrections and the code. While it does not, unchanged scopes are kept.
    """
    drop_temporaries(connection)
    parts, kept_pools = scopes.compare(connection, reports, rankings, version)
    gather(connection, reports, kept_pools)
    pools = describe_pools(connection)
    fill_seasons(connection)
    if gather_releases(connection, rankings, are_kept=INTERNATIONAL in kept_pools):
        pools.setdefault(INTERNATIONAL, Pool(INTERNATIONAL, True, True, True))
    classify_all(connection, pools)
    names = [
        *(Correction(*alias, is_override=False) for alias in aliases.items()),
        *(Correction(*name, is_override=True) for name in corrections.names.items()),
    ]
    resolution = teams.resolve(connection, pools, names)
    link(connection)
    overrides.apply(connection, corrections, pools, resolution)
    merge(connection)
    publish_releases(connection, are_kept=INTERNATIONAL in kept_pools)
    publish_set_aside(connection)
    teams.publish(connection, resolution)
    propose(connection, resolution)
    # What a correction means depends on every scope that has its names, so those are always merged together.
    mentioned = {*(name.spelling for name in names), *(side for m in corrections.match for side in (m.home, m.away))}
    parts.record(never_kept={team.scope for name in mentioned for team in resolution.teams_called(name)})
    drop_temporaries(connection)
