"""What a node is.

A node is a *row*: its place in the `Store`'s columns, which hold what animation and the draw order run through many
thousands at a time. All else is in its `Record`, and in the parts that only some nodes have. Users hold a `Handle`.
Work is kept by `Tree`. Fields that are a `Pair` are indexed by axis.

The collector isn't shown these objects, so a large scene doesn't slow it; `tree.free` breaks their cycles.
"""

from __future__ import annotations

from math import inf
from typing import Any, Final

import cython

from pxengine.kernel.c_types import (
    Affine,
    Doubles,
    Int32,
    Ints,
    Pair,
    Point,
    Public,
    Rect,
    Shorts,
    UInt16,
    UInt32,
    Values,
    Words,
)
from pxengine.kernel.lists import Allocator, IntList

DROPPED: Final[list[Any]] = []  # the records of roots whose handles have been collected


@cython.final
@cython.no_gc
@cython.cclass
class Store:
    """Every node of the process, by row. Nodes exist before any canvas and outlive it, so there is one store."""

    x: Doubles
    y: Doubles
    rotation: Doubles
    scale_x: Doubles
    scale_y: Doubles
    opacity: Doubles
    color: Words
    frame: Words  # the id of its image, or 0
    z_index: Ints
    anchor_x: Doubles  # from layout: where the pivot lies in the parent when `x` and `y` are 0
    anchor_y: Doubles
    state: Shorts
    next: Ints  # its next sibling, or 0
    previous: Ints  # the one before it; for a first child, the last
    tree: Ints  # its tree's place in `trees`, or 0
    slot: Ints  # its place in that tree's tables
    serial: Words  # tells it from others that had the row; 0 for a free row
    records: list[Any]

    rows: Allocator
    capacity: int = 0
    count: int = 0
    peak: int = 0  # since memory was last given back
    made: int = 0  # nodes, ever
    freed: int = 0
    listings: int = 0
    trees: list[Any]
    tree_ids: Allocator
    names: dict[int, str]
    named: dict[str, set[int]]
    payloads: list[dict[int, Any]]  # by role and row: what `attach` was given


@cython.final
@cython.no_gc
@cython.cclass
class Record:
    """The rest of a node. `row` is 0 once it has been freed."""

    row: Int32 = 0
    rank: Int32 = 0  # rises from sibling to sibling, unless the parent's space is `unranked`
    flags: UInt32 = 0
    roles: UInt32 = 0  # a bit for each
    box_flags: UInt16 = 0  # as in `layouts.Box`
    input: UInt16 = 0
    size: Pair  # as asked for
    pivot: Pair
    content: Pair  # the size that its text, image or children would have it take
    local_size: Pair  # from layout
    parent: Record | None = None
    anchors: Anchors
    extras: Extras
    space: Space | None = None
    style: BoxStyle | None = None
    label: Label | None = None
    image: Any = None
    handle: Any = None  # a weak reference; None for a node made in bulk, until it is asked for

    def __call__(self, _reference: Any) -> None:
        """The callback of `handle`. A child goes with its root."""
        if self.parent is None:
            DROPPED.append(self)


@cython.final
@cython.no_gc
@cython.cclass
class Anchors:
    """The part of its parent that a node stretches with, as fractions. It never changes, so nodes share it."""

    low: Pair
    high: Pair

    def __init__(self, low_x: float, low_y: float, high_x: float, high_y: float) -> None:
        self.low = [low_x, low_y]
        self.high = [high_x, high_y]


