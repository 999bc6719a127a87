#!/usr/bin/env python3
"""A canvas in a 3D scene: a working menu on a wall, instanced props and robots, and health bars over those.

Plain pyglet draws the floor. Click the menu, or a robot or its health bar to hit it. Drag to orbit; the wheel zooms.
"""

import math
from collections.abc import Callable

import numpy as np
from models import block, gem
from pyglet.math import Mat4, Vec3

import pxengine as px

NAMES = ["Ada", "Bolt", "Cog", "Dynamo", "Echo", "Flux", "Gizmo"]
COLORS = ["#ff7a6b", "#ffc857", "#7ee081", "#4fd6d2", "#6cc4ff", "#b79cff", "#ff9ed2"]
NIGHT = (0.05, 0.06, 0.1)
STONE, STEEL, LAMP = "#465080", "#7c86a8", "#73f2eb"
THEME = px.PxTheme(font_size=30, colors={"control": "#2f3b6e"}, styles={"button": {"radius": 14}})
VERTEX = """#version 330 core
in vec2 position;
uniform mat4 view_projection;
out vec2 place;
void main() {
    place = position;
    gl_Position = view_projection * vec4(place.x, 0.0, place.y, 1.0);
}"""
FRAGMENT = f"""#version 330 core
in vec2 place;
uniform vec2 robots[{len(NAMES)}];
out vec4 result;
void main() {{  // the floor: a grid, the menu's light, the track, and shadows
    vec2 gap = abs(fract(place) - 0.5) / fwidth(place);
    vec3 lit = vec3(0.13, 0.15, 0.24) + 0.08 * (1.0 - min(min(gap.x, gap.y), 1.0));
    float track = abs(abs(length((place - vec2(0.0, 0.2)) / vec2(3.4, 2.3)) - 1.0) - 0.2);
    float spill = exp(-length((place - vec2(0.0, -3.9)) * vec2(0.25, 0.6)));
    lit += vec3(0.1, 0.42, 0.42) * (0.7 * spill + exp(-120.0 * track) + 0.2 * exp(-14.0 * track));
    for (int i = 0; i < {len(NAMES)}; i++) lit *= 0.45 + 0.55 * smoothstep(0.15, 0.5, distance(place, robots[i]));
    result = vec4(mix(lit, vec3{NIGHT}, smoothstep(4.0, 12.0, length(place))), 1.0);
}}"""


