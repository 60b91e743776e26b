"""One step a model family."""

from __future__ import annotations

from typing import TYPE_CHECKING

from footballrank.pipelines.fingerprint import code_version, fingerprint
from footballrank.pipelines.step import Check, Step
from footballrank.pipelines.steps.inputs import HISTORY_TABLES
from footballrank.pipelines.variants import declared_variants
from footballrank.ranking.registry import FAMILIES, family_module
from footballrank.warehouse.schema.rankings import FamilyTables, family_tables

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection

    from footballrank.home import Home

FAMILY_TABLES = {family: family_tables(family, description) for family, description in FAMILIES.items()}


def _checks(tables: FamilyTables) -> tuple[Check, ...]:
    # What was published before passed these checks then.
    changed = f"{tables.models.name} ANTI JOIN meta.computations USING (forecast_id, history_fingerprint)"
    is_checked = "series_id IN (SELECT checked_series_id FROM meta.computations)"
    unchecked = f"""
        FROM {tables.ratings.name}
        WHERE series_id IN (SELECT series_id FROM {changed} WHERE is_distribution AND NOT {is_checked})
        UNION ALL FROM {tables.ratings.name} r SEMI JOIN (FROM {changed} WHERE is_distribution AND {is_checked}) m
        ON m.series_id = r.series_id AND r.valid_from >= m.settled_on
    """
    # A rating counts from valid_from and stops counting after valid_to, so a running sum gives each day's total.
    totals = f"""
        WITH spans AS MATERIALIZED (
            SELECT series_id, valid_from, valid_to, sum(rating) AS total FROM ({unchecked}) GROUP BY ALL
        ), changes AS (
            SELECT series_id, valid_from AS day, total AS change FROM spans
            UNION ALL SELECT series_id, valid_to + 1, -total FROM spans
        )
        SELECT DISTINCT series_id, day, sum(change) OVER (PARTITION BY series_id ORDER BY day) AS total FROM changes
    """
    return (
        Check(
            "ratings_sum_to_1",
            tables.ratings,
            "Where ratings are a distribution, each day's sum to 1.",
            f"FROM ({totals}) WHERE NOT (abs(total - 1) < 1e-4 OR abs(total) < 1e-4)",
        ),
        Check(
            "probabilities_are_valid",
            tables.forecasts,
            "No outcome has a negative chance.",
            f"""FROM {tables.forecasts.name} WHERE forecast_id IN (SELECT forecast_id FROM {changed})
                AND (p_home < 0 OR p_away < 0 OR p_home + p_away > 1.00002)""",
        ),
    )


def _family_code(family: str) -> str:
    # Scores are kept by forecast id too, so the id changes with the step that scores, which imports this one.
    return fingerprint(code_version(family_module(family)), code_version("footballrank.pipelines.steps.accuracy"))


def _step(family: str, tables: FamilyTables) -> Step:
    def clear(home: Home, connection: DuckDBPyConnection) -> None:
        from footballrank.pipelines.family import drop_outdated

        drop_outdated(home, connection, family, _family_code(family))

    def run(home: Home, connection: DuckDBPyConnection) -> None:
        from footballrank.pipelines.family import update_family

        update_family(home, connection, family, _family_code(family))

    return Step(
        f"rank_{family}",
        "rankings",
        writes=(tables.models, tables.ratings, tables.forecasts),
        reads=HISTORY_TABLES,
        run=run,
        settings=lambda home: (_family_code(family), declared_variants(home, family)),
        checks=_checks(tables),
        clear=clear,
        unhashed=(tables.ratings, tables.forecasts),
    )


STEPS = tuple(_step(family, tables) for family, tables in FAMILY_TABLES.items())
