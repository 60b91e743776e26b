"""Turning what a coach types into squads, elevens and players: from a file, an import or the line-up history."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from datetime import date

import numpy as np
import pandas as pd
from duckdb import DuckDBPyConnection

from footballrank.common.errors import FootballRankError, unknown
from footballrank.common.files import user_path
from footballrank.common.lineups import GROUPS, ROLES
from footballrank.pipelines.rated_matches import RATINGS_LIST
from footballrank.ranking.lineups.matches import players_by_role
from footballrank.ranking.lineups.squad import Player, Side
from footballrank.spiders.imported_file import read_file
from footballrank.spiders.lineups.files import read_squad_file
from footballrank.warehouse.normalise.spelling import words

MOST_PLAYERS = 500
_FILE_ENDINGS = (".csv", ".tsv", ".txt", ".gz", ".xlsx", ".ods", ".json", ".parquet")

_APPEARANCES = """(
    SELECT source_match_id, pool, season, match_date, unnest(['home', 'away']) AS side,
        unnest([home_source_id, away_source_id]) AS source_id
    FROM core.lineup_matches)"""
_TEAM_NAMES = f"""
    WITH linked AS (
        SELECT DISTINCT unnest([home_source_id, away_source_id]) AS source_id, unnest([home_id, away_id]) AS team_id
        FROM core.lineup_matches JOIN core.lineup_links USING (source_match_id) JOIN core.matches USING (match_id)
    ), names AS (
        SELECT source_id, team, 0 AS preference FROM core.lineup_teams
        UNION ALL SELECT source_id, name, 1 FROM linked JOIN core.team_names USING (team_id)
    )
    SELECT source_id, coalesce(team, source_id::VARCHAR)
    FROM (SELECT source_id, max(match_date) AS latest FROM {_APPEARANCES} GROUP BY ALL)
    LEFT JOIN names USING (source_id)
    ORDER BY latest DESC, source_id, preference, team"""
# A role counts as a player's if he had it in a quarter of his last forty starts.
_PLAYERS = f"""
    WITH starts AS (
        SELECT player_id, role, is_wide FROM core.lineups JOIN core.lineup_matches USING (source_match_id)
        WHERE player_id IN $ids AND match_date < $day AND role IS NOT NULL
        QUALIFY row_number() OVER (PARTITION BY player_id ORDER BY match_date DESC, source_match_id) <= 40
    ), shares AS (
        SELECT player_id, role, count(*) / sum(count(*)) OVER (PARTITION BY player_id) AS share,
            role = 'defender' AND avg(is_wide::INTEGER) > 0.75 AS is_full_back
        FROM starts GROUP BY player_id, role
    ), roles AS (
        SELECT player_id, list(role ORDER BY share DESC, role) AS roles, bool_or(is_full_back) AS is_full_back
        FROM shares WHERE share >= 0.25 GROUP BY ALL
        UNION ALL SELECT player_id, roles, is_full_back FROM core.squads WHERE player_id IN $ids
    )
    SELECT player_id, coalesce(player, player_id) AS player, roles, is_full_back, {", ".join(GROUPS)}
    FROM roles JOIN core.player_ratings USING (player_id) LEFT JOIN core.players USING (player_id)
    WHERE rating_date <= $day OR player_id IN (SELECT player_id FROM core.squads)
    QUALIFY rating_date = max(rating_date) OVER (PARTITION BY player_id) ORDER BY player, player_id"""


@dataclass(frozen=True)
class Club:
    name: str
    squad: list[Player] = field(default_factory=list)
    starters: list[tuple[Player, int]] = field(default_factory=list)
    """Empty if nothing says who starts."""
    side: Side | None = None
    """For a team known only by its finished ratings."""
    pool: str | None = None


def is_file(text: str) -> bool:
    return text.lower().endswith(_FILE_ENDINGS)


def _players(rows: pd.DataFrame) -> list[Player]:
    return [
        Player(row.player, tuple(map(ROLES.index, row.roles)), ratings, row.is_full_back)
        for row, ratings in zip(rows.itertuples(), rows[list(GROUPS)].to_numpy(float), strict=True)
    ]


def _require_sound(rows: pd.DataFrame, file: str) -> pd.DataFrame:
    if rows.empty:
        raise FootballRankError(f"{file} lists no players.")
    if len(rows) > MOST_PLAYERS:
        raise FootballRankError(
            f"{file} lists {len(rows):,} players, and the limit is {MOST_PLAYERS}. Cut it, or import it by team."
        )
    for line, problem in rows.loc[rows["problem"].notna(), ["row_number", "problem"]].itertuples(index=False):
        raise FootballRankError(f"{file}, line {line}: {problem}.")
    return rows


def _file_rows(text: str) -> pd.DataFrame:
    return _require_sound(read_squad_file(read_file(user_path(text)), text), text)


def _listed_club(rows: pd.DataFrame) -> Club:
    squad = _players(rows)
    is_starter = rows["is_starter"] | (len(rows) <= 11 and not rows["is_starter"].any())
    starters = [(player, player.roles[0]) for player, starts in zip(squad, is_starter, strict=True) if starts]
    return Club(rows["team"].iloc[0], squad, starters)


def find_club(connection: DuckDBPyConnection, text: str, day: date) -> Club:
    """A squad file, else an imported squad, else a team of the imported line-ups as it stood before `day`."""
    if is_file(text):
        rows = _file_rows(text)
        if (teams := rows["team"].nunique()) > 1:
            raise FootballRankError(f"{text} holds {teams} teams. Import it, then name the team.")
        return _listed_club(rows)
    squads = connection.execute("SELECT DISTINCT team, url FROM core.squads ORDER BY team <> ?, 1", [text]).fetchall()
    for team, url in squads:
        if words(team) == words(text):
            query = "FROM raw.lineup_squads WHERE team = ? AND url = ? ORDER BY row_number"
            return _listed_club(_require_sound(connection.execute(query, [team, url]).df(), url.rpartition("/")[2]))
    teams = connection.execute(_TEAM_NAMES).fetchall()
    for source_id, name in teams:
        if words(name) == words(text) or str(source_id) == text:
            return _past_club(connection, source_id, name, day)
    raise unknown("team or squad file", text, {name for _, name in teams} | {team for team, _ in squads})


def _past_club(connection: DuckDBPyConnection, source_id: int, name: str, day: date) -> Club:
    """Its last rated eleven, and everyone who started for it in that season."""
    last = connection.execute(
        f"""SELECT source_match_id, side, season, pool, origin, {RATINGS_LIST}
            FROM {_APPEARANCES} JOIN core.team_ratings USING (source_match_id, side)
            WHERE source_id = ? AND match_date < ? ORDER BY season DESC, origin = 'finished', match_date DESC, 1""",
        [source_id, day],
    ).fetchone()
    if last is None:
        raise FootballRankError(
            f"{name} has no match with eleven rated players{'' if day == date.max else f' before {day}'}. "
            "Import its line-ups and Player_Attributes, or give a squad file."
        )
    match, side, season, pool, origin, ratings = last
    if origin == "finished":
        return Club(name, side=Side(np.array(ratings), players_by_role(np.array(ratings))), pool=pool)
    starts = connection.execute(
        f"""SELECT player_id, role, source_match_id = ? AND side = ? FROM {_APPEARANCES}
            JOIN core.lineups USING (source_match_id, side)
            WHERE source_id = ? AND season = ? AND match_date < ? ORDER BY source_match_id, slot""",
        [match, side, source_id, season, day],
    ).fetchall()
    squad = _stored_players(connection, sorted({player_id for player_id, _, _ in starts}), day)
    roles = {player_id: ROLES.index(role) for player_id, role, is_last in starts if is_last}
    for player_id, role in roles.items():
        squad[player_id] = replace(squad[player_id], roles=tuple(dict.fromkeys((*squad[player_id].roles, role))))
    return Club(name, list(squad.values()), [(squad[one], role) for one, role in roles.items()], pool=pool)


def _stored_players(connection: DuckDBPyConnection, ids: list[str], day: date) -> dict[str, Player]:
    rows = connection.execute(_PLAYERS, {"ids": ids, "day": day}).df()
    namesakes = Counter(rows["player"])
    rows["player"] = [
        f"{n} ({i})" if namesakes[n] > 1 else n for n, i in zip(rows["player"], rows["player_id"], strict=True)
    ]
    return dict(zip(rows["player_id"], _players(rows), strict=True))


def among(players: Sequence[Player], name: str) -> Player | None:
    """By his name in any case or accents, or by a part of it that no other has."""
    wanted = words(name)
    for found in (
        [player for player in players if player.name == name],
        [player for player in players if wanted and words(player.name) == wanted],
        [player for player in players if wanted and set(wanted) <= set(words(player.name))],
    ):
        if len(found) > 1:
            raise FootballRankError(f"{name!r} could be {' or '.join(player.name for player in found)}. Say which.")
        if found:
            return found[0]
    return None


def find_player(club: Club, name: str) -> Player:
    if player := among(club.squad, name):
        return player
    raise unknown(f"player of {club.name}:", name, [player.name for player in club.squad])


def find_targets(connection: DuckDBPyConnection, club: Club, text: str, day: date) -> list[Player]:
    """Everyone in a squad file, or one imported player by his name or id."""
    targets = _players(_file_rows(text)) if is_file(text) else [imported_player(connection, club, text, day)]
    for target in targets:
        if any(p.name == target.name and np.array_equal(p.ratings, target.ratings, equal_nan=True) for p in club.squad):
            raise FootballRankError(f"{target.name} already plays for {club.name}. Use --swap to bring him in.")
    return targets


def imported_player(connection: DuckDBPyConnection, club: Club, text: str, day: date) -> Player:
    known = connection.execute("SELECT player_id, player FROM core.players ORDER BY ALL").fetchall()
    wanted = words(text)
    ids = [one for one, _ in known if one == text] or [one for one, name in known if words(name) == wanted]
    if not ids:
        raise unknown("player", text, {name for _, name in known} | {player.name for player in club.squad})
    found = list(_stored_players(connection, ids, day).values())
    if not found:
        raise FootballRankError(f"{text} has no rating or has started no match, so his role is unknown. Use a file.")
    if len(found) > 1:
        raise FootballRankError(f"{text!r} could be {' or '.join(one.name for one in found)}. Give the id in brackets.")
    return found[0]
