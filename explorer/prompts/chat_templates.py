"""The chat templates that a tokenizer brings, and the token names that they can use."""

from explorer.core.tokenizer import Tokenizer
from explorer.errors import ExplorerError
from explorer.loading.config import token_name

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


def choose_template(tokenizer: Tokenizer, wanted: str | None, has_tools: bool) -> str:
    """`wanted` is the name of one of the tokenizer's own, or a template."""
    own = own_templates(tokenizer)
    if wanted is None:
        wanted = "tool_use" if has_tools and "tool_use" in own else "default"
    elif not isinstance(wanted, str):
        raise ExplorerError(f"A chat template must be a str, not {type(wanted).__name__}.")
    elif "{" in wanted:
        return wanted
    if wanted in own:
        return own[wanted]
    if not own:
        raise ExplorerError(f"{tokenizer.name} has no chat template. Give one, written in Jinja.")
    raise ExplorerError(
        f"{tokenizer.name} has no chat template called {wanted[:40]!r}. "
        f"Name one of {', '.join(own)}, or give one written in Jinja."
    )


def token_variables(tokenizer: Tokenizer) -> dict[str, str]:
    """`bos_token`, `eos_token` and the like, as transformers gives them to a template."""
    roles = {role: token_id for role, token_id in tokenizer.roles.items() if token_id is not None}
    for end, stand_in in (("bos", "cls"), ("eos", "sep")):
        if roles.get(end) == roles.get(stand_in):  # To transformers, BERT's [CLS] is no BOS.
            roles.pop(end, None)
    tokens = tokenizer.vocabulary.lookup(list(roles.values()))
    found = {f"{role}_token": token.piece for role, token in zip(roles, tokens, strict=True)}
    config = tokenizer.origin.config
    extra = config.get("extra_special_tokens")
    stated = {**config, **extra} if isinstance(extra, dict) else config
    return found | {
        key: name
        for key, value in stated.items()
        if key.endswith("_token") and (name := token_name(value))
    }
