"""The check of whether transformers reads the same files as another tokenizer."""

from collections.abc import Iterator

from explorer.analysis import probes
from explorer.analysis.auditing.result import Observed
from explorer.analysis.diffing import diff
from explorer.core.tokenizer import Tokenizer
from explorer.loading import other_reading
from explorer.support.wording import counted, joined

_MOST_EXPLAINED = 20
_LONGEST_EXAMPLE = 30


def auto_tokenizer(tokenizer: Tokenizer) -> Iterator[Observed]:
    """Its classes put their own stages in the place of those in `tokenizer.json`."""
    if (other := other_reading(tokenizer)) is None:
        return
    texts = probes.built_in() + probes.around_added_tokens(tokenizer.added_tokens)
    cuts = zip(texts, tokenizer.encode_batch(texts), other.encode_batch(texts), strict=True)
    if not (unequal := [text for text, ours, theirs in cuts if ours != theirs]):
        return
    found = diff(tokenizer, other, iter(unequal[:_MOST_EXPLAINED]), only_texts=True, progress=False)
    first = found.differences[0]
    example = first.original if len(first.original) <= _LONGEST_EXAMPLE else first.text
    ours, theirs = ("│".join(each.tokenize(example).pieces) for each in (tokenizer, other))
    yield Observed(
        "warning",
        f"AutoTokenizer gives other ids for {len(unequal):,} of {len(texts):,} texts tried",
        f"It does not keep the file's {joined(list(found.stages))}. For {example!r} the file gives "
        f"{ours}, and it gives {theirs}. Use the reading that the model was trained or is served with.",
        example,
        len(unequal),
        counted(len(unequal), "text"),
        [
            {"text": d.text, "stage": d.stage, "file": d.a_pieces, "AutoTokenizer": d.b_pieces}
            for d in found.differences
        ],
        "other reading",
    )
