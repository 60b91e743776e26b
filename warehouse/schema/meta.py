"""How and when the other tables were made. Only these differ between two builds from one archive."""

from footballrank.common.table import Column, Table

_RUN = (
    Column("run_id", "VARCHAR", "The Dagster run."),
    Column("computed_at", "TIMESTAMP", "When, in UTC."),
)

TABLES = Table(
    "meta.tables",
    "An asset that has been built.",
    (
        Column("name", "VARCHAR", "The asset."),
        Column("input_fingerprint", "VARCHAR", "A hash of the tables, settings and code that it was built from."),
        *_RUN,
        Column(
            "content_hash", "VARCHAR", "A hash of its rows. Empty for ratings and forecasts, which their ids stand for."
        ),
        Column("row_count", "BIGINT", "How many there are."),
        Column("preview", "VARCHAR", "The first few, as Markdown."),
        Column("violations", "MAP(VARCHAR, BIGINT)", "For each check, the number of rows that break it."),
    ),
    key=("name",),
)

COMPUTATIONS = Table(
    "meta.computations",
    "The run that computed a model's ratings and forecasts.",
    (
        Column("forecast_id", "BIGINT", "The forecasts."),
        *_RUN,
        Column("checked_series_id", "BIGINT", "The ratings behind them, which have passed their checks."),
        Column("history_fingerprint", "VARCHAR", "The pool's `input_fingerprint` at the time."),
    ),
    key=("forecast_id",),
)
