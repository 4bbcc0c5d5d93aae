"""Canary's prompt formats, its manifests, and its output."""
