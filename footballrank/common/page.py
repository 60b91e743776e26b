"""A fetched page or an imported file, as the archive keeps it."""

import gzip
import hashlib
import zlib
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from datetime import UTC, datetime
from functools import wraps
from pathlib import Path
from typing import Any, Concatenate, ParamSpec, Self, TypeVar

from footballrank.common.errors import FootballRankError

Options = ParamSpec("Options")
Parsed = TypeVar("Parsed")


@dataclass(frozen=True)
class Page:
    folder: Path
    url: str
    """The live address, even when a mirror answered. Unique within a source."""
    checksum: str
    fetched_at: str
    """When these bytes were first fetched: ISO 8601, UTC."""
    context: dict[str, Any] = field(default_factory=dict)
    """What extraction needs beyond the bytes, such as a release date or import options. JSON values only."""
    validators: dict[str, str] = field(default_factory=dict)
    """Response headers with which to ask whether the page has changed."""
    parsed: dict[Hashable, Any] = field(default_factory=dict, init=False, repr=False, compare=False)
    """What `once_a_page` remembers. A copy, which may have another context, starts with nothing."""

    @classmethod
    def store(
        cls,
        folder: Path,
        url: str,
        body: bytes,
        context: dict[str, Any] | None = None,
        validators: dict[str, str] | None = None,
    ) -> Self:
        """Keep the bytes under their checksum. They count as archived once a snapshot lists the page."""
        now = datetime.now(UTC).isoformat(timespec="seconds")
        page = cls(folder, url, hashlib.sha256(body).hexdigest(), now, context or {}, validators or {})
        if not page.is_intact():
            folder.mkdir(parents=True, exist_ok=True)
            # In place, as a file that a crash cuts short fails its checksum and is written again.
            try:
                page.path.write_bytes(gzip.compress(body, compresslevel=3, mtime=0))
            except OSError:
                page.path.unlink(missing_ok=True)
                raise
        return page

    @classmethod
    def from_json(cls, folder: Path, entry: dict[str, Any]) -> Self:
        return cls(folder, **entry)

    def to_json(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name not in ("folder", "parsed")}

    @property
    def content(self) -> tuple[str, str, dict[str, Any]]:
        """All that extraction may depend on."""
        return self.url, self.checksum, self.context

    @property
    def path(self) -> Path:
        return self.folder / f"{self.checksum}.gz"

    def read(self) -> bytes:
        try:
            body = gzip.decompress(self.path.read_bytes())
        except (FileNotFoundError, gzip.BadGzipFile, EOFError, zlib.error):
            body = None
        if body is None or hashlib.sha256(body).hexdigest() != self.checksum:
            raise FootballRankError(f"The archived copy of {self.url} is damaged. Refresh or import it again.")
        return body

    def is_intact(self) -> bool:
        try:
            self.read()
        except FootballRankError:
            return False
        return True


def once_a_page(parse: Callable[Concatenate[Page, Options], Parsed]) -> Callable[Concatenate[Page, Options], Parsed]:
    """A crawl checks each new page alone, then extracts them all. The result is shared, so do not change it."""

    @wraps(parse)
    def remembering(page: Page, /, *options: Options.args, **named: Options.kwargs) -> Parsed:
        key = (parse, options, *named.items())
        if key not in page.parsed:
            page.parsed[key] = parse(page, *options, **named)
        return page.parsed[key]

    return remembering
