"""How a tokenizer came to be: the record in its `describe()["training"]`."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from explorer.core.tokenizer import Tokenizer
from explorer.support.wording import counted


def recorded(tokenizer: Tokenizer, name: str, record: dict[str, Any]) -> Tokenizer:
    record["size"] = len(tokenizer.vocabulary)
    twin = tokenizer.renamed(name)
    config = {**twin.origin.config, "training": record}
    twin.origin = replace(twin.origin, source=summary(record), config=config)
    return twin


def summary(record: Mapping[str, Any]) -> str:
    sentences = [f"Mode {record['mode']}: {record['reason']}"] if "mode" in record else []
    if "documents" in record:
        text = f"{counted(record['documents'], 'document')} ({record['bytes']:,} bytes)"
        base, change = record.get("base"), record.get("change", 0)
        work = {
            "extend": f"Extended {base} by {change:,} entries on {text}",
            "prune": f"Pruned {-change:,} entries from {base} on {text}",
        }.get(record["kind"], f"Trained {record['kind']} on {text}")
        sentences.append(f"{work}, giving {record['size']:,} entries.")
    return " ".join([*sentences, *record["notes"]])