@cython.final
@cython.no_gc
@cython.cclass
class Extras:
    """What few nodes set. Those that don't share one, as do nodes made in bulk; `store.own_extras` takes a copy."""

    shared: bool = False
    margin_low: Pair
    margin_high: Pair
    min_size: Pair
    max_size: Pair
    align_self: Pair  # -1 leaves it to the container
    percent: Pair  # of its parent, on an axis where its flags say so
    aspect_ratio: float = 0.0
    grow: float = 0.0
    time_scale: float
    time_offset: float = 0.0
    borders: Rect  # its own nine-slice borders
    effect: Any = None
    deformer: Any = None
    callback: Any = None  # draws instead of the node; it must not keep the handle alive
    pieces: Any = None  # the records of an aggregate, an emitter or a part of a tile layer
    piece_features: int = 0
    holds_point: Any = None  # says whether a point of its own pixels is on a path or a line
    few_change: bool = False  # from one frame to the next
    seen_size: Point  # as its watchers know it
    bulk_class: Any = None  # what its handle will be

    def __init__(self) -> None:
        self.margin_low = [0.0, 0.0]
        self.margin_high = [0.0, 0.0]
        self.min_size = [0.0, 0.0]
        self.max_size = [inf, inf]
        self.align_self = [-1.0, -1.0]
        self.percent = [0.0, 0.0]
        self.time_scale, self.borders, self.seen_size = 1.0, (0.0, 0.0, 0.0, 0.0), (0.0, 0.0)


@cython.final
@cython.no_gc
@cython.cclass
class BoxStyle:
    """The look of a box beyond its colour; `flags.py` names the `values`. One that is `shared` never changes."""

    shared: bool = False
    values: Values
    gradient: Any = None  # a `PxGradient`, which is painted in place of the colour


@cython.final
@cython.no_gc
@cython.cclass
class Space:
    """A node's children, and what it hands down to them, composed with all that it inherits in float64.

    Only a node with children, a clip, a clock or a view has one. The vertex shader composes any other with its
    parent's, so moving a panel of 100,000 leaves changes one space and nothing else.
    """

    node: Record
    first_child: int = 0
    child_count: int = 0
    unranked: bool = False
    first_inner: Space | None = None  # the spaces of its children, linked in no order
    next_inner: Space | None = None
    previous_inner: Space | None = None
    flex: Flex | None = None
    own_view: View | None = None
    own_clip: Clip | None = None
    y_choice: int = 0  # 1 for up, -1 for down, 0 to do as the parent does
    y_sort: bool = False
    direction: int = 0  # an index in `DIRECTIONS` plus one; 0 to do as the parent does
    sort_key: float = 0.0  # among siblings with the same z_index: a billboard's depth

    slot: int = 0
    depth: int = 0
    queued: int = 0  # a bit for each of its tree's queues that it is in
    stale: bool = False  # it is in `Tree.stale_spaces`
    regrown: bool = False  # its size has changed since its anchored children were sized
    has_anchored: bool = False  # some child may follow its size
    has_keys: bool = False  # some child may have a z_index or a sort key

    world: Affine  # from the node's pixels to its view's world
    opacity: float = 0.0
    rate: float = 0.0  # its time is rate * canvas time + offset
    offset: float = 0.0
    y_up: bool = False
    clip: Clip | None = None  # the nearest, its own included; and likewise:
    view: View | None = None
    effect: Any = None

    reorder: bool = False  # the draw order has changed under it
    listing: int = 0  # a number for the last time that its children were put in order
    old_listing: int = 0
    listed_in: int = 0  # its parent's `listing` when it was last among them; -1 for a root
    start: int = 0  # its place in the draw order, from its parent's
    length: int = 0
    old_place: int = 0  # while the order is made: where it was, or -1
    new_place: int = 0


@cython.final
@cython.no_gc
@cython.cclass
class Flex:
    """What makes a node a container."""

    kind: int = 0
    wraps: bool = False
    columns: int
    justify: int = 0
    align: Pair
    gap: Pair
    padding_low: Pair
    padding_high: Pair
    scrolls: Pair  # not 0: children keep their size on that axis, however little room there is
    floor: Pair  # from layout: the least that its content can be squeezed to
    definite: Pair  # not 0: its size owes nothing to its content
    tells_baseline: bool = False  # a container around it has asked for:
    baseline: float = 0.0  # that of its first text, from its top; infinite if it has none

    def __init__(self, kind: int) -> None:
        self.kind, self.columns = kind, 1
        self.align = [0.0, 0.0]
        self.gap = [0.0, 0.0]
        self.padding_low = [0.0, 0.0]
        self.padding_high = [0.0, 0.0]
        self.scrolls = [0.0, 0.0]
        self.floor = [inf, inf]
        self.definite = [0.0, 0.0]


