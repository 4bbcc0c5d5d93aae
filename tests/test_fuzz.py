"""Whatever is done to a good input, the parsers give a result or an `ExplorerError`."""

import io
import json
import tarfile
from base64 import b64encode
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

import explorer
from explorer import ExplorerError
from explorer.analysis.pasted import parse_ids
from explorer.backends.llama_cpp import header
from explorer.core import fallback
from explorer.loading import formats
from explorer.loading.files import File
from explorer.loading.spec import parse
from explorer.views import links
from tests.data import GOLDEN

JUNK = [
    b"\0",
    b"\xff",
    b"\n",
    b"\r",
    b" ",
    b'"',
    b"{",
    b"[" * 2000,
    b"-1",
    b"9" * 30,
    b"null",
    rb"\ud800",
]
values = st.recursive(
    st.none()
    | st.booleans()
    | st.integers()
    | st.floats()
    | st.text(max_size=5)
    | st.just("<unk>"),
    lambda inner: (
        st.lists(inner, max_size=3)
        | st.dictionaries(
            st.sampled_from(["content", "0", "en", "role", "slots"]), inner, max_size=3
        )
    ),
    max_leaves=5,
)


@st.composite
def damaged(draw, data):
    for _ in range(draw(st.integers(1, 3))):
        start = draw(st.integers(0, len(data)))
        end = start + draw(st.sampled_from([0, 1, 4, 40, len(data)]))
        data = data[:start] + draw(st.sampled_from(JUNK) | st.binary(max_size=3)) + data[end:]
    return data


def use(files):
    """A file that loads must also work, or fail as politely. Gives whether it worked."""
    with suppress(ExplorerError):
        tokenizer = formats.read([File(*item) for item in files.items()], "fuzzed", "", {})
        cut = tokenizer.tokenize("Hello wörld <unk>\n", add_bos=True, add_special_tokens=True)
        assert "".join(segment.text for segment in cut.segments) == cut.text
        assert len(cut.to_frame()) == len(cut)
        assert tokenizer.describe()["name"] and tokenizer.n_words >= len(tokenizer.vocabulary)
        tokenizer.decode(cut.ids)
        return bool(tokenizer.files())
    return False


def gguf(model, tokens, **values):
    fields = {"model": model, "tokens": tokens, "token_type": [3] + [1] * (len(tokens) - 1)}
    fields = {f"tokenizer.ggml.{key}": value for key, value in (fields | values).items()}
    return {"m.gguf": header.write({"general.name": "A", "llama.block_count": 2, **fields})}


def tekken():
    sizes = {"default_vocab_size": 280, "default_num_special_tokens": 24}
    vocab = [{"rank": i, "token_bytes": b64encode(bytes([i])).decode()} for i in range(256)]
    return {
        "tekken.json": json.dumps({"config": {"pattern": ".", **sizes}, "vocab": vocab}).encode()
    }


def read(*names):
    return {name.rpartition("/")[2]: (GOLDEN / name).read_bytes() for name in names}


FILES = {
    "ranks": read("lingua/tiny.tiktoken"),
    "model": read("lingua/sp_bytefallback.model"),
    "ctrl": read("ctrl/vocab.json", "ctrl/merges.txt"),
    "merges": {"v": '{"<unk>": 0, "▁": 1, "l": 2, "ll": 3}'.encode(), "m": b"#version: 0.2\nl l\n"},
    "wordpiece": {"vocab.txt": b"[UNK]\n[CLS]\n[SEP]\nHell\n##o\n"},
    "json": {
        "tokenizer.json": b'{"model": {"type": "BPE", "vocab": {"l": 0, "ll": 1}, "merges": ["l l"]}}'
    },
    "tekken": tekken(),
    "gguf": gguf("gpt2", ["<unk>", *"Helo", "ll"], merges=["l l"], pre="qwen2", bos_token_id=0),
    "scored gguf": gguf("llama", ["<unk>", "▁", "l", *fallback.PIECES], scores=[0.5] * 259),
    "nemo": read("canary/canary2_unified.nemo"),
    "gzipped nemo": read("canary/canary1_aggregate_gzip.nemo"),
}
CONFIG_KEYS = [
    *("bos_token", "unk_token", "added_tokens_decoder", "extra_special_tokens", "tokenizer_class"),
    *(
        "pattern",
        "special_tokens",
        "do_lower_case",
        "add_bos_token",
        "chat_template",
        "langs",
        "auto_map",
        "nfc",
        "training",
    ),
]


