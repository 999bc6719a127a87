"""Input routing, layout containers, widgets and themes."""
