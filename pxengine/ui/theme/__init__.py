"""Themes: what widgets look like."""
