"""Live reload: scenes and assets follow their files."""
