import io
import json

import pandas as pd

from explorer.views import tables

PIECES = ["null", "NA", "None", "nan", "=1+1", "-x", " @a", "'s", "a\r\nb", "\x00", "plain"]
FRAME = pd.DataFrame({"id": range(-1, 10), "piece": PIECES, "bytes": [p.encode() for p in PIECES]})


def test_csv_has_no_formula_and_loses_no_token():
    read = pd.read_csv(io.BytesIO(tables.to_csv(FRAME)), engine="python")
    assert [piece.removeprefix("'") for piece in read["piece"]] == PIECES
    assert read["piece"].str.startswith("'").sum() == 8
    assert read["id"][0] == -1


def test_json_and_parquet_are_exact():
    rows = json.loads(tables.to_json(FRAME))
    assert [(row["piece"], bytes.fromhex(row["bytes"]).decode()) for row in rows] == [
        (p, p) for p in PIECES
    ]
    assert pd.read_parquet(io.BytesIO(tables.to_parquet(FRAME))).equals(FRAME)


def test_every_character_is_visible():
    assert tables.visible(" a\n\u200b␣\xa0") == r"␣a\n\u200b\u2423\xa0"


def test_csv_cells_of_every_type():
    frame = pd.DataFrame(
        {
            "=name": ["", None],
            "share": [-0.1, float("nan")],
            "id": pd.array([None, 2**53 + 1], "Int64"),
            "flag": [True, False],
            "pieces": [['a"', "é"], None],
            "class": pd.Categorical(["-", "a"]),
        }
    )
    assert tables.to_csv(frame).decode().splitlines() == [
        '"\'=name","share","id","flag","pieces","class"',
        '"",-0.1,,"True","[""a\\"""", ""é""]","\'-"',
        ',,9007199254740993,"False",,"a"',
    ]
    assert tables.to_csv(frame[:0]).count(b"\n") == 1


def test_json_of_many_rows_and_of_none():
    frame = pd.DataFrame({"id": range(10_001), "ids": [[1], None] * 5000 + [[2**53 + 1]]})
    assert json.loads(tables.to_json(frame)) == frame.to_dict("records")
    assert tables.to_json(frame[:0]) == b"[]"


def test_json_is_what_the_standard_library_writes_for_every_kind_of_column():
    columns = {
        'a"b': (['é"\n', None], "str"),
        "share": ([-0.0, None], float),
        "id": ([2**53 + 1, None], "Int64"),
        "flag": ([True, False], bool),
        "maybe": ([None, True], "boolean"),
        "class": (["x", None], "category"),
        "mixed": ([0.1 + 0.2, {"k": ["v"]}], object),
    }
    frame = pd.DataFrame({name: pd.Series(v, dtype=kind) for name, (v, kind) in columns.items()})
    rows = [{name: cells[row] for name, (cells, _) in columns.items()} for row in (0, 1)]
    assert tables.to_json(frame).decode() == json.dumps(rows, ensure_ascii=False)


def test_whole_numbers_with_a_gap_stay_whole():
    frame = pd.DataFrame({"n": [-(2**53) - 1, None]}, dtype=object)
    assert json.loads(tables.to_json(frame)) == [{"n": -(2**53) - 1}, {"n": None}]
    assert tables.to_csv(frame).split()[1] == b"-9007199254740993"
