"""What `pxengine view` shows."""
