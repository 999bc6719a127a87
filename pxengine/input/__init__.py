"""Routing of pointer, keyboard and gamepad events to nodes."""
