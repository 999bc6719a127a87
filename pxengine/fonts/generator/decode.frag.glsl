// Keys to distances: three pseudo-distances, and the true one in alpha.

uniform sampler2D source;

flat in vec4 box;
flat in vec3 measures;

out vec4 result;

void main() {
    vec4 keys = texelFetch(source, ivec2(gl_FragCoord.xy), 0);
    uvec3 bits = floatBitsToUint(keys.rgb) - KEY_BASE;
    float side = abs(keys.a) > 0.5 ? 1.0 : -1.0;
    float exact = side * min(float(min(min(bits.r, bits.g), bits.b) >> 14) / 65535.0, 1.0);
    vec3 pseudo = (1.0 - vec3(bits >> 1 & 8191u) / 8191.0) * (vec3(bits & 1u) * 2.0 - 1.0);

    // A channel with no edge in reach has no corner to keep.
    pseudo = mix(vec3(exact), pseudo, lessThan(keys.rgb, vec3(0.5 * NOTHING)));
    // The winding number has the last word on the side; and no true pseudo-distance is as small as a cusp makes it.
    if (median(pseudo) * side < 0.1 * abs(exact)) pseudo = vec3(exact);
    result = clamp(vec4(pseudo, exact) * measures.x, -measures.z * measures.y, (1.0 - measures.z) * measures.y);
}
