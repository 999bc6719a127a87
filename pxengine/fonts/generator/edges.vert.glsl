// Three quads a segment: the band within reach of it; the strip to its left, whose rays it may cross; and a narrow
// band of probes, which goes to the lower half of the target.

uniform int first_segment;

flat out vec4 ends;    // start, end
flat out vec4 detail;  // control, reach, job
flat out vec4 box;     // the tile in the target

void main() {
    int quad = gl_VertexID >> 2, part = quad % 3, at = first_segment + quad / 3 * 2;
    vec4 head = fetch(at), tail = fetch(at + 1);
    vec2 a = head.xy, b = head.zw, c = tail.xy;
    box = fetch(int(tail.z) * 2) + vec4(0.0, part == 2 ? sheet.y : 0.0, 0.0, 0.0);
    float reach = part == 2 ? PROBE_REACH : fetch(int(tail.z) * 2 + 1).x;
    ends = vec4(a, c);
    detail = vec4(b, reach, part == 0 ? tail.w : part == 1 ? STRIP : PROBES);

    vec2 corner = vec2(gl_VertexID & 1, (gl_VertexID >> 1) & 1);
    vec2 along = normalize(c - a), across = vec2(-along.y, along.x);
    float bulge = 0.5 * dot(b - a, across), margin = reach + (part == 2 ? 0.4 : 0.1);
    vec2 band = a + along * mix(-margin, distance(a, c) + margin, corner.x)
                  + across * mix(min(bulge, 0.0) - margin, max(bulge, 0.0) + margin, corner.y);
    // Whole texels, so that the rasteriser's rounding decides nothing.
    vec2 strip = mix(vec2(0.0, floor(min(min(a.y, b.y), c.y) + 0.49)), floor(max(max(a, b), c) + 0.51), corner);
    vec2 point = part == 0 ? band : part == 1 ? strip : band - 0.25;
    gl_Position = vec4((box.xy + point) / sheet * vec2(2.0, 1.0) - 1.0, 0.0, 1.0);
}
