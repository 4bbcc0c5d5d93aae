"""Where an aggregate tokenizer finds markers in a text, and what it leaves to a language's model."""

from collections.abc import Iterator

from explorer.backends.canary import timestamps
from explorer.backends.canary.base import CanaryTokenizer
from explorer.backends.canary.markers import EOS, MARKER, TIMESTAMP
from explorer.backends.common.added_tokens import Run


def split_at_markers(run: Run, tokenizer: CanaryTokenizer) -> Iterator[Run]:
    start, text, token_id = run
    known, id_of = tokenizer.marker_ids, tokenizer.marker_id
    if token_id is not None:
        yield run
    elif not MARKER.sub("", text) and all(name in known for name in MARKER.findall(text)):
        yield from (Run(start + m.start(), m[0], id_of(m[0])) for m in MARKER.finditer(text))
    else:
        body = text.removesuffix(EOS)
        if TIMESTAMP.search(body):
            for item in timestamps.ITEM.finditer(body):
                stamp = id_of(item[0]) if TIMESTAMP.fullmatch(item[0]) else None
                yield Run(start + item.start(), item[0], stamp)
        else:
            yield Run(start, body, None)
        if body != text:
            yield Run(start + len(body), EOS, id_of(EOS))
