import pytest

import explorer
from explorer import ExplorerError
from explorer.analysis import special
from explorer.views.special import frame_table, role_grid
from tests import makers
from tests.families import LOCAL, family

XLMR = "FacebookAI/xlm-roberta-base"


@pytest.mark.makers
def test_a_bos_before_the_second_text_is_no_separator():
    found = special.roles(makers.path("Tekken")).set_index("role")["id"].dropna()
    assert found["bos"] == 1 and "sep" not in found


@pytest.mark.hub
def test_roles_shared_and_missing():
    assert special.roles(XLMR).set_index("role")["id"].dropna().to_dict() == {
        **{"bos": 0, "eos": 2, "pad": 1, "unk": 3, "mask": 250001, "cls": 0, "sep": 2}
    }
    assert special.role_notes("openai-community/gpt2") == [
        "Id 50256 is BOS and EOS.",
        "No pad, unknown, mask or separator token.",
        "Batches need a stand-in for padding.",
    ]
    assert "hide EOS" in special.role_notes("HuggingFaceTB/SmolLM2-135M-Instruct")[1]
    assert frame_table([explorer.load(XLMR)])["A pair"][0] == "<s> A </s> </s> B </s>"


@pytest.mark.hub
@pytest.mark.parametrize(
    ("name", "piece", "expected"),
    [
        ("openai-community/gpt2", "<|endoftext|>", special.SWITCHABLE),
        ("google-bert/bert-base-uncased", "[UNK]", special.SWITCHABLE),
        (XLMR, "</s>", special.ALWAYS_TOKEN),
        ("google-t5/t5-small", "</s>", special.ALWAYS_TOKEN),
        ("openai/whisper-tiny", "<|0.00|>", special.ALWAYS_TOKEN),
        ("sp:google-t5/t5-small", "</s>", special.ALWAYS_TEXT),
        ("sp:google-t5/t5-small", "<unk>", special.ALWAYS_TEXT),
    ],
)
def test_what_typing_a_name_does(name, piece, expected):
    assert special.added_tokens(name).set_index("piece")["when_typed"][piece] == expected


@pytest.mark.hub
def test_flags_follow_the_file():
    whisper = special.added_tokens("openai/whisper-tiny")
    assert (len(whisper), whisper["special"].sum()) == (1608, 107)
    assert special.added_tokens("FacebookAI/roberta-base").query("lstrip")["piece"].tolist() == [
        "<mask>"
    ]


@pytest.mark.hub
@pytest.mark.parametrize("side", ["left", "right"])
@pytest.mark.parametrize("length", [8, 20])
def test_truncation_and_padding_as_transformers(side, length):
    from transformers import AutoTokenizer

    name, first, second = "google-bert/bert-base-uncased", "Where is the old owl?", "In the oak."
    tokenizer = explorer.load(name)
    cut = tokenizer.tokenize(first, pair=second, add_special_tokens=True, max_length=length)
    filled = special.padded(cut, length, tokenizer.pad_id, side)
    reference = AutoTokenizer.from_pretrained(name, padding_side=side)
    expected = reference(first, second, max_length=length, truncation=True, padding="max_length")
    assert filled.ids == expected["input_ids"]
    assert "".join(segment.text for segment in filled.segments) == first + second


def test_padding_is_refused_without_a_token_or_past_the_limit():
    cut = explorer.load("bytes").tokenize("a")
    with pytest.raises(ExplorerError, match="no padding token"):
        special.padded(cut, 4, None)
    with pytest.raises(ExplorerError, match="the limit is 1,000,000"):
        special.padded(cut, 10**12, 0)


def test_every_family_has_a_row_and_all_its_added_tokens():
    for tokenizer in [*(family(name)[0] for name in LOCAL), explorer.load("mock")]:
        assert role_grid([tokenizer]).shape == (1, 1 + len(special.ROLES))
        listed = special.added_tokens(tokenizer)["id"].tolist()
        assert listed == [token.id for token in tokenizer.added_tokens]


@pytest.mark.hub
def test_robertas_class_token_and_its_idle_unknown_token():
    roles = special.roles("FacebookAI/roberta-base").set_index("role")
    assert roles["piece"]["cls"] == "<s>"
    notes = special.role_notes("FacebookAI/roberta-base")
    assert notes[-1] == "<unk> is id 3, but the model never falls back to it."
