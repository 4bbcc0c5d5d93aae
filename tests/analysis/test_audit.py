"""An audit finds known faults, and raises no alarm where there is none."""

import pytest
import tokenizers
from tokenizers import models
from transformers import AutoTokenizer

import explorer
from explorer.analysis.auditing import CHECKS, SEVERITIES, begin, run_next_check
from explorer.analysis.auditing.entries import gaps
from explorer.views import figures
from explorer.views.audit import audits_chart, parts
from tests.families import LOCAL, byte_fallback, family


def findings(spec):
    return {finding.check: finding for finding in explorer.audit(spec).findings}


def test_no_false_alarm_on_bytes():
    frame = explorer.audit("bytes").to_frame()
    assert set(frame["severity"]) == {"info"}
    assert set(frame["check"]) == {"numbers", "indentation", "NFC and NFD"}


@pytest.mark.parametrize("name", LOCAL)
def test_every_check_runs_on_every_family(name):
    tokenizer, _ = family(name)
    audit = explorer.audit(tokenizer)
    run = {*audit.passed, *(finding.check for finding in audit.findings)}
    assert run == set(CHECKS) - {"AutoTokenizer"}  # None of these names a class.
    ranks = [SEVERITIES.index(finding.severity) for finding in audit.findings]
    assert ranks == sorted(ranks)
    assert len(parts(audit)[1]) == len(audit.findings)
    for finding in audit.findings:
        assert finding.to_frame().to_parquet()
        assert finding.view is None or shows_its_claim(tokenizer, finding), finding


def shows_its_claim(tokenizer, finding):
    """In the view that the finding asks for."""
    cut = tokenizer.tokenize(finding.example, parse_special=finding.view != "as text")
    listed = {case.get("id") for case in finding.evidence}
    shown = {
        "dropped bytes": cut.dropped,
        "unknown tokens": "unknown" in cut.kinds,
        "round trip": finding.view == "decoded" and tokenizer.decode(cut.ids) != cut.text,
        "special token injection": "special" in cut.kinds and listed.intersection(cut.ids),
        "partial UTF-8": listed.intersection(cut.ids),
    }
    return finding.example and shown.get(finding.check, True)


def test_checks_finish_one_at_a_time():
    tokenizer = explorer.load("demo-wordpiece")
    steps = [begin(tokenizer)]
    while steps[-1].pending:
        steps.append(run_next_check(tokenizer, steps[-1]))
    assert [len(step.pending) for step in steps] == list(range(len(CHECKS) - 1, -1, -1))
    assert steps[-1].findings == explorer.audit(tokenizer).findings
    assert f"{len(CHECKS) - 5} to go" in steps[4].summary
    assert "to come" in figures.to_svg(audits_chart([steps[4]]).properties(width=300))


def test_a_repeated_line_leaves_an_id_that_nothing_produces(tmp_path):
    (tmp_path / "vocab.txt").write_text("[UNK]\n[CLS]\n[SEP]\na\nb\na\nc\n")
    found = findings(tmp_path / "vocab.txt")["ids without a token"]
    assert (found.severity, found.count, found.view) == ("warning", 1, None)
    assert found.evidence == [{"first_id": 3, "last_id": 3, "next_piece": "b"}]


@pytest.mark.openai
def test_ids_in_reserve_are_only_noted():
    [found] = gaps(explorer.load("cl100k_base"))
    assert (found.severity, found.total) == ("info", 16)


def test_autotokenizer_reads_llama_2s_prepend_differently(tmp_path):
    (tmp_path / "tokenizer.json").write_text(byte_fallback(prepend=True).to_str(), "utf-8")
    (tmp_path / "tokenizer_config.json").write_text('{"tokenizer_class": "LlamaTokenizer"}')
    found = findings(tmp_path)["AutoTokenizer"]
    theirs = AutoTokenizer.from_pretrained(tmp_path).encode(found.example, add_special_tokens=False)
    assert found.view == "other reading"
    assert explorer.load(tmp_path).encode(found.example) != theirs


