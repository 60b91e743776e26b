"""Synthetic pages, for what no capture shows."""

import json
from datetime import date, datetime
from types import SimpleNamespace

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support.crawling import extracted, extracted_page, small_world, the_row, usable

from footballrank.common.leagues import LEAGUES
from footballrank.common.page import Page
from footballrank.demo.fifa_pages import envelope
from footballrank.spiders import fifa_matches, fifa_ranking, football_data, fussballdaten, internationals, openfootball

RESULTS = b"""date,home_team,away_team,home_score,away_score,tournament,city,country,neutral
2001-02-03,Aa,Bb,1,1,Cup,Oslo,Aa,FALSE
2001-02-04,Cc,Dd,2,0,Cup,Oslo,Aa,TRUE
2001-02-04,Cc,Dd,0,0,Cup,Oslo,Aa,TRUE
2001-02-05,Aa,Cc,3,3,Cup,Oslo,Aa,FALSE
2001-02-06,Aa,Dd,NA,NA,Cup,Oslo,Aa,FALSE
"""
SHOOTOUTS = b"""date,home_team,away_team,winner,first_shooter
2001-02-03,Bb,Aa,Bb,
2001-02-04,Cc,Dd,Cc,
2001-02-05,Aa,Cc,Zz,
2001-02-06,Aa,Dd,Aa,
someday,Aa,Dd,Aa,
2001-02-03,Aa,Bb,Aa,
"""


def test_shootouts_join_their_results_or_are_set_aside(tmp_path):
    files = {internationals.RESULTS: RESULTS, internationals.SHOOTOUTS: SHOOTOUTS}
    rows = extracted("internationals", [Page.store(tmp_path, url, body) for url, body in files.items()])
    assert usable(rows)["shootout_winner"].fillna("").tolist() == ["away", "", "home", "", ""]
    assert usable(rows)["status"].tolist() == ["finished"] * 4 + ["scheduled"]
    assert rows.dropna(subset="problem")[["url", "row_number"]].values.tolist() == [
        [internationals.SHOOTOUTS, line] for line in (4, 5, 6, 7)
    ]


def test_results_whose_scores_are_under_unknown_headings_are_not_taken_for_fixtures(tmp_path):
    with pytest.raises(ValueError, match="no usable rows"):
        extracted_page("internationals", tmp_path, RESULTS.replace(b"_score", b"_xyz"), internationals.RESULTS)


@pytest.fixture(scope="module")
def fifa_match():
    pages = small_world(leagues=1, today=date(2023, 1, 1)).pages()
    return json.loads(pages[fifa_matches.window_url("17", 2022)])["Results"][0]


@given(
    status=st.sampled_from([0, 1, 3, 4, 7, 8, 9, 10, 11, 12, 13, 99, 55]),
    kind=st.integers(0, 12),
    numbers=st.lists(st.none() | st.integers(0, 3), min_size=4, max_size=4),
)
def test_a_usable_fifa_match_has_a_score_just_when_it_is_over(fifa_match, tmp_path_factory, status, kind, numbers):
    names = ("HomeTeamScore", "AwayTeamScore", "HomeTeamPenaltyScore", "AwayTeamPenaltyScore")
    match = fifa_match | {"MatchStatus": status, "ResultType": kind} | dict(zip(names, numbers, strict=True))
    rows = usable(extracted_page("fifa-matches", tmp_path_factory.mktemp("page"), envelope([match])))
    assert len(rows) == (status != 55) or status in (0, 9)
    assert rows[["home_score", "away_score"]].count().tolist() == [len(rows) * (status in (0, 9))] * 2
    assert not (rows["home_shootout"] == rows["away_shootout"]).any()


@pytest.mark.parametrize("side", [{"Gender": 2}, {"AgeType": 4}, {"TeamType": 0}, {"FootballType": 1}])
def test_only_mens_senior_national_teams_are_usable(fifa_match, tmp_path, side):
    other = fifa_match | {"IdMatch": "other", "Away": fifa_match["Away"] | side}
    rows = extracted_page("fifa-matches", tmp_path, envelope([fifa_match, other]))
    assert rows["problem"].notna().tolist() == [False, True]


def test_a_rescheduled_fifa_match_counts_once(fifa_match, tmp_path):
    postponed = fifa_match | {"MatchStatus": 7, "LocalDate": "2021-12-30T20:00:00Z"}
    rows = extracted_page("fifa-matches", tmp_path, envelope([fifa_match, postponed]))
    assert usable(rows)["status"].tolist() == ["finished"]


def test_a_release_in_both_families_and_a_repeated_team_count_once(tmp_path):
    team = {"TeamName": [{"Description": "Aa"}], "IdCountry": "AAA", "Rank": None, "TotalPoints": 9.5}
    releases = [
        (fifa_ranking.NUMERIC_TABLE, "id1", "2025-11-20", [team, team]),
        (fifa_ranking.NUMERIC_TABLE, "id2", "2025-12-19", [team]),
        (fifa_ranking.FRS_TABLE, "FRS_1", "2025-12-22", [team]),
    ]
    pages = [
        Page.store(tmp_path, table.format(name), envelope(teams), {"release_id": name, "release_date": day})
        for table, name, day, teams in releases
    ]
    assert usable(extracted("fifa-ranking", pages))["release_id"].tolist() == ["id1", "FRS_1"]


