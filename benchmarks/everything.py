"""Every interface timed on the real data and on generated worlds, then the benchmarks that have a peer.

    python benchmarks/everything.py [real] [tiny] [usual] [tenfold] [large] [million] [wide] [peers]

With no arguments it runs all eight. `real` and `peers` need ../shared. Times are wall seconds; a command's is that of
its whole process, and for queries the median of three.
"""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import date
from pathlib import Path

import footballrank
from footballrank.api import FootballRank
from footballrank.demo.pages import simulate_world
from footballrank.demo.server import serve
from footballrank.spiders import internationals, leagues

FOLDER = Path(__file__).resolve().parent
SHARED = FOLDER.parents[1] / "shared"
YEAR = date.today().year
WORLDS = {
    "tiny": {"nations": 32, "leagues": 1, "clubs": 6, "first_year": YEAR - 3},
    "usual": {"nations": 200, "leagues": 1, "clubs": 10, "first_year": YEAR - 7},
    "tenfold": {"nations": 200, "leagues": 1, "clubs": 16, "first_year": YEAR - 72},
    "large": {"nations": 200, "leagues": 5, "clubs": 20, "first_year": YEAR - 33},
    "million": {"nations": 400, "leagues": 5, "clubs": 70, "first_year": YEAR - 79},
    "wide": {"nations": 2000, "leagues": 1, "clubs": 6, "first_year": YEAR - 4},
}
PEERS = ("pagerank", "tune", "rating_systems", "goal_models", "simulation", "lineups", "hosts", "reading", "crawl")
MODEL = "footballrank.normal.homebonus.wpd"


@dataclass(frozen=True)
class Site:
    mirror: str
    config: str
    league_url: str
    read: Callable[[str], bytes]
    write: Callable[[str, bytes], None]


@contextmanager
def generated_site(name: str) -> Iterator[Site]:
    world = simulate_world(11, **WORLDS[name])
    pages = world.pages()
    league_url = [url for url in pages if url.startswith(f"{leagues.SITE}/premier-league/season-")][-1]
    with serve(pages) as mirror:
        yield Site(mirror, world.config, league_url, pages.__getitem__, pages.__setitem__)


@contextmanager
def real_site(overlay: Path) -> Iterator[Site]:
    def write(url: str, body: bytes) -> None:
        path = overlay / url.removeprefix("https://")
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(body)

    def read(url: str) -> bytes:
        return (SHARED / "sources/mirror" / url.removeprefix("https://")).read_bytes()

    command = [sys.executable, SHARED / "bin/serve-sources", "--overlay", overlay]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as server:
        try:
            yield Site(
                server.stdout.readline().strip(), "", f"{leagues.SITE}/premier-league/season-2526.csv", read, write
            )
        finally:
            server.kill()


def without_last_day(body: bytes) -> bytes:
    """Both kinds of file start each row with an ISO date. Friendlies are chosen as no other source reports them."""
    header, *rows = body.splitlines(keepends=True)
    results = [row for row in rows if b",NA," not in row and row.strip()]
    last = max(row[:10] for row in [row for row in results if b",Friendly," in row] or results)
    return b"".join([header, *(row for row in rows if not row.startswith(last))])


def run(home: Path, *arguments: str, **environment: str) -> tuple[float, float, float]:
    """Wall seconds, CPU seconds and peak megabytes of a command."""
    started = time.perf_counter()
    command = [sys.executable, "-m", "footballrank", *arguments, "--home", str(home)]
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, env=os.environ | environment)
    errors = process.stderr.read()
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise SystemExit(errors.decode())
    return time.perf_counter() - started, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024


def median_seconds(work: Callable[[], object]) -> float:
    def once() -> float:
        started = time.perf_counter()
        work()
        return time.perf_counter() - started

    return statistics.median(once() for _ in range(3))


def time_refreshes(site: Site, folder: Path, with_first_run: bool) -> FootballRank:
    def refresh(label: str, name: str, cold: float | None = None, **environment: str) -> float:
        (folder / name).mkdir(exist_ok=True)
        (folder / name / "footballrank.toml").write_text(site.config)
        wall, cpu, megabytes = run(folder / name, "refresh", "--mirror", site.mirror, **environment)
        size = (folder / name / "warehouse.duckdb").stat().st_size / 1e6
        # A child's peak starts from this process's, which only a cold refresh is sure to pass.
        detail = f"{wall / cold:.2f} of cold" if cold else f"{megabytes:.0f} MB of memory"
        print(f"{wall:7.2f}  refresh, {label}: {cpu / wall:.1f} cores, {detail}, warehouse {size:.0f} MB", flush=True)
        return wall

    whole = {url: site.read(url) for url in (site.league_url, internationals.RESULTS)}
    for url, body in whole.items():
        site.write(url, without_last_day(body))
    if with_first_run:
        refresh("cold, nothing compiled", "first", NUMBA_CACHE_DIR=str(folder / "compiled"))
        # So that no later run compiles, even in a fresh install.
        os.environ["NUMBA_CACHE_DIR"] = str(folder / "compiled")
    cold = refresh("cold", "home")
    refresh("nothing new", "home", cold)
    for label, (url, body) in zip(("league", "international"), whole.items(), strict=True):
        site.write(url, body)
        refresh(f"a new {label} match day", "home", cold)
    home = footballrank.open(folder / "home")
    matches = home.sql("SELECT count(*) FROM matches").iloc[0, 0]
    print(f"         {matches} matches")
    return home


def time_queries(home: FootballRank) -> None:
    first, second = home.rank(top=2)["team"]
    match_id = home.sql("SELECT max(match_id) FROM matches").iloc[0, 0]
    for arguments in (
        ("rank", "--help"),
        ("rank",),
        ("rank", "--model", MODEL),
        ("predict", first, second, "--neutral"),
        ("accuracy",),
        ("accuracy", "--pool", "premier-league"),
        ("lineage", "core.matches"),
        ("lineage", match_id),
        ("lineage", "--model", MODEL),
        ("lineage", "--team", first),
        ("accuracy", "--model", MODEL, "--set", "win=2.2"),
        ("materialize", "accuracy"),
    ):
        print(
            f"{median_seconds(lambda words=arguments: run(home.path, *words)):7.2f}  {' '.join(arguments)}", flush=True
        )
    rankings = f"FROM daily_rankings WHERE pool = 'international' AND model = '{MODEL}'"
    for label, work in {
        "API rank": home.rank,
        "API predict": lambda: home.predict(first, second, neutral=True),
        "API accuracy": home.accuracy,
        "SQL one day": lambda: home.sql(f"{rankings} AND ranking_date = DATE '{YEAR - 1}-06-11'"),
        "SQL one team": lambda: home.sql(f"{rankings} AND team = ?", [first]),
    }.items():
        print(f"{median_seconds(work):7.2f}  {label}", flush=True)


def main(parts: list[str]) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        for name in (part for part in parts if part != "peers"):
            print(f"\n{name}", flush=True)
            folder = Path(scratch, name)
            folder.mkdir()
            with real_site(folder / "overlay") if name == "real" else generated_site(name) as site:
                time_queries(time_refreshes(site, folder, with_first_run=name in ("real", "tiny")))
        environment = os.environ | ({"FOOTBALLRANK_HOME": str(Path(scratch, "real/home"))} if "real" in parts else {})
        for name in PEERS if "peers" in parts else ():
            print(f"\n{name}", flush=True)
            subprocess.run([sys.executable, FOLDER / f"{name}.py"], check=True, env=environment)


if __name__ == "__main__":
    main(sys.argv[1:] or ["real", *WORLDS, "peers"])
