"""What to tell the user when the Hub refuses or cannot be reached.

An `OfflineError` is one that will pass, so that a copy on disk may serve in the meantime.
"""

from collections.abc import Iterator
from contextlib import contextmanager

import huggingface_hub
from huggingface_hub import errors
from huggingface_hub.utils import httpx

from explorer.errors import ExplorerError, OfflineError, explained
from explorer.loading.hub import Repo

_SIGN_IN = "set HF_TOKEN to a token of yours"


@contextmanager
def refusals_explained(repo: Repo) -> Iterator[None]:
    cut_off = OfflineError(f"The download of {repo.id} was cut off. Try again.")
    with explained(f"Could not download {repo.id}", "Try again."):
        try:
            yield
        except errors.HfHubHTTPError as error:
            raise _refused(repo, error) from error
        except (httpx.RemoteProtocolError, httpx.ReadError) as error:
            raise cut_off from error
        except (httpx.TransportError, ConnectionError, errors.LocalEntryNotFoundError) as error:
            # The client reports most answers about a single file as its absence from the cache.
            if isinstance(error.__cause__, errors.HfHubHTTPError):
                raise _refused(repo, error.__cause__) from error
            raise _unreachable(repo, error) from error
        except OSError as error:
            if "Consistency check failed" in str(error):  # The file is not of its stated size.
                raise cut_off from error
            raise


def _refused(repo: Repo, error: errors.HfHubHTTPError) -> ExplorerError:
    status = error.response.status_code
    answered = f"The Hub answered {status} for {repo.id}"
    # To a token that it accepts, the Hub answers 403 or 404 instead.
    if status == 401 and "authorization" in error.response.request.headers:
        return ExplorerError(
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
        return OfflineError(f"{answered}: a rate limit was reached. Wait a while, or {_SIGN_IN}.")
    if status >= 500:
        return OfflineError(f"{answered}: it is having trouble. Try again later.")
    if status in (401, 403):
        return ExplorerError(
            f"{answered}: access is refused. Check the name, and {_SIGN_IN} that may read it."
        )
    return ExplorerError(f"{answered}. Check the name.")


def _unreachable(repo: Repo, error: Exception) -> OfflineError:
    if huggingface_hub.is_offline_mode():
        reason, remedy = "HF_HUB_OFFLINE is set", "Unset it"
    else:
        reason, remedy = type(error.__cause__ or error).__name__, "Go online and try again"
    return OfflineError(
        f"Could not reach the Hugging Face Hub for {repo.id} ({reason}). "
        f"{remedy}, or load the files from disk."
    )
