import os
from pathlib import Path

import pandas as pd
import pytest

import explorer
from explorer.corpus import Upload, boundary_sample, open_corpus, sample, score_boundaries
from explorer.corpus.boundaries import code, words
from explorer.corpus.boundaries.cuts import Joined, cuts_of, find_cuts
from explorer.errors import ExplorerError
from explorer.loading.catalogue import BUILT_IN
from explorer.views import boundaries as views
from explorer.views.corpus import heat_map
from tests.corpus.shapes import byte_bpe_with

GPT2, XLMR = "openai-community/gpt2", "FacebookAI/xlm-roberta-base"
WORDS = {"unfolded": ["un", "fold", "ed"], "cats": ["cat", "s"], "x-rays": ["x-ray", "s"]}


def row(source, tokenizer="bytes", *arguments, **options):
    [found] = (
        score_boundaries(source, tokenizer, *arguments, **options).to_frame().to_dict("records")
    )
    return found


@pytest.mark.hub
@pytest.mark.morphscore
def test_morphscore():
    folder = Path(os.environ["MORPHSCORE_DIR"])
    scores = score_boundaries(folder, [GPT2, XLMR], leading_space=False)
    frame = scores.to_frame().set_index(["tokenizer", "group"])
    for key, expected in {
        (GPT2, "english"): [1723, 0.1846, 0.1394],
        (XLMR, "english"): [1722, 0.6510, 0.5233],
        (XLMR, "turkish"): [1993, 0.7496, 0.2440],
    }.items():
        found = frame.loc[key]
        assert found[["words", "recall", "precision"]].round(4).tolist() == expected
        assert found["recall_low"] < found["recall"] < found["recall_high"]
    assert frame.loc[(GPT2, "korean"), "recall"] == pytest.approx(0.998)
    assert "7 in turkish. The first is turkish_morph_data.csv, line 2." in scores.notes[0]
    assert scores.verdict().startswith(f"{XLMR} cuts closest") and "is real" in scores.verdict()
    assert row(folder / "english_morph_data.csv", GPT2)["words"] == 473


@pytest.mark.parametrize(
    "name",
    [
        *(name for name in BUILT_IN if name != "mock"),
        *(pytest.param(n, marks=pytest.mark.hub) for n in (XLMR, "google-bert/bert-base-uncased")),
    ],
)
def test_cuts_in_bulk_are_those_of_each_text_s_spans(name):
    tokenizer = explorer.load(name)
    lines = [lines[0] for lines in sample().values()]
    odd = ["cafe\u0301s", "ﬁnal", "İstanbul", "🦉🦉", "a\u200bb", "<unk>", "ice cream", "½way", "A"]
    found = [*" ".join(lines).split(), *odd]
    for texts, are_words in (found, True), ([f" {w}" for w in found], True), (lines + odd, False):
        joined = Joined(texts)
        expected = {
            start + place
            for text, start in zip(texts, joined.starts.tolist(), strict=False)
            for place in cuts_of(tokenizer.tokenize(text, parse_special=False)).tolist()
            if 0 < place < len(text)
        }
        cuts = find_cuts(tokenizer, joined, are_words=are_words).tolist()
        assert past_spaces(joined, cuts) == past_spaces(joined, expected)


def past_spaces(joined, places):
    """WordPiece's spans leave out the space that its tokens' bytes begin with."""
    moved = {place + (joined.text[place] == " ") for place in places}
    return {place for place in moved if joined.text[place - 2 : place] != "\n " and place > 1}


def test_recall_and_precision_by_hand():
    tokenizer = byte_bpe_with("un", "folded", "cats", "x-r", "ay", "s")
    found = row(WORDS, tokenizer)
    assert (found["words"], found["recall"], found["precision"]) == (2, 2 / 3, 2 / 3)
    assert found["uncut"] == 1 / 3
    scores = score_boundaries(WORDS, tokenizer)
    assert heat_map(scores).data["text"].tolist() == ["0.67 / 0.67"]
    [missed] = scores.worst_words(tokenizer.name).to_dict("records")
    assert (missed["parts"], missed["tokens"]) == (["un", "fold", "ed"], ["un", "folded"])
    assert scores.worst_words(tokenizer.name, measure="precision")["word"].tolist() == ["x-rays"]
    assert scores.worst_words(tokenizer.name, measure="uncut")["word"].tolist() == ["cats"]