@cython.final
@cython.no_gc
@cython.cclass
class Label:
    """What makes a node text."""

    text: Any
    own_style: Any  # a `TextStyle`, as it was set
    style: Public[Any]  # the same, for:
    locale: Any = None
    mirrored: bool = False
    translated: bool = False  # `text` is, or holds, a message in that locale
    typesetter: Any = None  # the style's, once it has been looked up
    font_size: float
    paint: Public[Any] = None  # its material
    material: int = 0  # the slot of that, or 0
    owns_paint: Public[bool] = False  # no user has given it to anything else
    borrows_paint: Public[bool] = False  # yet labels made with equal effects share it, unseen
    reveal_speed: Public[float] = 0.0
    block: Public[Any] = None  # the last `PxTextBlock` that was asked for, and what it was made from
    room: Pair  # the box that it would be set in, left to itself; infinite where it measures itself
    given_width: float  # what its container gave it instead, or -1

    queued: bool = False  # it is in `Tree.retext`
    edited: bool = False  # its text, style or box has changed, and not just its font size
    stale: bool = False  # it is in `Tree.stale_labels`
    edits: int = 0  # tells whether it changed while it was away being shaped

    ems: Pair  # its measured size
    baseline: float = 0.0  # of its first line, in ems from the top of the text
    set_at: float = 0.0  # the font size that it was measured for
    em: float = 0.0  # the one that it is drawn at, which is less if it shrank to fit
    own_width: float  # how wide it would be in its `room`, or -1 if that isn't known
    told_width: float = 0.0  # the same, as its container last heard
    elastic: bool = False  # a new font size needs no new records
    unbroken: bool = False  # it is plain, and no line of it is wrapped
    records: Any = None  # shaped glyphs or pieces; None for plain text, which is set straight into the table
    piece_features: int = 0  # 0 unless they are pieces


@cython.final
@cython.no_gc
@cython.cclass
class Clip:
    """A box in a clipping node's own pixels, and the way there from the canvas."""

    space: Space
    outer: Clip | None = None
    next: Clip | None = None  # a further one that couldn't be merged into this
    forward: Affine
    inverse: Affine
    box: Rect
    radii: Rect
    rounded: bool = False


@cython.final
@cython.no_gc
@cython.cclass
class View:
    """A subtree with a world of its own, seen through a transform. Changing that transform lays out nothing."""

    node: Record
    transform: Public[Affine]  # from the world to the node's own pixels
    has_camera: Public[bool] = False  # it is a viewport: a `PxWorld`
    eye: Public[Point]  # where its camera is
    snaps: Public[bool] = False  # it and the layers in it keep to whole pixels
    parallax: Public[Point]
    parallax_origin: Public[Point]
    pinned: Public[bool] = False  # the camera doesn't move it
    period: Public[Point]  # the distance between its copies; 0 on an axis that doesn't repeat
    is_billboard: Public[bool] = False
    plane: Any = None  # a billboard's x axis, y axis and origin in clip coordinates: 48 bytes

    slot: int = 0
    spare_slot: int = 0  # for its plane or its grid of copies
    outer: Public[View | None] = None
    viewport: Public[View | None] = None  # the nearest with a camera, itself included
    billboard: Public[View | None] = None  # likewise
    to_outer: Public[Affine]  # from its world to the outer view's
    frame: Public[Affine]  # from the node's box, before `transform`, to the canvas
    to_canvas: Public[Affine]  # from its world
    first_copy: Public[Point]
    copies: Public[Point]  # columns and rows

    @property
    def row(self) -> int:
        return self.node.row


