import csv
import gzip
import io
import json
from datetime import date

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from openpyxl import Workbook

from footballrank.common.errors import FootballRankError
from footballrank.spiders.tables import formats, text_table
from footballrank.spiders.tables.column import Cells, together
from footballrank.spiders.tables.results import ReadOptions, read_reports, to_frame

HEADER = "date,home_team,away_team,home_score,away_score"
CLEAN = f"{HEADER}\n2024-03-02,Köln,Nîmes,2,1\n2024-03-16,Nîmes,Málaga,0,0\n"
EXPECTED = [["2024-03-02", "Köln", "Nîmes", 2, 1], ["2024-03-16", "Nîmes", "Málaga", 0, 0]]
FRAME = pd.read_csv(io.StringIO(CLEAN), parse_dates=["date"])


def read(content, **options):
    return to_frame(
        read_reports(content.encode() if isinstance(content, str) else content, "file", ReadOptions(**options))
    )


def results(frame):
    shown = frame.assign(match_date=frame["match_date"].dt.strftime("%Y-%m-%d"))
    return shown[["match_date", "home_team", "away_team", "home_score", "away_score"]].to_numpy().tolist()


def workbook(**sheets):
    book = Workbook()
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(buffer := io.BytesIO())
    return buffer.getvalue()


def dated(first, second):
    return CLEAN.replace("2024-03-02", first).replace("2024-03-16", second)


ROWS = [list(FRAME), *FRAME.to_numpy().tolist()]
SAME = {
    "semicolons": CLEAN.replace(",", ";"),
    "tabs": CLEAN.replace(",", "\t"),
    "title and blank rows": "Results, spring\n\n" + CLEAN.replace("\n", "\r\n,,,,\r\n"),
    "repeated header": CLEAN + HEADER,
    "letter case": CLEAN.replace(HEADER, "DATE,Home Team,Away Team,Home Score,AWAY SCORE"),
    "windows": CLEAN.encode("cp1252"),
    "utf-16": CLEAN.encode("utf-16"),
    "mark": CLEAN.encode("utf-8-sig"),
    "decomposed": CLEAN.replace("ö", "o\u0308"),
    "gzip": gzip.compress(CLEAN.encode()),
    "floats": CLEAN.replace("2,1", "2.0,1E+00"),
    "day first": dated("02/03/24", "16/03/24"),
    "month first": dated("3/2/2024 7:30 PM", "3/16/2024 1:00 PM"),
    "month names": dated("Sat 2nd March 2024", '"Mar 16, 2024"'),
    "compact": dated("20240302", "16-Mar-24"),
    "serial": dated("45353", "45367"),
    "date in parts": CLEAN.replace("date", "year,month,day").replace("-", ","),
    "one cell": "Date,Home,Score,Away\n2024-03-02,Köln,2–1,Nîmes\n2024-03-16,Nîmes,0:0,Málaga",
    "two scores": "Date,Home,Score,Away,Score\n2024-03-02,Köln,2,Nîmes,1\n2024-03-16,Nîmes,0,Málaga,0",
    "parquet": FRAME.to_parquet(),
    "excel": workbook(notes=[["About"]], games=[["Title"], [], *ROWS]),
    "json lines": FRAME.to_json(orient="records", lines=True, date_format="iso"),
    "json columns": FRAME.to_json(date_format="iso"),
    "json epoch": FRAME.assign(date=[1709337600000, 1710547200000]).to_json(orient="split"),
    "json nested": json.dumps(
        {"matches": [{"date": d, "team1": h, "team2": {"name": a}, "score": {"ft": s}} for d, h, a, *s in EXPECTED]}
    ),
}


@pytest.mark.parametrize("content", SAME.values(), ids=SAME)
def test_any_spelling_gives_the_clean_result(content):
    frame = read(content)
    assert results(frame) == EXPECTED
    assert frame["problem"].isna().all()


@pytest.mark.parametrize("encoding", ["cp850", "mac_roman", "latin-1", "utf-8-sig", "utf-16-be", "utf-32"])
@pytest.mark.filterwarnings("error")
def test_any_encoding_can_be_named(encoding):
    assert results(read(CLEAN.encode(encoding), encoding=encoding)) == EXPECTED


