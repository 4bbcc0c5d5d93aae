"""Companion files count as they do in transformers, and every source gives the same reading."""

import json
import pickle
import shutil

import pytest
import tokenizers
from huggingface_hub import hf_hub_download

import explorer
from explorer import ExplorerError
from explorer.loading import has_other_reading, other_reading
from explorer.loading.catalogue import BUILT_IN_FOLDER
from explorer.loading.files import File
from explorer.loading.sources import zipped
from tests import families, makers
from tests.data import GOLDEN

TEXTS = [
    *families.LINES[::23],
    "a</s> b<extra_id_3><PAD> <img> x<tool>y <|extra|>deu_Latn 12345 \n\n<|endoftext|> <mask>",
]
UNIGRAM = (BUILT_IN_FOLDER / "demo-unigram/tokenizer.model").read_bytes()
SP_BPE = (BUILT_IN_FOLDER / "demo-sp-bpe/tokenizer.model").read_bytes()
JSON = (BUILT_IN_FOLDER / "demo-byte-bpe/tokenizer.json").read_bytes()
SIZE = explorer.load("demo-sp-bpe").n_words


def config(name, **values):
    return {"tokenizer_config.json": {"tokenizer_class": name, **values}}


def loose(library):
    model = json.loads(library.to_str())["model"]
    merges = "".join(f"{a} {b}\n" for a, b in [("#version:", "0.2"), *model["merges"]])
    return {"vocab.json": model["vocab"], "merges.txt": merges.encode()}


def with_languages(stale, codes):
    library = tokenizers.Tokenizer.from_buffer(
        explorer.load("demo-sentencepiece-bpe").files()["tokenizer.json"]
    )
    library.add_special_tokens(["<s>", "</s>", "<pad>", "<mask>", *codes])
    names = [(name, library.token_to_id(name)) for name in ("</s>", stale)]
    library.post_processor = tokenizers.processors.TemplateProcessing(
        f"$A </s> {stale}", None, names
    )
    return {"tokenizer.json": library.to_str().encode()}


def by_pieces(*more):
    pieces = [*explorer.load("demo-unigram").vocabulary.pieces, *more]
    return {piece: i for i, piece in enumerate(dict.fromkeys(pieces))}


def clip():
    library = families.clip()
    library.add_special_tokens(["<|startoftext|>"])
    return loose(library) | {"vocab.json": library.get_vocab()} | config("CLIPTokenizer")


FAST = "PreTrainedTokenizerFast"
FOLDERS = {
    "XLM-R by its model's config": lambda: {
        "sentencepiece.bpe.model": UNIGRAM,
        "config.json": {"model_type": "xlm-roberta"},
    },
    "added_tokens.json": lambda: {
        "tokenizer.model": SP_BPE,
        "added_tokens.json": {"<PAD>": SIZE, "<tool>": SIZE + 1},
        **config("LlamaTokenizer"),
    },
    "T5": lambda: {"spiece.model": UNIGRAM, **config("T5Tokenizer")},
    "Qwen's pattern": lambda: loose(families.byte_level()) | config("Qwen2Tokenizer"),
    "names that the file lacks": lambda: {
        "tokenizer.json": JSON,
        **config(FAST, pad_token="<PAD>", additional_special_tokens=["<tool>", "<|extra|>"]),
    },
    "roles of the model's own": lambda: {
        "tokenizer.json": JSON,
        **config(
            FAST,
            mask_token={"__type": "AddedToken", "content": "<mask>", "lstrip": True},
            boi_token="<tool>",
            extra_special_tokens={"image_token": "<img>"},
        ),
    },
    "the map wins": lambda: {
        "tokenizer.json": JSON,
        "special_tokens_map.json": {"pad_token": "<PAD>", "additional_special_tokens": ["<img>"]},
        **config(FAST, pad_token="<tool>"),
    },
    "the map is ignored": lambda: {
        "tokenizer.json": JSON,
        "special_tokens_map.json": {"pad_token": "<PAD>"},
        **config(FAST, pad_token="<tool>", added_tokens_decoder={}),
    },
    "CLIP": clip,
    "ByT5": lambda: config("ByT5Tokenizer"),
    "Marian": lambda: {
        "source.spm": UNIGRAM,
        "target.spm": UNIGRAM,
        "vocab.json": by_pieces("<pad>"),
        **config("MarianTokenizer"),
    },
    "M2M100": lambda: {
        "sentencepiece.bpe.model": UNIGRAM,
        "vocab.json": by_pieces("<pad>"),
        **config("M2M100Tokenizer", src_lang="de"),
    },
    "SigLIP": lambda: {"spiece.model": UNIGRAM, **config("SiglipTokenizer")},
}


