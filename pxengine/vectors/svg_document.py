"""An SVG file as a tree of elements, each with the properties that attributes, style sheets and `style` give it."""

from __future__ import annotations

import re
from collections import defaultdict
from dataclasses import dataclass, field

from pxengine.core.errors import PxAssetError
from pxengine.core.xml import MAX_NESTING, Element, parse_xml
from pxengine.vectors import svg_values
from pxengine.vectors.path_data import MAX_CHARACTERS

MAX_ELEMENTS = 10_000  # counting each again wherever it is used
MAX_RULES = 1_000
MARKERS = ("marker-start", "marker-mid", "marker-end")

_NAMESPACE = "http://www.w3.org/2000/svg"
_COMMENT = re.compile(r"/\*.*?(?:\*/|\Z)", re.S)
_SELECTOR = re.compile(r"(?:\*|[\w-]+)?(?:[.#][\w-]+)*")
_ENTITY = re.compile(r'<!ENTITY\s++([\w.-]++)\s++"([^"&%<]*+)"\s*+>')
_ENTITIES = re.compile(rf"<!DOCTYPE[^\[>]*+(\[(?:\s*+{_ENTITY.pattern})*+\s*+\])")
_REFERENCE = re.compile(r"&([\w.-]++);")
_VARIABLES = re.compile(r"(?:var\(\s*+--[\w-]++\s*+,?\s*+)++")
_NEVER_DRAWN = ("defs", "symbol", "clipPath", "mask", "marker", "pattern", "metadata")


@dataclass(eq=False)
class Node:
    tag: str
    line: int
    values: dict[str, str]  # attributes and properties alike
    children: list[Node] = field(default_factory=list)
    parent: Node | None = None


def _declarations(text: str) -> dict[str, str]:
    """The name of one that is `!important` starts with `!`."""
    parts = (part.partition(":") for part in _COMMENT.sub("", text).split(";"))
    return {
        "!" * ("!important" in value) + name.strip().lower(): value.replace("!important", "").strip()
        for name, _, value in parts
        if value.strip()
    }


def _expanded(source: str | bytes, file: object) -> str | bytes:
    """Spell out entities that are plain text, as Illustrator's are. The parser refuses any other kind."""
    text = source if isinstance(source, str) else source.decode("latin-1")
    if (declared := _ENTITIES.match(text, max(text.find("<!DOCTYPE"), 0))) is None:
        return source
    entities = {name: value.replace("\n", " ") for name, value in _ENTITY.findall(declared[1])}
    head, body = text[: declared.start(1)] + "\n" * declared[1].count("\n"), text[declared.end() :]
    if sum(len(entities.get(name, "")) for name in _REFERENCE.findall(body)) > MAX_CHARACTERS:
        raise PxAssetError(file, f"its entities stand for more than the limit of {MAX_CHARACTERS:,} characters")
    text = head + _REFERENCE.sub(lambda found: entities.get(found[1], found[0]), body)
    return text if isinstance(source, str) else text.encode("latin-1")


