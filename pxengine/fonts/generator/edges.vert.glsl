// Two quads a segment: the band within reach of it, and the strip to its left, whose rays it may cross.
// With PROBE, only a narrow band.

uniform int first_segment;

flat out vec4 ends;     // start, end
flat out vec4 detail;   // control, reach, channel bits (none for the strip)
flat out vec4 box;      // the tile on the sheet

void main() {
#ifdef PROBE
    int at = first_segment + (gl_VertexID >> 2) * 2;
#else
    int at = first_segment + (gl_VertexID >> 3) * 2;
#endif
    vec4 head = fetch(at);
    uvec4 tail = texelFetch(tables, ivec2((at + 1) & 2047, at >> 11), 0);
    vec2 a = head.xy, b = head.zw, c = uintBitsToFloat(tail.xy);
    box = fetch(int(tail.z) * 2);
#ifdef PROBE
    float reach = PROBE_REACH + 0.3;
    vec2 shift = vec2(-0.25);
    bool strip = false;
#else
    float reach = fetch(int(tail.z) * 2 + 1).x;
    vec2 shift = vec2(0.0);
    bool strip = (gl_VertexID & 4) != 0;
#endif
    ends = vec4(a, c);
    detail = vec4(b, reach, strip ? 0.0 : float(tail.w));

    vec2 corner = vec2(gl_VertexID & 1, (gl_VertexID >> 1) & 1);
    vec2 point;
    if (strip) {  // whole texels, so that the rasteriser's rounding decides nothing
        vec2 low = min(min(a, b), c), high = max(max(a, b), c);
        point = mix(vec2(0.0, floor(low.y + 0.49)), floor(high + 0.51), corner);
    } else {
        vec2 along = normalize(c - a), across = vec2(-along.y, along.x);
        float bulge = 0.5 * dot(b - a, across), margin = reach + 0.1;
        point = a + along * mix(-margin, distance(a, c) + margin, corner.x)
                  + across * mix(min(bulge, 0.0) - margin, max(bulge, 0.0) + margin, corner.y);
    }
    gl_Position = vec4((box.xy + point + shift) / sheet * 2.0 - 1.0, 0.0, 1.0);
}
