"""Scene files: trees of nodes, written in TOML."""
