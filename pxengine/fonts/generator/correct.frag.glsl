// Error correction. Between texels whose channels clash, filtering can give a median that no outline explains: a hole
// or a speck. Such a texel takes its median in all three channels. The first run changes only the one of a pair that
// is further from the outline, as the nearer may hold a corner; the last changes what is left, and rounds to 8 bits.

uniform sampler2D source;
uniform sampler2D probes;
uniform bool last;

flat in vec4 box;
flat in vec3 measures;

out vec4 result;

ivec2 place(vec2 offset) {
    return ivec2(clamp(gl_FragCoord.xy + offset, box.xy + 0.5, box.xy + box.zw - 0.5));
}

vec4 texel(vec2 offset) {
    return texelFetch(source, place(offset), 0);
}

// The true distance halfway to the neighbour at `offset`; `plain` is a guess that is good far from the outline.
float halfway(vec2 offset, float plain) {
    vec3 keys = texelFetch(probes, place(min(offset, 0.0)), 0).rgb;
    float key = offset.y == 0.0 ? keys.r : offset.x == 0.0 ? keys.g : keys.b;
    uint bits = floatBitsToUint(key) - KEY_BASE;
    return PROBE_REACH * (key < 0.5 * NOTHING ? float(bits >> 14) / 65535.0 * (float(bits & 1u) * 2.0 - 1.0) : sign(plain));
}

// Is `seen` impossible, `gap` texels from a texel with median `near.x` and true distance `near.y`?
bool impossible(float seen, vec2 near, float gap) {
    float side = sign(near.y), clearance = abs(near.y) - gap;  // no outline comes nearer than this
    return clearance > 0.02 && seen * side < max(0.1 * clearance, near.x * side - 1.1 * gap - 0.1);
}

bool clashes(vec4 own, vec4 other, vec3 between, vec2 offset) {
    if (!last && abs(own.a) < abs(other.a) && other.rgb != other.ggr) return false;
    float span = length(offset), exact = halfway(offset, own.a + other.a), side = sign(exact);
    // The median turns where two channels cross.
    vec3 here = own.rgb - own.gbr, there = other.rgb - other.gbr, fall = here - there;
    vec3 turns = clamp(here * fall / (fall * fall + 1e-12), 0.0, 1.0);
    vec2 mine = vec2(median(own.rgb), own.a), theirs = vec2(median(other.rgb), other.a);
    bool found = false;
    for (int i = 0; i < 4; i++) {
        float t = i < 3 ? turns[min(i, 2)] : 0.5;
        float seen = median(mix(mix(own.rgb, between, t), mix(between, other.rgb, t), t));
        found = found || impossible(seen, mine, t * span) || impossible(seen, theirs, (1.0 - t) * span);
        // Close to the outline, a feature may just be too fine to hold: act only where the plain field does better.
        float clearance = abs(exact) - abs(t - 0.5) * span, plain = mix(mine.x, theirs.x, t);
        found = found || (clearance > 0.05 && seen * side < 0.02 && (plain - seen) * side > 0.1);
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
        clash = clash || clashes(own, side, 0.5 * (own.rgb + side.rgb), way)
                      || clashes(own, diagonal, 0.5 * (side.rgb + next.rgb), way + turned);
        nudge += compensation(middle, median(side.rgb), levels);
        way = turned;
    }
    result = clash ? vec4(vec3(middle), own.a) : own;
    // Rounding so that the outline stays put, rather than each texel to its nearest, halves the outline's error.
    if (last) result = floor(result * levels + 255.0 * measures.z + 0.5 + clamp(nudge.x / nudge.y, -0.75, 0.75)) / 255.0;
}
