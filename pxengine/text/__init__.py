"""Text as plain arrays: string, runs, glyphs, lines, quads. Nothing here needs GL."""