def written(folder, files):
    for name, data in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(data if isinstance(data, bytes) else json.dumps(data).encode())
    return folder


def auto(folder):
    from transformers import AutoTokenizer

    return AutoTokenizer.from_pretrained(folder)


@pytest.mark.filterwarnings("ignore:Recommended")
@pytest.mark.parametrize("name", FOLDERS)
def test_every_source_gives_transformers_ids(name, server, tmp_path):
    repo = f"model{list(FOLDERS).index(name)}"
    server.folders[repo] = folder = written(tmp_path / "model", FOLDERS[name]())
    (folder / "README.md").write_text("a b\nc d\n")
    theirs, files = auto(folder), {path.name: path.read_bytes() for path in folder.iterdir()}
    local = explorer.load(folder)
    local.save(tmp_path / "saved")
    routes = {
        "folder": local,
        "Hub": explorer.load(f"fake/{repo}"),
        "zip": explorer.load(File("m.zip", zipped.packed({f"m/{n}": d for n, d in files.items()}))),
        "upload": explorer.load([File(*item) for item in files.items()]),
        "saved": explorer.load(tmp_path / "saved"),
        "pickled": pickle.loads(pickle.dumps(local)),
        "with more": local.with_added_tokens(["[SELF]"]),
    }
    expected = [theirs.encode(text) for text in TEXTS]
    for route, ours in routes.items():
        assert ours.encode_batch(TEXTS, add_special_tokens=True) == expected, route
        assert ours.pad_id == theirs.pad_token_id or theirs.pad_token is None, route


@pytest.mark.parametrize(
    ("name", "codes", "values"),
    [
        ("NllbTokenizer", ["eng_Latn", "deu_Latn"], {}),
        ("NllbTokenizer", ["eng_Latn", "deu_Latn"], {"src_lang": "deu_Latn"}),
        ("NllbTokenizerFast", ["eng_Latn", "deu_Latn"], {"legacy_behaviour": True}),
    ],
)
def test_a_translation_models_frame_names_its_language(name, codes, values, tmp_path):
    folder = written(tmp_path, with_languages("<unk>", codes) | config(name, **values))
    theirs, ours = auto(folder), explorer.load(folder)
    assert ours.encode("", add_special_tokens=True) == theirs.encode("")
    assert ours.encode("", add_special_tokens=True, pair="") == theirs.encode("")
    assert "deu_Latn" in explorer.load(folder, src_lang="deu_Latn").describe()["frame"]


@pytest.mark.parametrize(
    ("name", "frame"), [("MBart", "$A </s> de_DE"), ("MBart50", "de_DE $A </s>")]
)
def test_mbarts_frames(name, frame, tmp_path):
    theirs = auto(
        written(tmp_path, {"sentencepiece.bpe.model": UNIGRAM, **config(f"{name}Tokenizer")})
    )
    theirs.save_pretrained(tmp_path)
    stated = json.loads((tmp_path / "tokenizer_config.json").read_bytes()) | {"src_lang": "de_DE"}
    ours = explorer.load(written(tmp_path, {"tokenizer_config.json": stated}))
    assert ours.describe()["frame"] == frame
    assert ours.encode("Hallo", add_special_tokens=True) == auto(tmp_path).encode("Hallo")


def test_additional_chat_templates(server, tmp_path):
    templates = {
        "chat_template.jinja": b"plain",
        "additional_chat_templates/tool_use.jinja": b"tools",
    }
    files = {"tokenizer.json": JSON, **templates}
    server.folders["model"] = folder = written(tmp_path / "model", files)
    messages, tools = [{"role": "user", "content": "Hi"}], [{"name": "a"}]
    uploads = [File(name.rpartition("/")[2], data) for name, data in files.items()]
    for spec in (folder, "fake/model", File("m.zip", zipped.packed(files)), uploads):
        assert explorer.encode_chat(spec, messages).text == "plain"
        assert explorer.encode_chat(spec, messages, tools=tools).text == "tools"


