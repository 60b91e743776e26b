"""The published warehouse's freshness and checks, and credit to its sources."""

from duckdb import DuckDBPyConnection

from footballrank.home import Home
from footballrank.pipelines.freshness import source_states
from footballrank.pipelines.graph import all_steps
from footballrank.report.scripts import Record, frame_records, query_records


def status_record(home: Home, connection: DuckDBPyConnection) -> Record:
    violations = dict(connection.execute("SELECT name, violations FROM meta.tables").fetchall())
    checks = [
        {
            "table": check.table.name,
            "name": check.name,
            "description": check.description,
            "violations": violations[check.table.name].get(check.name),
        }
        for step in all_steps()
        for check in step.all_checks
        if check.table.name in violations
    ]
    [counts] = query_records(
        connection,
        """SELECT (SELECT count(*) FROM core.matches) AS matches, (SELECT count(*) FROM core.conflicts) AS conflicts,
                  (SELECT count(*) FROM core.set_aside) AS set_aside""",
    )
    return {
        "sources": frame_records(source_states(home, connection)),
        "stale_after_days": home.config.stale_after_days,
        "checks": checks,
        **counts,
    }
