"""The runner, against a simulated world. Each crawl is a process, so one crawl gives each source another fault."""

import json
import pickle
import socket
import time
from dataclasses import replace
from datetime import UTC, date, datetime, timedelta
from email.utils import format_datetime

import pytest
from support.crawling import DEFAULT_SOURCES, crawl_jobs, crawl_sources, extracted, small_world, usable

from footballrank.common.errors import FootballRankError
from footballrank.demo.fifa_pages import envelope
from footballrank.demo.server import Answer, serve
from footballrank.spiders import fifa_matches, fifa_ranking, internationals, leagues, openfootball
from footballrank.spiders.crawl import Job, crawl
from footballrank.spiders.tables.results import to_frame

YEAR = date.today().year
OPEN_WINDOW = fifa_matches.window_url("520", YEAR)
OLD_SEASON = f"{leagues.SITE}/bundesliga/season-{(YEAR - 5) % 100:02}{(YEAR - 4) % 100:02}.csv"
OLD_FIXTURES = openfootball.league_url("la-liga", YEAR - 5)
ALWAYS_ASKED = {
    "internationals": internationals.RESULTS,
    "fifa-matches": OPEN_WINDOW,
    "fifa-ranking": fifa_ranking.NUMERIC_LIST,
    "leagues": OLD_SEASON,
    "openfootball": OLD_FIXTURES,
}
ERROR_PAGE = b"<html><title>Access denied</title></html>"


@pytest.fixture(scope="module")
def world():
    return small_world()


@pytest.fixture(scope="module")
def pages(world):
    return world.pages()


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("pages")


@pytest.fixture(scope="module")
def first(pages, folder):
    """A good crawl, dated back so that a page fetched anew would show."""
    with serve(pages) as mirror:
        outcomes = crawl_sources(mirror, folder)
    return {
        source: replace(
            outcome, pages=[replace(page, fetched_at="2020-01-01T00:00:00+00:00") for page in outcome.pages]
        )
        for source, outcome in outcomes.items()
    }


@pytest.fixture
def crawl_again(pages, folder, first):
    def run(changes, sources=DEFAULT_SOURCES, **options):
        with serve(pages | changes) as mirror:
            return crawl_sources(mirror, folder, sources, after=first, **options)

    return run


def assert_failed(outcomes, first, expected):
    for source, words in expected.items():
        error = outcomes[source].error
        assert words in error and "\n" not in error
        assert outcomes[source].pages == first[source].pages
        assert not outcomes[source].is_unreachable


def test_every_source_reports_the_simulated_matches(world, first):
    assert [outcome.error for outcome in first.values()] == [None] * 5
    rows = {source: usable(extracted(source, outcome.pages)) for source, outcome in first.items()}
    nations = world.pools["international"].matches
    for column in ("home_team", "away_team", "home_score", "away_score", "is_neutral", "competition"):
        assert rows["internationals"][column].tolist() == nations[column].tolist()
    assert rows["internationals"]["shootout_winner"].count() == nations["home_shootout"].count() > 0
    world_cups = nations[nations["competition"] == "FIFA World Cup"]
    assert rows["fifa-matches"]["match_date"].tolist() == world_cups["match_date"].tolist()
    assert rows["fifa-ranking"]["points"].sum() == pytest.approx(world.releases["points"].sum())
    league = world.pools["serie-a"].matches
    assert rows["leagues"].query("pool == 'serie-a'")["home_shots"].sum() == league["home_shots"].sum()
    assert len(rows["openfootball"].query("pool == 'serie-a'")) == len(league)
    assert all(page.url.startswith("https://") for outcome in first.values() for page in outcome.pages)


def test_the_rows_handed_over_are_those_of_the_archived_pages(crawl_again, first, pages):
    outcomes = crawl_again({OLD_SEASON: pages[OLD_SEASON].replace(b",1,", b",7,", 1)})
    assert [source for source, outcome in outcomes.items() if outcome.pickled_rows] == ["leagues"]
    for source, outcome in [*first.items(), ("leagues", outcomes["leagues"])]:
        unparsed = [replace(page) for page in outcome.pages]
        assert to_frame(pickle.loads(outcome.pickled_rows)).equals(extracted(source, unparsed))


def test_with_nothing_new_the_pages_are_unchanged_and_settled_ones_are_not_asked_for(crawl_again, first):
    settled = [fifa_ranking.NUMERIC_TABLE.format("id1"), fifa_matches.window_url("17", 2018)]
    outcomes = crawl_again(dict.fromkeys(settled, Answer(500)))
    for source, outcome in outcomes.items():
        assert (outcome.error, outcome.pages) == (None, first[source].pages)
    assert outcomes["internationals"].downloaded_bytes < 1000 < first["internationals"].downloaded_bytes


