// Glyphs, and what a text material does to them.

#ifdef EFFECTS
const uint HAS_GRADIENT = 1u, PIXEL_SNAP = 2u;

// `pen`, once an upright label's alignment point and baselines are on whole device pixels. Letters keep their spacing,
// but pens on exact halves move on: those are a centred pixel font's. The bias keeps halves from falling either way.
vec2 snapped(Node node, vec2 pen) {
    vec2 anchor = 0.5 * vec2(node.flags >> ALIGN_X_SHIFT & 3u, node.flags >> ALIGN_Y_SHIFT & 3u) * node.size;
    vec4 at = project(node, node.linear * anchor + node.origin, 1.0);
    vec4 x = project(node, node.linear[0], 0.0), y = project(node, node.linear[1], 0.0);
    if (abs(x.y) + abs(y.x) + abs(x.w) + abs(y.w) > 1e-5 * min(abs(x.x), abs(y.y))) return pen;
    vec2 scale = vec2(x.x, y.y) / at.w * u_viewport, point = (at.xy / at.w + 1.0) * u_viewport;
    vec2 offset = (pen - anchor) * scale, whole = floor(offset + 0.504);
    if (abs(fract(offset.x) - 0.5) > 0.002) whole.x = offset.x;
    return anchor + (floor(point + 0.504) - point + whole) / scale;
}

vec2 noise(uint seed) {
    uvec2 bits = uvec2(seed) * uvec2(2654435761u, 2246822519u);
    bits = (bits ^ bits >> 15) * 2246822507u;
    return vec2((bits ^ bits >> 13) >> 8 & 65535u) / 32767.5 - 1.0;
}

// Colours and moves one piece of a label for this pass. `options` are the piece's flags.
Paint apply_material(inout Quad quad, Node node, uint pass, uint options, uint cluster) {
    bool plain = node.style == 0u, own_color = has(options, PIECE_OWN_COLOR);
    uvec4 colors = material_at(node.style, 0), more = material_at(node.style, 2), reveal = material_at(node.style, 4);
    vec4 widths = F(material_at(node.style, 1)), motion = F(material_at(node.style, 3));
    vec4 base = plain || has(node.flags, OWN_COLOR) ? node.color : premultiplied(colors.x);
    quad.color = own_color ? quad.color * base.a : base;

    if (!plain && has(reveal.w, PIXEL_SNAP)) quad.origin = snapped(node, quad.origin);

    float shown = F(reveal.x) + F(reveal.y) * max(node.time - F(reveal.z), 0.0);
    if (!plain && F(reveal.x) >= 0.0) quad.opacity *= clamp(shown - float(cluster), 0.0, 1.0);

    float time = node.time * (plain ? 1.0 : motion.w), place = float(cluster & 65535u);
    float wave = motion.x > 0.0 ? motion.x : has(options, PIECE_WAVE) ? 0.12 * node.unit : 0.0;
    float shake = motion.y > 0.0 ? motion.y : has(options, PIECE_SHAKE) ? 0.05 * node.unit : 0.0;
    float rainbow = motion.z > 0.0 ? motion.z : has(options, PIECE_RAINBOW) ? 1.0 : 0.0;
    if (!has(options, PIECE_BEHIND)) {
        quad.origin.y -= wave * sin(6.2831853 * fract(time - 0.1 * place));
        quad.origin += shake * noise(cluster * 7919u + uint(abs(time) * 24.0) * 104729u + 1u);
        vec3 hue = clamp(abs(fract(0.06 * place - 0.4 * time + vec3(0.0, 2.0, 1.0) / 3.0) * 6.0 - 3.0) - 1.0, 0.0, 1.0);
        quad.color.rgb = mix(quad.color.rgb, (0.25 + 0.75 * hue) * quad.color.a, rainbow);
    }

    Paint paint = Paint(widths.y, widths.x, 0.0, quad.color.a * quad.opacity);
    if (pass == PASS_FILL || has(options, PIECE_BEHIND)) {
        paint.outline = 0.0;
        quad.fades = has(reveal.w, HAS_GRADIENT) && !own_color && rainbow == 0.0;
        quad.color_to = premultiplied(more.z);
        quad.fade_angle = F(more.w);
    } else if (pass == PASS_OUTLINE) {
        quad.color = premultiplied(colors.y);
    } else if (pass == PASS_GLOW) {
        quad.color = premultiplied(colors.w);
        paint.softness = widths.w;
    } else {
        quad.color = premultiplied(colors.z);
        quad.origin += F(more.xy);
        paint.softness = 0.5 * widths.z;
    }
    return paint;
}
#endif

#ifdef FIELDS
// The share of a pixel that each tap filters, on each axis. `screen` holds the em's sides in device pixels.
// Small text takes a grid of taps, and a squeezed axis more of them.
vec2 tap_cell(mat2 screen, float texels_in_em) {
    vec2 ems = vec2(length(vec2(screen[0].y, screen[1].y)), length(vec2(screen[0].x, screen[1].x)));
    float finest = max(min(ems.x, ems.y), 1e-15), em = abs(determinant(screen)) / finest;
    float least = em > 39.99 ? 1.0 : em > 6.99 ? 2.0 : 3.0;
    if ((v_kind >> 1 & 7u) >= MODE_COVERAGE) least = ceil(texels_in_em / max(em, 1e-6) - 0.1);
    return 1.0 / clamp(floor(least * ems / finest + 0.5), 1.0, 6.0);
}
#endif

