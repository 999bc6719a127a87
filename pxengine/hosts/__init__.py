"""Places to draw: a window of pyglet, arcade, pygame or GLFW, a window of its own, or an offscreen target."""
