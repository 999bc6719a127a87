// Going through the layers of a drawing. Each is two texels: a box; then its kind, its target, a colour and a ramp.
#include "shape.frag.glsl"
#include "line.frag.glsl"

const vec3 LUMINANCE = vec3(0.2125, 0.7154, 0.0721);

vec4 stop_color(uvec4 stop, vec4 current) {
    vec4 color = vec4(uvec4(stop.y, stop.y >> 8, stop.y >> 16, stop.y >> 24) & 255u) / 255.0;
    return has(stop.z, VECTOR_CURRENT) ? color * current : color;
}

// A gradient, as vectors/gradient.py writes it.
vec4 ramp_color(uint block, vec2 p, vec4 current) {
    vec4 more = F(vector_at(block + 1u));
    uvec4 last = vector_at(block + 2u);
    vec2 q = axes(vector_at(block)) * p + more.xy;
    float t = q.x;
    if (has(last.y, VECTOR_RADIAL)) {  // the circle through q, of those from the focus to the unit circle
        vec3 from = vec3(q - more.zw, F(last.x)), growth = vec3(-more.zw, 1.0 - from.z);
        float a = growth.z * growth.z - dot(growth.xy, growth.xy), b = dot(from, growth), c = dot(from.xy, from.xy) - from.z * from.z;
        t = (sqrt(max(b * b + a * c, 0.0)) - b) / max(a, 1e-6);
    }
    if (has(last.y, VECTOR_REPEAT)) t = fract(t);
    if (has(last.y, VECTOR_REFLECT)) t = 1.0 - abs(mod(t, 2.0) - 1.0);
    uvec4 before = vector_at(block + 3u), after = before;
    for (uint stop = 1u; stop < last.z && F(after.x) <= t; stop++) {
        before = after;
        after = vector_at(block + 3u + stop);
    }
    float share = t >= F(after.x) ? 1.0 : max(t - F(before.x), 0.0) / max(F(after.x) - F(before.x), 1e-9);
    vec4 from = stop_color(before, current), to = stop_color(after, current), color = mix(from, to, share);
    return vec4(has(last.y, VECTOR_PREMULTIPLIED) ? mix(from.rgb * from.a, to.rgb * to.a, share) : color.rgb * color.a, color.a);
}

uint packed_color(vec4 color) {
    uvec4 bytes = uvec4(clamp(color, 0.0, 1.0) * 255.0 + 0.5);
    return bytes.r | bytes.g << 8 | bytes.b << 16 | bytes.a << 24;
}

// `current` is the node's colour, opaque.
vec4 drawing_color(uint drawing, vec2 p, vec2 dx, vec2 dy, vec4 current) {
    vec2 pixels = density(dx, dy), reach = 0.5 * (abs(dx) + abs(dy));
    vec4 color = vec4(0.0), window = F(vector_at(drawing));
    uvec4 stack = uvec4(0u), deeper = uvec4(0u);  // what lies under each open group
    uint stop = drawing + 2u + vector_at(drawing + 1u).y;
    for (uint at = drawing + 2u; at < stop; at += 2u) {
        vec4 box = F(vector_at(at));
        uvec4 layer = vector_at(at + 1u);
        uint kind = layer.x & 7u;
        if (kind >= VECTOR_POP) {
            vec4 under = vec4(uvec4(stack.x, stack.x >> 8, stack.x >> 16, stack.x >> 24) & 255u) / 255.0;
            stack = uvec4(stack.yzw, deeper.x);
            deeper = deeper.yzwx;
            float opacity = float(layer.z >> 24) / 255.0, mask = layer.y != 0u ? color.a : dot(color.rgb, LUMINANCE);
            color = kind == VECTOR_POP ? color * opacity + under * (1.0 - color.a * opacity) : under * mask;
        } else if (any(lessThan(p + reach, box.xy)) || any(greaterThan(p - reach, box.zw))) {
            if (kind >= VECTOR_BOUNDS) at += layer.y;
        } else if (kind == VECTOR_PUSH) {
            deeper = uvec4(stack.w, deeper.xyz);
            stack = uvec4(packed_color(color), stack.xyz);
            color = vec4(0.0);
        } else if (kind != VECTOR_BOUNDS) {
            vec4 paint = premultiplied(layer.z) * (has(layer.x, VECTOR_CURRENT) ? current : vec4(1.0));
            if (kind == VECTOR_SHAPE) paint *= shape_coverage(layer.y, p, pixels);
            if (kind == VECTOR_LINE) paint *= line_color(layer.y, p, dx, dy);
            if (layer.w != 0u) paint *= ramp_color(layer.w, p, current);
            color = paint + color * (1.0 - paint.a);
        }
    }
    return color * min(box_coverage(p, window.xy, window.zw, pixels) / max(color.a, 1e-6), 1.0);
}

// A vector's colour, or the paint of a box with a `PxGradient`. Only some layers take v_color, but its alpha fades all.
vec4 vector_color(vec2 dx, vec2 dy) {
    vec2 p = v_point;
    float opacity = clamp(v_color.a, 0.0, 1.0);
#ifdef DECOR
    if (!has(v_kind, IS_VECTOR)) { p /= v_shape.xy; opacity = v_shape.w; }
#endif
    vec4 color = drawing_color(v_drawing, p, dx, dy, vec4(clamp(v_color.rgb / max(v_color.a, 1e-9), 0.0, 1.0), 1.0));
    if (has(v_kind, IS_VECTOR)) shape = color.a;
    return color * opacity;
}
