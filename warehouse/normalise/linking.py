"""Decides which reports describe the same match, and gives each match its id.

SQL lists the pairs of reports that could be one match, best first. They are then joined in that order, never so that
a match gets two reports which their source keeps apart.
"""

from duckdb import DuckDBPyConnection

from footballrank.common.vocabulary import INTERNATIONAL
from footballrank.warehouse.normalise.reports import set_aside
from footballrank.warehouse.normalise.scopes import IMPORTS
from footballrank.warehouse.normalise.scratch import temporary

_SIDES = """
CREATE TEMP TABLE sides AS
SELECT named.* EXCLUDE (home, away, competition), h.team_number AS home, a.team_number AS away,
    least(h.team_number, a.team_number) AS low, greatest(h.team_number, a.team_number) AS high,
    if(h.team_number = low, [home_score, away_score], [away_score, home_score]) AS goals,
    c.competition, competition_type, is_league, is_football, pool_kinds.is_national,
    coalesce(r.stage, if(competition_type = 'league', 'league', NULL)) AS stage
FROM named LEFT JOIN spelled h ON h.number = named.home LEFT JOIN spelled a ON a.number = named.away
LEFT JOIN pool_kinds USING (pool)
LEFT JOIN competition_names c ON c.pool = named.pool AND c.name IS NOT DISTINCT FROM named.competition
LEFT JOIN round_names r ON r.name IS NOT DISTINCT FROM round AND has_group = (group_name IS NOT NULL)"""

_REPEATED, _SAME_DAYS, _SAME_SEASON, _REPLAYED = range(4)

_PAIRS = f"""
WITH pages AS (
    SELECT page, pool, min(match_date) AS first_day, max(match_date) AS last_day FROM sides GROUP BY ALL
), repeating AS (
    -- The seasons in which, or after which, sides meet more than once at each ground.
    SELECT pool, unnest([season, season + 1]) AS season FROM sides WHERE stage = 'league' AND status <> 'postponed'
    GROUP BY pool, season, page HAVING count(*) > 1.05 * count(DISTINCT (home, away))
), series AS (
    -- The pools, such as baseball's, in which a page has two sides meet on consecutive days.
    SELECT pool FROM sides WHERE NOT is_football AND status IS NOT NULL
    QUALIFY match_date - lag(match_date) OVER (PARTITION BY pool, page, low, high ORDER BY match_date) = 1
), r AS (
    SELECT *, (pool, season) IN (SELECT (pool, season) FROM repeating) AS has_repeats,
        pool IN (FROM series) AS has_series
    FROM sides JOIN pages USING (page, pool) WHERE status IS NOT NULL
), nearby AS (
    SELECT a.report AS a, b.report AS b, {_SAME_DAYS} AS rule
    FROM (SELECT *, match_date + gap AS day FROM r, unnest([0, 1, 2, 3]) AS gaps(gap)) AS a
    JOIN r AS b ON a.pool = b.pool AND a.low = b.low AND a.high = b.high AND a.day = b.match_date
    WHERE gap > 0 OR a.report < b.report
    UNION ALL
    SELECT a.report, b.report, {_SAME_SEASON} FROM r AS a JOIN r AS b USING (pool, season, home, away, stage)
    WHERE stage = 'league' AND a.page < b.page AND a.match_date <> b.match_date AND (a.is_league OR NOT a.has_repeats)
    UNION ALL
    SELECT a.report, b.report, {_REPLAYED} FROM r AS a JOIN r AS b USING (pool, home, away, competition_type)
    WHERE NOT a.is_result AND b.match_date >= a.match_date AND a.report <> b.report
        AND if(a.is_national, b.match_date - a.match_date <= 180, a.season = b.season)
        AND (a.status IN ('postponed', 'abandoned') OR b.is_result AND a.page <> b.page)
    UNION ALL
    SELECT a.report, b.report, {_REPEATED} FROM r AS a JOIN r AS b USING (feed, pool, low, high, source_match_id)
    WHERE a.report < b.report
), compared AS (
    SELECT nearby.a, nearby.b, abs(a.match_date - b.match_date) AS gap, a.home <> b.home AS is_swapped,
        a.is_result AND b.is_result AS are_results, are_results AND a.goals <> b.goals AS differ,
        a.match_date BETWEEN b.first_day AND b.last_day OR b.match_date BETWEEN a.first_day AND a.last_day AS overlap,
        coalesce(a.feed = b.feed AND a.source_match_id <> b.source_match_id, false) AS have_own_ids,
        a.feed = b.feed AND gap = 0 AND a.is_result = b.is_result AND NOT have_own_ids
            AND coalesce(a.kickoff_utc = b.kickoff_utc, true) AND coalesce(a.round = b.round OR a.page <> b.page, true)
            AND coalesce(a.city = b.city AND (is_swapped OR NOT differ), NOT differ)
            AND NOT a.is_crowded AS is_copy,
        if(is_copy, {_REPEATED}, rule) AS kind,
        CASE kind
            WHEN {_REPEATED} THEN gap <= 1 OR NOT are_results
            WHEN {_SAME_DAYS} THEN gap = 0 OR overlap AND CASE
                WHEN gap = 1 THEN NOT (a.has_series AND differ)
                ELSE NOT differ AND NOT is_swapped AND a.is_result = b.is_result END
            WHEN {_SAME_SEASON} THEN CASE
                WHEN a.has_repeats THEN overlap AND are_results AND NOT differ
                ELSE a.is_league OR overlap AND NOT are_results END
            ELSE a.status IN ('postponed', 'abandoned') OR NOT have_own_ids
        END AS is_possible,
        a.page AS a_page, b.page AS b_page, a.is_result AS a_is_result, b.is_result AS b_is_result,
        -- A feed may list a fixture and its result on two pages, but two results or two ids are two matches.
        if(a.is_result OR a.source_match_id IS NOT NULL, -a.feed, a.page) AS a_feed,
        if(b.is_result OR b.source_match_id IS NOT NULL, -b.feed, b.page) AS b_feed,
        kind = {_REPEATED} OR kind = {_REPLAYED} AND a.status IN ('postponed', 'abandoned') AS may_share
    FROM nearby JOIN r AS a ON a.report = nearby.a JOIN r AS b ON b.report = nearby.b
)
SELECT a, a_page, a_feed, a_is_result, b, b_page, b_feed, b_is_result, kind = {_REPLAYED}, may_share
FROM compared WHERE is_possible ORDER BY kind, differ, gap, is_swapped, a, b"""

