from explorer.loading.sources.hub import is_cached
from explorer.loading.sources.repo import Repo
from explorer.loading.sources.repo import parse_repo as parse

__all__ = ["Repo", "is_cached", "parse"]
