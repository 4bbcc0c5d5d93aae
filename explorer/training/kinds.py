"""What can be trained, and with which options."""

from collections.abc import Mapping
from dataclasses import dataclass
from numbers import Integral
from typing import Any

from explorer import limits
from explorer.errors import ExplorerError


@dataclass(frozen=True)
class Option:
    default: Any
    help: str
    choices: tuple[str, ...] = ()
    highest: float = limits.TRAINED_VOCABULARY


@dataclass(frozen=True)
class Kind:
    about: str
    vocab_size: int
    options: Mapping[str, Option]
    field: str = "text"
    """What is read of a table, unless another field is named."""
    by_line: bool = False
    """Whether it learns from lines, since its tokens cannot hold a line end."""


def _special_tokens(*names: str) -> Option:
    return Option(list(names), "Names that are always one token.")


_MIN_FREQUENCY = Option(2, "A pair must occur this often to be merged.")
_SENTENCEPIECE = {
    "byte_fallback": Option(False, "Write unknown characters as bytes, so that none is lost."),
    "character_coverage": Option(
        0.9995, "The share of the text that the alphabet covers.", highest=1
    ),
    "normalization": Option(
        "nmt_nfkc",
        "SentencePiece's rule.",
        ("nmt_nfkc", "nfkc", "nmt_nfkc_cf", "nfkc_cf", "identity"),
    ),
    "split_digits": Option(False, "Make each digit a token."),
    "special_tokens": _special_tokens(),
}

KINDS = {
    "byte-bpe": Kind(
        "Byte-level BPE, as in GPT-2. It loses no text.",
        8000,
        {
            "min_frequency": _MIN_FREQUENCY,
            "pattern": Option(
                "gpt2",
                "How text is split first: gpt2, lingua, qwen, o200k, tekken, kimi or a regular "
                "expression. The first three cut Hindi and Thai at every vowel sign.",
            ),
            "add_prefix_space": Option(False, "Treat the first word like any other."),
            "special_tokens": _special_tokens(),
        },
    ),
    "wordpiece": Kind(
        "WordPiece, as in BERT. Two runs on the same text can differ.",
        8000,
        {
            "lowercase": Option(False, "Fold case and strip accents."),
            "min_frequency": _MIN_FREQUENCY,
            "special_tokens": _special_tokens(),
        },
    ),
    "sentencepiece-bpe": Kind(
        "The SentencePieceBPETokenizer preset of the tokenizers library.",
        8000,
        {
            "min_frequency": _MIN_FREQUENCY,
            "limit_alphabet": Option(1000, "Rarer characters become the unknown token."),
            "initial_alphabet": Option([], "Characters to keep though the text lacks them."),
            "special_tokens": _special_tokens(),
            "unk_token": Option("<unk>", "The name of the unknown token."),
            "replacement": Option("▁", "The character that stands for a space."),
            "add_prefix_space": Option(True, "Treat the first word like any other."),
            "fuse_unk": Option(False, "One unknown token for a run of unknown characters."),
            "dropout": Option(0.0, "Skip merges at random, to sample segmentations.", highest=1),
        },
        by_line=True,
    ),
    "sp-bpe": Kind(
        "BPE by the SentencePiece library, as in Llama 2.", 8000, _SENTENCEPIECE, by_line=True
    ),
    "unigram": Kind(
        "Unigram by the SentencePiece library, as in T5.", 8000, _SENTENCEPIECE, by_line=True
    ),
    "micro": Kind(
        "MicroTokenizer: a Hub tokenizer if it loads, else the saved one, else byte-level BPE.",
        16000,
        {
            "prefer_hf": Option(True, "Try the Hub tokenizer first."),
            "hub_id": Option("klue/roberta-base", "The Hub tokenizer to try."),
            "add_speaker_tokens": Option(True, "Add [SELF] and [OTHER]."),
        },
        field="turns[].text",
    ),
    "canary": Kind(
        "An aggregate Canary tokenizer: the special tokens, then a model a language.",
        1024,
        {
            "special_tokens": Option(
                [], "Marker names, such as en or translate. None: NeMo's 1152."
            ),
            "character_coverage": Option(1.0, _SENTENCEPIECE["character_coverage"].help, highest=1),
        },
        by_line=True,
    ),
}


def kind_named(name: str) -> Kind:
    if not isinstance(name, str) or name not in KINDS:
        raise ExplorerError(f"There is no kind {name!r}. Choose from: {', '.join(KINDS)}.")
    return KINDS[name]


def check_size(vocab_size: Any) -> int:
    if isinstance(vocab_size, bool) or not isinstance(vocab_size, Integral) or vocab_size < 1:
        raise ExplorerError(f"The size cannot be {vocab_size!r}. Give a whole number above 0.")
    remedy = "Ask for a smaller one."
    limits.check(int(vocab_size), limits.TRAINED_VOCABULARY, "That vocabulary", "entries", remedy)
    return int(vocab_size)


def too_small(vocab_size: int, needed: int) -> ExplorerError:
    return ExplorerError(
        f"A size of {vocab_size:,} is below the alphabet, which with the special tokens takes "
        f"{needed:,} entries. Ask for at least {needed:,}."
    )


def settle_options(kind: str, given: Mapping[str, Any]) -> dict[str, Any]:
    """Every option of the kind, checked, with its default where none is given."""
    options = kind_named(kind).options
    for name, value in given.items():
        if name not in options:
            raise ExplorerError(f"{kind} has no option {name}. Its options: {', '.join(options)}.")
        if value is not None and (wanted := _wanted(options[name], value)):
            raise ExplorerError(f"The option {name} cannot be {value!r:.80}. Give {wanted}.")
    return {
        name: option.default if given.get(name) is None else given[name]
        for name, option in options.items()
    }


def _wanted(option: Option, value: Any) -> str | None:
    """What the option takes, if the value is not that."""
    match option.default:
        case bool():
            return None if isinstance(value, bool) else "true or false"
        case int() | float():
            fits = type(value) in (int, type(option.default)) and 0 <= value <= option.highest
            return None if fits else f"a number like {option.default}, from 0 to {option.highest:,}"
        case list():
            fits = isinstance(value, (list, tuple)) and all(v and isinstance(v, str) for v in value)
            return None if fits else "a list of names"
    if option.choices:
        return None if value in option.choices else f"one of: {', '.join(option.choices)}"
    return None if value and isinstance(value, str) else f"a text like {option.default!r}"
