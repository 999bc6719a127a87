"""Sprite sheet files. Each reader fills a `SheetData`."""