def test_openfootball_sets_aside_overdue_fixtures_and_open_slots(tmp_path):
    matches = [
        {"date": "2030-03-01", "team1": "Aa", "team2": "Bb", "score": {}},
        {"date": "2030-03-01", "team1": "Cc", "team2": "Dd", "status": "postponed"},
        {"date": "2030-03-18", "team1": "Bb", "team2": "Cc"},
        {"date": "2030-04-01", "team1": "1. FC Köln", "team2": "Aa"},
        {"date": "2030-04-02", "team1": "W101", "team2": "3A/B/C"},
    ]
    body = json.dumps({"matches": matches}).encode()
    spider = SimpleNamespace(today=date(2030, 3, 20))
    context = openfootball.OpenfootballSpider.annotate(spider, Page.store(tmp_path, "url", body), {})
    a_week_on, gone = SimpleNamespace(today=date(2030, 3, 27)), Page(tmp_path, "url", "not read", "")
    assert openfootball.OpenfootballSpider.annotate(a_week_on, gone, context)["stale_until"] == "2030-03-18"
    rows = extracted_page("openfootball", tmp_path, body, pool="bundesliga", season=2029, **context)
    assert usable(rows)["row_number"].tolist() == [2, 3, 4]
    assert "stale" in the_row(rows, row_number=1)["problem"]


def test_football_data_fixtures_that_have_been_played_or_are_absent(tmp_path):
    header = b"Div,Date,HomeTeam,AwayTeam"
    played = header + b",FTHG,FTAG\nE0,01/09/2030,Cc,Dd,0,0\nE0,03/02/2031,Aa,Bb,1,0"
    results = Page.store(tmp_path, "https://site.test/E0.csv", played, {"pool": "premier-league", "season": 2030})

    def with_fixtures(body):
        fixtures = Page.store(tmp_path, football_data.FIXTURES, body, {"pools": ["premier-league"]})
        return usable(extracted("football-data", [results, fixtures]))[["home_team", "status"]].values.tolist()

    finished = [["Cc", "finished"], ["Aa", "finished"]]
    assert with_fixtures(header + b"\nE0,02/02/2031,Aa,Bb\nE0,04/02/2031,Cc,Dd") == [*finished, ["Cc", "scheduled"]]
    assert with_fixtures(b"\xef\xbb\xbf" + header + b"\r\n,,,\r\n") == finished


def new_layout_row(home, state, goals=("", ""), day=3, when="12.09.2026"):
    return f"""<div class="spiel-row-v2">
      <div class="srv2-heim"><a class="srv2-team-name" title="{home} 09">{home}</a></div>
      <a class="srv2-ergebnis {state}" title="{home} - Gäste | {when} | Bundesliga | {day}. Spieltag">
        <span class="srv2-score-h">{goals[0]}</span><span class="srv2-score-g">{goals[1]}</span>
        <span class="srv2-zeit-time">18:30</span></a>
      <div class="srv2-gast"><a class="srv2-team-name"> Gäste </a></div></div>"""


def match_day(folder, day, *rows):
    context = {"pool": "bundesliga", "season": 2026, "day": day}
    return Page.store(folder, fussballdaten.day_url(*context.values()), "".join(rows).encode(), context)


def test_fussballdaten_new_layout(tmp_path):
    third = match_day(
        tmp_path,
        3,
        new_layout_row("Aa", "has-result", (2, 1)),
        new_layout_row("Bb", "is-upcoming"),
        new_layout_row("Cc", "has-result is-live", (1, 0)),
        new_layout_row("Dd", "has-result", (0, 0), day=2),
    )
    second = match_day(tmp_path, 2, new_layout_row("Dd", "is-upcoming", day=2, when="05.09.2026"))
    rows = extracted("fussballdaten", [third, second])
    assert usable(rows)["status"].tolist() == ["finished", "scheduled", "live", "finished"]
    assert usable(rows)["home_score"].count() == 2
    first = rows.loc[0, ["home_team", "away_team", "home_score", "away_score", "match_date", "round"]]
    assert first.tolist() == ["Aa 09", "Gäste", 2, 1, datetime(2026, 9, 12), "3. Spieltag"]
    assert rows["problem"].value_counts().tolist() == [8, 1], "three matches a day make ten match days"


@pytest.mark.parametrize(
    ("html", "complaint"),
    [
        ("<div class=redesigned>2:1</div>", "neither of the two known layouts"),
        (new_layout_row("Aa", "has-result", (1, 0), when="12.09.2031"), "another season"),
        ("<head><title>Der 9. Spieltag</title></head>" + new_layout_row("Aa", "is-upcoming"), "is match day 9"),
    ],
)
def test_fussballdaten_refuses_other_pages(tmp_path, html, complaint):
    with pytest.raises(ValueError, match=complaint):
        extracted("fussballdaten", [match_day(tmp_path, 3, html)])


def test_every_league_pool_is_declared_and_has_a_source():
    offered = {*football_data.FootballDataSpider.offered_pools, *fussballdaten.LEAGUE_PATHS}
    assert offered == set(LEAGUES)
    assert {league.parent_pool for league in LEAGUES.values()} <= {None, *LEAGUES}
