"""The core steps redo only what has changed, and end with the rows of a cold build, in the same order."""

import random
from concurrent.futures import ThreadPoolExecutor
from datetime import date, timedelta

import pytest
from support.reports import fill_raw_tables, raw_tables, report, respelled, season

from footballrank.home import Home
from footballrank.pipelines import histories
from footballrank.pipelines.steps import core, hosts, inputs
from footballrank.warehouse.normalise import run
from footballrank.warehouse.places import geonames
from footballrank.warehouse.places.detection import Detector
from footballrank.warehouse.places.place import Place

STEPS = (*core.STEPS, *hosts.STEPS, *inputs.STEPS)
TABLES = [table for step in STEPS for table in step.writes]
CITIES = {"Lima": "PE", "Santiago": "CL", "Quito": "EC", "Madrid": "ES"}
NATIONS = ["Peru", "Chile", "Ecuador", "Spain", "Catalonia"]
ENGLISH = ["Arsenal", "Leeds", "Derby", "Luton"]


@pytest.fixture(autouse=True)
def small_gazetteer(monkeypatch):
    def look_up(names, index):
        return {name: [Place(name, CITIES[name], len(name), 0, 10**6, True, "geonames")] for name in names}

    monkeypatch.setattr(geonames, "look_up", look_up)


class World:
    """Rows by source and page, a user's corrections, and the changes that can happen to them."""

    def __init__(self, folder, seed=0):
        self.folder, self.random, self.day = folder, random.Random(seed), date(2019, 1, 1)
        english = season(ENGLISH, pool="premier-league")
        self.pages = {
            ("internationals", "results"): [self.international() for _ in range(12)],
            ("fifa_ranking", "first"): self.release(),
            ("leagues", "england"): english,
            ("leagues", "below"): season(["Bury", "Hull"], pool="championship"),
            ("leagues", "germany"): season(["Mainz", "Ulm"]),
            ("openfootball", "england"): respelled(english, "{} FC".format),
            ("imports", "b"): season(["Arsenal", "Boca"], pool="mine"),
        }
        self.aliases, self.overrides = "", ""

    def international(self):
        self.day += timedelta(50)
        venue = {"city": self.random.choice([*CITIES, None]), "competition": "Copa América"}
        return report(self.day, *self.random.sample(NATIONS, 2), "1-0", **venue)

    def release(self):
        teams = self.random.sample([*NATIONS, "Peru", None], 5)
        return [{"release_date": self.day, "team": team, "rank": rank} for rank, team in enumerate(teams, 1)]

    def some_reports(self):
        return self.random.choice([rows for (source, _), rows in self.pages.items() if source != "fifa_ranking"])

    def add_an_international(self):
        self.pages["internationals", "results"].append(self.international())

    def add_a_release(self):
        self.day += timedelta(1)
        self.pages["fifa_ranking", str(self.day)] = self.release()

    def correct_a_row(self):
        rows = self.some_reports()
        values = [{"home_score": 7}, {"city": "Quito"}, {"away_team": "Bolivia"}, {"problem": "torn"}, {"pool": None}]
        rows[-1] = rows[-1] | self.random.choice(values)

    def repeat_a_row(self):
        rows = self.some_reports()
        rows.append(rows[-1] | self.random.choice([{}, {"home_score": -1}, {"status": None, "home_odds": 2.0}]))

    def toggle(self, page, rows):
        if not self.pages.pop(page, None):
            self.pages[page] = rows

    def toggle_the_division_below(self):
        self.toggle(("leagues", "below"), season(["Bury", "Derby"], 2019, "championship"))

    def toggle_a_file_of_two_pools(self):
        self.toggle(("imports", "a"), season(["Leeds", "Ajax"], pool="other") + season(["Mainz", "Ulm"], seed=1))

    def toggle_a_namesake_of_the_alias(self):
        """While one scope has both names, the alias applies there alone."""
        self.toggle(("imports", "c"), [report("2020-01-01", name, "Tigre", "1-1", "far") for name in ("Luton", "Town")])

    def toggle_an_alias(self):
        self.aliases = "" if self.aliases else '[aliases]\nLuton = "Town"'

    def toggle_an_override(self):
        entry = '[[match]]\ndate = 2020-08-15\nhome = "Arsenal"\naway = "Boca"\ncity = "Lima"\nscore = "9-9"'
        self.overrides = "" if self.overrides else entry

    def build(self, connection=None):
        (self.folder / "footballrank.toml").write_text(self.aliases)
        (self.folder / "overrides.toml").write_text(self.overrides)
        if not connection:
            connection = raw_tables()
            connection.execute(";".join(table.ddl for table in TABLES))
        sources = {}
        for (source, url), rows in self.pages.items():
            numbered = [row | {"url": url, "row_number": number} for number, row in enumerate(rows, 1)]
            sources.setdefault(source, []).extend(numbered)
        fill_raw_tables(connection, **sources)
        for step in STEPS:
            step.run(Home(self.folder), connection)
        return connection


