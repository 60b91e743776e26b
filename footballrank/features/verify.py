"""Proving that the archive is whole and that it gives the published warehouse."""

from __future__ import annotations

import shutil
from typing import TYPE_CHECKING

from footballrank.home import Home

if TYPE_CHECKING:
    import pandas as pd


def verify(home: Home) -> pd.DataFrame:
    """Re-check every archived page's checksum, then rebuild all tables aside and compare. `is_ok` tells each result."""
    import pandas as pd

    from footballrank.features.refresh import running
    from footballrank.pipelines.graph import all_steps
    from footballrank.warehouse.inspection import content_hash

    scratch = home.path / ".verify"
    with running(Home(home.path, is_offline=True), warehouse_path=scratch / "warehouse.duckdb") as run:
        with home.reading() as published:
            built = {name for (name,) in published.execute("SELECT name FROM meta.tables").fetchall()}
            steps = [step for step in all_steps() if step.writes and built.issuperset(step.assets)]
            stored = {table: content_hash(published, table) for step in steps for table in step.writes}
        pages = home.archive.all_pages()
        damaged = [page for page in pages if not page.is_intact()]
        rows = [("archive", not damaged, f"{len(pages) - len(damaged)} of {len(pages)} pages match their checksum")]
        rows += [(page.url, False, "missing or damaged: refresh or import it again") for page in damaged]
        if not damaged:
            run.build.update(steps)
            for table, (count, rows_hash) in stored.items():
                again = run.build.content_hash(table)
                is_same = again == (count, rows_hash)
                detail = f"{count} rows" if is_same else f"{count} rows published, {again[0]} other rows rebuilt"
                rows.append((table.name, is_same, detail))
    shutil.rmtree(scratch, ignore_errors=True)
    return pd.DataFrame(rows, columns=["subject", "is_ok", "detail"])