def test_corrections_expired_pages_and_damaged_copies_are_fetched(pages, folder, first):
    corrected = pages[OLD_SEASON].replace(b",1,", b",7,", 1)
    release = fifa_ranking.NUMERIC_TABLE.format("id1")
    renamed = pages[release].replace(b"Velandria", b"New Velandria")
    expired = [replace(page, validators={"Mirror-Expires": "2020-01-01"}) for page in first["fifa-ranking"].pages]
    damaged = first["internationals"].pages[0]
    damaged.path.write_bytes(b"damaged")
    with serve(pages | {OLD_SEASON: corrected, release: renamed}) as mirror:
        outcomes = crawl_jobs(
            mirror,
            folder,
            Job("leagues", first["leagues"].pages),
            Job("fifa-ranking", expired),
            Job("internationals", first["internationals"].pages),
            Job("openfootball", first["openfootball"].pages, pools=["la-liga"], first_season=YEAR - 3),
        )
    assert [page.read() for page in outcomes["leagues"].pages if page not in first["leagues"].pages] == [corrected]
    assert renamed in [page.read() for page in outcomes["fifa-ranking"].pages]
    assert damaged.is_intact()
    narrowed = extracted("openfootball", outcomes["openfootball"].pages)
    assert (set(narrowed["pool"]), narrowed["season"].min()) == ({"la-liga"}, YEAR - 3)


def test_an_error_page_with_status_200_is_refused_by_name(crawl_again, first):
    outcomes = crawl_again(dict.fromkeys(ALWAYS_ASKED.values(), ERROR_PAGE))
    assert_failed(outcomes, first, {source: f"{url} is not the expected" for source, url in ALWAYS_ASKED.items()})


def test_refusals_and_broken_transfers_keep_the_last_good_pages(crawl_again, first, pages):
    outcomes = crawl_again(
        {
            internationals.RESULTS: Answer(body=pages[internationals.RESULTS], is_cut=True),
            OPEN_WINDOW: Answer(403),
            fifa_ranking.NUMERIC_LIST: Answer(429, headers={"Retry-After": "3600"}),
            OLD_SEASON: Answer(404),
            OLD_FIXTURES: Answer(500),
        }
    )
    expected = ("cut off", "HTTP 403", "60 minutes", "HTTP 404", "HTTP 500")
    assert_failed(outcomes, first, dict(zip(ALWAYS_ASKED, expected, strict=True)))


def test_empty_answers_are_not_taken_for_no_matches(crawl_again, first, pages):
    outcomes = crawl_again(
        {
            internationals.SHOOTOUTS: b"date,home_team\n",
            fifa_ranking.FRS_LIST: envelope([]),
            OLD_SEASON: pages[OLD_SEASON].splitlines()[0],
            OLD_FIXTURES: b'{"matches": []}',
        }
    )
    expected = ("not a table of shoot-outs", "is empty", "no usable rows", "no matches")
    sources = ("internationals", "fifa-ranking", "leagues", "openfootball")
    assert_failed(outcomes, first, dict(zip(sources, expected, strict=True)))


def test_fifas_null_is_a_named_gap_unless_results_would_be_lost(pages, folder):
    world_cup = next(page for page in pages if "idCompetition=17&" in page and b"IdMatch" in pages[page])

    def after(changes, earlier=None):
        with serve(pages | changes) as mirror:
            return crawl_sources(mirror, folder, ["fifa-matches"], earlier, first_season=2022)

    friendlies = fifa_matches.window_url("cesdwwnxbc5fmajgroc0hqzy2", YEAR)
    gap = after({OPEN_WINDOW: b"null", friendlies: pages[world_cup]})
    assert gap["fifa-matches"].error is None
    assert f"lacks World Cup qualifiers {YEAR}." in gap["fifa-matches"].warning
    assert "to 0 results" in after({friendlies: b"null"}, gap)["fifa-matches"].error
    assert "`null`" in after({world_cup: b"null"})["fifa-matches"].error


def test_a_source_that_shrinks_is_refused_until_the_user_accepts_it(crawl_again, first, pages):
    results = pages[internationals.RESULTS].splitlines(keepends=True)
    changes = {
        internationals.RESULTS: b"".join(results[:101]),
        fifa_ranking.FRS_LIST: envelope(json.loads(pages[fifa_ranking.FRS_LIST])["Results"][:-1]),
        OLD_FIXTURES: Answer(404),
        OLD_SEASON: b"".join(pages[OLD_SEASON].splitlines(keepends=True)[:-1]),
    }
    outcomes = crawl_again(changes)
    expected = {"internationals": "to 100 results", "fifa-ranking": "from 16 to 0", "openfootball": "from 12 to 0"}
    assert_failed(outcomes, first, expected)
    assert outcomes["leagues"].error is None, "one deleted row is a correction"
    accepted = crawl_again(changes, list(expected), accept_shrinking=True)
    assert [outcome.error for outcome in accepted.values()] == [None] * 3
    assert OLD_FIXTURES not in [page.url for page in accepted["openfootball"].pages]


