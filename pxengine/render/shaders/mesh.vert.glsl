// A vertex of an instance of a mesh. Light is worked out where the camera is the origin and looks along -z.
layout(location = 0) in vec3 a_position;
layout(location = 1) in vec3 a_normal;
layout(location = 2) in vec2 a_uv;
layout(location = 3) in vec4 a_color;
layout(location = 4) in vec3 i_location;
layout(location = 5) in vec3 i_orientation;  // yaw, pitch and roll, in degrees
layout(location = 6) in vec3 i_scale;
layout(location = 7) in vec4 i_color;

uniform mat4 u_view, u_projection;
uniform mat4 u_turn;  // the view's rotation, after that of `facing`

out vec3 v_place, v_normal;
out vec4 v_color;  // linear
#ifdef MAPPED
out vec2 v_uv;
#endif

vec3 to_linear(vec3 color) { return pow(color, vec3(GAMMA)); }

vec3 turned(vec3 p, vec3 c, vec3 s) {
    p.xy = vec2(c.z * p.x - s.z * p.y, s.z * p.x + c.z * p.y);
    p.yz = vec2(c.y * p.y - s.y * p.z, s.y * p.y + c.y * p.z);
    p.zx = vec2(c.x * p.z - s.x * p.x, s.x * p.z + c.x * p.x);
    return mat3(u_turn) * p;
}

void main() {
    vec3 angles = radians(i_orientation), c = cos(angles), s = sin(angles);
    v_place = (u_view * vec4(i_location, 1.0)).xyz + turned(a_position * i_scale, c, s);
    v_normal = turned(a_normal / max(i_scale, 1e-9), c, s);
    v_color = a_color * i_color;
    v_color.rgb = to_linear(v_color.rgb);
#ifdef MAPPED
    v_uv = a_uv;
#endif
    gl_Position = u_projection * vec4(v_place, 1.0);
}
