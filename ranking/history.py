"""One pool's matches as arrays: everything that a model may look at."""

from __future__ import annotations

import hashlib
from dataclasses import dataclass, fields, replace
from datetime import date, timedelta
from functools import cached_property
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from footballrank.common.errors import FootballRankError
from footballrank.common.vocabulary import CompetitionType
from footballrank.ranking.bookmark import Shelf

Floats = NDArray[np.float64]
Ints = NDArray[np.int32]
Bools = NDArray[np.bool_]
Texts = NDArray[np.object_]

NEVER = np.iinfo(np.int32).max
HORIZON_DAYS = 366
"""Rankings run this far past the last result, so that none depends on the day it was computed."""
SETTLING_DAYS = 180
"""Sources seldom correct a result that is older than their newest by more than this."""

_DATE_ADVICE = "Dates must be dates, or text written as YYYY-MM-DD. Use pandas.to_datetime."
_EPOCH = date(1970, 1, 1)
_NUMBERS = {
    "score": ("home_score", "away_score"),
    "score_90": ("home_score_90", "away_score_90"),
    "shots": ("home_shots", "away_shots"),
    "shots_on_target": ("home_shots_on_target", "away_shots_on_target"),
    "corners": ("home_corners", "away_corners"),
    "odds": ("home_odds", "draw_odds", "away_odds"),
    "handicap": ("handicap", "home_handicap_odds", "away_handicap_odds"),
    "goal_line": ("goal_line", "over_odds", "under_odds"),
    "location": ("latitude", "longitude"),
}


def to_day(when: date | str) -> int:
    """Days since 1970-01-01, the unit of time in arrays."""
    return int(np.datetime64(when, "D").astype(int))


def to_date(day: int) -> date:
    return _EPOCH + timedelta(days=int(day))


def to_days(dates: pd.Series) -> Ints:
    """As `to_day`, with `NEVER` for a missing date."""
    try:
        days = pd.to_datetime(dates, format="ISO8601").dt.tz_localize(None).to_numpy().astype("datetime64[D]")
    except ValueError:
        # Guessing could swap day and month.
        raise FootballRankError(_DATE_ADVICE) from None
    return np.where(np.isnat(days), NEVER, days.astype(np.int64)).astype(np.int32)


@dataclass(frozen=True)
class Pool:
    """What decides which models apply, and with which defaults."""

    name: str
    is_national: bool = False
    is_football: bool = True
    has_odds: bool = False


@dataclass(frozen=True)
class Teams:
    """One entry a team. A team's index here is its number in all other arrays."""

    ids: Texts
    names: Texts
    confederation: Texts
    dissolved_day: Ints
    successor_id: Texts


@dataclass(frozen=True)
class FifaReleases:
    days: Ints
    rank: Floats
    """Releases by teams, NaN where unranked. So is `points`."""
    points: Floats


