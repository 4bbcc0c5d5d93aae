import json

import pytest

import explorer
from explorer.prompts import ctrl_codes
from explorer.prompts.ctrl_codes import CONTROL_CODES, check_control_codes, control_code_warning
from tests.data import GOLDEN, golden


def test_the_table_is_transformers_own():
    from transformers import CTRLTokenizer

    assert CONTROL_CODES == CTRLTokenizer.control_codes == golden("ctrl.json")["control_codes"]
    assert len(CONTROL_CODES) == 55


def test_codes_are_checked_against_the_loaded_vocabulary(tmp_path):
    checked = check_control_codes(GOLDEN / "ctrl").set_index("code")
    assert checked.loc["Links", ["status", "ids"]].tolist() == [ctrl_codes.OTHER_ID, [184]]
    assert {ctrl_codes.SPLIT, ctrl_codes.UNKNOWN} < set(checked["status"])

    vocab = json.loads((GOLDEN / "ctrl/vocab.json").read_bytes()) | {"Links": 63674}
    (tmp_path / "vocab.json").write_text(json.dumps(vocab))
    (tmp_path / "merges.txt").write_bytes((GOLDEN / "ctrl/merges.txt").read_bytes())
    assert check_control_codes(tmp_path).set_index("code").status["Links"] == ctrl_codes.RELEASED


@pytest.mark.parametrize(
    ("prompt", "message"),
    [
        ("Hello Links", "does not start with a control code"),
        ("", "does not start with a control code"),
        ("links: Hello", "Write Links exactly"),
        ("Links\nHello", "whitespace beside Links"),
        ("Narcissus Hello", "not one token"),
    ],
)
def test_warnings(prompt, message):
    tokenizer = explorer.load(GOLDEN / "ctrl")
    assert message in control_code_warning(tokenizer, prompt)
    assert control_code_warning(tokenizer, ctrl_codes.with_control_code("Links", prompt)) is None


def test_the_demo_has_every_code_as_one_token():
    assert set(check_control_codes("demo-ctrl")["status"]) == {"one token, other id"}
