"""`tokenizer.json` and WordPiece's `vocab.txt`."""

import re
from collections.abc import Iterable
from typing import Any

import tokenizers

from explorer.backends.canary import markers
from explorer.backends.huggingface import presets
from explorer.backends.huggingface.adapter import HuggingFaceTokenizer
from explorer.core.tokenizer import Tokenizer
from explorer.errors import ExplorerError
from explorer.loading.config import special_names, token_name
from explorer.loading.files import File
from explorer.loading.options import Options

_BERT_SPECIAL = re.compile(r"\[[A-Z]{3,}\]|<(unk|pad|mask|cls|sep|/?s)>")


def read_json(options: Options, file: File) -> Tokenizer:
    # Given no type, as by XLM-R's file, the library tries each model in turn on the vocabulary.
    body = file.body.replace(b'"model":{"unk_id":', b'"model":{"type":"Unigram","unk_id":', 1)
    library = tokenizers.Tokenizer.from_buffer(
        body if body.count(b'"type":"Unigram"') < 2 else file.body
    )
    if not library.get_vocab_size(with_added_tokens=False):
        raise ExplorerError(f"{file.name} has an empty vocabulary. Save it after training it.")
    presets.add_declared_tokens(library, options.config.get("added_tokens_decoder") or {})
    if {t.content for t in library.get_added_tokens_decoder().values()} >= markers.TELLTALE:
        from explorer.backends.canary.converted import UnifiedJson

        return UnifiedJson(options.origin(), library)
    if not hasattr(library.model, "dropout"):
        return HuggingFaceTokenizer(options.origin(), library)
    if dropout := take_dropout(options):
        library.model.dropout = dropout
    return HuggingFaceTokenizer(options.origin(), library, keep_dropout=bool(dropout))


def read_wordpiece(options: Options, file: File) -> Tokenizer:
    entries = [line.rstrip(" \t") for line in file.lines()]
    while entries and not entries[-1]:  # Any other blank line counts, as an id is a line's number.
        entries.pop()
    vocab = {piece: token_id for token_id, piece in enumerate(entries)}
    specials = list(filter(_BERT_SPECIAL.fullmatch, vocab))
    usual_unknown = "<unk>" if "<unk>" in vocab and "[UNK]" not in vocab else "[UNK]"
    config = options.config
    unk_token = take_unk_token(options, vocab, usual_unknown, file)
    words = (piece for piece in vocab if not (piece[:1] in "[<" and piece[-1:] in "]>"))
    uncased = all(word == word.lower() for word in words)
    lowercase = options.take("lowercase", uncased, stated=config.get("do_lower_case"))
    library = presets.wordpiece(
        vocab,
        unk_token=unk_token,
        lowercase=lowercase,
        strip_accents=options.take("strip_accents", lowercase, stated=config.get("strip_accents")),
        split_chinese=options.take(
            "split_chinese", True, stated=config.get("tokenize_chinese_chars")
        ),
    )
    return finish(options, library, [unk_token, *specials])


def take_unk_token(options: Options, vocab: dict[str, int], usual: str, file: File) -> str:
    name = options.take("unk_token", usual, stated=token_name(options.config.get("unk_token")))
    if name not in vocab:
        raise ExplorerError(
            f"{file.name} has no entry {name!r} for unknown text. If it is a vocabulary, name its "
            "unknown token with the option unk_token."
        )
    return name


def take_dropout(options: Options) -> float:
    """Only the caller can ask for sampling: a file never does."""
    dropout = options.take("dropout", 0.0, stated=0.0, kind=(int, float))
    if not 0 <= dropout <= 1:
        raise ExplorerError(f"The option dropout is {dropout}. Give a value from 0 to 1.")
    return dropout


def finish(options: Options, library: Any, inferred: Iterable[str]) -> Tokenizer:
    """Give a pipeline made from loose files its special tokens and frame."""
    presets.add_declared_tokens(library, options.config.get("added_tokens_decoder") or {})
    assumed = list(dict.fromkeys([*inferred, *special_names(options.config)]))
    presets.add_special_tokens(library, options.take("special_tokens", assumed, kind=(list, tuple)))
    presets.add_frame(library)
    return HuggingFaceTokenizer(options.origin(), library, keep_dropout=True)
