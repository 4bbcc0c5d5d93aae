from explorer.loading.sources.hub_client import HURRIED_SECONDS, hub_answers

__all__ = ["HURRIED_SECONDS", "hub_answers"]