# A result leads. Among fixtures, one that was called off outranks those listed up to its day, but no later one.
_LINKS = """
CREATE TEMP TABLE links AS
WITH grouped AS (
    SELECT sides.*, coalesce(match, report) AS match, status IN ('postponed', 'abandoned', 'cancelled') AS is_off
    FROM sides LEFT JOIN joined USING (report) WHERE status IS NOT NULL
), off AS (
    SELECT match, max(match_date) AS off_day FROM grouped WHERE is_off GROUP BY match
)
SELECT report, match, row_number() OVER (
    PARTITION BY match ORDER BY CASE
        WHEN is_result THEN 0 WHEN status = 'live' AND off_day IS NULL THEN 1
        WHEN coalesce(match_date > off_day, true) THEN 2 WHEN is_off THEN 3 ELSE 4
    END, if(is_off, match_date, NULL) DESC, report
) AS precedence
FROM grouped LEFT JOIN off USING (match);

CREATE TEMP VIEW leaders AS SELECT * FROM links JOIN sides USING (report) WHERE precedence = 1"""

# Such a report is a second copy of a match, under a name that could not be tied to its team.
_UNTIED = f"""
WITH playing AS MATERIALIZED (
    SELECT report, pool, feed, season, match_date, is_result, is_crowded, unnest([home, away]) AS team,
        unnest([away, home]) AS opponent, unnest([home_team, away_team]) AS name
    FROM sides WHERE status IS NOT NULL
), seasons AS (
    SELECT pool, season, feed, max(match_date) AS last_day
    FROM sides WHERE is_league AND is_result GROUP BY pool, season, feed
    QUALIFY feed = min(feed) OVER (PARTITION BY pool, season)
), alone AS MATERIALIZED (
    SELECT playing.*, match FROM playing JOIN links USING (report)
    WHERE precedence = 1 AND feed > (SELECT min(feed) FROM spans WHERE spans.pool = playing.pool)
), suspects AS (
    SELECT match, name, s.feed FROM alone JOIN seasons AS s USING (pool, season)
    ANTI JOIN playing AS p ON (p.pool, p.season, p.feed, p.team) = (s.pool, s.season, s.feed, alone.team)
    WHERE alone.feed <> s.feed
    QUALIFY match_date <= last_day
        OR count_if(is_result AND match_date <= last_day) OVER (PARTITION BY s.pool, s.season, alone.team) >= 3
    UNION ALL
    SELECT match, alone.name, p.feed FROM alone
    JOIN playing AS p ON (p.pool, p.match_date, p.team) = (alone.pool, alone.match_date, alone.opponent)
    ANTI JOIN playing AS q ON (q.pool, q.feed, q.team) = (p.pool, p.feed, alone.team)
    WHERE p.feed < alone.feed AND p.is_result AND NOT p.is_crowded AND NOT alone.is_crowded
)
SELECT report, format('{{}} could not be tied to a team of {{}}; see `footballrank aliases`', name, origin) AS reason
FROM suspects JOIN links USING (match)
JOIN (SELECT DISTINCT feed, if(source = '{IMPORTS}', url, source) AS origin FROM pages) USING (feed)"""

