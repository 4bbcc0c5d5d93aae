"""Paths and uploads: told by content, as people really save them, and broken."""

import base64
import json
import pickle

import pytest
import tokenizers
from tokenizers.implementations import SentencePieceBPETokenizer

import explorer
from explorer import ExplorerError, limits
from explorer.loading.catalogue import BUILT_IN_FOLDER
from explorer.loading.files import File
from tests.data import GOLDEN, HARD
from tests.families import LINES

TEXT = "The old Café, 123456 世界\n"
SINGLE_BYTES = [bytes([value]) for value in range(256)]


def ranks(tokens, numbers=None):
    pairs = zip(tokens, numbers or range(len(tokens)), strict=True)
    return b"".join(b"%s %d\n" % (base64.b64encode(token), rank) for token, rank in pairs)


def loose(demo, folder):
    """A built-in tokenizer's model as `vocab.json` and `merges.txt`, or `vocab.txt`."""
    library = tokenizers.Tokenizer.from_file(str(BUILT_IN_FOLDER / demo / "tokenizer.json"))
    folder.mkdir(exist_ok=True)
    library.model.save(str(folder))
    return folder


def source_files(demo, tmp_path):
    if demo.startswith("loose:"):
        return demo[6:], sorted(loose(demo[6:], tmp_path / "loose").iterdir())
    return demo, sorted((BUILT_IN_FOLDER / demo).iterdir())


TEXT_FORMATS = [
    *("demo-byte-bpe", "demo-tiktoken", "demo-ctrl"),
    *("loose:demo-byte-bpe", "loose:demo-sentencepiece-bpe", "loose:demo-wordpiece"),
]
SAVED_AS = {
    "plain": lambda data: data,
    "bom": lambda data: b"\xef\xbb\xbf" + data,
    "crlf": lambda data: data.replace(b"\n", b"\r\n"),
    "blank rows at the end": lambda data: data + b"\n\n",
    "no final line end": lambda data: data.rstrip(b"\n"),
}


@pytest.mark.parametrize("change", SAVED_AS)
@pytest.mark.parametrize("demo", TEXT_FORMATS)
def test_content_decides_however_a_file_was_saved_or_named(demo, change, tmp_path):
    name, paths = source_files(demo, tmp_path)
    files = [
        File(
            path.name if "config" in path.name else f"file{i}", SAVED_AS[change](path.read_bytes())
        )
        for i, path in enumerate(paths)
    ]
    found, expected = explorer.load(files), explorer.load(name)
    assert found.encode(TEXT, add_special_tokens=True) == expected.encode(
        TEXT, add_special_tokens=True
    )
    assert found.special_tokens == expected.special_tokens


def test_what_loose_files_leave_open_is_shown_and_changeable(tmp_path):
    folder = loose("demo-wordpiece", tmp_path)
    assumed = explorer.load(folder).describe()["assumed"]
    assert (assumed["lowercase"], assumed["unk_token"]) == (False, "[UNK]")
    uncased = explorer.load(folder, lowercase=True)
    assert uncased.encode("THE") == uncased.encode("the")
    assert "lowercase" not in uncased.describe()["assumed"]
    with pytest.raises(ExplorerError, match=r"no option lower\. Its options: .*lowercase"):
        explorer.load(folder, lower=True)
    with pytest.raises(ExplorerError, match="cannot be 'no'"):
        explorer.load(folder, lowercase="no")


@pytest.mark.parametrize(
    "options", [{}, {"add_prefix_space": False}, {"fuse_unk": True}, {"replacement": "_"}]
)
def test_sentencepiece_bpe_options(options, tmp_path):
    library = SentencePieceBPETokenizer(**options)
    library.train_from_iterator(LINES[:40], 300, show_progress=False)
    files = library.save_model(str(tmp_path))
    reference = SentencePieceBPETokenizer.from_file(*files, **options)
    assert explorer.load(files, **options).encode(TEXT) == reference.encode(TEXT).ids


def test_dropout_samples_only_when_asked_for(tmp_path):
    folder = loose("demo-sentencepiece-bpe", tmp_path)
    assert len({len(explorer.load(folder, dropout=0.5).encode(LINES[40])) for _ in range(30)}) > 1
    with pytest.raises(ExplorerError, match="from 0 to 1"):
        explorer.load(folder, dropout=1.5)


def test_a_bare_rank_file_gets_linguas_rules_after_its_highest_rank():
    tokenizer = explorer.load(File("r", ranks([*SINGLE_BYTES, b"ab"], [*range(256), 300])))
    assert (tokenizer.bos_id, tokenizer.n_words, len(tokenizer.vocabulary)) == (301, 557, 513)
    assert set(tokenizer.describe()["assumed"]) == {"pattern", "special_tokens"}
    with pytest.raises(ExplorerError, match="id 280"):
        tokenizer.decode([280])


