"""Tools for people who build with the engine."""
