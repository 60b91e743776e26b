"""Asking OpenStreetMap's Nominatim, within its usage policy: one slow client that names itself and never asks twice."""

import logging
from collections.abc import Sequence
from pathlib import Path
from time import sleep

from geopy import Location
from geopy.exc import GeopyError
from geopy.extra.rate_limiter import RateLimiter
from geopy.geocoders import Nominatim

from footballrank.warehouse.places.cache import read_answers, write_answers
from footballrank.warehouse.places.place import Place, fold
from footballrank.warehouse.places.territories import subdivisions

HOST = "nominatim.openstreetmap.org"
# The policy allows a script that runs regularly four requests a minute.
PAUSE_SECONDS = 15.0
# Asking for every city at that pace would hold up one refresh for nine hours.
REQUESTS_PER_REFRESH = 12
_MOST_RESULTS = 40

_log = logging.getLogger(__name__)


def ask(names: Sequence[str], path: Path, mirror: str | None) -> None:
    """Ask for the first few names that `path` lacks, and store each answer as it comes. An error ends the asking."""
    answers = read_answers(path)
    unseen = [name for name in names if name not in answers]
    if not unseen:
        return
    _log.info("Asking Nominatim for %d of %d unseen cities", min(len(unseen), REQUESTS_PER_REFRESH), len(unseen))
    scheme, _, domain = (f"{mirror.rstrip('/')}/{HOST}" if mirror else f"https://{HOST}").partition("://")
    pause = 0.0 if mirror else PAUSE_SECONDS
    client = Nominatim(
        user_agent="FootballRank (open-source football rankings)", scheme=scheme, domain=domain, timeout=20
    )
    search = RateLimiter(
        client.geocode, min_delay_seconds=pause, max_retries=0, error_wait_seconds=pause, swallow_exceptions=False
    )
    # The limiter cannot know when the refresh before this one last asked.
    sleep(pause)
    for name in unseen[:REQUESTS_PER_REFRESH]:
        try:
            found = search(
                name,
                exactly_one=False,
                limit=_MOST_RESULTS,
                featuretype="settlement",
                language="en",
                addressdetails=True,
                extratags=True,
            )
        except GeopyError as error:
            _log.warning(
                "Nominatim failed on %r (%s). GeoNames serves the cities that it has not answered for.",
                name,
                type(error).__name__,
            )
            return
        answers[name] = [_place(name, place) for place in found or () if "country_code" in place.raw.get("address", {})]
        write_answers(path, answers)


def _place(query: str, location: Location) -> Place:
    address, codes = location.raw["address"], subdivisions("nominatim")
    country = address["country_code"].upper()
    # Scotland, Hong Kong and Martinique show only in the subdivision codes.
    parts = [codes[code] for key, code in address.items() if key.startswith("ISO3166-2") and code in codes]
    name = location.address.partition(",")[0]
    population = (location.raw.get("extratags") or {}).get("population", "")
    return Place(
        name,
        parts[0] if parts else codes.get(country, country),
        location.latitude,
        location.longitude,
        int(population) if population.isdecimal() else 0,
        fold(name) == fold(query),
        "nominatim",
    )