def test_retry_after_is_waited_out_in_both_spellings(crawl_again, pages):
    times = {}

    def busy_once(url, wait):
        def answer(headers):
            times.setdefault(url, []).append(time.monotonic())
            return pages[url] if len(times[url]) > 1 else Answer(429, headers={"Retry-After": wait()})

        return answer

    def as_date():
        return format_datetime(datetime.now(UTC) + timedelta(seconds=2), usegmt=True)

    waits = {internationals.RESULTS: lambda: "1", internationals.SHOOTOUTS: as_date}
    outcomes = crawl_again({url: busy_once(url, wait) for url, wait in waits.items()}, ["internationals"])
    assert outcomes["internationals"].error is None
    assert [second - refused >= 0.99 for refused, second in times.values()] == [True, True]


def test_robots_size_limit_and_redirects(crawl_again, first, pages):
    moved = OLD_SEASON.replace("season-", "moved-")
    outcomes = crawl_again(
        {
            "https://raw.githubusercontent.com/robots.txt": b"User-agent: FootballRank\nDisallow: /martj42/\n",
            "https://api.fifa.com/robots.txt": Answer(503),
            OPEN_WINDOW: Answer(headers={"Content-Length": str(2**30)}),
            OLD_SEASON: Answer(302, headers={"Location": moved.removeprefix("https:/")}),
            moved: pages[OLD_SEASON],
            OLD_FIXTURES: Answer(302, headers={"Location": "/elsewhere.test/file.json"}),
            "https://elsewhere.test/file.json": pages[OLD_FIXTURES],
        }
    )
    expected = {"internationals": "robots.txt forbids", "fifa-matches": "64 MB", "openfootball": "another site"}
    assert_failed(outcomes, first, expected)
    assert outcomes["fifa-ranking"].error is None, "FIFA's robots.txt always answers 503"
    assert (outcomes["leagues"].error, outcomes["leagues"].pages) == (None, first["leagues"].pages)


def test_fifa_lists_are_paged_with_hash_and_token_even_if_the_hash_repeats(pages, folder):
    url = next(page for page in pages if "idCompetition=17&" in page and b"IdMatch" in pages[page])
    matches = json.loads(pages[url])["Results"]
    parts = {"one": envelope(matches[5:9], "two", "7"), "two": envelope(matches[9:])}
    paged = {
        url: envelope(matches[:5], "one", "7"),
        f"{url}&continuationhash=7": lambda headers: parts[headers["x-mdp-continuation-token"]],
    }
    with serve(pages | paged) as mirror:
        outcome = crawl_sources(mirror, folder, ["fifa-matches"], first_season=2022)["fifa-matches"]
        rows = extracted("fifa-matches", [page for page in outcome.pages if page.url.startswith(url)])
        assert rows["source_match_id"].tolist() == [match["IdMatch"] for match in matches]
        parts["one"] = paged[url]
        assert "repeats" in crawl_sources(mirror, folder, ["fifa-matches"], first_season=2022)["fifa-matches"].error


def test_wrong_settings_are_named(pages, folder):
    with serve(pages | {"https://football-data.co.uk/robots.txt": Answer(503)}) as mirror:
        outcomes = crawl_jobs(
            mirror,
            folder,
            Job("leagues", [], pools=["bundeslig"]),
            Job("fussballdaten", [], pools=["mls"]),
            Job("openfootball", [], first_season=YEAR + 5),
            Job("internationals", [], first_season=2000),
            Job("football-data", []),
        )
    assert "Did you mean 'bundesliga'" in outcomes["leagues"].error
    assert "Unknown pool 'mls'" in outcomes["fussballdaten"].error
    assert "Nothing was found" in outcomes["openfootball"].error
    assert "Remove first_season" in outcomes["internationals"].error
    assert "robots.txt has a server error" in outcomes["football-data"].error


def test_an_unreachable_mirror_is_tried_once_a_source(folder):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        mirror = f"http://127.0.0.1:{closed.getsockname()[1]}"
        outcomes = crawl_sources(mirror, folder)
    for outcome in outcomes.values():
        assert (outcome.is_unreachable, outcome.requests) == (True, 1)
        assert f"Cannot reach {mirror}" in outcome.error


@pytest.mark.parametrize(
    "mirror", ["", "127.0.0.1:1", "file:///pages", "http://127.0.0.1:port", "http://127.0.0.1:1?a"]
)
def test_a_malformed_mirror_is_refused(mirror, folder):
    with pytest.raises(FootballRankError, match="not a web address"):
        crawl([], folder, mirror, print)