def assert_equals_a_cold_build(world, connection):
    cold = world.build()
    for table in TABLES:
        query = f"FROM {table.name}"
        assert connection.sql(query).to_arrow_table().equals(cold.sql(query).to_arrow_table()), table.name


@pytest.mark.parametrize("seed", range(2))
def test_any_sequence_of_changes_ends_in_a_cold_build(tmp_path, seed):
    world = World(tmp_path, seed)
    changes = [
        getattr(world, name) for name in vars(World) if name.startswith(("add_", "correct_", "repeat_", "toggle_"))
    ]
    world.random.shuffle(changes)
    connection = world.build()
    for some in (changes[start::4] for start in range(4)):
        for change in some:
            change()
        assert_equals_a_cold_build(world, world.build(connection))


def test_an_alias_follows_a_change_in_another_scope(tmp_path):
    world = World(tmp_path)
    world.toggle_an_alias()
    connection = world.build()
    luton = "SELECT team FROM core.teams WHERE team_id = 'england/luton'"
    assert connection.sql(luton).fetchall() == [("Town",)]
    world.toggle_a_namesake_of_the_alias()
    assert world.build(connection).sql(luton).fetchall() == [("Luton",)]


def test_only_what_changed_is_merged_located_and_read(tmp_path, monkeypatch):
    def spy(owner, name, describe):
        seen, original = [], getattr(owner, name)
        monkeypatch.setattr(owner, name, lambda *arguments: seen.append(describe(*arguments)) or original(*arguments))
        return seen

    world = World(tmp_path)
    connection = world.build()
    merged = spy(run, "classify_all", lambda connection, pools: sorted(pools))
    located = spy(Detector, "detect", lambda self, day, *_: day.year)
    read = spy(histories, "_read_with_feeder", lambda connection, pool: pool)
    world.add_an_international()
    world.build(connection)
    assert (merged, set(located), read) == ([["international"]], {2020}, ["international"])

    del merged[:], located[:], read[:]
    world.pages["leagues", "below"][0]["home_score"] = 7
    world.build(connection)
    assert (merged, located) == ([["championship", "premier-league"]], [])
    assert sorted(read) == ["championship", "premier-league"]

    read.clear()
    monkeypatch.delitem(histories._latest, "bundesliga")
    with ThreadPoolExecutor(4) as threads:
        pools = ["bundesliga"] * 4 + ["premier-league"]
        loaded = list(threads.map(histories.load_history, [connection.cursor() for _ in pools], pools))
    assert read == ["bundesliga"]
    assert loaded[-1].feeder.score.max() == 7

    merged.clear()
    monkeypatch.setattr(core, "code_version", lambda module: "newer")
    core.STEPS[0].run(Home(tmp_path), connection)
    assert merged == [["bundesliga", "championship", "international", "mine", "premier-league"]]
