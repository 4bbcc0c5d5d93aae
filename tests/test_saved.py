"""What users saved must go on opening. Add to `data/saved`; never write it again."""

import json

import pytest

import explorer
from explorer.views import links
from tests.data import GOLDEN

SAVED = GOLDEN.parent / "saved"
EXPECTED = json.loads((SAVED / "expected.json").read_bytes())


@pytest.mark.parametrize("name", EXPECTED["ids"])
def test_a_saved_tokenizer_gives_its_ids(name):
    ids = explorer.load(SAVED / name).encode(EXPECTED["text"], True, True, add_special_tokens=True)
    assert ids == EXPECTED["ids"][name]


def test_a_link_gives_its_state():
    options, values = links.unpack(EXPECTED["link"])
    assert (options, values) == (
        {"demo-canary": {"lang": "de"}},
        {"compare.text": EXPECTED["text"]},
    )
