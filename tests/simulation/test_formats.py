import re
from itertools import combinations

import numpy as np
import pytest
from support.simulation import by_rating, documented_example, matches, state_of

from footballrank.common.errors import FootballRankError
from footballrank.pipelines.tournaments import BUILT_IN, read_allocation, read_tournament
from footballrank.ranking import parallel
from footballrank.ranking.simulation.allocation import allocate
from footballrank.ranking.simulation.bracket import build_bracket

CUP = """
start = 2030-06-01
end = 2030-07-31
[groups]
teams = { A = ["a1", "a2"], B = ["b1", "b2"], C = ["c1", "c2"] }
[[rounds]]
name = "semi"
matches = { 1 = "1A v 2B/C/A", 2 = "1B v 1C" }
[[rounds]]
name = "final"
matches = { 3 = "W1 v W2" }
"""
EURO_TABLE = read_tournament(BUILT_IN["euro-2024"]).allocation


def bracket_of(name):
    rules = read_tournament(BUILT_IN[name]).rules
    return build_bracket(rules, rules.groups.sizes)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("[groups]", "[groups]\ntie_breaks = ['goals', 'luck']", r"^groups.tie_breaks\[2\]: Input should be"),
        ("[groups]", "[groups]\nleg = 2", "^groups.leg: no such key"),
        ("end = 2030-07-31", "end = 2030-01-01", "`start` and `end`"),
        ("[groups]", "[league]\n[groups]", r"either \[league\]"),
        ('A = ["a1", "a2"]', 'A = ["a1"]', "^groups.teams.A: List should have at least 2"),
        ('A = ["a1", "a2"]', 'Alpha = ["a1", "a2"]', "^groups.teams.Alpha: "),
        ('"c2"', '"a1"', "^groups.teams: a1 is listed twice"),
        ('"c2"', '"c2", "c3"', r"^rounds\[1\].matches.1: .* one size"),
        ('"c2"', ", ".join(f'"t{n}"' for n in range(70)), "^groups: 75 teams, and the limit is 64"),
        ("1B v 1C", "1B - 1C", r"^rounds\[1\].matches.2: write the two sides"),
        ("1B v 1C", "1B v 1D", r"^rounds\[1\].matches.2: '1D' is neither"),
        ("1B v 1C", "1B v 3C", r"^rounds\[1\].matches.2: '3C' is neither"),
        ("1B v 1C", "1B v 1A", r"^rounds\[1\].matches.2: 1A plays in two places"),
        ("1B v 1C", "1B v W1", r"^rounds\[1\].matches.2: a side comes from a match of the same round"),
        ("1B v 1C", "1B v 2C", r"^rounds\[1\].matches.1: 2C has a match of its own"),
        ("1B v 1C", "1B v 1A/C", r"^rounds\[1\].matches.2: 1A/C is for another place"),
        ("2B/C/A", "2B/C", r"^rounds\[1\].matches.1: if groups A supply"),
        ("2B/C/A", "2B/Z", r"^rounds\[1\].matches.1: 2B/Z names a group"),
        ("W1 v W2", "W1 v W9", r"^rounds\[2\].matches.3: 'W9' is neither"),
        ("W1 v W2", "W1 v L1", r"^rounds\[2\].matches.3: the two sides of match 1 could meet again"),
        ("W1 v W2", "W1 v L2", r"^rounds\[1\].matches.2: no later match has its winner"),
        ('3 = "W1 v W2"', '3 = "W1 v W2", 4 = "L1 v L2"', r"^rounds\[2\].matches: the last round must be one match"),
        ('3 = "W1', '2 = "W1', r"^rounds\[2\].matches.2: an earlier round"),
        ('"final"', '"semi"', r"^rounds\[2\].name: 'semi' is taken"),
        ('"final"', '"champion"', r"^rounds\[2\].name: 'champion' is taken"),
        ('"final"', '"final"\nlegs = 3', r"^rounds\[2\].legs: "),
        ('"final"', '"final"\naway_goals = true', r"^rounds\[2\].away_goals: "),
        ('"final"', '"final"\nhosts.7 = "a1"', r"^rounds\[2\].hosts.7: "),
        ("[groups]", "deductions.zz = 3\n[groups]", "^deductions.zz: Unknown team"),
    ],
)
def test_an_impossible_format_names_its_key(old, new, message):
    with pytest.raises(FootballRankError, match=message):
        state_of(CUP.replace(old, new))


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"title = 'x'\nstart = June", "line 2"),
        (b"\xff\xfe", "utf-8"),
        (b"based_on = 'euro-2042'", "based_on: Unknown format 'euro-2042'. Did you mean 'euro-2024'"),
        (b"based_on = 'euro-2024'\nbest_thirds.allocation = 'gone.csv'", r"best_thirds.allocation: .*gone.csv: there"),
        (b"based_on = 'la-liga'\nleague.until.1999 = { relegate = 2 }", "league.until.relegate: no such key"),
        (b"#" * 2_000_001, "over the limit"),
    ],
    ids=range(6),
)
def test_a_bad_file_is_named(tmp_path, content, message):
    (path := tmp_path / "cup.toml").write_bytes(content)
    with pytest.raises(FootballRankError, match=f"cup.toml: .*{message}"):
        read_tournament(path)


