// Coverage of a pixel by simple shapes. `dx` and `dy` are the pixel's sides, in the units of `p`.

// Pixels in a unit, on each axis.
vec2 density(vec2 dx, vec2 dy) { return inversesqrt(max(dx * dx + dy * dy, 1e-36)); }

// The share of the pixel inside the box, on each axis. Both edges count, so a thin bar keeps its ink.
vec2 spans(vec2 p, vec2 low, vec2 high, vec2 pixels) {
    return clamp(min((high - p) * pixels, 0.5) + min((p - low) * pixels, 0.5), 0.0, 1.0);
}

float box_coverage(vec2 p, vec2 low, vec2 high, vec2 pixels) {
    vec2 inside = spans(p, low, high, pixels);
    return inside.x * inside.y;
}

// Radii run clockwise from the top left; `p` is measured from the centre.
float corner_radius(vec2 p, vec4 radii) { return p.x < 0.0 ? (p.y < 0.0 ? radii.x : radii.w) : (p.y < 0.0 ? radii.y : radii.z); }

float rounded_coverage(vec2 p, vec2 low, vec2 high, vec4 radii, vec2 dx, vec2 dy) {
    float straight = box_coverage(p, low, high, density(dx, dy));
    vec2 centred = p - 0.5 * (low + high);
    float radius = corner_radius(centred, radii);
    vec2 q = abs(centred) - 0.5 * (high - low) + radius;
    if (radius <= 0.0 || min(q.x, q.y) <= 0.0) return straight;
    float span = max(length(q), 1e-20);
    vec2 normal = q / span * sign(centred);
    float arc = (radius - span) / max(length(vec2(dot(normal, dx), dot(normal, dy))), 1e-20) + 0.5;
    return clamp(arc, 0.0, straight);
}
