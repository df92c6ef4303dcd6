"""The window: Qt only, with no algorithm and no file format."""