def test_a_pattern_with_gaps_shows_what_it_drops():
    cut = explorer.load(File("r", ranks(SINGLE_BYTES)), pattern=r"\p{L}+").tokenize("é1a")
    assert (cut.spans, cut.dropped) == ([(0, 1), (0, 1), (2, 3)], [1])


@pytest.mark.openai
@pytest.mark.parametrize("name", ["r50k_base", "p50k_base", "cl100k_base", "o200k_base"])
def test_a_known_rank_file_gets_its_own_rules(name, tmp_path):
    named = explorer.load(name)
    path = tmp_path / "tokenizer.model"
    path.write_bytes(named.files()["tokenizer.tiktoken"].replace(b"\n", b"\r\n"))
    found = explorer.load(path)
    assert found.describe()["pre_tokenizer"] == named.describe()["pre_tokenizer"]
    assert (found.special_tokens, found.describe()["assumed"]) == (named.special_tokens, {})
    if name == "r50k_base":
        case = HARD["tiktoken-wrong-pattern-1"]
        assert found.encode(case["text"]) == case["right_result"]["ids"]
        by_lingua = explorer.build_tokenizer("tiktoken", path)
        assert by_lingua.encode(case["text"]) == case["naive_result"]["ids"]
        far = explorer.load(path, special_tokens=HARD["id-gaps-1"]["setup"]["special_tokens"])
        assert (len(far.vocabulary), far.n_words) == (50258, 50301)


def test_the_cache_follows_content_and_options(tmp_path):
    path = tmp_path / "ranks"
    path.write_bytes(ranks(SINGLE_BYTES))
    first = explorer.load(path)
    assert explorer.load(str(path)) is first
    assert explorer.load(path, special_tokens=[]) is not first
    path.write_bytes(ranks([*SINGLE_BYTES, b"ab"]))
    assert explorer.load(path).encode("ab") == [256]


def test_the_cache_is_bounded_and_holds_no_upload(tmp_path):
    paths = [tmp_path / str(number) for number in range(limits.CACHED_TOKENIZERS + 1)]
    first, *_ = [path.write_bytes(ranks(SINGLE_BYTES)) and explorer.load(path) for path in paths]
    assert explorer.load(paths[0]) is not first
    upload = File("mine", ranks(SINGLE_BYTES))
    assert explorer.load(upload) is not explorer.load(upload)


def inline(case_id):
    return [File("t.json", json.dumps(HARD[case_id]["setup"]["tokenizer_json"]).encode())]


