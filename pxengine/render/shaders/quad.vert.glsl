// Every vertex finds its own quad: stream entry, then node row, then space. There are no attributes.
#define VARYING out
#include "tables.glsl"
#include "varyings.glsl"

uniform float u_time;
#ifdef DEFORM
uniform vec4 u_deform;  // amount, speed, phase, segments
vec2 deform(vec2 point, vec2 size, float amount, float time);
#endif

struct Node {
    mat2 linear;  // with origin, from the node's own pixels to the canvas
    vec2 origin, size;
    vec4 color;
    float opacity, unit, time;
    uint flags, style, frame, clip, view;
};

// The rectangle low..high, in units that `linear` and `origin` turn into the node's pixels.
struct Quad {
    mat2 linear;
    vec2 origin, low, high;
    vec2 to_point, point_offset;  // from those units to v_point
    vec4 color, color_to;
    float opacity, fade_angle;
    bool fades, hidden;
    bool snug;  // it is a box, and no shadow has made it larger
};

// What a text material does to one pass, in the label's pixels.
struct Paint { float weight, outline, softness, fill_alpha; };

// A glyph or a piece: one of the records of a node that has many.
struct Record { uint picture, options; float extra_weight; Paint paint; };

Quad blank_quad(Node node) {
    return Quad(mat2(1.0), vec2(0.0), vec2(0.0), vec2(0.0), vec2(1.0), vec2(0.0), node.color, node.color, node.opacity, 0.0, false, false, false);
}

// The colour at `point` of a gradient that spans a box from corner to corner, as in CSS.
vec4 gradient(vec4 from, vec4 to, float degrees, vec2 point, vec2 size) {
    vec2 along = vec2(cos(radians(degrees)), sin(radians(degrees)));
    return mix(from, to, dot(point - 0.5 * size, along) / max(dot(size, abs(along)), 1e-9) + 0.5);
}

#include "view.vert.glsl"
#ifdef BOXES
#include "box.vert.glsl"
#endif
#ifdef VECTORS
#include "vector.vert.glsl"
#endif
#ifdef GLYPHS
#include "glyph.vert.glsl"
#endif

Node read_node(uint row, bool is_box) {
    vec4 place = F(motion_at(row, 0)), box = F(box_at(row, 0));
    uvec4 look = motion_at(row, 1), links = box_at(row, 1), inherited = space_at(links.x, 2);
    float angle = radians(F(look.x) - 360.0 * round(F(look.x) / 360.0)), c = cos(angle), s = sin(angle);
    if (F(look.x) == 0.0) { c = 1.0; s = 0.0; }  // some drivers' cos(0) is not quite 1

    Node node;
    node.flags = links.w;
    bool own_space = has(node.flags, OWN_SPACE);  // then the space already holds the node's own transform
    node.linear = own_space ? mat2(1.0) : mat2(c * place.z, s * place.z, -s * place.w, c * place.w);
    node.origin = own_space ? vec2(0.0) : place.xy + node.linear * box.xy;
    node.opacity = F(inherited.x) * (own_space ? 1.0 : F(look.z));
    node.size = box.zw;
    node.color = premultiplied(has(node.flags, OPAQUE) ? look.y | 0xFF000000u : look.y);
    node.frame = look.w;
    node.style = links.y;
    node.unit = F(links.z);
    node.clip = own_space && is_box ? inherited.z : inherited.y;
    node.view = inherited.w;
    node.time = 0.0;
#if defined(EFFECTS) || defined(DEFORM) || defined(USER_EFFECT)
    vec2 clock = F(space_at(links.x, 3).xy);
    node.time = clock.x * u_time + clock.y;
#endif
    enter_view(node, links.x, node.view);
    return node;
}

#if defined(GLYPHS) || defined(PIECES)
#include "record.vert.glsl"
#endif
#ifdef FADES
#include "fade.vert.glsl"
#endif

// A quad's axes in device pixels, as they are at `point` of the canvas.
mat2 on_screen(Node node, mat2 linear, vec2 point) {
    vec4 at = project(node, point, 1.0), x = project(node, linear[0], 0.0), y = project(node, linear[1], 0.0);
    vec2 ray = at.xy / at.w, scale = u_viewport / at.w;
    return at.w > 0.0 ? mat2((x.xy - ray * x.w) * scale, (y.xy - ray * y.w) * scale) : mat2(1e6);
}

// How far to move a corner outwards, in the quad's units, to take in every pixel that its edges touch.
vec2 margin(mat2 screen) {
    vec2 lengths = vec2(length(screen[0]), length(screen[1]));
    return min(0.5625 * lengths.yx / max(abs(determinant(screen)), 1e-30), 16.0 / max(lengths, 1e-15));
}

// Whether an upright rectangle, from `corner` of the canvas along `sides`, has its edges on pixel boundaries.
bool fills_its_pixels(Node node, vec2 corner, mat2 sides) {
    vec4 x = project(node, sides[0], 0.0), y = project(node, sides[1], 0.0);
    if (vec4(x.yw, y.xw) != vec4(0.0)) return false;
    vec4 at = project(node, corner, 1.0), edges = (vec4(at.xy, at.xy + vec2(x.x, y.y)) / at.w + 1.0) * u_viewport.xyxy;
    return all(lessThan(abs(edges - round(edges)), vec4(1.0 / 1024.0)));
}

