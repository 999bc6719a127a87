uniform sampler2DArray u_image_pages;

#ifdef DECOR
// Nine-slice: the texel for a point, and the limits of its slice, which filtering must not cross.
vec2 slice(vec2 p, vec2 size, inout vec2 low, inout vec2 high, out vec2 rate) {
    vec2 before = v_mapping.xy, after = v_mapping.zw, texels = v_frame.xy;
    vec2 room = size / max(before + after, 1e-6);
    float scale = min(v_slice_scale, min(room.x, room.y));  // corners shrink together when the box is too small
    vec2 start = before * scale, stop = size - after * scale;
    vec2 stretch = (texels - before - after) / max(stop - start, 1e-6);
    bvec2 first = bvec2(p.x < start.x && before.x > 0.0, p.y < start.y && before.y > 0.0);
    bvec2 last = bvec2(p.x > stop.x && after.x > 0.0, p.y > stop.y && after.y > 0.0);
    low = max(low, mix(mix(before, texels - after, last), vec2(0.0), first));
    high = min(high, mix(mix(texels - after, texels, last), before, first));
    rate = mix(mix(stretch, vec2(1.0 / scale), last), vec2(1.0 / scale), first);
    return mix(mix(before + (p - start) * stretch, texels - (size - p) / scale, last), p / scale, first);
}
#endif

// The colour at `q`, in texels from the corner of the frame's stored pixels.
vec4 stored_color(vec2 q, vec2 dx, vec2 dy) {
    vec2 page = vec2(textureSize(u_image_pages, 0).xy);
#ifdef MIPMAPS
    // A shared page has no mipmaps, so a frame brings its own, laid out as `images/pyramid.py` says.
    ivec2 size = ivec2(v_atlas.zw - v_atlas.xy);
    float detail = clamp(0.5 * log2(max(dot(dx, dx), dot(dy, dy))), 0.0, floor(log2(float(max(size.x, size.y)) + 0.5)));
    float left = 1.0, weight = has(v_kind, IS_PYRAMID) ? 1.0 - fract(detail) : 1.0;
    int level = has(v_kind, IS_PYRAMID) ? int(detail) : 0;
    vec4 color = vec4(0.0);
    do {
        vec2 sides = vec2(max(size >> level, 1)), at = clamp(q * sides / vec2(size), vec2(0.5), sides - 0.5);
        if (level > 0) at += vec2(size.x, size.y - (size.y >> (level - 1)) + level - 1);
        color += weight * textureLod(u_image_pages, vec3((v_atlas.xy + (level > 0 ? at : q)) / page, v_frame.z), detail);
        weight = left -= weight;
        level++;
    } while (left > 0.0);
    return color;
#else
    return textureGrad(u_image_pages, vec3((v_atlas.xy + q) / page, v_frame.z), dx / page, dy / page);
#endif
}

// The frame's colour at `q`, in texels of the untrimmed frame, filtered only from between `low` and `high`.
vec4 frame_color(vec2 q, vec2 low, vec2 high, vec2 dx, vec2 dy) {
    // A trimmed frame is empty outside its trim. Where the trim is the frame's own edge, the box covers that.
    vec2 open_low = mix(v_trim.xy, vec2(-1e9), lessThanEqual(v_trim.xy, vec2(0.0)));
    vec2 open_high = mix(v_trim.zw, vec2(1e9), greaterThanEqual(v_trim.zw, v_frame.xy));
    vec2 pixels = has(v_kind, IS_NEAREST) ? vec2(1e6) : min(density(dx, dy), 1.0);
    float inside = box_coverage(q, open_low, open_high, pixels);
    q = clamp(min(max(q, low + 0.5), high - 0.5), v_trim.xy + 0.5, v_trim.zw - 0.5) - v_trim.xy;
    return stored_color(has(v_kind, IS_ROTATED) ? vec2(v_atlas.z - v_atlas.x - q.y, q.x) : q, dx, dy) * inside;
}

// The image's premultiplied colour at `p`, in box pixels.
vec4 image_color(vec2 p, vec2 dx, vec2 dy) {
    uint kind = v_kind;
    p = mix(p, v_shape.xy - p, bvec2(has(kind, MIRROR_X), has(kind, MIRROR_Y)));
    vec2 q = p * v_mapping.xy + v_mapping.zw, rate = v_mapping.xy, low = vec2(0.0), high = v_frame.xy;
#ifdef DECOR
    if ((kind >> 3 & 7u) == FIT_SLICE) q = slice(p, v_shape.xy, low, high, rate);
#endif
    dx *= rate;
    dy *= rate;
    if (has(kind, IS_NEAREST)) q = floor(q + 1.0 / 512.0) + 0.5;  // the nudge settles ties the same way everywhere
#ifdef DECOR
    vec2 beyond = vec2(0.0);  // the weight of the next tile's first texel
    if (has(kind, WRAPS)) {
        // Only texels that the box covers count, or a strip that scrolls sideways would show its foot along its top.
        vec2 start = v_mapping.zw, stop = start + v_shape.xy * v_mapping.xy;
        q = min(max(q, floor(min(start, stop) + 0.001) + 0.5), ceil(max(start, stop) - 0.001) - 0.5);
        q = mod(q, v_frame.xy);
        beyond = max(max(0.5 - q, q + 0.5 - v_frame.xy), 0.0);
    }
    // A page can't wrap, so where tiles meet their edges are mixed here. Elsewhere the loop runs once.
    vec4 color = vec4(0.0);
    vec2 opposite = mix(vec2(0.5), v_frame.xy - 0.5, lessThan(q, vec2(0.5)));
    int taps = beyond.y > 0.0 ? 4 : beyond.x > 0.0 ? 2 : 1;
    for (int tap = 0; tap < taps; tap++) {
        bvec2 across = bvec2(tap & 1, tap >> 1);
        vec2 weight = mix(1.0 - beyond, beyond, across);
        color += frame_color(mix(q, opposite, across), low, high, dx, dy) * (weight.x * weight.y);
    }
    if (v_frame.w > 0.0) color = color.a < v_frame.w ? vec4(0.0) : color / color.a;
    return color;
#else
    return frame_color(q, low, high, dx, dy);
#endif
}