// A glyph whose pen is at quad.origin and whose em is quad.linear.
void make_glyph(inout Quad quad, uint id, uint pass, Paint paint, float extra_weight) {
    vec4 plane = F(glyph_at(id, 0)), atlas = F(glyph_at(id, 1));
    uvec4 field = glyph_at(id, 3);
    quad.hidden = quad.hidden || id == 0u;
#ifdef VECTORS
    if (field.w == MODE_CURVES) {
        make_vector(quad, 4096u * uint(F(field.y)) + uint(F(field.x)));
        return;
    }
#endif
    quad.to_point = (atlas.zw - atlas.xy) / (plane.zw - plane.xy);
    quad.point_offset = atlas.xy - plane.xy * quad.to_point;
    quad.low = plane.xy;
    quad.high = plane.zw;
    v_kind = IS_GLYPH | IS_HARD | field.w << 1 | pass << 4 | uint(F(field.x)) << 17;
#ifdef FIELDS
    v_shape = vec4(0.0, 0.0, 1e9, 1e9);
    v_detail = vec4(1.0);
#ifdef EFFECTS
    v_soft = vec4(0.0, 0.0, 0.0, paint.fill_alpha);
#endif
    if (field.w == MODE_RASTER) return;  // it was made to fit
    vec4 ink = F(glyph_at(id, 2));
    quad.point_offset = -0.5 * (plane.xy + plane.zw) * quad.to_point;
    quad.low = ink.xy;
    quad.high = ink.zw;
    float texels = 0.5 * (quad.to_point.x + quad.to_point.y);
    v_shape = 0.5 * vec4((atlas.xy + atlas.zw) * u_glyph_texel, atlas.zw - atlas.xy);
    v_detail.xy = F(field.y) * texels * vec2(1.0, F(field.z));
    v_kind &= ~IS_HARD;
    if (field.w == MODE_COLOR && pass == PASS_FILL) {
        quad.color = vec4(quad.color.a);
        quad.fades = false;
    }
#ifdef EFFECTS
    // Effects share what the field holds outside the outline; a little stays free for anti-aliasing.
    float em = sqrt(abs(determinant(quad.linear))), reach = field.w < MODE_COVERAGE ? 0.94 * F(field.y) * F(field.z) : 0.0;
    float weight = clamp(paint.weight / em + extra_weight, -reach, reach);
    float outline = min(paint.outline / em, reach - weight);
    float softness = min(paint.softness / em, reach - weight - outline);
    if (pass == PASS_SHADOW && softness < paint.softness / em) {  // a blur that can't spread outwards moves inwards
        float wanted = min(paint.softness / em, 0.75 * reach);
        outline -= max(wanted - softness, 0.0);
        softness = max(wanted, softness);
    }
    if (field.w >= MODE_COVERAGE) outline = min(paint.outline / em, 0.2);  // any wider, and its taps would show
    float grow = max(weight + outline + softness, 0.0);
    quad.low -= grow;
    quad.high += grow;
    v_soft = vec4(vec3(weight, outline, softness) * texels, paint.fill_alpha);
    quad.hidden = quad.hidden || (field.w >= MODE_COVERAGE && pass == PASS_GLOW);
#endif
#endif
}

#ifdef GLYPH_SHORTCUT
// For the commonest glyphs: the fill of a raster, and of a large field that is `level`, not in perspective.
// v_point becomes texels of the page, and v_detail.xy the line from a stored value to coverage.
void try_one_tap(inout Quad quad, mat2 screen, bool level) {
    uint mode = v_kind >> 1 & 7u;
    if ((v_kind >> 4 & 3u) != PASS_FILL) return;
    if (mode == MODE_RASTER) {
        v_detail.xy = vec2(1.0, 0.0);
        v_kind |= ONE_TAP;
    } else if (mode <= MODE_MTSDF && level && v_detail.zw == vec2(1.0)) {
        float range = v_detail.x, reach = v_detail.y;
#ifdef EFFECTS
        reach -= v_soft.x;
#endif
        vec2 across = screen[0] / quad.to_point.x, down = screen[1] / quad.to_point.y;  // a texel, in pixels
        // The field must reach well past a pixel each way, or the ramp and the quad's margin would outrun the tile.
        if (min(reach, range - v_detail.y) * min(length(across), length(down)) <= 1.5) return;
        float sharpness = abs(determinant(mat2(across, down))) * inversesqrt(0.5 * (dot(across, across) + dot(down, down)));
        v_detail.xy = vec2(range * sharpness, 0.5 - reach * sharpness);
        quad.point_offset += v_shape.xy / u_glyph_texel;
        v_kind |= ONE_TAP;
    }
}
#endif
