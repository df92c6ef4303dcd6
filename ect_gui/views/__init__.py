"""What the window shows. Views read the document and ask it for changes."""
