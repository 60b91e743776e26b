import json
import shutil
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from itertools import pairwise
from urllib.parse import parse_qs, urlsplit

import pytest
from geopy.extra.rate_limiter import RateLimiter
from geopy.geocoders import Nominatim
from geopy.geocoders.base import Geocoder
from hypothesis import given
from hypothesis import strategies as st
from support.places import hosts, place_results, result

from footballrank.common.errors import FootballRankError
from footballrank.home import Home
from footballrank.pipelines.steps.hosts import STEPS
from footballrank.warehouse.places import geonames, nominatim
from footballrank.warehouse.places.place import fold, names_in

MATCHES = [
    result("England", "Scotland", "Glasgow"),
    result("Peru", "Hong Kong", "So Kon Po"),
    result("Peru", "Chile", "Lima", "Peru"),
]


@pytest.mark.parametrize(
    ("one", "other"),
    [("Łódź", "lodz"), ("St. John's", "Saint Johns"), ("Nukuʻalofa", "Nuku'alofa"), ("İzmir", "Izmir")],
)
def test_spellings_fold_together(one, other):
    assert fold(one) == fold(other)


@given(st.text())
def test_any_text_gives_distinct_one_line_names(city):
    names = names_in(city)
    assert len(names) == len(set(names))
    assert all(fold(name) and "\n" not in name for name in names)


def test_geonames_is_a_geopy_geocoder(cold):
    geocoder = geonames.GeoNamesOffline(*cold[0].path.glob("geocodes/*.arrow"))
    geocoder.prepare(["Bombay", "Perth", "Qwxz"])
    assert isinstance(geocoder, Geocoder)
    assert tuple(geocoder.geocode("Bombay").point)[:2] == pytest.approx((19.07, 72.88), abs=0.1)
    assert {"Perth, AU", "Perth, GB"} < {place.address for place in geocoder.geocode("perth", exactly_one=False)}
    assert geocoder.geocode("Qwxz") is None


@pytest.fixture(scope="module")
def cold(tmp_path_factory):
    home = Home(tmp_path_factory.mktemp("cold"))
    return home, hosts(place_results(home, MATCHES))


def test_only_unseen_cities_are_looked_up_and_the_result_is_the_cold_one(cold, tmp_path, monkeypatch):
    asked = []
    look_up = geonames.look_up
    monkeypatch.setattr(geonames, "look_up", lambda names, index: asked.append(names) or look_up(names, index))
    monkeypatch.setattr(geonames, "_read_gazetteer", None)
    shutil.copytree(cold[0].path / "geocodes", tmp_path / "geocodes", ignore=shutil.ignore_patterns("*.json"))
    place_results(Home(tmp_path), MATCHES[:2])
    assert hosts(place_results(Home(tmp_path), MATCHES)) == hosts(place_results(Home(tmp_path), MATCHES)) == cold[1]
    assert asked == [["Glasgow", "So Kon Po"], ["Lima"]]


def _answer(name, latitude, longitude, **address):
    return {"display_name": f"{name}, Somewhere", "lat": latitude, "lon": longitude, "address": address}


ANSWERS = {
    "Glasgow": [
        _answer("Glasgow", "37.0", "-85.9", country_code="us") | {"extratags": None},
        _answer("Glasgow", "55.5", "-4.5", country_code="gb", **{"ISO3166-2-lvl4": "GB-SCT"})
        | {"extratags": {"population": "600000"}},
    ],
    "So Kon Po": [_answer("So Kon Po", "22.27", "114.19", country_code="cn", **{"ISO3166-2-lvl3": "CN-HK"})],
}


