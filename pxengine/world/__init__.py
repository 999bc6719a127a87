"""Worlds under the HUD: cameras, layers and tilemaps."""