@pytest.mark.parametrize("kind", FILES)
def test_damaged_files(kind):
    worked = []

    @given(data=st.data())
    def damage(data):
        name = data.draw(st.sampled_from(list(FILES[kind])))
        worked.append(use({**FILES[kind], name: data.draw(damaged(FILES[kind][name]))}))

    assert use(FILES[kind])
    damage()
    assert not all(worked)


def test_every_byte_of_a_gguf_header_changed_or_cut_off():
    [(name, data)] = FILES["gguf"].items()
    changed = [
        use({name: data[:at] + bytes([value]) + data[at + 1 :]})
        for at in range(len(data))
        for value in (0, 9, 0x7F, 0xFF)
    ]
    assert 0.2 < sum(changed) / len(changed) < 0.8
    assert not any(use({name: data[:at]}) for at in range(len(data.rstrip(b"\0"))))


@pytest.mark.parametrize("kind", list(FILES)[:8])
def test_odd_configurations(kind):
    worked = []

    @given(config=st.dictionaries(st.sampled_from(CONFIG_KEYS), values, min_size=1, max_size=2))
    def configure(config):
        worked.append(use({**FILES[kind], "tokenizer_config.json": json.dumps(config).encode()}))

    configure()
    assert sum(worked) > len(worked) / 5


@given(data=st.data())
def test_damaged_nemo_configurations(data):
    rebuilt = io.BytesIO()
    with (
        tarfile.open(GOLDEN / "canary/canary2_unified.nemo") as old,
        tarfile.open(fileobj=rebuilt, mode="w") as new,
    ):
        for member in filter(tarfile.TarInfo.isfile, old):
            content = old.extractfile(member).read()
            if member.name == "./model_config.yaml":
                content = data.draw(damaged(content))
            member.size = len(content)
            new.addfile(member, io.BytesIO(content))
    use({"model.nemo": rebuilt.getvalue()})


ROW = {
    "audio_filepath": "a.wav",
    "duration": 1.5,
    "text": "Hi",
    "source_lang": "en",
    "target_lang": "de",
}
FIELDS = [*ROW, "pnc", "emotion", "decodercontext", "lang", "_skipme"]


@given(
    changes=st.dictionaries(st.sampled_from(FIELDS), values, max_size=2),
    line=damaged(json.dumps(ROW).encode()),
)
def test_one_bad_manifest_row_never_stops_the_rest(changes, line, tmp_path_factory):
    path = tmp_path_factory.getbasetemp() / "manifest.jsonl"
    rows = [json.dumps(ROW), json.dumps(ROW | changes), json.dumps(ROW | {"pnc": "Yes"})]
    path.write_bytes(b"\n".join([rows[0].encode(), rows[1].encode(), line, rows[2].encode()]))
    found = explorer.check_manifest(GOLDEN / "canary/canary2_aggregate.nemo", path, "canary2")
    assert "Yes" in found.to_frame().to_string()


@given(
    text=st.text()
    | damaged(b"tensor([1, 22])").map(lambda data: data.decode(errors="surrogateescape"))
)
def test_pasted_ids_and_typed_names(text):
    with suppress(ExplorerError):
        assert all(isinstance(token_id, int) for token_id in parse_ids(text))
    with suppress(ExplorerError):
        assert parse(text).text == text.strip()


@given(
    packed=damaged(links.pack({"bytes": {"a": 1}}, {"compare.text": "owl"}).encode()),
    state=st.tuples(values, values),
)
def test_links(packed, state):
    for text in (packed.decode("latin-1"), links.pack(*state)):
        with suppress(ExplorerError):
            options, kept = links.unpack(text)
            assert all(isinstance(part, dict) for part in (kept, options, *options.values()))
