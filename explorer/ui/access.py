"""Which local files a visitor may name."""

import os
from pathlib import Path

import streamlit as st

from explorer.errors import ExplorerError, explained
from explorer.loading import spec as specs

ROOT_VARIABLE = "EXPLORER_ROOT"
_LOOPBACK = {"127.0.0.1", "localhost", "::1"}


def is_private() -> bool:
    """Whether only this machine can reach the app, directly or through a proxy."""
    hosts = set(st.get_option("server.allowedHosts"))
    return st.get_option("server.address") in _LOOPBACK and bool(hosts) and hosts <= _LOOPBACK


def paths_allowed() -> bool:
    return is_private() or bool(os.environ.get(ROOT_VARIABLE))


def local_path(text: str) -> Path:
    """A path that a visitor typed. On a shared server it is taken inside the operator's root."""
    text = text.strip().strip('"')
    with explained(f"{text} is not a usable path", "Check it."):
        if is_private():
            return Path(text).expanduser()
        if not paths_allowed():
            raise ExplorerError(
                "This server is shared, so it opens no local paths. Upload the files."
            )
        root = Path(os.environ[ROOT_VARIABLE]).resolve()
        path = (root / text).resolve()
    if not path.is_relative_to(root):
        raise ExplorerError(
            f"{text} is outside the folder that this server shares. Upload the files."
        )
    return path


def parse_spec(text: str) -> specs.Named:
    """A tokenizer that a visitor typed."""
    text = text.strip().strip('"')
    if is_private():
        return specs.parse(text)
    engine, name = specs.split_engine(text)
    looks_local = name[:1] in ("/", "~", ".") or "\\" in name
    if looks_local or (name and paths_allowed() and os.path.exists(local_path(name))):  # noqa: PTH110
        return specs.Named(text, local_path(name), engine)
    return specs.parse(text, local=False)
