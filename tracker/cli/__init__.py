"""The `ect` command."""
