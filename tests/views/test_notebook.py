"""Every result draws itself, and every chart becomes a file."""

import json
import subprocess
import sys
from functools import cache

import pytest

import explorer
from explorer import charts
from explorer.corpus import sample
from explorer.training import study_extension, sweep
from explorer.views import figures
from tests.analysis import weights

MARKUP = "<script>alert(1)</script>"
PAIR = {MARKUP: "demo-byte-bpe", "other": "demo-unigram"}
ROW = {
    "audio_filepath": "a.wav",
    "duration": 1,
    "source_lang": "en",
    "target_lang": "en",
    "text": MARKUP,
}


def marked():
    return explorer.load("demo-byte-bpe").with_added_tokens([MARKUP]).renamed(MARKUP)


@cache
def report():
    return explorer.measure({MARKUP: sample()["English"], "de": sample()["German"]}, PAIR)


def manifest(folder):
    (folder / "rows.json").write_text(json.dumps(ROW) + "\n" + json.dumps(ROW | {"pnc": MARKUP}))
    return explorer.check_manifest("demo-canary", folder / "rows.json")


def chats():
    rows = [{"prompt": MARKUP, "completion": "Yes"}]
    return explorer.measure_chats(rows, PAIR, 9, "{{ messages }}")


def embeddings(folder):
    return explorer.undertrained(weights.write_model(folder, {weights.INPUT: weights.pushed()}))


VALUES = {
    "tokenizer": lambda _: marked(),
    "mock": lambda _: explorer.load("mock"),
    "vocabulary": lambda _: marked().vocabulary,
    "tokenization": lambda _: marked().tokenize(MARKUP, add_bos=True),
    "comparison": lambda _: explorer.compare(MARKUP, PAIR),
    "trace": lambda _: marked().trace(f"rivers {MARKUP}"),
    "diff": lambda _: explorer.diff("demo-byte-bpe", marked()),
    "audit": lambda _: explorer.audit(marked()),
    "report": lambda _: report(),
    "prompt": lambda _: explorer.encode_manifest_row("demo-canary", ROW),
    "chat": lambda _: explorer.encode_chat(
        marked(), [{"role": "user", "content": MARKUP}], chat_template="{{ messages[0].content }}"
    ),
    "transcript": lambda _: explorer.decode_output("demo-canary", "<|0|> Hello <|5|>"),
    "manifest": manifest,
    "chats": lambda _: chats(),
    "undertrained": embeddings,
    "robustness": lambda _: explorer.robustness([MARKUP], PAIR),
    "study": lambda _: study_extension(marked(), sample()["Korean"], 50),
}


@pytest.mark.parametrize("name", VALUES)
def test_it_draws_itself_with_a_short_repr_and_text_stays_text(name, tmp_path):
    value = VALUES[name](tmp_path)
    drawn = value._repr_html_()
    assert MARKUP not in drawn
    assert any(element in drawn for element in ("<table", "<span", "<img"))
    assert len(repr(value)) < 300 and "\n" not in repr(value)


CHARTS = {
    "counts": lambda _: [explorer.compare("owl 🦉", PAIR)],
    **dict.fromkeys(
        ("breakdown", "scripts_by_id", "overlap", "intersections", "audits"), lambda _: [PAIR]
    ),
    **dict.fromkeys(
        ("ranking", "by_group", "document_lengths", "rank_frequency"), lambda _: [report()]
    ),
    "steps": lambda _: ["demo-byte-bpe", " rivers"],
    "id_ranges": lambda _: ["demo-canary"],
    "timeline": lambda folder: [VALUES["transcript"](folder)],
    "manifest_lengths": lambda folder: [manifest(folder)],
    "sweep": lambda _: [sweep(sample(), "byte-bpe", [300, 600], PAIR)],
    "chat_lengths": lambda _: [chats()],
    "changes": lambda _: [explorer.robustness(sample()["German"], PAIR)],
    **dict.fromkeys(("score_histogram", "token_scores"), lambda folder: [embeddings(folder)]),
    "curve": lambda folder: [VALUES["study"](folder)],
}


@pytest.mark.parametrize("name", charts.__all__)
def test_each_chart_is_one_call_and_has_marks(name, tmp_path):
    chart = getattr(charts, name)(*CHARTS[name](tmp_path))
    chart.to_dict()  # Raises if it breaks Vega-Lite's schema.
    assert 'role="graphics-symbol"' in figures.to_svg(chart)


def test_an_error_is_shown_without_its_traceback():
    cell = "import explorer\nexplorer.load('bytes').decode([999])"
    done = subprocess.run(
        [sys.executable, "-m", "IPython", "-c", cell], capture_output=True, text=True
    )
    [line] = done.stdout.splitlines()
    assert line.startswith("ExplorerError: bytes has no token with id 999")
