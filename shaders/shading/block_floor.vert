// The floor under a block, as one triangle over the whole view. Draw three vertices.

#include "gl/fullscreen.glsl"
#include "gl/view_block.h"
#include "shading/lighting.glsl"

uniform vec4 u_floor_area_m; // what the texture of shade covers
uniform float u_floor_m;     // its height from the eye

out vec3 v_place; // in that texture, in homogeneous coordinates
out vec2 v_screen;
out vec3 v_light;

void main() {
    v_screen = fullscreen_vertex();
    mat3 to_screen = mat3(u_to_clip[0].xyw, u_to_clip[1].xyw, u_to_clip[2].xyw);
    vec3 toward = inverse(to_screen) * vec3(v_screen, 1.0);
    vec2 size_m = u_floor_area_m.zw - u_floor_area_m.xy;
    v_place = vec3((toward.xz * u_floor_m - u_floor_area_m.xy * toward.y) / size_m, toward.y) *
              sign(u_floor_m);

    // It takes only a little of the light's colour, as a backdrop should not compete.
    vec3 light = scarp_daylight(vec3(0.0, u_floor_m, 0.0), vec3(0.0, 1.0, 0.0), vec2(1.0));
    v_light = mix(light, vec3(dot(light, SCARP_LUMINANCE)), 0.6);
}
