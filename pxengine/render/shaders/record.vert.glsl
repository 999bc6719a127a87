// The quads of a node that has many: glyphs and pieces.

// Reads a record, and puts `quad` where it is in this pass.
Record place_record(inout Quad quad, Node node, uint word, uint pass) {
    uint index = word & (MAX_RECORDS - 1u), cluster = 0u;
    Record record = Record(0u, PIECE_GLYPH, 0.0, Paint(0.0, 0.0, 0.0, 1.0));
    vec2 origin = vec2(0.0);
#ifdef GLYPHS
    uvec4 glyph = glyph_quad_at(word >> KIND_SHIFT == GLYPH_QUADS ? index : 0u);
    origin = F(glyph.xy);
    record.picture = glyph.z;
    cluster = glyph.w;
#endif
#ifdef PIECES
    if (word >> KIND_SHIFT == PIECE_QUADS) {
        uvec4 first = piece_at(index, 1), second = piece_at(index, 2);
        quad.linear = axes(piece_at(index, 0));
        origin = F(first.xy);
        record.picture = first.z;
        record.options = second.x;
        cluster = second.y;
        record.extra_weight = F(second.z);
        quad.color = has(node.flags, IS_TEXT) ? premultiplied(first.w) : premultiplied(first.w) * node.color;
    }
#endif
    quad.linear *= node.unit;
    quad.origin = origin * node.unit + 0.5 * vec2(node.flags >> ALIGN_X_SHIFT & 3u, node.flags >> ALIGN_Y_SHIFT & 3u) * node.size;
#ifdef EFFECTS
    if (has(node.flags, IS_TEXT)) record.paint = apply_material(quad, node, pass, record.options, cluster);
#endif
    return record;
}

#ifdef PIECES
// A piece that is no glyph: a sprite, a tile, or in text an underline, a highlight or an icon.
void make_piece(inout Quad quad, Node node, Record record, uint word, uint pass) {
    bool pictured = (record.options & 3u) == PIECE_FRAME;
    if (has(record.options, PIECE_BEHIND)) quad.hidden = !has(word, FIRST_PASS);
    else quad.hidden = pass != PASS_FILL && (pass == PASS_GLOW || pictured);
    if (pictured && has(node.flags, IS_TEXT) && !has(record.options, PIECE_OWN_COLOR)) {
        quad.color = vec4(quad.color.a);
        quad.fades = false;
    }
    if (has(record.options, PIECE_HARD)) v_kind |= IS_HARD;
    vec2 size = vec2(1.0);
#ifdef EFFECTS
    float outline = record.paint.outline;
    if (outline > 0.0) {  // from here on its units are the label's pixels
        size = vec2(length(quad.linear[0]), length(quad.linear[1]));
        quad.hidden = quad.hidden || min(size.x, size.y) <= 0.0;
        quad.linear = mat2(quad.linear[0] / size.x, quad.linear[1] / size.y);
        quad.origin -= quad.linear * vec2(outline);
        size += 2.0 * outline;
    }
#endif
    make_box(quad, node, size, pictured ? record.picture : 0u, 0u);
#ifdef FADES
    if (pass == PASS_OUTLINE && outline > 0.0 && node.opacity < 1.0) {  // only a border, or it would show through
        v_shape.zw = vec2(outline, quad.opacity);
        v_paints.x = material_at(node.style, 0).y;
        quad.color = vec4(0.0);
    }
#endif
}
#endif

void make_record(inout Quad quad, Node node, uint word) {
    uint pass = word >> PASS_SHIFT & 3u;
    Record record = place_record(quad, node, word, pass);
#ifdef GLYPHS
    if ((record.options & 3u) == PIECE_GLYPH) {
        make_glyph(quad, record.picture, pass, record.paint, record.extra_weight);
        return;
    }
#endif
#ifdef VECTORS
    if ((record.options & 3u) == PIECE_VECTOR) {
        make_vector_piece(quad, record.picture, pass);
        return;
    }
#endif
#ifdef PIECES
    make_piece(quad, node, record, word, pass);
#endif
}
