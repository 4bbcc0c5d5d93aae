"""A tokenizer of every family and shape, each with its own library as the reference."""

import json
import re
from functools import cache, partial

import pytest
import sentencepiece
import tiktoken
import tokenizers
from huggingface_hub import hf_hub_download
from hypothesis import strategies as st
from tokenizers import (
    AddedToken,
    Regex,
    decoders,
    models,
    normalizers,
    pre_tokenizers,
    processors,
    trainers,
)

import explorer
from explorer.assets import ASSETS
from explorer.backends.common import patterns
from explorer.loading.catalogue import BUILT_IN_FOLDER
from tests import llama_cpp, makers
from tests.canary import fixtures as canary
from tests.data import GOLDEN

LINES = [
    line
    for path in sorted((ASSETS / "samples").glob("*.txt"))
    for line in path.read_text(encoding="utf-8").splitlines()
]
NAMES = ["<|endoftext|>", "<|begin_of_text|>", "<s>", "</s>", "<unk>", "[CLS]", "[UNK]", "<mask>"]
AWKWARD = [
    *(
        "  ",
        "\n",
        "\r\n",
        "\t",
        " \n\n ",
        "\xa0",
        "\u3000",
        "\u2028",
        "\x00",
        "\x01",
        "\x04",
        "\x1f",
    ),
    *("\u200b", "\u200d", "\u202e", "\ufeff", "\ufffd", "▁", "Ġ", "##", "@@", "</w>", "<0x41>"),
    *("e\u0301", "\u0323\u0301", "\u1100\u1161\u11bc", "½", "ﬁ", "İ", "¨", "ｶﾞ", "\U000f0000"),
    *("🦉", "👩‍👩‍👧", "🇰🇷", "123456", "'s", "<|en|>", "<|0.00|>", " ", " "),
]
texts = st.lists(
    st.one_of(
        st.sampled_from(AWKWARD),
        st.sampled_from(NAMES),
        st.sampled_from(sorted({word for line in LINES for word in line.split()})),
        st.text(max_size=4),
    ),
    max_size=12,
).map("".join)


def _trained(model, *, alphabet=(), specials=(), normalizer=None, pre_tokenizer=None, **options):
    library = tokenizers.Tokenizer(model)
    library.normalizer, library.pre_tokenizer = normalizer, pre_tokenizer
    trainer = trainers.BpeTrainer(
        vocab_size=1500,
        initial_alphabet=list(alphabet),
        special_tokens=list(specials),
        show_progress=False,
        **options,
    )
    library.train_from_iterator(LINES, trainer)
    return library


def byte_level(*, normalizer=None, ignore_merges=False, prefix=False, whole_alphabet=True):
    """Llama 3 and Qwen: a Split pattern before byte-level BPE."""
    split = pre_tokenizers.Split(Regex(patterns.LINGUA), "isolated")
    to_bytes = pre_tokenizers.ByteLevel(add_prefix_space=prefix, use_regex=prefix)
    library = _trained(
        models.BPE(ignore_merges=ignore_merges),
        alphabet=pre_tokenizers.ByteLevel.alphabet() if whole_alphabet else (),
        specials=["<|begin_of_text|>", "<|endoftext|>"],
        normalizer=normalizer,
        pre_tokenizer=to_bytes if prefix else pre_tokenizers.Sequence([split, to_bytes]),
    )
    library.decoder = decoders.ByteLevel()
    library.post_processor = processors.Sequence(
        [
            processors.ByteLevel(trim_offsets=True),
            processors.TemplateProcessing(
                "<|begin_of_text|> $A",
                "<|begin_of_text|> $A <|begin_of_text|> $B",
                [("<|begin_of_text|>", 0)],
            ),
        ]
    )
    return library


