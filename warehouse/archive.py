"""The archive: every page's bytes, and which pages made up each source over time. The warehouse rebuilds from it."""

import shutil
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime
from itertools import pairwise
from pathlib import Path

from footballrank.common.errors import NewerFormatError
from footballrank.common.files import read_record, sync, write_record
from footballrank.common.page import Page

FORMAT_VERSION = 1


class Archive:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.page_folder = folder / "pages"

    def snapshots(self, source: str) -> list[Path]:
        """Oldest first."""
        return sorted((self.folder / "snapshots" / source).glob("*.json"))

    def read_snapshot(self, path: Path) -> list[Page]:
        snapshot = read_record(path)
        if snapshot["format"] > FORMAT_VERSION:
            raise NewerFormatError(path, snapshot["format"], FORMAT_VERSION)
        return [Page.from_json(self.page_folder, entry) for entry in snapshot["pages"]]

    def pages(self, source: str) -> list[Page]:
        """The source's last good pages, ordered by URL."""
        snapshots = self.snapshots(source)
        return self.read_snapshot(snapshots[-1]) if snapshots else []

    def sources(self) -> list[str]:
        return sorted({path.parent.name for path in self.folder.glob("snapshots/*/*.json")})

    def all_pages(self) -> list[Page]:
        """Each version of each page that some snapshot lists."""
        snapshots = (path for source in self.sources() for path in self.snapshots(source))
        return list(
            {(page.url, page.checksum): page for path in snapshots for page in self.read_snapshot(path)}.values()
        )

    def prune(self, before: datetime) -> None:
        """Forget the snapshots that were replaced before then, and the pages that only they listed."""
        for source in self.sources():
            for snapshot, successor in pairwise(self.snapshots(source)):
                if datetime.fromisoformat(read_record(successor)["committed_at"]) >= before:
                    break
                snapshot.unlink()
        listed = {page.checksum for page in self.all_pages()}
        for path in self.page_folder.glob("*"):
            # A young file may belong to an import that is about to list it.
            if path.stem not in listed and path.stat().st_mtime < before.timestamp():
                shutil.rmtree(path) if path.is_dir() else path.unlink()

    def commit(self, source: str, pages: Sequence[Page]) -> None:
        """Make these the source's current pages. An unchanged set writes nothing."""
        ordered = sorted(pages, key=lambda page: page.url)
        if ordered == (current := self.pages(source)):
            return
        on_disk = {page.checksum for page in current}
        # Side by side, a file system serves many of these with one write of its journal.
        with ThreadPoolExecutor(16) as threads:
            list(threads.map(sync, {page.path for page in ordered if page.checksum not in on_disk}))
        earlier = self.snapshots(source)
        number = int(earlier[-1].stem) + 1 if earlier else 1
        snapshot = {
            "format": FORMAT_VERSION,
            "committed_at": datetime.now(UTC).isoformat(timespec="seconds"),
            "pages": [page.to_json() for page in ordered],
        }
        write_record(self.folder / "snapshots" / source / f"{number:06}.json", snapshot)
