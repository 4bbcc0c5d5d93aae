"""Charts, tables and the token view, shared by the app and notebooks."""
