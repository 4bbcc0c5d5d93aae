"""Explaining one token of a text."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import explorer
from explorer.analysis.trace_focus import best_paths, focus
from explorer.views import figures
from explorer.views.trace import neighbours, parts, reason
from explorer.views.trace_chart import steps_chart
from tests.families import FAMILIES, LINES, family, texts


def explained(spec, text, index):
    tokenizer = explorer.load(spec)
    return focus(tokenizer, tokenizer.tokenize(text), index)


@pytest.mark.parametrize("name", FAMILIES)
@settings(max_examples=25)
@given(text=texts, line=st.sampled_from(LINES), share=st.floats(0, 1), framed=st.booleans())
def test_any_token_is_explained_as_it_stands_in_its_text(name, text, line, share, framed):
    tokenizer, _ = family(name)
    cut = tokenizer.tokenize(line + text + line, add_special_tokens=framed)
    own = [index for index in range(len(cut)) if not cut.inserted[index]]
    index = own[int(share * (len(own) - 1))]
    found = focus(tokenizer, cut, index)
    word, chosen = found.excerpt
    assert found.exact
    assert word.ids[chosen] == cut.ids[index]
    assert word.ids == cut.ids[index - chosen : index - chosen + len(word.ids)]
    assert reason(found).endswith(".")
    assert sum(own for _, own in neighbours(found)) == 1
    if word.method == "scores" and found.token.kind == "text":
        cuts = {step.end for step in best_paths(word)[0][1]}
        assert word.parts[chosen].end in cuts or best_paths(word)[0][0] == pytest.approx(
            best_paths(word)[1][0]
        )


@pytest.mark.parametrize("name", ["demo-byte-bpe", "demo-unigram", "demo-wordpiece", "demo-sp-bpe"])
@pytest.mark.parametrize("unit", ["the old bridge ", "l", "古い橋"])
def test_a_long_text_is_traced_only_near_the_token(name, unit):
    tokenizer = explorer.load(name)
    cut = tokenizer.tokenize(unit * (300_000 // len(unit)))
    found = focus(tokenizer, cut, len(cut) // 2)
    assert found.exact
    assert found.word.ids[found.part_index] == cut.ids[len(cut) // 2]
    assert len(found.trace.text) < 11_000


@pytest.mark.openai
def test_digits_are_grouped_from_where_the_number_begins():
    found = explained("cl100k_base", "x " + "1234567890" * 30, 52)
    assert [word for word, own in neighbours(found) if own] == ["123"]


@pytest.mark.hub
@pytest.mark.parametrize(
    ("spec", "text", "index", "expected"),
    [
        ("openai-community/gpt2", "Unbelievably", 1, "no merge joins it to “iev”."),
        ("openai-community/gpt2", "a cat", 1, "3 merges build it. Its pre-token ends here"),
        ("openai-community/gpt2", "a<|endoftext|>", 1, "added token"),
        ("FacebookAI/xlm-roberta-base", "Unbelievably,", 0, "score, -48.21; the next has -48.68"),
        ("FacebookAI/xlm-roberta-base", "x77777", 1, "tie for the highest score"),
        ("google-bert/bert-base-uncased", "tokenizers", 0, "longest entry"),
        ("google-bert/bert-base-uncased", "a" * 101, 0, "longer than this model allows"),
        ("google-bert/bert-base-uncased", "owl🦉", 0, "no entry matches"),
        ("demo-sp-bpe", "🦉", 2, "falls back to its bytes"),
    ],
)
def test_the_reason(spec, text, index, expected):
    assert expected in reason(explained(spec, text, index))


@pytest.mark.parametrize("name", ["demo-ctrl", "demo-unigram", "demo-wordpiece", "demo-sp-bpe"])
def test_the_chart_shows_every_step_and_token(name):
    trace = explorer.load(name).trace("bridges")
    [word] = trace.words
    picture = figures.to_svg(steps_chart(word, trace.vocabulary, 0))
    for step in word.steps:
        assert f">{step.piece.replace('<', '&lt;').replace('>', '&gt;')}</text>" in picture
    assert all(f">id {token_id}</text>" in picture for token_id in trace.ids)


def test_a_trace_draws_a_chart_for_each_of_its_first_words():
    shown = parts(explorer.load("demo-unigram").trace("the old bridge"))
    assert sum(hasattr(part, "layer") for part in shown) == 3
