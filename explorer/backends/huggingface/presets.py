"""Whole pipelines for vocabularies that come as loose files."""

import json
from collections.abc import Sequence

import tokenizers
from tokenizers import decoders, models, normalizers, pre_tokenizers, processors
from tokenizers.implementations import SentencePieceBPETokenizer

from explorer.core.model import Model
from explorer.core.saving import json_file, merges_file

Merges = list[tuple[str, str]]

GPT2_PATTERN = r"'s|'t|'re|'ve|'m|'ll|'d| ?\p{L}+| ?\p{N}+| ?[^\s\p{L}\p{N}]+|\s+(?!\S)|\s+"


def byte_level_bpe(
    vocab: dict[str, int], merges: Merges, *, pattern: str, add_prefix_space: bool, nfc: bool
) -> tokenizers.Tokenizer:
    """GPT-2's pipeline, or with another `pattern` that of Llama 3 and Qwen."""
    library = tokenizers.Tokenizer(models.BPE(vocab, merges))
    own = pattern != GPT2_PATTERN
    split = [pre_tokenizers.Split(tokenizers.Regex(pattern), "isolated")] if own else []
    to_bytes = pre_tokenizers.ByteLevel(add_prefix_space=add_prefix_space, use_regex=not own)
    library.normalizer = normalizers.NFC() if nfc else None
    library.pre_tokenizer = pre_tokenizers.Sequence([*split, to_bytes]) if split else to_bytes
    library.decoder = decoders.ByteLevel()
    return library


def sentencepiece_bpe(
    vocab: dict[str, int], merges: Merges, **options: object
) -> tokenizers.Tokenizer:
    return tokenizers.Tokenizer.from_str(
        SentencePieceBPETokenizer(vocab, merges, **options).to_str()
    )


def loose_files(model: Model) -> dict[str, bytes]:
    """What `SentencePieceBPETokenizer.from_file` opens, if the model can be written that way."""
    if model.algorithm != "merges" or any({" ", "\n"} & set(a + b) for a, b in model.merges):
        return {}
    return {"vocab.json": json_file(model.entries), "merges.txt": merges_file(model.merges)}


def wordpiece(
    vocab: dict[str, int],
    *,
    unk_token: str,
    lowercase: bool,
    strip_accents: bool,
    split_chinese: bool,
) -> tokenizers.Tokenizer:
    library = tokenizers.Tokenizer(models.WordPiece(vocab, unk_token=unk_token))
    library.normalizer = normalizers.BertNormalizer(
        handle_chinese_chars=split_chinese, strip_accents=strip_accents, lowercase=lowercase
    )
    library.pre_tokenizer = pre_tokenizers.BertPreTokenizer()
    library.decoder = decoders.WordPiece()
    return library


def add_frame(library: tokenizers.Tokenizer) -> None:
    """Add BERT's or RoBERTa's frame if the special tokens are theirs."""
    ids = {token.content: i for i, token in library.get_added_tokens_decoder().items()}
    if {"[CLS]", "[SEP]"} <= ids.keys():
        frame = ("[SEP]", ids["[SEP]"]), ("[CLS]", ids["[CLS]"])
        library.post_processor = processors.BertProcessing(*frame)
    elif {"<s>", "</s>", "<mask>"} <= ids.keys():
        frame = ("</s>", ids["</s>"]), ("<s>", ids["<s>"])
        library.post_processor = processors.RobertaProcessing(*frame, add_prefix_space=False)


def add_special_tokens(library: tokenizers.Tokenizer, names: Sequence[str]) -> None:
    present = {token.content for token in library.get_added_tokens_decoder().values()}
    library.add_special_tokens(
        [
            # RoBERTa's mask stands for a word with its space.
            tokenizers.AddedToken(name, special=True, normalized=False, lstrip=name == "<mask>")
            for name in names
            if name not in present
        ]
    )


def add_declared_tokens(library: tokenizers.Tokenizer, declared: dict[str, dict]) -> None:
    """Add the tokens that only `added_tokens_decoder` in the configuration lists."""
    present = {token.content for token in library.get_added_tokens_decoder().values()}
    flags = ("special", "lstrip", "rstrip", "single_word", "normalized")
    library.add_tokens(
        [
            tokenizers.AddedToken(token["content"], **{f: token[f] for f in flags if f in token})
            for _, token in sorted(declared.items(), key=lambda item: int(item[0]))
            if token["content"] not in present
        ]
    )


def with_entries(library: tokenizers.Tokenizer, entries: dict[str, int]) -> tokenizers.Tokenizer:
    """A copy whose model has these pieces too."""
    content = json.loads(library.to_str())
    content["model"]["vocab"] |= entries
    return tokenizers.Tokenizer.from_str(json.dumps(content))
