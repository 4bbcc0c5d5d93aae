"""`vocab.json` with `merges.txt`: byte-level BPE, SentencePiece-BPE or CTRL."""

import re

from explorer.backends.common import patterns
from explorer.core.tokenizer import Tokenizer
from explorer.errors import ExplorerError
from explorer.loading.config import added_names
from explorer.loading.files import File
from explorer.loading.formats.kind import Format, Kind
from explorer.loading.formats.loose import finish, take_dropout, take_unk_token
from explorer.loading.options import Options

Merges = list[tuple[str, str]]

FAMILIES = ("byte-bpe", "sentencepiece-bpe", "ctrl")
_MARKER = re.compile(r"<.+>|\[.+\]")


def is_vocabulary(file: File) -> bool:
    """Under its usual name it is taken even if damaged, since the reader can say where."""
    first_entry = re.match(rb'\s*\{\s*"(?:[^"\\]|\\.)*"\s*:\s*\d+\s*[,}]', file.head)
    is_flat = first_entry and not re.search(
        rb'(?<!\\)"\s*:\s*("[^":]*"\s*[,}]|[\[{tfn])', file.head
    )
    return file.looks_like_json and bool(file.name.lower() == "vocab.json" or is_flat)


def is_merge_list(file: File) -> bool:
    if file.first_lines and file.first_lines[0].startswith(b"#version"):
        return True
    is_score_list = file.has_lines_like(rb"\S+\t-?[\d.e-]+")
    is_other = is_score_list or file.looks_like_json
    return file.has_lines_like(rb"\S+[ \t]\S+([ \t]\d+)?") and not is_other


def read(options: Options, vocab_file: File, merges_file: File) -> Tokenizer:
    from explorer.backends.ctrl import CtrlTokenizer
    from explorer.backends.huggingface import presets

    vocab, merges = parse_vocab(vocab_file), parse_merges(merges_file)
    stated = "ctrl" if options.config.get("tokenizer_class") == "CTRLTokenizer" else None
    family = options.take("family", _infer_family(vocab, merges), stated=stated, choices=FAMILIES)
    if family == "ctrl":
        unk_token = take_unk_token(options, vocab, "<unk>", vocab_file)
        names = added_names(options.config)
        extra = {name: special for name, special in names.items() if name != unk_token}
        return CtrlTokenizer(options.origin(), vocab, merges, unk_token, extra)

    for left, right in merges:
        if missing := [piece for piece in (left, right, left + right) if piece not in vocab]:
            raise ExplorerError(
                f"{merges_file.name} joins {left!r} and {right!r}, but {vocab_file.name} has no "
                f"entry {missing[0]!r}. Give two files of the same tokenizer."
            )
    built = {left + right for left, right in merges}
    specials = [piece for piece in vocab if piece not in built and _MARKER.fullmatch(piece)]
    if {"<s>", "<mask>", "<|endoftext|>"}.issubset(specials):
        specials.remove("<|endoftext|>")  # RoBERTa and BART have GPT-2's as an entry out of use.
    if family == "byte-bpe":
        stated_space = options.config.get("add_prefix_space")
        library = presets.byte_level_bpe(
            vocab,
            merges,
            pattern=options.take("pattern", patterns.GPT2, meaning=patterns.expression),
            add_prefix_space=options.take("add_prefix_space", False, stated=stated_space),
            nfc=options.take("nfc", False),
        )
        return finish(options, library, specials)

    library = presets.sentencepiece_bpe(
        vocab,
        merges,
        unk_token=take_unk_token(options, vocab, "<unk>", vocab_file),
        replacement=options.take("replacement", "▁"),
        add_prefix_space=options.take("add_prefix_space", True),
        fuse_unk=options.take("fuse_unk", False),
        dropout=take_dropout(options) or None,
    )
    return finish(options, library, specials)


def parse_vocab(file: File) -> dict[str, int]:
    vocab = file.json_object()
    owners: dict[int, str] = {}
    for piece, token_id in vocab.items():
        if type(token_id) is not int or not 0 <= token_id < 2**31:
            raise ExplorerError(f"{file.name} gives {piece!r} the id {token_id!r:.40}. Mend it.")
        if owners.setdefault(token_id, piece) != piece:
            raise ExplorerError(
                f"{file.name} gives id {token_id} to both {owners[token_id]!r} and {piece!r}. "
                "Give each entry its own id."
            )
    return vocab


def parse_merges(file: File) -> Merges:
    """Skips a real header and blank lines, and ignores a third column of counts."""
    merges: Merges = []
    for number, line in enumerate(file.lines(), 1):
        fields = (
            line.strip(" ").split(" ") if " " in line.strip(" ") else line.strip(" ").split("\t")
        )
        if not line.strip(" \t") or (not merges and line.lower().startswith("#version")):
            continue
        if len(fields) != 2 and not (len(fields) == 3 and fields[2].isdigit()):
            raise ExplorerError(
                f"Line {number:,} of {file.name} is {line[:60]!r}. "
                "Each line must be two pieces with a space between them."
            )
        merges.append((fields[0], fields[1]))
    return merges


def _infer_family(vocab: dict[str, int], merges: Merges) -> str:
    from explorer.backends.ctrl import CONTINUES, WORD_END

    if any(right.endswith(WORD_END) for _, right in merges):
        if any(piece.endswith(WORD_END) for piece in vocab):
            raise ExplorerError(
                f"This vocabulary ends words with {WORD_END}, as CLIP's and GPT-1's do, and its "
                "files do not say how text is prepared. Give its tokenizer.json, or add "
                "the tokenizer_config.json that names its class."
            )
        return "ctrl"
    if not merges and any(piece.endswith(CONTINUES) for piece in vocab):
        return "ctrl"
    return "byte-bpe" if "Ġ" in vocab and "▁" not in vocab else "sentencepiece-bpe"


FORMAT = Format(
    (
        Kind("vocab.json", r"(.*vocab|encoder)\.json", is_vocabulary),
        Kind("merges.txt", r".*merges\.txt|.*\.bpe", is_merge_list),
    ),
    read,
    is_loose=True,
)