class Arena:
    """The robots, the camera, and the one canvas that holds them, the props, the menu and the health bars."""

    def __init__(self) -> None:
        wall = Mat4.from_translation(Vec3(0, 2.45, -3.89))  # a centimetre off the wall, so the two don't fight
        self.canvas = px.PxCanvas3D(640, 360, pixels_per_unit=110, model=wall)
        self.health = np.linspace(1, 0.3, len(NAMES))
        self.angles, self.marching = np.linspace(0, math.tau, len(NAMES), endpoint=False), True
        self.yaw, self.pitch, self.distance, self.aspect = 0.4, 0.26, 9.0, 16 / 9
        self.add_menu()
        self.add_props()
        self.add_robots()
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

    def add_props(self) -> None:
        canvas, join = self.canvas, px.PxMesh.join
        canvas.mesh_light = px.PxMeshLight((0.35, 0.8, 0.5), ambient="#8088a8")
        strip = block((0, 0.4, 0.21), (5.8, 0.05, 0.04), LAMP, unlit=True)
        px.PxMeshArray(canvas, join([block((0, 2.3, 0), (6.6, 4.6, 0.4), STONE), strip]), location=(0, 0, -4.1))
        stones = [(1.2, (0.44, 2.4, 0.44)), (0.12, (0.7, 0.24, 0.7)), (2.75, (0.56, 0.1, 0.56))]
        lamp = block((0, 2.55, 0), (0.32, 0.3, 0.32), LAMP, unlit=True)
        pillar = join([lamp, *(block((0, y, 0), size, STONE) for y, size in stones)])
        px.PxMeshArray(canvas, pillar, 2, location=[(-4.4, 0, -3.4), (4.4, 0, -3.4)])
        bands = [block((x, 0.5, 0), (0.12, 1.04, 1.04), STEEL) for x in (-0.3, 0.3)]
        crates = px.PxMeshArray(canvas, join([block((0, 0.5, 0), (1, 1, 1), "#b07a48"), *bands]), 5)
        crates.location = [(-5.5, 0, -2.2), (-5.45, 0.8, -2.2), (-5.2, 0, -1.2), (4.9, 0, -2), (4.3, 0, -2.5)]
        crates.scale, crates.orientation = [0.8, 0.55, 0.6, 0.7, 0.45], np.outer([10, 40, -20, 25, 70], (1, 0, 0))
        self.gems = px.PxMeshArray(canvas, gem((0, 0, 0), 0.12, emission="#555"), 3 * len(COLORS), color=COLORS * 3)

    def add_robots(self) -> None:
        """The paint of each is its instance's colour; what isn't painted is a second array."""
        canvas, join, count = self.canvas, px.PxMesh.join, len(NAMES)
        body = join([block((0, 0.4, 0), (0.38, 0.32, 0.28)), block((0, 0.78, 0), (0.54, 0.38, 0.46))])
        fittings = [
            block((0, 0.78, 0), (0.62, 0.14, 0.14), STEEL),
            block((0, 0.42, -0.18), (0.26, 0.22, 0.1), STEEL),
            block((0, 1.02, 0), (0.04, 0.12, 0.04), STEEL),
            block((0, 0.79, 0.22), (0.42, 0.2, 0.05), "#0d0f1a"),
            *(block((x, 0.79, 0.24), (0.07, 0.1, 0.03), LAMP, unlit=True) for x in (-0.1, 0.1)),
        ]
        self.bodies = px.PxMeshArray(canvas, body, count, color=COLORS, pickable=True)
        self.fittings = px.PxMeshArray(canvas, join(fittings), count)
        self.limbs = px.PxMeshArray(canvas, block((0, -0.13, 0), (0.11, 0.27, 0.13), STEEL), 4 * count)

    def move_meshes(self) -> None:
        turns = np.outer(-np.degrees(self.angles), (1, 0, 0))
        for array in (self.bodies, self.fittings):
            array.location, array.orientation = self.places, turns
        sideways = np.column_stack([np.cos(self.angles), 0 * self.angles, np.sin(self.angles)])
        joints = [(-0.1, 0.26), (0.1, 0.26), (0.25, 0.54), (-0.25, 0.54)]  # hips and shoulders
        self.limbs.location = np.concatenate([self.places + x * sideways + (0, y, 0) for x, y in joints])
        swing = np.outer(35 * np.sin(self.angles * 14), (0, 1, 0))
        self.limbs.orientation = np.concatenate([turns + way * swing for way in (1, -1, -1, 1)])
        around = np.linspace(0, math.tau, len(self.gems), endpoint=False) - 0.4 * self.canvas.time
        self.gems.location = np.column_stack([np.cos(around), 0.4 + 0.1 * np.sin(3 * around), 0.2 + np.sin(around)])
        self.gems.orientation = np.outer(200 * around, (1, 0, 0))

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
        self.move_meshes()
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


def build() -> tuple[px.PxCanvas3D, Callable[[float], None]]:
    arena = Arena()
    return arena.canvas, arena.update


def main() -> None:
    import pyglet
    from pyglet import gl
    from pyglet.graphics.shader import Shader, ShaderProgram

    window = pyglet.window.Window(1120, 630, "pxengine: canvases in 3D", resizable=True)
    program = ShaderProgram(Shader(VERTEX, "vertex"), Shader(FRAGMENT, "fragment"))
    floor = program.vertex_list(4, gl.GL_TRIANGLE_STRIP, position=("f", (-20, -20, 20, -20, -20, 20, 20, 20)))
    arena = Arena()
    arena.canvas.attach(window)

    def on_draw() -> None:
        gl.glClearColor(*NIGHT, 1)
        window.clear()
        gl.glEnable(gl.GL_DEPTH_TEST)
        program.use()
        program["view_projection"] = arena.projection @ arena.view
        program["robots"] = [(x, z) for x, _, z in arena.places]
        floor.draw(gl.GL_TRIANGLE_STRIP)
        arena.canvas.draw()

    def on_mouse_press(x: int, y: int, button: int, modifiers: int) -> None:
        if robot := arena.canvas.pick_mesh(*arena.canvas.window_ray((x, y))):
            arena.hurt(robot.instance, 0.25)

    def on_mouse_drag(x: int, y: int, dx: int, dy: int, buttons: int, modifiers: int) -> None:
        arena.yaw, arena.pitch = arena.yaw - dx / 200, min(max(arena.pitch - dy / 200, 0.02), 1.4)

    def on_mouse_scroll(x: int, y: int, dx: float, dy: float) -> None:
        arena.distance = min(max(arena.distance * 0.9**dy, 1.5), 25)

    def update(dt: float) -> None:
        arena.aspect = window.width / max(window.height, 1)
        arena.update(dt)
        arena.canvas.update(dt)

    window.push_handlers(on_draw, on_mouse_press, on_mouse_drag, on_mouse_scroll)
    pyglet.clock.schedule_interval(update, 1 / 60)
    pyglet.app.run()


if __name__ == "__main__":
    main()
