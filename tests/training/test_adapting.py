"""`extend`, `prune` and `id_map`: what holds for every family, and the published savings."""

import json
import os
from functools import cache
from pathlib import Path

import numpy as np
import pytest
import sentencepiece
from hypothesis import given, settings
from hypothesis import strategies as st

import explorer
from explorer import ExplorerError
from explorer.backends.plain import cutter
from explorer.corpus import sample
from explorer.training import study_extension, study_pruning
from explorer.views.adapting import verdict
from tests import llama_cpp
from tests.canary import fixtures as canary
from tests.families import LINES, family, texts
from tests.test_contract import check_contract

NAMES = [
    *("demo-byte-bpe", "demo-tiktoken", "demo-sp-bpe", "demo-unigram", "demo-wordpiece"),
    *("demo-sentencepiece-bpe", "lingua-sp", "llama3", "qwen", "llama2", "gemma", "mistral"),
    *("clip", "space-tokens", "id-gap", "missing-bytes", "canary-unified"),
    *(pytest.param(name, marks=pytest.mark.llama_cpp) for name in llama_cpp.SHAPES),
    pytest.param("google-t5/t5-small", marks=pytest.mark.hub),
    pytest.param("FacebookAI/roberta-base", marks=pytest.mark.hub),
]
# Model-written, in scripts that the small vocabularies lack.
NEW_TEXT = [
    "ბუ ღამით ნადირობს და დღისით სძინავს, ბუები ჩუმად დაფრინავენ.",
    "Բուն գիշերը որս է անում, իսկ ցերեկը քնում է։",
    "Pöllö metsästää öisin, ja pöllöt nukkuvat päivisin metsässä 12 tuntia.",
] * 2 + LINES[::31]
SMOL = "HuggingFaceTB/SmolLM2-135M-Instruct"


def flores(part, language):
    return (
        Path(os.environ["FLORES_DIR"], part, f"{language}.{part}").read_text("utf-8").splitlines()
    )


def count(tokenizer, lines):
    return sum(map(len, tokenizer.encode_batch(lines)))


@cache
def extended(name):
    """With an added token and a template, which must both survive."""
    old = family(name)[0].with_added_tokens(["[SELF]"])
    return old, explorer.extend(old, NEW_TEXT, 150)


def pieces(tokenizer, text, **options):
    return tokenizer.tokenize(text, **options).pieces


@pytest.mark.parametrize("name", NAMES)
def test_old_ids_keep_their_meaning_and_each_new_entry_can_be_produced(name):
    old, new = extended(name)
    ids = list(old.vocabulary.ids)
    assert new.vocabulary.lookup(ids) == old.vocabulary.lookup(ids)
    assert (new.roles, new.frames, new.special_tokens) == (
        old.roles,
        old.frames,
        old.special_tokens,
    )
    added = [token_id for token_id in new.vocabulary.ids if token_id not in old.vocabulary]
    assert 50 < len(added) <= 150 and added == list(range(old.n_words, new.n_words))

    in_use = {token_id for found in new.encode_batch(NEW_TEXT) for token_id in found}
    model, by_id = new.model, {i: piece for piece, i in new.model.entries.items()}
    end = model.settings.get("end_of_word_suffix") or "\0"
    for token_id in set(added) - in_use:
        word = by_id[token_id]
        if model.algorithm == "wordpiece" and word.startswith("##"):
            word = "0" + word[2:]
        word = word.removesuffix(end) if word.endswith(end) or end == "\0" else word + "0"
        assert token_id in cutter(model)([word])[0], by_id[token_id]
    lost = [sum(each.tokenize(line).lost.sum() for line in NEW_TEXT) for each in (old, new)]
    assert lost[1] <= lost[0] and (lost[1] < lost[0] or count(new, NEW_TEXT) < count(old, NEW_TEXT))


