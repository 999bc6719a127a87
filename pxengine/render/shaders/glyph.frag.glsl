uniform sampler2DArray u_glyph_pages;

float median(vec3 v) { return max(min(v.r, v.g), min(max(v.r, v.g), v.b)); }

// `dx` and `dy` are the pixel's sides in texels. Small text averages a grid of taps, each filtered over its own
// share of the pixel; a squeezed axis gets more of them. A box passes through with one tap and ignores the result.
vec4 glyph_color(vec2 dx, vec2 dy) {
    uint mode = v_info.x >> 1 & 3u;
    vec2 pixel = max(vec2(length(dx), length(dy)), 1e-9);
    float finest = min(pixel.x, pixel.y), em = v_detail.w / finest;
    float least = mode < MODE_COVERAGE ? (em >= 40.0 ? 1.0 : em >= 7.0 ? 2.0 : 3.0) : ceil(finest - 0.1);
    vec2 taps = has(v_info.x, IS_GLYPH) ? clamp(floor(least * pixel / finest + 0.5), 1.0, 6.0) : vec2(1.0);

    float range = v_detail.y, reach = range * v_detail.z;  // texels of field outside the outline
    float width = 0.5 * (pixel.x / taps.x + pixel.y / taps.y), weight = 0.0;
#ifdef EFFECTS
    uint pass = v_info.x >> 3 & 3u;
    weight = v_soft.x;
    float grow = weight + v_soft.y, softness = v_soft.z, outer = 0.0;
    float outer_width = max(min(max(width, 2.0 * softness), 2.0 * (reach - grow)), 1e-6);
#endif
    // A ramp wider than the field would never reach zero, and the quad would show as haze.
    width = max(min(width, 2.0 * min(reach - weight, range - reach)), 1e-6);

    vec2 page = 1.0 / vec2(textureSize(u_glyph_pages, 0).xy), step_x = dx / taps.x, step_y = dy / taps.y;
    vec2 first = v_point + 0.5 * (step_x - dx + step_y - dy), cell = vec2(0.0);
    vec4 sum = vec4(0.0);
    float fill = 0.0;
    do {
        vec2 p = first + cell.x * step_x + cell.y * step_y, held = clamp(p, v_shape.xy, v_shape.zw);
        vec4 value = textureLod(u_glyph_pages, vec3(held * page, v_detail.x), 0.0) * float(held == p);
        float distance = median(value.rgb) * range - reach;
        sum += value;
        fill += clamp((distance + weight) / width + 0.5, 0.0, 1.0);
#ifdef EFFECTS
        // Away from the outline the true distance is smoother than the median, and it rounds corners.
        float away = (mode == MODE_MTSDF && grow + softness > 0.0 ? value.a * range - reach : distance) + grow;
        float ramp = clamp(away / outer_width + 0.5, 0.0, 1.0), glow = clamp(1.0 + away / max(softness, 1e-6), 0.0, 1.0);
        outer += pass == PASS_GLOW ? glow * glow : softness > 0.0 ? smoothstep(0.0, 1.0, ramp) : ramp;
#endif
        cell = cell.x + 1.0 < taps.x ? vec2(cell.x + 1.0, cell.y) : vec2(0.0, cell.y + 1.0);
    } while (cell.y < taps.y);

    float share = 1.0 / (taps.x * taps.y);
    sum *= share;
    fill = mode < MODE_COVERAGE ? fill * share : sum.a;
    shape = fill;
#ifdef EFFECTS
    if (pass != PASS_FILL) {
        outer = mode < MODE_COVERAGE ? outer * share : sum.a;
        // Leave out what the fill will cover, less what it will hide: no seam when opaque, no ghost when faded.
        if (pass != PASS_SHADOW) outer = min(max(outer - fill, 0.0) / max(1.0 - v_soft.w * fill, 1e-4), 1.0);
        shape = outer;
        return v_color * outer;
    }
    return clamp(v_color, 0.0, 1.0) * (mode == MODE_COLOR ? sum : vec4(fill));
#else
    return v_color * (mode == MODE_COLOR ? sum : vec4(fill));
#endif
}
