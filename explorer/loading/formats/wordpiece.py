"""WordPiece's `vocab.txt`."""

import re

from explorer.core.tokenizer import Tokenizer
from explorer.loading.files import File
from explorer.loading.formats.kind import Format, Kind
from explorer.loading.formats.loose import finish, take_unk_token
from explorer.loading.options import Options

_BERT_SPECIAL = re.compile(r"\[[A-Z]{3,}\]|<(unk|pad|mask|cls|sep|/?s)>")


def matches(file: File) -> bool:
    return len(file.first_lines) > 1 and file.has_lines_like(rb"\S+") and not file.looks_like_json


def read(options: Options, file: File) -> Tokenizer:
    from explorer.backends.huggingface import presets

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


FORMAT = Format((Kind("vocab.txt", r".*vocab\.txt", matches),), read, is_loose=True)
