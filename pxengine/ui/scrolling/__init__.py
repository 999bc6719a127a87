"""Scroll views, virtual lists and the chat log."""
