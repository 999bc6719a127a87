#define VARYING in
#include "tables.glsl"
#include "varyings.glsl"

float shape = 1.0;  // how much of the pixel the box or glyph covers, whatever its colour

#include "shapes.frag.glsl"
#ifdef IMAGES
#include "image.frag.glsl"
#endif
#ifdef BOXES
#include "box.frag.glsl"
#endif
#ifdef GLYPHS
#include "glyph.frag.glsl"
#endif
#ifdef VECTORS
#include "vector.frag.glsl"
#endif

#ifdef USER_EFFECT
#include "effect.frag.glsl"
#endif

out vec4 out_color;

#ifdef CLIPS
float clip_coverage() {
    vec2 dx = dFdx(v_clip_point), dy = dFdy(v_clip_point);
#ifdef CHAINS
    float coverage = 1.0;
    uint clip = v_clip;
    for (int link = 0; clip != 0u && link < 64; link++) {
        mat2 linear = axes(clip_at(clip, 0));
        uvec4 record = clip_at(clip, 1);
        vec4 box = F(clip_at(clip, 2));
        vec2 p = linear * v_clip_point + F(record.xy);
        coverage = min(coverage, rounded_coverage(p, box.xy, box.zw, F(clip_at(clip, 3)), linear * dx, linear * dy));
        clip = record.z;
    }
    return coverage;
#else
    return box_coverage(v_clip_point, v_clip_box.xy, v_clip_box.zw, density(dx, dy));
#endif
}
#endif

vec4 quad_color() {
    vec2 dx = dFdx(v_point), dy = dFdy(v_point);
    vec4 color = v_color;
#ifdef VECTORS
    if (v_drawing != 0u) color = vector_color(dx, dy);
    if (!has(v_kind, IS_VECTOR))
#endif
#if defined(BOXES) && defined(GLYPHS) && !defined(FIELDS)
    // A raster needs no derivatives. All of a quad takes the same branch, so a box can work them out there.
    color = has(v_kind, IS_GLYPH) ? glyph_color(dx, dy) : box_color(color, dFdx(v_point), dFdy(v_point));
#elif defined(BOXES) && defined(GLYPHS)
    color = has(v_kind, IS_GLYPH) ? glyph_color(dx, dy) : box_color(color, dx, dy);
#elif defined(GLYPHS)
    color = glyph_color(dx, dy);
#else
    color = box_color(color, dx, dy);
#endif
#ifdef USER_EFFECT
    color = apply_effect(color, dx, dy);
#endif
    return color;
}

void main() {
#ifdef GLYPH_SHORTCUT
    vec4 color = (v_kind & (IS_GLYPH | ONE_TAP)) == (IS_GLYPH | ONE_TAP) ? one_tap() : quad_color();
#else
    vec4 color = quad_color();
#endif
#ifdef CLIPS
    if (v_clip != 0u) color *= clip_coverage();
#endif
    out_color = vec4(color.rgb, has(v_kind, IS_ADDITIVE) ? 0.0 : color.a);
}
