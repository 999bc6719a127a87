#!/usr/bin/env python3
"""Canvases in a 3D scene that plain pyglet draws: a working menu on a wall, and health bars over moving robots.

Click the menu, or a health bar to hit its robot. Drag to orbit; the wheel zooms.
"""

import math
from collections.abc import Callable
from typing import Any

import numpy as np
from pyglet.math import Mat4, Vec3

import pxengine as px

NAMES = ["Ada", "Bolt", "Cog", "Dynamo", "Echo", "Flux", "Gizmo"]
COLORS = ["#ff7a6b", "#ffc857", "#7ee081", "#4fd6d2", "#6cc4ff", "#b79cff", "#ff9ed2"]
NIGHT = (0.05, 0.06, 0.1)
STONE, STEEL, LAMP = (0.25, 0.29, 0.44, 0), (0.42, 0.46, 0.58, 0), (0.45, 0.95, 0.92, 1)
THEME = px.PxTheme(font_size=30, colors={"control": "#2f3b6e"}, styles={"button": {"radius": 14}})
VERTEX = """#version 330 core
in vec3 position, normal;
uniform mat4 model, view_projection;
out vec3 place, facing;
void main() {
    place = (model * vec4(position, 1.0)).xyz;
    facing = normalize(mat3(model) * normal);
    gl_Position = view_projection * vec4(place, 1.0);
}"""
FRAGMENT = f"""#version 330 core
in vec3 place, facing;
uniform vec4 color;  // alpha says how much it glows
uniform vec2 robots[{len(NAMES)}];
out vec4 result;
void main() {{
    vec2 gap = abs(fract(place.xz) - 0.5) / fwidth(place.xz);
    vec3 lit = color.rgb * (0.66 + 0.45 * dot(facing, normalize(vec3(0.35, 0.8, 0.5))));
    if (place.y < 0.001 && facing.y > 0.5) {{  // the floor: a grid, the menu's light, the track, and shadows
        lit += 0.08 * (1.0 - min(min(gap.x, gap.y), 1.0));
        float track = abs(abs(length((place.xz - vec2(0.0, 0.2)) / vec2(3.4, 2.3)) - 1.0) - 0.2);
        float spill = exp(-length((place.xz - vec2(0.0, -3.9)) * vec2(0.25, 0.6)));
        lit += vec3(0.1, 0.42, 0.42) * (0.7 * spill + exp(-120.0 * track) + 0.2 * exp(-14.0 * track));
        for (int i = 0; i < {len(NAMES)}; i++)
            lit *= 0.45 + 0.55 * smoothstep(0.15, 0.5, distance(place.xz, robots[i]));
    }}
    result = vec4(mix(mix(lit, vec3{NIGHT}, smoothstep(4.0, 12.0, length(place.xz))), color.rgb, color.a), 1.0);
}}"""


