"""The threads behind the window. They hold plain data, never widgets."""