def test_half_a_surrogate_pair_is_replaced():
    assert read('[{"date": "2024-03-02", "home": "A\\ud800", "away": "B"}]')["home_team"].tolist() == ["A\ufffd"]


CELLS = st.sampled_from(["", "", " ", "a", "b", "c", "é", '""', '"x,y"', '"x""y"', ' "x"', '"x\ny"', 'x"y', '"x"y'])


@given(st.lists(st.lists(CELLS, min_size=3, max_size=3) | st.lists(CELLS), max_size=5), st.sampled_from(["\n", "\r\n"]))
def test_a_table_is_split_as_the_csv_module_splits_it(rows, newline):
    content = newline.join(["Title", "a,b,c", *map(",".join, rows)])
    table = text_table.open_table(content.encode(), "file", {"a", "b"})
    reader = csv.reader(io.StringIO(content, newline=""), skipinitialspace=True, strict=True)
    expected, line = [], 1
    try:
        for cells in reader:
            if line > 2 and cells != ["a", "b", "c"] and "".join(cells).strip():
                expected.append((line, *(cell.strip() for cell in [*cells, ""][:2])))
            line = reader.line_num + 1
    except csv.Error:
        with pytest.raises(FootballRankError, match=f"line {line}: "):
            table.read({"a", "b"})
    else:
        split = table.read({"a", "b"})
        assert list(zip(split.lines, *(split.column(key).map(str.strip) for key in "ab"), strict=True)) == expected


@pytest.mark.parametrize("ragged", ["", ",,"])
def test_a_file_of_many_blocks_keeps_its_lines(ragged):
    rows = [f"2024-03-02,Home {row % 997},Away,{row % 7},0,{'.' * 200}" for row in range(12_000)]
    rows[9_000] = ragged
    frame = read("\r\n".join([f"{HEADER},note", *rows]))
    kept = [row for row in range(12_000) if row != 9_000]
    assert frame["row_number"].tolist() == [row + 2 for row in kept]
    assert frame["home_team"].tolist() == [f"Home {row % 997}" for row in kept]


@given(st.lists(st.tuples(*[st.integers(0, 3)] * 5), max_size=8), st.sampled_from([4, 50_000]))
def test_columns_go_together_however_many_values_they_have(rows, values):
    columns = [Cells(range(values), np.array([row[place] for row in rows], np.int32)) for place in range(5)]
    assert list(together(*columns)) == rows


def test_row_numbers_are_lines_of_the_file():
    content = f'Title\n\n{HEADER},city\n2024-03-02,A,B,1,0,"two\nlines"\n\n2024-03-03,B,A,1,0,'
    assert read(content)["row_number"].tolist() == [4, 7]
    assert read(SAME["excel"])["row_number"].tolist() == [4, 5]


@pytest.mark.parametrize(
    ("written", "status", "goals", "kicks", "extra_time"),
    [
        ("2-1 aet", "finished", (2, 1), None, True),
        ("2:1 n.V.", "finished", (2, 1), None, True),
        ("31-28 (2OT)", "finished", (31, 28), None, True),
        ("2-1 (1-0)", "finished", (2, 1), None, None),
        ("1-1 (4-3 pens)", "finished", (1, 1), (4, 3), None),
        ("1-1 a.e.t. (3-4 p)", "finished", (1, 1), (3, 4), True),
        ("1-1 (4-3)", "finished", (1, 1), (4, 3), None),
        ("(4) 1–1 (3)", "finished", (1, 1), (4, 3), None),
        ("1 (4) - 1 (3)", "finished", (1, 1), (4, 3), None),
        ("4-3 pen. 1-1 a.e.t.", "finished", (1, 1), (4, 3), True),
        ("5:4 i.E. (1:1, 0:0)", "finished", (1, 1), None, None),
        ("0-1 (4-2 pens)", "finished", (0, 1), (4, 2), None),
        ("3-0 awarded", "awarded", (3, 0), None, None),
        ("P-P", "postponed", None, None, None),
        ("v", "scheduled", None, None, None),
        ("NA", "scheduled", None, None, None),
    ],
)
def test_scores_in_one_cell(written, status, goals, kicks, extra_time):
    row = read(f"date;home;away;score\n2024-03-02;A;B;{written}").iloc[0].dropna()
    assert (row["status"], row.get("has_extra_time")) == (status, extra_time)
    assert (row.get("home_score"), row.get("away_score")) == (goals or (None, None))
    assert (row.get("home_shootout"), row.get("away_shootout")) == (kicks or (None, None))


