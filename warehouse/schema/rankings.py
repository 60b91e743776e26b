"""What the models give: three tables a family, and the accuracy of all."""

from dataclasses import dataclass

from footballrank.common.table import Column, Table

_RESULT = tuple(
    f"core.matches.{name}" for name in ("match_date", "home_id", "away_id", "home_score", "away_score", "is_neutral")
)
_INPUT = ("core.ranked_pools.input_fingerprint",)
_ID = "A hash of the code and parameters behind the {}, and of the pool's inputs before `settled_on`."
_SERIES_ID = Column("series_id", "BIGINT", _ID.format("ratings"), _INPUT)
_FORECAST_ID = Column("forecast_id", "BIGINT", _ID.format("forecasts"), _INPUT)
HISTORY_FINGERPRINT = Column("history_fingerprint", "VARCHAR", "The pool's `input_fingerprint` at the time.", _INPUT)
NOT_CURRENT = "(forecast_id, history_fingerprint) NOT IN (SELECT (forecast_id, history_fingerprint) FROM models)"
"""The rows that were made from forecasts which have since changed or gone."""

MODEL_COLUMNS = (
    Column("pool", "VARCHAR", "The pool.", ("core.ranked_pools.pool",)),
    Column("model", "VARCHAR", "The model's id."),
    Column("parameters", "VARCHAR", "Its parameters, as JSON."),
    Column("source", "VARCHAR", "The publication that it follows."),
    Column("base", "VARCHAR", "For a variant declared in footballrank.toml, the model that it varies."),
    Column("tuned_from", "DATE", "The first day of this pool on which its parameters were chosen."),
    Column("tuned_to", "DATE", "The last such day."),
    Column("is_distribution", "BOOLEAN", "Whether a day's ratings sum to 1."),
    Column("reads_own_odds", "BOOLEAN", "Whether a forecast uses the match's own odds."),
    Column("code_version", "VARCHAR", "A hash of the code that computes it."),
    _SERIES_ID,
    _FORECAST_ID,
    Column("settled_on", "DATE", "A new match day recomputes from this day on.", ("core.ranked_pools.last_result",)),
    HISTORY_FINGERPRINT,
)
_RATING_COLUMNS = (
    _SERIES_ID,
    Column("team_number", "INTEGER", "The team.", ("core.ranked_teams.team_number",)),
    Column("valid_from", "DATE", "The first day of the span.", ("core.matches.match_date",)),
    Column("valid_to", "DATE", "The last day of the span, in the same year.", ("core.matches.match_date",)),
    Column("rank", "INTEGER", "From 1; tied teams share one. Null for a dissolved team still in a graph.", _RESULT),
    Column("rating", "DOUBLE", "Higher is better.", _RESULT),
    Column("goals_for", "DOUBLE", "Goals expected against an average team, in goal models.", _RESULT),
    Column("goals_against", "DOUBLE", "Goals that an average team would score, in goal models.", _RESULT),
)
_FORECAST_COLUMNS = (
    _FORECAST_ID,
    Column("match_number", "INTEGER", "The match.", ("core.ranked_matches.match_number",)),
    Column("pick", "TINYINT", "The model's own pick: 0 home, 1 draw, 2 away.", _RESULT),
    Column("p_home", "DOUBLE", "The chance of a home win.", _RESULT),
    Column("p_away", "DOUBLE", "The chance of an away win.", _RESULT),
    Column("home_goals", "DOUBLE", "Goals expected of the home side, in goal models.", _RESULT),
    Column("away_goals", "DOUBLE", "Goals expected of the away side, in goal models.", _RESULT),
    Column("spread", "DOUBLE", "The home side's expected margin, where the model gives one.", _RESULT),
)


@dataclass(frozen=True)
class FamilyTables:
    models: Table
    ratings: Table
    forecasts: Table


def family_tables(family: str, description: str = "") -> FamilyTables:
    # Ratings and forecasts are tens of millions of rows, unique by construction, so they declare no key to check.
    return FamilyTables(
        Table(f"out.{family}_models", f"A model in a pool: {description}.", MODEL_COLUMNS, ("pool", "model")),
        Table(
            f"out.{family}_ratings",
            f"A span of days over which a team's rating and rank hold: {description}.",
            _RATING_COLUMNS,
            (),
        ),
        Table(f"out.{family}_forecasts", f"A forecast of a match: {description}.", _FORECAST_COLUMNS, ()),
    )


_PICKS = ("out.*_forecasts.pick",)
_CHANCES = ("out.*_forecasts.p_home", "out.*_forecasts.p_away")
_SCORE = ("core.matches.home_score", "core.matches.away_score")

ACCURACY = Table(
    "out.accuracy",
    "How one set of forecasts did in a period and kind of competition, on the matches that it predicted.",
    (
        Column("forecast_id", "BIGINT", "The forecasts.", ("out.*_forecasts.forecast_id",)),
        Column("period", "VARCHAR", "`all`, or the year in which a season starts.", ("core.matches.season",)),
        Column("competition_type", "VARCHAR", "`all`, or one kind.", ("core.matches.competition_type",)),
        Column("matches", "INTEGER", "Results predicted.", _PICKS),
        Column("coverage", "DOUBLE", "Their share of all results.", _PICKS),
        Column("accuracy", "DOUBLE", "The share of picks that came true. A shoot-out is a draw.", _PICKS + _SCORE),
        Column("rps", "DOUBLE", "Mean ranked probability score. Lower is better.", _CHANCES + _SCORE),
        Column("log_loss", "DOUBLE", "Mean log loss. Lower is better.", _CHANCES + _SCORE),
        Column("brier", "DOUBLE", "Mean Brier score, summed over outcomes. Lower is better.", _CHANCES + _SCORE),
        HISTORY_FINGERPRINT,
    ),
    key=("forecast_id", "period", "competition_type"),
)
