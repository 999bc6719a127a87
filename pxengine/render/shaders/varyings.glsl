// What passes from the vertex to the fragment shader. Boxes and glyphs give the same slots different meanings.
// Each one slows the vertex stage, so a program declares only those of its features.
VARYING vec2 v_point;         // box: pixels from its top left; glyph: texels from the centre of its tile
VARYING vec4 v_color;         // premultiplied
flat VARYING vec4 v_shape;    // box: width, height, border, opacity; glyph: its tile's centre in UVs, and half size
flat VARYING uint v_kind;     // bits, as below
#ifdef DECOR
flat VARYING uvec2 v_paints;  // box: its border and shadow colours
#endif
#if defined(GLYPHS) || defined(DECOR)
flat VARYING vec4 v_detail;   // box: corner radii; glyph: texels of range, those outside the outline, 1 / taps
#endif
#if defined(EFFECTS) || defined(SHADOWS)
flat VARYING vec4 v_soft;     // box: shadow offset, blur, spread; glyph: weight, outline, softness in texels, fill alpha
#endif
#ifdef FILLS
flat VARYING vec2 v_fill;
#endif
#ifdef IMAGES
flat VARYING vec4 v_atlas, v_trim;
flat VARYING vec4 v_frame;    // untrimmed size, layer, alpha cut-off
flat VARYING vec4 v_mapping;  // from box pixels to frame texels: scale and offset; nine-slice: borders in texels
flat VARYING float v_slice_scale;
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

// Kind bits. A glyph keeps its mode in bits 1-2, its pass in 3-4 and its page from 16 on; a box its fill mode and its fit.
const uint IS_GLYPH = 1u, HAS_IMAGE = 64u, IS_HARD = 128u, IS_ROTATED = 256u, IS_NEAREST = 512u, WRAPS = 1024u;
const uint MIRROR_X = 2048u, MIRROR_Y = 4096u, IS_ADDITIVE = 8192u, IS_OPAQUE = 16384u;
