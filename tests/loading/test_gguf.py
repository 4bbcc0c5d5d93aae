"""Every way to a GGUF file, of which only the header is read."""

import io
import shutil
import tracemalloc

import pytest

import explorer
from explorer import ExplorerError
from explorer.backends.llama_cpp import header
from explorer.loading import gathering
from explorer.loading.files import File
from explorer.loading.sources import zipped
from tests import llama_cpp

pytestmark = pytest.mark.makers

DEMO = explorer.load("demo-byte-bpe")
TEXT = "The owl's 12 eggs <|endoftext|>"
TEMPLATES = {"tokenizer.chat_template": "<{{ messages[0].content }}>"}
TEMPLATES["tokenizer.chat_template.tool_use"] = "{{ tools | length }} tools"


@pytest.fixture
def model(tmp_path):
    (tmp_path / "repo").mkdir()
    path = tmp_path / "repo/owl-Q4_K_M.gguf"
    return llama_cpp.convert(path, DEMO, "gpt-2", name="Owl", weights=5 * 10**9, fields=TEMPLATES)


def test_weights_cost_no_memory(model):
    tracemalloc.start()
    try:
        assert explorer.load(model).encode(TEXT) == DEMO.encode(TEXT)
        assert tracemalloc.get_traced_memory()[1] < 20_000_000
    finally:
        tracemalloc.stop()


def test_every_route_gives_the_same_tokenizer(model, server):
    for other in ("owl-F16-00001-of-00002.gguf", "owl-F16-00002-of-00002.gguf", "mmproj-F16.gguf"):
        if "00001" in other:
            (model.parent / other).symlink_to(model)
        else:
            (model.parent / other).write_bytes(header.write({"split.no": 1}))
    (model.parent / "config.json").write_text('{"model_type": "llama"}')
    (blob := model.parent.parent / "sha256-0123").symlink_to(model)
    server.folders["owl"] = model.parent
    with model.open("rb") as stream:
        upload = gathering.from_stream(model.name, stream)
    packed = File("owl.zip", zipped.packed({"owl/a.gguf": upload.data}))
    routes = [model, model.parent, blob, [upload], packed, "fake/owl", f"fake/owl/{model.name}"]
    loaded = list(map(explorer.load, routes))
    assert all(each.encode(TEXT) == DEMO.encode(TEXT) for each in loaded)
    assert loaded[2].name == "Owl"
    assert loaded[5].describe()["source"].endswith("owl-F16-00001-of-00002.gguf")
    assert server.sent < 3_000_000


def test_a_template_gets_a_bos_that_is_also_the_eos(model):
    tokenizer = explorer.load(model)
    assert tokenizer.bos_id == tokenizer.eos_id
    prompt = explorer.encode_chat(
        tokenizer,
        [{"role": "user", "content": "Hi"}],
        chat_template="{{ bos_token }}|{{ eos_token }}",
    )
    assert prompt.text == "<|endoftext|>|<|endoftext|>"


def test_its_chat_templates_and_frame(model, tmp_path):
    explorer.load(model).save(tmp_path / "saved")
    messages = [{"role": "user", "content": "Hi"}]
    for spec in (model, tmp_path / "saved"):
        assert explorer.encode_chat(spec, messages).text == "<Hi>"
        assert explorer.encode_chat(spec, messages, tools=[{"name": "a"}]).text == "1 tools"
    framed = llama_cpp.convert(tmp_path / "a.gguf", DEMO, "gpt-2", add_eos_token=True)
    assert explorer.load(framed).frames[0] == ("A", DEMO.eos_id)


def test_two_models_in_a_folder_need_a_choice(model):
    shutil.copy(llama_cpp.shape("gguf-gemma3"), model.with_name("fox-Q4_K_M.gguf"))
    with pytest.raises(ExplorerError, match=r"several tokenizers: fox-Q4_K_M\.gguf, owl"):
        explorer.load(model.parent)


def fields(**values):
    basic = {"model": "gpt2", "tokens": ["a", "aa"], "merges": ["a a"]} | values
    return header.write({f"tokenizer.ggml.{key}": value for key, value in basic.items()})


REFUSED = {
    "pre-tokenizer 'kimi-k2', whose ids have not been checked.* llama-bpe": fields(pre="kimi-k2"),
    "tokenizer model 'bert', whose ids": fields(model="bert"),
    "lists an entry twice": fields(tokens=["a", "a"]),
    "merge that its entries do not bear out": fields(merges=["a b"]),
    "a later shard": header.write({"split.no": 1}),
    "of the kind 'clip', with no tokenizer": header.write({"general.architecture": "clip"}),
    "cut off within its header": fields()[:60],
    "big-endian": b"GGUF\0\0\0\3" + bytes(16),
    "claims more than the limit": fields()[:24] + (2**60).to_bytes(8, "little"),
}


@pytest.mark.parametrize("message", REFUSED)
def test_refusals_name_their_cause(message):
    with pytest.raises(ExplorerError, match=message):
        explorer.load([gathering.from_stream("m.gguf", io.BytesIO(REFUSED[message]))])


def test_a_note_that_sounds_like_a_vocabulary_does_not_hide_the_model(model):
    model.with_name("tokenizer-notes.txt").write_text("fixed\nreuploaded\n")
    assert explorer.load(model.parent).encode(TEXT) == DEMO.encode(TEXT)
