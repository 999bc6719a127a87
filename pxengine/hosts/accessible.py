"""A canvas's descriptions as AccessKit's tree, and a screen reader's requests as input."""

from __future__ import annotations

import itertools
import math
from typing import Any

from pxengine.input.dispatch import lineage
from pxengine.kernel import queries
from pxengine.nodes.node import PxNode2D
from pxengine.ui.description import PxDescription, outline

Facts = dict[str, Any]  # the role, the actions, and by name the argument of each of a node's setters

_WINDOW = 0
_ROLES = {  # where AccessKit's name is not ARIA's
    "checkbox": "CHECK_BOX", "columnheader": "COLUMN_HEADER", "combobox": "COMBO_BOX", "listbox": "LIST_BOX",
    "menuitem": "MENU_ITEM", "option": "LIST_BOX_OPTION", "progressbar": "PROGRESS_INDICATOR", "radio": "RADIO_BUTTON",
    "radiogroup": "RADIO_GROUP", "spinbutton": "SPIN_BUTTON", "tablist": "TAB_LIST", "text": "LABEL",
    "textbox": "TEXT_INPUT", "treeitem": "TREE_ITEM", "window": "DIALOG",
}  # fmt: skip
_SELECTED = ("option", "row", "tab", "treeitem")  # `checked` means that for these
_CLICKED = ("button", "checkbox", "columnheader", "combobox", "menuitem", "radio", "switch", *_SELECTED)
_RANGES = ("progressbar", "slider", "spinbutton")
_STEPS = 20  # from end to end, where there is no `step`


