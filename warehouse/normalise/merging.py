"""Merges the reports of each match into one row, and lists what they disagree on."""

from duckdb import DuckDBPyConnection

from footballrank.common.reports import ODDS, SCORES, STATISTICS
from footballrank.warehouse.load import replace
from footballrank.warehouse.normalise.scopes import KEPT_MATCH, KEPT_POOL, PAGE_ORDER
from footballrank.warehouse.parts import rewrite
from footballrank.warehouse.schema.results import COMPETITIONS, CONFLICTS, MATCH_REPORTS, RESULTS
from footballrank.warehouse.sides import turned

_TURNED = turned(column.name for column in (*SCORES, *STATISTICS, *ODDS))

# The sides are in the leading report's order, unless the leading neutral-ground flag names the other side as host.
_CLAIMS = f"""
CREATE TEMP TABLE claims AS
WITH every AS (
    SELECT match, precedence, report, source, url, row_number, sides.home, sides.away, sides.season, sides.competition,
        competition_type, stage, is_result, is_league,
        reported.* EXCLUDE (report, source, url, row_number, season, competition, home_team, away_team, home_code,
            away_code, pool, is_national, source_match_id, problem, page, feed)
    FROM links JOIN sides USING (report) JOIN reported USING (report)
    UNION ALL BY NAME
    SELECT * EXCLUDE (is_dropped), 0 AS precedence, 'overrides' AS source, home_score IS NOT NULL AS is_result,
        if(is_result, 'finished', NULL) AS status
    FROM overriding
), order_of_sides AS (
    SELECT match, identified.home AS first, identified.away AS second,
        coalesce(host = identified.away, false) AS is_turned
    FROM identified LEFT JOIN (
        SELECT match, arg_min_null(if(is_neutral, NULL, home), precedence) AS host
        FROM every WHERE is_neutral IS NOT NULL AND (status IS NOT NULL OR precedence = 0) GROUP BY match
    ) USING (match)
), compared AS (
    SELECT every.*, if(is_turned, second, first) AS home_number, if(is_turned, first, second) AS away_number,
        coalesce(home = away_number OR away = home_number, is_turned AND home IS NULL, false) AS is_swapped
    FROM every JOIN order_of_sides USING (match)
), turned AS (
    SELECT * REPLACE ({_TURNED}), status IS NOT NULL OR precedence = 0 AS is_witness FROM compared
)
SELECT * REPLACE (
    if(is_result OR status IS NULL, home_score, NULL) AS home_score,
    if(is_result OR status IS NULL, away_score, NULL) AS away_score,
    if(home_shootout <> away_shootout, home_shootout, NULL) AS home_shootout,
    if(home_shootout <> away_shootout, away_shootout, NULL) AS away_shootout,
    CASE WHEN home_shootout > away_shootout THEN 'home' WHEN home_shootout < away_shootout THEN 'away'
        ELSE shootout_winner END AS shootout_winner
) FROM turned"""

_LEADING = """
SELECT match, arg_min(match_date, precedence) FILTER (is_witness) AS kept_date,
    arg_min(status, precedence) AS kept_status, arg_min(city, precedence) FILTER (is_witness) AS kept_city,
    arg_min(home_score, precedence) FILTER (is_result) AS kept_home,
    arg_min(away_score, precedence) FILTER (is_result) AS kept_away
FROM claims GROUP BY match"""

_AGREES = "kept_home IS NOT NULL AND coalesce(home_score = kept_home AND away_score = kept_away, NOT is_witness)"
_HAS_SHOOTOUT = f"""({_AGREES} OR kept_home = kept_away AND home_score = away_score
    OR precedence = 0 AND kept_home IS NOT NULL)"""

