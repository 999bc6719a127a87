// Keys to bytes, with error correction. Between texels whose channels clash, filtering can give a median that no
// outline explains: a hole or a speck. Such a texel takes its median in all three channels.

uniform sampler2D keys;
uniform int neighbours;  // 8; as a constant it would unroll the loop, which takes far longer to compile

flat in vec4 box;
flat in vec3 measures;

out vec4 result;

vec4 keys_at(vec2 offset, float down) {
    vec2 place = clamp(gl_FragCoord.xy + offset, box.xy + 0.5, box.xy + box.zw - 0.5);
    return texelFetch(keys, ivec2(place.x, place.y + down), 0);
}

// Three pseudo-distances, and the true distance in alpha.
vec4 distances(vec2 offset) {
    vec4 found = keys_at(offset, 0.0);
    uvec3 bits = floatBitsToUint(found.rgb) - KEY_BASE;
    float side = abs(found.a) > 0.5 ? 1.0 : -1.0;
    float exact = side * min(float(int(min(min(bits.r, bits.g), bits.b) >> 14)) / 65535.0, 1.0);
    vec3 pseudo = (1.0 - vec3(ivec3(bits >> 1 & 8191u)) / 8191.0) * vec3(ivec3(bits & 1u) * 2 - 1);
    // A channel with no edge in reach has no corner to keep.
    pseudo = mix(vec3(exact), pseudo, lessThan(found.rgb, vec3(0.5 * NOTHING)));
    // The winding number has the last word on the side; and a spike past a cusp is no corner worth keeping.
    pseudo = median(pseudo) * side < 0.1 * abs(exact) ? vec3(exact) : pseudo;
    return clamp(vec4(pseudo, exact) * measures.x, -measures.z * measures.y, (1.0 - measures.z) * measures.y);
}

// The true distance halfway to the neighbour at `offset`; `guess` has the right sign far from the outline.
float halfway(vec2 offset, float guess) {
    vec4 probes = keys_at(min(offset, 0.0), sheet.y);
    float key = offset.y == 0.0 ? probes.r : offset.x == 0.0 ? probes.g : probes.b;
    int bits = int(floatBitsToUint(key) - KEY_BASE);
    return PROBE_REACH * (key < 0.5 * NOTHING ? float((bits >> 14) * ((bits & 1) * 2 - 1)) / 65535.0 : sign(guess));
}

// How impossible `seen` is (above 0: it is), `gap` from a texel with this median and true distance.
float impossibility(float seen, float middle, float exact, float gap) {
    float side = exact < 0.0 ? -1.0 : 1.0, clearance = abs(exact) - gap;  // no outline comes nearer than this
    return min(clearance - 0.02, max(0.1 * clearance, middle * side - 1.1 * gap - 0.1) - seen * side);
}

// Above 0 if filtering goes wrong on the way to a neighbour. `between` is the control point of that quadratic.
float clash(vec4 own, vec4 other, vec3 between, vec2 offset) {
    float span = length(offset), exact = halfway(offset, own.a + other.a), side = exact < 0.0 ? -1.0 : 1.0;
    float mine = median(own.rgb), theirs = median(other.rgb), worst = 0.0;
    vec3 here = own.rgb - own.gbr, fall = here - (other.rgb - other.gbr);
    vec4 places = vec4(clamp(here * fall / (fall * fall + 1e-12), 0.0, 1.0), 0.5);  // the median turns where two cross
    for (int i = 0; i < neighbours; i += 2) {
        float t = places.x, seen = median(mix(mix(own.rgb, between, t), mix(between, other.rgb, t), t));
        worst = max(worst, impossibility(seen, mine, own.a, t * span));
        worst = max(worst, impossibility(seen, theirs, other.a, span - t * span));
        // Close to the outline, a feature may just be too fine to hold: act only where one channel does better.
        float clearance = abs(exact) - abs(t - 0.5) * span, gain = (mix(mine, theirs, t) - seen) * side;
        worst = max(worst, min(min(clearance - 0.05, 0.02 - seen * side), gain - 0.1));
        places = places.yzwx;
    }
    return worst;
}

// For a neighbour across the outline: the rounding error here that would cancel its own there, and that one's weight.
vec2 compensation(float own, float other, float levels) {
    float weight = own * other < 0.0 ? other / (other - own) : 0.0, stored = other * levels + 255.0 * measures.z;
    float error = weight < 0.5 ? floor(stored + 0.5) - stored : 0.0;
    return vec2((weight - 1.0) * error, weight) * weight;
}

void main() {
    if (neighbours == 0) discard;  // never; but llvmpipe compiles a shader twice if it is sure to cover its pixels
    vec4 own = distances(vec2(0.0)), before = own, other = own;
    float middle = median(own.rgb), levels = 255.0 / measures.y, worst = 0.0;
    vec2 nudge = vec2(0.0, 1e-4), way = vec2(1.0, -1.0);
    for (int i = -2; i < neighbours; i++) {  // round the ring, reading one ahead
        vec2 ahead = sign(vec2(way.x - way.y, way.x + way.y));
        vec4 after = distances(ahead);
        bool straight = way.x * way.y == 0.0;
        vec3 between = 0.5 * (straight ? own.rgb + other.rgb : before.rgb + after.rgb);
        // Changing one of two adjoining texels mends both; spare the one nearer the outline, which may hold a corner.
        bool spared = abs(own.a) < abs(other.a) && (straight || abs(own.a) < 0.75);
        worst = max(worst, i < 0 || spared ? 0.0 : clash(own, other, between, way));
        nudge += i >= 0 && straight ? compensation(middle, median(other.rgb), levels) : vec2(0.0);
        before = other;
        other = after;
        way = ahead;
    }
    own.rgb = worst > 0.0 ? vec3(middle) : own.rgb;
    // Rounding so that the outline stays put, rather than each texel to its nearest, cuts the outline's error.
    result = floor(own * levels + 255.0 * measures.z + 0.5 + clamp(nudge.x / nudge.y, -0.75, 0.75)) / 255.0;
}