def test_added_tokens_beside_a_model_that_names_no_class(tmp_path):
    files = {"tokenizer.model": SP_BPE, "added_tokens.json": {"<tool>": SIZE}}
    assert explorer.load(written(tmp_path, files)).encode("a<tool>")[-1] == SIZE
    assert explorer.load(f"sp:{tmp_path}").n_words == SIZE
    with pytest.raises(ExplorerError, match="do not continue the ids"):
        explorer.load(written(tmp_path, {"added_tokens.json": {"<tool>": SIZE + 5}}))


def test_a_class_of_the_repos_own_is_refused_and_never_run(tmp_path):
    marker = tmp_path / "ran"
    classes = {"AutoTokenizer": ["own.OwnTokenizer", None], "AutoConfig": "own.Config"}
    files = {"tokenizer.model": SP_BPE, "own.py": f"open({str(marker)!r}, 'w')".encode()}
    files["config.json"] = {"model_type": "llama", "auto_map": classes}
    folder = written(tmp_path / "model", files | config("OwnTokenizer", auto_map=classes))
    for prefix in ("", "transformers:"):
        with pytest.raises(ExplorerError, match=r"its own own\.py.* sp:"):
            explorer.load(f"{prefix}{folder}")
    written(folder, config("LlamaTokenizer", auto_map=classes))
    assert explorer.load(folder).n_words == SIZE
    assert not marker.exists()


def test_an_uploads_name_leads_to_no_other_path(tmp_path):
    outside = tmp_path / "outside.model"
    uploads = [File("tokenizer.model", SP_BPE), File(str(outside), SP_BPE)]
    uploads.append(File("tokenizer_config.json", b'{"tokenizer_class": "LlamaTokenizer"}'))
    assert explorer.load(uploads).n_words == SIZE
    assert not outside.exists()


@pytest.mark.parametrize("name", ["demo-sp-bpe", "demo-unigram", "demo-byte-bpe", "demo-tiktoken"])
def test_what_was_saved_keeps_its_ids_in_a_models_folder(name, tmp_path):
    shutil.copytree(BUILT_IN_FOLDER / name, tmp_path, dirs_exist_ok=True)
    written(tmp_path, {"config.json": {"model_type": "xlm-roberta"}})
    options = {"add_special_tokens": True}
    found = explorer.load(tmp_path).encode_batch(TEXTS, **options)
    assert found == explorer.load(name).encode_batch(TEXTS, **options)


@pytest.mark.makers
def test_tekken_on_the_hub(server, tmp_path):
    server.folders["mistral"] = folder = written(
        tmp_path / "m", {"config.json": {"model_type": "mistral"}}
    )
    (folder / "tekken.json").symlink_to(makers.path("Tekken"))
    shutil.copy(GOLDEN / "lingua/sp_bytefallback.model", folder / "tokenizer.model.v3")
    assert explorer.load("fake/mistral").encode("Hello") == makers.reference("Tekken").encode(
        "Hello"
    )
    assert explorer.load(folder / "tekken.json").name == "Mistral Tekken v3"


@pytest.mark.hub
def test_xlm_rs_own_model_in_a_folder(tmp_path):
    repo = "FacebookAI/xlm-roberta-base"
    for name in ("sentencepiece.bpe.model", "config.json", "tokenizer_config.json"):
        shutil.copy(hf_hub_download(repo, name), tmp_path)
    assert explorer.load(tmp_path).encode("Hello world", add_special_tokens=True) == [
        0,
        35378,
        8999,
        2,
    ]


@pytest.mark.hub
def test_the_other_reading_is_autotokenizers():
    repo = "HuggingFaceTB/SmolLM2-135M-Instruct"
    ours, text = explorer.load(repo), "x  12"
    assert other_reading(ours).encode(text) == auto(repo).encode(text) != ours.encode(text)
    assert not has_other_reading(other_reading(ours))
    assert other_reading(explorer.load("demo-byte-bpe")) is None
