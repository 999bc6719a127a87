"""Colour, vectors, signals, errors and file reading: what every other package stands on."""
