"""The trainers of the `tokenizers` library. They run in the worker."""

import json
from collections.abc import Sequence
from typing import Any

from tokenizers import pre_tokenizers, trainers
from tokenizers.implementations import SentencePieceBPETokenizer

from explorer.backends.common import patterns
from explorer.backends.huggingface import presets
from explorer.errors import ExplorerError, explained
from explorer.support.worker import fed
from explorer.training.feeding import Files, fed_lines
from explorer.training.kinds import too_small
from explorer.training.merge_learning import learn_merges

_BERT_SPECIALS = ("[PAD]", "[UNK]", "[CLS]", "[SEP]")


def byte_bpe(size: int, options: dict[str, Any]) -> Files:
    library = _byte_level(options["add_prefix_space"], options["pattern"])
    _train_bytes(library, size, options["special_tokens"], options["min_frequency"])
    return _files(library, size)


def micro(size: int) -> Files:
    library = _byte_level(add_prefix_space=False)
    library.model.unk_token = "[UNK]"
    _train_bytes(library, size, _BERT_SPECIALS, min_frequency=0)
    presets.add_frame(library)
    return _files(library, size)


def wordpiece(size: int, options: dict[str, Any]) -> Files:
    fold = options["lowercase"]
    library = presets.wordpiece(
        {}, unk_token="[UNK]", lowercase=fold, strip_accents=fold, split_chinese=True
    )
    trainer = trainers.WordPieceTrainer(
        vocab_size=size,
        min_frequency=options["min_frequency"],
        special_tokens=_distinct(*_BERT_SPECIALS, "[MASK]", *options["special_tokens"]),
        show_progress=False,
    )
    learn_merges(library, fed(), trainer)
    presets.add_frame(library)
    return _files(library, size)


def sentencepiece_bpe(size: int, options: dict[str, Any]) -> Files:
    if any(
        len(character) != 1 for character in [options["replacement"], *options["initial_alphabet"]]
    ):
        raise ExplorerError(
            "replacement and initial_alphabet take single characters. Shorten them."
        )
    shape = ("unk_token", "replacement", "add_prefix_space", "fuse_unk")
    library = SentencePieceBPETokenizer(**{name: options[name] for name in shape})
    specials = list(options["special_tokens"])
    learn_merges(
        library,
        fed_lines(),
        vocab_size=size,
        min_frequency=options["min_frequency"],
        special_tokens=specials
        if options["unk_token"] in specials
        else [options["unk_token"], *specials],
        limit_alphabet=options["limit_alphabet"],
        initial_alphabet=list(options["initial_alphabet"]),
        show_progress=False,
    )
    return _files(library, size)


def cut(files: Files, size: int) -> Files:
    """The BPE that training would have given had it stopped at `size`: its ids are in merge order."""
    content = json.loads(files["tokenizer.json"])
    model = content["model"]
    made = [model["vocab"][left + right] for left, right in model["merges"]]
    if size >= len(model["vocab"]):
        return files
    if size < (alphabet := len(model["vocab"]) - len(set(made))):
        raise too_small(size, alphabet)
    model["merges"] = model["merges"][: made.index(size - 1) + 1 if size > alphabet else 0]
    model["vocab"] = {piece: i for piece, i in model["vocab"].items() if i < size}
    return {**files, "tokenizer.json": json.dumps(content).encode()}


def _byte_level(add_prefix_space: bool, named: str = "gpt2") -> Any:
    pattern = patterns.expression(named)
    if add_prefix_space and pattern != patterns.GPT2:
        raise ExplorerError(
            "With another pattern, add_prefix_space would put a space before every part. "
            "Leave out one of the two."
        )
    with explained("The pattern does not work", "Check it."):
        return presets.byte_level_bpe(
            {}, [], pattern=pattern, add_prefix_space=add_prefix_space, nfc=False
        )


def _train_bytes(library: Any, size: int, specials: Sequence[str], min_frequency: int) -> None:
    alphabet, names = pre_tokenizers.ByteLevel.alphabet(), _distinct(*specials)
    if size < len(alphabet) + len(names):  # Known before any text is read.
        raise too_small(size, len(alphabet) + len(names))
    trainer = trainers.BpeTrainer(
        vocab_size=size,
        min_frequency=min_frequency,
        special_tokens=names,
        initial_alphabet=alphabet,
        show_progress=False,
    )
    learn_merges(library, fed(), trainer)


def _distinct(*names: str) -> list[str]:
    return list(dict.fromkeys(names))


def _files(library: Any, size: int) -> Files:
    if library.get_vocab_size() > size:
        raise too_small(size, library.get_vocab_size())
    return {"tokenizer.json": library.to_str().encode()}
