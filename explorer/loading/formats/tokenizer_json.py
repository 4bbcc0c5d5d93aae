"""`tokenizer.json`, with what its companion files add."""

import re
from typing import Any

from explorer.backends.canary import markers
from explorer.core.tokenizer import Tokenizer
from explorer.errors import ExplorerError, explained
from explorer.loading.config import class_name, is_ours, special_values, token_name
from explorer.loading.files import File
from explorer.loading.formats.kind import Format, Kind
from explorer.loading.formats.loose import take_dropout
from explorer.loading.options import Options

NAME = "tokenizer.json"
_VOCABULARY = re.compile(rb'"vocab"\s*:\s*[\[{]')
# Translation models name the source language in their frame: the pattern of a code, and the default.
_LANGUAGE_FRAMES = {
    "nllb": (r"[a-z]{3}_[A-Z][a-z]{3}", "eng_Latn"),
    "mbart": (r"[a-z]{2}_[A-Z]{2}", "en_XX"),
    "mbart50": (r"[a-z]{2}_[A-Z]{2}", "en_XX"),
}


def matches(file: File) -> bool:
    return file.looks_like_json and _VOCABULARY.search(file.data) is not None


def read(options: Options, file: File) -> Tokenizer:
    from explorer.backends.huggingface import presets
    from explorer.backends.huggingface.adapter import HuggingFaceTokenizer

    library = _parsed(file)
    if not library.get_vocab_size(with_added_tokens=False):
        raise ExplorerError(f"{file.name} has an empty vocabulary. Save it after training it.")
    if not is_ours(options.config):
        presets.add_declared_tokens(library, options.config.get("added_tokens_decoder") or {})
        presets.add_named_tokens(library, special_values(options.config))
        _frame_by_language(options, library)
    if {t.content for t in library.get_added_tokens_decoder().values()} >= markers.TELLTALE:
        from explorer.backends.canary.converted import UnifiedJson

        return UnifiedJson(options.origin(), library)
    if not hasattr(library.model, "dropout"):
        return HuggingFaceTokenizer(options.origin(), library)
    if dropout := take_dropout(options):
        library.model.dropout = dropout
    return HuggingFaceTokenizer(options.origin(), library, keep_dropout=bool(dropout))


def _parsed(file: File) -> Any:
    import tokenizers

    # Given no type, as by XLM-R's file, the library tries each model in turn on the vocabulary.
    body = file.body.replace(b'"model":{"unk_id":', b'"model":{"type":"Unigram","unk_id":', 1)
    problem = f"{file.name} is whole, but tokenizers {tokenizers.__version__} refuses it"
    try:
        with explained(problem, "It may have been edited, or written by a later version."):
            return tokenizers.Tokenizer.from_buffer(
                body if body.count(b'"type":"Unigram"') < 2 else file.body
            )
    except ExplorerError:
        file.json_object()  # This has the better message, if the file is not whole after all.
        raise


def _frame_by_language(options: Options, library: Any) -> None:
    """The file's own frame is that of whichever language was set when it was saved."""
    from explorer.backends.huggingface import presets

    family, config = class_name(options.config), options.config
    if family not in _LANGUAGE_FRAMES:
        return
    code, usual = _LANGUAGE_FRAMES[family]
    names = [token.content for token in library.get_added_tokens_decoder().values()]
    codes = sorted(name for name in names if re.fullmatch(code, name))
    if not codes:
        return
    assumed = usual if usual in codes else codes[0]
    language = options.take("src_lang", assumed, stated=config.get("src_lang"), choices=codes)
    eos = token_name(config.get("eos_token")) or "</s>"
    if family == "mbart" or config.get("legacy_behaviour"):
        presets.set_frame(library, [], [eos, language])
    else:
        presets.set_frame(library, [language], [eos])


FORMAT = Format((Kind(NAME, re.escape(NAME), matches),), read, wins=True)
