"""The ways to name a place on the Hub."""

import re
from typing import NamedTuple
from urllib.parse import unquote

_ID = re.compile(r"(\w[\w.-]*/\w[\w.-]*)((?:/\w[\w.+-]*)*)/?(?:@(\w[\w./-]*))?", re.ASCII)
_ADDRESS = re.compile(
    r"(?:https?://)?(?:www\.)?(?:huggingface\.co|hf\.co)/(?P<id>[^?#]*?)"
    r"(?:/(?:tree|blob|resolve|raw)/(?P<revision>refs/pr/\d+|[^/?#]+)(?P<path>/[^?#]*?)?)?"
    r"/?(?:[?#].*)?",
    re.I,
)
# The Hub's first models had no owner, and papers and scripts still name them so.
_OWNERS = {
    r"bert-(base|large)-((multilingual|german|german-dbmdz)-)?(un)?cased"
    r"(-whole-word-masking(-finetuned-squad)?)?|bert-base-chinese": "google-bert",
    r"(xlm-)?roberta-(base|large)|roberta-large-mnli": "FacebookAI",
    r"t5-(small|base|large|3b|11b)": "google-t5",
    r"distilgpt2|distilroberta-base|distilbert-base-((multilingual|german)-)?(un)?cased"
    r"(-distilled-squad|-finetuned-sst-2-english)?": "distilbert",
    r"gpt2(-medium|-large|-xl)?|openai-gpt": "openai-community",
    r"albert-(base|large|xlarge|xxlarge)-v[12]": "albert",
    r"xlnet-(base|large)-cased": "xlnet",
    r"camembert-base": "almanach",
    r"ctrl": "Salesforce",
}


class Repo(NamedTuple):
    id: str
    path: str = ""
    """A folder or a file within it."""
    revision: str = "main"

    def __str__(self) -> str:
        return f"{self.id}/{self.path}".rstrip("/")


def parse_repo(spec: str) -> Repo | None:
    """Read `owner/name`, with `/path` and `@revision` if given, or a web address on the Hub.

    >>> parse_repo("huggingface.co/a/b/tree/v2/text?library=transformers")
    Repo(id='a/b', path='text', revision='v2')
    >>> parse_repo("t5-small").id
    'google-t5/t5-small'
    """
    if address := _ADDRESS.fullmatch(spec):
        revision = f"@{address['revision']}" if address["revision"] else ""
        spec = unquote(_with_owner(address["id"]) + (address["path"] or "") + revision)
    match = _ID.fullmatch(_with_owner(spec))
    if not match or ".." in spec:
        return None
    return Repo(match[1], match[2].strip("/"), match[3] or "main")


def _with_owner(spec: str) -> str:
    name, at, revision = spec.partition("@")
    owners = (owner for pattern, owner in _OWNERS.items() if re.fullmatch(pattern, name, re.I))
    return f"{owner}/{name.lower()}{at}{revision}" if (owner := next(owners, None)) else spec
