"""A geocoded city, and the spellings under which one is looked up."""

import re
import unicodedata
from typing import NamedTuple

# Latin letters that Unicode does not decompose into a plain letter and an accent.
_PLAIN_LETTERS = {"ø": "o", "ł": "l", "đ": "d", "ð": "d", "þ": "th", "æ": "ae", "œ": "oe", "ı": "i", "ħ": "h", "ə": "a"}
_UNDECOMPOSED = re.compile(f"[{''.join(_PLAIN_LETTERS)}]")
_IGNORED = re.compile(r"[^\w\n]")
# The same as `\bst\b`, but `re` searches far faster for a pattern that starts with letters.
_SAINT = re.compile(r"st\b(?<!\wst)")
_GENERIC_WORDS = re.compile(r"^(?:east|west) | (?:bay area|city|town|island)$", re.IGNORECASE)


class Place(NamedTuple):
    name: str
    territory: str
    """Where it lies today: an ISO 3166 country code, with a suffix where teams divide the country, as in `GB-SCT`."""
    latitude: float
    longitude: float
    population: int
    is_main_name: bool
    """False if the name looked up is only a former, foreign or informal name of the place."""
    geocoder: str


def fold(name: str) -> str:
    """What spellings of a name share, whatever their case, accents, spacing and punctuation. Lines stay lines."""
    letters = _UNDECOMPOSED.sub(lambda found: _PLAIN_LETTERS[found[0]], unicodedata.normalize("NFKD", name).casefold())
    return _IGNORED.sub("", _SAINT.sub("saint", letters)).replace("ʻ", "").replace("ʼ", "")


def names_in(city: str) -> list[str]:
    """The names to try, most exact first: `Boston (Foxborough)` whole, then `Foxborough`, then `Boston`."""
    outside, _, bracketed = city.partition("(")
    parts = [" ".join(part.split()) for part in (city, bracketed.rstrip(") "), *re.split("[,/]", outside))]
    names = dict.fromkeys([*parts, *(_GENERIC_WORDS.sub("", part) for part in parts)])
    return [name for name in names if fold(name)]
