"""The whole product on a simulated world, with no network."""

from __future__ import annotations

import os
from pathlib import Path
from typing import TYPE_CHECKING

from footballrank.common.errors import FootballRankError
from footballrank.common.lineups import PAPER_POOL, SOURCE
from footballrank.features.import_ import add_lineup_files
from footballrank.features.refresh import refresh, running
from footballrank.home import Home

if TYPE_CHECKING:
    from footballrank.demo.pages import World


def demo(path: str | os.PathLike[str] | None = None) -> Home:
    """Crawl a simulated world from a loopback server into `path`, by default `demo` inside the usual home."""
    from footballrank.demo.pages import simulate_world
    from footballrank.demo.server import serve

    home = Home(path or Home().path / "demo")
    settings = home.path / "footballrank.toml"
    if not home.config.simulated and (settings.exists() or home.archive.sources() or home.warehouse_path.exists()):
        raise FootballRankError(f"{home.path} holds your own data. Give the demo an empty folder, or no --home.")
    world = simulate_world()
    if not settings.exists():
        home.create()
        settings.write_text(world.config, "utf-8")
    _import_squads(home, world)
    with serve(world.pages()) as mirror:
        refresh(home, mirror=mirror, accept_shrinking=True)
    return home


def squad_folder(home: Home) -> Path:
    return home.path / "squads"


def _import_squads(home: Home, world: World) -> None:
    """Only archived here. The refresh that follows builds them with the rest."""
    from footballrank.demo.squads import SQUAD, TARGETS, simulate_squads
    from footballrank.spiders.lineups.imported import LineupFile
    from footballrank.spiders.tables.results import ReadOptions

    files = []
    with running(home):
        squad_folder(home).mkdir(exist_ok=True)
        for name, table in simulate_squads(world.pools[PAPER_POOL]).items():
            body, path = table.to_csv(index=False).encode(), squad_folder(home) / name
            path.write_bytes(body)
            if name not in (SQUAD, TARGETS) and (file := LineupFile.from_bytes(body, path, None, ReadOptions())):
                files.append((body, file))
        home.archive.commit(SOURCE, add_lineup_files(home, home.archive.pages(SOURCE), files)[0])
