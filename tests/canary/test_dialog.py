"""Prompts, beyond the golden cases."""

import json
from io import BytesIO

import pytest
import sentencepiece
from hypothesis import given
from hypothesis import strategies as st

import explorer
from explorer import ExplorerError
from explorer.backends.canary import timestamps
from explorer.prompts.canary import draft
from explorer.prompts.canary.formats import formats_of
from explorer.prompts.canary.transcript import Word, decode_output
from explorer.training.canary import build_special_model
from explorer.views import canary as charts
from explorer.views.prompt import changes, moves, strip_html
from tests.canary.fixtures import CANARY, answer, loose, processor, unified_as_json, user
from tests.families import texts
from tests.test_contract import check_contract

timed_texts = st.lists(
    st.sampled_from(["<|0|>", "<|5|>", "<|12|>", " ", " ", "\n", "Hello", "big", "<", "é"]),
    max_size=14,
).map("".join)


@given(context=texts, prefix=texts, text=texts)
def test_a_unified_turn_is_what_sentencepiece_makes_of_the_whole_template(context, prefix, text):
    rest = "<|emo:undefined|><|en|><|en|><|pnc|><|noitn|><|notimestamp|><|nodiarize|>"
    whole = [
        f"<|startofcontext|>{context}<|startoftranscript|>{rest}",
        prefix,
        f"{text}<|endoftext|>",
    ]
    expected = [i for turn in whole for i in processor("unified").encode(turn)]
    turns = [
        user(decodercontext=context),
        {"role": "user_prefix", "slots": {"prefix": prefix}},
        answer(text),
    ]
    for tokenizer in (loose("unified"), unified_as_json()):
        assert explorer.encode_dialog(tokenizer, turns).input_ids == expected


@given(text=timed_texts)
def test_timestamps_stay_in_place_and_every_difference_from_nemo_is_reported(text):
    tokenizer = loose("agg2")
    ids = check_contract(tokenizer, text).ids
    assert ids == tokenizer.text_to_ids(text, "en") == tokenizer.trace(text).ids
    assert "".join(timestamps.in_place(text)) == "".join(text.split())
    if "<|" in text and timestamps.by_count(text) != timestamps.in_place(text):
        assert explorer.encode_dialog(tokenizer, [answer(text)]).warnings


@pytest.mark.hub
def test_the_released_model():
    name = "nvidia/canary-1b-v2"
    prompt = explorer.encode_dialog(name, [user()], "canary2")
    assert prompt.input_ids == [16053, 7, 4, 16, 64, 64, 5, 9, 11, 13]
    content = {
        "type": "text",
        "source_language": "en",
        "target_language": "en",
        "punctuation": True,
    }
    chat = explorer.encode_chat(name, [{"role": "user", "content": [content]}])
    assert chat.input_ids == prompt.input_ids[1:]
    pair = explorer.encode_dialog(name, [user(target_lang="de"), answer("Guten Morgen.")])
    assert (pair.answer_ids, pair.warnings) == ([1389, 4127, 4764, 1539, 16073, 3], ())
    year = explorer.encode_dialog(name, [answer("in 1984")])
    assert year.pieces == ["▁in", "▁", *"1984", "<|endoftext|>"]
    assert "knows only bg, cs" in explorer.encode_dialog(name, [user(target_lang="ja")]).warnings[0]


def test_each_id_has_its_slot_role_and_sub_tokenizer():
    turns = [user(decodercontext="Hallo", target_lang="de"), answer("Hello")]
    frame = explorer.encode_dialog(loose("agg2"), turns).to_frame()
    assert frame.loc[
        [0, 1, 5, 10, 11], ["id", "slot", "language", "part", "mask"]
    ].values.tolist() == [
        [7, "template", "spl_tokens", "context", False],
        [1548, "decodercontext", "de", "context", False],
        [76, "target_lang", "spl_tokens", "context", False],
        [1307, "text", "en", "answer", True],
        [3, "template", "spl_tokens", "answer", True],
    ]
    empty = explorer.encode_dialog(loose("unified"), [answer("")])
    assert empty.slots == ["template"] * 2


