"""What a team's page shows besides its course: recent results, and where its FootballRank comes from."""

from collections import defaultdict

import numpy as np
import pandas as pd

from footballrank.common.vocabulary import THESIS_MODEL
from footballrank.pipelines.contest import stored_forecasts
from footballrank.pipelines.selection import instantiate
from footballrank.ranking.metrics import outcomes
from footballrank.ranking.models.footballrank import FootballRank
from footballrank.ranking.pagerank.explain import explain_all
from footballrank.report.scripts import Record, frame_records
from footballrank.report.subject import Subject

RECENT_RESULTS = 20
LARGEST_PARTS = 12


def recent_results(subject: Subject) -> defaultdict[int, list[Record]]:
    """By team, newest first, from the team's side and with the default model's forecast."""
    history = subject.history
    played = np.flatnonzero(history.is_played)[::-1]
    teams = np.column_stack([history.home, history.away])
    kept = pd.Series(teams[played].ravel()).to_frame("team").groupby("team").head(RECENT_RESULTS).index
    rows, side = played[kept // 2], kept.to_numpy() % 2
    [forecasts] = stored_forecasts(subject.connection, [subject.default_model], range(len(history))).values()
    chances = forecasts.probabilities
    score = np.where(side[:, None], history.score[rows, ::-1], history.score[rows])
    results = {
        "team": teams[rows, side],
        "opponent": teams[rows, 1 - side],
        "day": history.day[rows],
        "scored": score[:, 0].astype(int),
        "conceded": score[:, 1].astype(int),
        "letter": np.array(list("WDL"))[outcomes(score)],
        "shootout": history.shootout_winner[rows] * (1 - 2 * side),
        "ground": np.where(history.is_neutral[rows], "neutral", np.where(side, "away", "home")),
        "competition": history.competition[rows],
        "p_win": chances[rows, 2 * side],
        "p_loss": chances[rows, 2 - 2 * side],
    }
    return _by_team(pd.DataFrame(results))


def rating_parts(subject: Subject) -> defaultdict[int, list[Record]]:
    """By team, the opponents that give it the largest shares of its FootballRank."""
    history = subject.history
    if THESIS_MODEL not in subject.models:
        return defaultdict(list)
    [model] = instantiate(subject.home, history.pool, [subject.models[THESIS_MODEL]]).values()
    assert isinstance(model, FootballRank)
    parts = explain_all(model, history, subject.latest_day)
    totals = parts.groupby(["team", "opponent"], as_index=False).agg(matches=("row", "count"), share=("share", "sum"))
    largest = totals.sort_values("share", ascending=False, kind="stable").groupby("team").head(LARGEST_PARTS)
    return _by_team(largest.assign(opponent=pd.Index(history.teams.names).get_indexer(largest["opponent"])))


def _by_team(frame: pd.DataFrame) -> defaultdict[int, list[Record]]:
    groups = defaultdict(list)
    for record in frame_records(frame):
        groups[record.pop("team")].append(record)
    return groups
