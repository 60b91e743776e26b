"""The static site."""

from __future__ import annotations

from typing import TYPE_CHECKING

from footballrank.common.errors import FootballRankError

if TYPE_CHECKING:
    from pathlib import Path

    from footballrank.home import Home


def report(home: Home) -> Path:
    """Bring the site in the home's `report` folder up to date, and return the path of its `index.html`.

    It opens from disk and needs no network. To publish it, copy the folder to any web host.
    """
    from footballrank.report.site import index_path, write_published

    try:
        with home.reading() as connection:
            write_published(home, connection)
    except OSError as error:
        raise FootballRankError(
            f"Writing {index_path(home).parent} failed ({error.strerror}). Mend that and run this again."
        ) from error
    return index_path(home)
