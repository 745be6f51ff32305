// Raindrops or snowflakes, a quad for each, in boxes that wrap around the eye.

#include "gl/object_transform.glsl"
#include "gl/quad.glsl"
#include "gl/random.glsl"
#include "shading/lighting.glsl"
#include "shading/precipitation_constants.h"

uniform vec3 u_moved_m;  // how far they have come, less the eye's place, within PRECIPITATION_M
uniform vec3 u_streak_m; // how far one moves while it is seen
uniform vec3 u_drop;     // its radius, its opacity, and how far it flutters

out vec2 v_corner;
flat out vec4 v_colour;

void main() {
    vec4 random = random4(ivec2(gl_VertexID / 6, 0), 7);
    // Half of them are in a smaller box, as only the near ones show singly.
    float box_m = PRECIPITATION_M * (random.w < 0.5 ? 0.25 : 1.0);
    vec3 at_m = box_m * (fract(random.xyz + u_moved_m / box_m) - 0.5);
    at_m.xz += u_drop.z * wave(9.0 * random.yzx + 8.0 * u_moved_m.y / PRECIPITATION_M).xz;
    float distance_m = length(at_m) + 1e-3;
    vec3 across = normalize(cross(at_m, u_streak_m) + 1e-6);
    vec3 along = cross(across, at_m / distance_m);
    float radius_m = max(u_drop.x, 0.8 * distance_m * u_pixel);
    v_corner = quad_corner(gl_VertexID);
    gl_Position = shown_to_clip(at_m + across * (v_corner.x * radius_m) +
                                along * (v_corner.y * (radius_m + 0.5 * abs(dot(along, u_streak_m)))));
    vec3 light = 0.9 * scarp_sky_light(vec3(0.0, 1.0, 0.0)) + 0.4 * scarp_key_light(at_m) +
                 0.5 * scarp_light_of_fires(at_m, normalize(scarp_fires[0].xyz - at_m + 1e-3), 1.0);
    float fade = smoothstep(0.3, 0.8, distance_m) * (1.0 - smoothstep(0.35, 0.5, distance_m / box_m));
    v_colour = vec4(light, u_drop.y * fade * sqrt(u_drop.x / radius_m));
}
