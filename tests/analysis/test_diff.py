"""Each kind of change is made on purpose, and must be found and blamed on its stage."""

import json

import pytest
import tokenizers

import explorer
from explorer.analysis.probes import built_in, every_byte, own_text
from explorer.views.diff import parts
from tests.families import LOCAL, family

SMOL, XLMR = "HuggingFaceTB/SmolLM2-135M-Instruct", "FacebookAI/xlm-roberta-base"


def edited(change, name="demo-byte-bpe"):
    content = json.loads(explorer.load(name).files()["tokenizer.json"])
    change(content)
    return tokenizers.Tokenizer.from_str(json.dumps(content))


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


def test_only_the_users_text_shows_a_rare_change():
    replace = {"type": "Replace", "pattern": {"String": "xyzzy"}, "content": "magic"}
    after = edited(lambda content: content.update(normalizer=replace))
    assert explorer.diff("demo-byte-bpe", after).identical
    long = "filler " * 30_000 + "say xyzzy twice" + " filler" * 9000
    found = explorer.diff("demo-byte-bpe", after, iter(["plain", long, "\ud800"]))
    [only] = found.differences
    assert (only.text, only.stage, only.original) == ("xyzzy", "normalizer", long)
    assert (found.tried["your texts"], found.differing["your texts"]) == (3, 1)
    assert explorer.diff("demo-byte-bpe", after, "xyzzy").tried["your texts"] == 1


def test_a_changed_frame_is_named_though_the_ids_of_texts_agree():
    after = edited(lambda content: content.update(post_processor=None), "demo-wordpiece")
    found = explorer.diff("demo-wordpiece", after)
    assert found.identical
    assert "different special tokens around" in found.summary
    assert ("configuration", "frame", "[CLS] $A [SEP]", None) in found.changes


def test_an_entry_that_no_text_reaches_is_named():
    def add_entry(content):
        content["model"]["vocab"]["xyzzy"] = len(content["model"]["vocab"])

    found = explorer.diff("demo-byte-bpe", edited(add_entry))
    assert found.identical
    assert found.summary.endswith("but do not have the same entries.")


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
@pytest.mark.parametrize("by", ["ids", "pieces"])
def test_gpt2_is_r50k_base(by):
    found = explorer.diff("openai-community/gpt2", "r50k_base", by=by)
    assert found.identical
    assert found.tried["tokens' own texts"] > 50_000
    assert f"all {sum(found.tried.values()):,} texts" in found.summary
    assert not [change for change in found.changes if change.section == "vocabulary"]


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
