"""An aggregate tokenizer is extended by a model for one more language, as NeMo's users do it."""

from explorer.backends.sentencepiece.aggregate import AggregateTokenizer
from explorer.core.tokenizer import Tokenizer
from explorer.errors import ExplorerError
from explorer.training import sentencepiece
from explorer.training.adapting.plan import Plan
from explorer.training.aggregate import groups_of
from explorer.training.feeding import Feeder
from explorer.training.texts import Texts


def plan_language(
    old: Tokenizer, texts: Texts, wanted: int, lang: str | None, feeder: Feeder
) -> Plan:
    assert isinstance(old, AggregateTokenizer)
    key, note = old.place_for(lang or _only_code(texts, old))
    files = feeder.run(sentencepiece.canary_language, texts, wanted, 1.0)

    def build(size: int) -> Tokenizer:
        return old.with_language(key, sentencepiece.cut(files, size)["tokenizer.model"])

    return Plan("extend", old, sentencepiece.cuttable_sizes(files), build, feeder, (note,))


def _only_code(texts: Texts, old: Tokenizer) -> str:
    match groups_of(texts):
        case [code] if len(code.partition("-")[0]) == 2:
            return code
    raise ExplorerError(
        f"{old.name} has a vocabulary for each language, so it gains a language. "
        "Give that language's code, such as it, as lang."
    )
