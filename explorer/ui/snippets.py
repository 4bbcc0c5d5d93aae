"""The Python that reproduces a page, and the files that it reads."""

from collections.abc import Callable, Container
from functools import partial

from explorer.loading.sources import zipped
from explorer.support.wording import unused_name
from explorer.ui.session import selection
from explorer.ui.session.choice import Choice
from explorer.ui.session.workspace import on_screen
from explorer.ui.tables import download, file_name

_LONGEST_LITERAL = 5000


def quoted(text: str) -> str:
    """A text as Python source. A long one is read from a file, which is offered beside it."""
    if len(text) <= _LONGEST_LITERAL:
        return repr(text)
    name = _offer("text", "txt", text, lambda: text.encode(errors="replace"))
    return f"open({name!r}, encoding='utf-8', newline='').read()"


def loading(choice: Choice) -> str:
    """The call that loads a choice. One that exists only in this tab is offered as a zip."""
    if choice.is_public or choice.path:
        spec = str(choice.path) if choice.is_shelved else choice.typed
        options = "".join(f", {name}={value!r}" for name, value in choice.options.items())
        renamed = "" if spec == choice.name else f".renamed({choice.name!r})"
        return f"explorer.load({spec!r}{options}){renamed}"
    name = _offer(file_name(choice.name), "zip", choice.name, packer(choice))
    return f"explorer.load({name!r}).renamed({choice.name!r})"


def packer(choice: Choice) -> Callable[[], bytes]:
    return partial(lambda tokenizer: zipped.packed(tokenizer.files()), choice.tokenizer)


def whole(lines: str, without: Container[str] = ()) -> str:
    """A program in which the lines can use `explorer` and `tokenizers`."""
    chosen = (c for c in selection.choices() if c.tokenizer and c.name not in without)
    listed = "".join(f"    {loading(choice)},\n" for choice in chosen)
    return f"import explorer\n\ntokenizers = [\n{listed}]\n{lines.strip()}"


def offer_files(code: str, key: str) -> None:
    """A download for each file of ours that the code reads."""
    for name, (_, data) in _files().items():
        if repr(name) in code:
            download(f"`{name}`", data, name, f"{key}.{name}")


def forget_files() -> None:
    _files().clear()


def _files() -> dict[str, tuple[str, Callable[[], bytes]]]:
    return on_screen("snippets.files", dict)


def _offer(stem: str, extension: str, identity: str, data: Callable[[], bytes]) -> str:
    suffix = f".{extension}"
    taken = [name.removesuffix(suffix) for name, (of, _) in _files().items() if of != identity]
    name = file_name(unused_name(stem, taken)) + suffix
    _files()[name] = identity, data
    return name