def byte_fallback(*, prepend):
    """Llama 2 and Gemma: the normaliser replaces spaces, and unknown characters become bytes."""
    fallbacks = [f"<0x{value:02X}>" for value in range(256)]
    trained = _trained(
        models.BPE(unk_token="<unk>", byte_fallback=True, fuse_unk=True),
        specials=["<unk>", "<s>", "</s>", *fallbacks],
        pre_tokenizer=pre_tokenizers.Metaspace(),
        limit_alphabet=200,
    )
    content = json.loads(trained.to_str())
    content |= {"added_tokens": content["added_tokens"][:3], "pre_tokenizer": None}
    library = tokenizers.Tokenizer.from_str(json.dumps(content))
    library.normalizer = normalizers.Sequence(
        [normalizers.Prepend("▁")] * prepend + [normalizers.Replace(" ", "▁")]
    )
    library.decoder = decoders.Sequence(
        [decoders.Replace("▁", " "), decoders.ByteFallback(), decoders.Fuse()]
        + [decoders.Strip(" ", 1, 0)] * prepend
    )
    library.post_processor = processors.TemplateProcessing("<s> $A", "<s> $A <s> $B", [("<s>", 1)])
    return library


def word_ends():
    """GPT-1's shape, here with no unknown token."""
    return _trained(
        models.BPE(end_of_word_suffix="</w>"),
        normalizer=normalizers.Lowercase(),
        pre_tokenizer=pre_tokenizers.Whitespace(),
        end_of_word_suffix="</w>",
        limit_alphabet=200,
    )


def clip():
    """Byte-level BPE that marks word ends, with a special token that is matched in lower case."""
    words = pre_tokenizers.Split(Regex(r"\p{L}+|\p{N}|[^\s\p{L}\p{N}]+"), "removed", invert=True)
    folding = [normalizers.NFC(), normalizers.Replace(Regex(r"\s+"), " "), normalizers.Lowercase()]
    library = _trained(
        models.BPE(end_of_word_suffix="</w>", unk_token="<|endoftext|>"),
        alphabet=pre_tokenizers.ByteLevel.alphabet(),
        specials=["<|endoftext|>"],
        normalizer=normalizers.Sequence(folding),
        pre_tokenizer=pre_tokenizers.Sequence([words, pre_tokenizers.ByteLevel(False)]),
        end_of_word_suffix="</w>",
    )
    library.add_special_tokens([AddedToken("<s>", normalized=True)])
    return library


def space_tokens():
    """GPT-NeoX's runs of spaces, and special tokens that swallow the spaces beside them."""
    library = byte_level(normalizer=normalizers.NFC())
    library.add_tokens([" " * length for length in range(8, 1, -1)])
    library.add_special_tokens([AddedToken("<mask>", lstrip=True), AddedToken("<s>", rstrip=True)])
    return library


def mistral():
    library = byte_fallback(prepend=True)
    library.normalizer = None
    library.pre_tokenizer = pre_tokenizers.Metaspace(prepend_scheme="first", split=False)
    return library


def id_gap():
    content = json.loads(byte_level().to_str())
    vocab = content["model"]["vocab"]
    vocab |= {piece: token_id + 1 for piece, token_id in vocab.items() if token_id > 600}
    return tokenizers.Tokenizer.from_str(json.dumps(content))


SHAPES = {
    "llama3": lambda: byte_level(ignore_merges=True),
    "qwen": lambda: byte_level(normalizer=normalizers.NFC()),
    "prefix-space": lambda: byte_level(prefix=True),
    "missing-bytes": lambda: byte_level(normalizer=normalizers.NFKC(), whole_alphabet=False),
    "llama2": lambda: byte_fallback(prepend=True),
    "gemma": lambda: byte_fallback(prepend=False),
    "word-ends": word_ends,
    "clip": clip,
    "space-tokens": space_tokens,
    "mistral": mistral,
    "id-gap": id_gap,
}
REPOS = [
    "openai-community/gpt2",
    "FacebookAI/roberta-base",
    "FacebookAI/xlm-roberta-base",
    "google-bert/bert-base-uncased",
    "google-bert/bert-base-multilingual-cased",
    "google-t5/t5-small",
    "openai/whisper-tiny",
    "HuggingFaceTB/SmolLM2-135M-Instruct",
    "nvidia/canary-1b-v2",
]
LOCAL = [
    *("bytes", "demo-byte-bpe", "demo-wordpiece", "demo-sentencepiece-bpe", "demo-sp-bpe"),
    *("demo-unigram", "demo-tiktoken", "demo-ctrl", "lingua-sp", "byt5", *SHAPES),
    *("canary-aggregate", "canary-unified", "aggregate"),
]
FAMILIES = [
    *LOCAL,
    *(pytest.param(repo, marks=pytest.mark.hub) for repo in [*REPOS, "sp:google-t5/t5-small"]),
    *(pytest.param(name, marks=pytest.mark.openai) for name in ["r50k_base", "o200k_base"]),
    *(pytest.param(name, marks=pytest.mark.makers) for name in ["Llama 4", "Qwen", "Tekken"]),
    *(pytest.param(name, marks=pytest.mark.llama_cpp) for name in llama_cpp.SHAPES),
]


