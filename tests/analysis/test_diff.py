"""Each kind of change is made on purpose, and must be found and blamed on its stage."""

import os
from pathlib import Path

import pandas as pd
import pytest
import sentencepiece
from click.testing import CliRunner
from sentencepiece.sentencepiece_model_pb2 import ModelProto

import explorer
from explorer.analysis.overlapping import changes
from explorer.analysis.probes import built_in, every_byte, own_text
from explorer.backends.llama_cpp import header
from explorer.cli import main
from explorer.views.diff import parts
from tests.analysis.editing import edited
from tests.data import GOLDEN
from tests.families import LINES, LOCAL, family

GPT2, BERT = "openai-community/gpt2", "google-bert/bert-base-uncased"
SMOL, XLMR = "HuggingFaceTB/SmolLM2-135M-Instruct", "FacebookAI/xlm-roberta-base"


def in_file(found):
    """Without what `tokenizer_config.json` says, which an edited copy lacks."""
    return [c for c in found.changes if not c.item.startswith(("model max length", "role"))]


def swap_ids(content):
    vocab = content["model"]["vocab"]
    vocab["a"], vocab["b"] = vocab["b"], vocab["a"]


def remove_last_entry(content):
    del content["model"]["vocab"]["".join(content["model"]["merges"].pop())]


def split_digits(content):
    steps = [{"type": "Digits", "individual_digits": True}, content["pre_tokenizer"]]
    content["pre_tokenizer"] = {"type": "Sequence", "pretokenizers": steps}


CHANGES = [
    ("normalizer", lambda content: content.update(normalizer={"type": "NFKC"})),
    ("pre-tokenizer", split_digits),
    ("pre-tokenizer", lambda content: content["pre_tokenizer"].update(add_prefix_space=True)),
    ("added tokens", lambda content: content.update(added_tokens=[])),
    ("added tokens", lambda content: content["added_tokens"][0].update(lstrip=True)),
    ("model", lambda content: content["model"]["merges"].pop()),
    ("model", lambda content: content["model"]["merges"].reverse()),
    ("vocabulary", remove_last_entry),
    ("numbering", swap_ids),
]


@pytest.mark.parametrize(("stage", "change"), CHANGES)
def test_a_change_is_found_and_blamed_on_its_stage(stage, change):
    before, after = explorer.load("demo-byte-bpe"), edited(change)
    found = explorer.diff(before, after)
    assert not found.identical
    assert list(found.stages) == [stage]
    for each in found.differences:
        ids = before.encode(each.text), after.encode(each.text).ids
        assert (each.a_ids, each.b_ids) == ids
        assert ids[0][: each.index] == ids[1][: each.index]
        assert ids[0][each.index : each.index + 1] != ids[1][each.index : each.index + 1]
        assert len(each.text) <= 30


def test_pieces_ignore_renumbering_which_is_still_listed():
    found = explorer.diff("demo-byte-bpe", edited(swap_ids), by="pieces")
    assert found.identical
    assert [(c.item, c.a[:2]) for c in found.changes if c.section == "vocabulary"] == [
        ("renumbered", "2:")
    ]


def replacing(pattern):
    step = {"type": "Replace", "pattern": pattern, "content": "magic"}
    return edited(lambda content: content.update(normalizer=step))


@pytest.mark.parametrize(
    ("pattern", "text"), [({"String": "xyzzy"}, "xyzzy"), ({"Regex": r"\p{Ogham}+"}, "ᚁ")]
)
def test_a_rare_rule_is_exposed_by_texts_built_from_it(pattern, text):
    found = explorer.diff("demo-byte-bpe", replacing(pattern))
    assert any(each.text == text or "\u1681" <= each.text <= "\u169c" for each in found.differences)
    assert list(found.stages) == ["normalizer"]
    assert found.differing["built from the changes"] > 0


def test_only_the_users_text_shows_a_rarer_one():
    after = replacing({"Regex": "x[y]z[z]y"})
    unshown = explorer.diff("demo-byte-bpe", after)
    assert (unshown.verdict, unshown.identical) == ("changed", False)
    assert "differ in their normalizer, though none of" in unshown.summary
    long = "filler " * 30_000 + "say xyzzy twice" + " filler" * 9000
    found = explorer.diff("demo-byte-bpe", after, iter(["plain", long, "\ud800"]))
    [only] = found.differences
    assert (only.text, only.stage, only.original) == ("xyzzy", "normalizer", long)
    assert "your texts: 1 of 3" in found.summary


