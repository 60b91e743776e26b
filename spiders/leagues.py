"""datasets/football-datasets: five leagues since 1993/94, with shots."""

import re
from collections.abc import Iterator, Sequence
from urllib.parse import urljoin

import pyarrow as pa

from footballrank.common.page import Page
from footballrank.spiders.engine.rows import data_pages, league_columns, read_csv, read_json, season_of_code
from footballrank.spiders.engine.spider import Ask, SourceSpider
from footballrank.spiders.tables.results import joined

SITE = "https://raw.githubusercontent.com/datasets/football-datasets/main/datasets"
_SEASON_FILE = re.compile(r"season-(\d{4})\.csv")


class LeaguesSpider(SourceSpider):
    name = "leagues"
    site = "raw.githubusercontent.com"
    offered_pools = ("premier-league", "bundesliga", "la-liga", "serie-a", "ligue-1")
    pause_seconds = 0.25

    def first_pages(self) -> Iterator[Ask]:
        for pool in self.offered_pools:
            yield Ask(f"{SITE}/{pool}/datapackage.json", {"pool": pool, "is_index": True}, self.seasons)

    def seasons(self, page: Page) -> Iterator[Ask]:
        files = [file for entry in read_json(page)["resources"] if (file := _SEASON_FILE.fullmatch(entry["path"]))]
        if not files:
            raise ValueError("it lists no seasons")
        for file in files:
            yield Ask(urljoin(page.url, file[0]), {"pool": page.context["pool"], "season": season_of_code(file[1])})


def extract(pages: Sequence[Page]) -> pa.Table:
    return joined(
        read_csv(page, **league_columns(page.context["pool"], page.context["season"])) for page in data_pages(pages)
    )
