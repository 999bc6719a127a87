// One segment's say on one texel. Red, green and blue keep the nearest key; alpha sums the winding number.
// For probes, they keep the keys of the points half a texel right, half a texel down, and both.

flat in vec4 ends;
flat in vec4 detail;
flat in vec4 box;

out vec4 result;

float key(vec2 p, float reach) {
    vec2 a = ends.xy - p, c = ends.zw - p;
    vec2 chord = ends.zw - ends.xy, lead = 2.0 * (detail.xy - ends.xy), bend = chord - lead;
    float t = clamp(-dot(a, chord) / dot(chord, chord), 0.0, 1.0);
    for (int i = 0; i < 3; i++) {  // Newton's method, held back where the distance hardly varies
        vec2 point = a + t * (lead + t * bend), velocity = lead + 2.0 * t * bend;
        float speed = dot(velocity, velocity);
        t = clamp(t - dot(point, velocity) / max(speed + 2.0 * dot(point, bend), 0.25 * speed), 0.0, 1.0);
    }
    vec2 point = t >= 1.0 ? c : a + t * (lead + t * bend);
    float far = length(point) / reach, pseudo = cross2(normalize(lead + 2.0 * t * bend), point) / reach;
    uint bits = uint(min(far, 1.0) * 65535.0) << 14 | uint((1.0 - min(abs(pseudo), 1.0)) * 8191.0 + 0.5) << 1;
    return far < 1.0 ? uintBitsToFloat(KEY_BASE + bits + uint(pseudo > 0.0)) : NOTHING;
}

// Signed crossings of the ray from (0, 0) towards +x. The ends' sides settle their number, so joints lose none.
float crossings(vec2 a, vec2 b, vec2 c) {
    vec2 bend = a - 2.0 * b + c, lead = a - b;
    float square = lead.y * lead.y - bend.y * a.y;
    float q = lead.y + (lead.y < 0.0 ? -1.0 : 1.0) * max(sqrt(max(square, 0.0)), 1e-12);
    vec2 t = clamp(vec2(a.y / q, abs(bend.y) > 1e-12 ? q / bend.y : 1.0), 0.0, 1.0);
    t = lead.y < 0.0 ? t.yx : t;  // falling, rising
    vec2 ahead = step(0.0, a.x + t * (t * bend.x - 2.0 * lead.x));
    bool from = a.y > 0.0, to = c.y > 0.0;
    if (from != to) return from ? ahead.x : -ahead.y;
    return (b.y > 0.0) != from && square > 0.0 ? ahead.x - ahead.y : 0.0;
}

void main() {
    vec2 p = floor(gl_FragCoord.xy) + 0.5 - box.xy;
    if (any(lessThan(p, vec2(0.0))) || any(greaterThan(p, box.zw))) discard;
    bool probes = detail.w == PROBES;
    vec3 keys = vec3(NOTHING);
    for (int i = probes ? 3 : detail.w == STRIP ? 0 : 1; i > 0; i--) {
        float found = key(probes ? p + 0.5 * vec2(i & 1, i >> 1) : p, detail.z);
        int channels = probes ? 1 << (i - 1) : int(detail.w);
        keys = mix(keys, vec3(found), notEqual(channels & ivec3(1, 2, 4), ivec3(0)));
    }
    result = vec4(keys, detail.w == STRIP ? crossings(ends.xy - p, detail.xy - p, ends.zw - p) : 0.0);
}
