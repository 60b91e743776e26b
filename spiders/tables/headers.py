"""Which column holds what: the usual headings of each field, likeliest first."""

from collections.abc import Mapping
from itertools import filterfalse

from footballrank.common.errors import FootballRankError, unknown
from footballrank.spiders.tables.column import Cells, together
from footballrank.spiders.tables.scores import read_score
from footballrank.spiders.tables.text_table import TextTable, header_key

_SIDES = (
    ("home", "away"),
    ("home", "visitor"),
    ("home", "visiting"),
    ("home", "road"),
    ("hometeam", "awayteam"),
    ("h", "a"),
    ("h", "v"),
    ("team1", "team2"),
    ("teama", "teamb"),
)


def _sided(patterns: str, others: str = "") -> list[tuple[str, str]]:
    """`{}` stands for each way of naming a side. The others are spelled out, as `home/away`."""
    pairs = [(pattern.format(home), pattern.format(away)) for pattern in patterns.split() for home, away in _SIDES]
    return pairs + [(home, away) for home, _, away in (pair.partition("/") for pair in others.split())]


_POINTS = _sided("{}points {}pts points{} pts{} {}runs", "pts/pts#2")
"""The score in other sports. Beside a score such as 2-1, they are points for the table."""
_PAIRED = {
    "{}_team": [
        pair
        for pair in _sided(
            "{}team {}teamname {} {}name {}club {}side team{}",
            "heim/gast heim/auswärts heimmannschaft/gastmannschaft local/visitante domicile/extérieur "
            "team/team#2 ht/at",
        )
        if pair[0] != "h"
    ],
    "{}_score": _sided(
        "{}score {}goals {}goal score{} goals{} scorefulltime{} {}goalsft",
        "fthg/ftag hg/ag hgft/agft score1/score2 scorea/scoreb heimtore/gasttore toreheim/toregast "
        "score/score#2 goals/goals#2",
    )
    + _POINTS,
    "{}_score_90": _sided("{}score90"),
    "{}_first_half": _sided("", "hg1st/ag1st"),
    "{}_second_half": _sided("", "hg2nd/ag2nd"),
    "{}_extra_time": _sided("", "hget/aget"),
    "{}_shootout": _sided("{}shootout {}pens {}scorepenalties scorepenalties{}", "hgp/agp hgp/hgp1 hgp/hgp#2"),
    "{}_code": _sided("{}code"),
    "{}_shots": _sided("{}shots", "hs/as"),
    "{}_shots_on_target": _sided("{}shotsontarget", "hst/ast"),
    "{}_corners": _sided("{}corners", "hc/ac"),
}
_SINGLE = {
    "match_date": "matchdate date gamedate startdate datetime utcdate dateutc kickoff kickoffutc datum fecha data",
    "score": "score ft fulltime finalscore ftscore scoreft fulltimescore result ergebnis resultado",
    "shootout": "shootout scorep",
    "score_after_extra_time": "scoreet",
    "status": "status matchstatus",
    "decided_by": "decidedby finished",
    "has_extra_time": "hasextratime extratime",
    "shootout_winner": "shootoutwinner",
    "source_match_id": "sourcematchid gameid matchid eventid fixtureid",
    "season": "season seasonyear saison",
    "competition": "competition tournament tournamentname competitionname league",
    "division": "div",
    "round": "round stage stagename matchday",
    "group_name": "groupname group",
    "stadium": "stadium stadiumname ground venue",
    "city": "city cityname venuecity",
    "country": "country countryname venuecountry",
    "is_neutral": "isneutral neutral neutralsite neutralvenue neutralground",
    "bookmaker": "bookmaker provider",
    "home_odds": "homeodds oddshome oddsh odds1 homeml homemoneyline",
    "draw_odds": "drawodds oddsdraw oddsd oddsx drawml drawmoneyline",
    "away_odds": "awayodds oddsaway oddsa odds2 awayml awaymoneyline",
    "handicap": "handicap homehandicap spreadhome homespread spread",
    "expected_margin": "expectedmargin",
    "home_handicap_odds": "homehandicapodds",
    "away_handicap_odds": "awayhandicapodds",
    "goal_line": "goalline overunder totalline",
    "over_odds": "overodds",
    "under_odds": "underodds",
}
_DATE_PARTS = ("year", "month", "day")
FIELDS = (*(field.format(side) for field in _PAIRED for side in ("home", "away")), *_SINGLE)
USUAL_KEYS = frozenset(
    [key for pairs in _PAIRED.values() for pair in pairs for key in pair]
    + " ".join([*_SINGLE.values(), *_DATE_PARTS, "line"]).split()
)


def column_of(table: TextTable, heading: str, name: str) -> Cells[str]:
    """A column that the user named."""
    if header_key(heading) not in table.columns:
        raise unknown(f"column of {name}:", heading, table.header)
    return table.columns[header_key(heading)]


def find_fields(table: TextTable, mapping: Mapping[str, str], name: str) -> dict[str, Cells[str]]:
    """Each field's column. `mapping` gives headings for fields; an empty heading leaves the field out."""
    for field in mapping.keys() - set(FIELDS):
        raise unknown("field for --column:", field, FIELDS)
    free = set(table.columns) - set(map(header_key, mapping.values()))
    keys: dict[str, str] = {}
    for pattern, pairs in _PAIRED.items():
        fields = pattern.format("home"), pattern.format("away")
        if pattern == "{}_score" and mapping.get("score"):
            continue
        if pattern == "{}_score" and _has_score_in_one_cell(table):
            pairs = [pair for pair in pairs if pair not in _POINTS]
        present = list(filterfalse(free.isdisjoint, pairs))
        whole = [pair for pair in present if free.issuperset(pair)]
        # A lone `Score` or `HT` is not half of a pair.
        halves = [pair for pair in present if "#" not in pair[1] and pair[0] != "ht"]
        for pair in whole[:1] or halves:
            for field, key in zip(fields, pair, strict=True):
                if key in free and field not in keys:
                    keys[field] = key
    free -= set(keys.values())
    for field, usual in _SINGLE.items():
        if found := next((key for key in usual.split() if key in free), None):
            keys[field] = found
    # The layout of the Sunshine Forecast's spreads. Elsewhere `Line` could be anything.
    if "line" in free and keys.get("away_score") == "visitorscore":
        keys.setdefault("expected_margin", "line")
    columns = {field: table.columns[key] for field, key in keys.items()}
    if "match_date" not in columns and free.issuperset(_DATE_PARTS):
        columns["match_date"] = together(*(table.columns[part] for part in _DATE_PARTS)).map("-".join)
    return {field: column for field, column in columns.items() if field not in mapping} | {
        field: column_of(table, heading, name) for field, heading in mapping.items() if heading
    }


def _has_score_in_one_cell(table: TextTable) -> bool:
    cells = table.column(table.first_of(_SINGLE["score"].split())).values
    return any(read_score(cell).home_score is not None for cell in cells)


def missing_field(field: str, table: TextTable, name: str) -> FootballRankError:
    headings = ", ".join(repr(heading[:30]) for heading in table.header[:12]) + (", ..." * (len(table.header) > 12))
    return FootballRankError(
        f"{name} has no column for {field}; its headings are {headings}. Name it with --column {field}=HEADING."
    )
