// What is left of a fading label's shadow, glow or outline under the glyphs that `find_covers` found.
float uncovered(vec2 dx) {
    float left = 1.0;
    for (int k = 0; k < 4 && v_covers[k].w != 0.0; k++) {
        vec4 cover = v_covers[k];
        uint id = uint(abs(cover.w));
        vec4 plane = F(glyph_at(id, 0)), atlas = F(glyph_at(id, 1));
        uvec4 field = glyph_at(id, 3);
        vec2 along = (v_point * cover.z + cover.xy - plane.xy) / (plane.zw - plane.xy);
        vec4 value = textureLod(u_glyph_pages, vec3(mix(atlas.xy, atlas.zw, along) * u_glyph_texel, F(field.x)), 0.0);
        // Its fill, then its outline.
        vec2 inside = (vec2(median(value.rgb), field.w == MODE_MTSDF ? value.a : median(value.rgb)) - F(field.z)) * F(field.y);
        vec2 shown = clamp((inside / cover.z + v_soft.x + vec2(0.0, v_soft.y)) / max(length(dx), 1e-9) + 0.5, 0.0, 1.0);
        shown = (field.w >= MODE_COVERAGE ? value.aa : shown) * vec2(v_soft.w / v_fade.x, cover.w > 0.0 ? v_fade.y : 0.0);
        if (along == clamp(along, 0.0, 1.0)) left *= 1.0 - max(shown.x, shown.y);
    }
    // Once the covers are blended over it at the label's opacity, this leaves the share that an opaque label would.
    return left == 1.0 ? 1.0 : left / (1.0 - v_fade.x * (1.0 - left));
}
