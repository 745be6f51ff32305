// The vertex side of lod_varyings.glsl.

#include "mesh/lod_distance.glsl"

#define VARYING out
#include "shading/lod_varyings.glsl"

uniform vec4 u_places[4]; // as level_mapping() gives them: two levels of heights, two of imagery
uniform vec4 u_blends;    // the next level's share as a line over distance: heights xy, imagery zw
uniform vec4 u_lod_metric[2];
uniform float u_exaggeration;
uniform float u_pixel; // the angle of a pixel, in radians

vec4 lod_coordinates(int first, vec3 position_m) {
    return vec4(position_m.xz * u_places[first].xy + u_places[first].zw,
                position_m.xz * u_places[first + 1].xy + u_places[first + 1].zw);
}

void write_lod_varyings(vec3 position_m, float covered) {
    scarp_air air = scarp_air_before(position_m);
    v_position = vec4(position_m, covered);
    v_places = lod_coordinates(0, position_m);
    v_inscatter = vec4(air.glow, u_blends.x * lod_distance_m(u_lod_metric, position_m) + u_blends.y);
    v_key = scarp_key_light(position_m) * air.clarity;
    // The sky's light keeps the hue that it has on a slope, and only its strength goes by the
    // normal.
    vec4 plane = mat3x4(scarp_ambient[0], scarp_ambient[1], scarp_ambient[2]) * SCARP_LUMINANCE;
    vec3 hue = scarp_sky_light(vec3(0.0, 0.7, 0.0)) / (plane.w + 0.7 * plane.y);
    v_sky_light = vec4(hue * plane.w * air.clarity, plane.y / plane.w);
    v_sky_lean = plane.xz / plane.w;
    v_fire = scarp_fires[0];
    v_toward_key = vec4(scarp_key.xyz, scarp_dark.x);
#ifdef SUN_SHADOW
    v_along_key = scarp_along_key(position_m);
    v_cascades = scarp_cascades;
#endif
#ifdef FIRE_SHADOW
    v_from_cube = vec4(scarp_from_cube(position_m), scarp_cube.w);
#endif
}
