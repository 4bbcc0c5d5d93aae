"""Prompts: Canary's dialogs and manifests, and chat templates."""
