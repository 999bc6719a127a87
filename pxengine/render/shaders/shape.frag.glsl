// How much of a pixel a shape covers: the area between each curve and the pixel's left side, added up with its sign.

// Where a curve that never turns back reaches four targets, each on its own axis.
vec4 roots(vec4 a, vec4 b, vec4 c, vec4 target) {
    vec4 way = sign(c - a), bend = (a - 2.0 * b + c) * way, slope = (b - a) * way, rise = (target - a) * way;
    return clamp(rise / max(slope + sqrt(max(slope * slope + bend * rise, 0.0)), 1e-20), 0.0, 1.0);
}

// The pixel is the unit square, and `from` and `to` are the curve's ends clamped to it.
float area_left_of(vec2 a, vec2 b, vec2 c, vec2 from, vec2 to) {
    vec4 t = roots(a.yyxx, b.yyxx, c.yyxx, vec4(from.y, to.y, from.x, to.x));
    vec2 inside = min(max(t.zw, t.x), t.y);
    vec4 points = mix(mix(a.xyxy, b.xyxy, inside.xxyy), mix(b.xyxy, c.xyxy, inside.xxyy), inside.xxyy);
    vec2 enters = clamp(points.xy, 0.0, 1.0), leaves = clamp(points.zw, 0.0, 1.0), u = b - a, v = c - a;
    float span = inside.y - inside.x, bulge = span * span * span * (u.x * v.y - u.y * v.x) / 3.0;
    return (enters.y - from.y) * from.x + 0.5 * (leaves.y - enters.y) * (enters.x + leaves.x) + bulge + (to.y - leaves.y) * to.x;
}

// `pixels` is how many there are in a unit, on each axis.
float shape_coverage(uint block, vec2 p, vec2 pixels) {
    uvec4 header = vector_at(block);
    if (has(header.w, VECTOR_TRANSPOSED)) { p = p.yx; pixels = pixels.yx; }
    vec2 reach = (p.y - F(header.x) + vec2(-0.5, 0.5) / pixels.y) * F(header.y);
    uvec2 bands = uvec2(clamp(reach, 0.0, float(header.z) - 0.5));
    float area = 0.0;
    for (uint band = bands.x; band <= bands.y; band++) {
        uvec2 curves = block + vector_at(block + 1u + band).xy;
        for (uint curve = curves.x; curve < curves.y; curve += 2u) {
            vec4 ends = (F(vector_at(curve)) - p.xyxy) * pixels.xyxy + 0.5, held = clamp(ends, 0.0, 1.0);
            if (held.x + held.z == 0.0) break;  // so are the rest of the band's: left of the pixel
            if (held.x + held.z == 2.0 || held.y == held.w) area += held.w - held.y;
            else area += area_left_of(ends.xy, (F(vector_at(curve + 1u).xy) - p) * pixels + 0.5, ends.zw, held.xy, held.zw);
        }
    }
    return has(header.w, VECTOR_EVEN_ODD) ? 1.0 - abs(mod(area, 2.0) - 1.0) : min(abs(area), 1.0);
}
