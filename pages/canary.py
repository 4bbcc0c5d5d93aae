"""A Canary prompt, id by id."""

import streamlit as st

from explorer.ui.canary import controls, picker, studio, tabs
from explorer.ui.messages import errors_shown
from explorer.ui.page import Page

page = Page(
    "canary", "Canary", "Build a prompt for NVIDIA's Canary, and see the ids that NeMo gives it."
)
top = st.container(horizontal=True, horizontal_alignment="distribute", vertical_alignment="center")
left, right = top.container(), top.container(width="content")
with right:
    name = picker.pick()
with st.container():
    tokenizer = picker.load_picked(name)
form, draft = controls.current(tokenizer)
with left:
    controls.presets(tokenizer, form, draft)
controls.draw(tokenizer, form, draft)

prompt = None
with st.container(key="canary-prompt"), errors_shown():
    prompt = studio.encoded(tokenizer, form, draft)
    studio.draw(tokenizer, form, prompt)
tab_lines = tabs.draw(tokenizer, form, draft, prompt)

page.python(lambda: tabs.python(tokenizer, form, draft, tab_lines))
