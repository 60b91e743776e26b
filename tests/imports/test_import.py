import json
import subprocess
import sys

import pytest

from footballrank.common.errors import FootballRankError
from footballrank.features import refresh
from footballrank.features.import_ import import_files, imports, remove_import
from footballrank.home import Home
from footballrank.spiders.imports import extract
from footballrank.spiders.tables import checks
from footballrank.spiders.tables.results import to_frame

HEADER = "date,home_team,away_team,home_score,away_score"


def season(year, teams=("Ants", "Bees", "Cats", "Dogs")):
    pairs = [(home, away) for home in teams for away in teams if home != away]
    rows = [f"{year}-03-{2 * day:02},{home},{away},{day % 3},{year % 4}" for day, (home, away) in enumerate(pairs, 1)]
    return "\n".join([HEADER, *rows]) + "\n"


@pytest.fixture
def write(tmp_path):
    def write(name, content):
        (path := tmp_path / name).parent.mkdir(exist_ok=True)
        path.write_text(content, "utf-8")
        return path

    return write


@pytest.fixture
def home(tmp_path, monkeypatch):
    """A home that archives its imports and builds nothing."""

    def amend_archive(home, source, change):
        home.archive.commit(source, change(home.archive.pages(source)))

    monkeypatch.setattr(refresh, "amend_archive", amend_archive)
    return Home(tmp_path / "home")


@pytest.fixture
def add(home, write):
    return lambda name, content, pool="zoo", **options: import_files(home, write(name, content), pool=pool, **options)[
        "action"
    ].item()


def rows(home):
    return to_frame(extract(home.archive.pages("imports")))


def test_importing_twice_changes_nothing(home, add):
    assert [add(name, season(2020)) for name in ("a.csv", "a.csv", "copy/b.csv")] == ["added", "unchanged", "unchanged"]
    assert len(home.archive.snapshots("imports")) == 1


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("E0.csv", season(2020).replace("Bees,1,0", "Bees,5,0")),
        ("E0.csv", season(2020).replace("Ants", "Aunts")),
        ("E0.csv", season(2020).replace("2020", "2016")),
        ("E0.csv", season(2020).rsplit("\n", 3)[0]),
        ("E0 (1).csv", season(2020).replace("03-10", "03-11") + "2020-04-01,Ants,Bees,1,1"),
    ],
    ids=["score", "name", "year", "rows dropped", "downloaded again"],
)
def test_a_corrected_file_replaces_its_rows(home, add, name, content):
    add("E0.csv", season(2020))
    assert add(name, content) == "replaced 1"
    assert [page.read().decode() for page in home.archive.pages("imports")] == [content]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("2021/E0.csv", season(2021)),
        ("E0.csv", season(2021)),
        ("E0.csv", season(2020, teams="WXYZ")),
        ("part.csv", season(2020).replace("2020-03-10,Bees,Cats,2,0\n", "")),
    ],
    ids=["same name", "next season over it", "another league over it", "part of it"],
)
def test_another_file_replaces_nothing(home, add, name, content):
    add("E0.csv", season(2020))
    assert add(name, content) == "added"
    assert imports(home)["rows"].tolist() == [12, content.count("\n") - 1]


def test_one_file_can_feed_two_pools_or_two_filters(home, add):
    assert add("a.csv", season(2020), where={"home_team": "Ants"}) == "added"
    assert add("a.csv", season(2020), where={"home_team": ["Bees", "Cats"]}) == "added"
    assert add("a.csv", season(2020), pool="other") == "added"
    assert add("a.csv", season(2020)) == "replaced 1, 2"
    assert rows(home)["pool"].value_counts().to_dict() == {"zoo": 12, "other": 12}


def test_importing_again_mends_a_damaged_copy(home, add):
    add("a.csv", season(2020))
    home.archive.pages("imports")[0].path.write_bytes(b"")
    add("a.csv", season(2020))
    assert len(rows(home)) == 12