class Document:
    """`left_out` gathers the names of what the file has that isn't drawn."""

    def __init__(self, source: str | bytes, file: object) -> None:
        self.file, self.left_out = file, set[str]()
        self._nodes: list[Node] = []
        self._sheets: list[str] = []
        parse_xml(_expanded(source.lstrip("\ufeff") if isinstance(source, str) else source, file), file, self._closed)
        self.root = self._nodes[-1]
        if self.root.tag != "svg":
            raise self.error(self.root, f"this is not an SVG: its outermost element is <{self.root.tag[:40]}>")
        self._named = {node.values["id"]: node for node in reversed(self._nodes) if "id" in node.values}
        self._apply_styles()
        self._costs: dict[Node, tuple[int, int, int] | None] = {}
        self._spent = self._cost(self.root, 0)[:2]

    def error(self, node: Node, cause: str) -> PxAssetError:
        return PxAssetError(self.file, cause, f"line {node.line}")

    def _closed(self, element: Element) -> None:
        prefix, _, tag = element.tag.rpartition(":")
        outer: Element | None = element
        while prefix and outer is not None and f"xmlns:{prefix}" not in outer.attributes:
            outer = outer.parent
        if prefix and (outer is None or outer.attributes[f"xmlns:{prefix}"] != _NAMESPACE):
            tag = element.tag  # an editor's own
        values = {
            ("href" if name.endswith(":href") else name): text.strip() for name, text in element.attributes.items()
        }
        node = Node(tag, element.line, values, element.kept.get("", []))
        for child in node.children:
            child.parent = node
        if element.parent is not None:
            element.parent.kept.setdefault("", []).append(node)
        if tag == "style":
            self._sheets.append("".join(element.texts))
        elif tag in ("script", "set") or tag.startswith("animate"):
            self.left_out.add("scripts" if tag == "script" else "animation")
        self._nodes.append(node)
        if len(self._nodes) > MAX_ELEMENTS:
            raise self.error(node, f"it has more than the limit of {MAX_ELEMENTS:,} elements")

    def _rules(self) -> list[tuple[list[str], dict[str, str]]]:
        """The style sheets' simple selectors, the weakest first: the tag, classes and id that each asks for."""
        rules, depth, head, body = [], 0, "", ""
        for token in re.split("([{}])", _COMMENT.sub("", "\n".join(self._sheets))):
            if token in ("{", "}"):
                depth = depth + 1 if token == "{" else max(depth - 1, 0)
            elif depth:
                body = token
            else:
                head, body = token.rpartition(";")[2], ""
                self.left_out.update(["outside references"] * ("@import" in token))
            if token == "}" and not depth:
                declared = _declarations(body)
                for selector in map(str.strip, head.split(",")):
                    if selector and _SELECTOR.fullmatch(selector):
                        rules.append((re.findall(r"[.#]?[\w-]+", selector), declared))
                    else:
                        self.left_out.add("CSS other than tag, class and id selectors")
        if sum(1 + len(declared) // 16 for _, declared in rules) > MAX_RULES:
            raise self.error(self.root, f"it has more than the limit of {MAX_RULES:,} CSS rules")
        return sorted(
            rules, key=lambda rule: [sum(part[0] == sign for part in rule[0]) for sign in "#."] + [len(rule[0])]
        )

    def _apply_styles(self) -> None:
        having: defaultdict[str, set[Node]] = defaultdict(set)
        for node in self._nodes if self._sheets else ():
            classes = (f".{name}" for name in node.values.get("class", "").split())
            for name in ("", node.tag, f"#{node.values.get('id')}", *classes):
                having[name].add(node)
        for wanted, declared in self._rules():
            for node in set.intersection(*(having[name] for name in {*wanted} or {""})):
                node.values |= declared
        for node in self._nodes:
            node.values |= _declarations(node.values.get("style", ""))
            node.values |= {name[1:]: text for name, text in node.values.items() if name.startswith("!")}
            for name, text in node.values.items():
                if name.startswith("--"):
                    self.left_out.add("CSS variables")
                elif calls := _VARIABLES.match(text):  # it takes the innermost fallback, or else inherits
                    node.values[name] = text[calls.end() :].rsplit(")", calls[0].count("("))[0].strip()

    def target(self, reference: str) -> Node | None:
        """The element that `#id` names. No other file is ever opened."""
        if reference and not reference.startswith("#"):
            self.left_out.add("outside references")
        return self._named.get(reference[1:]) if reference.startswith("#") else None

    def linked(self, node: Node, name: str) -> Node | None:
        """The element that a property such as `clip-path` names."""
        link = svg_values.url(node.values.get(name, ""))
        return self.target(link[0]) if link else None

    def _cost(self, node: Node, depth: int) -> tuple[int, int, int]:
        """Refuse a cycle, or a file that its references make huge, before any work is done on it.

        Returns the elements and the characters that drawing `node` goes through, and how deep those nest.
        """
        if node not in self._costs and depth <= MAX_NESTING:
            self._costs[node] = None
            links = [self.linked(node, name) for name in ("clip-path", "mask", "marker", *MARKERS)]
            links += [self.target(node.values.get("href", ""))] if node.tag == "use" else []
            inner = [child for child in node.children if child.tag not in _NEVER_DRAWN]
            costs = [(0, 0, 0), *(self._cost(each, depth + 1) for each in (*inner, *links) if each is not None)]
            elements, characters, heights = zip(*costs, strict=True)
            own = sum(len(text) + 8 for name, text in node.values.items() if name != "href")
            self._costs[node] = 1 + sum(elements), own + sum(characters), 1 + max(heights)
        if (cost := self._costs.get(node, (0, 0, 1))) is None:
            raise self.error(node, f"<{node.tag[:40]}> refers to itself, through use, clip-path, mask or marker")
        if depth + cost[2] > MAX_NESTING:
            raise self.error(node, f"elements and references are nested more than {MAX_NESTING} deep")
        self._check(node, *cost[:2])
        return cost

    def repeat(self, marker: Node, times: int) -> None:
        """Count the copies of a marker, before they are drawn."""
        elements, characters, _ = self._cost(marker, 0)
        self._spent = self._spent[0] + elements * times, self._spent[1] + characters * times
        self._check(marker, *self._spent)

    def _check(self, node: Node, elements: int, characters: int) -> None:
        if elements > MAX_ELEMENTS or characters > MAX_CHARACTERS:
            limits = f"{MAX_ELEMENTS:,} elements or {MAX_CHARACTERS:,} characters of attributes"
            raise self.error(node, f"it draws more than the limit of {limits}, counting each use")
