"""Whole pipelines for vocabularies that come as loose files."""

import json
import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import tokenizers
from tokenizers import decoders, models, normalizers, pre_tokenizers, processors
from tokenizers.implementations import SentencePieceBPETokenizer

from explorer.backends.common import patterns
from explorer.backends.huggingface import stages
from explorer.core.byte_symbols import from_symbols, to_symbols
from explorer.core.model import Model
from explorer.core.saving import json_file, merges_file

Merges = list[tuple[str, str]]

_FLAGS = ("special", "lstrip", "rstrip", "single_word", "normalized")


def byte_level_bpe(
    vocab: dict[str, int], merges: Merges, *, pattern: str, add_prefix_space: bool, nfc: bool
) -> tokenizers.Tokenizer:
    """GPT-2's pipeline, or with another `pattern` that of Llama 3 and Qwen."""
    library = tokenizers.Tokenizer(models.BPE(vocab, merges))
    own = pattern != patterns.GPT2
    split = (
        [pre_tokenizers.Split(tokenizers.Regex(patterns.for_tokenizers(pattern)), "isolated")]
        if own
        else []
    )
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


def set_frame(library: tokenizers.Tokenizer, before: list[str], after: list[str]) -> None:
    library.post_processor = processors.TemplateProcessing(
        single=[*before, "$A", *after],
        pair=[*before, "$A", "$B", *after],
        special_tokens=[(name, library.token_to_id(name)) for name in before + after],
    )


def add_declared_tokens(library: tokenizers.Tokenizer, declared: dict[str, dict]) -> None:
    """From `added_tokens_decoder`. An entry that states every flag also overrules the file's."""
    present = {token.content: token for token in library.get_added_tokens_decoder().values()}

    def is_news(token: dict[str, Any]) -> bool:
        if not (known := present.get(token["content"])):
            return True
        return all(f in token for f in _FLAGS) and any(
            token[f] != getattr(known, f) for f in _FLAGS
        )

    in_order = [token for _, token in sorted(declared.items(), key=lambda item: int(item[0]))]
    library.add_tokens([_added_token(token) for token in in_order if is_news(token)])


def add_named_tokens(library: tokenizers.Tokenizer, named: Iterable[str | dict[str, Any]]) -> None:
    """The special tokens that a configuration names, by name or as objects, if they are new."""
    present = {token.content for token in library.get_added_tokens_decoder().values()}
    tokens = [{"content": token} if isinstance(token, str) else token for token in named]
    library.add_tokens(
        [_added_token(t | {"special": True}) for t in tokens if t["content"] not in present]
    )


def add_names(
    library: tokenizers.Tokenizer, names: Mapping[str, bool], *, byte_level: bool
) -> None:
    """Add each name, with whether it is special."""
    steps = stages.steps(library.normalizer)
    folds_case = any(step["type"] == "Lowercase" or step.get("lowercase") for step in steps)
    library.add_tokens(
        [
            tokenizers.AddedToken(name, special=special, normalized=folds_case and not special)
            for name, special in names.items()
        ]
    )
    # A byte-level decoder would take the ü of für for the symbol of one byte.
    misread = [name for name in names if byte_level and from_symbols(name) != name.encode()]
    if misread and library.decoder:
        respell = [
            decoders.Replace(tokenizers.Regex(rf"\A{re.escape(name)}\z"), to_symbols(name.encode()))
            for name in misread
        ]
        library.decoder = decoders.Sequence([*respell, library.decoder])


def _added_token(token: dict[str, Any]) -> tokenizers.AddedToken:
    return tokenizers.AddedToken(token["content"], **{f: token[f] for f in _FLAGS if f in token})


def with_entries(library: tokenizers.Tokenizer, entries: dict[str, int]) -> tokenizers.Tokenizer:
    """A copy whose model has these pieces too."""
    content = json.loads(library.to_str())
    content["model"]["vocab"] |= entries
    return tokenizers.Tokenizer.from_str(json.dumps(content))
