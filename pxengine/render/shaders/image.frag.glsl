uniform sampler2DArray u_image_pages;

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

// The image's premultiplied colour at `p`, in box pixels.
vec4 image_color(vec2 p, vec2 dx, vec2 dy) {
    uint kind = v_info.x;
    p = mix(p, v_shape.xy - p, bvec2(has(kind, MIRROR_X), has(kind, MIRROR_Y)));
    vec2 q = p * v_mapping.xy + v_mapping.zw, rate = v_mapping.xy, low = v_trim.xy, high = v_trim.zw;
#ifdef DECOR
    if ((kind >> 3 & 7u) == FIT_SLICE) q = slice(p, v_shape.xy, low, high, rate);
    if (has(kind, WRAPS)) q = mod(q, v_frame.xy);
#endif
    dx *= rate;
    dy *= rate;
    // A trimmed frame is empty outside its trim. Where the trim is the frame's own edge, the box covers that.
    vec2 open_low = mix(v_trim.xy, vec2(-1e9), lessThanEqual(v_trim.xy, vec2(0.0)));
    vec2 open_high = mix(v_trim.zw, vec2(1e9), greaterThanEqual(v_trim.zw, v_frame.xy));
    vec2 pixel = has(kind, IS_NEAREST) ? vec2(1e-6) : max(footprint(dx, dy), 1.0);
    if (has(kind, IS_NEAREST)) q = floor(q + 1.0 / 512.0) + 0.5;  // the nudge settles ties the same way everywhere
    float inside = box_coverage(q, open_low, open_high, pixel);
    q = min(max(q, low + 0.5), high - 0.5) - v_trim.xy;
    vec2 uv = has(kind, IS_ROTATED) ? vec2(v_atlas.z - q.y, v_atlas.y + q.x) : v_atlas.xy + q;
    vec2 page = vec2(textureSize(u_image_pages, 0).xy);
    vec4 color = textureGrad(u_image_pages, vec3(uv / page, v_frame.z), dx / page, dy / page) * inside;
#ifdef DECOR
    if (v_frame.w > 0.0) color = color.a < v_frame.w ? vec4(0.0) : color / color.a;
#endif
    return color;
}
