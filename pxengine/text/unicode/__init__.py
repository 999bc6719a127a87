"""Unicode's algorithms on plain strings: direction, boundaries and scripts. Offsets are `str` indices."""