def test_a_cut_inside_a_character_does_not_count():
    found = row({"한국어": ["한국", "어"], "é": ["é"]})
    assert (found["words"], found["recall"], found["precision"]) == (1, 1, 0.5)


def table(name, *lines):
    return Upload(name, "\n".join(lines).encode())


@pytest.mark.parametrize(
    "source",
    [
        {word: " ".join(parts) for word, parts in WORDS.items()},
        {"all": WORDS},
        pd.DataFrame({"word": list(WORDS), "morphemes": list(WORDS.values())}),
        Upload("all.csv", pd.DataFrame(WORDS.items(), columns=["word", "parts"]).to_csv().encode()),
        table(
            "all.csv",
            "My list",
            "Word;Morphemes",
            "unfolded;un-fold-ed",
            "Cats ;cat+s",
            "x-rays;x-ray|s",
        ),
        table(
            "all.tsv",
            "word\tsegments",
            "unfolded\tun @@fold @@ed",
            "cats\tcat @@s",
            "x-rays\tx-ray @@s",
        ),
        table(
            "all_data.csv",
            "wordform,lemma,stem,preceding_part,following_part",
            *("unfolded,fold,fold,un,ed", "cats,cat,cat,,s", "x-rays,x-ray,x-ray,,s", "a,a,a,,"),
        ),
    ],
)
def test_every_form_of_a_word_list(source):
    assert pd.Series(row(source)).equals(pd.Series(row(WORDS)))


def test_groups_come_from_files_a_column_or_a_mapping():
    rows = ["word,morphemes,lang", "cats,cat s,en", "Katzen,Katze n,de"]
    files = [table("en.csv", *rows[:2]), table("de.csv", rows[0], rows[2])]
    assert score_boundaries(files, "bytes").groups == ["en", "de"]
    assert score_boundaries(table("a.csv", *rows), "bytes", group_by="lang").groups == ["en", "de"]
    assert score_boundaries({"a": files[0], "b": WORDS}, "bytes").groups == ["a", "b"]


def test_batches_add_up(monkeypatch):
    source = {"all": [f"{number} " * 2 for number in range(990, 1100)]}
    whole = row(source, "demo-byte-bpe", "digits")
    monkeypatch.setattr(words, "_BATCH_WORDS", 7)
    monkeypatch.setattr("explorer.corpus.reading.records._CHUNK_RECORDS", 10)
    assert row(source, "demo-byte-bpe", "digits") == whole


@pytest.mark.parametrize(
    ("source", "options", "message"),
    [
        (WORDS, {"against": "syllables"}, "Use: morphemes, code, digits"),
        (table("a.csv", "a,b", "cats,cat s"), {}, "line 2: the columns are 'a', 'b'"),
        (table("a.csv", "word,morphemes", "cats,cat,s"), {}, "line 2: this row has 3 cells"),
        ({"went": ["go", "ed"]}, {}, "no words whose morphemes join.*1 in all"),
        (["No numbers"], {"against": "digits"}, "has no numbers"),
        (["Just some prose."], {"against": "code"}, "language of the corpus is not known"),
        (["a"], {"against": "code", "language": "elvish"}, "no language 'elvish'"),
    ],
)
def test_refusals(source, options, message):
    with pytest.raises(ExplorerError, match=message):
        score_boundaries(source, "bytes", **options)


def test_one_failing_tokenizer_leaves_the_others():
    scores = score_boundaries(WORDS, ["mock", "bytes"])
    assert scores.names == ["bytes"] and list(scores.failures) == ["mock"]


def test_digits_by_hand():
    tokenizer = byte_bpe_with("123", "456", "7", "1", "000", "2024", "999")
    found = row(["1234567 and 1000, in 2024: x86, 3.14159, 999"], tokenizer, "digits")
    assert (found["words"], found["recall"], found["precision"]) == (5, 1 / 4, 1 / 3)
    assert found["cut_alike"] == 4 / 5
    assert row([1000, 2024], tokenizer, "digits")["recall"] == 1 / 2


