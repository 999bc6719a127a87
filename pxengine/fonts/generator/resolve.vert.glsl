// One quad a tile.

flat out vec4 box;
flat out vec3 measures;  // reach, range, edge

void main() {
    box = fetch((gl_VertexID >> 2) * 2);
    measures = fetch((gl_VertexID >> 2) * 2 + 1).xyz;
    vec2 corner = vec2(gl_VertexID & 1, (gl_VertexID >> 1) & 1);
    gl_Position = vec4((box.xy + box.zw * corner) / sheet * 2.0 - 1.0, 0.0, 1.0);
}
