"""One pool's folder of the site."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any

from footballrank.ranking.parallel import in_parallel
from footballrank.ranking.registry import FAMILIES
from footballrank.report.graph import match_up_graph
from footballrank.report.pairings import pairings
from footballrank.report.rankings import Rankings
from footballrank.report.scores import scores
from footballrank.report.scripts import Record, query_records
from footballrank.report.subject import MAIN_MODELS, Subject
from footballrank.report.teams import rating_parts, recent_results
from footballrank.warehouse.database import cursor_of

FORM_LENGTH = 5

_TEAMS = """
    SELECT r.team AS name, fifa_code AS code, confederation
    FROM core.ranked_teams r JOIN core.teams USING (team_id) WHERE pool = ? ORDER BY team_number
"""
_VENUES = """
    SELECT mode(place ORDER BY place) AS city, mode(territory ORDER BY territory) AS territory,
           round(v.latitude, 2) AS latitude, round(v.longitude, 2) AS longitude,
           count(*) AS matches, min(year(match_date)) AS first_year, max(year(match_date)) AS last_year
    FROM core.matches JOIN core.hosts USING (match_id) JOIN core.venues v USING (venue_id)
    WHERE pool = ? AND home_score IS NOT NULL AND v.latitude IS NOT NULL
    GROUP BY v.latitude, v.longitude ORDER BY matches DESC, city, v.latitude, v.longitude
"""
_FIXTURES = """
    SELECT match_date AS day, home.team_number AS home, away.team_number AS away, competition, is_neutral,
           p_home, p_draw, p_away, home_goals, away_goals
    FROM core.ranked_matches JOIN core.matches m USING (pool, match_id)
    JOIN core.ranked_teams home ON home.pool = m.pool AND home.team_id = home_id
    JOIN core.ranked_teams away ON away.pool = m.pool AND away.team_id = away_id
    LEFT JOIN (FROM forecasts WHERE pool = $1 AND model = $2) USING (match_id)
    WHERE m.pool = $1 AND home_score IS NULL ORDER BY match_date, kickoff_utc, match_number
"""
_TOURNAMENTS = """
    SELECT tournament, title, is_league, simulation_date, matches_left, model, runs, problem
    FROM out.simulated_tournaments WHERE pool = ? ORDER BY tournament
"""
_ODDS = """
    SELECT team, group_name, played, points, expected_points,
           list(outcome ORDER BY outcome_order) AS outcomes, list(probability ORDER BY outcome_order) AS chances
    FROM out.simulations WHERE tournament = ? GROUP BY team, team_order, group_name, played, points, expected_points
    ORDER BY team_order
"""


def pool_files(subject: Subject) -> Iterator[tuple[str, object]]:
    """Each file's name and content. `pool` is what every view needs; the others load when they are looked at."""
    connection, pool, history = subject.connection, subject.pool, subject.history
    made = _side_by_side(subject, [Rankings, scores, rating_parts, recent_results, pairings, _venues, _fixtures])
    rankings, results, parts, venues = made[Rankings], made[recent_results], made[rating_parts], made[_venues]
    picker, forecasts = made[pairings]
    yield from rankings.files()

    teams = query_records(connection, _TEAMS, pool)
    for number, team in enumerate(teams):
        team["form"] = "".join(result["letter"] for result in reversed(results[number][:FORM_LENGTH]))
        page = {"courses": rankings.course(number), "results": results[number], "parts": parts[number]}
        yield f"team-{number}", page | {"pairings": forecasts.get(number)}

    yield "venues", venues
    yield "fixtures", made[_fixtures]
    yield "odds", [_with_odds(subject, one) for one in query_records(connection, _TOURNAMENTS, pool)]
    yield "scores", made[scores]
    yield "graph", match_up_graph(subject, rankings)
    yield (
        "pool",
        {
            "teams": teams,
            "models": _models(subject, rankings),
            "main_models": [model.name for model in subject.main_models],
            "calendar": rankings.calendar,
            "results": int(history.is_played.sum()),
            "first_result": int(history.day[history.is_played][0]),
            "pairings": picker,
            "has_venues": bool(venues),
        },
    )


def _side_by_side(subject: Subject, parts: list[Callable[[Subject], Any]]) -> dict[object, Any]:
    """What each part gives. A refresh often changes one pool alone, and this is its last step."""

    def make(part: Callable[[Subject], Any]) -> tuple[object, Any]:
        with cursor_of(subject.connection) as cursor:
            return part, part(replace(subject, connection=cursor))

    return dict(in_parallel(make, parts))


def _venues(subject: Subject) -> list[Record]:
    return query_records(subject.connection, _VENUES, subject.pool)


def _fixtures(subject: Subject) -> list[Record]:
    if subject.history.is_played.all():
        return []
    return query_records(subject.connection, _FIXTURES, subject.pool, subject.default_model.name)


def _with_odds(subject: Subject, tournament: Record) -> Record:
    return tournament | {"teams": query_records(subject.connection, _ODDS, tournament["tournament"])}


def _models(subject: Subject, rankings: Rankings) -> list[Record]:
    listing = query_records(
        subject.connection,
        "SELECT model AS name, source, is_distribution FROM models WHERE pool = ? ORDER BY model",
        subject.pool,
    )
    for record in listing:
        model = subject.models[record["name"]]
        record |= {
            "label": MAIN_MODELS.get(model.name, model.name),
            "family": FAMILIES[model.family],
            "series": rankings.series_numbers.get(model.series_id),
            "has_history": rankings.has_history(model),
        }
    return listing
