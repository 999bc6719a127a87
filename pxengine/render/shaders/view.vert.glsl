// From a space to the canvas, and from the canvas to the screen.
uniform mat4 u_projection;
uniform vec2 u_viewport;  // half its size, in device pixels

// Turns `origin` and `linear`, given in the node's space, into canvas pixels.
void enter_view(inout Node node, uint space, uint view) {
    mat2 linear = axes(space_at(space, 0));
    vec4 origin = F(space_at(space, 1));
#ifdef VIEWS
    // Large coordinates cancel before anything small is added to them.
    mat2 lens = axes(view_at(view, 0));
    vec4 focus = F(view_at(view, 1));
    vec2 near = (origin.xy - focus.xy) + (origin.zw - focus.zw);
    node.origin = lens * (near + linear * node.origin) + F(view_at(view, 2).xy);
    node.linear = lens * linear * node.linear;
#else
    node.origin = origin.xy + linear * node.origin;
    node.linear = linear * node.linear;
#endif
}

// A point of the canvas (w = 1), or a direction on it (w = 0), in clip coordinates.
vec4 project(Node node, vec2 point, float w) { return u_projection * vec4(point, 0.0, w); }
