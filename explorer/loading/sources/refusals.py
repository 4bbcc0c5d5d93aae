"""What to tell the user when the Hub refuses or cannot be reached.

An `OfflineError` is one that will pass, so that a copy on disk may serve in the meantime.
"""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager

import huggingface_hub
from huggingface_hub import errors
from huggingface_hub.utils import httpx, parse_ratelimit_headers

from explorer.errors import ExplorerError, OfflineError, TokenError, explained
from explorer.loading.sources.repo import Repo
from explorer.support.wording import counted

_SIGN_IN = "set HF_TOKEN to a token of yours"


@contextmanager
def refusals_explained(repo: Repo) -> Iterator[None]:
    with explained(f"Could not download {repo.id}", "Try again."):
        try:
            yield
        except errors.HfHubHTTPError as error:
            raise _refused(repo, error) from error
        except (httpx.RemoteProtocolError, httpx.ReadError) as error:
            raise cut_off(repo) from error
        except (httpx.TransportError, ConnectionError) as error:
            raise _unreachable(repo, error) from error


def cut_off(repo: Repo) -> OfflineError:
    return OfflineError(f"The download of {repo.id} was cut off. Try again.")


def _refused(repo: Repo, error: errors.HfHubHTTPError) -> ExplorerError:
    status = error.response.status_code
    answered = f"The Hub answered {status} for {repo.id}"
    # To a token that it accepts, the Hub answers 403 or 404 instead.
    if status == 401 and "authorization" in error.response.request.headers:
        return TokenError(
            f"{answered}: your token is invalid or has expired. Put a new one in HF_TOKEN, or "
            "remove it (unset HF_TOKEN; hf auth logout)."
        )
    match error:
        case errors.GatedRepoError():
            terms = f"https://huggingface.co/{repo.id}"
            return ExplorerError(
                f"{repo.id} is gated. Accept its terms at {terms}, then {_SIGN_IN}."
            )
        case errors.RepositoryNotFoundError():
            return ExplorerError(
                f"There is no Hub repo or local path {repo.id}. Check the spelling; if the repo "
                f"is private, {_SIGN_IN}."
            )
        case errors.RevisionNotFoundError():
            return ExplorerError(
                f"{repo.id} has no revision {repo.revision}. Give a branch, tag or commit of it."
            )
        case errors.DisabledRepoError():
            return ExplorerError(f"The Hub has disabled {repo.id}. Choose another repo.")
    if status in (402, 429) or isinstance(error, errors.EgressLimitError):
        wait = _wait(error.response.headers)
        return OfflineError(f"{answered}: a rate limit was reached. Wait {wait}, or {_SIGN_IN}.")
    if status >= 500:
        return OfflineError(f"{answered}: it is having trouble. Try again later.")
    if status in (401, 403):
        return ExplorerError(
            f"{answered}: access is refused. Check the name, and {_SIGN_IN} that may read it."
        )
    return ExplorerError(f"{answered}. Check the name.")


def _wait(headers: Mapping[str, str]) -> str:
    limit, after = parse_ratelimit_headers(headers), headers.get("Retry-After", "")
    seconds = limit.reset_in_seconds if limit else int(after) if after.isdecimal() else None
    return "a few minutes" if seconds is None else counted(seconds, "second")


def _unreachable(repo: Repo, error: Exception) -> OfflineError:
    if huggingface_hub.is_offline_mode():
        reason, remedy = "HF_HUB_OFFLINE is set", "Unset it"
    else:
        reason, remedy = type(error).__name__, "Go online and try again"
    return OfflineError(
        f"Could not reach the Hugging Face Hub for {repo.id} ({reason}). "
        f"{remedy}, or load the files from disk."
    )
