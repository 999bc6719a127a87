// One upright quad of a layer. Places are in device pixels from the bottom left of the canvas's viewport.
uniform vec4 u_area;    // what is drawn
uniform vec4 u_target;  // what the present viewport shows
uniform vec3 u_depth;   // from a pixel to the depth of the group's plane there

out vec2 v_pixel;

void main() {
    v_pixel = mix(u_area.xy, u_area.zw, bvec2(gl_VertexID & 1, gl_VertexID >> 1 & 1));
    vec2 share = (v_pixel - u_target.xy) / (u_target.zw - u_target.xy);
    gl_Position = vec4(2.0 * share - 1.0, dot(u_depth, vec3(v_pixel, 1.0)), 1.0);
}
