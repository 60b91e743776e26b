"""A warehouse that opens but cannot answer gets one line, and what that line says to do works."""

import os

import duckdb
import pytest
from support import site

from footballrank.common.errors import FootballRankError

BLOCK_BYTES, HEADER_BYTES = 256 * 1024, 3 * 4096


@pytest.fixture
def queries(small_home):
    first, second = small_home.rank(top=2)["team"]
    return [
        ["rank"],
        ["predict"],
        ["predict", first, second],
        ["accuracy"],
        ["simulate", "premier-league", "--runs", 10],
        ["lineage", "--team", first],
        ["lineage", "--model", "elo"],
        ["models", "--pool", "international"],
        ["tune", "--model", "elo", "--grid", "k=1,2"],
        ["report"],
    ]


def test_a_damaged_block_is_named_and_the_advice_works(own_home, cli, queries):
    before = site.contents(own_home)
    with own_home.connect() as connection:
        blocks = connection.execute(
            "SELECT DISTINCT block_id FROM pragma_storage_info('core.ranked_pools') WHERE block_id >= 0"
        ).fetchall()
    with own_home.warehouse_path.open("r+b") as file:
        for (block,) in blocks:
            file.seek(HEADER_BYTES + block * BLOCK_BYTES + 100)
            file.write(b"a bad sector")
    for arguments in [*queries, ["sql", "core.ranked_pools"]]:
        with pytest.raises(FootballRankError, match=r"^.* is damaged\. Delete it and run .*refresh --offline.*$"):
            cli(own_home, *arguments)
    own_home.warehouse_path.unlink()
    own_home.refresh(offline=True)
    assert site.contents(own_home) == before


def test_a_file_that_lacks_its_end_is_named(own_home):
    os.truncate(own_home.warehouse_path, own_home.warehouse_path.stat().st_size - BLOCK_BYTES)
    with pytest.raises(FootballRankError, match="refresh --offline"), own_home.reading() as connection:
        for (name,) in connection.execute("SELECT schema_name || '.' || table_name FROM duckdb_tables()").fetchall():
            connection.execute(f"SELECT max(COLUMNS(*)) FROM {name}").fetchall()


def test_a_lost_edition_is_named(own_home):
    for path in own_home.path.glob("journal/editions/*/matches.parquet"):
        path.write_bytes(b"PAR1")
    with pytest.raises(FootballRankError, match="journal is missing or damaged"):
        own_home.changes()


def test_an_older_layout_is_named_and_the_advice_works(own_home, cli, queries):
    before = own_home.rank()
    with duckdb.connect(own_home.warehouse_path) as connection:
        connection.execute("ALTER TABLE core.ranked_pools RENAME pool TO league")
        connection.execute("UPDATE meta.layout SET statement = 'an earlier one' WHERE name = 'core.ranked_pools'")
    for arguments in queries:
        with pytest.raises(FootballRankError, match=r"^The tables in .* Run .*refresh --offline.*$"):
            cli(own_home, *arguments)
    own_home.refresh(offline=True)
    assert own_home.rank().equals(before)
