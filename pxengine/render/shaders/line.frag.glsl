// A polyline. A pixel takes the one segment that it is deepest inside, so nothing is covered twice.

struct Nearest {
    float depth;    // how far outside the segment the pixel's centre is; negative inside
    float away, radius, along;
    vec2 normal;
    vec2 cuts;      // how far past a flat start and a flat end
    uvec2 colors;
};

const float UNCUT = -1e20;

uint word_at(uint block, uint index) { return vector_at(block + (index >> 2))[index & 3u]; }
vec2 direction(vec2 v) { return dot(v, v) > 1e-30 ? normalize(v) : vec2(1.0, 0.0); }

// A segment answers for the strip along it, its caps, and the wedge outside the join at its end.
void try_segment(inout Nearest best, uint vertex, bvec2 capped, uint style, vec2 p, float slack) {
    uvec4 from = vector_at(vertex), to = vector_at(vertex + 1u);
#ifdef SHORTCUTS
    vec2 gap = max(max(min(F(from.xy), F(to.xy)) - p, p - max(F(from.xy), F(to.xy))), 0.0);  // from its box
    if (length(gap) - max(F(from.z), F(to.z)) * (has(style, VECTOR_MITER | VECTOR_SQUARE) ? 4.0 : 1.0) > best.depth) return;
#endif
    vec2 a = p - F(from.xy), b = p - F(to.xy), ahead = direction(F(to.xy) - F(from.xy));
    vec2 normal = vec2(-ahead.y, ahead.x), beyond = vec2(-dot(a, ahead), dot(b, ahead));
    float along = clamp(beyond.x / min(beyond.x + beyond.y, -1e-20), 0.0, 1.0), radius = mix(F(from.z), F(to.z), along);
    vec2 cuts = mix(vec2(UNCUT), beyond - (has(style, VECTOR_SQUARE) ? radius : 0.0), capped), from_line = b;
    bool answers = capped.x || beyond.x <= slack;
    if (!has(style, VECTOR_BUTT | VECTOR_SQUARE)) {
        if (cuts.x > 0.0) from_line = a;
        if (max(cuts.x, cuts.y) > 0.0) normal = direction(from_line);
        cuts = vec2(UNCUT);
    }
    if (!capped.y && beyond.y > 0.0) {
        vec2 next = direction(F(vector_at(vertex + 2u).xy) - F(to.xy)), other = vec2(-next.y, next.x);
        float cosine = sqrt(max(0.5 + 0.5 * dot(ahead, next), 0.0));  // of half the turn
        answers = answers && dot(b, next) <= slack;
        if (!has(style, VECTOR_MITER | VECTOR_BEVEL)) normal = direction(b);
        else if (abs(dot(b, other)) > abs(dot(b, normal))) normal = other;
        bool bevelled = has(style, VECTOR_BEVEL) || (has(style, VECTOR_MITER) && cosine < 0.25);
        if (bevelled && cosine < 0.9999) cuts.y = dot(b, direction(ahead - next)) - radius * cosine;
    }
    float away = abs(dot(from_line, normal)), depth = max(away - radius, max(cuts.x, cuts.y));
    if (answers && depth < best.depth) best = Nearest(depth, away, radius, along, normal, cuts, uvec2(from.w, to.w));
}

// The share of a pixel short of a straight edge, `x` from its centre. Its sides are `wide` and `narrow` across that edge.
vec2 short_of(vec2 x, float wide, float narrow) {
    vec2 rest = max(0.5 * (wide + narrow) - abs(x), 0.0), corner = min(rest, narrow);
    return 0.5 + sign(x) * (0.5 - (rest - corner + 0.5 * corner * corner / narrow) / wide);
}

// The block has two texels of header, then the vertices and the grid of kernel/polylines.py.
vec4 line_color(uint block, vec2 p, vec2 dx, vec2 dy) {
    vec4 to_cells = F(vector_at(block));
    uvec4 header = vector_at(block + 1u);  // columns, rows, vertices, style
    vec2 reach = 0.5 * (abs(dx) + abs(dy));
    uvec4 cells = uvec4(clamp((vec4(p - reach, p + reach) - to_cells.xyxy) * to_cells.zwzw, vec4(0.0), vec4(header.xyxy) - 0.5));
    uint grid = block + 2u + header.z;
    float slack = 0.01 * min(reach.x, reach.y);
    Nearest best = Nearest(1e20, 1e20, 0.0, 0.0, vec2(1.0, 0.0), vec2(UNCUT), uvec2(0u));
    for (uint row = cells.y; row <= cells.w; row++) {
        uint stop = word_at(grid, row * header.x + cells.z + 1u);
        for (uint at = word_at(grid, row * header.x + cells.x); at < stop; at++) {
            uint entry = word_at(grid, at), first = block + 2u + (entry & ((1u << VECTOR_MORE_SHIFT) - 1u));
            uint last = first + (entry >> VECTOR_MORE_SHIFT & VECTOR_MOST_MORE);
            for (uint vertex = first; vertex <= last; vertex++) {
                bvec2 capped = bvec2(vertex == first && has(entry, VECTOR_STARTS), vertex == last && has(entry, VECTOR_ENDS));
                try_segment(best, vertex, capped, header.w, p, slack);
            }
        }
    }
    vec2 sides = abs(vec2(dot(best.normal, dx), dot(best.normal, dy)));
    float wide = max(max(sides.x, sides.y), 1e-20), narrow = max(min(sides.x, sides.y), 1e-3 * wide);
    vec2 edges = short_of(vec2(best.radius, -best.radius) - best.away, wide, narrow);
    vec2 uncut = min(-best.cuts / length(vec2(wide, narrow)), 0.5);
    vec4 color = mix(premultiplied(best.colors.x), premultiplied(best.colors.y), best.along);
    return color * ((edges.x - edges.y) * max(uncut.x + uncut.y, 0.0));
}
