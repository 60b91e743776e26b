"""Imported files as a source. A page's context holds the pool and how to read the file."""

from collections.abc import Sequence

import pyarrow as pa
import pyarrow.compute as pc

from footballrank.common.page import Page
from footballrank.spiders.tables.results import ReadOptions, joined, read_reports, with_columns


def extract(pages: Sequence[Page]) -> pa.Table:
    return joined(map(_labelled, pages))


def read_page(page: Page) -> pa.Table:
    return read_reports(page.read(), page.url, ReadOptions(**page.context["options"]))


def _labelled(page: Page) -> pa.Table:
    reports = read_page(page)
    names = reports.column_names
    added = {"url": page.url, "pool": page.context["pool"], "is_national": page.context["is_national"]}
    if "division" in names and "competition" not in names:
        added["competition"] = reports["division"]
    if page.context["odds_only"]:
        added["status"] = None
    if page.context["is_national"] is not False and _names_are_codes(reports):
        added |= {f"{side}_code": reports[f"{side}_team"] for side in ("home", "away") if f"{side}_code" not in names}
    return with_columns(reports.drop_columns({"division"}.intersection(names)), **added)


def _names_are_codes(reports: pa.Table) -> bool:
    return all(
        pc.all(pc.match_substring_regex(reports[side], "^[A-Z]{3}$")).as_py() for side in ("home_team", "away_team")
    )
