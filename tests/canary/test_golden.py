"""NeMo's own outputs, for every way in which each tokenizer can be loaded."""

import pytest
import sentencepiece

import explorer
from explorer.training.canary import build_special_model
from tests.canary.fixtures import CANARY, answer, loose, unified_as_json
from tests.data import GOLDEN

SETUPS = CANARY["tokenizers"]


def routes(name):
    return ["models"] + ["archive"] * ("archive" in SETUPS[name]) + ["json"] * (name == "unified")


def load(name, route):
    if route == "archive":
        return explorer.load(GOLDEN / SETUPS[name]["archive"])
    return unified_as_json() if route == "json" else loose(name)


def encode(tokenizer, op, given):
    if op == "dialog":
        return explorer.encode_dialog(tokenizer, given["turns"], given["format"])
    return explorer.encode_manifest_row(tokenizer, **given)


def run(tokenizer, op, given):
    if op == "spl_token_to_id":
        return {"id": tokenizer.spl_token_to_id(given["name"])}
    if op == "build_special":
        model = sentencepiece.SentencePieceProcessor(
            model_proto=build_special_model(given["tokens"])
        )
        return {"vocab": model.id_to_piece(list(range(len(model))))}
    if op in ("dialog", "manifest"):
        prompt = encode(tokenizer, op, given)
        assert len(prompt.slots) == len(prompt.input_ids)
        columns = ("input_ids", "context_ids", "answer_ids", "mask", "pieces")
        return {name: value for name in columns if (value := getattr(prompt, name)) is not None}
    ids = given.get("ids") or tokenizer.text_to_ids(given["text"], given.get("lang"))
    decoded = tokenizer.decode(ids)
    found = {"pieces": [t.piece for t in tokenizer.vocabulary.lookup(ids)], "decoded": decoded}
    if op == "text_to_ids":
        return found | {"ids": ids}
    return found | {
        "langs": tokenizer.languages_of(ids),
        "majority_lang": tokenizer.ids_to_lang(ids),
        "words": tokenizer.ids_to_words_and_langs(ids),
    }


CASES = [
    pytest.param(case, route, id=f"{case['id']}-{route}")
    for case in CANARY["cases"]
    for route in routes(case["tokenizer"])
]


@pytest.mark.parametrize(("case", "route"), CASES)
def test_case(case, route):
    tokenizer, given = load(case["tokenizer"], route), case["input"]
    expected = case["recommended" if case["verdict"] == "bug" else "upstream"]
    if case["id"] == "v2_partial_context":
        with pytest.raises(explorer.ExplorerError, match="prompt_language"):
            run(tokenizer, case["op"], given)
        [turn] = given["turns"]
        given = given | {"turns": [turn | {"slots": turn["slots"] | {"prompt_language": "en"}}]}
    if "error" in expected:
        with pytest.raises(explorer.ExplorerError):
            run(tokenizer, case["op"], given)
        return
    assert run(tokenizer, case["op"], given) == expected

    if case["op"] in ("dialog", "manifest"):
        prompt, theirs = encode(tokenizer, case["op"], given), case["upstream"].get("input_ids")
        assert prompt.nemo_ids == (None if theirs == prompt.input_ids else theirs)
        assert prompt.warnings or prompt.nemo_ids is None
    elif case["verdict"] == "bug":
        prompt = explorer.encode_dialog(tokenizer, [answer(given["text"])])
        assert prompt.nemo_ids[:-1] == case["upstream"]["ids"]
        assert prompt.warnings == tokenizer.tokenize(given["text"]).warnings != ()


@pytest.mark.parametrize(("name", "route"), [(n, route) for n in SETUPS for route in routes(n)])
def test_sizes_and_roles(name, route):
    tokenizer, setup = load(name, route), SETUPS[name]
    assert tokenizer.n_words == setup["vocab_size"]
    for role in ("bos_id", "eos_id", "pad_id", "nospeech_id"):
        assert getattr(tokenizer, role) == setup[role]
    assert tokenizer.offsets == setup.get("offsets")
    if "special_token_count" in setup:
        assert len(tokenizer.special_tokens) == setup["special_token_count"]