@pytest.mark.parametrize("name", NAMES)
@settings(max_examples=20)
@given(text=texts | st.sampled_from(NEW_TEXT))
def test_the_id_map_spells_what_the_new_ids_spell(name, text):
    old, new = extended(name)
    rows = old_ids(name)
    cut = check_contract(new, text)
    assert new.trace(text).faithful
    for token in new.vocabulary.lookup(cut.ids):
        parts = old.vocabulary.lookup(rows[token.id])
        assert token.id >= old.n_words or rows[token.id] == [token.id]
        if parts and all(part.kind != "unknown" for part in parts):
            assert b"".join(part.bytes for part in parts).strip() == token.bytes.strip()


@cache
def old_ids(name):
    frame = explorer.id_map(*extended(name))
    return dict(zip(frame["id"], frame["old_ids"], strict=True))


@pytest.mark.parametrize("name", NAMES)
@settings(max_examples=8)
@given(corpus=st.lists(texts | st.sampled_from(LINES), max_size=6), share=st.floats(0, 1))
def test_pruning_keeps_the_cuts_and_at_any_size_loses_no_more_text(name, corpus, share):
    old, corpus = family(name)[0], [*corpus, "The owl flies."]
    new = explorer.prune(old, corpus)
    kept = explorer.id_map(old, new)["old_ids"].map(lambda ids: ids[0]).tolist()
    assert kept == sorted(set(kept)) and new.n_words == len(kept) < len(old.vocabulary)
    for options in ({"add_special_tokens": True}, {"parse_special": False}):
        for text in corpus:
            assert [kept[i] for i in new.encode(text, **options)] == old.encode(text, **options)
    assert new.special_tokens.keys() == old.special_tokens.keys()

    size = new.n_words - int(share * 2)
    smaller = explorer.prune(old, corpus, size)
    assert smaller.n_words == size and set(smaller.vocabulary.pieces) <= set(new.vocabulary.pieces)
    unseen = ["ქ🦉\t"] if old.byte_level or old.describe()["byte_fallback"] else []
    for text in corpus + unseen:
        assert smaller.tokenize(text).lost.sum() <= old.tokenize(text).lost.sum()


def test_pruning_to_a_size_drops_what_costs_least():
    old = explorer.load("demo-byte-bpe")
    corpus = [" the" * 50, " Sprache"]
    whole = explorer.prune(old, corpus)
    needed_for_the = explorer.prune(old, corpus[:1]).n_words
    small = explorer.prune(old, corpus, needed_for_the)
    assert whole.n_words > needed_for_the and pieces(small, " the") == ["Ġthe"]
    with pytest.raises(ExplorerError, match="Ask for at least 257"):
        explorer.prune(old, corpus, 100)


@pytest.mark.parametrize("adapt", ["extend", "prune"])
@pytest.mark.parametrize("name", NAMES[:7] + NAMES[9:10])
def test_saved_files_open_in_their_own_library_and_in_autotokenizer(name, adapt, tmp_path):
    from transformers import AutoTokenizer

    family(name)[0].with_added_tokens(["[SELF]"]).save(tmp_path / "old")
    config = json.loads((path := tmp_path / "old/tokenizer_config.json").read_bytes())
    template = "{% for m in messages %}{{ m.content }}.{% endfor %}"
    path.write_text(
        json.dumps(config | {"chat_template": template, "add_bos_token": name != "demo-byte-bpe"})
    )
    old = explorer.load(tmp_path / "old")
    new = (
        explorer.extend(old, NEW_TEXT, 100) if adapt == "extend" else explorer.prune(old, NEW_TEXT)
    )
    new.save(tmp_path / "new")

    auto, again = AutoTokenizer.from_pretrained(tmp_path / "new"), explorer.load(tmp_path / "new")
    probes = [*NEW_TEXT, *LINES[::17]]
    expected = new.encode_batch(probes, add_special_tokens=True)
    assert (
        list(map(auto.encode, probes))
        == again.encode_batch(probes, add_special_tokens=True)
        == expected
    )
    assert auto.convert_tokens_to_ids("[SELF]") == new.special_tokens["[SELF]"]
    messages = [{"role": "user", "content": NEW_TEXT[0]}]
    assert (
        auto.apply_chat_template(messages)["input_ids"]
        == explorer.encode_chat(new, messages).input_ids
    )
    if (model := tmp_path / "new/tokenizer.model").exists():
        assert sentencepiece.SentencePieceProcessor(str(model)).encode(probes) == new.encode_batch(
            probes
        )
    if (tmp_path / "new/tokenizer.tiktoken").exists():
        assert explorer.load(f"tiktoken:{tmp_path / 'new'}").encode_batch(
            probes
        ) == new.encode_batch(probes)


