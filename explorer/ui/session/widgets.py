"""Controls that show a kept value and change it.

Streamlit leaves a control's value with the browser, which can send an old one back: from a closed
popover, for one. Here the workspace decides. A control that differs from it is replaced by a new
one, under a new key, and the old one is no longer heard.

Each function takes the options of the Streamlit element that it draws, and gives the value.
"""

import secrets
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any, TypeAlias, TypeVar

import streamlit as st

from explorer.ui.session.values import Derived, Held
from explorer.ui.session.workspace import on_screen

T = TypeVar("T")
Source: TypeAlias = Held[T] | Derived[T]


def toggle(label: str, source: Source[bool], **looks: Any) -> bool:
    value = source.get()
    st.toggle(label, value, **_bound(source, value), **looks)
    return value


def text_input(label: str, source: Source[str], **looks: Any) -> str:
    value = source.get()
    st.text_input(label, value, **_bound(source, value), **looks)
    return value


def text_area(label: str, source: Source[str], **looks: Any) -> str:
    value = source.get()
    st.text_area(label, value, **_bound(source, value), **looks)
    return value


def number_input(label: str, source: Source[T], **looks: Any) -> T:
    """One whose default is None can be emptied."""
    value: Any = source.get()
    default: Any = getattr(source, "default", value)
    bound = _bound(source, value)
    if default is None and bound["key"] not in st.session_state:
        st.session_state[bound["key"]] = value
    first = None if default is None else type(default)(value)
    st.number_input(label, value=first, **bound, **looks)
    return value


def selectbox(label: str, source: Source[Any], options: Iterable[T], **looks: Any) -> T:
    return _one(st.selectbox, label, source, list(options), looks)


def radio(label: str, source: Source[Any], options: Iterable[T], **looks: Any) -> T:
    return _one(st.radio, label, source, list(options), looks)


def segmented(label: str, source: Source[Any], options: Iterable[T], **looks: Any) -> T:
    value = _offered(source, listed := list(options))
    bound = _bound(source, value, listed)
    st.segmented_control(label, listed, default=value, required=True, **bound, **looks)
    return value


def multiselect(
    label: str, source: Source[list[str]], options: Iterable[str], **looks: Any
) -> list[str]:
    """What is chosen stays chosen though `options` lack it: a filter never lapses unseen."""
    value = list(dict.fromkeys(source.get()))
    listed = list(dict.fromkeys([*options, *value]))
    st.multiselect(label, listed, value, **_bound(source, value, _labels(value, looks)), **looks)
    return value


def pills(label: str, source: Source[Any], options: Iterable[Any], **looks: Any) -> Any:
    """One option or None; several if the value is a list."""
    value, listed = source.get(), list(options)
    if isinstance(value, list):
        value = [each for each in dict.fromkeys(value) if each in listed]
        looks["selection_mode"] = "multi"
    elif value not in listed:
        value = None
    bound = _bound(source, value, _labels(listed, looks))
    st.pills(label, listed, default=value, **bound, **looks)
    return value


def tabs(source: Source[str], names: Sequence[str]) -> tuple[str, Any]:
    """The open tab's name, and its container."""
    value = _offered(source, names)
    bound = _bound(source, value, list(names))
    # Tabs with another default are other tabs to Streamlit, and would lose the keyboard's focus.
    first = _controls()[source.key].first
    return value, st.tabs(names, default=first, **bound)[names.index(value)]


def command(key: str, run: Callable[[Any], None]) -> dict[str, Any]:
    """The options for pills or a select box that acts on what is picked, and is then empty again."""

    def picked() -> None:
        value, st.session_state[key] = st.session_state[key], None
        if value is not None:
            run(value)

    return {"key": key, "on_change": picked}


def listener(key: str, hear: Callable[[Any], None]) -> Callable[[], None]:
    """A callback that is given the state of the element with this key, such as a chart's."""
    return lambda: hear(st.session_state[key])


@dataclass
class _Control:
    key: str
    first: Any
    value: Any
    looks: Any


def _controls() -> dict[str, _Control]:
    return on_screen("controls", dict)


def _bound(source: Source[Any], value: Any, looks: Any = None) -> dict[str, Any]:
    """The key and callback of a control that shows this value. Other `looks` renew it too."""
    control = _controls().get(source.key)
    if not control or control.key not in st.session_state or control.value != value:
        control = None
    if not control or (control.looks is not None and control.looks != looks):
        control = _Control(f"{source.key}.{secrets.token_hex(4)}", value, value, looks)
    control.looks = looks
    _controls()[source.key] = control

    def changed() -> None:
        if _controls().get(source.key) is control:
            control.value, control.looks = st.session_state[control.key], None
            source.set(control.value)

    return {"key": control.key, "on_change": changed}


def _one(draw: Any, label: str, source: Source[Any], options: list[T], looks: dict[str, Any]) -> T:
    value = _offered(source, options)
    index = None if value is None else options.index(value)
    draw(label, options, index, **_bound(source, value, _labels([value], looks)), **looks)
    return value


def _offered(source: Source[Any], options: Sequence[Any]) -> Any:
    """A choice that is not on offer gives way to the default, and returns when it is again."""
    wanted = source.get()
    for value in (wanted, getattr(source, "default", wanted)):
        if value in options:
            return options[options.index(value)]
    return wanted if wanted is None and isinstance(source, Derived) else options[0]


def _labels(values: Iterable[Any], looks: dict[str, Any]) -> list[str]:
    """The browser knows an option by its label alone."""
    return list(map(looks.get("format_func", str), values))
