"""Places to draw: a window of its own, or an offscreen target."""
