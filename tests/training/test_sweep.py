import pytest

import explorer
from explorer.corpus import Upload
from explorer.training import split, sweep
from tests.families import LINES

LATIN = [line for line in LINES if max(line) < "\u0250"]


@pytest.mark.parametrize("kind", ["byte-bpe", "sentencepiece-bpe", "sp-bpe"])
def test_cutting_the_merges_equals_training_at_that_size(kind):
    swept, (texts, _) = sweep(LATIN, kind, [300, 451, 700]), split(LATIN)
    for size in (300, 451):
        cut, trained = swept.tokenizers[size], explorer.train(texts, kind, size)
        assert cut.vocabulary.pieces == trained.vocabulary.pieces
        assert cut.encode_batch(LINES) == trained.encode_batch(LINES)


def test_the_figures_are_those_of_the_held_out_text():
    swept, (_, held_out) = sweep(iter(LATIN), "unigram", [150, 300], ["bytes"]), split(LATIN)
    frame = swept.to_frame()
    assert frame["trained"].tolist() == [True, True, False]
    assert frame["bytes_per_token"].iloc[-1] == 1
    assert frame["tokens"][0] == sum(map(len, swept.tokenizers[150].encode_batch(held_out["all"])))
    assert "<img" in swept._repr_html_()


@pytest.mark.parametrize("corpus", [LINES, Upload("one.txt", "\n".join(LINES).encode())])
def test_a_split_loses_and_doubles_nothing(corpus):
    texts, held_out = split(corpus)
    kept, held = "\n".join(texts).split("\n"), "\n".join(held_out["all"]).split("\n")
    assert sorted(filter(None, kept + held)) == sorted(LINES)
    assert 0.08 < len("".join(held)) / len("".join(LINES)) < 0.12


def test_bad_sweeps():
    with pytest.raises(explorer.ExplorerError, match="below the alphabet"):
        sweep(LATIN, "byte-bpe", [100, 300])
    with pytest.raises(explorer.ExplorerError, match="too short to hold"):
        sweep(["one line"], "byte-bpe", [300])
