"""A small simulated world on a loopback server, and ways to look at a home."""

import shutil
import subprocess
import sys
from datetime import date

import footballrank
from footballrank.demo.nations import MIN_NATIONS
from footballrank.demo.pages import simulate_world
from footballrank.spiders import internationals, leagues

WORLD = simulate_world(3, date.today(), date.today().year - 3, nations=MIN_NATIONS, leagues=2, clubs=6)
# These hold the time of a fetch or of a forecast.
TIMED_TABLES = ("raw.pages", "out.track_record")


def fill(home, mirror):
    home.path.mkdir(parents=True, exist_ok=True)
    (home.path / "footballrank.toml").write_text(WORLD.config)
    return footballrank.open(home.path).refresh(mirror=mirror)


def copy_of(home, folder):
    return footballrank.open(shutil.copytree(home.path, folder))


def contents(home):
    """A hash of each table's rows, taken from the rows themselves."""
    with home.connect() as connection:
        names = connection.execute(
            """SELECT schema_name || '.' || table_name FROM duckdb_tables()
               WHERE schema_name IN ('raw', 'core', 'out')"""
        ).fetchall()
        return {
            name: connection.execute(f"SELECT count(*), sum(hash(hash(t))) FROM {name} t").fetchall()
            for (name,) in names
            if name not in TIMED_TABLES
        }


def correct_a_score(pages, pool="premier-league"):
    """Give the home side of the pool's first match 9 goals. No other source reports it with precedence."""
    url = min(url for url in pages if url.startswith(f"{leagues.SITE}/{pool}/season-"))
    header, first, *rest = pages[url].decode().splitlines()
    cells = first.split(",")
    cells[header.split(",").index("FTHG")] = "9"
    pages[url] = "\n".join([header, ",".join(cells), *rest]).encode()


def change_newest_results(pages):
    """Give 9 home goals to the last result of the premier league, and to the last friendly."""
    season = max(url for url in pages if url.startswith(f"{leagues.SITE}/premier-league/season-"))
    for url, column, word in ((season, "FTHG", ""), (internationals.RESULTS, "home_score", ",Friendly,")):
        rows = [line.split(",") for line in pages[url].decode().splitlines()]
        place = rows[0].index(column)
        [row for row in rows if row[place].isdigit() and word in ",".join(row)][-1][place] = "9"
        pages[url] = "\n".join(map(",".join, rows)).encode()


def command(home, *arguments):
    return [sys.executable, "-m", "footballrank", *map(str, arguments), "--home", str(home.path)]


def run(home, *arguments, **options):
    return subprocess.run(command(home, *arguments), capture_output=True, text=True, check=False, **options)