class Tree:
    """Remembers what a reader has been told, so that it hears only of changes."""

    def __init__(self, kit: Any, canvas: Any, title: str) -> None:
        self._kit, self._canvas, self._title = kit, canvas, title
        self._counter = itertools.count(2, 2)  # the odd number after a field's is that of its text
        self._ids: dict[PxNode2D, int] = {}
        self._told: dict[int, Facts] = {}
        self._focus: int | None = None

    def changes(self) -> Any:
        """A `TreeUpdate`, or None if nothing has changed."""
        facts, focus = self._read()
        changed = [(number, self._node(own)) for number, own in facts.items() if own != self._told.get(number)]
        if not changed and focus == self._focus:
            return None
        update = self._kit.TreeUpdate(focus)
        if not self._told:
            update.tree = self._kit.Tree(_WINDOW)
        update.nodes.extend(changed)
        self._told, self._focus = facts, focus
        return update

    def _read(self) -> tuple[dict[int, Facts], int]:
        canvas, known, self._ids = self._canvas, self._ids, {}
        canvas.layout()
        facts: dict[int, Facts] = {_WINDOW: {"role": "WINDOW", "label": self._title, "children": []}}
        focused, inner, path = canvas.input.focused, None, [_WINDOW]
        for depth, node, seen in (entry for root in canvas.input.px_stage.roots for entry in outline(root)):
            number = self._ids[node] = known.get(node) or next(self._counter)
            path[depth + 1 :] = [number]
            facts[path[depth]]["children"].append(number)
            facts[number] = self._facts(node, seen)
            if seen.role == "textbox":
                facts[number]["children"].append(number + 1)
                facts[number]["text_selection"] = (number + 1, *getattr(node, "selection", (0, 0)))
                lengths = [len(char.encode()) for char in facts[number].get("value", "")]
                facts[number + 1] = {"role": "TEXT_RUN", "value": seen.value or "", "character_lengths": lengths}
            # A menu or a list keeps the focus itself, and marks the row that keys are on.
            rank = 2 if "focused" in seen.states else seen.role in ("row", "treeitem") and "checked" in seen.states
            if rank and focused in lineage(node.parent) and (inner is None or rank >= inner[0]):
                inner = rank, number
        nearest = next((self._ids[node] for node in lineage(focused) if node in self._ids), _WINDOW)
        return facts, nearest if inner is None else inner[1]

    def _facts(self, node: Any, seen: PxDescription) -> Facts:
        role, name, value, states = seen
        facts: Facts = {"role": _ROLES.get(role, role.upper()), "children": [], "bounds": self._bounds(node)}
        facts["value" if role == "text" else "label"] = name
        actions = ["FOCUS"] * bool(node.focusable or role == "spinbutton") + ["CLICK"] * (role in _CLICKED)
        if isinstance(value, bool):
            facts["toggled"] = value
        elif role in _RANGES and isinstance(value, (int, float)):
            facts |= {"numeric_value": value, "min_numeric_value": getattr(node, "min", 0)}
            facts["max_numeric_value"] = getattr(node, "max", 1)
            if role != "progressbar" and hasattr(node, "step"):
                facts["numeric_value_step"] = node.step or (node.max - node.min) / _STEPS
                actions += ["SET_VALUE", "INCREMENT", "DECREMENT"]
        elif isinstance(value, str):
            facts["value"] = value
        if role == "textbox":
            kind = "PASSWORD_" if getattr(node, "password", False) else "MULTILINE_TEXT_" * ("\n" in (value or ""))
            facts["role"] = f"{kind or 'TEXT_'}INPUT"
            actions += ["SET_VALUE"] * (not getattr(node, "read_only", True))
        elif role in _SELECTED:
            facts["selected"] = "checked" in states
        elif role == "menuitem" and "checked" in states:
            facts |= {"role": "MENU_ITEM_CHECK_BOX", "toggled": True}
        elif role == "status":
            facts["live"] = "POLITE"
        if "expanded" in states:
            facts["expanded"] = True
        if node is self._canvas.input.modal:
            facts["modal"] = None
        return facts | ({"disabled": None} if node.disabled else {"actions": actions})

    def _bounds(self, node: PxNode2D) -> tuple[float, ...]:
        """In the window's device pixels."""
        host = self._canvas.input.px_host
        scale = 1.0 if host is None else host.get_framebuffer_size()[0] / max(self._canvas.size.x, 1.0)
        return tuple(side * scale if math.isfinite(side) else 0.0 for side in queries.bounds(node.px_row))

    def _node(self, facts: Facts) -> Any:
        kit = self._kit
        node = kit.Node(getattr(kit.Role, facts["role"], kit.Role.GROUP))
        for action in facts.get("actions", ()):
            node.add_action(getattr(kit.Action, action))
        for name in facts.keys() - {"role", "actions"}:
            getattr(node, f"set_{name}")(*self._arguments(name, facts[name]))
        return node

    def _arguments(self, name: str, value: Any) -> tuple[Any, ...]:
        kit = self._kit
        if name == "bounds":
            return (kit.Rect(*value),)
        if name == "toggled":
            return (kit.Toggled.TRUE if value else kit.Toggled.FALSE,)
        if name == "live":
            return (getattr(kit.Live, value),)
        if name == "text_selection":
            return (kit.TextSelection(*(kit.TextPosition(value[0], index) for index in value[1:])),)
        if isinstance(value, str):
            return (value.encode(errors="replace").decode(),)  # Rust refuses a lone surrogate
        return () if value is None else (value,)

    def act(self, request: Any) -> None:
        """Do as a reader asks, if a player could."""
        node: Any = next((node for node, number in self._ids.items() if number == request.target), None)
        facts, source = self._told.get(request.target, {}), self._canvas.input
        action = next((a for a in facts.get("actions", ()) if request.action == getattr(self._kit.Action, a)), None)
        if node is None or action is None or not (source.enabled and source.px_events.reaches(node)):
            return
        if "FOCUS" in facts["actions"] and node.focus():
            source.px_focus.show(True)
        if node.destroyed or action == "FOCUS":
            return
        if action == "CLICK":
            source.px_click(node)
        elif "numeric_value" not in facts:
            node.selection = 0, len(node.text)
            if not source.text(str(request.data[1])):
                source.key_down("delete")
                source.key_up("delete")
        else:
            step = facts["numeric_value_step"] * (1 if action == "INCREMENT" else -1)
            _set_number(node, request.data[1] if action == "SET_VALUE" else node.value + step)


def _set_number(node: Any, wanted: Any) -> None:
    if not isinstance(wanted, (int, float)) or not math.isfinite(wanted):
        return
    before, wanted = node.value, min(max(wanted, node.min), node.max)
    node.value = round(wanted) if isinstance(before, int) and wanted == round(wanted) else wanted
    if (value := node.value) != before:
        node.report_change(getattr(node, "on_change", None), value)
        if commit := getattr(node, "on_commit", None):
            commit(value)