def test_each_round_of_the_documented_tournament_sums_to_its_places():
    state = state_of(re.sub(r"(?m)^competition.*", "", documented_example()))
    table = by_rating(state, dict(zip(state.teams, np.linspace(1200, 1900, 24), strict=True)), runs=10_000)
    places = {"champion": 1, "final": 2, "semi_final": 4, "quarter_final": 8, "round_of_16": 16}
    places |= {f"group_{place}": 6 for place in range(1, 5)}
    assert table.filter(regex="^p_").sum().to_dict() == pytest.approx({f"p_{n}": count for n, count in places.items()})
    assert np.allclose(table.filter(like="p_group").sum(axis=1), 1)


def test_a_seed_gives_one_answer_on_any_number_of_threads(monkeypatch):
    tables = []
    for threads in (1, 2, 5):
        monkeypatch.setattr(parallel, "core_count", lambda threads=threads: threads)
        tables.append(by_rating(state_of(CUP), runs=30_000, seed=7))
    assert all(table.equals(tables[0]) for table in tables)
    assert not by_rating(state_of(CUP), runs=30_000, seed=8).equals(tables[0])


def test_the_stated_error_is_the_spread_between_seeds():
    tables = [by_rating(state_of(CUP), runs=9000, seed=seed).sort_index() for seed in range(12)]
    spread = np.var([table["p_champion"] for table in tables], axis=0, ddof=1).mean() ** 0.5
    assert spread == pytest.approx(tables[0]["se_champion"].mean(), rel=0.3)


def test_without_a_table_every_set_of_thirds_gets_a_valid_assignment():
    bracket = bracket_of("world-cup-2026")
    allocation = allocate(bracket)
    for qualified in combinations(range(12), 8):
        groups = allocation[sum(1 << group for group in qualified)]
        assert tuple(sorted(groups)) == qualified
        assert bracket.thirds.allowed[range(8), groups].all()


def test_the_495_rows_of_the_2026_table_are_followed(shared):
    header, *rows = read_allocation(shared / "data/tournaments/worldcup-2026/third_place_allocation.csv")
    bracket = bracket_of("world-cup-2026")
    allocation, letters = allocate(bracket, [header, *rows]), list(bracket.groups)
    assert len(rows) == 495
    for qualified, *cells in rows:
        groups = allocation[sum(1 << letters.index(letter) for letter in qualified)]
        found = {f"match_{tie.number}": f"3{letters[g]}" for tie, g in zip(bracket.thirds.ties, groups, strict=True)}
        assert found == dict(zip(header[1:], cells, strict=True))


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ([], "line 1: expected the header"),
        (EURO_TABLE[:-1], "no row for CDEF"),
        ([*EURO_TABLE, EURO_TABLE[1]], "line 17: a second row for ABCD"),
        ([EURO_TABLE[0], ["ABCD", "3B", "3D", "3A", "3C"]], "line 2: match_39 does not take '3B'"),
        ([EURO_TABLE[0], ["ABCD", "3A", "3D", "3A", "3C"]], "line 2: each group of ABCD must get one match"),
        ([EURO_TABLE[0], ["ABCD", "3A"]], "line 2: match_40 does not take ''"),
    ],
)
def test_a_bad_allocation_table_names_its_line(table, message):
    with pytest.raises(FootballRankError, match=message):
        allocate(bracket_of("euro-2024"), table)