def test_removal_by_number_path_or_pool(home, add, tmp_path):
    for year in range(2020, 2024):
        add(f"{year}/E0.csv", season(year))
    with pytest.raises(FootballRankError, match="could be import 1, 2, 3, 4"):
        remove_import(home, "E0.csv")
    with pytest.raises(FootballRankError, match="No import is called '9'"):
        remove_import(home, [1, 9])
    remove_import(home, [2, tmp_path / "2022/E0.csv"])
    assert imports(home)["number"].tolist() == [1, 4]
    assert len(remove_import(home, pool="zoo")) == 2
    assert imports(home).empty


UPSETS = "\n".join([f"{HEADER},spread", *(f"2020-03-{day:02},A,B,2,0,1.5" for day in range(1, 20))])


@pytest.mark.parametrize(
    ("content", "options", "cause"),
    [
        (HEADER, {}, "has no rows"),
        (season(2020).replace("-03-", "-13-"), {}, "Line 2: unreadable date"),
        (season(2020).replace("_score", "_tally"), {}, "--column home_score="),
        (season(2020).replace("2020-03-04", "1020-03-04"), {}, "line 3: 1020-03-04 is outside"),
        (season(2090), {}, "in the future"),
        (UPSETS, {}, "opposite sign"),
        (season(2020), {"where": {"home_team": "Eels"}}, "passes --where"),
        (season(2020), {"columns": {"home": "x"}}, "Did you mean"),
        (season(2020), {"odds_only": True}, "has no odds"),
        (season(2020), {"encoding": "rot13"}, "Unknown --encoding"),
        (season(2020), {"pool": "../x"}, "cannot name a pool"),
        (season(2020), {"pool": "Zoo"}, "already a pool 'zoo'"),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 32 else "",
)
def test_bad_input_loses_nothing(home, add, content, options, cause):
    add("a.csv", season(2020))
    before = home.archive.pages("imports")
    with pytest.raises(FootballRankError, match=cause):
        add("a.csv", content, **options)
    assert home.archive.pages("imports") == before


def test_one_bad_file_stops_them_all(home, write, tmp_path):
    with pytest.raises(FootballRankError, match=r"Cannot read .*absent"):
        import_files(home, [write("a.csv", season(2020)), tmp_path / "absent.csv"], pool="zoo")
    assert imports(home).empty


def test_the_team_limit_counts_the_whole_pool(add, monkeypatch):
    monkeypatch.setattr(checks, "MAX_TEAMS", 7)
    add("a.csv", season(2020))
    with pytest.raises(FootballRankError, match="would have 8 teams"):
        add("b.csv", season(2021, teams="WXYZ"))


def test_past_odds_without_scores_create_no_match_but_fixtures_do(home, add):
    header = "date,home,away,home_odds,draw_odds,away_odds\n"
    add("past.csv", header + "2020-03-02,GER,SCO,2,3,4")
    add("next.csv", header + "2090-03-02,GER,SCO,2,3,4")
    assert rows(home)[["status", "home_code"]].fillna("").to_numpy().tolist() == [["", "GER"], ["scheduled", "GER"]]


def test_the_command_builds_the_warehouse_without_a_refresh(tmp_path, write):
    def run(*arguments):
        command = [sys.executable, "-m", "footballrank", "import", *arguments, "--home", tmp_path / "home"]
        return subprocess.run([*command, "--format", "json"], capture_output=True, text=True, check=True)

    name = "=Ants'); <script>"
    first = write("a.csv", season(2020).replace("Ants", name) + "soon,Bees,Cats,1,0")
    odds = write("odds.csv", "date,home,away,spread\n2020-03-10,Bees,Cats,-1.5\n2019-01-01,Bees,Cats,1")
    done = run(first, write("b.csv", season(2021)), odds, "--pool", "zoo")
    assert [(file["rows"], file["set_aside"]) for file in json.loads(done.stdout)] == [(13, 1), (12, 0), (2, 1)]
    assert "1 set aside (see core.set_aside). Line 14: unreadable date 'soon'" in done.stderr
    run("--remove", "b.csv")
    matches = Home(tmp_path / "home").sql("FROM matches WHERE pool = 'zoo'")
    assert (len(matches), (matches["home_team"] == name).sum()) == (12, 3)
    assert Home(tmp_path / "home").sql("FROM core.results")["handicap"].dropna().tolist() == [-1.5]


def imported(home, path, content, **options):
    path.write_bytes(content)
    return import_files(home, path, pool="zoo", **options).iloc[0]


@pytest.mark.parametrize(
    ("encoding", "teams"),
    [
        ("cp1252", ("São Paulo", "Grêmio", "Avaí")),
        ("cp1251", ("Зенит", "Спартак")),
        ("cp1253", ("Ολυμπιακός", "Πανιώνιος")),
    ],
)
def test_other_windows_encodings_are_read_and_the_guess_is_shown(home, tmp_path, encoding, teams):
    remarks = imported(home, tmp_path / "a.csv", season(2020, teams).encode(encoding))["remarks"]
    assert f"read as {encoding}" in remarks
    assert repr(teams[0]) in remarks
    assert set(rows(home)["home_team"]) == set(teams)


def test_importing_again_with_another_encoding_replaces_the_file(home, tmp_path):
    teams = ("Beşiktaş", "Kasımpaşa")
    content = season(2020, teams).encode("cp1254")
    imported(home, tmp_path / "a.csv", content, encoding="cp1252")
    assert imported(home, tmp_path / "a.csv", content, encoding="cp1254")["remarks"] is None
    assert set(rows(home)["home_team"]) == set(teams)


def test_utf8_is_never_guessed_at_however_late_its_first_accent(home, tmp_path):
    content = season(2020) + ("," * 999 + "\n") * 2000 + "2020-04-01,Köln,Ants,1,0"
    assert imported(home, tmp_path / "a.csv", content.encode())["remarks"] is None
    assert rows(home)["home_team"].iloc[-1] == "Köln"


def test_unreadable_prices_and_statistics_are_counted(home, tmp_path):
    lines = [
        f"{HEADER},HS,AS,B365H,B365D,B365A",
        "2020-03-01,A,B,1,0,9,NA,evens,3,4",
        "2020-03-08,B,A,1,0,l2,7,2,3,4.O",
    ]
    remarks = imported(home, tmp_path / "a.csv", "\n".join(lines).encode())["remarks"]
    assert remarks.endswith("left empty: 2, first '4.O' on line 3.")
    assert rows(home)["home_odds"][0] == 2


def test_a_replacement_says_how_many_matches_it_drops(home, tmp_path):
    whole = season(2020)
    imported(home, tmp_path / "a.csv", whole.encode())
    assert imported(home, tmp_path / "a.csv", whole.replace("03-02", "03-01").encode())["remarks"] is None
    shorter = "\n".join(whole.splitlines()[:-5]).encode()
    assert "lacks 5 of the matches of import 2" in imported(home, tmp_path / "a.csv", shorter)["remarks"]


def test_points_beside_a_score_are_not_the_score(home, add):
    add("league.csv", "date,home,away,score,home_points,away_points\n2020-03-01,A,B,2-1,3,0")
    add("rugby.csv", "date,home,away,result,home_points,away_points\n2021-03-01,A,B,H,30,12")
    assert rows(home)[["home_score", "away_score"]].to_numpy().tolist() == [[2, 1], [30, 12]]


def test_a_frame_is_not_taken_for_a_list_of_paths(home):
    with pytest.raises(FootballRankError, match="Only files"):
        import_files(home, imports(home), pool="zoo")


@pytest.mark.parametrize(
    ("encoding", "teams"),
    [
        ("cp1252", ("Málaga", "Alavés", "La Coruña")),
        ("cp1250", ("Wisła", "Legia")),
        ("cp1250", ("Plzeň", "České Budějovice", "Příbram")),
    ],
)
def test_an_encoding_in_doubt_is_asked_for_rather_than_guessed(home, tmp_path, encoding, teams):
    content = season(2020, teams).encode(encoding)
    with pytest.raises(FootballRankError, match=r"cp1252 \(.*\) or cp1250 \(.*--encoding"):
        imported(home, tmp_path / "a.csv", content)
    assert imported(home, tmp_path / "a.csv", content, encoding=encoding)["remarks"] is None
