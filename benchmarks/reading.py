"""Reading generated league files into typed match reports, beside pandas reading the same bytes."""

import io
import random
import time
from collections.abc import Callable
from datetime import date, timedelta

import pandas as pd

from footballrank.spiders.tables import cells, odds, outcomes, scores
from footballrank.spiders.tables.results import ReadOptions, joined, read_reports, to_frame

COUNTS = ["FTHG", "FTAG", "HS", "AS", "HST", "AST", "HC", "AC"]
PRICES = [book + outcome for book in ("B365", "BW", "IW", "PS", "WH", "Max", "Avg", "AvgC", "PSC") for outcome in "HDA"]


def league_file(matches: int, generator: random.Random) -> bytes:
    lines = [",".join(["Div", "Date", "HomeTeam", "AwayTeam", *COUNTS, *PRICES])]
    for match in range(matches):
        teams = [f"Team {team}" for team in generator.sample(range(20), 2)]
        counts = [str(generator.randrange(6)) for _ in COUNTS]
        weights = [generator.uniform(1, 5) for _ in "HDA"]
        fair = [sum(weights) / weight for weight in weights] * (len(PRICES) // 3)
        prices = [f"{price / generator.uniform(1.02, 1.08):.2f}" for price in fair]
        lines.append(
            ",".join(["E0", f"{date(2000, 8, 1) + timedelta(match // 10):%d/%m/%Y}", *teams, *counts, *prices])
        )
    return "\n".join(lines).encode()


def ours(files: list[bytes]) -> pd.DataFrame:
    return to_frame(joined(read_reports(body, "file", ReadOptions()) for body in files))


def with_pandas(files: list[bytes]) -> pd.DataFrame:
    """Told the layout, and checking nothing."""
    return pd.concat(pd.read_csv(io.BytesIO(body), parse_dates=["Date"], date_format="%d/%m/%Y") for body in files)


def seconds(read: Callable[[list[bytes]], pd.DataFrame], files: list[bytes]) -> float:
    """The least CPU time of three. What was remembered of single cells is forgotten before each."""
    times = []
    for _ in range(3):
        for module in (cells, odds, outcomes, scores):
            for function in vars(module).values():
                if hasattr(function, "cache_clear"):
                    function.cache_clear()
        start = time.process_time()
        read(files)
        times.append(time.process_time() - start)
    return min(times)


if __name__ == "__main__":
    generator = random.Random(0)
    for count, matches in ((320, 380), (1, 12_000), (1, 120_000)):
        files = [league_file(matches, generator) for _ in range(count)]
        own, peer = seconds(ours, files), seconds(with_pandas, files)
        print(f"{count} x {matches:,} matches: {own:.3f} s, pandas.read_csv {peer:.3f} s, speed ratio {peer / own:.2f}")
