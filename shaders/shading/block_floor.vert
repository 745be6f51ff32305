// The floor under a block, as one triangle over the whole view. Draw three vertices.

#include "shading/lighting.glsl"

uniform mat4 u_to_clip;
uniform vec4 u_floor_area_m; // what the texture of shade covers
uniform float u_floor_m;     // its height from the eye

out vec3 v_place; // in that texture, in homogeneous coordinates
out vec2 v_screen;
flat out vec3 v_lit, v_shaded;

void main() {
    v_screen = vec2((gl_VertexID & 1) * 4 - 1, (gl_VertexID & 2) * 2 - 1);
    gl_Position = vec4(v_screen, 0.0, 1.0);
    mat3 to_screen = mat3(u_to_clip[0].xyw, u_to_clip[1].xyw, u_to_clip[2].xyw);
    vec3 toward = inverse(to_screen) * vec3(v_screen, 1.0);
    vec2 size_m = u_floor_area_m.zw - u_floor_area_m.xy;
    v_place = vec3((toward.xz * u_floor_m - u_floor_area_m.xy * toward.y) / size_m, toward.y) *
              sign(u_floor_m);

    // It takes only a little of the light's colour, as a backdrop should not compete.
    vec3 light = scarp_daylight(vec3(0.0, u_floor_m, 0.0), vec3(0.0, 1.0, 0.0), vec2(1.0));
    light = mix(light, vec3(dot(light, SCARP_LUMINANCE)), 0.6);
    v_lit = scarp_display(light * vec3(0.72, 0.68, 0.62));
    v_shaded = scarp_display(light * vec3(0.11, 0.113, 0.125));
}
