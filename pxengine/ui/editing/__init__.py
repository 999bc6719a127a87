"""Text fields and text areas."""
