// A game's own mesh: a grey square that faces south.

#ifdef VERTEX
uniform mat4 u_to_clip;
uniform vec4 u_wall_m; // its middle from the eye, and half its side
out vec3 v_at_m;

void main() {
    v_at_m = u_wall_m.xyz + u_wall_m.w * vec3(gl_VertexID % 2 * 2 - 1, gl_VertexID / 2 * 2 - 1, 0);
    gl_Position = u_to_clip * vec4(scarp_drawn(v_at_m), 1.0);
}
#else
in vec3 v_at_m;
out vec4 o_colour;

void main() {
    vec3 normal = vec3(0.0, 0.0, 1.0);
    vec3 light = scarp_daylight(v_at_m, normal, scarp_visibility(v_at_m)) + scarp_firelight(v_at_m, normal);
    o_colour = vec4(scarp_display(scarp_through(scarp_air_before(v_at_m), 0.1 * light)), 1.0);
}
#endif
