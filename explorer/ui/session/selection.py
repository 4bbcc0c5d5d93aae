"""The tokenizers that this browser tab has chosen."""

import time
from collections.abc import Iterable, Sequence
from concurrent.futures import wait
from itertools import islice
from typing import Any

from explorer import limits
from explorer.core.tokenizer import Tokenizer
from explorer.errors import ExplorerError, OfflineError
from explorer.loading import Spec, catalogue
from explorer.loading.sources import hub
from explorer.loading.sources.repo import parse_repo
from explorer.loading.spec import Named, parse, split_engine
from explorer.support import wording
from explorer.ui.messages import Unfinished, toast
from explorer.ui.session import shelf
from explorer.ui.session.choice import Choice, OtherReading
from explorer.ui.session.history import overwrite
from explorer.ui.session.jobs import in_background
from explorer.ui.session.values import Held, Value
from explorer.ui.session.workspace import Workspace

_CHOICES: Held[tuple[Choice, ...] | None] = Held("selection.choices", None)
PROBLEMS: Held[tuple[str, ...]] = Held("selection.problems", ())
"""For the sidebar to show once."""
OFFLINE = Value("selection.offline", False, linked=False)
"""Whether built-in tokenizers stand in for the defaults."""


class _ByName(Held[tuple[dict[str, Any], ...]]):
    """The choices that a name or a path brings back, as records: Undo then holds no tokenizer."""

    def get(self, workspace: Workspace | None = None) -> tuple[dict[str, Any], ...]:
        return tuple(each.record() for each in _CHOICES.get() or () if not each.is_own)

    def set(self, value: tuple[dict[str, Any], ...], workspace: Workspace | None = None) -> None:
        restore(value, beside=[each for each in _CHOICES.get() or () if each.is_own])


_BY_NAME = _ByName("selection.by_name", ())


def choices() -> tuple[Choice, ...]:
    if _CHOICES.get() is None:
        _choose_defaults()
    return _CHOICES.get() or ()


def tokenizers() -> list[Tokenizer]:
    """Those that have loaded, in order and with distinct names."""
    return [tokenizer for choice in choices() if (tokenizer := choice.tokenizer)]


def require_tokenizers() -> list[Tokenizer]:
    """`tokenizers()`, or else say why there are none and end the page."""
    if not (ready := tokenizers()):
        raise Unfinished("Loading tokenizers…" if pending() else "Add a tokenizer in the sidebar.")
    return ready


def pending() -> list[Choice]:
    return [choice for choice in choices() if not choice.loading.done()]


def add(name: str, spec: Spec | OtherReading, options: dict[str, Any] | None = None) -> None:
    """Add to the selection. A choice that has this name already is replaced."""
    _CHOICES.set(_with(choices(), Choice(name, spec, options or {})))


def add_public(name: str) -> None:
    """Add a Hub id or a built-in name, unless it is there."""
    if name not in (choice.name for choice in choices()):
        add(name, parse(name, local=False))


def add_other_reading(name: str) -> None:
    """A link can carry it if it can carry the tokenizer itself."""
    [choice] = [each for each in choices() if each.name == name]
    spec: Named | OtherReading
    if isinstance(choice.spec, Named) and not choice.is_shelved:
        other = f"transformers:{split_engine(choice.spec.text)[1]}"
        spec = Named(other, choice.spec.target, "transformers")
    else:
        other, spec = f"transformers:{name}", OtherReading(choice.loading.result())
    if other not in (each.name for each in choices()):
        add(other, spec)


def adopt(made: shelf.Made) -> shelf.Made:
    """Add a tokenizer that was made here if there is room, and say so. Gives it as it is named."""
    tokenizer = made.tokenizer
    if made.problem:
        report(f"{tokenizer.name} is in memory only, so download it. {made.problem}")
    if not made.folder:
        tokenizer = tokenizer.renamed(unused_name(tokenizer.name))
    if is_full():
        toast(f"{tokenizer.name} is ready, but the sidebar is full.")
    else:
        add(tokenizer.name, Named(tokenizer.name, made.folder) if made.folder else tokenizer)
        toast(f"{tokenizer.name} has joined your tokenizers.")
    return shelf.Made(tokenizer, made.folder)


