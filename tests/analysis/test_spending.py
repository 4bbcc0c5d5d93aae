"""Tokens by the script that they are spent on."""

import pytest

import explorer
from explorer.analysis.spending import by_script
from explorer.views.spending import widest_gap


def test_bytes_are_spent_where_the_characters_are():
    frame = by_script(explorer.compare("né 한글 12🦉!\0", ["bytes"], add_bos=True))
    assert {row[0]: row[1:] for row in frame.itertuples(index=False)} == {
        "Latin": (2, 3),
        "Hangul": (2, 6),
        "Whitespace": (2, 2),
        "Digits": (2, 2),
        "Punctuation and symbols": (2, 5),
        "Other": (1, 1),
        "Inserted": (0, 1),
    }


def test_a_space_goes_with_its_word_and_the_widest_gap_comes_first():
    frame = by_script(explorer.compare("1 the the the", ["bytes", "demo-byte-bpe"]))
    assert frame.values.tolist() == [
        ["Latin", 9, 9, 3],
        ["Whitespace", 3, 3, 0],
        ["Digits", 1, 1, 1],
    ]


@pytest.mark.parametrize("text", ["", " ", "  e\u0301 ﬁ\r\n東京 [SEP] "])
def test_every_token_and_character_is_counted_once(text):
    names = ["demo-wordpiece", "demo-unigram", "demo-ctrl", "demo-canary", "demo-tiktoken"]
    compared = explorer.compare(text, names, add_special_tokens=True)
    totals = by_script(compared).set_index("script").sum().tolist()
    assert totals == [len(text), *(len(compared[name]) for name in names)]


def test_the_widest_gap_in_words():
    compared = explorer.compare("12 안녕", {"one": "bytes", "same": "bytes"})
    assert widest_gap(compared, by_script(compared)) is None
    whole = explorer.load("bytes").with_added_tokens(["안녕", "12"])
    compared = explorer.compare("12 안녕", {"whole": whole, "plain": "bytes"})
    assert widest_gap(compared, by_script(compared)) == (
        "plain needs 3.00× the tokens of whole, 6 more. The widest gaps: Hangul +5, Digits +1."
    )


def test_a_tokenizer_that_loses_text_is_never_the_cheapest():
    compared = explorer.compare("🦉🦉🦉 bridge", ["demo-wordpiece", "bytes", "demo-byte-bpe"])
    said = widest_gap(compared, by_script(compared))
    assert said.startswith("Of those that lose no text, bytes needs") and "of demo-byte-bpe" in said