# Each group of columns comes whole from the leading report that meets its condition.
_GROUPS: dict[tuple[str, ...], str] = {
    ("season",): "is_witness AND season IS NOT NULL",
    ("round",): "is_witness AND round IS NOT NULL",
    ("stage",): "is_witness AND stage IS NOT NULL",
    ("group_name",): "is_witness AND group_name IS NOT NULL",
    ("kickoff_utc",): "abs(kickoff_utc::DATE - kept_date) <= 1 AND (match_date = kept_date OR is_result)",
    ("stadium",): "is_witness AND stadium IS NOT NULL",
    ("country",): "is_witness AND country IS NOT NULL AND coalesce(city = kept_city, true)",
    ("is_neutral",): "is_witness AND is_neutral IS NOT NULL",
    ("home_score_90", "away_score_90"): f"""(NOT is_witness OR {_AGREES})
        AND home_score_90 BETWEEN 0 AND kept_home AND away_score_90 BETWEEN 0 AND kept_away""",
    ("has_extra_time",): f"has_extra_time IS NOT NULL AND {_AGREES}",
    ("shootout_winner",): f"shootout_winner IS NOT NULL AND {_HAS_SHOOTOUT}",
    ("home_shootout", "away_shootout"): f"home_shootout IS NOT NULL AND {_HAS_SHOOTOUT}",
    **{
        (f"home_{name}", f"away_{name}"): f"home_{name} + away_{name} IS NOT NULL AND kept_home IS NOT NULL"
        for name in ("shots", "shots_on_target", "corners")
    },
    ("home_odds", "draw_odds", "away_odds", "bookmaker"): "home_odds + away_odds IS NOT NULL",
    ("handicap", "home_handicap_odds", "away_handicap_odds"): "handicap IS NOT NULL",
    ("goal_line", "over_odds", "under_odds"): "goal_line IS NOT NULL",
}
# A null precedence leaves a claim out, and costs less than a FILTER on each of so many aggregates.
_PICKS = ", ".join(
    f"arg_min_null({column}, if({condition}, precedence, NULL)) AS {column}"
    for columns, condition in _GROUPS.items()
    for column in columns
)

_GROUP_LABEL = "regexp_replace(group_name, '^group +', '', 'i')"
_GROUP_NAME = f"if(length({_GROUP_LABEL}) = 1, upper({_GROUP_LABEL}), {_GROUP_LABEL})"

_MERGED = f"""
WITH picked AS (
    SELECT match, home_number, away_number, kept_date AS match_date, kept_home AS home_score, kept_away AS away_score,
        kept_city AS city, bool_or(is_league) AS is_league,
        if(kept_status = 'finished' AND bool_or(status = 'awarded' AND {_AGREES}), 'awarded', kept_status) AS status,
        {_PICKS},
        arg_min_null(competition, (competition IS NULL, precedence))
            FILTER (precedence > 0 AND is_witness) AS competition,
        arg_min(competition_type, (competition IS NULL, precedence)) FILTER (is_witness) AS competition_type
    FROM claims JOIN ({_LEADING}) USING (match)
    GROUP BY match, home_number, away_number, kept_date, kept_home, kept_away, kept_city, kept_status
), timed AS (
    SELECT *, CASE
        WHEN has_extra_time IS NOT NULL THEN has_extra_time
        WHEN home_score_90 <> home_score OR away_score_90 <> away_score THEN true
        WHEN is_league AND stage = 'league' AND home_score IS NOT NULL THEN false
    END AS went_on, shootout_winner = if(home_shootout > away_shootout, 'home', 'away') AS has_kicks
    FROM picked
)
SELECT match_id, pool, h.team_id AS home_id, a.team_id AS away_id,
    timed.* EXCLUDE (match, home_number, away_number, is_league, went_on, has_kicks) REPLACE (
        if(stage = 'group' OR stage = 'league', {_GROUP_NAME}, NULL) AS group_name, went_on AS has_extra_time,
        if(NOT went_on, home_score, home_score_90) AS home_score_90,
        if(NOT went_on, away_score, away_score_90) AS away_score_90,
        if(has_kicks, home_shootout, NULL) AS home_shootout, if(has_kicks, away_shootout, NULL) AS away_shootout
    )
FROM timed JOIN identified USING (match)
JOIN spelled h ON h.number = home_number JOIN spelled a ON a.number = away_number"""