def has(made: shelf.Made) -> bool:
    """Whether what `adopt` gave is still among the choices."""
    if made.folder:
        return any(choice.path == made.folder for choice in choices())
    return any(choice.spec is made.tokenizer for choice in choices())


def configure(name: str, options: dict[str, Any]) -> None:
    """Load a choice again, with these options."""
    _CHOICES.set(tuple(Choice(name, c.spec, options) if c.name == name else c for c in choices()))


def remove(name: str) -> None:
    _CHOICES.set(tuple(choice for choice in choices() if choice.name != name))


def is_full() -> bool:
    return len(choices()) >= limits.TOKENIZERS


def unused_name(wanted: str) -> str:
    """A tokenizer that is gone gives up its name."""
    return wording.unused_name(wanted, {c.name for c in choices() if c.spec is not None})


def report(problem: str) -> None:
    PROBLEMS.set((*PROBLEMS.get(), problem))


def choose(names: Sequence[str], options: dict[str, dict[str, Any]] | None = None) -> None:
    """Select these public names. Uploads and trained tokenizers stay, as they exist only here."""
    _replace([_public(name, (options or {}).get(name)) for name in names[: limits.TOKENIZERS + 1]])


def restore(records: Iterable[dict[str, Any]], beside: Iterable[Choice] = ()) -> None:
    """One that cannot be added is reported, and spares the others."""
    chosen = tuple(beside)
    for record in islice(records, limits.TOKENIZERS + 1):
        try:
            chosen = _with(chosen, Choice.from_record(**record))
        except ExplorerError as error:
            report(str(error))
    _CHOICES.set(chosen)


def try_defaults_again() -> None:
    """They take the place of their stand-ins, if the Hub now answers. All others stay."""
    if not _hub_answers():
        report("The Hugging Face Hub still cannot be reached.")
        return
    replaced = (*catalogue.OFFLINE_DEFAULTS, *catalogue.DEFAULTS)
    others = [record for record in _BY_NAME.get() if record["name"] not in replaced]
    _replace([*others, *map(_public, catalogue.DEFAULTS)])


def settle(seconds: float) -> None:
    """Give loading a moment to finish, and fall back if the network failed every default."""
    for choice in choices():
        choice.follow_disk()
    deadline = time.monotonic() + seconds
    wait([choice.loading for choice in choices()], seconds)
    _take_own_names()
    untouched = [choice.name for choice in choices()] == catalogue.DEFAULTS
    if untouched and all(isinstance(choice.error, OfflineError) for choice in choices()):
        _choose_built_in()
        settle(max(0.5, deadline - time.monotonic()))


def _take_own_names() -> None:
    for choice in choices():
        if choice.tokenizer and choice.own_name and not choice.name.startswith(choice.own_name):
            renamed = choice.renamed(unused_name(choice.own_name))
            _CHOICES.set(tuple(renamed if each is choice else each for each in choices()))


def _with(chosen: Iterable[Choice], new: Choice) -> tuple[Choice, ...]:
    others = [choice for choice in chosen if choice.name != new.name]
    what, remedy = "With this one, the selection", "Remove one first."
    limits.check(len(others) + 1, limits.TOKENIZERS, what, "tokenizers", remedy)
    return (*others, new)


def _public(name: str, options: dict[str, Any] | None = None) -> dict[str, Any]:
    return {"name": name, "kind": "public", "options": options or {}}


def _replace(records: list[dict[str, Any]]) -> None:
    overwrite("Your tokenizers", {_BY_NAME: tuple(records)})
    OFFLINE.reset()


def _choose_defaults() -> None:
    repos = filter(None, map(parse_repo, catalogue.DEFAULTS))
    if all(map(hub.is_cached, repos)) or _hub_answers():
        choose(catalogue.DEFAULTS)
    else:
        _choose_built_in()


def _choose_built_in() -> None:
    choose(catalogue.OFFLINE_DEFAULTS)
    OFFLINE.set(True)


def _hub_answers() -> bool:
    from explorer.loading.sources import hub_client

    # A name lookup can hang past any time-out that the client sets.
    answer = in_background(hub_client.hub_answers)
    return bool(wait([answer], hub_client.HURRIED_SECONDS).done) and answer.result()