@pytest.mark.hub
@pytest.mark.openai
def test_digits_under_real_tokenizers():
    patterns = score_boundaries(range(1000), GPT2, "digits", leading_space=False).digit_patterns(
        GPT2
    )
    assert patterns[~patterns["pattern"].str.contains(r"\+")]["numbers"].sum() == 819
    scores = score_boundaries(boundary_sample("digits"), ["cl100k_base", GPT2], "digits")
    frame = scores.to_frame().set_index(["tokenizer", "group"])
    assert frame.loc["cl100k_base"].loc[["6 digits", "7 digits"], "recall"].tolist() == [1, 0]
    assert frame.loc["cl100k_base", "cut_alike"].min() == 1 > frame.loc[GPT2, "cut_alike"].max()
    assert scores.digit_patterns("cl100k_base", "7 digits")["pattern"].tolist() == ["3+3+1"]


@pytest.mark.parametrize("end", ["\n", "\r\n"])
def test_code_by_hand(end):
    tokenizer = byte_bpe_with("if", " my", "_var", ":", end, "  ", " go", "()")
    source = Upload("a.py", f"if my_var:{end}     go(){end}".encode())
    found = row(source, tokenizer, "code")
    assert (found["group"], found["words"]) == ("Python", 6)
    assert (found["recall"], found["precision"]) == (4 / 5, 4 / 5)
    assert (found["whole_identifiers"], found["identifier_tokens"]) == (1 / 2, 3 / 2)
    assert found["indent_tokens"] == 2
    worst = score_boundaries(source, tokenizer, "code").worst_words(tokenizer.name)
    assert worst["tokens"][0][:4] == ["  ", "  ", " go", "()"]


def test_code_is_grouped_by_language_however_that_is_given(tmp_path):
    files = {"a.py": "x = 1\n", "b.js": "let y;\n", "package.json": "{}", "notes.txt": "Hi\n"}
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    scores = score_boundaries(tmp_path, "bytes", "code")
    assert scores.groups == ["Python", "JavaScript"]
    assert "notes.txt" in scores.notes[1] and "package.json" in scores.notes[2]
    assert scores.to_frame()["recall"].tolist() == [1, 1]
    records = [{"content": "let y;", "lang": "js"}]
    for source, options in (
        ({"JavaScript": ["let y;"]}, {}),
        (["let y;"], {"language": "javascript"}),
        (records, {"field": "content", "group_by": "lang"}),
        (open_corpus(tmp_path / "b.js", unit="line"), {}),
        (["x = 1"], {}),
    ):
        assert row(source, "bytes", "code", **options)["words"] == 3


def test_an_indent_that_is_thrown_away_has_no_figure():
    scores = score_boundaries(boundary_sample("code"), ["bytes", "demo-wordpiece"], "code")
    assert scores.to_frame()["indent_tokens"].isna().tolist() == [False] * 3 + [True] * 3
    assert scores.notes[-1].endswith("no figure, in demo-wordpiece.")


def test_much_code_is_sampled_and_says_so(monkeypatch):
    monkeypatch.setattr(code, "SAMPLE_CHARACTERS", 600)
    source = {"python": [f"v{number:03} = 1\n" + "v = 2\n" * (number % 3) for number in range(300)]}
    sampled, exact = (score_boundaries(source, "bytes", "code", exact=e) for e in (False, True))
    assert "seeded sample" in sampled.notes[1] and len(exact.notes) == 1
    [some], [every] = (scores.to_frame().to_dict("records") for scores in (sampled, exact))
    assert every["words"] == 1800 > some["words"]
    assert some["precision_low"] < every["precision"] < some["precision_high"]


@pytest.mark.parametrize("against", ["morphemes", "code", "digits"])
def test_the_examples_draw_in_a_notebook(against):
    scores = score_boundaries(boundary_sample(against), ["demo-byte-bpe", "demo-unigram"], against)
    assert not any("left out because" in note for note in scores.notes)
    assert "<img" in (html := scores._repr_html_()) and 'class="te-missed"' in html


def test_boundaries_are_drawn_over_tokens_and_words_stay_text():
    scores = score_boundaries({"<b>ab": ["<b>", "a", "b"]}, {"own": byte_bpe_with("<b>", "ab")})
    assert (
        '<span>&lt;b&gt;</span><span><i class="te-found"></i>a<i class="te-missed"></i>b</span>'
        in views.drawn(scores, scores.examples("own"))
    )
