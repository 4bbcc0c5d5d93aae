from explorer.loading.sources.zipped import packed

__all__ = ["packed"]
