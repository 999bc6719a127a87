uniform sampler2DArray u_glyph_pages;

#ifndef FIELDS
vec4 glyph_color(vec2 dx, vec2 dy) {
    shape = textureLod(u_glyph_pages, vec3(v_point * u_glyph_texel, float(v_kind >> 17)), 0.0).a;
#ifdef EFFECTS
    return clamp(v_color, 0.0, 1.0) * shape;  // a gradient runs on past the label's edge
#else
    return v_color * shape;
#endif
}
#else
#ifdef PIECES
#define BITMAPS  // picture emoji and bitmap fonts, which the leanest programs leave out
#endif

float median(vec3 v) { return max(min(v.r, v.g), min(max(v.r, v.g), v.b)); }

#ifdef FADES
#include "fade.frag.glsl"
#endif

#ifdef GLYPH_SHORTCUT
// `glyph_color`, where the vertex shader found that one tap will do.
vec4 one_tap() {
    vec3 value = textureLod(u_glyph_pages, vec3(v_point * u_glyph_texel, float(v_kind >> 17)), 0.0).rgb;
    return clamp(v_color, 0.0, 1.0) * clamp(median(value) * v_detail.x + v_detail.y, 0.0, 1.0);
}
#endif

// `dx` and `dy` are the pixel's sides in texels. It averages the grid of taps that the vertex shader chose, each
// filtered over its own share of the pixel. Where a renderer runs both sides of a branch, a box takes one tap here.
vec4 glyph_color(vec2 dx, vec2 dy) {
    uint mode = v_kind >> 1 & 7u;
    vec2 cell = has(v_kind, IS_GLYPH) ? v_detail.zw : vec2(1.0), across = dx * cell.x, down = dy * cell.y;
    float range = v_detail.x, reach = v_detail.y, layer = float(v_kind >> 17), weight = 0.0;
    float sharpness = inversesqrt(max(0.5 * (dot(across, across) + dot(down, down)), 1e-12));
#ifdef EFFECTS
    uint pass = v_kind >> 4 & 3u;
    weight = v_soft.x;
    float grow = weight + v_soft.y, softness = v_soft.z, outer = 0.0;
    float outer_sharpness = 1.0 / max(min(max(1.0 / sharpness, 2.0 * softness), 2.0 * (reach - grow)), 1e-6);
    float glow_sharpness = 1.0 / max(softness, 1e-6);
    // Away from the outline the true distance is smoother than the median, and it rounds corners.
    bool true_distance = mode == MODE_MTSDF && grow + softness > 0.0;
    // A picture has no distances, so its outline is the most that any tap finds in a disc.
#ifdef BITMAPS
    bool dilates = has(v_kind, IS_GLYPH) && mode >= MODE_COVERAGE && grow > 0.0;
#else
    const bool dilates = false;
#endif
    float middle = 0.0;
    if (dilates) cell = vec2(0.2);
#endif
    // A ramp wider than the field would never reach zero, and the quad would show as haze.
    sharpness = max(sharpness, 0.5 / max(min(reach - weight, range - reach), 5e-7));

    float gain = range * sharpness, bias = (weight - reach) * sharpness + 0.5, fill = 0.0;
    if (mode == MODE_RASTER) { gain = 1.0; bias = 0.0; }  // its coverage is in every channel
    vec4 sum = vec4(0.0);
    vec2 first = 0.5 * cell - 0.5, at = first;
    do {
        vec2 p = v_point + at.x * dx + at.y * dy;
#ifdef EFFECTS
        if (dilates) p = v_point + at * (2.5 * grow * max(abs(at.x), abs(at.y)) * inversesqrt(dot(at, at) + 1e-9));
#endif
        vec4 value = textureLod(u_glyph_pages, vec3(p * u_glyph_texel + v_shape.xy, layer), 0.0);
        if (abs(p.x) <= v_shape.z && abs(p.y) <= v_shape.w) {  // past its tile lie other glyphs
            float field = median(value.rgb);
            fill += clamp(field * gain + bias, 0.0, 1.0);
            sum += value;
#ifdef EFFECTS
            float away = (true_distance ? value.a : field) * range + (grow - reach);
            float ramp = clamp(away * outer_sharpness + 0.5, 0.0, 1.0), glow = clamp(1.0 + away * glow_sharpness, 0.0, 1.0);
            float more = pass == PASS_GLOW ? glow * glow : softness > 0.0 ? smoothstep(0.0, 1.0, ramp) : ramp;
            outer = dilates ? max(outer, 25.0 * value.a) : outer + (mode >= MODE_COVERAGE ? value.a : more);
            if (dot(at, at) < 0.01) middle = value.a;
#endif
        }
        at = at.x + cell.x < 0.5 ? vec2(at.x + cell.x, at.y) : vec2(first.x, at.y + cell.y);
    } while (at.y < 0.5);

    vec4 paint = vec4(fill);
#ifdef BITMAPS
    if (mode >= MODE_COVERAGE) paint = mode == MODE_COLOR ? sum : sum.aaaa;
#endif
    paint *= cell.x * cell.y;
    shape = fill = paint.a;
#ifdef EFFECTS
    if (pass != PASS_FILL) {
        outer *= cell.x * cell.y;
        if (dilates) fill = middle;
        // Leave out what the fill will cover, less what it will hide: no seam when opaque, no ghost when faded.
        if (pass != PASS_SHADOW) outer = min(max(outer - fill, 0.0) / max(1.0 - v_soft.w * fill, 1e-4), 1.0);
#ifdef FADES
        if (has(v_kind, IS_GLYPH)) outer *= uncovered(dx);
#endif
        shape = outer;
        return v_color * outer;
    }
    return clamp(v_color, 0.0, 1.0) * paint;
#else
    return v_color * paint;
#endif
}
#endif
