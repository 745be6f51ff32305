// The game's one mesh: a four-sided spike, in the terrain's light. Both stages are in this file,
// and scarp_lighting_glsl() comes before it.

#ifdef VERTEX
uniform mat4 u_to_clip;
uniform vec3 u_base_m; // from the eye
uniform vec3 u_axis_m; // from the base to the tip
uniform vec3 u_albedo;

out vec3 v_light;

const vec3 RING[4] = vec3[](vec3(1, 0, 0), vec3(0, 0, -1), vec3(-1, 0, 0), vec3(0, 0, 1));

void main() {
    vec3 side = normalize(cross(u_axis_m, vec3(0.01, 1.0, 0.0)));
    vec3 front = normalize(cross(side, u_axis_m));
    mat3 to_world = mat3(side, normalize(u_axis_m), front) * length(u_axis_m);

    // Four faces meet at the tip, and four at the tail.
    int face = gl_VertexID / 3;
    vec3 corners[3] = vec3[](0.17 * RING[face % 4], 0.17 * RING[(face + 1) % 4],
                             vec3(0.0, face < 4 ? 1.0 : -0.3, 0.0));
    vec3 outward = cross(corners[1] - corners[0], corners[2] - corners[0]);
    vec3 normal = normalize(to_world * (face < 4 ? outward : -outward));
    vec3 at_m = u_base_m + to_world * corners[gl_VertexID % 3];

    vec3 light = scarp_daylight(at_m, normal, scarp_visibility(at_m)) + scarp_firelight(at_m, normal);
    v_light = scarp_through(scarp_air_before(at_m), u_albedo * light);
    gl_Position = u_to_clip * vec4(at_m, 1.0);
}
#else
in vec3 v_light;
out vec4 o_colour;

void main() {
    o_colour = vec4(scarp_display(v_light), 1.0);
}
#endif