#ifdef CLIPS
// Passes on the clip, and says whether the whole quad lies outside it.
bool set_clip(uint clip, vec2 point, vec2 centre, mat2 half_axes) {
    mat2 linear = axes(clip_at(clip, 0));
    vec2 origin = F(clip_at(clip, 1).xy);
    vec4 box = F(clip_at(clip, 2));
    v_clip = clip;
    v_clip_box = box;
#ifdef CHAINS
    v_clip_point = point;
#else
    v_clip_point = linear * point + origin;
#endif
    vec2 middle = linear * centre + origin, reach = abs(linear * half_axes[0]) + abs(linear * half_axes[1]);
    reach += 4.0 * (abs(linear[0]) + abs(linear[1]));  // room for anti-aliasing
#ifdef DEFORM
    return false;  // a bent quad may reach anywhere
#endif
#ifdef SHORTCUTS
    vec2 room = min(middle - box.xy, box.zw - middle) - reach;
    if (min(room.x, room.y) > 0.0 && clip_at(clip, 1).zw == uvec2(0u)) v_clip = 0u;  // inside a lone, square clip
#endif
    return clip != 0u && (any(lessThan(middle + reach, box.xy)) || any(greaterThan(middle - reach, box.zw)));
}
#endif

void main() {
    uvec2 entry = texelFetch(u_stream, texel(gl_VertexID >> 2), 0).xy;
    bool is_box = entry.y >> KIND_SHIFT == ONE_BOX;
    Node node = read_node(entry.x, is_box);
    Quad quad = blank_quad(node);
    v_kind = 0u;
#ifdef VECTORS
    v_drawing = 0u;
#endif
#ifdef BOXES
    if (is_box) {
        v_kind = (has(node.flags, FLIP_X) ? MIRROR_X : 0u) | (has(node.flags, FLIP_Y) ? MIRROR_Y : 0u);
        make_box(quad, node, node.size, node.frame, node.style);
    }
#endif
#if defined(GLYPHS) || defined(PIECES)
    if (!is_box) make_record(quad, node, entry.y);
#endif
#ifdef FADES
    if (has(v_kind, IS_GLYPH)) find_covers(quad, node, entry);
#endif

    vec2 side = vec2(gl_VertexID & 1, gl_VertexID >> 1 & 1);
    vec2 corner = vec2(side.x == 0.0 ? quad.low.x : quad.high.x, side.y == 0.0 ? quad.low.y : quad.high.y);
    mat2 linear = node.linear * quad.linear;
    vec2 origin = node.linear * quad.origin + node.origin;
#ifdef DEFORM
    if (is_box) {  // one cell of a grid; only the grid's outer vertices move outwards
        uint segments = uint(u_deform.w), cell = entry.y & 0x3FFFFFFu;
        side = (side + vec2(cell % segments, cell / segments)) / u_deform.w;
        corner = mix(quad.low, quad.high, side);
    }
    vec2 outwards = 2.0 * (step(0.9999, side) - step(side, vec2(0.0)));
#else
    vec2 outwards = 2.0 * side - 1.0;
#endif
#if defined(BOXES) && !defined(DEFORM) && !defined(USER_EFFECT)
    if (quad.snug && fills_its_pixels(node, origin, mat2(linear[0] * quad.high.x, linear[1] * quad.high.y))) v_kind |= IS_HARD;
#endif
#if defined(BOXES) || defined(FIELDS)
    mat2 screen = on_screen(node, linear, linear * corner + origin);
    if (!has(v_kind, IS_HARD)) corner += outwards * margin(screen);
#endif
#ifdef FIELDS
    if ((v_kind & (IS_GLYPH | IS_HARD)) == IS_GLYPH) v_detail.zw = tap_cell(screen, quad.to_point.x);
#ifdef GLYPH_SHORTCUT
    if (has(v_kind, IS_GLYPH)) try_one_tap(quad, screen, project(node, linear[0], 0.0).w == 0.0 && project(node, linear[1], 0.0).w == 0.0);
#endif
#endif
    // The node's transform comes last, so that tiles which share a corner get the very same vertex.
    vec2 local = quad.linear * corner + quad.origin;
#ifdef DEFORM
    vec2 point = node.linear * deform(local, node.size, u_deform.x, node.time * u_deform.y + u_deform.z) + node.origin;
#else
    vec2 point = node.linear * local + node.origin;
#endif
#ifdef USER_EFFECT
    v_place = vec4(local, point);
    v_node = vec4(node.size, node.time, quad.opacity);
#endif
    v_kind |= (has(node.flags, ADDITIVE) ? IS_ADDITIVE : 0u) | (has(node.flags, OPAQUE) ? IS_OPAQUE : 0u);

    v_point = corner * quad.to_point + quad.point_offset;
    v_color = quad.color;
#if defined(DECOR) || defined(EFFECTS)
    if (quad.fades) v_color = gradient(quad.color, quad.color_to, quad.fade_angle, local, node.size);
#endif
    v_color *= quad.opacity;
    bool hidden = quad.hidden || quad.opacity <= 0.0 || !(abs(determinant(linear)) > 0.0);
#ifdef CLIPS
    vec2 half_size = 0.5 * (quad.high - quad.low);
    mat2 half_axes = mat2(linear[0] * half_size.x, linear[1] * half_size.y);
    hidden = set_clip(node.clip, point, linear * (quad.low + half_size) + origin, half_axes) || hidden;
#endif
    gl_Position = hidden ? vec4(2.0, 2.0, 2.0, 1.0) : project(node, point, 1.0);
#ifdef IMAGES
    if (has(v_kind, IS_NEAREST)) {
        // A corner on a pixel's centre would leave the rasteriser and the sampler to settle a tie, each its own way.
        vec2 tie = step(abs(fract((gl_Position.xy / gl_Position.w + 1.0) * u_viewport) - 0.5), vec2(1.0 / 256.0));
        gl_Position.xy += tie * vec2(-1.0, 1.0) / (32.0 * u_viewport) * gl_Position.w;
    }
#endif
}
