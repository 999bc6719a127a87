// Runs a user's effect, which is a shader object of its own: see render/effects.py.
float time; vec2 size; vec2 canvas_position;
vec4 effect(vec4 color, vec2 uv);

vec2 effect_dx, effect_dy;

vec4 unmultiplied(vec4 color) { return vec4(color.rgb / max(color.a, 1e-6), color.a); }

vec4 image_at(vec2 uv) {
#ifdef IMAGES
    if (has(v_kind, HAS_IMAGE)) return unmultiplied(image_color(v_point + (uv - v_place.xy / size) * v_shape.xy, effect_dx, effect_dy));
#endif
    return vec4(1.0);
}

// The effect sees the paint alone: edges and opacity are applied after it, so it can't spoil them.
vec4 apply_effect(vec4 color, vec2 dx, vec2 dy) {
    effect_dx = dx;
    effect_dy = dy;
    size = max(v_node.xy, 1e-6);
    time = v_node.z;
    canvas_position = v_place.zw;
    float strength = shape * v_node.w;
    vec4 paint = unmultiplied(color / max(strength, 1e-6));
    paint = clamp(effect(paint, v_place.xy / size), 0.0, 1.0);
    return vec4(paint.rgb, 1.0) * (paint.a * strength);
}