GROUPS = [(1, "a1", "a2", 2, 0), (1, "b2", "b1", 0, 3), (2, "c1", "c2", 0, 0)]


def test_real_pairings_settle_a_lot_only_once_the_groups_are_complete():
    listed = matches(*GROUPS, (9, "c1", "a1", 1, 0), (9, "b1", "c2", 1, 1), shootout_winner=[None] * 4 + ["away"])
    assert by_rating(state_of(CUP, listed, day=1)).equals(by_rating(state_of(CUP, matches(*GROUPS[:2]), day=1)))
    assert 0.4 < by_rating(state_of(CUP, matches(*GROUPS), day=2)).loc["c2", "p_group_1"] < 0.6
    settled = by_rating(state_of(CUP, listed, day=2))
    assert settled.loc["c2", "p_group_1"] == 1
    assert 0.4 < settled.loc["c2", "p_final"] < 0.6
    assert by_rating(state_of(CUP, listed, day=9)).loc[["c1", "c2"], "p_final"].tolist() == [1, 1]


def test_a_real_pairing_that_the_bracket_cannot_give_is_an_error():
    with pytest.raises(FootballRankError, match=r"rounds\[1\].matches.1 pairs a1 with c"):
        state_of(CUP, matches(*GROUPS, (9, "a1", "b1", 1, 0)))


def test_what_ifs_fix_a_group_match_and_then_a_tie():
    what_if = ["a2 0-1 a1", "b1 3-0 b2", "c1 0–0 c2", "b1 1-1 c1 (4-5)", "c2 2:0 b1"]
    table = by_rating(state_of(CUP, what_if=what_if))
    assert table.loc["a1", ["expected_points", "p_group_1"]].tolist() == [3, 1]
    assert table.loc["b1", ["p_semi", "p_final"]].tolist() == [1, 0]


@pytest.mark.parametrize(
    ("what_if", "message"),
    [
        (["a1 beats a2"], "Write a what-if as"),
        (["a1 1-0 a1"], "cannot play itself"),
        (["a1 1-0 zz"], "Unknown team in this competition"),
        (["a1 99-0 b1"], "the limit is 60 goals"),
        (["c1 1-1 c2 (3-2)"], "cannot end in a shoot-out"),
        (["a1 2-1 b1 (3-2)"], "cannot end in a shoot-out"),
        (["a1 1-1 b1 (3-3)"], "needs a winner"),
        (["a1 1-0 b1", "b1 1-0 a1"], "already played or fixed"),
        (["b2 1-0 a2"], "met in none of the runs"),
    ],
)
def test_a_what_if_that_cannot_hold(what_if, message):
    with pytest.raises(FootballRankError, match=message):
        by_rating(state_of(CUP, matches(*GROUPS), day=1, what_if=what_if))


def test_a_tournament_that_is_over_must_have_all_its_group_results():
    text = """start = 2030-06-01
        end = 2030-06-10
        groups.teams.A = ["Ants", "Bees", "Cats"]
        rounds = [{ name = "final", matches = { 1 = "1A v 2A" } }]"""
    listed = matches((1, "Ants", "Bees", 1, 0), (2, "Ants", "Cats", 1, 0), (20, "Dogs", "Eels", 1, 0))
    with pytest.raises(FootballRankError, match=r"no result of (Bees v Cats|Cats v Bees)"):
        state_of(text, listed)
    assert state_of(text, listed, day=5).matches_left == 2
    assert len(state_of(text, listed, what_if=["Bees 1-0 Cats"]).played.pairs) == 2
