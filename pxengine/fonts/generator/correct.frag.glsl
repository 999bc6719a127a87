// Error correction. Between texels whose channels clash, filtering can give a median that no outline explains: a hole
// or a speck. Such a texel takes its median in all three channels. The first run changes only the one of a pair that
// is further from the outline, as the nearer may hold a corner; the last changes what is left, and rounds to 8 bits.

uniform sampler2D source;
uniform bool last;

flat in vec4 box;
flat in vec3 measures;

out vec4 result;

vec4 texel(vec2 offset) {
    return texelFetch(source, ivec2(clamp(gl_FragCoord.xy + offset, box.xy + 0.5, box.xy + box.zw - 0.5)), 0);
}

// Is `seen` impossible, `gap` texels from a texel with median `near.x` and true distance `near.y`?
bool impossible(float seen, vec2 near, float gap) {
    float side = sign(near.y), clearance = abs(near.y) - gap;  // no outline comes nearer than this
    return clearance > 0.02 && seen * side < max(0.1 * clearance, near.x * side - 1.1 * gap - 0.1);
}

bool clashes(vec4 own, vec4 other, vec3 between, float span) {
    if (!last && abs(own.a) < abs(other.a) && other.rgb != other.ggr) return false;
    // The median turns where two channels cross.
    vec3 here = own.rgb - own.gbr, there = other.rgb - other.gbr, fall = here - there;
    vec3 turns = clamp(here * fall / (fall * fall + 1e-12), 0.0, 1.0);
    vec2 mine = vec2(median(own.rgb), own.a), theirs = vec2(median(other.rgb), other.a);
    bool found = false;
    for (int i = 0; i < 4; i++) {
        float t = i < 3 ? turns[min(i, 2)] : 0.5;
        float seen = median(mix(mix(own.rgb, between, t), mix(between, other.rgb, t), t));
        found = found || impossible(seen, mine, t * span) || impossible(seen, theirs, (1.0 - t) * span);
        // Close to the outline nothing is certain. But a corner, which also differs from the plain field, is never
        // steeper than distance itself.
        float plain = mix(own.a, other.a, t);
        float excess = max(abs(seen - mine.x) - t * span, abs(seen - theirs.x) - (1.0 - t) * span);
        found = found || (excess > 0.02 && seen * plain < 0.0 && abs(seen - plain) > 0.25);
    }
    return found;
}

// For a neighbour across the outline: what rounding error here would cancel the neighbour's there, and how much it counts.
vec2 compensation(float own, float other, float levels) {
    if (own * other >= 0.0) return vec2(0.0);
    float weight = other / (other - own), stored = other * levels + 255.0 * measures.z;
    float error = weight < 0.5 ? floor(stored + 0.5) - stored : 0.0;
    return vec2(-(1.0 - weight) * error, weight) * weight;
}

void main() {
    vec4 own = texel(vec2(0.0));
    float middle = median(own.rgb), levels = 255.0 / measures.y;
    vec2 nudge = vec2(0.0, 1e-4);
    bool clash = false;
    vec2 way = vec2(1.0, 0.0);
    vec4 next = texel(way);
    for (int i = 0; i < 4; i++) {
        vec2 turned = vec2(-way.y, way.x);
        vec4 side = next, diagonal = texel(way + turned);
        next = texel(turned);
        clash = clash || clashes(own, side, 0.5 * (own.rgb + side.rgb), 1.0)
                      || clashes(own, diagonal, 0.5 * (side.rgb + next.rgb), sqrt(2.0));
        nudge += compensation(middle, median(side.rgb), levels);
        way = turned;
    }
    result = clash ? vec4(vec3(middle), own.a) : own;
    // Rounding so that the outline stays put, rather than each texel to its nearest, halves the outline's error.
    if (last) result = floor(result * levels + 255.0 * measures.z + 0.5 + clamp(nudge.x / nudge.y, -0.75, 0.75)) / 255.0;
}