def half_of(demo, name):
    data = (BUILT_IN_FOLDER / demo / name).read_bytes()
    return [File(name, data[: len(data) // 2])]


BROKEN = {
    "merges.txt is needed too": [File("vocab.json", b'{"a": 0, "b": 1}')],
    "vocab.json is needed too": [File("merges.txt", b"#version: 0.2\na b\n")],
    "no entry 'ab'": [File("v", b'{"a": 0, "b": 1}'), File("m", b"a b\n")],
    "Line 3 of m": [File("v", b'{"a": 0}'), File("m", b"#version: 0.2\na b\na b c d\n")],
    "rank 255 is used twice": [File("r", ranks([*SINGLE_BYTES, b"ab"], [*range(256), 255]))],
    "byte 0x7a has no rank": [File("r", ranks([b for b in SINGLE_BYTES if b != b"z"]))],
    "empty name": [
        File("r", ranks(SINGLE_BYTES)),
        File("tokenizer_config.json", b'{"special_tokens": [""]}'),
    ],
    "Line 257 of r": [File("r", ranks(SINGLE_BYTES) + b"YW")],
    "t.json is whole, but .*out of range": inline("upload-panics-1"),
    "t.json is whole, but .*Precompiled": inline("upload-panics-2"),
    "tokenizer.json .*cut off": half_of("demo-byte-bpe", "tokenizer.json"),
    "tokenizer.model .*cut off": half_of("demo-unigram", "tokenizer.model"),
    "tokenizer.model is empty": [File("tokenizer.model", b"")],
    "merges.txt is empty": [File("vocab.json", b'{"a": 0}'), File("merges.txt", b"")],
    "gives 'a' the id '0'": [File("vocab.json", b'{"a": "0"}'), File("m", b"a b\n")],
    "vocab.json is not valid JSON .*line 1": [
        File("vocab.json", b'// mine\n{"a": 0}'),
        File("m", b"a b\n"),
    ],
    "no vocabulary file": [File("config.json", b'{"model_type": "bert"}')],
    "LFS pointer": [
        File(
            "tokenizer.json", b"version https://git-lfs.github.com/spec/v1\noid sha256:ab\nsize 1\n"
        )
    ],
    "tokenizer.json is a model's configuration": [
        File("tokenizer.json", b'{"vocab_size": 5, "model_type": "llama"}')
    ],
    "tokenizer.json is a tokenizer's configuration": [
        File("tokenizer.json", b'{"tokenizer_class": "LlamaTokenizer"}')
    ],
    "tokenizer.json is a saved web page": [File("tokenizer.json", b"<!DOCTYPE html>\n<html>\n")],
    "vocab.txt is a server's error message": [File("vocab.txt", b"Entry not found")],
    "^notes.txt is plain text, not a vocabulary": [File("notes.txt", b"Buy milk and some eggs.\n")],
    "model.safetensors is a model's weights": [File("model.safetensors", b"\2" + bytes(7) + b"{}")],
    "UTF-16": [File("vocab.txt", "[UNK]\na\n".encode("utf-16"))],
    "several tokenizers: .*a.*b": [
        File("a", ranks(SINGLE_BYTES)),
        File("b", ranks(SINGLE_BYTES[::-1])),
    ],
}


@pytest.mark.parametrize("message", BROKEN)
def test_broken_files_get_their_cause(message):
    with pytest.raises(ExplorerError, match=message):
        explorer.load(BROKEN[message])


def test_in_a_folder_tokenizer_json_wins_unless_an_engine_is_named(tmp_path):
    explorer.load("demo-byte-bpe").save(tmp_path)
    (tmp_path / "tokenizer_config.json").unlink()
    (tmp_path / "spiece.model").write_bytes((GOLDEN / "lingua/sp_bytefallback.model").read_bytes())
    assert explorer.load(tmp_path).describe()["library"] == "tokenizers"
    assert explorer.load(f"sp:{tmp_path}").n_words == 600


def test_a_file_past_the_limit_is_refused_unread(tmp_path):
    with (tmp_path / "big").open("wb") as file:
        file.truncate(50 * limits.TOKENIZER_FILE_BYTES)
    with pytest.raises(ExplorerError, match="the limit is 200,000,000"):
        explorer.load(tmp_path / "big")


@pytest.mark.parametrize("prefix", ["", "transformers:"])
def test_a_configuration_never_opens_another_path(prefix, tmp_path):
    (tmp_path / "secret.txt").write_text("[UNK]\nhunter2\n")
    (folder := tmp_path / "model").mkdir()
    outside = str(tmp_path / "secret.txt")
    config = {"tokenizer_class": "BertTokenizer", "vocab": outside, "vocab_file": outside}
    (folder / "tokenizer_config.json").write_text(json.dumps(config))
    with pytest.raises(ExplorerError, match="no vocabulary file"):
        explorer.load(f"{prefix}{folder}")
    (folder / "vocab.txt").write_text("[UNK]\nowl\nfox\n")
    pieces = explorer.load(f"{prefix}{folder}").vocabulary.pieces
    assert "owl" in pieces and "hunter2" not in pieces


def test_saving_overwrites_only_when_asked(tmp_path):
    (tmp_path / "notes.md").write_text("mine")
    explorer.load("demo-byte-bpe").save(tmp_path)
    with pytest.raises(ExplorerError, match="already holds"):
        explorer.load("demo-unigram").save(tmp_path)
    explorer.load("demo-unigram").save(tmp_path, overwrite=True)
    left = {path.name for path in tmp_path.iterdir()}
    assert left == {"notes.md", "tokenizer.model", "tokenizer_config.json"}


def test_a_vocab_txt_is_numbered_by_line_and_ignores_trailing_spaces():
    tokenizer = explorer.load(File("vocab.txt", b"[UNK] \nowl\t\n\nfox \n  \n"))
    assert (tokenizer.encode("owl fox elk"), tokenizer.n_words) == ([1, 3, 0], 4)


@pytest.mark.hub
@pytest.mark.parametrize(
    "repo", ["openai-community/gpt2", "FacebookAI/roberta-base", "google-bert/bert-base-uncased"]
)
def test_a_real_models_loose_files_read_as_its_json(repo, tmp_path):
    whole = explorer.load(repo)
    tokenizers.Tokenizer.from_buffer(whole.files()["tokenizer.json"]).model.save(str(tmp_path))
    probes = [*LINES[::9], "<s>a <mask> b</s> [MASK] <|endoftext|>"]
    found = explorer.load(tmp_path).encode_batch(probes, add_special_tokens=True)
    assert found == whole.encode_batch(probes, add_special_tokens=True)


def test_dropout_still_samples_in_a_pickled_copy():
    tokenizer = pickle.loads(pickle.dumps(explorer.load("demo-byte-bpe", dropout=0.3)))
    assert len({tuple(tokenizer.encode(LINES[40])) for _ in range(20)}) > 1


def test_a_template_file_keeps_its_last_blank_line(tmp_path):
    explorer.load("demo-byte-bpe").save(tmp_path)
    (tmp_path / "chat_template.jinja").write_bytes(b"{{ messages[0].content }}\r\n\r\n")
    assert explorer.encode_chat(tmp_path, [{"role": "user", "content": "Hi"}]).text == "Hi\n"
