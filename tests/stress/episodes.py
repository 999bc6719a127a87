"""Steps for what depends on history: dialogs, tooltips, following and gliding. Each starts, compares and ends one."""

import pxengine as px
from tests.stress.machine import SceneMachine, step
from tests.stress.model import KINDS, THEMES, Item


def let_tooltips_show(canvas):
    canvas.update(0)  # ends the delay
    canvas.update(0)  # ends the fade


class EpisodeMachine(SceneMachine):
    def __init__(self):
        super().__init__()
        self.following = {}

    def twin(self, root, fresh, focused):
        canvas = super().twin(root, fresh, focused)
        for item, node in fresh.nodes.items():
            if item.kind == "Dialog":
                node.open()
                canvas.input.focused = None
            if item.kind == "Tooltip":
                let_tooltips_show(canvas)
            if item in self.following:
                node.position = 0, 0  # so that following alone brings it there
                node.follow = fresh.nodes[self.following[item]]
                node.snap()
        return canvas

    def guest(self, kind, parent, **values):
        item = Item(kind, f"{kind}{next(self.numbers)}", values)
        self.live.node(item)
        self.place(item, parent)
        return item

    def edit_and_dismiss(self, guest):
        for _ in range(3):
            name = self.random.choice(list(KINDS[guest.kind].own))
            self.assign(guest, name, self.random.choice(KINDS[guest.kind].own[name]))
            if self.random.random() < 0.4:
                self.change_canvas(self.roots[0])
            elif guest.parent not in self.roots:
                self.assign(guest.parent, "theme", self.random.choice([None, *THEMES]))
            self.canvas.update(0)  # places the popup; with a draw alone, the hover would follow one draw later
            let_tooltips_show(self.canvas)  # a resize may have brought its owner back under the pointer
            self.compare()
        self.dismiss(guest)

    def dismiss(self, guest):
        node = self.node(guest)
        self.forget(guest)
        node.destroy()

    @step
    def open_a_dialog(self, _):
        parents = [item for item in self.roots[0].walk() if item.kind in ("Node", "Rect", "Row")]
        dialog = self.guest("Dialog", self.random.choice(parents), title="Quit?")
        self.node(dialog).open()
        self.draw()
        assert self.node(dialog).is_open
        self.edit_and_dismiss(dialog)

    @step
    def rest_on_a_tooltip(self, _):
        owner = self.guest("Button", self.roots[0], text="?", x=23.3, y=31.7, z_index=9, interactive=True)
        tooltip = self.guest("Tooltip", owner, text="7")
        self.canvas.input.focused = None
        self.pointer = self.node(owner).to_canvas((3, 3))
        self.canvas.input.pointer_move(self.pointer)
        let_tooltips_show(self.canvas)
        self.draw()
        assert self.node(tooltip).is_open and self.canvas.overlay.children[-1].opacity == 1
        self.edit_and_dismiss(tooltip)
        self.dismiss(owner)  # or it would cover the next

    @step
    def follow(self, _):
        shown = self.roots[0].walk()
        cameras = [item for item in shown if item.kind == "Camera2D" and item.parent.kind == "World"]
        for camera in self.some(cameras):
            target = self.following[camera] = self.guest("Rect", camera.parent, width=9, height=9)
            self.say(camera, "follows", target)
            self.node(camera).follow = self.node(target)
            self.canvas.update(0)
            for name in "xy":  # after the update, so the camera must catch up
                self.assign(target, name, self.random.choice(KINDS["Camera2D"].own[name]))
                if self.pointer:  # what it hovers over follows the camera one draw later
                    self.draw()
                self.compare()
            self.node(camera).follow, self.following = None, {}
            camera.values["x"], camera.values["y"] = self.node(camera).position

    @step
    def glide(self, _):
        """Drawing between two steps must leave nothing behind."""
        stepper, items = self.canvas.root.add(px.PxFixedStepNode(visible=False)), self.some(self.items(), 3)
        for item in items:
            stepper.track(self.node(item))
        stepper.snapshot()
        for item in items:
            name = self.random.choice(["x", "rotation", "scale"])
            self.assign(item, name, self.random.choice(KINDS[item.kind].values[name]))
        stepper.alpha = 0.37
        self.draw()
        stepper.destroy()