@pytest.mark.parametrize(
    ("turns", "message"),
    [
        ([], "one or more turns"),
        (user(), "list of one or more"),
        ("hello", "not a turn"),
        ([{"role": ["user"], "slots": {}}], "no role"),
        ([user(pnc="YES")], "Choose from: yes"),
        ([user(source_lang=None)], "only strings"),
        ([user(source_lang="EN")], "Choose from: en, de, es, fr"),
        ([answer("<|900|> a <|1|>")], "run from <.0.> to <.899.>"),
    ],
)
def test_bad_dialogs(turns, message):
    with pytest.raises(ExplorerError, match=message):
        explorer.encode_dialog(loose("agg2"), turns)


def test_a_task_and_a_taskname_must_agree():
    turns = [user(task="asr", taskname="transcribe")]
    assert explorer.encode_dialog(loose("agg1"), turns).input_ids == [3, 4, 8, 4, 11]
    with pytest.raises(ExplorerError, match="disagree"):
        explorer.encode_dialog(loose("agg1"), [user(task="asr", taskname="ast")])


@pytest.mark.parametrize("name", [*CANARY["tokenizers"], "demo-canary"])
def test_every_preset_encodes_and_its_manifest_row_gives_the_same_ids(name):
    tokenizer = explorer.load(name) if name == "demo-canary" else loose(name)
    for form in formats_of(tokenizer):
        for preset in draft.presets(tokenizer, form).values():
            prompt = explorer.encode_dialog(tokenizer, draft.turns(preset, form), form.name)
            fields = draft.manifest_row(preset, tokenizer, form)
            row = explorer.encode_manifest_row(tokenizer, fields, form.name)
            found = explorer.check_manifest(
                tokenizer, BytesIO(json.dumps(fields).encode()), form.name
            )
            assert name != "demo-canary" or not found.findings
            assert row.input_ids[: len(prompt)] == prompt.input_ids
            assert name != "demo-canary" or not prompt.warnings
    assert charts.id_ranges(tokenizer)["size"].sum() == tokenizer.n_words
    assert charts.id_range_chart(tokenizer).to_dict()["layer"]


@pytest.mark.parametrize("name", ["agg2", "unified"])
@pytest.mark.parametrize("as_text", [False, True])
def test_output_is_taken_apart(name, as_text):
    tokenizer = loose(name)
    turns = [
        user(decodercontext="Hallo Welt", target_lang="de", timestamp="yes"),
        answer("<|0|> Guten <|5|> <|6|> Morgen, <|12|>", "de"),
    ]
    ids = explorer.encode_dialog(tokenizer, turns).input_ids
    transcript = decode_output(tokenizer, tokenizer.decode(ids) if as_text else ids)
    assert transcript.words == [
        Word("Guten", "de", 0, 0.4, None),
        Word("Morgen,", "de", 0.48, 0.96, None),
    ]
    assert (transcript.format, transcript.markers) == ("canary2", ["<|endoftext|>"])
    assert transcript.prompt["decodercontext"] == "Hallo Welt"
    assert transcript.prompt["timestamp"] == "timestamp"
    assert charts.timeline(transcript).data["end"].tolist() == [0.4, 0.96]


def test_output_of_the_first_format_and_output_without_a_prompt():
    first = decode_output(loose("agg1"), [3, 4, 9, 5, 10, 356, 407, 327, 397, 2])
    assert (first.format, first.prompt["task"], first.text) == ("canary", "translate", "hallo welt")
    bare = decode_output(loose("agg2"), "<|spk1|>good day")
    assert (bare.format, bare.words[1]) == (None, Word("day", None, None, None, "spk1"))


def test_the_strip_marks_what_moved_and_keeps_text_as_text():
    before = explorer.encode_dialog(loose("agg2"), [user()])
    after = explorer.encode_dialog(loose("agg2"), [user(target_lang="de", decodercontext="Hallo")])
    assert moves(before, after) == {1: None, 5: 62}
    assert changes(before, after) == "Changed: decodercontext 0 → 1 ids; target_lang 62 → 76."
    assert "&lt;|de|&gt;" in strip_html(after) and "<|" not in strip_html(after)


def test_the_default_special_model_is_the_flash_models():
    def pieces(model):
        return model.id_to_piece(list(range(len(model))))

    built = sentencepiece.SentencePieceProcessor(model_proto=build_special_model())
    assert pieces(built) == pieces(processor("spl_tokens"))
    odd = sentencepiece.SentencePieceProcessor(model_proto=build_special_model(["a,b", "<pad>"]))
    assert pieces(odd)[7:] == ["<|a,b|>", "▁"]
    for name in ("", "a b", "a|b", "a\n", 3):
        with pytest.raises(ExplorerError, match="cannot name"):
            build_special_model([name])