@pytest.mark.parametrize("written", ["7-5 pens", "-1-2", "1.5-2", "02-Jan", "2024-02-01", "15:00", "H", "1-0 (3-2)"])
def test_a_doubtful_score_is_a_problem(written):
    row = read(f"date;home;away;score\n2024-03-02;A;B;{written}").iloc[0]
    assert written.lower() in row["problem"].lower()
    assert pd.isna(row["home_score"])


def test_kicks_added_to_the_goals_are_taken_out():
    row = read(f"{HEADER},home_pens,away_pens\n2024-03-02,A,B,7,5,5,3").iloc[0]
    assert row[["home_score", "away_score", "shootout_winner"]].tolist() == [2, 2, "home"]


def test_unusable_rows_stay_with_their_reason():
    rows = ["2024-02-30,A,B,1,0,", ",A,B,1,0,", "2024-03-02,A,,1,0,", "2024-03-02,A,A,1,0,", "2024-03-02,A,B,1,,"]
    assert read("\n".join([f"{HEADER},neutral", *rows, "2024-03-02,A,B,1,0,maybe"]))["problem"].tolist() == [
        "unreadable date '2024-02-30'",
        "the date is missing",
        "a team is missing",
        "a team plays itself",
        "only one side has a score: '1'",
        "unreadable neutral flag 'maybe'",
    ]


@pytest.mark.parametrize(
    ("first", "second", "order", "day"),
    [
        ("02/03/2024", "04/03/2024", "mdy", "2024-02-03"),
        ("13/03/2024", "03/14/2024", "dmy", "2024-03-13"),
        ("24-03-02", "24-03-16", "ymd", "2024-03-02"),
    ],
)
def test_date_order_is_never_guessed(first, second, order, day):
    with pytest.raises(FootballRankError, match=r"line 2.*--date-order"):
        read(dated(first, second))
    assert results(read(dated(first, second), date_order=order))[0][0] == day


@given(
    st.lists(st.dates(date(1940, 1, 1), date(2039, 12, 31)), min_size=1, max_size=6),
    st.sampled_from(["%d/%m/%Y", "%m/%d/%Y", "%d.%m.%y", "%m-%d-%y", "%d %b %Y", "%B %d %Y", "%Y/%m/%d"]),
)
def test_dates_are_read_rightly_or_refused(days, spelling):
    try:
        frame = read("\n".join([HEADER, *(f"{day:{spelling}},A,B,1,0" for day in days)]))
    except FootballRankError as error:
        assert "--date-order" in str(error)
    else:
        assert frame["match_date"].dt.date.tolist() == days


def test_the_season_gives_the_century_unless_it_is_a_code():
    assert results(read(f"{HEADER},season\n20/09/30,A,B,1,0,1930/31"))[0][0] == "1930-09-20"
    coded = read(f"{HEADER},season\n20/09/19,A,B,1,0,1920\n21/09/21,A,B,1,0,2122")
    assert coded["match_date"].dt.year.tolist() == [2019, 2021]


def test_a_zoned_time_gives_the_kickoff():
    row = read(f"{HEADER}\n2024-03-02T20:30-05:00,A,B,1,0").iloc[0]
    assert (row["match_date"], row["kickoff_utc"]) == (pd.Timestamp("2024-03-02"), pd.Timestamp("2024-03-03 01:30"))


def test_columns_can_be_named_and_rows_kept():
    content = "When,Hosts,Guests,Ended,Tier\n2024-03-02,Köln,Nîmes,2-1,1.0\n2024-03-02,C,D,0-1,2"
    columns = {"match_date": "when", "home_team": "Hosts", "away_team": "Guests", "score": "Ended"}
    assert results(read(content, columns=columns, where={"tier": ["1"]})) == EXPECTED[:1]
    with pytest.raises(FootballRankError, match="Did you mean 'Tier'"):
        read(content, columns=columns, where={"teir": ["1"]})


