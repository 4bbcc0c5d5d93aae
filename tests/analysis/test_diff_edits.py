"""Seeded single edits to real tokenizers: what a brute-force search can show, `diff` must show.

The search knows nothing of merges or overlaps. It puts the edited pieces before and after every
entry of the vocabulary, and asks the tokenizers.
"""

import json
import os
import random
from functools import cache

import pytest
import sentencepiece
import tiktoken
from sentencepiece.sentencepiece_model_pb2 import ModelProto

import explorer
from explorer.analysis.probes import own_text
from tests.analysis.editing import edited

EDITS = int(os.environ.get("EXPLORER_EDITS", 2))
GPT2, T5 = "openai-community/gpt2", "google-t5/t5-small"


@cache
def original(name):
    """A Hub model is cut to its first entries, so that the search stays quick."""

    def shorten(content):
        model, size = content["model"], 3500
        content.update(added_tokens=[], post_processor=None)
        if name == T5:
            characters = [entry for entry in model["vocab"][size:] if len(entry[0]) == 1]
            model["vocab"] = model["vocab"][:size] + characters
        else:
            model["vocab"] = {piece: i for piece, i in model["vocab"].items() if i < size}
            model["merges"] = model["merges"][: size - 256]

    return explorer.load(edited(shorten, name) if name in (GPT2, T5) else name)


def in_json(change):
    def edit(tokenizer, rng):
        touched = []
        after = edited(lambda content: touched.extend(change(content["model"], rng)), tokenizer)
        return after, touched

    edit.__name__ = change.__name__
    return edit


@in_json
def swap_rival_merges(model, rng):
    merges = model["merges"]
    places = range(len(merges))
    rivals = [(i, j) for i in places for j in places[i + 1 : i + 4] if meet(merges[i], merges[j])]
    i, j = rng.choice(rivals)
    merges[i], merges[j] = merges[j], merges[i]
    return ["".join(merges[i]), "".join(merges[j])]


def meet(one, other):
    return one[1] == other[0] or one[0] == other[1]


@in_json
def move_a_merge(model, rng):
    merges = model["merges"]
    pair = merges.pop(at := rng.randrange(len(merges)))
    merges.insert(max(0, at + rng.choice([-300, -30, 30, 300])), pair)
    return ["".join(pair)]


@in_json
def remove_a_merge(model, rng):
    return ["".join(model["merges"].pop(rng.randrange(len(model["merges"]))))]


@in_json
def build_an_entry_another_way(model, rng):
    vocab, merges = model["vocab"], model["merges"]
    ways = [
        (at, [piece[:cut], piece[cut:]])
        for at, piece in enumerate(map("".join, merges))
        for cut in range(1, len(piece))
        if piece[:cut] in vocab and piece[cut:] in vocab and piece[:cut] != merges[at][0]
    ]
    at, merges[at] = rng.choice(ways)
    return ["".join(merges[at])]


@in_json
def rescore(model, rng):
    entry = rng.choice(model["vocab"][3:])
    entry[1] += rng.choice([-1, -0.1, 0.1, 1])
    return [entry[0]]


@in_json
def rename_an_entry(model, rng):
    piece = rng.choice([piece for piece in model["vocab"] if piece.startswith("##")])
    model["vocab"][piece + "\ue000"] = model["vocab"].pop(piece)
    return [piece]


def rescore_in_sentencepiece(tokenizer, rng):
    proto = ModelProto.FromString(tokenizer.files()["tokenizer.model"])
    entry = rng.choice([e for e in proto.pieces if e.type == e.NORMAL and len(e.piece) > 1])
    sizes = [0.1, 1] if tokenizer.model.algorithm == "unigram" else [300.5, 1000]
    entry.score += rng.choice(sizes) * rng.choice([-1, 1])
    after = sentencepiece.SentencePieceProcessor(model_proto=proto.SerializeToString())
    return after, [entry.piece]


def move_a_rank_and_keep_the_ids_apart(tokenizer, rng):
    """Compared by pieces, since a rank is also an id."""
    entries = zip(tokenizer.vocabulary.bytes, tokenizer.vocabulary.kinds, strict=True)
    order = [data for data, kind in entries if kind != "special"]
    data = order.pop(at := rng.randrange(600, len(order)))
    order.insert(at + rng.choice([-300, -30, 30, 300]), data)
    config = json.loads(tokenizer.files()["tokenizer_config.json"])
    ranks = {data: rank for rank, data in enumerate(order)}
    after = tiktoken.Encoding(
        "moved",
        pat_str=config["pattern"],
        mergeable_ranks=ranks,
        special_tokens=config["special_tokens"],
    )
    return after, [next(piece for piece, i in tokenizer.model.entries.items() if i == at)]


def brute_force(before, after, touched):
    """A text that the two cut into different pieces, if there is one."""
    ids = [before.model.entries[piece] for piece in touched]
    runs = [
        run
        for token in before.vocabulary.lookup(ids)
        for other in (b"", *before.vocabulary.bytes)
        for run in (token.bytes + other, other + token.bytes)
    ]
    texts = [lead + text for text in filter(None, map(own_text, runs)) for lead in ("", "z")]
    pieces = [
        dict(zip(t.vocabulary.ids, t.vocabulary.pieces, strict=True)) for t in (before, after)
    ]
    cuts = zip(texts, before.encode_batch(texts), after.encode_batch(texts), strict=True)
    return next(
        (text for text, a, b in cuts if [*map(pieces[0].get, a)] != [*map(pieces[1].get, b)]), None
    )


def from_hub(*values):
    return pytest.param(*values, marks=pytest.mark.hub)


@pytest.mark.parametrize(
    ("name", "edit"),
    [
        from_hub(GPT2, swap_rival_merges),
        from_hub(GPT2, move_a_merge),
        from_hub(GPT2, build_an_entry_another_way),
        from_hub(T5, rescore),
        ("demo-byte-bpe", swap_rival_merges),
        ("demo-sentencepiece-bpe", move_a_merge),
        ("demo-sentencepiece-bpe", remove_a_merge),
        ("demo-wordpiece", rename_an_entry),
        ("demo-sp-bpe", rescore_in_sentencepiece),
        ("demo-unigram", rescore_in_sentencepiece),
        ("demo-tiktoken", move_a_rank_and_keep_the_ids_apart),
    ],
)
def test_a_single_edit(name, edit):
    """Many edits change no cut, so they are drawn until `EDITS` have."""
    before, shown, unshown = original(name), 0, 0
    for seed in range(20 * EDITS):
        library, touched = edit(before, random.Random(seed))
        after = explorer.load(library)
        if text := brute_force(before, after, touched):
            found = explorer.diff(before, after, by="pieces")
            assert found.verdict == "different", (seed, touched, text)
            assert set(found.stages) <= {"model", "vocabulary"}, (seed, touched)
            shown += 1
        elif unshown < EDITS:
            assert not explorer.diff(before, after, by="pieces").identical, (seed, touched)
            unshown += 1
        if shown == EDITS:
            break
    assert shown == EDITS
