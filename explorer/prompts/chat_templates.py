"""The chat templates that a tokenizer brings, and the token names that they can use."""

import os
from functools import lru_cache
from inspect import signature
from pathlib import Path

from explorer.core.tokenizer import Tokenizer
from explorer.errors import ExplorerError, explained
from explorer.loading.config import token_name
from explorer.support.text import from_utf8
from explorer.support.wording import joined

Template = str | os.PathLike[str] | None
"""Jinja, a `Path` to it, or the name of one of the tokenizer's own or of the `EXAMPLES`."""

EXAMPLES = {
    "Plain": (
        "{{ bos_token or cls_token }}\n"
        "{%- for message in messages %}\n"
        "{{- message.role | capitalize }}: {{ message.content }}{{ eos_token or sep_token }}\n"
        "{% endfor %}\n"
        "{%- if add_generation_prompt %}Assistant:{% endif %}"
    ),
    "ChatML": (
        "{% for message in messages %}\n"
        "<|im_start|>{{ message.role }}\n"
        "{{ message.content }}<|im_end|>\n"
        "{% endfor %}\n"
        "{% if add_generation_prompt %}\n"
        "<|im_start|>assistant\n"
        "{% endif %}"
    ),
}


def own_templates(tokenizer: Tokenizer) -> dict[str, str]:
    """By name. A lone template is called `default`."""
    match stored := tokenizer.origin.config.get("chat_template"):
        case list():
            pairs = [(t.get("name"), t.get("template")) for t in stored if isinstance(t, dict)]
        case dict():
            pairs = list(stored.items())
        case _:
            pairs = [("default", stored)]
    return {str(name): source for name, source in pairs if source and isinstance(source, str)}


def choose_template(tokenizer: Tokenizer, wanted: Template, has_tools: bool) -> str:
    if isinstance(wanted, os.PathLike):
        with explained(f"Could not read the chat template {wanted}", "Check the path."):
            return from_utf8(Path(wanted).read_bytes(), str(wanted)).replace("\r\n", "\n")
    own = own_templates(tokenizer)
    if wanted is None:
        wanted = "tool_use" if has_tools and "tool_use" in own else "default"
    elif not isinstance(wanted, str):
        raise ExplorerError(
            f"A chat template must be a str or a Path, not {type(wanted).__name__}."
        )
    elif "{" in wanted:
        return wanted
    if wanted in own:
        return own[wanted]
    for name, template in EXAMPLES.items():
        if name.lower() == wanted.lower():
            return template
    if wanted.endswith((".jinja", ".j2")):
        raise ExplorerError(
            f"A string is a template or its name. To read a file, write Path({wanted!r:.200})."
        )
    called = f" called {wanted[:40]!r}" if own or wanted != "default" else ""
    raise ExplorerError(
        f"{tokenizer.name} has no chat template{called}. "
        f"Give one written in Jinja, or name {joined([*own, *EXAMPLES], 'or')}."
    )


def token_variables(tokenizer: Tokenizer, template: str) -> dict[str, str]:
    """`bos_token` and the like, as transformers gives them, where the template reads them.

    They are those that the configuration states, and then the defaults of the class that it names.
    """
    config = tokenizer.origin.config
    extra = config.get("extra_special_tokens")
    both = {**config, **extra} if isinstance(extra, dict) else config
    stated = {key: token_name(value) for key, value in both.items() if key.endswith("_token")}
    wanted = [f"{role}_token" for role in tokenizer.roles if f"{role}_token" in template]
    if unstated := [key for key in wanted if key not in stated]:
        named = config.get("tokenizer_class"), config.get("model_type")
        defaults = _class_defaults(*(str(name or "") for name in named)) if any(named) else None
        found = _role_names(tokenizer) if defaults is None else defaults
        stated |= {key: found.get(key) for key in unstated}
    return {key: name for key, name in stated.items() if name and key in template}


def _role_names(tokenizer: Tokenizer) -> dict[str, str]:
    """For a tokenizer that has no class in transformers."""
    roles = {role: token_id for role, token_id in tokenizer.roles.items() if token_id is not None}
    # `roles` lets one token stand in for another. To transformers, BERT's [CLS] is no BOS.
    for role, stand_in in (("bos", "cls"), ("bos", "eos"), ("eos", "sep")):
        if roles.get(role) == roles.get(stand_in):
            roles.pop(role, None)
    tokens = tokenizer.vocabulary.lookup(list(roles.values()))
    return {f"{role}_token": token.piece for role, token in zip(roles, tokens, strict=True)}


@lru_cache(64)
def _class_defaults(name: str, model_type: str) -> dict[str, str] | None:
    """The tokens of one of transformers' own classes. None if it has no such class."""
    from transformers.models.auto import tokenization_auto as auto

    name = name or auto.TOKENIZER_MAPPING_NAMES.get(model_type) or ""
    known = {*auto.TOKENIZER_MAPPING_NAMES.values(), "PreTrainedTokenizer", "TokenizersBackend"}
    if name.removesuffix("Fast") not in known and name not in known:
        return None
    kind = auto.tokenizer_class_from_name(name)
    parameters = signature(kind.__init__).parameters.values() if kind else ()
    return {each.name: each.default for each in parameters if isinstance(each.default, str)}
