from datetime import date

import pytest
from support.reports import STEP, normalised, report

from footballrank.common.errors import FootballRankError
from footballrank.home import Home

ROWS = [
    report("2014-07-08", "Brazil", "Germany", "1-7", city="Recife", country="Brazil", is_neutral=True)
    | {"home_score_90": 1, "away_score_90": 7},
    report("1916-08-15", "Argentina", "Uruguay", "3-1", city="Avellaneda"),
    report("1916-08-15", "Uruguay", "Argentina", "1-2", city="Montevideo"),
    report("2030-01-01", "Chile", "Peru"),
]
SEMI_FINAL = '[[match]]\ndate = 2014-07-08\nhome = "Germany"\naway = "Brazil"\n'


@pytest.fixture
def overridden(tmp_path):
    def run(text, rows=ROWS):
        (tmp_path / "overrides.toml").write_text(text, "utf-8")
        return normalised(tmp_path, internationals=rows)

    return run


def test_values_are_corrected_and_listed_and_ids_stay(overridden):
    core = overridden(SEMI_FINAL + 'score = "8-1"\nnew_date = 2014-07-09\ncity = "Berlin"\nstadium = "Olympic"')
    assert core.results("match_date, home_id, home_score, away_score, away_score_90, city, country")[2] == (
        (date(2014, 7, 9), "brazil", 1, 8, None, "Berlin", None)
    )
    assert core.conflicts == [
        ("city", "overrides", "Berlin", "internationals", "Recife"),
        ("match_date", "overrides", "2014-07-09", "internationals", "2014-07-08"),
        ("score", "overrides", "1-8", "internationals", "1-7"),
        ("stadium", "overrides", "Olympic", "every source", "none"),
    ]
    assert core.column("SELECT field FROM core.overrides") == ["score", "new_date", "stadium", "city"]
    assert core.ids == overridden("").ids


def test_not_neutral_makes_the_first_named_side_the_host(overridden):
    core = overridden(SEMI_FINAL + "neutral = false")
    assert core.results("home_id, home_score, is_neutral, country")[2] == ("germany", 7, False, "Brazil")
    assert core.conflicts == [("is_neutral", "overrides", "false", "internationals", "true")]


def test_a_score_finishes_a_fixture(overridden):
    core = overridden('[[match]]\ndate = 2030-01-01\nhome = "PER"\naway = "Chile"\nscore = "1-1"\nshootout = "5-4"')
    assert core.results("status, home_score, away_shootout, shootout_winner")[-1] == ("finished", 1, 5, "away")


def test_an_entry_outlives_the_same_correction_at_the_source(overridden):
    assert overridden(SEMI_FINAL + "new_date = 2014-07-09", [ROWS[0] | {"match_date": date(2014, 7, 9)}]).count == 1


def test_dropping_one_of_a_double_header(overridden):
    entry = '[[match]]\ndate = 1916-08-15\nhome = "Argentina"\naway = "Uruguay"\ndrop = true\n'
    with pytest.raises(FootballRankError, match=r"fits 2 matches. Add `match_id`") as error:
        overridden(entry)
    core = overridden(f'{entry}match_id = "{str(error.value)[-17:-1]}"')
    assert (core.count, core.reasons) == (3, ["dropped in overrides.toml"])


def test_names_are_changed_or_merged(overridden):
    rows = [report("2020-01-01", "Turkey", "Germny", "1-0"), report("2020-02-01", "Germany", "Peru", "1-0")]
    core = overridden('[names]\nTurkey = "Türkiye"\nGermny = "Germany"', rows)
    assert core.teams == {"germany": "Germany", "peru": "Peru", "turkey": "Türkiye"}
    assert ("team", "overrides", "Türkiye", "internationals", "Turkey") in core.conflicts


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("[[match", r"overrides.toml: .*line 1|end of document"),
        (SEMI_FINAL, r"match\[1\]: it changes nothing"),
        (SEMI_FINAL + 'score = "seven"', r'match\[1\].score: write it like "2-1"'),
        (SEMI_FINAL + 'scor = "7-1"', r"match\[1\].scor: no such key"),
        (SEMI_FINAL + 'shootout = "4-4"', r"match\[1\]: a shoot-out cannot end level"),
        (SEMI_FINAL + 'drop = true\npool = "internatonal"', "pool in overrides.toml: match 1.*Did you mean"),
        (SEMI_FINAL.replace("07-08", "08-07") + "drop = true", r"match 1 \(Germany v Brazil.*is on 2014-07-08"),
        (SEMI_FINAL.replace("Brazil", "Brasil") + "drop = true", "match 1.*Did you mean 'Brazil'"),
        (f"{SEMI_FINAL}drop = true\n" * 2, "match 2 .* the same match as match 1"),
        ('[[match]]\ndate = 2030-01-01\nhome = "Chile"\naway = "Peru"\nshootout = "5-4"', "match 1.*has no result"),
        ('[names]\nBrasil = "B"', r"\[names\]: 'Brasil'. Did you mean 'Brazil'"),
        ('[names]\nBrazil = "Germany"', "played each other"),
    ],
)
def test_a_mistake_names_its_entry(overridden, text, message):
    with pytest.raises(FootballRankError, match=message):
        overridden(text)


def test_both_files_decide_whether_the_step_reruns(tmp_path):
    seen = [STEP.settings(Home(tmp_path))]
    for name, text in (("overrides.toml", SEMI_FINAL), ("footballrank.toml", '[aliases]\nA = "B"')):
        (tmp_path / name).write_text(text)
        assert STEP.settings(Home(tmp_path)) not in seen
        seen.append(STEP.settings(Home(tmp_path)))
