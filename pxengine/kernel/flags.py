"""The kernel's bits and enumerations. The build hands these numbers to C, so this file imports nothing."""

# `Store.state`: what loops over many nodes need to know without visiting their records.
HIDDEN, HAS_SPACE, INTERACTIVE, PICKABLE = 1, 2, 4, 8
UNSEEN = 16  # a camera: moving it counts as no layout
DRAWS = 32  # it has, or may come to have, quads of its own
CONTAINER = 64  # whether it draws depends on its colour
UNDER_Y_UP, UNDER_Y_SORT = 128, 256  # what its parent's space says
# Marks, each of which means that the node is in a list of its tree. A node in no tree has them all.
RESIZED = 512  # in `Tree.resized`: something that decides its box has changed
MOVED, LAID_OUT = 1024, 2048  # in `Tree.moved`: its transform has changed; it only has to be counted
STALE_MOTION, STALE_BOX = 4096, 8192  # in `Tree.stale`: that record must be written again
ALL_MARKS = RESIZED | MOVED | LAID_OUT | STALE_MOTION | STALE_BOX
HAS_LABEL = 16384
UNDER_MIRROR = 32768  # its parent lays out from right to left

# `Record.flags`. The words "fit" and "grow" hold on an axis only while `size` is 0 there. Both mean a percentage.
FIT_X, FIT_Y, GROW_X, GROW_Y = 1, 2, 4, 8
SIZE_WORDS = FIT_X | FIT_Y | GROW_X | GROW_Y
DOCKED = 16  # tells `dock="top-left"` from no dock
FLEX_ITEM = 32  # its parent, a container, decides its box
CLIPS, KEEPS_ASPECT, NAMED, IS_BOX = 64, 128, 256, 512
THEMED = 1024  # only its own setters may overrule its theme
IS_IMAGE, OWN_BORDERS, FRAME_PIVOT = 2048, 4096, 8192
WEARS_PAINT = 16384  # it draws a theme's box, which decides neither its size nor where it is hit
UNPLACED = 32768  # a flex item that was edited since its container last gave it a box
FIT_SHIFT, BLEND_SHIFT = 16, 20  # three bits each: an index in `FITS` plus one, and one in `BLENDS`
NEW_PIECES = 1 << 23  # `Extras.pieces` has changed since it was drawn

# `Record.input`. The high byte is the cursor's place in `CURSORS`, plus one.
FOCUSABLE, DISABLED, UNDER_DISABLED, HOVERED, PRESSED, FOCUSED = 1, 2, 4, 8, 16, 32
KEYS_ONLY = 64  # a press doesn't give it the focus
OFF = DISABLED | UNDER_DISABLED

# Roles. Each tree lists the nodes that have each, so a phase of a frame visits only those that it concerns.
UPDATES = 0  # `px_tick` is called on each update
PREPARES, PREPARES_LAST = 1, 2  # `px_before_draw` is called before each draw
SETTLES = 3  # `px_settle` is called once, after the next layout
WATCHED = 4  # another node settles when this one's size changes
OPENS_VIEW, CLIPPING, CAMERA, WORLD, BILLBOARD = 5, 6, 7, 8, 9
TWEENED, PLAYS, STEPS, GLIDES, TRAILS = 10, 11, 12, 13, 14
RELOADS = 15  # `px_reload` is called on what is attached, before each update
GROUPED = 16  # it is drawn with its subtree as one picture; its options are attached
UNSTYLED = 24  # `px_style` is called once, before the next layout
BOUND = 25  # it has bindings, which `Hooks.bindings` holds
MINDS_LOCALE = 26  # it becomes `UNSTYLED` when its locale or its direction changes
ROLES = 32

# What a node's class makes of it.
PLAIN, RECT, IMAGE, TEXT = range(4)
ROW, COLUMN, GRID, STACK = range(4, 8)

# The methods that a node's class overrides. The kernel calls no other.
ON_PREPARE, ON_RELEASE, ON_REPARENTED, ON_ADOPT, ON_LOST, ON_ADOPTABLE, ON_THEME = (1 << bit for bit in range(7))

ALIGNS = ("start", "center", "end", "stretch", "baseline")
START, CENTER, END, STRETCH, BASELINE = range(5)
JUSTIFIES = ("start", "center", "end", "space-between", "space-around", "space-evenly")
BETWEEN, AROUND, EVENLY = range(3, 6)
DIRECTIONS = ("ltr", "rtl", "locale")
LTR, RTL, BY_LOCALE = range(1, 4)
BLENDS = ("alpha", "premultiplied", "additive", "multiply", "opaque")
BLEND_ADDITIVE, BLEND_MULTIPLY, BLEND_OPAQUE = range(2, 5)
FITS = ("stretch", "contain", "cover", "tile", "nine-slice")
FILL_MODES = ("horizontal", "vertical", "radial")
HORIZONTAL, VERTICAL, RADIAL = range(1, 4)
FILL_ORIGINS = ("left", "right", "top", "bottom", "center")
FROM_LEFT, FROM_RIGHT, FROM_TOP, FROM_BOTTOM, FROM_CENTER = range(1, 6)

# Places in `BoxStyle.values`. A choice is its index plus one, and 0 for None; a colour is its word, and -1 for None.
RADIUS = 0  # four corners, then whether they were given one by one
BORDER_WIDTH, BORDER_COLOR, GRADIENT, GRADIENT_ANGLE = range(5, 9)
SHADOW_COLOR, SHADOW_BLUR, SHADOW_SPREAD, SHADOW_OFFSET = range(9, 13)
FILL_MODE, FILL_AMOUNT, FILL_ORIGIN, FILL_CLOCKWISE = range(14, 18)
IMAGE_FIT, TEXEL_SIZE, ALPHA_CUTOFF, SLICES, UV_REPEAT, UV_SCROLL = 18, 19, 20, 21, 25, 27
STYLE_VALUES = 32

LIMIT = 1e15  # as `core.check.LIMIT`
FAR = 16384.0  # float32 still resolves 1/1000 px here. A node placed further out gets a space, and so float64.
PLANE_STRIDE = 65536.0  # each billboard has a strip this tall far above the canvas, so a point names its plane too
MAX_FONT_SIZE = 1e6
