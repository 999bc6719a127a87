"""The inspector. Only `inspector.py` is imported until it is first opened."""