@cache
def family(name):
    """Our tokenizer, and a function from text to the ids of the library that it came from."""
    if name in SHAPES:
        return _with_tokenizers(library := SHAPES[name](), library)
    if name in REPOS:
        ours = explorer.load(name)
        commit = ours.describe()["source"].partition("@")[2]
        path = hf_hub_download(name, "tokenizer.json", revision=commit)
        return _with_tokenizers(ours, tokenizers.Tokenizer.from_file(path))
    if name in llama_cpp.SHAPES:
        path = llama_cpp.shape(name)
        return explorer.load(path), cache(partial(llama_cpp.tokenize, path))
    if name in makers.FILES:
        return explorer.load(makers.path(name)), _around_names(makers.reference(name), name)
    if name == "aggregate":
        parts = {key: GOLDEN / "canary" / key for key in ("en", "de")}
        first = canary.processor("en").get_piece_size()
        encode = canary.processor("de").encode
        return explorer.load(parts, lang="de"), lambda text: [first + i for i in encode(text)]
    if name == "byt5":
        from transformers import ByT5Tokenizer

        library = ByT5Tokenizer()
        return explorer.load(library), lambda text: library.encode(text, add_special_tokens=False)
    if name == "canary-aggregate":
        return explorer.load(canary.AGGREGATE, lang="de"), _german_canary_ids
    if name == "canary-unified":
        return explorer.load(canary.UNIFIED_MODEL), canary.processor("unified").encode
    ours = explorer.load(GOLDEN / "lingua/sp_bytefallback.model" if name == "lingua-sp" else name)
    folder = BUILT_IN_FOLDER / name
    if name == "bytes":
        return ours, lambda text: list(text.encode())
    if name == "demo-ctrl":
        from transformers import CTRLTokenizer

        return ours, CTRLTokenizer(folder / "vocab.json", folder / "merges.txt").encode
    if (folder / "tokenizer.json").exists():
        return _with_tokenizers(
            ours, tokenizers.Tokenizer.from_file(str(folder / "tokenizer.json"))
        )
    if "tokenizer.model" in ours.files():
        model = ours.files()["tokenizer.model"]
        return ours, sentencepiece.SentencePieceProcessor(model_proto=model).encode
    encoding = _demo_encoding(folder) if name == "demo-tiktoken" else tiktoken.get_encoding(name)
    return ours, lambda text: encoding.encode(text, allowed_special="all")


def _around_names(maker, name):
    """Mistral's code takes special tokens only as ids."""
    if name != "Tekken":
        return maker.encode
    names = maker.special_tokens
    split = re.compile(f"({'|'.join(map(re.escape, names))})").split
    return lambda text: [
        i for part in split(text) for i in ([names[part]] if part in names else maker.encode(part))
    ]


def _german_canary_ids(text):
    """NeMo's rules for text without timestamps: markers alone, or text and then perhaps EOS."""
    known = {"<|endoftext|>": 3, "<|en|>": 62}
    if not any((parts := re.split("(<[|][a-z]+[|]>)", text))[::2]):
        return [known[name] for name in parts[1::2]]
    body = text.removesuffix("<|endoftext|>")
    return [1408 + i for i in canary.processor("de").encode(body)] + [3] * (body != text)


def _with_tokenizers(spec, library):
    return explorer.load(spec), lambda text: library.encode(text, add_special_tokens=False).ids


def _demo_encoding(folder):
    import base64

    config = json.loads((folder / "tokenizer_config.json").read_bytes())
    rows = map(bytes.split, (folder / "tokenizer.tiktoken").read_bytes().splitlines())
    return tiktoken.Encoding(
        "demo",
        pat_str=config["pattern"],
        mergeable_ranks={base64.b64decode(token): int(rank) for token, rank in rows},
        special_tokens=config["special_tokens"],
    )
