"""What every part of a pool's report starts from."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

from duckdb import DuckDBPyConnection

from footballrank.common.vocabulary import THESIS_MODEL
from footballrank.home import Home
from footballrank.pipelines.histories import load_history
from footballrank.pipelines.selection import StoredModel, default_model, find_models
from footballrank.ranking.history import History

MAIN_MODELS = {
    "dynamic": "Dynamic",
    "elo": "Elo",
    THESIS_MODEL: "FootballRank",
    "fifa-official": "FIFA",
    "pi": "pi-ratings",
}
MOST_MAIN_MODELS = 4


@dataclass(frozen=True)
class Subject:
    home: Home
    connection: DuckDBPyConnection
    history: History
    models: dict[str, StoredModel]

    @classmethod
    def read(cls, home: Home, connection: DuckDBPyConnection, pool: str) -> Self:
        models = {model.name: model for model in find_models(connection, pool, "*")}
        return cls(home, connection, load_history(connection, pool), models)

    @property
    def pool(self) -> str:
        return self.history.pool.name

    @cached_property
    def default_model(self) -> StoredModel:
        return default_model(self.models)

    @cached_property
    def main_models(self) -> list[StoredModel]:
        """Those that are followed through history, the default first."""
        names = dict.fromkeys([self.default_model.name, *MAIN_MODELS])
        if self.history.fifa is None:
            del names["fifa-official"]
        return [self.models[name] for name in names if name in self.models][:MOST_MAIN_MODELS]

    @cached_property
    def latest_day(self) -> int:
        """The day of the newest result or FIFA release. Unlike today's date, it moves only when the data does."""
        history = self.history
        releases = history.fifa.days[history.fifa.days <= history.last_day] if history.fifa else ()
        return int(max([history.day[history.is_played][-1], *releases]))
