// Rects and images.

#ifdef IMAGES
// Sets up sampling of `frame`. To contain it, the box itself shrinks: `size` and `shift` say how.
void set_image(uint frame, uint style, inout vec2 size, out vec2 shift) {
    uvec4 record = frame_at(frame, 2);
    vec2 texels = F(record.xy);
    v_atlas = F(frame_at(frame, 0));
    v_trim = F(frame_at(frame, 1));
    v_frame = vec4(texels, F(record.z), 0.0);
    v_kind |= HAS_IMAGE | (has(record.w, FRAME_ROTATED) ? IS_ROTATED : 0u);
    v_kind |= has(record.w, FRAME_PYRAMID) ? IS_PYRAMID : 0u;
    v_kind |= has(record.w, FRAME_NEAREST) ? IS_NEAREST | IS_HARD : 0u;
    v_mapping = vec4(texels / size, 0.0, 0.0);
    shift = vec2(0.0);
    if (style == 0u) return;
    uint fit = style_at(style, 1).w >> 3 & 7u;
    vec2 ratio = v_mapping.xy;
    if (fit == FIT_CONTAIN) {
        ratio = vec2(max(ratio.x, ratio.y));
        shift = 0.5 * (size - texels / ratio);
        size = texels / ratio;
    } else if (fit == FIT_COVER) {
        ratio = vec2(min(ratio.x, ratio.y));
        v_mapping.zw = 0.5 * (texels - size * ratio);
    }
    v_mapping.xy = ratio;
#ifdef DECOR
    vec4 uv = F(style_at(style, 5));
    vec2 options = F(style_at(style, 6).xy);
    v_frame.w = options.x;
    v_slice_scale = options.y;
    if (fit == FIT_TILE) ratio = vec2(1.0 / options.y);
    v_mapping = vec4(ratio * uv.xy, v_mapping.zw * uv.xy + uv.zw * texels);
    if (fit == FIT_SLICE) v_mapping = F(style_at(style, 4));
    else if (fit == FIT_TILE || uv != vec4(1.0, 1.0, 0.0, 0.0)) v_kind |= WRAPS;
#endif
}
#endif

// A box of `size` whose top left is at quad.origin.
void make_box(inout Quad quad, Node node, vec2 size, uint frame, uint style) {
    quad.hidden = quad.hidden || min(size.x, size.y) <= 0.0;
    float border = 0.0;
#ifdef DECOR
    uvec4 colors = style_at(style, 1);  // row 0 is all zeros: a plain box
    vec4 more = F(style_at(style, 2));
    border = more.x;
    v_kind |= colors.w & 62u;
    v_paints = colors.xz;
#endif
#ifdef IMAGES
    if (frame != 0u) {
        vec2 shift;
        set_image(frame, style, size, shift);
        quad.origin += quad.linear * shift;
    }
#endif
    quad.low = vec2(0.0);
    quad.high = size;
    quad.snug = true;
#if defined(DECOR) || defined(IMAGES) || defined(USER_EFFECT)
    v_shape = vec4(size, border, node.opacity);
#else
    quad.to_point = 1.0 / size;  // a plain box is a unit square, which saves passing its size
#endif
#ifdef DECOR
    v_detail = min(F(style_at(style, 0)), 0.5 * min(size.x, size.y));
    if (has(colors.w, 1u)) {
        quad.fades = true;
        quad.color_to = premultiplied(colors.y);
        quad.fade_angle = more.y;
    }
#ifdef VECTORS
    v_drawing = style_at(style, 6).z;
#endif
#endif
#if defined(SHADOWS) || defined(FILLS)
    vec4 rest = F(style_at(style, 3));
#endif
#ifdef SHADOWS
    v_soft = vec4(more.zw, rest.xy);
    float reach = 1.5 * rest.x + rest.y;  // three standard deviations
    quad.low = min(quad.low, more.zw - reach);
    quad.high = max(quad.high, size + more.zw + reach);
    quad.snug = quad.low == vec2(0.0) && quad.high == size;
#endif
#ifdef FILLS
    v_fill = rest.zw;
#endif
}
