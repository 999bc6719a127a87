"""Generates the manual's API reference and pictures."""