@pytest.mark.llama_cpp
@pytest.mark.parametrize("name", llama_cpp.SHAPES)
def test_llama_cpp_opens_an_adapted_gguf(name, tmp_path):
    text = " ".join(NEW_TEXT)
    for new in (extended(name)[1], explorer.prune(family(name)[0], NEW_TEXT)):
        new.save(tmp_path, overwrite=True)
        expected = llama_cpp.tokenize(tmp_path / "tokenizer.gguf", text, framed=True)
        assert new.encode(text, add_special_tokens=True) == expected


def test_canary_gains_a_language_and_says_with_which_marker(tmp_path):
    old = explorer.load(canary.AGGREGATE)
    new = explorer.extend(old, {"ko": sample()["Korean"]}, 300)
    assert "with the marker <|ko|>" in new.describe()["source"]
    assert new.languages == [*old.languages, "ko"] and new.offsets["ko"] == old.n_words
    assert new.text_to_ids("Hallo Welt", "de") == old.text_to_ids("Hallo Welt", "de")
    assert set(new.encode(sample()["Korean"][0])) <= set(range(old.n_words, old.n_words + 300))
    assert explorer.id_map(old, new)["old_ids"][: old.n_words].tolist() == [
        [i] for i in range(old.n_words)
    ]
    new.save(tmp_path)
    assert explorer.load(tmp_path).encode("올빼미") == new.encode("올빼미")

    spare = explorer.extend(old, sample()["Korean"], 300, lang="xx")
    assert "spare marker <|spltoken0|>" in spare.describe()["source"]
    with pytest.raises(ExplorerError, match="as lang"):
        explorer.extend(old, sample()["Korean"], 300)
    with pytest.raises(ExplorerError, match="none of those that it has"):
        explorer.extend(old, sample()["German"], 300, lang="de")


@pytest.mark.parametrize("name", ["bytes", "demo-ctrl", "demo-canary"])
def test_what_cannot_be_pruned_says_so(name):
    with pytest.raises(ExplorerError, match="Choose a BPE, Unigram or WordPiece"):
        explorer.prune(name, LINES)


def test_an_example_of_a_change_has_one_space_where_the_tokenizer_adds_its_own():
    effects = study_pruning("demo-sentencepiece-bpe", sample()["English"]).side_effects().dropna()
    assert len(effects)
    for example, before in zip(effects["example"], effects["before"], strict=True):
        assert not example.startswith(" ") and not "".join(before).startswith("  ")


def test_a_study_measures_every_size_from_one_training(tmp_path):
    study = study_extension("demo-byte-bpe", sample()["Korean"], 100, width=10)
    frame, held_out = study.to_frame(), next(iter(study.held_out.values()))
    assert frame["tokens"].is_monotonic_decreasing and frame["parameters"].tolist()[-1] == 1000
    assert frame["tokens"].tolist()[-2] == count(study.tokenizer(study.sizes[-2]), held_out)
    effects = study.side_effects().set_index("group")
    assert effects["changed"]["Korean"] > 0.8 and effects["changed"]["English"] == 0
    assert len(effects["after"]["Korean"]) < len(effects["before"]["Korean"])
    study.tokenizer(40).save(tmp_path)
    rows = json.loads(explorer.load(tmp_path).files()["id_map.json"])
    assert rows == explorer.id_map("demo-byte-bpe", tmp_path)["old_ids"].tolist()

    pruned = study_pruning("demo-byte-bpe", sample()["English"], 400, width=10)
    assert "That saves 26,000 embedding parameters" in verdict(pruned, 400)
    assert pruned._repr_html_().count("<img") == 1