def test_each_row_takes_its_best_whole_set_of_odds():
    frame = read(
        f"{HEADER},B365H,B365D,B365A,AvgCH,AvgCD,AvgCA,PSCH,PSCD,PSCA,AHh,PAHH,PAHA,AHCh,PCAHH,PCAHA,P>2.5,P<2.5\n"
        "2024-03-02,A,B,1,0,2,3,4,2.1,3.1,4.1,2.2,3.2,4.2,-0.5,1.9,2,-0.75,1.8,2.1,1.7,2.2\n"
        "2024-03-03,A,B,1,0,2,3,4,2.1,3.1,4.1,2.2,,4.2,-0.5,1.9,2,-0.75,,,,\n"
        "2024-03-04,A,B,1,0,2,3,4,0,0,0,22,3.2,4.2"
    )
    assert frame["bookmaker"].tolist() == ["pinnacle_closing", "average_closing", "bet365"]
    assert frame["draw_odds"].tolist() == [3.2, 3.1, 3]
    assert frame[["handicap", "home_handicap_odds"]].dropna().to_numpy().tolist() == [[-0.75, 1.8], [-0.5, 1.9]]
    assert frame[["goal_line", "over_odds", "under_odds"]].dropna(how="all").to_numpy().tolist() == [[2.5, 1.7, 2.2]]


@pytest.mark.parametrize("prices", ["-200;+300;550", "1/2;3/1;11/2", "1,5;4;6,50"])
def test_odds_in_any_notation(prices):
    row = read(f"date;home;away;home_odds;draw_odds;away_odds\n2024-03-02;A;B;{prices}").iloc[0]
    assert row[["home_odds", "draw_odds", "away_odds"]].tolist() == [1.5, 4, 6.5]


def far_corner():
    book = Workbook()
    book.active["A1"] = book.active["XFD100000"] = "x"
    book.save(buffer := io.BytesIO())
    return buffer.getvalue()


REFUSED = {
    "empty": b"",
    "web page": b"<!DOCTYPE html><title>Forbidden</title>",
    "damaged gzip": SAME["gzip"][:-12],
    "damaged Parquet": SAME["parquet"][:-20],
    "not a readable workbook": SAME["excel"][:500],
    "not valid JSON": b'[{"date": ',
    "not valid JSON: .* line 1 ": b'```json\n[{"date": "2024-03-02"}]\n```',
    "line 3: unexpected end": CLEAN.replace(",Málaga", ',"Málaga'),
    "--column away_team=": "date,home,rivals,score\n",
    "--sheet": workbook(a=ROWS, b=ROWS),
    "reaches to XFD100000": far_corner(),
}


@pytest.mark.parametrize(("cause", "content"), REFUSED.items(), ids=REFUSED)
def test_an_unusable_file_names_the_cause(cause, content):
    with pytest.raises(FootballRankError, match=cause):
        read(content)


@pytest.mark.parametrize("content", [gzip.compress(CLEAN.encode() * 100), SAME["excel"]], ids=["gzip", "excel"])
def test_the_size_limit_holds_once_unpacked(content, monkeypatch):
    monkeypatch.setattr(formats, "MAX_BYTES", len(content))
    with pytest.raises(FootballRankError, match="the limit for one file"):
        read(content)


def test_the_line_limit(monkeypatch):
    monkeypatch.setattr(text_table, "MAX_LINES", 2)
    with pytest.raises(FootballRankError, match="more than 2 lines"):
        read(CLEAN)


@given(st.lists(st.lists(st.text('0123456789-:/(). pensT"Zé', max_size=12), max_size=8), max_size=5))
def test_every_row_is_a_match_or_has_a_problem(rows):
    body = json.dumps([[*HEADER.split(","), "season", "handicap", "home_odds"], *rows])
    frame = read(body, date_order="dmy")
    assert len(frame) == sum(bool("".join(row).strip()) for row in rows)
    assert frame.loc[frame["problem"].isna(), ["match_date", "home_team", "away_team", "status"]].notna().all(axis=None)
