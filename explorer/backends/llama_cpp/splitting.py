"""How llama.cpp splits text before merging, by the name in `tokenizer.ggml.pre`.

Its patterns are not always the model's own, and they are followed as they are: a GGUF file that
differs from its original is what users want to find.
"""

import re
from typing import NamedTuple

from explorer.backends.common import patterns
from explorer.backends.common.steps import split_by, to_bytes_after


class Splitting(NamedTuple):
    patterns: tuple[str, ...]
    """Each splits the parts that the one before it left."""
    looks_up_words: bool = False
    """A part that is an entry is taken whole, whatever the merges would make of it."""
    adds_bos: bool = False


_CONTRACTION = r"(?:'[sS]|'[tT]|'[rR][eE]|'[vV][eE]|'[mM]|'[lL][lL]|'[dD])"


def _in_ascii_case(pattern: str) -> str:
    """It knows upper from lower case only in ASCII, and takes no mark for part of a word."""
    cased = pattern.replace(r"\p{Lu}\p{Lt}\p{Lm}\p{Lo}\p{M}", r"\p{L}&&[^a-z]")
    cased = cased.replace(r"\p{Ll}\p{Lm}\p{Lo}\p{M}", r"\p{L}&&[^A-Z]")
    return cased.replace(patterns.CONTRACTION, _CONTRACTION)


_GPT2 = patterns.GPT2
_LLAMA_3 = _in_ascii_case(patterns.LINGUA)
_QWEN_2 = _in_ascii_case(patterns.QWEN)
_QWEN_35 = _QWEN_2.replace(r"?\p{L}+", r"?[\p{L}\p{M}]+").replace(r"\s\p{L}", r"\s\p{L}\p{M}")
_DEEPSEEK_HAN = r"[一-龥ࠀ-一가-\x{d7ff}&&\S]+"
_DEEPSEEK_CASED = (
    r"\s?[A-Za-zµÀ-ÖØ-öø-ƺƼ-ƿǄ-ʓʕ-ʯͰ-ͳͶͷͻ-ͽͿΆΈ-ΊΌΎ-ΡΣ-ϵϷ-ҁҊ-ԯԱ-ՖႠ-ჅᎠ-Ᏽᏸ-ᏽᲐ-ᲺᲽ-Ჿᴀ-ᴫᵫ-ᵷᵹ-ᶚ"
    r"Ḁ-ἕἘ-Ἕἠ-ὅὈ-Ὅὐ-ὗὙὛὝὟ-\x{1f7d}ᾀ-ᾴᾶ-ᾼ\x{1fbe}ῂ-ῄῆ-ῌῐ-\x{1fd3}ῖ-\x{1fdb}ῠ-Ῥῲ-ῴῶ-ῼℂℇℊ-ℓℕℙ-ℝℤ"
    r"\x{2126}ℨ\x{212a}-ℭℯ-ℴℹℼ-ℿⅅ-ⅉⅎↃↄⰀ-ⱻⱾ-ⳤⳫ-ⳮⳲⳳꙀ-ꙭꚀ-ꚛꜢ-ꝯꝱ-ꞇꞋ-ꞎꭰ-ꮿﬀ-ﬆﬓ-ﬗＡ-Ｚａ-ｚ"
    r"\x{10400}-\x{1044f}\x{104b0}-\x{104d3}\x{104d8}-\x{104fb}\x{10c80}-\x{10cb2}"
    r"\x{10cc0}-\x{10cf2}\x{118a0}-\x{118df}\x{1e900}-\x{1e943}]+"
)
_DEEPSEEK_3 = (
    r"[!-/:-@\[-`{-~][A-Za-z]+|[^\r\n\p{L}\p{P}\p{S}]?[\p{L}\p{M}]+| ?[\p{P}\p{S}]+[\r\n]*|"
    + patterns.SPACES
)
_BY_NAMES = {
    "default": Splitting((r"[\p{P}$+<=>^~|]+", _GPT2, r"\p{N}+", "[0-9]{3}")),
    "gpt-2 phi-2 mpt olmo jais gigachat a.x-4.0 mellum trillion granite-docling exaone4": Splitting(
        (_GPT2,)
    ),
    "starcoder refact command-r smollm codeshell exaone minerva-7b": Splitting((r"\p{N}", _GPT2)),
    "falcon": Splitting((r"[\p{P}$+<=>^~|`]+", _GPT2, "[0-9]{3}")),
    "llama3 llama-v3 llama-bpe falcon3 falcon-h1 midm-2.0 lfm2": Splitting((_LLAMA_3,), True, True),
    "dbrx smaug-bpe": Splitting((_LLAMA_3,)),
    "qwen2 deepseek-r1-qwen stablelm2 megrez hunyuan": Splitting((_QWEN_2,)),
    "qwen35": Splitting((_QWEN_35,)),
    "gpt-4o llama4 minimax-m2": Splitting((_in_ascii_case(patterns.O200K),)),
    "tekken": Splitting((_in_ascii_case(patterns.TEKKEN),), True, True),
    "deepseek-v3 hunyuan-dense": Splitting((r"\p{N}{1,3}", "[一-龥\u3040-ゟ゠-ヿ]+", _DEEPSEEK_3)),
    "deepseek-coder": Splitting(
        (r"[\r\n]", r"\s?\p{L}+", r"\s?\p{P}+", _DEEPSEEK_HAN, r"\p{N}"),
    ),
    "deepseek-llm": Splitting(
        (
            *(r"[\r\n]", _DEEPSEEK_CASED, r"\s?[!-/:-~！-／：-～‘-‟、。]+"),
            *(r"\s+\z", _DEEPSEEK_HAN, r"\p{N}+"),
        )
    ),
}
SPLITTINGS = {name: splitting for names, splitting in _BY_NAMES.items() for name in names.split()}

# llama.cpp's tables are those of Unicode 15.1, so the characters of 16.0 are in no class.
_LATER_RANGES = (
    "897 1b4e-1b4f 1b7f 1c89-1c8a 2427-2429 31e4-31e5 a7cb-a7cd a7da-a7dc 105c0-105f3 10d40-10d8f "
    "10ec2-10efc 11380-113e2 116d0-116e3 11bc0-11bf9 11f5a 13460-143fa 16100-16139 16d40-16d79 "
    "18cff 1cc00-1ceb3 1e5d0-1e5ff 1f8b2-1f8c1 1fa89-1fa8f 1fabe 1fac6 1fadc-1fadf 1fae9 1fbcb-1fbef"
)
_LATER = re.sub(r"(\w+) ?", lambda digits: chr(int(digits[1], 16)), _LATER_RANGES)


AS_PIPELINES = {
    (_GPT2,): to_bytes_after(None, use_regex=True),
    (r"\p{N}", _GPT2): to_bytes_after(
        {"type": "Digits", "individual_digits": True}, use_regex=True
    ),
    (_LLAMA_3,): split_by(patterns.LINGUA),
    (_QWEN_2,): split_by(patterns.QWEN),
}
"""The original models' pre-tokenizers, which split alike but for `ODD_CHARACTERS`."""
ODD_CHARACTERS = re.compile(f"[ſ{_LATER}]")


def for_oniguruma(pattern: str) -> str:
    """The pattern with llama.cpp's idea of each class. To it, `~` is no symbol."""
    for name in "LMNPS":
        left_out = _LATER + "~" if name == "S" else _LATER
        pattern = pattern.replace(rf"\p{{{name}}}", rf"[\p{{{name}}}&&[^{left_out}]]")
    return pattern
