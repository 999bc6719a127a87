// What passes from the vertex to the fragment shader. Boxes and glyphs give the same slots different meanings.
// Each one slows the vertex stage, so a program declares only those of its features.
VARYING vec2 v_point;         // box: pixels from its top left; field: texels from its tile's centre; raster: texels
#if !defined(DECOR) && !defined(EFFECTS)
flat                          // there are no gradients
#endif
VARYING vec4 v_color;         // premultiplied
#if defined(DECOR) || defined(IMAGES) || defined(USER_EFFECT) || defined(FIELDS)
flat VARYING vec4 v_shape;    // box: width, height, border, opacity; glyph: its tile's centre in UVs, and half size
#endif
flat VARYING uint v_kind;     // bits, as below
#ifdef DECOR
flat VARYING uvec2 v_paints;  // box: its border and shadow colours
#endif
#if defined(FIELDS) || defined(DECOR)
flat VARYING vec4 v_detail;   // box: corner radii; glyph: texels of range, those outside the outline, 1 / taps
#endif
#if (defined(EFFECTS) && defined(FIELDS)) || defined(SHADOWS)
flat VARYING vec4 v_soft;     // box: shadow offset, blur, spread; glyph: weight, outline, softness in texels, fill alpha
#endif
#ifdef FILLS
flat VARYING vec2 v_fill;
#endif
#if defined(IMAGES) || defined(FADES)
// Glyph: for each that covers it, the offset and scale from v_point to its ems, and its id; negative for only its fill.
flat VARYING vec4 v_covers[4];
#define v_atlas v_covers[0]
#define v_trim v_covers[1]
#define v_frame v_covers[2]    // untrimmed size, layer, alpha cut-off
#define v_mapping v_covers[3]  // from box pixels to frame texels: scale and offset; nine-slice: borders in texels
#endif
#if (defined(IMAGES) && defined(DECOR)) || defined(FADES)
flat VARYING vec2 v_fade;     // glyph: the label's opacity, and its outline's alpha
#define v_slice_scale v_fade.x
#endif
#ifdef VECTORS
flat VARYING uint v_drawing;  // a vector's, or that of a box's gradient; else 0
#endif
#ifdef CLIPS
VARYING vec2 v_clip_point;    // in the first clip's own pixels; with CHAINS, on the canvas
flat VARYING vec4 v_clip_box;
flat VARYING uint v_clip;
#endif
#ifdef USER_EFFECT
VARYING vec4 v_place;         // in the node's pixels, and on the canvas
flat VARYING vec4 v_node;     // its size, time and opacity
#endif

// Kind bits. A glyph keeps its mode in bits 1-3, its pass in 4-5 and its page from 17 on; a box its fill mode and its fit.
const uint IS_GLYPH = 1u, HAS_IMAGE = 64u, IS_HARD = 128u, IS_ROTATED = 256u, IS_NEAREST = 512u, WRAPS = 1024u;
const uint MIRROR_X = 2048u, MIRROR_Y = 4096u, IS_ADDITIVE = 8192u, IS_OPAQUE = 16384u, IS_PYRAMID = 32768u;
const uint IS_VECTOR = 65536u;
const uint ONE_TAP = IS_ROTATED;  // for a glyph; `try_one_tap` says what v_point and v_detail then hold
#if defined(SHORTCUTS) && defined(FIELDS) && !defined(DEFORM) && !defined(USER_EFFECT)
#define GLYPH_SHORTCUT
#endif