def test_judging_on_the_users_texts_alone():
    after = edited(lambda content: content["model"]["merges"].reverse())
    agreed = explorer.diff("demo-byte-bpe", after, "7", only_texts=True)
    assert (agreed.identical, agreed.tried) == (True, {"your texts": 1})
    assert agreed.summary.endswith("but differ in their merges.")
    lines = explorer.diff("demo-byte-bpe", after, ["7", *LINES], only_texts=True)
    count = sum(explorer.load("demo-byte-bpe").encode(t) != after.encode(t).ids for t in LINES)
    assert count and f"(your texts: {count} of {len(LINES) + 1})" in lines.summary
    with pytest.raises(explorer.ExplorerError, match="no texts of yours"):
        explorer.diff("bytes", "bytes", [], only_texts=True)


def add_unreachable_entry(content):
    content["model"]["vocab"]["xyzzy"] = len(content["model"]["vocab"])


def swap_merges_that_never_meet(content):
    merges = content["model"]["merges"]
    at = next(
        i for i in range(500, 600) if not set("".join(merges[i])) & set("".join(merges[i + 1]))
    )
    merges[at : at + 2] = merges[at + 1], merges[at]


@pytest.mark.parametrize(
    ("name", "change", "part"),
    [
        ("demo-byte-bpe", add_unreachable_entry, "entries"),
        ("demo-byte-bpe", swap_merges_that_never_meet, "merges"),
        ("demo-byte-bpe", lambda c: c["model"].update(fuse_unk=True), "model settings"),
        ("demo-wordpiece", lambda c: c.update(post_processor=None), "frame"),
    ],
)
def test_a_change_that_no_text_shows_is_not_called_the_same(name, change, part):
    found = explorer.diff(name, edited(change, name))
    assert (found.verdict, found.changed_parts, found.identical) == ("changed", [part], False)
    assert "same" not in found.summary and found.changes


def test_another_languages_model_is_compared_too():
    models = {key: GOLDEN / f"canary/{key}/tokenizer.model" for key in ("spl_tokens", "en", "de")}
    proto = ModelProto.FromString(models["de"].read_bytes())
    proto.pieces[50].score -= 3
    rescored = explorer.load(
        sentencepiece.SentencePieceProcessor(model_proto=proto.SerializeToString())
    )
    found = explorer.diff(explorer.load(models), explorer.load(models | {"de": rescored}))
    assert found.changed_parts == ["model for de"]
    assert [change.item for change in found.changes] == [f"de: score of {proto.pieces[50].piece}"]


def test_progress_counts_texts_and_can_stop_the_work():
    heard = []
    found = explorer.diff("bytes", "bytes", progress=lambda done, total: heard.append(done))
    assert heard == sorted(heard) and heard[-1] == sum(found.tried.values())
    with pytest.raises(ZeroDivisionError):
        explorer.diff("bytes", "bytes", progress=lambda done, total: 1 / 0)


@pytest.mark.hub
def test_two_swapped_merges_of_gpt2():
    def swap(content):
        merges = content["model"]["merges"]
        merges[2926], merges[2927] = merges[2927], merges[2926]

    found = explorer.diff(GPT2, edited(swap, GPT2))
    assert [change[2:] for change in in_file(found)] == [
        ("rank 2,926", "rank 2,927"),
        ("rank 2,927", "rank 2,926"),
    ]
    first = found.differences[0]
    assert (first.text, first.stage) == (" biers", "model")
    assert sorted([first.a_pieces, first.b_pieces]) == [["Ġb", "iers"], ["Ġbi", "ers"]]


@pytest.mark.hub
def test_berts_longest_word():
    found = explorer.diff(
        BERT, edited(lambda c: c["model"].update(max_input_chars_per_word=50), BERT)
    )
    assert in_file(found) == [("model", "max_input_chars_per_word", "100", "50")]
    assert {(len(each.text), each.stage) for each in found.differences} == {(51, "model")}


@pytest.mark.hub
def test_berts_normalizer_is_blamed_and_its_entries_are_not():
    after = edited(lambda c: c["normalizer"].update(handle_chinese_chars=False), BERT)
    found = explorer.diff(BERT, after)
    assert list(found.stages) == ["normalizer"]
    assert [change.item for change in in_file(found)] == [
        "normalizer: BertNormalizer handle_chinese_chars"
    ]
    assert changes(BERT, after).empty


def test_another_unknown_token_changes_no_entry():
    after = edited(lambda c: c["model"].update(unk_token="[MASK]"), "demo-wordpiece")
    found = explorer.diff("demo-wordpiece", after)
    assert (found.changed_parts, list(found.stages)) == (["model settings"], ["model"])


def test_a_missing_decoder():
    found = explorer.diff("demo-byte-bpe", edited(lambda c: c.update(decoder=None)), "a b")
    assert (list(found.stages), found.identical) == (["decoder"], False)
    assert (found.differences[0].a_decoded, found.differences[0].b_decoded) == (" ", "Ġ")
    assert "decode differently" in found.summary and "different ids" not in found.summary
    assert parts(found)[1].iloc[0].tolist()[2:4] == ["␣", "Ġ"]