@cython.final
@cython.no_gc
@cython.cclass
class SpaceQueue:
    """Spaces waiting their turn by depth, as a binary heap."""

    heap: list[Any]
    bit: int = 0  # in `Space.queued`
    sign: int = 0  # 1 for the shallowest first, -1 for the deepest


@cython.final
@cython.no_gc
@cython.cclass
class Tree:
    """The nodes of one canvas, or under a root that was measured off any canvas, and the work that they wait for."""

    id: Public[int] = 0
    roots: list[Any]
    size: Public[int] = 0
    peak: int = 0
    members: dict[int, dict[int, None]]  # by role: rows
    in_order: dict[int, Any]  # by role: the same in tree order, until they change
    locale: Public[Any] = None  # its canvas's `Locale`
    reads_rtl: bool = False  # that does

    busy: Public[bool] = False  # it has something to lay out
    broken: bool = False  # a pass was cut short, or work has piled up: start over
    resized: IntList
    retext: IntList
    retext_last: IntList  # labels that no container waits for
    moved: IntList
    regrown: IntList  # watched nodes
    to_measure: SpaceQueue
    to_place: SpaceQueue
    to_compose: SpaceQueue
    to_clip: SpaceQueue
    views_moved: bool = False
    unsettled: Public[bool] = False  # some node has the role `SETTLES`
    settling: Public[bool] = False
    laid_out: Public[int] = 0  # nodes, since its canvas last asked
    laid_out_rows: Public[Any] = None  # give it a set, and their rows are added to that
    version: Public[int] = 0  # moves with each layout that had anything to do
    hit_version: Public[int] = 0  # moves when a hit test of the interactive nodes may come out differently
    edits: Public[int] = 0  # moves when nodes come, go or change parents

    reorder: bool = False

    listed: IntList  # the visible nodes, first drawn first
    order: IntList  # the same, with those of a repeated view once for each copy
    order_version: Public[int] = 0
    targets: IntList | None = None  # the interactive ones among them

    tables: Any = None  # its canvas's `DrawTables`
    drawn: bool = False  # they hold it, so what changes in them is listed:
    stale: IntList
    stale_labels: IntList
    stale_spaces: list[Any]
    stale_views: bool = False
    vacated: IntList  # slots
    slots: Allocator
    space_slots: Allocator
    view_slots: Allocator


@cython.final
@cython.cclass
class NodeClass:
    """What the kernel needs to know of a subclass of `PxNode2D`."""

    kind: int
    pictured: bool
    texted: bool  # like `pictured`, it may be so whatever its kind
    hooks: int
    keywords: Public[dict[str, int]]  # its settable properties, each with its turn among a constructor's keywords
    idle_update: Any  # the `on_update` that does nothing
    after_text: Any  # the `__init__` of the base that comes after text's; None if that is `PxNode2D`
    after_container: Any  # likewise

    def __init__(self, kinds: Any, hooks: int, keywords: dict[str, int], idle_update: Any, inits: Any) -> None:
        self.kind, self.pictured, self.texted = kinds
        self.hooks, self.keywords, self.idle_update = hooks, keywords, idle_update
        self.after_text, self.after_container = inits


@cython.cclass
class Handle:
    """A node as a Python object. Parents and children hold each other, so a tree lives while any of it is in use."""

    __slots__ = (
        "__weakref__", "data", "px_children", "px_hooks", "px_kind", "px_outfit",
        "px_own_theme", "px_painted", "px_parent", "px_record", "px_theme",
    )  # fmt: skip
    __weakref__: Any
    px_record: Record
    px_kind: NodeClass
    px_parent: Public[Any]
    px_children: dict[int, Any] | None  # those that have handles, by row
    px_own_theme: Public[Any]
    px_theme: Public[Any]  # its own, else its nearest ancestor's
    px_painted: Public[Any]  # the style whose box it draws
    px_outfit: Public[Any]  # a label's or a widget's `Outfit`
    px_hooks: Public[Any]  # handlers and the like, which may refer back to the node
    data: Public[Any]
