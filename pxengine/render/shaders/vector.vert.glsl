// Paths, lines, SVG pictures and very large glyphs. Each is a drawing, as vectors/drawing.py writes it.

// The drawing's box, in its own units.
void make_vector(inout Quad quad, uint drawing) {
    vec4 box = F(vector_at(drawing));
    quad.low = box.xy;
    quad.high = box.zw;
    v_drawing = drawing;
    v_kind = IS_VECTOR;
}

// A piece's drawing fills the unit square.
void make_vector_piece(inout Quad quad, uint drawing, uint pass) {
    make_vector(quad, drawing);
    quad.to_point = quad.high - quad.low;
    quad.point_offset = quad.low;
    quad.low = vec2(0.0);
    quad.high = vec2(1.0);
    quad.hidden = pass != PASS_FILL;
}