class Arena:
    """The robots, the camera, and the one canvas that holds both the menu and the health bars."""

    def __init__(self) -> None:
        wall = Mat4.from_translation(Vec3(0, 2.45, -3.89))  # a centimetre off the wall, so the two don't fight
        self.canvas = px.PxCanvas3D(640, 360, pixels_per_unit=110, model=wall)
        self.health = np.linspace(1, 0.3, len(NAMES))
        self.angles, self.marching = np.linspace(0, math.tau, len(NAMES), endpoint=False), True
        self.yaw, self.pitch, self.distance, self.aspect = 0.4, 0.26, 9.0, 16 / 9
        self.add_menu()
        self.boards = [self.add_plate(index) for index in range(len(NAMES))]
        self.plates = px.PxBillboardArray(self.boards)
        self.bars = px.PxNodeArray(bar for plate in self.boards if (bar := plate.find("bar")))
        self.update(0)

    def add_menu(self) -> None:
        panel = self.canvas.root.add(px.PxRectNode(dock="fill", radius=22, color="#1c2340", gradient="#10142a"))
        panel.border_width, panel.border_color = 3, "#4fd6d2"
        panel.add(px.PxTextNode("ARENA CONTROL", position=(36, 26), font_size=44, letter_spacing=2))
        self.status = panel.add(px.PxTextNode(position=(38, 84), font_size=24, color="#8fa0d8"))
        actions = {
            "Heal all": lambda: self.hurt(slice(None), -1),
            "Shock all": lambda: self.hurt(slice(None), 0.2),
            "Halt / march": self.halt,
            "Bar size": self.resize_bars,
        }
        grid = panel.add(px.PxGrid(columns=2, gap=20, position=(36, 146), theme=THEME))
        for label, action in actions.items():
            grid.add(px.PxButton(label, on_click=action, size=(274, 80), name=label))

    def add_plate(self, index: int) -> px.PxBillboard:
        plate = self.canvas.root.add(px.PxBillboard(size=(104, 44), pivot=(0.5, 1), pixels_per_unit=110))
        plate.add(px.PxTextNode(NAMES[index], dock="top", font_size=20, outline_width=2, outline_color="#0b0e1a"))
        track = plate.add(px.PxRectNode(dock="bottom-wide", height=16, radius=8, color="#0b0e1a"))
        track.add(px.PxRectNode(dock="left", margin=3, height=10, radius=5, name="bar"))
        plate.interactive, plate.cursor = True, "hand"
        plate.on("click", lambda _: self.hurt(index, 0.25))
        return plate

    def hurt(self, which: int | slice, amount: float) -> None:
        self.health[which] = np.clip(self.health[which] - amount, 0, 1)

    def halt(self) -> None:
        self.marching = not self.marching

    def resize_bars(self) -> None:
        for plate in self.boards:
            plate.constant_size = not plate.constant_size

    def update(self, dt: float) -> None:
        self.angles += 0.3 * dt * self.marching
        hop = 0.06 * np.abs(np.sin(self.angles * 14)) * self.health
        self.places = np.column_stack([3.4 * np.cos(self.angles), hop, 0.2 + 2.3 * np.sin(self.angles)])
        self.plates.location = np.add(self.places, (0, 1.15, 0))
        self.bars.size = np.column_stack([98 * self.health, np.full(len(NAMES), 10)])
        levels = ((255, 255, 110), (84, 200, 224), (84, 87, 129))
        self.bars.color = np.column_stack([np.interp(self.health, (0.2, 0.5, 0.9), c) for c in levels]).astype(np.uint8)
        self.status.text = f"{'Marching' if self.marching else 'Halted'}, at {self.health.mean():.0%} health"
        level = math.cos(self.pitch)
        eye = Vec3(level * math.sin(self.yaw), math.sin(self.pitch), level * math.cos(self.yaw)) * self.distance
        self.view = Mat4.look_at(eye + Vec3(0, 1.25, -0.5), Vec3(0, 1.25, -0.5), Vec3(0, 1, 0))
        self.projection = Mat4.perspective_projection(self.aspect, 0.1, 100, fov=42)
        self.canvas.view, self.canvas.projection = self.view, self.projection

    def boxes(self) -> list[tuple[Mat4, tuple[float, ...]]]:
        """The scene: a matrix and a colour for each cube."""

        def box(place: tuple[float, ...], size: tuple[float, ...]) -> Mat4:
            return Mat4.from_translation(Vec3(*place)) @ Mat4.from_scale(Vec3(*size))

        found: list[tuple[Mat4, tuple[float, ...]]] = [(box((0, -0.5, 0), (40, 1, 40)), (0.13, 0.15, 0.24, 0))]
        found += [(box((0, 2.2, -4.1), (6.6, 4.4, 0.4)), STONE), (box((0, 0.3, -3.89), (5.8, 0.05, 0.04)), LAMP)]
        for x, z in ((-4.4, -3.4), (4.4, -3.4)):
            found += [(box((x, 1.2, z), (0.44, 2.4, 0.44)), STONE), (box((x, 0.12, z), (0.7, 0.24, 0.7)), STONE)]
            found += [(box((x, 2.55, z), (0.32, 0.3, 0.32)), LAMP), (box((x, 2.75, z), (0.56, 0.1, 0.56)), STONE)]
        for place, angle, color in zip(self.places, self.angles, COLORS, strict=True):
            pose = Mat4.from_translation(Vec3(*place)) @ Mat4.from_rotation(-angle, Vec3(0, 1, 0))
            paint = (*(channel / 255 for channel in bytes.fromhex(color[1:])), 0)
            parts: list[tuple[tuple[float, ...], ...]] = [
                ((0, 0.4, 0), (0.38, 0.32, 0.28), paint),
                ((0, 0.78, 0), (0.54, 0.38, 0.46), paint),
                ((0, 0.78, 0), (0.62, 0.14, 0.14), STEEL),
                ((0, 0.79, 0.22), (0.42, 0.2, 0.05), (*NIGHT, 1)),
                ((0, 0.42, -0.18), (0.26, 0.22, 0.1), STEEL),
                ((0, 1.02, 0), (0.04, 0.12, 0.04), STEEL),
            ]
            for side in (-1, 1):
                swing = side * 0.1 * math.sin(angle * 14)
                parts.append(((side * 0.1, 0.79, 0.24), (0.07, 0.1, 0.03), LAMP))
                parts.append(((side * 0.1, 0.12, swing), (0.13, 0.24, 0.16), STEEL))
                parts.append(((side * 0.24, 0.4, -swing), (0.09, 0.26, 0.11), STEEL))
            found += [(pose @ box(middle, size), tint) for middle, size, tint in parts]
        return found


