"""The optional `footballrank.toml` of a home."""

# ruff: noqa: RUF012 (pydantic copies a default)

from pathlib import Path
from typing import Any, Literal

from pydantic import Field

from footballrank.common.documents import Section, read_toml, validated
from footballrank.common.errors import naming, unknown
from footballrank.spiders.registry import SOURCES


class SourceConfig(Section):
    enabled: bool = True
    pools: list[str] | None = None
    first_season: int | None = None


class ScheduleConfig(Section):
    enabled: bool = True
    cron: str = "0 6 * * *"
    timezone: str = "UTC"


class Config(Section):
    sources: dict[str, SourceConfig] = {}
    mirror: str | None = None
    geocoder: Literal["geonames", "nominatim"] = "geonames"
    schedule: ScheduleConfig = ScheduleConfig()
    stale_after_days: float = Field(default=3, gt=0)
    keep_days: int = Field(default=90, ge=1)
    aliases: dict[str, str] = {}
    models: dict[str, dict[str, Any]] = {}
    tournaments: list[str] = []
    simulated: bool = False

    @property
    def enabled_sources(self) -> list[str]:
        return [
            name
            for name, source in SOURCES.items()
            if (self.sources[name].enabled if name in self.sources else source.is_default)
        ]


def read_config(path: Path) -> Config:
    if not path.exists():
        return Config()
    with naming(path):
        config = validated(Config, read_toml(path))
    for name in config.sources.keys() - SOURCES.keys():
        raise unknown(f"source in {path}:", name, SOURCES)
    return config
