// Distances are in texels, positive inside.

uniform usampler2D tables;  // tiles, then segments: two texels each
uniform vec2 sheet;         // its size in texels

// Blending keeps each channel's least value, so a candidate distance is packed to sort as a positive float:
// 16 bits of true distance, 13 of pseudo-distance (inverted, so that at a corner the squarer edge wins), and its sign.
const uint KEY_BASE = 0x20000000u;
const float NOTHING = 1e30;

// Error correction also knows the distance halfway to each neighbour, up to this far from the outline.
const float PROBE_REACH = 1.0;

// A quad's job is one of these, or the channel bits of its segment.
const float STRIP = 0.0, PROBES = 8.0;

vec4 fetch(int i) {
    return uintBitsToFloat(texelFetch(tables, ivec2(i & 2047, i >> 11), 0));
}

float median(vec3 v) {
    return max(min(v.r, v.g), min(max(v.r, v.g), v.b));
}

float cross2(vec2 a, vec2 b) {
    return a.x * b.y - a.y * b.x;
}
