"""The page that one would write instead: a text area, raw `tokenizers`, and a span a token."""

import html

import streamlit as st
import tokenizers

from explorer.loading.catalogue import DEFAULTS

load = st.cache_resource(lambda repo: tokenizers.Tokenizer.from_pretrained(repo))
text = st.text_area("Text")
for repo in DEFAULTS:
    spans = "".join(
        f'<span style="background:hsl({i * 67 % 360} 80% 85%)">{html.escape(text[start:end])}</span>'
        for i, (start, end) in enumerate(load(repo).encode(text).offsets)
    )
    st.html(
        f'<div class="plain" data-characters="{len(text)}" style="white-space:pre-wrap">{spans}</div>'
    )
