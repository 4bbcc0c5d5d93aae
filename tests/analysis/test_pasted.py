"""Ids and sizes as people paste them."""

import pytest

from explorer.analysis.pasted import looks_like_ids, parse_ids, parse_sizes
from explorer.errors import ExplorerError


@pytest.mark.parametrize(
    "pasted",
    [
        "ids: 1, 22",
        '{"input_ids": [1, 22], "attention_mask": [1, 1]}',
        "{'attention_mask': [1, 1], 'token_type_ids': [0, 0], 'input_ids': [1, 22]}",
        "{'input_ids': tensor([[ 1, 22]], device='cuda:0'),\n 'attention_mask': tensor([[1, 1]])}",
        "{'input_ids': [1, 22], 'offset_mapping': [(0, 1), (1, 3)]}",
        "1\r\n22\r\n",
    ],
)
def test_one_sequence_is_found(pasted):
    assert looks_like_ids(pasted) and parse_ids(pasted) == [1, 22]


@pytest.mark.parametrize(
    "pasted",
    [
        "[[1, 2], [3, 4]]",
        "[1, 2]\n[3, 4]",
        "array([[1, 2],\n       [3, 4]])",
        "[tensor([1, 2]), tensor([3, 4])]",
        "{'input_ids': [[1, 2], [3]], 'attention_mask': [[1, 1], [1]]}",
        "ids: 1 2\nids: 3 4",
    ],
)
def test_two_sequences_are_not_merged(pasted):
    assert looks_like_ids(pasted)
    with pytest.raises(ExplorerError, match="2 sequences"):
        parse_ids(pasted)


@pytest.mark.parametrize(
    "text",
    ["See footnote [1] here.", "[1] is a note", "Note: 5", "kids: 2", "<|0|> 12 <|5|>", "..."],
)
def test_a_transcript_is_not_ids(text):
    assert not looks_like_ids(text)


@pytest.mark.parametrize(
    "typed", ["1,024 2,048", "1024,2048", "1,024, 2,048", "[1_024, 2_048]", "1.024; 2.048"]
)
def test_sizes(typed):
    assert parse_sizes(typed) == [1024, 2048]


@pytest.mark.parametrize("typed", ["", "1.5", "-5", "256,512", "1,024,2,048", "many"])
def test_sizes_that_are_unclear(typed):
    with pytest.raises(ExplorerError, match="size"):
        parse_sizes(typed)