_CANCELLED = f"""
SELECT report, 'the match was cancelled' AS reason FROM links
WHERE match IN (SELECT match FROM leaders WHERE status = 'cancelled' AND (is_league OR pool = '{INTERNATIONAL}'))"""

_ODDS = """
INSERT INTO links
WITH odds AS (FROM sides WHERE status IS NULL), found AS (
    SELECT o.report, match, (0, coalesce(o.home_score IS NOT NULL AND o.goals <> m.goals, false), abs(gap)) AS doubt
    FROM (SELECT *, match_date + gap AS day FROM odds, unnest([-1, 0, 1]) AS gaps(gap)) AS o
    JOIN leaders AS m ON (m.pool, m.low, m.high, m.match_date) = (o.pool, o.low, o.high, o.day)
    WHERE o.home + o.away IS NOT NULL AND coalesce(o.source_match_id = m.source_match_id, true)
    UNION ALL
    SELECT o.report, match, (1, coalesce(o.low <> m.low OR o.high <> m.high, false), 0)
    FROM odds AS o JOIN sides AS m USING (pool, source_match_id) JOIN links ON links.report = m.report
    WHERE coalesce(o.home IN (m.home, m.away) OR o.away IN (m.home, m.away), true)
), best AS (
    SELECT DISTINCT report, match FROM found QUALIFY doubt = min(doubt) OVER (PARTITION BY report)
)
SELECT report, match, known + row_number() OVER (PARTITION BY match ORDER BY report)
FROM (FROM best QUALIFY count(*) OVER (PARTITION BY report) = 1)
JOIN (SELECT match, count(*) AS known FROM links GROUP BY match) USING (match)"""

# A club match is the nth meeting of its season at that ground, whatever its day. Any other is known by its day.
_IDS = """
CREATE TEMP TABLE identified AS
WITH keyed AS (
    SELECT match, leaders.pool, match_date, kickoff_utc, city, home, away, is_result,
        concat_ws('|', leaders.pool, if(is_league OR has_season AND NOT leaders.is_national,
            concat_ws('|', season, h.team_id, a.team_id),
            concat_ws('|', match_date, least(h.team_id, a.team_id), greatest(h.team_id, a.team_id)))) AS key
    FROM leaders JOIN spelled h ON h.number = home JOIN spelled a ON a.number = away
)
SELECT match, pool, match_date, home, away, is_result, 'm' || left(md5(key || '|' || row_number() OVER (
    PARTITION BY key ORDER BY match_date, kickoff_utc, city, match)), 15) AS match_id
FROM keyed"""


def link(connection: DuckDBPyConnection) -> None:
    """Makes `sides` (reports with their teams), `links` (each report's match) and `identified` (the matches)."""
    connection.execute(_SIDES)
    set_aside(
        connection, "sides", "SELECT report, 'its sides are the same team' AS reason FROM sides WHERE home = away"
    )
    temporary(connection, "joined", "report BIGINT, match BIGINT", _join(connection.execute(_PAIRS).fetchall()))
    connection.execute(_LINKS)
    set_aside(connection, "links", f"{_UNTIED} UNION ALL {_CANCELLED}")
    connection.execute(_ODDS)
    set_aside(
        connection,
        "sides",
        """SELECT report, 'it gives odds for no known match, or for more than one' AS reason
        FROM sides ANTI JOIN links USING (report) WHERE status IS NULL""",
    )
    connection.execute(_IDS)


class _Match:
    __slots__ = ("has_result", "origins", "reports")

    def __init__(self, report: int, page: int, feed: int, is_result: bool) -> None:
        self.reports = [report]
        self.origins = {page, feed}
        self.has_result = is_result


def _join(pairs: list[tuple[int, int, int, bool, int, int, int, bool, bool, bool]]) -> list[tuple[int, int]]:
    """Each paired report with its match, which goes by its first report."""
    matches: dict[int, _Match] = {}
    replayed = set()
    for a, a_page, a_feed, a_is_result, b, b_page, b_feed, b_is_result, is_replay, may_share in pairs:
        one = matches.get(a) or _Match(a, a_page, a_feed, a_is_result)
        other = matches.get(b) or _Match(b, b_page, b_feed, b_is_result)
        if one is other or not (may_share or one.origins.isdisjoint(other.origins)):
            continue
        if is_replay:
            if one.has_result or a in replayed:
                continue
            replayed.update(one.reports)
        other.reports += one.reports
        other.origins |= one.origins
        other.has_result |= one.has_result
        for report in (b, *one.reports):
            matches[report] = other
    return [(report, min(match.reports)) for report, match in matches.items()]
