"""The facade that ties a scene, its clock, its input and the renderer together."""
