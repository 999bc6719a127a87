// glTF's metal and roughness, under one sun. Colours are linear, but for those of textures and the result.
in vec3 v_place, v_normal;
in vec4 v_color;

uniform vec4 u_color;
uniform vec4 u_surface;  // metallic, roughness, alpha cutoff, unlit
uniform vec3 u_emission, u_sun, u_sun_color, u_ambient;
uniform float u_perspective;

out vec4 result;

#ifdef MAPPED
in vec2 v_uv;
uniform sampler2D u_maps[4];  // colour, normals, metal and roughness, emission
uniform float u_normal_scale;

vec4 to_linear(vec4 color) { return vec4(pow(color.rgb, vec3(GAMMA)), color.a); }

// The tangents come from how the texture runs across the screen, so a mesh needs none.
vec3 bumped(vec3 normal, vec3 across, vec3 up) {
    vec2 uv_across = dFdx(v_uv), uv_up = dFdy(v_uv);
    vec3 bump = texture(u_maps[1], v_uv).xyz * 2.0 - 1.0, a = cross(up, normal), b = cross(normal, across);
    vec3 tangent = a * uv_across.x + b * uv_up.x, bitangent = a * uv_across.y + b * uv_up.y;
    if (u_normal_scale == 0.0 || dot(tangent, tangent) == 0.0 || dot(bitangent, bitangent) == 0.0) return normal;
    bump.xy *= u_normal_scale * sign(dot(a, across));
    return normalize(normalize(tangent) * bump.x - normalize(bitangent) * bump.y + normal * bump.z);
}
#endif

void main() {
    vec3 eye = normalize(mix(vec3(0.0, 0.0, 1.0), -v_place, u_perspective));
    vec3 across = dFdx(v_place), up = dFdy(v_place), face = cross(across, up);
    vec3 normal = gl_FrontFacing ? v_normal : -v_normal;
    normal = normalize(dot(normal, normal) > 0.0 ? normal : dot(face, eye) < 0.0 ? -face : face);
    vec4 color = u_color * v_color;
    vec3 emission = u_emission * v_color.rgb;
    float metallic = u_surface.x, roughness = u_surface.y;
#ifdef MAPPED
    color *= to_linear(texture(u_maps[0], v_uv));
    normal = bumped(normal, across, up);
    vec4 surface = texture(u_maps[2], v_uv);
    metallic *= surface.b;
    roughness *= surface.g;
    emission *= to_linear(texture(u_maps[3], v_uv)).rgb;
    if (color.a < u_surface.z) discard;
#endif
    vec3 diffuse = color.rgb * (1.0 - metallic), specular = mix(vec3(0.04), color.rgb, metallic);

    // GGX, with visibility and Fresnel folded into one term.
    vec3 halfway = normalize(eye + u_sun + 1e-6);
    float facing = max(dot(normal, halfway), 0.0), grazing = dot(u_sun, halfway);
    float spread = max(roughness * roughness, 0.02), d = facing * facing * (spread * spread - 1.0) + 1.0;
    float glint = spread * spread / (d * d * max(grazing * grazing, 0.1) * (4.0 * roughness + 2.0));
    vec3 light = (diffuse + specular * glint) * u_sun_color * max(dot(normal, u_sun), 0.0);

    // Metal would be flat with nothing to reflect, so it sees more of the ambient light on the sun's side.
    float sky = 1.2 + (1.0 - 0.6 * roughness) * dot(reflect(-eye, normal), u_sun);
    light += (diffuse + specular * sky) * u_ambient + emission;
    result = vec4(pow(max(u_surface.w > 0.0 ? color.rgb : light, 1e-9), vec3(1.0 / GAMMA)), 1.0);
}
