import json
import math
import os
import random
from collections import Counter
from itertools import pairwise
from pathlib import Path

import pytest
from tokenizers.normalizers import Lowercase

import explorer
from explorer.corpus import Upload, sample
from explorer.errors import ExplorerError
from explorer.views import corpus as charts
from explorer.views import report as views
from explorer.views import report_files
from tests.corpus.shapes import byte_bpe_with

PETROV = {
    "eng_Latn": [52567, 52835, 59656],
    "deu_Latn": [112600, 83450, 69727],
    "rus_Cyrl": [301727, 131496, 70031],
    "hin_Deva": [392092, 253270, 74861],
    "jpn_Jpan": [157858, 121627, 66414],
    "shn_Mymr": [986091, 795074, 263999],
}


def row(corpus, tokenizer="bytes", **options):
    return explorer.measure(corpus, tokenizer, **options).to_frame().iloc[0]


def flores(language, split):
    return Path(os.environ["FLORES_DIR"], split, f"{language}.{split}").read_text(encoding="utf-8")


def bits(counts):
    total = sum(counts.values())
    return -sum(count / total * math.log2(count / total) for count in counts.values())


@pytest.mark.flores
@pytest.mark.hub
@pytest.mark.openai
def test_petrov_et_al():
    corpus = {
        name: [" ".join(flores(name, "dev").split("\n") + flores(name, "devtest").split("\n"))]
        for name in PETROV
    }
    specs = ["openai-community/gpt2", "cl100k_base", "FacebookAI/xlm-roberta-base"]
    frame = explorer.measure(corpus, specs).to_frame()
    assert frame.groupby("group")["tokens"].agg(list).to_dict() == PETROV
    assert frame["premium"][1] == 112600 / 52567
    assert frame["premium_low"].isna().all()
    assert frame["fertility"].isna().tolist()[:6] == [False] * 4 + [True] * 2


@pytest.mark.flores
def test_premiums_need_aligned_text():
    english, japanese = (flores(name, "dev").splitlines() for name in ("eng_Latn", "jpn_Jpan"))
    corpus = {"ja": japanese, "en": english, "shifted": japanese[1:] + japanese[:1], "few": ["a"]}
    report = explorer.measure(corpus, "bytes")
    assert report.base == "en" and report.parallel_groups == ["ja", "en"]
    assert "no premium: shifted, few" in " ".join(report.notes)
    assert report.with_settings(parallel=True).parallel_groups == ["ja", "en", "shifted"]


