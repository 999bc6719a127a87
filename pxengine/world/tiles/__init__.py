"""Tilemaps: their layers, colliders and file formats."""