@pytest.fixture
def server():
    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            url = urlsplit(self.path)
            [name] = parse_qs(url.query)["q"]
            server.requests.append((name, url.path, self.headers["User-Agent"]))
            self.send_response(429 if name == server.refuses else 200)
            self.end_headers()
            self.wfile.write(json.dumps(ANSWERS.get(name, [])).encode())

        def log_message(self, *arguments):
            pass

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.requests, server.refuses = [], None
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture
def home(cold, tmp_path, server):
    shutil.copytree(cold[0].path / "geocodes", tmp_path / "geocodes")
    settings = f'geocoder = "nominatim"\nmirror = "http://127.0.0.1:{server.server_port}"'
    (tmp_path / "footballrank.toml").write_text(settings)
    return Home(tmp_path)


def test_nominatim_is_asked_once_a_name_and_geonames_fills_its_gaps(home, server):
    rows = hosts(place_results(home, MATCHES))
    assert [(row["host_id"], row["territory"], row["geocoder"]) for row in rows] == [
        ("Scotland", "GB-SCT", "nominatim"),
        ("Hong Kong", "HK", "nominatim"),
        ("Peru", "PE", "geonames"),
    ]
    assert (rows[0]["latitude"], rows[0]["longitude"]) == (55.5, -4.5)
    assert (
        hosts(place_results(home, MATCHES)) == hosts(place_results(Home(home.path, is_offline=True), MATCHES)) == rows
    )
    assert [name for name, _, _ in server.requests] == ["So Kon Po", "Glasgow", "Lima"]
    assert {(path, agent.split()[0]) for _, path, agent in server.requests} == {
        ("/nominatim.openstreetmap.org/search", "FootballRank")
    }


def test_offline_asks_nothing_and_the_next_online_refresh_does(cold, home, server):
    offline = Home(home.path, is_offline=True)
    assert hosts(place_results(offline, MATCHES)) == cold[1]
    assert server.requests == []
    assert STEPS[0].settings(offline) != STEPS[0].settings(home)


def test_refreshes_work_through_a_backlog_and_then_settle(home, server, monkeypatch):
    monkeypatch.setattr(nominatim, "REQUESTS_PER_REFRESH", 2)
    progress = []
    for _ in range(3):
        before = STEPS[0].settings(home)
        place_results(home, MATCHES)
        progress.append((len(server.requests), STEPS[0].settings(home) != before))
    assert progress == [(2, True), (3, True), (3, False)]


def test_a_refusal_ends_the_asking_with_a_warning_and_is_not_cached(home, server, caplog):
    server.refuses = "Glasgow"
    assert [row["geocoder"] for row in hosts(place_results(home, MATCHES))] == ["geonames", "nominatim", "geonames"]
    assert "Nominatim failed on 'Glasgow' (GeocoderRateLimited)" in caplog.text
    server.refuses = None
    place_results(home, MATCHES)
    assert [name for name, _, _ in server.requests] == ["So Kon Po", "Glasgow", "Glasgow", "Lima"]


def test_the_public_server_gets_four_requests_a_minute_across_refreshes(tmp_path, monkeypatch):
    pauses, asked_at = [], []
    monkeypatch.setattr(Nominatim, "geocode", lambda *arguments, **options: asked_at.append(sum(pauses)))
    monkeypatch.setattr(RateLimiter, "_clock", lambda self: sum(pauses))
    monkeypatch.setattr(RateLimiter, "_sleep", lambda self, seconds: pauses.append(seconds))
    monkeypatch.setattr(nominatim, "sleep", pauses.append)
    nominatim.ask(["A", "B"], tmp_path / "answers.json", None)
    nominatim.ask(["A", "B", "C"], tmp_path / "answers.json", None)
    assert [later - earlier for earlier, later in pairwise(asked_at)] == [15, 15]


def test_a_damaged_cache_is_named(home):
    (home.path / "geocodes/nominatim.json").write_text('{"Lima": [')
    with pytest.raises(FootballRankError, match=r"nominatim\.json is damaged"):
        place_results(home, MATCHES)


def test_a_damaged_index_is_named(tmp_path):
    (tmp_path / "index.arrow").write_text("torn")
    with pytest.raises(FootballRankError, match=r"index\.arrow is damaged"):
        geonames.GeoNamesOffline(tmp_path / "index.arrow")
