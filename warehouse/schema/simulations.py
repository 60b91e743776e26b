"""The odds of the tournaments and seasons that are under way."""

from footballrank.common.table import Column, Table

_RESULTS = ("core.matches.home_score", "core.matches.away_score")
_TOURNAMENT = Column("tournament", "VARCHAR", "The name that `footballrank simulate` takes.")
_FINGERPRINT = Column("input_fingerprint", "VARCHAR", "A hash of the results, rules and code behind it.")

SIMULATED_TOURNAMENTS = Table(
    "out.simulated_tournaments",
    "A tournament or league season that has matches left, or whose format footballrank.toml lists.",
    (
        _TOURNAMENT,
        Column("title", "VARCHAR", "Its name to show, with a league's season.", ("core.matches.season",)),
        Column("pool", "VARCHAR", "The pool.", ("core.matches.pool",)),
        Column("is_league", "BOOLEAN", "Whether it is a league season."),
        Column("simulation_date", "DATE", "The day of the pool's newest result.", ("core.matches.match_date",)),
        Column("matches_left", "INTEGER", "The matches that each run plays.", _RESULTS),
        Column("model", "VARCHAR", "The model that gave the scores' chances."),
        Column("runs", "INTEGER", "How often it was played out."),
        Column("problem", "VARCHAR", "Why it could not be simulated. It then has no rows in `out.simulations`."),
        _FINGERPRINT,
    ),
    key=("tournament",),
)

IDLE_TOURNAMENTS = Table(
    "out.idle_tournaments",
    "A tournament or pool that was found to have nothing to simulate. It is not looked at again until it changes.",
    (_TOURNAMENT, _FINGERPRINT),
    key=("tournament",),
)

SIMULATIONS = Table(
    "out.simulations",
    "A team's chance of one outcome of a tournament or season.",
    (
        _TOURNAMENT,
        Column("team", "VARCHAR", "The team.", ("core.teams.team",)),
        Column("team_order", "INTEGER", "1 for the favourite, and so on down.", _RESULTS),
        Column("group_name", "VARCHAR", "Its group. Null in a league.", ("core.matches.group_name",)),
        Column("played", "INTEGER", "Its group or league matches so far.", _RESULTS),
        Column("points", "INTEGER", "Its points from those, less any deduction.", _RESULTS),
        Column("expected_points", "DOUBLE", "Its mean points at the end of the group or season.", _RESULTS),
        Column("outcome", "VARCHAR", "`champion`, a round reached, `group_N`, `top_four`, `relegation`, `place_N`..."),
        Column("outcome_order", "INTEGER", "The outcome's place among the columns of `footballrank simulate`."),
        Column("probability", "DOUBLE", "The share of runs with that outcome.", _RESULTS),
        Column("standard_error", "DOUBLE", "The Monte Carlo error of that share.", _RESULTS),
    ),
    key=("tournament", "team", "outcome"),
)
