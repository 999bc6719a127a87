// Draws a layer's picture: as it is, blurred along one axis (BLUR), or cut to a box, a mask and clips (SHAPED).
uniform sampler2D u_picture;
uniform vec3 u_place;    // the picture's bottom left corner, and its texels in a device pixel
uniform vec2 u_texels;   // how many of the texture's it fills
uniform vec3 u_opacity;  // of its colour, of its alpha, and the least that alpha is taken to be

in vec2 v_pixel;
layout(location = 0, index = 0) out vec4 out_color;
layout(location = 0, index = 1) out vec4 out_share;  // how much of the pixel a blurred backdrop replaces

vec4 picture_at(vec2 pixel) {
    vec2 texel = clamp((pixel - u_place.xy) * u_place.z, vec2(0.5), u_texels - 0.5);
    return textureLod(u_picture, texel / vec2(textureSize(u_picture, 0)), 0.0);
}

#ifdef BLUR
uniform vec2 u_step;  // a texel along the axis
uniform float u_sigma;

// A Gaussian. Each tap falls between two texels, so that the filter weighs both.
vec4 blurred() {
    vec4 sum = picture_at(v_pixel);
    float total = 1.0;
    for (float near = 1.0; near < 3.0 * u_sigma + 1.0; near += 2.0) {
        vec2 offsets = vec2(near, near + 1.0), weights = exp(-0.5 * offsets * offsets / (u_sigma * u_sigma));
        float weight = weights.x + weights.y;
        vec2 reach = u_step * (near + weights.y / max(weight, 1e-30));
        sum += weight * (picture_at(v_pixel + reach) + picture_at(v_pixel - reach));
        total += 2.0 * weight;
    }
    return sum / total;
}
#endif

#ifdef SHAPED
#include "tables.glsl"
#include "shapes.frag.glsl"
uniform sampler2DArray u_image_pages;
uniform mat4 u_to_box, u_to_canvas;  // from a device pixel, in perspective
uniform vec2 u_size;
uniform vec4 u_radii;
uniform int u_boxed, u_mask, u_clip;

vec3 through(mat4 transform, vec2 point) {
    vec4 mapped = transform * vec4(point, 0.0, 1.0);
    return vec3(mapped.xy / mapped.w, mapped.w);
}

// The alpha of a frame that is stretched over the box.
float mask_at(vec2 p, vec2 dx, vec2 dy) {
    vec4 atlas = F(frame_at(uint(u_mask), 0)), trim = F(frame_at(uint(u_mask), 1));
    uvec4 record = frame_at(uint(u_mask), 2);
    vec2 texels = F(record.xy), rate = texels / u_size, q = clamp(p * rate, vec2(0.5), texels - 0.5);
    if (has(record.w, FRAME_NEAREST)) q = floor(q) + 0.5;
    float inside = box_coverage(q, trim.xy, trim.zw, vec2(1.0));
    q = clamp(q, trim.xy + 0.5, trim.zw - 0.5) - trim.xy;
    vec2 uv = has(record.w, FRAME_ROTATED) ? vec2(atlas.z - q.y, atlas.y + q.x) : atlas.xy + q;
    vec2 page = vec2(textureSize(u_image_pages, 0).xy);
    return inside * textureGrad(u_image_pages, vec3(uv / page, F(record.z)), dx * rate / page, dy * rate / page).a;
}

float clips_at(vec2 point, vec2 dx, vec2 dy) {
    float coverage = 1.0;
    uint clip = uint(u_clip);
    for (int link = 0; clip != 0u && link < 64; link++) {
        mat2 linear = axes(clip_at(clip, 0));
        uvec4 record = clip_at(clip, 1);
        vec4 box = F(clip_at(clip, 2));
        vec2 p = linear * point + F(record.xy);
        coverage = min(coverage, rounded_coverage(p, box.xy, box.zw, F(clip_at(clip, 3)), linear * dx, linear * dy));
        clip = record.z;
    }
    return coverage;
}
#endif

#ifdef USER_EFFECT
// A user's effect is a shader object of its own: see render/effects.py.
float time; vec2 size; vec2 canvas_position;
vec4 effect(vec4 color, vec2 uv);
uniform mat4 u_from_box;
uniform float u_time;

vec4 unmultiplied(vec4 color) { return vec4(min(color.rgb / max(color.a, 1e-6), 1.0), color.a); }

vec4 image_at(vec2 uv) { return unmultiplied(picture_at(through(u_from_box, uv * u_size).xy)); }

// It may paint anywhere in the box, but outside only where something is drawn. Additive light passes it by.
vec4 apply_effect(vec4 color, vec2 p, vec2 on_canvas, float in_box) {
    size = max(u_size, 1e-6);
    time = u_time;
    canvas_position = on_canvas;
    vec4 paint = clamp(effect(unmultiplied(color), p / size), 0.0, 1.0);
    return vec4(paint.rgb, 1.0) * mix(min(paint.a, color.a), paint.a, in_box) + max(color - color.a, 0.0);
}
#endif

void main() {
#ifdef BLUR
    vec4 color = blurred();
#else
    vec4 color = picture_at(v_pixel);
#endif
    color.a = max(color.a, u_opacity.z);
    float share = 1.0;
#ifdef SHAPED
    vec3 p = through(u_to_box, v_pixel), on_canvas = through(u_to_canvas, v_pixel);
    vec2 dx = dFdx(p.xy), dy = dFdy(p.xy), canvas_dx = dFdx(on_canvas.xy), canvas_dy = dFdy(on_canvas.xy);
    float in_box = p.z > 0.0 ? rounded_coverage(p.xy, vec2(0.0), u_size, u_radii, dx, dy) : 0.0;
#ifdef USER_EFFECT
    color = apply_effect(color, p.xy, on_canvas.xy, in_box);
#endif
    if (u_boxed != 0) share = in_box;
    if (u_mask != 0 && share > 0.0) share *= mask_at(p.xy, dx, dy);
    if (u_clip != 0) share *= clips_at(on_canvas.xy, canvas_dx, canvas_dy);
#endif
    out_color = color * share * u_opacity.xxxy;
    out_share = vec4(share * u_opacity.x);
}
