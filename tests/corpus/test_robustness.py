import unicodedata

import numpy as np
import pytest
from rapidfuzz.distance import OSA

import explorer
from explorer.backends.bulk import FAST_FROM_BYTES, BulkEncoder, EngineFailed
from explorer.corpus import robustness, sample
from explorer.corpus.changing import counting
from explorer.corpus.changing.changes import CHANGES
from explorer.errors import ExplorerError
from explorer.views.robustness import changes_chart
from tests.corpus.shapes import WORDS
from tests.corpus.test_measures import flores


def changed(change, texts):
    return CHANGES[change].apply(texts, np.arange(len(texts), dtype=np.uint64))


@pytest.mark.parametrize(
    ("change", "before", "after"),
    [
        ("nfd", "é한", "e\u0301\u1112\u1161\u11ab"),
        ("upper", "Straße", "STRASSE"),
        ("lower", "ÉA", "éa"),
        ("no_accents", "Việt e\u0301 Ελλάδα كَتَب", "Viet e Ελλαδα كتب"),
        ("no_accents", "हिन्दी ไม้ 한글 が", "हिन्दी ไม้ 한글 が"),
        ("spaces", "a b\n", "a\xa0b\n"),
        ("quotes", """"It's ('so')" „Ja“ l’eau""", """“It’s (‘so’)” "Ja" l'eau"""),
    ],
)
def test_each_change(change, before, after):
    assert changed(change, [before, ""]) == [after, ""]


def test_typos_touch_one_letter_in_fifty_and_nothing_else():
    texts = ["Quick wörd, 12 jumps! " * 5] * 300
    typed = changed("typos", texts)
    edits = sum(map(OSA.distance, texts, typed)) / sum(map(str.isalpha, "".join(texts)))
    assert 0.015 < edits < 0.022 and len(set(typed)) > 100
    assert {"".join(c for c in text if not c.isalpha()) for text in typed} == {" , 12 ! " * 5}


@pytest.mark.parametrize("name", ["demo-byte-bpe", "demo-wordpiece", "demo-unigram"])
def test_figures_match_the_obvious_loop(name):
    tokenizer, corpus = explorer.load(name), {g: sample()[g] for g in ("French", "Korean")}
    frame = robustness(corpus, name, changes=["nfd", "upper", "spaces"]).to_frame()
    assert len(frame) == 6
    for row in frame.to_dict("records"):
        before = corpus[row["group"]]
        after = changed(row["change"], before)
        cuts = [tokenizer.tokenize(text, parse_special=False) for text in after]
        assert row["token_ratio"] == sum(map(len, cuts)) / sum(
            map(len, tokenizer.encode_batch(before))
        )
        assert row["lost"] == sum(cut.lost.sum() for cut in cuts) / len("".join(after))
        assert row["changed"] == sum(map(str.__ne__, before, after)) / len(before)


def test_the_seed_decides_the_typos_and_the_batches_do_not(monkeypatch):
    def frame(seed):
        return robustness(sample(), "demo-byte-bpe", changes="typos", seed=seed).to_frame()

    whole = frame(0)
    monkeypatch.setattr(counting, "_BATCH_CHARACTERS", 100)
    assert frame(0).equals(whole) and not frame(1)["tokens"].equals(whole["tokens"])


@pytest.mark.flores
@pytest.mark.openai
def test_decomposed_korean_costs_o200k_nine_times_the_tokens():
    corpus = {name: flores(name, "dev").splitlines() for name in ("eng_Latn", "kor_Hang")}
    result = robustness(corpus, "o200k_base", changes=["nfd", "upper"])
    [row] = result.to_frame().query("group == 'kor_Hang' and change == 'nfd'").to_dict("records")
    assert 8.5 < row["token_ratio_low"] < row["token_ratio"] < row["token_ratio_high"] < 9.5
    decomposed = [unicodedata.normalize("NFD", line) for line in corpus["kor_Hang"]]
    assert row["tokens"] == explorer.measure(decomposed, "o200k_base").ranking()["tokens"][0]
    assert result.verdict().startswith("Decomposed, kor_Hang costs o200k_base")


def test_loss_is_named_and_never_looks_cheap():
    tokenizer = explorer.train(["plain words only"] * 5, "wordpiece", 60)
    result = robustness(["plain words"], {"own": tokenizer, "mock": "mock"}, changes="quotes")
    assert result.verdict() == "No change costs more tokens." and list(result.failures) == ["mock"]
    result = robustness(["éé" * 9], {"own": "demo-ctrl"}, changes=["nfd", "lower"])
    assert "loses 50.0% of its characters, up from 0.0%, under own" in result.verdict()
    assert changes_chart(result).data["text"].tolist() == ["† 50% lost", "1.00"]
    assert result._repr_html_().count("<img") == 2


@pytest.mark.parametrize(
    ("corpus", "options", "message"), [([], {}, "no text"), (["a"], {"changes": ["x"]}, "Use: nfd")]
)
def test_refusals(corpus, options, message):
    with pytest.raises(ExplorerError, match=message):
        robustness(corpus, "bytes", **options)


def test_a_fast_engine_changes_nothing_and_a_wrong_one_is_given_up(monkeypatch):
    def measured(**options):
        texts = iter(sample()["German"] + sample()["Korean"])
        result = robustness(texts, "demo-sentencepiece-bpe", **options)
        return result.to_frame().to_csv(), result.engines["demo-sentencepiece-bpe"]

    def refuse_capitals(self, strings):
        if self.name == WORDS and any(map(str.isupper, strings)):
            raise EngineFailed("Other ids")

    monkeypatch.setitem(FAST_FROM_BYTES, "tokenizers", 1)
    expected, library = measured(fast=False)
    assert measured() == (expected, WORDS)
    monkeypatch.setattr(BulkEncoder, "check", refuse_capitals)
    assert measured() == (expected, library)


def test_both_engines_are_named_when_one_takes_over(monkeypatch):
    texts = sample()["German"]
    monkeypatch.setitem(FAST_FROM_BYTES, "tokenizers", 1.5 * len("".join(texts)))
    engines = robustness(texts, "demo-sentencepiece-bpe").engines
    assert engines == {"demo-sentencepiece-bpe": f"tokenizers; {WORDS}"}
