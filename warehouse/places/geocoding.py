"""The places that bear each name. A geocoder is loaded only for names that its cache lacks."""

from collections.abc import Sequence
from pathlib import Path

from footballrank.warehouse.places.cache import read_answers, write_answers
from footballrank.warehouse.places.place import names_in
from footballrank.warehouse.places.venues import Namesakes, places_called


def from_geonames(cities: Sequence[str], folder: Path, version: str) -> Namesakes:
    """`version` changes with the gazetteer and the code that reads it, so a cached answer equals a fresh one."""
    path = folder / f"geonames-{version}.json"
    answers = read_answers(path)
    if unseen := sorted({name for city in cities for name in names_in(city)} - answers.keys()):
        from footballrank.warehouse.places.geonames import look_up

        index = path.with_suffix(".arrow")
        answers |= look_up(unseen, index)
        write_answers(path, answers)
        for outdated in set(folder.glob("geonames-*")) - {path, index}:
            outdated.unlink()
    return answers


def ask_nominatim(known: Namesakes, cities: Sequence[str], path: Path, mirror: str | None) -> None:
    """Adds to its answers in `path`, first for the cities that have no known place."""
    from footballrank.warehouse.places.nominatim import ask

    unplaced_first = sorted(cities, key=lambda city: bool(places_called(city, known)))
    ask(list(dict.fromkeys(name for city in unplaced_first for name in names_in(city))), path, mirror)


def with_nominatim(known: Namesakes, path: Path) -> Namesakes:
    """Nominatim's places, with those of GeoNames for the names and countries that it has not answered for."""
    merged = dict(known)
    for name, places in read_answers(path).items():
        covered = {place.territory for place in places}
        merged[name] = [*places, *(place for place in known.get(name, ()) if place.territory not in covered)]
    return merged
