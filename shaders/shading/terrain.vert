// The terrain's mesh, or the strip that antialiases its ridges.

#define MESH_CLIPS 5
#include "mesh/mesh.glsl"
#include "shading/lod.glsl"
#include "shading/terrain_varyings.glsl"

uniform vec3 u_eye_whole_m, u_eye_rest_m;
uniform vec2 u_hidden;         // the sea hides what is below this line over distance
uniform vec4 u_image_m;        // where the imagery is, like u_drawn_m
uniform float u_image_texel_m; // of the finest level of the imagery

layout(location = 1) in float a_fade; // 1 on the strip's outer side, else 0

void main() {
    mesh_place();
    write_lod_varyings(a_position_m, 1.0 - a_fade);
    float distance_m = shown_distance_m(a_position_m);
    gl_ClipDistance[4] = a_position_m.y - u_hidden.x * distance_m - u_hidden.y;
    v_image_places = lod_coordinates(2, a_position_m);
    v_inside_image_m = vec4(a_position_m.xz - u_image_m.xy, u_image_m.zw - a_position_m.xz);
    v_image = vec2(u_blends.z * distance_m + u_blends.w, distance_m * u_pixel / u_image_texel_m);
    v_eye_whole_m = vec4(u_eye_whole_m, u_pixel);
    v_eye_rest_m = u_eye_rest_m;
}
