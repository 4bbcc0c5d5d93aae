"""From paths, uploads and iterables to documents."""
