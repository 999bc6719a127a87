// A label fades as one picture: its shadow, glow and outline must not show through the letters that cover them.

// Passes on up to four glyphs, from the four on each side, that are drawn over this quad.
void find_covers(Quad quad, Node node, uvec2 entry) {
    uint pass = entry.y >> PASS_SHIFT & 3u;
    v_covers = vec4[4](vec4(0.0), vec4(0.0), vec4(0.0), vec4(0.0));
    if (pass == PASS_FILL || node.opacity >= 1.0 || quad.hidden) return;
    float outline = F(material_at(node.style, 1).x);
    v_fade = vec2(quad.opacity, outline > 0.0 ? float(material_at(node.style, 0).y >> 24) / 255.0 : 0.0);
    vec2 centre = quad.linear * (0.5 * (quad.low + quad.high)) + quad.origin;
    vec2 reach = abs(quad.linear * (0.5 * (quad.high - quad.low))) + outline;
    int found = 0, ended = 0;  // a bit for each side
    for (int step = pass == PASS_SHADOW ? 0 : 1; step <= 8 && found < 4; step++) {
        int side = step & 1, offset = (step + 1) / 2 * (2 * side - 1), at = (gl_VertexID >> 2) + offset;
        uint word = entry.y + uint(offset);
        if (at < 0 || texelFetch(u_stream, texel(max(at, 0)), 0).xy != uvec2(entry.x, word)) ended |= 1 << side;
        if ((ended >> side & 1) != 0) continue;
        Quad other = blank_quad(node);
        Record record = place_record(other, node, word, PASS_FILL);
        if ((record.options & 3u) != PIECE_GLYPH || record.picture == 0u || other.opacity <= 0.0) continue;
        vec4 ink = F(glyph_at(record.picture, 2));
        vec2 apart = abs(other.linear * (0.5 * (ink.xy + ink.zw)) + other.origin - centre);
        if (any(greaterThan(apart, reach + abs(other.linear * (0.5 * (ink.zw - ink.xy))) + 1.0))) continue;
        mat2 to_ems = inverse(other.linear);
        vec2 shift = to_ems * (quad.origin - other.origin - quad.linear * (quad.point_offset / quad.to_point));
        float scale = (to_ems * quad.linear)[0].x / quad.to_point.x, id = float(record.picture);
        v_covers[found++] = vec4(shift, scale, pass == PASS_OUTLINE && offset < 0 ? -id : id);
    }
}