@dataclass(frozen=True, eq=False)
class History:
    """Results and fixtures in date order, one entry a match. Unknown numbers are NaN and unknown texts empty."""

    pool: Pool
    teams: Teams
    fifa: FifaReleases | None
    feeder: History | None
    """The division below, with its own team numbers. Team ids are shared."""

    match_id: Texts
    day: Ints
    home: Ints
    """The host, unless the ground is neutral."""
    away: Ints
    is_neutral: Bools
    season: Ints
    competition: Texts
    competition_type: Ints
    """`CompetitionType.code`."""
    stage: Texts
    score: Floats
    """Home and away, with extra time. NaN for a fixture. The next four have the same two columns."""
    score_90: Floats
    shots: Floats
    shots_on_target: Floats
    corners: Floats
    shootout_winner: Ints
    """1 for the home side, -1 for the away side, otherwise 0."""
    odds: Floats
    """Decimal: home, draw, away."""
    handicap: Floats
    """The home side's line, then the home and away prices."""
    goal_line: Floats
    """The line, then the over and under prices."""
    location: Floats
    """Latitude and longitude of the venue."""

    shelf: Shelf | None = None
    """Where sweeps may leave a bookmark and resume from one."""

    @classmethod
    def from_frame(
        cls,
        matches: pd.DataFrame,
        pool: Pool | None = None,
        teams: Teams | None = None,
        fifa: FifaReleases | None = None,
        feeder: History | None = None,
    ) -> Self:
        """Read the columns of the `matches` view, of which only date, teams and scores are needed."""
        _refuse_unusable(matches)
        if teams is None:
            names = np.array(sorted({*matches["home_team"], *matches["away_team"]}), dtype=object)
            blank = np.full(len(names), "", dtype=object)
            teams = Teams(names, names, blank, np.full(len(names), NEVER, np.int32), blank)
        arrays = _match_arrays(matches, pd.Index(teams.names))
        return cls(pool or Pool("frame"), teams, fifa, feeder, **arrays).take(np.argsort(arrays["day"], kind="stable"))

    def __len__(self) -> int:
        return len(self.day)

    @property
    def team_count(self) -> int:
        return len(self.teams.ids)

    @cached_property
    def is_played(self) -> Bools:
        return ~np.isnan(self.score[:, 0] + self.score[:, 1])

    @property
    def last_day(self) -> int:
        """The last day that gets a ranking."""
        return int(self.day[self.is_played].max(initial=np.iinfo(np.int32).min)) + HORIZON_DAYS

    @cached_property
    def settled_day(self) -> int:
        """The new year before which nothing is expected to change any more."""
        day = np.datetime64(self.last_day - HORIZON_DAYS - SETTLING_DAYS, "D")
        return int(day.astype("datetime64[Y]").astype("datetime64[D]").astype(int))

    @cached_property
    def settled(self) -> Self:
        return self.before(self.settled_day)

    @cached_property
    def results(self) -> Self:
        return self if self.is_played.all() else self.take(self.is_played)

    @property
    def match_arrays(self) -> dict[str, NDArray[Any]]:
        return {f.name: value for f in fields(self) if isinstance(value := getattr(self, f.name), np.ndarray)}

    def take(self, rows: NDArray[Any] | slice) -> Self:
        """Some of the matches, with the same team numbers."""
        chosen: dict[str, Any] = {name: array[rows] for name, array in self.match_arrays.items()}
        return replace(self, **chosen)

    def with_shelf(self, shelf: Shelf) -> Self:
        shelved = replace(self, shelf=shelf)
        # Every sweep of a pool needs the same fingerprint of its settled part.
        vars(shelved)["settled"] = self.settled
        return shelved

    def before(self, day: int) -> Self:
        """All that is dated before that day, with the same team numbers."""
        fifa = self.fifa and FifaReleases(*(array[self.fifa.days < day] for array in vars(self.fifa).values()))
        feeder = None if self.feeder is None else self.feeder.before(day)
        return replace(self.take(slice(np.searchsorted(self.day, day))), fifa=fifa, feeder=feeder)

    def with_fixtures(
        self,
        day: int,
        home: ArrayLike,
        away: ArrayLike,
        is_neutral: ArrayLike,
        competition_type: CompetitionType | None = None,
    ) -> Self:
        """The results before `day`, then these fixtures on it. Sweeping that forecasts any pairing on any day."""
        past = self.take(self.is_played & (self.day < day))
        usual = CompetitionType.WORLD_CUP if self.pool.is_national else CompetitionType.LEAGUE
        fixtures = pd.DataFrame(
            {
                "home_team": self.teams.names[np.atleast_1d(home)],
                "away_team": self.teams.names[np.atleast_1d(away)],
                "match_date": pd.Timestamp(to_date(day)),
                "is_neutral": is_neutral,
                "competition_type": competition_type or usual,
                "season": past.season[-1] if len(past) else None,
            }
        )
        added = _match_arrays(fixtures, pd.Index(self.teams.names))
        joined: dict[str, Any] = {name: np.concatenate([a, added[name]]) for name, a in past.match_arrays.items()}
        return replace(self, **joined)

    @cached_property
    def fingerprint(self) -> str:
        digest = hashlib.sha256(repr((self.pool, self.feeder is not None and self.feeder.fingerprint)).encode())
        releases = vars(self.fifa).values() if self.fifa else ()
        for array in (*self.match_arrays.values(), *vars(self.teams).values(), *releases):
            digest.update("\0".join(array).encode() if array.dtype == object else array.tobytes())
        return digest.hexdigest()[:16]


def _refuse_unusable(matches: pd.DataFrame) -> None:
    """Compiled loops do not check their input, so a frame is checked here."""
    needed = ["match_date", "home_team", "away_team", "home_score", "away_score"]
    if missing := [name for name in needed if name not in matches]:
        raise FootballRankError(f"The matches lack the columns {', '.join(missing)}.")
    if matches[needed[:3]].isna().any(axis=None):
        raise FootballRankError("Every match needs a match_date, a home_team and an away_team.")
    if pd.api.types.is_numeric_dtype(matches["match_date"]):
        raise FootballRankError(_DATE_ADVICE)
    if (matches["home_team"].to_numpy() == matches["away_team"].to_numpy()).any():
        raise FootballRankError("A team cannot play itself.")
    if "is_neutral" in matches and not matches["is_neutral"].dropna().isin([True, False]).all():
        raise FootballRankError("is_neutral must be True or False.")
    for name in (name for names in _NUMBERS.values() for name in names if name in matches):
        if not pd.api.types.is_numeric_dtype(matches[name].dropna().infer_objects()) and matches[name].notna().any():
            raise FootballRankError(f"{name} must hold numbers.")
    if (matches[needed[3:]] < 0).any(axis=None):
        raise FootballRankError("A score cannot be negative.")


def _match_arrays(matches: pd.DataFrame, names: pd.Index) -> dict[str, Any]:
    def column(name: str, default: object) -> pd.Series:
        return matches[name].fillna(default) if name in matches else pd.Series(default, index=matches.index)

    days = to_days(matches["match_date"])
    years = days.astype("datetime64[D]").astype("datetime64[Y]").astype(np.int32) + 1970
    seasons = column("season", 0).to_numpy(np.int32)
    types = pd.Index([kind.value for kind in CompetitionType])
    kinds = types.get_indexer(column("competition_type", CompetitionType.OTHER.value))
    if (kinds < 0).any():
        raise FootballRankError(f"competition_type must be one of {', '.join(types)}.")
    winner = column("shootout_winner", "")
    return {
        "day": days,
        "home": names.get_indexer(matches["home_team"]).astype(np.int32),
        "away": names.get_indexer(matches["away_team"]).astype(np.int32),
        "is_neutral": column("is_neutral", False).to_numpy(bool),
        "season": np.where(seasons > 0, seasons, years).astype(np.int32),
        "competition_type": kinds.astype(np.int32),
        "shootout_winner": (winner == "home").to_numpy(np.int32) - (winner == "away").to_numpy(np.int32),
        **{name: column(name, "").astype(str).to_numpy(object) for name in ("match_id", "competition", "stage")},
        **{
            name: np.ascontiguousarray(matches.reindex(columns=list(parts)).to_numpy(np.float64, na_value=np.nan))
            for name, parts in _NUMBERS.items()
        },
    }
