// From a space to the canvas, and from the canvas to the screen. kernel/feed.py writes the records.
uniform mat4 u_projection;
uniform vec2 u_viewport;  // half its size, in device pixels

#ifdef VIEWS
mat3x4 to_screen;  // from the canvas to clip coordinates; a billboard has its own

// A repeated view's quads are in the stream once for each copy, so a quad's place says which copy it is of.
vec2 copy_offset(uint grid) {
    uvec4 record = view_at(grid, 0);
    uint copy = (uint(gl_VertexID >> 2) - record.x) / max(record.y, 1u), columns = max(uint(F(view_at(grid, 1).x)), 1u);
    return vec2(copy % columns, copy / columns) * F(record.zw);
}
#endif

// Turns `origin` and `linear`, given in the node's space, into canvas pixels.
void enter_view(inout Node node, uint space, uint view) {
    mat2 linear = axes(space_at(space, 0));
    vec4 origin = F(space_at(space, 1));
#ifdef VIEWS
    if (has(view, Y_UP) && !has(node.flags, OWN_PIXELS)) {  // the box counts up from its bottom, and the picture down from its top
        node.origin += node.linear[1] * node.size.y;
        node.linear[1] = -node.linear[1];
    }
    view &= ~Y_UP;
    mat2 lens = axes(view_at(view, 0));
    vec4 focus = F(view_at(view, 1));
    uvec4 more = view_at(view, 2);
    // Large coordinates cancel before anything small is added to them; the clamp stops a compiler from regrouping.
    vec2 near = clamp(origin.xy - focus.xy, -1e30, 1e30) + (origin.zw - focus.zw);
    if (more.w != 0u) near += copy_offset(more.w);
    node.origin = lens * (near + linear * node.origin) + F(more.xy);
    node.linear = lens * linear * node.linear;
    to_screen = mat3x4(u_projection[0], u_projection[1], u_projection[3]);
    if (more.z != 0u) to_screen = mat3x4(F(view_at(more.z, 0)), F(view_at(more.z, 1)), F(view_at(more.z, 2)));
#else
    node.origin = origin.xy + linear * node.origin;
    node.linear = linear * node.linear;
#endif
}

// A point of the canvas (w = 1), or a direction on it (w = 0), in clip coordinates.
vec4 project(Node node, vec2 point, float w) {
#ifdef VIEWS
    return to_screen * vec3(point, w);
#else
    return u_projection * vec4(point, 0.0, w);
#endif
}