# Expressions that work on a claim and on a result alike.
_COMPARED = {
    "match_date": "match_date::VARCHAR",
    "status": "if(status IN ('scheduled', 'live'), NULL, status)",
    "score": "home_score || '-' || away_score",
    "score_90": "home_score_90 || '-' || away_score_90",
    "shootout": "home_shootout || '-' || away_shootout",
    "shootout_winner": "shootout_winner",
    "stadium": "stadium",
    "city": "city",
    "country": "country",
    "is_neutral": "is_neutral::VARCHAR",
    "home_team": "home_team",
}
_VALUES = ", ".join(f"{expression} AS {field}" for field, expression in _COMPARED.items())

_CONFLICTS = f"""
WITH stated AS MATERIALIZED (
    SELECT match_id, precedence, source, {_VALUES} FROM (
        SELECT claims.*, match_id, if(NOT is_neutral OR is_league, team, NULL) AS home_team
        FROM claims JOIN identified USING (match) JOIN spelled ON number = claims.home
        WHERE is_witness AND match IN (SELECT match FROM claims WHERE precedence <> 1 AND is_witness)
    )
), disputed AS MATERIALIZED (
    SELECT match_id FROM stated GROUP BY match_id
    HAVING min(precedence) = 0 OR {" OR ".join(f"min({field}) <> max({field})" for field in _COMPARED)}
), said AS MATERIALIZED (
    UNPIVOT (FROM stated SEMI JOIN disputed USING (match_id)) ON {", ".join(_COMPARED)} INTO NAME field VALUE value
), kept AS (
    UNPIVOT (
        SELECT match_id, {_VALUES} FROM (
            SELECT results.*, team AS home_team FROM core.results SEMI JOIN disputed USING (match_id)
            JOIN (SELECT DISTINCT team_id, team FROM spelled) ON team_id = home_id
        )
    ) ON {", ".join(_COMPARED)} INTO NAME field VALUE value
), winners AS (
    SELECT match_id, field, value AS kept_value, arg_min(source, precedence) AS kept_source
    FROM said JOIN kept USING (match_id, field, value) GROUP BY ALL
)
SELECT DISTINCT match_id, field, kept_source, kept_value, source AS other_source, value AS other_value
FROM said JOIN winners USING (match_id, field)
WHERE value <> kept_value AND (kept_source = 'overrides' OR CASE
    -- Sources name grounds and countries in their own ways, and may put a suburb beside its city.
    WHEN field IN ('stadium', 'country') THEN false
    WHEN field = 'city' THEN NOT contains(strip_accents(value), strip_accents(kept_value))
        AND NOT contains(strip_accents(kept_value), strip_accents(value))
    ELSE (kept_value, value) <> ('awarded', 'finished') END)
UNION ALL
SELECT match_id, field, 'overrides', any_value(value), 'every source', 'none'
FROM said GROUP BY match_id, field HAVING max(precedence) = 0 AND field NOT IN ('home_team', 'status')
UNION ALL
SELECT DISTINCT match_id, 'team', 'overrides', new_name, source, old_name
FROM (SELECT report, unnest([home, away]) AS number FROM named) JOIN renamed USING (number)
JOIN claims USING (report) JOIN identified USING (match)"""


def merge(connection: DuckDBPyConnection) -> None:
    connection.execute(_CLAIMS)
    rewrite(connection, RESULTS, _MERGED, keep=KEPT_POOL, order="pool, match_date, match_id")
    rewrite(connection, CONFLICTS, _CONFLICTS, keep=KEPT_MATCH)
    rewrite(
        connection,
        MATCH_REPORTS,
        """SELECT source, url, row_number, match_id, precedence, is_swapped
        FROM claims JOIN identified USING (match) WHERE precedence > 0""",
        keep=KEPT_MATCH,
        order=PAGE_ORDER,
    )
    replace(
        connection,
        COMPETITIONS,
        """SELECT pool, competition, min(competition_type) AS competition_type, count(*) AS matches,
            min(match_date) AS first_date, max(match_date) AS last_date
        FROM core.results WHERE competition IS NOT NULL GROUP BY ALL ORDER BY ALL""",
    )