@pytest.mark.parametrize("name", ["demo-byte-bpe", "demo-wordpiece", "demo-sp-bpe", "bytes"])
@pytest.mark.parametrize("exact", [False, True])
def test_measures_match_the_obvious_loop(name, exact):
    tokenizer = explorer.load(name)
    texts = [*sample()["German"], *sample()["Russian"], "", "a\xa0b\u3000 c\t", "go 🦉! <s> x\1y"]
    cuts = [tokenizer.tokenize(text, parse_special=False) for text in texts]
    ids = Counter(i for cut in cuts for i in cut.ids)
    pairs = Counter(pair for cut in cuts for pair in pairwise(cut.ids))
    tokens, lengths, whole = ids.total(), sorted(map(len, cuts)), "".join(texts)
    words = sum(len(text.split()) for text in texts)
    expected = {
        "documents": len(texts),
        "tokens": tokens,
        "bytes_per_token": len(whole.encode()) / tokens,
        "characters_per_token": len(whole) / tokens,
        "fertility": tokens / words,
        "lost": sum(cut.lost.sum() for cut in cuts) / len(whole),
        "shannon_entropy": bits(ids),
        "bigram_entropy": bits(pairs) - bits(Counter(a for a, _ in pairs.elements())),
        "vocabulary_use": len(ids) / len(tokenizer.vocabulary),
        "round_trip": sum(tokenizer.decode(cut.ids) == cut.text for cut in cuts) / len(texts),
        "length_p50": lengths[len(texts) // 2],
        "length_max": lengths[-1],
        "over_context": sum(length > 40 for length in lengths) / len(texts),
        "cost": tokens * 2.5 / 1e6,
    }
    found = row(texts, tokenizer, context=40, price=2.5, exact=exact)
    assert found[list(expected)].to_dict() == pytest.approx(expected)


def test_words_and_utf8():
    found = row(["a bc é", "🦉 d"])
    assert found["continued_words"] == 3 / 5
    assert found["split_characters"] == 1
    assert found["whole_utf8_tokens"] == pytest.approx(7 / 13)
    words = explorer.measure(["a bc é 🦉"], "bytes").fragmented_words("bytes")
    assert words[["word", "tokens"]].to_numpy().tolist() == [["🦉", 4], ["é", 2], ["bc", 2]]


def test_renyi_efficiency_as_tokenization_scorer_gives_it():
    assert row(["aaabbcd"])["renyi_efficiency_seen"] == pytest.approx(0.8265064834)
    assert row(["aaabbcd"], alpha=3)["renyi_efficiency_seen"] == pytest.approx(0.8031528501)
    assert row(["abcd"])["renyi_efficiency_vocabulary"] == pytest.approx(2 / math.log2(258))


def test_a_measure_with_no_data_is_null():
    empty = ["bytes_per_token", "fertility", "lost", "bigram_entropy", "premium", "cost"]
    assert row([""])[empty].isna().all()
    assert row(["abc"] * 9)[["split_characters", "bytes_per_token_low"]].isna().all()
    assert row(["abc"] * 10)["bytes_per_token_low"] == 1


def test_gini_and_the_sample():
    report = explorer.measure(sample(), "bytes")
    assert report.parallel_groups == [group for group in sample() if group != "Code"]
    costs = report.to_frame().dropna(subset="premium")["tokens"].tolist()
    gini = sum(abs(a - b) for a in costs for b in costs) / (2 * len(costs) * sum(costs))
    [ranked] = report.ranking().to_dict("records")
    assert ranked["gini_low"] < ranked["gini"] == pytest.approx(gini) and gini < ranked["gini_high"]


def test_an_interval_covers_the_truth_about_95_times_in_100():
    draw, covered = random.Random(0), 0
    for _ in range(100):
        found = row([draw.choice(["é", "a"]) * 5 for _ in range(200)])
        covered += found["characters_per_token_low"] <= 2 / 3 <= found["characters_per_token_high"]
    assert 88 <= covered < 100


def test_the_verdict_is_paired():
    plain = explorer.load("bytes")
    assert "the same number" in explorer.measure(["a"], [plain, plain]).verdict()
    report = explorer.measure(sample()["English"], [plain, "demo-byte-bpe"])
    assert report.verdict().startswith("demo-byte-bpe needs") and "is real" in report.verdict()
    assert "fewer than 10 documents" in explorer.measure(["the"], report.tokenizers).verdict()
    slight = explorer.measure(["qz"] * 30 + [" the"], {"a": plain, "b": "demo-byte-bpe"})
    assert "That may be chance" in slight.verdict()


def test_a_tokenizer_that_loses_text_is_never_the_efficient_one():
    corpus = {"en": sample()["English"], "owls": ["🦉🦉🦉 a"] * 16}
    report = explorer.measure(corpus, ["demo-wordpiece", "bytes"], parallel=True)
    ranking = report.ranking()
    assert ranking["tokenizer"].tolist() == ["bytes", "demo-wordpiece"]
    assert ranking["tokens"].is_monotonic_decreasing and ranking["rank"].isna().tolist()[1]
    assert "demo-wordpiece is not ranked: it loses over 10% of owls" in report.verdict()
    assert report.ranking("en")["tokenizer"][0] == "demo-wordpiece"
    lost = report.lost_characters("demo-wordpiece", "owls")
    assert lost.to_numpy().tolist() == [["🦉", "U+1F989", "OWL", 48, "🦉🦉🦉 a"]]
    cell = charts.heat_map(report).data.query("tokenizer == 'demo-wordpiece' and group == 'owls'")
    assert cell[["shade", "text"]].to_numpy().tolist() == [[-1, "† 60% lost"]]


def test_evidence_names_file_and_line_and_notes_say_what_was_left_out():
    text = "the the the the the the\n\n" + "🦉" * 8 + "\n"
    report = explorer.measure(Upload("a.txt", text.encode()), "demo-byte-bpe", unit="line")
    worst = report.worst_documents("demo-byte-bpe").iloc[0]
    assert (worst["source"], worst["line"], worst["text"]) == ("a.txt", 3, "🦉" * 8)
    assert "a line" in report.notes[0] and "left out: 1." in report.notes[1]


def test_an_empty_group_and_a_title_are_mentioned():
    corpus = {"a": Upload("a.csv", b"Title\ntext\nHi"), "b": []}
    notes = " ".join(explorer.measure(corpus, "bytes").notes)
    assert "titles and totals left out: 1." in notes and "no documents: b." in notes


def test_a_large_corpus_is_sampled_and_says_so():
    texts = [f"{number} " * 300 for number in range(600)]
    report = explorer.measure(texts, "bytes")
    assert 0 < report.to_frame()["sampled_documents"][0] < 600
    assert sum("seeded sample" in note for note in report.notes) == 2


def test_one_failing_tokenizer_leaves_the_others():
    report = explorer.measure(["Hello"], ["mock", "bytes"])
    assert report.names == ["bytes"] and list(report.failures) == ["mock"]


@pytest.mark.parametrize(
    ("corpus", "options", "message"),
    [
        ([], {}, "no text"),
        (["a"], {"base": "en"}, "no group 'en'"),
        (["a"], {"context": 0}, "context cannot be 0"),
        (["a"], {"price": math.nan}, "price cannot be nan"),
        (["a"], {"executor": 4}, "executor must be"),
        ([{"text": "a", "id": n} for n in range(1001)], {"group_by": "id"}, "limit is 1,000"),
    ],
)
def test_refusals(corpus, options, message):
    with pytest.raises(ExplorerError, match=message):
        explorer.measure(corpus, "bytes", **options)


def test_exports_carry_their_origin_and_keep_names_as_text():
    report = explorer.measure({"=a|<b>_&%\\x": ["Hello"]}, "demo-byte-bpe")
    files = {name: write(report) for name, (_, _, write) in report_files.FORMATS.items()}
    sha256 = report.tokenizers[0].describe()["sha256"]
    assert all(sha256.encode() in files[name] for name in ("csv", "json", "markdown", "latex"))
    [first] = json.loads(files["json"])
    assert json.loads(first["settings"])["seed"] == 0 and "tiktoken" in first["versions"]
    assert b",\"'=a|" in files["csv"]
    assert rb"=a\|\<b\>\_\&%\\x" in files["markdown"]
    assert rb"=a\textbar{}\textless{}b\textgreater{}\_\&\%\textbackslash{}x &" in files["latex"]


@pytest.mark.parametrize("corpus", [sample(), [""]], ids=["sample", "empty"])
def test_every_view_draws(corpus):
    report = explorer.measure(corpus, ["bytes", "demo-wordpiece"])
    for chart in (
        charts.ranking_chart,
        charts.heat_map,
        charts.lengths_chart,
        charts.rank_frequency_chart,
    ):
        assert chart(report).to_dict()["datasets"]
    assert views.parts(report)[0] == report.verdict()


def test_the_verdict_names_who_ignores_the_layout():
    names = ["bytes", "demo-wordpiece"]
    code = explorer.measure(["if a:\n    b\nc"], names)
    assert code.verdict().endswith("are not kept, in demo-wordpiece.")
    assert dict(code.ranking()[["tokenizer", "round_trip"]].to_numpy()) == dict(
        zip(names, [1, 0], strict=True)
    )
    assert "not kept" not in explorer.measure(["One line.\n"], names).verdict()


def test_a_numeric_table_holds_the_written_ones_figures():
    report = explorer.measure(sample(), ["bytes", "demo-byte-bpe"])
    written, numeric = (views.ranking(report, numeric=flag).iloc[1] for flag in (False, True))
    assert written["Tokens"] == f"{numeric['Tokens']:,}"
    assert written["× the best"] == f"{numeric['× the best']:.2f}{numeric['× the best, 95%']}"
    assert (written["Round trip"], numeric["Round trip"]) == ("100%", 100)


def test_groups_that_look_alike_are_pointed_out():
    report = explorer.measure({"en": ["a"], "de": ["b"], "EN": ["c"]}, "bytes")
    assert any(note.endswith("case or form: en, EN.") for note in report.notes)


def test_the_character_error_rate():
    assert row(["Hello wörld"])["character_error_rate"] == 0
    lower = byte_bpe_with(normalizer=Lowercase())
    assert row(["Hello World", "fine"], lower)["character_error_rate"] == 2 / 15
    long = explorer.measure({"a": ["Abcd " * 9000], "b": ["abcde" * 3000]}, lower, exact=True)
    assert long.to_frame()["character_error_rate"].tolist() == [1 / 5, 0]
    assert long.ranking()["character_error_rate"][0] == pytest.approx(3 / 20)


def test_one_group_can_decide_the_total_but_not_the_wins():
    tokenizers = {"a": byte_bpe_with("🦉" * 50), "b": byte_bpe_with("qz")}
    report = explorer.measure({"owls": ["🦉" * 50], "x": ["qz"], "y": ["qzqz"]}, tokenizers)
    ranking = report.ranking()
    assert ranking[["tokenizer", "wins"]].to_numpy().tolist() == [["a", 1], ["b", 2]]
    assert ranking["mean_times_best"].tolist() == pytest.approx([4 ** (1 / 3), 200 ** (1 / 3)])
    assert "best in 1 of 3 groups" in report.verdict()
    assert "decides the result: without owls, a needs 100.0% more." in report.verdict()
    assert "groups" not in report.verdict("owls")


@pytest.mark.flores
@pytest.mark.hub
@pytest.mark.openai
def test_shan_decides_much_of_xlm_r_s_lead():
    report = explorer.measure(
        Path(os.environ["FLORES_DIR"], "devtest"), ["o200k_base", "FacebookAI/xlm-roberta-base"]
    )
    assert "needs 18.4% fewer tokens" in report.verdict()
    assert "without shn_Mymr, FacebookAI/xlm-roberta-base needs 10.3% fewer." in report.verdict()
