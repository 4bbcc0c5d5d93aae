"""Slips in a call get an `ExplorerError`, and numpy's values pass for Python's."""

import numpy as np
import pytest

import explorer

BYTES = explorer.load("bytes")
SLIPS = {
    "One tokenizer is taken here": lambda: explorer.audit(["demo-byte-bpe", "bytes"]),
    "Did you mean gpt-4o": lambda: explorer.load("gpt4o"),
    "list of names, or a mapping": lambda: explorer.load("demo-tiktoken", special_tokens=[7]),
    "writes the bytes": lambda: explorer.load("demo-byte-bpe").with_added_tokens(["é"]),
    "second text as pair=": lambda: BYTES.encode("question", "answer"),
    "one sequence at a time": lambda: BYTES.decode(np.array([[1, 2]])),
    "list of ids, not one int": lambda: BYTES.decode(np.array(3)),
    "list of texts, not one str": lambda: BYTES.encode_batch("owl"),
    "list of names, not one NoneType": lambda: BYTES.with_added_tokens(None),
    "None is not a path": lambda: BYTES.save(None),
    "5 is not a path": lambda: explorer.build_tokenizer("sp", 5),
    "True is not a path": lambda: explorer.train(["owl"], save_dir=True),
    "no option truncation.*max_length": lambda: explorer.compare("a", BYTES, truncation=True),
    "not compared. Choose from: bytes": lambda: explorer.compare("a", BYTES)["gpt2"],
    "Choose from: pieces, ids": lambda: explorer.compare("a", BYTES).aligned("tokens"),
}


@pytest.mark.parametrize("message", SLIPS)
def test_a_slip_gets_its_remedy(message):
    with pytest.raises(explorer.ExplorerError, match=message):
        SLIPS[message]()


def test_numpy_values():
    assert BYTES.encode("owl", max_length=np.int64(2)) == [111, 119]
    assert BYTES.encode_batch(np.array(["o", "w"])) == [[111], [119]]
    assert BYTES.decode([np.int32(111)]) == "o"