def test_mock_says_which_checks_it_refuses():
    audit = explorer.audit("mock")
    assert "not an id" in audit.skipped["round trip"]
    assert "round trip" not in audit.passed
    assert "not run" in figures.to_svg(audits_chart([audit]).properties(width=300))


def test_an_entry_with_no_merge_and_a_stored_dropout():
    vocab = {piece: i for i, piece in enumerate(["?", "a", "b", "ab", "ba"])}
    model = models.BPE(vocab, [("a", "b")], unk_token="?", dropout=0.1)
    found = findings(tokenizers.Tokenizer(model))
    assert found["unreachable tokens"].evidence == [
        {"id": 4, "piece": "ba", "text": "ba", "becomes": ["b", "a"]}
    ]
    assert "dropout" in found["stored settings"].title


def test_two_entries_for_the_same_bytes():
    library = tokenizers.Tokenizer.from_buffer(
        explorer.load("demo-byte-bpe").files()["tokenizer.json"]
    )
    twins = [library.token_to_id("Ġthe"), library.get_vocab_size()]
    library.add_tokens([" the"])
    assert [case["ids"] for case in findings(library)["duplicates"].evidence] == [twins]


@pytest.mark.parametrize("name", ["demo-wordpiece", "demo-ctrl", "demo-sp-bpe", "demo-canary"])
def test_marks_fallback_bytes_and_other_languages_are_not_duplicates(name):
    assert "duplicates" not in findings(name)


def test_each_language_of_an_aggregate_reaches_its_own_tokens():
    tokenizer = explorer.load("demo-canary")
    found = findings(tokenizer).get("unreachable tokens")
    ids = [case["id"] for case in found.evidence] if found else []
    assert set(tokenizer.languages_of(ids)) <= {"spl_tokens"}


@pytest.mark.hub
def test_gpt2():
    found = findings("openai-community/gpt2")
    assert found["numbers"].count == 819
    assert found["partial UTF-8"].count == 216
    assert "344" in found["partial UTF-8"].detail
    assert found["indentation"].count == 7
    assert [f.check for f in found.values() if f.severity != "info"] == ["special token injection"]


@pytest.mark.hub
def test_smollm2s_missing_bytes_and_digits():
    found = findings("HuggingFaceTB/SmolLM2-135M-Instruct")
    assert found["AutoTokenizer"].example == "price:  42   each"
    assert "pre-tokenizer" in found["AutoTokenizer"].detail
    first = next(iter(found.values()))
    assert (first.severity, first.count) == ("error", 8)
    assert "04, 06, 13, 14, 16, 1D, F1, F2" in first.detail


@pytest.mark.hub
def test_minilms_stored_padding():
    titles = set(explorer.audit("sentence-transformers/all-MiniLM-L6-v2").to_frame()["title"])
    assert {f"The file stores {what} to 128 tokens" for what in ("padding", "truncation")} <= titles


@pytest.mark.hub
def test_xlm_r():
    found = findings("FacebookAI/xlm-roberta-base")
    injection = {case["text"]: case for case in found["special token injection"].evidence}
    assert (injection["</s>"]["even_as_text"], injection["</s>"]["look_alike"]) == (
        True,
        "＜／ｓ＞",
    )
    assert found["special token injection"].view == "as text"
    assert shows_its_claim(
        explorer.load("FacebookAI/xlm-roberta-base"), found["special token injection"]
    )
    assert found["NFC and NFD"].severity == found["indentation"].severity == "warning"
    assert found["removed characters"].example == "a\x01a"
    assert "dropped bytes" not in found
    assert found["unreachable tokens"].count < 20


@pytest.mark.hub
@pytest.mark.openai
@pytest.mark.parametrize(
    ("spec", "rule"),
    [("cl100k_base", "in threes from the left"), ("nvidia/canary-1b-v2", "into single digits")],
)
def test_how_long_numbers_are_cut(spec, rule):
    assert rule in findings(spec)["numbers"].detail
