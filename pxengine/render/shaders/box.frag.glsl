#ifdef SHADOWS
// The normal distribution's integral, to within 0.0005.
float normal_cdf(float x) { return 1.0 / (1.0 + exp(clamp(-x * (1.5976 + 0.070566 * x * x), -40.0, 40.0))); }

// A blurred rounded box, from its distance field: blurring rounds corners further, and thins a narrow box.
float shadow_coverage(vec2 p, float pixel) {
    vec2 centred = p - v_soft.xy - 0.5 * v_shape.xy, half_size = max(0.5 * v_shape.xy + v_soft.w, 0.0);
    float sigma = max(0.5 * v_soft.z, 0.15 * pixel), radius = corner_radius(centred, v_detail);
    float narrow = min(half_size.x, half_size.y);
    radius = min(length(vec2(radius > 0.0 ? max(radius + v_soft.w, 0.0) : 0.0, 0.9 * v_soft.z)), narrow);
    vec2 q = abs(centred) - half_size + radius;
    float outside = length(max(q, 0.0)) + min(max(q.x, q.y), 0.0) - radius;
    return normal_cdf(-outside / sigma) - normal_cdf(-(outside + 2.0 * narrow) / sigma);
}
#endif

#ifdef FILLS
// The share of the pixel clockwise of the line from the centre towards `turns`.
float past(vec2 centred, float turns, vec2 dx, vec2 dy) {
    vec2 normal = vec2(cos(6.2831853 * turns), sin(6.2831853 * turns));
    return clamp(dot(centred, normal) / max(length(vec2(dot(normal, dx), dot(normal, dy))), 1e-20) + 0.5, 0.0, 1.0);
}

float fill_coverage(vec2 p, vec2 dx, vec2 dy) {
    uint mode = v_kind >> 1 & 3u;
    float amount = v_fill.y - v_fill.x;
    if (mode == 0u || amount > 0.999999) return 1.0;
    if (amount <= 0.0) return 0.0;
    if (mode < 3u) {
        // An end that lies on the box's edge is moved out of the way: that edge is already anti-aliased.
        vec2 ends = vec2(v_fill.x <= 0.0 ? -1e6 : v_fill.x, v_fill.y >= 0.999999 ? 1e6 : v_fill.y);
        vec2 linear = spans(p, ends.x * v_shape.xy, ends.y * v_shape.xy, density(dx, dy));
        return mode == 1u ? linear.x : linear.y;
    }
    float from = past(p - 0.5 * v_shape.xy, v_fill.x, dx, dy), to = past(p - 0.5 * v_shape.xy, v_fill.y, dx, dy);
    float radial = amount <= 0.5 ? max(from - to, 0.0) : 1.0 - max(to - from, 0.0);
    if (abs(amount - 0.5) < 0.25) radial = amount <= 0.5 ? min(from, 1.0 - to) : max(from, 1.0 - to);
    return radial;
}
#endif

vec4 box_color(vec4 color, vec2 dx, vec2 dy) {
#if defined(DECOR) || defined(IMAGES) || defined(USER_EFFECT)
    vec2 p = v_point, size = v_shape.xy;
#else
    vec2 p = v_point, size = vec2(1.0);
#endif
#ifdef IMAGES
    if (has(v_kind, HAS_IMAGE)) color *= image_color(p, dx, dy);
    if (has(v_kind, IS_OPAQUE)) color.a = v_color.a;
#endif
#if defined(IMAGES) || defined(SHORTCUTS)
    if (has(v_kind, IS_HARD)) {
#ifdef DECOR
        if (v_detail == vec4(0.0) && v_shape.z == 0.0 && v_paints.y == 0u && (v_kind & 6u) == 0u)
#endif
        return color;
    }
#endif
#ifdef DECOR
    color = clamp(color, 0.0, 1.0);  // a gradient runs on past the box's edge
    float border = v_shape.z;
#ifdef SHORTCUTS
    // Most of a panel is clear of its border and its corners.
    vec2 inset = min(p, size - p) - abs(dx) - abs(dy), radii = max(v_detail.xy, v_detail.zw);
    if (min(inset.x, inset.y) > border && max(inset.x, inset.y) > max(radii.x, radii.y) && (v_kind & 6u) == 0u) return color;
#endif
    float outer = shape = rounded_coverage(p, vec2(0.0), size, v_detail, dx, dy);
    vec4 rim = vec4(0.0);
    if (border > 0.0) {
        float inner = rounded_coverage(p, vec2(border), max(size - border, border), max(v_detail - border, 0.0), dx, dy);
        vec4 paint = premultiplied(v_paints.x);
        // The fill runs under a translucent border, as in CSS; fading the node must not uncover it.
        rim = (paint * v_shape.w - color * paint.a) * max(outer - inner, 0.0);
    }
    color = color * outer + rim;
#ifdef FILLS
    float filled = fill_coverage(p, dx, dy);
    color *= filled;
    shape *= filled;
#endif
#ifdef SHADOWS
    if (v_paints.y != 0u && outer < 1.0) {
        float shadow = (1.0 - outer) * shadow_coverage(p, length(dx));
        color += premultiplied(v_paints.y) * (v_shape.w * shadow);
        shape += shadow;
    }
#endif
    return color;
#else
    shape = box_coverage(p, vec2(0.0), size, density(dx, dy));
    return color * shape;
#endif
}