@pytest.mark.hub
@pytest.mark.flores
@pytest.mark.parametrize(
    ("language", "after", "changed"),
    [("kor_Hang", 41_257, 0), ("deu_Latn", 42_035, 3), ("hin_Deva", 86_151, 1)],
)
def test_the_published_savings(language, after, changed):
    old = explorer.load(SMOL)
    new = explorer.extend(old, flores("dev", language), 2000)
    assert count(new, flores("devtest", language)) == pytest.approx(after, rel=0.01)
    english = flores("devtest", "eng_Latn")
    assert sum(map(list.__ne__, old.encode_batch(english), new.encode_batch(english))) == changed
    assert ("That is a floor" in new.describe()["source"]) == (language == "hin_Deva")


@pytest.mark.hub
@pytest.mark.flores
def test_a_study_of_hindi_names_the_floor_and_the_models_width():
    study = study_extension(SMOL, flores("dev", "hin_Deva"), 2000)
    sentence = verdict(study, study.sizes[-1])
    assert "More entries cannot help" in sentence and "at 576 an entry" in sentence


@pytest.mark.hub
@pytest.mark.flores
def test_english_and_german_need_a_twentieth_of_xlm_r():
    lines = [
        line for p in ("dev", "devtest") for x in ("eng_Latn", "deu_Latn") for line in flores(p, x)
    ]
    assert 14_076 <= explorer.prune("FacebookAI/xlm-roberta-base", lines).n_words < 14_200


@pytest.mark.hub
def test_the_manuals_lines_resize_gpt2s_embedding():
    from huggingface_hub import hf_hub_download
    from safetensors import safe_open

    with safe_open(hf_hub_download("openai-community/gpt2", "model.safetensors"), "np") as file:
        matrix = file.get_tensor("wte.weight")
    manual = (Path(__file__).parents[2] / "docs/adapting.md").read_text(encoding="utf-8")
    names = {"explorer": explorer}
    exec(manual[manual.index("import numpy") :].partition("```")[0], names)
    old = explorer.load("openai-community/gpt2")

    new = explorer.extend(old, sample()["Korean"], 50)
    grown = names["resized"](matrix, old, new)
    assert grown.shape == (50_307, 768) and np.array_equal(grown[:50_257], matrix)
    [first] = new.model.merges[-50:-49]
    assert np.allclose(grown[50_257], matrix[list(map(old.token_id, first))].mean(axis=0))

    small, text = explorer.prune(old, sample()["English"]), sample()["English"][0]
    assert np.array_equal(
        names["resized"](matrix, old, small)[small.encode(text)], matrix[old.encode(text)]
    )


def test_a_pattern_lets_a_new_vocabulary_keep_vowel_signs():
    hindi = sample()["Hindi"]
    usual, own = (explorer.train(hindi, vocab_size=600, **o) for o in ({}, {"pattern": "o200k"}))
    assert count(own, hindi) < 0.8 * count(usual, hindi)
    with pytest.raises(ExplorerError, match="No pattern is named 'o20k'"):
        explorer.train(hindi, pattern="o20k")


def test_added_words_count_as_one_token_in_a_measurement():
    added = explorer.load("demo-byte-bpe").with_added_tokens(["안녕하세요"])
    assert explorer.measure(["안녕하세요"], [added]).to_frame()["tokens"].tolist() == [1]
