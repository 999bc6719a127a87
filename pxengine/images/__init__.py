"""Images, sprite sheets and their importers."""