@pytest.mark.parametrize("name", LOCAL)
def test_every_family_equals_itself_and_not_another(name):
    tokenizer, _ = family(name)
    same = explorer.diff(tokenizer, tokenizer)
    assert (same.identical, same.changes, len(same.to_frame())) == (True, [], 0)
    other = explorer.diff(tokenizer, family("llama3" if name != "llama3" else "gemma")[0])
    assert not other.identical
    assert len(parts(other)[1]) == len(other.to_frame()) == len(other.differences) > 0


def test_a_refusal_is_a_difference():
    assert "refusal" in explorer.diff("mock", "bytes").stages


@pytest.mark.parametrize(
    "options", [{"by": "bytes"}, {"texts": 5}, {"texts": [5]}, {"texts": b"a"}]
)
def test_bad_arguments(options):
    with pytest.raises(explorer.ExplorerError):
        explorer.diff("bytes", "bytes", **options)


@pytest.mark.hub
def test_transformers_drops_smollm2s_digits_step():
    found = explorer.diff(SMOL, f"transformers:{SMOL}")
    assert list(found.stages) == ["pre-tokenizer"]
    assert found.differences[0][:3] == ("  2", 0, "pre-tokenizer")
    assert [change.item for change in found.changes] == ["pre-tokenizer"]


@pytest.mark.hub
@pytest.mark.openai
def test_gpt2_is_r50k_base():
    found = explorer.diff("openai-community/gpt2", "r50k_base")
    assert found.identical
    assert found.tried["tokens' own texts"] > 50_000
    assert f"all {sum(found.tried.values()):,} texts" in found.summary
    assert not [change for change in found.changes if change.section in ("vocabulary", "model")]


@pytest.mark.hub
def test_xlm_rs_model_and_json_part_on_decomposed_text_and_little_else():
    found = explorer.diff(f"sp:{XLMR}", XLMR, by="pieces")
    stages = {each.text: each.stage for each in found.differences}
    assert (stages["e\u0323\u0302"], stages["<s>"]) == ("normalizer", "added tokens")
    assert sum(found.differing.values()) < 200


def test_the_probes_hold_every_byte_of_utf8():
    never = {0xC0, 0xC1, *range(0xF5, 0x100)}
    assert set("".join(every_byte()).encode()) == set(range(256)) - never
    assert set("".join(every_byte())) <= set("".join(built_in()))
    assert b"\x80\xe3\x81" in own_text(b"\x80\xe3\x81").encode()
    assert own_text(b"\xff") is None


@pytest.mark.hub
@pytest.mark.gguf
def test_whether_converting_to_gguf_changed_the_ids(tmp_path):
    path = Path(os.environ["GGUF_DIR"], "ggml-vocab-gpt-2.gguf")
    assert explorer.diff(GPT2, path).identical
    with path.open("rb") as stream:
        fields = {**header.read(stream, path.name), "tokenizer.ggml.pre": "llama-bpe"}
    (tmp_path / "wrong.gguf").write_bytes(header.write(fields))
    found = explorer.diff(GPT2, tmp_path / "wrong.gguf", ["in 1874", "plain"], only_texts=True)
    assert "(your texts: 1 of 2); at fault: pre-tokenizer." in found.summary


def test_the_command_can_judge_on_piped_texts_alone(tmp_path):
    edited(add_unreachable_entry).save(str(path := tmp_path / "tokenizer.json"))

    def run(*more):
        return CliRunner().invoke(
            main, ["diff", "-t", "demo-byte-bpe", "-t", str(path), *more], "Hi"
        )

    unshown, judged = run("--changes", "--format", "csv"), run("--only-texts", "-")
    assert (unshown.exit_code, judged.exit_code, run("--only-texts").exit_code) == (1, 0, 2)
    assert "xyzzy" in unshown.stdout and "none of the" in unshown.stderr
    assert "all 1 text tried (your texts: 1)" in judged.stdout


@pytest.mark.gguf
def test_the_space_that_phi_3s_tokens_take_up_is_blamed_on_them():
    pair = [Path(os.environ["GGUF_DIR"], f"ggml-vocab-{n}.gguf") for n in ("phi-3", "llama-spm")]
    assert explorer.diff(*pair, ["</s> "], only_texts=True).stages == {"added tokens": 1}


def test_the_users_texts_are_a_corpus_and_never_the_names_of_its_parts(tmp_path):
    a, b = "demo-byte-bpe", "bytes"
    (path := tmp_path / "held-out.txt").write_text("the river")
    for texts in path, [path], {"en": ["the river"]}, pd.DataFrame({"text": ["the river"]}):
        [difference] = explorer.diff(a, b, texts, only_texts=True).differences
        assert difference.original == "the river"
    for name in str(path), [str(path)]:
        with pytest.raises(explorer.ExplorerError, match="also the name of a file"):
            explorer.diff(a, b, name, only_texts=True)
