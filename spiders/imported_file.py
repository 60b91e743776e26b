"""An imported file, and whether it is a newer edition of an earlier one."""

import hashlib
from dataclasses import asdict, dataclass, replace
from datetime import date
from functools import cached_property
from pathlib import Path
from typing import Any, Self

import pandas as pd

from footballrank.common.errors import FootballRankError
from footballrank.common.page import Page
from footballrank.spiders.imports import read_page
from footballrank.spiders.tables.checks import check_file, has_odds, is_past_without_scores, usable
from footballrank.spiders.tables.formats import MAX_BYTES, check_size, guessed_encoding
from footballrank.spiders.tables.results import ReadOptions, open_results, reports_of, to_frame, unreadable_cells

EDITION_OVERLAP = 0.9
"""The share of an earlier file's matches that a copy saved elsewhere must repeat to replace it."""


@dataclass(frozen=True)
class ImportedFile:
    checksum: str
    context: dict[str, Any]
    rows: pd.DataFrame
    """The usable rows."""
    remarks: tuple[str, ...] = ()
    """What was assumed or passed over in reading it, for the user to check."""

    @classmethod
    def from_page(cls, page: Page) -> Self:
        if page.is_intact():
            return cls(page.checksum, page.context, usable(to_frame(read_page(page))))
        # Importing a file again is how its damaged copy is mended.
        return cls(page.checksum, page.context, pd.DataFrame(columns=["match_date", "home_team", "away_team"]))

    @classmethod
    def from_bytes(
        cls, body: bytes, path: Path, pool: str, options: ReadOptions, is_national: bool | None, odds_only: bool
    ) -> Self:
        guess = None if options.encoding else guessed_encoding(body, str(path))
        # The guess is archived, so that a rebuild with other libraries reads the same names.
        options = replace(options, encoding=options.encoding or guess)
        table = open_results(body, str(path), options)
        reports, today = to_frame(reports_of(table, str(path), options)), date.today()
        check_file(reports, str(path), bool(options.where), today)
        rows = usable(reports)
        if odds_only and not has_odds(rows):
            raise FootballRankError(f"{path} has no odds. Name them with --column, or leave out --odds-only.")
        remarks = []
        if guess and (examples := ", ".join(map(repr, _accented(rows)[:5]))):
            remarks.append(f"Not Unicode, so read as {guess}: {examples}. If that is misspelt, give --encoding.")
        lines = set(rows["row_number"].tolist())
        if unread := [(line, cell) for line, cell in unreadable_cells(table, str(path), options) if line in lines]:
            (line, cell), count = unread[0], len(unread)
            remarks.append(
                f"Unreadable prices or statistics left empty: {count:,}, first {cell[:40]!r} on line {line}."
            )
        days = rows["match_date"].dropna().dt.strftime("%Y-%m-%d")
        context = {
            "pool": pool,
            "path": str(path.resolve()),
            "options": asdict(options),
            "is_national": is_national,
            "odds_only": bool(odds_only or is_past_without_scores(rows, today)),
            "rows": len(reports),
            "first_date": days.min() if len(days) else None,
            "last_date": days.max() if len(days) else None,
        }
        return cls(hashlib.sha256(body).hexdigest(), context, rows, tuple(remarks))

    @cached_property
    def teams(self) -> set[str]:
        return {*self.rows["home_team"].unique(), *self.rows["away_team"].unique()}

    @cached_property
    def _matches(self) -> set[tuple[object, ...]]:
        when = self.rows["match_date" if self.context["first_date"] else "source_match_id"] if len(self.rows) else []
        return set(zip(map(str, when), self.rows["home_team"], self.rows["away_team"], strict=True))

    @property
    def _span(self) -> tuple[str, str]:
        return self.context["first_date"] or "", self.context["last_date"] or ""

    @property
    def _selection(self) -> tuple[object, ...]:
        return self.context["options"]["sheet"], self.context["options"]["where"]

    def repeats(self, earlier: Self) -> bool:
        """The same bytes, read the same way, wherever they were saved."""
        return self.checksum == earlier.checksum and self.context | {"path": ""} == earlier.context | {"path": ""}

    def replaces(self, earlier: Self) -> bool:
        """In doubt both stay: reports of one match are merged later, but dropped rows would be lost."""
        (first, last), (earlier_first, earlier_last) = self._span, earlier._span
        same_selection = self._selection == earlier._selection
        if self.checksum == earlier.checksum:
            return same_selection or not self._matches.isdisjoint(earlier._matches)
        is_same_path = self.context["path"] == earlier.context["path"]
        if first > earlier_last or last < earlier_first:
            # Another season, unless nothing but the dates was corrected.
            return is_same_path and self._undated == earlier._undated
        shared = len(self._matches & earlier._matches)
        if is_same_path:
            # Another league downloaded over the same name shares neither matches nor teams.
            return bool(shared or earlier.rows.empty or (same_selection and self.teams & earlier.teams))
        return (
            shared >= EDITION_OVERLAP * len(earlier._matches) > 0
            and first <= earlier_first
            and last >= earlier_last
            and set(self.rows.columns) == set(earlier.rows.columns)
            and self.context["odds_only"] == earlier.context["odds_only"]
            and self._pairings.sub(earlier._pairings, fill_value=0).min() >= 0
        )

    def lacks(self, earlier: Self) -> int:
        """How many of an earlier file's matches are gone, as opposed to being redated or respelt."""
        return min(
            int(earlier.rows.value_counts(key).sub(self.rows.value_counts(key), fill_value=0).clip(lower=0).sum())
            for key in (["home_team", "away_team"], ["match_date"])
        )

    @property
    def _undated(self) -> str:
        return self.rows.filter(["home_team", "away_team", "home_score", "away_score"]).to_csv(index=False)

    @cached_property
    def _pairings(self) -> pd.Series:
        return self.rows.value_counts(["home_team", "away_team"])


def _accented(rows: pd.DataFrame) -> list[str]:
    texts = rows.filter(["home_team", "away_team", "city"]).stack().dropna().unique()
    return sorted(text for text in texts if not text.isascii())


def read_file(path: Path) -> bytes:
    try:
        check_size(path.stat().st_size, str(path))
        with path.open("rb") as file:
            return file.read(MAX_BYTES + 1)
    except OSError as error:
        raise FootballRankError(f"Cannot read {path}: {error.strerror}.") from None