def cube(program: Any) -> Any:
    """A unit cube as a pyglet vertex list."""
    from pyglet import gl

    faces = [
        (sign * np.eye(3)[axis], np.eye(3)[axis - 1], np.eye(3)[axis - 2]) for axis in range(3) for sign in (1, -1)
    ]
    steps = [(-1, -1), (1, -1), (1, 1), (-1, -1), (1, 1), (-1, 1)]
    corners = np.array([((normal + a * u + b * v) / 2, normal) for normal, u, v in faces for a, b in steps])
    position, normal = (("f", corners[:, i].ravel().tolist()) for i in (0, 1))
    return program.vertex_list(len(corners), gl.GL_TRIANGLES, position=position, normal=normal)


def build() -> tuple[px.PxCanvas3D, Callable[[float], None]]:
    arena = Arena()
    return arena.canvas, arena.update


def main() -> None:
    import pyglet
    from pyglet import gl
    from pyglet.graphics.shader import Shader, ShaderProgram

    window = pyglet.window.Window(1120, 630, "pxengine: canvases in 3D", resizable=True)
    program = ShaderProgram(Shader(VERTEX, "vertex"), Shader(FRAGMENT, "fragment"))
    arena, mesh = Arena(), cube(program)
    arena.canvas.attach(window)

    def on_draw() -> None:
        gl.glClearColor(*NIGHT, 1)
        window.clear()
        gl.glEnable(gl.GL_DEPTH_TEST)
        program.use()
        program["view_projection"] = arena.projection @ arena.view
        program["robots"] = [(x, z) for x, _, z in arena.places]
        for program["model"], program["color"] in arena.boxes():
            mesh.draw(gl.GL_TRIANGLES)
        arena.canvas.draw()

    def on_mouse_drag(x: int, y: int, dx: int, dy: int, buttons: int, modifiers: int) -> None:
        arena.yaw, arena.pitch = arena.yaw - dx / 200, min(max(arena.pitch - dy / 200, 0.02), 1.4)

    def on_mouse_scroll(x: int, y: int, dx: float, dy: float) -> None:
        arena.distance = min(max(arena.distance * 0.9**dy, 1.5), 25)

    def update(dt: float) -> None:
        arena.aspect = window.width / max(window.height, 1)
        arena.update(dt)
        arena.canvas.update(dt)

    window.push_handlers(on_draw, on_mouse_drag, on_mouse_scroll)
    pyglet.clock.schedule_interval(update, 1 / 60)
    pyglet.app.run()


if __name__ == "__main__":
    main()
